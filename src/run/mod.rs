//! Headless runs: a queue of briefs, each given to the user's own agent and followed to its end.
//!
//! `queue` takes the briefs in turn. `jobs` gives each a `worktree` and a process of its own, which
//! runs a queue of one. `sitting` sees one brief through, with a `hosted` or a `hookless` agent.
//! The verdict always comes from the saved goal. An agent's exit code says nothing about it.

mod child;
pub mod claims;
mod holdout;
mod hookless;
mod hosted;
mod item;
pub mod jobs;
mod patience;
mod queue;
mod record;
mod sitting;
mod worktree;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

pub use holdout::Holdout;
pub use item::Item;
pub use queue::{Reached, Row, worst};

use crate::condition::Limits;
use crate::goal::{Goal, Home, Locked, Store};
use crate::host::Host;
use crate::host::headless::Activity;

pub enum Agent {
    /// With the user's arguments for it.
    Hosted(Host, Vec<OsString>),
    /// A shell command.
    Hookless(String),
}

/// What is the same for every brief of a queue.
pub struct Run {
    pub agent: Agent,
    pub limits: Limits,
    /// Whether the user has seen how a brief's terms changed during the last attempt.
    pub is_confirmed: bool,
    /// For each brief, how long limits and outages may hold it up.
    pub longest_wait: Duration,
    /// A shell command for each ending.
    pub notify: Option<String>,
    pub home: Home,
    pub cwd: PathBuf,
}

/// Shows the user how a run goes.
pub trait Audience {
    fn begin(&mut self, item: &Item);
    fn activity(&mut self, activity: Activity);
    /// The goal as it now stands.
    fn standing(&mut self, goal: &Goal);
    fn remark(&mut self, text: &str);
    /// A line from the process that works on this brief.
    fn relay(&mut self, name: &str, line: &str);
    fn end(&mut self, row: &Row);
}

impl Agent {
    fn host(&self) -> Option<Host> {
        match self {
            Self::Hosted(host, _) => Some(*host),
            Self::Hookless(_) => None,
        }
    }

    /// Refuses what would fail for every brief.
    pub fn ensure_usable(&self) -> Result<()> {
        match self {
            Self::Hosted(host, arguments) => hosted::command(*host, arguments).map(drop),
            Self::Hookless(script) => {
                anyhow::ensure!(
                    !script.trim().is_empty(),
                    "--agent is empty; give the command that starts your agent"
                );
                Ok(())
            }
        }
    }
}

fn lock(store: &Store) -> Result<Locked<'_>> {
    store.lock(Instant::now() + Duration::from_secs(60))
}

/// A random UUID, of version 4.
fn new_uuid() -> String {
    let [high, low] = [0, 1].map(|half| format!("{:016x}", RandomState::new().hash_one(half)));
    let (a, b, c) = (&high[..8], &high[8..12], &high[13..]);
    format!("{a}-{b}-4{c}-8{}-{}", &low[1..4], &low[4..])
}
