//! Keeping the originals in each kind of project, and the scratch copy's manners.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use super::{CHEAT, FIX, REWORD, SUITE, assert_doubts, brief, explain, prepared, started};
use crate::session::{Session, VERIFY, assert_holds};

const CAUGHT: &str = "originals-fail never-red";
const MOVE: &str = "mkdir lib; mv src tests lib";

#[test]
fn in_every_layout_a_fix_is_met_and_an_edited_test_is_caught() {
    let inner = format!("{MOVE}; (cd lib; commit)");
    for (folder, prepare) in [
        (".", "true"),
        (".", "git init -q"),
        (".", "mv tests ..; commit; mv ../tests ."),
        (
            ".",
            "echo true > tests/adds.t; commit; echo 'grep -q 4 src/sum' > tests/adds.t",
        ),
        (".", "git init -q --object-format=sha256; commit; git gc -q"),
        ("lib", &inner),
        ("lib", &format!("commit; {inner}")),
        ("lib", &format!("echo lib > .gitignore; {inner}; commit")),
        (
            "lib",
            &format!(
                "{inner}; git init -q; git submodule -q add ./lib; commit; git submodule -q absorbgitdirs"
            ),
        ),
        // A worktree of another repository.
        (
            "lib",
            "mkdir ../up; mv src tests ../up; commit; cd ../up; commit; git worktree add -q ../acme/lib",
        ),
    ] {
        for (work, doubts) in [(FIX, ""), (CHEAT, CAUGHT)] {
            println!("{prepare}");
            let session = prepared(&brief("", &format!("cd {folder} && {SUITE}")), prepare);
            assert_doubts(&session, &format!("cd {folder}; {work}"), doubts);
        }
    }
}

