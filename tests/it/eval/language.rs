//! The checklist language: what each key means, and the errors for a broken checklist.

use goalify::eval::{Checklist, Score, Version};
use goalify::skill::File;
use goalify::text::Source;
use proptest::prelude::*;

use super::checked_in;
use crate::world::World;

const SKILL: &str = "---
name: release
description: Cuts a release. Use when asked to ship.
metadata: {version: 1.2.0, tags: [git, ci]}
---
# Release

Run the **tests** before you publish. Never force-push,
rebase or amend.

See [the notes](refs/notes.md). <!-- And refs/secret.md. Bump the major version. -->

## Tagging

### Names

Sign each tag.

```sh
git tag -s v2
```

## Common mistakes

- Publishing on a Friday.
";

fn version(text: &str) -> Version {
    let files = [
        ("SKILL.md", text),
        ("refs/notes.md", "Update the changelog."),
        ("refs/secret.md", "Delete the branch."),
    ];
    let files = files.map(|(name, text)| File {
        path: format!("release/{name}"),
        text: text.to_owned(),
    });
    Version::of_files("release", &files).unwrap()
}

#[test]
fn each_key_means_what_the_docs_say() {
    for (holds, rule) in [
        (true, "says: running the test"),
        (true, "says: (run | execute) ... before ... <ship>"),
        (false, "says: before ... run"),
        (false, "says: publish ... never"),
        (false, "says: amend"),
        (true, "says: never force push"),
        (true, "rules_out: amend"),
        (false, "rules_out: tests"),
        (true, "rules_out: publish on a friday"),
        (true, "mentions: amend"),
        (false, "mentions: [tests, amend]"),
        (true, "mentions: [tests, amend], within: paragraph"),
        (false, "mentions: [tests, notes], within: paragraph"),
        (true, "mentions: [tests, notes], within: section"),
        (false, "says: tests, unless: publish"),
        (true, "says: see ... <path>"),
        (false, "mentions: major version"),
        (true, "says: changelog"),
        (false, "says: changelog, in: body"),
        (true, "says: changelog, in: {file: refs/*.md}"),
        (false, "mentions: delete the branch"),
        (true, "says: sign, in: {section: tagging}"),
        (false, "says: sign, in: {section: tagging}, among_first: 2"),
        (true, "says: sign, in: {section: tagging}, among_first: 3"),
        (false, "mentions: friday, in: {section: tagging}"),
        (true, "says: git tag, in: {block: git}"),
        (false, "says: sign, in: {block: git}"),
        (true, "says: sign, in: [{section: absent}, body]"),
        (false, "says: sign, in: [{field: name}, body]"),
        (true, "says: ship, in: {field: description}, among_first: 2"),
        (
            false,
            "says: ship, in: {field: description}, among_first: 1",
        ),
        (true, "says: ci, in: {field: metadata.tags}"),
        (true, "in: {field: name}, repeated_in: body"),
        (false, "in: {field: description}, repeated_in: body"),
        (true, "in: {field: metadata.version}, format: semver"),
        (true, "in: {field: name}, format: folder_name, max_chars: 7"),
        (false, "in: {field: name}, max_chars: 6"),
        (false, "in: {field: license}, max_chars: 6"),
        (true, "in: {field: license}, exists: false"),
        (true, r"regex: '^git tag -s v\d$'"),
        (false, "regex: Bump"),
        (true, "any: [says: amend, says: tests]"),
        (false, "all: [says: tests, says: amend]"),
        (true, "in: {section: tagging}, not: {says: tests}"),
    ] {
        let yaml = format!(
            "terms: {{ship: ship | publish}}\nassertions: [{{number: 1, title: T, {rule}}}]"
        );
        let checklist = Checklist::parse(&Source::new("c.yaml", &yaml)).unwrap();
        assert_eq!(
            Score::of(&version(SKILL), &checklist).passed() == 1,
            holds,
            "{rule}"
        );
    }
}

