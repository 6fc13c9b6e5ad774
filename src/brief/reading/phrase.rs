//! Looks up the words after a command in the table of phrases.

use crate::brief::criterion::leading_code;
use crate::brief::vocabulary::phrases::{
    CAUTIONS, Caution, FAULTS, FOUND, PHRASES, Phrase, SUBJECTS, UNITS,
};
use crate::brief::vocabulary::{fold, says, word_length, word_starts, words};
use crate::text::among;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Pass,
    Clean,
    Fail,
    NoNewFailures,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output<'a> {
    Nothing,
    /// "Shows the new line", "at least one match".
    Something,
    /// "Returns 0", which may be a count or an exit status.
    Number(&'a str),
    /// Text in backticks or quotes, or a printed number.
    Texts(Vec<&'a str>),
    /// "→ ready": a word that may be the output or may describe it.
    Word(&'a str),
}

/// What the phrases at the start of some words ask for.
#[derive(Clone, Debug, Default)]
pub struct Wanted<'a> {
    pub status: Option<Status>,
    pub output: Option<Output<'a>>,
    /// The words that no phrase accounts for.
    pub rest: &'a str,
}

enum Part<'a> {
    Status(Status),
    Output(Output<'a>),
}

impl<'a> Wanted<'a> {
    /// Reads a status, an output or both, as in "exits 0 and prints `done`".
    pub fn read(text: &'a str) -> Self {
        let mut wanted = Self {
            rest: text,
            ..Self::default()
        };
        while let Some((part, rest)) = first_part(wanted.rest, None) {
            match part {
                Part::Status(status) if wanted.status.is_none() => wanted.status = Some(status),
                Part::Status(Status::Pass) if wanted.status == Some(Status::Pass) => {}
                Part::Output(output) if wanted.output.is_none() => wanted.output = Some(output),
                _ => break,
            }
            wanted.rest = rest;
        }
        // As in "a non-zero exit status".
        let adds_nothing = |word| {
            matches!(
                PHRASES.longest(word),
                Some((_, Phrase::Link | Phrase::Exits))
            )
        };
        if wanted.is_stated() && !wanted.rest.contains('`') && words(wanted.rest).all(adds_nothing)
        {
            wanted.rest = "";
        }
        wanted
    }

    /// What a line above some commands asks of them, as in "Each of these must fail:".
    pub fn announced(line: &'a str) -> Option<Self> {
        let folded = fold(line);
        let mut after_subjects = word_starts(&folded).filter_map(|at| {
            let end = at + word_length(&folded[at..]);
            among(SUBJECTS, &folded[at..end]).then(|| Self::read(&line[end..]))
        });
        after_subjects.find(|wanted| wanted.is_stated() && words(wanted.rest).next().is_none())
    }

    pub fn is_stated(&self) -> bool {
        self.status.is_some() || self.output.is_some()
    }

    /// Whether the phrase is whole: "exits 1 (bad input)" is, and "exits 1 on bad input" is not.
    pub fn is_whole(&self) -> bool {
        let rest = self.rest.trim_start_matches([' ', ')', '*']);
        let opens_aside = rest.starts_with(['(', '（', ':', ';', ',', '.', '。', '—', '–', '-']);
        rest.is_empty() || opens_aside || rest.starts_with("and ") || rest.starts_with("with ")
    }
}

/// `verb` is the last phrase that announced a value.
fn first_part(mut text: &str, mut verb: Option<Phrase>) -> Option<(Part<'_>, &str)> {
    loop {
        let folded = fold(text);
        if let Some(length) = no_faults(&folded) {
            return Some((Part::Status(Status::Pass), &text[length..]));
        }
        let Some((length, phrase)) = PHRASES.longest(&folded) else {
            match text.strip_prefix([' ', ',', ':', '：', '=', '*', '(', '（', '—', '–', '-'])
            {
                Some(rest) => text = rest,
                None => return value(text, verb?),
            }
            continue;
        };
        let keeps_verb = among("be is exactly", &folded[..length]);
        text = &text[length..];
        let part = match phrase {
            Phrase::Pass => Part::Status(Status::Pass),
            Phrase::Clean => Part::Status(Status::Clean),
            Phrase::Fail => Part::Status(Status::Fail),
            Phrase::NoNewFailures => Part::Status(Status::NoNewFailures),
            Phrase::Nothing => Part::Output(Output::Nothing),
            Phrase::Something => Part::Output(Output::Something),
            Phrase::Link => {
                // In "Expected: the `parse` tests pass", the code is no output.
                let is_lost = verb == Some(Phrase::Expected) && !keeps_verb;
                verb = verb.filter(|_| !is_lost).or(Some(Phrase::Link));
                continue;
            }
            Phrase::Exits | Phrase::Prints | Phrase::Returns | Phrase::Expected => {
                verb = Some(phrase);
                continue;
            }
        };
        return Some((part, text));
    }
}

/// The status, count or literal with which `text` begins.
fn value(text: &str, verb: Phrase) -> Option<(Part<'_>, &str)> {
    let (word, after_word) = leading_code(text).unwrap_or_else(|| text.split_at(word_length(text)));
    let is_number = word.starts_with(|c: char| c.is_ascii_digit())
        && word.chars().all(|c| c.is_ascii_digit() || "./".contains(c));
    let output = |output, rest| Some((Part::Output(output), rest));
    match verb {
        Phrase::Exits if matches!(word, "0" | "zero") => {
            Some((Part::Status(Status::Pass), after_word))
        }
        Phrase::Exits => is_number.then_some((Part::Status(Status::Fail), after_word)),
        _ if is_number => number(word, after_word, verb),
        Phrase::Link => says(text, FOUND).then_some((Part::Output(Output::Something), text)),
        _ if let Some((texts, rest)) = literals(text) => output(Output::Texts(texts), rest),
        Phrase::Expected if says(text, FOUND) => output(Output::Something, text),
        Phrase::Expected => {
            let is_alone = word.starts_with(char::is_alphanumeric)
                && after_word.trim_end_matches(['.', ' ']).is_empty();
            is_alone.then_some((Part::Output(Output::Word(word)), ""))
        }
        _ => output(Output::Something, text),
    }
}

fn number<'a>(digits: &'a str, rest: &'a str, verb: Phrase) -> Option<(Part<'a>, &'a str)> {
    let after_unit = (rest
        .strip_prefix(' ')
        .map(|rest| rest.split_at(word_length(rest))))
    .and_then(|(word, after)| among(UNITS, word).then_some(after));
    let output = if rest.starts_with('+') || rest.starts_with(" or more") {
        Output::Something
    } else if let Some(after) = rest.strip_prefix(" passed") {
        return Some((Part::Status(Status::Pass), after));
    } else if !rest.starts_with(" (")
        && let Some(pass @ (Part::Status(Status::Pass), _)) = first_part(rest, None)
    {
        return Some(pass);
    } else if after_unit.is_none() && (verb == Phrase::Prints || digits.contains('.')) {
        Output::Texts(vec![digits])
    } else {
        Output::Number(digits)
    };
    Some((Part::Output(output), after_unit.unwrap_or(rest)))
}

