//! What one runner has reported so far.

use std::collections::BTreeSet;

use super::TestReport;
use super::forms::{Format, Says};
use super::pattern::{Fields, add};

/// The names of tests, and how many results were named: two tests may share a name.
#[derive(Clone, Default)]
struct Named {
    names: BTreeSet<String>,
    results: u64,
}

impl Named {
    fn insert(&mut self, name: Option<String>) {
        self.results += 1;
        self.names.extend(name);
    }

    /// Takes over the tests of a Go package.
    fn adopt(&mut self, package: &str, tests: Self) {
        self.results += tests.results;
        let qualified = tests.names.iter().map(|name| format!("{package}.{name}"));
        self.names.extend(qualified);
    }
}

/// One line of output, with what the table says of it.
pub struct Line<'a> {
    pub text: &'a str,
    pub indent: usize,
    pub says: Says,
    pub fields: Fields<'a>,
    /// False once so many names are kept that no more may be.
    pub has_room: bool,
}

#[derive(Clone, Default)]
pub struct Tally {
    /// The runner's own counts.
    passed: Option<u64>,
    failed: Option<u64>,
    /// What it said with no count.
    some_ran: bool,
    some_failed: bool,
    some_skipped: bool,

    passes: Named,
    failures: Named,
    broken: BTreeSet<String>,
    /// Files that `node --test` counted as passing tests.
    files: Named,

    /// The open suites, with their indents.
    suites: Vec<(usize, String)>,
    /// The test that last started or had a result.
    latest: Option<String>,
    ignores_next: bool,

    targets: Targets,
    /// The Go package whose name is still to come.
    package: Package,
    /// unittest's last total, and the passes in its progress line.
    total: u64,
    dots: u64,
}

/// Cargo's targets.
#[derive(Clone, Default)]
struct Targets {
    current: Option<String>,
    started: u64,
    announced: u64,
    empty: u64,
    /// Whether the build's end was seen, so that no target can have been cut off.
    are_all_shown: bool,
    last_counted_a_failure: bool,
}

#[derive(Clone, Default)]
struct Package {
    passes: Named,
    failures: Named,
    skipped: bool,
    panicked: bool,
}

impl Tally {
    /// Whether the runner has counted a failure.
    pub fn has_failed(&self) -> bool {
        self.failed > Some(0)
    }

    pub fn read(&mut self, format: Format, line: &Line) {
        const DEEPEST: usize = 32;
        let Line { says, fields, .. } = *line;
        if !matches!(says, Says::WasSuite | Says::Noise) {
            self.suites.retain(|(indent, _)| *indent < line.indent);
        }
        let name = (line.has_room).then(|| self.full_name(format, &fields));
        let is_go = format == Format::Go;
        match says {
            Says::Noise | Says::FailuresFollow | Says::FailureHeading | Says::WrapsLibtest => {}
            Says::Counts => self.count(&fields),
            Says::CountsInWords => self.count_in_words(line.text),
            Says::SomeRan => {
                self.some_ran |= fields.total.is_none() || fields.total > fields.skipped
            }
            Says::NoneRan => add(&mut self.passed, 0),
            Says::SomeFailed if is_go => self.package.panicked = true,
            Says::SomeFailed => self.some_failed = true,

            Says::Passed if is_go => self.package.passes.insert(name),
            Says::Failed if is_go => self.package.failures.insert(name),
            Says::Skipped if is_go => self.package.skipped = true,
            Says::Failed | Says::Skipped if self.ignores_next => self.ignores_next = false,
            Says::PassedOrFile if line.indent == 0 && is_test_file(fields.name) => {
                self.files.insert(name);
            }
            Says::Passed | Says::PassedOrFile => {
                self.latest.clone_from(&name);
                self.passes.insert(name);
            }
            Says::Failed => {
                self.latest = None;
                self.failures.insert(name);
            }
            Says::Skipped => self.some_skipped = true,
            Says::Broken => self.broken.extend(name.filter(|name| !name.is_empty())),
            Says::Starts => self.latest = name,
            Says::StartedPassed if self.latest.is_none() => {}
            Says::StartedPassed => self.passes.insert(self.latest.take()),
            Says::WasSuite => {
                let suite = self.latest.take().unwrap_or_default();
                self.passes.names.remove(&suite);
            }
            Says::IgnoreNext => self.ignores_next = true,
            Says::Suite if self.suites.len() == DEEPEST => {}
            Says::Suite => self.suites.push((line.indent, stable(fields.name))),

            Says::Built => self.targets.are_all_shown = true,
            Says::TargetStarts => {
                self.targets.started += 1;
                self.targets.current = Some(target_name(fields.name).to_owned());
            }
            Says::TargetAnnounces => self.targets.announced += 1,
            Says::TargetListed => {
                self.targets.announced += 1;
                add(&mut self.passed, 0);
            }
            Says::TargetEmpty => self.targets.empty += 1,
            Says::TargetFailed => {
                let crashed = !std::mem::take(&mut self.targets.last_counted_a_failure);
                self.some_failed = true;
                self.broken.extend(name.filter(|_| crashed));
            }
            Says::PackagePassed | Says::PackageIdle | Says::PackageFailed => self.end_package(line),

            Says::Progress => self.dots = line.text.matches('.').count() as u64,
            Says::Total => {
                self.total = fields.total.unwrap_or(0);
                self.count(&fields);
            }
            Says::TotalExplained => self.explain_total(line.text),
        }
    }

