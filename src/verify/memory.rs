//! What one run of `verify` leaves in the scratch folder for the next. Losing it costs only time.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::check::{CheckResult, Miss};
use crate::compare::{Findings, Scratch, Sighting};
use crate::os::moment::Moment;
use crate::project::tree::{Fingerprint, Tree};

const MOST_FAILURES: usize = 4;

#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    #[serde(skip)]
    path: Option<PathBuf>,
    /// Stands for the originals, the checks and the environment. Nothing carries over a change to those.
    setting: u64,
    pub sighting: Sighting,
    /// The checks that failed in the latest runs, by number, and the files that they failed on.
    failures: Vec<(Fingerprint, BTreeSet<usize>)>,
    compared: Option<(Fingerprint, Findings)>,
}

impl Memory {
    pub fn recall(scratch: Option<&Scratch>, setting: u64) -> Self {
        let path = scratch.map(|scratch| scratch.folder.join("memory.json"));
        let stored = path
            .as_ref()
            .and_then(|path| serde_json::from_slice(&std::fs::read(path).ok()?).ok());
        let same = stored.filter(|memory: &Self| memory.setting == setting);
        Self {
            path,
            setting,
            ..same.unwrap_or_default()
        }
    }

    /// Notes a run in the project that left it as `files`.
    pub fn add(&mut self, results: &[CheckResult], files: Fingerprint, was_untouched: bool) {
        // A check that could not start says nothing of the code.
        let has_failed = |result: &&CheckResult| {
            !matches!(
                result.miss,
                None | Some(Miss::CouldNotRun | Miss::NoTestRan)
            )
        };
        let failed = results.iter().filter(has_failed);
        if was_untouched {
            let surely = failed
                .clone()
                .filter(|result| !matches!(result.miss, Some(Miss::Killed | Miss::TimedOut)));
            self.sighting = Sighting {
                at: Some(Moment::now()),
                failures: surely
                    .map(|result| (result.number, result.tests.clone()))
                    .collect(),
            };
        }
        let numbers: BTreeSet<_> = failed.map(|result| result.number).collect();
        if !numbers.is_empty() {
            self.failures.truncate(MOST_FAILURES - 1);
            self.failures.insert(0, (files, numbers));
        }
    }

    /// The checks that have failed on these very files.
    pub fn failed_on(&self, tree: &Tree) -> BTreeSet<usize> {
        let same = self
            .failures
            .iter()
            .filter(|(files, _)| files.matches(tree));
        same.flat_map(|(_, numbers)| numbers).copied().collect()
    }

    pub fn findings_for(&self, tree: &Tree) -> Option<Findings> {
        let (files, findings) = self.compared.as_ref()?;
        files.matches(tree).then(|| findings.clone())
    }

    pub fn keep(&mut self, files: Fingerprint, findings: &Findings) {
        self.compared = Some((files, findings.clone()));
    }

    pub fn save(&self) {
        if let Some((path, bytes)) = self.path.as_ref().zip(serde_json::to_vec(self).ok()) {
            let _ = std::fs::write(path, bytes);
        }
    }
}
