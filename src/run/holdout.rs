//! Held-out checks: a second brief that the agent is never shown.
//!
//! It is read once and kept in memory. Its checks run in a private copy of the project and keep no
//! log, so that no cache or file of theirs is left for a later agent.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::item::ensure_filled_in;
use crate::brief::seal::distinct_checks;
use crate::brief::{BriefFile, Check, Criterion, Settings};
use crate::check::{CheckResult, DEFAULT_TIMEOUT, Runner, Watcher};
use crate::compare::in_a_copy;
use crate::goal::Goal;
use crate::originals::scope_of;
use crate::os::path::real;
use crate::text::{code_line, digest};

#[derive(Clone)]
pub struct Holdout {
    /// `None` for standard input.
    path: Option<PathBuf>,
    pub(super) text: String,
    checks: Vec<Check>,
    settings: Settings,
}

struct Unwatched;

impl Watcher for Unwatched {
    fn show(&self, _: &str, _: Duration) {}
}

impl Holdout {
    pub(super) fn read(given: &Path, cwd: &Path) -> Result<Self> {
        let file = BriefFile::open(given, cwd)?;
        ensure_filled_in(&file)?;
        let (name, brief) = (&file.source.name, file.brief);
        ensure!(
            !brief.criteria.iter().any(Criterion::is_manual),
            "{name} has a manual criterion, which no agent can claim unseen; give each one a check"
        );
        ensure!(
            brief.settings.root.is_none(),
            "held-out checks run in the root of the brief that they test; take `root` out of {name}"
        );
        Ok(Self {
            path: file.path,
            text: file.source.text,
            checks: distinct_checks(&brief.criteria),
            settings: brief.settings,
        })
    }

    pub(super) fn ensure_outside(&self, project: &Path) -> Result<()> {
        let is_inside =
            |path: &PathBuf| path.starts_with(project) || real(path).starts_with(project);
        ensure!(
            !self.path.iter().any(is_inside),
            "the agent could read a held-out brief that is in the project; move it out of {}",
            project.display()
        );
        Ok(())
    }

    pub(super) fn digest(&self) -> u64 {
        digest(&self.text)
    }

    /// What each failing check printed. An error if it cannot be told whether the work is at fault.
    pub(super) fn failures(&self, goal: &Goal) -> Result<Vec<String>> {
        ensure!(
            goal.files_are_unchanged()?,
            "the files have changed since the goal was judged"
        );
        let root = goal.assessment.worktree.as_deref().unwrap_or(&goal.root);
        let scope = scope_of(root, None, &goal.criteria, &goal.settings)?;
        let failed = |checks: &[Check], settings: &Settings| {
            in_a_copy(&scope, |root, variables| {
                let runner = Runner {
                    root,
                    timeout: Duration::from_secs(settings.timeout.unwrap_or(DEFAULT_TIMEOUT)),
                    variables,
                    names_passes: false,
                    watcher: &Unwatched,
                };
                let results = (1..).zip(checks);
                let results = results.map(|(number, check)| runner.run(number, check, None, ""));
                let mut results: Vec<_> = results.collect::<Result<_>>()?;
                results.retain(|result| result.miss.is_some());
                Ok(results)
            })
        };
        let failures = failed(&self.checks, &self.settings)?;
        if !failures.is_empty() {
            // The control: what passed in the project must pass in a copy.
            let mut control = failed(&distinct_checks(&goal.criteria), &goal.settings)?;
            control.retain(|result| !result.may_have_only_old_failures());
            (control.is_empty().then_some(()))
                .context("they fail in a copy of the project, but so do the brief's own checks")?;
        }
        Ok(failures.iter().map(describe).collect())
    }
}

fn describe(result: &CheckResult) -> String {
    const MOST_LINES: usize = 15;
    let miss = result.miss.map(|miss| miss.to_string()).unwrap_or_default();
    let command = code_line(&result.check.command, 200);
    let lines: Vec<_> = result.tail.lines().collect();
    let last = &lines[lines.len().saturating_sub(MOST_LINES)..];
    let output: String = last.iter().map(|line| format!("\n  | {line}")).collect();
    format!(
        "Held-out check {}, `{command}`: {miss}{output}",
        result.number
    )
}
