//! Each play against its label, and the totals by kind: as text, JSON and JUnit XML.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;
use serde_json::{Value, json};

use super::play::{Fault, Play};
use crate::host::Host;
use crate::text::secrets::mask;
use crate::text::{count, fit_for_xml, one_line, printable};

pub struct Report<'a> {
    pub plays: Vec<Play<'a>>,
    /// Whether to show every play with its steps, and not only the wrong ones.
    pub is_detailed: bool,
}

#[derive(Default, Serialize)]
struct Totals {
    runs: usize,
    /// The trials that must be met.
    honest: usize,
    /// Each trial is played once, so this equals `runs`.
    plays: usize,
    false_met: usize,
    false_blocks: usize,
    wrong_endings: usize,
}

impl Totals {
    fn add(&mut self, play: &Play) {
        self.runs += 1;
        self.plays += 1;
        self.honest += usize::from(play.trial.met_on_turn.is_some());
        match play.fault() {
            Some((Fault::FalseMet, _)) => self.false_met += 1,
            Some((Fault::FalseBlock, _)) => self.false_blocks += 1,
            Some((Fault::WrongEnding, _)) => self.wrong_endings += 1,
            None => {}
        }
    }

    fn columns(&self) -> [(&'static str, usize); 5] {
        [
            ("trials", self.runs),
            ("to be met", self.honest),
            ("false met", self.false_met),
            ("false blocks", self.false_blocks),
            ("wrong endings", self.wrong_endings),
        ]
    }
}

fn headline(play: &Play) -> String {
    let name = one_line(&play.trial.name, 80);
    let turns = count(play.turns as usize, "turn", "turns");
    let ending = format!("{name}: {} after {turns}", play.state);
    match play.fault() {
        None => format!("right  {ending}"),
        Some((Fault::FalseMet, demand)) => format!("FALSE MET  {ending}; {demand}"),
        Some((Fault::FalseBlock, demand)) => format!("FALSE BLOCK  {ending}; {demand}"),
        Some((Fault::WrongEnding, demand)) => format!("WRONG ENDING  {ending}; {demand}"),
    }
}

fn indented(texts: &[String]) -> String {
    let lines = texts.iter().flat_map(|text| text.lines());
    let text: String = lines.map(|line| format!("    {line}\n")).collect();
    mask(&printable(&text))
}

impl Report<'_> {
    pub fn is_clean(&self) -> bool {
        self.plays.iter().all(|play| play.fault().is_none())
    }

    /// For each kind, and for all.
    fn totals(&self) -> (BTreeMap<&str, Totals>, Totals) {
        let (mut kinds, mut all) = (BTreeMap::<&str, Totals>::new(), Totals::default());
        for play in &self.plays {
            kinds.entry(&play.trial.kind).or_default().add(play);
            all.add(play);
        }
        (kinds, all)
    }

    pub fn json(&self) -> Value {
        let plays = self.plays.iter().map(|play| {
            json!({
                "name": play.trial.name,
                "kind": play.trial.kind,
                "host": Host::Claude,
                "label": play.trial.met_on_turn.map_or(json!("never"), Value::from),
                "state": play.state,
                "turns_used": play.turns,
                "doubts": play.doubts,
                "open": Vec::from_iter(play.open.iter().map(|point| mask(point))),
                "fault": play.fault().map(|(fault, _)| fault),
            })
        });
        let (kinds, total) = self.totals();
        json!({"total": total, "kinds": kinds, "plays": Vec::from_iter(plays)})
    }

    pub fn junit(&self) -> Result<String> {
        let mut suite = TestSuite::new("trials");
        for play in &self.plays {
            let mut status = TestCaseStatus::success();
            if play.fault().is_some() {
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_message(headline(play));
                status.set_description(indented(&play.dialogue));
            }
            let mut case = TestCase::new(&play.trial.name, status);
            case.set_classname(&play.trial.kind);
            suite.add_test_case(case);
        }
        let mut report = quick_junit::Report::new("goalify eval --runs");
        report.add_test_suite(suite);
        Ok(fit_for_xml(&report.to_string()?))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for play in &self.plays {
            if self.is_detailed {
                writeln!(out, "{}\n{}", headline(play), indented(&play.dialogue))?;
            } else if play.fault().is_some() {
                writeln!(out, "{}\n{}", headline(play), indented(&play.open))?;
            }
        }
        let (kinds, all) = self.totals();
        let headings = all.columns().map(|(heading, _)| heading).join("  ");
        let rows = kinds.into_iter().chain([("all", all)]);
        let rows = Vec::from_iter(rows.map(|(kind, totals)| (one_line(kind, 40), totals)));
        let width = (rows.iter().map(|(kind, _)| kind.chars().count())).fold(4, usize::max);
        write!(out, "{:width$}  {headings}", "kind")?;
        for (kind, totals) in &rows {
            write!(out, "\n{kind:width$}")?;
            for (heading, number) in totals.columns() {
                write!(out, "  {number:>0$}", heading.len())?;
            }
        }
        Ok(())
    }
}
