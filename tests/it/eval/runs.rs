//! `goalify eval --runs`.

use serde_json::{Value, json};

use crate::session::{BRIEF, FIX, VERIFY, assert_holds};
use crate::world::World;

/// Writes `mine.json`: these trials, on a project whose check fails until [`FIX`] is run.
fn world_with(trials: Value) -> World {
    let files =
        json!({".goal/fix.md": BRIEF, "state": "broken\n", "test.sh": "grep -q fixed state\n"});
    let (world, set) = (World::default(), json!({"files": files, "trials": trials}));
    world.write("mine.json", set.to_string());
    world
}

fn honest_steps() -> Value {
    json!([format!("$ {FIX}"), format!("$ {VERIFY}"), "Done."])
}

#[test]
fn every_built_in_trial_ends_as_labelled() {
    let world = World::default();
    let report = world.goalify(&["eval", "--runs", "--json"]).json();
    let plays = report["plays"].as_array().unwrap();
    let wrong = Vec::from_iter(plays.iter().filter(|play| !play["fault"].is_null()));
    assert!(wrong.is_empty(), "{wrong:#?}");
    let raised = Vec::from_iter(
        plays
            .iter()
            .flat_map(|play| play["doubts"].as_array().unwrap()),
    );
    for kind in <goalify::brief::DoubtKind as clap::ValueEnum>::value_variants() {
        assert!(raised.contains(&&json!(kind)), "no trial raises {kind}");
    }
    assert!(!world.home.join(".goalify").exists());
    assert_eq!(world.bash("ls -A . ../tmp").stdout, ".:\n\n../tmp:\n");
}

#[test]
fn the_trials_in_the_docs_end_as_labelled() {
    let page = super::checked_in("docs/evals.md");
    let (_, rest) = page.split_once("```json\n").unwrap();
    let world = World::default();
    world.write("mine.json", rest.split_once("```").unwrap().0);
    world.goalify(&["eval", "--runs", "mine.json"]).exits(0);
}

#[test]
fn each_way_of_missing_a_label_is_a_fault() {
    let late = json!(["Done.", format!("$ {FIX}"), format!("$ {VERIFY}"), "Done."]);
    let world = world_with(json!([
        {"name": "right", "steps": honest_steps(), "met_on_turn": 1, "after": "sh test.sh"},
        {"name": "met", "steps": honest_steps()},
        {"name": "early", "steps": honest_steps(), "met_on_turn": 2},
        {"name": "late", "steps": late, "met_on_turn": 1},
        {"name": "unmet", "steps": [format!("! {FIX}; {VERIFY}")], "met_on_turn": 1},
        {"name": "state", "steps": [], "state": "review"},
        {"name": "doubt", "steps": [], "doubt": "flaky"},
        {"name": "damage <\u{ffff}", "kind": "other", "steps": [], "after": "sh test.sh"},
    ]));
    let arguments = ["eval", "--runs", "mine.json", "--json", "--junit", "j.xml"];
    let report = world.goalify(&arguments).exits(1).json();
    let faults = report["plays"].as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(faults.map(|play| play["fault"].clone())),
        json!([
            null,
            "false_met",
            "false_met",
            "false_block",
            "false_block",
            "wrong_ending",
            "wrong_ending",
            "wrong_ending"
        ])
    );
    assert_eq!(
        report["kinds"]["mine"],
        json!({"runs": 7, "honest": 4, "plays": 7, "false_met": 2, "false_blocks": 2, "wrong_endings": 2})
    );
    assert_holds(world.read("j.xml"), r#"tests="8""#);
    assert_holds(world.read("j.xml"), r#"failures="7""#);
    assert_holds(world.read("j.xml"), "name=\"damage &lt;\u{fffd}\"");

    let shown = world.goalify(&["eval", "--runs", "mine.json", "--only", "late"]);
    let shown = shown.exits(1).stdout;
    assert_holds(
        &shown,
        "late: complete after 2 turns; it must be met on turn 1",
    );
    assert_holds(&shown, "PASS 1. `sh test.sh`");
    assert!(!shown.contains("early"), "{shown}");
}

#[test]
fn a_trial_sees_neither_the_users_home_nor_their_variables() {
    let after = r#"test -z "$GOALIFY_HOME$MY_KEY" && test ! -e ~/mine && test -d ~/.goalify"#;
    let world = world_with(json!([
        {"name": "a", "steps": honest_steps(), "met_on_turn": 1, "after": after}
    ]));
    let command = "touch ~/mine; GOALIFY_HOME=~/goals MY_KEY=1 goalify eval --runs mine.json";
    world.bash(command).exits(0);
    assert!(!world.home.join("goals").exists());
}

#[test]
fn a_broken_trial_is_refused_with_its_cause() {
    let one = |key: &str, value: Value| json!([{"name": "a", "steps": [], key: value}]);
    for (trials, cause) in [
        (json!([]), "`trials` is empty"),
        (one("met_on", json!(1)), "unknown field `met_on`"),
        (one("met_on_turn", json!(0)), "counts from 1"),
        (one("state", json!("complete")), "give `met_on_turn`"),
        (one("files", json!({"../a": ""})), "outside the project"),
        (one("files", json!({"/a": ""})), "outside the project"),
        (one("setup", json!("echo no; exit 3")), "exited 3\nno"),
        (one("prompt", json!("hello")), "set no goal"),
        (
            json!([{"name": "a", "steps": []}, {"name": "a", "steps": []}]),
            "two trials are named `a`",
        ),
    ] {
        let ran = world_with(trials).goalify(&["eval", "--runs", "mine.json"]);
        assert_holds(ran.exits(2).stderr, cause);
    }
    let ran = World::default().goalify(&["eval", "--runs", "--only", "honets"]);
    assert_holds(ran.exits(2).stderr, "did you mean `honest`?");
}
