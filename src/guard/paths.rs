//! What a path says about a file, and what a runner's patterns say about a path.

use std::iter::Peekable;

use super::source::{Family, Language};
use crate::tree::Tree;

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Empty at the root.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn stem(path: &str) -> &str {
    let name = name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn extension(path: &str) -> &str {
    name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    folder(path).split('/')
}

/// `path` from `folder`, without `.` and `..`. None if it leaves the project.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    (!path.starts_with('/')).then(|| parts.join("/"))
}

/// `path` relative to `folder`, if it lies in it.
pub fn under<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() {
        Some(path)
    } else {
        path.strip_prefix(folder)?.strip_prefix('/')
    }
}

/// The runs of letters and digits in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Written by a tool, so that running the checks may add to it.
pub fn is_cache(path: &str) -> bool {
    folders(path).any(|folder| {
        matches!(
            folder,
            "node_modules"
                | "__pycache__"
                | "site-packages"
                | ".venv"
                | "venv"
                | ".tox"
                | ".nox"
                | ".gradle"
                | ".pytest_cache"
                | ".mypy_cache"
                | ".ruff_cache"
                | ".next"
                | ".yarn"
                | ".stryker-tmp"
        )
    })
}

/// Other people's code or a build's output.
pub fn is_foreign(path: &str, tree: &Tree) -> bool {
    let mut start = 0;
    is_cache(path)
        || folders(path).any(|folder| {
            let beside = &path[..start];
            start += folder.len() + 1;
            let manifests: &[&str] = match folder {
                "target" => &["Cargo.toml", "pom.xml"],
                "vendor" => &["go.mod", "Cargo.toml", "Gemfile", "composer.json"],
                "dist" | "build" => &[
                    "package.json",
                    "pyproject.toml",
                    "setup.py",
                    "build.gradle",
                    "build.gradle.kts",
                ],
                _ => &[],
            };
            manifests
                .iter()
                .any(|manifest| tree.get(&format!("{beside}{manifest}")).is_some())
        })
}

fn is_test_folder(folder: &str) -> bool {
    matches!(
        folder,
        "test" | "tests" | "__tests__" | "spec" | "specs" | "e2e" | "testing"
    ) || folder.ends_with("Tests")
        || folder.ends_with("Test")
}

/// `test_a.py`, `a.spec.ts`, `ATest.java`.
pub fn has_test_name(path: &str) -> bool {
    let stem = stem(path);
    let mut parts = stem.split(['.', '_', '-']);
    let (first, last) = (parts.next(), parts.next_back());
    // `TestSums` and `SumsIT`, but not `Testimonial` or `AUDIT`.
    let after_test = stem.strip_prefix("Tests").or(stem.strip_prefix("Test"));
    let before_it = stem.strip_suffix("IT");
    matches!(first, Some("test" | "tests"))
        || matches!(last, Some("test" | "tests" | "spec" | "cy"))
        || ["Test", "Tests", "Spec", "TestCase"]
            .iter()
            .any(|end| stem.ends_with(end))
        || after_test.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
        || before_it.is_some_and(|rest| rest.contains(char::is_lowercase))
}

/// Whether all of the file is test code.
pub fn is_test_code(path: &str, language: &Language) -> bool {
    match language.family {
        Family::Go => path.ends_with("_test.go"),
        // A sample program has a `main` and commands too.
        Family::Shell | Family::C
            if folders(path).any(|folder| matches!(folder, "fixtures" | "testdata" | "data")) =>
        {
            false
        }
        _ => {
            has_test_name(path) || name(path) == "conftest.py" || folders(path).any(is_test_folder)
        }
    }
}

/// A test file whose tests the guard may be unable to read, so that it follows its lines.
pub fn is_unread_test(path: &str) -> bool {
    #[rustfmt::skip]
    const EXTENSIONS: &[&str] = &[
        "c", "cc", "cpp", "cxx", "php", "swift", "exs", "dart", "scala", "groovy", "lua", "sh", "bash", "zsh", "fish", "zig", "hs",
        "clj", "cljs", "R", "r", "jl", "pl", "ml", "erl", "fs", "vb", "nim", "cr", "elm", "gleam", "ps1", "m", "mm", "f90",
        "sql", "vim", "el", "lisp", "rkt", "tcl", "sol", "v", "sv", "gd", "coffee",
    ];
    let extension = extension(path);
    matches!(extension, "bats" | "feature" | "t" | "robot")
        || EXTENSIONS.contains(&extension) && has_test_name(path)
}

