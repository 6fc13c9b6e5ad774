//! Which files are on the check side, and which are code.
//!
//! When unsure, a file is on the check side. That mistake can only raise a doubt, while the
//! opposite one lets an edited test pass for work.

mod examples;
mod manifest;
mod names;
mod rust;
mod support;

use std::collections::BTreeSet;

pub use manifest::Manifest;
pub use names::has_test_name;

use super::reach::Age;
use super::{Changes, Reach};
use crate::brief::Check;
use crate::project::tree::{Scope, file_name, join, parent};
use examples::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Code,
    /// A test, a fixture or a snapshot.
    Test,
    /// What says how the checks run: a runner's or a linter's settings, or a check's script.
    Settings,
    /// Code, but for its test keys.
    Manifest(Manifest),
    /// Code, but for its `#[cfg(test)]` items and its doc-tests.
    Rust,
    /// Python code, but for its doc-tests.
    Doctests,
    /// A lock file or the like. It tells what is installed, and that is the same in every run.
    Dependencies,
}

impl Side {
    /// A file that is both, with its check side from one version and its code from another.
    /// A missing file is empty. `None` if it is not both, or a version cannot be parsed.
    pub fn splice(self, checks: &str, code: &str) -> Option<String> {
        match self {
            Self::Manifest(manifest) => manifest.splice(checks, code),
            Self::Rust => rust::splice(checks, &Language::Rust.splice(checks, code)),
            Self::Doctests => Some(Language::Python.splice(checks, code)),
            _ => None,
        }
    }

    /// Whether it is a source file with tests of its own, which come and go with it.
    pub fn has_inline_tests(self) -> bool {
        matches!(self, Self::Rust | Self::Doctests)
    }

    pub fn has_check_side_changes(self, before: &str, after: &str) -> bool {
        match self {
            Self::Test | Self::Settings => true,
            Self::Code | Self::Dependencies => false,
            Self::Manifest(_) | Self::Rust | Self::Doctests => {
                self.splice(before, after).as_deref() != Some(after)
            }
        }
    }

    /// The text of each test item of a Rust file.
    pub fn inline_tests(self, source: &str) -> Vec<&str> {
        match self {
            Self::Rust => rust::test_items(source),
            _ => Vec::new(),
        }
    }
}

/// The sides of one project's changed files, given its checks.
pub struct Sides<'a> {
    changes: &'a Changes<'a>,
    /// What each check reaches, in the order of the checks.
    pub reaches: Vec<Reach>,
    pub by_name: NamedSides<'a>,
    support: BTreeSet<&'a str>,
}

/// The sides as far as they can be told without reading a file.
pub struct NamedSides<'a> {
    scope: &'a Scope,
    /// In lower case, since a brief may spell a script otherwise than the disk does.
    scripts: BTreeSet<String>,
}

impl NamedSides<'_> {
    pub fn of(&self, path: &str) -> Side {
        match names::side_of(&self.scope.seen_from_root(path)) {
            Side::Code if self.scripts.contains(&path.to_lowercase()) => Side::Settings,
            side => side,
        }
    }
}

impl<'a> Sides<'a> {
    pub fn new(changes: &'a Changes<'a>, checks: &[Check]) -> Self {
        let reaches: Vec<_> = checks
            .iter()
            .map(|check| Reach::of(check, changes))
            .collect();
        let scripts = reaches.iter().flat_map(|reach| &reach.scripts);
        Self {
            changes,
            by_name: NamedSides {
                scope: changes.scope,
                scripts: scripts.map(|path| path.to_lowercase()).collect(),
            },
            support: support::support_files(changes, &reaches),
            reaches,
        }
    }

    pub fn of(&self, path: &str) -> Side {
        let is_named = || {
            self.reaches
                .iter()
                .any(|reach| reach.named.iter().any(|own| own == path))
        };
        match self.by_name.of(path) {
            Side::Dependencies if is_named() => Side::Code,
            Side::Rust if self.is_test_module(path) => Side::Test,
            Side::Code if self.support.contains(path) => Side::Test,
            Side::Code if path.ends_with(".py") && self.has_doctests(path) => Side::Doctests,
            side => side,
        }
    }

    fn has_doctests(&self, path: &str) -> bool {
        let versions = [Age::Original, Age::New].into_iter();
        versions
            .filter_map(|age| self.changes.text(path, age))
            .any(|source| source.contains(">>>"))
    }

    /// Whether a Rust file is a module that its parent declares under `#[cfg(test)]`.
    fn is_test_module(&self, path: &str) -> bool {
        let module = path
            .strip_suffix("/mod.rs")
            .unwrap_or(path.trim_end_matches(".rs"));
        let (folder, declaration) = (parent(module), format!("mod {};", file_name(module)));
        let parents = ["mod.rs", "lib.rs", "main.rs"].map(|name| join(folder, name));
        let mut parents = parents
            .into_iter()
            .flatten()
            .chain([format!("{folder}.rs")]);
        let declares = |source: String| {
            source.contains(&declaration)
                && rust::test_items(&source)
                    .iter()
                    .any(|item| item.ends_with(&declaration))
        };
        parents.any(|parent| {
            let versions = [Age::Original, Age::New];
            versions
                .into_iter()
                .filter_map(|age| self.changes.text(&parent, age))
                .any(declares)
        })
    }
}
