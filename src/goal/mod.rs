//! A goal: criteria as sealed at the start, a budget and a state, bound to one session.

mod attempts;
pub mod config;
pub mod control;
mod course;
mod ending;
mod home;
mod inspection;
mod listing;
mod live_brief;
pub mod message;
mod receipt;
mod restart;
mod roots;
mod start;
mod store;
pub mod words;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use attempts::Attempts;
pub use course::{Course, Decision, Ending, State, Stop, Verdict};
pub use ending::receipt_beside;
pub use home::Home;
pub use inspection::{Inspection, Work};
pub use listing::{Kept, Listed};
pub use receipt::{Entry, Receipt};
pub use roots::{Vicinity, WORKTREE_INFIX};
pub use start::{Session, Target};
pub use store::{Locked, Store};

use crate::brief::seal::Sentinel;
use crate::brief::{Criterion, Settings};
use crate::evidence::{Assessment, Reading, Status, Terms};
use crate::host::Host;
use crate::judge::Opinions;
use crate::originals::scope_of;
use crate::os::moment::Moment;
use crate::project::tree::{Fingerprint, Scope};
use crate::text::secrets::mask;
use crate::text::{clip, digest, one_line};

/// The format of `goal.json`.
pub const VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Goal {
    pub version: u32,
    pub session: String,
    /// Not known for a goal set from a terminal, until the hook first runs.
    pub host: Option<Host>,
    pub objective: String,
    pub root: PathBuf,
    /// `None` for a plain objective.
    pub brief: Option<PathBuf>,
    /// A hash of the brief's text, by which an edit shows without parsing it.
    pub brief_text: u64,
    pub criteria: Vec<Criterion>,
    pub settings: Settings,
    /// The brief's unticked tasks at the start, and how many boxes it had in all.
    #[serde(default)]
    open_tasks: Vec<String>,
    #[serde(default)]
    boxes: usize,
    /// What the user has added to `may_change`.
    pub allowed: Vec<String>,
    pub accepted: Vec<usize>,
    /// Whether it was the user's `--accept` that completed it.
    #[serde(default)]
    pub is_signed_off: bool,
    #[serde(flatten)]
    pub course: Course,
    pub started: Moment,
    pub judged: Option<Moment>,
    /// These four are as of the last stop.
    pub assessment: Assessment,
    #[serde(default)]
    pub work: Work,
    pub files: Option<Fingerprint>,
    #[serde(default)]
    left: restart::Leavings,
    /// Whether the brief's terms changed while the goal was active.
    #[serde(default)]
    was_edited: bool,
    /// A sentence on the originals that were carried over from earlier attempts.
    #[serde(default)]
    pub older_originals: Option<String>,
    /// The next step that the agent last named in a claim.
    pub next: Option<String>,
    /// What the agent said at its last stop.
    #[serde(default)]
    last_words: Option<String>,
    /// Each criterion's status at the end of each turn.
    pub history: Vec<Vec<Status>>,
    /// Where the brief went once it was met.
    pub archived: Option<PathBuf>,
    /// The session's transcript, and its length when the goal was set.
    pub transcript: Option<(PathBuf, u64)>,
    /// A cache. If it cannot be read back, the transcript is read again.
    pub reading: Reading,
    pub opinions: Opinions,
    pub last_event: LastEvent,
    /// What the user should know about the control that has just been applied.
    #[serde(skip)]
    pub remarks: Vec<String>,
}

impl Goal {
    pub fn terms(&self) -> Terms<'_> {
        Terms::of_a_goal(&self.root, self.brief.as_deref(), &self.criteria)
    }

    /// The terms, and the reading that is to be brought up to date under them.
    pub fn terms_and_reading(&mut self) -> (Terms<'_>, &mut Reading) {
        let terms = Terms::of_a_goal(&self.root, self.brief.as_deref(), &self.criteria);
        (terms, &mut self.reading)
    }

    pub fn state(&self) -> State {
        self.course.state
    }

    pub fn has_checks(&self) -> bool {
        self.criteria.iter().any(|criterion| !criterion.is_manual())
    }

    /// Whether it has checks, and they all passed at the last stop.
    pub fn checks_pass(&self) -> bool {
        let mut standings = self.criteria.iter().zip(&self.assessment.criteria);
        self.has_checks()
            && self.assessment.obstacle.is_none()
            && self.assessment.losses.is_empty()
            && standings
                .all(|(criterion, standing)| criterion.is_manual() || standing.status.holds())
    }

    pub fn id(&self) -> u64 {
        listing::goal_id(&self.session, self.started)
    }

    /// What a user types to name it.
    pub fn short_id(&self) -> String {
        listing::short_id(self.id())
    }

    /// Stands for what a packet must have been compared with.
    pub fn standard(&self) -> u64 {
        digest(&(self.id(), &self.allowed))
    }

    pub fn sentinel(&self) -> Sentinel {
        Sentinel::of(&self.criteria, &self.settings)
    }

    /// The same for every attempt at one brief or objective.
    fn brief_key(&self) -> u64 {
        match &self.brief {
            Some(brief) => digest(&brief.to_string_lossy()),
            None => digest(&(self.root.to_string_lossy(), &self.objective)),
        }
    }

    /// `root` is the goal's own, or its counterpart in a worktree.
    fn scope(&self, root: &Path) -> Result<Scope> {
        scope_of(
            root,
            self.brief_under(root).as_deref(),
            &self.criteria,
            &self.settings,
        )
    }

    pub fn note_last_words(&mut self, words: &str) {
        const LONGEST: usize = 600;
        let words = one_line(&mask(clip(words, 64 * LONGEST)), LONGEST);
        self.last_words = Some(words).filter(|words| !words.is_empty());
    }

    /// Whether the files are as they were at the last stop.
    pub fn files_are_unchanged(&self) -> Result<bool> {
        let tree = self
            .scope(self.assessment.worktree.as_deref().unwrap_or(&self.root))?
            .scan()?;
        Ok(self.files.is_some_and(|files| files.matches(&tree)))
    }

    /// Takes in what a stop has found, and says whether any file, criterion or doubt has changed.
    pub fn update(&mut self, found: Inspection) -> bool {
        let state = |assessment: &Assessment| {
            let statuses: Vec<_> = assessment
                .criteria
                .iter()
                .map(|standing| standing.status)
                .collect();
            (
                statuses,
                assessment
                    .doubts
                    .iter()
                    .filter(|doubt| doubt.is_open())
                    .count(),
            )
        };
        let has_moved =
            self.files != Some(found.files) || state(&self.assessment) != state(&found.assessment);
        (self.assessment, self.work, self.files) =
            (found.assessment, found.work, Some(found.files));
        self.left = found.left.unwrap_or(std::mem::take(&mut self.left));
        self.was_edited |= found.has_other_terms;
        has_moved
    }
}

/// With goalify installed twice, as a plugin and in settings, each event arrives twice.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LastEvent {
    payload: u64,
    installs: Vec<u64>,
}

impl LastEvent {
    /// Notes an event, and says whether another install has already handled it.
    /// The same payload reaching the same install again is a new event.
    pub fn is_repeat(&mut self, payload: u64, install: u64) -> bool {
        let is_repeat = self.payload == payload && !self.installs.contains(&install);
        if !is_repeat {
            self.installs.clear();
        }
        self.payload = payload;
        self.installs.push(install);
        is_repeat
    }
}
