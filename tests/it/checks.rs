//! How a check is run, and what is read from its output.

use std::fmt::Write;

use goalify::check::test_output::TestReport;

use crate::session::assert_holds;
use crate::world::{Ran, World, repository};

/// A project with this one check, and a TODO in `src/a.txt`.
fn project(check: &str) -> World {
    let world = World::default();
    let brief = format!("---\ntimeout: 60\n---\n## Definition of done\n\n- Check: {check}.\n");
    world
        .write(".goal/b.md", brief)
        .write("src/a.txt", "TODO(x)\n");
    world.write("build.sh", "echo 'no compiler' >&2; exit 1");
    world.write("lint.sh", "echo 'a.txt: error'; exit 1");
    world
}

fn verify(world: &World) -> Ran {
    world.goalify(&["verify", ".goal/b.md"])
}

#[track_caller]
fn assert_all_pass(checks: &[&str]) {
    for check in checks {
        let ran = verify(&project(check));
        assert_eq!(ran.code, 0, "{check}\n{ran:?}");
    }
}

#[track_caller]
fn assert_all_miss(reason: &str, checks: &[&str]) {
    for check in checks {
        let ran = verify(&project(check));
        assert!(
            ran.code == 1 && ran.stdout.contains(reason),
            "{check}\n{ran:?}"
        );
    }
}

