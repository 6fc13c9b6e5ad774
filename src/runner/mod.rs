//! Reads what test runners print: whether any test ran, and whether a named one passed.
//!
//! A [`Tally`] adds up the lines that have one of the known `forms`; `passes` reads a single line.

mod forms;
mod passes;
mod tally;

use std::borrow::Cow;

use crate::shell::{self, Stage};
pub use passes::shows_pass;
pub use tally::Tally;

/// Whether the check `command` may show no test and still be right, so that
/// [`Tally::no_test_ran`] is no mark against it.
pub fn runs_no_test_by_design(command: &str) -> bool {
    only_builds_or_lists(command) || shows_only_some_parts(command)
}

/// Go, Gradle and dotnet report on each package or project and give no total. If the check itself
/// cuts that report, what is left may be the parts without tests, and no agent can show more.
fn shows_only_some_parts(command: &str) -> bool {
    let reports_in_parts = |stage: &Stage| match shell::program_name(stage.program()) {
        "go" => stage.arguments().any(|word| word.ends_with("...")),
        program => matches!(program, "gradle" | "gradlew" | "dotnet"),
    };
    let cuts = |stage: &Stage| matches!(stage.program(), "head" | "tail");
    let steps = shell::trace(command, None).unwrap_or_default();
    steps
        .iter()
        .any(|step| step.stages.iter().any(reports_in_parts) && step.stages.iter().any(cuts))
}

fn only_builds_or_lists(command: &str) -> bool {
    const FLAGS: &[&str] = &[
        "-DskipTests",
        "-DskipTests=true",
        "-Dmaven.test.skip",
        "-Dmaven.test.skip=true",
        "--collect-only",
        "--co",
        "--no-run",
        "-run=^$",
        "-bench",
    ];
    const BUILDERS: &[&str] = &["mvn", "mvnw", "gradle", "gradlew"];
    let words = shlex::split(command).unwrap_or_default();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_builder = |word: &&str| BUILDERS.contains(&word.trim_start_matches("./"));
    let asks_for_tests = |word: &&str| word.to_lowercase().contains("test") || *word == "verify";
    words.iter().any(|word| FLAGS.contains(word))
        || words
            .windows(2)
            .any(|pair| matches!(pair, ["-x", "test"] | ["-run", "^$"]))
        || (words.iter().any(is_builder) && !words.iter().any(asks_for_tests))
}

/// `line` without colour codes.
fn plain(line: &str) -> Cow<'_, str> {
    if line.contains('\x1b') {
        anstream::adapter::strip_str(line).to_string().into()
    } else {
        line.into()
    }
}

/// `line` without the label that pnpm, Turborepo, Compose or Maven puts before a tool's output.
fn unlabelled(line: &str) -> Option<&str> {
    let bytes = line.as_bytes();
    let end = memchr::memchr3_iter(b':', b'|', b']', bytes)
        .find(|&at| bytes.get(at + 1) == Some(&b' '))?;
    Some(line[end + 1..].trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn builds_and_listings_are_not_held_to_running_tests() {
        for command in [
            "mvn -q verify -DskipTests",
            "./gradlew build",
            "gradle build -x test",
            "pytest --collect-only -q",
            "go test -run '^$' ./...",
        ] {
            assert!(runs_no_test_by_design(command), "{command}");
        }
        for command in ["mvn verify", "./gradlew :app:test", "pytest -x", "npm test"] {
            assert!(!runs_no_test_by_design(command), "{command}");
        }
    }

    #[test]
    fn a_check_that_cuts_a_report_without_a_total_is_not_held_to_what_is_left() {
        for command in ["go test ./... 2>&1 | tail -3", "./gradlew test | head"] {
            assert!(runs_no_test_by_design(command), "{command}");
        }
        for command in [
            "go test -run 'A|B' ./...",
            "go test ./... | tee log",
            "go test ./... && go tool cover -func=c.out | tail -1",
            "go test ./sum | tail",
            "pytest | tail -1",
        ] {
            assert!(!runs_no_test_by_design(command), "{command}");
        }
    }
}
