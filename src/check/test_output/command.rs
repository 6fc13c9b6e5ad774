//! What a check's own words say about whether it runs tests.

use crate::shell::{self, Stage};

/// Whether the check `command` may show no test and still be right, so that
/// [`super::TestReport::no_test_ran`] is no mark against it.
pub fn runs_no_test_by_design(command: &str) -> bool {
    only_builds_or_lists(command) || shows_only_some_parts(command)
}

/// Whether `command` asks for the names of tests, as `cargo test -- --list` does. Such a check can
/// show that a test exists, by what it prints, but not that one passes.
pub fn lists_tests(command: &str) -> bool {
    let mut words = command.split_whitespace();
    words.any(|word| matches!(word, "--list" | "--dry-run"))
}

/// Whether `node --test` is to pick tests by name. A file with none of them then passes.
pub fn picks_node_tests(command: &str) -> bool {
    ["--test-name-pattern", "--test-skip-pattern", "--test-only"]
        .iter()
        .any(|option| command.contains(option))
}

/// `rspec --dry-run` reports each example as passed, and runs none.
pub fn is_dry_run(command: &str) -> bool {
    let is_one = |words: &Vec<String>| {
        let has = |wanted| words.iter().any(|word| shell::program_name(word) == wanted);
        has("--dry-run") && (has("rspec") || has("mocha"))
    };
    command.contains("--dry-run") && shell::commands(command).iter().all(is_one)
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
    let asks_for_tests =
        |word: &&str| word.to_lowercase().contains("test") || matches!(*word, "verify" | "check");
    words.iter().any(|word| FLAGS.contains(word))
        || words
            .windows(2)
            .any(|pair| matches!(pair, ["-x", "test"] | ["-run", "^$"]))
        || (words.iter().any(is_builder) && !words.iter().any(asks_for_tests))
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
        for command in [
            "mvn verify",
            "./gradlew :app:test",
            "gradle check",
            "pytest -x",
            "npm test",
        ] {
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
