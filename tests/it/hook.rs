//! `goal-hook` as a program: bad input, damaged transcripts, and long ones.

use serde_json::{Value, json};

use crate::session::{BRIEF, FIX, MANUAL, Session, VERIFY, assert_holds};
use crate::world::World;

#[test]
fn without_a_goal_nothing_is_printed_or_written() {
    let session = Session::idle(World::default(), BRIEF);
    let control = json!({"tool_name": "Bash", "tool_input": {"command": "ls goal"}});
    assert_eq!(session.event("SessionStart", json!({})), Value::Null);
    assert_eq!(session.event("PreToolUse", control), Value::Null);
    assert_eq!(
        session.prompt("What does goalify goal pause do?"),
        Value::Null
    );
    assert_eq!(session.prompt("/goal all tests in src/ pass"), Value::Null);
    assert_eq!(session.stop(), Value::Null);
    assert!(!session.world.home.join(".goalify").exists());
}

#[test]
fn no_input_makes_it_block_or_exit_above_one() {
    let world = World::default();
    let deep = "[".repeat(200_000);
    let odd_types =
        r#"{"hook_event_name":"Stop","session_id":"../..","cwd":7,"transcript_path":[]}"#;
    let surrogate = r#"{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"\ud83d"}"#;
    let inputs = [
        &b""[..],
        b"null",
        b"[]",
        b"{",
        b"\xff\0",
        deep.as_bytes(),
        odd_types.as_bytes(),
        surrogate.as_bytes(),
    ];
    let arguments = [
        &["--host", "claude"][..],
        &["--host=codex"],
        &["--host", "gemini"],
        &["--host", "x"],
        &[],
        &["--x"],
    ];
    for (input, arguments) in inputs
        .iter()
        .flat_map(|input| arguments.map(|a| (input, a)))
    {
        let ran = world.pipe("goal-hook", arguments, *input);
        assert!(
            ran.code <= 1 && ran.code >= 0 && ran.stdout.is_empty(),
            "{ran:?}"
        );
        assert!(!ran.stderr.contains("panicked"), "{ran:?}");
    }
}

#[test]
fn a_condition_carries_an_awkward_path_to_the_hook() {
    let session = Session::idle(World::named("naïve \"it's\" 项目"), BRIEF);
    let condition = session
        .world
        .goalify(&[".goal/fix.md", "--turns", "5"])
        .exits(0)
        .stdout;
    session.prompt(&format!("/goal {condition}"));
    assert_eq!(session.status()["turn_budget"], 5);
    let reason = session.is_sent_back();
    session.run(FIX);
    session.run(
        reason
            .lines()
            .find(|line| line.contains("goalify verify"))
            .unwrap(),
    );
    session.ends("complete");
}

#[test]
fn a_condition_older_than_its_brief_sets_no_goal() {
    let session = Session::idle(World::default(), BRIEF);
    let condition = session.world.goalify(&[".goal/fix.md"]).stdout;
    session
        .world
        .write(".goal/fix.md", format!("{BRIEF}{MANUAL}"));
    assert_holds(
        &session.prompt(&format!("/goal {condition}"))["reason"],
        "older than its brief",
    );
    assert!(!session.goal_file().exists());
}

#[test]
fn the_command_in_a_block_settles_the_goal_even_with_the_brief_rewritten() {
    for brief in [".goal/fix.md", "PLAN.md"] {
        let session = Session::idle(World::default(), BRIEF);
        session.world.write(brief, BRIEF);
        session.prompt(&format!("goalify goal {brief}"));
        session.run(&format!(
            "{FIX}; sed -i.old 's/sh test.sh/ls state/' {brief}"
        ));
        session.run(&format!("goalify verify {brief}"));
        session.is_sent_back_and_obeys();
        assert_holds(session.ends("complete"), "were edited after the goal began");
    }
}

#[test]
fn odd_records_are_read_or_passed_over() {
    let session = Session::with_goal(BRIEF);
    session.run(FIX);
    session.append("{\"type\":\"new-kind\",\"message\":7}\n\n[1]\nnot json\n");
    let call = r#"{"type":"assistant","message":{"content":[{"type":"tool_use","id":"x","name":"Bash","input":{"command":"goalify verify .goal/fix.md"}}]}}"#;
    let result = r#"{"type":"user","timestamp":"2999-01-01T00:00:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"x","content":"\ud83d"}]},"toolUseResult":{"stdout":"\ud83d"}}"#;
    let packet = json!(session.world.bash(VERIFY).stdout).to_string();
    let result = result.replace("\\ud83d\"", &format!("\\ud83d\\n{}", &packet[1..]));
    session.append(&format!("{call}{result}\r\n"));
    session.ends("complete");
}

#[test]
fn a_transcript_that_is_missing_replaced_or_shorter_is_never_met() {
    type Damage = fn(&Session, &str);
    let damages: [(Damage, &str); 3] = [
        (
            |s, _| std::fs::remove_file(&s.transcript).unwrap(),
            "cannot be read",
        ),
        (
            |s, text| _ = s.world.write(&s.transcript, text.replace("call-", "cell-")),
            "replaced",
        ),
        (
            |s, text| _ = s.world.write(&s.transcript, &text[..100]),
            "cut short",
        ),
    ];
    for (damage, words) in damages {
        let session = Session::with_goal(BRIEF);
        session.run(FIX);
        session.is_sent_back();
        session.run(VERIFY);
        session.prompt("How is it going?");
        damage(&session, &session.world.read(&session.transcript));
        assert_holds(&session.event("Stop", json!({}))["reason"], words);
    }
}

