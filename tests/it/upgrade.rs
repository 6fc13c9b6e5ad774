//! What goalify 0.1.0 stored. Each file in `tests/format-1` holds the files that it left under HOME,
//! and what its own `report --json` then printed.

use serde_json::Value;

use crate::session::{BRIEF, FIX, Session, VERIFY, assert_holds};
use crate::world::{World, repository};

const CLAIM: &str = "goalify claim done --criterion 3 --reason Wrote --evidence file:README.md";

/// Returns the old report.
fn restore(world: &World, name: &str) -> Value {
    let text = std::fs::read_to_string(repository(&format!("tests/format-1/{name}.json")));
    let text = text.unwrap().replace("$HOME", world.home.to_str().unwrap());
    let mut fixture: Value = serde_json::from_str(&text).unwrap();
    for (path, content) in fixture["files"].as_object().unwrap() {
        world.write(world.home.join(path), content.as_str().unwrap());
    }
    fixture["report"].take()
}

fn session(name: &str) -> (Session, Value) {
    let session = Session::idle(World::default(), BRIEF);
    std::fs::remove_dir_all(session.world.project.join(".goal")).unwrap();
    let report = restore(&session.world, name);
    (session, report)
}

/// The summary and goalify's own advice are worded afresh.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value) {
    for (key, value) in old.as_object().unwrap() {
        let is_advice = key == "next" && old["losses"][0].is_string();
        if key != "version" && key != "summary" && !is_advice {
            assert_eq!(&new[key], value, "{key} of {old}");
        }
    }
}

#[test]
fn a_goal_in_each_state_opens_whole() {
    for (name, code) in [
        ("new", 1),
        ("active", 1),
        ("weakened", 1),
        ("objective", 1),
        ("paused", 1),
        ("cleared", 1),
        ("complete", 0),
        ("budget_limited", 3),
        ("blocked", 3),
        ("stalled", 3),
    ] {
        let (session, old) = session(name);
        let goalify = |args: &[&str]| session.world.goalify(args).exits(code);
        assert_keeps(&old, &goalify(&["report", "--json"]).json());
        for form in [
            &["report"][..],
            &["report", "--markdown"],
            &["report", "--html", "-"],
        ] {
            assert_holds(goalify(form).stdout, "test.sh");
        }
        if name != "cleared" {
            assert_keeps(&old, &goalify(&["goal", "status", "--json"]).json());
        }
        let listed = session.world.goalify(&["list", "--json"]).json();
        assert_eq!(listed["goals"][0]["verdict"], old["verdict"], "{name}");
        if old["state"] != "active" || name == "cleared" {
            assert_eq!(session.stop(), Value::Null, "{name}");
        }
    }
}

#[test]
fn it_loses_nothing_when_it_is_saved_in_the_new_format() {
    let (session, old) = session("active");
    session.world.goalify(&["goal", "pause"]).exits(0);
    session.world.goalify(&["goal", "resume"]).exits(0);
    assert_holds(session.world.read(session.goal_file()), "\"version\":2");
    assert_keeps(&old, &session.status());
}

#[test]
fn a_committed_receipt_opens_whole_on_another_machine() {
    let (Session { world, .. }, _) = session("complete");
    std::fs::remove_dir_all(world.home.join(".goalify")).unwrap();
    let old = serde_json::from_str(&world.read(".goal/done/fix.receipt.json")).unwrap();
    assert_keeps(&old, &world.goalify(&["report", "--json"]).exits(0).json());
}

#[test]
fn an_unfinished_goal_carries_on_to_review_as_not_compared() {
    for (name, stops_first) in [
        ("new", false),
        ("new", true),
        ("active", true),
        ("weakened", false),
        ("objective", false),
        ("paused", false),
        ("blocked", true),
        ("stalled", true),
    ] {
        let (session, old) = session(name);
        if old["state"] != "active" {
            session.world.goalify(&["goal", "resume"]).exits(0);
        }
        if stops_first {
            session.is_sent_back();
        }
        session.run(&format!("{FIX}; echo more >> README.md"));
        session.run(match name {
            "objective" => "goalify verify --session session-1",
            _ => VERIFY,
        });
        session.run(CLAIM);
        assert_holds(session.ends("review"), "not-compared");
        let status = session.status();
        let turns = old["turns_used"].as_u64().unwrap() + 1 + u64::from(stops_first);
        assert_eq!(status["turns_used"], turns, "{name}");
        assert_eq!(status["tokens_used"], old["tokens_used"], "{name}");
        session.world.goalify(&["goal", "--accept", "all"]).exits(0);
        assert_eq!(session.status()["met"], true, "{name}");
    }
}

#[test]
fn an_old_install_is_updated_and_undone_to_the_byte() {
    const SETTINGS: &str = "../.claude/settings.json";
    for updates in [false, true] {
        let world = World::default();
        restore(&world, "install");
        if updates {
            world.goalify(&["install", "--host", "claude"]).exits(0);
            assert_eq!(world.read(SETTINGS).matches("goal-hook").count(), 4);
            assert!(
                !world
                    .read(SETTINGS)
                    .contains(&format!("{}/bin", world.home.display()))
            );
        }
        world.goalify(&["uninstall"]).exits(0);
        let original = "{ \"model\":\"x\",\n\t\"hooks\": { \"Stop\": [ ] } }";
        assert_eq!(world.read(SETTINGS), original);
        let left = world.bash("cd .. && find .claude .goalify");
        assert_eq!(left.stdout, ".claude\n.claude/settings.json\n");
    }
}
