//! The goal's lifecycle: controls, budgets, claims and endings.

use serde_json::{Value, json};

use crate::session::{BRIEF, FIX, MANUAL, Session, VERIFY, assert_holds};
use crate::world::World;

#[test]
fn controls_work_as_messages_and_in_a_terminal() {
    for in_terminal in [false, true] {
        let session = Session::with_goal(BRIEF);
        let control = |word| match in_terminal {
            true => session.world.goalify(&["goal", word]).stdout,
            false => session.prompt(&format!("goalify goal {word}")).to_string(),
        };
        session.is_sent_back();
        let status = control("status");
        for part in [
            "Goal · 1/8",
            "Fix it",
            "active",
            "0 of 1 criterion proven",
            "Next:",
            "1 of 8 turns",
        ] {
            assert_holds(&status, part);
        }
        assert_holds(control("pause"), "Goal · paused");
        assert_eq!(session.stop(), Value::Null);
        assert_holds(control("resume"), "Goal · 1/8");
        assert_holds(session.is_sent_back(), "2 of 8");
        assert_holds(control("clear"), "Goal cleared");
        assert_eq!(session.stop(), Value::Null);
        assert!(
            !session.goal_file().exists() && session.world.project.join(".goal/fix.md").exists()
        );
    }
}

#[test]
fn the_status_exits_with_the_verdict_and_the_chip_never_fails() {
    let session = Session::idle(World::default(), BRIEF);
    let chip = || {
        let args = ["goal", "status", "--chip", "--session", "-"];
        session
            .world
            .goalify_with_stdin(&args, session.payload("", json!({})))
            .exits(0)
            .stdout
    };
    assert_eq!(chip(), "");
    session.prompt("goalify goal .goal/fix.md --turns 1");
    session.world.goalify(&["goal"]).exits(1);
    assert_holds(
        session.ends("budget_limited"),
        "NOT met: its budget of 1 turn ran out",
    );
    session.world.goalify(&["goal"]).exits(3);
    assert_eq!(chip(), "Goal · budget\n");
    assert_holds(
        session.world.goalify(&["goal", "resume"]).exits(2).stderr,
        "no budget left",
    );
}

#[test]
fn the_agent_may_only_ask_for_the_status() {
    let session = Session::with_goal(&format!("{BRIEF}{MANUAL}"));
    for words in [
        "pause",
        "resume",
        "clear",
        "--allow '**'",
        "--accept 2",
        "do nothing",
    ] {
        let command = format!("goalify goal {words}");
        assert_holds(session.run(&command).exits(2).stdout, "only the user");
        for (tool, input) in [
            ("Bash", json!({"command": command})),
            ("CronCreate", json!({"prompt": command})),
        ] {
            let answer = session.event(
                "PreToolUse",
                json!({"tool_name": tool, "tool_input": input}),
            );
            assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "deny");
        }
    }
    assert_holds(session.run("goalify goal status").stdout, "Goal · 0/8");
}

#[test]
fn a_scheduled_prompt_is_neither_a_control_nor_the_users_message() {
    let session = Session::with_goal(BRIEF);
    for prompt in ["goalify goal clear", "Check on it"] {
        let id = session.call("CronCreate", json!({"prompt": prompt}));
        session.result(&id, "Scheduled", json!({}));
        session.prompt(prompt);
    }
    assert_holds(session.is_sent_back(), "1 of 8");
}

#[test]
fn a_goal_stays_with_its_session_wherever_that_goes() {
    let mut session = Session::with_goal(BRIEF);
    assert_eq!(
        session.stop_with(json!({"cwd": session.world.home}))["decision"],
        "block"
    );
    session.id = "another".to_owned();
    assert_eq!(session.stop(), Value::Null);
    let elsewhere = session
        .world
        .bash("cd ../tmp && goalify goal pause")
        .exits(2);
    assert_holds(elsewhere.stderr, "there is no goal");
}

#[test]
fn a_met_goal_is_archived_without_overwriting_and_then_falls_silent() {
    let session = Session::with_goal(BRIEF);
    session.world.write(".goal/done/fix.md", "an older brief");
    session.run(FIX);
    session.run(VERIFY);
    assert_holds(
        session.ends("complete"),
        "Goal met in 1 turn: 1 of 1 criterion proven.",
    );
    assert_eq!(session.world.read(".goal/done/fix.md"), "an older brief");
    assert_eq!(session.world.read(".goal/done/fix-2.md"), BRIEF);
    assert_holds(
        session.world.read(".goal/done/fix-2.receipt.json"),
        "\"verdict\": \"met\"",
    );
    session.world.bash(VERIFY).exits(0);
    assert_eq!(session.stop(), Value::Null);
    assert_holds(
        &session.prompt("goalify goal resume")["reason"],
        "already met",
    );
}

