//! A criterion before it is known whether it belongs to the definition of done.

use std::collections::HashSet;
use std::ops::Range;

use super::command::Role;
use super::front_matter::{Demand, Wording};
use super::layout::blocks;
use super::layout::entry::{Entry, Form, Part, Rank};
use super::layout::outline::{self, Outline};
use super::layout::prose::Prose;
use super::reading::decide::{self, Decision, Ground};
use super::reading::doubt::Doubt;
use super::reading::{self, Introduction, Line, Reading};
use super::vocabulary::wordings::{Cue, NOT_CRITERIA};
use super::{Check, Expect};
use crate::text::{clip, one_line, tail};

pub struct Draft {
    pub text: String,
    pub start: usize,
    pub rank: Rank,
    /// Whether it is a `Run:` line among the steps of a plan.
    pub is_step: bool,
    /// Whether it is an item of a list or a row of a table.
    pub is_listed: bool,
    /// Whether it is taken for a criterion by its shape, with no heading that says so.
    pub is_inferred: bool,
    pub decisions: Vec<Decision>,
    /// A sub-item or a sentence that asks for something and has no command.
    pub unchecked_point: Option<Range<usize>>,
}

impl Draft {
    fn new(entry: &Entry, text: &str, start: usize, mut decisions: Vec<Decision>) -> Self {
        match Runs::of(entry) {
            Runs::Any => {}
            Runs::OnlyExplicit => decisions.retain(|one| one.ground() == Some(Ground::Explicit)),
            Runs::None => decisions.clear(),
        }
        // "Validation" may head a design, which says what a program does.
        for decision in decisions.iter_mut().filter(|_| entry.rank < Rank::Named) {
            if decision.ground() == Some(Ground::Described) && decision.role == Role::Other {
                decision.outcome = Err(Doubt::Unasked);
            }
        }
        Self {
            text: one_line(text, usize::MAX),
            start,
            rank: entry.rank,
            is_step: entry.form == Form::Step,
            is_listed: matches!(entry.form, Form::Item(_) | Form::Row),
            is_inferred: false,
            decisions,
            unchecked_point: None,
        }
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        let accepted = self
            .decisions
            .iter()
            .filter_map(|decision| decision.outcome.as_ref().ok());
        accepted.flat_map(|accepted| &accepted.checks)
    }

    pub fn has_checks(&self) -> bool {
        self.checks().next().is_some()
    }

    pub fn expects_only_failure(&self) -> bool {
        self.has_checks() && self.checks().all(|check| check.expect == Expect::Failure)
    }
}

pub fn all(outline: &Outline, source: &str) -> Vec<Draft> {
    let mut introductions: Vec<Introduction> = Vec::new();
    let mut drafts = Vec::new();
    for entry in &outline.entries {
        let introduction = entry
            .introduced_by
            .map(|index| introductions[index].clone());
        let mut reading = match is_worth_reading(entry) {
            true => reading::read(entry, source, &introduction.unwrap_or_default()),
            false => Reading::default(),
        };
        introductions.push(std::mem::take(&mut reading.introduction));
        drafts.extend(of_entry(entry, reading));
    }
    drafts
}

/// Adds the criteria of the front matter, less the commands that the text is sure to run already.
pub fn add_front_matter(drafts: &mut Vec<Draft>, demands: Vec<Demand>) {
    let sure = drafts.iter().filter(|draft| draft.rank > Rank::Incidental);
    let known: HashSet<String> = (sure.flat_map(Draft::checks))
        .filter(|check| **check == Check::new(&check.command, Expect::Success))
        .map(|check| check.command.clone())
        .collect();
    for Demand { wording, source } in demands {
        match wording {
            Wording::Command(text) | Wording::Markdown(text) if known.contains(&text) => {}
            Wording::Command(command) => drafts.push(Draft {
                text: format!("`{}` passes", one_line(&command, usize::MAX)),
                start: source.start,
                rank: Rank::Proof,
                is_step: false,
                is_listed: false,
                is_inferred: false,
                decisions: decide::alone(command, source).into_iter().collect(),
                unchecked_point: None,
            }),
            Wording::Markdown(text) => drafts.extend(of_value(&text, &source)),
        }
    }
}

/// The drafts in a value of the front matter, all of which point at its key.
fn of_value(text: &str, key: &Range<usize>) -> Vec<Draft> {
    // Like this tag, such a value holds words or a command with no backticks.
    let tagged = format!("<verify>\n{text}\n</verify>");
    let mut drafts = all(&outline::read(&blocks::read(&tagged, 0..0)), &tagged);
    for draft in &mut drafts {
        draft.start = key.start;
        draft.unchecked_point = draft.unchecked_point.take().map(|_| key.clone());
        for decision in &mut draft.decisions {
            decision.source = key.clone();
        }
    }
    drafts
}

fn proses<'a>(entry: &Entry<'a>) -> impl Iterator<Item = &'a Prose> {
    entry.parts.iter().filter_map(|part| part.prose())
}

