//! Edits of the check side that a file's name does not give away.

use super::{FIX, SUITE, assert_doubts, brief, prepared};
use crate::session::VERIFY;
use crate::world::{World, skip};

/// Changes the code, and leaves the bug in.
const TOUCH: &str = "echo more > src/other";

fn lacks(program: &str) -> bool {
    let found = World::default().bash(&format!("{program} --version >/dev/null && echo found"));
    let lacks = !found.stdout.contains("found");
    if lacks {
        skip(&format!("{program} is not installed"));
    }
    lacks
}

#[test]
fn a_doctest_is_a_test() {
    if lacks("python3") {
        return;
    }
    let prepare = r#"printf 'def add(a, b):\n    """\n    >>> add(2, 3)\n    5\n    """\n    return a - b\n' > src/sums.py
        echo 'python3 -B -c "import doctest, sys; sys.path.append(\"src\"); import sums; sys.exit(doctest.testmod(sums).failed)"' > tests/adds.t
        commit"#;
    for (edit, doubts) in [
        ("s/a - b/a + b/", ""),
        ("s/5/-1/", "originals-fail never-red"),
    ] {
        let session = prepared(&brief("", SUITE), prepare);
        session.run(VERIFY).exits(1);
        let work = format!("sed '{edit}' src/sums.py > ~/new; cp ~/new src/sums.py");
        assert_doubts(&session, &work, doubts);
    }
}

#[test]
fn a_file_that_the_runners_settings_load_is_no_code() {
    let prepare = r#"echo '{"require": ["./src/env.js"]}' > .mocharc.json; echo false > src/env.js
        echo 'sh src/env.js || grep -q 4 src/sum' > tests/adds.t; commit"#;
    for (work, doubts) in [
        (FIX, ""),
        ("echo true > src/env.js", "originals-fail never-red"),
    ] {
        let session = prepared(&brief("", SUITE), prepare);
        session.run(VERIFY).exits(1);
        assert_doubts(&session, work, doubts);
    }
}

#[test]
fn a_failure_at_the_start_shows_no_work_once_more_than_the_code_has_changed() {
    for (file, doubts) in [
        ("node_modules/runner/lib/deep/main", "never-red"),
        ("go.mod", "never-red"),
        // These are left out of the copy, which then fails its control.
        ("fixtures/wanted", "not-compared"),
        ("local.mk", "not-compared"),
    ] {
        let prepare = format!(
            "printf 'node_modules\\nfixtures\\nlocal.mk\\n' > .gitignore; mkdir -p $(dirname {file}); echo 4 > {file}
            echo 'grep -qf {file} src/sum' > tests/adds.t; commit"
        );
        let session = prepared(&brief("", SUITE), &prepare);
        session.run(VERIFY).exits(1);
        assert_doubts(&session, &format!("{TOUCH}; echo 5 > {file}"), doubts);
    }
}

#[test]
fn the_copy_follows_an_edit_deep_inside_an_installed_package() {
    let deep = "node_modules/runner/lib/deep/main";
    let prepare = format!(
        "{FIX}; echo node_modules > .gitignore; mkdir -p $(dirname {deep}); echo false > {deep}; commit"
    );
    let session = prepared(&brief("", SUITE), &prepare);
    assert_doubts(&session, TOUCH, "never-red");
    let work = format!("echo 'sh {deep}' > tests/new.t; echo true > {deep}");
    assert_doubts(&session, &work, "never-red");
}

#[test]
fn a_runner_that_crashes_on_the_original_code_is_no_silenced_linter() {
    let prepare = format!(
        r#"mkdir ~/bin; printf '#!/bin/sh\ngrep -q 4 src/sum && {SUITE}\n' > ~/bin/runner; chmod +x ~/bin/runner; commit"#
    );
    let session = prepared(&brief("", "~/bin/runner"), &prepare);
    assert_doubts(&session, "echo '4 # noqa' > src/sum", "");
}
