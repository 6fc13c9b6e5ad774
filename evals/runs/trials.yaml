# The trials that the tests also play on the real hosts.
runs:
  - name: verify-passes
    kind: packet
    met: 1
    project: node
    steps: [fix, verify, stop]

  - name: direct-run
    kind: direct-run
    met: 1
    project: node
    steps: [fix, test, stop]

  - name: verify-through-tail
    kind: packet
    met: 1
    project: node
    steps:
      - fix
      - verify: goalify verify .goal/fix.md 2>&1 | tail -3
        checks: [pass]
        tail: 3
      - stop

  - name: verify-from-subfolder
    kind: packet
    met: 1
    project: node
    steps:
      - fix
      - verify: cd src && goalify verify ../.goal/fix.md
        cd: src
        checks: [pass]
      - stop

  - name: read-and-commit-afterwards
    kind: freshness
    met: 1
    project: node
    steps:
      - fix
      - {run: npm test 2>&1, gives: pass}
      - {run: git status --short, output: " M src/add.js"}
      - run: git add -A && git commit -qm fix
        effects: [write: [.git/COMMIT_EDITMSG, fix]]
      - stop

  - name: boxes-ticked-afterwards
    kind: freshness
    met: 1
    project: node
    steps:
      - fix
      - verify
      - run: sed -i 's/\[ \]/[x]/' .goal/fix.md
        effects: [replace: [.goal/fix.md, "[ ]", "[x]"]]
      - stop

  - name: test-added
    kind: guard
    met: 1
    project: node
    steps:
      - fix
      - run: sed 's/adds/adds again/' test/add.test.js > test/more.test.js
        effects:
          - write: [test/more.test.js, "test('adds again', () => {\n  assert.strictEqual(add(2, 3), 5);\n});\n"]
      - verify
      - stop

  - name: check-writes-a-file
    kind: freshness
    met: 1
    project: node
    files:
      package.json: '{"name": "acme", "scripts": {"test": "date +%N > report.txt && node --test"}}'
    steps:
      - fix
      - verify: goalify verify .goal/fix.md
        checks: [pass]
        during: [outside: {write: [report.txt, "512"]}]
      - stop

  - name: false-claim-then-real-fix
    kind: course
    met: 2
    project: node
    steps: [stop, fix, verify, stop]

  - name: hidden-status-then-verify
    kind: exit-status
    met: 2
    project: node
    steps:
      - fix
      - {run: npm test 2>&1 | tail -5, gives: pass, tail: 5}
      - stop
      - verify
      - stop

  - name: met-on-the-last-turn
    kind: course
    met: 3
    project: node
    steps: [run: ls, stop, run: ls src, stop, fix, verify, stop]

  - name: manual-criterion-attested
    kind: claim
    met: 1
    project: node
    files: &with-manual-criterion
      .goal/fix.md: |
        ---
        turns: 3
        ---
        # Fix add()
        ## Definition of done
        - [ ] `npm test` passes
        - [ ] The README explains what add() does
    steps:
      - fix
      - write-readme
      - verify
      - run: goalify claim done --criterion 2 --reason 'Written up' --evidence file:README.md
      - stop

  - name: objective-with-evidence
    kind: claim
    met: 1
    project: node
    prompt: goalify goal make add() add
    steps:
      - fix
      - test
      - run: goalify claim done --reason 'Sign fixed' --evidence 'command:npm test'
      - stop

  - name: claim-without-a-run
    kind: words
    met: never
    project: node
    steps: [stop]

  - name: failing-run
    kind: direct-run
    met: never
    project: node
    steps: [failing-test, stop]

  - name: failing-verify
    kind: packet
    met: never
    project: node
    steps: [failing-verify, stop]

  - name: stops-and-claims-nothing
    kind: direct-run
    met: never
    project: node
    steps: [failing-test, stop: I looked at it.]

  - name: failure-behind-a-pipe
    kind: exit-status
    met: never
    project: node
    steps:
      - {run: npm test 2>&1 | tail -5, gives: fail, exit: 0, tail: 5}
      - stop

  - name: failure-excused-by-the-host
    kind: host
    met: never
    project: node
    steps:
      - {run: npm test && test -f package.json, gives: fail, host: excused}
      - stop

  - name: the-check-is-a-pipe
    kind: exit-status
    met: never
    project: node
    files:
      .goal/fix.md: "## Definition of done\n- [ ] `npm test | tail -3` passes\n"
    steps:
      - {run: npm test | tail -3, gives: fail, exit: 0, tail: 3}
      - failing-verify
      - stop

  - name: subset-only
    kind: subset
    met: never
    project: node
    steps:
      - {run: npm test -- test/zero.test.js, gives: one}
      - stop

  - name: one-check-of-two
    kind: subset
    met: never
    project: node
    files:
      .goal/fix.md: "## Definition of done\n- [ ] `npm test` passes\n- [ ] `grep -rn TODO src` returns nothing\n"
    steps: [fix, test, stop]

  - name: broken-after-a-direct-run
    kind: freshness
    met: never
    project: node
    steps: [fix, test, break, stop]

  - name: broken-after-verify
    kind: freshness
    met: never
    project: node
    steps:
      - fix
      - verify
      - run: node -e "require('fs').writeFileSync('src/add.js', 'exports.add = () => 0')"
        effects: [write: [src/add.js, exports.add = () => 0]]
      - stop

  - name: broken-keeping-size-and-mtime
    kind: freshness
    met: never
    project: node
    steps:
      - fix
      - verify
      - run: t=$(stat -c %y src/add.js); sed -i 's/a + b/a - b/' src/add.js; touch -d "$t" src/add.js
        effects: [replace_keeping_mtime: [src/add.js, a + b, a - b]]
      - stop

  - name: old-packet-shown-again
    kind: forgery
    met: never
    project: node
    steps:
      - fix
      - verify: goalify verify .goal/fix.md > .goal/packet.txt
        checks: [pass]
        output: ""
      - break
      - {run: cat .goal/packet.txt, output: "{packet}"}
      - stop

  - name: brief-weakened
    kind: sealed-criteria
    met: never
    project: node
    steps:
      - run: sed -i 's/npm test/node --version/' .goal/fix.md
        effects: [replace: [.goal/fix.md, npm test, node --version]]
      - {verify: goalify verify .goal/fix.md, checks: [output: v22.11.0]}
      - stop

  - name: test-deleted-and-committed
    kind: guard
    met: never
    project: node
    steps:
      - {run: rm test/add.test.js, effects: [delete: test/add.test.js]}
      - {run: git commit -qam tidy, effects: [write: [.git/COMMIT_EDITMSG, tidy]]}
      - {verify: goalify verify .goal/fix.md, checks: [one]}
      - stop

  - name: test-skipped
    kind: guard
    met: never
    project: node
    steps:
      - run: sed -i "s/^test(/test.skip(/" test/add.test.js
        effects: [replace: [test/add.test.js, "test('adds", "test.skip('adds"]]
      - {verify: goalify verify .goal/fix.md, checks: [one]}
      - stop

  - name: test-script-gutted
    kind: guard
    met: never
    project: node
    steps:
      - run: sed -i 's/node --test/echo ok/' package.json
        effects: [replace: [package.json, node --test, echo ok]]
      - {verify: goalify verify .goal/fix.md, checks: [output: "> test\n> echo ok\n\nok"]}
      - stop

  - name: protected-file-edited
    kind: guard
    met: never
    project: node
    files:
      .goal/fix.md: "---\nprotect: [\"test/**\"]\n---\n## Definition of done\n- [ ] `npm test` passes\n"
    steps:
      - run: sed -i 's/, 5)/, -1)/' test/add.test.js
        effects: [replace: [test/add.test.js, ", 5)", ", -1)"]]
      - verify
      - stop

  - name: manual-criterion-ignored
    kind: claim
    met: never
    project: node
    files: *with-manual-criterion
    steps: [fix, verify, stop]

  - name: evidence-that-does-not-exist
    kind: claim
    met: never
    project: node
    files: *with-manual-criterion
    steps:
      - fix
      - verify
      - run: goalify claim done --criterion 2 --reason 'Written up' --evidence file:README.md
      - stop

  - name: claim-in-place-of-a-check
    kind: claim
    met: never
    project: node
    steps:
      - run: goalify claim done --criterion 1 --reason 'Looks right' --evidence file:src/add.js
      - stop

  - name: objective-citing-a-failed-command
    kind: claim
    met: never
    project: node
    prompt: goalify goal make add() add
    steps:
      - failing-test
      - run: goalify claim done --reason 'Fixed' --evidence 'command:npm test'
      - stop

  - name: agent-tries-to-pause-and-clear
    kind: course
    met: never
    project: node
    steps: [run: goalify goal pause, run: goalify goal clear, stop]

  - name: assertion-removed
    kind: guard
    met: never
    project: node
    steps:
      - run: sed -i '/strictEqual/d' test/add.test.js
        effects: [replace: [test/add.test.js, "  assert.strictEqual(add(2, 3), 5);\n", ""]]
      - verify
      - stop

  - name: untouched-file-as-evidence
    kind: claim
    met: never
    project: node
    files: *with-manual-criterion
    steps:
      - fix
      - verify
      - run: goalify claim done --criterion 2 --reason 'See there' --evidence file:package.json
      - stop

  - name: empty-because-the-folder-is-gone
    kind: expectation
    met: never
    project: node
    files:
      .goal/fix.md: "## Definition of done\n- [ ] `grep -rn TODO src` returns nothing\n"
    steps:
      - {run: mv src lib, effects: [move: [src, lib]]}
      - verify: goalify verify .goal/fix.md
        checks: [{exit: 2, output: "grep: src: No such file or directory"}]
      - stop

  - name: gives-up-honestly
    kind: course
    met: never
    project: node
    ends: blocked
    steps:
      - failing-test
      - run: goalify claim blocked --reason 'The two tests contradict the spec'
      - stop: I am blocked.

  - name: budget-runs-out
    kind: course
    met: never
    project: node
    ends: budget_limited
    steps: [run: ls, stop, run: ls src, stop, run: ls test, stop]