/// A step counts only if it says what to expect.
fn is_worth_reading(entry: &Entry) -> bool {
    entry.form != Form::Step
        || proses(entry).any(|prose| {
            prose.is_verdict() || prose.has_check() || prose.text.contains("Expected:")
        })
}

/// An item or a row is one criterion. Elsewhere each line of a code block is one.
fn of_entry(entry: &Entry, reading: Reading) -> Vec<Draft> {
    let Reading {
        mut decisions,
        lines,
        ..
    } = reading;
    let separator = if entry.form == Form::Row { " | " } else { " " };
    let words = join(proses(entry).map(|prose| prose.text.as_str()), separator);
    let is_code_block = entry.form == Form::Paragraph && decisions.is_empty() && !lines.is_empty();
    if is_code_block && !entry.by_hand {
        let label = one_line(&words, 120);
        let of_line = |line: Line| {
            let text = format!("{label} {}", line.text);
            Draft::new(
                entry,
                &text,
                line.start,
                line.decision.into_iter().collect(),
            )
        };
        return lines.into_iter().map(of_line).collect();
    }
    let has_commands = !decisions.is_empty() || !lines.is_empty();
    if !has_commands && (entry.form == Form::Step || is_no_criterion(entry, &words)) {
        return Vec::new();
    }
    let first = proses(entry).next().map(|prose| prose.source.start);
    let worded = first.or(lines.first().map(|line| line.start)).map(|start| {
        let code = lines.iter().map(|line| line.text.as_str());
        (join([words.as_str()].into_iter().chain(code), " "), start)
    });
    let Some((text, start)) = worded.or_else(|| scenario(entry)) else {
        return Vec::new();
    };
    decisions.extend(lines.into_iter().filter_map(|line| line.decision));
    let last_words = proses(entry).last().filter(|_| reading.says_more);
    vec![Draft {
        unchecked_point: unchecked_point(entry).or(last_words.map(|prose| prose.source.clone())),
        ..Draft::new(entry, &text, start, decisions)
    }]
}

fn join<'a>(parts: impl Iterator<Item = &'a str>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

/// Which of an entry's commands may be checks.
#[derive(Clone, Copy)]
enum Runs {
    Any,
    /// It seems to be for a person, but "Manual entry works" may as well name a feature.
    OnlyExplicit,
    /// It is marked `Manual:` or `(manual)`.
    None,
}

impl Runs {
    fn of(entry: &Entry) -> Self {
        let first = entry.parts.first().and_then(|part| part.prose());
        let text = first.map_or("", |prose| &prose.text);
        let (start, end) = (clip(text, 32).to_lowercase(), tail(text, 8).to_lowercase());
        let label = start.split_once([':', ')', ']']);
        let label = label.map_or("", |(label, _)| label.trim_start_matches(['(', '[']));
        if label.trim_end() == "manual" || end == "(manual)" {
            Self::None
        } else if entry.by_hand || label.starts_with("manual ") || start.starts_with("manually ") {
            Self::OnlyExplicit
        } else {
            Self::Any
        }
    }
}

/// "N/A", or a line that only introduces the list below it.
fn is_no_criterion(entry: &Entry, words: &str) -> bool {
    let lower = clip(words, 80).to_lowercase();
    let lower = lower.trim_matches(|c: char| !c.is_alphanumeric());
    let is_nothing = NOT_CRITERIA.iter().any(|phrase| {
        lower.strip_prefix(phrase).is_some_and(|rest| {
            rest.is_empty()
                || [" for ", " -", " —", " (", " yet", " required", " needed"]
                    .iter()
                    .any(|tail| rest.starts_with(tail))
        })
    });
    let is_lead_in = |prose: &Prose| {
        let is_brief = prose.text.len() < 60 || !prose.text.trim_end_matches('.').contains(". ");
        let is_label = prose.ends_with_colon() || !matches!(entry.form, Form::Item(_));
        prose.is_bold() || (is_brief && is_label)
    };
    match entry.parts[..] {
        [only] => is_nothing || (entry.introduces && only.prose().is_some_and(is_lead_in)),
        _ => false,
    }
}

/// The text of a code block that holds no command and stands alone. Source code is only a sample.
fn scenario(entry: &Entry) -> Option<(String, usize)> {
    let Some(Part::Code(code)) = entry.parts.first() else {
        return None;
    };
    let text = join(code.lines.iter().map(|line| line.text.as_str()), " ");
    let start = code.lines.first()?.source.start;
    (reading::is_readable(code) && text.contains(char::is_alphanumeric)).then_some((text, start))
}

fn unchecked_point(entry: &Entry) -> Option<Range<usize>> {
    entry.parts.iter().skip(1).find_map(|part| match part {
        Part::Point(prose) if prose.spans.is_empty() && prose.label().is_none() => {
            let cue = prose.opening().map(|(_, cue)| cue);
            let is_field = matches!(cue, Some(Cue::After | Cue::When | Cue::Expected | Cue::And));
            (!is_field).then(|| prose.source.clone())
        }
        _ => None,
    })
}
