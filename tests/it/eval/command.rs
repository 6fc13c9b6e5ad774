//! What `goalify eval` takes, what it prints and how it exits.

use serde_json::json;

use super::{checked_in, failures};
use crate::world::World;

const CHECKLIST: &str = "assertions:
  - {number: 1, title: Tests run, says: run the tests}
  - {number: 2, title: Tags are <signed> & checked, says: sign ... tag}
  - {number: 7, title: Named after its folder, in: {field: name}, format: folder_name}
";

fn skill(name: &str, body: &str) -> String {
    format!("---\nname: {name}\n---\n{body}\n")
}

/// A repository in which `ship` gained assertion 2 and lost 1 after the tag `v1`.
fn with_history() -> World {
    let world = World::default();
    world.write("c.yaml", CHECKLIST);
    world.write("skills/ship/SKILL.md", skill("ship", "See `notes.md`."));
    world.write("skills/ship/notes.md", "Run the tests.\n");
    world.commit().bash("git tag v1").exits(0);
    world.write("skills/ship/notes.md", "Sign the tag.\n");
    world
}

#[test]
fn the_bare_command_needs_no_files() {
    let ran = World::default().goalify(&["eval"]).exits(0);
    insta::assert_snapshot!(ran.stdout, @r"
    Skill                                       Score  Failing
    evals/skills/path-handoff/goalify/SKILL.md  16/78  6, 9, 12-13, 15, 18-20, 22-42, 44-76
      a plain path-handoff skill, our own writing
    skill/goalify/SKILL.md                      78/78  none
      the current goalify skill

    evals/skills/path-handoff/goalify/SKILL.md → skill/goalify/SKILL.md
      gained  6, 9, 12-13, 15, 18-20, 22-42, 44-76
      lost    none

    For the published 29/78 and 78/78, clone https://github.com/Aboudjem/goalify and run
      goalify eval --baseline CLONE
    ");
}

#[test]
fn two_versions_show_what_was_gained_and_lost() {
    let world = with_history();
    let args = [
        "eval",
        "v1:skills/ship",
        "skills/ship",
        "--checklist",
        "c.yaml",
    ];
    let ran = world.goalify(&[&args[..], &["--diff"]].concat()).exits(1);
    insta::assert_snapshot!(ran.stdout, @r"
    --- v1:skills/ship/SKILL.md (notes.md)
    +++ skills/ship/SKILL.md (notes.md)
    @@ -1 +1 @@
    -Run the tests.
    +Sign the tag.

    skills/ship/SKILL.md
      FAIL   1  Tests run
                nothing in the skill says `run the tests`

    Skill                    Score  Failing
    v1:skills/ship/SKILL.md  2/3    2
    skills/ship/SKILL.md     2/3    1

    v1:skills/ship/SKILL.md → skills/ship/SKILL.md
      gained  2
      lost    1
    ");

    let json = world
        .goalify(&[&args[..], &["--json"]].concat())
        .exits(1)
        .json();
    let (old, new) = ("v1:skills/ship/SKILL.md", "skills/ship/SKILL.md");
    assert_eq!(
        json["changes"],
        json!([{"from": old, "to": new, "gained": [2], "lost": [1]}])
    );
    let skill = &json["skills"][1];
    assert_eq!(
        json!([
            skill["path"],
            skill["passed"],
            skill["total"],
            skill["failed"]
        ]),
        json!([new, 2, 3, [1]])
    );
    assert_eq!(
        skill["assertions"][1]["quote"],
        json!({"file": "notes.md", "line": 1, "text": "Sign the tag."})
    );
}

#[test]
fn every_way_to_name_a_skill_gives_the_same_score() {
    let world = with_history();
    world
        .bash("git checkout -q . && mkdir links && ln -s ../skills/ship gone links/")
        .exits(0);
    for (folder, argument) in [
        (".", "skills"),
        (".", "links"),
        (".", "v1:"),
        (".", "v1:skills/ship/"),
        (".", "v1:skills/ship/SKILL.md"),
        ("skills/ship", "."),
        ("skills/ship", "SKILL.md"),
        ("skills/ship", "v1:./SKILL.md"),
        ("skills/ship", "v1:."),
        ("skills/ship", "v1:skills"),
    ] {
        let script =
            format!("cd {folder} && goalify eval {argument} --json --checklist ~/acme/c.yaml");
        assert_eq!(failures(&world.bash(&script).exits(1)), [[2]], "{argument}");
    }
}

#[test]
fn a_folder_compares_versions_of_one_skill_only() {
    let world = World::default();
    world.write("c.yaml", CHECKLIST);
    for (folder, name) in [
        ("v10/a", "a"),
        ("v9/a", "a"),
        ("v9/b", "b"),
        ("node_modules/c", "c"),
    ] {
        world.write(format!("{folder}/SKILL.md"), skill(name, ""));
    }
    let json = world
        .goalify(&["eval", ".", "--json", "--checklist", "c.yaml"])
        .json();
    assert_eq!(json["skills"].as_array().unwrap().len(), 3);
    let (from, to) = ("./v9/a/SKILL.md", "./v10/a/SKILL.md");
    assert_eq!(
        json["changes"],
        json!([{"from": from, "to": to, "gained": [], "lost": []}])
    );
}

#[test]
fn a_skill_that_cannot_be_read_is_an_error_and_not_a_score() {
    let world = with_history();
    world
        .write("empty/README.md", "")
        .write("big/SKILL.md", "a".repeat(5 << 20));
    for (argument, message) in [
        ("absent.md", "cannot read absent.md"),
        ("empty", "found no SKILL.md"),
        ("v1:absent", "found no SKILL.md"),
        ("v9:skills", "cannot be read as REV:PATH"),
        ("big", "4 MB"),
    ] {
        let ran = world.goalify(&["eval", "skills", argument]).exits(2);
        assert!(ran.stderr.contains(message), "{ran:?}");
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn saved_forms_score_alike_and_bad_front_matter_is_named() {
    let world = World::default();
    let text = checked_in("evals/fixtures/terse/goalify/SKILL.md");
    world.write(
        "goalify/skill.md",
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
    );
    world.goalify(&["eval", "goalify"]).exits(0);
    world.write(
        "goalify/skill.md",
        text.replace("name: goalify", "name: a: b"),
    );
    let ran = world.goalify(&["eval", "goalify"]).exits(1);
    assert!(
        ran.stderr.contains("not valid YAML") && ran.stderr.contains("line 2"),
        "{ran:?}"
    );
}

#[test]
fn yaml_that_would_hold_up_the_parser_is_refused() {
    let world = World::default();
    let deep = "[".repeat(100_000);
    world.write("deep.md", skill(&deep, "Ship."));
    world.write("long.md", skill(&"a ".repeat(20_000), "Ship."));
    world.write("plain.md", skill("ship", &deep));
    world.write("deep.yaml", format!("assertions: {deep}"));
    for (arguments, message) in [
        (&["eval", "deep.md"][..], "more than 128 deep"),
        (&["eval", "long.md"], "limit of 32 KB"),
        (
            &["eval", "plain.md", "--checklist", "deep.yaml"],
            "more than 128 deep",
        ),
    ] {
        let ran = world.goalify(arguments).exits(2);
        assert!(ran.stderr.contains(message), "{ran:?}");
        assert!(ran.stderr.len() < 2000, "{ran:?}");
    }
    world.goalify(&["eval", "plain.md"]).exits(1);
}

#[test]
fn aliases_cannot_make_a_small_skill_huge() {
    let (long, copies) = ("word ".repeat(2000), "*a, ".repeat(500));
    let fields = format!("ship\na: &a {long}\nb: [{copies}]");
    let world = World::default();
    world.write("SKILL.md", skill(&fields, "Ship."));
    let ran = world.goalify(&["eval", "SKILL.md"]).exits(1);
    assert!(
        ran.stderr.contains("aliases make it over 16 times"),
        "{ran:?}"
    );
}

#[test]
fn junit_has_a_case_for_each_assertion() {
    let world = with_history();
    world
        .goalify(&[
            "eval",
            "skills",
            "--checklist",
            "c.yaml",
            "--junit",
            "out.xml",
        ])
        .exits(1);
    let xml = world.read("out.xml");
    assert_eq!(xml.matches("<testcase ").count(), 3);
    assert_eq!(xml.matches("<failure ").count(), 1);
    assert!(
        xml.contains("2. Tags are &lt;signed&gt; &amp; checked"),
        "{xml}"
    );
}

/// The original skills are not ours to include, so stand-ins carry their tags.
#[test]
fn baseline_sets_both_tags_beside_the_published_figures() {
    let world = World::default();
    let path = "skills/goalify/SKILL.md";
    world.write(
        path,
        checked_in("evals/skills/path-handoff/goalify/SKILL.md"),
    );
    world.write("a/SKILL.md", "Another skill.");
    world.commit().bash("git tag v1.1.0").exits(0);
    let untagged = world.goalify(&["eval", "--baseline", "."]).exits(2);
    assert!(untagged.stderr.contains("the tag v2.5.0"));

    world.write(path, checked_in("evals/fixtures/terse/goalify/SKILL.md"));
    world.commit().bash("git tag v2.5.0").exits(0);
    let ran = world.goalify(&["eval", "--baseline", "."]).exits(1);
    insta::assert_snapshot!(ran.stdout, @r"
    Skill                           Score  Published  Failing
    v1.1.0:skills/goalify/SKILL.md  16/78  29/78      6, 9, 12-13, 15, 18-20, 22-42, 44-76
      29/78 is its score in a folder not named goalify, where assertion 2 fails too
      differs from its record, which fails 25-42, 44-73
    v2.5.0:skills/goalify/SKILL.md  78/78  78/78      none

    v1.1.0:skills/goalify/SKILL.md → v2.5.0:skills/goalify/SKILL.md
      gained  6, 9, 12-13, 15, 18-20, 22-42, 44-76
      lost    none
    ");
}
