//! Gemini CLI's hook events and answers.

use std::path::Path;

use serde_json::Value;

use super::Gemini;
use crate::host::protocol::{
    Answer, Event, FEEDBACK, Payload, Protocol, SlashGoal, Stop, common_answer,
};
use crate::text::secrets::mask;
use crate::text::tail;

impl Protocol for Gemini {
    fn event(&self, payload: &Payload) -> Option<Event> {
        Some(match payload.hook_event_name.parse()? {
            "SessionStart" => payload.session_start(),
            // Our own feedback comes back here, with nothing else to mark it.
            "BeforeAgent" => Event::Prompt(
                payload
                    .prompt
                    .text()
                    .filter(|prompt| !prompt.lines().any(|line| line.starts_with(FEEDBACK)))?,
            ),
            "BeforeTool" => Event::Tool(super::transcript::action(
                payload.tool_name.parse()?,
                payload.tool_input,
            )),
            "AfterAgent" => Event::Stop(Stop {
                tasks: Some(Vec::new()),
                ..Stop::default()
            }),
            _ => return None,
        })
    }

    fn complete_stop(&self, payload: &Payload, _: &Path, stop: &mut Stop) {
        // It holds every reply since the prompt.
        let replies = payload.prompt_response.text();
        stop.last_words = replies.map(|all| tail(&mask(&all), 600).to_owned());
    }

    fn answer(&self, event: &Event, answer: Answer) -> Value {
        let name = match event {
            Event::SessionStart { .. } => "SessionStart",
            Event::Prompt(_) => "BeforeAgent",
            Event::Tool(_) | Event::HostGoalEnd { .. } => "BeforeTool",
            Event::Stop(_) => "AfterAgent",
        };
        common_answer(name, answer)
    }

    fn slash_goal(&self) -> SlashGoal {
        SlashGoal::Control
    }

    fn agent_variable(&self) -> &'static str {
        "GEMINI_CLI"
    }

    fn session_variable(&self) -> Option<&'static str> {
        None
    }
}
