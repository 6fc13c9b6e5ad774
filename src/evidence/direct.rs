//! What one shell call proves about one check. Whatever is not understood proves nothing.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Terms;
use super::call::{ShellCall, Span};
use super::likeness::{Likeness, is_steered, likeness};
use super::standing::excerpt;
use super::write::key;
use crate::brief::{Check, Expect};
use crate::check::{Miss, Observer, Termination};
use crate::host::transcript::Completion;
use crate::os::path::tidy;
use crate::shell::{Effect, Redirect, Stage, Step, commands, is_errexit, pipes_in, trace};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub outcome: Outcome,
    pub span: Span,
    /// The project root, or the worktree that it ran in.
    pub root: PathBuf,
    /// The [`key`]s of its steps, which a claim that cites it excuses from being writes.
    pub programs: Vec<u64>,
    /// The end of what it printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed(Miss),
    /// The line failed, and the check may be why.
    InFailedLine,
    /// It is no result at all, so an earlier one stands.
    Masked(Mask),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mask {
    Status,
    Output,
    Narrowed,
    Directory,
    Environment,
    NoEnding,
    Syntax,
}

impl fmt::Display for Mask {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Status => "ran, but a pipe or another command hid its exit status",
            Self::Output => "ran, but its output cannot be told from the rest of the call",
            Self::Narrowed => "ran only with other arguments",
            Self::Directory => "ran, but not in its own folder",
            Self::Environment => "ran with a variable or shell setting that could change it",
            Self::Syntax => "stands in a command line too intricate to prove anything",
            Self::NoEnding => "was started, but its result was not recorded",
        })
    }
}

pub struct Found {
    pub run: Run,
    /// The steps that are the check itself, by their index, each with its [`effect_beyond`].
    pub steps: Vec<(usize, Effect)>,
}

/// What a step does besides running `check`, as by a redirect or a pipe. A log changes nothing.
pub fn effect_beyond(step: &Step, check: &[Stage]) -> Effect {
    let added = step.beyond(check);
    let only_saves = |stage: &Stage| stage.program() == "tee" || stage.only_prints();
    let is_a_log = |path: &PathBuf| {
        path.extension()
            .is_some_and(|end| end == "log" || end == "out")
    };
    match added.effect() {
        Effect::Writes(paths) if paths.iter().all(is_a_log) => Effect::Writes(Vec::new()),
        Effect::Writes(paths) if paths.is_empty() || added.stages.iter().all(only_saves) => {
            Effect::Writes(paths)
        }
        _ => Effect::Unknown,
    }
}

/// The last run of `check` in `call`. `steps` is empty if the line was not understood.
pub fn find(terms: &Terms, check: &Check, call: &ShellCall, steps: &[Step]) -> Option<Found> {
    let attempts = check.commands().filter_map(|command| {
        let attempt = Attempt {
            terms,
            check,
            command,
            call,
            steps,
        };
        attempt.verbatim().or_else(|| attempt.wrapped())
    });
    attempts.max_by_key(|found| found.run.outcome == Outcome::Passed)
}

struct Attempt<'a> {
    terms: &'a Terms<'a>,
    check: &'a Check,
    command: &'a str,
    call: &'a ShellCall,
    steps: &'a [Step],
}

