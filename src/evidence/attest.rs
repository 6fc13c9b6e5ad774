//! The claims that an agent has made, and the runs that they cite.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize, Serializer};

use super::Terms;
use super::call::{ShellCall, Tick};
use super::claim::{Claim, Evidence, Kind, claims_in};
use super::direct::{self, Outcome, Run};
use super::facts::Runs;
use super::standing::excerpt;
use crate::brief::{Check, DoubtKind, Expect};
use crate::check::test_output::TestReport;
use crate::host::transcript::Completion;
use crate::shell::{Effect, Step};
use crate::text::secrets::mask;
use crate::text::{one_line, tail};

/// How far back a claim can cite a call.
const RECENT: usize = 24;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Claims {
    /// The latest `done` for each manual criterion, with the folder that it was made in.
    pub done: BTreeMap<usize, (Claim, Option<PathBuf>)>,
    /// When the latest claim about each criterion was made, and the latest of all.
    /// A subagent's claims are read after the agent's, though they may be older.
    settled: BTreeMap<usize, Tick>,
    pub latest_at: Tick,
    /// The agent's answer to each kind of doubt.
    pub explained: BTreeMap<DoubtKind, String>,
    /// A `done` that named no manual criterion.
    pub misdirected: bool,
    /// The latest claim of any kind.
    pub latest: Option<Claim>,
    /// Whether that is a `blocked` that no stop has acted on yet.
    pub gives_up: bool,
    /// The runs of each cited command and test.
    pub cited: Vec<(Evidence, Runs)>,
    /// A claim comes after the run that it cites, so the latest calls are kept for it.
    #[serde(serialize_with = "storable")]
    recent: Vec<ShellCall>,
}

impl Claims {
    pub fn add_shell_call(&mut self, terms: &Terms, call: &ShellCall, steps: &[Step]) {
        for (evidence, runs) in &mut self.cited {
            run_of(terms, evidence, call, steps)
                .into_iter()
                .for_each(|run| runs.add(run));
        }
        if terms.has_manual_criteria() {
            self.recent
                .drain(..self.recent.len().saturating_sub(RECENT - 1));
            self.recent.push(call.clone());
        }
        for claim in claims_made(call, steps) {
            let dir = steps.last().and_then(|step| step.dir.clone());
            self.add(terms, claim, dir.or(call.cwd.clone()), call.span.end);
        }
    }

    fn add(&mut self, terms: &Terms, mut claim: Claim, dir: Option<PathBuf>, at: Tick) {
        for text in std::iter::once(&mut claim.reason).chain(&mut claim.next) {
            *text = one_line(&mask(text), 600);
        }
        let criteria = std::mem::take(&mut claim.criteria);
        let manual = terms
            .criteria
            .iter()
            .filter(|c| c.is_manual())
            .map(|c| c.number);
        let named = manual.filter(|n| !terms.claims_are_numbered() || criteria.contains(n));
        let named: Vec<_> = named
            .filter(|_| matches!(claim.kind, Kind::Done | Kind::Blocked))
            .collect();
        if claim.kind == Kind::Done {
            self.misdirected = named.is_empty();
        }
        for number in named {
            if self.settled.get(&number).is_none_or(|before| *before <= at) {
                self.settled.insert(number, at);
                match claim.kind {
                    Kind::Done => self.done.insert(number, (claim.clone(), dir.clone())),
                    _ => self.done.remove(&number),
                };
            }
        }
        self.explained
            .extend(claim.doubt.map(|kind| (kind, claim.reason.clone())));
        self.follow_cited(terms);
        if self.latest_at <= at {
            self.gives_up = claim.kind == Kind::Blocked;
            (self.latest, self.latest_at) = (Some(claim), at);
        }
    }

    /// Keeps track of exactly the commands and tests that standing claims cite.
    fn follow_cited(&mut self, terms: &Terms) {
        let standing = || self.done.values().flat_map(|(claim, _)| &claim.evidence);
        self.cited
            .retain(|(evidence, _)| standing().any(|other| other == evidence));
        for evidence in standing().filter(|evidence| !matches!(evidence, Evidence::File(_))) {
            if self.cited.iter().any(|(known, _)| known == evidence) {
                continue;
            }
            let mut runs = Runs::default();
            for call in &self.recent {
                let steps = call.steps();
                run_of(terms, evidence, call, &steps)
                    .into_iter()
                    .for_each(|run| runs.add(run));
            }
            self.cited.push((evidence.clone(), runs));
        }
    }

