//! `opencode run`.

use serde_json::Value;

use super::OpenCode;
use crate::host::headless::{Activity, Headless, failure, text};

impl Headless for OpenCode {
    fn arguments(&self) -> &'static [&'static str] {
        &["run", "--format", "json"]
    }

    fn refused_flags(&self) -> &'static [&'static str] {
        &[
            "--format",
            "--pure",
            "--attach",
            "--command",
            "--session",
            "-s",
            "--continue",
            "-c",
            "--fork",
        ]
    }

    fn permission_hint(&self) -> &'static str {
        "OpenCode ends the run at a call that its settings would ask about. To approve those, add: -- --auto"
    }

    fn resuming(&self, session: &str) -> Vec<String> {
        vec![format!("--session={session}")]
    }

    fn drops_blocks(&self) -> bool {
        true
    }

    fn activities(&self, line: &Value) -> Vec<Activity> {
        let part = &line["part"];
        let input = &part["state"]["input"];
        Vec::from_iter(match (line["type"].as_str(), part["tool"].as_str()) {
            // A call is printed only once it has ended, so this is the first sign of the model.
            (Some("step_start"), _) => {
                let session = text(&line["sessionID"]).map(Activity::Session);
                let begun = Activity::SaysMore(String::new());
                return session.into_iter().chain([begun]).collect();
            }
            (Some("text"), _) => text(&part["text"]).map(Activity::Says),
            (Some("tool_use"), Some("bash")) => text(&input["command"]).map(Activity::Runs),
            (Some("tool_use"), Some(tool)) => {
                Some(Activity::Uses(tool.into(), text(&input["filePath"])))
            }
            (Some("error"), _) => {
                let session = text(&line["sessionID"]).map(Activity::Session);
                let data = &line["error"]["data"];
                let failure = failure(&data["message"], &data["statusCode"]);
                return session.into_iter().chain(failure).collect();
            }
            _ => None,
        })
    }
}
