//! Commands written without backticks, as in "npm test passes". Only one whose end is plain is found.

use super::mention::{Mention, REACH, Setting};
use crate::brief::command::{self, Shape};
use crate::brief::vocabulary::phrases::{BARE_ENDS, ENGLISH};
use crate::brief::vocabulary::{fold, is_unspaced};
use crate::shell::{Script, Word};
use crate::text::{among, clip};

/// The command in a line of the source that starts at `offset`. It may follow an id, a label or a verb.
pub fn mention(line: &str, offset: usize, setting: Setting) -> Option<Mention> {
    let line = line.trim_end();
    if line.len() > command::LONGEST {
        return None;
    }
    let start = line.len() - after_numbering(line).len();
    let after_label = line[start..].find(": ").map(|at| start + at + 2);
    let after_verb = |verb: &str| {
        fold(&line[start..])
            .starts_with(verb)
            .then_some(start + verb.len())
    };
    // In "make npm test pass", `make` is the verb.
    let after_make = after_verb("make ").filter(|_| line.trim_end_matches('.').ends_with(" pass"));
    let starts = [after_make, Some(start), after_label, after_verb("run ")];
    let found = starts.into_iter().flatten().find_map(|at| {
        let rest = line[at..]
            .trim_start_matches(['*', ' '])
            .trim_start_matches("$ ");
        let from = line.len() - rest.len();
        let (code, tail) = split(rest, setting)?;
        Some(Mention {
            code: command::as_typed(code),
            source: offset + from..offset + from + code.len(),
            setting,
            lead: clip(&line[start..from], REACH).replace('*', ""),
            tail: clip(tail, REACH).to_owned(),
            ..Mention::default()
        })
    });
    // What only looks like a command is still worth a warning.
    let is_likely = |&at: &usize| {
        let (code, is_slot) = (&line[at..], setting == Setting::Slot);
        let has_flag = code
            .split(' ')
            .any(|word| word.starts_with('-') && word.contains(char::is_alphabetic));
        !code.split(' ').take(2).any(|word| among(ENGLISH, word))
            && match Shape::of(code) {
                Some(Shape::Known) => is_slot || (has_flag && setting == Setting::Sentence),
                shape => shape.is_some() && is_slot && has_flag,
            }
    };
    found.or_else(|| {
        let at = [Some(start), after_label]
            .into_iter()
            .flatten()
            .find(is_likely)?;
        Some(Mention {
            code: line[at..].to_owned(),
            source: offset + at..offset + line.len(),
            setting: Setting::Aside,
            ..Mention::default()
        })
    })
}

/// `line` past a box, a tick and an id such as `#3` or `AC-2.`
pub fn after_numbering(line: &str) -> &str {
    let marks = ["[ ]", "[x]", "[X]", "✓", "✔", "✅", "- "];
    let line = (marks.iter()).fold(line, |line, mark| {
        line.trim_start().trim_start_matches(mark)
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

/// The command with which `text` begins, and the words after it.
fn split(text: &str, setting: Setting) -> Option<(&str, &str)> {
    let ends_command = |&at: &usize| {
        let next = text[at + 1..]
            .split([' ', '.', ','])
            .next()
            .unwrap_or_default();
        among(BARE_ENDS, next) || next.starts_with(|c| c == '(' || is_unspaced(c))
    };
    let ends = text
        .match_indices(' ')
        .map(|(at, _)| at)
        .filter(ends_command);
    let is_full_stop = |rest: &&str| rest.ends_with(char::is_alphanumeric);
    let whole = text.strip_suffix('.').filter(is_full_stop).unwrap_or(text);
    // An end inside quotes leaves a command that does not parse.
    let (code, script) = (ends.take(8).chain([whole.len()])).find_map(|end| {
        let code = text[..end].trim_end_matches([' ', ',']);
        Some((code, Script::parse(code)?))
    })?;
    let tail = &whole[code.len().min(whole.len())..];
    let words: Vec<&str> = (script.commands.iter())
        .flat_map(|command| command.words.iter().map(Word::text))
        .collect();
    let is_prose = |word: &&str| among(ENGLISH, word) || word.ends_with(',');
    // "Docker image builds" and "jest configured" begin with a program, but are English.
    let is_plain = match Shape::of(code)? {
        // Where commands belong, one such word may be an argument: `pytest -q tests`.
        Shape::Known if code.contains(" -") => {
            let allowed = usize::from(setting != Setting::Sentence);
            !words.iter().take(2).any(is_prose)
                && words.iter().copied().filter(is_prose).count() <= allowed
        }
        Shape::Known => {
            let is_marked = code.contains(['/', '.', ':', '-', '&', '|']);
            !words.iter().any(is_prose)
                && (is_marked
                    || words
                        .last()
                        .is_some_and(|last| command::names_a_check(last)))
        }
        Shape::Lone => !tail.is_empty(),
        Shape::Unknown | Shape::Name => false,
    };
    is_plain.then_some((code, tail))
}
