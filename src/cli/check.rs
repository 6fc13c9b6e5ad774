//! `goalify check`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::console;
use crate::brief::seal::distinct_checks;
use crate::brief::{BriefFile, Check, Expect, Hiding, explicit_form, without_the_brief};
use crate::condition::{Findings, cross_check};
use crate::os::exit::Exit;
use crate::project::GOAL_FOLDER;
use crate::project::tree::{Globs, Scope};
use crate::shell::cannot_fail;
use crate::text::finding::{Finding, Place, Severity};
use crate::text::{Source, count, one_line, plain_spaces, printable};

/// Lint a brief, and cross-check a condition against it
///
/// Exits 1 on an error. Warnings alone exit 0, unless --strict is given.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  goalify check .goal/fix.md
  goalify check .goal/fix.md --condition condition.txt")]
pub struct Args {
    /// The brief, or - for standard input
    brief: PathBuf,
    /// A file that holds a condition, or - for standard input
    #[arg(long, value_name = "FILE")]
    condition: Option<PathBuf>,
    /// Exit 1 on a warning too
    #[arg(long)]
    strict: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    ensure!(
        args.condition.as_ref() != Some(&args.brief),
        "the brief and the condition cannot be the same input; put the condition in a file"
    );
    let file = BriefFile::open(&args.brief, &super::cwd()?)?;
    file.ensure_root_exists()?;
    let condition = args.condition.as_deref().map(Source::read).transpose()?;
    let condition = condition.map(|given| Source::new(&given.name, &plain_spaces(&given.text)));
    let crossed = condition.as_ref().map(|source| cross_check(&file, source));
    let Findings {
        brief,
        condition: in_condition,
    } = crossed.unwrap_or_default();
    let in_brief = brief.into_iter().chain(lint(&file));
    let mut findings: Vec<_> = in_brief.map(|finding| (finding, &file.source)).collect();
    findings.extend(in_condition.into_iter().zip(condition.iter().cycle()));

    let is_error = |(finding, _): &&(Finding, _)| finding.severity == Severity::Error;
    let errors = findings.iter().filter(is_error).count();
    let ok = errors == 0 && (!args.strict || findings.is_empty());
    if args.json {
        let entry = |(finding, source): &(Finding, &Source)| {
            let mut value = json!(finding);
            value["file"] = json!(source.name);
            value
        };
        let findings: Vec<_> = findings.iter().map(entry).collect();
        console::json(&json!({"ok": ok, "findings": findings}))?;
    } else {
        findings.sort_by_key(|entry| !is_error(&entry));
        console::result(format_args!(
            "{}{}: {}, {}",
            render(findings.iter().map(|(finding, source)| (finding, *source))),
            summary(&file),
            count(errors, "error", "errors"),
            count(findings.len() - errors, "warning", "warnings"),
        ))?;
    }
    Ok(Exit::unless_unmet(ok))
}

/// The reader's findings and the placeholders that are left, with a warning for each check that
/// cannot fail, search that reads the brief and `protect` glob that protects nothing.
pub fn lint(file: &BriefFile) -> Vec<Finding> {
    let checks = distinct_checks(&file.brief.criteria);
    let by_status = checks.iter().filter(|c| c.expect == Expect::Success);
    let always_passing = by_status.filter_map(|check| {
        let why = check.commands().find_map(cannot_fail)?;
        Some(Finding::warning(
            format!("this check cannot fail: {why}"),
            "let the command's own exit status decide, or say what it must print",
            check.place.clone(),
        ))
    });
    let mut findings = file.brief.findings.clone();
    findings.extend(always_passing.chain(file.brief.placeholders.clone()));
    findings.extend(checks.iter().filter_map(|check| self_match(file, check)));
    findings.extend(idle_globs(file));
    findings.sort_by_key(|finding| finding.place.line);
    findings
}

/// `grep -rn oldName .` finds `oldName` in the brief itself, and later in its archived copy.
fn self_match(file: &BriefFile, check: &Check) -> Option<Finding> {
    let path = file.path.as_ref()?.strip_prefix(&file.root).ok()?;
    let name = path.file_name()?.to_string_lossy();
    let brief = match path.starts_with(GOAL_FOLDER) {
        true => Hiding::Folder(GOAL_FOLDER),
        false => Hiding::File(&name),
    };
    let mended = without_the_brief(&check.command, brief).filter(|_| check.dir.is_none())?;
    Some(Finding::warning(
        "this search also reads the brief, where it will find its own pattern",
        format!(
            "leave the brief out: {}",
            explicit_form(&mended, &check.expect)
        ),
        check.place.clone(),
    ))
}

fn idle_globs(file: &BriefFile) -> Vec<Finding> {
    let patterns = &file.brief.settings.protect;
    // A tree that cannot be scanned is refused by the commands that depend on it.
    let scan = || {
        let scope = Scope::new(&file.root, None, &[]).ok()?;
        Some((scope.scan().ok()?, scope))
    };
    let Some((tree, scope)) = (!patterns.is_empty()).then(scan).flatten() else {
        return Vec::new();
    };
    let is_idle = |pattern: &&String| {
        let globs = Globs::new(std::slice::from_ref(pattern));
        !pattern.starts_with('!')
            && globs.is_ok_and(|globs| {
                !tree
                    .files
                    .iter()
                    .any(|file| scope.matches(&globs, &file.path))
            })
    };
    let warning = |pattern: &String| {
        let start = file.source.text.find(pattern.as_str());
        let span = start.map_or(0..0, |start| start..start + pattern.len());
        Finding::warning(
            format!("`{}` in `protect` matches no file", one_line(pattern, 60)),
            "write it from the project root; files that git ignores cannot be protected",
            Place::of(&file.source, span),
        )
    };
    patterns.iter().filter(is_idle).map(warning).collect()
}

/// The first findings in full, each followed by a blank line.
pub fn render<'a>(mut findings: impl Iterator<Item = (&'a Finding, &'a Source)>) -> String {
    const MOST_SHOWN: usize = 50;
    let shown = findings.by_ref().take(MOST_SHOWN);
    let text: String = shown.map(|(f, source)| f.render(source) + "\n\n").collect();
    match findings.count() {
        0 => text,
        rest => format!("{text}… and {rest} more; --json lists them all\n\n"),
    }
}

/// `fix.md has 3 criteria (2 checks, 1 manual)`.
pub fn summary(file: &BriefFile) -> String {
    let criteria = &file.brief.criteria;
    format!(
        "{} has {} ({}, {} manual)",
        printable(&file.source.name),
        count(criteria.len(), "criterion", "criteria"),
        count(distinct_checks(criteria).len(), "check", "checks"),
        criteria.iter().filter(|c| c.is_manual()).count(),
    )
}
