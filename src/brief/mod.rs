//! A brief: Markdown in, criteria out.
//!
//! The stages, in order: `front_matter` reads the settings, `layout` finds where
//! the criteria stand, `reading` finds the commands in each and what is expected
//! of them (asking `command` about each one), `draft` words the criteria, and
//! `selection` numbers them and warns. The words that they know are data, in
//! `vocabulary`. The result depends on the brief's text alone.
//!
//! Precision comes first. A criterion that is left manual goes to a person, but a wrong check runs.

mod command;
mod criterion;
mod doubt;
mod draft;
mod file;
mod front_matter;
mod layout;
mod lines;
mod reading;
pub mod seal;
mod selection;
pub mod template;
mod vocabulary;

pub use command::{Hiding, without_the_brief};
pub use criterion::{Check, Criterion, Expect};
pub use doubt::DoubtKind;
pub use file::{BriefFile, absolute, archive_places};
pub use front_matter::Settings;
pub use reading::explicit::write as explicit_form;

use std::collections::HashSet;

use crate::text::finding::Finding;
use crate::text::{Source, one_line};
use front_matter::FrontMatter;
use layout::outline::Outline;
use lines::Lines;
use selection::Selection;

#[derive(Clone, Debug)]
pub struct Brief {
    pub title: Option<String>,
    pub settings: Settings,
    /// Numbered from 1. Never empty, unless it comes from [`Brief::parse_plan`].
    pub criteria: Vec<Criterion>,
    /// The text of each unticked box outside the criteria, code blocks and comments.
    pub open_tasks: Vec<String>,
    /// An error for each placeholder of the template that is still there. A goal must not
    /// start on such a brief: refuse with the first. They are not among `findings`.
    pub placeholders: Vec<Finding>,
    /// The commands that are not checks, though they may be meant as such.
    pub passed_over: Vec<PassedOver>,
    /// Warnings only. An error is a refusal, from [`Brief::parse`].
    pub findings: Vec<Finding>,
}

/// A command in the brief that is not run.
#[derive(Clone, Debug)]
pub struct PassedOver {
    pub command: String,
    /// It completes "because …".
    pub reason: String,
    /// The number of its criterion. `None` outside the definition of done.
    pub criterion: Option<usize>,
}

impl Brief {
    /// The error is the refusal, and its `help` shows what to add.
    pub fn parse(source: &Source) -> Result<Self, Finding> {
        match Self::read(&source.text)? {
            (_, Some(refusal)) => Err(refusal),
            (brief, None) => Ok(brief),
        }
    }

    /// As [`Brief::parse`], for a plan that may have no criteria yet.
    pub fn parse_plan(source: &Source) -> Result<Self, Finding> {
        Ok(Self::read(&source.text)?.0)
    }

    /// The brief, and its refusal if it has no criteria.
    fn read(text: &str) -> Result<(Self, Option<Finding>), Finding> {
        let lines = Lines::new(text);
        let front = FrontMatter::read(text, &lines)?;
        let blocks = layout::blocks::read(text, front.range);
        let outline = layout::outline::read(&blocks);
        let mut drafts = draft::all(&outline, text);
        draft::add_front_matter(&mut drafts, front.demands);
        let Selection {
            criteria,
            passed_over,
            mut findings,
        } = selection::select(drafts, &blocks, &lines)?;
        findings.extend(front.findings);
        findings.extend(outline.skipped.iter().map(|heading| {
            Finding::warning(
                "this part of the definition of done is taken for notes, and not for criteria",
                "if it holds criteria, give each a box: ``- [ ] Check: `COMMAND` must pass.``",
                lines.place(heading.clone()),
            )
        }));
        findings.sort_by_key(|finding| finding.place.span.start);
        let refusal = criteria.is_empty().then(|| refusal(text, &outline, &lines));
        let title = outline.title.or(front.title.as_deref());
        let brief = Self {
            title: title.map(|title| one_line(title, 200)),
            settings: front.settings,
            open_tasks: open_tasks(&outline, &criteria, &lines),
            placeholders: template::placeholders(text, &lines),
            criteria,
            passed_over,
            findings,
        };
        Ok((brief, refusal))
    }
}

fn open_tasks(outline: &Outline, criteria: &[Criterion], lines: &Lines) -> Vec<String> {
    let taken: HashSet<usize> = criteria.iter().map(|criterion| criterion.line).collect();
    let boxes = outline.open_boxes.iter();
    boxes
        .filter(|prose| !taken.contains(&lines.number(prose.source.start)))
        .map(|prose| one_line(&prose.text, usize::MAX))
        .collect()
}

fn refusal(text: &str, outline: &Outline, lines: &Lines) -> Finding {
    let message = match outline.heading {
        Some(_) => "the definition of done has no criteria",
        None if text.trim().is_empty() => "the brief is empty, so it has no definition of done",
        None => "the brief has no definition of done",
    };
    let help = "say how the work is checked, for example:\n\n\
                ## Definition of done\n\n\
                - [ ] The suite is green. Check: `npm test` must pass.\n\
                - [ ] Manual: the error messages read well.";
    Finding::error(
        message,
        help,
        lines.place(outline.heading.clone().unwrap_or_default()),
    )
}
