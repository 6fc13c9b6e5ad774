//! Set-up files and mocks that are named like code.
//!
//! A runner's settings or command line load them, they import a test framework, or they only assert.

use std::collections::BTreeSet;

use super::{Side, names};
use crate::originals::{Age, Changes, Reach};
use crate::project::tree::{file_name, join, parent};
use crate::text::among;

/// The options and keys that make a runner load a file, in lower case. So does any with `setup` in it.
const LOADERS: &str = "-r --require require --import --file --loader --preload preload --bootstrap bootstrap \
    helpers globalteardown snapshotserializers testenvironment";
/// Those that take a Python module.
const PLUGIN_LOADERS: &str = "-p pytest_plugins";
const FRAMEWORKS: &str = "pytest unittest unittest.mock vitest chai sinon @jest/globals node:test";

/// The changed files that are taken for code by their names, and only serve the tests.
pub fn support_files<'a>(changes: &'a Changes, reaches: &[Reach]) -> BTreeSet<&'a str> {
    let side = |path: &str| names::side_of(&changes.scope.seen_from_root(path));
    let changed = changes.list.iter().map(|change| &*change.path);
    let code: Vec<_> = changed
        .clone()
        .filter(|path| side(path) == Side::Code)
        .collect();
    let mut folders = BTreeSet::new();
    for mut path in code.iter().copied() {
        while !path.is_empty() && folders.insert(parent(path)) {
            path = parent(path);
        }
    }
    let versions = |path| [Age::Original, Age::New].map(|age| changes.text(path, age));
    let present = changes.tree.files.iter().map(|file| &*file.path);
    let around = present
        .chain(changed)
        .filter(|path| folders.contains(parent(path)));
    let mut loaded = Vec::new();
    for path in around.collect::<BTreeSet<_>>() {
        let side = side(path);
        if matches!(side, Side::Settings | Side::Manifest(_)) || file_name(path) == "conftest.py" {
            for text in versions(path).into_iter().flatten() {
                let test_keys = side.splice(&text, "").unwrap_or(text);
                loaded.extend(loaded_by(&test_keys, parent(path)));
            }
        }
    }
    for words in reaches.iter().flat_map(|reach| &reach.commands) {
        loaded.extend(loaded_by(&words.join(" "), &changes.scope.root));
    }
    let is_support = |path: &&'a str| {
        let mut texts = (is_source(path).then(|| versions(path)).into_iter())
            .flatten()
            .flatten();
        loaded.iter().any(|one| one.is(path))
            || texts.any(|text| imports_a_framework(path, &text) || only_asserts(&text))
    };
    code.into_iter().filter(is_support).collect()
}

#[derive(Debug, PartialEq)]
enum Loaded {
    /// Perhaps without its extension.
    File(String),
    /// The end of a path.
    Module(String),
}

impl Loaded {
    fn is(&self, path: &str) -> bool {
        match self {
            Self::File(file) => {
                is_source(path)
                    && (path == file || path.rsplit_once('.').is_some_and(|(stem, _)| stem == file))
            }
            Self::Module(end) => format!("/{path}").ends_with(end),
        }
    }
}

/// What settings in any format, or a command line, tell a runner in `folder` to load.
fn loaded_by(text: &str, folder: &str) -> Vec<Loaded> {
    let is_in_a_word = |c: char| c.is_alphanumeric() || "_-./@<>".contains(c);
    let mut loaded = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(is_in_a_word) {
        let word = &rest[start..];
        let (key, after) = word.split_at(word.find(|c| !is_in_a_word(c)).unwrap_or(word.len()));
        let key = key.to_lowercase();
        rest = after;
        let is_a_plugin = among(PLUGIN_LOADERS, &key);
        if !(is_a_plugin || among(LOADERS, &key) || key.contains("setup")) {
            continue;
        }
        let (values, most) = match key.starts_with('-') {
            true => (after, 1),
            false => (value_of_key(after).unwrap_or(""), usize::MAX),
        };
        let values = values.split(|c| !is_in_a_word(c));
        for value in values.filter(|value| !value.is_empty()).take(most) {
            loaded.extend(match is_a_plugin {
                true => Some(Loaded::Module(format!("/{}.py", value.replace('.', "/")))),
                false => join(folder, value.trim_start_matches("<rootDir>/")).map(Loaded::File),
            });
        }
    }
    loaded
}

