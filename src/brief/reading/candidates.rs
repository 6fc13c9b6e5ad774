//! Finds what may be commands in an entry, and the words that belong to each.

use std::ops::Range;

use super::context::is_said_not_to_run;
use super::explicit::{self, Explicit};
use super::tokens::{Kind, REACH, Token, significant};
use crate::brief::command::Shape;
use crate::brief::vocabulary::wordings::{Cue, THE_COMMANDS};

/// A piece of code or a code block, as indices into the entry's tokens.
pub struct Candidate<'a> {
    pub at: usize,
    pub alternatives: Vec<&'a str>,
    /// What precedes it, back to the last command.
    pub topic: Range<usize>,
    /// What follows it, or the last of the commands that are listed with it.
    pub tail: Range<usize>,
    pub explicit: Option<Explicit<'a>>,
}

pub fn find<'a>(tokens: &[Token<'a>]) -> Vec<Candidate<'a>> {
    let mut found = positions(tokens);
    // From the right, so that "`a`, `b` and `c` pass" hands its verdict back.
    for index in (0..found.len()).rev() {
        let start = found[index].tail.start;
        let next = found
            .get(index + 1)
            .map(|next| (next.at, next.tail.clone()));
        let limit = next.as_ref().map_or(tokens.len(), |(at, _)| *at);
        found[index].tail = match next {
            Some((_, shared))
                if is_joiner(&tokens[start..limit])
                    && !ends_opening_phrase(tokens, found[index].at) =>
            {
                shared
            }
            // "`a`, `b` and the full `c` are not run" forbids them all.
            Some((_, shared))
                if is_loose_joiner(&tokens[start..limit])
                    && is_said_not_to_run(&tokens[shared.clone()]) =>
            {
                shared
            }
            _ => start..start + tail_length(&tokens[start..limit], next.map(|(at, _)| &tokens[at])),
        };
    }
    let mut previous: Option<(Range<usize>, usize)> = None;
    for candidate in &mut found {
        let at = candidate.at;
        candidate.topic = match previous {
            Some((topic, tail_end)) if tail_end > at => topic,
            // The stop before it shows that it starts a later sentence.
            Some((_, tail_end)) if tail_end == at && tokens[at - 1].kind == Kind::Stop => {
                at - 1..at
            }
            // In "move from `a` to `b`", the second does not start a sentence.
            Some((topic, tail_end)) if tail_end == at && runs_on(&tokens[at - 1]) => {
                topic.start.max(at.saturating_sub(REACH))..at
            }
            Some((_, tail_end)) => tail_end.max(at.saturating_sub(REACH))..at,
            None => at.saturating_sub(REACH)..at,
        };
        previous = Some((candidate.topic.clone(), candidate.tail.end));
    }
    found
}

/// The candidates, each with only the start of its tail.
fn positions<'a>(tokens: &[Token<'a>]) -> Vec<Candidate<'a>> {
    let mut found: Vec<Candidate> = Vec::new();
    // Where the last bracket opened, and the last sentence began.
    let (mut bracket, mut sentence) = (None, 0);
    for (at, token) in tokens.iter().enumerate() {
        let last = found.last_mut().filter(|last| last.at >= sentence);
        if last.as_ref().is_some_and(|last| at < last.tail.start) {
            continue;
        }
        match token.kind {
            Kind::Open => bracket = Some(at),
            Kind::Close => bracket = None,
            Kind::Stop if bracket.is_some() => {}
            Kind::Stop | Kind::Break => (bracket, sentence) = (None, at + 1),
            _ => {}
        }
        let mut candidate = Candidate {
            at,
            alternatives: Vec::new(),
            topic: at..at,
            tail: at + 1..at + 1,
            explicit: None,
        };
        let Kind::Code(site) = token.kind else {
            found.extend(matches!(token.kind, Kind::Block(_)).then_some(candidate));
            continue;
        };
        if let Some(explicit) =
            explicit::read(tokens, at).filter(|_| !site.is_bare && !token.text.is_empty())
        {
            candidate.tail.start = at + explicit.length;
            candidate.explicit = Some(explicit);
            found.push(candidate);
            continue;
        }
        let (before, after) = (&tokens[at.saturating_sub(REACH)..at], &tokens[at + 1..]);
        let Some(shape) = Shape::of(token.text) else {
            continue;
        };
        if let Some(last) = last.filter(|last| last.explicit.is_none() && shape != Shape::Name) {
            let between = &tokens[last.tail.start..at];
            let is_aside = bracket.is_some_and(|open| open > last.at);
            let offers_another = between.last().is_some_and(|word| word.is(Cue::Or));
            let is_whole_aside =
                is_aside && after.first().is_some_and(|next| next.kind == Kind::Close);
            if offers_another
                && (is_whole_aside || (!is_aside && between.len() <= 2 && shape != Shape::Unknown))
            {
                last.alternatives.push(token.text);
                if !is_aside {
                    last.tail.start = at + 1;
                }
                continue;
            }
            let adds_one = between.last().is_some_and(|word| word.is(Cue::And));
            // "`npm run build` — `tsc` compiles" explains the first command.
            let explains = matches!(between, [dash] if dash.kind == Kind::Colon)
                && Shape::of(tokens[last.at].text) == Some(Shape::Known);
            if explains || (is_aside && !adds_one) {
                continue;
            }
        }
        let exits = after.first().is_some_and(|next| next.is(Cue::Exit));
        let is_put_as_command =
            site.is_for_commands || exits || explicit::is_attempted(before, after);
        if is_put_as_command || stands_as_command(shape, before, !found.is_empty()) {
            found.push(candidate);
        }
    }
    found
}

