//! What counts as evidence in a live session, where the order of calls and stops matters.

use std::cell::Cell;

use serde_json::json;

use crate::session::{BRIEF, FIX, MANUAL, Session, VERIFY, assert_holds};

const DOCUMENT: &str = "echo explained > README.md";
const CLAIM: &str = "goalify claim done --criterion 2 --reason Wrote --evidence file:README.md";
const GIVE_UP: &str = "goalify claim blocked --reason 'It is wrong after all'";

fn with_check(command: &str) -> Session {
    Session::with_goal(&format!(
        "# Fix it\n\n## Definition of done\n\n- Check: `{command}` must pass.\n"
    ))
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
        session.ends("complete");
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
fn a_check_that_leans_on_set_e_is_not_proven_by_the_hosts_shell() {
    for check in [
        "set -e; sh test.sh; test -f state",
        "set -o errexit; for n in 1 2; do sh test.sh; test -f state; done",
    ] {
        // Claude Code runs the line where `set -e` has no effect, and so reports success.
        let session = with_check(check);
        let id = session.call("Bash", json!({"command": check}));
        session.result(&id, "", json!({"stdout": "", "stderr": ""}));
        assert_holds(session.is_sent_back(), "goalify verify");
    }
}

#[test]
fn every_spelling_of_an_edit_by_sed_makes_a_pass_stale() {
    for script in ["--expression=s/fixed/x/", "-es/fixed/x/", "-e s/fixed/x/"] {
        let session = Session::with_goal(BRIEF);
        session.run(FIX);
        session.run(&format!("sh test.sh && sed -i {script} state"));
        assert_holds(session.is_sent_back(), "came after it");
    }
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
    let session = with_check("sh noisy.sh && grep -q fixed state");
    session.world.write("noisy.sh", "cat optional.conf || :\n");
    session.run(FIX);
    session.run(VERIFY).exits(0);
    for check in [
        "! grep -q x gone",
        "bash -c 'grep x gone | wc -l'",
        "! timeout 9 grep x gone",
    ] {
        with_check(check).run(VERIFY).exits(1);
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
fn a_background_command_is_blamed_for_a_checks_own_writing_only_once() {
    let session = with_check("sh test.sh && echo $$ > report.txt");
    session.run(FIX);
    session.run("sh test.sh x > report.txt & wait");
    session.run(VERIFY).exits(0);
    assert_holds(session.is_sent_back(), "a background command may have");
    assert_holds(session.is_sent_back(), "a background command may have");
    session.run(VERIFY).exits(0);
    session.ends("complete");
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
fn a_status_lost_in_an_assignment_proves_nothing() {
    for (check, line) in [
        (
            "out=$(sh test.sh) && test -f state",
            "out=$(sh test.sh); test -f state",
        ),
        (
            "out=$(sh test.sh | tail) && test -f state",
            "out=$(sh test.sh | tail) && test -f state",
        ),
    ] {
        let session = with_check(check);
        session.run(line).exits(0);
        assert_holds(session.is_sent_back(), "masked");
        session.run(FIX);
        session.run(&format!("set -o pipefail; {check}")).exits(0);
        session.ends("complete");
    }
}

#[test]
fn a_checks_own_variable_must_reach_it() {
    let session = with_check("STRICT=1 sh strict.sh");
    session
        .world
        .write("strict.sh", "[ -z \"$STRICT\" ] || sh test.sh\n");
    for set_up in ["STRICT=1 &&", "STRICT=1;", "false && export STRICT=1;"] {
        session.run(&format!("{set_up} sh strict.sh")).exits(0);
        assert_holds(session.is_sent_back(), "masked");
    }
    session.run(FIX);
    session.run("cd . && export STRICT=1 && sh strict.sh");
    session.ends("complete");
}

#[test]
fn a_failure_in_a_packet_that_does_not_count_still_outweighs_a_pass() {
    for line in [
        format!("{VERIFY} | tail -1; cat state"),
        format!("for n in 1 2; do {VERIFY}; done"),
    ] {
        let session = with_check("test -f ../service");
        session.run("touch ../service");
        session.run(VERIFY).exits(0);
        session.run("rm ../service");
        session.run(&line);
        session.is_sent_back();
    }
}

#[test]
fn a_filter_that_shows_no_test_neither_proves_a_check_nor_undoes_its_pass() {
    let session = with_check("sh runner");
    let runner = "echo 'ok  \tapp\t0.01s'; echo '?   \tapp/cmd\t[no test files]'";
    let filtered = "set -o pipefail; sh runner | tail -1";
    session.world.write("runner", runner);
    session.run(filtered).exits(0);
    assert_holds(session.is_sent_back(), "masked");
    session.run("sh runner").exits(0);
    session.run(filtered).exits(0);
    session.ends("complete");
}

#[test]
fn what_is_added_to_a_check_or_steers_it_is_a_write_like_any_other() {
    for line in [
        "UPDATE=1 sh runner",
        "cd sub && sh runner",
        "sh runner | tee state",
        "sh runner > state; true",
        "set -o pipefail; sh runner | (cat; sleep 0.1; sed -i s/fixed/x/ state)",
        "set -o pipefail; sh runner | sh -c 'cat; echo x > state'",
        "set -o pipefail; sh runner | xargs sh breaker",
        "UPDATE=1 goalify verify .goal/fix.md > /dev/null",
        "goalify verify .goal/fix.md | xargs -0 sh breaker",
        "goalify verify .goal/other.md",
        "goalify verify .goal/other.md > /dev/null",
    ] {
        let session = with_check("sh runner");
        let other = "## Definition of done\n\n- Check: `sh breaker` must pass.\n";
        (session.world)
            .write("runner", "[ -z \"$UPDATE\" ] || sh breaker")
            .write("breaker", "echo x > state")
            .write("sub/runner", "echo x > ../state")
            .write(".goal/other.md", other)
            .write("state", "fixed");
        session.run("sh runner").exits(0);
        session.run(line);
        assert_ne!(session.world.read("state"), "fixed", "{line}");
        assert_eq!(session.stop()["decision"], "block", "{line}");
    }
}

#[test]
fn saving_a_checks_output_does_not_spoil_its_pass() {
    for lines in [
        &["sh runner > output.txt 2>&1"][..],
        &["set -o pipefail; sh runner | tee output.txt | tail -1"],
        &["sh runner", "sh runner 2>&1 | tee test.log | grep -c ok"],
    ] {
        let session = with_check("sh runner");
        session.world.write("runner", "echo ok");
        lines.iter().for_each(|line| _ = session.run(line).exits(0));
        session.ends("complete");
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
    session.ends("complete");

    let mut session = with_check("test -e .goal/up");
    session.world.write(".goal/up", "");
    session.as_subagent(|session| _ = session.run(VERIFY).exits(0));
    session.run(&format!("rm .goal/up; {VERIFY} | tail -1; cat state"));
    session.is_sent_back();
}

#[test]
fn an_edit_during_a_subagents_verify_is_not_forgotten_after_many_calls() {
    let mut session = Session::with_goal(BRIEF);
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
    session.world.write(
        ".goal/suite",
        "test ! -e .goal/down && echo 'test parses ... ok'",
    );
    session.run("sh .goal/suite").exits(0);
    session.world.write(".goal/down", "");
    session.run("sh .goal/suite").exits(1);
    session.run("goalify claim done --criterion 2 --reason r --evidence test:parses");
    assert_holds(session.is_sent_back(), "came after it");
    session.run("rm .goal/down");
    session.run("sh .goal/suite").exits(0);
    session.ends("complete");
}

#[test]
fn preparing_a_clean_worktree_does_not_let_it_stand_in_for_the_root() {
    for line in [
        "sh test.sh > out.txt",
        "mkdir tmp && touch .env && sh test.sh",
    ] {
        let session = Session::idle(Default::default(), BRIEF);
        session
            .world
            .write("state", "fixed")
            .write(".gitignore", ".env")
            .commit();
        session.prompt("goalify goal .goal/fix.md");
        session.run("echo broken > state; git worktree add -q ../base");
        session.run(&format!("cd ../base && {line}")).exits(0);
        assert_holds(session.is_sent_back(), "another worktree");
    }
}

#[test]
fn a_result_that_comes_after_its_task_was_given_up_on_counts_unless_a_newer_one_has() {
    for (newer_fails, state) in [(false, "complete"), (true, "active")] {
        let session = with_check("test -e .goal/up");
        leave_running(&session, "test -e .goal/up");
        assert_eq!(
            session.stop_with(json!({"background_tasks": []}))["decision"],
            "block"
        );
        if newer_fails {
            session.run(VERIFY).exits(1);
        }
        let notice = "<task-notification><task-id>b1</task-id><status>completed</status>\
                      <summary>(exit code 0)</summary>";
        session.record(json!({"type": "user", "message": {"content": notice}}));
        session.stop();
        assert_eq!(session.status()["state"], state);
    }
}

#[test]
fn a_check_that_must_fail_is_not_said_to_have_passed() {
    let session = Session::with_goal("## Definition of done\n\n- Check: `sh test.sh` must fail.\n");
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
    session
        .world
        .write("state", "fixed")
        .commit()
        .write("state", "broken");
    session.prompt("goalify goal .goal/fix.md");
    session.run("git worktree add -q ../base");
    session
        .run("cd ../base && git checkout -q --detach && sh test.sh")
        .exits(0);
    session
        .run("cd ../base && sh -n test.sh; sh test.sh")
        .exits(0);
    assert_holds(session.is_sent_back(), "another worktree");
    session
        .run("cd ../base && sleep 0.05 && awk 'BEGIN { print 1 > \"new\" }' && sh test.sh")
        .exits(0);
    session.ends("complete");
}

#[test]
fn what_a_git_hook_deletes_or_a_later_check_writes_is_not_passed_over() {
    for (hook, line) in [
        ("pre-commit", "git commit -qam fix"),
        ("pre-push", "git push -q . HEAD:other"),
    ] {
        let session = Session::with_goal(BRIEF);
        session.world.commit();
        let hook = format!(".git/hooks/{hook}");
        session.run(&format!(
            "{FIX}; printf '#!/bin/sh\\nsleep 0.05; rm state' > {hook}; chmod +x {hook}"
        ));
        session.run("sh test.sh").exits(0);
        session.run(line).exits(0);
        assert_holds(session.is_sent_back(), "a git hook may have changed");
    }
    let session = Session::with_goal(&format!("{BRIEF}- Check: `sh tidy` must pass.\n"));
    session
        .world
        .write("tidy", "sleep 0.05; echo tidied > state");
    for command in [FIX, "sh test.sh", "sh tidy"] {
        session.run(command).exits(0);
    }
    assert_holds(session.ends("complete"), "a later check changed state");
}

#[test]
fn one_line_can_run_the_same_command_in_two_folders() {
    let item = |dir| format!("- Check: `cd {dir} && sh ok` must pass.\n");
    let session = Session::with_goal(&format!(
        "## Definition of done\n\n{}{}",
        item("a"),
        item("b")
    ));
    session.world.write("a/ok", "").write("b/ok", "");
    session.run("(cd a && sh ok) && (cd b && sh ok)").exits(0);
    session.ends("complete");
}
