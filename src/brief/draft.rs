//! A criterion before it is known whether it belongs to the definition of done.

use std::collections::HashSet;
use std::ops::Range;

use super::command::Role;
use super::front_matter::Demand;
use super::layout::blocks;
use super::layout::outline::{self, Entry, Outline, Part, Rank, Shape};
use super::layout::prose::Prose;
use super::reading::decide::{self, Decision, Ground};
use super::reading::doubt::Refusal;
use super::reading::{self, Introduction, Reading};
use super::vocabulary::wordings::{Cue, NOT_CRITERIA};
use super::{Check, Expect};
use crate::text::one_line;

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

/// Adds the criteria of the front matter, less the commands that the text has already.
pub fn add_front_matter(drafts: &mut Vec<Draft>, demands: Vec<Demand>) {
    let checks = drafts.iter().flat_map(Draft::checks);
    let known: HashSet<String> = checks.map(|check| check.command.clone()).collect();
    for Demand {
        text,
        is_command,
        source,
    } in demands
    {
        if known.contains(&text) {
            continue;
        }
        if is_command {
            drafts.push(Draft {
                text: format!("`{}` passes", one_line(&text, usize::MAX)),
                start: source.start,
                rank: Rank::Proof,
                is_step: false,
                is_listed: false,
                is_inferred: false,
                decisions: decide::alone(text, source).into_iter().collect(),
                unchecked_point: None,
            });
            continue;
        }
        // Like this tag, such a value holds words or a command with no backticks.
        let tagged = format!("<verify>\n{text}\n</verify>");
        for mut draft in all(&outline::read(&blocks::read(&tagged, 0..0)), &tagged) {
            draft.start = source.start;
            draft.unchecked_point = draft.unchecked_point.map(|_| source.clone());
            for decision in &mut draft.decisions {
                decision.source = source.clone();
            }
            drafts.push(draft);
        }
    }
}

fn proses<'a>(entry: &Entry<'a>) -> impl Iterator<Item = &'a Prose> {
    entry.parts.iter().filter_map(|part| part.prose())
}

/// A step counts only if it says what to expect.
fn is_worth_reading(entry: &Entry) -> bool {
    entry.shape != Shape::Step
        || proses(entry).any(|prose| {
            prose.is_verdict()
                || prose.text.contains("Check: `")
                || prose.text.contains("Expected:")
        })
}

/// An item or a row is one criterion. Elsewhere each line of a code block is one.
fn of_entry(entry: &Entry, mut reading: Reading) -> Vec<Draft> {
    let first = proses(entry).next();
    let is_marked_manual = first.is_some_and(|prose| is_marked_manual(&prose.text));
    let draft = |text: String, start, mut decisions: Vec<Decision>| {
        let is_explicit = |decision: &Decision| decision.ground() == Some(Ground::Explicit);
        decisions.retain(|decision| !is_marked_manual && (!entry.by_hand || is_explicit(decision)));
        // "Validation" may head a design, which says what a program does.
        for decision in decisions.iter_mut().filter(|_| entry.rank < Rank::Named) {
            if decision.ground() == Some(Ground::Described) && decision.role == Role::Other {
                decision.outcome = Err(Refusal::Unasked);
            }
        }
        Draft {
            text: one_line(&text, usize::MAX),
            start,
            rank: entry.rank,
            is_step: entry.shape == Shape::Step,
            is_listed: matches!(entry.shape, Shape::Item(_) | Shape::Row),
            is_inferred: false,
            decisions,
            unchecked_point: None,
        }
    };
    let words = proses(entry).map(|prose| prose.text.as_str());
    let words = join(
        words,
        if entry.shape == Shape::Row {
            " | "
        } else {
            " "
        },
    );
    let start = first
        .map(|prose| prose.source.start)
        .or(reading.lines.first().map(|line| line.start));
    if entry.shape == Shape::Paragraph
        && reading.decisions.is_empty()
        && !reading.lines.is_empty()
        && !entry.by_hand
    {
        let label = one_line(&words, 120);
        let lines = reading.lines.into_iter();
        return lines
            .map(|line| {
                draft(
                    format!("{label} {}", line.text),
                    line.start,
                    line.decision.into_iter().collect(),
                )
            })
            .collect();
    }
    let has_commands = !reading.decisions.is_empty() || !reading.lines.is_empty();
    if !has_commands && (entry.shape == Shape::Step || is_no_criterion(entry, &words)) {
        return Vec::new();
    }
    let (text, start) = match start {
        Some(start) => (
            join(
                std::iter::once(words.as_str())
                    .chain(reading.lines.iter().map(|line| line.text.as_str())),
                " ",
            ),
            start,
        ),
        None => match scenario(entry) {
            Some(scenario) => scenario,
            None => return Vec::new(),
        },
    };
    reading
        .decisions
        .extend(reading.lines.into_iter().filter_map(|line| line.decision));
    let last_words = proses(entry).last().filter(|_| reading.says_more);
    let unchecked_point = unchecked_point(entry).or(last_words.map(|prose| prose.source.clone()));
    vec![Draft {
        unchecked_point,
        ..draft(text, start, reading.decisions)
    }]
}

fn join<'a>(parts: impl Iterator<Item = &'a str>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

fn is_marked_manual(text: &str) -> bool {
    let start = text[..text.floor_char_boundary(32)].to_lowercase();
    let label = start
        .split_once([':', ')', ']'])
        .map_or("", |(label, _)| label);
    start.starts_with("manually ")
        || label.trim_start_matches(['(', '[']).split(' ').next() == Some("manual")
        || text.to_lowercase().ends_with("(manual)")
}

/// "N/A", or a line that only introduces the list below it.
fn is_no_criterion(entry: &Entry, words: &str) -> bool {
    let lower = words[..words.floor_char_boundary(80)].to_lowercase();
    let lower = lower.trim_matches(|c: char| !c.is_alphanumeric());
    let is_nothing = NOT_CRITERIA.iter().any(|phrase| {
        lower.strip_prefix(phrase).is_some_and(|rest| {
            rest.is_empty()
                || [" for ", " -", " —", " (", " yet", " required", " needed"]
                    .iter()
                    .any(|tail| rest.starts_with(tail))
        })
    });
    let is_lead_in = entry.introduces
        && matches!(entry.parts[..], [only] if only.prose().is_some_and(|prose| {
            let is_one_sentence = !prose.text.trim_end_matches('.').contains(". ") || prose.is_bold() || prose.text.len() < 60;
            let is_label = prose.ends_with_colon() || prose.is_bold() || !matches!(entry.shape, Shape::Item(_));
            is_one_sentence && is_label
        }));
    (is_nothing && entry.parts.len() == 1) || is_lead_in
}

/// The text of a code block that holds no command and stands alone.
fn scenario(entry: &Entry) -> Option<(String, usize)> {
    let Some(Part::Code(code)) = entry.parts.first() else {
        return None;
    };
    let text = join(code.lines.iter().map(|line| line.text.as_str()), " ");
    let start = code.lines.first()?.source.start;
    (reading::may_be_criterion(code) && text.contains(char::is_alphanumeric))
        .then_some((text, start))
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