/// The texts in "`a` and `b`". Words in quotes count only where nothing is in backticks.
fn literals(mut text: &str) -> Option<(Vec<&str>, &str)> {
    let (mut coded, mut quoted, mut rest) = (Vec::new(), Vec::new(), None);
    loop {
        let (list, (literal, after)) = match (leading_code(text), quotation(text)) {
            (Some(found), _) => (&mut coded, found),
            (_, Some(found)) => (&mut quoted, found),
            _ => return Some((if coded.is_empty() { quoted } else { coded }, rest?)),
        };
        list.push(literal);
        rest = Some(after);
        text = after.trim_start_matches([',', ' ']);
        text = text.strip_prefix("and ").unwrap_or(text);
    }
}

fn quotation(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix(['"', '“'])?.split_once(['"', '”'])
}

/// The length of "no errors", "0 lint warnings" or "without any errors or warnings" at the start.
fn no_faults(folded: &str) -> Option<usize> {
    let mut spaced = folded.split_inclusive(' ').take(5);
    let mut length = spaced
        .next()
        .filter(|first| among("no 0 zero without", first.trim()))?
        .len();
    let mut end = None;
    for word in spaced {
        let bare = word.trim_end_matches(|c: char| !c.is_alphanumeric());
        if among(FAULTS, bare) || bare.split('/').all(|part| among(FAULTS, part)) {
            end = Some(length + bare.len());
        }
        if bare != word.trim_end() || among("new more and but arguments parameters input", bare) {
            break;
        }
        length += word.len();
    }
    end
}

/// Whether the words outside code hold one of these cautions. "No errors" and "must not fail" hold none.
pub fn warns(text: &str, kinds: &[Caution]) -> bool {
    let folded = fold(text);
    let mut read_to = 0;
    word_starts(&folded).any(|at| {
        let rest = &folded[at..];
        let pass = PHRASES
            .longest(rest)
            .filter(|(_, phrase)| *phrase == Phrase::Pass);
        if at < read_to {
            false
        } else if let Some(length) = no_faults(rest).or(pass.map(|(length, _)| length)) {
            read_to = at + length;
            false
        } else {
            CAUTIONS
                .longest(rest)
                .is_some_and(|(_, kind)| kinds.contains(&kind))
        }
    })
}
