//! `goalify verify` on the real tree, with scripted results in place of processes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::run::Scripted;
use super::scratch::{Scratch, write};
use crate::project::BriefFile;
use crate::seal::distinct_checks;
use crate::text::count;
use crate::tree::Tree;
use crate::verify::{CheckResult, Logs, Observer, Packet, Termination};

/// A `verify` that has started.
pub struct Verifying {
    file: BriefFile,
    before: Tree,
}

impl Verifying {
    pub fn start(scratch: &Scratch, brief: &Path, dir: &Path) -> Result<Self> {
        let file = BriefFile::open_even_if_done(&scratch.place(brief)?, &scratch.place(dir)?)?;
        scratch.place(&file.root)?;
        let before = Tree::scan(&file.root, file.path.as_deref())?;
        Ok(Self { file, before })
    }

    pub fn finish(self, scripted: &[&Scripted], logs: PathBuf) -> Result<Packet> {
        let criteria = &self.file.brief.criteria;
        let checks = distinct_checks(criteria);
        ensure!(
            checks.len() == scripted.len(),
            "the brief has {}, but `checks` gives {}",
            count(checks.len(), "check", "checks"),
            count(scripted.len(), "result", "results"),
        );
        let mut results = Vec::new();
        for ((number, check), Scripted { exit, output }) in (1..).zip(checks).zip(scripted) {
            write(&Logs::file(&logs, number), output)?;
            let mut observer = Observer::new(&check.command, &check.expect);
            output.lines().for_each(|line| observer.line(line));
            results.push(CheckResult {
                number,
                miss: observer.miss(Termination::Exited(*exit)),
                check,
                time: Duration::ZERO,
                tail: output.clone(),
            });
        }
        let after = Tree::scan(&self.file.root, self.file.path.as_deref())?;
        Ok(Packet::new(
            criteria,
            results,
            [&self.before, &after],
            Some(logs),
        ))
    }

    /// The best that a forger could do: the very line of a pass on this tree, with nothing run.
    pub fn forge(self) -> String {
        let criteria = &self.file.brief.criteria;
        let passed = |(number, check)| CheckResult {
            number,
            check,
            miss: None,
            time: Duration::ZERO,
            tail: String::new(),
        };
        let results = (1..).zip(distinct_checks(criteria)).map(passed).collect();
        Packet::new(criteria, results, [&self.before; 2], None).last_line()
    }
}
