//! `goalify doctor`, on settings files alone. `hosts/setup.rs` holds it against the real hosts.

use serde_json::{Value, json};

use crate::install::{copy_binaries, snapshot};
use crate::world::{Ran, World, binaries};

/// A world with goalify installed in `host`, and a stand-in for the host that tells its version.
fn installed(host: &str) -> World {
    let world = World::default();
    let stand_in = format!(
        "mkdir ~/bin; cd ~/bin; echo '#!/bin/sh\necho x 9.0.1' >{host}; chmod +x *; ln -s $BASH ."
    );
    world.bash(&stand_in).exits(0);
    world.goalify(&["install", "--host", host]).exits(0);
    world
}

/// With only the stand-in, bash and our own programs on PATH.
fn doctor(world: &World, args: &[&str]) -> Ran {
    let path = std::env::join_paths([&world.home.join("bin"), binaries()]).unwrap();
    let mut command = world.command(binaries().join("goalify"));
    let output = command.env("PATH", path).arg("doctor").args(args).output();
    output.unwrap().into()
}

/// `STATUS: DETAIL` for a topic, in the JSON of a doctor that looked at one host.
pub fn finding(report: &Value, topic: &str) -> String {
    let mut checks = report["hosts"][0]["checks"].as_array().unwrap().iter();
    let check = checks.find(|check| check["topic"] == topic).unwrap();
    assert_eq!(check["status"] == "ok", check["fix"].is_null());
    format!("{}: {}", check["status"], check["detail"]).replace('"', "")
}

#[track_caller]
fn assert_finds(world: &World, topic: &str, status: &str, words: &str) {
    let found = finding(&doctor(world, &["--json"]).json(), topic);
    assert!(
        found.starts_with(status) && found.contains(words),
        "{found}"
    );
}

#[test]
fn a_config_that_keeps_goals_from_starting_is_a_problem() {
    let world = installed("claude");
    doctor(&world, &[]).exits(0);
    world.write("../.goalify/config.toml", "[hook]\nbudgte = 3");
    doctor(&world, &[]).exits(1);
    assert_finds(
        &world,
        "settings",
        "problem",
        "line 2: unknown field `budgte`",
    );
}

