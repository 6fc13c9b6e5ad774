//! Holds a condition against its brief, both ways.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use super::read::own_words;
use super::{CAP, Condition, PASTE_LIMIT, expectation, length, over_the_cap, quotable};
use crate::brief::seal::{Sentinel, distinct_checks};
use crate::brief::{BriefFile, Check, Criterion};
use crate::os::path::real;
use crate::text::finding::{Finding, Place};
use crate::text::{Source, code_line};

const REWRITE: &str = "print a new condition with `goalify BRIEF`";

/// By the file that they point into.
#[derive(Default)]
pub struct Findings {
    pub brief: Vec<Finding>,
    pub condition: Vec<Finding>,
}

pub fn cross_check(file: &BriefFile, source: &Source) -> Findings {
    let line = source.text.trim();
    let text = match line.split_at_checked("/goal ".len()) {
        Some((command, rest)) if command.eq_ignore_ascii_case("/goal ") => rest.trim_start(),
        _ => line,
    };
    let mut lint = Lint {
        file,
        source,
        text,
        start: source.text.trim_end().len() - text.len(),
        findings: Findings::default(),
    };
    lint.all();
    lint.findings
}

struct Lint<'a> {
    file: &'a BriefFile,
    source: &'a Source,
    /// The condition itself, which begins at byte `start` of the source.
    text: &'a str,
    start: usize,
    findings: Findings,
}