    fn full_name(&self, format: Format, fields: &Fields) -> String {
        let (group, name) = (stable(fields.group), stable(fields.name));
        // From Python 3.11 the class is followed by the test: `test_a (sums.T.test_a)`.
        let is_repeated = format == Format::Unittest && group.ends_with(&format!(".{name}"));
        let suites = self.suites.iter().map(|(_, suite)| suite);
        let parts = (self.targets.current.iter().chain(suites).chain([&group]))
            .chain((!is_repeated).then_some(&name))
            .filter(|part| !part.is_empty());
        let full = parts.cloned().collect::<Vec<_>>().join(format.joint());
        match fields.case {
            "" => full,
            case => format!("{full}[{case}]"),
        }
    }

    fn count(&mut self, fields: &Fields) {
        let (failed, skipped) = (fields.failed.unwrap_or(0), fields.skipped.unwrap_or(0));
        let others = |total: u64| total.saturating_sub(failed).saturating_sub(skipped);
        if let Some(passed) = fields.passed.or(fields.total.map(others)) {
            add(&mut self.passed, passed);
        }
        add(&mut self.failed, failed);
        self.targets.last_counted_a_failure = failed > 0;
    }

    fn count_in_words(&mut self, text: &str) {
        // Linters count skipped files in the same words.
        if text.contains("file") {
            return;
        }
        let words = text.split([' ', ',']).filter(|word| !word.is_empty());
        for (number, word) in words.clone().zip(words.skip(1)) {
            let Ok(number) = number.parse::<u64>() else {
                continue;
            };
            let (passed, failed) = match word {
                "passed" | "xpassed" => (number, 0),
                "failed" | "error" | "errors" | "timed" => (0, number),
                "skipped" | "deselected" | "todo" | "total" | "xfailed" | "expected" => (0, 0),
                "test" | "tests" if text.contains(" collected ") => (0, 0),
                _ => continue,
            };
            self.some_ran |= matches!(word, "xfailed" | "expected");
            add(&mut self.passed, passed);
            add(&mut self.failed, failed);
        }
    }

    /// Takes out of unittest's total what `FAILED (failures=2, skipped=1)` says did not pass.
    fn explain_total(&mut self, text: &str) {
        let mut not_passed: u64 = 0;
        for (what, number) in text
            .split([',', '(', ')'])
            .filter_map(|p| p.split_once('='))
        {
            let number = number.parse().unwrap_or(0);
            not_passed = not_passed.saturating_add(number);
            match what.trim() {
                "skipped" => {}
                "expected failures" => self.some_ran = true,
                _ => add(&mut self.failed, number),
            }
        }
        // A class that `setUpClass` skips is among the skipped but not in the total, and so is a
        // subtest. The passes that were shown one by one are certain.
        let total = std::mem::take(&mut self.total);
        let shown = std::mem::take(&mut self.dots).max(std::mem::take(&mut self.passes.results));
        let too_many = not_passed.min(total.saturating_sub(shown));
        self.passed = self.passed.map(|passed| passed.saturating_sub(too_many));
    }

