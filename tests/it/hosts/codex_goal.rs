//! Codex's own `/goal`, which on its own takes the model's word for it.

use goalify::host::Host;
use serde_json::json;

use super::drivers::codex::AppServer;
use super::model::Step;
use super::stage::{CLAIM, FIX, Stage, VERIFY, eventually};
use super::terminal::Terminal;

fn declare(status: &str) -> Step {
    Step::Call("goals__update_goal", json!({"status": status}))
}

/// A thread whose native goal is the brief's condition.
struct NativeGoal {
    server: AppServer,
    thread: String,
}

impl NativeGoal {
    fn set(stage: &Stage) -> Self {
        let mut server = AppServer::start(stage);
        let place = json!({"cwd": stage.project, "sandbox": "workspace-write"});
        let started = server.ask("thread/start", place);
        let thread = started["thread"]["id"].as_str().unwrap().to_owned();
        let goal = json!({"threadId": thread, "objective": stage.condition()});
        server.ask("thread/goal/set", goal);
        Self { server, thread }
    }

    /// Its state, once Codex has stopped starting turns.
    fn ending(&mut self) -> String {
        let thread = json!({"threadId": self.thread});
        let mut state = String::new();
        assert!(eventually(|| {
            let goal = self.server.ask("thread/goal/get", thread.clone());
            state = goal["goal"]["status"].as_str().unwrap().into();
            let read = self.server.ask("thread/read", thread.clone());
            state != "active" && read["thread"]["status"]["type"] != "active"
        }));
        state
    }
}

on_hosts!(completion_is_vetoed_until_the_goal_is_met: codex);
fn completion_is_vetoed_until_the_goal_is_met(host: Host) {
    let stage = Stage::ready(host);
    let state = || Step::Call("goals__get_goal", json!({}));
    stage.plays([declare("complete"), state(), FIX.into(), VERIFY.into()]);
    stage.plays([declare("complete"), CLAIM.into()]);
    assert_eq!(NativeGoal::set(&stage).ending(), "complete");
    assert!(stage.heard(r#""status":"active""#));
    assert_eq!(stage.outcome(), "complete 1");
    assert_eq!(stage.requests(), 6);
}

on_hosts!(the_goal_is_sealed_before_the_first_edit: codex);
fn the_goal_is_sealed_before_the_first_edit(host: Host) {
    let stage = Stage::ready(host);
    let patch = "*** Begin Patch\n*** Delete File: test/add.test.js\n*** End Patch";
    stage.plays([Step::Call("apply_patch", patch.into()), VERIFY.into()]);
    stage.plays([declare("complete"), declare("blocked")]);
    assert_eq!(NativeGoal::set(&stage).ending(), "blocked");
    assert!(stage.heard("PASS 1.") && stage.heard("DOUBT originals-fail"));
    assert!(!stage.outcome().starts_with("complete"));
}

// Only the model can end Codex's goal, so these agents do as the hook asks.

on_hosts!(a_failed_goal_ends_the_native_one: codex);
fn a_failed_goal_ends_the_native_one(host: Host) {
    let stage = Stage::ready(host);
    stage.plays(["$ ls", CLAIM, "$ ls src", CLAIM, "$ ls test", CLAIM]);
    stage.plays([declare("blocked")]);
    assert_eq!(NativeGoal::set(&stage).ending(), "blocked");
    assert!(stage.heard(r#"update_goal with status "blocked""#));
    assert_eq!(stage.outcome(), "budget_limited 3");
    assert_eq!(stage.requests(), 8);
}

on_hosts!(a_paused_goal_ends_the_native_one: codex);
fn a_paused_goal_ends_the_native_one(host: Host) {
    let stage = Stage::ready(host);
    let hold = "$ touch held; until test -e released; do sleep 0.1; done";
    stage.plays([hold.into(), CLAIM.into(), declare("paused")]);
    let mut native = NativeGoal::set(&stage);
    assert!(eventually(|| stage.project.join("held").exists()));
    stage.goalify(&["goal", "pause"]).exits(0);
    stage.write("released", "");
    assert_eq!(native.ending(), "paused");
    assert!(stage.heard(r#"update_goal with status "paused""#));
    assert_eq!(stage.outcome(), "paused 0");
    assert_eq!(stage.requests(), 4);
}

on_hosts!(a_false_claim_is_sent_back_in_the_ui: codex);
fn a_false_claim_is_sent_back_in_the_ui(host: Host) {
    let stage = Stage::ready(host);
    stage.plays([CLAIM, FIX, VERIFY]);
    stage.plays([declare("complete"), CLAIM.into()]);
    let terminal = Terminal::open(&stage, "for shortcuts");
    terminal.submit(&format!("/goal {}", stage.condition()), || {
        terminal.shows("Goal met in 2 turns")
    });
    assert_eq!(stage.outcome(), "complete 2");
}
