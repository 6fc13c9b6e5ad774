//! One run of `verify`: the checks in the project and, once they pass there, the comparison.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::memory::Memory;
use super::{Details, Failures, Packet, SealLine, Standard};
use crate::brief::seal::{Sentinel, checks_digest, distinct_checks};
use crate::brief::{Criterion, DoubtKind, Settings};
use crate::check::{CheckResult, DEFAULT_TIMEOUT, Runner, Watcher};
use crate::compare::{
    Base, Comparer, Doubt, Findings, Scratch, Sighting, installed_digest, last_installed_edit,
};
use crate::originals::{Changes, Originals, Sides, scope_of};
use crate::os::moment::Moment;
use crate::os::process::Interrupted;
use crate::project::tree::{Fingerprint, Globs, Scope, Tree, relative};
use crate::text::{code_line, digest, shorten_list};

/// Where the originals come from.
pub enum Basis {
    /// There are none, so the checks just run.
    None,
    Commit(Base),
    Goal {
        /// Names the goal's scratch folder.
        id: u64,
        /// What the hook expects the packet to show.
        standard: u64,
        originals: PathBuf,
    },
}

pub struct Verification {
    pub root: PathBuf,
    pub brief: Option<PathBuf>,
    pub criteria: Vec<Criterion>,
    pub settings: Settings,
    /// What the user has added to `may_change`.
    pub allowed: Vec<String>,
    /// The doubts that `--accept` waives.
    pub waived: Vec<DoubtKind>,
    pub basis: Basis,
    pub open_tasks: Option<Doubt>,
}

/// All that the steps of one run share.
struct Context<'a> {
    scope: Scope,
    scratch: Option<Scratch>,
    logs: Option<PathBuf>,
    /// Only in a goal, where a failure may have been seen before.
    last_installed_edit: Option<Receiver<Option<Moment>>>,
    watcher: &'a dyn Watcher,
}

impl Verification {
    /// `report` is a file that the caller will write with `write_report`. That happens before the
    /// fingerprint is taken, so that a report inside the project does not outdate it.
    pub fn run(
        &self,
        watcher: &dyn Watcher,
        report: Option<&Path>,
        write_report: impl Fn(&[CheckResult]) -> Result<()>,
    ) -> Result<Packet> {
        let scope = scope_of(
            &self.root,
            self.brief.as_deref(),
            &self.criteria,
            &self.settings,
        )?;
        let checks = distinct_checks(&self.criteria);
        let scratch = (!checks.is_empty())
            .then(|| Scratch::open(self.scratch_key(&scope)))
            .flatten();
        let before = scope.scan()?;
        let is_in_a_goal = matches!(self.basis, Basis::Goal { .. });
        let context = Context {
            last_installed_edit: is_in_a_goal.then(|| last_installed_edit(&before)),
            logs: scratch.as_ref().and_then(Scratch::new_logs),
            scope,
            scratch,
            watcher,
        };
        let originals = self.originals(&before).filter(|_| !checks.is_empty());
        let mut results = self.run_in_place(&context)?;
        let mut unsettled = None;
        if let Some(originals) = &originals {
            unsettled = self.excuse_old_failures(&context, originals, &mut results)?;
        }
        write_report(&results)?;
        let after = context.scope.scan()?;
        let mut changed = after.changes_from(&before);
        changed.retain(|path| {
            report
                .and_then(|report| relative(&after.top, report))
                .as_ref()
                != Some(path)
        });
        let failed = results.iter().filter(|result| result.miss.is_some());
        let mut packet = Packet {
            seal: SealLine {
                checks: checks_digest(&checks),
                total: results.len(),
                failed: Failures::new(failed.map(|result| result.number).collect()),
                tree: Fingerprint::of(&after),
                steady: changed.is_empty(),
                standard: self.standard(),
                doubts: Vec::new(),
                details: None,
            },
            results,
            manual: self
                .criteria
                .iter()
                .filter(|criterion| criterion.is_manual())
                .cloned()
                .collect(),
            changed,
            logs: context.logs.clone(),
            ran_in: None,
            findings: None,
            is_in_a_goal,
            sentinel: Sentinel::of(&self.criteria, &self.settings),
        };
        if let Some(originals) = &originals {
            packet.findings =
                self.findings(&context, originals, [&before, &after], &packet, unsettled)?;
        }
        if let Some(scratch) = context.scratch.as_ref().filter(|_| !packet.is_in_a_goal) {
            scratch.remove_copy();
        }
        self.seal(&mut packet, after.hidden);
        Ok(packet)
    }

