//! `goalify install` and `goalify uninstall`.

pub mod files;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::world::{Ran, World, binaries, repository};

const CLAUDE: &str = "../.claude/settings.json";
const CODEX: &str = "../.codex/hooks.json";
const GEMINI: &str = "../.gemini/settings.json";
const OPENCODE: &str = "../.config/opencode/plugins/goalify.js";
const SKILL: &str = "../.agents/skills/goalify/SKILL.md";
const HOSTS: [(&str, &str); 3] = [("claude", CLAUDE), ("codex", CODEX), ("gemini", GEMINI)];
const EVERY_HOST: &str = "--host claude --host codex --host gemini";

fn goalify(world: &World, line: &str) -> Ran {
    world.goalify(&line.split(' ').collect::<Vec<_>>())
}

fn parsed(world: &World, file: &str) -> Value {
    serde_json::from_str(&world.read(file)).unwrap()
}

/// Every file and folder under HOME, with each file's bytes.
pub fn snapshot(world: &World) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = walkdir::WalkDir::new(&world.home).into_iter();
    paths
        .map(|entry| entry.unwrap().into_path())
        .map(|path| (path.clone(), std::fs::read(path).ok()))
        .collect()
}

/// Copies both binaries into a new folder, and returns the `goalify` there.
pub fn copy_binaries(folder: &Path) -> PathBuf {
    std::fs::create_dir_all(folder).unwrap();
    // `cp`, since a file that this process holds open for writing cannot be run by its threads.
    let mut copy = std::process::Command::new("cp");
    copy.args(["goalify", "goal-hook"].map(|name| binaries().join(name)));
    assert!(copy.arg(folder).status().unwrap().success());
    folder.join("goalify")
}

#[test]
fn each_host_gets_its_events_and_its_unit_of_time() {
    let world = World::default();
    let ran = goalify(&world, &format!("install {EVERY_HOST}")).exits(0);
    assert!(ran.stdout.contains("/hooks"), "{}", ran.stdout);
    let summary = |file| -> Value {
        let events = parsed(&world, file)["hooks"].as_object().unwrap().clone();
        let brief = |group: &Value| json!([group["matcher"], group["hooks"][0]["timeout"]]);
        let events = events.into_iter();
        events.map(|(event, all)| (event, brief(&all[0]))).collect()
    };
    let mut expected = json!({
        "SessionStart": [null, 30], "UserPromptSubmit": [null, 30],
        "PreToolUse": [null, 30], "Stop": [null, 30],
    });
    assert_eq!(summary(CODEX), expected);
    expected["PreToolUse"][0] =
        "Bash|PowerShell|Monitor|CronCreate|ScheduleWakeup|SendMessage".into();
    assert_eq!(summary(CLAUDE), expected);
    let expected = json!({
        "SessionStart": [null, 30000], "BeforeAgent": [null, 30000],
        "BeforeTool": ["run_shell_command", 30000], "AfterAgent": [null, 30000],
    });
    assert_eq!(summary(GEMINI), expected);
    let stop = &parsed(&world, CLAUDE)["hooks"]["Stop"][0]["hooks"][0];
    assert_eq!(stop["command"], json!(binaries().join("goal-hook")));
    assert_eq!(stop["args"], json!(["--host", "claude"]));
}

#[test]
fn install_approves_and_permits_nothing() {
    let world = World::default();
    goalify(&world, &format!("install {EVERY_HOST}")).exits(0);
    for (_, file) in HOSTS {
        assert_eq!(parsed(&world, file).as_object().unwrap().len(), 1);
    }
    assert!(!world.home.join(".codex/config.toml").exists());
}

