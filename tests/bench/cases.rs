//! What is timed, and against what.

use std::process::Command;

use crate::writer::Request;
use goalify::host::Host;

use crate::project::{CHECK, Project, VERIFY};
use crate::timing::{Job, compare};

pub const GROUPS: [(&str, fn()); 8] = [
    ("idle", without_a_goal),
    ("commands", commands),
    ("small", || stops(SMALL)),
    ("medium", || stops(500)),
    ("large", || stops(10_000)),
    ("huge", || stops(100_000)),
    ("transcripts", || transcripts(100, &crate::writer::HOSTS)),
    ("gigabyte", || transcripts(1000, &[Host::Claude])),
];

const SMALL: usize = 40;
const MET: &str = "Goal met";

/// The environment is emptied, as ours is: cargo's library path would slow its start.
fn nothing() -> Job<'static> {
    let path = if cfg!(target_os = "macos") {
        "/usr/bin/true"
    } else {
        "/bin/true"
    };
    Job::new(move || {
        let mut command = Command::new(path);
        command.env_clear();
        command
    })
}

fn without_a_goal() {
    for host in crate::writer::HOSTS {
        let project = Project::new(SMALL, host);
        project.work(2_000_000);
        for (name, request) in [
            ("prompt", Request::Prompt("Fix the export")),
            ("tool call", Request::Shell("npm test 2>&1 | tail")),
            (
                "stop",
                Request::Stop {
                    words: "Done.",
                    running: &[],
                },
            ),
        ] {
            let case = format!("No goal: {name}, {}", host.title());
            compare(
                &case,
                &project.hook(request),
                ("`true`", &nothing()),
                Some(1.5),
            );
        }
    }
}

fn commands() {
    let project = Project::new(SMALL, Host::Claude);
    project.start().run();
    let skill = concat!(env!("CARGO_MANIFEST_DIR"), "/skill/goalify");
    for (case, args, prints) in [
        ("`goalify BRIEF`", &[".goal/brief.md"][..], "GOAL_MET"),
        ("`goalify goal status`", &["goal", "status"], "Goal · 0/8"),
        ("`goalify eval` of one skill", &["eval", skill], "78/78"),
        (
            "`goalify verify`, with the bash of its one check",
            &["verify", ".goal/brief.md"],
            "PASS",
        ),
    ] {
        let target = (args[0] != "verify").then_some(5.0);
        compare(
            case,
            &project.job("goalify", args).printing(prints),
            ("`true`", &nothing()),
            target,
        );
    }
    let check = project.job("bash", &["-o", "pipefail", "-c", CHECK]);
    compare(
        "That bash alone; `verify` may take 5 more",
        &check,
        ("`true`", &nothing()),
        None,
    );
}

/// Sets the peer up with the same check, passed on the same files.
fn peer(project: &Project) -> Option<Job<'_>> {
    let on_path = || {
        let folders = std::env::var_os("PATH")?;
        std::env::split_paths(&folders)
            .map(|folder| folder.join("ritalin"))
            .find(|path| path.is_file())
    };
    let program = std::env::var_os("RITALIN_BIN")
        .map(Into::into)
        .or_else(on_path)?;
    let program = program.to_str()?.to_owned();
    if !project.root.join(".ritalin").exists() {
        project.shell("printf '.ritalin\\n.task-incomplete\\n' >> .git/info/exclude");
        project.shell(&format!("'{program}' init --outcome fast && '{program}' add works --proof 'test -f package.json'"));
    }
    let reopen = || std::fs::write(project.root.join(".task-incomplete"), "").unwrap();
    project.shell(&format!("'{program}' prove O-001"));
    let gate = Job::new(move || project.command(&program, &["gate", "--hook-mode"]));
    let gate = gate.given(r#"{"stop_hook_active": false}"#).after(reopen);
    assert_eq!(gate.run(), "", "the peer must let the stop through");
    Some(gate)
}

fn stops(files: usize) {
    let mut project = Project::new(files, Host::Claude);
    // Committing deleted many temporary files; see `SCRATCH`.
    project.shell("sync && sleep 7");
    if files >= 10_000 {
        let status = project
            .job("git", &["status"])
            .printing("nothing to commit");
        compare(
            &format!("Starting a goal, {files} files"),
            &project.start(),
            ("`git status`", &status),
            Some(5.0),
        );
    }
    let hosts = if files == SMALL {
        &crate::writer::HOSTS[..]
    } else {
        &[Host::Claude]
    };
    for &host in hosts {
        project = project.with_host(host);
        project.start().run();
        project.work(40_000);
        project.finish();
        let case = format!("A stop that is met, {files} files, {}", host.title());
        let Some(peer) = peer(&project) else {
            println!("| {case} | SKIP: ritalin is not installed | | | |");
            continue;
        };
        let stop = project.stop(MET);
        if files == SMALL && host == Host::Claude {
            let bare = project.repeatable(Request::Prompt("Go on"));
            compare(
                "A message on that project: the transcript and the save, with no verdict",
                &bare,
                ("ritalin", &peer),
                None,
            );
        }
        compare(&case, &stop, ("ritalin", &peer), Some(0.5));
    }
}

fn transcripts(megabytes: u64, hosts: &[Host]) {
    for &host in hosts {
        let [long, short] = [megabytes * 1_000_000, 40_000].map(|bytes| {
            let project = Project::new(SMALL, host);
            project.start().run();
            project.work(bytes);
            project
        });
        let (path, title) = (long.transcript(), host.title());
        let cat = Job::new(|| long.command("cat", &[path.to_str().unwrap()]));
        let (unmet, first) = (long.stop("not met"), long.stop(MET));
        compare(
            &format!("First stop, not met, {megabytes} MB, {title}"),
            &unmet,
            ("`cat`", &cat),
            Some(4.0),
        );
        let later = long.stop(MET);
        long.finish();
        let case = format!(
            "First stop, met, {megabytes} MB, {title}, in {:.1} MB of memory",
            first.peak_memory()
        );
        compare(&case, &first, ("`cat`", &cat), Some(4.0));
        if host == Host::Claude && megabytes == 100 {
            passes_from_long_ago();
        }
        short.finish();
        compare(
            &format!("A later stop, {megabytes} MB, {title}"),
            &later,
            ("a short transcript", &short.stop(MET)),
            Some(1.2),
        );
    }
}

/// The worst cases: the pass is at the very start, and all that follows only reads.
fn passes_from_long_ago() {
    for (route, command) in [("packet", VERIFY), ("direct run", CHECK)] {
        let project = Project::new(SMALL, Host::Claude);
        project.start().run();
        project.finish_with(command);
        project.look_around(100_000_000);
        let path = project.transcript();
        let cat = Job::new(|| project.command("cat", &[path.to_str().unwrap()]));
        let case = format!("First stop, met by a {route} 100 MB back, Claude Code");
        compare(&case, &project.stop(MET), ("`cat`", &cat), Some(4.0));
    }
}
