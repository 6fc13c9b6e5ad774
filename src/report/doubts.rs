//! The doubts, each with what a person needs to decide on it.

use serde::Serialize;

use super::commands;
use super::prose::Prose;
use crate::compare::Doubt;
use crate::goal::Entry;
use crate::text::printable;

#[derive(Serialize)]
pub struct DoubtView {
    pub kind: String,
    pub is_accepted: bool,
    pub detail: Prose,
    pub explanation: Option<Prose>,
    pub tests: Vec<Prose>,
    pub files: Vec<Prose>,
    pub diff: Vec<DiffLine>,
}

#[derive(Serialize)]
pub struct DiffLine {
    pub text: String,
    pub change: LineChange,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LineChange {
    Added,
    Removed,
    Heading,
    Same,
}

impl DoubtView {
    /// Those that are still to be decided come first.
    pub fn all(doubts: &[Doubt], criteria: &[Entry]) -> Vec<Self> {
        let mut all: Vec<_> = doubts
            .iter()
            .map(|doubt| Self::of(doubt, criteria))
            .collect();
        all.sort_by_key(|doubt| doubt.is_accepted);
        all
    }

    fn of(doubt: &Doubt, criteria: &[Entry]) -> Self {
        let code = |names: &[String]| names.iter().map(|name| Prose::code(name)).collect();
        let line = |text: &str| DiffLine {
            text: printable(text).into_owned(),
            change: match text.as_bytes() {
                [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] | [b'@', ..] => LineChange::Heading,
                [b'+', ..] => LineChange::Added,
                [b'-', ..] => LineChange::Removed,
                _ => LineChange::Same,
            },
        };
        Self {
            kind: doubt.kind.to_string(),
            is_accepted: doubt.accepted,
            detail: commands::among(criteria, &doubt.detail),
            explanation: doubt.explanation.as_deref().map(Prose::new),
            tests: code(&doubt.tests),
            files: code(&doubt.files),
            diff: doubt.diff.lines().map(line).collect(),
        }
    }
}