#[test]
fn install_then_uninstall_restores_every_byte() {
    let theirs = r#"{"type":"command","command":"notify && goal-hook --host claude"}"#;
    let originals = [
        String::new(),
        "\n".into(),
        "{}".into(),
        "{ }\n\n".into(),
        r#"{"hooks":{}}"#.into(),
        r#"{"hooks": {"Stop": [], "AfterAgent": [ ]}, "n": 1.10}"#.into(),
        format!(r#"{{"env":{{"É":"\u00e9"}},"hooks":{{"Stop":[{{"hooks":[{theirs}]}}]}}}}"#),
        "\u{feff}{\r\n\t\"model\": \"x\",\r\n\t\"hooks\": {\r\n\t}\r\n}\r\n".into(),
        "{\n    \"a\": [1, 2]\n\n}".into(),
    ];
    for original in originals {
        let world = World::default();
        for (_, file) in HOSTS {
            world.write(file, &original);
        }
        let before = snapshot(&world);
        goalify(&world, "install").exits(0);
        for (host, file) in HOSTS {
            assert!(world.read(file).contains(host));
        }
        goalify(&world, "uninstall").exits(0);
        assert_eq!(world.read(CLAUDE), original);
        assert_eq!(snapshot(&world), before, "{original}");
    }
}

#[test]
fn uninstall_removes_only_the_folders_that_install_made() {
    for scope in ["", " --project"] {
        let world = World::default();
        world.bash("mkdir -p .codex ~/.claude/skills").exits(0);
        let before = snapshot(&world);
        goalify(&world, &format!("install {EVERY_HOST}{scope}")).exits(0);
        for (host, _) in HOSTS {
            goalify(&world, &format!("uninstall --host {host}{scope}")).exits(0);
        }
        assert_eq!(snapshot(&world), before);
    }
}

#[test]
fn comments_survive_where_the_host_allows_them() {
    let world = World::default();
    let original = "// mine\n{\n  \"theme\": \"dark\" // why\n  /* more */\n}\n";
    world.write(GEMINI, original);
    goalify(&world, "install --host gemini").exits(0);
    assert!(world.read(GEMINI).contains("\"dark\", // why"));
    goalify(&world, "uninstall").exits(0);
    assert_eq!(world.read(GEMINI), original);
}

#[test]
fn a_second_install_and_a_dry_run_change_nothing() {
    let world = World::default();
    let empty = snapshot(&world);
    let dry = goalify(&world, "install --host codex --dry-run").exits(0);
    assert!(dry.stdout.contains("+    \"Stop\": ["), "{}", dry.stdout);
    assert!(dry.stdout.contains("SKILL.md ("), "{}", dry.stdout);
    assert!(dry.stdout.find("\"Stop\"") < dry.stdout.find("SKILL.md"));
    assert!(!dry.stdout.contains("name: goalify"));
    let whole = goalify(&world, "install --host codex --dry-run --json").json();
    assert!(whole["diff"].as_str().unwrap().contains("name: goalify"));
    assert_eq!(snapshot(&world), empty);

    goalify(&world, "install --host codex").exits(0);
    let installed = snapshot(&world);
    let again = goalify(&world, "install --host codex --json").exits(0);
    assert_eq!(again.json()["hosts"][0]["hooks"]["outcome"], "up_to_date");
    let dry = goalify(&world, "uninstall --dry-run").exits(0);
    assert!(dry.stdout.contains("-    \"Stop\": ["), "{}", dry.stdout);
    assert_eq!(snapshot(&world), installed);
}

#[test]
fn edits_made_after_install_are_kept() {
    let world = World::default();
    goalify(&world, "install --host codex").exits(0);
    let theirs = json!({"type": "command", "command": "notify"});
    let mut settings = parsed(&world, CODEX);
    let handlers = settings["hooks"]["Stop"][0]["hooks"].as_array_mut();
    handlers.unwrap().push(theirs.clone());
    world.write(CODEX, settings.to_string());
    let ran = goalify(&world, "uninstall").exits(0);
    let left = json!({"hooks": {"Stop": [{"hooks": [theirs]}]}});
    assert_eq!(parsed(&world, CODEX), left);
    assert!(ran.stdout.contains("Trust them again"), "{}", ran.stdout);
}

#[test]
fn a_file_that_cannot_be_read_stops_everything() {
    let broken: [&[u8]; 8] = [
        br#"{"a": 1 "b": 2}"#,
        br#"{"a": 1,}"#,
        b"// not here\n{}",
        b"[]",
        br#"{"hooks": []}"#,
        br#"{"hooks": {"Stop": {}}}"#,
        br#"{"hooks": {}, "hooks": {}}"#,
        b"\xff\xfe{\0}\0",
    ];
    for text in broken {
        let world = World::default();
        world.write(CODEX, text);
        let before = snapshot(&world);
        let ran = goalify(&world, &format!("install {EVERY_HOST}")).exits(2);
        assert!(ran.stderr.contains(".codex/hooks.json"), "{}", ran.stderr);
        assert_eq!(snapshot(&world), before);
    }
}

#[cfg(unix)]
#[test]
fn links_and_modes_are_kept() {
    use std::os::unix::fs::PermissionsExt;
    let world = World::default();
    let links = "mkdir ~/.claude ~/.codex ~/.gemini; echo '{}' | tee linked hard; chmod 600 linked
        ln -s ../acme/linked ~/.claude/settings.json; ln hard ~/.codex/hooks.json
        ln -s ../acme/dangling ~/.gemini/settings.json";
    world.bash(links).exits(0);
    let before = snapshot(&world);
    goalify(&world, "install").exits(0);
    for file in ["linked", "hard", "dangling"] {
        assert!(world.read(file).contains("goal-hook"), "{file}");
    }
    goalify(&world, "uninstall").exits(0);
    assert!(world.project.join(CLAUDE).is_symlink());
    let linked = world.project.join("linked").metadata().unwrap();
    assert_eq!(linked.permissions().mode() & 0o777, 0o600);
    assert_eq!(snapshot(&world), before);
}

#[test]
fn only_the_hosts_found_are_touched() {
    let world = World::default();
    let install = || -> Ran {
        let mut command = world.command(binaries().join("goalify"));
        let command = command.env("PATH", &world.project);
        command.args(["install", "--json"]).output().unwrap().into()
    };
    assert!(install().exits(2).stderr.contains("--host"));
    world.bash("touch codex; chmod +x codex; mkdir ~/.gemini");
    let hosts = install().exits(0).json()["hosts"].clone();
    let names = hosts.as_array().unwrap().iter().map(|one| &one["host"]);
    assert_eq!(names.collect::<Vec<_>>(), ["codex", "gemini"]);
}

#[test]
fn moved_settings_folders_are_followed() {
    let world = World::default();
    let before = snapshot(&world);
    let moved = "CLAUDE_CONFIG_DIR=$PWD/a CODEX_HOME=$PWD/b GEMINI_CLI_HOME=$PWD/c goalify";
    let install = format!("{moved} install {EVERY_HOST}");
    world.bash(&install).exits(0);
    for file in ["a/settings.json", "b/hooks.json", "c/.gemini/settings.json"] {
        assert!(world.read(file).contains("goal-hook"));
    }
    assert!(!world.home.join(".agents").exists());
    world.bash(&format!("{moved} uninstall")).exits(0);
    assert_eq!(snapshot(&world), before);
}

#[test]
fn a_project_install_goes_to_the_root_and_holds_no_path() {
    let world = World::default();
    let install = "git init -q; mkdir src; cd src; goalify install --project --host claude";
    world.bash(install).exits(0);
    let settings = parsed(&world, ".claude/settings.json");
    assert!(!settings.to_string().contains(binaries().to_str().unwrap()));
    let without_goalify = |event: &str| {
        let command = settings["hooks"][event][0]["hooks"][0]["command"].as_str();
        world.bash(&format!("PATH=/nowhere; {}", command.unwrap()))
    };
    let start = without_goalify("SessionStart").exits(1);
    assert!(start.stderr.contains("not enforced"));
    assert_eq!(without_goalify("Stop").exits(0).stderr, "");
}

#[test]
fn the_command_survives_an_odd_path_a_move_and_a_removal() {
    let world = World::default();
    goalify(&world, "install --host gemini").exits(0);
    let folder = world.home.join("it's \"my\" $HOME `bin`");
    let mut install = world.command(copy_binaries(&folder));
    Ran::from(install.arg("install").output().unwrap()).exits(0);
    let groups = parsed(&world, GEMINI)["hooks"]["AfterAgent"].clone();
    assert_eq!(groups.as_array().unwrap().len(), 1);
    let command = groups[0]["hooks"][0]["command"].as_str().unwrap();

    world.write(folder.join("goal-hook"), "#!/bin/sh\necho ran \"$@\"\n");
    assert_eq!(world.bash(command).exits(0).stdout, "ran --host gemini\n");
    std::fs::remove_dir_all(folder).unwrap();
    assert_eq!(world.bash(command).exits(0).stderr, "");
    goalify(&world, "uninstall").exits(0);
    assert!(!world.home.join(".gemini").exists());
}

#[cfg(unix)]
#[test]
fn a_link_on_path_is_preferred_to_a_versioned_folder() {
    let world = World::default();
    let link = world.project.join("goal-hook");
    std::os::unix::fs::symlink(binaries().join("goal-hook"), &link).unwrap();
    let install = "PATH=$PWD:$PATH goalify install --host claude";
    world.bash(install).exits(0);
    let stop = &parsed(&world, CLAUDE)["hooks"]["Stop"][0]["hooks"][0];
    assert_eq!(stop["command"], json!(link));
}

#[test]
fn a_shared_skill_stays_until_its_last_host_goes() {
    let world = World::default();
    let link = "mkdir -p ~/.claude ~/.agents/skills; ln -s ../.agents/skills ~/.claude/skills";
    world.bash(link).exits(0);
    let before = snapshot(&world);
    goalify(&world, &format!("install {EVERY_HOST}")).exits(0);
    let installed = snapshot(&world);
    goalify(&world, "install --host gemini").exits(0);
    assert_eq!(snapshot(&world), installed);
    for (host, outcome) in [
        ("codex", "shared"),
        ("gemini", "shared"),
        ("claude", "removed"),
    ] {
        assert!(world.read(SKILL).contains("name: goalify"));
        let ran = goalify(&world, &format!("uninstall --json --host {host}")).exits(0);
        assert_eq!(ran.json()["hosts"][0]["skill"]["outcome"], outcome);
    }
    assert_eq!(snapshot(&world), before);
}

#[test]
fn uninstall_tells_of_the_hosts_that_had_goalify_and_of_where_else_it_is() {
    let world = World::default();
    let says = |line: &str| {
        let shown = goalify(&world, line).exits(0).stdout;
        shown.replace(world.home.to_str().unwrap(), "~")
    };
    assert!(says("uninstall").starts_with("goalify is not installed"));
    says("install --host gemini");
    assert!(says("uninstall --host codex").contains("since Gemini CLI still reads it"));
    assert!(says("uninstall --project").contains("in your own settings"));
    insta::assert_snapshot!(says("uninstall"), @"
    Gemini CLI
      hooks  removed from ~/.gemini/settings.json
      skill  removed from ~/.agents/skills/goalify
    ");
    says("install --host codex --host gemini");
    assert_eq!(says("uninstall").matches("skill  removed").count(), 2);
    says("install --host claude --project");
    assert!(says("uninstall").contains("`goalify uninstall --project`"));
}

#[test]
fn edits_to_a_skill_that_goalify_wrote_elsewhere_are_kept() {
    let world = World::default();
    goalify(&world, "skill --out ../.agents/skills").exits(0);
    let edited = world.read(SKILL) + "\nOur own rule.\n";
    world.write(SKILL, &edited);
    for command in ["install", "uninstall"] {
        goalify(&world, &format!("{command} --host codex")).exits(0);
        assert_eq!(world.read(SKILL), edited);
    }
}

#[test]
fn only_claude_code_gets_the_argument_hint() {
    let world = World::default();
    goalify(&world, &format!("install {EVERY_HOST}")).exits(0);
    let hinted = |file| world.read(file).contains("\nargument-hint:");
    assert!(hinted("../.claude/skills/goalify/SKILL.md") && !hinted(SKILL));
}

#[test]
fn another_skill_of_that_name_or_an_edited_one_is_left_alone() {
    for installed_first in [false, true] {
        let world = World::default();
        if installed_first {
            goalify(&world, "install --host codex").exits(0);
        }
        let theirs = "---\nname: goalify\ndescription: Mine\n---\n";
        world.write(SKILL, theirs);
        for command in ["install", "uninstall"] {
            let ran = goalify(&world, &format!("{command} --json --host codex")).exits(0);
            assert_eq!(ran.json()["hosts"][0]["skill"]["outcome"], "foreign");
            assert_eq!(world.read(SKILL), theirs);
        }
    }
}

#[test]
fn a_skill_that_goalify_wrote_elsewhere_is_updated() {
    let world = World::default();
    goalify(&world, "skill --out ../.claude/skills").exits(0);
    let ran = goalify(&world, "install --json --host claude").exits(0);
    assert_eq!(ran.json()["hosts"][0]["skill"]["outcome"], "installed");
}

#[test]
fn the_plugin_has_the_hooks_of_a_project_install_and_this_version() {
    let world = World::default();
    goalify(&world, "install --project --host claude").exits(0);
    let manifest = repository("skill/.claude-plugin/plugin.json");
    let plugin = parsed(&world, manifest.to_str().unwrap());
    let settings = parsed(&world, ".claude/settings.json");
    assert_eq!(plugin["hooks"], settings["hooks"]);
    assert_eq!(plugin["version"], env!("CARGO_PKG_VERSION"));
}
