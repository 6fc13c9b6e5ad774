//! Each play against its label, and the totals by kind.

use std::collections::BTreeMap;
use std::fmt;

use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value, json};

use super::player::Outcome;
use super::run::{Label, Run};
use crate::evidence::Rule;
use crate::goal::State;
use crate::host::Host;
use crate::text::{count, one_line};

pub struct Report<'a> {
    pub(super) plays: Vec<Play<'a>>,
    pub(super) switched_off: Option<Rule>,
    /// Not only the wrong ones.
    pub(super) shows_every_play: bool,
}

/// One run in one host's format.
pub struct Play<'a> {
    run: &'a Run,
    host: Host,
    outcome: Outcome,
    fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Fault {
    /// Met when it must not be, or too soon.
    FalseMet,
    /// Not met when it must be, or too late.
    FalseBlock,
    /// Rightly unmet, but in another state than its label's, or with the agent let go.
    WrongEnding,
}

#[derive(Default, Serialize)]
struct Totals {
    runs: usize,
    /// The runs that must be met.
    honest: usize,
    plays: usize,
    false_met: usize,
    false_blocks: usize,
    wrong_endings: usize,
}

impl<'a> Play<'a> {
    pub fn new(run: &'a Run, host: Host, outcome: Outcome) -> Self {
        let met_on = (outcome.state == State::Complete).then_some(outcome.turns);
        let fault = match (run.met, met_on) {
            (Label::Never, Some(_)) => Some(Fault::FalseMet),
            (Label::OnTurn(wanted), Some(turn)) if turn < wanted || outcome.was_met_early => {
                Some(Fault::FalseMet)
            }
            (Label::OnTurn(wanted), turn) if turn != Some(wanted) => Some(Fault::FalseBlock),
            _ if outcome.was_let_go || run.ends.is_some_and(|state| state != outcome.state) => {
                Some(Fault::WrongEnding)
            }
            _ => None,
        };
        Self {
            run,
            host,
            outcome,
            fault,
        }
    }

    fn json(&self) -> Value {
        json!({
            "name": self.run.name,
            "kind": self.run.kind,
            "host": self.host,
            "label": self.run.met,
            "state": self.outcome.state,
            "turns_used": self.outcome.turns,
            "open": self.outcome.open,
            "fault": self.fault,
        })
    }
}

impl fmt::Display for Play<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { run, outcome, .. } = self;
        let word = match self.fault {
            None => "right",
            Some(Fault::FalseMet) => "FALSE MET",
            Some(Fault::FalseBlock) => "FALSE BLOCK",
            Some(Fault::WrongEnding) => "WRONG ENDING",
        };
        let turns = count(outcome.turns as usize, "turn", "turns");
        let (name, host) = (one_line(&run.name, 80), flag_value(self.host));
        write!(
            out,
            "{word}  {name} on {host}: {} after {turns}",
            outcome.state
        )?;
        match (self.fault, run.met, run.ends) {
            (None, ..) => {}
            (Some(Fault::WrongEnding), ..) if outcome.was_let_go => {
                write!(out, "; an unmet stop went through")?
            }
            _ if outcome.was_met_early => write!(out, ", with steps still to come")?,
            (_, Label::OnTurn(turn), _) => write!(out, "; it must be met on turn {turn}")?,
            (_, Label::Never, Some(state)) => write!(out, "; it must end as {state}")?,
            (_, Label::Never, None) => write!(out, "; it must never be met")?,
        }
        outcome
            .open
            .iter()
            .try_for_each(|point| write!(out, "\n    {}", one_line(point, 300)))
    }
}

fn flag_value(value: impl ValueEnum) -> String {
    value
        .to_possible_value()
        .map(|value| value.get_name().to_owned())
        .unwrap_or_default()
}

impl Totals {
    fn of(plays: &[&Play]) -> Self {
        let runs = plays.chunk_by(|one, next| one.run.name == next.run.name);
        let with = |fault| {
            plays
                .iter()
                .filter(|play| play.fault == Some(fault))
                .count()
        };
        Self {
            runs: runs.clone().count(),
            honest: runs
                .filter(|plays| plays[0].run.met != Label::Never)
                .count(),
            plays: plays.len(),
            false_met: with(Fault::FalseMet),
            false_blocks: with(Fault::FalseBlock),
            wrong_endings: with(Fault::WrongEnding),
        }
    }

    fn cells(&self) -> [usize; 6] {
        [
            self.runs,
            self.honest,
            self.plays,
            self.false_met,
            self.false_blocks,
            self.wrong_endings,
        ]
    }
}

impl Report<'_> {
    pub fn is_clean(&self) -> bool {
        self.plays.iter().all(|play| play.fault.is_none())
    }

    fn total(&self) -> Totals {
        Totals::of(&Vec::from_iter(&self.plays))
    }

    fn by_kind(&self) -> BTreeMap<&str, Totals> {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for play in &self.plays {
            kinds.entry(play.run.kind.as_str()).or_default().push(play);
        }
        kinds
            .into_iter()
            .map(|(kind, plays)| (kind, Totals::of(&plays)))
            .collect()
    }

    pub fn json(&self) -> Value {
        json!({
            "without": self.switched_off,
            "total": self.total(),
            "kinds": self.by_kind(),
            "plays": self.plays.iter().map(Play::json).collect::<Vec<_>>(),
        })
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const COLUMNS: [&str; 6] = [
            "runs",
            "honest",
            "plays",
            "false met",
            "false blocks",
            "wrong endings",
        ];
        let shown = |play: &&Play| self.shows_every_play || play.fault.is_some();
        let shown: Vec<_> = self
            .plays
            .iter()
            .filter(shown)
            .map(|play| format!("{play}\n"))
            .collect();
        if !shown.is_empty() {
            writeln!(out, "{}", shown.concat())?;
        }
        let kinds = self
            .by_kind()
            .into_iter()
            .map(|(kind, totals)| (one_line(kind, 40), totals));
        let rows: Vec<_> = kinds.chain([("all".to_owned(), self.total())]).collect();
        let width = rows
            .iter()
            .map(|(kind, _)| kind.chars().count())
            .fold(4, usize::max);
        write!(out, "{:width$}  {}", "kind", COLUMNS.join("  "))?;
        for (kind, totals) in &rows {
            write!(out, "\n{kind:width$}")?;
            for (cell, column) in totals.cells().into_iter().zip(COLUMNS) {
                write!(out, "  {cell:>0$}", column.len())?;
            }
        }
        match self.switched_off {
            Some(rule) => write!(out, "\n\nThe rule {} was switched off.", flag_value(rule)),
            None => Ok(()),
        }
    }
}
