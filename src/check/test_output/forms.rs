//! The lines that test runners print, and what each one says. `pattern` explains the notation.

use std::sync::LazyLock;

use super::pattern::{Fields, Pattern};

/// Runners that print the same lines, as Jest, Vitest and Mocha all print `✓ name`, are one format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Cargo,
    Nextest,
    Go,
    Unittest,
    Pytest,
    Tap,
    Deno,
    Ticks,
    Maven,
    Gradle,
    Rspec,
    Minitest,
    Dotnet,
    Other,
}

impl Format {
    /// What joins a test's name to its module, class or file.
    pub fn joint(self) -> &'static str {
        match self {
            Self::Cargo | Self::Nextest | Self::Pytest => "::",
            Self::Go | Self::Unittest | Self::Maven => ".",
            Self::Minitest => "#",
            _ => " > ",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Says {
    /// Nothing. The row keeps a later one from fitting.
    Noise,

    /// The counts in its fields. `{total}` less the failed and the skipped is how many passed.
    Counts,
    /// Counts that are told by the word after each number: `1 passed, 2 skipped`.
    CountsInWords,
    /// Tests ran, unless it has a `{total}` and all of those were skipped.
    SomeRan,
    NoneRan,
    /// Something failed, which other lines may or may not name and count.
    SomeFailed,

    Passed,
    /// The same, unless the name is a test file's: `node --test` counts a file that reported no test.
    PassedOrFile,
    Failed,
    Skipped,
    /// A package or file did not build or load. The runner's count leaves it out.
    Broken,
    /// A test starts whose result is on a later line, which says [`Self::StartedPassed`].
    Starts,
    StartedPassed,
    /// The last result was a suite's, and no test's.
    WasSuite,
    /// The next failure that is named is a repeat or a skip.
    IgnoreNext,
    /// The indented lines that follow are the names of failed tests.
    FailuresFollow,
    /// The start of a failed test's name, which runs on to a line that ends in a colon.
    FailureHeading,

    /// The tests that are indented under it belong to it.
    Suite,

    /// Cargo: what follows is the run from its first target on.
    Built,
    /// Cargo: a target starts. If it announces no tests, it has a harness of its own.
    TargetStarts,
    TargetAnnounces,
    /// Cargo: a target has only listed its tests.
    TargetListed,
    /// Cargo: a target has no tests, as the last one of a passing run often does not.
    TargetEmpty,
    /// Cargo: a target failed. If it counted no failure, it crashed.
    TargetFailed,
    /// nextest: until its summary, libtest's lines are only the output of single tests.
    WrapsLibtest,

    /// Go names a package after its tests.
    PackagePassed,
    PackageIdle,
    PackageFailed,

    /// unittest: its progress (`..s.F`), its total, and then `OK (skipped=1)` or the like.
    Progress,
    Total,
    TotalExplained,
}

use Says::*;

/// The first row that fits decides.
#[rustfmt::skip]
const FORMS: &[(Format, &[(&str, Says)])] = &[
    (Format::Cargo, &[
        ("test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out*", TargetEmpty),
        ("test result: *. {passed} passed; {failed} failed; {n} ignored; {passed} measured;*", Counts),
        ("test {name} - should panic ... ok", Passed),
        ("test {name} - should panic ... FAILED", Failed),
        ("test {name} ... ok", Passed),
        ("test {name} ... FAILED", Failed),
        ("failures:", FailuresFollow),
        ("Finished *target(s) in *", Built),
        ("Running *.rs ({name})", TargetStarts),
        ("Doc-tests {id}", TargetStarts),
        ("running {n} test", TargetAnnounces),
        ("running {n} tests", TargetAnnounces),
        ("{n} test*, {n} benchmark*", TargetListed),
        ("error: *test failed, to rerun pass `{name}`", TargetFailed),
        ("error: could not compile `{name}`*", Broken),
    ]),
    (Format::Nextest, &[
        ("Starting {n} test* across *", WrapsLibtest),
        ("Summary [*] * run: *", CountsInWords),
        ("PASS [*s] (*) {group} {name}", Passed),
        ("PASS [*s] {group} {name}", Passed),
        ("FAIL [*s] (*) {group} {name}", Failed),
        ("FAIL [*s] {group} {name}", Failed),
        ("TIMEOUT [*s] (*) {group} {name}", Failed),
        ("SIG* [*s] (*) {group} {name}", Failed),
    ]),
    (Format::Go, &[
        ("?*\t[no test files]", NoneRan),
        ("ok  \t{id}\t*[no tests to run]", PackageIdle),
        ("ok  \t{id}\t*", PackagePassed),
        ("FAIL\t{id} [*]", PackageFailed),
        ("FAIL\t{id}\t*", PackageFailed),
        ("*\tcoverage: 0.0% of statements", NoneRan),
        ("--- PASS: {id} (*", Passed),
        ("--- FAIL: {id} (*", Failed),
        ("--- SKIP: *", Skipped),
        ("testing: warning: no tests to run", Skipped),
        ("panic: *", SomeFailed),
        ("Benchmark* ns/op*", SomeRan),
    ]),
    (Format::Deno, &[
        ("ok | {passed} passed*| {failed} failed*", Counts),
        ("FAILED | {passed} passed*| {failed} failed*", Counts),
        ("{name} ... ok ({n}*s)", Passed),
        ("{name} ... FAILED (*)", Failed),
        ("Uncaught error from {name} FAILED", Failed),
    ]),
    (Format::Unittest, &[
        ("Ran {total} test* in *s", Total),
        ("OK (*=*)", TotalExplained),
        ("FAILED (*=*)", TotalExplained),
        ("NO TESTS RAN*", NoneRan),
        ("{id} ({group}) ... ok", Passed),
        ("test* ({id})", Starts),
        ("* ... ok", StartedPassed),
        ("FAIL: {id} ({group}) {case}", Failed),
        ("FAIL: {id} ({group})", Failed),
        ("ERROR: {id} ({group}) {case}", Failed),
        ("ERROR: {id} ({group})", Failed),
        ("UNEXPECTED SUCCESS: {id} ({group})", Failed),
    ]),
    // node:test, tap, tape, Bats, and the TAP reporters of Vitest and AVA
    (Format::Tap, &[
        ("# pass {passed}", Counts),
        ("# pass  {passed}", Counts),
        ("# fail {failed}", Counts),
        ("# fail  {failed}", Counts),
        ("# cancelled {failed}", Counts),
        ("# Subtest: {name}", Suite),
        ("type: 'suite'", WasSuite),
        ("1..0", Skipped),
        ("ok {n} - {name} # * {", Suite),
        ("not ok {n} - {name} # * {", Suite),
        ("ok {n} *# SKIP*", Skipped),
        ("ok {n} *# skip*", Skipped),
        ("ok {n} *# TODO*", Skipped),
        ("not ok {n} *# TODO*", Skipped),
        ("ok {n} - {name} # time=*", Passed),
        ("ok {n} - {name}", PassedOrFile),
        ("ok {n} {name}", Passed),
        ("not ok {n} - {name} # time=*", Failed),
        ("not ok {n} - {name}", Failed),
        ("not ok {n} {name}", Failed),
    ]),
    (Format::Ticks, &[
        // node:test
        ("ℹ pass {passed}", Counts),
        ("ℹ fail {failed}", Counts),
        ("ℹ cancelled {failed}", Counts),
        ("▶ {name}{time}", Suite),
        ("test at *:{n}:{n}", IgnoreNext),
        ("*ms) # TODO*", Skipped),
        ("*ms) # SKIP*", Skipped),
        ("✖ {name} ({n}.{n}ms)", Failed),
        ("✖ {name} ({n}ms)", Failed),
        // Vitest
        ("Tests  no tests", NoneRan),
        ("Tests  *({n})", CountsInWords),
        ("Test Files  {n} failed*", SomeFailed),
        ("No test files found*", NoneRan),
        ("✓ {name} ({n} test*", Suite),
        ("❯ {name} ({n} test*", Suite),
        ("FAIL  {name} [ * ]", Broken),
        ("FAIL  |*| {group} > {name}", Failed),
        ("FAIL  {group} > {name}", Failed),
        ("⎯* {name} Errors ⎯*", Broken),
        // Jest
        ("Tests: *{n} total", CountsInWords),
        ("Test Suites: {n} failed*", SomeFailed),
        ("No tests found*", NoneRan),
        ("PASS {name}{time}", Suite),
        ("FAIL {name}{time}", Suite),
        ("● Console", Noise),
        ("● * Warning:", Noise),
        ("● Test suite failed to run", Broken),
        ("● {name}", Failed),
        ("Jest: *{id} threshold for *", Broken),
        // Mocha
        ("{passed} passing (*)", Counts),
        ("{failed} failing", Counts),
        // AVA
        ("{passed} test passed", Counts),
        ("{passed} tests passed", Counts),
        ("{failed} test failed", Counts),
        ("{failed} tests failed", Counts),
        ("✘ [fail]: {name} Test failed via *", Failed),
        ("✘ [fail]: {name} Error thrown in test", Failed),
        ("✘ [fail]: {name} Rejected promise returned by test", Failed),
        ("✘ [fail]: {name}", Failed),
        ("✘ {name} exited with a non-zero exit code*", Broken),
        // lab
        ("{passed} tests complete", Counts),
        ("{passed} tests complete ({n} skipped)", Counts),
        ("{failed} of {total} tests failed*", Counts),
        ("The following leaks were detected: *", SomeFailed),
        ("Types:", SomeFailed),
        // Bun
        ("{passed} pass", Counts),
        ("{failed} fail", Counts),
        ("(pass) {name}{time}", Passed),
        ("(fail) {name}{time}", Failed),
        ("The following filters did not match any test files*", NoneRan),
        ("error: 0 test files matching *", NoneRan),
        ("error: regex * matched 0 tests*", NoneRan),
        // Playwright
        ("{passed} passed (*)", Counts),
        ("{failed} failed", Counts),
        // Several of them
        ("✔ {name}{time}", PassedOrFile),
        ("✓ {name}{time}", Passed),
        ("√ {name}{time}", Passed),
    ]),
    (Format::Maven, &[
        ("Tests run: {total}, Failures: *, Skipped: {skipped}, Time elapsed*", SomeRan),
        ("Tests run: {total}, Failures: {failed}, Errors: {failed}, Skipped: {skipped}*", Counts),
        ("{name} -- Time elapsed: * <<< *!", Failed),
        ("{id}({group})  Time elapsed: * <<< *!", Failed),
        ("{name}  Time elapsed: * <<< *!", Failed),
        ("Failed to execute goal *-surefire-plugin:*", SomeFailed),
        ("Failed to execute goal *-failsafe-plugin:*", SomeFailed),
        ("Failed to execute goal * on project {id}: *", Broken),
        ("Tests are skipped.", NoneRan),
        ("No tests to run.", NoneRan),
    ]),
    (Format::Gradle, &[
        ("> Task {id} FAILED", Broken),
        ("{n} test* completed, {failed} failed*", Counts),
        ("{group} > {name} PASSED", Passed),
        ("{group} > {name} FAILED", Failed),
    ]),
    (Format::Rspec, &[
        ("{total} example*, {failed} failure*, {skipped} pending*", Counts),
        ("{total} example*, {failed} failure*", Counts),
        ("rspec {group}:{n} # {name}", Failed),
        ("rspec '{group}[*]' # {name}", Failed),
        ("rspec {group}[*] # {name}", Failed),
        ("An error occurred while loading {name}.", Broken),
    ]),
    (Format::Minitest, &[
        ("{total} runs, *, {failed} failures, {failed} errors, {skipped} skips", Counts),
        ("{group}#{name} = * s = .", Passed),
        ("Skipped:", IgnoreNext),
        ("{n}) Skipped:", IgnoreNext),
        ("{group}#{name} [*:{n}]:", Failed),
        ("{group}#{name}:", Failed),
    ]),
    (Format::Dotnet, &[
        ("*! *- Failed: *{failed}, Passed: *{passed}, Skipped: *", Counts),
        ("Test summary: total: *, failed: {failed}, succeeded: {passed}, *", Counts),
        ("succeeded: {passed}", Counts),
        ("failed: {failed}", Counts),
        ("Passed: {passed}", Counts),
        ("Failed: {failed}", Counts),
        ("Passed {name} [*s]", Passed),
        ("Failed {name} [*s]", Failed),
        ("failed {name} ({n}*s)", Failed),
        ("Test run summary: Zero tests ran*", NoneRan),
        ("No test is available in *", NoneRan),
        ("No test matches the given testcase filter*", NoneRan),
    ]),
    (Format::Pytest, &[
        ("no tests ran in *", NoneRan),
        ("!* Interrupted: {n} error* during collection *", SomeFailed),
        ("{n} * in {n}.{n}s*", CountsInWords),
        ("{group}::{name} PASSED*", Passed),
        ("{group}::{name} FAILED*", Failed),
        ("{group}::{name} ERROR*", Failed),
        ("PASSED {group}::{name}", Passed),
        ("FAILED {id}[{case}] - *", Failed),
        ("FAILED {id}[{case}]", Failed),
        ("FAILED {id} - *", Failed),
        ("FAILED {id}", Failed),
        ("ERROR {id}[{case}] - *", Failed),
        ("ERROR {id}[{case}]", Failed),
        ("ERROR {id} - *", Failed),
        ("ERROR {id}", Failed),
        ("SUBFAILED({case}) {id} - *", Failed),
        ("SUBFAILED[{case}] {id} - *", Failed),
    ]),
    // Jasmine, PHPUnit, CTest
    (Format::Other, &[
        ("{total} spec*, {failed} failure*, {skipped} pending*", Counts),
        ("{total} spec*, {failed} failure*", Counts),
        ("OK ({passed} test*", Counts),
        ("{n}% tests passed, {failed} tests failed out of {total}", Counts),
    ]),
    // Mocha's, last because it fits any numbered list.
    (Format::Ticks, &[("{n}) {name}", FailureHeading)]),
];

/// What `line` says. `None` for a line of no known form.
pub fn recognise(line: &str) -> Option<(Format, Says, Fields<'_>)> {
    static ROWS: LazyLock<Vec<(Format, Says, Pattern)>> = LazyLock::new(|| {
        let rows = FORMS.iter().flat_map(|(format, rows)| {
            (rows.iter()).map(|(source, says)| (*format, *says, Pattern::new(source)))
        });
        rows.collect()
    });
    /// For each byte, the rows that a line starting with it could fit.
    static CANDIDATES: LazyLock<[Vec<usize>; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| {
            (0..ROWS.len())
                .filter(|row| ROWS[*row].2.may_start_with(byte as u8))
                .collect()
        })
    });
    if let Some((format, says)) = gradle_task(line).or_else(|| progress(line)) {
        return Some((format, says, Fields::default()));
    }
    // pytest pads its summary with any number of these.
    let line = match line.starts_with("==") || line.starts_with("= ") {
        true => line.trim_matches(['=', ' ']),
        false => line,
    };
    let candidates = &CANDIDATES[usize::from(*line.as_bytes().first()?)];
    (candidates.iter().map(|row| &ROWS[*row]))
        .find_map(|(format, says, pattern)| Some((*format, *says, pattern.fit(line)?)))
}

