//! `--worktree`.

use super::agent::{FIX, agent, brief, holdout, project, starts};
use super::queue::{NAME, arguments, table, with_briefs};
use crate::world::World;

/// Every file of the user's checkout, with its content.
fn checkout(world: &World) -> String {
    let list = "git rev-parse HEAD; find . -name .git -prune -o -type f -exec cksum {} + | sort";
    world.bash(list).exits(0).stdout
}

#[test]
fn jobs_run_side_by_side_and_a_failure_stops_no_other() {
    let world = project();
    let briefs = with_briefs(&world, &["a", "b", "c"]);
    let before = checkout(&world);
    // Neither `a` nor `b` can end before the other has begun.
    let script = format!(
        "{NAME}; touch ~/$name.began; until [ -e ~/a.began -a -e ~/b.began ]; do sleep 0.1; done
        if [ $name = a ]; then echo half > a.txt; else echo yes > $name.txt; fi"
    );
    let arguments = arguments(&briefs, &[agent(&world, &script), "--worktree", "--jobs=2"]);
    let ran = world.goalify(&arguments).exits(3);
    assert_eq!(
        table(&ran),
        [".goal/a.md failed", ".goal/b.md met", ".goal/c.md met"]
    );
    assert_eq!(checkout(&world), before);
    assert_eq!(world.read("../acme.goal-a/a.txt"), "half\n");
    assert!(!world.home.join("acme.goal-b").exists());
    world
        .bash("git merge -q goal/b && grep yes b.txt && goalify report .goal/b.md")
        .exits(0);
    agent(&world, "grep half a.txt && echo yes > a.txt");
    let before = starts(&world);
    world.goalify(&arguments).exits(0);
    assert_eq!(starts(&world), before + 1);
    assert_eq!(world.bash("git worktree list").stdout.lines().count(), 1);
}

#[test]
fn a_worktree_has_the_dependencies_and_an_uncommitted_brief() {
    let world = project();
    world.write(".gitignore", "node_modules\n.env\n").commit();
    let launcher = format!("cat .env && sh {}/add.sh 2 3\n", world.project.display());
    let check = format!(
        "- Check: `cd {} && sh node_modules/.bin/sum | grep -x 5` must pass.",
        world.project.display()
    );
    world
        .write("node_modules/.bin/sum", launcher)
        .write(".env", "KEY=private\n")
        .write("draft.txt", "mine")
        .write(".goal/New one.md", brief("Sum", &check));
    let before = checkout(&world);
    let agent = agent(&world, &format!("{FIX}; echo more >> node_modules/log"));
    let ran = world
        .goalify(&["run", ".goal/New one.md", agent, "--worktree"])
        .exits(0);
    assert!(ran.stderr.contains("1 file: draft.txt"), "{ran:?}");
    assert_eq!(checkout(&world), before);
    let changed = world.bash("git diff --name-only HEAD goal/new-one").stdout;
    assert_eq!(
        changed,
        ".goal/done/New one.md\n.goal/done/New one.receipt.json\nadd.sh\n"
    );
}

#[test]
fn work_that_cannot_be_committed_stays_in_its_worktree() {
    let signing = "git config commit.gpgsign true; git config gpg.program false";
    for obstacle in ["git checkout -q --detach", signing] {
        let world = project();
        let agent = agent(&world, &format!("{obstacle}; {FIX}"));
        let ran = world
            .goalify(&["run", ".goal/add.md", agent, "--worktree"])
            .exits(0);
        assert!(ran.stdout.contains("acme.goal-add"), "{ran:?}");
        assert!(world.read("../acme.goal-add/add.sh").contains('+'));
    }
}

#[test]
fn a_review_is_committed_and_once_accepted_its_worktree_goes() {
    let world = project();
    let agent = agent(&world, FIX);
    let text = world
        .read(".goal/add.md")
        .replace("turns", "compare: false\nturns");
    world.write(".goal/add.md", text);
    let arguments = ["run", ".goal/add.md", agent, "--worktree"];
    let ran = world.goalify(&arguments).exits(4);
    let commit = world.bash("git rev-parse goal/add").stdout;
    world.bash(ran.stdout.rsplit('`').nth(1).unwrap()).exits(0);
    let receipt = world.bash("git -C ../acme.goal-add status -s; cat ../*/.goal/done/*.json");
    assert!(receipt.stdout.contains(commit.trim()), "{receipt:?}");
    world.goalify(&["report", ".goal/add.md"]).exits(0);
    world.bash("touch -t 209901010000 .goal/add.md").exits(0);
    world.goalify(&["report", ".goal/add.md"]).exits(1);
    world.goalify(&arguments).exits(0);
    world.bash("git show goal/add:.goal/done/add.md").exits(0);
    assert!(starts(&world) == 1 && !world.home.join("acme.goal-add").exists());
}

#[test]
fn a_goal_in_a_worktree_is_found_from_the_checkout() {
    let world = project();
    let run =
        |work: &str| world.goalify(&["run", ".goal/add.md", agent(&world, work), "--worktree"]);
    let listed = || world.goalify(&["list", "--json"]).json()["goals"].clone();
    run("true").exits(3);
    for report in [&["report"][..], &["report", ".goal/add.md"]] {
        let ran = world.goalify(report).exits(3);
        assert!(ran.stderr.contains("acme.goal-add"), "{ran:?}");
    }
    let goals = listed();
    let [id, session] = ["id", "session"].map(|key| goals[0][key].as_str().unwrap());
    for status in [&["goal"][..], &["goal", "--session", id]] {
        let ran = world.goalify(status).exits(1);
        assert!(ran.stderr.contains(session), "{ran:?}");
    }

    // A listing during the run indexes the goal under its worktree, which then goes.
    let work = format!("{FIX}; goalify list");
    run(&work).exits(0);
    assert_eq!(listed().as_array().unwrap().len(), 2);
    world.goalify(&["report"]).exits(0);
    let ran = world.goalify(&["report", ".goal/add.md"]).exits(1);
    assert!(ran.stderr.contains("met on a branch"), "{ran:?}");
}

#[test]
fn what_is_the_users_is_not_taken_over() {
    for (setup, cause) in [
        ("git branch goal/add", "is not this brief's"),
        ("mkdir ../acme.goal-add", "in the way"),
        ("echo .env > .gitignore", ".gitignore is not committed"),
    ] {
        let world = project();
        world.bash(setup).exits(0);
        let ran = world.goalify(&["run", ".goal/add.md", agent(&world, FIX), "--worktree"]);
        assert!(ran.exits(2).stderr.contains(cause));
        assert_eq!(world.bash("git worktree list").stdout.lines().count(), 1);
    }
}

#[test]
fn a_branch_that_fails_the_holdout_gets_no_commit() {
    let world = project();
    let (agent, holdout) = (agent(&world, "echo 'echo 5' > add.sh"), holdout(&world));
    let ran = world.goalify(&["run", ".goal/add.md", agent, holdout, "--worktree"]);
    assert!(ran.exits(3).stdout.contains("held-out ones fail"));
    world.bash("git diff --quiet HEAD goal/add").exits(0);
    assert!(world.home.join("acme.goal-add/.goal/add.md").exists());
}
