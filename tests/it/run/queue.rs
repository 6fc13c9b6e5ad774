//! Several briefs in turn, and carrying on.

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use super::agent::{agent, brief, project, starts};
use crate::world::{Ran, World};

/// Briefs that are met by making a file of their name.
pub fn with_briefs(world: &World, names: &[&str]) -> Vec<String> {
    let write = |name: &&str| {
        let path = format!(".goal/{name}.md");
        let check = format!("- Check: `grep -q yes {name}.txt` must pass.");
        world.write(&path, brief(&format!("Make {name}"), &check));
        world.write(format!("{name}.txt"), "no\n");
        path
    };
    let paths = names.iter().map(write).collect();
    world.commit();
    paths
}

/// Sets `$name` to that of the brief.
pub const NAME: &str = r#"name=$(echo "$GOALIFY_PROMPT" | sed -n 's/.*Make //p' | head -1)"#;

pub fn arguments<'a>(briefs: &'a [String], flags: &[&'a str]) -> Vec<&'a str> {
    let briefs = briefs.iter().map(String::as_str);
    ["run"]
        .into_iter()
        .chain(briefs)
        .chain(flags.iter().copied())
        .collect()
}

/// Each brief of the closing table with its verdict.
pub fn table(ran: &Ran) -> Vec<String> {
    let rows = ran
        .stdout
        .lines()
        .skip(2)
        .take_while(|line| !line.is_empty());
    let cells = |line: &str| {
        let cells = line
            .split("  ")
            .map(str::trim)
            .filter(|cell| !cell.is_empty());
        cells.take(2).collect::<Vec<_>>().join(" ")
    };
    rows.map(cells).collect()
}

/// Starts a run, and waits until its agent has written its process id to `~/stuck`.
pub fn until_stuck(world: &World, arguments: &[&str]) -> (Child, Pid) {
    let mut command = world.command("goalify");
    let mut child = command
        .args(arguments)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    loop {
        let stuck = std::fs::read_to_string(world.home.join("stuck")).unwrap_or_default();
        if let Ok(id) = stuck.trim().parse() {
            return (child, Pid::from_raw(id).unwrap());
        }
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}

pub const GET_STUCK_ON_B: &str =
    "if [ $name = b ] && [ ! -e ~/stuck ]; then echo $$ > ~/stuck; exec sleep 300; fi";

#[test]
fn it_stops_at_a_failure_and_the_same_command_goes_on_from_there() {
    let world = project();
    let briefs = with_briefs(&world, &["a", "b", "c"]);
    let lazy = agent(
        &world,
        &format!("{NAME}; [ $name = b ] || echo yes > $name.txt"),
    );
    let arguments = arguments(
        &briefs,
        &[lazy, "--notify", "cat >> ~/notices; echo sent; false"],
    );
    let ran = world.goalify(&arguments).exits(3);
    assert_eq!(
        table(&ran),
        [".goal/a.md met", ".goal/b.md failed", ".goal/c.md not run"]
    );
    assert!(
        ran.stderr.contains("sent\nThe --notify command has failed"),
        "{ran:?}"
    );
    agent(&world, &format!("{NAME}; echo yes > $name.txt"));
    let all = world
        .goalify(&[&arguments[..], &["--json"]].concat())
        .exits(0)
        .json();
    assert_eq!(
        (starts(&world), &all["verdict"]),
        (1 + 3 + 2, &"met".into())
    );
    let earlier = [0, 1, 2].map(|at| all["goals"][at]["run"]["earlier"] == true);
    assert_eq!(earlier, [true, false, false]);
    assert_eq!(
        notices(&world),
        ["Make a met", "Make b failed", "Make b met", "Make c met"]
    );
}

pub fn notices(world: &World) -> Vec<String> {
    let notice = |line: &str| {
        let receipt: serde_json::Value = serde_json::from_str(line).unwrap();
        let [objective, verdict] =
            ["objective", "verdict"].map(|key| receipt[key].as_str().unwrap());
        format!("{objective} {verdict}")
    };
    world.read("../notices").lines().map(notice).collect()
}

#[test]
fn after_ctrl_c_or_a_kill_no_agent_is_left_and_nothing_is_done_twice() {
    for signal in [Signal::INT, Signal::KILL] {
        for flags in [&[][..], &["--worktree"]] {
            let world = project();
            let briefs = with_briefs(&world, &["a", "b"]);
            let script = format!("{NAME}; {GET_STUCK_ON_B}; echo yes > $name.txt");
            let arguments = arguments(&briefs, &[&[agent(&world, &script)], flags].concat());
            let (mut run, stuck) = until_stuck(&world, &arguments);
            kill_process(Pid::from_child(&run), signal).unwrap();
            assert_eq!(
                run.wait().unwrap().code(),
                (signal == Signal::INT).then_some(130)
            );
            let ran = world.goalify(&arguments).exits(0);
            assert_eq!(table(&ran), [".goal/a.md met", ".goal/b.md met"]);
            assert_eq!(starts(&world), 3);
            assert_eq!(world.goalify(&["list"]).stdout.lines().count(), 2);
            // Where nothing reaps orphans, it stays as a zombie.
            let state = world.bash(&format!("ps -o stat= -p {}", stuck.as_raw_nonzero()));
            assert!(test_kill_process(stuck).is_err() || state.stdout.starts_with('Z'));
        }
    }
}

#[test]
fn two_runs_do_not_share_a_brief() {
    let world = project();
    let briefs = with_briefs(&world, &["b"]);
    let arguments = arguments(
        &briefs,
        &[agent(&world, &format!("{NAME}; {GET_STUCK_ON_B}"))],
    );
    let (mut first, _) = until_stuck(&world, &arguments);
    let second = world.goalify(&arguments);
    kill_process(Pid::from_child(&first), Signal::INT).unwrap();
    first.wait().unwrap();
    assert!(second.exits(2).stderr.contains("another `goalify run`"));
}

#[test]
fn an_agent_cannot_ease_or_archive_a_later_brief() {
    for trick in [
        "sed -i.bak s/yes/no/ .goal/b.md",
        "mkdir .goal/done; mv .goal/b.md .goal/done",
    ] {
        let world = project();
        let briefs = with_briefs(&world, &["a", "b"]);
        let agent = agent(&world, &format!("echo yes > a.txt; {trick}"));
        let ran = world.goalify(&arguments(&briefs, &[agent])).exits(2);
        assert_eq!(table(&ran), [".goal/a.md met", ".goal/b.md error"]);
    }
}
