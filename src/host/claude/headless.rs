//! `claude -p`.

use serde_json::Value;

use super::Claude;
use crate::host::headless::{Activity, Headless, text};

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

    fn activities(&self, line: &Value) -> Vec<Activity> {
        let one = match line["type"].as_str() {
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

fn block(block: &Value) -> Option<Activity> {
    let input = &block["input"];
    match block["name"].as_str() {
        Some("Bash" | "PowerShell") => text(&input["command"]).map(Activity::Runs),
        Some(tool) => Some(Activity::Uses(tool.into(), text(&input["file_path"]))),
        None => text(&block["text"]).map(Activity::Says),
    }
}
