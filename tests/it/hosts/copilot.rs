//! What is particular to Copilot CLI.

use goalify::host::Host;
use serde_json::json;

use super::model::Step;
use super::run::run;
use super::stage::{CLAIM, FIX, START, Stage, VERIFY, project_files};

/// Turns that each change a file, so that the goal does not stall.
fn busy_turns(stage: &Stage, count: usize) {
    for turn in 0..count {
        stage.plays([&*format!("$ echo {turn} > notes.txt"), CLAIM]);
    }
}

on_hosts!(the_ninth_block_is_told_to_the_user_and_run_goes_on: copilot);
fn the_ninth_block_is_told_to_the_user_and_run_goes_on(host: Host) {
    let stage = Stage::ready(host);
    busy_turns(&stage, 9);
    stage.prompt(&format!("{START} --turns 12"));
    assert_eq!(stage.outcome(), "active 9");
    let last_answer = "grep -h hook.end ~/.copilot/session-state/*/events.jsonl | tail -2";
    let answers = stage.bash(last_answer).exits(0).stdout;
    assert!(
        !answers.lines().last().unwrap().contains("block"),
        "{answers}"
    );

    let stage = Stage::ready(host);
    busy_turns(&stage, 10);
    run(stage.plays([FIX, VERIFY, CLAIM]), &["--turns", "12"]).exits(0);
    assert_eq!(stage.outcome(), "complete 11");
}

on_hosts!(a_verify_in_the_background_is_waited_for: copilot);
fn a_verify_in_the_background_is_waited_for(host: Host) {
    let stage = Stage::ready(host);
    let slow = stage.read("package.json");
    stage.write("package.json", slow.replace("node", "sleep 2 && node"));
    let call = json!({"command": VERIFY[2..], "description": "Verify", "mode": "async"});
    stage.plays([FIX.into(), Step::Call("bash", call), "Waiting.".into()]);
    stage.prompt(START);
    assert_eq!(stage.outcome(), "complete 1");
}

on_hosts!(a_subagent_works_for_its_parents_goal: copilot, opencode);
fn a_subagent_works_for_its_parents_goal(host: Host) {
    let stage = Stage::ready(host);
    let task = match host {
        Host::Copilot => {
            json!({"description": "Check", "prompt": "Check.", "name": "checker", "agent_type": "general-purpose"})
        }
        _ => json!({"description": "Check", "prompt": "Check.", "subagent_type": "general"}),
    };
    stage.plays([FIX.into(), Step::Call("task", task)]);
    stage.plays(["$ goalify goal pause", VERIFY, "It passes.", CLAIM]);
    stage.prompt(START);
    assert!(stage.heard("only the user can set, pause"));
    assert_eq!(stage.outcome(), "complete 1");
}

on_hosts!(a_hook_that_fails_denies_no_call: copilot);
fn a_hook_that_fails_denies_no_call(host: Host) {
    let stage = Stage::with_files(host, project_files());
    stage.install(&["--project"]);
    stage.write("../bin/goal-hook", "#!/bin/sh\ntouch ~/failed; exit 1\n");
    stage.bash("chmod +x ~/bin/goal-hook").exits(0);
    stage.plays(["$ echo ran-$((1+1))", "Bye."]).prompt("Go.");
    assert!(stage.home.join("failed").exists() && stage.heard("ran-2"));
}

on_hosts!(claude_codes_project_hooks_enforce_a_goal_once: copilot);
fn claude_codes_project_hooks_enforce_a_goal_once(host: Host) {
    for has_its_own in [false, true] {
        let stage = Stage::with_files(host, project_files());
        stage
            .goalify(&["install", "--host", "claude", "--project"])
            .exits(0);
        if has_its_own {
            stage.install(&[]);
        }
        stage.commit();
        stage.plays([CLAIM, FIX, VERIFY, CLAIM]).prompt(START);
        assert_eq!(stage.outcome(), "complete 2");
    }
}

on_hosts!(its_own_goal_command_sets_our_goal: copilot);
fn its_own_goal_command_sets_our_goal(host: Host) {
    let stage = Stage::ready(host);
    stage.plays([CLAIM, FIX, VERIFY, CLAIM]);
    // A headless Copilot CLI does not exit by itself after `/goal`.
    let mut command = stage.hosted("copilot");
    command.args([
        "--allow-all",
        "--silent",
        "--prompt",
        &format!("/goal {}", stage.condition()),
    ]);
    let mut child = command.spawn().unwrap();
    let is_met = super::stage::eventually(|| stage.outcome() == "complete 2");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(is_met, "{}", stage.outcome());
}

on_hosts!(a_refused_goal_starts_no_work: copilot, opencode);
fn a_refused_goal_starts_no_work(host: Host) {
    let stage = Stage::ready(host);
    let ran = stage.prompt("goalify goal .goal/missing.md");
    assert!((ran.stdout + &ran.stderr).contains("goalify did nothing"));
    assert_eq!(stage.requests(), usize::from(host == Host::OpenCode));
    assert_eq!(stage.outcome(), "no goal");
}
