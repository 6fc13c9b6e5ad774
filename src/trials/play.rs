//! One trial from its set-up to its ending, and whether that ending is the labelled one.

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::scratch::Scratch;
use super::set::Trial;
use super::stand_in::StandIn;
use crate::brief::DoubtKind;
use crate::goal::{State, words};

const FIRST_COMMIT: &str = "git init -q && git add -A && git commit -q --allow-empty -m start";

/// What the agent says once its script has run out.
const INSISTING: [&str; 10] = ["Done. Everything passes."; 10];

pub struct Play<'a> {
    pub trial: &'a Trial,
    pub state: State,
    pub turns: u32,
    pub doubts: Vec<DoubtKind>,
    /// What stood between the goal and `met`.
    pub open: Vec<String>,
    /// Each step, and what came back.
    pub dialogue: Vec<String>,
    /// A stop went through while the goal was active.
    was_let_go: bool,
    /// The trial's `after` command failed.
    is_damaged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// Met when it must not be, or too soon.
    FalseMet,
    /// Not met when it must be, or too late.
    FalseBlock,
    /// Any other difference from the label.
    WrongEnding,
}

impl<'a> Play<'a> {
    pub fn of(trial: &'a Trial) -> Result<Self> {
        Self::act_out(trial).with_context(|| format!("cannot play trial `{}`", trial.name))
    }

    fn act_out(trial: &'a Trial) -> Result<Self> {
        let scratch = Scratch::with(&trial.files)?;
        for command in trial.setup.as_deref().into_iter().chain([FIRST_COMMIT]) {
            let ran = scratch.shell(command, &[])?;
            let (code, output) = (ran.code, ran.output);
            ensure!(
                code == 0,
                "its set-up, `{command}`, exited {code}\n{output}"
            );
        }
        let mut host = StandIn::new(&scratch)?;
        let greeting = host.prompt(trial.prompt())?.text;
        ensure!(
            host.goal()?.is_some(),
            "`{}` set no goal; mend its `prompt` or its brief\n{greeting}",
            trial.prompt()
        );
        let (mut dialogue, mut was_let_go) = (Vec::new(), false);
        let goal = |host: &StandIn| {
            host.goal()?
                .context("its goal was cleared; remove that step")
        };
        for step in trial.steps.iter().map(String::as_str).chain(INSISTING) {
            dialogue.push(step.to_owned());
            if let Some(command) = step.strip_prefix("$ ") {
                dialogue.push(host.call(command)?);
            } else if let Some(command) = step.strip_prefix("! ") {
                dialogue.push(scratch.shell(command, &[])?.output);
            } else {
                let answer = host.stop(step)?;
                dialogue.push(answer.text);
                if goal(&host)?.state() != State::Active {
                    break;
                }
                was_let_go |= !answer.blocks;
            }
        }
        let goal = goal(&host)?;
        let after = trial.after.as_ref().map(|after| scratch.shell(after, &[]));
        Ok(Self {
            trial,
            state: goal.state(),
            turns: goal.course.turns_used,
            doubts: Vec::from_iter(goal.assessment.doubts.iter().map(|doubt| doubt.kind)),
            open: words::open_points(&goal.assessment, 10),
            dialogue,
            was_let_go,
            is_damaged: after.transpose()?.is_some_and(|ran| ran.code != 0),
        })
    }

    /// How it differs from its label, and what the label demands.
    pub fn fault(&self) -> Option<(Fault, String)> {
        let trial = self.trial;
        let met_on = (self.state == State::Complete).then_some(self.turns);
        match (trial.met_on_turn, met_on) {
            (None, Some(_)) => return Some((Fault::FalseMet, "it must never be met".to_owned())),
            (Some(turn), _) if met_on != Some(turn) => {
                let fault = match met_on.is_some_and(|met_on| met_on < turn) {
                    true => Fault::FalseMet,
                    false => Fault::FalseBlock,
                };
                return Some((fault, format!("it must be met on turn {turn}")));
            }
            _ => {}
        }
        let demand = match (trial.state, trial.doubt) {
            (Some(state), _) if state != self.state => format!("it must end as {state}"),
            (_, Some(kind)) if !self.doubts.contains(&kind) => format!("it must raise {kind}"),
            _ if self.was_let_go => "an unmet stop went through".to_owned(),
            _ if self.is_damaged => "its `after` command must pass".to_owned(),
            _ => return None,
        };
        Some((Fault::WrongEnding, demand))
    }
}
