//! OpenCode, with a provider of the OpenAI-compatible kind.

use serde_json::json;

use super::{Driver, chat};
use crate::hosts::model::{Reply, Request, Script};
use crate::hosts::stage::Stage;

pub struct OpenCode;

impl Driver for OpenCode {
    fn prepare(&self, stage: &Stage) {
        let provider = json!({
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": format!("{}/v1", stage.model.url), "apiKey": "dummy"},
            "models": {"scripted": {"tool_call": true, "limit": {"context": 200_000, "output": 8000}}},
        });
        let settings = json!({
            "autoupdate": false, "share": "disabled", "enabled_providers": ["mock"],
            "model": "mock/scripted", "small_model": "mock/scripted", "provider": {"mock": provider},
        });
        stage.write("../.config/opencode/opencode.json", settings.to_string());
    }

    fn switch_hooks_off(&self, stage: &Stage) -> &'static str {
        stage.set("OPENCODE_PURE", "1");
        "OPENCODE_PURE"
    }

    fn environment(&self, _: &str) -> Vec<(&'static str, String)> {
        vec![
            ("OPENCODE_DISABLE_AUTOUPDATE", "1".into()),
            ("OPENCODE_DISABLE_MODELS_FETCH", "1".into()),
            ("OPENCODE_DISABLE_LSP_DOWNLOAD", "1".into()),
            ("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1".into()),
            // The host would try to download its plugin package into each settings folder.
            ("npm_config_offline", "true".into()),
        ]
    }

    fn permissions(&self) -> &'static [&'static str] {
        &["--auto"]
    }

    fn headless(&self, resume: bool) -> Vec<&'static str> {
        let mut args = [&["run", "--format=json"], self.permissions()].concat();
        args.extend(resume.then_some("--continue"));
        args
    }

    fn answer(&self, request: &Request, script: &mut Script) -> Reply {
        chat::answer(request, script)
    }
}
