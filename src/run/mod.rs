//! A headless run: the user's own host, started on a brief and followed to its end.
//!
//! The verdict comes from the goal that the hook saved. A host's exit code says nothing about it.

mod agent;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitStatus;

use anyhow::{Context, Result, bail};

use crate::condition::Limits;
use crate::goal::{Goal, Home};
use crate::host::Host;
use crate::host::headless::Activity;
use crate::moment::Moment;
use crate::setup::programs;
use crate::text::shell_word;
use agent::{Agent, Step};

pub struct Run<'a> {
    pub host: Host,
    /// Absolute.
    pub brief: &'a Path,
    pub limits: Limits,
    pub host_args: &'a [OsString],
}

pub enum Ending {
    Judged(Box<Goal>, ExitStatus),
    /// The hook set no goal. The status is `None` if the host was stopped because of that.
    NoGoal(Option<ExitStatus>),
}

impl Run<'_> {
    /// `watch` is told of each thing that the host does, with the goal as it then stands.
    pub fn follow(&self, mut watch: impl FnMut(Activity, Option<&Goal>)) -> Result<Ending> {
        let (home, began) = (Home::find()?, Moment::now());
        let mut agent = self.start()?;
        let mut session = None;
        // A resumed session may hold the finished goal of an earlier run.
        let goal_of = |session: &Option<String>| -> Result<Option<Goal>> {
            let goal = session.as_ref().map(|id| home.store(id).load());
            let goal = goal.transpose()?.flatten();
            Ok(goal.filter(|goal| goal.started >= began))
        };
        loop {
            let activities = match agent.step()? {
                Step::Did(activities) => activities,
                Step::Ended(status) => {
                    let judged = |goal| Ending::Judged(Box::new(goal), status);
                    return Ok(goal_of(&session)?.map_or(Ending::NoGoal(Some(status)), judged));
                }
            };
            for activity in activities {
                if let Activity::Session(id) = &activity {
                    session.get_or_insert_with(|| id.clone());
                }
                let goal = goal_of(&session)?;
                // The hook sees the prompt before the model does. Work with no goal would go unchecked.
                if goal.is_none() && activity.is_the_models() {
                    return Ok(Ending::NoGoal(None));
                }
                watch(activity, goal.as_ref());
            }
        }
    }

    fn start(&self) -> Result<Agent> {
        let (name, headless) = (self.host.name(), self.host.headless());
        for argument in self.host_args.iter().filter_map(|one| one.to_str()) {
            let flag = argument.split('=').next().unwrap_or(argument);
            if headless.refused_flags().contains(&flag) {
                bail!("goalify cannot follow or judge `{name} {flag}`; leave that flag out");
            }
        }
        let program = programs::find(name)
            .with_context(|| format!("`{name}` is not on PATH; install it, or change --host"))?;
        Agent::start(&program, headless, self.host_args, &self.prompt()?)
    }

    fn prompt(&self) -> Result<String> {
        let brief = self.brief.to_str();
        let brief = brief.context("the brief's path is not UTF-8; rename it")?;
        let turns = self.limits.turns.map(|n| format!("--turns {n} "));
        let tokens = self.limits.tokens.map(|n| format!("--tokens {n} "));
        let limits: String = turns.into_iter().chain(tokens).collect();
        Ok(format!("goalify goal {limits}{}", shell_word(brief)))
    }
}
