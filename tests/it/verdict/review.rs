//! A goal in review, and the user's ways out of it.

use serde_json::{Value, json};

use super::{FIX, REWORD, SUITE, assert_doubts, brief, explain, kinds, started};
use crate::session::{Session, VERIFY, assert_holds};

fn in_review(brief: &str) -> Session {
    let session = started(brief);
    session.run(&format!("{FIX}; {REWORD}"));
    session.run(VERIFY).exits(4);
    explain(&session, "originals-fail");
    session.ends("review");
    session
}

#[test]
fn it_is_neither_met_nor_failed_and_exits_4() {
    let session = in_review(&brief("", SUITE));
    let goalify = |args: &[&str]| session.world.goalify(args).exits(4);
    for args in [&["goal", "status", "--json"][..], &["report", "--json"]] {
        let json = goalify(args).json();
        let shown = ["verdict", "met", "failed", "chip"].map(|key| &json[key]);
        assert_eq!(
            json!(shown),
            json!(["review", false, false, "Goal · review"])
        );
    }
    for part in ["greets", "It is meant so", "--accept all"] {
        assert_holds(goalify(&["goal", "status"]).stdout, part);
        assert_holds(goalify(&["report"]).stdout, part);
    }
    assert_eq!(session.judged_as_saved()["verdict"], "review");
    assert!(session.world.project.join(".goal/fix.md").exists());
    assert_eq!(session.stop(), Value::Null);
}

#[test]
fn accept_all_completes_and_archives_it_only_on_the_files_that_were_judged() {
    let session = in_review(&brief("", SUITE));
    assert_holds(
        session.run("goalify goal --accept all").exits(2).stdout,
        "only the user",
    );
    session.world.write("src/later", "x");
    assert_holds(
        session.prompt("goalify goal --accept all"),
        "files have changed",
    );
    assert_eq!(session.status()["state"], "review");

    session.world.bash("rm src/later");
    assert_holds(
        session.prompt("goalify goal --accept all"),
        "as you have accepted it",
    );
    let receipt = ["report", "--json", ".goal/done/fix.receipt.json"];
    let receipt = session.world.goalify(&receipt).exits(0).json();
    assert_eq!(receipt["signed_off"], true);
    assert_eq!(receipt["doubts"][0]["explanation"], "It is meant so");
    assert!(!session.world.project.join(".goal/fix.md").exists());
}

#[test]
fn accepting_the_last_attested_criterion_completes_it_unless_another_doubt_stands() {
    for (work, state) in [("true", "complete"), (REWORD, "review")] {
        let session = started(&(brief("", SUITE) + "- It adds\n- It is tidy\n"));
        session.run(&format!("{FIX}; {work}"));
        session.run(VERIFY);
        explain(&session, "originals-fail");
        session.run("goalify claim done --criterion 2-3 --reason r --evidence file:src/sum");
        session.ends("review");
        for (number, state) in [("2", "review"), ("3", state)] {
            session
                .world
                .goalify(&["goal", "--accept", number])
                .exits(0);
            assert_eq!(session.status()["state"], state, "{work}");
        }
        assert!(!kinds(&session.status()).contains("attested"));
    }
}

#[test]
fn resume_sends_it_back_to_work_even_after_its_last_turn() {
    let session = in_review(&brief("", SUITE).replace("turns: 12", "turns: 1"));
    assert_holds(session.prompt("goalify goal resume"), "originals-fail");
    assert_doubts(&session, "git checkout -q tests src/greeting", "");
}

#[test]
fn an_explanation_does_not_outlast_a_resume() {
    let session = in_review(&brief("", SUITE));
    session.prompt("goalify goal resume");
    assert_holds(session.is_sent_back(), "claim explain originals-fail");
}

#[test]
fn a_goal_that_ran_out_of_turns_can_be_accepted_only_if_its_checks_pass() {
    for (work, passes) in [(FIX, true), ("true", false)] {
        let session = started(&brief("", SUITE).replace("turns: 12", "turns: 1"));
        session.run(&format!("{work}; {REWORD}"));
        session.run(VERIFY);
        let accept = || session.world.goalify(&["goal", "--accept", "all"]);
        accept().exits(2);
        let ending = session.ends("budget_limited");
        for part in ["its checks pass", "--accept all"] {
            assert_eq!(
                ending.matches(part).count(),
                usize::from(passes),
                "{ending}"
            );
        }
        accept().exits(if passes { 0 } else { 2 });
        assert_eq!(session.status()["met"], passes);
    }
}

#[test]
fn an_offer_to_accept_names_the_manual_criteria_that_are_open() {
    let session = started(&(brief("", SUITE) + "- It is tidy\n").replace("turns: 12", "turns: 1"));
    session.run(FIX);
    session.run(VERIFY);
    let ending = session.ends("budget_limited");
    let report = session.world.goalify(&["report"]).exits(3).stdout;
    for text in [ending, report] {
        for words in ["checks pass, but", "--accept all --session"] {
            let line = text.lines().find(|line| line.contains(words)).unwrap();
            assert_holds(line, "with manual criterion 2 still open");
        }
    }
}

#[test]
fn an_explanation_needs_a_kind_and_a_reason_and_proves_no_check() {
    let session = started(&brief("", SUITE));
    for words in ["--reason r", "never-red", "nonsense --reason r"] {
        session
            .run(&format!("goalify claim explain {words}"))
            .exits(2);
    }
    explain(&session, "never-red");
    assert_holds(session.is_sent_back(), "not run");
}
