//! Which agent is really running goalify. Hooks and skills travel: Cursor, Copilot CLI and
//! VS Code run Claude Code's hooks, and many more agents load its skills.

use serde_json::{Value, json};

use super::Host;
use super::protocol::Payload;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    Host(Host),
    Unsupported(Unsupported),
}

/// An agent that goalify cannot keep working.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsupported {
    Cursor,
    Pi,
    Unknown,
}

/// What a user of such an agent can do.
pub const WITHOUT_HOOKS: &str = "use `goalify run BRIEF --agent CMD`, which needs no hook, \
    or check the work afterwards with `goalify verify BRIEF --base REF`";

/// Set for the command of `goalify run --agent`. It names the file that takes the agent's claims.
pub const CLAIMS_VARIABLE: &str = "GOALIFY_CLAIMS";

pub(super) fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some()
}

impl Caller {
    /// The agent whose model ran this command, as far as the environment tells.
    pub fn of_this_command() -> Option<Self> {
        let mut hosts = Host::ALL.into_iter();
        let host = hosts.find(|host| is_set(host.protocol().agent_variable()));
        let others = [
            ("CURSOR_AGENT", Unsupported::Cursor),
            ("PI_CODING_AGENT", Unsupported::Pi),
        ];
        let other = others.into_iter().find(|(variable, _)| is_set(variable));
        (host.map(Self::Host)).or(other.map(|(_, agent)| Self::Unsupported(agent)))
    }

    /// The agent that sent this event to a hook installed for `named`. That is `None` if the
    /// agent dropped the hook's arguments, which only Claude Code's settings keep apart.
    ///
    /// A variable alone would not do, since one agent can be started from another's shell.
    pub fn of_event(payload: &Payload, named: Option<Host>) -> Option<Self> {
        // Claude Code's events carry no time. Copilot CLI's and VS Code's do.
        let is_timed = payload.timestamp.is_present();
        let is_copilots_file = (payload.transcript_path.path())
            .is_none_or(|transcript| transcript.ends_with("events.jsonl"));
        Some(match named {
            _ if payload.cursor_version.is_present() => Self::Unsupported(Unsupported::Cursor),
            Some(Host::Copilot) if !is_copilots_file => Self::Unsupported(Unsupported::Unknown),
            None | Some(Host::Claude) if is_timed && is_set("COPILOT_PROJECT_DIR") => {
                return Self::of_event(payload, Some(Host::Copilot));
            }
            Some(Host::Claude) if is_timed && !is_set(Host::Claude.protocol().agent_variable()) => {
                Self::Unsupported(Unsupported::Unknown)
            }
            None if payload.hook_event_name.is_present() => Self::Unsupported(Unsupported::Unknown),
            _ => Self::Host(named?),
        })
    }
}

impl Unsupported {
    pub fn not_enforced(self) -> String {
        let agent = match self {
            Self::Cursor => "Cursor",
            Self::Pi => "pi",
            Self::Unknown => "this agent",
        };
        format!("goalify does not support {agent}, so nothing is enforced in it")
    }

    /// Lets everything go ahead, except a prompt that is meant for goalify.
    pub fn answer(self, payload: &Payload, is_for_goalify: bool) -> Option<Value> {
        let refusal = format!("{}; {WITHOUT_HOOKS}.", self.not_enforced());
        let event = payload.hook_event_name.parse().unwrap_or("");
        // Cursor takes silence for invalid JSON, and denies a call that has no `permission`.
        Some(match (self, event) {
            (Self::Cursor, _) if is_for_goalify => {
                json!({"continue": false, "user_message": refusal})
            }
            (Self::Cursor, "beforeSubmitPrompt") => json!({"continue": true}),
            (Self::Cursor, "preToolUse" | "PreToolUse") => json!({"permission": "allow"}),
            (Self::Cursor, _) => json!({}),
            _ if is_for_goalify => {
                json!({"decision": "block", "reason": refusal, "systemMessage": refusal})
            }
            _ => return None,
        })
    }
}
