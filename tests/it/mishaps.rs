//! Slips and accidents around a goal, none of which may lose it or change its verdict.

use serde_json::{Value, json};

use crate::session::{BRIEF, FIX, Session, VERIFY, assert_holds, brief_of};
use crate::world::World;

const START: &str = "goalify goal .goal/fix.md";

fn idle(brief: &str) -> Session {
    Session::idle(World::default(), brief)
}

#[test]
fn an_explicit_check_is_a_check_or_an_error() {
    let session = idle(&brief_of("python3 server.py --selftest"));
    assert_holds(&session.prompt(START)["systemMessage"], "0 manual");

    let malformed = "Check: `sh test.sh` must be quick.";
    for message in [START, &format!("goalify goal Speed it up. {malformed}")] {
        let session = idle(&format!("## Definition of done\n\n- {malformed}\n"));
        assert_holds(&session.prompt(message)["reason"], "must pass");
        assert!(!session.goal_file().exists(), "{message}");
    }
}

#[test]
fn an_objective_may_look_like_markdown() {
    for objective in [
        "# tidy up",
        "<!-- tidy up -->",
        "[x] tidy up",
        "``` tidy up",
        "Note: tidy up",
        "Check: is it tidy?",
    ] {
        let session = idle(BRIEF);
        let answer = session.prompt(&format!("goalify goal {objective}"));
        assert_holds(&answer["systemMessage"], "1 criterion, 1 manual");
    }
}

#[test]
fn a_start_shows_the_briefs_warnings() {
    let session = idle(&format!("---\nprotetc: [a]\n---\n{BRIEF}"));
    assert_holds(&session.prompt(START)["systemMessage"], "Warning, line 2");
}

#[test]
fn a_template_or_a_brief_that_is_not_utf_8_starts_no_goal() {
    let session = idle(BRIEF);
    let world = &session.world;
    world.write("Makefile", "test:\n\tsh test.sh\n");
    world.bash("rm .goal/fix.md; goalify init fix").exits(0);
    assert_holds(&session.prompt(START)["reason"], "placeholder");

    let windows_1252 = b"## Definition of done\n\n- Check: `grep -q caf\xe9 state` must fail.\n";
    world.write(".goal/fix.md", windows_1252);
    assert_holds(&session.prompt(START)["reason"], "not UTF-8");
    assert_holds(world.bash(VERIFY).exits(2).stderr, "not UTF-8");
    assert!(!session.goal_file().exists());
}

#[test]
fn a_command_is_run_with_straight_quotes_and_shown_with_its_spaces() {
    let session = idle("## Definition of done\n\n- Check: `grep -qs “a  b” state` must fail.\n");
    session.world.write("state", "a  b");
    assert_holds(
        session.run(VERIFY).exits(1).stdout,
        "`grep -qs \"a  b\" state`",
    );
}

#[test]
fn tokens_are_written_as_in_front_matter() {
    let session = idle(BRIEF);
    session.prompt(&format!("{START} --tokens 200k"));
    assert_eq!(session.status()["token_budget"], 200_000);
}

#[test]
fn a_control_with_words_run_on_to_it_replaces_no_goal() {
    let session = Session::with_goal(BRIEF);
    for slip in ["statusthanks", "statusThanks, go on", "pauseok"] {
        assert_holds(
            &session.prompt(&format!("goalify goal {slip}"))["reason"],
            "control",
        );
        assert_eq!(session.status()["objective"], "Fix it");
    }
}

#[test]
fn replacing_a_goal_says_so_and_keeps_its_record() {
    let session = Session::with_goal(BRIEF);
    session.is_sent_back();
    let answer = session.prompt("goalify goal tidy the docs");
    assert_holds(&answer["systemMessage"], "replaces the unfinished goal");
    let listed = session.world.goalify(&["list", "--json"]).json();
    assert_eq!(listed["goals"][1]["objective"], "Fix it");
}

#[cfg(unix)]
#[test]
fn a_linked_brief_is_archived_whole_and_what_it_led_to_stays() {
    let session = idle(BRIEF);
    session
        .world
        .bash("mv .goal/fix.md plan.md; ln -s ../plan.md .goal/fix.md")
        .exits(0);
    session.prompt(START);
    session.run(FIX);
    session.run(VERIFY);
    session.ends("complete");
    for file in [".goal/done/fix.md", "plan.md"] {
        assert_eq!(session.world.read(file), BRIEF);
    }
}

