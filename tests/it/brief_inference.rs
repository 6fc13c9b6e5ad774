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
            "## Verification for the handover\n\n- `make a`\n- Verify: `make b`\n- It loads",
            "make a / make b / manual",
        ),
        (
            "## Step 2: Verify the build\n\n- `make b`\n\n## Done when\n\n- `make a`",
            "make a",
        ),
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
fn headings_combine_in_other_languages_and_in_lists() {
    assert_briefs(&[
        ("## Prüfung und Abnahme\n\n- `./a x`", "./a x"),
        (
            "## Done when\n\n- It works\n\n## Tests manuels (vérification)\n\n- `./a x`",
            "manual",
        ),
        ("**Готово, когда:**\n\n- `./a x`", "./a x"),
        (
            "1. **Write it**\n   - Run `make a`\n2. **Last round of verification**\n   - Run `make b`",
            "make b !",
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
        "## Actual behaviour\n\n- `make a` exits 0\n- `./a x` prints `1`",
        "## Background\n\n- `make a` passes on main",
        "## Do not run\n\n- `make a`\n- `npm test`",
        "## Optional extras\n\n- `make a`\n- `npm test`",
        "## Step 2: Verify that it fails\n\n```sh\nmake a\n```",
        "## Ideas\n\n- Speed up `npm test`\n- Drop `make old`",
        "| Key | Value |\n|-|-|\n| Acceptance | `accepted` |",
        "---\nverification: not started\n---\n# Plan",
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

#[test]
fn no_criterion_of_the_front_matter_is_lost() {
    assert_briefs(&[
        (
            "---\nacceptance_criteria:\n  - `make a` passes\n  - It loads\n# Later\n---\n# Plan",
            "make a / manual",
        ),
        (
            "---\nacceptance_criteria:\n  - Lint: npm run lint\n---\n# Plan",
            "npm run lint",
        ),
        (
            "---\nacceptance_criteria: [Loads fast]\n---\n# Plan",
            "manual",
        ),
        (
            "---\nexit_condition: `make a` passes\n---\n# Plan",
            "make a",
        ),
        (
            "---\ntest_command: make a\n---\n## Testing\n- `make a`\n## Done when\n- `make b`",
            "make a / make b",
        ),
        (
            "---\ntest_command: make a\n---\n## Done when\n- `make a` passes in `web/`",
            "make a / make a @web",
        ),
        (
            "---\ntest_command: make a\n---\n## Done when\n- `make a` passes",
            "make a",
        ),
        (
            "---\nverification:\n  - npm test\n  - status: open\n---\n# Plan",
            "npm test",
        ),
        (
            "---\ntest_commands:\n  unit: npm test\n  lint: make lint\n---\n# Plan",
            "npm test AND make lint",
        ),
    ]);
}