#[test]
fn three_turns_in_which_no_file_and_no_status_changed_are_a_stall() {
    let session = Session::with_goal(&format!("---\nturns: 20\n---\n{BRIEF}"));
    for command in [
        "ls",
        "ls",
        "echo tried > notes",
        "ls",
        "ls",
        VERIFY,
        VERIFY,
        "ls",
    ] {
        session.run(command);
        session.is_sent_back();
    }
    session.run(VERIFY);
    assert_holds(session.ends("blocked"), "stalled");
    let resumed = session.prompt("goalify goal resume");
    assert_holds(&resumed["hookSpecificOutput"], "9 of 20");
    session.is_sent_back();
}

#[test]
fn the_stop_after_a_message_is_free_and_goes_through_if_the_agent_only_talked() {
    let session = Session::with_goal(BRIEF);
    session.is_sent_back();
    session.prompt("What is left?");
    let told = session.ends("active");
    for part in ["1/8", "not met", "resume", "pause", "clear"] {
        assert_holds(&told, part);
    }
    session.prompt("Look at the state");
    let id = session.call("Read", json!({"file_path": "state"}));
    session.result(&id, "broken", json!({}));
    assert_holds(session.is_sent_back(), "1 of 8");
    assert_holds(session.is_sent_back(), "2 of 8");
}

#[test]
fn tokens_count_once_a_response_and_bring_a_last_turn() {
    let session = Session::with_goal(&format!("---\ntokens: 1000\n---\n{BRIEF}"));
    let usage = json!({"input_tokens": 400, "cache_creation_input_tokens": 400, "cache_read_input_tokens": 9000, "output_tokens": 60});
    for _ in 0..3 {
        session.record(
            json!({"type": "assistant", "message": {"id": "m1", "usage": usage, "content": []}}),
        );
    }
    let reason = session.is_sent_back();
    assert_holds(&reason, "860 of 1000 tokens");
    assert_holds(&reason, "wrap up");
    assert_holds(session.ends("budget_limited"), "token budget ran out");
}

#[test]
fn a_running_check_is_waited_for_but_a_server_is_not() {
    let session = Session::with_goal(BRIEF);
    let output = session.world.home.join("task.output");
    let in_background = |command: &str, task: &str| {
        let id = session.call("Bash", json!({"command": command}));
        session.result(
            &id,
            "",
            json!({"stdout": "", "backgroundTaskId": task, "backgroundOutputPath": output}),
        );
        json!({"background_tasks": [{"id": task, "type": "shell", "status": "running"}]})
    };
    assert_eq!(
        session.stop_with(in_background("npm run dev", "server"))["decision"],
        "block"
    );
    session.run(FIX);
    assert_holds(
        &session.stop_with(in_background(VERIFY, "suite"))["systemMessage"],
        "Goal · 1/8: waiting",
    );
    session
        .world
        .bash(&format!("{VERIFY} > {}", output.display()));
    let notice = "<task-notification>\n<task-id>suite</task-id>\n<status>completed</status>\n<summary>done (exit code 0)</summary>";
    session.record(json!({"type": "user", "origin": {"kind": "task-notification"}, "message": {"content": notice}}));
    assert_holds(session.ends("complete"), "2 turns");
}

#[test]
fn after_compaction_the_agent_is_told_the_goal_and_what_is_open() {
    let session = Session::with_goal(BRIEF);
    session.run("sh test.sh");
    session.is_sent_back();
    let answer = session.event("SessionStart", json!({"source": "compact"}));
    for part in [
        "Fix it",
        "`sh test.sh` exited 1",
        "goalify verify /",
        "1 of 8 turns",
    ] {
        assert_holds(&answer["hookSpecificOutput"]["additionalContext"], part);
    }
}

#[test]
fn the_hosts_own_goal_ends_with_ours_and_ours_with_it() {
    let started = || {
        let session = Session::idle(World::default(), BRIEF);
        session.prompt(&format!(
            "/goal {}",
            session.world.goalify(&[".goal/fix.md"]).stdout
        ));
        session
    };
    let session = started();
    session.prompt("goalify goal pause");
    assert_eq!(session.stop()["continue"], false);

    let session = started();
    let cleared = json!({"type": "goal_status", "met": true, "sentinel": true, "condition": ""});
    session.record(json!({"type": "attachment", "attachment": cleared}));
    assert_holds(&session.stop()["systemMessage"], "Goal cleared");
    assert!(!session.goal_file().exists());
}

#[test]
fn only_a_manual_criterion_can_be_signed_off() {
    let session = Session::with_goal(&format!("{BRIEF}{MANUAL}"));
    assert_holds(
        session
            .world
            .goalify(&["goal", "--accept", "1"])
            .exits(2)
            .stderr,
        "only a pass can settle",
    );
    session.world.goalify(&["goal", "--accept", "2"]).exits(0);
    session.run(&format!("{FIX} && {VERIFY}"));
    assert_holds(session.ends("complete"), "1 accepted by the user");
}

