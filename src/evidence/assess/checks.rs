//! How each sealed check stands. In a goal only a packet proves one, but the latest failure counts
//! however the check was run.

use std::collections::HashMap;
use std::path::Path;

use super::Project;
use crate::brief::seal::identity;
use crate::brief::{Check, DoubtKind, Expect};
use crate::compare::Doubt;
use crate::evidence::call::{ShellCall, Span};
use crate::evidence::direct::{Outcome, Run};
use crate::evidence::facts::runs_a_check;
use crate::evidence::packet_call::PacketRun;
use crate::evidence::{Ledger, Standing, Status, Terms};
use crate::os::moment::Moment;
use crate::shell::Step;
use crate::text::secrets::mask;
use crate::text::{code_line, one_line, shorten_list};
use crate::verify::{Details, Standard};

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
        let output = output.to_owned();
        Self { output, ..self }
    }
}

type Identity<'a> = (&'a str, &'a Expect, Option<&'a str>, &'a [String]);

pub struct Checks<'a> {
    pub terms: &'a Terms<'a>,
    pub ledger: &'a Ledger,
    pub root: &'a Path,
    pub project: Option<&'a Project<'a>>,
    /// The latest packet, and why it is stale if it is.
    packet: Option<(&'a PacketRun, Option<String>)>,
    findings: HashMap<Identity<'a>, Finding>,
}

const ELSEWHERE: &str = "it ran in another worktree than the one that the work is in";

impl<'a> Checks<'a> {
    pub fn new(
        terms: &'a Terms,
        ledger: &'a Ledger,
        root: &'a Path,
        project: Option<&'a Project>,
    ) -> Self {
        let mut checks = Self {
            terms,
            ledger,
            root,
            project,
            packet: None,
            findings: HashMap::new(),
        };
        checks.packet = (ledger.facts.packet.as_ref())
            .map(|packet| (packet, checks.staleness_of_packet(packet)));
        let unfinished = ledger
            .pending
            .iter()
            .filter(|call| !call.is_given_up)
            .filter_map(|call| call.as_shell_call());
        let unfinished: Vec<_> = unfinished.map(|call| (call.steps(), call)).collect();
        for (index, check) in terms.checks.iter().enumerate() {
            let (span, mut finding) = checks.finding(index);
            // A run that hangs is not waited for once a later one has passed.
            let is_awaited = |(steps, call): &(Vec<Step>, ShellCall)| {
                (finding.status != Status::Proven || call.span.start > span.start)
                    && runs_a_check(terms, call, steps, check)
            };
            if unfinished.iter().any(is_awaited) {
                finding = Finding::new(Status::Running, "is still running");
            }
            checks.findings.insert(identity(check), finding);
        }
        checks
    }

    fn staleness_of_packet(&self, packet: &PacketRun) -> Option<String> {
        let (seal, writes) = (&packet.seal, &self.ledger.facts.writes);
        if packet.root != self.root {
            return Some(ELSEWHERE.to_owned());
        }
        let Some(project) = self.project else {
            return writes.after(packet.span, &[]);
        };
        if !seal.tree.matches(project.tree) {
            let gone = "a file has since been deleted or moved, or it ran in another folder";
            return Some(
                self.change_after(packet.span.start.0)
                    .unwrap_or(gone.to_owned()),
            );
        }
        if matches!(seal.standard, Standard::Goal(standard) if standard != project.standard) {
            return Some(
                "that was for another goal, or before the user allowed more to change".to_owned(),
            );
        }
        (!seal.steady && writes.during(packet.span))
            .then(|| "the project was edited while it ran".to_owned())
    }

    fn change_after(&self, moment: Moment) -> Option<String> {
        let newest = self
            .project?
            .tree
            .files
            .iter()
            .max_by_key(|file| file.stamp.changed())?;
        (newest.stamp.changed() > moment)
            .then(|| format!("{} has changed since", one_line(&newest.path, 80)))
    }

