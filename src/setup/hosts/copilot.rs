//! Where Copilot CLI keeps hooks and skills, and the settings that keep it from running a hook.

use std::path::{Path, PathBuf};

use semver::Version;

use super::{Setup, Subscription, shared_skills};
use crate::host::{Host, copilot};
use crate::os::path::real;
use crate::setup::doctor::layers::Layers;
use crate::setup::doctor::{Check, Installed, Topic};
use crate::setup::{Places, Scope};

pub struct Copilot;

const SUBSCRIPTIONS: &[Subscription] = &[
    Subscription::SESSION_START,
    Subscription::to("UserPromptSubmit"),
    Subscription::to_tools("PreToolUse", "Bash|PowerShell|powershell"),
    Subscription::to("Stop"),
];

/// The project's settings that the host reads, Claude Code's among them.
const PROJECT_SETTINGS: [&str; 4] = [
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
];

impl Setup for Copilot {
    fn host(&self) -> Host {
        Host::Copilot
    }

    fn tested_version(&self) -> Version {
        Version::new(1, 0, 102)
    }

    fn folder_variables(&self) -> &'static [&'static str] {
        &[copilot::HOME_VARIABLE]
    }

    fn config_folder(&self, places: &Places) -> PathBuf {
        copilot::folder(&places.home)
    }

    fn hooks_file(&self, places: &Places, scope: Scope) -> PathBuf {
        match scope {
            Scope::User => self.config_folder(places).join("hooks/goalify.json"),
            Scope::Project => places.project.join(".github/hooks/goalify.json"),
        }
    }

    fn allows_comments(&self) -> bool {
        true
    }

    fn skills_folder(&self, places: &Places, scope: Scope) -> PathBuf {
        shared_skills(self, ".copilot", places, scope)
    }

    fn subscriptions(&self) -> &'static [Subscription] {
        SUBSCRIPTIONS
    }

    fn approvals(&self, scope: Scope) -> &'static [&'static str] {
        match scope {
            Scope::User => &[],
            Scope::Project => &[
                "Trust the project's folder when Copilot CLI asks. It ignores a project's hooks before that.",
            ],
        }
    }

    fn gates(&self, places: &Places, installed: &[Installed]) -> Vec<Check> {
        let settings = Layers::read(self, PROJECT_SETTINGS.map(|file| places.project.join(file)));
        let allowed = match settings.sets("/disableAllHooks", true) {
            Some(file) => Check::hooks_off("disableAllHooks", file, "remove it"),
            None => Check::hooks_allowed(),
        };
        // The user's own hooks run in any folder.
        let needs_trust =
            !installed.is_empty() && installed.iter().all(|one| one.scope == Scope::Project);
        let trust = needs_trust.then(|| trust(places));
        settings
            .faults
            .into_iter()
            .chain([allowed])
            .chain(trust)
            .collect()
    }

    fn blind_spots(&self) -> &'static str {
        "policy from a server or an administrator; flags; standing permissions"
    }
}

fn trust(places: &Places) -> Check {
    let config = Layers::read(
        &Copilot,
        [Copilot.config_folder(places).join("config.json")],
    );
    let project = real(&places.project);
    let mut folders = config.strings("/trustedFolders");
    if folders.any(|(_, folder)| project.starts_with(real(Path::new(folder)))) {
        return Check::trusted(&project);
    }
    let detail = format!(
        "{} is not trusted, so its hooks are ignored",
        project.display()
    );
    let fix = "start `copilot` there once and trust the folder";
    Check::problem(Topic::WorkspaceTrust, detail, fix)
}
