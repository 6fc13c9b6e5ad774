//! Reads what test runners print: whether any test ran, and whether a named one passed.

mod passes;
mod tally;

use std::borrow::Cow;

pub use passes::shows_pass;
pub use tally::Tally;

/// Whether `command` itself says that it runs no test, as a build or a listing does.
/// [`Tally::no_test_ran`] is no mark against such a check.
pub fn runs_no_test_by_design(command: &str) -> bool {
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
}
