//! Where Codex keeps hooks and skills, and the settings that keep it from running a hook.

use std::path::{Path, PathBuf};

use semver::Version;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Setup, Subscription, shared_skills};
use crate::host::Host;
use crate::os::path::real;
use crate::project::Repository;
use crate::setup::doctor::layers::{Layers, files_in};
use crate::setup::doctor::{Check, Installed, Topic, uncovered};
use crate::setup::install::files;
use crate::setup::{Places, Scope, path_from_env};

pub struct Codex;

const HOME_VARIABLE: &str = "CODEX_HOME";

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
    fn host(&self) -> Host {
        Host::Codex
    }

    fn tested_version(&self) -> Version {
        Version::new(0, 177, 4)
    }

    fn folder_variables(&self) -> &'static [&'static str] {
        &[HOME_VARIABLE]
    }

    fn config_folder(&self, places: &Places) -> PathBuf {
        path_from_env(HOME_VARIABLE).unwrap_or_else(|| places.home.join(".codex"))
    }

    fn hooks_file(&self, places: &Places, scope: Scope) -> PathBuf {
        match scope {
            Scope::User => self.config_folder(places).join("hooks.json"),
            Scope::Project => places.project.join(".codex/hooks.json"),
        }
    }

    fn skills_folder(&self, places: &Places, scope: Scope) -> PathBuf {
        shared_skills(self, ".codex", places, scope)
    }

    fn subscriptions(&self) -> &'static [Subscription] {
        SUBSCRIPTIONS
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
        gates(places, installed)
    }

    fn blind_spots(&self) -> &'static str {
        "policy from a server or a macOS profile; profiles and flags; the PATH that Codex's daemon was started with"
    }
}

const SYSTEM_CONFIG: &str = "/etc/codex/config.toml";
const REQUIREMENTS: &str = "/etc/codex/requirements.toml";
const DEFAULT_TIMEOUT: u64 = 600;

fn gates(places: &Places, installed: &[Installed]) -> Vec<Check> {
    let home = Codex.config_folder(places);
    let user = Layers::read(&Codex, [home.join("config.toml")]);
    let trusted = is_trusted(&user, &places.project);
    let mut files = vec![SYSTEM_CONFIG.into(), home.join("config.toml")];
    files.extend(trusted.then(|| places.project.join(".codex/config.toml")));
    files.push(REQUIREMENTS.into());
    let config = Layers::read(&Codex, files);

    let mut checks = config.faults.clone();
    checks.push(hooks_allowed(&config));
    if !installed.is_empty() {
        checks.push(hook_trust(&user, installed));
    }
    checks.push(project_trust(&places.project, trusted, installed));
    checks.push(permissions([home, places.project.join(".codex")]));
    checks
}

fn hooks_allowed(config: &Layers) -> Check {
    let managed_only = config.sets("/allow_managed_hooks_only", true);
    if let Some(file) = config.sets("/features/hooks", false) {
        Check::hooks_off("features.hooks", file, "remove it")
    } else if let Some(file) = managed_only.filter(|file| *file == Path::new(REQUIREMENTS)) {
        let fix = "ask your administrator to allow goal-hook";
        Check::hooks_off("allow_managed_hooks_only", file, fix)
    } else {
        Check::hooks_allowed()
    }
}

fn is_trusted(user: &Layers, project: &Path) -> bool {
    let repository = Repository::around(project);
    let tops = repository
        .iter()
        .map(|one| [Some(&*one.top), one.common_dir.parent()]);
    let mut folders = [project].into_iter().chain(tops.flatten().flatten());
    let level = folders.find_map(|folder| {
        let (_, projects) = user.all("/projects").next()?;
        projects.get(folder.to_str()?)?.get("trust_level")
    });
    level.is_some_and(|level| level == "trusted")
}

