//! One item of a definition of done, and the checks that prove it.

use serde::{Deserialize, Serialize};

use crate::text::finding::Place;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Criterion {
    pub number: usize,
    pub line: usize,
    /// One line, the same whether or not its box is ticked.
    pub text: String,
    /// Empty for a manual criterion.
    pub checks: Vec<Check>,
}

impl Criterion {
    /// For a check that comes from a command line, and not from a brief.
    pub fn of_check(number: usize, check: Check) -> Self {
        Self {
            number,
            line: 0,
            text: check.command.clone(),
            checks: vec![check],
        }
    }

    pub fn is_manual(&self) -> bool {
        self.checks.is_empty()
    }

    /// The text, for a place that already says that it is manual.
    pub fn unlabelled(&self) -> &str {
        self.text.strip_prefix("Manual: ").unwrap_or(&self.text)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    /// What a shell gets.
    pub command: String,
    #[serde(flatten)]
    pub expect: Expect,
    /// Where it runs, relative to the project root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dir: Option<String>,
    /// Other commands, any of which satisfies the check as well.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<String>,
    /// Where the command stands in the brief.
    #[serde(skip)]
    pub place: Place,
}

impl Check {
    pub fn new(command: impl Into<String>, expect: Expect) -> Self {
        Self {
            command: command.into(),
            expect,
            dir: None,
            alternatives: Vec::new(),
            place: Place::default(),
        }
    }

    /// The check in the wording that has one reading only.
    pub fn explicit_form(&self) -> String {
        let commands = self
            .commands()
            .map(code_span)
            .collect::<Vec<_>>()
            .join(" or ");
        let dir = self
            .dir
            .as_deref()
            .map(|dir| format!(" in {}", code_span(dir)));
        let must = match &self.expect {
            Expect::Success => "pass".to_owned(),
            Expect::Failure => "fail".to_owned(),
            Expect::Empty => "print nothing".to_owned(),
            Expect::NoNewFailures => "have no new failures".to_owned(),
            Expect::Output { text } => format!("print {}", code_span(text)),
        };
        format!("{commands}{} must {must}", dir.unwrap_or_default())
    }

    /// The command, then its alternatives.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.command)
            .chain(&self.alternatives)
            .map(String::as_str)
    }
}

/// The code span with which `text` begins, as [`code_span`] writes it, and what follows it.
pub(super) fn leading_code(text: &str) -> Option<(&str, &str)> {
    match text.strip_prefix("`` ") {
        Some(inner) => inner.split_once(" ``"),
        None => text.strip_prefix('`')?.split_once('`'),
    }
}

/// `code` between as many backticks as Markdown needs.
pub(super) fn code_span(code: &str) -> String {
    match code.contains('`') {
        true => format!("`` {code} ``"),
        false => format!("`{code}`"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "expect", rename_all = "snake_case")]
pub enum Expect {
    /// Exit 0.
    Success,
    /// Another exit.
    Failure,
    /// Exit 0 or 1, with nothing on either stream.
    Empty,
    /// The literal, whole, with exit 0 (or 1 from a search command).
    Output { text: String },
    /// No test fails that did not fail on the originals, and no fewer pass.
    NoNewFailures,
}
