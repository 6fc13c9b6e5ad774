//! A criterion before it is known whether it belongs to the definition of done.

use std::collections::HashSet;
use std::ops::Range;

use super::front_matter::{Demand, Wording};
use super::layout::blocks;
use super::layout::entry::{Entry, Form, Part, Rank};
use super::layout::outline::{self, Outline};
use super::layout::prose::Prose;
use super::reading::{self, Decision, Doubt, Ground, Reading};
use super::vocabulary::phrases::NOT_CRITERIA;
use super::{Check, Expect};
use crate::text::{clip, code_line, one_line, tail};

pub struct Draft {
    pub text: String,
    pub start: usize,
    pub rank: Rank,
    pub form: Form,
    pub decisions: Vec<Decision>,
    /// A sub-item or a sentence that asks for something and has no command.
    pub further_demand: Option<Range<usize>>,
}

impl Draft {
    fn new(entry: &Entry, text: &str, start: usize, mut decisions: Vec<Decision>) -> Self {
        match Runner::of(entry) {
            Runner::Machine => {}
            Runner::PerhapsPerson => {
                for plain in decisions
                    .iter_mut()
                    .filter(|one| one.ground != Ground::Explicit)
                {
                    plain.checks = Err(Doubt::ByHand);
                }
            }
            Runner::Person => decisions.clear(),
        }
        Self {
            text: code_line(text, usize::MAX),
            start,
            rank: entry.rank,
            form: entry.form,
            decisions,
            further_demand: None,
        }
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        (self.decisions.iter()).flat_map(|decision| decision.checks.iter().flatten())
    }

    pub fn has_checks(&self) -> bool {
        self.checks().next().is_some()
    }
}

pub fn all(outline: &Outline, source: &str) -> Vec<Draft> {
    let of = |entry: &Entry| {
        let above = entry.introduced_by.map(|index| &outline.entries[index]);
        let introduction = above.and_then(|above| proses(above).last());
        let reading = reading::read(entry, source, introduction.map_or("", |prose| &prose.text));
        of_entry(entry, reading)
    };
    outline.entries.iter().flat_map(of).collect()
}

/// Adds the criteria of the front matter, less the commands that the text is sure to run already.
pub fn add_front_matter(drafts: &mut Vec<Draft>, demands: Vec<Demand>) {
    let sure = drafts.iter().filter(|draft| draft.rank >= Rank::Proof);
    let known: HashSet<String> = (sure.flat_map(Draft::checks))
        .filter(|check| **check == Check::new(&check.command, Expect::Success))
        .map(|check| check.command.clone())
        .collect();
    for Demand { wording, source } in demands {
        match wording {
            Wording::Command(text) | Wording::Markdown(text) if known.contains(&text) => {}
            Wording::Command(command) => drafts.push(Draft {
                text: format!("`{}` passes", code_line(&command, usize::MAX)),
                start: source.start,
                rank: Rank::Proof,
                form: Form::Paragraph,
                decisions: vec![reading::alone(command, source)],
                further_demand: None,
            }),
            Wording::Markdown(text) => drafts.extend(of_value(&text, &source)),
        }
    }
    drafts.sort_by_key(|draft| draft.start);
}

/// The drafts in a value of the front matter, all of which point at its key.
fn of_value(text: &str, key: &Range<usize>) -> Vec<Draft> {
    // Like this tag, such a value holds words or a command with no backticks.
    let tagged = format!("<verify>\n{text}\n</verify>");
    let mut drafts = all(&outline::read(&blocks::read(&tagged, 0..0)), &tagged);
    for draft in &mut drafts {
        draft.start = key.start;
        draft.further_demand = draft.further_demand.take().map(|_| key.clone());
        for decision in &mut draft.decisions {
            decision.source = key.clone();
        }
    }
    drafts
}

fn proses<'a>(entry: &Entry<'a>) -> impl Iterator<Item = &'a Prose> {
    entry.parts.iter().filter_map(|part| part.prose())
}

/// An item or a row is one criterion. Elsewhere each command of a code block is one.
fn of_entry(entry: &Entry, reading: Reading) -> Vec<Draft> {
    let decisions = reading.decisions;
    let separator = if entry.form == Form::Row { " | " } else { " " };
    let words = join(proses(entry).map(|prose| prose.text.as_str()), separator);
    let is_code_block = !decisions.is_empty() && decisions.iter().all(|one| one.line.is_some());
    let stands_alone = matches!(entry.form, Form::Paragraph | Form::Step { .. });
    if is_code_block && stands_alone && !entry.by_hand {
        let label = one_line(&words, 120);
        let of_line = |decision: Decision| {
            let text = format!("{label} {}", decision.line.as_deref().unwrap_or_default());
            Draft::new(entry, &text, decision.source.start, vec![decision])
        };
        return decisions.into_iter().map(of_line).collect();
    }
    if decisions.is_empty() && (entry.form.is_step() || is_no_criterion(entry, &words)) {
        return Vec::new();
    }
    let first = proses(entry).next().map(|prose| prose.source.start);
    let worded = first
        .or(decisions.first().map(|one| one.source.start))
        .map(|start| {
            let lines = decisions.iter().filter_map(|one| one.line.as_deref());
            (join([words.as_str()].into_iter().chain(lines), " "), start)
        });
    let Some((text, start)) = worded.or_else(|| scenario(entry)) else {
        return Vec::new();
    };
    vec![Draft {
        further_demand: reading.further_demand.filter(|_| entry.form != Form::Task),
        ..Draft::new(entry, &text, start, decisions)
    }]
}

fn join<'a>(parts: impl Iterator<Item = &'a str>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

/// Who is meant to run an entry's commands.
#[derive(Clone, Copy)]
enum Runner {
    Machine,
    /// "Manual entry works" may as well name a feature, so the explicit form still counts.
    PerhapsPerson,
    /// It is marked `Manual:` or `(manual)`.
    Person,
}

impl Runner {
    fn of(entry: &Entry) -> Self {
        let first = entry.parts.first().and_then(|part| part.prose());
        let text = first.map_or("", |prose| &prose.text);
        let (start, end) = (clip(text, 32).to_lowercase(), tail(text, 8).to_lowercase());
        let label = start.split_once([':', ')', ']']);
        let label = label.map_or("", |(label, _)| label.trim_start_matches(['(', '[']));
        if label.trim_end() == "manual" || end == "(manual)" {
            Self::Person
        } else if entry.by_hand || label.starts_with("manual ") || start.starts_with("manually ") {
            Self::PerhapsPerson
        } else {
            Self::Machine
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