    /// How the check stands, and the run that this rests on.
    fn finding(&self, index: usize) -> (Span, Finding) {
        let (facts, expect) = (&self.ledger.facts, &self.terms.checks[index].expect);
        let by_packet = self.packet.as_ref().map(|(packet, stale)| {
            let finding = self.of_packet(packet, stale.as_deref(), index + 1, expect);
            (
                packet.span,
                finding.showing(packet.outputs.get(&(index + 1)).map_or("", String::as_str)),
            )
        });
        let runs = facts.runs.get(&index);
        let direct = runs
            .and_then(|runs| runs.result.as_ref())
            .map(|run| match run.outcome {
                Outcome::Passed if self.terms.is_live && !facts.lacks_goalify => {
                    let words = format!(
                        "{} when run directly, but only `goalify verify` counts",
                        passed(expect)
                    );
                    (run.span, Finding::new(Status::NotRun, words))
                }
                _ => (run.span, self.of_run(run, expect, &[])),
            });
        // A later pass takes nothing from a packet that matches the tree.
        let holds = by_packet
            .as_ref()
            .is_some_and(|(_, finding)| finding.status == Status::Proven);
        let direct = direct.filter(|(_, finding)| !holds || finding.status == Status::Failed);
        let mut results: Vec<_> = by_packet.into_iter().chain(direct).collect();
        results.sort_by_key(|(span, _)| span.order());
        if results
            .last()
            .is_none_or(|(_, finding)| finding.status != Status::Proven)
        {
            let masked = runs.and_then(|runs| runs.masked.as_ref());
            results.extend(masked.map(|run| (run.span, self.of_run(run, expect, &[]))));
            results.extend(facts.rejected.iter().map(|(span, why)| {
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

    fn of_packet(
        &self,
        packet: &PacketRun,
        stale: Option<&str>,
        number: usize,
        expect: &Expect,
    ) -> Finding {
        let passed = passed(expect);
        let failed = if *expect == Expect::Success {
            "failed"
        } else {
            "did not do as it must"
        };
        let is_red = self
            .details()
            .is_some_and(|details| details.findings.red.contains(&number));
        let red = if is_red {
            ", and did not on the original code"
        } else {
            ""
        };
        match (packet.seal.failed.include(number), stale) {
            (true, _) => Finding::new(Status::Failed, format!("{failed} in `goalify verify`")),
            (false, Some(why)) => Finding::new(Status::Stale, format!("{passed}, but {why}")),
            (false, None) => {
                Finding::new(Status::Proven, format!("{passed} in `goalify verify`{red}"))
            }
        }
    }

    /// `cited` are the programs that claims cite along with it.
    pub fn of_run(&self, run: &Run, expect: &Expect, cited: &[u64]) -> Finding {
        let stale = || match run.root == self.root {
            true => (self.ledger.facts.writes.after(run.span, cited))
                .or_else(|| self.change_after(run.span.ended_at)),
            false => Some(ELSEWHERE.to_owned()),
        };
        let finding = match run.outcome {
            Outcome::Passed => match stale() {
                Some(why) => Finding::new(Status::Stale, format!("{}, but {why}", passed(expect))),
                None => Finding::new(Status::Proven, passed(expect)),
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
        let findings = checks
            .iter()
            .filter_map(|check| Some((check, self.findings.get(&identity(check))?)));
        let status = findings
            .clone()
            .map(|(_, finding)| finding.status)
            .max()
            .unwrap_or(Status::NotRun);
        let mut deciding = findings.filter(|(_, finding)| finding.status == status);
        let reason = |(check, finding): (&Check, &Finding)| {
            format!(
                "`{}` {}",
                code_line(&mask(&check.command), 100),
                finding.words
            )
        };
        let reasons: Vec<_> = deciding.clone().take(3).map(reason).collect();
        Standing {
            output: deciding
                .next()
                .map(|(_, finding)| finding.output.clone())
                .unwrap_or_default(),
            ..Standing::new(number, status, reasons.join("; "))
        }
    }

    /// How the sealed check with this command stands, if there is one.
    pub fn sealed(&self, command: &str) -> Option<&Finding> {
        let check = self
            .terms
            .checks
            .iter()
            .find(|check| check.commands().any(|own| own == command))?;
        self.findings.get(&identity(check))
    }

    /// The latest packet, if it is fresh and passed some check and failed none.
    pub fn passing_packet(&self) -> Option<&PacketRun> {
        let (packet, stale) = self.packet.as_ref()?;
        (stale.is_none() && packet.seal.passed() && packet.seal.total > 0).then_some(packet)
    }

    pub fn details(&self) -> Option<&Details> {
        self.passing_packet().and(self.project?.details)
    }

    /// What the comparison with the originals left in doubt, once every check holds.
    pub fn doubts(&self) -> Vec<Doubt> {
        if self.findings.is_empty()
            || self
                .findings
                .values()
                .any(|finding| finding.status != Status::Proven)
        {
            return Vec::new();
        }
        let seal = self.passing_packet().map(|packet| &packet.seal);
        let mut doubts = match (seal, self.details()) {
            (_, Some(details)) => details.findings.doubts.clone(),
            (None, _) if self.terms.is_live => {
                vec![Doubt::not_compared(
                    "the agent's shell has no `goalify`, so it ran them directly",
                )]
            }
            (Some(seal), _) if self.terms.is_live && seal.standard == Standard::None => {
                vec![Doubt::not_compared(
                    "`goalify verify` could not see the goal from where it ran",
                )]
            }
            _ => {
                let kinds = seal.into_iter().flat_map(|seal| &seal.doubts);
                kinds
                    .map(|kind| Doubt::new(*kind, kind.meaning().to_lowercase()))
                    .collect()
            }
        };
        // Boxes can be ticked after the packet, so a goal looks at the brief for itself.
        doubts.retain(|doubt| doubt.kind != DoubtKind::OpenTasks || !self.terms.is_live);
        doubts
    }

    pub fn notes(&self) -> Vec<String> {
        let Some(packet) = self.passing_packet() else {
            return Vec::new();
        };
        let variables = (!packet.variables.is_empty()).then(|| {
            format!(
                "the agent ran the checks with {} set",
                shorten_list(&packet.variables, 3)
            )
        });
        let unsteady =
            (!packet.seal.steady).then(|| "files changed while the checks ran".to_owned());
        variables.into_iter().chain(unsteady).collect()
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
