//! `codex exec`.

use serde_json::Value;

use super::Codex;
use crate::host::headless::{Activity, Headless, Setback, text};

impl Headless for Codex {
    fn arguments(&self) -> &'static [&'static str] {
        &["exec", "--json"]
    }

    fn refused_flags(&self) -> &'static [&'static str] {
        &["--ephemeral", "--cloud", "--json"]
    }

    fn permission_hint(&self) -> &'static str {
        "Codex may be read-only here. To let it edit the project, add: -- --sandbox workspace-write"
    }

    fn resuming(&self, session: &str) -> Vec<String> {
        vec!["resume".to_owned(), session.to_owned()]
    }

    fn activities(&self, line: &Value) -> Vec<Activity> {
        let item = &line["item"];
        Vec::from_iter(match (line["type"].as_str(), item["type"].as_str()) {
            (Some("thread.started"), _) => text(&line["thread_id"]).map(Activity::Session),
            (Some("item.started"), Some("command_execution")) => {
                text(&item["command"]).map(|command| Activity::Runs(without_shell(command)))
            }
            (Some("item.completed"), Some("agent_message")) => {
                text(&item["text"]).map(Activity::Says)
            }
            (Some("item.completed"), Some("file_change")) => {
                let file = text(&item["changes"][0]["path"]);
                Some(Activity::Uses("apply_patch".into(), file))
            }
            (Some("error"), _) => text(&line["message"]).map(Activity::Complaint),
            // It has no status, and gives a limit's reset only as a local time of day.
            (Some("turn.failed"), _) => (line["error"]["message"].as_str())
                .and_then(Setback::of_message)
                .map(Activity::Setback),
            _ => None,
        })
    }
}

/// `/bin/bash -lc 'npm test'` as `npm test`.
fn without_shell(command: String) -> String {
    match shlex::split(&command).as_deref() {
        Some([_, flag, script]) if flag == "-lc" || flag == "-c" => script.clone(),
        _ => command,
    }
}
