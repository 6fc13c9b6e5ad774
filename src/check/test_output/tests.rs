use super::*;

fn read(output: &str) -> TestReport {
    TestReport::read(output.split('\n'))
}

fn no_test_ran(output: &str) -> bool {
    read(output).no_test_ran()
}

fn shows_pass(line: &str, cited: &str) -> bool {
    read(line).shows_pass(cited)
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
    r#"{"Time":"t","Action":"output","Package":"a","Output":"?   \ta\t[no test files]\n"}"#,
    "=== RUN   TestAdds\n--- PASS: TestAdds (0.00s)\ntesting: warning: no tests to run\nPASS\nok  \tm/a\t0.013s [no tests to run]",
    "     Running unittests src/lib.rs (a-de22)\nadds: test\n\n1 test, 0 benchmarks",
    "s\n------\nRan 0 tests in 0.000s\n\nOK (skipped=1)",
    "> node --test --test-only\n✔ test/a.test.js (146.08ms)\n✔ b.test.js (99.38ms)\nℹ tests 2\nℹ pass 2\nℹ fail 0",
    "$ node --test --test-name-pattern=b\n# Subtest: /my app/a.js\nok 1 - /my app/a.js\n1..1\n# tests 1\n# pass 1\n# fail 0",
    "The following filters did not match any test files:",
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
    r#"{"Time":"t","Action":"output","Package":"a","Output":"ok  \ta\t0.021s\n"}"#,
    "s.\n------\nRan 1 test in 0.000s\n\nOK (skipped=1)",
    "setUpClass (a.S) ... skipped 'no'\ntest_u (a.T.test_u) ... ok\n\nRan 1 test in 0.000s\n\nOK (skipped=1)",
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
fn a_test_that_stops_failing_must_pass() {
    let files = "ok 1 - /app/a.test.js\nok 2 - /app/b.test.js\n# pass 2\n# fail 0";
    for (earlier, now, lost) in [
        (
            "ok 1 - a\nnot ok 2 - b\n1..2",
            "ok 1 - a\nok 2 - b\n1..2",
            None,
        ),
        (
            "ok 1 - a\nnot ok 2 - b\nnot ok 3 - c\n1..3",
            "ok 1 - a\nok 2 - c\n1..2",
            Some(3),
        ),
        (
            "ok 1 - /app/a.test.js\nnot ok 2 - /app/b.test.js\n# pass 1\n# fail 1",
            files,
            None,
        ),
        (
            "ok 1 - /app/a.test.js\nnot ok 2 - adds\n# pass 1\n# fail 1",
            files,
            Some(1),
        ),
        (files, "ok 1 - /app/a.test.js\n# pass 1\n# fail 0", Some(1)),
        (
            "FAIL: test_a (m.T.test_a) (i=1)\nFAIL: test_a (m.T.test_a) (i=2)\nRan 1 test in 0.0s\nFAILED (failures=2)",
            "Ran 1 test in 0.0s\nOK",
            None,
        ),
    ] {
        assert!(!no_test_ran(now), "{now}");
        assert_eq!(read(now).lost_since(&read(earlier)), lost, "{earlier}");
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
        "✓ 42 modules transformed.\n✓ built in 1.20s",
        "✖ 3 problems (3 errors, 0 warnings)\nERROR x\npanic: oh\n1) Read this:",
        "error: could not compile `a` (lib) due to 1 previous error",
        "Success: no issues found in 3 source files",
        "3 files checked, 2 skipped in 0.10s",
        "42 modules transformed in 1.20s",
        "> Task :processTestResources NO-SOURCE",
        "error: see \"No tests found\" in the manual",
    ] {
        assert!(!read(output).is_test_run(), "{output}");
    }
}

proptest::proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn any_line_is_safe(line in "(= |\\n|1 failing\\n|1\\) |failures:|a: |FAILED |✔ |Tests: |ok  |# pass |ℹ|[0-9]{1,30}|\\PC| in |\x1b\\[){0,12}") {
        no_test_ran(&line);
    }
}

#[test]
fn a_file_that_pytest_cannot_collect_is_named_without_a_summary() {
    let report = read("ERROR tests/a.py\n!!!! Interrupted: 1 error during collection !!!!");
    assert_eq!(Vec::from_iter(report.failed_names), ["tests/a.py"]);
}

