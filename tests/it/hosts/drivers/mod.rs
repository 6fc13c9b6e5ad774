//! What differs between the hosts under test: their API, their settings and their flags.

mod chat;
mod claude;
pub mod codex;
mod copilot;
mod gemini;
mod opencode;

use goalify::host::Host;

use super::model::{Reply, Request, Script};
use super::stage::Stage;

pub trait Driver: Sync {
    /// Writes the settings of a user who has signed in and trusts the project.
    fn prepare(&self, stage: &Stage);

    /// Does what `goalify install` leaves for the user to do.
    fn approve_hooks(&self, _: &Stage) {}

    /// Switches hooks off, and returns the words that name the cause.
    fn switch_hooks_off(&self, stage: &Stage) -> &'static str;

    /// Points the host at the model, with a dummy key.
    fn environment(&self, url: &str) -> Vec<(&'static str, String)>;

    /// Flags that let the agent run shell commands.
    fn permissions(&self) -> &'static [&'static str];

    /// The arguments of a headless run, which reads its prompt from stdin.
    fn headless(&self, resume: bool) -> Vec<&'static str>;

    fn answer(&self, request: &Request, script: &mut Script) -> Reply;
}

pub fn of(host: Host) -> &'static dyn Driver {
    match host {
        Host::Claude => &claude::Claude,
        Host::Codex => &codex::Codex,
        Host::Gemini => &gemini::Gemini,
        Host::Copilot => &copilot::Copilot,
        Host::OpenCode => &opencode::OpenCode,
    }
}
