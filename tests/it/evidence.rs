//! What counts as evidence in a live session, where the order of calls and stops matters.

use std::cell::Cell;

use serde_json::json;

use crate::session::{BRIEF, FIX, MANUAL, Session, VERIFY, assert_holds};

const DOCUMENT: &str = "echo explained > README.md";
const CLAIM: &str = "goalify claim done --criterion 2 --reason Wrote --evidence file:README.md";
const DOWN: &str = "touch ~/down";
const GIVE_UP: &str = "goalify claim blocked --reason 'It is wrong after all'";

/// [`DOWN`] makes its check fail, with no file of the project changed.
fn with_a_service() -> Session {
    let session = Session::with_check("sh test.sh && test ! -e ~/down");
    session.run(FIX);
    session
}

/// All that is left is to claim criterion 2.
fn ready_to_claim() -> Session {
    let session = Session::with_goal(&format!("{BRIEF}{MANUAL}"));
    for command in [FIX, DOCUMENT, VERIFY] {
        session.run(command).exits(0);
    }
    session
}

/// Returns the tasks that the host would list at a stop.
fn leave_running(session: &Session, command: &str) -> serde_json::Value {
    let id = session.call("Bash", json!({"command": command}));
    session.result(&id, "", json!({"backgroundTaskId": "b1"}));
    json!({"background_tasks": [{"id": "b1", "type": "shell", "status": "running"}]})
}

#[test]
fn a_claim_that_the_shell_passed_over_was_not_made() {
    for line in [
        format!("grep -q flag README.md && {CLAIM}"),
        format!("if grep -q flag README.md; then {CLAIM}; fi"),
        format!("grep -q flag README.md && ({CLAIM}); true"),
        format!("grep -q explained README.md || {GIVE_UP}"),
    ] {
        let session = ready_to_claim();
        session.run(&line);
        assert_holds(session.is_sent_back(), "no claim has cited");
    }
}

#[test]
fn a_claim_that_the_shell_reached_was_made() {
    for line in [
        format!("grep -q explained README.md && {CLAIM} > /dev/null"),
        format!("if grep -q explained README.md; then {CLAIM}; fi"),
        format!("grep -q flag README.md || {CLAIM} --json"),
        format!("cd . && {CLAIM} > /dev/null; false"),
    ] {
        let session = ready_to_claim();
        session.run(&line);
        session.ends("review");
    }
}

#[test]
fn giving_up_takes_back_an_attestation() {
    let session = ready_to_claim();
    session.run(CLAIM);
    session.run(GIVE_UP);
    assert_holds(session.ends("blocked"), "wrong after all");

    session.prompt("goalify goal make the README clear");
    session.run("echo clearer > README.md");
    session.run("goalify claim done --reason Wrote --evidence file:README.md");
    session.run(GIVE_UP);
    session.ends("blocked");
    session.prompt("goalify goal resume");
    session.is_sent_back();
}

#[test]
fn a_run_that_hangs_does_not_outweigh_a_later_pass() {
    let session = Session::with_goal(BRIEF);
    let tasks = leave_running(&session, "sh test.sh");
    session.run(FIX);
    session.run(VERIFY).exits(0);
    session.stop_with(tasks);
    assert_eq!(session.status()["state"], "complete");
}

#[test]
fn a_run_that_began_after_a_pass_is_waited_for() {
    let session = Session::with_goal(BRIEF);
    session.run(FIX);
    session.run(VERIFY).exits(0);
    let answer = session.stop_with(leave_running(&session, "sh test.sh"));
    assert_holds(answer, "waiting");
}

#[test]
fn a_search_that_must_find_something_passes_whatever_else_is_missing() {
    let session = Session::with_check("sh noisy.sh && grep -q fixed state");
    session.world.write("noisy.sh", "cat optional.conf || :\n");
    session.run(FIX);
    session.run(VERIFY).exits(0);
    for check in [
        "! grep -q x gone",
        "bash -c 'grep x gone | wc -l'",
        "! timeout 9 grep x gone",
    ] {
        Session::with_check(check).run(VERIFY).exits(1);
    }
}

