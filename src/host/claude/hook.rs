//! Claude Code's hook events and answers.

use std::path::Path;

use serde_json::{Value, json};

use super::Claude;
use crate::host::protocol::{
    Answer, Event, Halt, Payload, Protocol, SlashGoal, Stop, common_answer,
};
use crate::host::transcript::json::{Field, fields};

fields!(Task { id, kind = "type", status });

/// The arguments of `/goal` that end the host's own goal.
pub fn clears_the_goal(argument: &str) -> bool {
    let is_it = |word: &&str| argument.trim().eq_ignore_ascii_case(word);
    ["clear", "stop", "off", "reset", "none", "cancel"]
        .iter()
        .any(is_it)
}

impl Protocol for Claude {
    fn event(&self, payload: &Payload) -> Option<Event> {
        Some(match payload.hook_event_name.parse()? {
            "SessionStart" => payload.session_start(),
            "UserPromptSubmit" => {
                let is_typed =
                    |prompt: &String| !prompt.trim_start().starts_with("<task-notification>");
                Event::Prompt(payload.prompt.text().filter(is_typed)?)
            }
            "PreToolUse" => {
                let tool = payload.tool_name.parse()?;
                Event::Tool(super::transcript::action(tool, payload.tool_input, None))
            }
            "Stop" => Event::Stop(stop(payload)),
            _ => return None,
        })
    }

    fn answer(&self, event: &Event, answer: Answer) -> Value {
        match (event, answer) {
            (_, Answer::Halt { mut user, why }) => {
                if why != Halt::Paused {
                    user +=
                        "\nIf Claude Code's own goal still shows as active, `/goal clear` ends it.";
                }
                json!({"continue": false, "stopReason": user})
            }
            // The UI shows the reason itself, so a message for the user would only repeat it.
            (_, Answer::SendBack { agent, .. }) => json!({"decision": "block", "reason": agent}),
            (Event::Prompt(_), Answer::Refuse(reason)) => json!({
                "decision": "block",
                "reason": reason,
                "hookSpecificOutput": {"hookEventName": event.usual_name(), "suppressOriginalPrompt": true},
            }),
            (_, answer) => common_answer(event.usual_name(), answer),
        }
    }

    fn was_rewound_past(&self, transcript: &Path, offset: u64) -> bool {
        super::rewind::goes_past(transcript, offset).unwrap_or(false)
    }

    fn slash_goal(&self) -> SlashGoal {
        SlashGoal::HostsOwn
    }

    fn agent_variable(&self) -> &'static str {
        "CLAUDECODE"
    }

    fn session_variable(&self) -> Option<&'static str> {
        Some("CLAUDE_CODE_SESSION_ID")
    }

    fn transcript_lags(&self) -> bool {
        true
    }
}

fn stop(payload: &Payload) -> Stop {
    let listed = payload.background_tasks;
    let tasks = listed.items().into_iter().map(Field::object::<Task>);
    let running: Vec<_> = tasks
        .filter(|task| matches!(task.status.parse(), Some("running" | "pending")))
        .collect();
    Stop {
        is_repeated: payload.stop_hook_active.is_true(),
        last_words: payload.last_assistant_message.text(),
        has_subagents: running
            .iter()
            .any(|task| matches!(task.kind.parse(), Some("subagent" | "workflow"))),
        tasks: listed
            .is_present()
            .then(|| running.iter().filter_map(|task| task.id.text()).collect()),
        is_unblockable: false,
    }
}
