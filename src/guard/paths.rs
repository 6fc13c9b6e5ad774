//! What a path says about a file.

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