#[test]
fn labs_counts_tell_a_missed_coverage_floor_from_a_failure() {
    for (output, counts) in [
        (
            "192 tests complete\nCode coverage below threshold: 99.33 < 100\nTypes: No issues",
            (192, 0),
        ),
        (
            "192 tests complete\nTypes:\n\ttest/index.ts:3:1: Expected an error",
            (192, 1),
        ),
        ("2 of 194 tests failed", (192, 2)),
    ] {
        let report = read(output);
        assert_eq!(report.passed.zip(report.failed), Some(counts), "{output}");
    }
}

#[test]
fn each_runners_pass_is_read() {
    for (line, name) in [
        ("test t::adds ... ok", "adds"),
        ("test t::adds ... \x1b[32mok\x1b[0m", "t::adds"),
        ("        PASS [   0.004s] (1/1) a t::adds", "adds"),
        ("    --- PASS: TestAdds/zero (0.00s)", "TestAdds/zero"),
        (
            r#"{"Time":"t","Package":"a","Output":"--- PASS: TestAdds (0.00s)\n"}"#,
            "TestAdds",
        ),
        ("test_a.py::T::test_adds[1-2] PASSED   [ 50%]", "test_adds"),
        ("[gw0] [ 50%] PASSED test_a.py::test_adds", "test_adds"),
        ("PASSED test_a.py::T::test_adds", "test_a.py::T::test_adds"),
        ("test_adds (test_a.T.test_adds) ... ok", "test_adds"),
        ("ok 1 - keeps zero", "keeps zero"),
        ("✔ adds (0.836498ms)", "adds"),
        ("  ✓ skips blanks (2 ms)", "skips blanks"),
        ("web test:  ✓ a.test.js > sums > adds 1ms", "adds"),
        ("ATest > adds() PASSED", "adds"),
        ("T#test_adds = 0.00 s = .", "test_adds"),
        ("  Passed Acme.Tests.Adds [2 ms]", "Adds"),
    ] {
        assert!(shows_pass(line, name), "{line}");
    }
}

#[test]
fn skips_failures_and_other_names_are_no_pass() {
    for line in [
        "test t::adds ... ignored",
        "test t::adds ... FAILED",
        "test t::adds_more ... ok",
        "test adds::other ... ok",
        "--- SKIP: adds (0.00s)",
        "ok  \tadds\t0.002s",
        "not ok 1 - adds",
        "ok 3 - adds # SKIP",
        "✔ adds (0.1ms) # TODO",
        "✔ adds again",
        "✔ never adds",
        "  ○ skipped adds",
        "a.py::adds SKIPPED (x)",
        "T#adds = 0.00 s = S",
        "adds",
    ] {
        assert!(!shows_pass(line, "adds"), "{line}");
    }
    assert!(!shows_pass("ok 1 - adds", ""));
}

#[test]
fn a_run_of_skips_in_tap_and_a_dry_run_ran_no_test() {
    for (command, output) in [
        (
            "vitest --reporter=tap",
            "ok 1 - a.test.js # SKIP {\n    ok 1 - adds # SKIP\n}",
        ),
        ("bundle exec rspec --dry-run", "2 examples, 0 failures"),
    ] {
        let mut reader = TestReader::new(command);
        output.lines().for_each(|line| reader.line(line));
        assert!(reader.report().no_test_ran(), "{command}");
    }
}

#[test]
fn failures_that_are_cut_off_or_share_a_name_are_not_all_named() {
    for output in [
        "FAILED a.py::b - x\n2 failed in 0.01s",
        "Test Suites: 1 failed, 1 total\nTests:       0 total",
        "not ok 1 - works\nnot ok 2 - works",
        "> Task :test FAILED",
        "make: *** [test] Error 1",
    ] {
        assert!(!read(output).names_every_failure(), "{output}");
    }
}

#[test]
fn runners_and_interleaved_packages_add_up() {
    let report = read(
        "a test: FAIL x.test.js\nb test: FAIL y.test.js\na test:   ● adds: two\nb test:   ● adds\n\
         a test: Tests: 1 failed, 2 passed, 3 total\nb test: Tests: 1 failed, 1 total\n\
         4 passed in 0.01s\nok  \tm\t0.1s",
    );
    assert_eq!((report.passed, report.failed), (Some(6), Some(2)));
    assert_eq!(
        Vec::from_iter(report.failed_names),
        ["x.test.js > adds: two", "y.test.js > adds"]
    );
}
