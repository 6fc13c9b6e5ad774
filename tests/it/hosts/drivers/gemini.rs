//! Gemini CLI, and the Gemini API.

use serde_json::{Value, json};

use super::Driver;
use crate::hosts::model::{Reply, Request, Script, Step};
use crate::hosts::stage::Stage;

pub struct Gemini;

impl Driver for Gemini {
    fn prepare(&self, stage: &Stage) {
        let settings = json!({
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": false},
            "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
        });
        stage.write("../.gemini/settings.json", settings.to_string());
        let trusted = json!({stage.project.to_str().unwrap(): "TRUST_FOLDER"});
        stage.write("../.gemini/trustedFolders.json", trusted.to_string());
    }

    fn switch_hooks_off(&self, stage: &Stage) -> &'static str {
        let settings = r#"{"hooksConfig": {"enabled": false}}"#;
        stage.write(".gemini/settings.json", settings);
        "hooksConfig.enabled"
    }

    fn environment(&self, url: &str) -> Vec<(&'static str, String)> {
        vec![
            ("GEMINI_API_KEY", "dummy".into()),
            ("GOOGLE_GEMINI_BASE_URL", url.into()),
        ]
    }

    fn permissions(&self) -> &'static [&'static str] {
        &["--approval-mode", "yolo"]
    }

    fn headless(&self, resume: bool) -> Vec<&'static str> {
        let resume: &[&str] = if resume { &["--resume=latest"] } else { &[] };
        [&["--output-format=stream-json"], self.permissions(), resume].concat()
    }

    fn answer(&self, request: &Request, script: &mut Script) -> Reply {
        if request.path.contains(":countTokens") {
            Reply::Json(json!({"totalTokens": 100}))
        } else if request.path.contains(":streamGenerateContent") {
            Reply::Events(vec![response(script.next(request))])
        } else {
            // The host's side questions: which model to use, and whether the agent is looping.
            let answers = json!({
                "complexity_reasoning": "-", "complexity_score": 10,
                "unproductive_state_analysis": "-", "unproductive_state_confidence": 0,
            });
            Reply::Json(response(Step::Say(answers.to_string())))
        }
    }
}

fn response(step: Step) -> Value {
    let call = |name: &str, args: Value| json!({"functionCall": {"name": name, "args": args}});
    let part = match step {
        Step::Say(text) => json!({"text": text}),
        Step::Shell(command) => call("run_shell_command", json!({"command": command})),
        Step::Call(name, args) => call(name, args),
    };
    json!({
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
    })
}
