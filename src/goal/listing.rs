//! Every goal on this machine, with only what a list shows of each.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::store::{EARLIER, GOAL, RECEIPT};
use super::{Home, State, Store, Vicinity};
use crate::os::moment::Moment;
use crate::os::parallel::in_parallel;
use crate::text::digest;

/// Where in its session's folder a goal is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kept {
    Current,
    /// It was cleared or replaced.
    Earlier,
    /// The same, by a goalify that kept only its receipt.
    AsReceipt,
}

/// The fields that a goal and a receipt have in common.
#[derive(Debug, Deserialize)]
struct Head {
    session: String,
    objective: String,
    root: PathBuf,
    brief: Option<PathBuf>,
    archived: Option<PathBuf>,
    state: State,
    started: Started,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Started {
    InGoal(Moment),
    InReceipt(String),
}

#[derive(Clone, Debug)]
pub struct Listed {
    pub session: String,
    pub objective: String,
    pub root: PathBuf,
    pub brief: Option<PathBuf>,
    /// Where the brief was before it was archived.
    pub started_from: Option<PathBuf>,
    pub state: State,
    pub started: Moment,
    pub kept: Kept,
}

impl Listed {
    fn read(path: &Path, kept: Kept) -> Option<Self> {
        let head: Head = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
        Some(Self {
            started: match head.started {
                Started::InGoal(moment) => moment,
                Started::InReceipt(text) => Moment::parse(&text)?,
            },
            session: head.session,
            objective: head.objective,
            root: head.root,
            brief: head.archived.or(head.brief.clone()),
            started_from: head.brief,
            state: head.state,
            kept,
        })
    }

    pub(super) fn id(&self) -> u64 {
        goal_id(&self.session, self.started)
    }

    /// What a user types to name it.
    pub fn short_id(&self) -> String {
        short_id(self.id())
    }

    pub fn store(&self, home: &Home) -> Store {
        home.store(&self.session)
    }
}

pub(super) fn short_id(id: u64) -> String {
    format!("{:08x}", id >> 32)
}

pub(super) fn goal_id(session: &str, started: Moment) -> u64 {
    digest(&(session, started))
}

impl Home {
    /// The goals that `goalify run --worktree` has set for the checkout around `cwd`, newest first.
    pub fn goals_in_worktrees(&self, cwd: &Path) -> Vec<Listed> {
        let here = Vicinity::of(cwd).with_worktrees();
        let mut goals = self.goals(Some(&here));
        goals.retain(|goal| here.run_from(&goal.root).is_some());
        goals
    }

    /// Newest first. A file that cannot be read is left out, so that it hides no other.
    pub fn goals(&self, within: Option<&Vicinity>) -> Vec<Listed> {
        let all = || entries(&self.0.join("sessions")).collect();
        let sessions = within.map_or_else(all, |here| self.sessions_in(here));
        let mut goals = in_parallel(&sessions, |folder| goals_in(folder)).concat();
        goals.retain(|goal| within.is_none_or(|here| here.holds(&goal.root)));
        goals.sort_by_key(|goal| std::cmp::Reverse(goal.started));
        goals
    }
}

pub(super) fn goals_in(session: &Path) -> Vec<Listed> {
    let listed = |path: PathBuf| {
        let kept = match path.file_name()?.to_str()? {
            GOAL => Kept::Current,
            RECEIPT => Kept::AsReceipt,
            name if name.starts_with(EARLIER) => Kept::Earlier,
            _ => return None,
        };
        Listed::read(&path, kept)
    };
    let mut goals: Vec<_> = entries(session).filter_map(listed).collect();
    goals.sort_by_key(|goal| (goal.started, goal.kept));
    goals.dedup_by_key(|goal| goal.started);
    goals
}

pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let found = std::fs::read_dir(folder).into_iter().flatten().flatten();
    found.map(|entry| entry.path())
}
