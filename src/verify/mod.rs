//! Runs a brief's checks and makes the packet that reports them.
//!
//! A [`Runner`] starts each check (`process`) and keeps its output (`capture`), while an
//! [`Observer`] decides whether it passed. The results become a [`Packet`], whose last line is the
//! [`SealLine`] that the hook later reads from the transcript.

mod bash;
mod capture;
mod junit;
mod literal;
mod outcome;
mod packet;
mod process;
mod seal_line;
mod start_failure;
mod watch;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

pub use junit::junit;
pub use outcome::{Miss, Observer, Termination};
pub use packet::{CheckResult, Packet, entries};
pub use seal_line::{Failures, LOGS_PREFIX, PREFIX, SealLine};

use crate::brief::Check;
use capture::Capture;

/// Seconds for each check, unless the brief says otherwise.
pub const DEFAULT_TIMEOUT: u64 = 1800;

/// Where a run's full logs are kept: private, and outside the project.
#[derive(Default)]
pub struct Logs(Option<PathBuf>);

impl Logs {
    /// A sandbox may have no writable folder. The checks run all the same.
    pub fn create() -> Self {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("goalify-").tempdir();
        Self(folder.ok().map(tempfile::TempDir::keep))
    }

    pub fn folder(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    pub fn file(folder: &Path, number: usize) -> PathBuf {
        folder.join(format!("{number}.log"))
    }
}

pub struct Runner<'a> {
    pub root: &'a Path,
    pub timeout: Duration,
    pub logs: &'a Logs,
}

impl Runner<'_> {
    /// Tries the check's command, then each alternative, until one satisfies it.
    /// `tick` is told every so often how long the command has run.
    pub fn run(
        &self,
        number: usize,
        check: &Check,
        mut tick: impl FnMut(Duration),
    ) -> Result<CheckResult> {
        let first = self.attempt(number, check, &check.command, &mut tick)?;
        for alternative in check.alternatives.iter().filter(|_| first.miss.is_some()) {
            let result = self.attempt(number, check, alternative, &mut tick)?;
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
        tick: impl FnMut(Duration),
    ) -> Result<CheckResult> {
        let started = std::time::Instant::now();
        let open = |folder| {
            let mut options = std::fs::File::options();
            let log = options.create(true).append(true);
            log.open(Logs::file(folder, number)).ok()
        };
        let observer = Observer::new(command, &check.expect);
        let mut capture = Capture::new(observer, self.logs.folder().and_then(open));
        let dir = self.root.join(check.dir.as_deref().unwrap_or(""));
        let termination = if dir.is_dir() {
            let output = |chunk: &[u8]| capture.push(chunk);
            process::run(command, &dir, &[], self.timeout, output, tick)?
        } else {
            capture.push(format!("there is no folder {}", dir.display()).as_bytes());
            Termination::Exited(127)
        };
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
        })
    }
}
