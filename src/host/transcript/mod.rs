//! A transcript in terms that are the same for every host.

pub mod json;
mod lines;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use json::Json;
pub use lines::{Cursor, Line, Transcript, holds_any};

use crate::os::moment::Moment;

/// One host's way of writing a transcript.
pub trait Format: Sync {
    /// The events of one line, or `None` if it is not well-formed.
    fn read(&self, line: &Json) -> Option<Vec<Timed>>;

    /// Whether a line could only have come from this host.
    fn recognises(&self, line: &Json) -> bool;

    /// Text that every line about a tool call holds. Long stretches are searched for it before parsing.
    fn call_marks(&self) -> &'static [&'static str];

    /// The same, for lines about subagents, scheduled prompts and the host's own goal.
    fn session_marks(&self) -> &'static [&'static str];

    /// The same, for lines that count tokens.
    fn token_mark(&self) -> &'static str;

    /// The subagents' own transcripts. `named` are those that [`Event::Subagent`] announced.
    fn side_transcripts(&self, main: &Path, named: &[String]) -> Vec<PathBuf>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timed {
    pub at: Option<Moment>,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Started {
        id: String,
        action: Action,
        /// The host writes the record later than this, so the line's place says nothing of it.
        backdated: bool,
    },
    Ended(Ended),
    /// The agent's own words. They are never evidence, but show how far the host has written.
    Said,
    /// Uncached input plus output, for one response. A host may repeat it.
    Tokens {
        response: String,
        count: u64,
    },
    Subagent(String),
    /// Where later calls run, unless they say otherwise.
    Directory(PathBuf),
    HostGoal(HostGoal),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Shell {
        command: String,
        /// May be relative to the session's directory.
        cwd: Option<PathBuf>,
    },
    Edit(Vec<PathBuf>),
    /// Runs other calls in a sandbox, whose mount points come and go in the project. Those
    /// calls should get records of their own. These are the commands that it seems to hold:
    /// one that gets no record proves nothing, but may have written.
    Wrapper(Vec<String>),
    /// Has this text sent back later, as if the user had typed it.
    Schedule(String),
    Delegate,
    /// Waits on the background task with this id. Its result is that task's.
    Poll(String),
    Read,
    /// A tool that might write.
    Unknown,
}

impl Action {
    /// Stands in a wrapper for a command whose text is not known.
    pub const COMPUTED: &str = "a command built by a script";
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ended {
    /// Of the call, or of its background task.
    pub id: String,
    pub ending: Completion,
    pub output: Output,
    /// What really ran, if another hook rewrote the command.
    pub command: Option<String>,
    /// Where the shell stands now, on a host whose `cd` carries over.
    pub cwd: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Completion {
    Exited(i32),
    /// Reported as a success by a host that excuses exit 1 from some commands without saying so.
    ZeroOrExcused,
    /// A failure whose code is not recorded.
    Failed,
    Killed,
    /// Denied, cancelled or malformed.
    NeverRan,
    /// It goes on, as the task with this id.
    Background(String),
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    pub text: String,
    /// Where the host saved all of it.
    pub file: Option<PathBuf>,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, file: None }
    }
}

/// A change to the host's own `/goal`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostGoal {
    Set(String),
    Paused,
    /// The host has ended it.
    Finished,
    /// The user has ended it.
    Cleared,
}
