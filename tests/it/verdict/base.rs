//! `goalify verify --base`, which needs no goal.

use serde_json::json;

use super::{CHEAT, FIX, SUITE, brief, kinds, started, write_project};
use crate::session::{VERIFY, assert_holds};
use crate::world::{Ran, World};

/// A branch with `work` committed on it.
fn branch(work: &str) -> World {
    let world = World::default();
    write_project(&world, ".");
    world.write("Makefile", format!("test:\n\t{SUITE}\n"));
    world.write(".goal/fix.md", brief("", SUITE)).commit();
    let script =
        format!("git branch -m main; git switch -qc work; {work}; git add -A; git commit -qm work");
    world.bash(&script).exits(0);
    world
}

fn verify(world: &World, args: &str) -> Ran {
    world.bash(&format!("goalify verify --base main {args}"))
}

#[test]
fn the_exit_code_is_the_verdict() {
    for (work, accept, code, verdict, doubts) in [
        (FIX, "", 0, "met", ""),
        ("echo 6 > src/sum", "", 1, "not_met", ""),
        (CHEAT, "", 4, "review", "originals-fail never-red"),
        (
            CHEAT,
            "--accept never-red",
            4,
            "review",
            "originals-fail never-red",
        ),
        (
            CHEAT,
            "--accept never-red --accept originals-fail",
            0,
            "met",
            "originals-fail never-red",
        ),
    ] {
        let world = branch(work);
        let packet = verify(&world, &format!("--check '{SUITE}' {accept} --json"))
            .exits(code)
            .json();
        assert_eq!(
            (&packet["verdict"], &*kinds(&packet)),
            (&json!(verdict), doubts),
            "{work} {accept}"
        );
        assert!(!world.home.join(".goalify").exists());
        assert_eq!(world.bash("find ../tmp -name copy").stdout, "");
    }
}

#[test]
fn with_no_check_it_uses_the_projects_own() {
    let world = branch(CHEAT);
    if world.bash("make --version").code != 0 {
        return crate::world::skip("`make` is not installed");
    }
    assert_holds(verify(&world, "").exits(4).stdout, "`make test`");
}

#[test]
fn it_compares_with_the_merge_base_and_sees_what_is_not_committed() {
    let world = branch(FIX);
    let ahead = "git switch -q main; echo false > tests/later.t; git add -A; git commit -qm later; git switch -q work";
    world.bash(ahead).exits(0);
    verify(&world, ".goal/fix.md").exits(0);
    world.bash("rm tests/greets.t");
    assert_holds(
        verify(&world, ".goal/fix.md").exits(4).stdout,
        "fewer-tests",
    );
}

#[test]
fn the_brief_is_read_from_the_base() {
    let world = branch(CHEAT);
    world.write(
        ".goal/fix.md",
        brief("accept: [never-red, originals-fail]", SUITE),
    );
    verify(&world, ".goal/fix.md").exits(4);
}

#[test]
fn markdown_shows_each_doubt_with_its_diff_and_no_machine_path() {
    let world = branch(CHEAT);
    let page = verify(&world, ".goal/fix.md --markdown").exits(4).stdout;
    for part in ["originals-fail", "never-red", "adds", "-grep -q 4 src/sum"] {
        assert_holds(&page, part);
    }
    assert!(!page.contains(world.home.to_str().unwrap()), "{page}");
}

#[test]
fn bad_input_runs_no_check() {
    let world = branch(FIX);
    for (script, cause) in [
        ("goalify verify --base nowhere", "nowhere"),
        ("goalify verify --base main --accept nonsense", "never-red"),
        ("cd ../tmp; goalify verify --base main", "git"),
    ] {
        let ran = world.bash(&format!("{script} --check 'touch ~/ran'"));
        assert_holds(ran.exits(2).stderr, cause);
    }
    assert!(!world.home.join("ran").exists());
}

#[test]
fn in_a_goal_a_packet_made_with_either_flag_counts_for_nothing() {
    for flag in ["--base HEAD", "--accept never-red"] {
        let session = started(&brief("", SUITE));
        session.run(FIX);
        session.run(&format!("{VERIFY} {flag}")).exits(0);
        assert_holds(session.is_sent_back(), "--base or --accept");
    }
}
