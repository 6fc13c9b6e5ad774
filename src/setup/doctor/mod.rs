//! Why goals would not be enforced: what is installed, and which of a host's gates are closed.
//!
//! It reads files and changes none. Each host lists its own gates, in [`Setup::gates`].

mod check;
pub mod layers;
mod version;

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use check::{Check, Status, Topic};

use crate::check::bash;
use crate::goal::Home;
use crate::goal::config::Config;
use crate::host::Host;
use crate::host::caller::{Caller, WITHOUT_HOOKS};
use crate::setup::hosts::{self, HOOK_PROGRAM, Setup, Subscription};
use crate::setup::install::settings::{Entry, Settings};
use crate::setup::install::{files, script};
use crate::setup::{Places, Scope, programs};
use crate::skill;

const NOT_INSTALLED: &str = "goal-hook is not installed";

/// An entry that runs the hook, and the settings file that holds it.
pub struct Installed {
    pub file: PathBuf,
    pub scope: Scope,
    pub entry: Entry,
}

#[derive(Serialize)]
pub struct Diagnosis {
    pub host: Host,
    pub checks: Vec<Check>,
    pub cannot_see: &'static str,
}

/// Everything about one host. Starts it once, to ask its version.
pub fn diagnose(host: Host, places: &Places) -> Diagnosis {
    let setup = hosts::of(host);
    let mut checks = vec![
        version::check(setup),
        goalify_on_path(),
        skill(setup, places),
    ];
    checks.extend(missing_bash());
    checks.extend(invalid_config(places));
    checks.extend(Survey::of(setup, places).checks);
    Diagnosis {
        host,
        checks,
        cannot_see: setup.blind_spots(),
    }
}

/// The problem, if an agent that goalify does not support is running this command.
pub fn unsupported_agent() -> Option<Check> {
    match Caller::of_this_command()? {
        Caller::Host(_) => None,
        Caller::Unsupported(agent) => Some(Check::problem(
            Topic::Agent,
            agent.not_enforced(),
            WITHOUT_HOOKS,
        )),
    }
}

/// Something that would stop a run, or let it go unchecked.
#[derive(Serialize)]
pub struct ClosedGate {
    /// `None` if it concerns them all.
    pub host: Option<Host>,
    #[serde(flatten)]
    pub check: Check,
}

impl fmt::Display for ClosedGate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(host) = self.host {
            write!(f, "{}: ", host.title())?;
        }
        f.write_str(&self.check.detail)?;
        let mut fix = self.check.fix.iter();
        fix.try_for_each(|fix| write!(f, "; {fix}"))
    }
}

/// The closed gates of the hosts that goalify is installed in, for a run in this project.
/// Reads a few files and starts no process.
pub fn closed_gates(project_root: &Path) -> Vec<ClosedGate> {
    let Ok(places) = Places::of_project(project_root) else {
        return Vec::new();
    };
    let hosts = programs::hosts(&places).into_iter();
    let mut surveys: Vec<_> = hosts
        .map(|host| (host, Survey::of(hosts::of(host), &places)))
        .collect();
    let unsupported = unsupported_agent().map(|check| ClosedGate { host: None, check });
    let mut gates = Vec::from_iter(unsupported);
    if surveys.iter().any(|(_, survey)| survey.is_installed) {
        // An agent can load the skill from the folder of another host, with no hook of its own.
        let caller = Caller::of_this_command();
        surveys.retain(|(host, survey)| survey.is_installed || caller == Some(Caller::Host(*host)));
    } else {
        let detail = "goal-hook is not installed in any agent, so nothing enforces the checks";
        let check = Check::problem(Topic::Hook, detail, "run `goalify install`");
        gates.push(ClosedGate { host: None, check });
        for (_, survey) in &mut surveys {
            survey.checks.retain(|one| one.topic != Topic::Hook);
        }
    }
    gates.extend(surveys.into_iter().flat_map(|(host, one)| one.closed(host)));
    gates
}

/// The closed gates of one host, installed or not.
pub fn closed_gates_of(host: Host, places: &Places) -> Vec<ClosedGate> {
    Survey::of(hosts::of(host), places).closed(host).collect()
}

/// What a host's files say.
struct Survey {
    is_installed: bool,
    checks: Vec<Check>,
}

impl Survey {
    fn of(setup: &dyn Setup, places: &Places) -> Self {
        if let Some(source) = setup.script() {
            let found = script_check(setup, source, places);
            let is_installed = found.is_some();
            let absent = || Check::problem(Topic::Hook, NOT_INSTALLED, run_install(setup));
            let mut checks = vec![found.unwrap_or_else(absent)];
            checks.extend(setup.gates(places, &[]));
            return Self {
                is_installed,
                checks,
            };
        }
        let (installed, mut checks) = read_hooks(setup, places);
        let plugin = setup.has_plugin(places);
        if checks.is_empty() || plugin || !installed.is_empty() {
            checks.push(hook(setup, &installed, plugin));
        }
        for gate in setup.gates(places, &installed) {
            // A broken file may be both the list of hooks and a layer of settings.
            if !checks.contains(&gate) {
                checks.push(gate);
            }
        }
        Self {
            is_installed: plugin || !installed.is_empty(),
            checks,
        }
    }

    /// An untrusted folder counts even where it is only a warning: the host stops to ask.
    fn closed(self, host: Host) -> impl Iterator<Item = ClosedGate> {
        let checks = self.checks.into_iter().filter(|check| match check.status {
            Status::Problem => true,
            Status::Warning => check.topic == Topic::WorkspaceTrust,
            Status::Ok => false,
        });
        let host = Some(host);
        checks.map(move |check| ClosedGate { host, check })
    }
}

