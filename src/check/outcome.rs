//! Whether a run of a check met its expectation. `verify` and the hook share this.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::literal::Literal;
use crate::brief::Expect;
use crate::check::test_output::{TestReader, TestReport, lists_tests, runs_no_test_by_design};
use crate::shell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Termination {
    Exited(i32),
    Signalled,
    TimedOut,
    /// A search or a stage of a pipe failed in a way that the exit status could hide.
    Faulted(Miss),
}

/// Why a run did not satisfy its check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Miss {
    Exited(i32),
    Succeeded,
    CouldNotRun,
    ShellError,
    SearchFailed,
    FailedBeforeSearch,
    Killed,
    PipeClosed,
    TimedOut,
    Printed,
    OtherOutput,
    NoTestRan,
    NewFailures,
    FewerPassed,
}

impl fmt::Display for Miss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Exited(code) => return write!(formatter, "exited {code}"),
            Self::Succeeded => "exited 0, but must fail",
            Self::CouldNotRun => {
                "could not run: a program, file or folder is missing, or does not build"
            }
            Self::ShellError => "bash could not run all of it as written",
            Self::SearchFailed => "could not search: a pattern, option or path in it is wrong",
            Self::FailedBeforeSearch => {
                "searched the output of a command that failed; \
                 if that command may fail, the check needs `(COMMAND || true) | …`"
            }
            Self::Killed => "was killed by a signal",
            Self::PipeClosed => {
                "was cut off by a pipe that closed early, as after `| head` or `| grep -q`; \
                 the check needs a reader that takes all the output, such as `| grep`"
            }
            Self::TimedOut => "timed out",
            Self::Printed => "printed something, but must print nothing",
            Self::OtherOutput => "did not print the expected text",
            Self::NoTestRan => "ran no test",
            Self::NewFailures => "fails tests that did not fail on the originals",
            Self::FewerPassed => "passes fewer tests than the originals did",
        })
    }
}

/// Watches one run's output, a line at a time and in bounded memory.
pub struct Observer<'a> {
    command: &'a str,
    expect: &'a Expect,
    tests: TestReader,
    literal: Option<Literal>,
    printed: bool,
    something_missing: bool,
    failed_to_start: bool,
    shell_complained: bool,
}

impl<'a> Observer<'a> {
    pub fn new(command: &'a str, expect: &'a Expect) -> Self {
        let literal = match expect {
            Expect::Output { text } => Some(Literal::new(text)),
            _ => None,
        };
        Self {
            command,
            expect,
            tests: TestReader::new(command),
            literal,
            printed: false,
            something_missing: false,
            failed_to_start: false,
            shell_complained: false,
        }
    }

    /// For a run whose output went through a filter that is not part of the check.
    pub fn of_filtered_output(self) -> Self {
        Self {
            tests: TestReader::default(),
            ..self
        }
    }

    pub fn line(&mut self, line: &str) {
        self.printed |= !line.trim().is_empty();
        self.tests.line(line);
        self.shell_complained |= super::bash::is_a_complaint(line, self.command);
        self.something_missing |= [": No such file or directory", ": command not found"]
            .iter()
            .any(|complaint| line.ends_with(complaint));
        if *self.expect == Expect::Failure {
            self.failed_to_start |= super::start_failure::shows_in(line, self.command);
        }
        if let Some(literal) = &mut self.literal {
            literal.line(&anstream::adapter::strip_str(line).to_string());
        }
    }

    /// The tests in the output so far.
    pub fn tests(&self) -> TestReport {
        self.tests.report()
    }

    pub fn miss(&self, termination: Termination) -> Option<Miss> {
        let shell_error = self.shell_complained.then_some(Miss::ShellError);
        self.unmet_expectation(termination).or(shell_error)
    }

