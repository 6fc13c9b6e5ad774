//! Where Codex keeps hooks and skills.

use std::path::PathBuf;

use semver::Version;

use super::{Codex, gates};
use crate::doctor::{Check, Installed};
use crate::host::setup::{
    HOOK_TIMEOUT, Handler, Places, Scope, Setup, Subscription, guarded_call, path_from_env,
};

const SUBSCRIPTIONS: &[Subscription] = &[
    Subscription::SESSION_START,
    Subscription::to("UserPromptSubmit"),
    Subscription::to("PreToolUse"),
    Subscription::to("Stop"),
];

const TRUST_HOOKS: &str = "Start `codex` and trust the goal-hook entries when it asks, or under /hooks. Until then `codex exec` skips them without a word.";
const TRUST_PROJECT: &str =
    "Trust the project's folder when Codex asks. It ignores a project's hooks before that.";

impl Setup for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn title(&self) -> &'static str {
        "Codex"
    }

    fn tested_version(&self) -> Version {
        Version::new(0, 177, 4)
    }

    fn config_variable(&self) -> &'static str {
        "CODEX_HOME"
    }

    fn config_folder(&self, places: &Places) -> PathBuf {
        path_from_env(self.config_variable()).unwrap_or_else(|| places.home.join(".codex"))
    }

    fn hooks_file(&self, places: &Places, scope: Scope) -> PathBuf {
        match scope {
            Scope::User => self.config_folder(places).join("hooks.json"),
            Scope::Project => places.project.join(".codex/hooks.json"),
        }
    }

    fn skills_folder(&self, places: &Places, scope: Scope) -> PathBuf {
        let config = self.config_folder(places);
        match scope {
            // Someone who moved CODEX_HOME wants this Codex kept apart from the others.
            Scope::User if config != places.home.join(".codex") => config.join("skills"),
            Scope::User => places.home.join(".agents/skills"),
            Scope::Project => places.project.join(".agents/skills"),
        }
    }

    fn subscriptions(&self) -> &'static [Subscription] {
        SUBSCRIPTIONS
    }

    /// Codex's trust covers this text, so any change to it makes every user approve again.
    fn handler(&self, program: &str, subscription: &Subscription) -> Handler {
        Handler {
            command: guarded_call(program, self.name(), subscription),
            timeout: Some(HOOK_TIMEOUT.as_secs()),
            ..Handler::default()
        }
    }

    fn approvals(&self, scope: Scope) -> &'static [&'static str] {
        match scope {
            Scope::User => &[TRUST_HOOKS],
            Scope::Project => &[TRUST_PROJECT, TRUST_HOOKS],
        }
    }

    fn after_hooks_moved(&self) -> Option<&'static str> {
        Some(
            "Codex trusts a hook by its place in the list, and yours have moved up. Trust them again under /hooks.",
        )
    }

    fn gates(&self, places: &Places, installed: &[Installed]) -> Vec<Check> {
        gates::check(places, installed)
    }

    fn blind_spots(&self) -> &'static str {
        "policy from a server or a macOS profile; profiles and flags; the PATH that Codex's daemon was started with"
    }
}
