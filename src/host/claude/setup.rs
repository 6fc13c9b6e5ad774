//! Where Claude Code keeps hooks and skills.

use std::path::{Path, PathBuf};

use semver::Version;

use super::{Claude, gates};
use crate::doctor::{Check, Installed};
use crate::host::setup::{
    HOOK_TIMEOUT, Handler, Places, Scope, Setup, Subscription, guarded_call, path_from_env,
};
use crate::skill::Flavour;

const SUBSCRIPTIONS: &[Subscription] = &[
    Subscription::SESSION_START,
    Subscription::to("UserPromptSubmit"),
    Subscription::to_tools("PreToolUse", "Bash|CronCreate|ScheduleWakeup|SendMessage"),
    Subscription::to("Stop"),
];

impl Claude {
    fn folder(&self, places: &Places, scope: Scope) -> PathBuf {
        match scope {
            Scope::User => self.config_folder(places),
            Scope::Project => places.project.join(".claude"),
        }
    }
}

impl Setup for Claude {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn tested_version(&self) -> Version {
        Version::new(2, 1, 358)
    }

    fn config_variable(&self) -> &'static str {
        "CLAUDE_CONFIG_DIR"
    }

    fn config_folder(&self, places: &Places) -> PathBuf {
        path_from_env(self.config_variable()).unwrap_or_else(|| places.home.join(".claude"))
    }

    fn hooks_file(&self, places: &Places, scope: Scope) -> PathBuf {
        self.folder(places, scope).join("settings.json")
    }

    fn allows_bom(&self) -> bool {
        true
    }

    fn skills_folder(&self, places: &Places, scope: Scope) -> PathBuf {
        self.folder(places, scope).join("skills")
    }

    fn skill_flavour(&self) -> Flavour {
        Flavour::WithArgumentHint
    }

    fn subscriptions(&self) -> &'static [Subscription] {
        SUBSCRIPTIONS
    }

    fn handler(&self, program: &str, subscription: &Subscription) -> Handler {
        // Started directly, a missing program is an error at every event, though never a block.
        // That is right for the user's own copy, and too loud for a teammate who never had one.
        let (command, args) = if Path::new(program).is_absolute() {
            (program.into(), vec!["--host".into(), self.name().into()])
        } else {
            (guarded_call(program, self.name(), subscription), Vec::new())
        };
        Handler {
            command,
            args,
            timeout: Some(HOOK_TIMEOUT.as_secs()),
            ..Handler::default()
        }
    }

    fn approvals(&self, _: Scope) -> &'static [&'static str] {
        &["Trust the project's folder when Claude Code asks. No hook runs before that."]
    }

    fn has_plugin(&self, places: &Places) -> bool {
        gates::has_plugin(places)
    }

    fn gates(&self, places: &Places, _: &[Installed]) -> Vec<Check> {
        gates::check(places)
    }

    fn blind_spots(&self) -> &'static str {
        "policy from a server, the Windows registry or a macOS profile; --bare, --safe-mode and --settings"
    }
}
