//! A host's hook protocol, in terms that are the same for every host.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::host::transcript::Action;
use crate::host::transcript::json::Field;

pub trait Protocol: Sync {
    /// `None` for an event that goalify has no use for.
    fn event(&self, payload: &Payload) -> Option<Event>;

    /// The session whose goal the event concerns.
    fn session(&self, payload: &Payload) -> Option<String> {
        payload.session_id.text()
    }

    fn transcript(&self, payload: &Payload) -> Option<PathBuf> {
        payload.transcript_path.path()
    }

    /// Adds what is slow to learn about a stop, such as what only the transcript tells. It is
    /// for sessions with a goal.
    fn complete_stop(&self, _: &Payload, _transcript: &Path, _: &mut Stop) {}

    /// Whether the user has taken the conversation back to before the first prompt that was
    /// recorded after `offset`. See [`Event::Prompt`].
    fn was_rewound_past(&self, _transcript: &Path, _offset: u64) -> bool {
        false
    }

    /// Whether a hook that exits 1 keeps the agent's tool call from running.
    fn failure_denies_the_call(&self) -> bool {
        false
    }

    /// What to print: one object, or a list of them to go on separate lines.
    /// Hosts differ on which keys they forgive.
    fn answer(&self, event: &Event, answer: Answer) -> Value;

    /// What `/goal …` is when it reaches the hook as a prompt.
    fn slash_goal(&self) -> SlashGoal;

    /// A `/goal` that the user has just set, on a host that tells no hook of it.
    fn unannounced_goal(&self, _transcript: &Path) -> Option<UnannouncedGoal> {
        None
    }

    /// A variable that the host sets for commands that its model runs.
    fn agent_variable(&self) -> &'static str;

    /// The variable that gives those commands the session's id.
    fn session_variable(&self) -> Option<&'static str>;

    /// Whether the transcript can still lack the turn's last records when the hook starts.
    fn transcript_lags(&self) -> bool {
        false
    }
}

/// The fields of a hook's input, on any host.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct Payload<'a> {
    #[serde(borrow)]
    pub hook_event_name: Field<'a>,
    pub session_id: Field<'a>,
    pub transcript_path: Field<'a>,
    pub cwd: Field<'a>,
    pub timestamp: Field<'a>,
    pub source: Field<'a>,
    pub cursor_version: Field<'a>,
    pub agent_id: Field<'a>,
    pub parent_agent_id: Field<'a>,
    pub prompt: Field<'a>,
    pub tool_name: Field<'a>,
    pub tool_input: Field<'a>,
    pub stop_hook_active: Field<'a>,
    pub last_assistant_message: Field<'a>,
    pub prompt_response: Field<'a>,
    pub background_tasks: Field<'a>,
}

impl Payload<'_> {
    pub fn session_start(&self) -> Event {
        let is_fork = self.source.parse() == Some("fork");
        Event::SessionStart { is_fork }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// Also after compaction and on resume.
    SessionStart {
        /// The session is a new copy of another. It has that conversation, but not its goal.
        is_fork: bool,
    },
    /// A message from the user.
    ///
    /// Claude Code's `/rewind` has no event, and cannot be seen at the next prompt either, whose
    /// record is written only after the hook has run. From that turn's [`Event::Stop`] on,
    /// [`Protocol::was_rewound_past`] tells, given the transcript's length when the goal was set.
    Prompt(String),
    /// A call that is about to run.
    Tool(Action),
    /// The model is about to end the host's own goal, as complete or otherwise.
    HostGoalEnd {
        as_complete: bool,
    },
    Stop(Stop),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stop {
    /// Whether a hook has already sent the agent back in this turn.
    pub is_repeated: bool,
    /// The agent's last message, if the host gives it.
    pub last_words: Option<String>,
    /// The background tasks whose end will wake the agent. `None` if the host does not list them.
    pub tasks: Option<Vec<String>>,
    /// Whether a subagent or a workflow is running.
    pub has_subagents: bool,
    /// Whether the host has had as many blocks in a row as it obeys.
    pub is_unblockable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Let it go ahead, and show the user this.
    Tell(String),
    /// Let it go ahead, with something for the agent to know and perhaps for the user.
    Brief { agent: String, user: Option<String> },
    /// Keep a prompt from the model, or deny a call.
    Refuse(String),
    /// Keep the agent working.
    SendBack { agent: String, user: String },
    /// End the run, although the host's own goal would go on with it.
    Halt { user: String, why: Halt },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Met,
    Review,
    Paused,
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlashGoal {
    /// The host has set its own goal.
    HostsOwn,
    /// Ordinary text, from a headless run.
    Text,
    /// The host has no `/goal`, so it is another spelling of `goalify goal`.
    Control,
}

pub struct UnannouncedGoal {
    pub condition: String,
    /// Where in the transcript it was set.
    pub offset: u64,
    /// A hash that differs if the same condition is set a second time.
    pub key: u64,
}

/// How all that the hook says to an agent starts. Some hosts hand it back as a prompt.
pub const FEEDBACK: &str = "goalify: ";

/// The answers whose form the hosts share. `event_name` is the host's own.
pub fn common_answer(event_name: &str, answer: Answer) -> Value {
    match answer {
        Answer::Tell(user) | Answer::Halt { user, .. } => json!({"systemMessage": user}),
        Answer::Brief { agent, user } => {
            let context = json!({"hookEventName": event_name, "additionalContext": agent});
            match user {
                Some(user) => json!({"hookSpecificOutput": context, "systemMessage": user}),
                None => json!({"hookSpecificOutput": context}),
            }
        }
        Answer::Refuse(reason) if event_name == "PreToolUse" => json!({"hookSpecificOutput": {
            "hookEventName": event_name,
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }}),
        Answer::Refuse(reason) => json!({"decision": "block", "reason": reason}),
        Answer::SendBack { agent, user } => {
            json!({"decision": "block", "reason": agent, "systemMessage": user})
        }
    }
}

impl Event {
    /// The name that Claude Code gave the event, and Codex took over.
    pub fn usual_name(&self) -> &'static str {
        match self {
            Self::SessionStart { .. } => "SessionStart",
            Self::Prompt(_) => "UserPromptSubmit",
            Self::Tool(_) | Self::HostGoalEnd { .. } => "PreToolUse",
            Self::Stop(_) => "Stop",
        }
    }
}