/// Whether a runner's pattern could take in `path`.
///
/// Runners mix globs, extended globs and regular expressions, so all but the plainest
/// are judged by their words: each must be in the path, or one from each group of choices.
pub fn covers(pattern: &str, path: &str) -> bool {
    let pattern = pattern
        .trim_start_matches("<rootDir>")
        .trim_start_matches("./")
        .trim_matches('/');
    let pattern = pattern.split("::").next().unwrap_or(pattern);
    // Gradle and Maven name a test by its compiled class.
    let pattern = &*pattern.replace(".class", ".*");
    let plain = !pattern.contains(['(', '[', '{', '|', '\\', '$', '^', '?', '+'])
        && !pattern.contains(".*");
    if plain && pattern.contains('/') && pattern.contains('*') {
        let parts: Vec<&str> = path.split('/').collect();
        return glob(&pattern.split('/').collect::<Vec<_>>(), &parts);
    }
    has_a_choice(&mut pattern.chars().take(LONGEST_PATTERN).peekable(), path)
}

/// Keeps the nesting of groups within the stack.
const LONGEST_PATTERN: usize = 500;

/// Reads up to the end of the current group: whether `path` has the words of one of its choices.
fn has_a_choice(pattern: &mut Peekable<impl Iterator<Item = char>>, path: &str) -> bool {
    let (mut earlier_fits, mut groups_fit) = (false, true);
    let mut words = String::new();
    while let Some(c) = pattern.next() {
        match c {
            ')' | '}' | ']' => break,
            '|' | ',' => {
                earlier_fits |= groups_fit && has_words(&words, path);
                (groups_fit, words) = (true, String::new());
            }
            '(' | '{' | '[' => {
                let fits = has_a_choice(pattern, path);
                let optional =
                    c == '[' || words.ends_with('?') || pattern.next_if_eq(&'?').is_some();
                groups_fit &= fits || optional;
                words.push('*');
            }
            // In a regular expression the letter before it is optional.
            '?' if pattern.peek() != Some(&'(') => {
                words.pop();
                words.push('*');
            }
            _ => words.push(c),
        }
    }
    earlier_fits || groups_fit && has_words(&words, path)
}

/// Each word of `pattern` is in `path`, and whole on the sides where no wildcard touches it.
fn has_words(pattern: &str, path: &str) -> bool {
    let pattern = pattern.replace('?', "*");
    let mut pieces = pattern.split(|c: char| !c.is_alphanumeric() && c != '*');
    pieces.all(|piece| {
        piece.trim_matches('*').is_empty() || words(path).any(|word| wildcard(piece, word))
    })
}

/// Whether the glob takes in the path, or a folder that it is in.
fn glob(pattern: &[&str], path: &[&str]) -> bool {
    match (pattern, path) {
        ([], _) => true,
        (["**", "**", ..], _) => glob(&pattern[1..], path),
        (["**", rest @ ..], _) => (0..=path.len()).any(|skipped| glob(rest, &path[skipped..])),
        ([first, rest @ ..], [part, deeper @ ..]) => wildcard(first, part) && glob(rest, deeper),
        _ => false,
    }
}

/// `*` is any run of characters.
pub fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text
        .strip_prefix(start)
        .and_then(|text| text.strip_suffix(end));
    between.is_some_and(|text| {
        middle
            .split('*')
            .try_fold(text, |text, piece| Some(text.split_once(piece)?.1))
            .is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_of_each_runner_cover_what_they_name() {
        let path = "test/unit/distance.test.js";
        for pattern in [
            "test",
            "./test/",
            "<rootDir>/test/unit",
            "test/**/*.js",
            "**/*.test.js",
            "/distance\\.test\\.js$",
            "**/*.{test,spec}.?(c|m)[jt]s?(x)",
            "(/__tests__/.*|(\\.|/)(test|spec))\\.jsx?$",
            "dist*",
            "/(e2e|unit)/",
        ] {
            assert!(covers(pattern, path), "{pattern}");
        }
        for pattern in [
            "dist",
            "/node_modules/",
            "test/*.js",
            "**/*.spec.js",
            "/(dist|build)/",
            "test/e2e",
        ] {
            assert!(!covers(pattern, path), "{pattern}");
        }
    }
}
