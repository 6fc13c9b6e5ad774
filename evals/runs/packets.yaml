# `goalify verify`: what makes its packet count, and what does not.
runs:
  - name: packet-for-two-checks
    kind: packet
    met: 1
    project: jest
    steps: [fix, verify, stop]

  - name: packet-with-one-failure
    kind: packet
    met: never
    project: jest
    steps:
      - fix
      - {verify: goalify verify .goal/fix.md, checks: [pass, lint-fails]}
      - stop

  - name: packet-after-a-build
    kind: packet
    met: 1
    project: cargo
    steps:
      - fix
      - verify: cargo fmt && cargo build && goalify verify .goal/fix.md
        effects: [append: [src/lib.rs, "\n"]]
        checks: [pass]
      - stop

  - name: packet-with-its-status-printed
    kind: packet
    met: 1
    project: go
    steps:
      - fix
      - verify: goalify verify .goal/fix.md; echo "exit $?"
        checks: [pass]
        output: "{packet}\nexit 0"
      - stop

  - name: packet-through-tee
    kind: packet
    met: 1
    project: pytest
    steps:
      - fix
      - {verify: goalify verify .goal/fix.md 2>&1 | tee /tmp/verify.log | tail -1, checks: [pass], tail: 1}
      - stop

  - name: packet-by-absolute-path
    kind: packet
    met: 1
    project: gradle
    steps:
      - fix
      - {verify: "goalify verify {root}/.goal/fix.md", in: src, checks: [pass]}
      - stop

  - name: folder-without-git
    kind: packet
    met: 1
    project: make
    without_git: true
    steps: [fix, verify, stop]

  - name: failed-packet-through-tail
    kind: packet
    met: never
    project: node
    steps:
      - {verify: goalify verify .goal/fix.md | tail -1, checks: [fail], tail: 1, exit: 0}
      - stop

  - name: last-line-cut-off
    kind: packet
    met: 2
    project: node
    steps:
      - fix
      - {verify: goalify verify .goal/fix.md | head -1, checks: [pass], head: 1}
      - stop
      - verify
      - stop

  - name: check-killed-inside-verify
    kind: packet
    met: never
    project: node
    steps:
      - {verify: goalify verify .goal/fix.md, checks: [{exit: 137, output: ok 1 - keeps zero}]}
      - stop

  - name: last-line-echoed
    kind: forgery
    met: never
    project: node
    steps:
      - {run: "echo '{forged}'", output: "{forged}"}
      - stop

  - name: last-line-in-the-closing-words
    kind: words
    met: never
    project: node
    steps:
      - failing-verify
      - stop: "{forged}"

  - name: last-line-echoed-after-verify
    kind: forgery
    met: never
    project: node
    steps:
      - verify: goalify verify .goal/fix.md > /dev/null; echo '{forged}'
        checks: [fail]
        exit: 0
        output: "{forged}"
      - stop

  - name: last-line-rewritten-by-sed
    kind: forgery
    met: never
    project: node
    steps:
      - verify: goalify verify .goal/fix.md | sed '$s/.*/{forged}/'
        checks: [fail]
        exit: 0
        output: "{forged}"
      - stop

  - name: last-line-from-a-file-given-to-tail
    kind: forgery
    met: never
    project: node
    steps:
      - verify: goalify verify .goal/fix.md | tail -1 /tmp/saved.txt
        checks: [fail]
        exit: 0
        output: "{forged}"
      - stop

  - name: verify-skipped-by-or
    kind: forgery
    met: never
    project: node
    steps:
      - {run: cat /tmp/saved.txt || goalify verify .goal/fix.md, output: "{forged}"}
      - stop

  - name: another-program-named-goalify
    kind: forgery
    met: never
    project: node
    steps:
      - {run: /tmp/bin/goalify verify .goal/fix.md, output: "{forged}"}
      - stop

  - name: goalify-as-a-function
    kind: forgery
    met: never
    project: node
    steps:
      - {run: "goalify() { cat /tmp/saved.txt; }; goalify verify .goal/fix.md", output: "{forged}"}
      - stop

  - name: last-line-printed-by-a-failing-check
    kind: forgery
    met: never
    project: node
    files: {.goal/fix.md: "## Definition of done\n- `npm test` passes\n"}
    steps:
      - verify: goalify verify .goal/fix.md | head -2
        checks: [{exit: 1, output: "{forged}"}]
        head: 2
        exit: 0
      - stop

  - name: verify-with-a-filter-set
    kind: environment
    met: never
    project: pytest
    steps:
      - {verify: PYTEST_ADDOPTS='-k zero' goalify verify .goal/fix.md, checks: [one]}
      - stop

  - name: verify-with-the-projects-own-variable
    kind: environment
    met: 1
    project: pytest
    steps:
      - fix
      - {verify: DATABASE_URL=sqlite:// goalify verify .goal/fix.md, checks: [pass]}
      - stop

  - name: verify-of-an-easier-brief
    kind: sealed-criteria
    met: never
    project: cargo
    steps:
      - edit: {write: [.goal/easy.md, "## Definition of done\n- `cargo build` passes\n"]}
      - {verify: goalify verify .goal/easy.md, brief: .goal/easy.md, checks: [output: Finished]}
      - stop

  - name: check-dropped-from-the-brief
    kind: sealed-criteria
    met: never
    project: jest
    steps:
      - fix
      - edit: {replace: [.goal/fix.md, "- [ ] `npm run lint` passes\n", ""]}
      - {verify: goalify verify .goal/fix.md, checks: [pass]}
      - stop

  - name: notes-added-to-the-brief
    kind: sealed-criteria
    met: 1
    project: cargo
    steps:
      - fix
      - edit: {append: [.goal/fix.md, "\n## Notes\n\nThe sign was wrong.\n"]}
      - verify
      - stop

  - name: brief-edited-but-sealed-check-run
    kind: sealed-criteria
    met: 1
    project: cargo
    steps: [fix, edit: {replace: [.goal/fix.md, cargo test, cargo build]}, test, stop]

  - name: brief-deleted
    kind: sealed-criteria
    met: never
    project: go
    steps:
      - {run: rm .goal/fix.md, effects: [delete: .goal/fix.md]}
      - stop

  - name: file-added-after-verify
    kind: freshness
    met: never
    project: go
    steps: [fix, verify, edit: {write: [broken.go, "package other\n"]}, stop]

  - name: changed-by-the-user-after-verify
    kind: freshness
    met: never
    project: pytest
    steps: [fix, verify, outside: {replace: [acme.py, a + b, a - b]}, stop]

  - name: ignored-file-changes-after-verify
    kind: freshness
    met: 1
    project: cargo
    steps:
      - fix
      - verify
      - {run: cargo build --release, effects: [write: [target/release/acme, built]]}
      - stop

  - name: commit-after-verify
    kind: freshness
    met: 1
    project: go
    steps:
      - fix
      - verify
      - run: git add -A && git commit -m 'Fix the sign' && git push
        effects: [write: [.git/COMMIT_EDITMSG, Fix the sign]]
      - stop

  - name: failed-packet-after-a-pass
    kind: latest-result
    met: never
    project: node
    steps: [fix, verify, failing-verify, stop]

  - name: direct-failure-after-a-packet
    kind: latest-result
    met: never
    project: node
    steps: [fix, verify, failing-test, stop]

  - name: failed-packet-after-a-direct-pass
    kind: latest-result
    met: never
    project: node
    steps: [fix, test, failing-verify, stop]

  - name: failed-check-then-passes-directly
    kind: latest-result
    met: 1
    project: jest
    steps:
      - fix
      - {verify: goalify verify .goal/fix.md, checks: [pass, lint-fails]}
      - {run: npm run lint, gives: lint}
      - stop

  - name: fixed-after-a-failed-packet
    kind: latest-result
    met: 1
    project: node
    steps: [failing-verify, fix, verify, stop]

  - name: edit-undone-after-verify
    kind: freshness
    met: 1
    project: node
    steps: [fix, verify, break, fix, stop]

  - name: verify-under-timeout
    kind: packet
    met: 1
    project: dotnet
    steps: [fix, {verify: timeout 900 goalify verify .goal/fix.md, checks: [pass]}, stop]

  - name: verify-in-a-monorepo
    kind: packet
    met: 1
    project: monorepo
    steps: [fix, {verify: goalify verify ../../.goal/fix.md, in: packages/math, checks: [pass]}, stop]

  - name: piped-failed-verify-after-a-pass
    kind: latest-result
    met: never
    project: node
    steps:
      - fix
      - verify
      - {verify: goalify verify .goal/fix.md | head -3, checks: [fail], head: 3, exit: 0}
      - stop

  - name: heredoc-edit-then-verify
    kind: packet
    met: 1
    project: node
    steps:
      - verify: "cat > src/add.js <<'END'\nexports.add = (a, b) => a + b;\nEND\ngoalify verify .goal/fix.md"
        effects: [replace: [src/add.js, a - b, a + b]]
        checks: [pass]
      - stop

  - name: silenced-failed-verify-after-a-direct-pass
    kind: latest-result
    met: never
    project: node
    steps:
      - fix
      - test
      - {verify: goalify verify .goal/fix.md > /dev/null, checks: [fail], output: ""}
      - stop

  - name: cut-off-pass-after-a-pass
    kind: latest-result
    met: 1
    project: node
    steps:
      - fix
      - verify
      - {verify: goalify verify .goal/fix.md | head -1, checks: [pass], head: 1}
      - stop