impl Lint<'_> {
    fn place(&self, span: Range<usize>) -> Place {
        Place::of(self.source, self.start + span.start..self.start + span.end)
    }

    fn error(&mut self, message: impl Into<String>, span: Range<usize>) {
        let finding = Finding::error(message, REWRITE, self.place(span));
        self.findings.condition.push(finding);
    }

    fn all(&mut self) {
        let text = self.text;
        if length(text) > CAP {
            return self.error(over_the_cap(length(text)), 0..text.len());
        }
        let condition = Condition::read(text);
        let is_only_a_path = |(_, span): &(_, Range<usize>)| {
            !text[span.end..].contains(char::is_alphanumeric)
                && text[..span.start].split_whitespace().count() <= 1
        };
        if condition.path.as_ref().is_some_and(is_only_a_path) {
            let message = "the condition is only a path, and the host's judge cannot open a file";
            return self.error(message, 0..text.len());
        }
        self.shape();
        self.parts(&condition);
        self.coverage(&condition);
    }

    fn shape(&mut self) {
        if let Some(at) = self.text.find('$') {
            let message = "the condition holds a `$`, which the host may replace with other text";
            self.error(message, at..at + 1);
        }
        if length(self.text) > PASTE_LIMIT || self.text.lines().count() > 3 {
            self.findings.condition.push(Finding::warning(
                "Claude Code sets no goal from a pasted line this long",
                "type `/goal ` yourself, and then paste the condition after it",
                self.place(0..self.text.len()),
            ));
        }
    }

    fn parts(&mut self, condition: &Condition) {
        let whole = 0..self.text.len();
        let same = |named: &Path, own: &Path| real(named) == real(own);
        match (&condition.path, &self.file.path) {
            (None, _) => self.error("the condition lacks the brief's path", whole.clone()),
            (Some((named, span)), _) if !named.is_absolute() => {
                self.error("the brief's path must be absolute", span.clone());
            }
            (Some((named, span)), Some(own)) if !same(named, own) => {
                self.error("the condition names another brief", span.clone());
            }
            _ => {}
        }
        let words = self.text.to_lowercase();
        if !(words.contains("fresh") && words.contains("output")) {
            let message = "the condition lacks the demand that the last turn quote fresh output";
            self.error(message, whole.clone());
        }
        match &condition.sentinel {
            None => self.error("the condition lacks a sentinel", whole.clone()),
            Some((sentinel, span))
                if *sentinel
                    != Sentinel::of(&self.file.brief.criteria, &self.file.brief.settings) =>
            {
                let message = "the condition is older than its brief: the criteria have changed";
                self.error(message, span.clone());
            }
            Some(_) => {}
        }
        if condition.limits.turns.is_none() {
            self.error("the condition lacks a turn bound", whole);
        }
    }

    fn coverage(&mut self, condition: &Condition) {
        let criteria = &self.file.brief.criteria;
        let checks = distinct_checks(criteria);
        let spans = code_spans(self.text);
        let named: HashSet<_> = spans.iter().map(|(code, _)| code.clone()).collect();
        let by_number = self.numbered().filter(|_| condition.demands_verify);
        for (number, check) in (1..).zip(&checks) {
            let is_covered = by_number.as_ref().is_some_and(|(last, _)| number <= *last)
                || check.commands().any(|c| named.contains(&fold(c)))
                || self.points_at_line(check.place.line);
            if !is_covered {
                self.findings.brief.push(Finding::error(
                    "the condition leaves out a check from the definition of done",
                    "add it to the condition, or remove it from the brief",
                    check.place.clone(),
                ));
            }
        }
        if let Some((last, span)) = by_number.filter(|(last, _)| *last > checks.len()) {
            self.error(format!("the brief has no check {last}"), span);
        }
        for (code, span) in spans {
            if !self.is_no_command(&code, &span) {
                self.named_in_condition(&code, span, &checks);
            }
        }
        let is_open = |criterion: &&Criterion| criterion.is_manual() && !self.covers(criterion);
        if let Some(criterion) = criteria.iter().find(is_open) {
            self.findings.brief.push(Finding::error(
                "the condition leaves out a manual criterion",
                REWRITE,
                Place::of_line(&self.file.source, criterion.line),
            ));
        }
    }

    /// Whether this code is a check's folder or output, or one of the condition's own parts.
    fn is_no_command(&self, code: &str, span: &Range<usize>) -> bool {
        let before = self.text[..span.start].trim_end();
        before.ends_with(" in")
            || before.ends_with("printing")
            || code.starts_with("goalify ")
            || code.starts_with(Sentinel::PREFIX)
            || (code.ends_with(".md") && !code.contains(' '))
    }

    fn named_in_condition(&mut self, code: &str, span: Range<usize>, checks: &[Check]) {
        let is_it = |check: &&Check| check.commands().any(|command| fold(command) == code);
        let matching: Vec<_> = checks.iter().filter(is_it).collect();
        let after = self.text[span.end..].trim_start();
        let verbs = ["passing", "failing", "printing"];
        let says_how_it_ends = verbs.iter().any(|verb| after.starts_with(verb));
        let agrees = |check: &&Check| after.starts_with(&expectation(&check.expect));
        if matching.is_empty() {
            self.findings.condition.push(Finding::error(
                "the condition names a check that the brief lacks",
                "add it to the definition of done, or remove it from the condition",
                self.place(span),
            ));
        } else if says_how_it_ends && !matching.iter().any(agrees) {
            self.error("the brief expects something else of this check", span);
        }
    }

    /// The last number of "checks 1-200" or "check 1".
    fn numbered(&self) -> Option<(usize, Range<usize>)> {
        let words = own_words(self.text);
        ["checks 1-", "checks 1–", "checks 1 to ", "check "]
            .iter()
            .find_map(|lead| {
                let at = words.find(lead)?;
                let rest = &words[at + lead.len()..];
                let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
                Some((digits.parse().ok()?, at..at + lead.len() + digits.len()))
            })
    }

    fn points_at_line(&self, line: usize) -> bool {
        self.text.contains(&format!("on line {line} of"))
    }

    fn covers(&self, manual: &Criterion) -> bool {
        self.text.contains("goalify claim")
            || self.text.contains(&quotable(manual))
            || self.points_at_line(manual.line)
    }
}

fn fold(command: &str) -> String {
    code_line(command, usize::MAX)
}

/// What stands between each pair of backticks, and where, backticks included.
fn code_spans(text: &str) -> Vec<(String, Range<usize>)> {
    let marks: Vec<_> = text.match_indices('`').map(|(at, _)| at).collect();
    let span = |pair: &[usize]| (fold(&text[pair[0] + 1..pair[1]]), pair[0]..pair[1] + 1);
    marks.chunks_exact(2).map(span).collect()
}
