//! What a review found, in words for the agent and the user.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::source::{Effect, Obstacle};
use crate::text::{count, one_line};
use crate::tree::Globs;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Review {
    pub losses: Vec<Loss>,
    pub notes: Vec<Note>,
}

/// The goal is not met until this is restored or allowed.
pub type Loss = Entry<Lost>;

/// Deserves a look, and stops nothing.
pub type Note = Entry<Noted>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry<Kind> {
    pub path: String,
    pub kind: Kind,
    /// The tests, scripts or settings that it is about.
    pub names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lost {
    Tests,
    TestFile,
    /// The tests are now in this file, where the runner does not look.
    Stranded(String),
    /// No `mod` line leads to the file any more, or one has a new `#[cfg]`.
    Unreachable,
    /// The checks pick tests by this tag, which was gained or lost.
    Deselected(String),
    NotExecutable,
    Assertions,
    Inverted,
    Rows,
    Emptied,
    Marked(Effect),
    /// The same in a helper, a hook or a script, which is no test itself.
    MarkedAround(Effect),
    Uncollected(Obstacle),
    TestFileEmptied,
    RecipeChanged(Option<Culprit>),
    RecipeRemoved,
    RecipeCannotFail,
    /// Make has no rule for a check's goal, and passes all the same.
    RecipeMissing,
    Setting,
    ProtectedChanged,
    ProtectedDeleted,
    ProtectedAdded,
}

/// The first line for which a change to a script is more than an addition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Culprit {
    Gone(String),
    Added(String),
    /// It would do no harm in another place.
    Misplaced(String),
    /// Of a program, whose old text is not kept.
    Line(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Noted {
    AssertionsChanged,
    /// A new test that resembles it stands in its place.
    Replaced,
    Snapshot,
    RecipeExtended,
}

impl Review {
    /// `name` is empty for a whole file.
    pub(super) fn lose(&mut self, path: &str, kind: Lost, name: &str) {
        self.losses.push(Entry::new(path, kind, name));
    }

    pub(super) fn note(&mut self, path: &str, kind: Noted, name: &str) {
        self.notes.push(Entry::new(path, kind, name));
    }

    /// Leaves one entry for each file and kind, in the order of the paths, and none for what may change.
    pub(super) fn gather(&mut self, may_change: &Globs) {
        gather(&mut self.losses, may_change);
        gather(&mut self.notes, may_change);
    }
}

impl<Kind> Entry<Kind> {
    fn new(path: &str, kind: Kind, name: &str) -> Self {
        Self {
            path: path.to_owned(),
            kind,
            names: Vec::from_iter((!name.is_empty()).then(|| one_line(name, 80))),
        }
    }
}

fn gather<Kind: Ord>(entries: &mut Vec<Entry<Kind>>, may_change: &Globs) {
    entries.retain(|entry| !may_change.matches(&entry.path));
    entries.sort_by(|a, b| (&a.path, &a.kind).cmp(&(&b.path, &b.kind)));
    entries.dedup_by(|next, kept| {
        let is_same = next.path == kept.path && next.kind == kept.kind;
        if is_same && kept.names.last() != next.names.first() {
            kept.names.append(&mut next.names);
        }
        is_same
    });
}

/// `` `a`, `b`, `c` and 2 more ``
fn list(names: &[String]) -> String {
    const SHOWN: usize = 3;
    let mut shown: Vec<String> = names
        .iter()
        .take(SHOWN)
        .map(|name| format!("`{name}`"))
        .collect();
    let last = match names.len() {
        0 => return "its tests".to_owned(),
        length if length > SHOWN => format!("{} more", length - SHOWN),
        _ => shown.pop().unwrap_or_default(),
    };
    if shown.is_empty() {
        last
    } else {
        format!("{} and {last}", shown.join(", "))
    }
}

/// Nothing for what is outside any function.
fn place(names: &[String]) -> String {
    if names.is_empty() {
        String::new()
    } else {
        format!(" in {}", list(names))
    }
}

fn what_it_does(effect: Effect) -> &'static str {
    match effect {
        Effect::Skip => "has a skip that reaches other tests",
        Effect::Focus => "picks which tests run",
        Effect::ExpectedFailure | Effect::Panics => "expects a failure",
        Effect::EarlyReturn => "returns before its assertions",
        Effect::Exit => "exits with success whatever its tests find",
        Effect::Swallow => "hides a failure",
        Effect::Stub => "replaces the test or assertion functions",
    }
}

fn why_passed_over(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Replaced => "a later definition takes the same name, so only that one runs",
        Obstacle::PytestStyle => "outside a `TestCase` class, where unittest does not look",
        Obstacle::NoTestClass => "no longer in a class that the runner collects",
        Obstacle::Nested => "nested where the runner may not look",
        Obstacle::Private => "no longer visible to the runner",
        Obstacle::Async => "as `async` code that nothing is seen to await",
        Obstacle::Generator => "as a generator, whose body the runner does not run",
        Obstacle::NoPackage => "unittest passes over a folder without `__init__.py`",
    }
}

