//! A command is printed once, with its criterion. Elsewhere a report refers to it.

use super::prose::{Prose, Span};
use crate::goal::Entry;
use crate::text::one_line;

/// The command of each of a criterion's checks.
pub fn of(entry: &Entry) -> Vec<String> {
    let command = |check: &String| Some(Prose::new(check).codes().next()?.to_owned());
    entry.checks.iter().filter_map(command).collect()
}

/// The checks whose command the criterion's own text does not hold.
pub fn not_in_the_text(entry: &Entry) -> Vec<Prose> {
    let text = Prose::new(&entry.text);
    let is_in_text = |command: &str| text.codes().any(|code| code == command);
    let checks = entry.checks.iter().map(|check| Prose::new(check));
    checks
        .filter(|check| !check.codes().next().is_some_and(is_in_text))
        .collect()
}

/// `words` about one criterion, with "its check" for each of its commands.
pub fn within(entry: &Entry, words: &str) -> Prose {
    let commands = of(entry);
    replaced(words, |code| {
        let at = commands.iter().position(|command| quotes(code, command))?;
        Some(match commands.len() {
            1 => "its check".to_owned(),
            all => format!("its check {} of {all}", at + 1),
        })
    })
}

/// `words` about the goal, with the number of the criterion for each command.
pub fn among(entries: &[Entry], words: &str) -> Prose {
    replaced(words, |code| {
        let has_it = |entry: &&Entry| of(entry).iter().any(|command| quotes(code, command));
        let entry = entries.iter().find(has_it)?;
        let article = if entry.checks.len() == 1 { "the" } else { "a" };
        Some(format!(
            "{article} check of criterion {}",
            entry.standing.number
        ))
    })
}

fn replaced(words: &str, name: impl Fn(&str) -> Option<String>) -> Prose {
    let named = |span: Span| match span.is_code.then(|| name(&span.text)).flatten() {
        Some(name) => Span::new(&name, false),
        None => span,
    };
    Prose(Prose::new(words).0.into_iter().map(named).collect())
}

/// A quotation may have been shortened.
fn quotes(code: &str, command: &str) -> bool {
    let [code, command] = [code, command].map(|text| one_line(text, usize::MAX));
    code == command
        || code
            .strip_suffix('…')
            .is_some_and(|start| command.starts_with(start))
}