impl Attempt<'_> {
    /// The call is the check and nothing else, so its syntax need not be understood.
    /// A pipe and `set -e` are the exceptions: `verify` sets `pipefail` and honours `set -e`,
    /// and a host's shell may do neither.
    fn verbatim(&self) -> Option<Found> {
        let has_pipe = match self.steps {
            [] => pipes_in(self.command) > 0,
            steps => steps.iter().any(Step::has_pipe),
        };
        let cwd = self.call.cwd.as_deref()?;
        if self.call.command.trim() != self.command.trim() || has_pipe || sets_errexit(self.command)
        {
            return None;
        }
        let root = self.terms.root_for(cwd);
        let outcome = match self.is_at(Some(cwd), Some(&self.dir_under(&root))) {
            true => self.by_its_own_status(),
            false => Outcome::Masked(Mask::Directory),
        };
        let steps = (0..self.steps.len().max(1)).map(|at| (at, Effect::Writes(Vec::new())));
        Some(self.found(outcome, root, steps.collect()))
    }

    fn wrapped(&self) -> Option<Found> {
        if self.steps.is_empty() && self.call.command.contains(self.command) {
            return Some(self.found(
                Outcome::Masked(Mask::Syntax),
                self.terms.root.to_owned(),
                Vec::new(),
            ));
        }
        let is_mentioned = |step: &&Step| {
            let program = step.stages[0].program();
            is_work(step) && self.command.contains(program)
        };
        let last = self.steps.iter().rfind(is_mentioned)?;
        let root = self
            .terms
            .root_for(last.dir.as_deref().unwrap_or(self.terms.root));
        // A here-document's text is not kept, so two of them cannot be compared.
        let own = trace(self.command, Some(&self.dir_under(&root)))
            .filter(|_| !self.command.contains("<<"))?;
        let own: Vec<_> = own.iter().filter(|step| is_work(step)).collect();
        let theirs: Vec<_> = (0..)
            .zip(self.steps)
            .filter(|(_, step)| is_work(step))
            .collect();
        let likeness = |window: &[(usize, &Step)]| {
            let pairs = own.iter().zip(window);
            pairs.map(|(own, (_, theirs))| likeness(own, theirs)).min()
        };
        let windows = theirs.windows(own.len().max(1));
        // A line may run the same command in several folders.
        let is_in_place = |window: &[(usize, &Step)]| {
            let mut pairs = own.iter().zip(window);
            pairs.all(|(own, (_, theirs))| self.is_in_place(own, theirs))
        };
        let window = windows.max_by_key(|window| (likeness(window), is_in_place(window)))?;
        match likeness(window)? {
            Likeness::Other => None,
            Likeness::Extended => {
                Some(self.found(Outcome::Masked(Mask::Narrowed), root, Vec::new()))
            }
            _ => {
                let pairs: Vec<_> = own
                    .iter()
                    .zip(window)
                    .map(|(own, (_, s))| (*own, *s))
                    .collect();
                let added = |(own, (at, step)): (&&Step, &(usize, &Step))| {
                    (*at, effect_beyond(step, &own.stages))
                };
                let steps = own.iter().zip(window).map(added).collect();
                Some(self.found(self.outcome(&pairs), root, steps))
            }
        }
    }

    /// `pairs` are the check's own steps, each with the call's step that repeats it.
    fn outcome(&self, pairs: &[(&Step, &Step)]) -> Outcome {
        let all = |test: &dyn Fn(&Step, &Step) -> bool| {
            pairs.iter().all(|(own, theirs)| test(own, theirs))
        };
        if !all(&|own, theirs| self.is_in_place(own, theirs)) {
            return Outcome::Masked(Mask::Directory);
        }
        if !all(&|own, theirs| !is_steered(own, theirs)) {
            return Outcome::Masked(Mask::Environment);
        }
        let codes = self.call.exit_codes(self.steps);
        let is_implied = all(&|own, theirs| {
            let covers_it = !theirs.has_pipe() || (theirs.pipefail && !theirs.negated);
            own.implied_by_success && theirs.implied_by_success && covers_it
        });
        let decides =
            matches!(pairs, [(own, theirs)] if own.decides && theirs.decides && !theirs.has_pipe());
        match (&self.check.expect, codes.as_slice()) {
            (Expect::Success | Expect::NoNewFailures, [0]) if is_implied => self.judged(0),
            (Expect::Success, _) if decides => self.by_its_own_status(),
            (_, _) if decides && self.is_all_its_own(pairs[0].1) => self.by_its_own_status(),
            (_, _) if decides => Outcome::Masked(Mask::Output),
            (_, [] | [(1..)])
                if self.call.ending != Completion::Unknown && !all(&|_, step| !step.may_decide) =>
            {
                Outcome::InFailedLine
            }
            (_, []) => Outcome::Masked(Mask::NoEnding),
            _ => Outcome::Masked(Mask::Status),
        }
    }

    /// Whether nothing else in the call could have printed, failed, or taken its output away.
    /// A `cd` or a redirect that fails exits 1, just as a check that must fail does.
    fn is_all_its_own(&self, step: &Step) -> bool {
        let stage = &step.stages[0];
        let keeps_output = |redirect: &Redirect| *redirect == Redirect::ErrorsToOutput;
        let is_sound_cd = |other: &Step| other.stages[0].program() == "cd";
        let (_, earlier) = self.steps.split_last().unwrap_or((step, &[]));
        let entered = step
            .dir
            .as_deref()
            .is_some_and(|dir| self.terms.root_for(dir) == self.terms.resolve(dir));
        stage.redirects.iter().all(keeps_output)
            && !stage.is_launched()
            && (earlier.is_empty() || (earlier.len() == 1 && is_sound_cd(&earlier[0]) && entered))
    }

    fn by_its_own_status(&self) -> Outcome {
        let outcomes: Vec<_> = (self.call.exit_codes(self.steps).iter())
            .map(|code| self.judged(*code))
            .collect();
        match (&self.call.ending, outcomes.as_slice()) {
            (Completion::Killed, _) => Outcome::Failed(Miss::Killed),
            (Completion::Failed, _) => Outcome::InFailedLine,
            (_, [outcome]) => *outcome,
            (_, [one, other]) if one == other => *one,
            (_, []) => Outcome::Masked(Mask::NoEnding),
            _ => Outcome::Masked(Mask::Status),
        }
    }

    fn judged(&self, code: i32) -> Outcome {
        let expect = &self.check.expect;
        if self.call.output.is_none() && matches!(expect, Expect::Empty | Expect::Output { .. }) {
            return Outcome::Masked(Mask::Output);
        }
        let mut observer = Observer::new(self.command, expect);
        let is_filtered = pipes_in(&self.call.command) > pipes_in(self.command);
        if is_filtered {
            observer = observer.of_filtered_output();
        }
        self.call.lines().for_each(|line| observer.line(line));
        match observer.miss(Termination::Exited(code)) {
            // The filter may have dropped the lines of the tests that did run.
            Some(Miss::NoTestRan) if is_filtered => Outcome::Masked(Mask::Output),
            Some(miss) => Outcome::Failed(miss),
            None => Outcome::Passed,
        }
    }

    fn dir_under(&self, root: &Path) -> PathBuf {
        tidy(&root.join(self.check.dir.as_deref().unwrap_or("")))
    }

    fn is_in_place(&self, own: &Step, theirs: &Step) -> bool {
        self.is_at(theirs.dir.as_deref(), own.dir.as_deref())
    }

    fn is_at(&self, dir: Option<&Path>, wanted: Option<&Path>) -> bool {
        let same = |(dir, wanted)| self.terms.resolve(dir) == self.terms.resolve(wanted);
        dir.zip(wanted).is_some_and(same)
    }

    fn found(&self, outcome: Outcome, root: PathBuf, mut steps: Vec<(usize, Effect)>) -> Found {
        let run = Run {
            outcome,
            span: self
                .call
                .span
                .at_step(steps.first().map_or(0, |(at, _)| *at)),
            root,
            programs: steps
                .iter()
                .filter_map(|(at, _)| self.steps.get(*at))
                .map(key)
                .collect(),
            output: excerpt(self.call.output.as_deref().unwrap_or("")),
        };
        // In another folder, or with `UPDATE=1`, the same words are another command.
        if matches!(
            outcome,
            Outcome::Masked(Mask::Directory | Mask::Environment)
        ) {
            steps.clear();
        }
        Found { run, steps }
    }
}

fn sets_errexit(command: &str) -> bool {
    let sets_it = |words: &Vec<String>| {
        words.first().is_some_and(|first| first == "set")
            && words.iter().any(|word| is_errexit(word))
    };
    command.contains("set") && commands(command).iter().any(sets_it)
}

/// Not `cd` and the like, whose effect is in the other steps' folder and variables.
fn is_work(step: &Step) -> bool {
    step.has_pipe()
        || step.captured().next().is_some()
        || !matches!(step.stages[0].program(), "" | "cd" | "export" | "set")
}
