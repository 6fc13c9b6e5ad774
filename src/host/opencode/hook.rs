//! The events that `plugin.js` sends, and the answers that it carries out.

use serde_json::{Value, json};

use super::OpenCode;
use crate::host::protocol::{Answer, Event, FEEDBACK, Payload, Protocol, SlashGoal, Stop};

impl Protocol for OpenCode {
    fn event(&self, payload: &Payload) -> Option<Event> {
        Some(match payload.hook_event_name.parse()? {
            "SessionStart" => payload.session_start(),
            "UserPromptSubmit" => Event::Prompt(typed(payload.prompt.text()?)?),
            "PreToolUse" => Event::Tool(super::transcript::shell(&payload.tool_input.object())?),
            // OpenCode's shell tool has no background mode.
            "Stop" => Event::Stop(Stop {
                last_words: payload.last_assistant_message.text(),
                tasks: Some(Vec::new()),
                ..Stop::default()
            }),
            _ => return None,
        })
    }

    fn answer(&self, event: &Event, answer: Answer) -> Value {
        match (event, answer) {
            (_, Answer::Tell(user) | Answer::Halt { user, .. }) => json!({"user": user}),
            (_, Answer::Brief { agent, user }) => json!({"context": agent, "user": user}),
            (_, Answer::SendBack { agent, user }) => json!({"send_back": agent, "user": user}),
            // No prompt can be answered without the model, so the model passes the answer on.
            (Event::Prompt(_), Answer::Refuse(reply)) => {
                let instead = format!(
                    "{FEEDBACK}the user's message was for goalify, which has dealt with it. \
                     Use no tool, and reply with only this answer:\n\n{reply}"
                );
                json!({"instead": instead, "user": reply})
            }
            (_, Answer::Refuse(reason)) => json!({"deny": reason}),
        }
    }

    fn slash_goal(&self) -> SlashGoal {
        SlashGoal::Control
    }

    fn agent_variable(&self) -> &'static str {
        "OPENCODE"
    }

    fn session_variable(&self) -> Option<&'static str> {
        Some("GOALIFY_OPENCODE_SESSION")
    }
}

/// What the user typed, or `None` for our own feedback, which comes back as a prompt.
fn typed(prompt: String) -> Option<String> {
    // `opencode run 'two words'` puts quotes around its argument.
    let inside = prompt.strip_prefix('"').and_then(|p| p.strip_suffix('"'));
    let prompt = inside.map_or(prompt.clone(), |inside| inside.replace("\\\"", "\""));
    (!prompt.starts_with(FEEDBACK)).then_some(prompt)
}
