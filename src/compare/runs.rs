//! Runs a check on a mix of files in the scratch copy. No run is made twice.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::Scratch;
use super::copy::ProjectCopy;
use super::mix::{Mix, Overlay};
use crate::brief::Check;
use crate::check::{CheckResult, Runner, Watcher};
use crate::originals::{Changes, Sides};
use crate::os::process::{Interrupted, was_interrupted};
use crate::project::tree::place_of;
use crate::shell::program_name;

/// How much of a log is searched for the project's path.
const MOST_SEARCHED: u64 = 16 * 1024 * 1024;

pub struct Runs<'a> {
    changes: &'a Changes<'a>,
    sides: &'a Sides<'a>,
    /// The scratch folder, and the one for this run's logs.
    folders: Option<(&'a Scratch, &'a Path)>,
    timeout: Duration,
    watcher: &'a dyn Watcher,
    /// Made when it is first needed, with the lock on it.
    copy: Option<(ProjectCopy<'a>, File)>,
    /// The overlay that the copy holds.
    laid_out: Option<u64>,
    /// By overlay and check number.
    done: BTreeMap<(u64, usize), CheckResult>,
}

impl<'a> Runs<'a> {
    pub fn new(
        changes: &'a Changes,
        sides: &'a Sides,
        folders: Option<(&'a Scratch, &'a Path)>,
        timeout: Duration,
        watcher: &'a dyn Watcher,
    ) -> Self {
        Self {
            changes,
            sides,
            folders,
            timeout,
            watcher,
            copy: None,
            laid_out: None,
            done: BTreeMap::new(),
        }
    }

    /// Repeats the run `in_place` on `overlay`, which is the files of `mix`.
    pub fn run(
        &mut self,
        in_place: &CheckResult,
        mix: Mix,
        overlay: &Overlay,
    ) -> Result<CheckResult> {
        let (number, key) = (in_place.number, overlay.digest());
        if let Some(result) = self.done.get(&(key, number)) {
            return Ok(result.clone());
        }
        let (scratch, logs) = self.folders.context("TMPDIR cannot be written to")?;
        let (copy, _) = match &mut self.copy {
            Some(made) => made,
            unmade => {
                let lock = wait_for(scratch, self.watcher)?;
                self.watcher.show("making the scratch copy", Duration::ZERO);
                unmade.insert((
                    ProjectCopy::prepare(scratch, self.changes, self.sides)?,
                    lock,
                ))
            }
        };
        // A check may use what an earlier one has built, as it may in place.
        if self.laid_out.take() != Some(key) {
            copy.lay_out(overlay)?;
            let mut commands = self.sides.reaches.iter().flat_map(|reach| &reach.commands);
            if commands.any(|words| {
                words
                    .first()
                    .is_some_and(|word| program_name(word) == "git")
            }) {
                copy.commit()?;
            }
        }
        self.laid_out = Some(key);
        let check = Check {
            command: copy.relocation.apply_to_text(&in_place.check.command),
            dir: in_place
                .check
                .dir
                .as_deref()
                .map(|dir| copy.relocation.apply_to_text(dir)),
            ..in_place.check.clone()
        };
        let runner = Runner {
            root: &place_of(&copy.top, &self.changes.scope.root),
            timeout: self.timeout,
            variables: &copy.variables,
            names_passes: in_place.names_passes,
            watcher: self.watcher,
        };
        let log = logs.join(format!(
            "{number}-{}.log",
            mix.description().replace(' ', "-")
        ));
        let result = runner.run(number, &check, Some(&log), mix.description())?;
        let mut output = Vec::new();
        let _ = File::open(&log).and_then(|file| file.take(MOST_SEARCHED).read_to_end(&mut output));
        let mut leaks = copy.relocation.project_paths_in(&output);
        if let Some(path) = leaks.find(|path| self.changes.tree.get(path).is_some()) {
            bail!("check {number} reaches back from the copy to the project's own {path}");
        }
        self.done.insert((key, number), result.clone());
        Ok(result)
    }

    /// An ignored file or folder of the project that the copy lacks.
    pub fn missing(&self) -> Option<&str> {
        self.copy.as_ref()?.0.missing()
    }
}

fn wait_for(scratch: &Scratch, watcher: &dyn Watcher) -> Result<File> {
    const PAUSE: Duration = Duration::from_millis(100);
    const LONGEST: Duration = Duration::from_secs(3600);
    let began = std::time::Instant::now();
    loop {
        if let Some(lock) = scratch.try_lock() {
            return Ok(lock);
        }
        ensure!(!was_interrupted(), Interrupted);
        ensure!(
            scratch.folder.exists() && began.elapsed() < LONGEST,
            "the scratch copy cannot be locked"
        );
        watcher.show("waiting for another `goalify verify`", began.elapsed());
        std::thread::sleep(PAUSE);
    }
}
