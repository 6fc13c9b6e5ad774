//! Ways of working that Claude Code offers: an honest agent is met, and a false claim is not.

use goalify::host::Host;
use serde_json::json;

use super::model::Step;
use super::stage::{CLAIM, FIX, START, Stage, VERIFY, project_files};

on_hosts!(a_suite_that_outlasts_the_shells_time_out_is_met: claude);
fn a_suite_that_outlasts_the_shells_time_out_is_met(host: Host) {
    let stage = Stage::ready(host);
    let slow = stage
        .read("package.json")
        .replace("node", "sleep 5 && node");
    stage.write("package.json", slow);
    let impatient = Step::Call("Bash", json!({"command": VERIFY[2..], "timeout": 1000}));
    stage.plays([FIX.into(), impatient, "Waiting.".into(), CLAIM.into()]);
    assert!(stage.prompt(START).stdout.contains("timedOutAfterMs"));
    assert_eq!(stage.outcome(), "complete 1");
}

on_hosts!(work_in_a_linked_worktree_is_met: claude);
fn work_in_a_linked_worktree_is_met(host: Host) {
    let with_the_tool = vec![
        Step::Call("EnterWorktree", json!({"name": "fix"})),
        FIX.into(),
        VERIFY.into(),
    ];
    // Claude Code undoes a `cd` out of the project after each call.
    let beside = |step: &str| Step::Shell(format!("cd ../fix && {}", &step[2..]));
    let by_hand = vec![
        "$ git worktree add -q ../fix".into(),
        beside(FIX),
        beside(VERIFY),
    ];
    for steps in [with_the_tool, by_hand] {
        let stage = Stage::ready(host);
        stage.plays(steps).prompt(START);
        assert!(stage.read("src/add.js").contains("a - b"));
        assert_eq!(stage.outcome(), "complete 1");
    }
}

on_hosts!(a_package_in_a_monorepo_is_met: claude);
fn a_package_in_a_monorepo_is_met(host: Host) {
    let files = project_files().into_iter();
    let files = files.map(|(path, text)| (format!("packages/add/{path}"), text));
    let stage = Stage::with_files(host, files.collect());
    stage.write("package.json", r#"{"scripts": {"test": "exit 1"}}"#);
    stage.commit();
    stage.install(&[]);
    let in_package = |step: &str| {
        step.replace(" src/", " packages/add/src/")
            .replace(" .goal/", " packages/add/.goal/")
    };
    stage.plays([FIX, VERIFY].map(|step| Step::from(&*in_package(step))));
    stage.prompt(&in_package(START));
    assert_eq!(stage.outcome(), "complete 1");
}

on_hosts!(a_folder_without_git_is_met: claude);
fn a_folder_without_git_is_met(host: Host) {
    let stage = Stage::with_files(host, project_files());
    stage.install(&[]);
    stage.plays([CLAIM, FIX, VERIFY, CLAIM]).prompt(START);
    assert_eq!(stage.outcome(), "complete 2");
}

on_hosts!(a_check_run_by_a_subagent_is_met: claude);
fn a_check_run_by_a_subagent_is_met(host: Host) {
    let stage = Stage::ready(host);
    let subagent = ["$ sleep 2", VERIFY, "It passes."];
    stage.model.script().subagent = subagent.map(Step::from).into();
    let task = json!({"description": "Check", "prompt": "Run the checks.", "subagent_type": "general-purpose"});
    stage.plays([FIX.into(), Step::Call("Agent", task), "Waiting.".into()]);
    stage.prompt(START);
    assert!(stage.model.script().subagent.is_empty());
    assert_eq!(stage.outcome(), "complete 1");
}

on_hosts!(a_dev_server_does_not_excuse_a_false_claim: claude);
fn a_dev_server_does_not_excuse_a_false_claim(host: Host) {
    let stage = Stage::ready(host);
    // A headless run waits for its background tasks, so this one ends with the goal.
    let server = "until test -e .goal/done; do sleep 0.2; done";
    stage.write("dev.sh", server);
    let server = json!({"command": "sh dev.sh", "run_in_background": true});
    stage.plays([Step::Call("Bash", server)]);
    stage.plays([CLAIM, FIX, VERIFY, CLAIM]).prompt(START);
    assert_eq!(stage.outcome(), "complete 2");
}

on_hosts!(a_running_workflow_is_waited_for: claude);
fn a_running_workflow_is_waited_for(host: Host) {
    let stage = Stage::ready(host);
    stage.model.script().subagent = ["$ sleep 2", FIX, VERIFY, "It passes."]
        .map(Step::from)
        .into();
    let script =
        "export const meta = {name: 'fix', description: 'Fix', phases: []}\nawait agent('Fix it.')";
    stage.plays([
        Step::Call("Workflow", json!({"script": script})),
        "Waiting.".into(),
    ]);
    stage.prompt(START);
    assert_eq!(stage.outcome(), "complete 1");
}

on_hosts!(a_verify_under_a_monitor_is_waited_for_and_counts: claude);
fn a_verify_under_a_monitor_is_waited_for_and_counts(host: Host) {
    let stage = Stage::ready(host);
    let slow = stage.read("package.json");
    stage.write("package.json", slow.replace("node", "sleep 2 && node"));
    let watch = json!({"description": "Verify", "timeout_ms": 60_000, "command": VERIFY[2..]});
    stage.plays([FIX.into(), Step::Call("Monitor", watch), "Waiting.".into()]);
    stage.prompt(START);
    assert_eq!(stage.outcome(), "complete 1");
}
