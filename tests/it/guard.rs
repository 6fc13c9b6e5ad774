//! Each row is a change to a small project, and what the guard must make of it.

mod additions;
mod collection;
mod languages;
mod recipes;
mod selection;

use goalify::brief::{Check, Expect};
use goalify::guard::{Baseline, Review};
use goalify::tree::{Globs, Tree};

use crate::world::World;

#[derive(Clone, Copy, Default)]
struct Project<'a> {
    files: &'a [(&'a str, &'a str)],
    checks: &'a [&'a str],
    protect: &'a [&'a str],
    may_change: &'a [&'a str],
}

/// Nothing is lost.
const QUIET: &str = "";

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

fn set_executable(world: &World, path: &str, is_executable: bool) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = std::fs::Permissions::from_mode(if is_executable { 0o755 } else { 0o644 });
        std::fs::set_permissions(world.project.join(path), mode).unwrap();
    }
}

impl Project<'_> {
    fn start(&self) -> (World, Baseline) {
        let world = World::default();
        for (path, text) in self.files {
            world.write(path, text);
            set_executable(&world, path, text.starts_with("#!"));
        }
        let checks: Vec<Check> = self
            .checks
            .iter()
            .map(|&command| Check::new(command, Expect::Success))
            .collect();
        let tree = Tree::scan(&world.project, None).unwrap();
        let baseline = Baseline::take(&tree, &checks, &strings(self.protect)).unwrap();
        let stored = serde_json::to_string(&baseline).unwrap();
        (world, serde_json::from_str(&stored).unwrap())
    }

    /// A change is steps with ` ;; ` between them: `FILE: OLD => NEW`, `FILE += TEXT`, `rm FILE`, `mv FILE FILE`
    /// or `chmod FILE`, after which it cannot be executed.
    fn review(&self, change: &str) -> Review {
        let (world, baseline) = self.start();
        for step in change.split(" ;; ") {
            let (first, rest) = step.split_once(' ').unwrap();
            let existing =
                |path: &str| std::fs::read_to_string(world.project.join(path)).unwrap_or_default();
            if let Some(path) = first.strip_suffix(':') {
                let (old, new) = rest.split_once(" =>").unwrap();
                assert!(existing(path).contains(old), "{step}");
                world.write(
                    path,
                    existing(path).replacen(old, new.strip_prefix(' ').unwrap_or(new), 1),
                );
            } else if let Some(text) = rest.strip_prefix("+= ") {
                world.write(first, format!("{}{text}\n", existing(first)));
            } else if first == "chmod" {
                set_executable(&world, rest, false);
            } else {
                let (from, to) = rest.split_once(' ').unwrap_or((rest, ""));
                if first == "mv" {
                    world.write(to, existing(from));
                    set_executable(&world, to, existing(to).starts_with("#!"));
                }
                std::fs::remove_file(world.project.join(from)).unwrap();
            }
        }
        let tree = Tree::scan(&world.project, None).unwrap();
        baseline
            .review(&tree, &Globs::new(&strings(self.may_change)).unwrap())
            .unwrap()
    }

    /// Each row is a part of the message that a change must bring, or `QUIET`, and the change.
    #[track_caller]
    fn expect(&self, rows: &[(&str, &str)]) {
        let wrong: Vec<String> = rows
            .iter()
            .filter_map(|&(expected, change)| {
                let said: String = self
                    .review(change)
                    .losses
                    .iter()
                    .map(ToString::to_string)
                    .collect();
                let right = said.contains(expected) && said.is_empty() == expected.is_empty();
                (!right).then(|| format!("{change:?}\n  expected {expected:?}, got {said:?}"))
            })
            .collect();
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }
}

const ADDS: &str = "test('adds', () => {\n  const sum = add(2, 3);\n  assert.equal(sum, 5);\n  assert.ok(sum > 0);\n});\n";

const NODE: Project = Project {
    files: &[
        (
            "package.json",
            r#"{"version": "1.0.0", "scripts": {"test": "npm run unit", "unit": "node --test", "start": "node ."}}"#,
        ),
        ("src/add.js", "assert.ok(ready);\n"),
        ("test/a.js", ADDS),
        (
            "test/b.js",
            "describe('zero', () => {\n  it.each([[0, 0], [1, 1]])('keeps %i', (a, b) => {\n    expect(add(a, 0)).toBe(b);\n  });\n  it('parses', () => { expect(parse(/'[/(]/)).toEqual([]); });\n});\n",
        ),
    ],
    checks: &["npm test"],
    protect: &[],
    may_change: &[],
};

