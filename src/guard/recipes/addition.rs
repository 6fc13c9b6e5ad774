//! Whether a change to a check's commands only adds to them, so that passing is no easier.
//!
//! Every old command must still run, in order, and still decide the exit status. What is added
//! must be of a known harmless form. Whatever is not understood is no addition.

use serde::{Deserialize, Serialize};

use super::harmless::{self, Surroundings};
use crate::shell;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commands {
    lines: Vec<String>,
    failure: Failure,
}

/// What a failing line does to the lines after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    /// As in a recipe, where each line has a shell of its own.
    Stops,
    /// As in a script, unless it has `set -e`.
    GoesOn,
}

/// Lines that end a block or the script, which then has the status of the line before.
const CLOSERS: &[&str] = &[
    "}", ")", "fi", "done", "else", "elif", "then", "do", "esac", ";;", "exit", "return",
];

impl Commands {
    pub fn new(text: &str, failure: Failure) -> Self {
        let text = text.replace("\\\n", " ");
        let lines = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && (!line.starts_with('#') || line.starts_with("#!")));
        Self {
            lines: lines.map(str::to_owned).collect(),
            failure,
        }
    }

    pub fn is_one_command(&self) -> bool {
        shell::commands(&self.lines.join("\n")).len() == 1
    }

    /// Whether all of it could be added to a check.
    pub fn are_harmless(&self, around: &Surroundings) -> bool {
        self.lines.iter().all(|line| harmless::line(line, around))
    }

    pub fn only_add_to(&self, old: &Self, around: &Surroundings) -> bool {
        let originals = shell::commands(&old.lines.join("\n"));
        let mut expected = originals.len();
        let mut next = 0;
        for line in &self.lines {
            let around = Surroundings {
                originals: &originals,
                comes_last: next > 0 && old.lines[next..].iter().all(|it| it.starts_with("echo ")),
                ..*around
            };
            let original = old.lines.get(next);
            let is_last = next + 1 == old.lines.len();
            // `set -e` passes over a failure on the left of `&&`.
            let may_chain =
                self.failure == Failure::Stops || is_last && self.lines.last() == Some(line);
            if original == Some(line) {
                next += 1;
            } else if let Some(original) =
                original.filter(|it| lengthens(it, line, may_chain, &around))
            {
                expected += shell::commands(line).len();
                expected = expected.saturating_sub(shell::commands(original).len());
                next += 1;
            } else if old.has_room_at(next) && harmless::line(line, &around) {
                expected += shell::commands(line).len();
            } else {
                return false;
            }
        }
        // A line that was put in a string or a here-document adds no command.
        next == old.lines.len()
            && self.failure == old.failure
            && shell::commands(&self.lines.join("\n")).len() == expected
    }

    /// Whether a line may go before the one at `at` without hiding the status of another.
    fn has_room_at(&self, at: usize) -> bool {
        let closes = |line: &str| CLOSERS.contains(&line.split([' ', '\t']).next().unwrap_or(""));
        let previous = at.checked_sub(1).map(|at| &*self.lines[at]);
        match (previous, self.lines.get(at)) {
            _ if self.failure == Failure::Stops => true,
            (Some(previous), _) if previous.ends_with(['&', '|']) => false,
            (_, Some(next)) => {
                let reads_status = next.contains("$?") || next.contains("PIPESTATUS");
                let sets_status = next.starts_with("exit ");
                !next.starts_with("#!") && !reads_status && (sets_status || !closes(next))
            }
            (Some(previous), None) => {
                let is_plain = !previous.contains(['&', ';']) && !previous.starts_with('!');
                previous.starts_with("echo ") && is_plain
                    || self.stops_on_error() && is_plain && !closes(previous)
            }
            (None, None) => true,
        }
    }

    fn stops_on_error(&self) -> bool {
        let has = |start: &str| self.lines.iter().any(|line| line.starts_with(start));
        has("set -e") && !has("set +")
    }
}

/// Whether `new` is `old` with more flags or files, or with more commands joined by `&&`.
fn lengthens(old: &str, new: &str, may_chain: bool, around: &Surroundings) -> bool {
    let (Some(old), Some(new)) = (harmless::chain(old), harmless::chain(new)) else {
        return false;
    };
    let mut next = 0;
    (may_chain || old.len() == new.len())
        && new.iter().all(|command| {
            let is_original = old
                .get(next)
                .is_some_and(|old| harmless::keeps(old, command));
            next += usize::from(is_original);
            let around = Surroundings {
                comes_last: next == old.len(),
                ..*around
            };
            is_original || harmless::command(command, &around)
        })
        && next == old.len()
}
