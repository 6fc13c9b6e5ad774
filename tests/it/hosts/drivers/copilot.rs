//! Copilot CLI in its offline mode, which needs no account.

use serde_json::json;

use super::{Driver, chat};
use crate::hosts::model::{Reply, Request, Script};
use crate::hosts::stage::Stage;

/// The host unpacks 235 MB of itself, so all tests share one copy.
const UNPACKED: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/copilot");

pub struct Copilot;

impl Driver for Copilot {
    fn prepare(&self, stage: &Stage) {
        let settings = json!({"autoUpdate": false, "banner": "never"});
        stage.write("../.copilot/settings.json", settings.to_string());
        let config = json!({"trustedFolders": [stage.project]});
        stage.write("../.copilot/config.json", config.to_string());
    }

    fn switch_hooks_off(&self, stage: &Stage) -> &'static str {
        stage.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
        "disableAllHooks"
    }

    fn environment(&self, url: &str) -> Vec<(&'static str, String)> {
        vec![
            ("COPILOT_OFFLINE", "true".into()),
            ("COPILOT_AUTO_UPDATE", "false".into()),
            ("COPILOT_MODEL", "scripted".into()),
            ("COPILOT_PROVIDER_API_KEY", "dummy".into()),
            ("COPILOT_PROVIDER_BASE_URL", format!("{url}/v1")),
            ("COPILOT_PKG_CACHE_HOME", UNPACKED.into()),
        ]
    }

    fn permissions(&self) -> &'static [&'static str] {
        &["--allow-all"]
    }

    fn headless(&self, resume: bool) -> Vec<&'static str> {
        let mut args = [&["--output-format=json"], self.permissions()].concat();
        args.extend(resume.then_some("--continue"));
        args
    }

    fn answer(&self, request: &Request, script: &mut Script) -> Reply {
        chat::answer(request, script)
    }
}