#[test]
fn the_report_names_each_fix_and_changes_nothing() {
    let world = installed("codex");
    let before = snapshot(&world);
    let shown = doctor(&world, &[]).exits(1).stdout;
    let shown = shown.replace(world.home.to_str().unwrap(), "~");
    insta::assert_snapshot!(shown.replace(binaries().to_str().unwrap(), "BIN"), @"
    Codex
      ok       version        9.0.1 at ~/bin/codex
      ok       programs       goalify is BIN/goalify
      ok       skill          installed in ~/.agents/skills/goalify
      ok       hook           installed in ~/.codex/hooks.json
      ok       hooks allowed  no setting turns hooks off
      problem  hook trust     goal-hook is not trusted, so Codex silently skips it for SessionStart, UserPromptSubmit, PreToolUse, Stop
                              fix: start `codex`, open /hooks, and trust and enable each goal-hook entry
      warning  folder trust   ~/acme is not trusted, so `codex exec` cannot write there without --sandbox
                              fix: start `codex` there once and trust the folder
      ok       permissions    no rule singles out `goalify verify`
      cannot see: policy from a server or a macOS profile; profiles and flags; the PATH that Codex's daemon was started with

    1 problem.
    ");
    assert_eq!(snapshot(&world), before);
}

#[test]
fn a_warning_is_not_a_failure() {
    let world = installed("claude");
    assert_finds(&world, "workspace_trust", "warning", "not trusted");
    assert_eq!(doctor(&world, &["--json"]).exits(0).json()["ok"], true);
    let other = doctor(&world, &["--json", "--host", "gemini"])
        .exits(1)
        .json();
    assert_eq!(
        finding(&other, "hook"),
        "problem: goal-hook is not installed"
    );
}

#[test]
fn an_old_host_is_pointed_out() {
    let world = installed("claude");
    world.write("../bin/claude", "#!/bin/sh\necho '2.1.99 (Claude Code)'");
    assert_finds(&world, "version", "warning", "2.1.99 is older");
}

#[test]
fn the_nearest_settings_file_decides_whether_hooks_run() {
    let world = installed("claude");
    world.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
    assert_finds(&world, "hooks_allowed", "problem", "acme/.claude/settings");
    world.write(
        ".claude/settings.local.json",
        r#"{"disableAllHooks": false}"#,
    );
    assert_finds(&world, "hooks_allowed", "ok", "");
    world.write(".claude/settings.local.json", "{");
    assert_finds(&world, "settings", "problem", "not valid JSON");
}

#[test]
fn trust_is_inherited_but_not_into_a_repository() {
    let world = installed("claude");
    let home = world.home.to_str().unwrap();
    let state = json!({"projects": {home: {"hasTrustDialogAccepted": true}}});
    world.write("../.claude.json", state.to_string());
    assert_finds(&world, "workspace_trust", "ok", "");
    world.bash("git init -q").exits(0);
    assert_finds(&world, "workspace_trust", "warning", "");
}

#[test]
fn the_nearest_of_geminis_trust_rules_decides() {
    let world = installed("gemini");
    let home = world.home.to_str().unwrap();
    let mut rules = json!({format!("{home}/b"): "TRUST_PARENT"});
    world.write("../.gemini/trustedFolders.json", rules.to_string());
    assert_finds(&world, "workspace_trust", "ok", "");
    rules[format!("{home}/acme")] = "DO_NOT_TRUST".into();
    world.write("../.gemini/trustedFolders.json", rules.to_string());
    assert_finds(&world, "workspace_trust", "problem", "");
}

#[test]
fn a_damaged_hook_is_found_and_install_mends_it() {
    let file = "../.gemini/settings.json";
    for (from, to, words) in [
        ("30000", "600", "too short"),
        ("AfterAgent", "AfterModel", "not run for AfterAgent"),
        ("/goal-hook", "/gone/goal-hook", "cannot be found"),
    ] {
        let world = installed("gemini");
        world.write(file, world.read(file).replace(from, to));
        assert_finds(&world, "hook", "problem", words);
        world.goalify(&["install", "--host", "gemini"]).exits(0);
        assert_finds(&world, "hook", "ok", "");
    }
}

#[test]
fn a_byte_order_mark_that_hides_the_hooks_is_found_and_install_drops_it() {
    let (world, file) = (installed("codex"), "../.codex/hooks.json");
    world.write(file, format!("\u{feff}{}", world.read(file)));
    assert_finds(&world, "settings", "problem", "byte order mark");
    world.goalify(&["install", "--host", "codex"]).exits(0);
    assert_finds(&world, "hook", "ok", "");
}

#[test]
fn goalify_must_be_on_the_agents_path() {
    let world = installed("claude");
    let mut command = world.command(copy_binaries(&world.home.join("elsewhere")));
    command.env("PATH", world.home.join("bin"));
    let ran = Ran::from(command.args(["doctor", "--json"]).output().unwrap());
    assert!(finding(&ran.exits(1).json(), "programs").starts_with("problem"));
}

#[test]
fn a_standing_permission_for_verify_is_a_warning() {
    let cases = [
        (
            "claude",
            ".claude/settings.local.json",
            r#"{"permissions": {"allow": ["Bash(goalify verify:*)"]}}"#,
        ),
        (
            "codex",
            "../.codex/rules/default.rules",
            r#"prefix_rule(pattern=["goalify", "verify"], decision="allow")"#,
        ),
        (
            "gemini",
            ".gemini/settings.json",
            r#"{"tools": {"allowed": ["run_shell_command(goalify)"]}}"#,
        ),
        (
            "gemini",
            "../.gemini/policies/auto-saved.toml",
            "[[rule]]\ncommandPrefix = ['goalify']\ndecision = 'allow'",
        ),
    ];
    for (host, file, rule) in cases {
        let world = installed(host);
        world.write(file, rule);
        assert_finds(&world, "permissions", "warning", "whatever a brief says");
        world.write(file, rule.replace("allow", "deny"));
        assert_finds(&world, "permissions", "ok", "");
    }
}

#[test]
fn the_condition_comes_with_the_closed_gates_of_the_hosts_in_use() {
    let world = installed("claude");
    world.write("a.md", "## Definition of done\n\n- [ ] `true` passes\n");
    world.write("../.gemini/settings.json", "{}");
    world.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
    let warnings = world.goalify(&["a.md", "--json"]).exits(0).json()["warnings"].to_string();
    assert!(
        warnings.contains("Claude Code: disableAllHooks"),
        "{warnings}"
    );
    assert!(!warnings.contains("Gemini"), "{warnings}");
}

#[test]
fn copilot_needs_a_trusted_folder_only_for_a_projects_hooks() {
    let world = installed("copilot");
    doctor(&world, &[]).exits(0);
    world.goalify(&["uninstall"]).exits(0);
    world
        .goalify(&["install", "--project", "--host", "copilot"])
        .exits(0);
    assert_finds(&world, "workspace_trust", "problem", "hooks are ignored");
    let config = format!("// Managed.\n{}", json!({"trustedFolders": [world.home]}));
    world.write("../.copilot/config.json", config);
    assert_finds(&world, "workspace_trust", "ok", "");
}

#[test]
fn opencodes_plugin_is_checked() {
    let (world, file) = (
        installed("opencode"),
        "../.config/opencode/plugins/goalify.js",
    );
    assert_finds(&world, "hook", "ok", "goalify.js");
    world.write(file, world.read(file).replace("30_000", "1"));
    assert_finds(&world, "hook", "warning", "not the plugin of this version");
    world.write(
        file,
        world.read(file).replace("/goal-hook", "/gone/goal-hook"),
    );
    assert_finds(&world, "hook", "problem", "cannot be found");
}

#[test]
fn under_an_agent_with_no_hook_it_says_that_nothing_is_enforced() {
    let world = installed("claude");
    world.write("a.md", "## Definition of done\n\n- [ ] `true` passes\n");
    for command in ["doctor --host claude", "a.md"] {
        let ran = world.bash(&format!("CURSOR_AGENT=1 goalify {command}"));
        assert_eq!(ran.code, i32::from(command != "a.md"));
        let shown = ran.stdout + &ran.stderr;
        for words in [
            "Cursor, so nothing is enforced",
            "--agent CMD",
            "--base REF",
        ] {
            assert!(shown.contains(words), "{shown}");
        }
    }
    let ran = world
        .bash("mkdir -p ~/.config/opencode; OPENCODE=1 goalify a.md")
        .exits(0);
    assert!(
        ran.stderr.contains("OpenCode: goal-hook is not installed"),
        "{}",
        ran.stderr
    );
}