/// The hook's entries in both scopes, and a problem for each file that cannot be read.
fn read_hooks(setup: &dyn Setup, places: &Places) -> (Vec<Installed>, Vec<Check>) {
    let (mut installed, mut faults) = (Vec::new(), Vec::new());
    for scope in Scope::ALL {
        let file = setup.hooks_file(places, scope);
        if scope == Scope::Project && file == setup.hooks_file(places, Scope::User) {
            continue;
        }
        let text = files::read(&file).map(Option::unwrap_or_default);
        match text.and_then(|text| Settings::parse(setup, &file, &text)) {
            Ok(settings) if settings.has_harmful_bom() => faults.push(Check::problem(
                Topic::Settings,
                format!("{} starts with a byte order mark", file.display()),
                "the host cannot read that; save it as plain UTF-8",
            )),
            Ok(settings) => installed.extend(settings.entries().into_iter().map(|entry| {
                let file = file.clone();
                Installed { file, scope, entry }
            })),
            Err(error) => faults.push(layers::unreadable(&error)),
        }
    }
    (installed, faults)
}

/// The events that none of these entries is for.
pub fn uncovered<'a>(
    setup: &dyn Setup,
    entries: impl Iterator<Item = &'a Installed> + Clone,
) -> Vec<&'static str> {
    let is_covered = |event| {
        let mut entries = entries.clone();
        entries.any(|one| one.entry.subscription.event == event)
    };
    let events = setup
        .subscriptions()
        .iter()
        .map(|Subscription { event, .. }| *event);
    events.filter(|event| !is_covered(*event)).collect()
}

fn run_install(setup: &dyn Setup) -> String {
    format!("run `goalify install --host {}`", setup.host().name())
}

fn hook(setup: &dyn Setup, installed: &[Installed], plugin: bool) -> Check {
    let install = run_install(setup);
    let problem = |detail: String| Check::problem(Topic::Hook, detail, &install);
    let exists = |one: &&Installed| programs::find(&one.entry.program).is_some();
    let missing = uncovered(setup, installed.iter().filter(exists));
    let wanted_time = setup.handler(HOOK_PROGRAM, String::new()).timeout;
    let is_hurried = |one: &&Installed| {
        let time = one.entry.handler.timeout;
        time.is_some() && time < wanted_time
    };
    if plugin && programs::find(HOOK_PROGRAM).is_some() {
        Check::ok(Topic::Hook, "installed as a plugin")
    } else if let Some(one) = installed.iter().find(is_hurried) {
        let (event, file) = (one.entry.subscription.event, one.file.display());
        problem(format!("the {event} time-out in {file} is too short"))
    } else if let (Some(one), []) = (installed.iter().find(exists), &missing[..]) {
        Check::ok(Topic::Hook, format!("installed in {}", one.file.display()))
    } else if let Some(one) = installed.iter().find(|one| !exists(one)) {
        let (file, program) = (one.file.display(), &one.entry.program);
        problem(format!("{file} runs {program}, which cannot be found"))
    } else if plugin {
        problem("the plugin runs goal-hook, which is not on PATH".into())
    } else if installed.is_empty() {
        problem(NOT_INSTALLED.into())
    } else {
        problem(format!("goal-hook is not run for {}", missing.join(", ")))
    }
}

/// About the script that the host loads first. `None` if there is none.
fn script_check(setup: &dyn Setup, source: &str, places: &Places) -> Option<Check> {
    let files = Scope::ALL.map(|scope| setup.hooks_file(places, scope));
    let (file, text, program) = files.iter().find_map(|file| {
        let text = files::read(file).ok()??;
        script::program(&text).map(|program| (file.display(), text, program))
    })?;
    Some(if programs::find(&program).is_none() {
        let detail = format!("{file} runs {program}, which cannot be found");
        Check::problem(Topic::Hook, detail, run_install(setup))
    } else if !script::is_same(&text, &script::render(source, &program)) {
        let detail = format!("{file} is not the plugin of this version of goalify");
        Check::warning(Topic::Hook, detail, run_install(setup))
    } else {
        Check::ok(Topic::Hook, format!("installed in {file}"))
    })
}

fn goalify_on_path() -> Check {
    match programs::find("goalify") {
        Some(path) => Check::ok(Topic::Programs, format!("goalify is {}", path.display())),
        None => Check::problem(
            Topic::Programs,
            "goalify is not on PATH, so the agent cannot run `goalify verify`",
            "add its folder to PATH in your shell's profile",
        ),
    }
}

fn missing_bash() -> Option<Check> {
    let found = bash::program().and_then(|bash| programs::find(bash.to_str()?));
    let (detail, fix) = bash::NOT_FOUND.split_once("; ")?;
    found
        .is_none()
        .then(|| Check::problem(Topic::Programs, detail, fix))
}

fn invalid_config(places: &Places) -> Option<Check> {
    let error = Config::load(&Home::find().ok()?.0, &places.project).err()?;
    let detail = format!("no goal can start: {error:#}");
    let fix = "correct that file, or delete it";
    Some(Check::problem(Topic::Settings, detail, fix))
}

fn skill(setup: &dyn Setup, places: &Places) -> Check {
    let folders = Scope::ALL.map(|scope| setup.skills_folder(places, scope).join(skill::NAME));
    let install = run_install(setup);
    match folders.iter().find(|one| one.join(skill::ENTRY).exists()) {
        Some(folder) if skill::is_generated(folder) => {
            Check::ok(Topic::Skill, format!("installed in {}", folder.display()))
        }
        _ if setup.has_plugin(places) => Check::ok(Topic::Skill, "installed as a plugin"),
        Some(folder) => Check::warning(
            Topic::Skill,
            format!("{} is a different skill", folder.display()),
            format!("move it away, then {install}"),
        ),
        None => Check::warning(Topic::Skill, "the skill is not installed", install),
    }
}