fn project_trust(project: &Path, trusted: bool, installed: &[Installed]) -> Check {
    let fix = "start `codex` there once and trust the folder";
    let untrusted = |effect| format!("{} is not trusted, so {effect}", project.display());
    if trusted {
        Check::trusted(project)
    } else if !installed.is_empty() && installed.iter().all(|one| one.scope == Scope::Project) {
        let detail = untrusted("its hooks are ignored");
        Check::problem(Topic::WorkspaceTrust, detail, fix)
    } else {
        let detail = untrusted("`codex exec` cannot write there without --sandbox");
        Check::warning(Topic::WorkspaceTrust, detail, fix)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Trust {
    Trusted,
    Unreviewed,
    Modified,
    Disabled,
}

fn hook_trust(user: &Layers, installed: &[Installed]) -> Check {
    let with = |wanted| {
        installed
            .iter()
            .filter(move |one| trust(user, one) == wanted)
    };
    let absent = uncovered(&Codex, installed.iter());
    let mut skipped = uncovered(&Codex, with(Trust::Trusted));
    skipped.retain(|event| !absent.contains(event));
    let why = if skipped.is_empty() {
        return Check::ok(Topic::HookTrust, "you have trusted goal-hook");
    } else if with(Trust::Disabled).next().is_some() {
        "is switched off"
    } else if with(Trust::Modified).next().is_some() {
        "has changed since you trusted it"
    } else {
        "is not trusted"
    };
    let events = skipped.join(", ");
    Check::problem(
        Topic::HookTrust,
        format!("goal-hook {why}, so Codex silently skips it for {events}"),
        "start `codex`, open /hooks, and trust and enable each goal-hook entry",
    )
}

/// Reads `[hooks.state."FILE:EVENT:GROUP:INDEX"]`.
fn trust(user: &Layers, hook: &Installed) -> Trust {
    let (group, index) = hook.entry.position;
    let suffix = format!(":{}:{group}:{index}", event_key(hook));
    let names_file = |file: &str| real(Path::new(file)) == real(&hook.file);
    let tables = user.all("/hooks/state");
    let mut states = tables.filter_map(|(_, all)| all.as_object()).flatten();
    let state = states.find(|(key, _)| key.strip_suffix(&suffix).is_some_and(names_file));
    let state = state.map_or(&Value::Null, |(_, state)| state);
    match state["trusted_hash"].as_str() {
        _ if state["enabled"] == false => Trust::Disabled,
        Some(trusted) if trusted == definition_hash(hook) => Trust::Trusted,
        Some(_) => Trust::Modified,
        None => Trust::Unreviewed,
    }
}

/// `PreToolUse` as `pre_tool_use`.
fn event_key(hook: &Installed) -> String {
    let mut key = String::new();
    for letter in hook.entry.subscription.event.chars() {
        if letter.is_uppercase() && !key.is_empty() {
            key.push('_');
        }
        key.push(letter.to_ascii_lowercase());
    }
    key
}

/// What Codex calls a hook's current hash: of its definition, as JSON with sorted keys.
///
/// `codex app-server` would tell us, but it takes a process and writes to CODEX_HOME.
/// A test against the real Codex keeps the two in step.
fn definition_hash(hook: &Installed) -> String {
    let handler = &hook.entry.handler;
    let timeout = handler.timeout.unwrap_or(DEFAULT_TIMEOUT);
    let mut definition = json!({
        "event_name": event_key(hook),
        "hooks": [{"type": "command", "command": handler.command, "timeout": timeout, "async": false}],
    });
    if let Some(matcher) = &hook.entry.matcher {
        definition["matcher"] = matcher.as_str().into();
    }
    if let Some(message) = &handler.status_message {
        definition["hooks"][0]["statusMessage"] = message.as_str().into();
    }
    definition.sort_all_objects();
    let digest = Sha256::digest(definition.to_string());
    let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{hex}")
}

/// Reads each `prefix_rule(pattern = […], decision = "allow")`.
fn permissions(folders: [PathBuf; 2]) -> Check {
    let paths = folders.map(|folder| files_in(&folder.join("rules"), "rules"));
    let texts: Vec<_> = (paths.iter().flatten())
        .filter_map(|path| Some((path.as_path(), files::read(path).ok()??)))
        .collect();
    Check::permissions(texts.iter().flat_map(|(path, text)| {
        let rules = text.split("prefix_rule(").skip(1);
        rules.filter_map(|rule| Some((*path, allowed_pattern(rule)?)))
    }))
}

fn allowed_pattern(rule: &str) -> Option<&str> {
    let restricts = rule.split_once("decision").is_some_and(|(_, rest)| {
        let value = rest.trim_start_matches([' ', '=', '"', '\'']);
        !value.starts_with("allow")
    });
    let (pattern, _) = rule.split_once("pattern")?.1.split_once(']')?;
    (!restricts).then_some(pattern)
}