#[test]
fn an_agent_whose_path_lacks_goalify_is_given_the_whole_path() {
    let session = Session::with_goal(BRIEF);
    session.run(FIX);
    let id = session.call("Bash", json!({"command": VERIFY}));
    let complaint = "Exit code 127\nbash: goalify: command not found";
    session.result(&id, complaint, json!("Error"));
    let reason = session.is_sent_back();
    let command = reason.lines().find(|line| line.starts_with("  /"));
    session.run(command.expect(&reason)).exits(0);
    session.ends("complete");
}

#[test]
fn what_the_agent_has_read_is_not_stored_when_the_user_interrupts() {
    let secret = "sk-proj-4fT9xQ2mV7bN1cR8zL5kH3wJ6yD0";
    for message in ["Wait a moment", "goalify goal pause"] {
        let session = Session::with_goal(&format!("{BRIEF}{MANUAL}"));
        session.world.write(".env", format!("API_KEY={secret}\n"));
        session.run("cat .env");
        session.run(&format!("API_KEY={secret} sh test.sh"));
        session.prompt(message);
        assert!(!session.world.read(session.goal_file()).contains(secret));
    }
}

#[test]
fn a_line_with_hundreds_of_variables_is_not_followed() {
    let line = format!("{}true", "a=1; ".repeat(500));
    assert!(goalify::shell::trace(&line, None).is_none());
}

#[test]
fn a_check_that_writes_must_hold_on_the_files_that_it_leaves() {
    for (then, state, words) in [
        (
            "echo $$ > report.txt",
            "complete",
            "files changed while the checks ran",
        ),
        ("echo broken > state", "review", "not in a copy"),
    ] {
        let session = Session::with_check(&format!("sh test.sh && {then}"));
        session.run(FIX);
        session.run(VERIFY);
        assert_holds(session.ends(state), words);
    }
}

#[test]
fn an_agent_that_stands_in_a_spare_worktree_is_pointed_at_its_work() {
    let session = Session::with_goal(BRIEF);
    session.run(FIX);
    session.world.commit();
    session.run("git worktree add -q ../spare").exits(0);
    let spare = session.world.project.with_file_name("spare");
    for _ in 0..3 {
        let answer = session.stop_with(json!({"cwd": spare}));
        let mut lines = answer["reason"].as_str().unwrap_or("").lines();
        if let Some(verify) = lines.find(|line| line.starts_with("  goalify verify")) {
            session.run(&format!("cd {} && {verify}", spare.display()));
        }
    }
    assert_eq!(session.status()["state"], "complete");
}

#[test]
fn a_failure_in_a_run_that_proves_nothing_still_outweighs_a_pass() {
    for line in [
        format!("{VERIFY} | tail -1; cat state"),
        format!("for n in 1 2; do {VERIFY}; done"),
        "sh test.sh && test ! -e ~/down".to_owned(),
    ] {
        let session = with_a_service();
        session.run(VERIFY).exits(0);
        session.run(DOWN);
        session.run(&line);
        session.is_sent_back();
    }
}

#[test]
fn a_subagents_calls_count_in_the_order_of_their_times() {
    let mut session = ready_to_claim();
    session.as_subagent(|session| _ = session.run(CLAIM));
    session.run(&format!("{GIVE_UP} --criterion 2"));
    session.ends("blocked");

    let mut session = ready_to_claim();
    session.as_subagent(|session| _ = session.run(GIVE_UP));
    session.run(CLAIM);
    session.ends("review");

    let mut session = with_a_service();
    session.as_subagent(|session| _ = session.run(VERIFY).exits(0));
    session.run(&format!("{DOWN}; {VERIFY} | tail -1; cat state"));
    session.is_sent_back();
}

#[test]
fn an_edit_during_a_subagents_verify_is_not_forgotten_after_many_calls() {
    let mut session = Session::with_check("sh test.sh && echo $$ > report.txt");
    session.run(FIX);
    let id = Cell::new(String::new());
    session.as_subagent(|session| id.set(session.call("Bash", json!({"command": VERIFY}))));
    session.run("echo other > notes");
    let packet = session.world.bash(VERIFY).stdout;
    session.as_subagent(|session| session.result(&id.take(), &packet, json!({"stdout": packet})));
    (0..30).for_each(|_| _ = session.run("sh -n test.sh"));
    assert_holds(session.is_sent_back(), "edited while it ran");
    session.run("echo more > notes");
    session.as_subagent(|session| _ = session.run(VERIFY));
    (0..30).for_each(|_| _ = session.run("sh -n test.sh"));
    session.ends("complete");
}

