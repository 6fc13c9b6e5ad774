//! `goal.json` under kills, races, damage and a disk that takes no writes.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::session::{BRIEF, FIX, Session, VERIFY, assert_holds};
use crate::world::Ran;

fn spawn(session: &Session, program: &str, args: &[&str], input: &str) -> Child {
    let mut command = session.world.command(program);
    let child = command
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn();
    let mut child = child.unwrap();
    // A control reads no input, and may be gone already.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child
}

#[test]
fn it_loads_after_a_thousand_kills_at_random_moments() {
    let session = Session::with_goal(BRIEF);
    let store = goalify::goal::Home(session.world.home.join(".goalify")).store(&session.id);
    let write = |number: u32| {
        spawn(
            &session,
            "goalify",
            &["goal", "--allow", &format!("{number}/**")],
            "",
        )
    };
    let began = Instant::now();
    write(0).wait().unwrap();
    let (mut reach, mut saved, mut seed) = (began.elapsed(), 1, 1_u32);
    let mut outcomes = [0, 0];
    for number in 1..=1000 {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let mut child = write(number);
        std::thread::sleep(reach.mul_f64(0.5 + f64::from(seed >> 16) / 65536.0));
        child.kill().unwrap();
        child.wait().unwrap();
        let now = store.load().unwrap().unwrap().allowed.len();
        assert!(now == saved || now == saved + 1);
        // The kills are steered to the moment of the write, however fast this machine is.
        reach = reach.mul_f64(if now == saved { 1.05 } else { 0.95 });
        outcomes[now - saved] += 1;
        saved = now;
    }
    assert!(outcomes.iter().all(|count| *count > 100), "{outcomes:?}");
}

#[test]
fn no_update_is_lost_when_32_hooks_and_controls_race() {
    let session = Session::with_goal(&format!("---\nturns: 99\n---\n{BRIEF}"));
    let racers = (0..32).map(|number| {
        if number % 2 == 0 {
            return spawn(
                &session,
                "goalify",
                &["goal", "--allow", &format!("{number}/**")],
                "",
            );
        }
        session.call("Read", json!({}));
        spawn(
            &session,
            "goal-hook",
            &["--host", "claude"],
            &session.payload("Stop", json!({})),
        )
    });
    let outputs = racers
        .collect::<Vec<_>>()
        .into_iter()
        .map(|racer| Ran::from(racer.wait_with_output().unwrap()));
    // A stop is answered exactly when it is counted. After a stall, the rest are neither.
    let answered = outputs.filter(|ran| ran.stdout.starts_with('{')).count();
    let status = session.status();
    assert!(
        answered >= 3 && status["turns_used"] == answered,
        "{answered}: {status}"
    );
    assert_eq!(status["allowed"].as_array().unwrap().len(), 16);
}

#[test]
fn a_disk_that_takes_no_write_gives_a_message_and_no_met() {
    let session = Session::with_goal(BRIEF);
    session.run(FIX);
    session.run(VERIFY);
    let full = "trap '' XFSZ; ulimit -f 0; exec goal-hook --host claude";
    let mut hook = assert_cmd::Command::from_std(session.world.command("bash"));
    let output = hook
        .args(["-c", full])
        .write_stdin(session.payload("Stop", json!({})))
        .output();
    let answer = Ran::from(output.unwrap()).exits(0).json();
    assert_holds(&answer["systemMessage"], "NOT met: cannot save the goal");
    assert!(answer["decision"].is_null() && session.world.project.join(".goal/fix.md").exists());
    assert_eq!(session.status()["state"], "active");
    session.ends("complete");
}

#[test]
fn a_damaged_file_is_set_aside_and_a_newer_one_is_left_alone() {
    let session = Session::with_goal(BRIEF);
    let newer = r#"{"version": 99, "state": "new"}"#;
    session.world.write(session.goal_file(), newer);
    assert_holds(&session.stop()["systemMessage"], "upgrade goalify");
    assert_holds(
        &session.prompt("goalify goal .goal/fix.md")["reason"],
        "upgrade goalify",
    );
    assert_eq!(session.world.read(session.goal_file()), newer);

    session
        .world
        .write(session.goal_file(), "{\"version\": 1, \"sta");
    assert_holds(&session.stop()["systemMessage"], "goal.json.corrupt");
    assert_holds(
        session
            .world
            .read(session.goal_file().with_extension("json.corrupt")),
        "\"sta",
    );
    assert_eq!(session.stop(), Value::Null);
}

#[test]
fn it_is_private_to_the_user() {
    let session = Session::with_goal(BRIEF);
    for entry in walkdir::WalkDir::new(session.world.home.join(".goalify")) {
        let entry = entry.unwrap();
        let found = entry.metadata().unwrap();
        assert!(
            found.permissions().mode() & 0o077 == 0 || (found.is_file() && found.len() == 0),
            "{entry:?}"
        );
    }
}
