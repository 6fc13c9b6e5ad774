//! `goalify run`.

use std::process::Stdio;

use goalify::host::Host;
use rustix::process::{Pid, Signal, kill_process};

use super::stage::{BRIEF, CLAIM, FIX, Stage, VERIFY, eventually};
use crate::world::Ran;

pub fn args<'a>(stage: &Stage, flags: &[&'a str]) -> Vec<&'a str> {
    let start = ["run", BRIEF, "--host", stage.name()];
    [&start, flags, &["--"], stage.driver.permissions()].concat()
}

pub fn run(stage: &Stage, flags: &[&str]) -> Ran {
    stage.run("goalify", &args(stage, flags), "")
}

on_hosts!(a_met_goal_exits_0: claude, codex, gemini, copilot, opencode);
fn a_met_goal_exits_0(host: Host) {
    let stage = Stage::ready(host);
    let ran = run(stage.plays([CLAIM, FIX, VERIFY, CLAIM]), &["--json"]).exits(0);
    assert_eq!(ran.json()["verdict"], "met");
    assert_eq!(stage.outcome(), "complete 2");
    for progress in [CLAIM, VERIFY] {
        assert!(ran.stderr.contains(progress), "{}", ran.stderr);
    }
    println!("{}", ran.stderr);
}

on_hosts!(a_blocked_goal_exits_3: claude, codex, gemini, copilot, opencode);
fn a_blocked_goal_exits_3(host: Host) {
    let stage = Stage::ready(host);
    stage.plays(["$ goalify claim blocked --reason 'No spec'", "Stuck."]);
    let ran = run(&stage, &[]).exits(3);
    assert!(ran.stdout.contains("No spec"), "{}", ran.stdout);
    assert_eq!(stage.outcome(), "blocked 1");
}

on_hosts!(a_spent_budget_exits_3: claude, codex, gemini, copilot, opencode);
fn a_spent_budget_exits_3(host: Host) {
    let stage = Stage::ready(host);
    stage.plays(["$ ls", CLAIM, "$ ls src", CLAIM]);
    run(&stage, &["--turns", "2"]).exits(3);
    assert_eq!(stage.outcome(), "budget_limited 2");
}

on_hosts!(with_hooks_off_it_stops_the_host_and_says_why: claude, codex, gemini, copilot, opencode);
fn with_hooks_off_it_stops_the_host_and_says_why(host: Host) {
    let stage = Stage::ready(host);
    let cause = stage.driver.switch_hooks_off(&stage);
    stage.plays(["$ sleep 8", "$ touch unchecked-work"]);
    let ran = run(&stage, &[]).exits(2);
    assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    assert!(!stage.project.join("unchecked-work").exists());
}

on_hosts!(an_earlier_goal_of_the_session_is_not_this_runs_verdict: claude);
fn an_earlier_goal_of_the_session_is_not_this_runs_verdict(host: Host) {
    let stage = Stage::ready(host);
    let brief = stage.read(BRIEF);
    run(stage.plays([FIX, VERIFY, CLAIM]), &[]).exits(0);
    stage.write(BRIEF, brief);
    stage.driver.switch_hooks_off(&stage);
    let resumed = [&args(&stage, &[])[..], &["--continue"]].concat();
    stage.run("goalify", &resumed, "").exits(2);
}

on_hosts!(a_host_that_ends_early_exits_1: claude);
fn a_host_that_ends_early_exits_1(host: Host) {
    let stage = Stage::ready(host);
    stage.plays(["$ ls", "$ ls src"]);
    let cut_short = [&args(&stage, &[])[..], &["--max-turns", "1"]].concat();
    stage.run("goalify", &cut_short, "").exits(1);
}

on_hosts!(an_odd_brief_name_reaches_the_hook: claude, codex, gemini, copilot, opencode);
fn an_odd_brief_name_reaches_the_hook(host: Host) {
    let stage = Stage::ready(host);
    let brief = ".goal/it's @src $HOME.md";
    stage.write(brief, stage.read(BRIEF));
    let mut args = args(stage.plays([FIX, "$ goalify verify .goal/it*", CLAIM]), &[]);
    args[1] = brief;
    stage.run("goalify", &args, "").exits(0);
}

on_hosts!(ctrl_c_ends_the_host_and_its_command: claude, codex, gemini, copilot, opencode);
fn ctrl_c_ends_the_host_and_its_command(host: Host) {
    let stage = Stage::ready(host);
    stage.plays(["$ touch started; sleep 600"]);
    let mut command = stage.hosted("goalify");
    command.args(args(&stage, &[])).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    assert!(eventually(|| stage.project.join("started").exists()));
    // This PID namespace holds only the test's own processes.
    let search =
        "grep -asqE 'slee[p].600|[-]-json|strea[m]-json|forma[t].json' /proc/[0-9]*/cmdline";
    let is_running = || stage.bash(search).code == 0;
    assert!(is_running());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(eventually(|| !is_running()));
}
