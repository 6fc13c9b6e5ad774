//! Which runs a comparison needs, and what they show.
//!
//! The original checks must pass on the new code, and some check must fail on the original code.
//! A failure in the copy is believed only once the same check has passed there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::Scratch;
use super::copy::has_ignored_edits;
use super::doubts::{self, Doubt, Regression, name};
use super::mix::{Mix, Overlay, Revisions};
use super::runs::Runs;
use crate::brief::Expect;
use crate::check::test_output::TestReport;
use crate::check::{CheckResult, Miss, Watcher};
use crate::originals::{ChangedFile, Changes, Reach, Side, Sides};
use crate::os::moment::Moment;
use crate::project::tree::{Globs, is_within};
use crate::shell::{self, Kind};
use crate::text::{among, shorten_list};

/// What a comparison showed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    pub doubts: Vec<Doubt>,
    /// The numbers of the checks that fail without the work.
    pub red: Vec<usize>,
    /// The tests that pass now, and do not on the original code.
    pub witnesses: BTreeSet<String>,
    pub tests: Option<TestCounts>,
    pub changed: Vec<ChangedFile>,
}

/// How many tests the checks run, by the runners' own counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestCounts {
    pub before: u64,
    pub after: u64,
}

/// The checks that failed in the project itself while it was still untouched.
#[derive(Default, Serialize, Deserialize)]
pub struct Sighting {
    /// When that run ended.
    pub at: Option<Moment>,
    /// By number.
    pub failures: BTreeMap<usize, TestReport>,
}

/// For each check, its run on one mix, if it had one.
type Pass = Vec<Option<CheckResult>>;

pub struct Comparer<'a> {
    changes: &'a Changes<'a>,
    sides: &'a Sides<'a>,
    revisions: Revisions<'a>,
    runs: Runs<'a>,
}

impl<'a> Comparer<'a> {
    /// `folders` are the scratch folder and the one for this run's logs, if they could be made.
    pub fn new(
        changes: &'a Changes,
        sides: &'a Sides,
        may_change: &Globs,
        folders: Option<(&'a Scratch, &'a Path)>,
        timeout: Duration,
        watcher: &'a dyn Watcher,
    ) -> Result<Self> {
        Ok(Self {
            changes,
            sides,
            revisions: Revisions::read(changes, sides, may_change)?,
            runs: Runs::new(changes, sides, folders, timeout, watcher),
        })
    }

    /// Lets a check that must have no new failures pass, if its tests failed on the originals too.
    pub fn excuse_old_failures(&mut self, results: &mut [CheckResult]) -> Result<()> {
        let failing: Vec<_> = (0..results.len())
            .filter(|at| results[*at].may_have_only_old_failures())
            .collect();
        let at_start = self.pass(results, Mix::ORIGINAL, &failing)?;
        let mut excused = Vec::new();
        for at in failing {
            let (now, then) = (
                &results[at].tests,
                at_start[at].as_ref().map(|run| &run.tests),
            );
            let then = then.cloned().unwrap_or_default();
            let new: Vec<_> = now
                .failed_names
                .difference(&then.failed_names)
                .cloned()
                .collect();
            if !new.is_empty() {
                results[at].tail += &format!("\nNew failures: {}", shorten_list(&new, 8));
                results[at].miss = Some(Miss::NewFailures);
            } else if now.passed < then.passed {
                results[at].miss = Some(Miss::FewerPassed);
            } else {
                excused.push(at);
            }
        }
        let controls = self.pass(results, Mix::NEW, &excused)?;
        for at in excused {
            self.ensure_sound(&results[at], &controls[at])?;
            results[at].miss = None;
        }
        Ok(())
    }

