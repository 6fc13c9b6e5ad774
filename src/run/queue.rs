//! Briefs in turn, in the project itself, and how each of them ended.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::child::{Child, Heard, Streams, shell};
use super::record::Record;
use super::sitting::Sitting;
use super::{Audience, Item, Run};
use crate::goal::{Goal, Receipt, Verdict};
use crate::os::exit::Exit;
use crate::os::process::{Interrupted, was_interrupted};
use crate::text::secrets::mask;

pub enum Reached {
    Goal {
        goal: Box<Goal>,
        /// Whether an earlier run has reported this very ending.
        is_earlier: bool,
    },
    Cleared,
    Error(anyhow::Error),
    NotStarted,
}

pub struct Row {
    /// As the user gave it.
    pub brief: PathBuf,
    pub reached: Reached,
    pub branch: Option<String>,
    /// `None` once it has been removed.
    pub worktree: Option<PathBuf>,
}

impl Row {
    pub(super) fn new(item: &Item, reached: Reached) -> Self {
        Self {
            brief: item.given.clone(),
            reached,
            branch: None,
            worktree: None,
        }
    }

    pub fn goal(&self) -> Option<&Goal> {
        match &self.reached {
            Reached::Goal { goal, .. } => Some(goal),
            _ => None,
        }
    }

    pub fn is_earlier(&self) -> bool {
        matches!(self.reached, Reached::Goal { is_earlier, .. } if is_earlier)
    }

    pub fn verdict(&self) -> Verdict {
        (self.goal()).map_or(Verdict::NotMet, |goal| goal.state().verdict())
    }

    pub fn error(&self) -> Option<String> {
        match &self.reached {
            Reached::Error(error) => Some(mask(&format!("{error:#}"))),
            _ => None,
        }
    }

    /// The receipt, or with no goal just the verdict, and what the queue knows besides.
    pub fn json(&self) -> Value {
        let mut value = match self.goal() {
            Some(goal) => json!(Receipt::of(goal)),
            None => json!({"verdict": self.verdict(), "met": false, "failed": false}),
        };
        value["run"] = json!({
            "brief": self.brief.to_string_lossy(),
            "started": !matches!(self.reached, Reached::NotStarted),
            "earlier": self.is_earlier(),
            "error": self.error(),
            "branch": self.branch,
            "worktree": self.worktree.as_ref().map(|path| path.to_string_lossy()),
        });
        value
    }
}

/// The worst verdict, and the exit code. An error outranks every verdict.
pub fn worst(rows: &[Row]) -> (Verdict, Exit) {
    let occurs = |verdict: &Verdict| rows.iter().any(|row| row.verdict() == *verdict);
    let mut bad = [Verdict::Failed, Verdict::NotMet, Verdict::Review].into_iter();
    let verdict = bad.find(occurs).unwrap_or(Verdict::Met);
    match rows.iter().any(|row| row.error().is_some()) {
        true => (verdict, Exit::BadInput),
        false => (verdict, verdict.into()),
    }
}

impl Run {
    /// Each brief builds on the one before, so the queue stops unless that is met or in review.
    pub fn in_turn(&self, items: &[Item], audience: &mut dyn Audience) -> Result<Vec<Row>> {
        let built_on = self.built_on(items);
        let mut rows: Vec<Row> = Vec::new();
        for (at, item) in items.iter().enumerate() {
            let has_passed = |row: &Row| matches!(row.verdict(), Verdict::Met | Verdict::Review);
            if !rows.iter().all(has_passed) {
                rows.push(Row::new(item, Reached::NotStarted));
                continue;
            }
            audience.begin(item);
            let sitting = Sitting::open(self, item, audience);
            let reached = sitting.and_then(|sitting| sitting.see_through(at < built_on));
            if reached.is_err() {
                ensure!(!was_interrupted(), Interrupted);
            }
            let row = Row::new(item, reached.unwrap_or_else(Reached::Error));
            self.announce(&row, audience);
            rows.push(row);
        }
        Ok(rows)
    }

    /// How many briefs come before the last one that accounts for the files as they now stand:
    /// one that is unfinished, or whose verdict was on these very files.
    fn built_on(&self, items: &[Item]) -> usize {
        let accounts = |item: &Item| {
            let goal = Record::of(self, &item.path).goal(&self.home);
            goal.is_some_and(|goal| {
                matches!(goal.state().verdict(), Verdict::NotMet | Verdict::Failed)
                    || goal.files_are_unchanged().unwrap_or(false)
            })
        };
        let later = items.get(1..).unwrap_or_default();
        later.iter().rposition(accounts).map_or(0, |at| at + 1)
    }

    pub(super) fn announce(&self, row: &Row, audience: &mut dyn Audience) {
        audience.end(row);
        if let Some(script) = self.notify.as_deref().filter(|_| !row.is_earlier())
            && let Err(error) = notify(script, row, audience)
        {
            audience.remark(&format!("The --notify command has failed: {error:#}."));
        }
    }
}

fn notify(script: &str, row: &Row, audience: &mut dyn Audience) -> Result<()> {
    const PATIENCE: Duration = Duration::from_secs(60);
    let notice = format!("{}\n", row.json());
    let mut child = Child::start(shell(script)?, &notice, Streams::Both, None)?;
    let began = Instant::now();
    while began.elapsed() < PATIENCE {
        match child.listen()? {
            Heard::Line(line) => audience.remark(&line),
            Heard::Nothing => {}
            Heard::Exit(status) if status.success() => return Ok(()),
            Heard::Exit(status) => bail!("{status}"),
        }
    }
    bail!("it took over a minute, and was ended")
}
