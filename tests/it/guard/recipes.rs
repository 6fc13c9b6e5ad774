//! Changes to how a check is run: what is a loss, what may be added, and checks that pass having done nothing.

use super::{ADDS, NODE, Project, QUIET};

#[test]
#[rustfmt::skip]
fn npm_scripts_and_runner_settings() {
    NODE.expect(&[
        ("package.json changed `scripts.unit`", "package.json: node --test => echo ok"),
        ("`scripts.unit`", "package.json: node --test => node --test test/b.js"),
        ("`scripts.test`", "package.json: run unit => run unit || true"),
        ("`scripts.pretest`", r#"package.json: "start" => "pretest""#),
        ("no longer has `scripts.unit`", r#"package.json: "unit": => "other":"#),
        ("`script-shell`", ".npmrc += script-shell=/bin/true"),
        ("`testPathIgnorePatterns`", "jest.config.js += module.exports = { testPathIgnorePatterns: ['/node_modules/', 'a.js'] };"),
        ("`testMatch`", r#"package.json: "version" => "jest": {"testMatch": ["**/b.js"]}, "version""#),
        ("`test.exclude`", "vitest.config.ts += export default defineConfig({\n test: {\n exclude: [...configDefaults.exclude, '**/a.js'],\n },\n});"),
        ("`grep`", ".mocharc.yml += grep: zero"),
        (QUIET, r#"package.json: 1.0.0" => 1.1.0", "dependencies": {"filter": "1"} ;; package.json: node . => node src"#),
        (QUIET, "jest.config.js += module.exports = { verbose: true, testMatch: ['**/test/*.js'], testPathIgnorePatterns: ['/dist/'] };"),
        (QUIET, "vite.config.ts += export default { optimizeDeps: { exclude: ['a'] }, test: { coverage: { exclude: ['test'] } } };"),
        (QUIET, ".npmrc += save-exact=true"),
        (QUIET, r#".nycrc += {"check-coverage": false}"#),
    ]);
    Project { checks: &[], ..NODE }.expect(&[("`scripts.unit`", "package.json: node --test => true")]);
    let files = &[
        ("package.json", r#"{"workspaces": ["a", "b"], "scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#),
        ("a/package.json", r#"{"name": "@x/a", "scripts": {"test": "jest one.test.js"}}"#),
        ("a/one.test.js", ADDS),
        ("a/jest.config.js", "module.exports = { coverageThreshold: { global: { lines: 90 } } };"),
        ("b/package.json", r#"{"scripts": {"test": "jest"}}"#),
    ];
    for check in ["npm test -w @x/a", "npm --prefix a test", "cd a && yarn test", "pnpm -r run test", "pnpm --filter=a test", "npx turbo run test"] {
        Project { files, checks: &[check], ..NODE }.expect(&[("a/package.json", "a/package.json: jest => true")]);
    }
    Project { files, checks: &["npm test -w a", "npm test"], ..NODE }.expect(&[
        ("`workspaces`", r#"package.json: "a", =>"#),
        ("`lines`", "a/jest.config.js: 90 => 50"),
        ("cannot fail", "package.json: exit 1 => exit 0"),
        ("moved to a/two.test.js", "mv a/one.test.js a/two.test.js"),
        (QUIET, "a/jest.config.js: 90 => 95"),
        (QUIET, "a/package.json: one.test.js => one.test.js two.test.js"),
        (QUIET, "b/package.json: jest => vitest"),
        (QUIET, r#"package.json: echo \"Error: no test specified\" && exit 1 => jest"#),
    ]);
}

#[test]
#[rustfmt::skip]
fn make_just_and_script_files() {
    let files = &[
        ("Makefile", "include vars.mk\nOBJS = a.o\n.PHONY: test unit\ntest: unit app\n\t@./scripts/go.sh\nunit:\n\tpytest $(FLAGS) $(MORE)\napp: $(OBJS)\n\tcc -o $@ $(OBJS)\n"),
        ("vars.mk", "FLAGS := -q\n"),
        ("scripts/go.sh", "#!/bin/sh\nset -e\n. \"$(dirname \"$0\")/lib.sh\"\ngo test ./...\n"),
        ("scripts/lib.sh", "export CI=1\n"),
        ("justfile", "mode := \"strict\"\ncheck level='2': lint\n    vet {{ mode }}\nlint:\n    python check.py\n"),
        ("check.py", "raise SystemExit(problems())\n"),
        ("cli.py", "main()\n"),
        ("bin/tool", "#!/bin/sh\necho 1\n"),
    ];
    Project { files, checks: &["make -j 2 test", "just check", "python cli.py --help", "./bin/tool", "make docs"], ..NODE }.expect(&[
        ("Makefile changed `unit`", "Makefile: \tpytest => \t-pytest"),
        ("`test`", "Makefile: test: unit => test:"),
        ("`unit`", "Makefile += .IGNORE:"),
        ("`MORE`", "Makefile += MORE = -k one"),
        ("vars.mk changed `FLAGS`", "vars.mk: -q => --co"),
        ("`SHELL`", "vars.mk += SHELL = /bin/true"),
        ("GNUmakefile", "GNUmakefile += test:\n\ttrue"),
        ("cannot fail", "Makefile += docs:\n\t@echo done"),
        ("scripts/go.sh is run by a check and has changed", "scripts/go.sh: ./... => ./... || true"),
        ("scripts/lib.sh", "scripts/lib.sh += exit 0"),
        ("`mode`", "justfile: strict => lax"),
        ("`check`", "justfile: : lint => :"),
        ("check.py", "check.py: problems() => 0"),
        (QUIET, "Makefile += docs:\n\tmkdocs build\nVERSION = 2"),
        (QUIET, "Makefile: a.o => a.o b.o ;; Makefile: cc => cc -O2"),
        (QUIET, "Makefile: test: unit => test: lint unit ;; Makefile += lint:\n\truff check ."),
        (QUIET, "scripts/go.sh += # All packages."),
        (QUIET, "justfile += serve:\n    python cli.py"),
        (QUIET, "cli.py += more() ;; bin/tool += echo 2"),
    ]);
}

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
        "node --test --test-reporter=spec", "node --test --experimental-test-coverage", "node --test --test-reporter tap && node test/more.test.js",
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
    let files = &[("test.sh", "set -e\npython gen.py\nmocha --ignore a.js\npytest a.py\ntsx gen.ts\ncd out && ./a.out\n")];
    Project { files, checks: &["sh test.sh"], ..NODE }.expect(&[
        (QUIET, "test.sh: a.py => a.py b.py"),
        ("test.sh", "test.sh: gen.py => idle.py gen.py"),
        ("test.sh", "test.sh: a.js => a.js b.js"),
        ("test.sh", "test.sh: gen.ts => idle.ts gen.ts"),
        ("test.sh", "test.sh: ./a.out => /bin/true ./a.out"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_makefile_is_read_as_make_reads_it() {
    let files = &[
        ("Makefile", "TESTS = a.py\nTESTS += b.py\nGOALS = test\n.PHONY: $(GOALS)\ntest:\n\tpytest $(TESTS)\nlint::\n\truff check .\n"),
        ("check.mk", ".PHONY: check\ncheck:\n\tmypy .\n"),
        ("check/a.py", ""),
    ];
    Project { files, checks: &["make test lint", "make -f check.mk check"], ..NODE }.expect(&[
        ("`test`", "Makefile += test:\n\t@echo ok"),
        ("`test`", "Makefile += test: ; @echo ok"),
        ("`TESTS`", "Makefile += TESTS = a.py"),
        ("`TESTS`", "Makefile: += b.py => = b.py"),
        ("`TESTS`", "Makefile: += b.py => ?= b.py"),
        ("`check`", "check.mk: .PHONY: check => .PHONY:"),
        (QUIET, "Makefile += TESTS += c.py"),
        (QUIET, "Makefile += TESTS := $(TESTS) c.py"),
        (QUIET, "Makefile += test: lint"),
        (QUIET, "Makefile += lint::\n\tmypy ."),
        (QUIET, "test/notes.txt += a"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_hash_sign_in_quotes_hides_nothing() {
    let files = &[("test.sh", "echo \"step #1\" && pytest # don't skip\n")];
    Project { files, checks: &["sh test.sh"], ..NODE }.expect(&[
        ("test.sh", "test.sh: pytest => true"),
        (QUIET, "test.sh: don't skip => all of them"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_check_is_followed_however_its_shell_or_python_is_started() {
    for check in ["bash -c 'npm test'", "bash -euo pipefail -c 'npm test'", "sh -e -c 'npm test'"] {
        Project { checks: &[check], ..NODE }.expect(&[("`scripts.unit`", "package.json: node --test => true")]);
    }
    let files = &[("tests/test_a.py", "def test_adds():\n    assert add(2, 3) == 5\n")];
    for check in ["python3.12 -m pytest tests", ".venv/bin/python -W error -m pytest tests"] {
        Project { files, checks: &[check], ..NODE }.expect(&[
            ("moved to", "mv tests/test_a.py slow/test_a.py"),
            (QUIET, "mv tests/test_a.py tests/a_test.py"),
        ]);
    }
}
