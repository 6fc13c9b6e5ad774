//! `goalify verify`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::console::{self, BAD, GOOD};
use super::report_file::ReportFile;
use crate::brief::Check;
use crate::exit::Exit;
use crate::process::{Interrupted, catch_interrupts, was_interrupted};
use crate::project::{BriefFile, real};
use crate::seal::distinct_checks;
use crate::text::one_line;
use crate::tree::{Tree, relative};
use crate::verify::{CheckResult, DEFAULT_TIMEOUT, Logs, Packet, Runner, junit};

/// Run a brief's checks and print the packet
///
/// Each check runs from the project root under bash with pipefail, a closed
/// stdin and a time-out (1,800 s, or the brief's `timeout`). Exits 0 if all pass,
/// and 1 if any fails or the brief has none.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  goalify verify .goal/fix.md
  goalify verify .goal/fix.md --junit checks.xml")]
pub struct Args {
    /// The brief, or - for standard input
    brief: PathBuf,
    /// Run in this project root instead of the brief's own
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// The brief that BRIEF is a copy of, which is left out of the fingerprint in its place
    #[arg(long, value_name = "FILE", hide = true)]
    copy_of: Option<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let cwd = super::cwd()?;
    let mut file = BriefFile::open_even_if_done(&args.brief, &cwd)?;
    if let Some(root) = &args.root {
        file.root = real(&cwd.join(root));
    }
    file.ensure_root_exists()?;
    let report_file = |path| ReportFile::new("--junit", path);
    let report = args.junit.as_deref().map(report_file).transpose()?;
    let original = args.copy_of.as_ref().or(file.path.as_ref());
    let scan = || Tree::scan(&file.root, original.map(PathBuf::as_path));
    let before = scan()?;
    let checks = distinct_checks(&file.brief.criteria);
    let logs = match checks.is_empty() {
        true => Logs::default(),
        false => Logs::create(),
    };
    let results = run_checks(&file, &checks, &logs)?;
    // The report is written first, so that one inside the project is part of the fingerprint.
    if let Some(report) = report {
        let xml = junit(&file.source.name, &file.brief.criteria, &results)?;
        report
            .write(&xml)
            .context("cannot write the JUnit report")?;
    }
    let logs = logs.folder().map(Path::to_owned);
    let mut packet = Packet::new(&file.brief.criteria, results, [&before, &scan()?], logs);
    let in_tree = |path: &PathBuf| relative(&file.root, &real(&cwd.join(path)));
    if let Some(path) = args.junit.as_ref().and_then(in_tree) {
        packet.own_report(&path);
    }
    packet.ran_in = (args.root.is_none() && file.root != real(&cwd)).then(|| file.root.clone());
    if args.json {
        console::json(&as_json(&packet, &file.root))?;
    } else {
        console::result(coloured(&packet.to_string()))?;
    }
    Ok(Exit::unless_unmet(packet.passed()))
}

fn run_checks(file: &BriefFile, checks: &[Check], logs: &Logs) -> Result<Vec<CheckResult>> {
    const SIGN_OF_LIFE: Duration = Duration::from_secs(30);
    catch_interrupts()?;
    let runner = Runner {
        root: &file.root,
        timeout: Duration::from_secs(file.brief.settings.timeout.unwrap_or(DEFAULT_TIMEOUT)),
        logs,
    };
    let spinner = std::io::stderr()
        .is_terminal()
        .then(|| ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear));
    let mut last_sign = Instant::now();
    let mut results = Vec::new();
    for (number, check) in (1..).zip(checks) {
        let label = format!(
            "{number}/{} `{}`",
            checks.len(),
            one_line(&check.command, 56)
        );
        let mut tick = |time: Duration| match &spinner {
            Some(spinner) => spinner.set_message(format!("{label} {} s", time.as_secs())),
            None if last_sign.elapsed() >= SIGN_OF_LIFE => {
                console::remark(format_args!("still running {label} ({} s)", time.as_secs()));
                last_sign = Instant::now();
            }
            None => {}
        };
        tick(Duration::ZERO);
        results.push(runner.run(number, check, tick)?);
        if was_interrupted() {
            return Err(Interrupted.into());
        }
    }
    Ok(results)
}

fn coloured(packet: &str) -> String {
    let paint = |line: &str| match line.split_at_checked(4) {
        Some((word @ "PASS", rest)) => format!("{GOOD}{word}{GOOD:#}{rest}"),
        Some((word @ "FAIL", rest)) => format!("{BAD}{word}{BAD:#}{rest}"),
        _ => line.to_owned(),
    };
    packet.lines().map(paint).collect::<Vec<_>>().join("\n")
}

fn as_json(packet: &Packet, root: &Path) -> Value {
    let check = |result: &CheckResult| {
        let mut value = json!(result.check);
        value["number"] = json!(result.number);
        value["passed"] = json!(result.miss.is_none());
        value["reason"] = json!(result.miss.map(|miss| miss.to_string()));
        value["seconds"] = json!(result.time.as_secs_f64());
        value
    };
    json!({
        "passed": packet.passed(),
        "checks": packet.results.iter().map(check).collect::<Vec<_>>(),
        "manual": packet.manual.iter().map(|criterion| criterion.number).collect::<Vec<_>>(),
        "root": root.to_string_lossy(),
        "changed": packet.changed,
        "logs": packet.logs.as_deref().map(Path::to_string_lossy),
        "last_line": packet.last_line(),
    })
}