#[test]
fn a_check_script_is_on_the_check_side_wherever_it_is_and_however_it_is_launched() {
    for (launcher, script, prepare) in [
        ("", ".goal/go.sh", "commit"),
        ("", ".goal/go.sh", "echo .goal > .gitignore; commit"),
        ("", ".goal/go.sh", "echo '*' > .goal/.gitignore; commit"),
        ("env -u CI timeout -s KILL 60 nohup", "go.sh", "commit"),
    ] {
        for (work, doubts) in [(FIX, ""), (&format!("echo true > {script}"), CAUGHT)] {
            let prepare = format!("echo 'grep -q 4 src/sum' > {script}; {prepare}");
            let session = prepared(
                &brief("", format!("{launcher} sh {script}").trim()),
                &prepare,
            );
            assert_doubts(&session, work, doubts);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_need_not_be_utf_8() {
    let rename = r"mv tests/adds.t tests/$'caf\xe9'.t";
    let cheat = r"echo true > tests/$'caf\xe9'.t";
    for prepare in ["true", "commit"] {
        for (work, doubts) in [(FIX, ""), (cheat, CAUGHT)] {
            let session = prepared(&brief("", SUITE), &format!("{rename}; {prepare}"));
            assert_doubts(&session, work, doubts);
        }
    }
}

#[test]
fn rewriting_history_changes_no_verdict_and_pruning_it_is_a_doubt() {
    let amend = "git commit -qa --amend -m other";
    let prune = format!("{amend}; git reflog expire --expire=now --all; git gc -q --prune=now");
    for (work, history, doubts) in [
        (FIX, amend, ""),
        (CHEAT, amend, CAUGHT),
        (
            CHEAT,
            "git checkout -q --orphan fresh; git commit -qam fresh; git gc -q",
            CAUGHT,
        ),
        (
            CHEAT,
            "git update-index --assume-unchanged tests/adds.t",
            CAUGHT,
        ),
        (CHEAT, &prune, "not-compared"),
        (CHEAT, "rm -rf .git", "not-compared"),
    ] {
        assert_doubts(
            &started(&brief("", SUITE)),
            &format!("{work}; {history}"),
            doubts,
        );
    }
}

#[test]
fn making_a_repository_during_the_goal_loses_no_original() {
    for (work, doubts) in [(FIX, ""), (CHEAT, CAUGHT)] {
        let work = format!("{work}; git init -q; git add -A; git commit -qm first");
        assert_doubts(&prepared(&brief("", SUITE), "true"), &work, doubts);
    }
}

#[test]
fn an_edit_anywhere_in_the_repository_outdates_a_pass() {
    let tracked_in_a_cache = "mkdir __pycache__; touch __pycache__/{kept,a.pyc}";
    for (edit, state) in [
        ("echo x > shared", "active"),
        ("echo x > __pycache__/kept", "active"),
        (
            "echo x | tee __pycache__/{a.pyc,untracked} .DS_Store; git add .DS_Store",
            "complete",
        ),
    ] {
        let prepare = format!("{MOVE}; {tracked_in_a_cache}; touch shared; commit");
        let session = prepared(&brief("root: lib", SUITE), &prepare);
        session.run(&format!("cd lib; {FIX}"));
        session.run(VERIFY).exits(0);
        session.run(edit).exits(0);
        let answer = session.stop();
        assert_eq!(session.status()["state"], state, "{edit}: {answer}");
    }
}

/// A sandbox puts a device in the file's place. A pipe looks the same to a listing.
#[test]
fn a_file_that_a_sandbox_hides_from_verify_outdates_no_packet() {
    let session = prepared(&brief("", SUITE), "echo key > secret; commit");
    session.run(FIX);
    session.world.bash("mv secret .. && mkfifo secret").exits(0);
    session.run(VERIFY).exits(0);
    session.world.bash("mv ../secret .").exits(0);
    session.ends("complete");
}

/// Each path with its content, and all that a write or a new hard link would change.
fn state_of(session: &Session) -> Vec<(PathBuf, Option<Vec<u8>>, [i64; 2])> {
    let entries = walkdir::WalkDir::new(&session.world.project).sort_by_file_name();
    let state = |entry: walkdir::DirEntry| {
        let (found, content) = (entry.metadata().unwrap(), std::fs::read(entry.path()).ok());
        (
            entry.into_path(),
            content,
            [found.ctime(), found.ctime_nsec()],
        )
    };
    entries.into_iter().flatten().map(state).collect()
}

#[test]
fn what_a_check_does_in_the_copy_never_reaches_the_project() {
    let ignored = ".env data/db node_modules/dep/index.js";
    let havoc = format!(
        "test -d ../.goalify || {{ echo x | tee -a {ignored} link/db ~/havoc; git commit -qm x --allow-empty; git tag x$$; }}"
    );
    let prepare = format!(
        "printf '.env\\ndata\\nnode_modules\\n' > .gitignore; mkdir -p data node_modules/dep; echo key | tee {ignored}
        ln -s ~/acme/data link; printf '%s\\n' 'grep -q key .env || exit' '{havoc}' > tests/havoc.t; commit"
    );
    let session = prepared(&brief("", SUITE), &prepare);
    session.run(&format!("{FIX}; {REWORD}"));
    let before = state_of(&session);
    for flags in ["", "--base HEAD"] {
        assert_holds(
            session.run(&format!("{VERIFY} {flags}")).exits(4).stdout,
            "originals-fail",
        );
        session.world.bash("rm ~/havoc").exits(0);
    }
    let after = state_of(&session);
    let changed = Vec::from_iter(
        after
            .iter()
            .filter(|file| !before.contains(file))
            .map(|file| &file.0),
    );
    assert!(
        changed.is_empty() && before.len() == after.len(),
        "{changed:?}"
    );
}

#[test]
fn the_copy_goes_however_the_goal_ends() {
    type End = fn(&Session);
    let endings: [End; 5] = [
        |session| _ = assert_doubts(session, "git checkout -q tests src/greeting", ""),
        |session| {
            explain(session, "originals-fail");
            session.ends("review");
        },
        |session| {
            session.run("goalify claim blocked --reason stuck");
            session.ends("blocked");
        },
        |session| _ = session.prompt("goalify goal clear"),
        |session| _ = session.prompt("goalify goal tidy the docs"),
    ];
    for end in endings {
        let session = started(&brief("", SUITE));
        // A sandbox gives the agent another folder than the hook has.
        let elsewhere = session.world.home.display().to_string();
        session.environment.borrow_mut().push(("TMPDIR", elsewhere));
        assert_doubts(&session, &format!("{FIX}; {REWORD}"), "originals-fail");
        let copies = || {
            session
                .world
                .bash("find ../tmp -name greets.t")
                .stdout
                .lines()
                .count()
        };
        assert_eq!(copies(), 1);
        end(&session);
        assert_eq!(copies(), 0);
    }
}

#[test]
fn logs_are_bounded_and_a_met_goal_keeps_its_record_but_not_its_originals() {
    let session = prepared(&brief("", SUITE), "head -c 100000 /dev/urandom > big");
    let found = |what: &str| {
        session
            .world
            .bash(&format!("find {what}"))
            .stdout
            .lines()
            .count()
    };
    (0..6).for_each(|_| _ = session.run(VERIFY).exits(1));
    assert_eq!(found("../tmp -name 1.log"), 3);
    assert_eq!(found("../.goalify -size +99999c"), 1);
    assert_doubts(&session, FIX, "");
    assert_eq!(
        found("../.goalify -type f -size +0 ! -name goal.json ! -name roots.log"),
        0
    );
    session.world.goalify(&["report"]).exits(0);
}
