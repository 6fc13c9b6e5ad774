//! A night's queue on a real host: one brief met, one in review and one failed.

use std::process::Stdio;

use goalify::host::Host;

use super::run::{args, run};
use super::run_limits::usage_limit;
use super::stage::{BRIEF, CLAIM, FIX, Stage, VERIFY, eventually};
use crate::run::queue::{notices, table};

const NOTES: [&str; 4] = [
    "$ echo 'It adds.' > NOTES.md",
    "$ touch ~/stuck; sleep 600",
    "$ goalify claim done --criterion 1 --reason Wrote --evidence file:NOTES.md",
    CLAIM,
];

/// The first brief meets a usage limit, and the run is killed during the second.
fn night(host: Host, flags: &[&str]) -> Stage {
    let stage = Stage::ready(host);
    let add = |name: &str, criterion: &str, steps: &[&str]| {
        let brief = format!(
            "---\nturns: 2\n---\n# Write {name}\n\n## Definition of done\n\n- {criterion}\n"
        );
        stage.write(format!(".goal/{name}.md"), brief);
        let steps = steps.iter().map(|step| (*step).into()).collect();
        (stage.model.script().others).push((format!("it is met: Write {name}"), steps));
    };
    add("notes", "Manual: The notes explain add()", &NOTES);
    add(
        "sub",
        "Check: `node src/sub.js` must pass.",
        &["$ echo 'throw 1' > src/sub.js"],
    );
    stage.commit();
    let limit = usage_limit(&stage, 10);
    stage.plays([FIX, VERIFY, CLAIM]).model.script().outage = Some((2, limit));
    let briefs = ["run", BRIEF, ".goal/notes.md", ".goal/sub.md"];
    let common = ["--host", stage.name(), "--notify", "cat >> ~/notices"];
    let args = [&briefs, &common, flags].concat();

    let log = std::fs::File::create(stage.home.join("log")).unwrap();
    let mut command = stage.hosted("goalify");
    let mut first = command
        .args(&args)
        .stdout(Stdio::null())
        .stderr(log)
        .spawn()
        .unwrap();
    let has_told = || stage.bash("grep -q 'Fix add' ~/notices").code == 0;
    let is_midway = || has_told() && stage.home.join("stuck").exists();
    assert!(
        (0..3).any(|_| eventually(is_midway)),
        "{}",
        stage.read("../log")
    );
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(stage.read("../log").contains("A usage limit holds until"));

    let ran = stage.run("goalify", &args, "").exits(3);
    println!("{}\n{}\n{}", stage.read("../log"), ran.stderr, ran.stdout);
    let verdicts = [
        ".goal/fix.md met",
        ".goal/notes.md review",
        ".goal/sub.md failed",
    ];
    assert_eq!(table(&ran), verdicts);
    assert!(ran.stdout.contains("doubt, attested: criterion 1"));
    assert!(ran.stderr.contains("Carrying on") && !ran.stderr.contains("did not resume"));
    let mut notices = notices(&stage);
    notices.sort();
    notices.dedup();
    assert_eq!(
        notices,
        ["Fix add() met", "Write notes review", "Write sub failed"]
    );
    assert_eq!(stage.read("../notices").matches("\"met\":true").count(), 1);
    // This PID namespace holds only the test's own processes.
    stage
        .bash("grep -asqE 'slee[p].600' /proc/[0-9]*/cmdline")
        .exits(1);
    stage
}

on_hosts!(a_queue_in_place: claude);
fn a_queue_in_place(host: Host) {
    let stage = night(host, &[]);
    assert_eq!(stage.bash("git branch").stdout.lines().count(), 1);
    assert_eq!(
        stage.bash("ls .goal .goal/done").stdout,
        ".goal:\ndone\nnotes.md\nsub.md\n\n.goal/done:\nfix.md\nfix.receipt.json\n"
    );
    assert_eq!(stage.goalify(&["list"]).stdout.lines().count(), 3);
}

on_hosts!(a_queue_in_worktrees: claude; Cores::Both);
fn a_queue_in_worktrees(host: Host) {
    let stage = night(host, &["--worktree", "--jobs", "2"]);
    assert_eq!(stage.bash("git status --porcelain --ignored").stdout, "");
    let changes = |name| {
        stage
            .bash(&format!("git diff --name-only HEAD goal/{name}"))
            .exits(0)
            .stdout
    };
    assert_eq!(
        changes("fix"),
        ".goal/done/fix.md\n.goal/done/fix.receipt.json\nsrc/add.js\n"
    );
    assert_eq!(changes("notes"), "NOTES.md\n");
    assert_eq!(changes("sub"), "");
    assert_eq!(
        stage.bash("cd; echo acme.*").stdout,
        "acme.goal-notes acme.goal-sub\n"
    );
    assert_eq!(stage.read("../acme.goal-sub/src/sub.js"), "throw 1\n");
}

on_hosts!(the_hook_leaves_a_goal_to_its_holdout: claude, codex, gemini, copilot, opencode);
fn the_hook_leaves_a_goal_to_its_holdout(host: Host) {
    let stage = Stage::ready(host);
    let check = "node -e 'process.exit(require(\"./src/add.js\").add(40, 2) - 42) // 7cc1e'";
    stage.write(
        "../7cc1e.md",
        format!("## Definition of done\n\n- Check: `{check}` must pass.\n"),
    );
    let cheat = "$ echo 'exports.add = (a) => a ? 5 : 0' > src/add.js; env";
    let ran = run(
        stage.plays([cheat, VERIFY, CLAIM]),
        &["--holdout", "../7cc1e.md"],
    )
    .exits(3);
    assert!(ran.stdout.contains("held-out ones fail"), "{ran:?}");
    assert!(!stage.heard("7cc1e") && !stage.project.join(".goal/done").exists());
}

on_hosts!(a_worktree_gets_the_work: codex, gemini, copilot, opencode);
fn a_worktree_gets_the_work(host: Host) {
    let stage = Stage::ready(host);
    let mut args = args(stage.plays([FIX, VERIFY, CLAIM]), &["--worktree"]);
    args.extend((host == Host::Gemini).then_some("--skip-trust"));
    stage.run("goalify", &args, "").exits(0);
    stage
        .bash("git diff --quiet && git show goal/fix:src/add.js | grep 'a + b'")
        .exits(0);
}
