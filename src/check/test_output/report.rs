//! The tests in one check's output.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::TestReader;

/// Totals over the whole output, whatever the number of packages and runners in it.
///
/// A name holds no time, ordinal or absolute path, so the names of two runs can be compared.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestReport {
    /// `None` if the runner does not count passes, as plain `go test` and Gradle do not.
    pub passed: Option<u64>,
    /// `None` if no known runner reported. A package or file that did not build counts as one.
    pub failed: Option<u64>,
    /// Most runners name passes only when verbose, so a test that is absent may still have passed.
    pub passed_names: BTreeSet<String>,
    /// The tests that failed, and the packages and files that did not build or load.
    pub failed_names: BTreeSet<String>,
    /// The files that `node --test` passed whole, and that `passed` leaves out. It does so for a
    /// script of plain assertions, and for every file where a sandbox keeps it from hearing them.
    #[serde(default)]
    pub passed_files: BTreeSet<String>,
}

impl TestReport {
    /// Reads output that is already in memory, and that a filter may have cut.
    pub fn read(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut reader = TestReader::default();
        for line in lines {
            reader.line(line.as_ref());
        }
        reader.report()
    }

    /// Whether a known runner reported.
    pub fn is_test_run(&self) -> bool {
        self.failed.is_some()
    }

    /// Whether a known runner reported, and no test ran anywhere in the output.
    pub fn no_test_ran(&self) -> bool {
        self.passed == Some(0) && self.failed == Some(0) && self.passed_files.is_empty()
    }

    /// Whether `failed_names` has a name of its own for each failure that a runner reported.
    pub fn names_every_failure(&self) -> bool {
        self.failed
            .is_some_and(|failed| failed <= self.failed_names.len() as u64)
    }

    /// How many tests an `earlier` run had, if that is more than pass in this one. A test that
    /// failed then must pass or fail now, or it was dropped and not fixed.
    pub fn lost_since(&self, earlier: &Self) -> Option<u64> {
        let now = self.passed.or((!self.is_test_run()).then_some(0))?;
        let has_stopped_failing = |name: &&String| {
            !self.failed_names.contains(*name) && !self.passed_files.contains(*name)
        };
        let stopped_failing = earlier.failed_names.iter().filter(has_stopped_failing);
        // A runner may name each failing case of one test, in brackets.
        let tests = stopped_failing.filter_map(|name| name.split('[').next());
        let tests: BTreeSet<_> = tests.collect();
        let before = earlier.passed? + (tests.len() as u64).min(earlier.failed?);
        let files = earlier
            .passed_files
            .len()
            .saturating_sub(self.passed_files.len());
        Some(before + files as u64).filter(|before| *before > now)
    }

    /// Whether a test that `cited` names has passed, and none has failed.
    pub fn shows_pass(&self, cited: &str) -> bool {
        let any_in = |names: &BTreeSet<String>| names.iter().any(|full| is_named(full, cited));
        any_in(&self.passed_names) && !any_in(&self.failed_names)
    }
}

/// Whether `cited` names the test `full`. It may leave out the module, class or file and the
/// parameters, but must be whole: `adds` names `sums::adds[1-2]`, and not `sums::adds_more`.
pub fn is_named(full: &str, cited: &str) -> bool {
    const JOINTS: [&str; 6] = ["::", ".", "#", "/", " > ", " › "];
    let cited = cited.trim();
    let is_whole = |(start, _)| {
        let (before, after) = (&full[..start], &full[start + cited.len()..]);
        let is_parameters = after.starts_with(['[', '(']) && after.ends_with([']', ')']);
        (before.is_empty() || JOINTS.iter().any(|joint| before.ends_with(joint)))
            && (after.is_empty() || is_parameters)
    };
    !cited.is_empty() && full.match_indices(cited).any(is_whole)
}