/// For `> Task :app:test NO-SOURCE`: whether the task's tests ran, now or in a cached run.
fn gradle_task(line: &str) -> Option<(Format, Says)> {
    let task = line.strip_prefix("> Task :")?;
    let (path, outcome) = task.split_once(' ').unwrap_or((task, ""));
    let name = path.rsplit(':').next()?;
    let prepares = ["compile", "process", "generate", "assemble", "checkstyle"];
    let runs_tests = (name == "test" || name.ends_with("Test"))
        && !prepares.iter().any(|verb| name.starts_with(verb));
    let says = match outcome {
        "NO-SOURCE" | "SKIPPED" => NoneRan,
        "FAILED" => SomeFailed,
        _ => SomeRan,
    };
    runs_tests.then_some((Format::Gradle, says))
}

/// unittest's `..s.F`, and `..s  [100%]`, which is all that `pytest -qq` prints of a pass.
fn progress(line: &str) -> Option<(Format, Says)> {
    let are_marks = |text: &str| !text.is_empty() && text.chars().all(|c| ".sxXuFE".contains(c));
    if are_marks(line) && line.contains(|mark| mark != '.') {
        return Some((Format::Unittest, Progress));
    }
    let marks = line.strip_suffix("%]")?.rsplit_once('[')?.0.trim_end();
    match are_marks(marks) {
        true if marks.contains(|mark| mark != 's') => Some((Format::Pytest, SomeRan)),
        true if line.ends_with("[100%]") => Some((Format::Pytest, NoneRan)),
        _ => None,
    }
}