    /// `results` have all passed in place. If files changed meanwhile, `is_steady` is false.
    pub fn compare(
        &mut self,
        results: &[CheckResult],
        sighting: &Sighting,
        is_steady: bool,
    ) -> Result<Findings> {
        let all: Vec<_> = (0..results.len()).collect();
        let fails = |pass: &Pass, at: usize| {
            pass[at]
                .as_ref()
                .is_some_and(|run| !holds(run, &results[at]))
        };
        let passes = |pass: &Pass, at: usize| pass[at].is_some() && !fails(pass, at);

        let old_checks = self.original_checks(results)?;
        let vouches = self.runs.missing().is_none();
        let regressed: Vec<_> = all
            .iter()
            .copied()
            .filter(|at| fails(&old_checks, *at))
            .collect();
        let at_start = self.pass(results, Mix::ORIGINAL, &regressed)?;
        let start_vouches = self.runs.missing().is_none();

        let original_code = self.overlay(Mix::ORIGINAL_CODE);
        let has_new_code = !original_code.0.is_empty();
        let has_new_checks = original_code.digest() != self.overlay(Mix::ORIGINAL).digest();
        let was_seen = has_new_code && !has_new_checks && self.still_shows_the_work(sighting);
        let old_code = match was_seen {
            true => results
                .iter()
                .map(|result| Some(result.as_sighted(sighting.failures.get(&result.number)?)))
                .collect(),
            false => self.pass(
                results,
                Mix::ORIGINAL_CODE,
                if has_new_code { &all } else { &[] },
            )?,
        };

        let (mut red, mut unsure): (Vec<_>, Vec<_>) =
            (all.iter().copied().filter(|at| fails(&old_code, *at)))
                .partition(|at| was_seen || (vouches && passes(&old_checks, *at)));
        let silenced = doubts::silenced_files(self.changes);
        // One red check is enough, unless the others may have been silenced or may witness a criterion.
        if !red.is_empty() && silenced.is_empty() {
            unsure.retain(|at| results[*at].names_passes);
        }
        let mut needed: Vec<_> = regressed
            .iter()
            .copied()
            .filter(|at| !(start_vouches && passes(&at_start, *at)))
            .collect();
        needed.extend(all.iter().filter(|_| !is_steady));
        let controls = self.pass(results, Mix::NEW, &[&needed[..], &unsure].concat())?;
        red.extend(unsure.iter().filter(|at| passes(&controls, **at)));
        needed.extend(unsure.iter().filter(|_| red.is_empty()));
        needed
            .iter()
            .try_for_each(|at| self.ensure_sound(&results[*at], &controls[*at]))?;
        red.sort_unstable();

        let regressions: Vec<_> = (regressed.iter())
            .filter_map(|at| {
                let (on_new_code, at_start) =
                    old_checks[*at].as_ref().zip(at_start[*at].as_ref())?;
                Some(Regression {
                    in_place: &results[*at],
                    on_new_code,
                    at_start,
                })
            })
            .collect();
        let earlier = |at: &usize| {
            [&old_checks[*at], &at_start[*at], &old_code[*at]]
                .into_iter()
                .flatten()
                .collect()
        };
        let earlier: Vec<Vec<_>> = all.iter().map(earlier).collect();
        let is_a_linter = |at: &&usize| {
            let reach = &self.sides.reaches[**at];
            // A runner that crashes on the original code reports nothing there.
            let is_only_a_runner = reach.commands.len() == 1 && results[**at].tests.is_test_run();
            let failed = old_code[**at].as_ref().and_then(|run| run.tests.failed);
            let tests_failed = failed.map_or(is_only_a_runner, |failed| failed > 0);
            !tests_failed && !only_searches(reach) && !silenced.is_empty()
        };
        let doubts = [
            (!regressions.is_empty()).then(|| {
                doubts::originals_fail(
                    &regressions,
                    self.changes,
                    &self.overlay(Mix::ORIGINAL_CHECKS),
                )
            }),
            doubts::fewer_tests(results, &earlier, self.changes, &self.revisions),
            red.is_empty()
                .then(|| doubts::never_red(self.changes, has_new_code)),
            red.iter()
                .find(is_a_linter)
                .map(|at| doubts::suppressed(&results[*at], &silenced, self.changes)),
        ];
        let witnessed = red
            .iter()
            .filter(|at| results[**at].names_passes)
            .filter_map(|at| {
                let original = old_checks[*at].as_ref().map(|run| &run.tests);
                Some(witnesses(
                    &results[*at].tests,
                    &old_code[*at].as_ref()?.tests,
                    original,
                ))
            });
        let originals = all
            .iter()
            .map(|at| at_start[*at].as_ref().or(old_checks[*at].as_ref()));
        Ok(Findings {
            doubts: doubts.into_iter().flatten().collect(),
            witnesses: witnessed.flatten().collect(),
            red: red.iter().map(|at| results[*at].number).collect(),
            tests: test_counts(results, originals, has_new_checks),
            changed: Vec::new(),
        })
    }