    fn unmet_expectation(&self, termination: Termination) -> Option<Miss> {
        let code = match termination {
            Termination::Faulted(miss) => return Some(miss),
            Termination::TimedOut => return Some(Miss::TimedOut),
            // A shell reports a child that a signal killed as 128 plus the signal. SIGPIPE is 13.
            Termination::Exited(141) if self.command.contains('|') => {
                return Some(Miss::PipeClosed);
            }
            Termination::Signalled | Termination::Exited(..0 | 129..=159) => {
                return Some(Miss::Killed);
            }
            Termination::Exited(126 | 127) => return Some(Miss::CouldNotRun),
            Termination::Exited(124) if self.command.contains("timeout") => {
                return Some(Miss::TimedOut);
            }
            Termination::Exited(code) => code,
        };
        // A search of a folder that is gone finds nothing, and that must not read as success.
        let searched_nothing =
            || self.something_missing && self.searches() && !self.every_part_succeeded(code);
        let no_test_ran = || {
            let is_a_listing = self.literal.is_some() && lists_tests(self.command);
            self.tests().no_test_ran() && !is_a_listing && !runs_no_test_by_design(self.command)
        };
        match (self.expect, code) {
            (Expect::Failure, 0) => Some(Miss::Succeeded),
            // An inline script may be there to show that a module is gone.
            (Expect::Failure, _)
                if self.failed_to_start
                    && ![" -c ", " -e "].iter().any(|f| self.command.contains(f)) =>
            {
                Some(Miss::CouldNotRun)
            }
            (Expect::Success | Expect::NoNewFailures, 1..) | (Expect::Empty, 2..) => {
                Some(Miss::Exited(code))
            }
            (Expect::Empty, _) => self.printed.then_some(Miss::Printed),
            _ if searched_nothing() => Some(Miss::CouldNotRun),
            (Expect::Output { text }, 1..) if code > 1 || !self.may_be_a_searchs_one(text) => {
                Some(Miss::Exited(code))
            }
            _ if no_test_ran() => Some(Miss::NoTestRan),
            _ => {
                let literal = self.literal.as_ref()?;
                (!literal.was_printed(|| self.searches())).then_some(Miss::OtherOutput)
            }
        }
    }

    /// Whether the exit status shows that every command in the line succeeded, so that each search
    /// found something.
    fn every_part_succeeded(&self, code: i32) -> bool {
        let succeeded = |step: &shell::Step| {
            step.implied_by_success && !step.negated && (step.pipefail || step.stages.len() == 1)
        };
        let steps = shell::trace(&format!("set -o pipefail\n{}", self.command), None);
        code == 0
            && !self.command.contains("$(")
            && !self.command.contains('`')
            && steps.is_some_and(|steps| steps[1..].iter().all(succeeded))
    }

    /// Whether an exit of 1 may only mean that a search found nothing. A search that has printed
    /// a match exits 0, so in `pytest | grep passed` the 1 is pytest's.
    fn may_be_a_searchs_one(&self, literal: &str) -> bool {
        let feeds_on_a_program = |step: &shell::Step| {
            step.stages
                .iter()
                .rev()
                .skip(1)
                .any(|stage| !stage.only_prints())
        };
        let steps = || shell::trace(self.command, None).unwrap_or_default();
        self.searches() && (literal == "0" || !steps().iter().any(feeds_on_a_program))
    }

    fn searches(&self) -> bool {
        has_a_search(self.command)
    }
}