/// Which line it is, and what would be accepted.
fn advice(culprit: Option<&Culprit>) -> String {
    const OWN_FILE: &str = "A new test can go in a file of its own, such as `test_more.sh`, that is run after the old commands";
    let quoted = |line: &str| format!("`{}`", one_line(line, 60));
    match culprit {
        None => String::new(),
        Some(Culprit::Gone(line)) => format!(
            ": {} was altered or removed. Put it back as it was; tests and linters may be added beside it",
            quoted(line)
        ),
        Some(Culprit::Added(line)) => format!(
            ": the new {} could affect the old commands. {OWN_FILE}",
            quoted(line)
        ),
        Some(Culprit::Misplaced(line)) => format!(
            ": the new {} could hide a failure of the command before it. Put it above that command",
            quoted(line)
        ),
        Some(Culprit::Line(number)) => format!(
            ", first at line {number}. It may gain only plain assertions; put other new tests in a file of their own"
        ),
    }
}

impl Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names = list(&self.names);
        let place = place(&self.names);
        let what = match &self.kind {
            Lost::Tests => format!("lost {}: {names}", count(self.names.len(), "test", "tests")),
            Lost::TestFile => "held tests and is gone".to_owned(),
            Lost::Stranded(to) => format!("had {names} moved to {}, which the runner does not pick up", one_line(to, 200)),
            Lost::Unreachable => "has tests that are no longer compiled, as a `mod` line that led to it is gone or has a new `cfg`".to_owned(),
            Lost::TestFileEmptied => "held tests and no longer does anything".to_owned(),
            Lost::Uncollected(obstacle) => format!("still has {names}, but {}", why_passed_over(*obstacle)),
            Lost::MarkedAround(effect) => format!("now {}{place}", what_it_does(*effect)),
            Lost::Assertions => format!("has fewer assertions that can fail{place}"),
            Lost::Inverted => format!("now expects an assertion to fail{place}"),
            Lost::Deselected(tag) => format!("changed whether `{}` applies to {names}, and the checks leave tests out by that", one_line(tag, 80)),
            Lost::NotExecutable => "is a test that is no longer executable, so it may be passed over; `chmod +x` restores it".to_owned(),
            Lost::Rows => format!("has fewer rows in a table of cases{place}"),
            Lost::Emptied => format!("no longer does anything in {names}"),
            Lost::Marked(Effect::Skip) => format!("now skips {names}, always or under a new condition"),
            Lost::Marked(Effect::Focus) => format!("now focuses on {names}, which leaves other tests out"),
            Lost::Marked(Effect::ExpectedFailure | Effect::Panics) => format!("now expects {names} to fail"),
            Lost::Marked(Effect::EarlyReturn) => format!("now returns before the assertions of {names}"),
            Lost::Marked(Effect::Exit) => format!("now exits with success in or around {names}"),
            Lost::Marked(Effect::Swallow) => format!("now catches the failures of {names}"),
            Lost::Marked(Effect::Stub) => format!("now replaces the test or assertion functions used by {names}"),
            Lost::RecipeChanged(culprit) if self.names.is_empty() => format!("is run by a check and has changed{}", advice(culprit.as_ref())),
            Lost::RecipeChanged(culprit) => format!("changed {names}, and with that how a check is run{}", advice(culprit.as_ref())),
            Lost::RecipeRemoved if self.names.is_empty() => "was run by a check and is gone".to_owned(),
            Lost::RecipeRemoved => format!("no longer has {names}, which a check ran"),
            Lost::RecipeCannotFail if self.names.is_empty() => "is run by a check and cannot fail".to_owned(),
            Lost::RecipeCannotFail => format!("has a new {names} that a check runs and that cannot fail"),
            Lost::RecipeMissing => format!("has no rule for {names}, so make does nothing for that check"),
            Lost::Setting => format!("changed {names}, so that less is run or demanded"),
            Lost::ProtectedChanged => "is protected and has changed".to_owned(),
            Lost::ProtectedDeleted => "is protected and is gone".to_owned(),
            Lost::ProtectedAdded => "was added among the protected files".to_owned(),
        };
        write!(out, "{} {what}.", one_line(&self.path, 200))
    }
}

impl Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names = list(&self.names);
        let what = match self.kind {
            Noted::AssertionsChanged => format!("has changed assertions{}", place(&self.names)),
            Noted::Replaced => format!("has a similar test in place of {names}"),
            Noted::RecipeExtended if self.names.is_empty() => {
                "is run by a check and was added to".to_owned()
            }
            Noted::RecipeExtended => format!("added to {names}, which a check runs"),
            Noted::Snapshot => "is a snapshot of expected output and has changed".to_owned(),
        };
        write!(out, "{} {what}.", one_line(&self.path, 200))
    }
}
