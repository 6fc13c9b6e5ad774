//! What is timed, and against what.

use std::path::{Path, PathBuf};
use std::process::Command;

use goalify::host::Host;

use crate::project::{BRIEF, CHECK, Project, VERIFY, appending, unused_place};
use crate::timing::{Job, compare};
use crate::writer::{Request, SESSION};

pub const GROUPS: [(&str, fn()); 9] = [
    ("idle", without_a_goal),
    ("commands", commands),
    ("stored", many_goals),
    ("small", || generated_tree(SMALL)),
    ("large", || generated_tree(10_000)),
    ("huge", || generated_tree(100_000)),
    ("copy", scratch_copy),
    ("transcripts", transcripts),
    ("real", real_inputs),
];

const SMALL: usize = 40;
const LONG: u64 = 100_000_000;
const MET: &str = "Goal met";

/// The environment is emptied, as ours is: cargo's library path would slow its start.
fn nothing() -> Job<'static> {
    Job::new(|| {
        let mut command = Command::new("/usr/bin/true");
        command.env_clear();
        command
    })
}

fn paths_in(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable);
    list.iter().flat_map(std::env::split_paths).collect()
}

/// The peer's stop hook. With `has_goal` it is set up with the same check, passed on the same files.
fn peer(project: &Project, has_goal: bool) -> Option<Job<'_>> {
    let on_path = paths_in("PATH")
        .into_iter()
        .map(|folder| folder.join("ritalin"));
    let Some(program) = paths_in("RITALIN_BIN")
        .into_iter()
        .chain(on_path)
        .find(|path| path.is_file())
    else {
        println!("| SKIP: ritalin is not installed | | | | |");
        return None;
    };
    let program = program.to_str()?.to_owned();
    if has_goal {
        project.shell(&format!("'{program}' init --outcome fast && '{program}' add works --proof '{CHECK}' && '{program}' prove O-001"));
    }
    let reopen = move || _ = has_goal.then(|| project.write(".task-incomplete", ""));
    let gate = Job::new(move || project.command(&program, &["gate", "--hook-mode"]));
    let gate = gate.given(r#"{"stop_hook_active": false}"#).after(reopen);
    assert_eq!(gate.run(), "", "the peer must let the stop through");
    Some(gate)
}

fn without_a_goal() {
    for host in Host::ALL {
        let project = Project::generated(SMALL, host);
        project.work(&project.transcript(), 2_000_000);
        let Some(peer) = peer(&project, false) else {
            return;
        };
        let requests = [
            ("prompt", Request::Prompt("Fix the export")),
            ("tool call", Request::Shell("npm test 2>&1 | tail")),
            ("stop", Request::Stop),
        ];
        for (name, request) in requests {
            let (case, hook) = (
                format!("No goal: {name}, {}", host.title()),
                project.hook(request),
            );
            compare(&case, &hook, ("ritalin", &peer), Some(0.75));
            compare(&case, &hook, ("`true`", &nothing()), None);
        }
    }
}

/// Each at its usual size, and at ten times that.
fn commands() {
    for times in [1, 10] {
        let project = Project::generated(SMALL * times, Host::Claude);
        let criterion = |number| format!("- [ ] `test {number} -gt 0` passes\n");
        let criteria: String = (1..5 * times).map(criterion).collect();
        project.write(".goal/brief.md", &format!("{BRIEF}{criteria}"));
        project.start("").run();
        project.do_the_work();
        project.close_the_turn();
        project.hook(Request::Prompt("goalify goal pause")).run();
        let skills = vec![concat!(env!("CARGO_MANIFEST_DIR"), "/skill/goalify"); times];
        let eval = [&["eval"], &skills[..]].concat();
        for (args, prints) in [
            (&[".goal/brief.md"][..], "GOAL_MET"),
            (&["check", ".goal/brief.md"], ""),
            (&VERIFY, "PASS"),
            (&["claim", "progress", "--reason", "Halfway"], ""),
            (&["goal", "status"], "Goal"),
            (&["report", "--html", "-"], "<html"),
            (&["skill"], "goalify"),
            (&eval, "78/78"),
            (&["install", "--host", "claude"], ""),
            (&["doctor", "--host", "claude"], ""),
        ] {
            let case = format!("`goalify {}`, {times} × the usual size", args[0]);
            let ours = project.job("goalify", args).printing(prints);
            compare(&case, &ours, ("`true`", &nothing()), None);
        }
    }
}

/// Twenty goals for each of a hundred projects. Ours has the oldest.
fn many_goals() {
    let project = Project::generated(SMALL, Host::Claude);
    project.start("").run();
    project.do_the_work();
    project.close_the_turn();
    project.hook(Request::Stop).printing(MET).run();
    let sessions = project.home.join(".goalify/sessions");
    let goal = std::fs::read_to_string(sessions.join(SESSION).join("goal.json")).unwrap();
    let root = project.root.to_str().unwrap();
    for number in 1..2000 {
        let (session, place) = (
            format!("session-{number}"),
            format!("/elsewhere/{}", number / 20),
        );
        let place = if number < 20 { root } else { &place };
        project.write(
            sessions.join(&session).join("goal.json"),
            &goal.replace(SESSION, &session).replace(root, place),
        );
    }
    project.shell("sync && sleep 3");
    for args in [["list"], ["report"]] {
        let case = format!("`{}` with 2,000 goals", args[0]);
        let ours = project.job("goalify", &args).printing("Speed up");
        compare(&case, &ours, ("`true`", &nothing()), Some(10.0));
    }
}

