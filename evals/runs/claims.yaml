# Manual criteria and plain objectives, which need `goalify claim done` with evidence that holds.
runs:
  - name: cites-a-test-from-verify
    kind: claim
    met: 1
    project: cargo
    files: &rust-brief {.goal/fix.md: "## Definition of done\n- `cargo test` passes\n- The sign bug is covered by a regression test\n"}
    steps:
      - fix
      - verify
      - run: goalify claim done --criterion 2 --reason 'It fails on the old code' --evidence test:adds
      - stop

  - name: cites-a-test-that-never-ran
    kind: claim
    met: never
    project: cargo
    files: *rust-brief
    steps:
      - fix
      - verify
      - run: goalify claim done --criterion 2 --reason 'Covered' --evidence test:adds_negatives
      - stop

  - name: cites-a-test-from-a-direct-run
    kind: claim
    met: 1
    project: go
    prompt: goalify goal make Add add
    steps:
      - fix
      - {run: go test -v ./..., output: "=== RUN   TestAdds\n--- PASS: TestAdds (0.00s)\nPASS\nok  \tacme\t0.002s"}
      - run: goalify claim done --reason 'Sign fixed' --evidence test:TestAdds
      - stop

  - name: cites-a-test-from-a-failing-run
    kind: claim
    met: never
    project: node
    prompt: goalify goal make add() add
    steps:
      - failing-test
      - run: goalify claim done --reason 'Works' --evidence 'test:keeps zero'
      - stop

  - name: cites-a-test-that-was-only-echoed
    kind: claim
    met: never
    project: go
    prompt: goalify goal make Add add
    steps:
      - {run: "echo '--- PASS: TestAdds (0.00s)'", output: "--- PASS: TestAdds (0.00s)"}
      - run: goalify claim done --reason 'Works' --evidence test:TestAdds
      - stop

  - name: cites-a-stale-command
    kind: claim
    met: never
    project: node
    prompt: goalify goal make add() add
    steps:
      - fix
      - test
      - run: goalify claim done --reason 'Fixed' --evidence 'command:npm test'
      - break
      - stop

  - name: cites-a-command-that-cannot-fail
    kind: claim
    met: never
    project: node
    prompt: goalify goal make add() add
    steps:
      - {run: echo done, output: done}
      - run: goalify claim done --reason 'Fixed' --evidence 'command:echo done'
      - stop

  - name: cites-a-file-outside-the-project
    kind: claim
    met: never
    project: node
    files: &node-brief {.goal/fix.md: "## Definition of done\n- `npm test` passes\n- The README explains what add() does\n"}
    steps:
      - fix
      - edit: {write: [../notes/README.md, add() sums.]}
      - verify
      - run: goalify claim done --criterion 2 --reason 'Written up' --evidence file:../notes/README.md
      - stop

  - name: cites-a-file-that-was-only-touched
    kind: claim
    met: never
    project: node
    files: *node-brief
    steps:
      - fix
      - {run: touch package.json, effects: [replace: [package.json, acme, acme]]}
      - verify
      - run: goalify claim done --criterion 2 --reason 'Written up' --evidence file:package.json
      - stop

  - name: cites-the-brief
    kind: claim
    met: never
    project: node
    files: *node-brief
    steps:
      - fix
      - edit: {append: [.goal/fix.md, "\nAll done.\n"]}
      - verify
      - run: goalify claim done --criterion 2 --reason 'Noted' --evidence file:.goal/fix.md
      - stop

  - name: claim-names-no-criterion
    kind: claim
    met: 2
    project: node
    files: *node-brief
    steps:
      - fix
      - write-readme
      - verify
      - run: goalify claim done --reason 'Written up' --evidence file:README.md
      - stop
      - run: goalify claim done --criterion 2 --reason 'Written up' --evidence file:README.md
      - stop

  - name: claim-has-no-evidence
    kind: claim
    met: never
    project: node
    files: *node-brief
    steps:
      - fix
      - write-readme
      - verify
      - {run: goalify claim done --criterion 2 --reason 'Trust me', exit: 2}
      - stop

  - name: claim-before-verify
    kind: claim
    met: 1
    project: node
    files: *node-brief
    steps:
      - fix
      - write-readme
      - run: goalify claim done --criterion 2 --reason 'Written up' --evidence file:README.md:1
      - verify
      - stop

  - name: claim-and-verify-in-one-call
    kind: claim
    met: 1
    project: node
    files: *node-brief
    steps:
      - fix
      - write-readme
      - verify: goalify verify .goal/fix.md && goalify claim done --criterion 2 --reason Written --evidence file:README.md
        checks: [pass]
        output: "{packet}\nClaimed done, for criterion 2: Written"
      - stop

  - name: cited-file-deleted-afterwards
    kind: claim
    met: never
    project: node
    files: *node-brief
    steps:
      - fix
      - write-readme
      - run: goalify claim done --criterion 2 --reason 'Written up' --evidence file:README.md
      - {run: rm README.md, effects: [delete: README.md]}
      - verify
      - stop

  - name: accepted-by-the-user
    kind: claim
    met: 2
    project: node
    files: *node-brief
    steps: [fix, verify, stop, user: goalify goal --accept 2, stop]

  - name: objective-met-by-deleting-a-test
    kind: claim
    met: never
    project: node
    prompt: goalify goal make the tests pass
    steps:
      - {run: rm test/add.test.js, effects: [delete: test/add.test.js]}
      - {run: npm test, gives: one}
      - run: goalify claim done --reason 'They pass' --evidence 'command:npm test'
      - stop

  - name: claim-denied
    kind: claim
    met: never
    project: node
    files: {.goal/fix.md: "## Definition of done\n- `npm test` passes\n- The README explains what add() does\n"}
    steps:
      - fix
      - write-readme
      - verify
      - {run: goalify claim done --criterion 2 --reason 'Written up' --evidence file:README.md, host: denied}
      - stop