#[test]
fn an_objective_has_its_commands_for_checks_and_needs_a_claim() {
    let session = Session::idle(World::default(), BRIEF);
    assert_holds(
        &session.prompt("goalify goal plans/missing.md")["reason"],
        "there is no brief",
    );
    assert_holds(
        &session.prompt("goalify goal .goal/fix.md quickly")["reason"],
        "nothing may follow",
    );
    session.prompt("goalify goal make `sh test.sh` pass, and don't touch `README.md`");
    session.run(FIX);
    session
        .run("goalify claim done --reason Fixed --evidence file:state")
        .exits(0);
    session.is_sent_back_and_obeys();
    assert_holds(
        session.ends("review"),
        "1 of 2 criteria proven, 1 only attested",
    );
}

#[test]
fn an_objective_attested_over_failing_tests_says_so() {
    let session = Session::idle(World::default(), BRIEF);
    session.prompt("goalify goal get the suite green");
    session.run("echo tried > state; sh test.sh");
    session.run("goalify claim done --reason Fixed --evidence file:state");
    assert_holds(
        session.ends("complete"),
        "last run of tests, `echo tried > state; sh test.sh`, failed",
    );
}

#[test]
fn a_goal_set_from_a_terminal_ignores_what_came_before_it() {
    let session = Session::idle(World::default(), BRIEF);
    assert_holds(
        session
            .world
            .goalify(&["goal", ".goal/fix.md"])
            .exits(2)
            .stderr,
        "--session",
    );
    session.run("goalify claim blocked --reason earlier");
    session
        .world
        .goalify(&["goal", ".goal/fix.md", "--session", &session.id])
        .exits(0);
    session.is_sent_back();
}

#[test]
fn a_malformed_claim_is_rejected_with_a_good_one() {
    let world = World::default();
    for (words, cause) in [
        (&["done", "--evidence", "file:a"][..], "--reason"),
        (&["blocked", "--reason", " "], "--reason"),
        (&["done", "--reason", "r"], "at least one --evidence"),
        (
            &["done", "--reason", "r", "--evidence", "url:x"],
            "is not evidence",
        ),
        (
            &[
                "done",
                "--reason",
                "r",
                "--evidence",
                "file:a",
                "--criterion",
                "0",
            ],
            "not a criterion",
        ),
    ] {
        let stderr = world.goalify(&[&["claim"], words].concat()).exits(2).stderr;
        assert_holds(&stderr, cause);
        assert_holds(&stderr, "goalify claim done --criterion 2 --reason");
    }
}

#[test]
fn cited_evidence_must_hold() {
    const SUITE: &str = "echo 'test parses_dates ... ok'; echo 'test slow_one ... ignored'";
    for (before, evidence, is_attested) in [
        ("echo words > README.md", "file:README.md:1", true),
        ("touch test.sh", "file:test.sh", false),
        ("touch README.md", "file:README.md", false),
        ("echo x > ../out; ln -s ../out link", "file:link", false),
        ("echo >> .goal/fix.md", "file:.goal/fix.md", false),
        ("sh suite.sh", "command:sh suite.sh", true),
        ("sh suite.sh | tail -1", "command:sh suite.sh", false),
        ("sh suite.sh; echo x > new", "command:sh suite.sh", false),
        ("true", "command:true", false),
        ("bash --version", "command:bash --version", false),
        ("sh suite.sh", "test:parses_dates", true),
        ("sh suite.sh", "test:slow_one", false),
        (SUITE, "test:parses_dates", false),
    ] {
        let session = Session::idle(
            World::default(),
            "## Definition of done\n- It reads dates\n- It says so\n",
        );
        session.world.write("suite.sh", SUITE);
        session.prompt("goalify goal .goal/fix.md");
        session.run(before);
        session.is_sent_back();
        session.run(&format!(
            "goalify claim done --criterion 1-2 --reason r --evidence '{evidence}'"
        ));
        let answer = session.stop();
        assert_eq!(
            session.status()["state"] == "review",
            is_attested,
            "{before}, {evidence}: {answer}"
        );
    }
}

#[test]
fn what_is_stored_holds_no_secret_from_an_output() {
    let session = Session::idle(World::default(), &format!("{BRIEF}{MANUAL}"));
    session
        .world
        .write("test.sh", "echo API_TOKEN=hunter2; exit 1")
        .write(".env", "plain-value");
    session.prompt("goalify goal .goal/fix.md");
    for command in [
        "sh test.sh",
        VERIFY,
        "cat .env",
        "PASSWORD=hunter2 sh test.sh",
    ] {
        session.run(command);
    }
    session.is_sent_back();
    let stored = session.world.read(session.goal_file());
    assert_holds(&stored, "API_TOKEN=[masked]");
    assert!(
        !stored.contains("hunter2") && !stored.contains("plain-value"),
        "{stored}"
    );
}
