//! `goalify run` with a stand-in for the host. `hosts/run.rs` has the real ones.

#[cfg(unix)]
mod agent;
#[cfg(unix)]
pub mod queue;
#[cfg(unix)]
mod worktree;

use crate::world::{Ran, World};

/// Runs `goalify run ARGS` with a `claude` that notes how it was started and reports success.
fn run(world: &World, args: &str) -> Ran {
    let brief = "## Definition of done\n\n- Check: `ls` must pass.\n";
    let host = r#"#!/bin/sh
        { echo "$@"; cat; } > started
        echo '{"type":"result","subtype":"success","num_turns":1}'"#;
    world.write("a b.md", brief).write("../bin/claude", host);
    world.goalify(&["init", "Blank"]).exits(0);
    let script = format!("chmod +x ~/bin/*; PATH=~/bin:$PATH goalify run {args}");
    world.bash(&script)
}

#[test]
fn a_hosts_own_success_is_no_verdict_and_nothing_is_granted() {
    let world = World::default();
    let args = "'a b.md' --host claude --turns 2 --tokens 9 -- --model x";
    let ran = run(&world, args).exits(2);
    assert!(ran.stderr.contains("not installed"), "{}", ran.stderr);
    let expected = format!(
        "-p --output-format stream-json --verbose --model x\n\
         goalify goal --turns 2 --tokens 9 '{}/a b.md'",
        world.project.display()
    );
    assert_eq!(world.read("started"), expected);
}

#[test]
fn bad_input_starts_no_host() {
    for (args, cause) in [
        ("gone.md --host claude", "gone.md"),
        ("- --host claude < 'a b.md'", "as a file"),
        ("'a b.md' --host claude -- --bare", "--bare"),
        ("'a b.md' gone.md --host claude", "gone.md"),
        ("'a b.md' './a b.md' --host claude", "twice"),
        ("'a b.md' .goal/blank.md --host claude", "placeholder"),
        ("'a b.md'", "--agent"),
        ("'a b.md' --agent ' '", "empty"),
        ("'a b.md' --agent claude --tokens 9", "--tokens"),
        ("'a b.md' --host claude --jobs 2", "--worktree"),
        ("'a b.md' --host claude --worktree", "git repository"),
        ("'a b.md' --host claude --holdout 'a b.md'", "move it out"),
        (
            "'a b.md' --host claude --holdout - <<< $'## Definition of done\\n- Manual: It looks good'",
            "manual",
        ),
        (
            "'a b.md' --host claude --holdout x --holdout y",
            "once for each",
        ),
        ("'a b.md' --host claude -- --output-format=text", "leave"),
    ] {
        let world = World::default();
        let ran = run(&world, args).exits(2);
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
        assert!(!world.project.join("started").exists());
    }
}
