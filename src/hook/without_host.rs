//! The same briefing and the same stop, for an agent that `goalify run` drives with no hook.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use super::feedback::{self, Commands};
use super::stop::{decide, judge};
use crate::evidence::Progress;
use crate::goal::config::{Config, LONGEST_BUDGET};
use crate::goal::{Attempts, Goal, Locked, State};
use crate::host::protocol::Stop;

/// The agent may remember nothing of its last turn, so each prompt names the brief.
pub fn prompt(goal: &Goal, cwd: &Path) -> String {
    let commands = Commands::new(goal, cwd);
    match goal.brief.as_deref().filter(|_| goal.judged.is_some()) {
        None => feedback::briefing(goal, &commands),
        Some(brief) => format!(
            "{}\nThe brief is at {}, and the work so far is in the files.",
            feedback::sent_back(goal, &commands),
            brief.display()
        ),
    }
}

/// Judges the turn by the calls in the goal's reading, and saves the goal.
pub fn stop(locked: &Locked, goal: &mut Goal) -> Result<()> {
    let store = locked.store;
    let config = Config::load(&store.home.0, &goal.root);
    let deadline = Instant::now() + LONGEST_BUDGET;
    let has_progressed = judge(store, goal, &Progress::CaughtUp, config, deadline);
    decide(goal, &Stop::default(), has_progressed);
    if goal.state() != State::Active {
        return locked.end(goal);
    }
    Attempts::of(&store.home, &goal.root).record(store, goal)?;
    locked.save(goal)
}
