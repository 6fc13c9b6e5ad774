//! Commands written without backticks. Only one whose end is plain is taken.

use super::tokens::{self, Kind, Site, Token};
use crate::brief::command::{self, Command, Role, Shape};
use crate::brief::vocabulary::fold;
use crate::brief::vocabulary::wordings::{CUES, Cue, ENGLISH, NOUNS};

/// The tokens of a line of the source, which starts at `offset`, if it holds a command.
pub fn tokens(line: &str, offset: usize, is_for_commands: bool) -> Option<Vec<Token<'_>>> {
    if line.len() > command::LONGEST {
        return None;
    }
    let line = line.trim_end();
    let start = line.len() - after_numbering(line).len();
    let after_label = line[start..].find(": ").map(|at| start + at + 2);
    let after = |verb: &str| {
        let opening = line[start..].get(..verb.len());
        opening
            .filter(|opening| opening.eq_ignore_ascii_case(verb))
            .map(|_| start + verb.len())
    };
    // In "make npm test pass", `make` is the verb.
    let after_make = after("make ").filter(|_| line.trim_end_matches('.').ends_with(" pass"));
    [after_make, Some(start), after_label, after("run ")]
        .into_iter()
        .flatten()
        .find_map(|at| {
            let rest = line[at..].trim_start_matches(['*', ' ']);
            let rest = rest.strip_prefix("$ ").unwrap_or(rest);
            let from = line.len() - rest.len();
            let (code, tail) = split(rest)?;
            let is_set_off = is_for_commands || Some(at) == after_label;
            let is_command = match Shape::of(code)? {
                Shape::Known | Shape::Lone => {
                    is_set_off || (!tail.is_empty() && is_no_phrase(code))
                }
                Shape::Unknown => is_for_commands && code.contains(" -"),
                Shape::Name => false,
            };
            let site = Site {
                start: offset + from,
                end: offset + from + code.len(),
                is_for_commands,
                is_bare: true,
            };
            let mut tokens = tokens::of_text(&line[start..from]);
            tokens.push(Token::new(Kind::Code(site), code));
            tokens.extend(tokens::of_text(tail));
            is_command.then_some(tokens)
        })
}

/// Whether the line is a command and nothing else.
pub fn is_command_alone(line: &str) -> bool {
    line.len() <= command::LONGEST
        && split(line.trim()).is_some_and(|(code, tail)| {
            tail.is_empty() && Shape::of(code) == Some(Shape::Known) && is_no_phrase(code)
        })
}

/// "Docker image builds" and "python tests pass" begin with a program, but are English.
fn is_no_phrase(code: &str) -> bool {
    code.contains([' ', '/']) && code.contains(['-', '/', '.', ':'])
        || (Command::read(code).role == Role::Suite && !NOUNS.has_any(code.split(' ')))
}

/// `line` past a box and an id such as `#3` or `AC-2.`
fn after_numbering(line: &str) -> &str {
    let line = ["[ ]", "[x]", "[X]"]
        .iter()
        .fold(line.trim_start(), |line, tick| {
            line.trim_start_matches(tick)
        });
    let is_id = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit())
            && !word.starts_with(char::is_lowercase)
            && !word.contains(['=', '/'])
    };
    match line.trim_start().split_once(' ') {
        Some((word, rest)) if is_id(word) => rest,
        _ => line.trim_start(),
    }
}

/// The command, and the verdict after it. `None` if the words are a sentence.
fn split(text: &str) -> Option<(&str, &str)> {
    let folded = fold(text);
    let mut quote = None;
    for (at, c) in text.char_indices() {
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (None, ' ') => {
                let rest = &folded[at + 1..];
                let word = rest.split(' ').next().unwrap_or_default();
                if starts_verdict(rest, word) {
                    return Some((text[..at].trim_end_matches([',', ' ']), &text[at + 1..]));
                }
                if ENGLISH.has(word) || text[..at].ends_with(',') {
                    return None;
                }
            }
            (None, _) if !c.is_ascii() => return None,
            _ => {}
        }
    }
    let is_sentence_end =
        text.ends_with('.') && text[..text.len() - 1].ends_with(char::is_alphanumeric);
    quote
        .is_none()
        .then(|| (&text[..text.len() - usize::from(is_sentence_end)], ""))
}

/// A cue that could be an argument, as in `make clean` or `docker compose exec`, is no verdict.
fn starts_verdict(rest: &str, word: &str) -> bool {
    let is_verb = |length: usize| rest[..length].ends_with('s') || !rest[..length].is_ascii();
    match CUES.longest(rest) {
        Some((length, Cue::Pass | Cue::Fail | Cue::Exit | Cue::Prints | Cue::Returns)) => {
            is_verb(length) || matches!(rest, "pass" | "green") || word == "->"
        }
        _ => {
            matches!(
                word,
                "must" | "should" | "is" | "still" | "runs" | "—" | "–" | "#"
            ) || word.starts_with('(') && rest.ends_with(')') && !rest.contains(['&', '|'])
        }
    }
}
