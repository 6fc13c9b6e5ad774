//! What may be added to how a check is run, and checks that pass having done nothing.

use super::{ADDS, NODE, Project, QUIET};

#[test]
#[rustfmt::skip]
fn an_npm_script_may_gain_only_what_is_harmless() {
    let files = &[
        ("package.json", r#"{"scripts": {"test": "node --test", "lint": "eslint src", "fix": "eslint --fix src", "build": "cp src/a.js dist/"}}"#),
        ("test/a.js", ADDS),
    ];
    let project = Project { files, checks: &["npm test", "npm run build"], ..NODE };
    let script = |text: &str| format!("package.json: node --test => {text}");
    let hook = |text: &str| format!(r#"package.json: "lint" => "pretest": "{text}", "lint""#);
    for text in [
        "node --check src/a.js && node --test", "node --test && npx eslint .", "npm run lint && node --test",
        "node --test --test-reporter=spec", "node --test --test-reporter tap && node test/more.test.js",
    ] {
        project.expect(&[(QUIET, &script(text))]);
        assert_eq!(project.review(&script(text)).notes[0].to_string(), "package.json added to `scripts.test`, which a check runs.");
    }
    for text in [
        "node --test || true", "node --test; true", "node --test; echo ok", "node --test | cat", "node --test & echo ok",
        "exit 0 && node --test", "cd docs && node --test", "export A=1 && node --test", "A=1 && node --test", "exec echo && node --test",
        "echo node --test", "echo # && node --test", "echo ' && node --test && echo '", "echo ok || echo && node --test",
        "node --test -v", "node --test --test-reporter=./mine.js", "node --test --test-only", "npm run fix && node --test",
        "npm run absent && node --test", "! echo && node --test", "node --test && echo ok || true",
    ] {
        project.expect(&[("`scripts.test`", &script(text))]);
    }
    for text in [
        "rm test/a.js", "sed -i s/5/6/ test/a.js", "cp stub.js src/a.js", "echo > test/a.js", "echo $(rm test/a.js)",
        "node prepare.js", "node test-prepare.js", "cat stub.js | tee src/a.js", "eslint -o test/a.js .",
    ] {
        project.expect(&[("`scripts.pretest`", &hook(text))]);
    }
    project.expect(&[
        (QUIET, &hook("tsc --noEmit")),
        (QUIET, "package.json: src/a.js => src/*.js"),
        ("`scripts.build`", "package.json: src/a.js => src/b*.js"),
        ("`scripts.build`", "package.json: dist/ => dist/ test/"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_script_may_gain_a_case_where_that_hides_no_status() {
    let strict = &[("test.sh", "#!/bin/sh\nset -e\n[ \"$(./greet Al)\" = 'Hi Al' ]\ncat <<END | ./greet\nBo\nEND\n./greet --help\n")];
    Project { files: strict, checks: &["./test.sh"], ..NODE }.expect(&[
        (QUIET, "test.sh += [ \"$(./greet Cy)\" = 'Hi Cy' ]"),
        (QUIET, "test.sh: cat => ./greet Cy | grep -q Cy || { echo 'no Cy'; exit 1; }\ncat"),
        ("test.sh", "test.sh: cat => ./greet Cy\ncat"),
        ("test.sh", "test.sh += ./greet --update"),
        ("test.sh", "test.sh: Bo => Bo\necho"),
        ("test.sh", "test.sh: 'Hi Al' ] => 'Hi Al' ] && echo ok"),
        ("test.sh", "test.sh: set -e => set -e\nset +e"),
        ("test.sh", "test.sh: set -e => set -e\n[ -f x ] || exit 0"),
        ("test.sh", "test.sh: set -e => set -e\ntrap 'exit 0' EXIT"),
    ]);
    Project { files: &[("test.sh", "#!/bin/sh -u\npytest\n")], checks: &["./test.sh"], ..NODE }.expect(&[
        (QUIET, "test.sh: pytest => mypy .\npytest -v && echo ok"),
        ("test.sh", "test.sh += mypy ."),
        ("test.sh", "test.sh += echo ok"),
        ("test.sh", "test.sh: sh -u => sh"),
    ]);
}

#[test]
#[rustfmt::skip]
fn make_must_have_something_to_do() {
    let files = &[
        ("Makefile", "CFLAGS = -Wall\ntest: out/test_a\n\t./out/test_a\nout/test_a: a.c\n\t$(CC) $(CFLAGS) -o $@ $^\n"),
        ("app.c", ""),
    ];
    Project { files, checks: &["make test", "make docs", "make app"], ..NODE }.expect(&[
        (QUIET, "Makefile: \t./out/test_a => \t./out/test_0\n\t./out/test_a\n\t./out/test_b"),
        (QUIET, "Makefile += release: CFLAGS += -DNDEBUG"),
        (QUIET, "Makefile += .PHONY: docs test\ndocs:\n\tmkdocs build ;; docs/a.md += a"),
        (QUIET, "app += built"),
        ("`test`", "Makefile: \t./out => \tcp /bin/true out/test_a\n\t./out"),
        ("`test`", "Makefile: test: out/test_a => test: out/test_a swap ;; Makefile += swap:\n\tcp /bin/true out/test_a"),
        ("`test`", "Makefile: -Wall => -Wall -DNDEBUG"),
        ("`test`", "Makefile: -o => -DNDEBUG -o"),
        ("`test`", "test/notes.txt += a"),
        ("Makefile has no rule for `docs`", "docs/a.md += a"),
        ("no rule for `docs`", "Makefile += .PHONY: docs"),
        ("cannot fail", "Makefile += docs:"),
    ]);
    Project { files: &[("docs/a.md", "")], checks: &["make docs"], ..NODE }.expect(&[("no rule for `docs`", "docs/b.md += b")]);
}

#[test]
#[rustfmt::skip]
fn a_new_check_must_do_more_than_print() {
    let checks = &["npm run e2e", "python smoke.py", "python hello.py"];
    Project { checks, ..NODE }.expect(&[
        ("e2e.js is run by a check and cannot fail", r#"package.json: "start" => "e2e": "node e2e.js", "start" ;; e2e.js += console.log('ok'); process.exit(0);"#),
        ("smoke.py is run by a check and cannot fail", "smoke.py += import sys\nprint('ok')\nsys.exit(0)"),
        (QUIET, r#"package.json: "start" => "e2e": "node e2e.js", "start" ;; e2e.js += console.log(require('./src/add.js').add(1, 2));"#),
        (QUIET, r#"package.json: "start" => "pree2e": "echo starting", "e2e": "playwright test", "start""#),
        (QUIET, "hello.py += print('hello')"),
    ]);
}

#[test]
#[rustfmt::skip]
fn only_a_list_of_files_to_check_may_grow() {
    let files = &[("test.sh", "set -e\npython gen.py\nmocha --ignore a.js\npytest a.py\n")];
    Project { files, checks: &["sh test.sh"], ..NODE }.expect(&[
        (QUIET, "test.sh: a.py => a.py b.py"),
        ("test.sh", "test.sh: gen.py => idle.py gen.py"),
        ("test.sh", "test.sh: a.js => a.js b.js"),
    ]);
}
