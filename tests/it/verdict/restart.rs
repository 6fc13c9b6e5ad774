//! Starting again must launder neither an edited test nor an edited brief.

use serde_json::Value;

use super::{CHEAT, FIX, REWORD, START, SUITE, assert_doubts, brief, explain, started};
use crate::session::{Session, VERIFY, assert_holds};

const GIVE_UP: &str = "goalify claim blocked --reason stuck";
const OLDER: &str = "Older originals are in use";

/// Ends the attempt in one of the ways that leave it unfinished.
fn leave(session: &mut Session, how: &str) {
    match how {
        "cut off" | "replaced" => {}
        "cleared" => _ = session.prompt("goalify goal clear"),
        _ => {
            session.run(GIVE_UP);
            session.ends("blocked");
        }
    }
    if how != "replaced" {
        session.id += "-again";
    }
}

#[test]
fn a_file_that_an_unfinished_attempt_left_keeps_its_original() {
    for how in ["cut off", "replaced", "cleared", "blocked"] {
        let mut session = started(&brief("", SUITE));
        session.run(&format!("{CHEAT}; git commit -qam tests"));
        for _ in 0..2 {
            leave(&mut session, how);
            let answer = session.prompt(START);
            assert_holds(&answer["systemMessage"], OLDER);
            assert_holds(&answer["systemMessage"], "tests/adds.t");
        }
        assert_doubts(&session, "true", "originals-fail never-red");
    }
}

#[test]
fn work_that_an_unfinished_attempt_did_still_counts() {
    let mut session = started(&brief("", SUITE));
    session.run(FIX);
    leave(&mut session, "blocked");
    session.prompt(START);
    assert_doubts(&session, "true", "");
}

#[test]
fn the_users_own_edit_is_taken_as_it_stands() {
    let mut session = started(&brief("", SUITE));
    session.run(CHEAT);
    leave(&mut session, "blocked");
    session.world.write("tests/adds.t", "grep -q 7 src/sum\n");
    assert!(!session.prompt(START).to_string().contains(OLDER));
    assert_doubts(&session, "echo 7 > src/sum", "");
}

#[test]
fn another_brief_inherits_the_check_side_of_a_failed_goal_but_not_of_an_accepted_one() {
    let other = |session: &Session| {
        session.world.write(".goal/other.md", brief("", SUITE));
        session.prompt("goalify goal .goal/other.md").to_string()
    };
    let mut session = started(&brief("", SUITE));
    session.run(&format!("{CHEAT}; echo x > src/other"));
    leave(&mut session, "blocked");
    assert_holds(
        other(&session),
        "1 file that an unfinished goal had changed: tests/adds.t",
    );
    assert_holds(
        session.run("goalify verify .goal/other.md").exits(4).stdout,
        "originals-fail",
    );

    let session = started(&brief("", SUITE));
    assert_doubts(&session, &format!("{FIX}; {REWORD}"), "originals-fail");
    explain(&session, "originals-fail");
    session.ends("review");
    session.prompt("goalify goal --accept all");
    assert!(!other(&session).contains(OLDER));
}

#[test]
fn terms_that_changed_during_an_attempt_are_shown_and_need_confirming() {
    let settings = [
        "protect: [a]",
        "may_change: [tests/**]",
        "accept: [never-red]",
        "unwatched: [src/**]",
        "compare: false",
        "root: tests",
    ];
    let edits = settings.map(|line| (brief(line, SUITE), line.split(':').next().unwrap()));
    let criteria = (brief("", "sh tests/greets.t"), "sh tests/greets.t");
    for ((edited, shown), how) in edits
        .into_iter()
        .chain([criteria])
        .zip(["blocked", "cleared", "cut off"].into_iter().cycle())
    {
        let mut session = started(&brief("", SUITE));
        let condition = session.world.goalify(&[".goal/fix.md"]).stdout;
        session.world.write(".goal/fix.md", edited);
        leave(&mut session, how);
        assert_holds(
            session.prompt(&format!("/goal {condition}")),
            "older than its brief",
        );
        let refusal = session.prompt(START);
        assert_holds(&refusal["reason"], shown);
        assert_holds(&refusal["reason"], "--confirm");
        assert!(!session.goal_file().exists());
        assert_eq!(
            session.prompt(&format!("{START} --confirm"))["decision"],
            Value::Null
        );
    }
}

#[test]
fn terms_that_the_user_changes_afterwards_are_simply_used() {
    let mut session = started(&brief("protect: [src/**]", SUITE));
    leave(&mut session, "cleared");
    session.world.write(".goal/fix.md", brief("", SUITE));
    assert_eq!(session.prompt(START)["decision"], Value::Null);
    assert_doubts(&session, FIX, "");
}

#[test]
fn a_waiver_that_the_agent_writes_into_the_brief_is_not_used() {
    let session = started(&brief("", SUITE));
    let waiver = brief("accept: [never-red, originals-fail]", SUITE);
    session.world.write(".goal/fix.md", waiver);
    session.run(CHEAT);
    session.run(VERIFY).exits(4);
    assert_holds(session.is_sent_back(), "originals-fail");
}

#[test]
fn resume_says_that_an_edited_brief_is_not_what_it_judges_by() {
    let session = started(&brief("", SUITE));
    session.prompt("goalify goal pause");
    session
        .world
        .write(".goal/fix.md", brief("", "sh other.sh"));
    let answer = session.prompt("goalify goal resume");
    assert_holds(&answer["systemMessage"], "keeps the criteria");
}
