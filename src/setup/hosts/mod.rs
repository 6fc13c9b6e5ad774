//! What goalify must know about a host in order to install into it and check the result.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod opencode;

use std::path::{Path, PathBuf};
use std::time::Duration;

use semver::Version;
use serde::Deserialize;

use super::call;
use super::doctor::{Check, Installed};
use super::{Places, Scope};
use crate::host::Host;
use crate::skill::Flavour;

pub const HOOK_PROGRAM: &str = "goal-hook";

/// A little more than the hook's own time budget.
pub const HOOK_TIMEOUT: Duration = Duration::from_secs(30);

pub fn of(host: Host) -> &'static dyn Setup {
    match host {
        Host::Claude => &claude::Claude,
        Host::Codex => &codex::Codex,
        Host::Gemini => &gemini::Gemini,
        Host::Copilot => &copilot::Copilot,
        Host::OpenCode => &opencode::OpenCode,
    }
}

/// The folder of skills for a host that reads the shared `.agents/skills` beside its own.
/// A user who has moved its settings from `usual` wants it kept apart from other hosts.
fn shared_skills(setup: &dyn Setup, usual: &str, places: &Places, scope: Scope) -> PathBuf {
    let config = setup.config_folder(places);
    match scope {
        Scope::User if config != places.home.join(usual) => config.join("skills"),
        Scope::User => places.home.join(".agents/skills"),
        Scope::Project => places.project.join(".agents/skills"),
    }
}

pub trait Setup {
    fn host(&self) -> Host;

    /// The version that the tests run against.
    fn tested_version(&self) -> Version;

    /// The environment variables that move the folders which the host writes to as it starts.
    fn folder_variables(&self) -> &'static [&'static str];

    /// The folder of the user's own settings.
    fn config_folder(&self, places: &Places) -> PathBuf;

    /// The JSON file whose `hooks` key lists the hooks, or the place for [`Self::script`].
    fn hooks_file(&self, places: &Places, scope: Scope) -> PathBuf;

    /// For a host with no command hooks, the JavaScript that runs the program named by `HOOK`.
    fn script(&self) -> Option<&'static str> {
        None
    }

    /// Whether the host can read that file with comments in it.
    fn allows_comments(&self) -> bool {
        false
    }

    /// Whether it can read that file with a byte order mark at the start.
    fn allows_bom(&self) -> bool {
        false
    }

    fn skills_folder(&self, places: &Places, scope: Scope) -> PathBuf;

    fn skill_flavour(&self) -> Flavour {
        Flavour::Portable
    }

    fn subscriptions(&self) -> &'static [Subscription];

    /// The entry that runs `program`, which `line` does from a shell.
    fn handler(&self, _program: &str, line: String) -> Handler {
        Handler {
            command: line,
            timeout: Some(HOOK_TIMEOUT.as_secs()),
            ..Handler::default()
        }
    }

    /// What the user must still approve in the host. goalify approves nothing itself.
    fn approvals(&self, scope: Scope) -> &'static [&'static str];

    /// What the user must do when removing our hooks has moved theirs up the list.
    fn after_hooks_moved(&self) -> Option<&'static str> {
        None
    }

    /// Whether a plugin supplies the hooks and the skill.
    fn has_plugin(&self, _: &Places) -> bool {
        false
    }

    /// The host's own switches, trust and permissions, read from its files.
    fn gates(&self, places: &Places, installed: &[Installed]) -> Vec<Check>;

    /// What can turn hooks off without showing in those files.
    fn blind_spots(&self) -> &'static str;
}

/// An event that the hook is called for.
pub struct Subscription {
    pub event: &'static str,
    /// Which tools, for an event about tools. `None` is all of them.
    pub matcher: Option<&'static str>,
}

impl Subscription {
    pub const SESSION_START: Self = Self::to("SessionStart");

    pub const fn to(event: &'static str) -> Self {
        Self {
            event,
            matcher: None,
        }
    }

    pub const fn to_tools(event: &'static str, matcher: &'static str) -> Self {
        Self {
            event,
            matcher: Some(matcher),
        }
    }
}

/// One command hook in a settings file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Handler {
    pub name: Option<String>,
    pub command: String,
    /// With arguments, the host starts the command without a shell.
    pub args: Vec<String>,
    /// In the host's unit.
    pub timeout: Option<u64>,
    pub status_message: Option<String>,
}

impl Handler {
    /// The `goal-hook` that this runs for `host`, however the user has wrapped it.
    pub fn hook_program(&self, host: Host) -> Option<String> {
        if let Some(program) = call::powershell_program(&self.command, host) {
            return Some(program);
        }
        let words = if self.args.is_empty() {
            shlex::split(&self.command)?
        } else {
            [std::slice::from_ref(&self.command), &self.args].concat()
        };
        let call = words.windows(3).find(|call| {
            Path::new(&call[0]).file_stem() == Some(HOOK_PROGRAM.as_ref())
                && call[1] == "--host"
                && call[2].trim_end_matches(';') == host.name()
        })?;
        Some(call[0].clone())
    }
}
