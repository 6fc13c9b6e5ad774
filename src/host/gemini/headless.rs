//! `gemini` with a prompt on stdin.

use serde_json::Value;

use super::Gemini;
use crate::host::headless::{Activity, Headless, Setback, failure, text};

impl Headless for Gemini {
    fn arguments(&self) -> &'static [&'static str] {
        &["--output-format", "stream-json"]
    }

    fn refused_flags(&self) -> &'static [&'static str] {
        &["--output-format", "-o", "--prompt", "-p"]
    }

    fn permission_hint(&self) -> &'static str {
        "Gemini CLI offers a headless agent no shell by default. To allow every tool, add: -- --approval-mode yolo"
    }

    fn resuming(&self, session: &str) -> Vec<String> {
        vec![format!("--resume={session}")]
    }

    /// It exits with the HTTP status, of which Unix keeps the last 8 bits.
    fn setback_of_exit(&self, code: i32) -> Option<Setback> {
        let is_it = |status: &i32| code == *status || code == status % 256;
        let status = [429, 500, 502, 503, 504].into_iter().find(is_it)?;
        Setback::of_status(status.into())
    }

    fn activities(&self, line: &Value) -> Vec<Activity> {
        let input = &line["parameters"];
        Vec::from_iter(match (line["type"].as_str(), line["tool_name"].as_str()) {
            (Some("init"), _) => text(&line["session_id"]).map(Activity::Session),
            (Some("message"), _) if line["role"] == "assistant" => {
                text(&line["content"]).map(Activity::SaysMore)
            }
            (Some("tool_use"), Some("run_shell_command")) => {
                text(&input["command"]).map(Activity::Runs)
            }
            (Some("tool_use"), Some(tool)) => {
                Some(Activity::Uses(tool.into(), text(&input["file_path"])))
            }
            (Some("result"), _) => return failure(&line["error"]["message"], &Value::Null),
            _ => None,
        })
    }
}
