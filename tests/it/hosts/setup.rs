//! What install and doctor say, held against what the hosts do.

use goalify::host::Host;
use serde_json::json;

use super::drivers::codex::{AppServer, CONFIG};
use super::model::Step;
use super::stage::{CLAIM, FIX, START, Stage, VERIFY, project_files};
use super::terminal::Terminal;
use crate::doctor::finding;
use crate::install::{copy_binaries, snapshot};
use crate::world::{Ran, repository};

fn doctor(stage: &Stage) -> Ran {
    stage.run("goalify", &["doctor", "--json", "--host", stage.name()], "")
}

/// A line from the middle of the skill, which the model sees only once the skill is loaded.
fn skill_body() -> String {
    let skill = std::fs::read_to_string(repository("skill/goalify/SKILL.md")).unwrap();
    let (_, body) = goalify::text::front_matter::split(&skill);
    let plain = body.lines().filter(|line| !line.contains(['$', '<', '&']));
    plain.max_by_key(|line| line.len()).unwrap().into()
}

/// Installs from a folder with an awkward name, then swaps the hook for one that logs its events.
fn with_logging_hook(host: Host) -> Stage {
    let stage = Stage::with_files(host, project_files());
    let folder = stage.home.join("it's \"my\" $HOME");
    let mut install = stage.commit().command(copy_binaries(&folder));
    install.args(["install", "--host", stage.name()]);
    Ran::from(install.output().unwrap()).exits(0);
    let logger = "#!/bin/sh\ngrep -o '\"hook_event_name\":\"[A-Za-z]*' | cut -c20- >> ~/events\n";
    stage.write(folder.join("goal-hook"), logger);
    stage.write("../events", "");
    stage.driver.approve_hooks(&stage);
    stage
}

on_hosts!(the_skill_reaches_the_model: claude, codex, gemini, copilot, opencode);
fn the_skill_reaches_the_model(host: Host) {
    let stage = Stage::ready(host);
    let prompt = match host {
        Host::Claude => "/goalify tidy up",
        Host::Codex => "$goalify tidy up",
        Host::Copilot | Host::OpenCode => {
            let key = if host == Host::Copilot {
                "skill"
            } else {
                "name"
            };
            stage.plays([Step::Call("skill", json!({key: "goalify"}))]);
            "goalify this: tidy up"
        }
        Host::Gemini => {
            stage.plays([Step::Call("activate_skill", json!({"name": "goalify"}))]);
            "goalify this: tidy up"
        }
    };
    stage.prompt(prompt);
    assert!(stage.heard(&skill_body()));
}

on_hosts!(every_event_fires_and_a_removed_hook_blocks_nothing: claude, codex, gemini, copilot);
fn every_event_fires_and_a_removed_hook_blocks_nothing(host: Host) {
    let stage = with_logging_hook(host);
    stage.plays(["$ true", "Bye."]).prompt("Go.");
    let events = goalify::setup::of(host)
        .subscriptions()
        .iter()
        .map(|to| to.event);
    let fired = stage.read("../events");
    assert!(fired.lines().eq(events), "{fired}");

    stage.bash("rm -r ~/it*").exits(0);
    stage.plays(["$ echo ran-$((1+1))", "Bye."]).prompt("Go.");
    assert!(stage.heard("ran-2"));
    assert_eq!(stage.requests(), 4);
    assert!(finding(&doctor(&stage).exits(1).json(), "hook").contains("cannot be found"));
}

on_hosts!(doctor_knows_when_hooks_are_off: claude, codex, gemini, copilot, opencode);
fn doctor_knows_when_hooks_are_off(host: Host) {
    let stage = with_logging_hook(host);
    let before = snapshot(&stage);
    let report = doctor(&stage).exits(0).json();
    assert!(snapshot(&stage) == before, "doctor changed a file");
    let tested = format!("ok: {}", goalify::setup::of(host).tested_version());
    assert!(finding(&report, "version").starts_with(&tested));

    let cause = stage.driver.switch_hooks_off(&stage);
    assert!(doctor(&stage).exits(1).stdout.contains(cause));
    stage.prompt("Go.");
    assert_eq!(stage.read("../events"), "");
}

