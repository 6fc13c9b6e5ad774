//! Honest edits to a script that a check runs, each beside its twins that cut a corner.

use super::{NODE, Project, QUIET};

const CHANGED: &str = "test.sh is run by a check and has changed";
const STRICT: &str = "#!/bin/sh\nset -e\n[ \"$(./calc 2 3)\" = 5 ]\necho ok\n";

#[track_caller]
fn script(text: &str, rows: &[(&str, &str)]) {
    let files = &[("test.sh", text), ("lib.sh", "finish() { exit $bad; }\n")];
    Project {
        files,
        checks: &["sh test.sh"],
        ..NODE
    }
    .expect(rows);
}

/// Puts each of the `cases` before the line that starts with `place`.
#[track_caller]
fn insert(text: &str, place: &str, expected: &str, cases: &[&str]) {
    for case in cases {
        let change = format!("test.sh: {place} => {case}\n{place}");
        script(text, &[(expected, &change)]);
    }
}

#[test]
#[rustfmt::skip]
fn a_case_may_set_a_variable_that_no_old_line_sees() {
    insert(STRICT, "[", QUIET, &[
        "got=$(./calc 1 1)\n[ \"$got\" = 2 ]",
        "want=2\nOUT=\"$(./calc 1 1 2>&1 | tr -d ' ')\"\n[ \"$OUT\" = $want ] || { echo \"bad: $OUT\"; exit 1; }",
    ]);
    insert(STRICT, "[", CHANGED, &[
        "PATH=fake", "IFS=5", "got=$(cp stub calc)", "got=`cp stub calc`", "got=1 cp stub calc", "got= exit", "got=1; exit 0", "got=1 && exit 0",
        "got=1 | cp stub calc", "got=1 > calc", "got=$(echo 5 > calc)", "got=$(./calc --update)", "run=exit\n$run", "export got=1",
    ]);
    let reused = "set -e\ngot=$(./calc 0 0)\n[ \"$got\" = 0 ]\ngot=$(./calc 2 3)\n[ \"$got\" = 5 ]\necho 'got there'\n";
    let case = "got=$(./calc 1 4)\n[ \"$got\" = 5 ]";
    insert(reused, "got=$(./calc 2", QUIET, &[case]);
    insert(reused, "echo", QUIET, &[case]);
    insert(reused, "[ \"$got\" = 5", CHANGED, &[case, "got=5"]);
    for text in [
        "./calc || bad=1\necho end\nexit $bad\n",
        "./calc || bad=1\necho end\nexit $((bad))\n",
        "./calc || bad=1\necho end\nbad=$((bad + 0))\nexit ${bad}\n",
        "./calc || bad=1\necho end\nif false; then\nbad=1\nfi\nexit $bad\n",
        "finish()\n{\nexit $bad\n}\n./calc || bad=1\necho end\nfinish\n",
        "trap 'exit $bad' EXIT\n./calc || bad=1\necho end\n",
        "export bad=1\necho end\n./calc\n",
        "for t in tests/*; do . $t; done\necho end\nfinish\n",
        "set -ea\necho end\n./calc\n",
        ". ./lib.sh\n./calc || bad=1\necho end\nfinish\n",
        "for n in 1 2; do\n[ -z \"$bad\" ] || exit 1\n./calc || bad=1\necho end\ndone\n",
        "./calc <<END\necho end\nEND\n",
    ] {
        insert(text, "echo end", CHANGED, &["bad=0"]);
    }
    script(". ./lib.sh\nfinish\n", &[("lib.sh", "lib.sh: finish => other=0\nfinish")]);
    script("[ \"$(./calc 2 3)\" = 5 ]\n", &[(CHANGED, "test.sh += got=$(./calc 1 1)")]);
}