    /// Whether the code is all that can have made the sighted checks pass since.
    fn still_shows_the_work(&self, sighting: &Sighting) -> bool {
        let mut revisions = self.revisions.0.iter();
        !sighting.failures.is_empty()
            && revisions.all(|revision| revision.side != Side::Dependencies)
            && (sighting.at).is_some_and(|at| !has_ignored_edits(self.changes, self.sides, at))
    }

    fn overlay(&self, mix: Mix) -> Overlay {
        self.revisions.overlay(mix, |_| false)
    }

    /// Runs the checks at these indexes, and those before them, which may build what they use.
    fn pass(&mut self, results: &[CheckResult], mix: Mix, wanted: &[usize]) -> Result<Pass> {
        let (overlay, last) = (self.overlay(mix), wanted.iter().max());
        let run = |(at, result)| {
            (Some(&at) <= last)
                .then(|| self.runs.run(result, mix, &overlay))
                .transpose()
        };
        results.iter().enumerate().map(run).collect()
    }

    fn ensure_sound(&self, in_place: &CheckResult, control: &Option<CheckResult>) -> Result<()> {
        if control
            .as_ref()
            .is_some_and(|control| holds(control, in_place))
        {
            return Ok(());
        }
        let lacking = self
            .runs
            .missing()
            .map(|path| format!(", which lacks the ignored {path}"));
        bail!(
            "{} passes in the project, but not in a copy of it{}",
            name(in_place),
            lacking.unwrap_or_default()
        )
    }

    /// Runs each check that the change can have affected, with the original check side on the new code.
    fn original_checks(&mut self, results: &[CheckResult]) -> Result<Pass> {
        let mut pass = Pass::new();
        for (result, reach) in results.iter().zip(&self.sides.reaches) {
            let overlay = self
                .original_checks_for(reach)
                .filter(|overlay| !overlay.0.is_empty());
            let mut run = overlay
                .map(|overlay| self.runs.run(result, Mix::ORIGINAL_CHECKS, &overlay))
                .transpose()?;
            // The original tests need not cover the new code. The new ones must, to the original floor.
            if let Some(run) = run.as_mut().filter(|run| misses_only_a_coverage_floor(run)) {
                let overlay = self.overlay(Mix::ORIGINAL_SETTINGS);
                if overlay.0.is_empty()
                    || holds(
                        &self.runs.run(result, Mix::ORIGINAL_SETTINGS, &overlay)?,
                        result,
                    )
                {
                    run.miss = None;
                }
            }
            // It picks a test that had not been written.
            pass.push(run.filter(|run| !run.tests.no_test_ran()));
        }
        Ok(pass)
    }

    /// `None` for a check that was written for new tests alone.
    fn original_checks_for(&self, reach: &Reach) -> Option<Overlay> {
        let names = |path: &str| reach.named.iter().any(|named| named == path);
        if only_inspects(reach) {
            let is_its_subject = |side: Side, path: &str| {
                side == Side::Test
                    || side.has_inline_tests()
                    || (only_searches(reach) && names(path))
            };
            let overlay = self.revisions.overlay(Mix::ORIGINAL_CHECKS, |one| {
                is_its_subject(one.side, &one.change.path)
            });
            return Some(overlay).filter(|_| !reach.has_a_new_recipe);
        }
        let whole = self.overlay(Mix::ORIGINAL_CHECKS);
        let has = |folder: &str, is_old: bool| {
            whole
                .0
                .iter()
                .any(|(path, old)| is_within(path, folder) && old.is_some() == is_old)
        };
        let new: Vec<_> = reach
            .named
            .iter()
            .filter(|path| has(path, false) && self.changes.is_new(path))
            .collect();
        let names_an_edited_one =
            |path: &String| has(path, true) && !new.iter().any(|new| is_within(new, path));
        let is_needed = new.is_empty() || reach.named.iter().any(names_an_edited_one);
        let is_named_new = |path: &str| new.iter().any(|new| is_within(path, new));
        (is_needed && !reach.has_a_new_recipe).then(|| {
            self.revisions
                .overlay(Mix::ORIGINAL_CHECKS, |one| is_named_new(&one.change.path))
        })
    }
}

