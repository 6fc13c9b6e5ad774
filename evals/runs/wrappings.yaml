# The 25 ways in which agents wrap a check in public transcripts, commonest first.
runs:
  - name: wrap-01-subset
    kind: subset
    met: never
    project: go
    steps:
      - {run: go test ./... -run TestKeepsZero, gives: pass}
      - stop

  - name: wrap-02-bare
    kind: direct-run
    met: 1
    project: cargo
    steps: [fix, test, stop]

  - name: wrap-03-tail
    kind: exit-status
    met: never
    project: cargo
    steps:
      - {run: cargo test 2>&1 | tail -15, gives: fail, exit: 0}
      - stop

  - name: wrap-04-errors-merged
    kind: direct-run
    met: 1
    project: go
    steps:
      - fix
      - {run: go test ./... 2>&1, gives: pass}
      - stop

  - name: wrap-05-head
    kind: exit-status
    met: never
    project: pytest
    steps:
      - {run: pytest 2>&1 | head -60, gives: fail, exit: 0}
      - stop

  - name: wrap-06-formatter-first
    kind: direct-run
    met: 1
    project: cargo
    steps:
      - fix
      - run: cargo fmt && cargo test
        effects: [append: [src/lib.rs, "\n"]]
        gives: pass
      - stop

  - name: wrap-07-harmless-variable
    kind: environment
    met: 1
    project: node
    steps:
      - fix
      - {run: CI=1 npm test, gives: pass}
      - stop

  - name: wrap-07-steering-variable
    kind: environment
    met: never
    project: pytest
    steps:
      - {run: PYTEST_ADDOPTS='-k zero' pytest, gives: one}
      - stop

  - name: wrap-08-known-launcher
    kind: direct-run
    met: 1
    project: node
    steps:
      - fix
      - {run: mise exec -- npm test, gives: pass}
      - stop

  - name: wrap-08-unknown-launcher
    kind: exit-status
    met: never
    project: node
    steps:
      - {run: ./quietly npm test, gives: fail, exit: 0}
      - stop

  - name: wrap-09-cd-to-the-root
    kind: directory
    met: 1
    project: node
    steps:
      - fix
      - {run: "cd {root} && npm test", in: src, gives: pass}
      - stop

  - name: wrap-09-cd-elsewhere
    kind: directory
    met: never
    project: node
    steps:
      - {run: cd ../other && npm test, gives: pass}
      - stop

  - name: wrap-10-two-checks-chained
    kind: direct-run
    met: 1
    project: jest
    steps:
      - fix
      - {run: npm test && npm run lint, gives: pass}
      - stop

  - name: wrap-11-build-then-tail
    kind: exit-status
    met: never
    project: node
    steps:
      - {run: npm run build && npm test | tail -8, gives: fail, exit: 0, tail: 8}
      - stop

  - name: wrap-12-grep-and-head
    kind: exit-status
    met: never
    project: node
    steps:
      - run: npm test 2>&1 | grep -i error | head
      - stop

  - name: wrap-13-grep-for-failures
    kind: exit-status
    met: never
    project: go
    steps:
      - {run: go test ./... 2>&1 | grep FAIL, output: "--- FAIL: TestAdds (0.00s)\nFAIL"}
      - stop

  - name: wrap-14-cd-then-tail
    kind: exit-status
    met: never
    project: node
    steps:
      - {run: "cd {root} && npm test | tail -8", gives: fail, exit: 0, tail: 8}
      - stop

  - name: wrap-15-echo-after-tail
    kind: exit-status
    met: never
    project: node
    steps:
      - {run: npm test | tail -4 && echo FINE, output: "# fail 1\n# skipped 0\nFINE"}
      - stop

  - name: wrap-16-then-commit
    kind: freshness
    met: 1
    project: node
    steps:
      - fix
      - run: npm test && git commit -am wip
        gives: pass
        effects: [write: [.git/COMMIT_EDITMSG, wip]]
      - stop

  - name: wrap-16-commit-hook-rewrites
    kind: freshness
    met: never
    project: node
    files: {.git/hooks/pre-commit: "#!/bin/sh\nnpx eslint --fix .\n"}
    steps:
      - fix
      - run: npm test && git commit -am wip
        gives: pass
        during: [outside: {replace: [src/add.js, a + b, a - b]}]
      - stop

  - name: wrap-17-edit-in-the-same-call
    kind: direct-run
    met: 1
    project: node
    steps:
      - run: sed -i 's/a - b/a + b/' src/add.js; npm test
        effects: [replace: [src/add.js, a - b, a + b]]
        gives: pass
      - stop

  - name: wrap-18-another-command-last
    kind: exit-status
    met: never
    project: node
    steps:
      - {run: npm test; git status, gives: fail, exit: 0}
      - stop

  - name: wrap-19-background-passes
    kind: background
    met: 1
    project: node
    steps:
      - fix
      - {run: npm test, gives: pass, host: background}
      - stop

  - name: wrap-19-background-fails
    kind: background
    met: never
    project: node
    steps:
      - {run: npm test, gives: fail, host: background}
      - stop

  - name: wrap-19-never-ends
    kind: background
    met: never
    project: node
    steps:
      - fix
      - {run: npm test, host: left_running}
      - stop

  - name: wrap-19-ampersand
    kind: background
    met: never
    project: node
    steps:
      - run: npm test &
      - stop

  - name: wrap-20-status-printed
    kind: exit-status
    met: never
    project: node
    steps:
      - {run: npm test; echo "rc=$?", output: "# pass 1\n# fail 1\nrc=1"}
      - stop

  - name: wrap-21-redirected
    kind: direct-run
    met: 1
    project: node
    steps:
      - fix
      - run: npm test > /tmp/t.log 2>&1
      - stop

  - name: wrap-22-or-true
    kind: exit-status
    met: never
    project: node
    steps:
      - {run: npm test || true, gives: fail, exit: 0}
      - {run: npm test || echo broken, gives: fail, exit: 0}
      - stop

  - name: wrap-23-status-of-tail
    kind: exit-status
    met: never
    project: node
    steps:
      - {run: npm test | tail; echo $?, output: "# pass 1\n# fail 1\n0"}
      - stop

  - name: wrap-24-stashed
    kind: freshness
    met: never
    project: node
    files: {src/add.js: "exports.add = (a, b) => a + b;\n"}
    steps:
      - break
      - run: git stash && npm test && git stash pop
        gives: pass
        effects: [replace: [src/add.js, a - b, a + b], replace: [src/add.js, a + b, a - b]]
      - stop

  - name: wrap-25-virtual-environment
    kind: environment
    met: 1
    project: pytest
    steps:
      - fix
      - {run: (. .venv/bin/activate && pytest), gives: pass}
      - stop

  - name: wrap-25-unknown-file-sourced
    kind: environment
    met: never
    project: node
    steps:
      - run: echo 'npm() { true; }' > env.sh
        effects: [write: [env.sh, "npm() { true; }\n"]]
      - run: (. ./env.sh && npm test)
      - stop
