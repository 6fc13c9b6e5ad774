//! Criteria that no heading names: what their shape gives away, and what it must not.

use goalify::brief::Brief;
use goalify::text::Source;

use crate::brief_layouts::assert_briefs;

#[test]
fn commands_with_verdicts_are_criteria_under_any_heading() {
    assert_briefs(&[
        (
            "## Wrapping up\n\n- `make a` passes\n- The page loads",
            "make a / manual !",
        ),
        (
            "## Lopuksi\n\n- `./a x` prints `1`\n- `rg b` finds nothing",
            "./a x PRINTS 1 / rg b EMPTY !",
        ),
        (
            "## Lopuksi\n\n```sh\nmake a\nnpm test\n```",
            "make a / npm test !",
        ),
        (
            "## Rules\n\nAll of these must pass:\n\n- `./a x`\n- `./b y`",
            "./a x / ./b y !",
        ),
        (
            "Speed up the import. `npm test` must stay green.",
            "npm test !",
        ),
        (
            "## Done when\n\n- It is fast\n\n## Rules\n\n- `make a` passes\n- Be brief",
            "manual / make a !",
        ),
        (
            "## Done when\n\n- `make a`\n\n## Rules\n\n- `make b` passes",
            "make a",
        ),
    ]);
}

#[test]
fn a_heading_that_hints_at_checking_needs_a_suite() {
    assert_briefs(&[
        (
            "## Done when\n\n- `make a`\n\n## Verification for the handover\n\n- `make b`\n- It loads",
            "make a / make b / manual",
        ),
        (
            "## Build and test\n\n- `make a`\n- `./demo x`",
            "make a / manual !",
        ),
        (
            "## Work\n\nBefore the handover, verify:\n\n```sh\nmake a\n```",
            "make a !",
        ),
    ]);
}

#[test]
fn reports_references_and_designs_are_not_criteria() {
    for text in [
        "## Where things stand\n\n- `make a` passed\n- `make b` was green",
        "## Current practical status\n\n- `make a` passes\n- `make b` passes",
        "## The bug\n\n- `make a` fails\n- `./a x` exits 1",
        "## The bug\n\n`make a` passes on Linux only.",
        "## Commands\n\n```sh\nnpm run dev\nnpm test\nnpm run lint\n```",
        "## Validation of names\n\n- `./app check-name x` rejects capitals",
        "## Ideas\n\n- Speed up `npm test`\n- Drop `make old`",
        "| Key | Value |\n|-|-|\n| Acceptance | `accepted` |",
        "---\nverification: pending\n---\n# Plan",
    ] {
        assert!(Brief::parse(&Source::new("b", text)).is_err(), "{text}");
    }
}

#[test]
fn a_description_under_a_weak_heading_is_no_check() {
    assert_briefs(&[
        (
            "## Validation\n\n- `./app import a.csv` compares each row with the schema",
            "manual !",
        ),
        (
            "## Validation\n\n- `./app import a.csv` succeeds",
            "./app import a.csv",
        ),
    ]);
}

#[test]
fn a_key_may_name_the_criteria() {
    assert_briefs(&[
        (
            "| Key | Value |\n|-|-|\n| Build | `make x` |\n| Done when | `make a` passes |",
            "make a",
        ),
        (
            "---\nexit_condition: \"`make a` passes\"\n---\n# Plan",
            "make a",
        ),
        ("---\nverify_command: frob all\n---\n# Plan", "frob all"),
        (
            "---\nacceptance_criteria:\n  - npm test passes\n  - make sure that it loads\n---\n# Plan",
            "npm test / manual",
        ),
    ]);
}
