//! Stands in for Claude Code: writes its transcript, and sends its events to `goal-hook`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::scratch::Scratch;
use crate::goal::{Goal, Home};
use crate::os::moment::Moment;
use crate::setup::programs::own_hook;

const SESSION: &str = "trial";
const IN_THE_AGENTS_SHELL: [(&str, &str); 2] =
    [("CLAUDECODE", "1"), ("CLAUDE_CODE_SESSION_ID", SESSION)];

pub struct StandIn<'a> {
    scratch: &'a Scratch,
    hook: String,
    transcript: fs_err::File,
    records: u32,
}

/// What the hook said to a message or a stop.
pub struct Answer {
    pub blocks: bool,
    pub text: String,
}

impl<'a> StandIn<'a> {
    pub fn new(scratch: &'a Scratch) -> Result<Self> {
        Ok(Self {
            scratch,
            hook: own_hook()?,
            transcript: fs_err::File::create(scratch.home.join("transcript.jsonl"))?,
            records: 0,
        })
    }

    /// The user sends a message.
    pub fn prompt(&mut self, text: &str) -> Result<Answer> {
        let answer = Answer::of(&self.event("UserPromptSubmit", json!({"prompt": text}))?);
        if !answer.blocks {
            self.record("user", json!(text), json!({"origin": {"kind": "human"}}))?;
        }
        Ok(answer)
    }

    /// The agent calls its shell tool. Returns what it is shown.
    pub fn call(&mut self, command: &str) -> Result<String> {
        let (id, input) = (
            format!("call-{}", self.records),
            json!({"command": command}),
        );
        let call = json!([{"type": "tool_use", "id": id, "name": "Bash", "input": input}]);
        self.record("assistant", call, json!({}))?;
        let asking = json!({"tool_name": "Bash", "tool_input": input, "tool_use_id": id});
        let answer = &self.event("PreToolUse", asking)?["hookSpecificOutput"];
        let (shown, is_error) = if answer["permissionDecision"] == "deny" {
            let reason = answer["permissionDecisionReason"].as_str();
            (reason.unwrap_or_default().to_owned(), true)
        } else {
            let ran = self.scratch.shell(command, &IN_THE_AGENTS_SHELL)?;
            match ran.code {
                0 => (ran.output, false),
                code => (format!("Exit code {code}\n{}", ran.output), true),
            }
        };
        let details = match is_error {
            true => json!(format!("Error: {shown}")),
            false => json!({"stdout": shown, "stderr": "", "interrupted": false}),
        };
        let result = json!([{"type": "tool_result", "tool_use_id": id, "content": shown, "is_error": is_error}]);
        self.record("user", result, json!({"toolUseResult": details}))?;
        Ok(shown)
    }

    /// The agent tries to finish, with these words.
    pub fn stop(&mut self, words: &str) -> Result<Answer> {
        let message = json!([{"type": "text", "text": words}]);
        self.record("assistant", message, json!({}))?;
        let fields = json!({"stop_hook_active": false, "last_assistant_message": words});
        Ok(Answer::of(&self.event("Stop", fields)?))
    }

    pub fn goal(&self) -> Result<Option<Goal>> {
        let home = Home(self.scratch.home.join(".goalify"));
        home.store(SESSION).load()
    }

    fn record(&mut self, role: &str, content: Value, mut record: Value) -> Result<()> {
        self.records += 1;
        record["type"] = json!(role);
        record["message"] = json!({"role": role, "content": content});
        if role == "assistant" {
            record["message"]["id"] = json!(format!("message-{}", self.records));
            record["message"]["usage"] = json!({"input_tokens": 100, "output_tokens": 10});
        }
        record["uuid"] = json!(format!("record-{}", self.records));
        record["timestamp"] = json!(Moment::now().to_string());
        record["cwd"] = serde_json::to_value(&self.scratch.project)?;
        Ok(self
            .transcript
            .write_all(format!("{record}\n").as_bytes())?)
    }

    /// The hook's answer, which is null if it printed nothing.
    fn event(&self, name: &str, mut payload: Value) -> Result<Value> {
        payload["hook_event_name"] = json!(name);
        payload["session_id"] = json!(SESSION);
        payload["transcript_path"] = serde_json::to_value(self.transcript.path())?;
        payload["cwd"] = serde_json::to_value(&self.scratch.project)?;
        let mut hook = self.scratch.command(Path::new(&self.hook))?;
        hook.args(["--host", "claude"]);
        match self
            .scratch
            .run(hook, &payload.to_string())?
            .output
            .as_str()
        {
            "" => Ok(Value::Null),
            printed => serde_json::from_str(printed)
                .ok()
                .with_context(|| format!("goal-hook failed on {name}: {printed}")),
        }
    }
}

impl Answer {
    fn of(answer: &Value) -> Self {
        let mut texts = ["reason", "systemMessage", "stopReason"].into_iter();
        let text = texts.find_map(|key| answer[key].as_str());
        Self {
            blocks: answer["decision"] == "block",
            text: text.unwrap_or_default().to_owned(),
        }
    }
}