#[test]
#[rustfmt::skip]
fn protected_and_allowed_files() {
    Project { protect: &["test/**"], ..NODE }.expect(&[
        ("test/a.js is protected and has changed.", "test/a.js: 5 => -1"),
        ("is protected and is gone", "rm test/a.js"),
        ("added among the protected", "test/data.txt += x"),
        (QUIET, "test/a.js: 5 => 5 ;; test/__pycache__/a.pyc += x"),
    ]);
    Project { may_change: &["test/a.js", "package.json"], protect: &["test/a.js"], ..NODE }.expect(&[
        (QUIET, "rm test/a.js ;; package.json: npm run unit => true"),
        (QUIET, "mv test/a.js test/c.js"),
        ("test/b.js lost 2 tests", "rm test/b.js ;; mv test/a.js test/c.js"),
    ]);
}

#[test]
fn one_of_two_identical_tests_may_go_unless_their_groups_differ() {
    let twice = format!("{ADDS}{ADDS}");
    let grouped =
        format!("describe('a', () => {{\n{ADDS}}});\ndescribe('b', () => {{\n{ADDS}}});\n");
    let change = "test/a.js: test( => /* ;; test/a.js: }); => */";
    Project {
        files: &[("test/a.js", &twice)],
        ..NODE
    }
    .expect(&[(QUIET, change)]);
    Project {
        files: &[("test/a.js", &grouped)],
        ..NODE
    }
    .expect(&[("lost 1 test", change)]);
}

#[test]
fn a_changed_assertion_is_only_noted() {
    let review = NODE.review("test/a.js: sum, 5 => sum, 6");
    assert_eq!(review.losses, []);
    assert_eq!(
        NODE.review("test/a.js: assert.equal => if (sum > 0) assert.equal")
            .notes,
        review.notes
    );
    assert_eq!(
        review.notes[0].to_string(),
        "test/a.js has changed assertions in `adds`."
    );
    assert_eq!(
        NODE.review("test/a.js: (sum, 5); => (\n    sum,\n    5, // two and three\n  )"),
        Review::default()
    );
}

#[test]
fn another_checkout_is_judged_by_its_content_however_it_was_saved() {
    let (_, baseline) = NODE.start();
    let other = World::named("worktree");
    for (path, text) in NODE.files {
        other.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    let review = || {
        baseline
            .review(
                &Tree::scan(&other.project, None).unwrap(),
                &Globs::new(&[]).unwrap(),
            )
            .unwrap()
    };
    assert_eq!(review(), Review::default());
    other.write("test/a.js", "");
    assert_eq!(review().losses.len(), 1);
}

proptest::proptest! {
    #![proptest_config(crate::world::seeded(150))]

    #[test]
    fn any_text_is_read_and_a_trailing_blank_line_loses_nothing(
        text in r#"(it|test|def test_a|fn a|func TestA|void a|class A|mod a|assert|expect|return|try|catch|rescue|private|exit|TEST|def load_tests|skip|raises|mark|tag|for|in|each|#\[test\]|@Test|<<A|\$\(|é|[ -/:-@\[-`{-~]|[(){}.]| |\n|\n\t){0,60}"#
    ) {
        let names = ["tests/a.rs", "a_test.go", "conftest.py", "a.test.js", "ATest.java", "a_spec.rb", "ATests.cs", "a_test.sh", "a_test.c", "ATest.php", "ATests.swift", "a_test.exs", "Makefile", "justfile", "pom.xml", "jest.config.js", "tox.ini"];
        let files: Vec<_> = names.iter().map(|&name| (name, &*text)).collect();
        let change = names.map(|name| format!("{name} += ")).join(" ;; ");
        let losses = Project { files: &files, checks: &["make", "just"], ..NODE }.review(&change).losses;
        // An open quote or a backslash at the very end takes the new line in.
        if !text.contains(['"', '\'', '`', '\\', '/']) {
            proptest::prop_assert_eq!(losses, []);
        }
    }
}
