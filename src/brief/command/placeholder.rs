//! Parts of a command that the reader is meant to fill in.

use super::call::Call;
use super::{LONGEST, is_quoted};
use crate::brief::vocabulary::tasks::{COMMON_VARIABLES, METAVARIABLES};
use crate::shell::{Command, Word};
use crate::text::{among, clip};

/// The first `<name>` outside quotes, which a shell would take for two redirections.
pub fn in_angle_brackets(code: &str) -> Option<&str> {
    let starts = clip(code, LONGEST).match_indices('<').map(|(at, _)| at);
    starts.take(64).find_map(|at| {
        let (inner, _) = code[at + 1..].split_once('>')?;
        let whole = at..at + inner.len() + 2;
        let is_placeholder =
            is_name(inner) && !inner.ends_with(" 2") && !is_quoted(code, whole.clone());
        is_placeholder.then(|| &code[whole])
    })
}

fn is_name(text: &str) -> bool {
    text.contains(char::is_alphabetic)
        && text.trim() == text
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || " -_./|:".contains(c))
}

/// The first word such as `{id}`, `[--flag]`, `...` or `path/to/file`.
pub fn among_words(commands: &[&Command]) -> Option<String> {
    let stands_in = |word: &&Word| {
        let text = word.text();
        let has_gap = |open: char, close: char| {
            let inner = text
                .split_once(open)
                .and_then(|(_, rest)| rest.split_once(close));
            inner.is_some_and(|(inner, _)| is_name(inner))
        };
        let is_unquoted =
            matches!(word, Word::Expanding(_)) && !text.contains(['$', '@', '%', '"', '\'']);
        matches!(text, "..." | "…" | "/")
            || text.ends_with("...") && !text.ends_with("/...") && !text.contains(' ')
            || among(METAVARIABLES, text)
            || ["path/to/", "YOUR_", "your-", "your_"]
                .iter()
                .any(|mark| text.contains(mark))
            || (text.starts_with('<') && text.ends_with('>') && has_gap('<', '>'))
            || (is_unquoted && (has_gap('{', '}') || text.starts_with('[') && text != "[["))
    };
    // What a search looks for is meant as written.
    let is_gap = |word: &&Word| matches!(word.text(), "..." | "…");
    let found = commands
        .iter()
        .find_map(|command| match Call::new(&command.words).is_search {
            true => command.words.iter().find(is_gap),
            false => command
                .words
                .iter()
                .chain(&command.assignments)
                .find(stands_in),
        });
    found.map(|word| word.text().to_owned())
}

/// A variable that the commands read and none of them sets, so that it would be empty.
pub fn unset_variable(commands: &[&Command]) -> Option<String> {
    let words =
        || (commands.iter()).flat_map(|command| command.assignments.iter().chain(&command.words));
    let is_set = |name: &str| {
        let sets = |word: &Word| {
            word.text()
                .split_once('=')
                .is_some_and(|(set, _)| set == name)
        };
        among(COMMON_VARIABLES, name) || words().any(sets)
    };
    let expanding = words().filter(|word| word.literal().is_none());
    let uses = expanding.flat_map(|word| word.text().split('$').skip(1));
    let mut names = uses.filter_map(|rest| {
        let rest = rest.strip_prefix('{').unwrap_or(rest);
        let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let name = &rest[..rest.len() - after.len()];
        (name.starts_with(char::is_alphabetic) && !after.starts_with(":-")).then_some(name)
    });
    names
        .find(|name| !is_set(name))
        .map(|name| format!("${name}"))
}
