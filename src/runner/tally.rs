//! Whether a check's output shows that no test ran.

use super::forms::{Says, recognise};
use super::{plain, unlabelled};

/// No runner's summary is longer.
const LONGEST_LINE: usize = 1000;

/// Counts the tests in a check's output, a line at a time, in constant memory.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    some_ran: bool,
    some_runner_idle: bool,
    /// unittest's total, until the line with its skips.
    unsettled: u64,
    /// Whether the Go package whose `ok` is still to come has shown only skips.
    package_idle: bool,
    /// Cargo's targets: those that started, those that gave a count, and those without tests.
    targets: u64,
    counted_targets: u64,
    empty_targets: u64,
    /// Whether no target can have been cut off before them.
    is_from_start: bool,
}

impl Tally {
    /// `is_whole` if no filter can have cut the start off the output.
    pub fn new(is_whole: bool) -> Self {
        Self {
            is_from_start: is_whole,
            ..Self::default()
        }
    }

    pub fn line(&mut self, line: &str) {
        if self.some_ran || line.len() > LONGEST_LINE {
            return;
        }
        let line = plain(line);
        // A progress bar is overwritten after a carriage return.
        let line = line.trim_end().rsplit('\r').next().unwrap_or_default();
        let line = line.trim_start();
        if !self.read(line)
            && let Some(rest) = unlabelled(line)
        {
            self.read(rest);
        }
    }

    /// Whether a known runner reported, and no test ran anywhere in the output.
    pub fn no_test_ran(&self) -> bool {
        // The end of a passing `cargo test` is often a target without tests. `-q` prints no start,
        // but neither does it name the targets.
        let is_from_start = self.is_from_start || self.targets == 0 && self.empty_targets > 1;
        (self.some_runner_idle || self.empty_targets > 0 && is_from_start)
            && !self.some_ran
            && self.unsettled == 0
            && self.targets <= self.counted_targets
    }

    /// False for a line of no known form.
    fn read(&mut self, line: &str) -> bool {
        let Some((says, numbers)) = recognise(line) else {
            return false;
        };
        let first = numbers.first().copied().unwrap_or(0);
        let last = numbers.last().copied().unwrap_or(0);
        match says {
            Says::Ran => self.count(1),
            Says::Nothing => self.count(0),
            Says::Sum => self.count(numbers.into_iter().fold(0, u64::saturating_add)),
            Says::AtLeast => self.some_ran |= first > 0,
            Says::ClassCounts => self.some_ran |= first > last,
            Says::Built => self.is_from_start = true,
            Says::TargetEnds => match numbers[..] {
                [0, 0, 0, 0, 0] => self.empty_targets += 1,
                [0, 0, _, 0, _] => self.count(0),
                _ => self.count(1),
            },
            Says::FirstLessLast => self.count(first.saturating_sub(last)),
            Says::Outcomes => outcomes(line).for_each(|ran| self.count(ran)),
            Says::Total => {
                let earlier = std::mem::replace(&mut self.unsettled, first);
                self.count(earlier);
            }
            Says::Skips => self.unsettled = self.unsettled.saturating_sub(first),
            Says::PackageIdle => self.package_idle = true,
            Says::PackageOk => {
                let idle = std::mem::take(&mut self.package_idle);
                self.count((!idle).into());
            }
            Says::TargetStarts => self.targets += 1,
            Says::TargetCounts => self.counted_targets += 1,
        }
        true
    }

    fn count(&mut self, ran: u64) {
        self.some_ran |= ran > 0;
        self.some_runner_idle |= ran == 0;
    }
}

