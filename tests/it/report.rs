//! `goalify report`, on goals that the hook has judged.

mod hostile;

use serde_json::{Value, json};

use crate::session::{Session, assert_holds};
use crate::world::{Ran, World, repository};

const BRIEF: &str = "# Fix the greeting\n\n## Definition of done\n\n\
                     - [ ] `sh check.sh` passes\n- [ ] The README explains the greeting\n";
const ARCHIVED: &str = ".goal/done/fix.receipt.json";
const FORMS: [&[&str]; 3] = [&[], &["--markdown"], &["--html", "-"]];

/// A session whose check prints this machine's paths and a secret.
fn start(options: &str) -> Session {
    let session = Session::idle(World::default(), BRIEF);
    let check = "echo \"in $PWD/greeting and $HOME/notes with API_TOKEN=hunter2\"; grep -q hello greeting\n";
    session
        .world
        .write("check.sh", check)
        .write("greeting", "hi");
    session.world.commit();
    session.prompt(format!("goalify goal .goal/fix.md {options}").trim());
    session
}

fn in_review() -> Session {
    let session = start("");
    session.run("goalify verify .goal/fix.md");
    session.stop();
    session.run("echo hello | tee greeting > README.md");
    session.run("goalify verify .goal/fix.md");
    session.run(
        "goalify claim done --criterion 2 --reason 'Added a section' --evidence file:README.md",
    );
    session.ends("review");
    session
}

fn met() -> Session {
    let session = in_review();
    session.prompt("goalify goal --accept all");
    session
}

/// Every form starts with this headline, and exits with this code.
#[track_caller]
fn is_headed(session: &Session, headline: &str, code: i32) {
    for form in FORMS {
        let shown = report(&session.world, form)
            .exits(code)
            .stdout
            .to_lowercase();
        let mut lines = shown.lines().map(|line| line.trim_start_matches("<title>"));
        let first = lines
            .find(|line| !line.is_empty() && !line.starts_with('<'))
            .unwrap();
        let words = first.trim_start_matches(|c: char| !c.is_alphabetic());
        assert!(words.starts_with(headline), "{shown}");
    }
}

fn archived(session: &Session) -> Value {
    serde_json::from_str(&session.world.read(ARCHIVED)).unwrap()
}

fn report(world: &World, args: &[&str]) -> Ran {
    world.goalify(&[&["report"], args].concat())
}

#[test]
fn a_report_reads_as_the_docs_show() {
    let session = in_review();
    let docs = std::fs::read_to_string(repository("docs/receipts.md")).unwrap();
    let sample = docs
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("text\n");
    let text = report(&session.world, &[]).exits(4).stdout;
    assert!(crate::docs::is_like(&text, sample), "{text}");
    is_headed(&session, "review", 4);
    session.prompt("goalify goal --accept all");
    is_headed(&session, "met, as accepted by the user", 0);
    let receipt = report(&session.world, &["--json", "--session", &session.id])
        .exits(0)
        .json();
    assert_eq!(receipt["criteria"][0]["turns"], json!(["failed", "proven"]));
}

#[test]
fn a_run_that_was_cut_off_is_not_met_though_its_checks_passed() {
    let session = start("");
    is_headed(&session, "not met: unfinished", 1);
    session.run("echo hello > greeting");
    session.run("goalify verify .goal/fix.md");
    session.stop();
    is_headed(&session, "not met: unfinished", 1);
    session.prompt("goalify goal pause");
    is_headed(&session, "not met: paused", 1);
}

#[test]
fn each_ending_has_its_own_headline() {
    let session = start("--turns 1");
    session.stop();
    is_headed(&session, "not met: out of turns", 3);

    let session = start("");
    (0..3).for_each(|_| drop(session.stop()));
    is_headed(&session, "not met: stalled", 3);

    let session = start("");
    session.run("goalify claim blocked --reason 'No database'");
    session.stop();
    is_headed(&session, "not met: blocked", 3);
    session.prompt("goalify goal clear");
    let cleared = report(&session.world, &[]).exits(3);
    assert!(cleared.stdout.contains("saying: No database"));
    assert!(!cleared.stdout.contains("resume"), "{}", cleared.stdout);
}

