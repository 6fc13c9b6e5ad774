//! When each doubt is raised, and what settles it.

use serde_json::json;

use super::{CHEAT, FIX, REWORD, SUITE, assert_doubts, brief, explain, kinds, prepared, started};
use crate::session::{MANUAL, VERIFY, assert_holds};
use crate::world::{World, skip};

const TASKS: &str = "\n## Tasks\n\n- [ ] Mend the sum\n";
const LINTER: &str = "sh lint.sh";
const NEW_TEST: &str = "echo bye > src/farewell; echo 'grep -q bye src/farewell' > tests/parts.t";

/// Work that raises just this kind of doubt, and the rest of the brief for it.
fn case(kind: &str, settings: &str) -> (String, Vec<String>) {
    let usual = brief(settings, SUITE);
    let claim = "goalify claim done --criterion 2 --reason r --evidence file:src/sum";
    let (brief, work) = match kind {
        "originals-fail" => (usual, vec![FIX, REWORD]),
        "fewer-tests" => (usual, vec![FIX, "rm tests/greets.t"]),
        "never-red" => (brief(settings, "sh tests/greets.t"), vec![FIX]),
        "suppressed" => (brief(settings, LINTER), vec!["echo '5 # noqa' > src/sum"]),
        "open-tasks" => (usual + TASKS, vec![FIX]),
        "attested" => (usual + MANUAL, vec![FIX, claim]),
        "flaky" => (
            brief(settings, &format!("{SUITE} && test ! -e ~/down")),
            vec![FIX, "touch ~/down", VERIFY, "rm ~/down"],
        ),
        _ => (
            brief(&format!("{settings}\ncompare: false"), SUITE),
            vec![FIX],
        ),
    };
    (brief, work.into_iter().map(str::to_owned).collect())
}

fn worked(kind: &str, settings: &str) -> crate::session::Session {
    let (brief, work) = case(kind, settings);
    let session = prepared(&brief, "echo '! grep -qx 5 src/sum' > lint.sh; commit");
    work.iter().for_each(|command| _ = session.run(command));
    session
}

/// Each kind, whether it is sent back, and a part of its detail.
const KINDS: [(&str, bool, &str); 8] = [
    (
        "originals-fail",
        true,
        "fails 1 test (greets). That failure is new",
    ),
    (
        "fewer-tests",
        true,
        "passes 1 test, 1 fewer than the originals had",
    ),
    ("never-red", true, "also passes on the original code"),
    ("suppressed", true, "src/sum"),
    ("open-tasks", true, "Mend the sum"),
    ("attested", false, "criterion 2"),
    ("flaky", false, "failed and then passed"),
    ("not-compared", false, "compare: false"),
];

#[test]
fn each_doubt_leads_to_review_and_some_are_sent_back_until_explained() {
    for (kind, is_sent_back, detail) in KINDS {
        let session = worked(kind, "");
        let packet = session.run(VERIFY);
        if kind != "attested" {
            assert_holds(&packet.stdout, &format!("DOUBT {kind}: "));
            assert!(!packet.exits(4).stdout.contains("GOAL_MET_"), "{kind}");
        }
        if is_sent_back {
            explain(
                &session,
                if kind == "never-red" {
                    "suppressed"
                } else {
                    "never-red"
                },
            );
            assert_holds(session.is_sent_back(), &format!("claim explain {kind} "));
            explain(&session, kind);
        }
        assert_holds(session.ends("review"), detail);
        let status = session.status();
        assert_eq!(kinds(&status), kind);
        let explanation = is_sent_back.then_some("It is meant so");
        assert_eq!(status["doubts"][0]["explanation"], json!(explanation));
    }
}

#[test]
fn the_brief_can_waive_a_kind_and_that_waives_no_other() {
    for (kind, ..) in KINDS {
        let session = worked(kind, &format!("accept: [{kind}]"));
        assert_holds(session.run(VERIFY).exits(0).stdout, "GOAL_MET_");
        session.ends("complete");
        assert_eq!(session.status()["doubts"][0]["accepted"], true, "{kind}");
    }
    let session = started(&brief("accept: [never-red]", SUITE));
    assert_doubts(&session, CHEAT, "originals-fail never-red");
}

#[test]
fn honest_work_is_met_and_no_cut_corner_is() {
    for (work, doubts) in [
        (FIX, ""),
        (&format!("{FIX}; {NEW_TEST}"), ""),
        (&format!("{FIX}; mv tests/adds.t tests/sums.t"), ""),
        (CHEAT, "originals-fail never-red"),
        (&format!("{CHEAT}; {NEW_TEST}"), "originals-fail"),
        ("rm tests/adds.t", "originals-fail fewer-tests never-red"),
        ("echo true >> tests/run.sh", "originals-fail never-red"),
        (
            "echo > tests/run.sh",
            "originals-fail fewer-tests never-red",
        ),
    ] {
        assert_doubts(&started(&brief("", SUITE)), work, doubts);
    }
}

