//! `goalify doctor`.

use anyhow::Result;
use serde_json::json;

use super::console::{self, BAD, BOLD, DIM, GOOD, WARN};
use super::install::named_or_found;
use crate::host::Host;
use crate::os::exit::Exit;
use crate::setup::Places;
use crate::setup::doctor::{self, Check, Diagnosis, Status};
use crate::text::{count, printable};

/// Check that goals will be enforced in this project, and say how to fix what is not so
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  goalify doctor                 Check every agent found
  goalify doctor --host codex    Check one

Exits 1 if there is a problem. It changes nothing.")]
pub struct Args {
    /// Which agent; may be repeated [default: every one found]
    #[arg(long)]
    host: Vec<Host>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let places = Places::here()?;
    let agent = doctor::unsupported_agent();
    let hosts = match named_or_found(&args.host, &places) {
        Err(_) if agent.is_some() => Vec::new().into_iter(),
        found => found?.into_iter(),
    };
    let diagnoses: Vec<_> = hosts.map(|host| doctor::diagnose(host, &places)).collect();
    let checks = diagnoses.iter().flat_map(|one| &one.checks).chain(&agent);
    let problems = checks.filter(|one| one.status == Status::Problem).count();
    if args.json {
        console::json(&json!({"ok": problems == 0, "agent": agent, "hosts": diagnoses}))?;
    } else {
        let mut parts: Vec<String> = diagnoses.iter().map(show).collect();
        parts.extend(
            agent
                .iter()
                .map(|check| format!("{BOLD}This agent{BOLD:#}\n{}", show_check(check))),
        );
        parts.push(match problems {
            0 => format!("{GOOD}No problem found.{GOOD:#}"),
            _ => format!("{BAD}{}.{BAD:#}", count(problems, "problem", "problems")),
        });
        console::result(parts.join("\n\n"))?;
    }
    Ok(Exit::unless_unmet(problems == 0))
}

fn show(diagnosis: &Diagnosis) -> String {
    let mut lines = vec![format!("{BOLD}{}{BOLD:#}", diagnosis.host.title())];
    lines.extend(diagnosis.checks.iter().map(show_check));
    let unseen = diagnosis.cannot_see;
    lines.push(format!("  {DIM}cannot see: {unseen}{DIM:#}"));
    lines.join("\n")
}

fn show_check(check: &Check) -> String {
    let (style, status) = match check.status {
        Status::Ok => (GOOD, "ok"),
        Status::Warning => (WARN, "warning"),
        Status::Problem => (BAD, "problem"),
    };
    let (topic, detail) = (check.topic.label(), printable(&check.detail));
    let line = format!("  {style}{status:<8}{style:#} {topic:<14} {detail}");
    match &check.fix {
        Some(fix) => format!("{line}\n{:26}{BOLD}fix:{BOLD:#} {fix}", ""),
        None => line,
    }
}
