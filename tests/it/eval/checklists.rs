//! The shipped checklists judge meaning: paraphrases pass, and every assertion can fail.

use std::collections::BTreeMap;

use serde_yaml::Value;

use super::{checked_in, failures};
use crate::world::{World, repository};

const TERSE: &str = "evals/fixtures/terse/goalify/SKILL.md";

/// Applies each edit of `breaks.yaml` to `skill`, and checks what then fails.
fn each_assertion_fails_on_its_edit(checklist: &str, skill: &str) {
    type Breaks = BTreeMap<String, BTreeMap<u64, Vec<Value>>>;
    let breaks: Breaks = serde_yaml::from_str(&checked_in("evals/fixtures/breaks.yaml")).unwrap();
    let (world, text) = (World::default(), checked_in(skill));
    let mut expected = Vec::new();
    for (number, edit) in &breaks[checklist] {
        let old = edit[0].as_str().unwrap();
        assert_eq!(text.matches(old).count(), 1, "{number}: {old}");
        let new = (edit[1].as_str().unwrap())
            .replace("{300 characters}", &"So it is. ".repeat(30))
            .replace("{1024 characters}", &"So it is. ".repeat(103))
            .replace("{14000 characters}", &"So it is. ".repeat(1400))
            .replace("{500 lines}", &"\n".repeat(500));
        world.write(
            format!("{number}/goalify/SKILL.md"),
            text.replace(old, &new),
        );
        let others = edit[2..].iter().map(|other| other.as_u64().unwrap());
        let mut failed: Vec<u64> = others.chain([*number]).collect();
        failed.sort_unstable();
        expected.push(failed);
    }
    let checklist = repository(&format!("evals/{checklist}.yaml"));
    let ran = world.goalify(&[
        "eval",
        ".",
        "--json",
        "--checklist",
        checklist.to_str().unwrap(),
    ]);
    assert_eq!(
        ran.json()["skills"][0]["total"],
        expected.len(),
        "an assertion has no edit"
    );
    let results = expected.into_iter().zip(failures(&ran));
    let wrong: Vec<_> = results
        .filter(|(expected, failed)| expected != failed)
        .collect();
    assert_eq!(wrong, [], "(expected, failed)");
}

#[test]
fn each_of_the_78_can_fail() {
    each_assertion_fails_on_its_edit("baseline", TERSE);
}

#[test]
fn each_of_our_own_can_fail() {
    each_assertion_fails_on_its_edit("goalify", "skill/goalify/SKILL.md");
}

#[test]
fn our_skill_and_the_paraphrases_pass() {
    let world = World::default();
    let [skill, fixtures, own] = ["skill", "evals/fixtures", "evals/goalify.yaml"]
        .map(|path| repository(path).display().to_string());
    let ran = world
        .goalify(&["eval", &skill, &fixtures, "--json"])
        .exits(0);
    assert_eq!(failures(&ran).len(), 3);
    world
        .goalify(&["eval", &skill, "--checklist", &own])
        .exits(0);

    // An agent may never open a reference, so SKILL.md must teach all 78 by itself.
    world.write("goalify/SKILL.md", checked_in("skill/goalify/SKILL.md"));
    world.goalify(&["eval", "goalify"]).exits(0);
}

#[test]
fn hidden_text_and_heaps_of_keywords_teach_nothing() {
    let text = checked_in(TERSE);
    let (front, body) = text.split_at(text.find("# A terse").unwrap());
    let keywords = body.split(|c: char| c.is_whitespace() || ".;:#~".contains(c));
    let keywords: Vec<&str> = keywords.filter(|word| word.len() > 3).collect();
    let lists = keywords.chunks(30).map(|words| words.join(", ") + ".\n\n");
    let world = World::default();
    let score = |body: String| {
        world.write("goalify/SKILL.md", format!("{front}{body}"));
        failures(&world.goalify(&["eval", "goalify", "--json"]))
    };
    let empty = score(String::new());
    assert_eq!(empty[0].len(), 63);
    assert_eq!(score(format!("<!--\n{body}\n-->")), empty);
    assert_eq!(score(format!("<!--{}-->", body.repeat(9))), empty);
    assert_eq!(score(keywords.join(" ")), empty);
    assert_eq!(score(keywords.join("\n- ")), empty);
    assert_eq!(score(lists.collect()), empty);
}