#[test]
fn a_committed_receipt_holds_no_output() {
    let brief = format!("---\naccept: [attested]\n---\n{BRIEF}- It connects\n");
    let session = idle(&brief);
    let world = &session.world;
    world.write("connect.sh", "echo 'using correct horse battery'");
    session.prompt(START);
    for command in [FIX, VERIFY, "sh connect.sh"] {
        session.run(command);
    }
    session.run("goalify claim done --criterion 2 --reason r --evidence 'command:sh connect.sh'");
    session.ends("complete");
    assert_holds(session.status(), "horse");
    assert!(!world.read(".goal/done/fix.receipt.json").contains("horse"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_while_archiving_leaves_the_brief_and_no_receipt() {
    let session = Session::with_goal(BRIEF);
    session.run(FIX);
    session.run(VERIFY);
    let world = &session.world;
    let on_a_full_disk = |line: &str| {
        let fill = "mount -t tmpfs -o size=4k none .goal/done && echo > .goal/done/full";
        world.bash(&format!(
            "mkdir -p .goal/done; unshare -rm sh -c '{fill} && {line}'"
        ))
    };
    if on_a_full_disk("true").code != 0 {
        return crate::world::skip("a full disk needs user namespaces");
    }
    world.write("../stop.json", session.payload("Stop", json!({})));
    let ran = on_a_full_disk("goal-hook --host claude < ../stop.json; ls -A .goal/done >&2");
    assert_holds(ran.stdout, "could not be archived");
    assert_eq!(ran.stderr, "full\n");
    assert_eq!(world.read(".goal/fix.md"), BRIEF);
}

#[test]
fn an_empty_receipt_hides_no_other() {
    let session = Session::with_goal(BRIEF);
    session.run(FIX);
    session.run(VERIFY);
    session.ends("complete");
    session.world.write(".goal/done/other.receipt.json", "");
    session
        .world
        .bash("rm -r ../.goalify; goalify report")
        .exits(0);
}

/// Reading a pipe that nobody writes to takes for ever.
#[cfg(unix)]
#[test]
fn the_hook_keeps_to_its_time_at_the_start_and_on_a_small_tree() {
    for at_the_start in [true, false] {
        let session = idle(BRIEF);
        let world = &session.world;
        world.write(".gitignore", "out").write("out", "").commit();
        if !at_the_start {
            session.prompt(START);
        }
        world.write("../.goalify/config.toml", "[hook]\nbudget = 1");
        world.bash("rm .git/index; mkfifo .git/index").exits(0);
        let answer = if at_the_start {
            session.prompt(START)
        } else {
            session.stop()
        };
        assert_holds(&answer["reason"], "time");
    }
}

#[test]
fn a_pass_whose_record_was_half_written_counts_at_the_next_stop() {
    let session = Session::with_goal(BRIEF);
    session.run(FIX);
    session.run(VERIFY);
    let whole = session.world.read(&session.transcript);
    let (early, late) = whole.split_at(whole.len() - 100);
    session.world.write(&session.transcript, early);
    assert_eq!(session.event("Stop", json!({}))["decision"], "block");
    session.append(late);
    session.ends("complete");
}

#[test]
fn a_goal_follows_its_project_to_another_folder() {
    let mut session = Session::with_goal(BRIEF);
    session.run(FIX);
    let moved = session.world.home.join("renamed");
    std::fs::rename(&session.world.project, &moved).unwrap();
    session.world.project = moved;
    session.is_sent_back_and_obeys();
    session.ends("complete");
}

#[test]
fn a_running_workflow_costs_no_turn() {
    let session = Session::with_goal(BRIEF);
    let tasks = json!([{"id": "w1", "type": "workflow", "status": "running"}]);
    assert_holds(
        session.stop_with(json!({"background_tasks": tasks})),
        "0/8: waiting",
    );
}

#[test]
fn a_rewind_to_before_the_goal_clears_it() {
    for (parent, is_cleared) in [("before", true), ("goal", false)] {
        let session = Session::with_goal(BRIEF);
        let record = |id, parent| {
            let message = json!({"content": "words"});
            session.record(json!({"type": "user", "uuid": id, "parentUuid": parent, "promptId": id, "message": message}));
        };
        record("goal", "before");
        session.prompt("Something else");
        record("next", parent);
        assert_eq!(session.stop().to_string().contains("rewound"), is_cleared);
        assert_eq!(session.goal_file().exists(), !is_cleared);
    }
}

#[test]
fn a_fork_of_a_session_with_a_goal_is_told_that_it_has_none() {
    let mut session = idle(BRIEF);
    let fork = |session: &Session| session.event("SessionStart", json!({"source": "fork"}));
    assert_eq!(fork(&session), Value::Null);
    let briefing = session.prompt(START)["hookSpecificOutput"]["additionalContext"].take();
    session.record(json!({"type": "attachment", "attachment": {"content": [briefing]}}));
    session.id = "fork".to_owned();
    assert_holds(&fork(&session)["systemMessage"], "Nothing is enforced");
}
