//! Criteria under no heading that names them, and text that only looks like criteria.

use goalify::brief::Brief;
use goalify::text::Source;

use crate::brief_layouts::assert_briefs;

#[test]
fn a_suite_that_is_asked_for_counts_where_no_section_has_checks() {
    assert_briefs(&[
        (
            "Speed up the import. `npm test` must stay green.",
            "npm test",
        ),
        (
            "## Polish\n\n- [ ] T031 Run `ruff check .`\n- [ ] T032 Run `make demo`",
            "ruff check .",
        ),
        (
            "## Build and test\n\n```sh\nmake lint\n./demo x\n```",
            "make lint",
        ),
        (
            "## Done when\n\n- It is fast\n\n## Rules\n\n- `make test` must pass\n- Be brief",
            "manual / make test",
        ),
        (
            "## Done when\n\n- `make test-a`\n\n## Rules\n\n- `make test` must pass",
            "make test-a !",
        ),
        (
            "## Validation\n\n- `make test-a`\n\n## Steps\n\n- [ ] Run `pytest --cov`",
            "make test-a !",
        ),
        (
            "## Done when\n\n- `make test-a`\n\n## Rules\n\n- Check: `frob` must pass.",
            "make test-a / frob",
        ),
    ]);
}

#[test]
fn a_heading_that_begins_with_a_word_for_proof_needs_a_suite() {
    assert_briefs(&[
        (
            "## Done when\n\n- `make test-a`\n\n## Verification for the handover\n\n- `make test`\n- It loads",
            "make test-a / make test / manual",
        ),
        (
            "## Done when\n\n- `make test-a`\n\n## Validation of names\n\n- Capitals are refused",
            "make test-a",
        ),
        (
            "## Step 2: Verify the build\n\n- `make test`\n\n## Done when\n\n- `make test-a`",
            "make test-a !",
        ),
    ]);
}

#[test]
fn a_tool_that_is_also_run_in_a_folder_is_not_run_at_the_root() {
    assert_briefs(&[
        (
            "## Done when\n\n- `npm test` passes\n\n## Verification\n\n- `cd web && npm test`",
            "manual / cd web && npm test !",
        ),
        (
            "## Done when\n\n- `npm test` passes in `web`\n\n```sh\nnpm test\n```",
            "npm test @web / manual !",
        ),
        (
            "## Done when\n\n- `npm test` passes in `web`\n- `npm run lint` passes\n- `npm test` passes",
            "npm test @web / manual / manual !",
        ),
        (
            "## Set-up\n\n```sh\ncd web\nnpm ci\n```\n\n## Done when\n\n- `npx tsc` passes\n- `cargo test` passes",
            "manual / cargo test !",
        ),
        (
            "Run all commands from `web/`.\n\n## Done when\n\n- `make test` passes\n- `rg old src` finds nothing",
            "manual / rg old src EMPTY !",
        ),
        (
            "Start with `cd api && uv sync`.\n\n## Done when\n\n- `pytest api/tests`\n- `pytest tests`",
            "pytest api/tests / manual !",
        ),
        (
            "## Done when\n\n- `npm test` passes\n- `cd /src/app && npm test`",
            "npm test / cd /src/app && npm test",
        ),
        (
            "## Done when\n\n- Check: `npm test` must pass.\n\n## Verification\n\n- `cd web; npm test`",
            "npm test / cd web; npm test",
        ),
    ]);
}

#[test]
fn tasks_below_a_list_of_validation_commands_are_work_and_no_criteria() {
    assert_briefs(&[
        (
            "## Validation\n\n- `make test`\n\n### Task 1: Port it\n\n- [ ] Move a\n\n### Task 2\n\n- [ ] Move b",
            "make test",
        ),
        (
            "## Validation\n\n### Task 1\n\n- `make test-a`\n\n### Task 2\n\n- `make test-b`",
            "make test-a / make test-b",
        ),
    ]);
}

#[test]
fn the_words_below_a_command_in_a_scenario_are_about_it() {
    assert_briefs(&[
        (
            "## Done when\n\n```\n1. grep -q old a.json\n2. Assert: exit code 1\n3. make test\n4. Assert: exit code 0\n```",
            "grep -q old a.json FAILS / make test",
        ),
        (
            "## Done when\n\n```\ngrep -q old a.json\nThere is no such line\n```",
            "manual !",
        ),
    ]);
}

#[test]
fn a_result_is_a_report_and_no_promise() {
    assert_briefs(&[(
        "## Done when\n\n- It loads\n\n## Result\n\n- Validation:\n  - `pytest -q` -> `8 passed`",
        "manual",
    )]);
}

#[test]
fn headings_combine_in_other_languages_and_in_lists() {
    assert_briefs(&[
        ("## Prüfung und Abnahme\n\n- `make test-a`", "make test-a"),
        (
            "## Done when\n\n- It works\n\n## Tests manuels (vérification)\n\n- `./a x`",
            "manual",
        ),
        ("**Готово, когда:**\n\n- `make test-a`", "make test-a"),
    ]);
}

#[test]
fn reports_references_and_designs_are_not_criteria() {
    for text in [
        "## Where things stand\n\n- `make test-a` passed\n- `make test-b` was green",
        "## Current practical status\n\n- `make test-a` passes\n- `make test-b` passes",
        "## The bug\n\n- `make test-a` fails\n- `./a x` exits 1",
        "## The bug\n\n`make test-a` passes on Linux only.",
        "## Commands\n\n```sh\nnpm run dev\nnpm test\nnpm run lint\n```",
        "## Validation of names\n\n- `./app check-name x` rejects capitals",
        "## Actual behaviour\n\n- `make test-a` exits 0\n- `./a x` prints `1`",
        "## Background\n\n- `make test-a` passes on main",
        "## Do not run\n\n- `make test-a`\n- `npm test`",
        "## Optional extras\n\n- `make test-a`\n- `npm test`",
        "## Step 2: Verify that it fails\n\n```sh\nmake test-a\n```",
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
            "| Key | Value |\n|-|-|\n| Build | `make x` |\n| Done when | `make test-a` passes |",
            "make test-a",
        ),
        (
            "---\nexit_condition: \"`make test-a` passes\"\n---\n# Plan",
            "make test-a",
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
            "---\nacceptance_criteria:\n  - `make test-a` passes\n  - It loads\n# Later\n---\n# Plan",
            "make test-a / manual",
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
            "---\nexit_condition: `make test-a` passes\n---\n# Plan",
            "make test-a",
        ),
        (
            "---\ntest_command: make test-a\n---\n## Testing\n- `make test-a`\n## Done when\n- `make test-b`",
            "make test-a / make test-b",
        ),
        (
            "---\ntest_command: make test-a\n---\n## Done when\n- `make test-a` passes in `web/`",
            "manual / make test-a @web !",
        ),
        (
            "---\ntest_command: make test-a\n---\n## Done when\n- `make test-a` passes",
            "make test-a",
        ),
        (
            "---\nverification:\n  - npm test\n  - status: open\n---\n# Plan",
            "npm test",
        ),
        (
            "---\ntest_commands:\n  unit: npm test\n  lint: make lint\n---\n# Plan",
            "npm test / make lint",
        ),
    ]);
}
