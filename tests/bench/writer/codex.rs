//! Codex in code mode: the model's script, and the host's own item once a command has ended.

use std::path::PathBuf;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Call, End, Entry, Request, Session, Tool, Writer, text, usual_event};
use goalify::os::moment::Moment;

pub struct Codex;

impl Writer for Codex {
    fn transcript(&self, session: &Session) -> PathBuf {
        let thread = session.subagent.as_ref().unwrap_or(&session.id);
        session.folder.join(format!("rollout-{thread}.jsonl"))
    }

    fn records(&self, session: &Session, at: Moment, entry: Entry) -> Vec<Value> {
        let record =
            |kind, payload| json!({"timestamp": at.to_string(), "type": kind, "payload": payload});
        let response = |payload| record("response_item", payload);
        let message = |role, kind, words| {
            response(
                json!({"type": "message", "role": role, "content": [{"type": kind, "text": words}]}),
            )
        };
        let completed = |call: &Call, item| {
            record(
                "event_msg",
                json!({
                    "type": "item_completed",
                    "item": item,
                    "started_at_ms": call.started.millis(),
                    "completed_at_ms": at.millis(),
                }),
            )
        };
        let returned = |call: &Call| {
            let output = json!([{"type": "input_text", "text": "Script completed"}]);
            response(
                json!({"type": "custom_tool_call_output", "call_id": call.id, "output": output}),
            )
        };
        match entry {
            Entry::Opening => vec![record(
                "session_meta",
                json!({"session_id": session.id, "cwd": text(&session.cwd)}),
            )],
            Entry::User(prompt) => vec![message("user", "input_text", prompt)],
            Entry::Said(words) => vec![message("assistant", "output_text", words)],
            Entry::Started(call) => {
                let script = json!({"type": "custom_tool_call", "name": "exec", "call_id": call.id, "input": script(call)});
                let usage =
                    json!({"input_tokens": 100, "cached_input_tokens": 0, "output_tokens": 10});
                vec![
                    response(script),
                    record(
                        "token_usage_record",
                        json!({"response_id": call.id, "usage": usage}),
                    ),
                ]
            }
            Entry::Ended(call, end) => vec![completed(call, item(call, end)), returned(call)],
            Entry::Backgrounded(call, _) => vec![returned(call)],
            Entry::BackgroundEnded(call, end, _) => vec![completed(call, item(call, end))],
        }
    }

    fn event(&self, request: Request) -> Value {
        usual_event(request)
    }
}

fn script(call: &Call) -> String {
    match &call.tool {
        Tool::Shell(command) => format!(
            "await tools.exec_command({})",
            json!({"cmd": command, "workdir": text(&call.cwd)})
        ),
        Tool::Edit(path) => format!(
            "await tools.apply_patch({})",
            json!(format!("*** Update File: {}", path.display()))
        ),
        Tool::Delegate => "await tools.spawn_agent({})".to_owned(),
    }
}

fn item(call: &Call, end: &End) -> Value {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');
    let id = format!("exec-{}", call.id);
    let status = if end.code() == Some(0) {
        "completed"
    } else {
        "failed"
    };
    match &call.tool {
        Tool::Shell(command) => json!({
            "type": "CommandExecution",
            "id": id,
            "command": ["/bin/bash", "-lc", command],
            "cwd": format!("file://{}", utf8_percent_encode(&call.cwd.to_string_lossy(), ESCAPED)),
            "status": status,
            "aggregated_output": end.output(),
            "exit_code": end.code(),
        }),
        Tool::Edit(path) => json!({
            "type": "FileChange",
            "id": id,
            "changes": {path.to_string_lossy(): {"type": "update", "move_path": null}},
            "status": status,
        }),
        Tool::Delegate => {
            json!({"type": "SubAgentActivity", "id": id, "kind": "completed", "agent_thread_id": call.id})
        }
    }
}
