//! How each sealed check stands. The latest result wins, be it a packet or a direct run.

use std::collections::HashMap;
use std::path::Path;

use crate::brief::{Check, Expect};
use crate::evidence::call::{ShellCall, Span};
use crate::evidence::direct::{Outcome, Run};
use crate::evidence::facts::{Runs, runs_a_check};
use crate::evidence::freshness::{Excuse, Freshness};
use crate::evidence::packet::PacketRun;
use crate::evidence::{Ledger, Rule, Standing, Status};
use crate::seal::identity;
use crate::secrets::mask;
use crate::shell::Step;
use crate::text::{one_line, shorten_list};

/// A status, with the words that follow the command's name in a reason.
#[derive(Clone)]
pub struct Finding {
    pub status: Status,
    pub words: String,
    pub output: String,
}

impl Finding {
    pub fn new(status: Status, words: impl Into<String>) -> Self {
        let (words, output) = (words.into(), String::new());
        Self {
            status,
            words,
            output,
        }
    }

    fn showing(self, output: &str) -> Self {
        Self {
            output: output.to_owned(),
            ..self
        }
    }
}

type Identity<'a> = (&'a str, &'a Expect, Option<&'a str>, &'a [String]);

pub struct Checks<'a> {
    freshness: &'a Freshness<'a>,
    root: &'a Path,
    /// The latest packet, and why it is stale if it is.
    packet: Option<(&'a PacketRun, Option<String>)>,
    findings: HashMap<Identity<'a>, Finding>,
    notes: Vec<String>,
}

const ELSEWHERE: &str = "it ran in another worktree than the one that the work is in";

impl<'a> Checks<'a> {
    pub fn new(freshness: &'a Freshness<'a>, ledger: &Ledger, root: &'a Path) -> Self {
        let (terms, facts) = (freshness.terms, freshness.facts);
        let staleness = |packet: &PacketRun| match packet.root == root {
            true => freshness.of_packet(packet),
            false => Some(ELSEWHERE.to_owned()),
        };
        let mut checks = Self {
            freshness,
            root,
            packet: facts
                .packet
                .as_ref()
                .map(|packet| (packet, staleness(packet))),
            findings: HashMap::new(),
            notes: Vec::new(),
        };
        let unfinished = ledger
            .pending
            .iter()
            .filter(|call| !call.is_given_up)
            .filter_map(|call| call.as_shell_call());
        let unfinished: Vec<_> = unfinished.map(|call| (call.steps(), call)).collect();
        let flaky_packets = checks.failures_on_this_tree();
        let mut flaky = Vec::new();
        for (index, check) in terms.checks.iter().enumerate() {
            let runs = facts.runs.get(&index);
            let (span, mut finding) = checks.finding(index, runs);
            // A run that hangs is not waited for once a later one has passed.
            let is_awaited = |(steps, call): &(Vec<Step>, ShellCall)| {
                (finding.status != Status::Proven || call.span.start > span.start)
                    && runs_a_check(terms, call, steps, check)
            };
            if unfinished.iter().any(is_awaited) {
                finding = Finding::new(Status::Running, "is still running");
            }
            let failed_here = |span: Span| freshness.of_run(span, &[]).is_none();
            if finding.status == Status::Proven
                && (flaky_packets.iter().any(|failed| failed.include(index + 1))
                    || runs
                        .and_then(|runs| runs.last_failure)
                        .is_some_and(failed_here))
            {
                flaky.push(name(check));
            }
            let is_direct = checks.fresh_packet().is_none() && finding.status == Status::Proven;
            if let Some(file) = is_direct
                .then(|| freshness.written_by_a_later_check(span))
                .flatten()
            {
                let (path, name) = (one_line(&file.path, 80), name(check));
                checks
                    .notes
                    .push(format!("a later check changed {path} after {name} had run"));
            }
            checks.findings.insert(identity(check), finding);
        }
        if !flaky.is_empty() {
            let flaky = shorten_list(&flaky, 3);
            checks.notes.push(format!(
                "{flaky} also failed on these same files, and may be flaky"
            ));
        }
        checks
    }