/// Each file in `tests/runners` is a runner's output, then a line of `=>`, then what it says.
#[test]
fn each_runners_output_is_read_as_counts_and_names() {
    let mut wrong = String::new();
    let files = std::fs::read_dir(repository("tests/runners")).unwrap();
    let paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert!(paths.len() > 15);
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let (output, expected) = text.split_once("\n=>\n").unwrap();
        let report = TestReport::read(output.lines());
        let mut read = format!("passed {:?}, failed {:?}\n", report.passed, report.failed);
        for name in &report.passed_names {
            writeln!(read, "+ {name}").unwrap();
        }
        for name in &report.failed_names {
            writeln!(read, "- {name}").unwrap();
        }
        if read != expected || !report.names_every_failure() {
            writeln!(wrong, "{}\n{read}", path.display()).unwrap();
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_search_that_fails_has_not_found_nothing() {
    let forms = [
        "`! SEARCH src` must pass",
        "`SEARCH src` must fail",
        "`SEARCH src 2>/dev/null || true` must print nothing",
        "`if SEARCH src; then exit 1; fi` must pass",
        "`test -z \"$(SEARCH src)\"` must pass",
        "`SEARCH src 2>&1 | grep -c x.y` must print `0`",
        "`! cat src/a.txt | LC_ALL=C timeout 9 /usr/bin/env SEARCH` must pass",
        "`! ls src/* | xargs -n 1 SEARCH` must pass",
        "`! ls src/* | xargs -I{} sh -c \"SEARCH {}\"` must pass",
        "`test -z \"$(find src -type f -exec SEARCH {} \\;)\"` must pass",
        "`bash -c \"! SEARCH src\"` must pass",
        "`d=src; sh -c \"! SEARCH $d\"` must pass",
        "`dirs=(src); ! SEARCH \"${dirs[@]}\"` must pass",
    ];
    for form in forms {
        let with = |search| form.replace("SEARCH", search);
        let broken = [
            with("grep -rE 'TODO('"),
            with("grep -r --no-such-option TODO"),
        ];
        assert_all_miss("could not search", &[&broken[0], &broken[1]]);
        assert_all_pass(&[&with("grep -rE 'FIXME[(]'")]);
    }
    assert_all_miss("could not search", &["`! git grep TODO` must pass"]);
}

#[test]
fn a_search_or_pipe_may_fail_until_it_succeeds() {
    assert_all_pass(&[
        "`until grep -qs up log; do echo up > log; done; rm log` must pass",
        "`until cat log 2>&- | grep -q up; do echo up > log; done; rm log` must pass",
    ]);
}

#[test]
fn a_projects_own_scripts_run_as_they_always_do() {
    let world = project("`bash t.sh | grep -q fine` must pass");
    let script =
        "grep -s x absent; false | true && [ -z \"$(declare -F)$GOALIFY_SCRIPT\" ] && echo fine";
    verify(world.write("t.sh", script)).exits(0);
}

#[test]
fn a_pipe_in_an_inner_shell_hides_no_failure() {
    assert_all_miss(
        "exited 1",
        &[
            "`bash -c 'sh lint.sh | tail -3'` must pass",
            "`sh -c 'sh lint.sh | tail -3'` must pass",
            "`n=3; timeout 9 bash --norc -ec \"sh lint.sh | tail -$n\"` must pass",
            "`bash -c \"sh lint.sh | tail -$(echo 3)\"` must pass",
            "`bash -c '! sh lint.sh | grep -q error'` must pass",
            "`if sh lint.sh | grep -q error; then exit 1; fi` must pass",
        ],
    );
    assert_all_pass(&[
        "`sh -c 'seq 200000 | grep -q \"$0\"' 5` must pass",
        "`set +o pipefail; sh lint.sh | grep -q error` must pass",
    ]);
}

#[test]
fn a_build_that_failed_has_not_printed_no_warning() {
    assert_all_miss(
        "searched the output of a command that failed",
        &[
            "`sh build.sh 2>&1 | grep warning` must print nothing",
            "`! cat absent 2>/dev/null | grep -q TODO` must pass",
            "`git log 2>&1 | grep -c WIP` must print `0`",
        ],
    );
    assert_all_pass(&[
        "`(sh build.sh || true) 2>&1 | grep warning` must print nothing",
        "`sh lint.sh | grep b.txt` must print nothing",
        "`grep -r FIXME src | grep -v b.txt` must print nothing",
        "`ls src/* | xargs grep FIXME` must print nothing",
    ]);
}

#[test]
fn a_check_that_bash_could_not_run_as_written_never_passes() {
    assert_all_miss(
        "as written",
        &[
            "`shopt -s nosuchstar; ! grep -q FIXME **/*.txt` must pass",
            "`x=A; test ${x%%%%[} = ${x&&}` must fail",
            "`declare -Z seen; ls src` must pass",
            "`! [ 1 -gt x ]` must pass",
            "`cd absent; ls` must pass",
            "`bash -c 'shopt -s nosuchstar; ! grep -q FIXME src/*' 2>&1 | cat` must pass",
        ],
    );
    assert_all_miss("could not run", &["`! absent src 2>/dev/null` must pass"]);
    assert_all_pass(&[
        "`absent src || ls src` must pass",
        "`sleep 9 & kill $!; wait; ls src` must pass",
    ]);
}

#[test]
fn a_run_passes_only_if_some_test_ran() {
    let go = "--- PASS: TestAdds (0.00s)\ntesting: warning: no tests to run\nPASS\nok  \tm/a\t0.013s [no tests to run]";
    let node = "> node --test --test-name-pattern=b\n✔ test/a.test.js (146.08ms)\nℹ tests 1\nℹ pass 1\nℹ fail 0";
    let skipped_class = "s.\n------\nRan 1 test in 0.000s\n\nOK (skipped=1)";
    let codes = [go, node, skipped_class].map(|output| {
        let world = project("`sh test.sh` must pass");
        verify(world.write("test.sh", format!("echo '{output}'"))).code
    });
    assert_eq!(codes, [1, 1, 0]);
}

#[test]
fn spaces_in_an_expected_text_count() {
    assert_all_miss("did not print", &["`printf 'a b'` must print `a  b`"]);
    assert_all_pass(&["`printf 'a  b'` must print `a  b`"]);
}

#[test]
fn junit_is_well_formed_and_holds_no_secret_whose_start_was_cut_off() {
    let world = project("`sh t.sh` must pass");
    let script = r"echo '-----BEGIN PRIVATE KEY-----'; seq -f 'hidden%g' 1500
        echo '-----END PRIVATE KEY-----'; printf 'a\357\277\276b\357\277\277c'; exit 1";
    world.write("t.sh", script);
    let ran = world.goalify(&["verify", ".goal/b.md", "--junit", "r.xml"]);
    let xml = world.read("r.xml");
    assert_holds(&xml, "a\u{fffd}b\u{fffd}c");
    assert!(!xml.contains("hidden") && !ran.exits(1).stdout.contains("hidden"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_check_has_no_terminal_to_wait_on() {
    let world = project("`sh t.sh` must pass");
    if world.bash("command -v script").code != 0 {
        return crate::world::skip("`script` is not installed");
    }
    world.write("t.sh", "read password < /dev/tty");
    let ran = world.bash("script -qec 'goalify verify .goal/b.md' /dev/null");
    assert_holds(ran.exits(1).stdout, "No such device");
}

#[cfg(target_os = "linux")]
#[test]
fn a_check_does_not_outlive_a_verify_that_is_killed() {
    let world = project("`sh t.sh` must pass");
    world.write(
        "t.sh",
        "exec 5>&3; kill -KILL $GOALIFY; sleep 20; echo outlived >&5",
    );
    // This returns once every process that has the descriptor has gone.
    let ran = world.bash("export GOALIFY=$$; exec goalify verify .goal/b.md 3>&1");
    assert!(
        ran.code == -1 && !ran.stdout.contains("outlived"),
        "{ran:?}"
    );
}