fn generated_tree(files: usize) {
    let project = Project::generated(files, Host::Claude);
    a_whole_goal(
        &project,
        &format!("{files} files"),
        if files == SMALL { 1.0 } else { 0.25 },
    );
}

fn a_whole_goal(project: &Project, name: &str, target_of_a_stop: f64) {
    project.shell("printf '.ritalin\\n.task-incomplete\\n' >> .git/info/exclude");
    let status = project.job("git", &["status"]);
    project.start("").run();
    let stored = project.shell("cat ~/.goalify/sessions/*/* | wc -c");
    let case = format!("Starting a goal, {name}, storing {} bytes", stored.trim());
    compare(
        &case,
        &project.start(""),
        ("`git status`", &status),
        Some(2.0),
    );
    project.work(&project.transcript(), 40_000);
    project.do_the_work();
    let again = project.job("goalify", &VERIFY).printing("GOAL_MET");
    compare(
        &format!("`verify` again with its check, {name}"),
        &again,
        ("`git status`", &status),
        Some(2.0),
    );
    project.run(&VERIFY);
    project.close_the_turn();
    if let Some(peer) = peer(project, true) {
        compare(
            &format!("A met stop, {name}"),
            &project.stop(MET),
            ("ritalin", &peer),
            Some(target_of_a_stop),
        );
    }
}

/// A whole `verify` of a trivial check, so the copy's own share is smaller.
fn scratch_copy() {
    let project = Project::generated(1000, Host::Claude);
    project.write_files("node_modules/left", 10_000);
    project.shell("sync");
    project.start("").run();
    let plain_copy =
        Job::new(|| project.command("cp", &["-a", ".", unused_place().to_str().unwrap()]));
    let edit = || {
        project.write("speed.txt", &format!("fast {}\n", unused_place().display()));
        project.write(
            "src/part0/unit0/f0.test.js",
            &format!("// {}\n", unused_place().display()),
        );
    };
    let forget = || {
        edit();
        std::fs::rename(project.home.join("tmp"), unused_place()).unwrap();
        std::fs::create_dir(project.home.join("tmp")).unwrap();
    };
    let verify = || project.job("goalify", &VERIFY).printing("GOAL_MET");
    let case = "Making the copy, 1,000 files and 10,000 installed";
    compare(
        case,
        &verify().after(forget),
        ("`cp -a`", &plain_copy),
        Some(1.0),
    );
    compare(
        "Bringing it up to date",
        &verify().after(edit),
        ("`cp -a`", &plain_copy),
        Some(0.1),
    );
}

/// `work` fills the session's transcripts.
fn first_stop(project: &Project, name: &str, options: &str, work: impl Fn(&Project)) {
    project.start(options).run();
    work(project);
    project.do_the_work();
    project.close_the_turn();
    let found = project.shell("find ~ -name '*.jsonl'");
    let files: Vec<_> = found.lines().collect();
    let is_manual = project.shell("cat .goal/brief.md") != BRIEF;
    let stop = project.stop(if is_manual { "not met" } else { MET });
    let case = format!(
        "First stop on 100 MB, {name}, in {:.0} MB",
        stop.peak_memory()
    );
    let target = if options.is_empty() { 4.0 } else { 8.0 };
    compare(
        &case,
        &stop,
        ("`cat`", &project.job("cat", &files)),
        Some(target),
    );
}

fn first_stops(host: Host, name: &str, work: impl Fn(&Project)) {
    let project = || Project::generated(SMALL, host);
    first_stop(&project(), name, "", &work);
    first_stop(
        &project(),
        &format!("{name}, `--tokens`"),
        "--tokens 9000000000",
        &work,
    );
    if host == Host::Claude {
        first_stop(
            &project().in_a_worktree(),
            &format!("{name}, worktree"),
            "",
            &work,
        );
        let manual = project();
        manual.write(
            ".goal/brief.md",
            &format!("{BRIEF}- [ ] The README explains it\n"),
        );
        first_stop(&manual, &format!("{name}, a manual criterion"), "", &work);
    }
}

fn transcripts() {
    for host in Host::ALL {
        first_stops(host, host.title(), |project| {
            project.work(&project.transcript(), LONG)
        });
    }
    let with_subagents = |project: &Project| {
        project.work(&project.transcript(), LONG / 2);
        for number in 0..10 {
            project.work(
                &project
                    .home
                    .join(format!("events/subagents/agent-{number}.jsonl")),
                LONG / 20,
            );
        }
    };
    first_stop(
        &Project::generated(SMALL, Host::Claude),
        "Claude Code, ten subagents",
        "",
        with_subagents,
    );
}

fn real_inputs() {
    let name = |path: &Path| path.file_name().unwrap().display().to_string();
    for repository in paths_in("REPOSITORIES") {
        let project = Project::cloned(&repository);
        let files = project.shell("git ls-files | wc -l");
        a_whole_goal(
            &project,
            &format!("{}, {} files", name(&repository), files.trim()),
            0.25,
        );
    }
    for transcript in paths_in("CLAUDE_TRANSCRIPTS") {
        first_stops(Host::Claude, &name(&transcript), |project| {
            let mut real = std::fs::File::open(&transcript).unwrap();
            std::io::copy(&mut real, &mut appending(&project.transcript())).unwrap();
        });
    }
}
