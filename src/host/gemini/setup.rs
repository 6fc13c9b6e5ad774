//! Where Gemini CLI keeps hooks and skills.

use std::path::PathBuf;

use semver::Version;

use super::{Gemini, gates};
use crate::doctor::{Check, Installed};
use crate::host::setup::{
    HOOK_TIMEOUT, Handler, Places, Scope, Setup, Subscription, guarded_call, path_from_env,
};

const SUBSCRIPTIONS: &[Subscription] = &[
    Subscription::SESSION_START,
    Subscription::to("BeforeAgent"),
    Subscription::to_tools("BeforeTool", "run_shell_command"),
    Subscription::to("AfterAgent"),
];

/// The folder that holds `.gemini` and `.agents`.
fn base(places: &Places, scope: Scope) -> PathBuf {
    match scope {
        Scope::User => {
            path_from_env(Gemini.config_variable()).unwrap_or_else(|| places.home.clone())
        }
        Scope::Project => places.project.clone(),
    }
}

impl Setup for Gemini {
    fn name(&self) -> &'static str {
        "gemini"
    }

    fn title(&self) -> &'static str {
        "Gemini CLI"
    }

    fn tested_version(&self) -> Version {
        Version::new(0, 72, 0)
    }

    fn config_variable(&self) -> &'static str {
        "GEMINI_CLI_HOME"
    }

    fn config_folder(&self, places: &Places) -> PathBuf {
        base(places, Scope::User).join(".gemini")
    }

    fn hooks_file(&self, places: &Places, scope: Scope) -> PathBuf {
        base(places, scope).join(".gemini/settings.json")
    }

    fn allows_comments(&self) -> bool {
        true
    }

    fn skills_folder(&self, places: &Places, scope: Scope) -> PathBuf {
        base(places, scope).join(".agents/skills")
    }

    fn subscriptions(&self) -> &'static [Subscription] {
        SUBSCRIPTIONS
    }

    fn handler(&self, program: &str, subscription: &Subscription) -> Handler {
        Handler {
            name: Some("goalify".into()),
            // Gemini CLI expands `$NAME` anywhere in its settings. A `$` here is always inside
            // single quotes, where an empty pair parts it from the name.
            command: guarded_call(program, self.name(), subscription).replace('$', "$''"),
            timeout: Some(HOOK_TIMEOUT.as_secs() * 1000),
            ..Handler::default()
        }
    }

    fn approvals(&self, _: Scope) -> &'static [&'static str] {
        &["Trust the project's folder when Gemini CLI asks. No hook runs before that."]
    }

    fn gates(&self, places: &Places, installed: &[Installed]) -> Vec<Check> {
        gates::check(places, installed)
    }

    fn blind_spots(&self) -> &'static str {
        "policy from a server; trust given by an editor; flags; whether goal-hook exists inside --sandbox"
    }
}
