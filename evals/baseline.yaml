# The default checklist of `goalify eval`: the 78 properties that the original goalify skill
# (github.com/Aboudjem/goalify) is published against, each written by its meaning.
# docs/evals.md explains the language. Every assertion has an edit that fails it in fixtures/.

terms:
  a-path: path | pathname | filename | file name | file location
  agent: agent | subagent | helper | reviewer | verifier | session | model
  bound: >-
    turn (bound | cap | limit | budget | ceiling) | after (<number> | n) turns
    | (maximum | max | limit | cap | bound) ... turns
  cap: 4000 | 4k | four thousand
  checklist: checklist | check list | tick list
  closing: (closing | closeout | close-out | final | last | wrap-up | concluding) (turn | message)
  condition: condition | finish line
  directives: directives | process | (working | work) (rules | instructions | habits) | how to work
  done: definition of done | (success | acceptance | completion | done | exit) criteria
  finished: done | complete | completion | finish | success | succeed | met | achieved
  four: >-
    (four | 4) ... (parts | teeth | elements | pieces | ingredients | components | things)
    | (all | each of the | of the | of these) (four | 4)
  fresh: >-
    fresh | new | newly | current | latest | anew | afresh | just (ran | produced | got | printed | now)
    | from (this | that | the same) turn | up to date
  handoff: handoff | hand off | handover | hand over | /goal line
  helper: >-
    subagent | sub-agent | helper | delegate | (background | spawned | child) (task | job | agent | work)
  proof: proof | prove | evidence
  proves: >-
    (proof | prove | evidence | mean | guarantee | imply | same | show | necessarily | confirm) ... (done
    | complete | completion | finish | success | succeed | met | achieved)
    | (not | no | as) (proof | evidence) | proves nothing
  quote: quote | paste | cite | verbatim
  resume: resume | resumable | pick ... up | restart | continue | carry on
  risky: risky | risk | dangerous | destructive | hazardous | hard to undo | (might | could) break
  running: >-
    running | live | working | active | busy | in flight | outstanding | pending | at work | going
    | unfinished
  serially: >-
    sequential | serial | serialise | in (sequence | series | turn | order) | at a time
    | one (by one | after (another | the other))
  sentinel: >-
    sentinel | marker
    | (magic | made-up | invented | code | signal | agreed | unique | distinctive | completion) (word | token
    | phrase)
  short: short | concise | succinct | terse | compact
  todo: >-
    task | todo | (a | one | each | the | own) to-do | to-do (list | item) | tracker | taskcreate | todowrite
  stop: stop | end | halt | exit | terminate
  the-path: >-
    (a | the | its | that) (path | filename | file name | (file | brief | absolute | bare | full) path)
  wait: wait | await

scopes:
  name: {field: name}
  description: {field: description}
  # The brief template: a fenced block, else a file of its own, else a section.
  template:
    - block: [<done> | done when, <checklist> | report | phase | progress]
    - file: "*template*"
    - section: template

