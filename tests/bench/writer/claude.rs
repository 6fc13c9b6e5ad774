//! Claude Code: a record for each content block, and no exit-code field.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Call, End, Entry, Request, Session, Tool, Writer, text, usual_event};
use goalify::os::moment::Moment;

pub struct Claude;

impl Writer for Claude {
    fn transcript(&self, session: &Session) -> PathBuf {
        session.folder.join(match &session.subagent {
            Some(agent) => format!("{}/subagents/agent-{agent}.jsonl", session.id),
            None => format!("{}.jsonl", session.id),
        })
    }

    fn records(&self, session: &Session, at: Moment, entry: Entry) -> Vec<Value> {
        let (mut record, cwd) = match entry {
            Entry::Opening => {
                return vec![
                    json!({"type": "queue-operation", "operation": "dequeue", "sessionId": session.id}),
                ];
            }
            Entry::User(prompt) => (user(json!(prompt)), &session.cwd),
            Entry::Said(words) => (
                assistant(at, json!({"type": "text", "text": words})),
                &session.cwd,
            ),
            Entry::Started(call) => (assistant(at, tool_use(call)), &call.cwd),
            Entry::Ended(call, end) => (ended(call, end), &call.cwd),
            Entry::Backgrounded(call, file) => (backgrounded(call, file), &call.cwd),
            Entry::BackgroundEnded(call, end, file) => (notice(call, end, file), &session.cwd),
        };
        // A subagent's file keeps only what its model saw.
        if let Some(fields) = record
            .as_object_mut()
            .filter(|_| session.subagent.is_some())
        {
            fields.remove("toolUseResult");
        }
        record["timestamp"] = json!(at.to_string());
        record["cwd"] = text(cwd);
        record["sessionId"] = json!(session.id);
        record["isSidechain"] = json!(session.subagent.is_some());
        vec![record]
    }

    fn event(&self, request: Request) -> Value {
        let mut event = usual_event(request);
        if let Request::Stop { running, .. } = request {
            let task =
                |id: &String| json!({"id": task_id(id), "type": "shell", "status": "running"});
            event["background_tasks"] = running.iter().map(task).collect();
        }
        event
    }
}

fn task_id(call: &str) -> String {
    format!("b{call}")
}

fn user(content: Value) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": content}})
}

fn assistant(at: Moment, block: Value) -> Value {
    json!({"type": "assistant", "message": {
        "id": format!("msg_{}", at.millis()),
        "role": "assistant",
        "content": [block],
        "usage": {"input_tokens": 100, "cache_creation_input_tokens": 0, "output_tokens": 10},
    }})
}

fn tool_use(call: &Call) -> Value {
    let (name, input) = match &call.tool {
        Tool::Shell(command) => ("Bash", json!({"command": command})),
        Tool::Edit(path) => ("Edit", json!({"file_path": text(path)})),
        Tool::Delegate => ("Agent", json!({"prompt": "Help with the goal."})),
    };
    json!({"type": "tool_use", "id": call.id, "name": name, "input": input})
}

/// `details` is a string for a failure, and an object for a success.
fn result(call: &Call, content: &str, details: Value) -> Value {
    let mut record = user(json!([{
        "tool_use_id": call.id,
        "type": "tool_result",
        "content": content,
        "is_error": details.is_string(),
    }]));
    record["toolUseResult"] = details;
    record
}

fn ended(call: &Call, end: &End) -> Value {
    let failure = |content: &str| result(call, content, json!(format!("Error: {content}")));
    let output = end.output();
    let shown = if output.is_empty() {
        "(Bash completed with no output)"
    } else {
        output
    };
    let mut details =
        json!({"stdout": output, "stderr": "", "interrupted": false, "isImage": false});
    match (&call.tool, end.code()) {
        (_, None) => {
            let mut record = failure("Permission to use Bash has been denied.");
            record["toolDenialKind"] = json!("permission-rule");
            record
        }
        (Tool::Edit(path), _) => result(
            call,
            "The file has been updated.",
            json!({"filePath": text(path)}),
        ),
        (Tool::Delegate, _) => result(
            call,
            "Done.",
            json!({"status": "completed", "agentId": call.id}),
        ),
        (_, Some(0)) => result(call, shown, details),
        _ if matches!(end, End::Excused(_)) => {
            details["returnCodeInterpretation"] = json!("Condition is false");
            details["exitMeaning"] = json!("condition_false");
            result(call, shown, details)
        }
        (_, Some(code)) => failure(format!("Exit code {code}\n{output}").trim_end()),
    }
}

fn backgrounded(call: &Call, file: &Path) -> Value {
    let task = task_id(&call.id);
    let content = format!(
        "Command running in background with ID: {task}. Output is being written to: {}.",
        file.display()
    );
    let details = json!({
        "stdout": "", "stderr": "", "interrupted": false, "isImage": false,
        "backgroundTaskId": task, "backgroundOutputPath": text(file),
    });
    result(call, &content, details)
}

fn notice(call: &Call, end: &End, file: &Path) -> Value {
    let (status, summary) = match end.code() {
        Some(0) => ("completed", "completed (exit code 0)".to_owned()),
        Some(code) => ("failed", format!("failed with exit code {code}")),
        None => ("killed", "was stopped".to_owned()),
    };
    let prompt = format!(
        "<task-notification>\n<task-id>{}</task-id>\n<tool-use-id>{}</tool-use-id>\n<output-file>{}</output-file>\n\
         <status>{status}</status>\n<summary>Background command {summary}</summary>\n</task-notification>",
        task_id(&call.id),
        call.id,
        file.display(),
    );
    json!({"type": "attachment", "attachment": {
        "type": "queued_command",
        "prompt": prompt,
        "commandMode": "task-notification",
        "origin": {"kind": "task-notification"},
    }})
}
