//! A goal: criteria as sealed at the start, a budget and a state, bound to one session.

mod archive;
mod baseline;
pub mod control;
mod course;
mod home;
pub mod message;
mod receipt;
mod start;
mod store;
pub mod words;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use archive::{archive, receipt_beside};
pub use baseline::Start;
pub use course::{Course, Decision, Ending, State, Stop, Verdict};
pub use home::Home;
pub use receipt::{Entry, Receipt};
pub use start::{Session, Target, start};
pub use store::{Locked, Store, create_private_folder};

use crate::brief::{Criterion, Settings};
use crate::evidence::{Assessment, Reading, Rule, Status, Terms};
use crate::host::Host;
use crate::judge::Opinions;
use crate::moment::Moment;

/// The format of `goal.json`.
pub const VERSION: u32 = 1;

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
    /// Names the baseline and the sealed copy of the brief.
    pub key: String,
    pub criteria: Vec<Criterion>,
    pub settings: Settings,
    /// What the user has added to `may_change`.
    pub allowed: Vec<String>,
    pub accepted: Vec<usize>,
    #[serde(flatten)]
    pub course: Course,
    pub started: Moment,
    pub files_at_start: usize,
    pub judged: Option<Moment>,
    /// As of the last stop.
    pub assessment: Assessment,
    /// Each criterion's status at the end of each turn.
    pub history: Vec<Vec<Status>>,
    /// Where the brief went once it was met.
    pub archived: Option<PathBuf>,
    pub reading: Reading,
    /// How many tool calls there had been at the last stop.
    pub tool_calls: u64,
    pub opinions: Opinions,
    pub last_event: LastEvent,
}

impl Goal {
    pub fn terms(&self) -> Terms<'_> {
        Terms::new(&self.root, self.brief.as_deref(), &self.criteria)
    }

    /// The terms, and the reading that is to be brought up to date under them.
    pub fn terms_and_reading(&mut self, switched_off: Option<Rule>) -> (Terms<'_>, &mut Reading) {
        let terms = Terms::new(&self.root, self.brief.as_deref(), &self.criteria);
        (terms.without(switched_off), &mut self.reading)
    }

    pub fn state(&self) -> State {
        self.course.state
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