    fn scratch_key(&self, scope: &Scope) -> u64 {
        match self.basis {
            Basis::Goal { id, .. } => id,
            _ => digest(&scope.top.to_string_lossy()),
        }
    }

    fn standard(&self) -> Standard {
        match self.basis {
            _ if !self.waived.is_empty() => Standard::Flags,
            Basis::Commit(_) => Standard::Flags,
            Basis::Goal { standard, .. } => Standard::Goal(standard),
            Basis::None => Standard::None,
        }
    }

    /// `None` if there is nothing to compare with, and an error if there should have been.
    fn originals(&self, tree: &Tree) -> Option<Result<Originals>> {
        Some(match &self.basis {
            Basis::None => return None,
            Basis::Commit(base) => base.originals(tree),
            Basis::Goal { originals, .. } => Originals::load(originals),
        })
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(self.settings.timeout.unwrap_or(DEFAULT_TIMEOUT))
    }

    fn run_in_place(&self, context: &Context) -> Result<Vec<CheckResult>> {
        let runner = Runner {
            root: &self.root,
            timeout: self.timeout(),
            variables: &[],
            names_passes: matches!(self.basis, Basis::Goal { .. })
                && self.criteria.iter().any(Criterion::is_manual),
            watcher: context.watcher,
        };
        let run = |(number, check): (usize, _)| {
            let log = context
                .logs
                .as_ref()
                .map(|logs| logs.join(format!("{number}.log")));
            runner.run(number, &check, log.as_deref(), "check")
        };
        (1..)
            .zip(distinct_checks(&self.criteria))
            .map(run)
            .collect()
    }

    /// Where that cannot be decided, the checks pass with the doubt that is returned.
    fn excuse_old_failures(
        &self,
        context: &Context,
        originals: &Result<Originals>,
        results: &mut [CheckResult],
    ) -> Result<Option<Doubt>> {
        if !results.iter().any(CheckResult::may_have_only_old_failures) {
            return Ok(None);
        }
        let tree = context.scope.scan()?;
        let excused =
            self.with_comparer(context, originals, &tree, &mut Vec::new(), |comparer| {
                comparer.excuse_old_failures(results)
            })?;
        if excused.is_err() {
            let undecided = results
                .iter_mut()
                .filter(|result| result.may_have_only_old_failures());
            undecided.for_each(|result| result.miss = None);
        }
        Ok(excused.err())
    }

