//! Whether a line of output reports a named test as passed.

use super::{plain, unlabelled};

/// What stands before and after the name of a test that passed.
const FORMS: &[(&str, &str)] = &[
    ("test ", " ... ok"), // cargo test
    ("PASS [", ""),       // nextest
    ("--- PASS: ", ""),   // go test
    ("PASSED ", ""),      // pytest's summary
    ("", " PASSED"),      // pytest, Gradle
    ("", " ... ok"),      // unittest
    ("ok ", ""),          // TAP
    ("✔ ", ""),           // node:test, Mocha
    ("✓ ", ""),           // Jest, Vitest
    ("√ ", ""),           // the same on Windows
    ("(pass) ", ""),      // Bun
    ("", " s = ."),       // minitest
    ("Passed ", ""),      // dotnet test
];

/// Whether `line` reports the test called `test_name` as passed, and not as skipped or failed.
/// The name may leave out its module, class or file, but must be whole.
pub fn shows_pass(line: &str, test_name: &str) -> bool {
    let name = test_name.trim();
    let line = plain(line);
    let line = line.trim();
    if name.is_empty() || !line.contains(name) {
        return false;
    }
    if line.starts_with('{') {
        return line.contains(r#""Action":"pass""#)
            && line.contains(&format!(r#""Test":"{name}""#));
    }
    std::iter::successors(Some(line), |line| unlabelled(line))
        .take(3)
        .filter_map(passed_title)
        .any(|title| names(title, name))
}

/// The part of `line` that names a passed test.
fn passed_title(line: &str) -> Option<&str> {
    let excused = ["# SKIP", "# TODO", "# skip", "# todo"];
    if excused.iter().any(|mark| line.contains(mark)) {
        return None;
    }
    // pytest ends a line with its progress.
    let line = match line.rsplit_once('[') {
        Some((before, _)) if line.ends_with("%]") => before.trim_end(),
        _ => line,
    };
    FORMS.iter().find_map(|&(before, after)| {
        let title = line.strip_prefix(before)?.strip_suffix(after)?;
        match before {
            "ok " => {
                let (number, title) = title.split_once(' ')?;
                number.parse::<u64>().ok()?;
                Some(title.trim_start_matches("- "))
            }
            "PASS [" => title.rsplit(' ').next(),
            _ => Some(title),
        }
    })
}

/// Whether `name` stands in `title` with only a path before it and a time or parameters after it.
fn names(title: &str, name: &str) -> bool {
    title.match_indices(name).any(|(start, _)| {
        let (before, after) = (&title[..start], &title[start + name.len()..]);
        let joints = ["::", ".", "#", "/", " > ", " › ", "("];
        let is_time = |text: &str| {
            let unit =
                text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ' ');
            matches!(unit, "ms" | "s")
        };
        let details = ["(", "[", ")", " (", " [", " = ", " - should panic"];
        (before.is_empty() || joints.iter().any(|joint| before.ends_with(joint)))
            && (after.is_empty()
                || (after.starts_with(' ') && is_time(after))
                || details.iter().any(|detail| after.starts_with(detail)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runners_pass_is_read() {
        for (line, name) in [
            ("test t::adds ... ok", "adds"),
            ("test t::adds ... \x1b[32mok\x1b[0m", "t::adds"),
            ("        PASS [   0.004s] (1/1) a t::adds", "adds"),
            ("    --- PASS: TestAdds/zero (0.00s)", "TestAdds/zero"),
            (
                r#"{"Action":"pass","Package":"a","Test":"TestAdds"}"#,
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
}
