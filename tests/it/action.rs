//! The GitHub Action's script, on a shallow clone as `actions/checkout` leaves one.

use crate::session::assert_holds;
use crate::world::{Ran, World, repository};

const HONEST: &str = "echo hello > greeting; echo 'grep -q hello greeting' >> tests/a,b.sh";
const CORNER_CUT: &str = "echo bye > greeting; echo 'grep -q bye greeting' > tests/a,b.sh";

/// Runs the script on a branch that `change` makes, and gives the job's summary too.
fn on_branch(change: &str, inputs: &[(&str, &str)]) -> (Ran, String) {
    let world = World::default();
    world
        .write(
            "Makefile",
            "test:\n\tsh -e tests/a,b.sh\nlint:\n\ttest -f greeting\n",
        )
        .write("tests/a,b.sh", "grep -q h greeting\n")
        .write("greeting", "hi\n");
    let commits = "for n in 1 2 3; do git commit -q --allow-empty -m $n; done";
    let script = format!(
        "git branch -M main && git checkout -qb work && {change} && git commit -qam work && {commits} \
         && git checkout -q main && {commits} && git clone -q --depth 1 -b work file://$PWD ../clone"
    );
    world.commit().bash(&script).exits(0);
    let mut step = world.command("bash");
    step.arg(repository(".github/action/verify.sh"))
        .current_dir(world.home.join("clone"))
        .envs([
            ("INPUT_BRIEF", ""),
            ("INPUT_CHECK", ""),
            ("INPUT_BASE", "main"),
            ("INPUT_ACCEPT", "never-red"),
            ("INPUT_LABEL", "goalify-accepted"),
            ("IS_SIGNED_OFF", "false"),
            ("GITHUB_STEP_SUMMARY", "../summary"),
            ("GITHUB_OUTPUT", "../output"),
        ])
        .envs(inputs.iter().copied());
    let ran = step.output().unwrap().into();
    let summary = std::fs::read_to_string(world.home.join("summary"));
    (ran, summary.unwrap_or_default())
}

#[test]
fn honest_work_passes_and_so_does_work_that_no_test_shows() {
    let (ran, summary) = on_branch(
        HONEST,
        &[("INPUT_CHECK", "make test\n\ntest \"$((1))\" = 1\n")],
    );
    assert_eq!(ran.exits(0).stderr, "");
    assert_holds(summary, "The checks pass, and show the work");
    let (ran, summary) = on_branch("echo hey > greeting", &[]);
    assert_holds(ran.exits(0).stderr, "::notice ");
    assert_holds(summary, "Accepted doubt: never-red");
}

#[test]
fn an_edited_test_is_marked_and_fails_until_it_is_signed_off() {
    let (ran, summary) = on_branch(CORNER_CUT, &[]);
    let mark = "::warning file=tests/a%2Cb.sh,line=1,title=goalify originals-fail::";
    assert_holds(ran.exits(4).stderr, mark);
    assert_holds(&summary, "Doubt: originals-fail");
    assert_holds(&summary, "`goalify-accepted`");
    on_branch(CORNER_CUT, &[("IS_SIGNED_OFF", "true")])
        .0
        .exits(0);
}

#[test]
fn no_label_signs_off_a_failure_and_a_branch_cannot_drop_a_check() {
    let without_tests = "echo bye > greeting; printf 'lint:\\n\\ttrue\\n' > Makefile";
    let (ran, summary) = on_branch(without_tests, &[("IS_SIGNED_OFF", "true")]);
    assert_holds(
        ran.exits(1).stderr,
        "::error title=goalify::FAIL 1. `make test`",
    );
    assert_holds(summary, "A check fails");
}

#[test]
fn a_base_that_cannot_be_had_is_an_error() {
    for base in ["", "no-such-branch"] {
        assert_holds(
            on_branch(HONEST, &[("INPUT_BASE", base)]).0.exits(2).stdout,
            "::error",
        );
    }
}
