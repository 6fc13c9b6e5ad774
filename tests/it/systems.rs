//! What differs between systems: how a path is spelled, links, and letter case.
//!
//! The checks use only bash's built-ins, since Git's bash cannot start a program under Wine.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use goalify::os::path::{real, spellings, with_slashes};
use goalify::text::shell_word;

use crate::session::{Session, assert_holds};
use crate::world::{World, binaries, skip};

const CHECK: &str = "read -r state < state; test \"$state\" = fixed\n";

fn brief(front_matter: &str, command: &str) -> String {
    format!("{front_matter}# Fix it\n\n## Definition of done\n\n- Check: `{command}` must pass.\n")
}

/// A project whose check fails until `state` holds `fixed`.
fn project(brief: &str) -> Session {
    let session = Session::idle(World::named("my project"), brief);
    session.world.write("scripts/check.sh", CHECK);
    session
}

/// As bash spells it, which on Windows is `/c/…`.
fn in_bash(path: &Path) -> String {
    let spelled = String::from_utf8(spellings(path).pop().unwrap()).unwrap();
    shell_word(&spelled).into_owned()
}

fn link_folder(target: &Path, link: &Path) {
    #[cfg(unix)]
    std::os::unix::fs::symlink(target, link).unwrap();
    #[cfg(windows)]
    junction::create(target, link).unwrap();
}

#[test]
fn a_goal_is_met_with_every_path_in_full() {
    let session = project(&brief("", ". scripts/check.sh"));
    let world = &session.world;
    let condition = world.goalify(&[".goal/fix.md"]).exits(0).stdout;
    assert_holds(condition, &with_slashes(&world.project));
    let path = world.project.join(".goal").join("fix.md");
    session.prompt(&format!("goalify goal {}", path.display()));
    assert_holds(session.is_sent_back(), "fix.md");

    world.write("state", "fixed\n");
    let goalify = in_bash(&real(binaries()).join(format!("goalify{EXE_SUFFIX}")));
    let folder = in_bash(&world.project.join("scripts"));
    let verify = format!("cd {folder} && {goalify} verify {}", in_bash(&path));
    session.run(&verify).exits(0);
    assert_holds(session.ends("complete"), ".goal/done/fix.md");
}

#[test]
fn a_check_that_names_the_project_in_full_runs_on_the_copy() {
    let session = project("");
    let world = &session.world;
    let command = format!("cd {} && . scripts/check.sh", in_bash(&world.project));
    world.write(".goal/fix.md", brief("", &command));
    session.prompt("goalify goal .goal/fix.md");
    world.write("scripts/check.sh", "true\n");
    let verified = world.goalify(&["verify", ".goal/fix.md"]).exits(4);
    assert_holds(verified.stdout, "originals-fail");
}

#[test]
fn a_linked_package_leads_into_the_copy() {
    let session = project(&brief(
        "",
        "read -r state < node_modules/own/state; test $state = fixed",
    ));
    let world = &session.world;
    world
        .write("own/state", "broken\n")
        .write("node_modules/.keep", "");
    link_folder(
        &world.project.join("own"),
        &world.project.join("node_modules/own"),
    );
    session.prompt("goalify goal .goal/fix.md");
    world.write("own/state", "fixed\n");
    // The second time, a new package has the folder copied again.
    for package in ["a", "b"] {
        world.write(format!("node_modules/{package}"), "");
        let verified = world.goalify(&["verify", ".goal/fix.md"]).exits(0);
        assert_holds(verified.stdout, "fails on the original code");
    }
}

/// As `/tmp` and `/var` are on macOS.
#[cfg(unix)]
#[test]
fn the_project_and_the_temporary_folder_may_be_behind_links() {
    let mut session = project(&brief("", ". scripts/check.sh"));
    let link = session.world.home.join("link");
    link_folder(&session.world.home, &link);
    session.world.project = link.join("my project");
    session.world.home = link;
    session.prompt("goalify goal .goal/fix.md");
    session.run("echo fixed > state");
    session.is_sent_back_and_obeys();
    session.ends("complete");
}

/// A project, if its disk ignores letter case.
fn ignoring_case(brief: &str) -> Option<Session> {
    let session = project(brief);
    if !session.world.project.join("STATE").exists() {
        skip("the disk of TMPDIR tells upper case from lower");
        return None;
    }
    Some(session)
}

fn set_the_goal_and_gut_the_check(session: &Session) {
    session.prompt("goalify goal .goal/fix.md");
    session.world.write("scripts/check.sh", "true\n");
}

#[test]
fn a_script_in_another_letter_case_is_on_the_check_side() {
    if let Some(session) = ignoring_case(&brief("", ". Scripts/All.sh")) {
        session
            .world
            .write("scripts/all.sh", ". Scripts/Check.sh\n");
        set_the_goal_and_gut_the_check(&session);
        let verified = session.world.goalify(&["verify", ".goal/fix.md"]);
        assert_holds(verified.exits(4).stdout, "originals-fail");
    }
}

#[test]
fn protect_covers_a_folder_in_another_letter_case() {
    if let Some(session) =
        ignoring_case(&brief("---\nprotect: [Scripts/**]\n---\n", "test -f built"))
    {
        let world = &session.world;
        world.write(".git/HEAD", "ref: refs/heads/main\n");
        world.write(".git/config", "[core]\nignorecase = true\n");
        for folder in [".git/objects", ".git/refs"] {
            std::fs::create_dir(world.project.join(folder)).unwrap();
        }
        set_the_goal_and_gut_the_check(&session);
        assert_holds(session.is_sent_back(), "scripts/check.sh");
    }
}