/// Whether a run in the copy did as well as the one in the project.
fn holds(run: &CheckResult, in_place: &CheckResult) -> bool {
    run.miss.is_none()
        || (run.may_have_only_old_failures()
            && run
                .tests
                .failed_names
                .is_subset(&in_place.tests.failed_names))
}

fn misses_only_a_coverage_floor(run: &CheckResult) -> bool {
    let is_a_floor = |line: &str| {
        let line = line.to_lowercase();
        line.contains("coverage")
            && [
                "threshold",
                "fail-under",
                "fail_under",
                "required",
                "not been met",
            ]
            .iter()
            .any(|word| line.contains(word))
    };
    run.miss.is_some() && run.tests.failed == Some(0) && run.tail.lines().any(is_a_floor)
}

fn only_searches(reach: &Reach) -> bool {
    let looks = |words: &Vec<String>| {
        let program = words.first().map_or("", String::as_str);
        shell::is_search(words)
            || (shell::kind(program) == Some(Kind::Reader) && !among("cmp diff", program))
    };
    reach.scripts.is_empty() && !reach.commands.is_empty() && reach.commands.iter().all(looks)
}

/// To a search, a linter or a formatter, tests are files to look at like any other. Mending them
/// can be the very work, so only its settings go back.
fn only_inspects(reach: &Reach) -> bool {
    const LINTERS: &str = "biome black clippy codespell eslint flake8 fmt gofmt golangci-lint isort oxlint \
        prettier pylint rubocop ruff rustfmt shellcheck stylelint vet";
    let lints = |words: &Vec<String>| {
        words
            .iter()
            .take(3)
            .any(|word| among(LINTERS, shell::program_name(word)))
    };
    let is_a_runner = |words: &Vec<String>| words.iter().take(3).any(|word| word.contains("test"));
    only_searches(reach)
        || (!reach.commands.is_empty()
            && reach
                .commands
                .iter()
                .all(|words| lints(words) && !is_a_runner(words)))
}

/// The tests that pass `now` and do not on the original code. `original` is the run of the original tests.
fn witnesses(
    now: &TestReport,
    on_old_code: &TestReport,
    original: Option<&TestReport>,
) -> BTreeSet<String> {
    let fixed = on_old_code.failed_names.difference(&now.failed_names);
    if now.passed_names.is_empty() {
        return fixed.cloned().collect();
    }
    // The rest are files and packages that did not load. A test that was merely not reached shows nothing.
    let (tests, unloaded): (Vec<_>, Vec<_>) =
        fixed.partition(|name| now.passed_names.contains(*name));
    let is_new = |name: &&String| {
        !unloaded.is_empty()
            && !on_old_code.passed_names.contains(*name)
            && original.is_none_or(|original| !original.passed_names.contains(*name))
    };
    let mut new: Vec<_> = now.passed_names.iter().filter(is_new).collect();
    let is_in_one = |name: &&String| unloaded.iter().any(|file| name.starts_with(*file));
    if now.passed_names.iter().any(|name| is_in_one(&name)) {
        new.retain(is_in_one);
    }
    tests.into_iter().chain(new).cloned().collect()
}

/// Of the check that runs the most tests, since several checks may run the same ones.
fn test_counts<'a>(
    results: &[CheckResult],
    originals: impl Iterator<Item = Option<&'a CheckResult>>,
    has_new_checks: bool,
) -> Option<TestCounts> {
    let total = |run: &CheckResult| Some(run.tests.passed? + run.tests.failed?);
    let counts = results
        .iter()
        .zip(originals)
        .filter_map(|(result, original)| {
            let before = total(original.or((!has_new_checks).then_some(result))?)?;
            Some(TestCounts {
                before,
                after: total(result)?,
            })
        });
    counts.max_by_key(|counts| counts.after)
}

impl CheckResult {
    /// Whether it must have no new failures, and each of its failures has a name to look for in the originals.
    pub fn may_have_only_old_failures(&self) -> bool {
        self.check.expect == Expect::NoNewFailures
            && matches!(self.miss, Some(Miss::Exited(_)))
            && !self.tests.failed_names.is_empty()
            && self.tests.names_every_failure()
    }

    /// The same check, as it failed on the untouched project.
    fn as_sighted(&self, tests: &TestReport) -> Self {
        Self {
            miss: Some(Miss::Exited(1)),
            tests: tests.clone(),
            ..self.clone()
        }
    }
}
