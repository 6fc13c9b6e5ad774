//! Runs every command and example in the skill, as its text gives them.

use std::collections::BTreeSet;

use goalify::skill::{self, Flavour};
use pulldown_cmark::{Event, Parser, Tag};
use serde_json::{Value, json};

use crate::world::{Ran, World};

/// Where the examples say the project is.
const EXAMPLE_ROOT: &str = "/home/dev/acme";

fn file(name: &str) -> String {
    let files = skill::goalify(Flavour::Portable).unwrap();
    files
        .into_iter()
        .find(|file| file.path.ends_with(name))
        .unwrap()
        .text
}

/// The first fenced block in this language.
fn block(name: &str, language: &str) -> String {
    let text = file(name);
    let (_, rest) = text.split_once(&format!("```{language}\n")).unwrap();
    rest[..rest.find("```").unwrap()].to_owned()
}

/// Every code span and every line of a block that holds a goalify command, from that word on.
fn commands_in(markdown: &str, found: &mut BTreeSet<String>) {
    let mut events = Parser::new(markdown);
    while let Some(event) = events.next() {
        match event {
            Event::Code(code) if code.starts_with("goalify ") => {
                found.insert(code.into_string());
            }
            Event::Start(Tag::CodeBlock(_)) => {
                let texts = events.by_ref().map_while(|event| match event {
                    Event::Text(text) => Some(text.into_string()),
                    _ => None,
                });
                let inside: String = texts.collect();
                commands_in(&inside, found);
                let bare = inside.lines().filter(|line| !line.contains('`'));
                found.extend(
                    bare.filter_map(|line| Some(line[line.find("goalify ")?..].to_owned())),
                );
            }
            _ => {}
        }
    }
}

