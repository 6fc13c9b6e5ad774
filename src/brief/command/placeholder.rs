//! Parts of a command that the reader is meant to fill in.

use super::Call;
use crate::brief::vocabulary::programs::{COMMON_VARIABLES, METAVARIABLES};

pub fn find(code: &str, calls: &[Call]) -> Option<String> {
    let bare = without_quoted(code, &['"', '\'']);
    let is_gap = |word: &&str| matches!(*word, "..." | "…") || word.contains("path/to/");
    let in_words = bare.split_whitespace().find(is_gap);
    // What a search looks for is meant as written.
    let mut arguments = calls
        .iter()
        .filter(|call| !call.is_search())
        .flat_map(|call| call.arguments);
    let stands_in = |word: &&String| {
        METAVARIABLES.has(word)
            || ["YOUR_", "your-", "your_"]
                .iter()
                .any(|mark| word.contains(mark))
            || (word.starts_with('<') && bracketed(word).is_some_and(|all| all == *word))
    };
    let found = bracketed(&bare).or(in_words);
    found
        .map(str::to_owned)
        .or_else(|| arguments.find(stands_in).cloned())
}

/// The first `<name>`, `{id}` or `[--flag]`.
fn bracketed(bare: &str) -> Option<&str> {
    bare.match_indices(['<', '{', '[']).find_map(|(at, open)| {
        let close = match open {
            "<" => '>',
            "{" => '}',
            _ => ']',
        };
        let (before, inner) = (&bare[..at], bare[at + 1..].split_once(close)?.0);
        let is_name = inner.contains(char::is_alphabetic)
            && inner.trim() == inner
            && inner
                .chars()
                .all(|c| c.is_alphanumeric() || " -_./|:".contains(c));
        let word = before.rsplit(' ').next().unwrap_or_default();
        let is_syntax = match open {
            "<" => before.ends_with('<') || inner.ends_with(" 2"),
            "{" => word.ends_with(['$', '%', '@', '^']) || inner.contains(".."),
            // A route's folder, a test's parameter, a package's extra or a class of characters.
            _ => {
                ["app/", "pages/", "routes/", "::", "$"]
                    .iter()
                    .any(|mark| word.contains(mark))
                    || word.ends_with('.')
                    || matches!(inner, "a-z" | "A-Z")
            }
        };
        (is_name && !is_syntax).then(|| &bare[at..at + inner.len() + 2])
    })
}

/// A variable that the command reads and nothing sets, so that it would be empty.
pub fn unset_variable(code: &str) -> Option<String> {
    let expanded = without_quoted(code, &['\'']);
    let mut names = expanded.split('$').skip(1).filter_map(|rest| {
        let rest = rest.strip_prefix('{').unwrap_or(rest);
        let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let name = &rest[..rest.len() - after.len()];
        (name.starts_with(|c: char| c.is_ascii_uppercase()) && !after.starts_with(":-"))
            .then_some(name)
    });
    let is_set = |name: &str| {
        COMMON_VARIABLES.has(name)
            || code.contains(&format!("{name}="))
            || code.contains(&format!("for {name} "))
    };
    names
        .find(|name| !is_set(name))
        .map(|name| format!("${name}"))
}

/// `code` without escaped characters and what stands between these kinds of quotes.
fn without_quoted(code: &str, hidden: &[char]) -> String {
    let mut quote = None;
    let mut kept = String::new();
    let mut chars = code.chars();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None | Some('"'), '\\') => _ = chars.next(),
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (Some(open), _) if hidden.contains(&open) => {}
            _ => kept.push(c),
        }
    }
    kept
}
