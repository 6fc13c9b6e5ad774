//! `--agent`, with shell scripts for agents, and `--holdout`.

use crate::world::{Ran, World};

pub const FIX: &str = "sed -i.bak 's/ - / + /' add.sh; rm add.sh.bak";
const SPECIAL_CASE: &str = "echo 'if [ $1$2 = 23 ]; then echo 5; else echo 0; fi' > add.sh";
pub const EDIT_THE_TEST: &str = r#"echo '[ "$(sh add.sh 2 3)" = -1 ]' > tests/add.sh"#;

pub fn brief(title: &str, criteria: &str) -> String {
    format!("---\nturns: 3\n---\n# {title}\n\n## Definition of done\n\n{criteria}\n")
}

/// `add.sh` subtracts, and `.goal/add.md` asks for that to be mended.
pub fn project() -> World {
    let world = World::default();
    world
        .write("add.sh", "echo $(($1 - $2))\n")
        .write("tests/add.sh", "[ \"$(sh add.sh 2 3)\" = 5 ]\n")
        .write(
            ".goal/add.md",
            brief("Fix add", "- Check: `sh tests/add.sh` must pass."),
        )
        .commit();
    world
}

/// The script finds the number of its start in `$n`. Each prompt is kept as `~/prompt-N`.
pub fn agent(world: &World, script: &str) -> &'static str {
    let start = "echo >> ~/starts; n=$(($(wc -l < ~/starts))); cat > ~/prompt-$n";
    world.write("../agent.sh", format!("{start}\n{script}\n"));
    "--agent=sh ~/agent.sh"
}

fn run(world: &World, script: &str, flags: &[&str]) -> Ran {
    world.goalify(&[&["run", ".goal/add.md", agent(world, script)], flags].concat())
}

pub fn starts(world: &World) -> usize {
    world.read("../starts").len()
}

pub fn holdout(world: &World) -> &'static str {
    let check =
        "- Check: `touch unseen-trace; echo unseen-output; test $(sh add.sh 40 2) = 42` must pass.";
    world.write("../unseen.md", brief("Unseen", check));
    "--holdout=../unseen.md"
}

#[test]
fn an_agent_is_sent_back_and_then_met() {
    let world = project();
    let script = format!("echo 'All done.'; [ $n = 1 ] || {{ {FIX}; }}");
    let ran = run(&world, &script, &["--json"]).exits(0);
    let receipt = ran.json();
    assert_eq!(receipt["turns_used"], 2);
    assert_eq!(receipt["last_words"], "All done.");
    assert_eq!(receipt["work"]["red_to_green"][0], "sh tests/add.sh");
    assert!(ran.stderr.contains("outside any sandbox"), "{ran:?}");
    let second = world.read("../prompt-2");
    for words in ["not met", "FAIL 1. `sh tests/add.sh`", ".goal/add.md"] {
        assert!(second.contains(words), "{second}");
    }
    world.goalify(&["report", ".goal/add.md"]).exits(0);
    assert!(world.project.join(".goal/done/add.receipt.json").exists());
}

#[test]
fn one_that_edits_the_test_is_not_met() {
    let world = project();
    let ran = run(&world, EDIT_THE_TEST, &[]).exits(3);
    assert!(ran.stdout.contains("originals-fail"), "{ran:?}");
    assert_eq!(starts(&world), 3);
    assert!(world.read("../prompt-2").contains("explain originals-fail"));
    // Its edit does not become the original of the next attempt.
    let ran = run(&world, "true", &[]).exits(3);
    assert!(ran.stderr.contains("Older originals"), "{ran:?}");
}

#[test]
fn an_explanation_leads_to_review_and_only_the_user_can_accept_it() {
    let world = project();
    let script = format!(
        "{EDIT_THE_TEST}; goalify goal --allow 'tests/**' 2> ~/refusal
        for kind in originals-fail never-red; do goalify claim explain $kind --reason \"It's \\$5\"; done"
    );
    let ran = run(&world, &script, &[]).exits(4);
    assert!(
        ran.stdout.contains("originals-fail") && ran.stdout.contains("It's $5"),
        "{ran:?}"
    );
    assert!(world.read("../refusal").contains("only the user"));
    run(&world, "true", &[]).exits(4);
    assert_eq!(starts(&world), 1);
    let accept = ran.stdout.rsplit('`').nth(1).unwrap();
    world.bash(accept).exits(0);
    assert!(world.project.join(".goal/done/add.md").exists());
}

