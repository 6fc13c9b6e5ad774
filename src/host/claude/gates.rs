//! The settings that keep Claude Code from running a hook.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Claude;
use crate::doctor::layers::{Layers, files_in};
use crate::doctor::{Check, Topic};
use crate::host::setup::{Places, Scope, Setup, path_from_env};
use crate::project::Repository;

const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

pub fn check(places: &Places) -> Vec<Check> {
    let settings = settings(places);
    let rules = settings.strings("/permissions/allow");
    let commands = rules.filter_map(|(file, rule)| Some((file, rule.strip_prefix("Bash(")?)));
    let checks = [
        hooks_allowed(&settings),
        trust(places),
        Check::permissions(commands),
    ];
    settings.faults.into_iter().chain(checks).collect()
}

pub fn has_plugin(places: &Places) -> bool {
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
    let folder = path_from_env(Claude.config_variable()).unwrap_or_else(|| places.home.clone());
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
    use crate::doctor::Status;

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