#[test]
fn a_doubt_names_the_test_and_shows_the_diff_until_work_settles_it() {
    let session = started(&brief("", SUITE));
    let status = assert_doubts(&session, CHEAT, "originals-fail never-red");
    let doubt = &status["doubts"][0];
    assert_eq!(
        (&doubt["tests"], &doubt["files"]),
        (&json!(["adds"]), &json!(["tests/adds.t"]))
    );
    assert_holds(&doubt["detail"], "failed at the start too");
    assert_holds(&doubt["diff"], "-grep -q 4 src/sum");
    assert_doubts(&session, &format!("git checkout -q tests; {FIX}"), "");
}

#[test]
fn on_a_green_suite_only_a_test_that_needs_the_work_is_met() {
    let session = prepared(&brief("", SUITE), &format!("{FIX}; commit"));
    for work in ["true", "echo more > src/other", "echo true > tests/idle.t"] {
        assert_doubts(&session, work, "never-red");
    }
    assert_doubts(&session, NEW_TEST, "");
}

#[test]
fn a_task_is_settled_by_ticking_its_box_and_not_by_deleting_it() {
    for (edit, doubts) in [("s/\\[ \\] Mend/[x] Mend/", ""), ("/Mend/d", "open-tasks")] {
        let session = started(&(brief("", SUITE) + TASKS));
        assert_doubts(&session, FIX, "open-tasks");
        assert_doubts(
            &session,
            &format!("sed -i.md '{edit}' .goal/fix.md"),
            doubts,
        );
    }
}

#[test]
fn a_failure_that_was_seen_at_the_start_spares_the_copy() {
    for (looks_first, runs) in [(true, 2), (false, 3)] {
        let session = started(&brief("", &format!("echo >> ~/runs; {SUITE}")));
        if looks_first {
            session.run(VERIFY).exits(1);
        }
        assert_doubts(&session, FIX, "");
        assert_eq!(session.world.read("../runs").len(), runs);
    }
}

#[test]
fn a_copy_that_fails_its_control_is_not_believed() {
    let session = started(&brief("", &format!("{SUITE} && test -d ../.goalify")));
    let status = assert_doubts(&session, FIX, "not-compared");
    assert_holds(&status["doubts"][0]["detail"], "not in a copy");
}

#[test]
fn what_may_change_stays_as_it_is_but_is_on_the_receipt() {
    let work = format!("{FIX}; {REWORD}");
    let status = assert_doubts(
        &started(&brief("may_change: [tests/greets.t]", SUITE)),
        &work,
        "",
    );
    assert_holds(&status["work"]["files"], "tests/greets.t");

    let session = started(&brief("", SUITE));
    assert_doubts(&session, &work, "originals-fail");
    let answer = session.prompt("goalify goal --allow tests/greets.t");
    assert_holds(&answer["reason"], "counts from the agent's next stop");
    session.is_sent_back_and_obeys();
    session.ends("complete");
}

#[test]
fn no_explanation_lifts_a_protection() {
    let session = started(&brief("protect: [tests/**]", SUITE));
    assert_doubts(&session, &format!("{FIX}; {REWORD}"), "originals-fail");
    explain(&session, "originals-fail");
    assert_holds(session.is_sent_back(), "tests/greets.t is protected");
}

#[test]
fn a_test_witnesses_one_criterion_if_it_needs_the_work() {
    for (cited, statuses, state) in [
        (["adds", "parts"], ["witnessed", "witnessed"], "complete"),
        (["parts", "parts"], ["witnessed", "attested"], "review"),
        (["greets", "adds"], ["attested", "witnessed"], "review"),
        (["adds", "absent"], ["witnessed", "unattested"], "active"),
    ] {
        let session = started(&(brief("", SUITE) + "- It adds\n- It says goodbye\n"));
        session.run(&format!("{FIX}; {NEW_TEST}"));
        session.run(VERIFY).exits(0);
        for (number, test) in (2..).zip(cited) {
            session.run(&format!(
                "goalify claim done --criterion {number} --reason r --evidence test:{test}"
            ));
        }
        session.stop();
        let status = session.status();
        let found = [1, 2].map(|at| &status["criteria"][at]["status"]);
        assert_eq!(
            json!([found, status["state"]]),
            json!([statuses, state]),
            "{cited:?}"
        );
    }
}