    fn failures_on_this_tree(&self) -> Vec<&'a crate::verify::Failures> {
        let failed = self.freshness.facts.failed_packets.iter().rev().take(3);
        let on_this_tree = failed.filter(|seal| {
            self.freshness
                .tree
                .is_some_and(|tree| seal.tree.matches(tree))
        });
        on_this_tree.map(|seal| &seal.failed).collect()
    }

    /// How the check stands, and the run that this rests on.
    fn finding(&self, index: usize, runs: Option<&Runs>) -> (Span, Finding) {
        let expect = &self.freshness.terms.checks[index].expect;
        let passed = passed(expect);
        let failed = match expect {
            Expect::Success => "failed",
            _ => "did not do as it must",
        };
        let by_packet = self.packet.as_ref().map(|(packet, stale)| {
            let finding = match (packet.seal.failed.include(index + 1), stale) {
                (true, _) => Finding::new(Status::Failed, format!("{failed} in `goalify verify`")),
                (false, Some(why)) => Finding::new(Status::Stale, format!("{passed}, but {why}")),
                (false, None) => {
                    Finding::new(Status::Proven, format!("{passed} in `goalify verify`"))
                }
            };
            (
                packet.span,
                finding.showing(packet.outputs.get(&(index + 1)).map_or("", String::as_str)),
            )
        });
        let direct = runs.and_then(|runs| runs.result.as_ref());
        let direct = direct.map(|run| (run.span, self.of_run(run, expect, &[])));
        let mut results: Vec<_> = by_packet.into_iter().chain(direct).collect();
        results.sort_by_key(|(span, _)| span.order());
        // A later pass that has gone stale takes nothing from a packet that matches the tree.
        let overrides = |finding: &Finding| {
            finding.status != Status::Stale && self.freshness.terms.applies(Rule::LatestWins)
        };
        if let [(_, earlier), (_, later)] = results.as_slice()
            && earlier.status == Status::Proven
            && !overrides(later)
        {
            results.pop();
        }
        if results
            .last()
            .is_none_or(|(_, finding)| finding.status != Status::Proven)
        {
            let masked = runs.and_then(|runs| runs.masked.as_ref());
            results.extend(masked.map(|run| (run.span, self.of_run(run, expect, &[]))));
            results.extend(self.freshness.facts.rejected.iter().map(|(span, why)| {
                (
                    *span,
                    Finding::new(
                        Status::Masked,
                        format!("is unproven: `goalify verify` did not count, since {why}"),
                    ),
                )
            }));
        }
        let latest = results.into_iter().max_by_key(|(span, _)| span.order());
        latest.unwrap_or_else(|| {
            (
                Span::default(),
                Finding::new(Status::NotRun, "has not been run"),
            )
        })
    }

    pub fn of_run(&self, run: &Run, expect: &Expect, excused: &[Excuse]) -> Finding {
        let passed = passed(expect);
        let stale = || match run.root == self.root {
            true => self.freshness.of_run(run.span, excused),
            false => Some(ELSEWHERE.to_owned()),
        };
        let finding = match run.outcome {
            Outcome::Passed => match stale() {
                Some(why) => Finding::new(Status::Stale, format!("{passed}, but {why}")),
                None => Finding::new(Status::Proven, passed),
            },
            Outcome::Failed(miss) => Finding::new(Status::Failed, miss.to_string()),
            Outcome::InFailedLine => {
                Finding::new(Status::Failed, "ran in a command line that failed")
            }
            Outcome::Masked(mask) => Finding::new(Status::Masked, mask.to_string()),
        };
        finding.showing(&run.output)
    }

    pub fn standing(&self, number: usize, checks: &[Check]) -> Standing {
        let not_run = Finding::new(Status::NotRun, "has not been run");
        let found = |check| {
            (
                check,
                self.findings.get(&identity(check)).unwrap_or(&not_run),
            )
        };
        let findings: Vec<_> = checks.iter().map(found).collect();
        let status = findings
            .iter()
            .map(|(_, f)| f.status)
            .max()
            .unwrap_or(Status::NotRun);
        let deciding: Vec<_> = findings
            .iter()
            .filter(|(_, f)| f.status == status)
            .collect();
        let reasons = deciding
            .iter()
            .take(3)
            .map(|(check, f)| format!("{} {}", name(check), f.words));
        let mut standing = Standing::new(number, status, reasons.collect::<Vec<_>>().join("; "));
        standing.output = deciding
            .first()
            .map(|(_, f)| f.output.clone())
            .unwrap_or_default();
        standing
    }

    /// How the sealed check with this command stands, if there is one.
    pub fn sealed(&self, command: &str) -> Option<&Finding> {
        let mut checks = self.freshness.terms.checks.iter();
        let check = checks.find(|check| check.commands().any(|own| own == command))?;
        self.findings.get(&identity(check))
    }

    pub fn fresh_packet(&self) -> Option<&PacketRun> {
        let (packet, stale) = self.packet.as_ref()?;
        stale.is_none().then_some(packet)
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.notes.clone();
        let Some(packet) = self.fresh_packet() else {
            return notes;
        };
        if !packet.variables.is_empty() {
            let names = shorten_list(&packet.variables, 3);
            notes.push(format!("the agent ran the checks with {names} set"));
        }
        if !packet.seal.steady {
            notes.push(
                "files changed while the checks ran, so not every check saw them as they are"
                    .to_owned(),
            );
        }
        notes
    }
}

/// "Passed" would mislead about a check that must fail.
fn passed(expect: &Expect) -> &'static str {
    match expect {
        Expect::Success => "passed",
        Expect::NoNewFailures => "had no new failures",
        Expect::Failure => "failed as it must",
        Expect::Empty => "printed nothing",
        Expect::Output { .. } => "printed what it must",
    }
}

fn name(check: &Check) -> String {
    format!("`{}`", one_line(&mask(&check.command), 100))
}