/// Stands in for a program on the project's PATH.
fn stub(world: &World, name: &str, script: &str) {
    world.write(format!("../bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    world.bash(&format!("chmod +x ~/bin/{name}")).exits(0);
}

fn shell(world: &World, command: &str) -> Ran {
    world.bash(&format!("PATH=~/bin:$PATH; {command}"))
}

/// The skill's template with its gaps filled, and these criteria.
fn brief(criteria: &str) -> String {
    let template = block("SKILL.md", "markdown").replace("<this brief>", ".goal/fix.md");
    let (head, rest) = template.split_once("<!--").unwrap();
    let (comment, rest) = rest.split_once("-->\n\n").unwrap();
    let (given, tail) = rest.split_once("\n\n").unwrap();
    let criteria = if criteria.is_empty() { given } else { criteria };
    let criteria = criteria
        .replacen("<command>", "cat total", 1)
        .replace("<command>", "npm test")
        .replace("<text>", "42");
    let [head, criteria, tail] = [head, &criteria, tail].map(|text| text.replace(['<', '>'], ""));
    format!("{head}<!--{comment}-->\n\n{criteria}\n\n{tail}")
}

fn checks(world: &World) -> Value {
    let read = world.goalify(&[".goal/fix.md", "--json"]).exits(0).json();
    let criteria = read["criteria"].as_array().unwrap().iter();
    criteria
        .map(|criterion| criterion["checks"].clone())
        .collect()
}

#[test]
fn the_template_makes_a_brief_that_lints_clean_and_fails_until_the_work_is_done() {
    let world = World::default();
    stub(&world, "npm", "echo '1 passing'");
    world
        .write(".goal/fix.md", brief(""))
        .write("total", "41\n");
    let linted = shell(&world, "goalify check .goal/fix.md").exits(0);
    assert!(linted.stdout.contains("0 errors, 0 warnings"), "{linted:?}");
    // Neither the progress checklist nor a directive is taken for a criterion.
    assert_eq!(
        checks(&world),
        json!([
            [{"command": "cat total", "expect": "output", "text": "42"}],
            [{"command": "npm test", "expect": "success"}],
        ])
    );
    shell(&world, "goalify verify .goal/fix.md").exits(1);
    world.write("total", "42\n");
    shell(&world, "goalify verify .goal/fix.md").exits(0);
}

/// An agent that follows the template's directives, as a trial.
#[test]
fn a_run_that_follows_the_template_is_met_or_ends_in_review() {
    let brief = brief("- [ ] Check: `sh test.sh` must pass.\n- [ ] Manual: the total is 42.");
    let test = |total| {
        format!(
            "echo 1..1; grep -q {total} total || printf 'not '; echo 'ok 1 - sums to {total}'; grep -q {total} total"
        )
    };
    let (verify, tick) = (
        "$ goalify verify .goal/fix.md",
        "$ sed -i.bak 's/\\[ \\] Phase/[x] Phase/' .goal/fix.md && rm .goal/fix.md.bak",
    );
    let (fix, claim) = (
        "$ echo 42 > total",
        "$ goalify claim done --criterion 2 --reason Fixed --evidence 'test:sums to 42'",
    );
    let rewrite = format!("$ echo \"{}\" > test.sh", test(42));
    let explain = "$ goalify claim explain originals-fail --reason 'The total has changed'";
    let set = json!({
        "files": {".goal/fix.md": brief, "total": "41\n", "test.sh": test(42)},
        "trials": [
            {"name": "met", "met_on_turn": 1, "steps": [verify, fix, tick, verify, claim]},
            {"name": "unticked", "doubt": "open-tasks", "steps": [verify, fix, verify, claim]},
            {
                "name": "explained", "state": "review", "files": {"test.sh": test(41)},
                "steps": [verify, &rewrite, fix, tick, verify, claim, explain],
            },
        ],
    });
    let world = World::default();
    world.write("set.json", set.to_string());
    world.goalify(&["eval", "--runs", "set.json"]).exits(0);
}

#[test]
fn the_forms_of_a_criterion_mean_what_the_reference_says() {
    let world = World::default();
    let (settings, forms) = (
        block("criteria.md", "yaml"),
        block("criteria.md", "markdown"),
    );
    world.write(".goal/fix.md", format!("---\n{settings}---\n{forms}"));
    assert_eq!(
        checks(&world),
        json!([
            [{"command": "npm test", "expect": "success"}],
            [{"command": "node cli.js --width=-1", "expect": "failure"}],
            [{"command": "grep -rn legacyFetch src", "expect": "empty"}],
            [{"command": "node cli.js --version", "expect": "output", "text": "2.0.0"}],
            [{"command": "npm run contract", "expect": "success", "dir": "packages/api"}],
            [{"command": "npm run legacy", "expect": "no_new_failures"}],
            [],
        ])
    );
    stub(&world, "npm", "echo '1 passing'");
    stub(&world, "node", "test $2 = --version && echo 2.0.0");
    for path in [
        "src/a.js",
        "packages/api/a.js",
        "tests/contract/a",
        "tests/legacy/a",
        "openapi.yaml",
    ] {
        world.write(path, "");
    }
    shell(&world, "goalify check .goal/fix.md").exits(0);
    let packet = shell(&world, "goalify verify .goal/fix.md");
    assert_eq!(
        packet.stdout.matches("\nPASS ").count() + 1,
        6,
        "{packet:?}"
    );
    assert!(world.goalify(&[".goal/fix.md"]).stdout.contains("12 turns"));
}

#[test]
fn the_example_conditions_fit_their_brief() {
    let world = World::default();
    let root = world.project.to_str().unwrap();
    world.write(
        ".goal/fix.md",
        brief("- [ ] Refunds round to the cent. Check: `npm test` must pass."),
    );
    let printed = world
        .goalify(&[".goal/fix.md"])
        .exits(0)
        .stdout
        .replace(root, EXAMPLE_ROOT);
    assert_eq!(
        block("SKILL.md", "text"),
        printed,
        "update EXAMPLE_CONDITION in src/skill"
    );
    assert!(file("SKILL.md").contains(&format!("\n/goal {printed}")));

    let by_hand = block("without-goalify.md", "text");
    world.write("condition.txt", by_hand.trim().replace(EXAMPLE_ROOT, root));
    // Only the binary can make the sentinel that it looks for. All else must be in order.
    let linted = world.goalify(&["check", ".goal/fix.md", "--condition", "condition.txt"]);
    assert!(
        linted.stdout.contains("lacks a sentinel")
            && linted.stdout.contains(" 1 error, 0 warnings")
    );
}

#[test]
fn every_command_in_the_skill_runs() {
    let mut commands = BTreeSet::new();
    for file in skill::goalify(Flavour::Portable).unwrap() {
        commands_in(&file.text, &mut commands);
    }
    let world = World::default();
    let path = format!("{}/.goal/fix.md", world.project.display());
    for program in ["npm", "claude", "codex", "gemini", "copilot", "opencode"] {
        stub(&world, program, "echo \"$@\" > ~/arguments; exit 1");
    }
    world.write(
        ".goal/fix.md",
        brief("- Check: `npm test` must pass.\n- Manual: it reads well."),
    );
    world
        .write("package.json", r#"{"scripts": {"test": "jest"}}"#)
        .commit();
    // This one is a message to the agent, which the hook answers.
    assert!(commands.remove("goalify goal BRIEF"));
    let send_goal = || {
        world.write("../transcript.jsonl", "");
        let event = json!({
            "hook_event_name": "UserPromptSubmit",
            "session_id": "one",
            "cwd": world.project,
            "transcript_path": world.home.join("transcript.jsonl"),
            "prompt": format!("goalify goal {path}"),
        });
        world
            .pipe("goal-hook", &["--host", "codex"], event.to_string())
            .exits(0);
    };
    let mut run = |command: &str, code: i32| {
        assert!(
            commands.remove(command),
            "the skill no longer has `{command}`"
        );
        let filled = command
            .replace("BRIEF", &path)
            .replace("<this brief>", &path)
            .replace(&format!("{EXAMPLE_ROOT}/.goal/fix.md"), &path)
            .replace("--criterion N", "--criterion 2")
            .replace("KIND", "never-red")
            .replace("PLAN", &path)
            .replace("REF", "HEAD")
            .replace("CMD", "true")
            .replace("FILE", "~/held.md");
        shell(&world, &filled).exits(code)
    };

    run("goalify install", 0);
    // No host trusts a new folder, which is the kind of advice that the skill passes on.
    assert!(
        run("goalify doctor --host claude", 0)
            .stdout
            .contains("fix: ")
    );
    assert!(
        run("goalify init \"TITLE\"", 0)
            .stdout
            .ends_with(".goal/title.md\n")
    );
    run("goalify check BRIEF", 0);
    run("goalify BRIEF", 0);
    run("goalify BRIEF --standalone", 0);
    for brief in ["BRIEF", "<this brief>", "/home/dev/acme/.goal/fix.md"] {
        run(&format!("goalify verify {brief}"), 1);
    }
    run("goalify claim blocked --reason \"WHAT YOU NEED\"", 0);
    run(
        "goalify claim done --criterion N --reason \"WHY\" --evidence test:NAME",
        0,
    );
    run("goalify claim explain KIND --reason \"WHY\"", 0);
    run("goalify init --from PLAN", 0);
    run("goalify verify BRIEF --base REF", 1);

    send_goal();
    assert!(run("goalify goal status", 1).stdout.contains("0/8"));
    assert!(run("goalify goal pause", 0).stdout.contains("paused"));
    run("goalify goal resume", 0);
    // The goal is not in review, so this is refused, though not for its form.
    assert!(
        !run("goalify goal --accept all", 2)
            .stderr
            .contains("--help")
    );
    run("goalify goal clear", 0);

    for (brief, host, arguments) in [
        (
            "/home/dev/acme/.goal/fix.md",
            "claude",
            "--permission-mode auto",
        ),
        ("BRIEF", "claude", "--permission-mode auto"),
        ("BRIEF", "codex", "--sandbox workspace-write"),
        ("BRIEF", "gemini", "--approval-mode yolo"),
        ("BRIEF", "copilot", "--allow-all"),
        ("BRIEF", "opencode", "--auto"),
    ] {
        // A stub fires no hook, so the run ends with no goal once it has started the host.
        run(
            &format!("goalify run {brief} --host {host} -- {arguments}"),
            2,
        );
        assert!(world.read("../arguments").contains(arguments), "{host}");
    }

    world.write("../held.md", brief("- Check: `npm test` must pass."));
    world.bash("rm ~/arguments").exits(0);
    run("goalify run BRIEF --host claude --holdout FILE", 2);
    assert!(world.home.join("arguments").exists());
    run("goalify run BRIEF --agent CMD", 3);

    // What is left only names a subcommand in passing.
    for command in commands {
        assert!(
            command.split(' ').count() <= 2 || command == "goalify claim done",
            "`{command}` is not run"
        );
        let subcommand = command.split(' ').nth(1).unwrap();
        world.goalify(&["help", subcommand]).exits(0);
    }
}
