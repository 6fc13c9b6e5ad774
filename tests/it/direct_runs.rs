//! A check that the agent runs by itself. It counts in a saved transcript, and never makes a goal met.

use serde_json::json;

use crate::session::{BRIEF, FIX, Session, VERIFY, assert_holds, brief_of};
use crate::world::World;

fn with_check(command: &str) -> Session {
    Session::idle(World::default(), &brief_of(command))
}

#[track_caller]
fn assert_met(session: &Session) {
    let judged = session.judged_as_saved();
    assert_eq!(judged["verdict"], "met", "{judged}");
}

#[track_caller]
fn assert_open(session: &Session, why: &str) {
    let judged = session.judged_as_saved();
    assert_eq!(judged["verdict"], "not_met", "{judged}");
    assert_holds(&judged["criteria"], why);
}

#[test]
fn in_a_goal_it_proves_nothing() {
    let session = Session::with_goal(BRIEF);
    session.run(FIX);
    session.run("sh test.sh").exits(0);
    assert_met(&session);
    assert_holds(session.is_sent_back(), "only `goalify verify` counts");
}

#[test]
fn where_the_shell_has_no_goalify_it_leads_to_review_whatever_is_waived() {
    let session = Session::with_goal(&format!("---\naccept: [not-compared]\n---\n{BRIEF}"));
    session.run(FIX);
    let id = session.call("Bash", json!({"command": VERIFY}));
    let complaint = "Exit code 127\nbash: goalify: command not found";
    session.result(&id, complaint, json!("Error"));
    assert_holds(session.is_sent_back(), "run each check by itself");
    session.run("sh test.sh").exits(0);
    assert_holds(session.ends("review"), "not-compared");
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
        assert_open(&session, "masked");
    }
}

#[test]
fn every_spelling_of_an_edit_by_sed_makes_a_pass_stale() {
    for script in ["--expression=s/fixed/x/", "-es/fixed/x/", "-e s/fixed/x/"] {
        let session = with_check("sh test.sh");
        session.run(FIX);
        session.run(&format!("sh test.sh && sed -i {script} state"));
        assert_open(&session, "came after it");
    }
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
        assert_open(&session, "masked");
        session.run(FIX);
        session.run(&format!("set -o pipefail; {check}")).exits(0);
        assert_met(&session);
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
        assert_open(&session, "masked");
    }
    session.run(FIX);
    session.run("cd . && export STRICT=1 && sh strict.sh");
    assert_met(&session);
}

#[test]
fn a_filter_that_shows_no_test_neither_proves_a_check_nor_undoes_its_pass() {
    let session = with_check("sh runner");
    let runner = "echo 'ok  \tapp\t0.01s'; echo '?   \tapp/cmd\t[no test files]'";
    let filtered = "set -o pipefail; sh runner | tail -1";
    session.world.write("runner", runner);
    session.run(filtered).exits(0);
    assert_open(&session, "masked");
    session.run("sh runner").exits(0);
    session.run(filtered).exits(0);
    assert_met(&session);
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
        assert_eq!(session.judged_as_saved()["verdict"], "not_met", "{line}");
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
        assert_met(&session);
    }
}

#[test]
fn one_line_can_run_the_same_command_in_two_folders() {
    let item = |dir| format!("- Check: `cd {dir} && sh ok` must pass.\n");
    let session = Session::idle(
        World::default(),
        &format!("## Definition of done\n\n{}{}", item("a"), item("b")),
    );
    session.world.write("a/ok", "").write("b/ok", "");
    session.run("(cd a && sh ok) && (cd b && sh ok)").exits(0);
    assert_met(&session);
}