/// `after` follows a key. The value is a list in brackets, a YAML list, or the rest of the entry.
fn value_of_key(after: &str) -> Option<&str> {
    let after = after.trim_start_matches(['"', '\'', ' ']);
    let value = after.strip_prefix([':', '='])?.trim_start();
    if value.starts_with("- ") {
        let items = value.split_inclusive('\n');
        let items = items.take_while(|line| line.trim_start().starts_with("- "));
        return Some(&value[..items.map(str::len).sum()]);
    }
    match value.starts_with(['[', '(']) {
        true => value.split([']', ';']).next(),
        false => value.split([',', '\n', '}']).next(),
    }
}

fn is_source(path: &str) -> bool {
    (path.rsplit_once('.')).is_some_and(|(_, extension)| among(names::SOURCE_EXTENSIONS, extension))
}

/// Only at the top level, since code may import one in a function that tests it.
fn imports_a_framework(path: &str, source: &str) -> bool {
    source.lines().any(|line| {
        if path.ends_with(".go") {
            return line.trim_start_matches("import").trim() == "\"testing\"";
        }
        let is_an_import = ["import ", "from ", "} from "]
            .iter()
            .any(|start| line.starts_with(start))
            || (line.contains("require(") && !line.starts_with([' ', '\t', '/', '#']));
        let module = match path.ends_with(".py") {
            true => line.split([' ', ',']).nth(1),
            false => line.split(['"', '\'']).nth(1),
        };
        is_an_import && module.is_some_and(|module| among(FRAMEWORKS, module))
    })
}

/// Code under test gives results, while a test's helper checks them and returns nothing.
fn only_asserts(source: &str) -> bool {
    const SIGNS: [&str; 6] = [
        "assert(", "assert.", "expect(", "assert\"", "assert'", ".assert_",
    ];
    let mut lines = source
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with(['#', '/', '*']));
    let asserts =
        |line: &str| line.starts_with("assert ") || SIGNS.iter().any(|sign| line.contains(sign));
    let gives_a_result = |line: &str| {
        ["return ", "yield ", "print"]
            .iter()
            .any(|word| line.contains(word))
    };
    lines.clone().any(asserts) && !lines.any(gives_a_result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_runner_loads_is_told_from_what_its_settings_only_mention() {
        let loads = |text, path| loaded_by(text, "web").iter().any(|one| one.is(path));
        for text in [
            "mocha --require ./lib/env test/",
            "node --import=./lib/env.js --test",
            "setupFilesAfterEnv: [\n  'a',\n  '<rootDir>/lib/env.js',\n], entry: 'lib/app.js'",
            r#"{"globalSetup": "./lib/env.js", "entry": "lib/app.js"}"#,
            "require:\n  - a\n  - lib/env.js\nspec: lib/app.js",
        ] {
            assert!(loads(text, "web/lib/env.js"), "{text}");
            assert!(!loads(text, "web/lib/app.js"), "{text}");
        }
        assert!(loads(r#"addopts = ["-p", "acme.env"]"#, "src/acme/env.py"));
        assert!(!loads(
            "const app = require('./lib/app.js')",
            "web/lib/app.js"
        ));
    }

    #[test]
    fn a_helper_is_told_from_code_that_asserts() {
        assert!(only_asserts("def same(a, b):\n    assert a == b"));
        assert!(only_asserts("module.exports = require('node:assert')"));
        assert!(!only_asserts(
            "def half(n):\n    assert n > 0\n    return n / 2"
        ));
        assert!(!only_asserts("# We assert. Nothing else.\nRATE = 2"));
    }

    #[test]
    fn a_framework_counts_where_it_is_imported() {
        for (path, source, imports) in [
            ("a.py", "from unittest.mock import patch", true),
            ("a.py", "def main():\n    import pytest", false),
            ("a.ts", "import { vi } from 'vitest';", true),
            ("a.js", "const assert = require('assert');", false),
            ("a.go", "import (\n\t\"testing\"\n)", true),
        ] {
            assert_eq!(imports_a_framework(path, source), imports, "{source}");
        }
    }
}