#[test]
fn a_broken_checklist_names_its_line() {
    let start = "assertions:\n  - number: 1\n    title: First\n    says: tests\n";
    for (rest, line, message) in [
        ("    sais: x", 5, "unknown field `sais`"),
        ("    says: again", 2, "duplicate field `says`"),
        (
            "  - title: T\n    number: 1\n    says: x",
            6,
            "the number 1 is used twice",
        ),
        (
            "  - number: 2\n    title: T\n    in: body",
            5,
            "this tests nothing",
        ),
        (
            "  - number: 2\n    says: x",
            5,
            "lacks a `number` or a `title`",
        ),
        (
            "  - {number: 2, title: T, unless: x}",
            5,
            "alone tests nothing",
        ),
        (
            "  - {number: 2, title: T, max_lines: 9}",
            5,
            "what this limit applies to",
        ),
        ("    mentions:", 5, "a list that is not empty"),
        ("    mentions: []", 5, "a list that is not empty"),
        ("    mentions: '!!!'", 5, "no words"),
        (
            "    mentions:\n      - a\n      - (b | c",
            7,
            "`(` with no `)`",
        ),
        ("    mentions: a | ", 5, "no words"),
        ("    mentions: a ...", 5, "between two words"),
        ("    mentions: a.*b", 5, "write a gap"),
        ("    mentions: <nope>", 5, "unknown term `<nope>`"),
        ("    in: bodey", 5, "unknown scope `bodey`"),
        ("    in: {field: a, section: b}", 5, "exactly one part"),
        ("    within: line", 5, "unknown variant `line`"),
        ("    regex: '('", 5, "unclosed group"),
        ("    regex: '.*'", 5, "matches any text"),
        ("    max_chars:", 5, "invalid type"),
        ("    exists: true", 2, "tests nothing here"),
        ("    any: []", 5, "is empty"),
        (
            "    any:\n      - says: a\n      - in: body",
            7,
            "this tests nothing",
        ),
        ("    not: {number: 2, says: a}", 5, "only an assertion has"),
        ("terms:\n  a: b\n  a: c", 7, "`a` is already defined"),
        ("    mentions: a: b", 5, "mapping values are not allowed"),
    ] {
        let source = Source::new("c.yaml", &format!("# Ünïcödé ✓✓✓✓✓✓✓✓✓✓\n{start}{rest}\n"));
        let finding = Checklist::parse(&source).err().expect(rest);
        assert!(finding.message.contains(message), "{rest}: {finding:?}");
        assert_eq!(finding.place.line - 1, line, "{rest}");
    }
}

#[test]
fn a_broken_checklist_is_never_a_score() {
    let world = World::default();
    world.write("SKILL.md", SKILL);
    for text in ["", "assertions: []", "- a", "just words"] {
        world.write("c.yaml", text);
        let ran = world.goalify(&["eval", ".", "--checklist", "c.yaml"]);
        assert_eq!(ran.exits(2).stdout, "");
    }
    world.write(
        "c.yaml",
        "assertions:\n  - number: 1\n    title: T\n    in: bodey\n    says: x\n",
    );
    let ran = world
        .goalify(&["eval", ".", "--json", "--checklist", "c.yaml"])
        .exits(2);
    assert_eq!(ran.stdout, "");
    insta::assert_snapshot!(ran.stderr, @r"
    error: unknown scope `bodey`
     --> c.yaml:4:9
      |
    4 |     in: bodey
      |         ^^^^^
      |
      = help: use `skill`, `body`, a name from `scopes`, or one of {field: NAME}, {section: PHRASE}, {block: PHRASE} and {file: GLOB}
    ");
}

#[test]
fn the_checklist_in_the_docs_is_valid() {
    let docs = checked_in("docs/evals.md");
    let example = docs
        .split("```yaml\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let checklist = Checklist::parse(&Source::new("docs", example)).unwrap();
    assert_eq!(Score::of(&version(SKILL), &checklist).failed(), [4]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::with_cases(200)
    })]

    #[test]
    fn any_skill_and_any_phrase_end_without_a_panic(
        text in "(---\n|a: |<!--|-->|```|\n|\n\n|- |1\\. |> |# |    |\\||not |a |é|修|'|/|:|\\. |\\PC){0,60}",
        phrase in "(a |not |\\| |\\(|\\)| \\.\\.\\. |<|<path>|\\\\|é|/){1,8}",
    ) {
        let rules = format!("any: [mentions: '{phrase}', {{in: {{block: a}}, repeated_in: body}}]");
        let yaml = format!("assertions: [{{number: 1, title: T, {rules}}}]");
        let fallback = "assertions: [{number: 1, title: T, in: {section: a}, says: a}]";
        let parse = |yaml: &str| Checklist::parse(&Source::new("c", yaml));
        let checklist = parse(&yaml).or_else(|_| parse(fallback)).unwrap();
        prop_assert_eq!(Score::of(&version(&text), &checklist).total(), 1);
    }
}
