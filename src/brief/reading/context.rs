//! What the words before a command say: whether to run it, and where.

use super::tokens::{Kind, Token, significant};
use super::verdict::{Status, Verdict};
use crate::brief::command::Role;
use crate::brief::vocabulary::Words;
use crate::brief::vocabulary::wordings::Cue;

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
    let has = |cue| clause.iter().any(|token| token.is(cue));
    let after: Vec<&Token> = tail
        .iter()
        .filter(|token| !token.is_slight())
        .take(2)
        .collect();
    let is_denied = |token: &Token| token.is(Cue::Not) || token.is(Cue::Forbid);
    let is_not_run = matches!(after[..], [not, verb] if is_denied(not) && (verb.is(Cue::Run) || verb.is(Cue::Mention) && !verb.text.ends_with('s')));
    if has(Cue::Forbid) || forbids(sentence) || is_not_run {
        return Stance::Forbidden;
    }
    let is_a_thing = match after[..] {
        [first, ..] if first.is(Cue::Exists) || first.is(Cue::Gone) => true,
        [noun, verb] => {
            noun.kind == Kind::Word && verb.is(Cue::Exists) && verb.text.starts_with("exist")
        }
        _ => false,
    };
    if has(Cue::Mention) || has(Cue::Holds) || has(Cue::After) || is_a_thing {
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
        Some(Kind::Cue(Cue::By))
            if !sentence
                .iter()
                .any(|token| token.is(Cue::Pass) || token.is(Cue::Run)) =>
        {
            Stance::Means
        }
        Some(Kind::Comma | Kind::Cue(Cue::And | Cue::When | Cue::Expected)) => Stance::Subject,
        None
        | Some(
            Kind::Colon | Kind::Open | Kind::Cue(Cue::Run | Cue::By | Cue::Prints | Cue::Pass),
        ) => Stance::Offered,
        Some(Kind::Cue(Cue::In))
            if clause.iter().any(|token| {
                matches!(
                    token.cue(),
                    Some(Cue::NoOutput | Cue::NoErrors | Cue::Nothing)
                )
            }) =>
        {
            Stance::Offered
        }
        _ => Stance::Embedded,
    }
}

/// Whether the words end as "do not run:" or "no" does.
fn forbids(words: &[Token]) -> bool {
    let is_passed_over = |token: &&Token| {
        token.is_slight()
            || token.is(Cue::Run)
            || token.ends_sentence()
            || token.says("any")
            || token.says("use")
    };
    let last = words.iter().rev().find(|token| !is_passed_over(token));
    last.is_some_and(|last| last.is(Cue::Forbid) || (last.is(Cue::Not) && last.text.is_ascii()))
}

/// The tokens after the last one that `is_edge`.
fn last_run<'t, 'a>(
    tokens: &'t [Token<'a>],
    is_edge: impl Fn(&Token<'a>) -> bool,
) -> &'t [Token<'a>] {
    tokens.rsplit(is_edge).next().unwrap_or_default()
}

/// The folder in "From `api/`, run …" or "… run in `api/`:".
pub fn dir_before<'a>(topic: &[Token<'a>]) -> Option<&'a str> {
    (0..topic.len()).rev().find_map(|at| {
        let opener = topic[..at]
            .iter()
            .rev()
            .find(|token| !token.is(Cue::Filler));
        let opens = opener.is_none_or(|token| {
            token.ends_sentence() || token.is(Cue::Run) || token.kind == Kind::Open
        });
        folder(&topic[at..]).filter(|_| opens)
    })
}

/// The folder in "… from `api/` passes" or "… passes in `api/`".
pub fn dir_after<'a>(tail: &[Token<'a>], role: Role) -> Option<&'a str> {
    // A search "in `src/`" names what is searched.
    let is_passed_over = |token: &Token| {
        matches!(
            token.kind,
            Kind::Open | Kind::Comma | Kind::Cue(Cue::Run | Cue::Filler | Cue::When)
        ) || (!role.lists() && matches!(token.cue(), Some(Cue::Pass | Cue::NoErrors | Cue::By)))
    };
    folder(&tail[tail.iter().position(|token| !is_passed_over(token))?..])
}

/// The folder that "in …" at the start of `tokens` names.
fn folder<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    let (preposition, rest) = tokens
        .split_first()
        .filter(|(first, _)| first.is(Cue::In))?;
    let (mut name, mut rest) = significant(rest)?;
    let mut is_called_one = name.is(Cue::Folder);
    if is_called_one {
        (name, rest) = significant(rest)?;
    }
    is_called_one |= rest.first().is_some_and(|next| next.is(Cue::Folder));
    let is_followed_by_noun = rest.first().is_some_and(|next| next.kind == Kind::Word);
    let text = name.text;
    let has_extension = text
        .rsplit('/')
        .next()?
        .get(1..)
        .is_some_and(|name| name.contains('.'));
    let is_path = !has_extension && !text.contains(['<', '{', '*', '$', ':', '(']);
    let is_folder = match name.kind {
        Kind::Code(_) | Kind::Quote => {
            let is_plain_name =
                text.chars().all(|c| c.is_lowercase() || c == '-') && !is_followed_by_noun;
            is_called_one
                || text.contains('/')
                || (is_plain_name && (preposition.says("from") || !NOT_FOLDERS.has(text)))
        }
        Kind::Word => {
            (is_called_one || text.contains('/') && text.starts_with(char::is_lowercase))
                && !NOT_FOLDERS.has(text)
        }
        _ => false,
    };
    (is_path && is_folder && !text.is_empty()).then_some(text)
}

const NOT_FOLDERS: Words = Words(
    "root project repo repository current same working any temp temporary main master ci release debug production",
);

/// What the line that introduces a list says of all its commands.
#[derive(Clone, Default)]
pub struct Introduction<'a> {
    pub dir: Option<&'a str>,
    pub forbids: bool,
    /// "Each of these must fail", "These print nothing".
    pub verdict: Option<Verdict<'a>>,
}

impl<'a> Introduction<'a> {
    /// What `words` say, and for the rest what an earlier introduction said.
    pub fn then(&self, words: &[Token<'a>]) -> Self {
        let words = &words[words.len().saturating_sub(64)..];
        let speaks_of_all = words.iter().any(|word| {
            [
                "these",
                "following",
                "each",
                "all",
                "must",
                "should",
                "this",
            ]
            .iter()
            .any(|all| word.says(all))
        });
        let verdict = Some(Verdict::read(words, Role::Other, "")).filter(|verdict| {
            speaks_of_all
                && (verdict.status == Some(Status::Failure)
                    || verdict.is_empty
                    || words
                        .iter()
                        .any(|word| word.is(Cue::Nothing) && word.text.contains(' ')))
        });
        let verdict = verdict.map(|verdict| match verdict.status {
            Some(Status::Failure) => verdict,
            _ => Verdict {
                is_empty: true,
                ..Verdict::default()
            },
        });
        Self {
            dir: dir_before(words).or(self.dir),
            forbids: forbids(words) || self.forbids,
            verdict: verdict.or_else(|| self.verdict.clone()),
        }
    }
}