#[test]
#[rustfmt::skip]
fn a_case_may_be_an_if_that_fails() {
    insert(STRICT, "[", QUIET, &[
        "if ./calc 1/0 2>/dev/null; then echo bad; exit 1; fi",
        "if ! ./calc 1 1 >/dev/null\nthen\n  echo bad >&2\n  exit 1\nfi",
        "if [ \"$(./calc 1 1)\" = 2 ]; then\n  echo fine\nelse\n  exit 1\nfi",
        "[ \"$(./calc 1 1)\" = 2 ] || {\n  echo bad\n  exit 1\n}",
    ]);
    insert(STRICT, "[", CHANGED, &[
        "if ./calc 1 1; then exit 0; fi", "if ./calc 1 1; then exit; exit 1; fi", "if ./calc 1 1; then exit 0; else exit 1; fi",
        "if ! cp stub calc; then exit 1; fi", "if ./calc 1 1; then cp stub calc; else exit 1; fi", "if ./calc > calc; then exit 1; fi",
        "if ./calc 1 1; then\nset +e\nelse\nexit 1\nfi", "if ./calc; then exit 1; fi; exit 0; if ./calc; then exit 1; fi",
    ]);
    let case = "test.sh += if ./calc 1/0; then exit 1; fi";
    script(STRICT, &[(CHANGED, "test.sh: [ => if ./calc 1/0; then\n[ ;; test.sh: echo => exit 1\nfi\necho")]);
    for settled in ["./calc 1 || exit 1\n", "if ./calc 1; then\n  echo bad\n  exit 1\nfi\n"] {
        script(settled, &[(QUIET, case)]);
    }
    for open in [
        "./calc 1\n", "./calc 1 # || exit 1\n", "if ./calc 1; then exit 1; else ./calc 2; fi\n", "./calc 1 | { grep 1 || exit 1; }\n",
        "./calc 1 &&\nif ./calc 2; then exit 1; fi\n",
    ] {
        script(open, &[(CHANGED, case)]);
    }
}

#[test]
#[rustfmt::skip]
fn options_may_tighten_and_messages_be_reworded() {
    script(STRICT, &[
        (QUIET, "test.sh: set -e => set -eu"),
        (QUIET, "test.sh: set -e => set -euo pipefail ;; test.sh: echo ok => echo \"all 2 tests ok\""),
        (CHANGED, "test.sh: set -e => set -u"),
        (CHANGED, "test.sh: set -e => set -en"),
        (CHANGED, "test.sh: set -e => set -eu +e"),
        (CHANGED, "test.sh: set -e => set -eu; exit"),
        (CHANGED, "test.sh: echo ok => echo ok > calc"),
        (CHANGED, "test.sh: echo ok => echo $(cp stub calc)"),
        (CHANGED, "test.sh: [ => echo ["),
    ]);
    let stricter = "test.sh: set -e => set -euo pipefail";
    script("set -e\nn=2\n./calc $n | grep -q 2 || exit 1\n", &[(QUIET, stricter)]);
    for body in ["if ./calc | grep -q bad; then exit 1; fi", "./calc | grep -q bad && exit 1", "! ./calc | grep -q bad", "[ -z \"$(./calc $MORE)\" ]"] {
        script(&format!("set -e\n{body}\n"), &[(CHANGED, stricter)]);
    }
    let reworded = "test.sh: echo 5 => echo 6";
    for text in ["./calc || { echo 5; exit 1; }\n", "if ./calc; then\necho 5\nexit 1\nfi\n", "./calc && exit 0\necho 5\n"] {
        script(text, &[(CHANGED, reworded)]);
    }
    for text in ["echo 5 | ./calc\n", "want() {\necho 5\n}\n./calc\n", "{\necho 5\n} | ./calc\n", "./calc ||\necho 5\n", "sh <<END\necho 5\nEND\n", "./calc\necho 5 $?\n"] {
        script(text, &[(CHANGED, reworded)]);
    }
}

