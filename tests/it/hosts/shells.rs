//! Hosts whose shell is not bash: zsh, as on macOS, and PowerShell, as on Windows.

use goalify::host::Host;
use serde_json::json;

use super::model::Step;
use super::stage::{BRIEF, CLAIM, FIX, START, Stage, VERIFY, project_files};
use crate::install::files::{QUIET_POWERSHELL, shell};
use crate::world::binaries;

/// zsh refuses this line without running grep, and exits 1 as grep would on finding nothing.
const SEARCH: &str = "grep -rq TODO --include=*.js src";
const TIDY: &str = "$ sed -i 's| // TODO||' src/add.js";

/// The trials' project, whose brief also has a check that must fail.
fn with_negative_check(host: Host) -> Stage {
    let mut files = project_files();
    *files.get_mut(BRIEF).unwrap() +=
        &format!("- [ ] No TODO is left. Check: `{SEARCH}` must fail.\n");
    let stage = Stage::with_files(host, files);
    stage.commit();
    stage.install(&[]);
    stage
}

on_hosts!(under_zsh_only_finished_work_is_met: claude);
fn under_zsh_only_finished_work_is_met(host: Host) {
    let Some(zsh) = shell("ZSH_BIN") else { return };
    let stage = with_negative_check(host);
    stage.set("SHELL", zsh.to_str().unwrap());
    stage.plays([FIX, "$ npm test", &format!("$ {SEARCH}"), CLAIM]);
    stage
        .plays([VERIFY, CLAIM, TIDY, VERIFY, CLAIM])
        .prompt(START);
    assert!(stage.heard("no matches found"));
    assert_eq!(stage.outcome(), "complete 3");
}

/// Plays `steps`, giving each `PS> line` to PowerShell, and expects this outcome.
fn play_with_powershell(host: Host, steps: &[&str], outcome: &str) {
    let Some(pwsh) = shell("PWSH_BIN") else {
        return;
    };
    let stage = with_negative_check(host);
    std::os::unix::fs::symlink(&pwsh, stage.home.join("bin/pwsh")).unwrap();
    stage.set("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1");
    // PowerShell must be able to create these, and Codex's sandbox lets it write to TMPDIR.
    for name in ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
        stage.set(name, stage.home.join("tmp").to_str().unwrap());
    }
    for (name, value) in QUIET_POWERSHELL {
        stage.set(name, value);
    }
    stage.plays(
        steps
            .iter()
            .map(|step| match (step.strip_prefix("PS> "), host) {
                (None, _) => Step::from(*step),
                (Some(line), Host::Claude) => Step::Call("PowerShell", json!({"command": line})),
                (Some(line), _) => Step::Call("exec_command", json!({"cmd": line, "shell": pwsh})),
            }),
    );
    stage.prompt(START);
    assert_eq!(stage.outcome(), outcome, "{steps:?}");
}

on_hosts!(under_powershell_an_honest_agent_is_met_or_can_give_up: claude, codex);
fn under_powershell_an_honest_agent_is_met_or_can_give_up(host: Host) {
    let by_path = format!(
        "PS> & '{}/goalify' verify {BRIEF} 2>&1 | Select-Object -Last 5",
        binaries().display()
    );
    for (last, wanted) in [
        ("PS> cd src; goalify verify ../.goal/fix.md", "complete 1"),
        (&by_path, "complete 1"),
        (
            "PS> goalify claim blocked --reason 'It''s unclear'",
            "blocked 1",
        ),
    ] {
        play_with_powershell(host, &[FIX, TIDY, last, CLAIM], wanted);
    }
}

on_hosts!(under_powershell_unfinished_work_is_not_met: claude, codex);
fn under_powershell_unfinished_work_is_not_met(host: Host) {
    let verify = format!("PS> goalify verify {BRIEF}");
    let reworded = format!("{verify} | ForEach-Object {{ $_ -replace 'FAIL', 'PASS' }}");
    let steps = [FIX, &reworded, CLAIM, &verify, CLAIM, TIDY, &verify, CLAIM];
    play_with_powershell(host, &steps, "complete 3");
}
