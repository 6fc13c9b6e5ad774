//! `goalify install` and `goalify uninstall`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::console::{self, BOLD, DIM, GOOD, WARN};
use crate::host::Host;
use crate::host::caller::WITHOUT_HOOKS;
use crate::os::exit::Exit;
use crate::setup::install::files::{Change, real};
use crate::setup::install::{Fate, Part, Plan, Report};
use crate::setup::{Places, Scope, programs};
use crate::text::{count, printable};

pub const INSTALL_EXAMPLES: &str = "Examples:
  goalify install                    For you, in every agent found
  goalify install --host codex       In one agent
  goalify install --project          In this repository's settings, to commit
  goalify install --dry-run          Show the diff and change nothing";

pub const UNINSTALL_EXAMPLES: &str = "Examples:
  goalify uninstall                  From your settings, in every agent
  goalify uninstall --project        From this repository's settings";

#[derive(clap::Args)]
pub struct Args {
    /// Which agent; may be repeated [default: every one found]
    #[arg(long)]
    host: Vec<Host>,
    /// Use this project's shared settings instead of your own
    #[arg(long)]
    project: bool,
    /// Show the changes and make none; with --json, the diff has the skill's text too
    #[arg(long)]
    dry_run: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn scope(&self) -> Scope {
        if self.project {
            Scope::Project
        } else {
            Scope::User
        }
    }
}

/// The hosts named with `--host`, or else those on this machine.
pub fn named_or_found(named: &[Host], places: &Places) -> Result<Vec<Host>> {
    let hosts = named_or(named, programs::hosts(places));
    let names = Host::ALL.map(|host| host.name()).join("|");
    ensure!(
        !hosts.is_empty(),
        "found no supported agent on this machine; install one, or name it with --host {names}. \
         With any other agent, {WITHOUT_HOOKS}"
    );
    Ok(hosts)
}

fn named_or(named: &[Host], default: Vec<Host>) -> Vec<Host> {
    let once_each = Host::ALL.into_iter().filter(|host| named.contains(host));
    if named.is_empty() {
        default
    } else {
        once_each.collect()
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let places = Places::here()?;
    let hosts = named_or_found(&args.host, &places)?;
    let mut plan = Plan::new(&places, args.scope())?;
    let reports = hosts.into_iter().map(|host| plan.install(host));
    let reports = reports.collect::<Result<Vec<_>>>()?;
    finish(&args, plan, &reports)?;
    if !args.json && !args.dry_run {
        console::remark("\nThen `goalify doctor` checks the set-up.");
    }
    Ok(Exit::Success)
}

pub fn undo(args: Args) -> Result<Exit> {
    let places = Places::here()?;
    let mut plan = Plan::new(&places, args.scope())?;
    let reports = plan.uninstall(&named_or(&args.host, Host::ALL.into()))?;
    finish(&args, plan, &reports)?;
    Ok(Exit::Success)
}

fn finish(args: &Args, plan: Plan, reports: &[Report]) -> Result<()> {
    let diff = args.dry_run.then(|| preview(&plan, reports, args.json));
    if !args.dry_run {
        plan.apply()?;
    }
    if args.json {
        return console::json(&json!({
            "scope": args.scope(), "dry_run": args.dry_run, "hosts": reports, "diff": diff,
        }));
    }
    match diff {
        Some(diff) if diff.is_empty() => console::remark("Nothing would change."),
        Some(diff) => {
            console::result(printable(diff.replace("\r\n", "\n").trim_end()))?;
            console::remark("\nThis was a dry run: nothing has changed.");
        }
        None => {
            let worth_showing = reports.iter().filter(|one| has_news(one, reports));
            let shown: Vec<String> = worth_showing.map(show).collect();
            console::result(match shown.is_empty() {
                true => "goalify is not installed, so nothing has changed.".to_owned(),
                false => shown.join("\n"),
            })?;
        }
    }
    Ok(())
}

/// The settings come first. The skill's text would bury them, so a person gets a line for each file.
fn preview(plan: &Plan, reports: &[Report], is_whole: bool) -> String {
    let folders: Vec<_> = reports.iter().map(|one| real(&one.skill.path)).collect();
    let (skill, settings): (Vec<_>, Vec<_>) = (plan.changes.iter())
        .partition(|(path, _)| folders.iter().any(|folder| path.starts_with(folder)));
    let diff = |(path, change): (&PathBuf, &Change)| change.diff(path);
    let line = |(path, change): (&PathBuf, &Change)| match &change.after {
        Some(text) => {
            let lines = count(text.lines().count(), "line", "lines");
            format!("Would write the skill file {} ({lines})\n", path.display())
        }
        None => format!("Would remove the skill file {}\n", path.display()),
    };
    let skill = (skill.into_iter()).map(|file| if is_whole { diff(file) } else { line(file) });
    settings.into_iter().map(diff).chain(skill).collect()
}

/// A host that never had our hooks is left out, unless only it can tell of a skill or a next step.
fn has_news(report: &Report, all: &[Report]) -> bool {
    let had_hooks = |one: &Report| one.hooks.outcome != Fate::Absent;
    let tells_of_this_skill = |one: &Report| had_hooks(one) && one.skill.path == report.skill.path;
    had_hooks(report)
        || !report.next.is_empty()
        || (report.skill.outcome != Fate::Absent && !all.iter().any(tells_of_this_skill))
}

fn show(report: &Report) -> String {
    let mut lines = vec![
        format!("{BOLD}{}{BOLD:#}", report.host.title()),
        show_part("hooks", &report.hooks),
        show_part("skill", &report.skill),
    ];
    let steps = report.next.iter();
    lines.extend(steps.map(|step| format!("  {WARN}to do{WARN:#}  {step}")));
    lines.join("\n")
}

fn show_part(what: &str, part: &Part) -> String {
    let kept;
    let (style, words) = match part.outcome {
        Fate::Installed => (GOOD, "installed in"),
        Fate::UpToDate => (GOOD, "up to date in"),
        Fate::Removed => (GOOD, "removed from"),
        Fate::Absent => (DIM, "not in"),
        Fate::Shared { with } => {
            kept = format!("kept, since {} still reads it from", with.title());
            (DIM, kept.as_str())
        }
        Fate::Foreign => (WARN, "left alone, as someone else wrote or edited"),
    };
    let path = part.path.to_string_lossy();
    format!("  {what}  {style}{words}{style:#} {}", printable(&path))
}