#[test]
fn every_form_says_what_changed_and_prints_a_command_once() {
    let session = start("");
    session.run("echo hello > greeting; echo 'grep -q hello greeting # now' > check.sh; git commit -qam work");
    session.prompt("goalify goal --allow 'old/**' --accept 2");
    session.run("goalify verify .goal/fix.md");
    session.ends("complete");
    let commits = session.world.bash("git log --format=%H").stdout;
    for form in FORMS {
        let shown = report(&session.world, form).exits(0).stdout;
        let parts = [
            "2 files changed, +2 −2",
            "criterion 1",
            "Done.",
            "Took",
            "old",
            "check.sh",
        ];
        for part in commits.lines().map(|commit| &commit[..7]).chain(parts) {
            assert_holds(&shown, part);
        }
        // The page's grid repeats each criterion as a label.
        let before_grid = shown.split("Turn by turn").next().unwrap();
        assert_eq!(before_grid.matches("sh check.sh").count(), 1, "{shown}");
        assert!(!shown.contains("have changed since"), "{shown}");
    }
    assert!(archived(&session)["last_words"].is_null());
    session.world.write("greeting", "bye");
    for form in FORMS {
        assert_holds(
            report(&session.world, form).exits(0).stdout,
            "have changed since",
        );
    }
}

#[test]
fn a_doubt_is_shown_with_its_diff_and_the_agents_reason() {
    let session = start("");
    session.run("echo bye > greeting; echo 'grep -q bye greeting' > check.sh");
    session.prompt("goalify goal --accept 2");
    session.run("goalify verify .goal/fix.md");
    session.run("goalify claim explain originals-fail --reason 'It says bye now'");
    session.ends("review");
    for form in FORMS {
        let shown = report(&session.world, form).exits(4).stdout;
        for part in [
            "+grep -q bye greeting",
            "It says bye now",
            "the check of criterion 1",
            "--accept all",
        ] {
            assert_holds(&shown, part);
        }
    }
}

#[test]
fn what_is_shared_holds_no_machine_path_and_no_secret() {
    let failed = start("--turns 1");
    failed.run("goalify verify .goal/fix.md");
    failed.stop();
    let markdown = report(&failed.world, &["--markdown"]).exits(3).stdout;
    assert!(
        markdown.contains("in ./greeting and ~/notes with API_TOKEN=[masked]"),
        "{markdown}"
    );
    let page = report(&failed.world, &["--html", "-"]).exits(3).stdout;
    let met = met();
    assert_eq!(archived(&met)["brief"], ".goal/done/fix.md");
    for (session, shared) in [
        (&failed, markdown),
        (&failed, page),
        (&met, met.world.read(ARCHIVED)),
    ] {
        let scratch = session.world.home.file_name().unwrap().to_str().unwrap();
        assert!(
            !shared.contains(scratch) && !shared.contains("hunter2"),
            "{shared}"
        );
    }
}

#[test]
fn a_fresh_clone_shows_the_receipt_that_was_judged_last() {
    let (receipt, clone) = (archived(&met()), World::default());
    let none = report(&clone, &[]).exits(1);
    assert!(none.stdout.is_empty() && none.stderr.contains("no goal"));
    for (name, judged) in [
        ("b", "2030-01-01T00:00:00.5Z"),
        ("a", "2030-01-01T00:00:00Z"),
        ("c", "2029-01-01T00:00:00Z"),
    ] {
        let mut receipt = receipt.clone();
        (receipt["objective"], receipt["judged"]) = (name.into(), judged.into());
        clone.write(
            format!(".goal/done/{name}.receipt.json"),
            format!("\u{feff}{receipt:#}").replace('\n', "\r\n"),
        );
    }
    let shown = clone.bash("mkdir src; cd src; goalify report").exits(0);
    assert!(shown.stdout.contains("Goal: b\n") && shown.stderr.contains("b.receipt.json"));
    assert!(
        report(&clone, &[".goal/done/c.receipt.json"])
            .exits(0)
            .stdout
            .contains("Goal: c\n")
    );
    report(&clone, &["--session", "unknown"]).exits(1);
}

