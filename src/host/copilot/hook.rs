//! Copilot CLI's hook events and answers. Hooks named in PascalCase get Claude Code's payloads.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Copilot, turn};
use crate::host::powershell::Dialect;
use crate::host::protocol::{Answer, Event, FEEDBACK, Payload, Protocol, SlashGoal, Stop};
use crate::host::transcript::Action;
use crate::host::transcript::json::fields;

fields!(Input { command });

/// What the hook is given for `/goal TEXT`: this, the text, and then the host's instructions.
const OBJECTIVE: &str = "The user set this explicit autopilot objective with /autopilot:";
const INSTRUCTIONS: &str = "\n\nWork autonomously toward this objective";
/// How our feedback and the host's notices and reminders start. They all come as prompts, with
/// nothing else to mark them.
const NOT_TYPED: [&str; 3] = [
    FEEDBACK,
    "<system_notification>",
    "You have not yet marked the task as complete",
];

impl Protocol for Copilot {
    fn event(&self, payload: &Payload) -> Option<Event> {
        let is_main_agent = !payload.agent_id.is_present();
        Some(match payload.hook_event_name.parse()? {
            "SessionStart" if is_main_agent => payload.session_start(),
            "UserPromptSubmit" if is_main_agent => Event::Prompt(typed(payload.prompt.text()?)?),
            "PreToolUse" => {
                let command = payload.tool_input.object::<Input>().command.text();
                Event::Tool(command.map_or(Action::Unknown, |line| Action::Shell {
                    command: Dialect::NATIVE.to_posix(line),
                    cwd: None,
                }))
            }
            "Stop" if is_main_agent => Event::Stop(Stop {
                is_repeated: payload.stop_hook_active.is_true(),
                ..Stop::default()
            }),
            _ => return None,
        })
    }

    /// A subagent has an id of its own, but works for its parent's goal.
    fn session(&self, payload: &Payload) -> Option<String> {
        payload.parent_agent_id.text().or(payload.session_id.text())
    }

    /// Only a stop names the transcript.
    fn transcript(&self, payload: &Payload) -> Option<PathBuf> {
        payload.transcript_path.path().or_else(|| {
            let sessions = super::folder(&std::env::home_dir()?).join("session-state");
            Some(sessions.join(self.session(payload)?).join("events.jsonl"))
        })
    }

    fn complete_stop(&self, payload: &Payload, transcript: &Path, stop: &mut Stop) {
        if let Some(stopped_at) = payload.timestamp.moment() {
            turn::complete(stop, transcript, stopped_at);
        }
    }

    /// The host never shows `systemMessage`. It does show a `progress` line before the answer.
    fn answer(&self, event: &Event, answer: Answer) -> Value {
        let (user, answer) = match (event, answer) {
            (_, Answer::Tell(user) | Answer::Halt { user, .. }) => (Some(user), json!({})),
            (_, Answer::Brief { agent, user }) => (user, json!({"additionalContext": agent})),
            (Event::Prompt(_), Answer::Refuse(reason)) => {
                (None, json!({"handled": true, "responseContent": reason}))
            }
            (_, Answer::Refuse(reason)) => (
                None,
                json!({"permissionDecision": "deny", "permissionDecisionReason": reason}),
            ),
            (Event::Stop(stop), Answer::SendBack { user, .. }) if stop.is_unblockable => {
                let limit = "Copilot CLI sends an agent back only 8 times in a row. \
                             The goal is still open: send any message to go on.";
                (Some(format!("{user}\n{limit}")), json!({}))
            }
            // The interface shows the reason as a message, so the user needs no other.
            (_, Answer::SendBack { agent, .. }) => {
                (None, json!({"decision": "block", "reason": agent}))
            }
        };
        match user {
            Some(message) => json!([{"type": "progress", "message": message}, answer]),
            None => answer,
        }
    }

    fn failure_denies_the_call(&self) -> bool {
        true
    }

    fn slash_goal(&self) -> SlashGoal {
        SlashGoal::Text
    }

    fn agent_variable(&self) -> &'static str {
        "COPILOT_CLI"
    }

    fn session_variable(&self) -> Option<&'static str> {
        Some("COPILOT_AGENT_SESSION_ID")
    }
}

/// What the user typed, or `None` if the prompt is the host's or our own feedback.
fn typed(prompt: String) -> Option<String> {
    if let Some(rest) = prompt.strip_prefix(OBJECTIVE) {
        let objective = rest.rsplit_once(INSTRUCTIONS).map_or(rest, |(own, _)| own);
        return Some(format!("/goal {}", objective.trim()));
    }
    (!NOT_TYPED.iter().any(|start| prompt.starts_with(start))).then_some(prompt)
}
