//! Claude Code, and the Messages API.

use serde_json::{Value, json};

use super::Driver;
use crate::hosts::model::{Reply, Request, Script, Step};
use crate::hosts::stage::Stage;

/// Claude Code knows an approved key by its last 20 characters.
const KEY: &str = "dummy-key-for-a-mock";

pub struct Claude;

impl Driver for Claude {
    fn prepare(&self, stage: &Stage) {
        let state = json!({
            "hasCompletedOnboarding": true,
            "hasSeenAutoDefaultNudge": true,
            "customApiKeyResponses": {"approved": [KEY], "rejected": []},
            "projects": {stage.project.to_str().unwrap(): {"hasTrustDialogAccepted": true}},
        });
        stage.write("../.claude.json", state.to_string());
        let tools = ["Bash", "Monitor", "PowerShell", "Workflow"];
        let settings = json!({"permissions": {"allow": tools, "defaultMode": "default"}});
        stage.write("../.claude/settings.json", settings.to_string());
    }

    fn switch_hooks_off(&self, stage: &Stage) -> &'static str {
        let settings = r#"{"disableAllHooks": true}"#;
        stage.write(".claude/settings.local.json", settings);
        "disableAllHooks"
    }

    fn environment(&self, url: &str) -> Vec<(&'static str, String)> {
        vec![
            ("ANTHROPIC_API_KEY", KEY.into()),
            ("ANTHROPIC_BASE_URL", url.into()),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".into()),
        ]
    }

    fn permissions(&self) -> &'static [&'static str] {
        &[]
    }

    fn headless(&self, resume: bool) -> Vec<&'static str> {
        let mut args = vec!["-p", "--output-format", "stream-json", "--verbose"];
        args.extend(resume.then_some("--continue"));
        args
    }

    fn answer(&self, request: &Request, script: &mut Script) -> Reply {
        let body = &request.body;
        if request.path.contains("count_tokens") {
            return Reply::Json(json!({"input_tokens": 100}));
        }
        let step = if body["output_config"]["format"]["schema"]["properties"]["ok"].is_object() {
            Step::Say(script.judge.to_string())
        } else if body["tools"][0].is_null() {
            "A side question, such as a title.".into()
        } else if body["system"].to_string().contains("cc_is_subagent=true") {
            script.subagent.pop_front().unwrap_or("Finished.".into())
        } else {
            script.next(request)
        };
        Reply::Events(events(step, request))
    }
}

fn events(step: Step, request: &Request) -> Vec<Value> {
    let number = request.number;
    let call = |name: &str, input: Value| {
        let block =
            json!({"type": "tool_use", "id": format!("toolu_{number}"), "name": name, "input": {}});
        let delta = json!({"type": "input_json_delta", "partial_json": input.to_string()});
        (block, delta, "tool_use")
    };
    let (block, delta, stop_reason) = match step {
        Step::Say(text) => {
            let delta = json!({"type": "text_delta", "text": text});
            (json!({"type": "text", "text": ""}), delta, "end_turn")
        }
        Step::Shell(command) => call("Bash", json!({"command": command})),
        Step::Call(name, input) => call(name, input),
    };
    let usage = json!({"input_tokens": 100, "output_tokens": 10});
    let message = json!({
        "id": format!("msg_{number}"), "type": "message", "role": "assistant",
        "model": request.body["model"], "content": [], "stop_reason": null, "usage": usage,
    });
    vec![
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}
