//! `goalify list`, and naming its entries to `report`.

use serde_json::Value;

use crate::session::{BRIEF, FIX, Session, VERIFY, assert_holds};
use crate::world::World;

fn listed(world: &World, script: &str) -> Vec<Value> {
    let all = world.bash(&format!("{script} --json")).exits(0).json();
    all["goals"].as_array().unwrap().clone()
}

#[test]
fn every_goal_of_the_project_is_listed_newest_first_and_can_be_reported() {
    let mut session = Session::with_goal(BRIEF);
    session.run(FIX);
    session.run(VERIFY);
    session.ends("complete");
    session.prompt("goalify goal tidy the docs");
    session.prompt("goalify goal clear");
    session.id = "session-2".to_owned();
    session.prompt("goalify goal say \x1b[2Jhello with API_TOKEN=hunter2");
    let world = &session.world;
    world.write(world.home.join(".goalify/sessions/damaged/goal.json"), "{");

    let goals = listed(world, "mkdir src; cd src; goalify list");
    let column =
        |name: &str| Vec::from_iter(goals.iter().map(|goal| goal[name].to_string())).join(" ");
    assert_eq!(column("verdict"), r#""not_met" "not_met" "met""#);
    assert_eq!(column("session"), r#""session-2" "session-1" "session-1""#);
    assert_eq!(column("cleared"), "false true true");
    assert_holds(&goals[2]["brief"], "fix.md");
    let text = world.goalify(&["list"]).exits(0).stdout;
    assert!(!text.contains("hunter2") && !column("objective").contains("hunter2"));
    for (goal, line) in goals.iter().zip(text.lines()) {
        let id = goal["id"].as_str().unwrap();
        assert!(line.starts_with(id), "{text}");
        let receipt = world.goalify(&["report", id, "--json"]).json();
        for key in ["objective", "state", "started", "cleared"] {
            assert_eq!(receipt[key], goal[key]);
        }
    }
    let of_session = world.goalify(&["report", "session-1", "--json"]).exits(1);
    assert_eq!(of_session.json()["objective"], "tidy the docs");

    let elsewhere = "mkdir -p ~/other; cd ~/other; goalify list";
    assert_eq!(listed(world, elsewhere).len(), 0);
    assert_holds(world.bash(elsewhere).exits(0).stderr, "--all");
    assert_eq!(listed(world, &format!("{elsewhere} --all")).len(), 3);
}

#[test]
fn a_session_that_moves_to_another_project_is_found_in_both() {
    let mut session = Session::with_goal(BRIEF);
    let (home, first) = (session.world.home.clone(), session.world.project.clone());
    assert_eq!(listed(&session.world, "goalify list").len(), 1);
    session.world.project = home.join("other");
    session.world.write(".goal/fix.md", BRIEF);
    session.prompt("goalify goal .goal/fix.md");
    for _with_the_log_and_without in 0..2 {
        for project in [&first, &home.join("other")] {
            session.world.project.clone_from(project);
            assert_eq!(listed(&session.world, "goalify list").len(), 1);
        }
        std::fs::remove_file(home.join(".goalify/roots.log")).unwrap();
    }
}

#[test]
fn a_goal_in_a_worktree_belongs_to_the_project() {
    let mut session = Session::idle(World::default(), BRIEF);
    session
        .world
        .commit()
        .bash("git worktree add -q ../side")
        .exits(0);
    let side = session.world.home.join("side");
    let root = std::mem::replace(&mut session.world.project, side);
    session.prompt("goalify goal .goal/fix.md");
    session.world.project = root;
    assert_eq!(listed(&session.world, "goalify list").len(), 1);
}
