//! What is particular to OpenCode and its plugin.

use goalify::host::Host;

use super::run::run;
use super::stage::{CLAIM, FIX, START, Stage, VERIFY};

const PLUGIN: &str = "../.config/opencode/plugins/goalify.js";

/// The feedback reaches the host only after its loop has ended.
fn always_losing_the_race(host: Host) -> Stage {
    let stage = Stage::ready(host);
    let (plugin, send) = (stage.read(PLUGIN), "await client.session.prompt(");
    assert!(plugin.contains(send));
    stage.write(
        PLUGIN,
        plugin.replace(send, &format!("await new Promise(() => {{}}); {send}")),
    );
    stage
}

on_hosts!(a_lost_race_is_not_met_and_run_recovers: opencode);
fn a_lost_race_is_not_met_and_run_recovers(host: Host) {
    let stage = always_losing_the_race(host);
    assert!(stage.prompt(START).stderr.contains("not met"));
    assert_eq!(stage.outcome(), "active 1");
    // The stop after a relayed answer is not judged.
    stage.resume("goalify goal status");
    assert_eq!(
        (stage.outcome().as_str(), stage.requests()),
        ("active 1", 2)
    );

    let stage = always_losing_the_race(host);
    run(stage.plays([CLAIM, FIX, VERIFY, CLAIM]), &[]).exits(0);
    assert_eq!(stage.outcome(), "complete 2");
}

on_hosts!(a_goal_can_be_an_argument: opencode);
fn a_goal_can_be_an_argument(host: Host) {
    let stage = Stage::ready(host);
    stage.plays([FIX, VERIFY, CLAIM]);
    stage.run("opencode", &["run", START], "").exits(0);
    assert_eq!(stage.outcome(), "complete 1");
}

on_hosts!(no_goal_leaves_no_trace_and_a_missing_hook_blocks_nothing: opencode);
fn no_goal_leaves_no_trace_and_a_missing_hook_blocks_nothing(host: Host) {
    let stage = Stage::ready(host);
    stage.plays(["$ true", "Bye."]).prompt("Go.");
    assert!(!stage.home.join(".goalify/sessions").exists());

    stage.write(
        PLUGIN,
        stage
            .read(PLUGIN)
            .replacen("/goal-hook", "/gone/goal-hook", 1),
    );
    let ran = stage.plays(["$ echo ran-$((1+1))", "Bye."]).prompt("Go.");
    assert!(stage.heard("ran-2") && ran.stderr.contains("not enforced"));
}
