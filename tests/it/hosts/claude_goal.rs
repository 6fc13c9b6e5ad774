//! Claude Code's own `/goal`, the user's controls, and the life of a session.

use goalify::host::Host;
use serde_json::json;

use super::model::Step;
use super::setup::install_plugin;
use super::stage::{BRIEF, CLAIM, FIX, START, Stage, VERIFY};
use super::terminal::Terminal;

const READY: &str = "for shortcuts";
const TURN_OVER: &str = "s · done";

/// Holds the turn open until the test lets it go.
const HOLD: &str = "$ touch ~/held; until test -e ~/released; do sleep 0.1; done";

/// The `/goal` line for the brief, with Claude Code's judge set to give `ok` every time.
fn native_goal(stage: &Stage, ok: bool, impossible: bool) -> String {
    stage.model.script().judge = json!({"ok": ok, "impossible": impossible, "reason": "Scripted."});
    format!("/goal {}", stage.condition())
}

fn assert_met_on_turn_2_and_archived(stage: &Stage) {
    assert_eq!(stage.outcome(), "complete 2");
    assert!(stage.project.join(".goal/done/fix.md").exists());
    assert!(!stage.project.join(BRIEF).exists());
}

on_hosts!(a_false_claim_is_sent_back_whatever_the_judge_says: claude);
fn a_false_claim_is_sent_back_whatever_the_judge_says(host: Host) {
    for (ok, impossible) in [(true, false), (false, true), (false, false)] {
        let stage = Stage::ready(host);
        stage.plays([CLAIM, FIX, VERIFY, CLAIM]);
        stage.prompt(&native_goal(&stage, ok, impossible));
        assert_met_on_turn_2_and_archived(&stage);
        assert_eq!(stage.requests(), 4);
    }
}

on_hosts!(a_false_claim_is_sent_back_in_the_ui: claude);
fn a_false_claim_is_sent_back_in_the_ui(host: Host) {
    for (ok, impossible) in [(true, false), (false, true)] {
        let stage = Stage::ready(host);
        stage.plays([CLAIM, FIX, VERIFY, CLAIM]);
        let terminal = Terminal::open(&stage, READY);
        terminal.submit(&native_goal(&stage, ok, impossible), || {
            terminal.shows("Goal met in 2 turns")
        });
        assert_met_on_turn_2_and_archived(&stage);
    }
}

on_hosts!(a_failed_goal_ends_the_run_though_the_judge_says_not_met: claude);
fn a_failed_goal_ends_the_run_though_the_judge_says_not_met(host: Host) {
    let stage = Stage::ready(host);
    stage.plays(["$ ls", CLAIM, "$ ls src", CLAIM, "$ ls test", CLAIM]);
    stage.prompt(&native_goal(&stage, false, false));
    assert_eq!(stage.outcome(), "budget_limited 3");
    assert_eq!(stage.requests(), 6);
}

on_hosts!(pause_typed_mid_run_stops_the_loop_and_resume_continues_it: claude);
fn pause_typed_mid_run_stops_the_loop_and_resume_continues_it(host: Host) {
    for native in [false, true] {
        let stage = Stage::ready(host);
        stage.plays([HOLD, CLAIM, FIX, VERIFY, CLAIM]);
        let terminal = Terminal::open(&stage, READY);
        let start = native.then(|| native_goal(&stage, false, false));
        terminal.submit(start.as_deref().unwrap_or(START), || {
            stage.home.join("held").exists()
        });
        terminal.submit("goalify goal pause", || terminal.shows("Paused."));
        stage.write("../released", "");
        terminal.wait_for(TURN_OVER);
        assert_eq!(stage.outcome(), "paused 0");
        assert_eq!(stage.requests(), 2);

        terminal.submit("goalify goal resume", || {
            stage.outcome().starts_with("complete")
        });
    }
}

on_hosts!(a_goal_survives_compaction_and_resume: claude);
fn a_goal_survives_compaction_and_resume(host: Host) {
    let stage = Stage::ready(host);
    stage.plays([CLAIM, "$ ls"]);
    let cut_short = ["-p", "--max-turns", "2"];
    stage.run("claude", &cut_short, START).exits(1);
    assert_eq!(stage.outcome(), "active 1");
    let compacted = stage.plays(["A summary."]).resume("/compact");
    assert!(compacted.stdout.contains("compact_boundary"));

    stage.model.script().heard.clear();
    stage
        .plays(["$ ls src", CLAIM, FIX, VERIFY, CLAIM])
        .resume("Carry on.");
    assert!(stage.model.script().heard[0].contains(BRIEF));
    assert!(stage.outcome().starts_with("complete"));
}

on_hosts!(a_scheduled_prompt_cannot_pause_or_clear: claude);
fn a_scheduled_prompt_cannot_pause_or_clear(host: Host) {
    let stage = Stage::ready(host);
    let schedule =
        |prompt| Step::Call("CronCreate", json!({"cron": "0 3 1 6 *", "prompt": prompt}));
    let prompts = ["goalify goal pause", "goalify goal clear", "/goal clear"];
    stage.plays(prompts.map(schedule));
    stage.plays([
        schedule("Check the build."),
        Step::Call("CronList", json!({})),
    ]);
    let ran = stage.prompt(START);
    let mut results = ran.stdout.lines();
    let jobs = results.find(|line| line.contains(r#""jobs":"#)).unwrap();
    assert!(
        jobs.contains("Check the build.") && !jobs.contains("goal "),
        "{jobs}"
    );
    assert_eq!(stage.outcome(), "budget_limited 3");
}

on_hosts!(the_plugin_alone_enforces_a_goal: claude);
fn the_plugin_alone_enforces_a_goal(host: Host) {
    let stage = Stage::ready(host);
    stage.goalify(&["uninstall"]).exits(0);
    install_plugin(&stage);
    stage.plays([CLAIM, FIX, VERIFY, CLAIM]).prompt(START);
    assert_met_on_turn_2_and_archived(&stage);
}

on_hosts!(plugin_and_settings_count_a_stop_once: claude);
fn plugin_and_settings_count_a_stop_once(host: Host) {
    let stage = Stage::ready(host);
    install_plugin(&stage);
    stage.plays([CLAIM, FIX, VERIFY, CLAIM]).prompt(START);
    assert_met_on_turn_2_and_archived(&stage);
}
