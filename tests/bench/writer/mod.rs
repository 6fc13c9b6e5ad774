//! The hosts' side of a session: transcript records and hook payloads, in each one's own form.
//!
//! A writer keeps no state and touches no file, so it also serves for synthetic transcripts of any size.

mod claude;
mod codex;
mod gemini;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use goalify::host::Host;
use goalify::os::moment::Moment;

pub trait Writer: Sync {
    /// The file of the session, or of its subagent if one is at work.
    fn transcript(&self, session: &Session) -> PathBuf;

    /// What the host writes, at the time `at`, for `entry`.
    fn records(&self, session: &Session, at: Moment, entry: Entry) -> Vec<Value>;

    /// The part of a hook's input that is particular to the event.
    fn event(&self, request: Request) -> Value;

    /// Whether the end of a background command reaches the transcript.
    fn records_background_ends(&self) -> bool {
        true
    }
}

/// The hosts whose sessions can be imitated.
pub const HOSTS: [Host; 3] = [Host::Claude, Host::Codex, Host::Gemini];

pub fn of(host: Host) -> &'static dyn Writer {
    match host {
        Host::Claude => &claude::Claude,
        Host::Codex => &codex::Codex,
        Host::Gemini => &gemini::Gemini,
        Host::Copilot | Host::OpenCode => unreachable!("it is not one of HOSTS"),
    }
}

#[derive(Clone, Debug)]
pub struct Session {
    pub id: String,
    /// Where the host keeps its transcripts.
    pub folder: PathBuf,
    pub cwd: PathBuf,
    /// The id of the call that started the subagent whose records these are.
    pub subagent: Option<String>,
}

impl Session {
    pub fn new(folder: PathBuf, cwd: PathBuf) -> Self {
        let id = "5e551017-0000-4000-8000-000000000001".to_owned();
        Self {
            id,
            folder,
            cwd,
            subagent: None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Entry<'a> {
    /// The start of a transcript file.
    Opening,
    User(&'a str),
    Said(&'a str),
    Started(&'a Call),
    Ended(&'a Call, &'a End),
    /// With the file that its output goes to.
    Backgrounded(&'a Call, &'a Path),
    BackgroundEnded(&'a Call, &'a End, &'a Path),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub id: String,
    pub tool: Tool,
    pub cwd: PathBuf,
    pub started: Moment,
}

#[derive(Clone, Debug)]
pub enum Tool {
    Shell(String),
    Edit(PathBuf),
    Delegate,
}

/// How a call ended, with what it printed.
#[derive(Clone, Debug)]
pub enum End {
    Exited(i32, String),
    /// Exit 1, from a line whose last command answers a question with it.
    Excused(String),
    Killed(String),
    Denied,
}

impl End {
    /// Of a tool that has no exit code.
    pub const DONE: Self = Self::Exited(0, String::new());

    pub fn output(&self) -> &str {
        match self {
            Self::Exited(_, output) | Self::Excused(output) | Self::Killed(output) => output,
            Self::Denied => "",
        }
    }

    /// As a shell would report it.
    fn code(&self) -> Option<i32> {
        match self {
            Self::Exited(code, _) => Some(*code),
            Self::Excused(_) => Some(1),
            Self::Killed(_) => Some(137),
            Self::Denied => None,
        }
    }
}

/// What a hook is asked about.
#[derive(Clone, Copy, Debug)]
pub enum Request<'a> {
    Prompt(&'a str),
    /// A command that is about to run.
    Shell(&'a str),
    /// With the ids of the calls that are still in the background.
    Stop {
        words: &'a str,
        running: &'a [String],
    },
}

/// The text that `entry` adds to the transcript.
pub fn lines(writer: &dyn Writer, session: &Session, at: Moment, entry: Entry) -> String {
    let records = writer.records(session, at, entry);
    records.iter().map(|record| format!("{record}\n")).collect()
}

/// A hook's whole input.
pub fn payload(writer: &dyn Writer, session: &Session, request: Request) -> Value {
    let mut payload = writer.event(request);
    payload["session_id"] = json!(session.id);
    payload["transcript_path"] = text(&writer.transcript(session));
    payload["cwd"] = text(&session.cwd);
    if let Some(agent) = &session.subagent {
        payload["agent_id"] = json!(agent);
    }
    payload
}

/// Whether a hook's answer holds back a prompt, a call or a stop.
pub fn is_refusal(answer: &Value) -> bool {
    answer["decision"] == "block" || answer["hookSpecificOutput"]["permissionDecision"] == "deny"
}

fn text(path: &Path) -> Value {
    json!(path.to_string_lossy())
}

/// The events in the form that Claude Code gave them, and Codex took over.
fn usual_event(request: Request) -> Value {
    match request {
        Request::Prompt(prompt) => json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt}),
        Request::Shell(command) => {
            json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}})
        }
        Request::Stop { words, .. } => {
            json!({"hook_event_name": "Stop", "stop_hook_active": false, "last_assistant_message": words})
        }
    }
}