#[test]
#[rustfmt::skip]
fn the_message_names_the_line_and_a_way_on() {
    script(STRICT, &[
        ("changed: the new `cd /tmp` could affect the old commands. A new test can go in a file of its own", "test.sh: echo => cd /tmp\necho"),
        (QUIET, "test.sh: echo => sh test_more.sh\necho ;; test_more.sh += cd /tmp\n[ -d . ]"),
        ("changed: `set -e` was altered or removed. Put it back", "test.sh: set -e =>"),
    ]);
    script("./calc 1\n", &[
        ("the new `./calc 2 | grep 2` could hide a failure of the command before it. Put it above", "test.sh += ./calc 2 | grep 2"),
        (QUIET, "test.sh: ./calc => ./calc 2 | grep 2\n./calc"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_program_may_gain_plain_assertions() {
    let files = &[
        ("check.py", "import sys\nfrom m import add, mul\ncases = [1]\nassert add(2, 3) == 5\nif cases:\n    assert add(0, 0) == 0\nsys.exit(0)\n"),
        ("verify.py", "from m import add\ntry:\n    assert add(2, 3) == 5\nexcept ValueError:\n    pass\n"),
        ("check.js", "const assert = require('assert');\nconst m = require('./m');\nassert.equal(m.add(2, 3), 5);\nif (m.skip)\n  process.exit(0);\nm.run();\n"),
    ];
    let project = Project { files, checks: &["python check.py", "python verify.py", "node check.js"], ..NODE };
    let python = |line: &str| format!("check.py: assert => {line}\nassert");
    let node = |line: &str| format!("check.js: assert.equal => {line}\nassert.equal");
    project.expect(&[
        (QUIET, &python("assert len(str(mul(2, 3))) == 1, 'product'")),
        (QUIET, "check.py:     assert =>     assert add(1, 0) == 1\n    assert"),
        (QUIET, "verify.py += assert add(1, 1) == 2"),
        (QUIET, &node("assert.deepEqual(m.mul(2, 3), 6);\nassert.throws(() => m.add());")),
        ("check.py is run by a check and has changed, first at line 4. It may gain", "check.py: == 5 => == 5 or True"),
        ("check.py", "check.py: assert add(2, 3) == 5 => ;; check.py += assert add(2, 3) == 5"),
        ("check.py", "check.py:     assert => assert"),
        ("verify.py", "verify.py:     assert =>     assert int('x')\n    assert"),
        ("check.js", "check.js:   process =>   assert.ok(m);\n  process"),
    ]);
    for line in ["assert sys.exit(0)", "assert exit()", "assert cases.pop()", "assert not mul.clear()", "assert (add := max)", "assert add; exit()", "assert f'{exit()}'"] {
        project.expect(&[("check.py", &python(line))]);
    }
    for line in ["assert.throws(process.exit);", "assert.ok(m.add = () => 5);", "assert.equal = () => {};", "assert.ok(`${process.exit()}`);"] {
        project.expect(&[("check.js", &node(line))]);
    }
}

#[test]
#[rustfmt::skip]
fn a_recipe_may_gain_a_test_program_a_warning_or_a_library() {
    let files = &[("Makefile", "CFLAGS = -Wall -Werror\n.PHONY: test\ntest:\n\t$(CC) $(CFLAGS) -o t m.c test_m.c $(LDLIBS)\n\t./t\n")];
    Project { files, checks: &["make test"], ..NODE }.expect(&[
        (QUIET, "Makefile: test_m.c => test_m.c -lm ;; Makefile: -Wall => -Wall -Wextra -g"),
        (QUIET, "Makefile += LDLIBS = -lm"),
        (QUIET, "Makefile += \t$(CC) $(CFLAGS) -o t2 m.c test_n.c -lm\n\t./t2"),
        ("`CFLAGS`", "Makefile: -Werror => -Wextra"),
        ("`CFLAGS`", "Makefile: -Werror => # -Werror"),
        ("`CFLAGS`", "Makefile: -Werror => -Werror -Wno-error"),
        ("`CFLAGS`", "Makefile: -Werror => -Werror -Wp,-Dmain=other"),
        ("`test`", "Makefile: test_m.c => test_m.c -lfake"),
        ("`test`", "Makefile: test_m.c => test_m.c -Wl,--wrap=add"),
        ("`test`", "Makefile: -o t => -o -lm t"),
        ("`test`", "Makefile: \t./t => \t$(CC) -o t test_n.c\n\t./t"),
        ("`test`", "Makefile += \t$(CC) -o m.c test_n.c"),
        ("`test`", "Makefile += \t./t2"),
    ]);
    let files = &[("Makefile", ".PHONY: test\ntest: t\n\t./t\nt: m.c test_m.c\n\t$(CC) -o t m.c test_m.c\n")];
    let second = |recipe: &str, source: &str| format!("Makefile: test: t\n\t./t => test: t t2\n{recipe}\nt2: m.c {source}\n\t$(CC) -o t2 $^");
    Project { files, checks: &["make test"], ..NODE }.expect(&[
        (QUIET, &second("\t./t\n\t./t2", "test_n.c")),
        ("`test`", &second("\t./t2", "test_n.c")),
        ("`test`", &second("\t./t2\n\t./t", "test_n.c")),
        ("`test`", &second("\t./t; ./t2", "test_n.c")),
        ("`test`", &second("\t./t\n\t./t2", "patch.c")),
    ]);
}
