//! `copilot` with a prompt on stdin.

use serde_json::Value;

use super::Copilot;
use crate::host::headless::{Activity, Headless, failure, text};

impl Headless for Copilot {
    fn arguments(&self) -> &'static [&'static str] {
        &["--output-format", "json"]
    }

    fn refused_flags(&self) -> &'static [&'static str] {
        &[
            "--output-format",
            "--prompt",
            "-p",
            "--interactive",
            "-i",
            "--acp",
            "--connect",
            "--session-id",
            "--continue",
            "--resume",
            "-r",
        ]
    }

    fn permission_hint(&self) -> &'static str {
        "Copilot CLI will deny any command that writes. To allow every tool, add: -- --allow-all-tools"
    }

    fn resuming(&self, session: &str) -> Vec<String> {
        vec![format!("--session-id={session}")]
    }

    fn drops_blocks(&self) -> bool {
        true
    }

    fn announces_its_session(&self) -> bool {
        false
    }

    fn activities(&self, line: &Value) -> Vec<Activity> {
        let data = &line["data"];
        let input = &data["arguments"];
        Vec::from_iter(match (line["type"].as_str(), data["toolName"].as_str()) {
            (Some("assistant.message"), _) => {
                let words = text(&data["content"]).filter(|words| !words.is_empty());
                // A reply outside any turn is the hook's: the reason why it refused the prompt.
                match data["turnId"].is_null() {
                    true => words.map(Activity::Complaint),
                    false => words.map(Activity::Says),
                }
            }
            (Some("tool.execution_start"), Some("bash" | "powershell")) => {
                text(&input["command"]).map(Activity::Runs)
            }
            (Some("tool.execution_start"), Some(tool)) => {
                Some(Activity::Uses(tool.into(), text(&input["path"])))
            }
            (Some("session.error"), _) => return failure(&data["message"], &data["statusCode"]),
            (Some("session.warning"), _) => text(&data["message"]).map(Activity::Complaint),
            _ => None,
        })
    }
}