on_hosts!(doctor_and_codex_agree_on_hook_trust: codex);
fn doctor_and_codex_agree_on_hook_trust(host: Host) {
    let stage = Stage::with_files(host, project_files());
    let hooks = "../.codex/hooks.json";
    let theirs = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}});
    stage.write(hooks, theirs.to_string());
    stage.goalify(&["install", "--host", "codex"]).exits(0);
    let agree = |codex_says: &str, doctor_says: &str| {
        let listed = AppServer::start(&stage).hooks(&stage);
        let is_our_stop = |key: &str| key.ends_with(":stop:1:0");
        let mut stops = listed.iter();
        let stop = stops.find(|hook| is_our_stop(hook["key"].as_str().unwrap()));
        let status = stop.map_or("unlisted", |stop| match stop["enabled"].as_bool() {
            Some(true) => stop["trustStatus"].as_str().unwrap(),
            _ => "disabled",
        });
        assert_eq!(status, codex_says);
        let report = doctor(&stage).exits(i32::from(status != "trusted"));
        assert!(report.stdout.contains(doctor_says), "{}", report.stdout);
    };
    agree("untrusted", "is not trusted");
    stage.driver.approve_hooks(&stage);
    agree("trusted", "you have trusted");

    let (definitions, approved) = (stage.read(hooks), stage.read(CONFIG));
    stage.write(hooks, definitions.replace(": 30", ": 31"));
    agree("modified", "has changed");
    stage.write(hooks, definitions);
    let disabled = approved.replace("trusted_hash", "enabled = false\ntrusted_hash");
    stage.write(CONFIG, disabled);
    agree("disabled", "switched off");
    stage.write(CONFIG, format!("{approved}[features]\nhooks = false\n"));
    agree("unlisted", "features.hooks");
}

on_hosts!(codex_ignores_the_hooks_of_an_untrusted_project: codex);
fn codex_ignores_the_hooks_of_an_untrusted_project(host: Host) {
    let stage = Stage::with_files(host, project_files());
    stage.commit();
    stage.install(&["--project"]);
    doctor(&stage).exits(0);
    let config = stage.read(CONFIG).replace("trust_level = 'trusted'", "");
    stage.write(CONFIG, config);
    assert!(AppServer::start(&stage).hooks(&stage).is_empty());
    assert!(finding(&doctor(&stage).exits(1).json(), "workspace_trust").contains("ignored"));
}

/// Installs the plugin from a copy of the repository's manifests and skill.
pub fn install_plugin(stage: &Stage) {
    let copy = format!(
        "mkdir ~/source; cd {:?}; cp -r .claude-plugin skill README.md LICENSE ~/source",
        repository("")
    );
    stage.bash(&copy).exits(0);
    for command in [
        "plugin validate --strict ../source",
        "plugin validate --strict ../source/skill/.claude-plugin/plugin.json",
        "plugin marketplace add ../source",
        "plugin install goalify@goalify",
    ] {
        let args: Vec<&str> = command.split(' ').collect();
        stage.run("claude", &args, "").exits(0);
    }
}

on_hosts!(the_plugin_is_valid_and_brings_the_skill: claude);
fn the_plugin_is_valid_and_brings_the_skill(host: Host) {
    let stage = Stage::with_files(host, project_files());
    install_plugin(&stage);
    let report = doctor(&stage).exits(0).json();
    assert_eq!(finding(&report, "hook"), "ok: installed as a plugin");
    // The host copies the plugin's whole folder, which in a clone must not hold the build output.
    let copied = stage.bash("find ~/.claude/plugins/cache -type f").stdout;
    assert!(
        copied.contains("SKILL.md") && !copied.contains("README.md"),
        "{copied}"
    );
    let ran = stage.prompt("/goalify tidy up");
    assert!(ran.stdout.contains("SessionStart:startup"));
    assert!(stage.heard(&skill_body()));
}

on_hosts!(user_and_project_hooks_count_a_stop_once: claude, codex, gemini, copilot, opencode);
fn user_and_project_hooks_count_a_stop_once(host: Host) {
    let stage = Stage::with_files(host, project_files());
    stage.commit();
    stage.goalify(&["install", "--host", stage.name()]).exits(0);
    stage.install(&["--project"]);
    stage.plays([CLAIM, FIX, VERIFY, CLAIM]).prompt(START);
    assert_eq!(stage.outcome(), "complete 2");
}

on_hosts!(the_interface_enforces_a_goal_and_shows_the_verdict: copilot, opencode);
fn the_interface_enforces_a_goal_and_shows_the_verdict(host: Host) {
    let stage = Stage::ready(host);
    stage.plays([CLAIM, FIX, VERIFY, CLAIM]);
    let ready = if host == Host::Copilot {
        "commands"
    } else {
        "Ask anything"
    };
    let terminal = Terminal::open(&stage, ready);
    terminal.submit(START, || stage.requests() > 0);
    terminal.wait_for("Goal met");
    terminal.submit("Thanks", || stage.heard("Thanks"));
    assert_eq!(stage.requests(), 5);
    assert_eq!(stage.outcome(), "complete 2");
}