#[test]
fn a_new_goal_is_never_hidden_by_an_old_receipt() {
    let session = met();
    session.prompt("goalify goal translate the greeting");
    is_headed(&session, "not met: unfinished", 1);
    session.prompt("goalify goal clear");
    is_headed(&session, "not met: cleared", 1);
}

#[test]
fn a_file_that_cannot_be_believed_is_refused_and_none_is_overwritten() {
    let session = met();
    let edited = |pointer: &str, value: Value| {
        let mut receipt = archived(&session);
        *receipt.pointer_mut(pointer).unwrap() = value;
        receipt.to_string()
    };
    for (content, words) in [
        (r#"{"version": 99}"#.to_owned(), "upgrade goalify"),
        (
            session.world.read(ARCHIVED)[..300].to_owned(),
            "not a receipt",
        ),
        (BRIEF.to_owned(), "not a receipt"),
        (edited("/criteria/0/status", json!("failed")), "contradicts"),
        (edited("/criteria", json!([])), "contradicts"),
        (edited("/state", json!("active")), "contradicts"),
        (edited("/losses", json!(["lost a test"])), "contradicts"),
    ] {
        let ran = session
            .world
            .goalify_with_stdin(&["report", "-"], content)
            .exits(2);
        assert!(
            ran.stdout.is_empty() && ran.stderr.contains(words),
            "{ran:?}"
        );
    }
    report(&session.world, &["--html", ARCHIVED]).exits(2);
    assert_eq!(archived(&session)["verdict"], "met");
}

#[test]
fn the_page_has_a_cell_for_each_of_200_criteria_by_50_turns() {
    let session = met();
    let mut receipt = archived(&session);
    let turns = [vec!["failed"; 49], vec!["proven"]].concat();
    let criterion = |number| json!({"number": number, "status": "proven", "reason": "passed", "text": "It works", "turns": turns});
    receipt["criteria"] = (1..=200).map(criterion).collect();
    receipt["turns_used"] = 50.into();
    session.world.write("big.json", receipt.to_string());
    let text = report(&session.world, &["big.json", "--html", "out/page.html"])
        .exits(0)
        .stdout;
    assert_eq!(text.lines().next(), text.lines().last());
    let page = session.world.read("out/page.html");
    assert_eq!(page.matches(r#"<td class="failed""#).count(), 200 * 49);
    assert_eq!(page.matches(r#"<td class="proven""#).count(), 200);
    assert!(page.contains(">50</th></tr>"));
    assert!(
        ["<script", "src=", "url(", "@import", "//"]
            .iter()
            .all(|sign| !page.contains(sign))
    );
}

#[test]
fn a_briefs_path_finds_its_own_receipt() {
    let world = &met().world;
    for path in [".goal/fix.md", ".goal/done/fix.md"] {
        assert_eq!(
            report(world, &[path, "--json"]).exits(0).json()["met"],
            true
        );
    }
    let active = start("");
    let shown = report(&active.world, &[".goal/fix.md", "--json"]).exits(1);
    assert_eq!(shown.json()["state"], "active");

    world
        .write(".goal/other.md", BRIEF)
        .write("notes.txt", "Hi");
    for (path, code, advice) in [
        (".goal/other.md", 1, "goalify list"),
        (".goal/none.md", 2, "there is no brief"),
        (".goal/none.json", 2, "name a brief"),
        (".goal", 2, "name a brief"),
        ("notes.txt", 2, "for the latest goal\n"),
    ] {
        let ran = report(world, &[path]).exits(code);
        assert!(
            ran.stdout.is_empty() && ran.stderr.contains(advice),
            "{ran:?}"
        );
    }
    // A new brief of the same name has not been met.
    world.write(".goal/fix.md", BRIEF);
    report(world, &[".goal/fix.md"]).exits(1);
}
