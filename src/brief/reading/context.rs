//! Whether the words around a command ask for it to be run.

use super::tokens::{Kind, Token, any, last_run};
use crate::brief::vocabulary::is_unspaced;
use crate::brief::vocabulary::wordings::{AT_PRESENT, Cue, DOCUMENTS, FAULTS, MEND};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// It follows a label or "run".
    Offered,
    /// It begins the sentence.
    Subject,
    /// It follows "with" or "via", in a sentence that does not speak of checking.
    Means,
    /// It stands within a sentence.
    Embedded,
    Mentioned,
    /// It is optional, or an example.
    Waived,
    Forbidden,
}

pub fn stance(topic: &[Token], tail: &[Token]) -> Stance {
    let sentence = last_run(topic, Token::ends_sentence);
    let clause = last_run(sentence, |token| {
        matches!(
            token.kind,
            Kind::Comma | Kind::Colon | Kind::Open | Kind::Close
        ) || matches!(token.cue(), Some(Cue::By | Cue::If | Cue::When))
    });
    let after = first_words(tail);
    if any(clause, &[Cue::Forbid]) || forbids(sentence) || is_said_not_to_run(tail) {
        return Stance::Forbidden;
    }
    if waives(sentence) || is_waived_by_remark(tail) {
        return Stance::Waived;
    }
    let speaks_of_checking = any(sentence, &[Cue::Pass, Cue::Run]);
    if any(clause, &[Cue::Mention, Cue::Holds, Cue::After])
        || quotes(clause)
        || is_said_to_exist(&after)
    {
        return Stance::Mentioned;
    }
    match sentence
        .iter()
        .rev()
        .find(|token| !token.is(Cue::Filler))
        .map(|last| last.kind)
    {
        None if topic.is_empty() => Stance::Subject,
        // A later sentence that starts with a command often just remarks on it.
        None if topic.last().is_some_and(|last| last.kind == Kind::Stop)
            && after.first().is_some_and(|next| next.kind == Kind::Word) =>
        {
            Stance::Embedded
        }
        // "Replace `a` with `b`".
        Some(Kind::Cue(Cue::By)) if !speaks_of_checking && any(sentence, &[Cue::Mention]) => {
            Stance::Mentioned
        }
        Some(Kind::Cue(Cue::By)) if !speaks_of_checking => Stance::Means,
        Some(Kind::Comma | Kind::Cue(Cue::And | Cue::When | Cue::Expected)) => Stance::Subject,
        None
        | Some(
            Kind::Colon | Kind::Open | Kind::Cue(Cue::Run | Cue::By | Cue::Prints | Cue::Pass),
        ) => Stance::Offered,
        Some(Kind::Cue(Cue::Bound)) if sentence.last().is_some_and(|last| last.text == "+") => {
            Stance::Subject
        }
        Some(Kind::Cue(Cue::In)) if any(clause, &[Cue::NoOutput, Cue::NoErrors, Cue::Nothing]) => {
            Stance::Offered
        }
        _ => Stance::Embedded,
    }
}

fn first_words<'t, 'a>(tail: &'t [Token<'a>]) -> Vec<&'t Token<'a>> {
    let words = tail.iter().filter(|token| !token.is_slight());
    words.take(2).collect()
}

/// Whether the command after these words is waived, and not some noun, as in "optional fields".
pub fn waives(words: &[Token]) -> bool {
    let leads_on = |next: &Token| {
        next.is_slight() || matches!(next.kind, Kind::Comma | Kind::Close | Kind::Cue(Cue::Run))
    };
    words.iter().enumerate().any(|(at, word)| {
        word.is(Cue::Waived) && (word.text == "~~" || words.get(at + 1).is_none_or(leads_on))
    })
}

/// "… (optional)", "… is not required".
fn is_waived_by_remark(tail: &[Token]) -> bool {
    let mut words = tail
        .iter()
        .filter(|token| !token.is_slight() && token.kind != Kind::Open);
    words.next().is_some_and(|word| word.is(Cue::Waived))
        && words.next().is_none_or(|next| {
            next.ends_sentence() || matches!(next.kind, Kind::Comma | Kind::Close)
        })
}

/// "… is not run", or the same with the verb first, as Japanese and Korean have it.
pub fn is_said_not_to_run(tail: &[Token]) -> bool {
    match first_words(tail)[..] {
        [verb, not] if verb.is(Cue::Run) => not.is(Cue::Not) && not.text.starts_with(is_unspaced),
        [not, verb] if not.is(Cue::Not) || not.is(Cue::Forbid) => {
            verb.is(Cue::Run) || verb.is(Cue::Mention) && !verb.text.ends_with('s')
        }
        _ => false,
    }
}

/// "… is removed", "… script exists", "… no longer exists".
fn is_said_to_exist(after: &[&Token]) -> bool {
    match after {
        [first, ..] if first.is(Cue::Exists) || first.is(Cue::Gone) => true,
        [first, verb] => {
            (first.kind == Kind::Word || first.is(Cue::Not)) && verb.text.starts_with("exist")
        }
        _ => false,
    }
}

/// Whether the words go "the README shows" or "the workflow has", and ask for no result.
pub fn quotes(words: &[Token]) -> bool {
    let Some(at) = words.iter().position(|word| word.is_among(DOCUMENTS)) else {
        return false;
    };
    let is_verb = |word: &Token| {
        matches!(word.cue(), Some(Cue::Prints | Cue::Holds | Cue::Mention))
            && word.text.starts_with(char::is_alphabetic)
            || word.says("has")
    };
    words[at + 1..].iter().take(2).any(is_verb)
        && !any(&words[at..], &[Cue::Pass, Cue::NoErrors, Cue::Run])
}

/// "Fix `a`", "fix the errors from `a`", "`a` fails, fix it".
pub fn asks_to_mend(topic: &[Token], tail: &[Token]) -> bool {
    let before = last_run(topic, Token::ends_sentence);
    let mends = |word: &Token| word.is_among(MEND);
    let is_fault = |word: &Token| word.is(Cue::Fail) || word.is_among(FAULTS);
    let mut words = before.iter().filter(|word| !word.is(Cue::Filler));
    let orders_it = words.clone().next().is_some_and(mends)
        || tail
            .windows(2)
            .any(|pair| mends(&pair[0]) && (pair[1].says("it") || pair[1].says("them")));
    words.next_back().is_some_and(mends) || (orders_it && before.iter().chain(tail).any(is_fault))
}

/// Whether a failure is told as how things stand, or would stand, and is not asked for.
pub fn only_tells_of_failure(topic: &[Token], tail: &[Token], stance: Stance) -> bool {
    let before = last_run(topic, Token::ends_sentence);
    let is_demanded = any(before, &[Cue::Run, Cue::Expected])
        || any(tail, &[Cue::Expected])
        || tail.iter().any(Token::is_duty);
    let mut words = before.iter().chain(tail.first());
    any(before, &[Cue::If])
        || words.any(|word| word.is_among(AT_PRESENT))
        || (stance == Stance::Embedded && !is_demanded)
}

/// Whether the words end as "do not run:" or "no" does.
pub fn forbids(words: &[Token]) -> bool {
    let is_passed_over = |token: &&Token| {
        token.is_slight()
            || token.is(Cue::Run)
            || token.ends_sentence()
            || token.says("any")
            || token.says("use")
    };
    let last = words.iter().rev().find(|token| !is_passed_over(token));
    last.is_some_and(|last| {
        last.is(Cue::Forbid) || (last.is(Cue::Not) && !last.text.starts_with(is_unspaced))
    })
}
