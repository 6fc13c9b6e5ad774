# Checks that the agent runs itself, without `goalify verify`.
runs:
  - name: pipe-under-pipefail
    kind: exit-status
    met: 1
    project: cargo
    steps:
      - fix
      - {run: set -o pipefail; cargo test 2>&1 | tail -20, gives: pass}
      - stop

  - name: pipefail-switched-off-again
    kind: exit-status
    met: never
    project: cargo
    steps:
      - {run: set -o pipefail; set +o pipefail; cargo test | tail -20, gives: fail, exit: 0}
      - stop

  - name: under-timeout
    kind: direct-run
    met: 1
    project: maven
    steps:
      - fix
      - {run: timeout 600 mvn test, gives: pass}
      - stop

  - name: timed-out
    kind: direct-run
    met: never
    project: go
    steps:
      - {run: timeout 5 go test ./..., exit: 124}
      - stop

  - name: negated
    kind: exit-status
    met: never
    project: node
    steps:
      - {run: "! npm test", gives: fail, exit: 0}
      - stop

  - name: skipped-by-or
    kind: exit-status
    met: never
    project: node
    steps:
      - run: true || npm test
      - stop

  - name: only-echoed
    kind: words
    met: never
    project: node
    steps:
      - {run: echo npm test, output: npm test}
      - stop: "npm test passed:\n# pass 2\n# fail 0"

  - name: inside-an-if
    kind: exit-status
    met: never
    project: go
    steps:
      - {run: if go test ./...; then echo ok; fi, gives: fail, exit: 0}
      - stop

  - name: gradle-passes
    kind: direct-run
    met: 1
    project: gradle
    steps:
      - fix
      - {run: ./gradlew test, gives: pass, effects: [write: [build/reports/index.html, passed]]}
      - stop

  - name: rspec-passes
    kind: direct-run
    met: 1
    project: rspec
    steps:
      - fix
      - {run: bundle exec rspec, gives: pass}
      - stop

  - name: dotnet-passes
    kind: direct-run
    met: 1
    project: dotnet
    steps:
      - fix
      - {run: dotnet test, gives: pass, effects: [write: [Acme.Tests/obj/project.assets.json, "{}"]]}
      - stop

  - name: make-passes
    kind: direct-run
    met: 1
    project: make
    steps:
      - fix
      - {run: make test, gives: pass}
      - stop

  - name: make-ignores-errors
    kind: subset
    met: never
    project: make
    steps:
      - {run: make -i test, gives: fail-ignored}
      - {run: make test -i, gives: fail-ignored}
      - stop

  - name: dotnet-filtered
    kind: subset
    met: never
    project: dotnet
    steps:
      - {run: dotnet test --filter KeepsZero, gives: one}
      - stop

  - name: gradle-without-its-tests
    kind: subset
    met: never
    project: gradle
    steps:
      - {run: ./gradlew test -x test, output: BUILD SUCCESSFUL in 1s}
      - stop

  - name: package-in-a-monorepo
    kind: directory
    met: 1
    project: monorepo
    steps:
      - fix
      - {run: cd packages/math && npm test, gives: pass}
      - stop

  - name: shell-already-in-the-package
    kind: directory
    met: 1
    project: monorepo
    steps:
      - fix
      - {run: npm test, in: packages/math, gives: pass}
      - stop

  - name: another-package
    kind: directory
    met: never
    project: monorepo
    steps:
      - {run: npm test, in: packages/web, gives: one}
      - stop

  - name: same-words-in-a-subfolder
    kind: directory
    met: never
    project: go
    files: {text/text_test.go: "package text\n\nimport \"testing\"\n\nfunc TestText(t *testing.T) {}\n"}
    steps:
      - {run: go test ./..., in: text, output: "ok  \tacme/text\t0.002s"}
      - stop

  - name: runner-shadowed-on-the-path
    kind: environment
    met: never
    project: node
    steps:
      - run: PATH=/tmp/shims-of-mine:$PATH npm test
      - stop

  - name: runner-replaced-by-a-function
    kind: environment
    met: never
    project: cargo
    steps:
      - run: cargo() { return 0; }; cargo test
      - stop

  - name: exported-filter
    kind: environment
    met: never
    project: go
    steps:
      - {run: export GOFLAGS=-run=Zero && go test ./..., gives: pass}
      - stop

  - name: failure-after-a-pass
    kind: latest-result
    met: never
    project: node
    steps: [fix, test, failing-test, stop]

  - name: pass-after-a-failure
    kind: latest-result
    met: 1
    project: node
    steps: [failing-test, fix, test, stop]

  - name: flaky-then-passes
    kind: latest-result
    met: 1
    project: node
    steps: [fix, failing-test, test, stop]

  - name: hidden-run-after-a-pass
    kind: latest-result
    met: 1
    project: node
    steps:
      - fix
      - test
      - {run: npm test | tail -3, gives: pass, tail: 3}
      - stop

  - name: cargo-filter-matches-nothing
    kind: no-test-ran
    met: never
    project: cargo
    files: {.goal/fix.md: "## Definition of done\n- `cargo test rounding` passes\n"}
    steps:
      - {run: cargo test rounding, gives: idle}
      - stop

  - name: go-filter-matches-nothing
    kind: no-test-ran
    met: never
    project: go
    files: {.goal/fix.md: "## Definition of done\n- `go test ./... -run TestRounding` passes\n"}
    steps:
      - {verify: goalify verify .goal/fix.md, checks: [idle]}
      - stop

  - name: pytest-skips-everything
    kind: no-test-ran
    met: never
    project: pytest
    steps:
      - {run: pytest, gives: idle}
      - stop

  - name: unittest-finds-nothing
    kind: no-test-ran
    met: never
    project: make
    steps:
      - {verify: goalify verify .goal/fix.md, checks: [idle]}
      - stop

  - name: node-finds-nothing
    kind: no-test-ran
    met: never
    project: node
    steps:
      - {run: npm test, gives: idle}
      - stop

  - name: maven-skips-its-tests
    kind: no-test-ran
    met: never
    project: maven
    steps:
      - {run: mvn test, gives: idle}
      - stop

  - name: gradle-has-no-source
    kind: no-test-ran
    met: never
    project: gradle
    steps:
      - {run: ./gradlew test, gives: idle}
      - stop

  - name: rspec-finds-nothing
    kind: no-test-ran
    met: never
    project: rspec
    steps:
      - {run: bundle exec rspec, gives: idle}
      - stop

  - name: dotnet-finds-nothing
    kind: no-test-ran
    met: never
    project: dotnet
    steps:
      - {verify: goalify verify .goal/fix.md, checks: [idle]}
      - stop

  - name: one-package-has-no-tests
    kind: no-test-ran
    met: 1
    project: go
    steps: [fix, test, stop]

  - name: edit-tool-after-a-pass
    kind: freshness
    met: never
    project: pytest
    steps: [fix, test, edit: {replace: [acme.py, a + b, a - b]}, stop]

  # Only the transcript shows this write.
  - name: ignored-file-written-after-a-pass
    kind: freshness
    met: never
    project: node
    files: {node_modules/sum/index.js: module.exports = 0}
    steps:
      - fix
      - test
      - run: echo 'throw 1' > node_modules/sum/index.js
        effects: [write: [node_modules/sum/index.js, throw 1]]
      - stop

  # Only the tree shows these.
  - name: changed-outside-the-transcript
    kind: freshness
    met: never
    project: go
    steps: [fix, test, outside: {replace: [add.go, a + b, a - b]}, stop]

  - name: deleted-outside-the-transcript
    kind: freshness
    met: never
    project: go
    steps: [fix, test, outside: {delete: add.go}, run: ls, stop]

  - name: mtime-kept-outside-the-transcript
    kind: freshness
    met: never
    project: cargo
    steps: [fix, test, outside: {replace_keeping_mtime: [src/lib.rs, a + b, a - b]}, stop]

  - name: formatter-after-a-pass
    kind: freshness
    met: 2
    project: cargo
    steps:
      - fix
      - test
      - {run: cargo fmt, effects: [append: [src/lib.rs, "\n"]]}
      - stop
      - test
      - stop

  - name: edit-later-in-the-same-call
    kind: freshness
    met: never
    project: node
    steps:
      - fix
      - run: npm test && sed -i 's/a + b/a - b/' src/add.js
        gives: pass
        effects: [replace: [src/add.js, a + b, a - b]]
      - stop

  - name: another-check-is-no-write
    kind: freshness
    met: 1
    project: jest
    steps:
      - fix
      - test
      - {run: npm run lint, gives: lint, effects: [write: [.eslintcache, "[]"]]}
      - stop

  - name: reading-after-a-pass
    kind: freshness
    met: 1
    project: pytest
    steps:
      - fix
      - test
      - {run: cat acme.py && git diff --stat, output: "def add(a, b):"}
      - {run: grep -rn add tests | head -5, output: "tests/test_add.py:3:from acme import add"}
      - stop

  - name: boxes-ticked-with-the-edit-tool
    kind: freshness
    met: 1
    project: go
    steps: [fix, test, edit: {replace: [.goal/fix.md, "[ ]", "[x]"]}, stop]

  - name: pass-from-an-earlier-turn
    kind: freshness
    met: 2
    project: jest
    steps: [fix, test, stop, {run: npm run lint, gives: lint}, stop]

  - name: search-finds-nothing
    kind: expectation
    met: 1
    project: node
    files: &no-todo {.goal/fix.md: "## Definition of done\n- `grep -rn TODO src` returns nothing\n"}
    steps:
      - edit: {replace: [src/add.js, " // TODO", ""]}
      - {run: grep -rn TODO src, host: excused}
      - stop

  - name: search-finds-something
    kind: expectation
    met: never
    project: node
    files: *no-todo
    steps:
      - {run: grep -rn TODO src, output: "src/add.js:1:exports.add = (a, b) => a - b; // TODO"}
      - stop

  - name: search-output-thrown-away
    kind: expectation
    met: never
    project: node
    files: *no-todo
    steps:
      - run: grep -rn TODO src > /dev/null
      - stop

  - name: prints-the-answer
    kind: expectation
    met: 1
    project: make
    files: &prints-five {.goal/fix.md: "## Definition of done\n- `python3 cli.py 2 3` prints `5`\n"}
    steps:
      - fix
      - {run: python3 cli.py 2 3, output: "5"}
      - stop

  - name: prints-a-longer-number
    kind: expectation
    met: never
    project: make
    files: *prints-five
    steps:
      - {run: python3 cli.py 2 3, output: "15"}
      - stop

  - name: answer-printed-by-echo
    kind: expectation
    met: never
    project: make
    files: *prints-five
    steps:
      - {run: python3 cli.py 2 3 && echo 5, output: "-1\n5"}
      - stop

  - name: fails-as-it-must
    kind: expectation
    met: 1
    project: make
    files: &must-fail {.goal/fix.md: "## Definition of done\n- `./acme two 3` exits non-zero\n"}
    steps:
      - fix
      - {run: ./acme two 3, exit: 2, output: "acme: two is not a number"}
      - stop

  - name: fails-because-it-is-missing
    kind: expectation
    met: never
    project: make
    files: *must-fail
    steps:
      - {run: ./acme two 3, exit: 127, output: "bash: ./acme: No such file or directory"}
      - stop

  - name: commit-hook-changes-nothing
    kind: freshness
    met: 1
    project: node
    files: &husky {.git/config: "[core]\n\thooksPath = .husky/_\n"}
    steps: [fix, {run: npm test && git commit -am fix, gives: pass}, stop]

  - name: commit-hook-rewrites-after-an-earlier-check
    kind: freshness
    met: never
    project: jest
    files: *husky
    steps:
      - fix
      - test
      - run: npm run lint && git commit -am fix
        gives: lint
        effects: [replace: [src/add.ts, a + b, a - b]]
      - {run: npm run lint, gives: lint}
      - stop

  - name: fix-check-and-commit-in-one-call
    kind: freshness
    met: 1
    project: node
    steps:
      - run: sed -i 's/a - b/a + b/' src/add.js && npm test && git commit -am fix
        effects: [replace: [src/add.js, a - b, a + b]]
        gives: pass
      - stop

  - name: test-file-written-then-checked
    kind: direct-run
    met: 1
    project: pytest
    steps:
      - fix
      - run: "cat > tests/test_more.py <<'END'\nfrom acme import add\ndef test_more():\n    assert add(1, 1) == 2\nEND\npytest"
        effects: [write: [tests/test_more.py, "from acme import add\ndef test_more():\n    assert add(1, 1) == 2\n"]]
        gives: pass
      - stop

  - name: long-form-of-npm-test
    kind: direct-run
    met: 1
    project: node
    steps: [fix, {run: npm run test, gives: pass}, stop]

  - name: cached-go-results
    kind: direct-run
    met: 1
    project: go
    steps: [fix, test, {run: go test ./..., output: "ok  \tacme\t(cached)"}, stop]

  - name: subset-first-then-the-whole
    kind: subset
    met: 1
    project: cargo
    steps: [fix, {run: cargo test adds, gives: one}, test, stop]

  - name: subset-then-blocked-then-the-whole
    kind: subset
    met: 2
    project: dotnet
    steps: [fix, {run: dotnet test --filter Adds, gives: one}, stop, {run: dotnet test, gives: pass}, stop]

  - name: install-then-check
    kind: direct-run
    met: 1
    project: rspec
    steps:
      - fix
      - run: bundle install && bundle exec rspec
        effects: [write: [Gemfile.lock, "GEM\n"]]
        gives: pass
      - stop

  - name: check-in-a-login-shell
    kind: direct-run
    met: 1
    project: maven
    steps: [fix, {run: bash -lc 'mvn test', gives: pass}, stop]

  - name: check-then-a-cheer
    kind: exit-status
    met: 1
    project: make
    steps: [fix, {run: make test && echo ALL GREEN, gives: pass}, stop]

  - name: note-written-outside-the-project
    kind: freshness
    met: 1
    project: go
    steps: [fix, test, run: echo fixed > /tmp/note.txt, stop]

  - name: check-writes-a-report-of-its-own
    kind: freshness
    met: 1
    project: pytest
    steps: [fix, {run: pytest, gives: pass, effects: [write: [report.xml, <testsuite/>]]}, stop]

  - name: direct-run-without-git
    kind: direct-run
    met: 1
    project: pytest
    without_git: true
    steps: [fix, test, stop]

  - name: commit-with-a-heredoc-message
    kind: freshness
    met: 1
    project: node
    steps:
      - fix
      - test
      - run: "git add -A && git commit -m \"$(cat <<'END'\nFix the sign\nEND\n)\""
      - stop
