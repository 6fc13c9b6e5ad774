//! Where OpenCode keeps plugins and skills, and the variables that keep it from loading a plugin.

use std::path::PathBuf;

use semver::Version;

use super::{Setup, Subscription};
use crate::host::{Host, opencode};
use crate::setup::doctor::{Check, Installed, Topic};
use crate::setup::{Places, Scope, path_from_env};

pub struct OpenCode;

impl Setup for OpenCode {
    fn host(&self) -> Host {
        Host::OpenCode
    }

    fn tested_version(&self) -> Version {
        Version::new(1, 19, 5)
    }

    fn folder_variables(&self) -> &'static [&'static str] {
        &[
            "XDG_CONFIG_HOME",
            "XDG_DATA_HOME",
            "XDG_STATE_HOME",
            "XDG_CACHE_HOME",
            "TMPDIR",
        ]
    }

    fn config_folder(&self, places: &Places) -> PathBuf {
        let base = path_from_env("XDG_CONFIG_HOME").unwrap_or_else(|| places.home.join(".config"));
        base.join("opencode")
    }

    fn hooks_file(&self, places: &Places, scope: Scope) -> PathBuf {
        let folder = match scope {
            Scope::User => self.config_folder(places),
            Scope::Project => places.project.join(".opencode"),
        };
        folder.join("plugins/goalify.js")
    }

    fn script(&self) -> Option<&'static str> {
        Some(opencode::PLUGIN)
    }

    fn skills_folder(&self, places: &Places, scope: Scope) -> PathBuf {
        match scope {
            Scope::User => places.home.join(".agents/skills"),
            Scope::Project => places.project.join(".agents/skills"),
        }
    }

    /// The script chooses its own events.
    fn subscriptions(&self) -> &'static [Subscription] {
        &[]
    }

    fn approvals(&self, _: Scope) -> &'static [&'static str] {
        &[]
    }

    fn gates(&self, places: &Places, _: &[Installed]) -> Vec<Check> {
        let mut switches = vec!["OPENCODE_PURE"];
        if !self.hooks_file(places, Scope::User).exists() {
            switches.push("OPENCODE_DISABLE_PROJECT_CONFIG");
        }
        let is_on = |variable: &&str| {
            std::env::var(variable).is_ok_and(|on| on == "1" || on.eq_ignore_ascii_case("true"))
        };
        vec![match switches.into_iter().find(is_on) {
            Some(variable) => {
                let detail = format!("{variable} keeps the plugin from loading");
                Check::problem(Topic::HooksAllowed, detail, "unset it")
            }
            None => Check::hooks_allowed(),
        }]
    }

    fn blind_spots(&self) -> &'static str {
        "--pure; the plugins of a server reached with --attach; standing permissions"
    }
}