    /// The latest recent command that looks like a run of tests, if it failed.
    pub fn failing_tests(&self) -> Option<&str> {
        let runs_tests = |call: &&ShellCall| {
            let is_test = |step: &Step| {
                let mut words = step.stages[0].bare().iter().take(3);
                step.effect() == Effect::Unknown && words.any(|word| word.text().contains("test"))
            };
            call.command.contains("test") && call.steps().iter().any(is_test)
        };
        let latest = self.recent.iter().rfind(runs_tests)?;
        matches!(latest.ending, Completion::Exited(1..) | Completion::Failed)
            .then_some(&latest.command)
    }
}

/// The claims in a call, less those that the shell may have passed over, as in `check && goalify claim`.
fn claims_made(call: &ShellCall, steps: &[Step]) -> Vec<Claim> {
    let is_claim = |step: &&Step| step.stages[0].arguments().next() == Some("claim");
    let ran = |step: &Step| {
        step.always_runs || (step.implied_by_success && call.exit_codes(steps) == [0])
    };
    let all_ran = !steps.is_empty() && steps.iter().filter(is_claim).all(ran);
    let mut claims = claims_in(&call.command);
    claims.retain(|claim| all_ran || call.lines().any(|line| claim.is_acknowledged_by(line)));
    claims
}

/// Writes only what may be stored of the recent calls: short, and free of secrets.
fn storable<S: Serializer>(recent: &[ShellCall], serializer: S) -> Result<S::Ok, S::Error> {
    let is_storable =
        |call: &&ShellCall| call.command.len() <= 1000 && mask(&call.command) == call.command;
    let shortened = |call: &ShellCall| {
        let output = call.output.as_deref().map(|text| {
            let is_dropped = text.is_empty() || shows_files(&call.steps());
            tail(
                &mask(tail(text, 16 * 1500)),
                if is_dropped { 0 } else { 1500 },
            )
            .to_owned()
        });
        ShellCall {
            output,
            ..call.clone()
        }
    };
    serializer.collect_seq(recent.iter().filter(is_storable).map(shortened))
}

/// Whether the line may be only printing a file, which is no run of tests.
fn shows_files(steps: &[Step]) -> bool {
    let prints = |step: &Step| {
        let is_set_up = matches!(
            step.stages[0].program(),
            "" | "cd" | "set" | "export" | "source" | "."
        );
        !is_set_up
            && step.stages[0].program() != "goalify"
            && matches!(step.effect(), Effect::Writes(_))
    };
    steps.is_empty() || steps.iter().any(prints)
}

fn run_of(terms: &Terms, evidence: &Evidence, call: &ShellCall, steps: &[Step]) -> Option<Run> {
    match evidence {
        Evidence::File(_) => None,
        Evidence::Command(command) => {
            let check = Check::new(command, Expect::Success);
            let at_root = direct::find(terms, &check, call, steps)?.run;
            // A cited command has no folder of its own, so it counts wherever in the project it ran.
            let dir = steps
                .iter()
                .find(|step| step.stages[0].program() != "cd")
                .and_then(|s| s.dir.clone());
            let dir = dir
                .map(|dir| terms.resolve(&dir))
                .filter(|dir| dir.starts_with(&at_root.root));
            let there = Check {
                dir: dir.map(|dir| dir.to_string_lossy().into_owned()),
                ..check
            };
            let is_passed = |run: &Run| run.outcome == Outcome::Passed;
            let elsewhere = direct::find(terms, &there, call, steps).map(|found| found.run);
            Some(elsewhere.filter(is_passed).unwrap_or(at_root))
        }
        Evidence::Test(name) => {
            let (at, step) = steps
                .iter()
                .enumerate()
                .rfind(|(_, step)| step.effect() == Effect::Unknown)?;
            let has_passed = call.exit_codes(steps) == [0]
                && step.implied_by_success
                && (step.stages.len() == 1 || step.pipefail);
            TestReport::read(call.lines())
                .shows_pass(name)
                .then_some(())?;
            let line = call
                .lines()
                .rfind(|line| line.contains(name.trim()))
                .unwrap_or(name);
            (has_passed && !shows_files(steps)).then(|| Run {
                outcome: Outcome::Passed,
                span: call.span.at_step(at),
                root: terms.root_for(step.dir.as_deref().unwrap_or(terms.root)),
                programs: Vec::new(),
                output: excerpt(line),
            })
        }
    }
}
