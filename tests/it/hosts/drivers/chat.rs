//! The chat completions API, which Copilot CLI and OpenCode both speak.

use serde_json::{Value, json};

use crate::hosts::model::{Reply, Request, Script, Step};

pub fn answer(request: &Request, script: &mut Script) -> Reply {
    let step = match request.body["tools"][0].is_null() {
        true => "A side question, such as a title.".into(),
        false => script.next(request),
    };
    let call = |name: &str, arguments: Value| {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        let id = format!("call_{}", request.number);
        let call = json!({"index": 0, "id": id, "type": "function", "function": function});
        (
            json!({"role": "assistant", "tool_calls": [call]}),
            "tool_calls",
        )
    };
    let (delta, reason) = match step {
        Step::Say(text) => (json!({"role": "assistant", "content": text}), "stop"),
        Step::Shell(command) => call("bash", json!({"command": command, "description": "Run"})),
        Step::Call(name, arguments) => call(name, arguments),
    };
    let chunk = |choice: Value, usage: Value| {
        json!({
            "id": format!("reply_{}", request.number), "object": "chat.completion.chunk",
            "model": "scripted", "choices": [choice], "usage": usage,
        })
    };
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110});
    Reply::Events(vec![
        chunk(json!({"index": 0, "delta": delta}), Value::Null),
        chunk(
            json!({"index": 0, "delta": {}, "finish_reason": reason}),
            usage,
        ),
    ])
}
