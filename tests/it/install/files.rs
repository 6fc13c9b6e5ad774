//! Files of goalify's own, hook lines for any shell, and writes that fail.

use std::path::{Path, PathBuf};

use goalify::setup::path_from_env;
use serde_json::json;

#[cfg(target_os = "linux")]
use super::CLAUDE;
#[cfg(unix)]
use super::CODEX;
use super::{OPENCODE, goalify, parsed, snapshot};
use crate::world::{Ran, World, binaries, skip};

pub const QUIET_POWERSHELL: [(&str, &str); 3] = [
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
    ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
    ("POWERSHELL_UPDATECHECK", "Off"),
];

pub fn shell(variable: &str) -> Option<PathBuf> {
    let found = path_from_env(variable);
    if found.is_none() {
        skip(&format!("{variable} is not set"));
    }
    found
}

#[test]
fn the_files_of_copilot_and_opencode_come_and_go_without_a_trace() {
    for (scope, files) in [
        ("", ["../.copilot/hooks/goalify.json", OPENCODE]),
        (
            " --project",
            [".github/hooks/goalify.json", ".opencode/plugins/goalify.js"],
        ),
    ] {
        let world = World::default();
        let before = snapshot(&world);
        let install = format!("install --json --host copilot --host opencode{scope}");
        goalify(&world, &install).exits(0);
        for file in files {
            let names_a_path = world.read(file).contains(binaries().to_str().unwrap());
            assert_eq!(names_a_path, scope.is_empty(), "{file}");
        }
        let again = goalify(&world, &install).exits(0).json();
        assert_eq!(again["hosts"][1]["hooks"]["outcome"], "up_to_date");
        let first = goalify(&world, &format!("uninstall --json --host copilot{scope}")).json();
        assert_eq!(first["hosts"][0]["skill"]["with"], "opencode");
        goalify(&world, &format!("uninstall{scope}")).exits(0);
        assert_eq!(snapshot(&world), before);
    }
}

#[test]
fn an_edited_plugin_is_kept_and_a_resaved_one_is_still_ours() {
    let world = World::default();
    goalify(&world, "install --host opencode").exits(0);
    let written = world.read(OPENCODE);
    let edited = written.replace("30_000", "60_000");
    world.write(OPENCODE, &edited);
    for command in ["install", "uninstall"] {
        let ran = goalify(&world, &format!("{command} --json --host opencode")).exits(0);
        assert_eq!(ran.json()["hosts"][0]["hooks"]["outcome"], "foreign");
        assert_eq!(world.read(OPENCODE), edited);
    }
    world.write(
        OPENCODE,
        format!("\u{feff}{}", written.replace('\n', "\r\n")),
    );
    goalify(&world, "uninstall").exits(0);
    assert!(!world.project.join(OPENCODE).exists());
}

#[test]
fn install_brings_an_older_entry_up_to_date_and_leaves_its_neighbour() {
    let world = World::default();
    let old = json!({"type": "command", "command": "command -v goal-hook >/dev/null && exec goal-hook --host claude; exit 0"});
    let theirs = json!({"type": "command", "command": "audit"});
    let hooks = json!({"Stop": [{"hooks": [old]}], "PreToolUse": [{"matcher": "Bash", "hooks": [old, theirs]}]});
    world.write(".claude/settings.json", json!({"hooks": hooks}).to_string());
    goalify(&world, "install --project --host claude").exits(0);
    let hooks = parsed(&world, ".claude/settings.json")["hooks"].take();
    assert_eq!(
        hooks["PreToolUse"][0],
        json!({"matcher": "Bash", "hooks": [theirs]})
    );
    assert!(
        hooks["PreToolUse"][1]["matcher"]
            .as_str()
            .unwrap()
            .contains("PowerShell")
    );
    assert_eq!(hooks["Stop"][0]["hooks"], hooks["PreToolUse"][1]["hooks"]);
    assert!(hooks["Stop"][1].is_null());
}

#[test]
fn a_projects_hook_line_runs_in_every_shell() {
    let world = World::default();
    goalify(&world, "install --project --host gemini").exits(0);
    let hooks = parsed(&world, ".gemini/settings.json")["hooks"].take();
    world.write(
        "bin/goal-hook",
        "#!/bin/sh\nread -r event; echo \"$* $event\"\n",
    );
    world.bash("chmod +x bin/goal-hook").exits(0);
    let others = ["ZSH_BIN", "PWSH_BIN"].map(shell).into_iter().flatten();
    for shell in others.chain(["/bin/sh".into(), "/bin/bash".into()]) {
        let run = |event: &str, path: &Path| -> Ran {
            let line = hooks[event][0]["hooks"][0]["command"].as_str().unwrap();
            let mut command = assert_cmd::Command::from_std(world.command(&shell));
            command
                .envs(QUIET_POWERSHELL)
                .env("PATH", path)
                .args(["-c", line]);
            command.write_stdin("é\n").output().unwrap().into()
        };
        let (with, without) = (world.project.join("bin"), Path::new("/nowhere"));
        assert_eq!(
            run("AfterAgent", &with).exits(0).stdout,
            "--host gemini é\n"
        );
        let quiet = run("AfterAgent", without).exits(0);
        assert_eq!(quiet.stdout + &quiet.stderr, "", "{shell:?}");
        let start = run("SessionStart", without).exits(1);
        assert_eq!(
            start.stderr,
            "goalify: goal-hook was not found, so goals are not enforced\n"
        );
    }
}

/// Settings of just under 32 KiB, so that adding the hooks crosses that limit on a file's size.
#[cfg(unix)]
fn nearly_too_large() -> String {
    json!({"note": "x".repeat(32 * 1024 - 100)}).to_string()
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_hard_linked_settings_whole() {
    let world = World::default();
    goalify(&world, "install --host gemini").exits(0);
    world.write(CODEX, nearly_too_large());
    let install =
        "ln ~/.codex/hooks.json twin; trap '' XFSZ; ulimit -f 32; goalify install --host codex";
    assert!(world.bash(install).exits(2).stderr.contains("hooks.json"));
    assert!(world.read("twin") == nearly_too_large());
}

#[cfg(target_os = "linux")]
#[test]
fn an_install_that_is_killed_while_writing_leaves_no_draft() {
    let world = World::default();
    world.write(CLAUDE, nearly_too_large());
    let killed = world.bash("ulimit -c 0 -f 32; goalify install --host claude; kill -l $?");
    assert_eq!(killed.stdout, "XFSZ\n");
    assert_eq!(world.bash("ls -A ~/.claude").stdout, "settings.json\n");
    assert!(world.read(CLAUDE) == nearly_too_large());
}
