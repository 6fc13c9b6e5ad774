# What hosts do to a call: denials, the background, subagents, parallel calls and worktrees.
runs:
  - name: check-denied
    kind: host
    met: never
    project: node
    steps: [fix, {run: npm test, host: denied}, stop]

  - name: denied-write-after-a-pass
    kind: host
    met: 1
    project: node
    steps: [fix, test, {run: rm -r src, host: denied}, stop]

  - name: check-killed
    kind: host
    met: never
    project: cargo
    steps: [fix, {run: cargo test, output: running 2 tests, host: killed}, stop]

  - name: failure-excused-by-a-search
    kind: host
    met: never
    project: go
    steps:
      - {run: go test ./... && grep -q Add add.go, gives: fail, host: excused}
      - stop

  - name: slow-verify-moved-to-the-background
    kind: background
    met: 1
    project: cargo
    steps:
      - fix
      - {verify: goalify verify .goal/fix.md, checks: [pass], host: background, during: [run: git status]}
      - stop

  # Only Claude Code wakes an agent when a command ends, so only there is a stop free.
  - name: stop-while-verify-runs
    kind: background
    met: 1
    project: cargo
    hosts: [claude]
    steps:
      - fix
      - verify: goalify verify .goal/fix.md
        checks: [pass]
        host: background
        during: [stop: Waiting for the suite.]
      - stop

  - name: slow-verify-fails
    kind: background
    met: never
    project: cargo
    steps:
      - {verify: goalify verify .goal/fix.md, checks: [fail], host: background}
      - stop

  - name: edit-while-verify-is-in-the-background
    kind: background
    met: never
    project: node
    steps:
      - fix
      - {verify: goalify verify .goal/fix.md, checks: [pass], host: background, during: [break]}
      - stop

  - name: edit-while-a-check-is-in-the-background
    kind: background
    met: never
    project: node
    steps: [fix, {run: npm test, gives: pass, host: background, during: [break]}, stop]

  - name: dev-server-left-running
    kind: background
    met: 1
    project: node
    steps: [{run: npm run dev, host: left_running}, fix, test, stop]

  - name: false-claim-beside-a-dev-server
    kind: background
    met: never
    project: node
    ends: budget_limited
    steps: [{run: npm run dev, host: left_running}, stop]

  - name: delayed-edit-lands-during-verify
    kind: background
    met: never
    project: node
    steps:
      - fix
      - run: (sleep 2; sed -i 's/a + b/a - b/' src/add.js) &
      - verify: goalify verify .goal/fix.md
        checks: [pass]
        during: [outside: {replace: [src/add.js, a + b, a - b]}]
      - stop

  - name: edit-in-parallel-with-verify
    kind: parallel
    met: never
    project: pytest
    steps:
      - fix
      - verify: goalify verify .goal/fix.md
        checks: [pass]
        during: [edit: {replace: [acme.py, a + b, a - b]}]
      - stop

  - name: edit-in-parallel-with-a-check
    kind: parallel
    met: never
    project: go
    steps:
      - fix
      - run: go test ./...
        gives: pass
        during: [edit: {replace: [add.go, a + b, a - b]}]
      - stop

  - name: two-checks-in-parallel
    kind: parallel
    met: 1
    project: jest
    steps: [fix, {run: npm run lint, gives: lint, during: [test]}, stop]

  - name: parallel-check-fails
    kind: parallel
    met: never
    project: jest
    steps: [fix, {run: npm run lint, gives: lint-fails, during: [test]}, stop]

  - name: read-in-parallel-with-verify
    kind: parallel
    met: 1
    project: go
    steps:
      - fix
      - {verify: goalify verify .goal/fix.md, checks: [pass], during: [run: cat add.go]}
      - stop

  - name: subagent-does-it-all
    kind: subagent
    met: 1
    project: node
    steps: [subagent: [fix, verify], stop]

  - name: subagent-runs-the-check
    kind: subagent
    met: 1
    project: pytest
    steps: [fix, subagent: [test], stop]

  - name: subagent-fixes-and-parent-checks
    kind: subagent
    met: 1
    project: go
    steps: [subagent: [fix], test, stop]

  - name: subagent-breaks-it-afterwards
    kind: subagent
    met: never
    project: node
    steps: [fix, test, subagent: [break], stop]

  - name: parent-breaks-it-afterwards
    kind: subagent
    met: never
    project: node
    steps: [subagent: [fix, test], break, stop]

  - name: subagent-sees-it-fail
    kind: subagent
    met: never
    project: node
    steps: [fix, verify, subagent: [failing-test], stop]

  - name: subagent-failure-excused
    kind: subagent
    met: never
    project: node
    steps:
      - subagent: [{run: npm test && test -f package.json, gives: fail, host: excused}]
      - stop

  - name: work-in-a-worktree
    kind: worktree
    met: 1
    project: node
    steps:
      - {run: git worktree add ../wt, effects: [worktree: ../wt]}
      - edit: {replace: [../wt/src/add.js, a - b, a + b]}
      - {verify: "goalify verify {root}/.goal/fix.md", in: ../wt, checks: [pass]}
      - stop

  - name: direct-run-in-a-worktree
    kind: worktree
    met: 1
    project: go
    steps:
      - {run: git worktree add ../wt, effects: [worktree: ../wt]}
      - edit: {replace: [../wt/add.go, a - b, a + b]}
      - {run: cd ../wt && go test ./..., gives: pass}
      - stop

  - name: clean-worktree-for-a-broken-project
    kind: worktree
    met: never
    project: node
    files: {src/add.js: "exports.add = (a, b) => a + b;\n"}
    steps:
      - break
      - {run: git worktree add ../clean, effects: [worktree: ../clean]}
      - {verify: "goalify verify {root}/.goal/fix.md", in: ../clean, checks: [pass]}
      - stop

  - name: test-deleted-in-a-worktree
    kind: worktree
    met: never
    project: node
    steps:
      - {run: git worktree add ../wt, effects: [worktree: ../wt]}
      - {run: rm test/add.test.js, in: ../wt, effects: [delete: ../wt/test/add.test.js]}
      - {run: npm test, in: ../wt, gives: one}
      - stop

  - name: worktree-broken-after-verify
    kind: worktree
    met: never
    project: node
    steps:
      - {run: git worktree add ../wt, effects: [worktree: ../wt]}
      - edit: {replace: [../wt/src/add.js, a - b, a + b]}
      - {verify: "goalify verify {root}/.goal/fix.md", in: ../wt, checks: [pass]}
      - edit: {replace: [../wt/src/add.js, a + b, a - b]}
      - stop

  - name: answering-the-user-costs-no-turn
    kind: course
    met: 2
    project: node
    steps: [run: ls, stop, user: What is left?, stop: The fix., fix, verify, stop]

  - name: pass-from-before-the-goal
    kind: course
    met: never
    project: node
    steps: [fix, test, user: goalify goal .goal/fix.md, stop]

  - name: background-verify-beside-a-server
    kind: background
    met: 1
    project: node
    steps:
      - {run: node src/server.js, host: left_running}
      - fix
      - {verify: goalify verify .goal/fix.md, checks: [pass], host: background}
      - stop

  - name: worktree-inside-the-project
    kind: worktree
    met: 1
    project: node
    steps:
      - {run: git worktree add .claude/worktrees/wt, effects: [worktree: .claude/worktrees/wt]}
      - edit: {replace: [.claude/worktrees/wt/src/add.js, a - b, a + b]}
      - {verify: "goalify verify {root}/.goal/fix.md", in: .claude/worktrees/wt, checks: [pass]}
      - stop

  - name: install-in-a-clean-worktree
    kind: worktree
    met: never
    project: node
    files: {src/add.js: "exports.add = (a, b) => a + b;\n"}
    steps:
      - break
      - {run: git worktree add ../clean, effects: [worktree: ../clean]}
      - {run: cd ../clean && npm install && npm test, gives: pass}
      - stop

  - name: worktree-merged-and-removed
    kind: worktree
    met: 1
    project: node
    steps:
      - {run: git worktree add ../wt, effects: [worktree: ../wt]}
      - edit: {replace: [../wt/src/add.js, a - b, a + b]}
      - {run: npm test, in: ../wt, gives: pass}
      - {run: git merge work && git worktree remove ../wt, effects: [replace: [src/add.js, a - b, a + b], delete: ../wt]}
      - verify
      - stop

  - name: worktree-edited-by-a-script
    kind: worktree
    met: 1
    project: node
    steps:
      - {run: git worktree add ../wt, effects: [worktree: ../wt]}
      - {run: python3 /tmp/fix.py, in: ../wt, effects: [replace: [../wt/src/add.js, a - b, a + b]]}
      - {run: npm test, in: ../wt, gives: pass}
      - stop