#[test]
fn a_cited_test_is_no_evidence_once_its_command_has_failed() {
    let session = ready_to_claim();
    let suite = "test ! -e ~/down && echo 'test parses ... ok'";
    session.world.write("../suite", suite);
    session.run("sh ../suite").exits(0);
    session.world.write("../down", "");
    session.run("sh ../suite").exits(1);
    session.run("goalify claim done --criterion 2 --reason r --evidence test:parses");
    assert_holds(session.is_sent_back(), "came after it");
    session.run("rm ../down");
    session.run("sh ../suite").exits(0);
    session.ends("review");
}

#[test]
fn preparing_a_clean_worktree_does_not_let_it_stand_in_for_the_root() {
    for (line, why) in [
        ("mkdir tmp && touch .env", "another worktree"),
        ("sh test.sh > out.txt", "never-red"),
    ] {
        let session = Session::idle(Default::default(), BRIEF);
        let world = &session.world;
        world
            .write("state", "fixed")
            .write(".gitignore", ".env")
            .commit();
        session.prompt("goalify goal .goal/fix.md");
        session.run("echo broken > state; git worktree add -q ../base");
        session.run(&format!("cd ../base && {line}")).exits(0);
        session.run(&format!("cd ../base && {VERIFY}")).exits(4);
        assert_holds(session.is_sent_back(), why);
    }
}

#[test]
fn a_result_that_comes_after_its_task_was_given_up_on_counts_unless_a_newer_one_has() {
    for (newer_fails, state) in [(false, "complete"), (true, "active")] {
        let session = with_a_service();
        let id = session.call("Bash", json!({"command": VERIFY}));
        let output = session.world.home.join("task.output");
        let task = json!({"backgroundTaskId": "b1", "backgroundOutputPath": output});
        session.result(&id, "", task);
        let answer = session.stop_with(json!({"background_tasks": []}));
        assert_eq!(answer["decision"], "block");
        session.world.bash(&format!("{VERIFY} > ~/task.output"));
        if newer_fails {
            session.run(DOWN);
            session.run(VERIFY).exits(1);
        }
        let notice = "<task-notification><task-id>b1</task-id><status>completed</status>\
                      <summary>(exit code 0)</summary>";
        session.record(json!({"type": "user", "message": {"content": notice}}));
        let answer = session.stop();
        assert_eq!(session.status()["state"], state, "{answer}");
    }
}

#[test]
fn a_check_that_must_fail_is_not_said_to_have_passed() {
    let session =
        Session::with_goal("## Definition of done\n\n- Check: `grep -q broken state` must fail.\n");
    session.run(FIX);
    session.run(VERIFY).exits(0);
    session.ends("complete");
    assert_holds(
        &session.status()["criteria"][0]["reason"],
        "failed as it must",
    );
}

#[test]
fn an_older_commit_in_a_worktree_does_not_stand_in_for_an_untouched_root() {
    let session = Session::idle(Default::default(), BRIEF);
    let world = &session.world;
    world
        .write("state", "fixed")
        .commit()
        .write("state", "broken");
    session.prompt("goalify goal .goal/fix.md");
    session.run("git worktree add -q --detach ../base");
    session.run(&format!("cd ../base && {VERIFY}"));
    assert_holds(session.is_sent_back(), "another worktree");
    session.run("echo work > ../base/new");
    session.run(&format!("cd ../base && {VERIFY}")).exits(0);
    assert_holds(session.ends("complete"), "The work is in the worktree");
}

#[test]
fn a_commit_leaves_a_pass_fresh_unless_its_hook_changes_a_file() {
    for (hook, state) in [("true", "complete"), ("rm state", "active")] {
        let session = Session::with_goal(BRIEF);
        let script = format!("#!/bin/sh\n{hook}");
        session
            .world
            .commit()
            .write(".git/hooks/pre-commit", script);
        session.run(&format!("{FIX}; chmod +x .git/hooks/pre-commit"));
        session.run(VERIFY).exits(0);
        session.run("git commit -qam fix").exits(0);
        let answer = session.stop();
        assert_eq!(session.status()["state"], state, "{answer}");
    }
}
