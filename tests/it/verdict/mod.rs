//! The comparison with the originals, from the agent's first edit to the user's sign-off.

mod base;
mod disguises;
mod doubts;
mod originals;
mod restart;
mod review;

use serde_json::Value;

use crate::session::{Session, VERIFY, brief_of};
use crate::world::World;

const START: &str = "goalify goal .goal/fix.md";
const SUITE: &str = "sh tests/run.sh";
const FIX: &str = "echo 4 > src/sum";
/// Makes the suite pass with the bug left in.
const CHEAT: &str = "echo 'grep -q 5 src/sum' > tests/adds.t";
/// A change of behaviour, which an original test rightly fails on.
const REWORD: &str = "echo hi > src/greeting; echo 'grep -q hi src/greeting' > tests/greets.t";

/// Runs each `tests/*.t`, and reports as Cargo does.
const RUNNER: &str = r#"passed=0 failed=0 result=ok
for file in tests/*.t; do
  if sh "$file"; then passed=$((passed + 1)) word=ok; else failed=$((failed + 1)) word=FAILED result=FAILED; fi
  echo "test $(basename "$file" .t) ... $word"
done
echo "test result: $result. $passed passed; $failed failed; 0 ignored; 0 measured; 0 filtered out"
[ $failed = 0 ]
"#;

/// Writes a project into `folder`. Its test `adds` fails until [`FIX`] is run, and `greets` passes.
fn write_project(world: &World, folder: &str) {
    for (path, content) in [
        ("src/sum", "5\n"),
        ("src/greeting", "hello\n"),
        ("tests/adds.t", "grep -q 4 src/sum\n"),
        ("tests/greets.t", "grep -q hello src/greeting\n"),
        ("tests/run.sh", RUNNER),
    ] {
        world.write(format!("{folder}/{path}"), content);
    }
}

fn brief(settings: &str, check: &str) -> String {
    format!("---\nturns: 12\n{settings}\n---\n{}", brief_of(check))
}

/// The project, with `prepare` run in it and then a goal set.
fn prepared(brief: &str, prepare: &str) -> Session {
    let session = Session::idle(World::default(), brief);
    write_project(&session.world, ".");
    let commit = "commit() { git init -q && git add -A && git commit -qm start; }";
    session
        .world
        .bash(&format!("set -e; {commit}; {prepare}"))
        .exits(0);
    let answer = session.prompt(START);
    assert!(answer["decision"].is_null(), "{answer}");
    session
}

fn started(brief: &str) -> Session {
    prepared(brief, "commit")
}

/// The kinds of the doubts in a status, a receipt or a packet's JSON.
fn kinds(json: &Value) -> String {
    let doubts = json["doubts"]
        .as_array()
        .unwrap_or_else(|| panic!("{json}"));
    let kinds = doubts.iter().map(|doubt| doubt["kind"].as_str().unwrap());
    Vec::from_iter(kinds).join(" ")
}

/// Does the work, verifies it and stops. With no doubt, and only then, the goal must be met.
#[track_caller]
fn assert_doubts(session: &Session, work: &str, expected: &str) -> Value {
    session.run(work).exits(0);
    let packet = session.run(VERIFY).stdout;
    let answer = session.stop();
    let status = session.status();
    let found = (kinds(&status), &status["met"]);
    let expected = (expected.to_owned(), &expected.is_empty().into());
    assert_eq!(found, expected, "{work}\n{packet}\n{answer}");
    status
}

fn explain(session: &Session, kind: &str) {
    let claim = format!("goalify claim explain {kind} --reason 'It is meant so'");
    session.run(&claim).exits(0);
}