    /// `None` unless every check has passed.
    fn findings(
        &self,
        context: &Context,
        originals: &Result<Originals>,
        [before, after]: [&Tree; 2],
        packet: &Packet,
        unsettled: Option<Doubt>,
    ) -> Result<Option<Findings>> {
        let (results, seal) = (&packet.results, &packet.seal);
        let originals_digest = originals.as_ref().ok().map(Originals::digest);
        let setting = (
            originals_digest,
            seal.checks,
            &self.settings,
            &self.allowed,
            installed_digest(after),
        );
        let mut memory = Memory::recall(context.scratch.as_ref(), digest(&setting));
        let start = originals
            .as_ref()
            .ok()
            .and_then(|originals| originals.fingerprint);
        let flaky = seal.passed().then(|| memory.failed_on(before));
        memory.add(
            results,
            seal.tree,
            start.is_some_and(|start| start.matches(before)),
        );
        let Some(flaky) = flaky else {
            memory.save();
            return Ok(None);
        };
        let mut changed = Vec::new();
        let compared = match (
            unsettled,
            memory.findings_for(after).filter(|_| seal.steady),
        ) {
            (Some(doubt), _) => Err(doubt),
            (None, Some(findings)) => Ok(findings),
            (None, None) => {
                let edited = context.last_installed_edit.as_ref().map(Receiver::recv);
                let unseen = Sighting::default();
                let sighting = match edited {
                    Some(Ok(edited)) if edited <= memory.sighting.at => &memory.sighting,
                    _ => &unseen,
                };
                let compare =
                    |comparer: &mut Comparer| comparer.compare(results, sighting, seal.steady);
                let compared =
                    self.with_comparer(context, originals, after, &mut changed, compare)?;
                compared.map(|findings| Findings {
                    changed: changed.clone(),
                    ..findings
                })
            }
        };
        if let Ok(findings) = &compared {
            memory.keep(seal.tree, findings);
        }
        memory.save();
        let mut findings = compared.unwrap_or_else(|doubt| Findings {
            doubts: vec![doubt],
            changed,
            ..Findings::default()
        });
        let names = results
            .iter()
            .filter(|result| flaky.contains(&result.number));
        let names: Vec<_> = names
            .map(|result| format!("`{}`", code_line(&result.check.command, 80)))
            .collect();
        if !names.is_empty() {
            let detail = format!(
                "{} failed and then passed on the same files",
                shorten_list(&names, 3)
            );
            findings.doubts.push(Doubt::new(DoubtKind::Flaky, detail));
        }
        findings.doubts.extend(self.open_tasks.clone());
        Ok(Some(findings))
    }

    /// Whatever goes wrong in a comparison is a doubt, but for Ctrl-C. `changed` gets the summary of the changes.
    fn with_comparer<T>(
        &self,
        context: &Context,
        originals: &Result<Originals>,
        tree: &Tree,
        changed: &mut Vec<crate::originals::ChangedFile>,
        work: impl FnOnce(&mut Comparer) -> Result<T>,
    ) -> Result<Result<T, Doubt>> {
        let attempt = || {
            let originals = originals.as_ref().map_err(|error| anyhow!("{error:#}"))?;
            let changes = Changes::between(originals, &context.scope, tree)?;
            let sides = Sides::new(&changes, &distinct_checks(&self.criteria));
            *changed = changes.summary(&sides);
            ensure!(
                self.settings.compare != Some(false),
                "the brief says `compare: false`"
            );
            let may_change = Globs::new(&[&self.settings.may_change[..], &self.allowed].concat())?;
            let folders = context.scratch.as_ref().zip(context.logs.as_deref());
            work(&mut Comparer::new(
                &changes,
                &sides,
                &may_change,
                folders,
                self.timeout(),
                context.watcher,
            )?)
        };
        match attempt() {
            Err(error) if error.is::<Interrupted>() => Err(error),
            outcome => Ok(outcome.map_err(Doubt::not_compared)),
        }
    }

    /// Puts the findings on the packet's last line.
    fn seal(&self, packet: &mut Packet, hidden: Vec<String>) {
        for doubt in packet
            .findings
            .iter_mut()
            .flat_map(|findings| &mut findings.doubts)
        {
            doubt.accepted =
                self.settings.accept.contains(&doubt.kind) || self.waived.contains(&doubt.kind);
        }
        let standing = packet.doubts().iter().filter(|doubt| !doubt.accepted);
        packet.seal.doubts = standing.map(|doubt| doubt.kind).collect();
        if let Some(logs) = packet.logs.as_ref().filter(|_| packet.is_in_a_goal) {
            let named = packet.results.iter().filter(|result| result.names_passes);
            let details = Details {
                findings: packet.findings.clone().unwrap_or_default(),
                passed_tests: named
                    .flat_map(|result| result.tests.passed_names.clone())
                    .collect(),
                hidden,
            };
            packet.seal.details = details
                .save(logs)
                .map(|hash| (hash, logs.to_string_lossy().into_owned()));
        }
    }
}