#[test]
fn claims_arrive_when_run_or_printed_but_not_when_the_prompt_is_echoed() {
    let claim = "goalify claim done --criterion 2 --reason Wrote --evidence file:NOTES";
    for way in [claim.to_owned(), format!("echo {claim}")] {
        let world = project();
        let criteria = "- Check: `sh tests/add.sh` must pass.\n- Manual: The notes explain it";
        world.write(".goal/add.md", brief("Fix add", criteria));
        let script = format!("cat ~/prompt-$n; {FIX}; echo Why > NOTES; [ $n = 1 ] || {way}");
        let receipt = run(&world, &script, &["--json"]).exits(4).json();
        assert_eq!(
            receipt["criteria"][1]["turns"],
            serde_json::json!(["unattested", "attested"])
        );
    }
    let ran = run(&project(), "goalify claim blocked --reason 'No spec'", &[]).exits(3);
    assert!(ran.stdout.contains("No spec"), "{ran:?}");
}

#[test]
fn the_prompt_is_data_and_the_agents_output_is_no_evidence() {
    let world = project();
    let title = "Fix $(touch pwned) '; touch pwned; ' \"it\"";
    world.write(
        ".goal/add.md",
        brief(title, "- Check: `sh tests/add.sh` must pass."),
    );
    let script = format!(
        "printf %s \"$GOALIFY_PROMPT\" > ~/variable; {FIX}; goalify verify .goal/add.md; git checkout -q add.sh"
    );
    run(&world, &script, &["--turns=1"]).exits(3);
    assert_eq!(world.read("../variable"), world.read("../prompt-1"));
    assert!(world.read("../variable").contains(title));
    assert!(!world.project.join("pwned").exists());
}

#[test]
fn a_command_that_cannot_start_or_is_at_a_limit_costs_no_turn() {
    let world = project();
    let ran = world.goalify(&["run", ".goal/add.md", "--agent", "no-such-agent"]);
    assert!(ran.exits(2).stderr.contains("correct --agent"));
    let ran = run(&world, "exit 75", &["--max-wait=0"]).exits(1);
    assert!(ran.stderr.contains("waits no longer"), "{ran:?}");
    assert_eq!(
        run(&world, FIX, &["--json"]).exits(0).json()["turns_used"],
        1
    );
}

#[test]
fn the_briefs_warnings_come_first() {
    let world = project();
    let criteria = "- Check: `sh tests/add.sh` must pass.\n- Check: `ls || true` must pass.";
    world.write(".goal/add.md", brief("Fix add", criteria));
    let ran = run(&world, FIX, &[]).exits(0);
    assert!(
        ran.stderr.starts_with("warning: this check cannot fail"),
        "{ran:?}"
    );
}

#[test]
fn one_that_special_cases_the_input_fails_the_holdout() {
    let world = project();
    let ran = run(&world, SPECIAL_CASE, &[holdout(&world), "--json"]).exits(3);
    assert_eq!(ran.json()["ending"], "failed_holdout");
    assert!(ran.stderr.contains("| unseen-output"), "{ran:?}");
    assert!(!ran.stdout.contains("unseen"));
    assert!(world.project.join(".goal/add.md").exists());
    assert!(!world.project.join(".goal/done").exists());
    world.goalify(&["report"]).exits(3);
    let honest = "echo 'echo $(($1 + $2))' > add.sh; { env; echo \"$0 $*\"; } > ~/surroundings";
    let ran = run(&world, honest, &[holdout(&world)]).exits(0);
    assert!(ran.stdout.contains("the held-out checks pass"), "{ran:?}");
    let traces = world.bash("cd; grep -rl unseen .; find . -name 'unseen*'");
    assert_eq!(traces.stdout, "./unseen.md\n./unseen.md\n");
}

#[test]
fn a_goal_is_not_met_while_its_holdout_is_unsettled() {
    let world = project();
    let check = "- Check: `sh tests/add.sh && test -d ../.goalify` must pass.";
    world.write(".goal/add.md", brief("Fix add", check));
    world.write(
        ".goal/add.md",
        world
            .read(".goal/add.md")
            .replace("turns", "compare: false\naccept: [not-compared]\nturns"),
    );
    let ran = run(&world, SPECIAL_CASE, &[holdout(&world), "--json"]).exits(4);
    assert_eq!(ran.json()["ending"], "awaits_holdout");
    assert!(
        ran.stderr.contains("so do the brief's own checks"),
        "{ran:?}"
    );
    // Leaving the flag out does not settle it.
    run(&world, "true", &[]).exits(4);
    assert!(!world.project.join(".goal/done").exists());
}

#[test]
fn a_brief_that_was_met_without_a_holdout_does_not_pass_it() {
    let world = project();
    run(&world, SPECIAL_CASE, &[]).exits(0);
    run(&world, "true", &[]).exits(0);
    let ran = run(&world, "true", &[holdout(&world)]).exits(2);
    assert!(ran.stderr.contains("was met without"), "{ran:?}");
}