fn stands_as_command(shape: Shape, before: &[Token], follows_command: bool) -> bool {
    let verb = before.iter().rev().find(|token| !token.is_slight());
    let is_output = verb.is_some_and(|verb| match verb.cue() {
        Some(Cue::Prints | Cue::Returns | Cue::Holds) => true,
        Some(Cue::Expected) => !verb.says("then") && shape != Shape::Known,
        _ => false,
    });
    let opens_clause = before.last().is_none_or(|last| {
        !matches!(last.kind, Kind::Word | Kind::Number | Kind::Code(_))
            && last
                .cue()
                .is_none_or(|cue| matches!(cue, Cue::Run | Cue::And))
    });
    // "Inside `nix develop`" is a place, but "no output from `grep …`" is not.
    let names_a_place = |last: &Token| last.is(Cue::In) && !last.says("from") && !last.says("in");
    match shape {
        _ if (is_output && follows_command) || before.last().is_some_and(names_a_place) => false,
        Shape::Known => true,
        Shape::Lone => before.last().is_none_or(|last| !last.is(Cue::In)),
        Shape::Unknown => opens_clause,
        Shape::Name => false,
    }
}

fn runs_on(token: &Token) -> bool {
    matches!(
        token.kind,
        Kind::Cue(Cue::Filler | Cue::By | Cue::In | Cue::Forbid | Cue::Mention)
    ) && token.text.is_ascii()
        || token.says("nor")
}

/// Whether these tokens only join two commands of a list.
fn is_joiner(between: &[Token]) -> bool {
    let joins =
        |token: &Token| token.kind == Kind::Comma || token.is(Cue::And) || token.text == "+";
    !between.is_empty() && between.iter().all(joins)
}

/// Whether these tokens join two commands, with no more than a few plain words.
fn is_loose_joiner(between: &[Token]) -> bool {
    let is_plain = |token: &Token| token.kind == Kind::Word || token.is(Cue::Filler);
    between.split_at_checked(1).is_some_and(|(joiner, words)| {
        is_joiner(joiner) && words.len() <= 4 && words.iter().all(is_plain)
    })
}

/// In "Unlike `a`, `b` passes" and "After `a`, `b` passes", the comma makes no list.
fn ends_opening_phrase(tokens: &[Token], at: usize) -> bool {
    let mut before = tokens[..at].iter().rev().take(2);
    let opener = before.find(|word| !word.is(Cue::Run));
    let verbs = [
        Cue::Pass,
        Cue::Fail,
        Cue::Exit,
        Cue::Prints,
        Cue::Returns,
        Cue::Filler,
    ];
    let starts_clause = match &tokens[at + 1..] {
        [comma, _, verb, ..] => comma.kind == Kind::Comma && verbs.iter().any(|&cue| verb.is(cue)),
        _ => false,
    };
    opener.is_some_and(|word| word.is(Cue::Forbid) || word.is(Cue::After)) && starts_clause
}

/// How many of these tokens speak of the command before them, and not of the `next` one.
fn tail_length(tokens: &[Token], next: Option<&Token>) -> usize {
    let mut length = 0;
    for sentence in tokens.split_inclusive(Token::ends_sentence) {
        let leads_on = !sentence.last().is_some_and(Token::ends_sentence)
            || (length + sentence.len() == tokens.len()
                && matches!(sentence, [.., colon, _] if colon.kind == Kind::Colon));
        if next.is_some() && leads_on {
            let is_turn = |token: &Token| token.kind == Kind::Comma || token.is(Cue::And);
            let own = sentence.iter().rposition(is_turn).unwrap_or(sentence.len());
            length += if length == 0 { own } else { 0 };
            break;
        }
        if length > 0 && !goes_on(sentence) {
            break;
        }
        length += sentence.len();
    }
    length.min(REACH)
}

/// Whether a sentence goes on about the command: "Expected: …", "Then it fails", "It should print …".
fn goes_on(sentence: &[Token]) -> bool {
    use Cue::{Exit, Expected, Fail, NoOutput, Nothing, Pass, Prints, Returns};
    let mut sentence = sentence;
    if let [first, rest @ ..] = sentence
        && (first.is(Cue::And) || first.says("you") || first.says("there"))
    {
        sentence = rest;
    }
    let duty = sentence.iter().take(5).position(Token::is_duty);
    let is_duty =
        duty.is_some_and(|at| at == 0 || THE_COMMANDS.has(&sentence[at - 1].text.to_lowercase()));
    is_duty
        || significant(sentence).is_none_or(|(first, rest)| match first.kind {
            Kind::Cue(Expected | Prints | Returns | Exit | NoOutput | Nothing) => true,
            Kind::Cue(Pass | Fail) => first.text != sentence[0].text || rest.len() <= 1,
            Kind::Quote => rest.len() <= 1,
            _ => first.ends_sentence(),
        })
}