/// How many tests ran, for each outcome in a line such as `1 passed, 2 skipped`.
fn outcomes(line: &str) -> impl Iterator<Item = u64> {
    let words = line.split([' ', ',']).filter(|word| !word.is_empty());
    let pairs = words.clone().zip(words.skip(1));
    // Linters count skipped files in the same words.
    let of_tests = !line.contains("file");
    pairs.filter_map(move |(number, word)| {
        let number = number.parse().ok().filter(|_| of_tests)?;
        match word {
            "passed" | "failed" | "xfailed" | "xpassed" | "expected" => Some(number),
            "skipped" | "deselected" | "todo" | "total" | "tests" | "test" => Some(0),
            _ => None,
        }
        .filter(|_| !word.starts_with("test") || line.contains(" collected "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn no_test_ran(output: &str) -> bool {
        let mut tally = Tally::default();
        output.split('\n').for_each(|line| tally.line(line));
        tally.no_test_ran()
    }

    const IDLE: &[&str] = &[
        "    Finished `test` profile [unoptimized] target(s) in 0.1s\n     Running unittests src/main.rs (a)\n\nrunning 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
        "     Running unittests src/lib.rs (target/debug/deps/a-de22)\n\nrunning 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 2 filtered out; finished in 0.00s",
        "running 1 test\ni\ntest result: ok. 0 passed; 0 failed; 1 ignored; 0 measured; 1 filtered out; finished in 0.00s",
        "     Summary [   0.000s] 0 tests run: 0 passed, 2 skipped",
        "ok  \ta\t0.002s [no tests to run]\n?   \ta/b\t[no test files]",
        "\ta\t\tcoverage: 0.0% of statements",
        "testing: warning: no tests to run\nPASS\nok  \ta\t0.002s",
        "=== RUN   TestLater\n--- SKIP: TestLater (0.00s)\nPASS\nok  \ta\t0.002s",
        r#"{"Time":"t","Action":"skip","Package":"a","Test":"TestLater","Elapsed":0}"#,
        "collected 0 items\n\n============ no tests ran in 0.00s ============",
        "2 deselected in 0.00s",
        "2 tests collected in 0.00s",
        "======= 1 skipped, 1 deselected in 61.01s (0:01:01) =======\r",
        "s                                  [100%]",
        "Ran 0 tests in 0.000s\n\nOK",
        "Ran 1 test in 0.000s\n\nOK (skipped=1)",
        "ok 3 - soon # SKIP\n1..3\n# tests 3\n# pass 0\n# fail 0\n# skipped 3",
        "✔ soon (0.1ms) # TODO\nℹ tests 1\nℹ pass 0\nℹ fail 0\nℹ todo 1",
        "Test Suites: 1 skipped, 0 of 1 total\nTests:       2 skipped, 2 total",
        "Test Suites: 1 passed, 1 total\nTests:       1 todo, 1 total",
        "No tests found, exiting with code 0",
        "\x1b[2m      Tests \x1b[22m \x1b[33m2 skipped\x1b[39m\x1b[90m (2)\x1b[39m",
        "packages/a test: No test files found, exiting with code 0",
        "  0 passing (1ms)\n  1 pending",
        "[INFO] Tests are skipped.",
        "[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 2",
        "> Task :compileTestJava\n> Task :testClasses UP-TO-DATE\n> Task :test NO-SOURCE",
        "0 examples, 0 failures",
        "1 example, 0 failures, 1 pending",
        "1 runs, 0 assertions, 0 failures, 0 errors, 1 skips",
        "Skipped! - Failed:     0, Passed:     0, Skipped:    10, Total:    10, Duration: 4 ms",
        "No test matches the given testcase filter `Category=Nope` in /app/Tests.dll",
    ];

    const BUSY: &[&str] = &[
        "test result: ok. 10 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s",
        "     Running tests/features.rs (target/debug/deps/features-1)\n3 scenarios",
        "     Summary [   0.004s] 1 test run: 1 passed, 1 skipped",
        "ok  \ta\t(cached)",
        "ok  \ta\t0.002s\tcoverage: 0.0% of statements",
        "--- PASS: TestAdds (0.00s)\n--- SKIP: TestLater (0.00s)\nPASS\nok  \ta\t0.002s",
        r#"{"Time":"t","Action":"pass","Package":"a","Test":"TestAdds","Elapsed":0}"#,
        "========= 1 passed, 1 skipped in 0.01s =========",
        "10 passed in 0.01s",
        ".s                                 [100%]",
        "Ran 2 tests in 0.000s\n\nOK (skipped=1)",
        "# pass 1",
        "ℹ pass 20",
        "Tests:       1 skipped, 1 passed, 2 total",
        "web:test:       Tests  1 passed | 1 skipped (2)",
        "  1 passing (1ms)",
        "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 1, Time elapsed: 0.1 s - in ATest",
        "> Task :app:test",
        "> Task :test UP-TO-DATE",
        "2 examples, 0 failures, 1 pending",
        "1 example, 0 failures",
        "2 runs, 1 assertions, 0 failures, 0 errors, 1 skips",
        "Passed!  - Failed:     0, Passed:    10, Skipped:     0, Total:    10, Duration: 3 ms",
    ];

    #[test]
    fn a_runner_that_ran_nothing_is_noticed() {
        for output in IDLE {
            assert!(no_test_ran(output), "{output}");
        }
    }

    #[test]
    fn one_test_anywhere_is_enough() {
        for busy in BUSY {
            for idle in IDLE.iter().filter(|idle| !idle.starts_with("running")) {
                assert!(!no_test_ran(&format!("{idle}\n{busy}")), "{idle}\n{busy}");
                assert!(!no_test_ran(&format!("{busy}\n{idle}")), "{busy}\n{idle}");
            }
        }
    }

    /// Whole passing runs, with a skipped test where the runner shows one.
    const PASSING: &[&str] = &[
        "    Finished `test` profile [unoptimized] target(s) in 0.1s\n     Running unittests src/lib.rs (a)\n\nrunning 2 tests\ntest later ... ignored\ntest adds ... ok\n\ntest result: ok. 1 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s\n\n     Running unittests src/main.rs (a)\n\nrunning 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n\n   Doc-tests a\n\nrunning 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n",
        "    Starting 1 test across 2 binaries (1 test skipped)\n        PASS [   0.004s] a adds\n     Summary [   0.004s] 1 test run: 1 passed, 1 skipped",
        "=== RUN   TestLater\n--- SKIP: TestLater (0.00s)\n=== RUN   TestAdds\n--- PASS: TestAdds (0.00s)\nPASS\nok  \ta\t0.002s",
        "collected 3 items\n\nss     [ 66%]\n.      [100%]\n\n===== 1 passed, 2 skipped in 0.01s =====",
        "s.\n------\nRan 2 tests in 0.000s\n\nOK (skipped=1)",
        "ok 1 - adds\n1..2\n# tests 2\n# suites 0\n# pass 1\n# fail 0\n# cancelled 0\n# skipped 1\n# todo 0\n# duration_ms 40.1",
        "✔ adds (0.8ms)\nℹ tests 1\nℹ suites 0\nℹ pass 1\nℹ fail 0\nℹ cancelled 0\nℹ skipped 0\nℹ todo 0\nℹ duration_ms 40.1",
        "PASS ./a.test.js\nTest Suites: 1 skipped, 1 passed, 1 of 2 total\nTests:       1 skipped, 1 passed, 2 total\nSnapshots:   0 total\nTime:        0.2 s",
        " ↓ b.test.js (1 test | 1 skipped)\n Test Files  1 passed | 1 skipped (2)\n      Tests  1 passed | 1 skipped (2)\n   Duration  200ms",
        "  ✔ adds\n  - later\n\n  1 passing (1ms)\n  1 pending",
        "[WARNING] Tests run: 1, Failures: 0, Errors: 0, Skipped: 1, Time elapsed: 0 s - in ATest\n[INFO] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s - in BTest\n[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 1\n[INFO] BUILD SUCCESS",
        "> Task :processTestResources NO-SOURCE\n> Task :test\n\nBUILD SUCCESSFUL in 1s",
        "*.\n\nFinished in 0.01 seconds\n2 examples, 0 failures, 1 pending",
        "S.\n\nFinished in 0.001s\n2 runs, 1 assertions, 0 failures, 0 errors, 1 skips",
        "Test run summary: Passed!\n  total: 2\n  failed: 0\n  succeeded: 1\n  skipped: 1",
    ];

    #[test]
    fn neither_the_head_nor_the_tail_of_a_passing_run_says_that_none_ran() {
        for output in PASSING {
            let lines: Vec<&str> = output.split('\n').collect();
            for cut in 0..=lines.len() {
                for part in [&lines[..cut], &lines[cut..]].map(|part| part.join("\n")) {
                    assert!(!no_test_ran(&part), "{part}");
                }
            }
        }
    }

    #[test]
    fn other_output_says_nothing() {
        for output in [
            "",
            "All checks passed!",
            "Success: no issues found in 3 source files",
            "3 files checked, 2 skipped in 0.10s",
            "42 modules transformed in 1.20s",
            "> Task :processTestResources NO-SOURCE",
            "error: see \"No tests found\" in the manual",
        ] {
            assert!(!no_test_ran(output), "{output}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_line_is_safe(line in "(= |Tests: |ok  |# pass |ℹ|[0-9]{1,30}|\\PC| in |\x1b\\[){0,12}") {
            no_test_ran(&line);
        }
    }
}
