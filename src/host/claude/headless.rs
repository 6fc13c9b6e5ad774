//! `claude -p`.

use serde_json::Value;

use super::Claude;
use crate::host::headless::{Activity, Headless, Setback, failure, text};
use crate::os::moment::Moment;

impl Headless for Claude {
    fn arguments(&self) -> &'static [&'static str] {
        &["-p", "--output-format", "stream-json", "--verbose"]
    }

    fn refused_flags(&self) -> &'static [&'static str] {
        &[
            "--bare",
            "--safe-mode",
            "--no-session-persistence",
            "--output-format",
            "--input-format",
        ]
    }

    fn permission_hint(&self) -> &'static str {
        "Claude Code will refuse whatever it would have asked you about. To allow more, add for example: -- --permission-mode acceptEdits --allowedTools Bash"
    }

    fn resuming(&self, session: &str) -> Vec<String> {
        vec![format!("--resume={session}")]
    }

    fn activities(&self, line: &Value) -> Vec<Activity> {
        let one = match line["type"].as_str() {
            Some("assistant") if line["is_api_error_message"] == true => return api_error(line),
            Some("assistant") => {
                let blocks = line["message"]["content"].as_array().into_iter().flatten();
                return blocks.filter_map(block).collect();
            }
            Some("system") if line["subtype"] == "init" => {
                text(&line["session_id"]).map(Activity::Session)
            }
            // With no turn taken, the result is the reason why the prompt was refused.
            Some("result") if line["num_turns"] == 0 => {
                text(&line["result"]).map(Activity::Complaint)
            }
            Some("result") => text(&line["errors"][0]).map(Activity::Complaint),
            _ => None,
        };
        Vec::from_iter(one)
    }
}

/// It comes as a message of the assistant's. A subscription's limit has the time of its reset.
fn api_error(line: &Value) -> Vec<Activity> {
    let message = &line["message"]["content"][0]["text"];
    let mut activities = failure(message, &line["api_error_status"]);
    let reset = line["api_error_params"]["rate_limit_info"]["resetsAt"].as_i64();
    let reset = reset.map(|seconds| Moment::from_millis(seconds.saturating_mul(1000)));
    activities.extend(reset.map(|reset| Activity::Setback(Setback::UsageLimit(Some(reset)))));
    activities
}

fn block(block: &Value) -> Option<Activity> {
    let input = &block["input"];
    match block["name"].as_str() {
        Some("Bash" | "PowerShell") => text(&input["command"]).map(Activity::Runs),
        Some(tool) => Some(Activity::Uses(tool.into(), text(&input["file_path"]))),
        None => text(&block["text"]).map(Activity::Says),
    }
}
