//! What goalify must know about a host in order to install into it and check the result.

mod claude;
mod codex;
mod gemini;

use std::path::{Path, PathBuf};
use std::time::Duration;

use semver::Version;
use serde::Deserialize;

use super::doctor::{Check, Installed};
use super::{Places, Scope};
use crate::host::Host;
use crate::skill::Flavour;
use crate::text::shell_word;

pub const HOOK_PROGRAM: &str = "goal-hook";

/// A little more than the hook's own time budget.
pub const HOOK_TIMEOUT: Duration = Duration::from_secs(30);

pub fn of(host: Host) -> &'static dyn Setup {
    match host {
        Host::Claude => &claude::Claude,
        Host::Codex => &codex::Codex,
        Host::Gemini => &gemini::Gemini,
    }
}

pub trait Setup {
    fn host(&self) -> Host;

    /// The version that the tests run against.
    fn tested_version(&self) -> Version;

    /// The environment variable that moves the user's settings.
    fn config_variable(&self) -> &'static str;

    /// The folder of the user's own settings.
    fn config_folder(&self, places: &Places) -> PathBuf;

    /// The JSON file whose `hooks` key lists the hooks.
    fn hooks_file(&self, places: &Places, scope: Scope) -> PathBuf;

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

    /// The entry that runs `program`, which is an absolute path or a name to find on PATH.
    /// It must not block the host when the program is gone.
    fn handler(&self, program: &str, subscription: &Subscription) -> Handler;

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
    pub fn hook_program(&self, host: &str) -> Option<String> {
        let words = if self.args.is_empty() {
            shlex::split(&self.command)?
        } else {
            [std::slice::from_ref(&self.command), &self.args].concat()
        };
        let call = words.windows(3).find(|call| {
            Path::new(&call[0]).file_stem() == Some(HOOK_PROGRAM.as_ref())
                && call[1] == "--host"
                && call[2].trim_end_matches(';') == host
        })?;
        Some(call[0].clone())
    }
}

/// A shell line that becomes `program` if it exists, using shell built-ins only.
///
/// A bare call would exit 127 without it, which Gemini CLI reads as "block" for ever. Its absence
/// is reported once a session, so a teammate without goalify is told but not nagged.
pub fn guarded_call(program: &str, host: &str, subscription: &Subscription) -> String {
    let word = shell_word(program);
    let exists = if Path::new(program).is_absolute() {
        format!("test -x {word}")
    } else {
        format!("command -v {word} >/dev/null")
    };
    let otherwise = if subscription.event == Subscription::SESSION_START.event {
        "echo 'goalify: goal-hook was not found, so goals are not enforced' >&2; exit 1"
    } else {
        "exit 0"
    };
    format!("{exists} && exec {word} --host {host}; {otherwise}")
}
