//! Where Claude Code keeps hooks and skills, and the settings that keep it from running a hook.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use semver::Version;
use serde::Deserialize;

use super::{HOOK_TIMEOUT, Handler, Setup, Subscription};
use crate::host::Host;
use crate::project::Repository;
use crate::setup::doctor::layers::{Layers, files_in};
use crate::setup::doctor::{Check, Installed, Topic};
use crate::setup::{Places, Scope, path_from_env};
use crate::skill::Flavour;

pub struct Claude;

const HOME_VARIABLE: &str = "CLAUDE_CONFIG_DIR";

const SUBSCRIPTIONS: &[Subscription] = &[
    Subscription::SESSION_START,
    Subscription::to("UserPromptSubmit"),
    Subscription::to_tools(
        "PreToolUse",
        "Bash|PowerShell|Monitor|CronCreate|ScheduleWakeup|SendMessage",
    ),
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
    fn host(&self) -> Host {
        Host::Claude
    }

    fn tested_version(&self) -> Version {
        Version::new(2, 1, 358)
    }

    fn folder_variables(&self) -> &'static [&'static str] {
        &[HOME_VARIABLE]
    }

    fn config_folder(&self, places: &Places) -> PathBuf {
        path_from_env(HOME_VARIABLE).unwrap_or_else(|| places.home.join(".claude"))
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

    fn handler(&self, program: &str, line: String) -> Handler {
        // Started directly, a missing program is an error at every event, though never a block.
        // That is right for the user's own copy, and too loud for a teammate who never had one.
        let (command, args) = if Path::new(program).is_absolute() {
            (
                program.into(),
                vec!["--host".into(), self.host().name().into()],
            )
        } else {
            (line, Vec::new())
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
        has_plugin(places)
    }

    fn gates(&self, places: &Places, _: &[Installed]) -> Vec<Check> {
        gates(places)
    }

    fn blind_spots(&self) -> &'static str {
        "policy from a server, the Windows registry or a macOS profile; --bare, --safe-mode and --settings; the Agent SDK's options"
    }
}

const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

fn gates(places: &Places) -> Vec<Check> {
    let settings = settings(places);
    let rules = settings.strings("/permissions/allow");
    let commands = rules.filter_map(|(file, rule)| {
        let (tool, command) = rule.split_once('(')?;
        matches!(tool, "Bash" | "PowerShell").then_some((file, command))
    });
    let checks = [
        hooks_allowed(&settings),
        trust(places),
        Check::permissions(commands),
    ];
    settings.faults.into_iter().chain(checks).collect()
}

fn has_plugin(places: &Places) -> bool {
    let settings = settings(places);
    let lists = settings.all("/enabledPlugins");
    let plugins = lists.filter_map(|(_, list)| list.as_object()).flatten();
    let last_word: HashMap<_, _> = plugins.collect();
    let mut plugins = last_word.into_iter();
    plugins.any(|(name, enabled)| name.starts_with("goalify@") && *enabled == true)
}

fn settings(places: &Places) -> Layers {
    let managed = Path::new(MANAGED_FOLDER);
    let mut files = Vec::from(Scope::ALL.map(|scope| Claude.hooks_file(places, scope)));
    files.push(places.project.join(".claude/settings.local.json"));
    files.push(managed.join("managed-settings.json"));
    files.extend(files_in(&managed.join("managed-settings.d"), "json"));
    Layers::read(&Claude, files)
}

fn hooks_allowed(settings: &Layers) -> Check {
    let is_managed = |file: &Path| file.starts_with(MANAGED_FOLDER);
    let ask = "ask your administrator to allow goal-hook";
    let switches = settings.all("/allowManagedHooksOnly");
    let managed_only = switches.filter(|(file, _)| is_managed(file)).last();
    if let Some(file) = settings.sets("/disableAllHooks", true) {
        let fix = if is_managed(file) { ask } else { "remove it" };
        Check::hooks_off("disableAllHooks", file, fix)
    } else if let Some((file, _)) = managed_only.filter(|(_, on)| **on == true) {
        Check::hooks_off("allowManagedHooksOnly", file, ask)
    } else {
        Check::hooks_allowed()
    }
}

/// The part of `.claude.json` that records trust. The rest can run to many megabytes.
#[derive(Default, Deserialize)]
struct State {
    projects: HashMap<PathBuf, Project>,
}

#[derive(Deserialize)]
struct Project {
    #[serde(default, rename = "hasTrustDialogAccepted")]
    trusted: bool,
}

fn trust(places: &Places) -> Check {
    let folder = path_from_env(HOME_VARIABLE).unwrap_or_else(|| places.home.clone());
    let bytes = std::fs::read(folder.join(".claude.json")).unwrap_or_default();
    let state: State = serde_json::from_slice(&bytes).unwrap_or_default();
    let project = &places.project;
    // Trust is inherited from the folders above, but not into a repository.
    let repository = Repository::around(project);
    let inside = |one: &&Path| {
        repository
            .as_ref()
            .is_none_or(|it| one.starts_with(&it.top))
    };
    let main_checkout = repository.as_ref().and_then(|it| it.common_dir.parent());
    let mut folders = project.ancestors().filter(inside).chain(main_checkout);
    if folders.any(|folder| state.projects.get(folder).is_some_and(|one| one.trusted)) {
        return Check::trusted(project);
    }
    let detail = format!(
        "{} is not trusted yet, so an interactive run stops to ask",
        project.display()
    );
    let fix = "start `claude` there once and accept";
    Check::warning(Topic::WorkspaceTrust, detail, fix)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::setup::doctor::Status;

    #[test]
    fn only_an_administrator_can_allow_managed_hooks_only() {
        let status = |file: PathBuf| {
            let files = vec![(file, json!({"allowManagedHooksOnly": true}))];
            let faults = Vec::new();
            hooks_allowed(&Layers { files, faults }).status
        };
        let managed = Path::new(MANAGED_FOLDER).join("managed-settings.json");
        assert_eq!(status(managed), Status::Problem);
        assert_eq!(status("/home/dev/settings.json".into()), Status::Ok);
    }
}
