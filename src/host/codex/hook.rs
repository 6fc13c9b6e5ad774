//! Codex's hook events and answers. An answer with any key that Codex does not know is dropped whole.

use std::path::Path;

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::Codex;
use crate::host::powershell::Dialect;
use crate::host::protocol::{
    Answer, Event, FEEDBACK, Halt, Payload, Protocol, SlashGoal, Stop, UnannouncedGoal,
    common_answer,
};
use crate::host::transcript::json::{Field, Json, fields};
use crate::host::transcript::{Action, Transcript};

fields!(Input { command, status });
fields!(Record { kind = "type", payload: Update });
fields!(Update { kind = "type", goal: Goal });
fields!(Goal { objective, status, created = "createdAt" });

impl Protocol for Codex {
    fn event(&self, payload: &Payload) -> Option<Event> {
        let input: Input = payload.tool_input.object();
        Some(match payload.hook_event_name.parse()? {
            "SessionStart" => payload.session_start(),
            "UserPromptSubmit" => Event::Prompt(payload.prompt.text()?),
            "PreToolUse" => match payload.tool_name.parse()? {
                "update_goal" => Event::HostGoalEnd {
                    as_complete: input.status.parse() == Some("complete"),
                },
                "Bash" => Event::Tool(super::transcript::shell(
                    input.command,
                    Field::default(),
                    Dialect::NATIVE,
                )),
                _ => Event::Tool(Action::Unknown),
            },
            // Nothing wakes Codex when a command or a subagent ends, so none is waited for.
            "Stop" => Event::Stop(Stop {
                is_repeated: payload.stop_hook_active.is_true(),
                last_words: payload.last_assistant_message.text(),
                tasks: Some(Vec::new()),
                ..Stop::default()
            }),
            _ => return None,
        })
    }

    /// Only the model can end Codex's own goal, so it is asked to, once in each turn.
    fn answer(&self, event: &Event, answer: Answer) -> Value {
        let answer = match (event, answer) {
            (Event::Stop(stop), Answer::Halt { user, why }) if !stop.is_repeated => {
                let (what, status) = match why {
                    Halt::Met => ("is met", "complete"),
                    Halt::Review => ("is waiting for the user's review", "blocked"),
                    Halt::Paused => ("was paused by the user", "paused"),
                    Halt::Failed => ("has ended without being met", "blocked"),
                };
                let agent = format!(
                    "{FEEDBACK}the goal {what}. Do no more work on it: call update_goal with status \"{status}\", then stop."
                );
                Answer::SendBack { agent, user }
            }
            (_, answer) => answer,
        };
        common_answer(event.usual_name(), answer)
    }

    fn slash_goal(&self) -> SlashGoal {
        SlashGoal::Text
    }

    /// Codex writes `thread_goal_updated` just before the goal's first turn, so that turn's first
    /// hook finds it near the end of the file. Only the end is read, as most sessions have no goal.
    fn unannounced_goal(&self, transcript: &Path) -> Option<UnannouncedGoal> {
        const REACH: u64 = 256 * 1024;
        let mut transcript = Transcript::open(transcript).ok()?;
        let from = transcript.length.saturating_sub(REACH);
        let (offset, line) = transcript
            .last_line_with(from, "\"thread_goal_updated\"")
            .ok()??;
        let line = Json::new(&line);
        let record = line
            .records::<Record>()?
            .pop()
            .filter(|r| r.kind.parse() == Some("event_msg"))?;
        let (update, goal) = (&record.payload, &record.payload.goal);
        let is_set = update.kind.parse() == Some("thread_goal_updated")
            && goal.status.parse() == Some("active");
        let condition = goal.objective.text().filter(|_| is_set)?;
        let key = xxh3_64(
            json!([condition, goal.created.raw()])
                .to_string()
                .as_bytes(),
        );
        Some(UnannouncedGoal {
            condition,
            offset,
            key,
        })
    }

    fn agent_variable(&self) -> &'static str {
        "CODEX_TOOL_CALL_ID"
    }

    fn session_variable(&self) -> Option<&'static str> {
        Some("CODEX_SESSION_ID")
    }
}
