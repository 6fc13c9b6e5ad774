//! A receipt, put for a reader: whether it is done, and why to believe it.
//!
//! [`Report::of`] decides what is said. The terminal, Markdown and HTML forms only lay it
//! out, and each escapes what it is given.

mod annotations;
pub mod archived;
mod commands;
mod criteria;
mod doubts;
mod grid;
mod markdown;
mod prose;
mod terminal;
mod wording;
mod work;

use anyhow::Result;
use serde::Serialize;

use crate::goal::{Receipt, Verdict};
pub use annotations::annotations;
use criteria::Group;
use doubts::DoubtView;
use grid::Grid;
pub use markdown::packet_markdown;
use prose::Prose;
use wording::Meter;
use work::WorkView;
pub use work::duration;

#[derive(Serialize)]
pub struct Report {
    verdict: Verdict,
    headline: &'static str,
    objective: Prose,
    because: Prose,
    /// `2 of 3 criteria proven, 1 only attested`.
    tally: String,
    next: Option<Prose>,
    doubts: Vec<DoubtView>,
    look: Vec<Prose>,
    /// What is open comes first, and what is proven last.
    groups: Vec<Group>,
    work: Option<WorkView>,
    losses: Vec<Prose>,
    check_side: Vec<Prose>,
    grid: Option<Grid>,
    budget: Vec<Meter>,
    facts: Vec<(&'static str, Prose)>,
}

impl Report {
    pub fn of(receipt: &Receipt) -> Self {
        let prose = |lines: &[String]| lines.iter().map(|line| Prose::new(line)).collect();
        let (headline, because) = wording::verdict(receipt);
        Self {
            verdict: receipt.verdict,
            headline,
            objective: Prose::new(&receipt.objective),
            because: Prose::new(&because),
            tally: wording::tally(receipt),
            next: wording::next(receipt).as_deref().map(Prose::new),
            look: prose(&wording::look(receipt)),
            groups: Group::all(&receipt.criteria),
            losses: prose(&receipt.losses),
            doubts: DoubtView::all(&receipt.doubts, &receipt.criteria),
            work: Some(WorkView::of(receipt)).filter(|work| !work.is_empty()),
            check_side: wording::check_side(receipt),
            grid: Grid::of(receipt),
            budget: wording::budget(receipt),
            facts: wording::facts(receipt),
        }
    }

    /// One page, with no script and nothing to fetch.
    pub fn html(&self) -> Result<String> {
        const PAGE: &str = include_str!("../../templates/report.html");
        const STYLE: &str = include_str!("../../templates/report.css");
        let template = PAGE.replacen("{# report.css #}", STYLE, 1);
        crate::text::template::render("report.html", &template, self)
    }
}
