//! Where Gemini CLI keeps hooks and skills, and the settings that keep it from running a hook.

use std::path::{Path, PathBuf};

use semver::Version;

use super::{HOOK_TIMEOUT, Handler, Setup, Subscription};
use crate::host::Host;
use crate::host::powershell::Dialect;
use crate::os::path::real;
use crate::setup::doctor::layers::{Layers, files_in, strings};
use crate::setup::doctor::{Check, Installed, Topic};
use crate::setup::{Places, Scope, path_from_env};

pub struct Gemini;

const HOME_VARIABLE: &str = "GEMINI_CLI_HOME";

const SUBSCRIPTIONS: &[Subscription] = &[
    Subscription::SESSION_START,
    Subscription::to("BeforeAgent"),
    Subscription::to_tools("BeforeTool", "run_shell_command"),
    Subscription::to("AfterAgent"),
];

/// The folder that holds `.gemini` and `.agents`.
fn base(places: &Places, scope: Scope) -> PathBuf {
    match scope {
        Scope::User => path_from_env(HOME_VARIABLE).unwrap_or_else(|| places.home.clone()),
        Scope::Project => places.project.clone(),
    }
}

impl Setup for Gemini {
    fn host(&self) -> Host {
        Host::Gemini
    }

    fn tested_version(&self) -> Version {
        Version::new(0, 72, 0)
    }

    fn folder_variables(&self) -> &'static [&'static str] {
        &[HOME_VARIABLE]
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

    fn handler(&self, _: &str, line: String) -> Handler {
        Handler {
            name: Some("goalify".into()),
            // Gemini CLI expands `$NAME` anywhere in its settings. A `$` here is always inside
            // single quotes, where in a POSIX shell an empty pair parts it from the name.
            command: match Dialect::NATIVE {
                Dialect::Posix => line.replace('$', "$''"),
                Dialect::PowerShell => line,
            },
            timeout: Some(HOOK_TIMEOUT.as_secs() * 1000),
            ..Handler::default()
        }
    }

    fn approvals(&self, _: Scope) -> &'static [&'static str] {
        &["Trust the project's folder when Gemini CLI asks. No hook runs before that."]
    }

    fn gates(&self, places: &Places, installed: &[Installed]) -> Vec<Check> {
        gates(places, installed)
    }

    fn blind_spots(&self) -> &'static str {
        "policy from a server; trust given by an editor; flags; whether goal-hook exists inside --sandbox"
    }
}

const SYSTEM_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/GeminiCli"
} else if cfg!(windows) {
    r"C:\ProgramData\gemini-cli"
} else {
    "/etc/gemini-cli"
};

fn gates(places: &Places, installed: &[Installed]) -> Vec<Check> {
    let system = |variable, name| {
        path_from_env(variable).unwrap_or_else(|| Path::new(SYSTEM_FOLDER).join(name))
    };
    let files = [
        system("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "system-defaults.json"),
        Gemini.hooks_file(places, Scope::User),
        Gemini.hooks_file(places, Scope::Project),
        system("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "settings.json"),
    ];
    let settings = Layers::read(&Gemini, files);
    let checks = [
        hooks_allowed(&settings, installed),
        trust(&settings, places),
        permissions(&settings, places),
    ];
    settings.faults.into_iter().chain(checks).collect()
}

fn hooks_allowed(settings: &Layers, installed: &[Installed]) -> Check {
    let is_ours = |name: &str| {
        let mut handlers = installed.iter().map(|one| &one.entry.handler);
        handlers.any(|handler| handler.name.as_ref().unwrap_or(&handler.command) == name)
    };
    let mut disabled = settings.strings("/hooksConfig/disabled");
    if let Some(file) = settings.sets("/hooksConfig/enabled", false) {
        Check::hooks_off("hooksConfig.enabled", file, "remove it")
    } else if let Some((file, _)) = disabled.find(|(_, name)| is_ours(name)) {
        Check::hooks_off("hooksConfig.disabled", file, "take goalify off that list")
    } else {
        Check::hooks_allowed()
    }
}

fn trust(settings: &Layers, places: &Places) -> Check {
    // A project cannot vouch for itself.
    let own = Gemini.hooks_file(places, Scope::Project);
    let switches = settings.all("/security/folderTrust/enabled");
    let switch = switches.filter(|(file, _)| *file != own).last();
    if switch.is_some_and(|(_, enabled)| *enabled == false)
        || std::env::var("GEMINI_CLI_TRUST_WORKSPACE").is_ok_and(|value| value == "true")
        || is_listed_as_trusted(places)
    {
        return Check::trusted(&places.project);
    }
    let detail = format!(
        "{} is not trusted, so no hook runs and a headless run is refused",
        places.project.display()
    );
    let fix = "start `gemini` there once and trust the folder";
    Check::problem(Topic::WorkspaceTrust, detail, fix)
}

/// Of the rules that reach the project, the one with the longest path decides.
fn is_listed_as_trusted(places: &Places) -> bool {
    let file = path_from_env("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
        .unwrap_or_else(|| Gemini.config_folder(places).join("trustedFolders.json"));
    let list = Layers::read(&Gemini, [file]);
    let rules = list.all("").filter_map(|(_, all)| all.as_object());
    let reaching = rules.flatten().filter(|(path, level)| {
        let mut folder = PathBuf::from(path);
        if *level == "TRUST_PARENT" {
            folder.pop();
        }
        real(&places.project).starts_with(real(&folder))
    });
    let nearest = reaching.max_by_key(|(path, _)| path.len());
    nearest.is_some_and(|(_, level)| level != "DO_NOT_TRUST")
}

fn permissions(settings: &Layers, places: &Places) -> Check {
    let tools = settings.strings("/tools/allowed");
    let listed =
        tools.filter_map(|(file, tool)| Some((file, tool.strip_prefix("run_shell_command(")?)));
    let folders = [Gemini.config_folder(places), places.project.join(".gemini")];
    let files = folders.map(|folder| files_in(&folder.join("policies"), "toml"));
    let policies = Layers::read(&Gemini, files.concat());
    let granted = policies.all("/rule").flat_map(|(file, rules)| {
        let rules = rules.as_array().into_iter().flatten();
        let allowing = rules.filter(|rule| rule["decision"] == "allow");
        let prefixes = allowing.flat_map(|rule| strings(&rule["commandPrefix"]));
        prefixes.map(move |prefix| (file, prefix))
    });
    Check::permissions(listed.chain(granted))
}
