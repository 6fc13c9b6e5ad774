//! Gemini CLI: a message is written again as its call ends, and the exit code is in the text.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Call, End, Entry, Request, Session, Tool, Writer, text};
use goalify::os::moment::Moment;
use goalify::text::clip;

pub struct Gemini;

impl Writer for Gemini {
    fn transcript(&self, session: &Session) -> PathBuf {
        session.folder.join(match &session.subagent {
            Some(agent) => format!("{}/{agent}.jsonl", session.id),
            None => format!("session-{}.jsonl", clip(&session.id, 8)),
        })
    }

    fn records(&self, session: &Session, at: Moment, entry: Entry) -> Vec<Value> {
        let time = at.to_string();
        let message = |kind, content| json!({"id": time, "timestamp": time, "type": kind, "content": content});
        let succeeded = |call, output: &str| {
            let output = format!("<untrusted_context>\n{output}\n</untrusted_context>");
            with_call(call, at, "success", Some(json!({"output": output})))
        };
        vec![match entry {
            Entry::Opening => {
                json!({"sessionId": session.id, "projectHash": "0", "startTime": time})
            }
            Entry::User(prompt) => message("user", json!([{"text": prompt}])),
            Entry::Said(words) => message("gemini", json!(words)),
            Entry::Started(call) => with_call(call, at, "scheduled", None),
            Entry::Ended(call, End::Denied) => with_call(
                call,
                at,
                "error",
                Some(json!({"error": "Tool execution denied by policy."})),
            ),
            Entry::Ended(
                call @ Call {
                    tool: Tool::Shell(_),
                    ..
                },
                end,
            ) => succeeded(call, &shell_text(end)),
            Entry::Ended(call, _) => succeeded(call, "Done."),
            Entry::Backgrounded(call, _) => succeeded(
                call,
                "Command moved to background (PID: 40). Output hidden. Press Ctrl+B to view.",
            ),
            Entry::BackgroundEnded(..) => return Vec::new(),
        }]
    }

    fn event(&self, request: Request) -> Value {
        match request {
            Request::Prompt(prompt) => json!({"hook_event_name": "BeforeAgent", "prompt": prompt}),
            Request::Shell(command) => {
                json!({"hook_event_name": "BeforeTool", "tool_name": "run_shell_command", "tool_input": {"command": command}})
            }
            Request::Stop { words, .. } => {
                json!({"hook_event_name": "AfterAgent", "prompt_response": words})
            }
        }
    }

    fn records_background_ends(&self) -> bool {
        false
    }
}

fn with_call(call: &Call, at: Moment, status: &str, response: Option<Value>) -> Value {
    let (name, args) = match &call.tool {
        Tool::Shell(command) => (
            "run_shell_command",
            json!({"command": command, "dir_path": text(&call.cwd)}),
        ),
        Tool::Edit(path) => ("replace", json!({"file_path": text(path)})),
        Tool::Delegate => ("invoke_agent", json!({"prompt": "Help with the goal."})),
    };
    let mut record = json!({"id": call.id, "name": name, "args": args, "status": status, "timestamp": at.to_string()});
    if let Some(response) = response {
        record["result"] =
            json!([{"functionResponse": {"id": call.id, "name": name, "response": response}}]);
    }
    json!({
        "id": format!("message-{}", call.id),
        "timestamp": call.started.to_string(),
        "type": "gemini",
        "content": "",
        "tokens": {"input": 100, "output": 10, "cached": 0, "thoughts": 0},
        "toolCalls": [record],
    })
}

fn shell_text(end: &End) -> String {
    let output = if end.output().is_empty() {
        "(empty)"
    } else {
        end.output()
    };
    let status = match (end, end.code()) {
        (End::Killed(_), _) => "Signal: 9\n".to_owned(),
        (_, Some(0) | None) => String::new(),
        (_, Some(code)) => format!("Exit Code: {code}\n"),
    };
    format!("Output: {output}\n{status}Process Group PGID: 107")
}