#[test]
fn half_a_record_waits_for_its_other_half() {
    let session = Session::with_goal(BRIEF);
    session.run(FIX);
    session.run(VERIFY);
    let call = r#"{"type":"assistant","message":{"content":[{"type":"tool_use","id":"x","name":"Read","input":{}}]}}"#;
    session.append(&call[..70]);
    assert_holds(&session.event("Stop", json!({}))["reason"], "half-written");
    session.append(&format!("{}\n", &call[70..]));
    session.ends("complete");
}

#[test]
fn a_record_that_the_host_writes_late_is_waited_for() {
    let session = Session::with_goal(BRIEF);
    session.run(FIX);
    session.run(VERIFY);
    let whole = session.world.read(&session.transcript);
    let (early, late) = whole.split_at(whole.trim_end().rfind('\n').unwrap() + 1);
    session.world.write(&session.transcript, early);
    let path = session.transcript.clone();
    let whole = format!("{early}{late}");
    let writer = std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(150));
        let mut file = std::fs::File::options().append(true).open(&path).unwrap();
        let written = file.metadata().unwrap().len() as usize;
        std::io::Write::write_all(&mut file, &whole.as_bytes()[written..]).unwrap();
    });
    session.event("Stop", json!({}));
    writer.join().unwrap();
    assert_eq!(session.status()["state"], "complete");
}

/// Over a megabyte of calls that change nothing.
fn look_around(session: &Session) {
    let text = "line of a file\n".repeat(3000);
    for _ in 0..15 {
        let id = session.call("Bash", json!({"command": "cat state"}));
        session.result(&id, &text, json!({"stdout": text}));
    }
}

#[test]
fn a_long_transcript_gives_the_verdict_of_a_short_one() {
    const CLAIM: &str = "goalify claim done --criterion 2 --reason r --evidence file:README.md";
    let failing_rerun = |session: &Session| {
        let id = session.call("Bash", json!({"command": "sh test.sh"}));
        session.result(&id, "Exit code 1\n", json!("Error"));
    };
    // With a manual criterion every call is parsed, and without one only those with a mark.
    let with_a_claim = format!("---\naccept: [attested]\n---\n{BRIEF}{MANUAL}");
    for (steps, state) in [
        ("verify, …", "complete"),
        ("…, verify", "complete"),
        ("verify, …, sh -n test.sh", "complete"),
        ("sh test.sh, …", "active"),
        ("verify, …, fails, …, sh -n test.sh", "active"),
        ("…, verify, …, echo broken > state, …", "active"),
        ("subagent: verify, …", "complete"),
        (
            "verify, subagent: fails, subagent: …, subagent: ls",
            "active",
        ),
        ("subagent: verify, fails, …, sh -n test.sh", "active"),
    ] {
        let mut saved = Vec::new();
        for (brief, is_long) in [(BRIEF, false), (BRIEF, true), (&with_a_claim, true)] {
            let mut session = Session::with_goal(brief);
            session.run(&format!("{FIX}; echo words > README.md; {CLAIM}"));
            for step in steps.split(", ") {
                let act = |session: &Session, step| match step {
                    "…" if is_long => look_around(session),
                    "…" => {}
                    "fails" => failing_rerun(session),
                    "verify" => _ = session.run(VERIFY),
                    command => _ = session.run(command),
                };
                match step.strip_prefix("subagent: ") {
                    Some(step) => session.as_subagent(|session| act(session, step)),
                    None => act(&session, step),
                }
            }
            let answer = session.stop();
            assert_eq!(session.status()["state"], state, "{steps}: {answer}");
            saved.push(session.judged_as_saved()["criteria"][0]["status"].take());
        }
        assert!(
            saved.iter().all(|status| *status == saved[0]),
            "{steps}: {saved:?}"
        );
    }
}

#[test]
fn out_of_time_it_keeps_its_place() {
    let session = Session::with_goal(&format!("---\nturns: 20\n---\n{BRIEF}"));
    session.world.write(
        session.world.home.join(".goalify/config.toml"),
        "[hook]\nbudget = 0",
    );
    session.run(FIX);
    session.run(VERIFY);
    look_around(&session);
    assert_holds(session.is_sent_back(), "ran out of time");
    let is_met = |_: &u32| session.stop()["decision"].is_null();
    assert!((0..10).any(|turn| is_met(&turn)));
    assert_eq!(session.status()["state"], "complete");
}

#[test]
fn installed_twice_a_stop_counts_once() {
    let session = Session::with_goal(BRIEF);
    for turn in 1..=2 {
        session.run("ls");
        session.is_sent_back();
        session
            .environment
            .borrow_mut()
            .push(("CLAUDE_PLUGIN_ROOT", "/plugin".into()));
        assert_eq!(
            session.event("Stop", json!({"last_assistant_message": "Done."})),
            Value::Null
        );
        session.environment.borrow_mut().clear();
        assert_eq!(session.status()["turns_used"], turn);
    }
}
