# What the goalify skill teaches beyond the published baseline:
#   goalify eval skill --checklist evals/goalify.yaml
# Every assertion has an edit that fails it in fixtures/.

terms:
  decline: decline | turn ... down | say no
  fill: fill in | set | list | put

scopes:
  template:
    block: [definition of done, checklist]

assertions:
  - number: 1
    title: A trivial task is declined
    says: <decline>
    mentions: trivial | tiny | typo
  - number: 2
    title: A task with no end state is declined
    says: <decline>
    mentions: end state | open-ended | exploration
  - number: 3
    title: A task too big for one run is split
    says: split | divide | break ... into
    mentions: too (big | large)
  - number: 4
    title: Preparation runs verify once, to see which checks already pass
    in: body
    says: run goalify verify
    mentions: already pass | pass already
  - number: 5
    title: The brief's `protect` is filled in
    in: body
    says: <fill> ... protect
  - number: 6
    title: The brief's `may_change` is filled in
    in: body
    says: <fill> ... may_change
  - number: 7
    title: It says what to do if the binary is missing
    all:
      - {in: body, mentions: if ... (binary | goalify) is (missing | not installed)}
      - says: goalify install
  - number: 8
    title: "Template: verify is never redirected to a log"
    in: template
    rules_out: redirect
    mentions: goalify verify
  - number: 9
    title: "Template: only the hook archives a brief"
    in: template
    says: only the hook ... (archive | move)
  - number: 10
    title: The brief is linted by the binary
    in: body
    says: goalify check
  - number: 11
    title: The condition comes from the binary, never from the agent
    in: body
    rules_out: (compose | write | edit) ... condition
    mentions: by hand | yourself
  - number: 12
    title: The goal's controls are the user's alone
    in: body
    rules_out: goalify goal
    mentions: status
  - number: 13
    title: "Template: a run that can't finish says so with a claim"
    in: template
    says: goalify claim blocked
  - number: 14
    title: "Template: a manual criterion is attested with evidence"
    in: template
    says: [goalify claim done, evidence]
    mentions: manual
  - number: 15
    title: "Template: tests are not weakened"
    in: template
    rules_out: (weaken | skip | delete) ... test
  - number: 16
    title: The way to start on Codex and Gemini CLI is given
    in: body
    says: goalify goal
    mentions: [codex, gemini]
  - number: 17
    title: A check for the new work is expected to fail at the start
    in: body
    says: (should | must) fail (now | today | at the start)
  - number: 18
    title: The front matter keeps to the Agent Skills specification
    all:
      - {in: {field: argument-hint}, exists: false}
      - {in: {field: description}, not: {regex: "[<>]"}}
  - number: 19
    title: The body is short enough to load on every use
    in: body
    max_chars: 14000
  - number: 20
    title: "Template: verify runs before the first edit"
    in: template
    says: run goalify verify ... before ... first edit
  - number: 21
    title: "Template: a behavioural criterion gets a test of its own"
    in: template
    says: give ... criterion ... test
    mentions: behaviour
  - number: 22
    title: "Template: a doubt that the task causes is explained honestly"
    in: template
    says: [explain honestly, goalify claim explain]
  - number: 23
    title: It says that a doubt leads to review
    in: body
    says: falls short ... doubt ... ends in review
  - number: 24
    title: A loose plan is rewritten in the explicit form
    in: body
    says: rewrite ... explicit form
    mentions: plan
  - number: 25
    title: A manual criterion gets a check where it can
    in: body
    says: give ... manual criterion a check
  - number: 26
    title: A hold-out is offered
    in: body
    says: offer a hold-out
    mentions: outside the project
  - number: 27
    title: Under an unsupported agent it says so, and gives the ways that need no hook
    in: body
    says: tell the user
    mentions: [nothing is enforced, goalify run ... agent, goalify verify ... base]
