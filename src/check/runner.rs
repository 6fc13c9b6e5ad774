//! Runs one check, in the project or in a copy of it.

use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::capture::Capture;
use super::{Miss, Observer, Termination, process};
use crate::brief::{Check, Expect};
use crate::check::test_output::TestReport;
use crate::os::process::{Interrupted, was_interrupted};
use crate::text::one_line;

/// Seconds for each check, unless the brief says otherwise.
pub const DEFAULT_TIMEOUT: u64 = 1800;

/// What makes pytest and `go test` name each test that passes.
const VERBOSE_OPTIONS: [(&str, &str); 2] = [("PYTEST_ADDOPTS", "-rfEp"), ("GOFLAGS", "-v")];

/// Shows progress.
pub trait Watcher {
    /// Called every so often with what is going on, and for how long it has been.
    fn show(&self, activity: &str, time: Duration);
}

#[derive(Clone, Debug)]
pub struct CheckResult {
    pub number: usize,
    /// With the command that ran, which may be one of the alternatives.
    pub check: Check,
    pub miss: Option<Miss>,
    pub time: Duration,
    /// The end of its output.
    pub tail: String,
    pub tests: TestReport,
    /// See [`Runner::names_passes`].
    pub names_passes: bool,
}

pub struct Runner<'a> {
    pub root: &'a Path,
    pub timeout: Duration,
    /// Added to the environment.
    pub variables: &'a [(OsString, OsString)],
    /// Whether a claim may cite a test, so that runners are asked to name those that pass.
    pub names_passes: bool,
    pub watcher: &'a dyn Watcher,
}

impl Runner<'_> {
    /// Tries the check's command, then each alternative, until one satisfies it.
    pub fn run(
        &self,
        number: usize,
        check: &Check,
        log: Option<&Path>,
        stage: &str,
    ) -> Result<CheckResult> {
        let first = self.attempt(number, check, &check.command, log, stage)?;
        for alternative in check.alternatives.iter().filter(|_| first.miss.is_some()) {
            let result = self.attempt(number, check, alternative, log, stage)?;
            if result.miss.is_none() {
                return Ok(result);
            }
        }
        Ok(first)
    }

    fn attempt(
        &self,
        number: usize,
        check: &Check,
        command: &str,
        log: Option<&Path>,
        stage: &str,
    ) -> Result<CheckResult> {
        let started = Instant::now();
        let activity = format!("{stage}: {number}. `{}`", one_line(command, 40));
        let tick = |time| self.watcher.show(&activity, time);
        tick(Duration::ZERO);
        let log = log.and_then(|path| {
            std::fs::File::options()
                .create(true)
                .append(true)
                .open(path)
                .ok()
        });
        let mut capture = Capture::new(Observer::new(command, &check.expect), log);
        let dir = self.root.join(check.dir.as_deref().unwrap_or(""));
        let termination = if dir.is_dir() {
            let output = |chunk: &[u8]| capture.push(chunk);
            process::run(
                command,
                &dir,
                &self.variables_for(check),
                self.timeout,
                output,
                tick,
            )?
        } else {
            capture.push(format!("there is no folder {}", dir.display()).as_bytes());
            Termination::Exited(127)
        };
        ensure!(!was_interrupted(), Interrupted);
        let (observer, tail) = capture.finish();
        Ok(CheckResult {
            number,
            check: Check {
                command: command.to_owned(),
                alternatives: Vec::new(),
                ..check.clone()
            },
            miss: observer.miss(termination),
            time: started.elapsed(),
            tail,
            tests: observer.tests(),
            names_passes: self.names_passes,
        })
    }

    fn variables_for(&self, check: &Check) -> Vec<(OsString, OsString)> {
        let mut variables = self.variables.to_vec();
        // A check that reads the output must get it as it is.
        let reads_output = !matches!(check.expect, Expect::Success | Expect::NoNewFailures)
            || check.command.contains('|');
        for (name, option) in VERBOSE_OPTIONS
            .into_iter()
            .filter(|_| self.names_passes && !reads_output)
        {
            let given = variables
                .iter()
                .rfind(|(own, _)| own == name)
                .map(|(_, value)| value.clone());
            let mut value = given.or_else(|| std::env::var_os(name)).unwrap_or_default();
            value.push(format!(" {option}"));
            variables.push((name.into(), value));
        }
        variables
    }
}
