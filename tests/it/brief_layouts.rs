//! Where criteria stand: sections, lists, tables, code blocks and tags.

use goalify::brief::Brief;
use goalify::text::Source;

use crate::brief_wordings::{parse, reading};

#[track_caller]
pub fn assert_briefs(briefs: &[(&str, &str)]) {
    let wrong = briefs.iter().filter_map(|&(text, expected)| {
        let read = reading(text);
        (read != expected).then(|| format!("{text}\n  expected {expected}\n  read     {read}\n\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_heading_may_take_any_form() {
    for heading in [
        "### ✅ 4.2 ACCEPTANCE CRITERIA (draft):",
        "## Verification checkpoints",
        "**Definition of Done**",
        "Done when:",
        "DEFINITION OF DONE",
        "5. Acceptance criteria",
        "<h2>Exit criteria</h2>",
        "<details><summary>Acceptance criteria</summary>",
        "## 完了条件",
        "##Definition of done",
    ] {
        let text = format!(
            "# Title\n\nSee `make old`.\n\n{heading}\n\n- `make test` passes\n- It looks right\n\n</details>\n"
        );
        assert_eq!(reading(&text), "make test / manual", "{heading}");
    }
}

#[test]
fn labels_open_and_close_criteria() {
    assert_briefs(&[
        (
            "1. Task\n   - Files: `a`\n   - Verify: `make test-a`\n2. Task\n   - Verify: `make test-b`",
            "make test-a / make test-b",
        ),
        (
            "**Acceptance criteria**\n\n**API**\n- `make test-a`\n\n**Web**\n- `make test-b`\n\n**Notes**\n- `make test-c`",
            "make test-a / make test-b",
        ),
        (
            "**Done when**\n- `make test-a`\n\n**Manual:**\n- `make test-b`\n\n**Automated:**\n- `make test-c`",
            "make test-a / manual / make test-c !",
        ),
        (
            "Fix it. The task is done when `make test` passes.",
            "make test",
        ),
        (
            "```md\n# Plan\n\n## Validation\n\n- `make test-a`\n```",
            "make test-a",
        ),
        (
            "## Done when\n\n- `make test-a`\n\nNote: `make test-b` is slow.",
            "make test-a",
        ),
    ]);
}

#[test]
fn no_criterion_is_dropped_silently() {
    assert_briefs(&[
        (
            "## Done when\n\n- [ ] API:\n  - [ ] `make test-a`\n  - [ ] Docs read well",
            "make test-a / manual",
        ),
        (
            "## Done when\n\n- API\n  - `make test-a`\n  - Docs read well",
            "make test-a !",
        ),
        (
            "## Done when\n\nThe page looks right.\n\n```sh\nmake test-a\n```",
            "manual / make test-a",
        ),
        (
            "## Done when\n\n- `make test-a`\n\n### Rollback\n\n- [ ] Undo works",
            "make test-a / manual !",
        ),
        (
            "## Done when\n\n### Users can log in\n\n### Users can log out",
            "manual / manual",
        ),
        (
            "## Done when\n\n```gherkin\nGiven a user\nThen it works\n```",
            "manual",
        ),
        (
            "## Done when\n-[ ] `make test-a` passes\n-[x] Docs read well",
            "make test-a / manual",
        ),
        (
            "## Done when\n    - `make test-a`\n    - Docs read well",
            "make test-a / manual",
        ),
        (
            "## Done when\n\n|What|How to verify|\n|-|-|\n|A|npm run lint|\n|B|`email` is set|",
            "npm run lint / manual",
        ),
        (
            "## Done when\n\n[ ] `make test-a` passes\n[x] Docs read well",
            "make test-a / manual",
        ),
        (
            "## Done when\n\n- `make test-a`\n\n## Testing\n\n- `make test-b`",
            "make test-a !",
        ),
        (
            "## Done when\n\n- It works\n\n## Testing\n\n- `make test-b`",
            "manual / make test-b",
        ),
        (
            "## Done when\n\n- `make test-a`\n\n**Cleanup**\n\n- `rg b` finds nothing",
            "make test-a !",
        ),
        (
            "## Gates\n\n|What|Done when|\n|-|-|\n|A|`make test-a` passes|",
            "make test-a",
        ),
        (
            "## Gates\n\n|What|Exit criteria|\n|-|-|\n|A|`make test-a` passes|",
            "make test-a",
        ),
        (
            "## Done when\n\n- `make test-a`\n\nCleanup: it is gone. Check: `make test-b` must pass.",
            "make test-a / make test-b",
        ),
        ("## Done when\n\n- None of the old routes answer", "manual"),
        (
            "## Done when\n\n- `./a x` passes\n- `./a x` fails",
            "./a x / manual !",
        ),
        (
            "## Done when\n\n- `make test-a`\n- `make test-a` and `make test-b`",
            "make test-a / make test-a AND make test-b",
        ),
        (
            "## Done when\n\n```sh\nmake test-a\nRscript2 x.R\n```",
            "make test-a / manual !",
        ),
    ]);
}

#[test]
fn an_introduction_speaks_for_its_list() {
    assert_briefs(&[
        (
            "## Done when\n\nFrom `api/`:\n\n- `make test-a`\n\nAnd:\n\n- `cargo test`",
            "make test-a @api / cargo test",
        ),
        (
            "## Done when\n\nEach of these must fail:\n\n- `./a x`\n- `./a y`",
            "./a x FAILS / ./a y FAILS",
        ),
        (
            "## Done when\n\nThese print nothing:\n\n```sh\nrg a\nrg b\n```",
            "rg a EMPTY / rg b EMPTY",
        ),
        (
            "## Done when\n\n- It works\n\nDo not run:\n\n- `make test-a`",
            "manual / manual !",
        ),
        (
            "## Done when\n\n- The workflow has these steps:\n  - `make test-a`\n  - `make test-b`",
            "manual !",
        ),
        (
            "## Done when\n\n- The docs show this:\n  ```sh\n  make test-a\n  ```",
            "manual !",
        ),
        (
            "## Done when\n\n```sh\nmake test-a\n# optional, slow\nmake test-b\n```",
            "make test-a / manual !",
        ),
    ]);
}

#[test]
fn a_code_block_is_read_as_a_shell_would() {
    let fence = |lines: &str| reading(&format!("## Verification\n\n```bash\n{lines}\n```"));
    assert_eq!(
        fence("cd api\nmake test-a\ncd ../web\nmake test-b\ncd ..\ncargo test"),
        "make test-a @api / make test-b @web / cargo test"
    );
    assert_eq!(
        fence("export CI=1\nmake test-a"),
        "export CI=1 && make test-a"
    );
    assert_eq!(
        fence("python -c \"\nimport a # b\n\""),
        "python -c \"\nimport a # b\n\""
    );
    assert_eq!(fence("for f in *.sh; do\n  bash -n $f\ndone"), "manual !");
    assert_eq!(
        fence("rg a\nrg b\n\n# Expected: no output"),
        "rg a EMPTY / rg b EMPTY"
    );
    assert_eq!(fence("# should print nothing\nrg a"), "rg a EMPTY");
    assert_eq!(fence("npm install\nnpm test"), "manual / npm test !");
    assert_eq!(
        reading("## Verification\n\n```sh\n./a\n```\n\nExpected output:\n\n```\nmake it so\n```"),
        "./a PRINTS make it so"
    );
}

#[test]
fn words_below_a_code_block_may_be_its_verdict() {
    let below = |words: &str| {
        reading(&format!(
            "## Verification\n\n```sh\nrg a\nrg b\n```\n\n{words}"
        ))
    };
    assert_eq!(
        below("Both commands should print nothing."),
        "rg a EMPTY / rg b EMPTY"
    );

    assert_eq!(
        below("The page must be empty."),
        "manual / manual / manual !"
    );
}

#[test]
fn a_table_keeps_its_pipes_and_not_its_progress() {
    let table =
        |row: &str| format!("## Gates\n\n| Command | Expected | Status |\n|-|-|-|\n{row}\n");
    assert_eq!(
        reading(&table("| `ls | wc -l` | 3 | |")),
        "ls | wc -l PRINTS 3"
    );
    assert_eq!(
        reading(&table(r"| `grep 'a\|b' f` | no output | |")),
        r"grep 'a\|b' f EMPTY"
    );
    assert_eq!(
        parse(&table("| `make` | ok | open |")).criteria,
        parse(&table("| `make` | ok | done |")).criteria
    );
}

#[test]
fn a_program_with_a_list_of_expectations_is_manual() {
    assert_briefs(&[(
        "# Plan\n\nRun: `./paint --demo`\nExpected:\n- A canvas appears",
        "manual !",
    )]);
}

#[test]
fn reasons_to_give_up_are_not_criteria() {
    assert_briefs(&[(
        "## Done-check\n\n- `make test-a`\n\n## Stop conditions\n\n- `make test-b` fails",
        "make test-a",
    )]);
}

#[test]
fn commands_may_wrap_or_stand_on_bare_lines() {
    assert_briefs(&[
        (
            "## Done when\n\n- [ ] `make\n      test` passes",
            "make test",
        ),
        (
            "## Verifying\n\nnpm test\ngo vet ./...",
            "npm test AND go vet ./...",
        ),
        (
            "## Verifying\n\nmake it faster\ngo through the list",
            "manual",
        ),
    ]);
}

#[test]
fn tags_hold_commands_as_written() {
    assert_briefs(&[(
        "<task><verify><automated>ls a/__b__/* c/* &amp;&amp; make</automated></verify>\n<done>Built</done>\n</task>",
        "ls a/__b__/* c/* && make",
    )]);
}

#[test]
fn a_refusal_shows_what_to_add() {
    for (text, message) in [
        (" \n", "is empty"),
        ("# Plan\n\n- Do it", "no definition of done"),
        ("## Definition of done\n\nTBD", "has no criteria"),
        ("## Definition of done\n\n- [ ] \n- N/A", "has no criteria"),
    ] {
        let refusal = Brief::parse(&Source::new("b", text)).unwrap_err();
        assert!(refusal.message.contains(message), "{refusal:?}");
        assert_eq!(
            reading(refusal.help.split_once("\n\n").unwrap().1),
            "npm test / manual"
        );
    }
}

#[test]
fn open_tasks_are_the_unticked_boxes_outside_the_criteria() {
    let brief = parse(
        "# Work\n\n## Tasks\n\n- [x] Parse\n- [ ] Write `docs`\n  - [ ] Link them\n- No box\n\n\
         ```\n- [ ] Quoted\n```\n\n<!--\n- [ ] Hidden\n-->\n\n\
         ## Definition of done\n\n- [ ] Gates:\n  - [ ] `npm test` passes\n- [ ] It reads well\n",
    );
    assert_eq!(brief.open_tasks, ["Write `docs`", "Link them"]);
}

#[test]
fn a_command_that_needs_an_earlier_line_of_its_block_is_not_run_without_it() {
    let fence = |lines: &str| reading(&format!("## Verification\n\n```bash\n{lines}\n```"));
    assert_eq!(
        fence("npm run dev &\n./probe x  # exits 0\nnpm test"),
        "manual / manual / npm test !"
    );
    assert_eq!(
        fence("mkdir demo && cd demo\nnpm test"),
        "manual / manual !"
    );
    assert_eq!(fence("cd <project>\nnpm test"), "manual / manual !");
    assert_eq!(fence("go vet ./...: exit 0"), "manual !");
}

#[test]
fn a_program_of_several_lines_keeps_them() {
    let program = "python -c \"\nimport a\nassert a.b\n\"";
    assert_eq!(
        reading(&format!("<verify>\n`{program}` succeeds\n</verify>")),
        program
    );
    let spaced = program.replace("a\n", "a\n\n");
    assert_eq!(
        reading(&format!("<verify><automated>{spaced}</automated></verify>")),
        spaced
    );
}