fn has_a_search(line: &str) -> bool {
    shell::commands(line)
        .iter()
        .any(|words| match shell::unwrap(words) {
            [program, arguments @ ..] if shell::kind(program) == Some(shell::Kind::Shell) => {
                (arguments.iter()).any(|inner| inner.len() < line.len() && has_a_search(inner))
            }
            words => shell::is_search(words),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn miss(command: &str, expect: &Expect, code: i32, output: &str) -> Option<Miss> {
        let mut observer = Observer::new(command, expect);
        output.lines().for_each(|line| observer.line(line));
        observer.miss(Termination::Exited(code))
    }

    fn prints(command: &str, text: &str, code: i32, output: &str) -> bool {
        miss(command, &Expect::Output { text: text.into() }, code, output).is_none()
    }

    #[test]
    fn a_command_that_did_not_run_to_its_end_satisfies_nothing() {
        for expect in [Expect::Success, Expect::Failure, Expect::Empty] {
            for code in [126, 127, 137, 139, -1] {
                assert!(miss("./tool", &expect, code, "").is_some());
            }
            assert!(miss("timeout 1 ./tool", &expect, 124, "").is_some());
        }
        assert_eq!(miss("./tool", &Expect::Failure, 2, "bad input"), None);
        let cut_off = miss("./tool | grep -q x", &Expect::Success, 141, "");
        assert_eq!(cut_off, Some(Miss::PipeClosed));
    }

    #[test]
    fn a_program_that_never_started_has_not_failed_as_it_must() {
        let missing = "/usr/bin/python3: No module named app.cli";
        assert_eq!(
            miss("python3 -m app.cli bad.csv", &Expect::Failure, 1, missing),
            Some(Miss::CouldNotRun)
        );
        assert_eq!(
            miss("python3 -c 'import app.cli'", &Expect::Failure, 1, missing),
            None
        );
        assert_eq!(
            miss(
                "./tool absent.csv",
                &Expect::Failure,
                1,
                "absent.csv: No such file or directory"
            ),
            None
        );
    }

    #[test]
    fn one_empty_target_is_no_test_unless_it_may_be_only_the_end() {
        let empty = "running 0 tests\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out";
        assert_eq!(
            miss("cargo test -q", &Expect::Success, 0, empty),
            Some(Miss::NoTestRan)
        );
        assert_eq!(
            miss("cargo test | tail -3", &Expect::Success, 0, empty),
            None
        );
    }

    #[test]
    fn a_search_of_what_is_missing_satisfies_nothing() {
        let gone = "grep: src: No such file or directory";
        assert!(miss("grep -r TODO src", &Expect::Empty, 2, gone).is_some());
        assert!(miss("grep -r TODO src", &Expect::Failure, 2, gone).is_some());
        assert!(miss("! grep -r TODO src", &Expect::Success, 0, gone).is_some());
        assert_eq!(miss("grep -r TODO src", &Expect::Empty, 1, ""), None);
    }

    #[test]
    fn a_search_does_not_excuse_the_failure_of_the_program_before_it() {
        assert!(!prints(
            "pytest | grep passed",
            "passed",
            1,
            "1 failed, 1 passed"
        ));
        assert!(!prints(
            "echo | sh suite | grep passed",
            "passed",
            1,
            "1 passed"
        ));
        assert!(prints("lint | grep -c error", "0", 1, "0"));
    }

    #[test]
    fn a_literal_must_stand_whole() {
        assert!(prints("x", "2.0.0", 0, "calc v2.0.0") && !prints("x", "2.0.0", 0, "dev2.0.0"));
        assert!(prints("x", "within budget", 0, "bundle: within budget."));
        assert!(prints("x", "a\nb", 0, "start\na  \r\nb\n"));
        assert!(prints("x", "OK", 0, "\x1b[32mOK\x1b[0m"));
        for (text, output) in [
            ("within budget", "NOT within budget"),
            ("within budget", "> echo within budget\nover"),
            ("3.0.0", "3.0.0-beta"),
            ("3.0.0", "13.0.0"),
            ("0 failed", "10 failed"),
            ("XLI", "XLIX"),
        ] {
            assert!(!prints("x", text, 0, output), "{text} in {output}");
        }
        assert!(!prints("./tool", "OK", 1, "OK"));
        assert!(prints("x", "OK", 0, "piano OK"));
        assert!(!prints("x", "a", 0, &"a".repeat(200_000)));
    }

    #[test]
    fn a_number_must_be_the_answer() {
        assert!(prints("grep -c x f", "0", 1, "0"));
        assert!(prints("wc -l f", "4", 0, "   4 f"));
        assert!(prints("cargo run", "42", 0, "Finished in 0.5s\nanswer: 42"));
        for output in ["10", "0.5", "3 failed 0 skipped", "0\n7"] {
            assert!(!prints("x", "0", 0, output), "{output}");
        }
        assert!(!prints("x", "4", 0, "-4"));
        assert!(!prints("grep -rc x src", "0", 0, "a.js:3\nb.js:0"));
    }
}