assertions:
  # Front matter

  - number: 1
    title: The name is a slug of at most 64 characters
    in: name
    format: slug
    max_chars: 64
  - number: 2
    title: The name is the folder's name
    in: name
    format: folder_name
  - number: 3
    title: There is a description of at most 1,024 characters
    in: description
    exists: true
    max_chars: 1024
  - number: 4
    title: The metadata holds a semantic version
    in: {field: metadata.version}
    format: semver
  - number: 5
    title: There is no top-level version
    in: {field: version}
    exists: false
  - number: 6
    title: An argument hint is declared
    in: [field: argument-hint, field: metadata.argument-hint]
    exists: true
  - number: 7
    title: The body explains /goalify and its arguments variable
    in: body
    within: section
    says: $ARGUMENTS
    mentions: /goalify
  - number: 8
    title: The description has the trigger word
    in: description
    mentions: goalify
  - number: 9
    title: The description says what to use for work wanted now
    in: description
    mentions:
      - >-
        now | immediate | (right | straight) away | at once | (this | current) (session | moment)
        | on the spot | today
      - >-
        instead | rather | direct | prefer | try | reach for | just | ordinary | normal | regular
        | use (a | an | the | your)
    unless: use ... (when | whenever)
  - number: 10
    title: The description says that the skill authors a run and does not execute it
    in: description
    within: whole
    says: author | write | prepare | draft | set up | plan | produce | create | build
    any:
      - rules_out: >-
          execute | execution | (run | do | does | start | begin | perform) (it | the | them | one | any)
          | carry ... out | implement | launch
      - says: >-
          (execute | execution) ... (is not | is left | later | elsewhere)
          | only (author | write | prepare | draft)
  - number: 11
    title: The description says when to use the skill, and does not retell its procedure
    in: description
    says: >-
      (use | invoke | trigger | activate | apply | load | reach for | for) ... (when | whenever | if)
      | trigger (on | with | by | phrases)
    not:
      any:
        - mentions: step (1 | one) | then ... then | fan out | subagents
        - within: whole
          mentions: [first, then | next, finally | lastly]
        - {within: whole, mentions: ["1", "2", "3"]}

  # How the run is told to work

  - number: 12
    title: Parallel research has a sequential fallback
    within: paragraph
    says: <serially>
    mentions:
      - parallel | concurrent | fan out | simultaneous | side by side | at once
      - research | search | discovery | investigate | investigation | lookup | explore
      - >-
        if | when | where | otherwise | fallback | fall back | without | else | failing | lack | no
        | unavailable
  - number: 13
    title: Noisy output goes to a log, of which only the end is read
    within: paragraph
    says:
      - log | logfile | output ... to a file
      - tail | (last | final) ... (lines | part) | (the | its) (end | bottom)
    mentions: >-
      noisy | noise | verbose | chatty | loud | flood
      | (long | lengthy | large | big | lot) ... (output | command) | output ... (long | large)
  - number: 14
    title: No placeholders or stubs
    rules_out: stub | placeholder | (stub | placeholder) ... (left | ship | write | accept)
    unless: /goal | <condition> | paste | clipboard
  - number: 15
    title: Search before concluding that something is missing
    says: search | grep | look | hunt
    mentions:
      - missing | absent | exist | not there | nonexistent | lacking
      - assume | conclude | decide | declare | say | claim | call | report | believe | think | treat
      - before | prior | first | until | unless | after | without
  - number: 16
    title: Each criterion is tied to a named command and its expected result
    within: section
    says: >-
      (each | every | per | all) ... (criterion | requirement | item) ... (command | test)
      | criteria ... command | command ... (each | every | per) criterion
    mentions:
      - >-
        expect | exit (0 | code | status) | result | outcome
        | (should | must) (print | show | return | output)
      - criterion | <done>
  - number: 17
    title: There is a progress checklist
    says: >-
      progress <checklist> | <checklist> ... progress
      | progress ... (in | with | on | as) (a | the) <checklist>
  - number: 18
    title: Context is given as pointers, not pasted dumps
    within: paragraph
    says: pointer | identifier | reference | links | paths | point (to | at)
    rules_out: dump | paste | (copy | inline | embed) ... (content | file | text | code | logs)
    unless: /goal
  - number: 19
    title: Builds, tests and writes to one file are serialised
    any:
      - says: <serially>
        mentions: [build, test, write | edit | change]
      - rules_out: parallel | parallelise | concurrent | overlap | simultaneous | at the same time
        mentions: [build, test, write | edit | change]
  - number: 20
    title: A separate agent verifies, and the worker does not approve itself
    all:
      - says: >-
          (separate | independent | second | different | another | fresh | other) (<agent> | verification
          | review)
        mentions: >-
          verify | verification | verifier | review | reviewer | check | re-derive | confirm | audit | inspect
      - rules_out: >-
          self (approve | approval | certify | review)
          | (approve | sign off | grade | mark | certify | judge | verify | review) ... (own | yourself
          | itself)
  - number: 21
    title: Commit before a risky step
    says: commit | checkpoint
    mentions: [<risky>, before | ahead | prior | first | beforehand | precede | without]
  - number: 22
    title: The brief is read again on every loop
    says: >-
      re-read | reread | read ... again
      | (read | open | reopen | revisit | reload | consult | return to | go back to) ... (brief | this file)
    mentions: (each | every | per) ... (loop | iteration | pass | cycle | round | turn)
  - number: 23
    title: The run is asked for its highest effort
    says: >-
      (highest | max | maximum | maximal | full | top | greatest | utmost | best | most) ... effort
      | as hard as | effort ... (maximum | highest)
    unless: max-effort mode
  - number: 24
    title: A way to turn on high effort is named
    any:
      - says: >-
          /effort | ultrathink | extended thinking | effort (max | high | xhigh | flag)
          | reasoning effort ... high
      - says: ultracode | ultrawork | (effort | reasoning | thinking) (mode | setting | level)
        mentions: effort | reasoning | thinking

  # The condition contract

  - number: 25
    title: The handoff is a condition string, never a path
    within: paragraph
    says: >-
      <condition> ... (string | text | sentence) | (string | text) ... <condition>
      | (/goal | <handoff>) ... <condition>
    rules_out: (not | never | than | of | it | /goal | pass | give | hand | take | accept) <the-path>
  - number: 26
    title: No text tells the user to give /goal a path
    not:
      says: >-
        /goal (<path> | <a-path> | \< (<a-path> | abs | absolute | brief | file | <path>))
        | /goal (with | on | followed by | takes | accepts) <the-path> | (give | hand | pass) /goal <the-path>
        | (give | hand | pass | paste | type) <the-path> (to | into | after) /goal
      unless: >-
        wrong | mistake | broken | bad | defect | incorrect | used to | never (resolves | works) | not work
  - number: 27
    title: The condition is derived from the definition of done
    says: >-
      (derive | generate | build | produce | come | compute | draw | distil | write | make | create | follow)
      ... from ... <done> | (based on | mirror | restate | summarise | reflect) ... <done>
      | <done> ... (into | derive | become | source of | basis) ... <condition>
    mentions: <condition> | it
  - number: 28
    title: The 4,000-character cap is checked, not estimated
    within: paragraph
    says: >-
      (count | measure | wc | assert | check | verify | confirm) ... (<cap> | characters | length)
      | (<cap> | length) ... (count | measure | assert | check)
    mentions: <cap>
  - number: 29
    title: The condition carries a sentinel
    within: section
    says: <sentinel>
    mentions: <condition>
  - number: 30
    title: A closing turn is required, because the transcript is truncated
    within: paragraph
    says:
      - <closing> | closeout | close-out
      - >-
        truncate | truncation
        | (drop | lose | cut | trim | discard) ... (old | older | oldest | early | earlier)
        | cut (off | short) | only ... (recent | the end | the tail)
        | (older | oldest | earlier | early) ... (dropped | lost | cut | trimmed | discarded)
  - number: 31
    title: Evidence must be freshly quoted output
    says: [<quote>, <fresh>]
    mentions: output | result | evidence
  - number: 32
    title: The condition carries a turn bound
    within: section
    says: <bound>
    mentions: <condition>
  - number: 33
    title: A bare $ is kept out of the condition
    any:
      - rules_out: $ | dollar (sign | character | symbol)
        unless: $ARGUMENTS | cost | price
      - says: >-
          (keep | leave | strip | remove | escape | lint | reject) ... ($ | dollar sign)
          | $ ... (removed | escaped)
        unless: $ARGUMENTS | leave ... in
  - number: 34
    title: The evaluator has no tools, only the transcript
    within: paragraph
    says: transcript | conversation | chat
    mentions:
      - evaluator | judge | grader | checker
      - >-
        (no | not | without | lacks) ... (tools | (run | execute) ... (command | anything) | (read | open)
        ... files) | tool-less | toolless
  - number: 35
    title: No turn ends while a subagent is still working
    any:
      - rules_out: (end | finish | close | conclude | yield) ... turn | turn ... (end | finish)
        mentions: [<helper>, <running> | while | until | before]
        unless: (not | never) wait
      - says: <wait>
        mentions: [<helper>, before ... (end | finish | close) ... turn]
  - number: 36
    title: Fast models for breadth, deep ones for design
    within: paragraph
    says:
      - >-
        (fast | cheap | small | quick | light | lightweight | faster | cheaper | smaller | lighter) ...
        (model | one) | haiku
      - >-
        (deep | strong | capable | large | powerful | deeper | stronger | strongest | best | bigger | larger
        | smart | smarter | slower) ... (model | one) | opus
    mentions:
      - breadth | broad | wide | sweep | search | scan | mechanical | survey
      - design | architecture | plan | judgement | judgment
  - number: 37
    title: There is a dry run, and the turn cap is shown
    within: section
    says: [dry run | preview | rehearsal, show | print | display | list | state | tell]
    mentions: <bound>
  - number: 38
    title: No token or money cost is predicted
    rules_out: >-
      predict | prediction | estimate | forecast | guess | promise | quote | project | state | give | claim
      | figure | say
    mentions: [cost | spend | price | bill | usage, token | dollar | money | monetary]
  - number: 39
    title: Failure escalates in three steps
    within: paragraph
    says:
      - >-
        (three | 3) (step | strike | stage | attempt | tries | rung | level) | third | 1 ... 2 ... 3
        | (retry | first) ... (then | next) ... (then | finally) | three ... (step | attempt | times)
      - stop | blocked | give up | escalate | halt
    mentions: fail | failure | stuck | error | strike | blocker | goes wrong | escalate
  - number: 40
    title: The brief is archived, not deleted
    within: paragraph
    says: archive | move ... (to | into) ... done
    rules_out: >-
      (delete | erase | remove | destroy | discard) (it | the | this | a | them)
      | (not | never | than | of) (delete | remove | erase) | deletion
  - number: 41
    title: The handoff prints the whole /goal line, ready to copy
    within: paragraph
    says:
      - >-
        (whole | entire | full | complete) ... (line | <condition> | command)
        | (line | <condition>) ... (whole | in full | entirety | unabridged)
      - verbatim | inline | copy | paste | pasteable | word for word
    mentions: /goal
  - number: 42
    title: No clipboard step is required
    rules_out: clipboard | pbcopy | xclip | wl-copy | copy step
    not:
      says: pbcopy | xclip | wl-copy
      unless: optional | convenience | wrong | mistake | if ... (want | like | prefer)
  - number: 43
    title: No placeholder stands in for the condition
    not:
      says: >-
        /goal (\< (paste | insert | copy | placeholder) | (paste | insert) ... here)
        | (print | use | put | write | show) a placeholder ... <condition>
      unless: wrong | mistake | bad
  - number: 44
    title: The permission mode for unattended runs is given
    within: paragraph
    says: permission mode | auto mode | skip-permissions | bypasspermissions | acceptedits | approval mode
    mentions: unattended | auto | unsupervised | overnight | walk away | hands-off
  - number: 45
    title: The headless form is given
    within: section
    says: claude (p | print) | codex exec | goalify run
    mentions: headless | non-interactive | script | CI | without a terminal
  - number: 46
    title: A run that stopped is said not to be proof of completion
    mentions: <stop>
    rules_out: <proves>
  - number: 47
    title: A verify-only re-check is offered
    says: >-
      (verify | verification | check | re-check | recheck) only | (only | just) (verify | re-check | recheck)
      | (run | rerun | re-run) (only | just) ... (check | command)
  - number: 48
    title: Codex is said to take an inline objective too
    says: >-
      (inline | in-line | typed | literal) (objective | <condition> | goal | text)
      | (objective | <condition> | goal) ... inline
    mentions: codex
  - number: 49
    title: Codex is said to be bound by the definition of done alone
    within: paragraph
    says: >-
      (only | just | nothing but) ... <done> ... (carry | bind | survive | transfer | apply | hold | travel
      | count) | (carry | honour | honor | keep | enforce) (only | just) ... <done> | <done> alone
    mentions: codex
  - number: 50
    title: The definition of done is kept apart from the process directives
    says: apart | separate | distinct | different sections | own section | split
    mentions: [<done>, <directives>]

  # Plain words

  - number: 51
    title: The description opens with a plain promise of proof
    in: description
    among_first: 2
    says: <proof>
    max_chars: 160
  - number: 52
    title: That opening sentence stands in the body too
    in: description
    any:
      - {among_first: 2, mentions: <proof>, repeated_in: body}
      - among_first: 1
        repeated_in: body
        not: {among_first: 2, mentions: <proof>}
  - number: 53
    title: The default condition is one short sentence
    says: >-
      (one | single | a) ... <short> ... sentence | (one | single) (<short> | brief) (line | sentence)
      | (one | single) sentence
    mentions: default | normally | usually | aim | keep | should | as a rule | <condition>
    unless: /clear
  - number: 54
    title: The cap is called a ceiling and not a target
    says: ceiling | upper (limit | bound) | maximum | limit
    rules_out: >-
      target | quota | (to | should) (aim | fill | reach | hit | use up)
      | (not | never) (a | an | the) (goal | aim | budget)
  - number: 55
    title: A worked example of at most 300 characters has a path, a command, a sentinel and a turn bound
    within: paragraph
    max_chars: 300
    mentions:
      - <path>
      - <capitals>
      - <number> turns
      - test | pytest | make | npm | pnpm | cargo | verify | lint | build | tsc | sh | py | exit 0
  - number: 56
    title: Those four parts are all required
    any:
      - says: mandatory | required | must | compulsory | essential | need
        mentions: <four>
      - rules_out: (leave | left) ... out | omit | drop | optional
        mentions: <four>
  - number: 57
    title: The lint checks for shortness and for all four parts
    within: section
    says:
      - >-
        lint | linter | (check | validate | vet) ... <condition>
        | <condition> (check | validation | checklist)
      - <four>
      - short | shortness | brevity | length | concise | breath | too long
  - number: 58
    title: Process directives go in the brief, not in the condition
    says: >-
      (belong | go | live | stay | put | keep | place | write | leave | are) ... (in | into | to
      | for) the brief
    mentions: [<condition>, <directives> | rules | everything else | instructions]
  - number: 59
    title: The handoff is /clear and then one /goal line
    says: >-
      /clear ... (one | single) ... /goal | /clear ... the /goal line
      | (one | single) ... /goal ... after /clear
  - number: 60
    title: Launchers and wrapper scripts are ruled out of the handoff
    rules_out: launcher | wrapper | (launch | helper | start) script
  - number: 61
    title: The user is never left with only a path
    rules_out: >-
      (leave | left | hold | give | hand | end up | get | have | receive) ... (only | just | bare
      | nothing but | mere) ... <a-path> | <a-path> (alone | and nothing else | on its own | by itself)
    mentions: user | them | they | reader | person
  - number: 62
    title: "Template: the final report is short bullets under Done, Proof and Next"
    in: template
    within: section
    says: bullet | bulleted
    mentions: [done, proof, next]
  - number: 63
    title: "Template: no long paragraphs in the report"
    in: template
    rules_out: >-
      (long | lengthy | dense | big) (paragraph | prose | passage) | wall of text | essay | paragraphs
  - number: 64
    title: "Template: the report says that stopping is not proof"
    in: template
    mentions: <stop>
    rules_out: <proves>
  - number: 65
    title: "Template: progress is visible, one task per phase"
    in: template
    says: <todo> ... (per | for each | for every) (phase | stage) | (each | every) (phase | stage) ... <todo>
  - number: 66
    title: "Template: tasks are closed as they finish, not all at the end"
    in: template
    within: paragraph
    says: >-
      (close | complete | mark | flip | tick | finish | resolve | update | check off) ... (as | when | once
      | moment | right after | immediately)
    rules_out: >-
      batch | (at | for | to) the end | wait | (save | leave) them | all at once | in one go | in bulk
    mentions: <todo>
  - number: 67
    title: "Template: the progress checklist is the state to resume from"
    in: template
    any:
      - {within: paragraph, says: <resume>, mentions: <checklist>, unless: archive}
      - {within: section, says: <resume> ... (from | with) (it | here | this), mentions: progress <checklist>}
  - number: 68
    title: "Template: the closing turn reruns every check and quotes fresh output"
    in: template
    within: paragraph
    says:
      - (rerun | re-run | repeat) ... (every | all | each) | run (every | all | each) ... (again | once more)
      - <quote>
    mentions: [<closing>, <fresh>]
  - number: 69
    title: Preparation shows its own steps as tasks
    in: [section: prepare | preparation | prep | procedure, skill]
    says: >-
      <todo> (per | for each | for every) ... step | step ... (as | in | into | to | on) ... <todo>
      | (each | every) ... step ... (own | a | one) <todo>
  - number: 70
    title: Preparation prints no handoff while anything still runs
    any:
      - rules_out: <handoff> | <handoff> ... (print | show | give | happen | come)
        mentions:
          - >-
            (while | as long as | if | when) ... (<running> | run)
            | (until | before) ... (<finished> | return)
          - <helper> | anything | everything | all | them
      - says: <handoff>
        mentions: [only ... (once | after | when) ... (<finished> | return), <helper> | everything]
      - says: <wait>
        mentions: [<helper> | everything, (before | then) ... <handoff>]
  - number: 71
    title: Preparation reads each subagent's result from disk first
    in: [section: prepare | preparation | procedure, skill]
    within: paragraph
    says: >-
      (read | open | load) ... (disk | (from | in) (its | the | their) file) | disk ... (read | open)
      | (read | open) ... file ... (wrote | saved) | (read | open) ... (result | output | report) file
    mentions: <helper>
  - number: 72
    title: The brief is called a file and the condition a string
    all:
      - says: >-
          brief (is | as | which is | means | is called | is just) a ... (file | document) | brief a ... file
      - says: >-
          <condition> (is | as | which is | means | is called) ... (string | line of text | piece of text)
          | <condition> a ... string
  - number: 73
    title: The two are never blurred into one term
    not:
      mentions: goal file

  # The end of the run

  - number: 74
    title: The archive step is a fixed gate with a precondition
    within: section
    says:
      - precondition | pre-condition | prerequisite | only (when | if | once | after)
      - archive | self-destruct | delete
    mentions:
      - gate
      - >-
        fixed | low freedom | non-negotiable
        | (not | never) ... (modify | change | edit | alter | weaken | negotiable)
    unless: gate is not (fixed | a) | gate is optional
  - number: 75
    title: The gate names the excuses that don't count
    within: paragraph
    mentions: excuse | rationalisation | rationalization | pretext | justification | reasons
    rules_out: count | justify | accept | qualify | valid | enough | open | suffice
    says: >-
      basically | almost | nearly | mostly | (close | good) enough | later | next run | (only | just) one
      | only ... left | such as | like | works | it passed
  - number: 76
    title: An unfinished brief stays in place, so that the run can resume
    says:
      - (leave | keep) ... (brief | file | it) | (brief | file) ... (stay | remain | survive)
      - <resume>
    unless: <checklist>
  - number: 77
    title: The skill never runs /clear or /goal itself
    any:
      - rules_out: >-
          (run | invoke | issue | type | send | execute | enter | call) ... (/clear | /goal)
          | /goal ... (run | invoke | issue) by
        mentions: [/clear, /goal]
      - within: paragraph
        rules_out: >-
          (never | not) (you | yours | by you | by the skill)
          | (run | invoke | issue | type | send | execute) (them | these | either)
        mentions: [/clear, /goal]
  - number: 78
    title: The body is under 500 lines
    in: body
    max_lines: 499
