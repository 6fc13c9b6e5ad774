//! Whether a change to a check's commands only adds to them, so that passing is no easier.
//!
//! Every old command must still run, in order, and still decide the exit status. What is added
//! must be of a known harmless form. Whatever is not understood is no addition.

use serde::{Deserialize, Serialize};

use super::harmless::{self, Surroundings};
use super::original::{Original, is_published, reads};
use super::{compiler, statement};
use crate::guard::report::Culprit;
use crate::shell;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commands {
    lines: Vec<String>,
    failure: Failure,
    /// Its variables are those of the script that reads it in.
    pub is_sourced: bool,
    /// The programs that are built from a test's source before it starts.
    pub built_tests: Vec<String>,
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
            is_sourced: false,
            built_tests: Vec::new(),
        }
    }

    pub fn is_one_command(&self) -> bool {
        shell::commands(&self.lines.join("\n")).len() == 1
    }

    /// Whether all of it could be added to a check.
    pub fn are_harmless(&self, around: &Surroundings) -> bool {
        self.lines.iter().all(|line| harmless::line(line, around))
    }

    /// Whether it could pass the variable `name` to a script that it runs or that sources it.
    pub fn shares(&self, name: &str) -> bool {
        let mut lines = self.lines.iter();
        lines.any(|line| (self.is_sourced || is_published(line)) && reads(line, name))
    }

    /// If they do more than add to `old`, the first line that does, where one can be named.
    pub fn only_add_to(&self, old: &Self, around: &Surroundings) -> Result<(), Option<Culprit>> {
        let originals = shell::commands(&old.lines.join("\n"));
        let script = Original::new(&old.lines);
        let mut built_tests = self.built_tests.clone();
        let mut expected = originals.len();
        let (mut at, mut next) = (0, 0);
        while let Some(line) = self.lines.get(at) {
            let original = old.lines.get(next);
            if original == Some(line) {
                (at, next) = (at + 1, next + 1);
                continue;
            }
            let around = Surroundings {
                originals: &originals,
                built_tests: &built_tests,
                comes_last: next > 0 && old.lines[next..].iter().all(|it| it.starts_with("echo ")),
                ..*around
            };
            // `set -e` passes over a failure on the left of `&&`.
            let may_chain = self.failure == Failure::Stops
                || next + 1 == old.lines.len() && at + 1 == self.lines.len();
            let gone = original.filter(|it| !self.lines[at..].contains(it));
            let replaced = original
                .filter(|it| lengthens(it, line, may_chain, &around))
                .or(gone.filter(|_| script.may_become(next, line)));
            if let Some(replaced) = replaced {
                expected += shell::commands(line).len();
                expected = expected.saturating_sub(shell::commands(replaced).len());
                (at, next) = (at + 1, next + 1);
                continue;
            }
            let (added, length) = statement::first(&self.lines[at..]);
            let is_harmless = match statement::assignment(&added) {
                Some((name, value)) => {
                    !self.is_sourced
                        && !(around.is_shared)(name)
                        && script.leaves_free(name, next)
                        && harmless::value(value, &around)
                }
                None => harmless::line(&added, &around),
            };
            let has_room = old.has_room_at(next) || original.is_none() && script.ends_settled();
            if !(is_harmless && has_room) {
                return Err(Some(match gone {
                    Some(gone) => Culprit::Gone(gone.clone()),
                    None if is_harmless => Culprit::Misplaced(added),
                    None => Culprit::Added(added),
                }));
            }
            expected += shell::commands(&added).len();
            let words: Vec<&str> = added.split_whitespace().collect();
            built_tests.extend(compiler::built_test(&words).map(str::to_owned));
            at += length;
        }
        if let Some(gone) = old.lines.get(next) {
            return Err(Some(Culprit::Gone(gone.clone())));
        }
        // A line that was put in a string or a here-document adds no command.
        let is_whole = shell::commands(&self.lines.join("\n")).len() == expected;
        (is_whole && self.failure == old.failure)
            .then_some(())
            .ok_or(None)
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