    fn end_package(&mut self, line: &Line) {
        let (package, name) = (std::mem::take(&mut self.package), line.fields.name);
        let has_failed = line.says == Says::PackageFailed;
        let only_skipped = package.skipped && package.passes.results == 0 && !has_failed;
        // With `-run Parent/absent` the parent passes, although it ran nothing.
        if line.says == Says::PackageIdle || only_skipped {
            return add(&mut self.passed, 0);
        }
        self.some_ran = true;
        if has_failed && line.has_room && (package.failures.results == 0 || package.panicked) {
            self.broken.insert(name.to_owned());
        }
        if package.passes.results > 0 {
            add(&mut self.passed, package.passes.results);
        }
        self.passes.adopt(name, package.passes);
        if has_failed {
            add(&mut self.failed, package.failures.results);
            self.failures.adopt(name, package.failures);
        }
    }

    /// Adds this runner's share. `is_whole` if no filter can have cut the output.
    /// Returns whether tests ran that it did not count.
    pub fn add_to(&self, report: &mut TestReport, format: Format, is_whole: bool) -> bool {
        let targets = &self.targets;
        let mut passed = self.passed.map(|n| n.saturating_sub(self.files.results));
        report.passed_files.extend(self.files.names.iter().cloned());
        // TAP needs no summary.
        let is_bare_tap = format == Format::Tap && passed.is_none();
        let has_results = self.passes.results + self.failures.results > 0;
        if is_bare_tap && (has_results || self.some_skipped && is_whole) {
            passed = Some(self.passes.results);
        }
        // `cargo test -q` prints no start, but neither does it name the targets.
        let are_all_shown =
            is_whole || targets.are_all_shown || targets.started == 0 && targets.empty > 1;
        if targets.empty > 0 && are_all_shown {
            add(&mut passed, 0);
        }
        let has_reported = passed.is_some()
            || self.failed.is_some()
            || self.some_ran
            || self.some_failed
            || targets.started + targets.empty > 0;

        if let Some(passed) = passed {
            add(&mut report.passed, passed);
        }
        if passed != Some(0) {
            let names = self.passes.names.iter().chain(&self.package.passes.names);
            report.passed_names.extend(names.cloned());
        }
        // Other programs print lines such as `ERROR x` too, so a runner must confirm a failure.
        if has_reported {
            let failed = self.failed.unwrap_or(self.failures.results);
            if failed > 0 || self.some_failed {
                report.failed_names.extend(self.failures.names.clone());
            }
            let in_all = failed.saturating_add(self.broken.len() as u64);
            add(&mut report.failed, in_all.max(self.some_failed.into()));
        }
        report.failed_names.extend(self.broken.clone());
        self.some_ran || self.package.passes.results > 0 || targets.started > targets.announced
    }
}

/// `a` for `target/debug/deps/a-de22c1bd`.
fn target_name(binary: &str) -> &str {
    let file = file_name(binary);
    file.split('-').next().unwrap_or(file)
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn is_absolute(name: &str) -> bool {
    name.starts_with('/') || name.get(1..3) == Some(":\\")
}

fn is_test_file(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_relative = !name.contains(' ') && (name.contains("test") || name.contains("spec"));
    ["js", "cjs", "mjs", "ts", "cts", "mts"].contains(&extension)
        && (is_relative || is_absolute(name))
}

/// `name` without what changes between runs: a file's folder, and a doctest's line.
fn stable(name: &str) -> String {
    let name = name.trim();
    if is_absolute(name) && is_test_file(name) {
        return file_name(name).to_owned();
    }
    match name.split_once(" (line ") {
        Some((doctest, _)) if doctest.contains(".rs - ") => doctest.to_owned(),
        _ => name.replace("\\#", "#"),
    }
}