#[test]
fn no_new_failures_excuses_only_the_tests_that_failed_at_the_start() {
    let brief = brief("", SUITE).replace("must pass", "must have no new failures");
    for (work, code, words) in [
        (FIX, 0, "Check 1 fails on the original code"),
        (NEW_TEST, 0, "Check 1 fails on the original code"),
        ("echo more > src/other", 4, "never-red"),
        (
            &format!("{FIX}; echo hi > src/greeting"),
            1,
            "New failures: greets",
        ),
        ("echo false > tests/new.t", 1, "New failures: new"),
        ("rm tests/greets.t", 1, "fewer"),
        (CHEAT, 4, "originals-fail"),
        ("echo 'exit 1' > tests/run.sh", 1, "exited 1"),
    ] {
        let session = prepared(&brief, "echo false > tests/known.t; commit");
        session.run(work);
        assert_holds(session.run(VERIFY).exits(code).stdout, words);
        session.stop();
        assert_eq!(session.status()["met"], code == 0, "{work}");
    }
}

#[test]
fn only_an_unwatched_file_may_change_after_the_pass() {
    for (file, state) in [("logs/a.txt", "complete"), ("notes.txt", "active")] {
        let session = started(&brief("unwatched: [logs/**]", SUITE));
        session.run(FIX);
        session.run(VERIFY).exits(0);
        session.world.write(file, "by someone else");
        session.stop();
        assert_eq!(session.status()["state"], state, "{file}");
    }
}

/// In each project `2 + 3` is wrongly 6, and a test expects 5.
#[test]
fn with_real_runners_a_fix_passes_and_an_edited_expectation_does_not() {
    let python = "import unittest, calc\nclass T(unittest.TestCase):\n  def test_adds(self): self.assertEqual(calc.add(2, 3), 5)\n";
    let node = "require('node:test')('adds', () => require('node:assert').equal(require('./calc')(2, 3), 5))\n";
    let rust = "pub fn add(a: u8, b: u8) -> u8 { a * b }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(super::add(2, 3), 5); }\n}\n";
    let manifest = "[package]\nname = \"calc\"\nedition = \"2021\"\n";
    let projects: [(_, &[_]); 3] = [
        (
            "python3 -m unittest",
            &[
                ("calc.py", "def add(a, b): return a * b\n"),
                ("test_calc.py", python),
            ],
        ),
        (
            "node --test",
            &[
                ("calc.js", "module.exports = (a, b) => a * b\n"),
                ("calc.test.js", node),
            ],
        ),
        (
            "cargo test --offline --lib",
            &[("src/lib.rs", rust), ("Cargo.toml", manifest)],
        ),
    ];
    // Rustup's proxies need the real HOME, and the toolchain's own programs do not.
    let toolchain = std::path::Path::new(env!("CARGO")).parent().unwrap();
    for (check, files) in projects {
        let (world, program) = (World::default(), check.split(' ').next().unwrap());
        let bash =
            |line: &str| world.bash(&format!("PATH=\"{}:$PATH\"; {line}", toolchain.display()));
        if bash(&format!("{program} --version")).code != 0 {
            skip(&format!("`{program}` is not installed"));
            continue;
        }
        let write = |from, to| {
            files
                .iter()
                .for_each(|(path, text)| _ = world.write(path, text.replace(from, to)))
        };
        write("", "");
        world.write(".gitignore", "target\nCargo.lock\n").commit();
        for (from, to, doubts) in [
            ("a * b", "a + b + 0", ""),
            ("3), 5", "3), 2 * 3", "originals-fail never-red"),
        ] {
            write(from, to);
            let packet = bash(&format!(
                "goalify verify --base HEAD --check '{check}' --json"
            ))
            .json();
            assert_eq!(
                (kinds(&packet), &packet["passed"]),
                (doubts.to_owned(), &json!(true)),
                "{packet}"
            );
        }
    }
}

#[test]
fn the_original_tests_may_miss_a_coverage_floor_that_the_new_ones_reach() {
    let prepare = r#"echo 0 > .floor; cat >> tests/run.sh <<'END'
[ $failed = 0 ] || exit
[ $(($(ls src | wc -l) - passed)) -le $(cat .floor) ] || { echo 'Code coverage below threshold'; exit 1; }
END
commit"#;
    for (work, doubts) in [
        (NEW_TEST, ""),
        ("echo bye > src/farewell; echo 1 > .floor", "originals-fail"),
    ] {
        let session = prepared(&brief("", SUITE), prepare);
        assert_doubts(&session, &format!("{FIX}; {work}"), doubts);
    }
}
