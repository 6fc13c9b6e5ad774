//! A headless run: the user's own host, started on a brief and followed to its end.
//!
//! The verdict comes from the goal that the hook saved. A host's exit code says nothing about it.

mod agent;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::process::ExitStatus;

use anyhow::{Context, Result, bail};

use crate::condition::Limits;
use crate::goal::{Goal, Home, State};
use crate::host::Host;
use crate::host::headless::Activity;
use crate::host::protocol::FEEDBACK;
use crate::os::moment::Moment;
use crate::setup::programs;
use crate::text::shell_word;
use agent::{Agent, Step};

const GO_ON: &str = "the goal is not met yet. `goalify goal status` shows what is open. Carry on.";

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
        let headless = self.host.headless();
        let mut session = (!headless.announces_its_session()).then(new_uuid);
        let mut agent = self.start(session.as_deref(), &self.prompt()?)?;
        if let Some(id) = &session {
            watch(Activity::Session(id.clone()), None);
        }
        let mut resumed_at = None;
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
                    let Some(goal) = goal_of(&session)? else {
                        return Ok(Ending::NoGoal(Some(status)));
                    };
                    // Each resumption must use a turn, so the goal's budget bounds them.
                    let turns = Some(goal.course.turns_used);
                    let dropped_a_block = headless.session_flag().is_some()
                        && status.success()
                        && goal.state() == State::Active;
                    if !dropped_a_block || std::mem::replace(&mut resumed_at, turns) == turns {
                        return Ok(Ending::Judged(Box::new(goal), status));
                    }
                    agent = self.start(session.as_deref(), &format!("{FEEDBACK}{GO_ON}"))?;
                    continue;
                }
            };
            for activity in activities {
                match &activity {
                    Activity::Session(_) if session.is_some() => continue,
                    Activity::Session(id) => session = Some(id.clone()),
                    _ => {}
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

    fn start(&self, session: Option<&str>, prompt: &str) -> Result<Agent> {
        let (name, headless) = (self.host.name(), self.host.headless());
        for argument in self.host_args.iter().filter_map(|one| one.to_str()) {
            let flag = argument.split('=').next().unwrap_or(argument);
            if headless.refused_flags().contains(&flag) {
                bail!("goalify cannot follow or judge `{name} {flag}`; leave that flag out");
            }
        }
        let program = programs::find(name)
            .with_context(|| format!("`{name}` is not on PATH; install it, or change --host"))?;
        let naming = headless.session_flag().zip(session);
        let naming = naming.map(|(flag, id)| format!("{flag}={id}").into());
        let arguments: Vec<_> = naming.into_iter().chain(self.host_args.to_vec()).collect();
        Agent::start(&program, headless, &arguments, prompt)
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

/// A random UUID, of version 4.
fn new_uuid() -> String {
    let [high, low] = [0, 1].map(|half| format!("{:016x}", RandomState::new().hash_one(half)));
    let (a, b, c) = (&high[..8], &high[8..12], &high[13..]);
    format!("{a}-{b}-4{c}-8{}-{}", &low[1..4], &low[4..])
}
