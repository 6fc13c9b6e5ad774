//! `goalify report`, on goals that the hook has judged.

mod hostile;

use serde_json::{Value, json};

use crate::world::{Ran, World, repository};

const BRIEF: &str = "# Fix the greeting\n\n## Definition of done\n\n\
                     - [ ] `sh check.sh` passes\n- [ ] The README explains the greeting\n";
const ARCHIVED: &str = ".goal/done/fix.receipt.json";
const FORMS: [&[&str]; 3] = [&[], &["--markdown"], &["--html", "-"]];

/// A session whose commands really run, and are written down as Claude Code would.
struct Session {
    world: World,
    transcript: String,
}

impl Session {
    fn start(options: &str) -> Self {
        let world = World::default();
        let check = "echo \"in $PWD/greeting and $HOME/notes with API_TOKEN=hunter2\"; grep -q hello greeting\n";
        world.write(".goal/fix.md", BRIEF).write("check.sh", check);
        world.write("greeting", "hi").write("../session.jsonl", "");
        world.commit();
        let transcript = String::new();
        let session = Self { world, transcript };
        session.say(&format!("goalify goal .goal/fix.md {options}"));
        session
    }

    fn met() -> Self {
        let mut session = Self::start("");
        session.run("goalify verify .goal/fix.md").stop();
        session.run("echo hello | tee greeting > README.md");
        session.run("goalify verify .goal/fix.md");
        session.run(
            "goalify claim done --criterion 2 --reason 'Added a section' --evidence file:README.md",
        );
        session.stop();
        session
    }

    fn send(&self, name: &str, prompt: &str) {
        let event = json!({"hook_event_name": name, "prompt": prompt, "session_id": "s1",
            "cwd": self.world.project, "transcript_path": self.world.home.join("session.jsonl")});
        self.world
            .pipe("goal-hook", &["--host", "claude"], event.to_string())
            .exits(0);
    }

    fn say(&self, prompt: &str) {
        self.send("UserPromptSubmit", prompt.trim());
    }

    fn stop(&self) {
        self.send("Stop", "");
    }

    fn run(&mut self, command: &str) -> &Self {
        let id = format!("call{}", self.transcript.len());
        self.record(
            "assistant",
            json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}),
        );
        let Ran { code, stdout, .. } = self.world.bash(command);
        let content = match code {
            0 => stdout,
            _ => format!("Exit code {code}\n{stdout}"),
        };
        self.record("user", json!({"type": "tool_result", "tool_use_id": id, "content": content, "is_error": code != 0}));
        self
    }

    fn record(&mut self, role: &str, block: Value) {
        let record = json!({"type": role, "cwd": self.world.project, "sessionId": "s1",
            "timestamp": goalify::moment::Moment::now().to_string(), "message": {"role": role, "content": [block]}});
        self.transcript += &format!("{record}\n");
        self.world.write("../session.jsonl", &self.transcript);
    }

    /// Every form starts with this headline, and exits with this code.
    #[track_caller]
    fn is_headed(&self, headline: &str, code: i32) {
        for form in FORMS {
            let shown = report(&self.world, form).exits(code).stdout.to_lowercase();
            let mut lines = shown.lines().map(|line| line.trim_start_matches("<title>"));
            let first = lines
                .find(|line| !line.is_empty() && !line.starts_with('<'))
                .unwrap();
            let words = first.trim_start_matches(|c: char| !c.is_alphabetic());
            assert!(words.starts_with(headline), "{shown}");
        }
    }

    fn archived(&self) -> Value {
        serde_json::from_str(&self.world.read(ARCHIVED)).unwrap()
    }
}

fn report(world: &World, args: &[&str]) -> Ran {
    world.goalify(&[&["report"], args].concat())
}

#[test]
fn a_goal_that_is_met_reads_as_the_docs_show() {
    let session = Session::met();
    let docs = std::fs::read_to_string(repository("docs/receipts.md")).unwrap();
    let sample = docs
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("text\n");
    let text = report(&session.world, &[]).exits(0).stdout;
    assert!(text.starts_with(sample), "{text}");
    session.is_headed("met, partly on the agent", 0);
    let receipt = report(&session.world, &["--json", "--session", "s1"])
        .exits(0)
        .json();
    assert_eq!(receipt["criteria"][0]["turns"], json!(["failed", "proven"]));
}

#[test]
fn a_run_that_was_cut_off_is_not_met_though_its_checks_passed() {
    let mut session = Session::start("");
    session.is_headed("not met: unfinished", 1);
    session.run("echo hello > greeting");
    session.run("goalify verify .goal/fix.md").stop();
    session.is_headed("not met: unfinished", 1);
    session.say("goalify goal pause");
    session.is_headed("not met: paused", 1);
}

#[test]
fn each_ending_has_its_own_headline() {
    let session = Session::start("--turns 1");
    session.stop();
    session.is_headed("not met: out of turns", 3);

    let session = Session::start("");
    (0..3).for_each(|_| session.stop());
    session.is_headed("not met: stalled", 3);

    let mut session = Session::start("");
    session
        .run("goalify claim blocked --reason 'No database'")
        .stop();
    session.is_headed("not met: blocked", 3);
    session.say("goalify goal clear");
    let cleared = report(&session.world, &[]).exits(3);
    assert!(cleared.stdout.contains("saying: No database"));
    assert!(!cleared.stdout.contains("resume"), "{}", cleared.stdout);
}

#[test]
fn what_the_guard_saw_and_the_user_allowed_is_shown() {
    let mut session = Session::start("");
    let test = "def test_greets():\n    assert greet()\n";
    session.world.write("test_greet.py", test);
    session.world.write(".goal/other.md", BRIEF);
    session.say("goalify goal .goal/other.md");
    session.run("rm test_greet.py; echo hello > greeting");
    session.run("goalify verify .goal/other.md").stop();
    for form in FORMS {
        let shown = report(&session.world, form).exits(1).stdout;
        assert!(
            shown.contains("greet.py") && !shown.contains("found no test"),
            "{shown}"
        );
    }
    session.say("goalify goal --allow test_greet.py --accept 2");
    session.run("goalify verify .goal/other.md").stop();
    let text = report(&session.world, &[]).exits(0).stdout;
    for words in [
        "allowed any change to `test_greet.py`",
        "weakened at turn 1",
        "Accepted (1)",
    ] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn what_is_shared_holds_no_machine_path_and_no_secret() {
    let mut failed = Session::start("--turns 1");
    failed.run("goalify verify .goal/fix.md").stop();
    let markdown = report(&failed.world, &["--markdown"]).exits(3).stdout;
    assert!(
        markdown.contains("in ./greeting and ~/notes with API_TOKEN=[masked]"),
        "{markdown}"
    );
    let page = report(&failed.world, &["--html", "-"]).exits(3).stdout;
    let met = Session::met();
    assert_eq!(met.archived()["brief"], ".goal/done/fix.md");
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
    let (receipt, clone) = (Session::met().archived(), World::default());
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
    let session = Session::met();
    session.say("goalify goal translate the greeting");
    session.is_headed("not met: unfinished", 1);
    session.say("goalify goal clear");
    session.is_headed("not met: cleared", 1);
}

#[test]
fn a_file_that_cannot_be_believed_is_refused_and_none_is_overwritten() {
    let session = Session::met();
    let edited = |pointer: &str, value: Value| {
        let mut receipt = session.archived();
        *receipt.pointer_mut(pointer).unwrap() = value;
        receipt.to_string()
    };
    for (content, words) in [
        (r#"{"version": 2}"#.to_owned(), "upgrade goalify"),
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
    assert_eq!(session.archived()["verdict"], "met");
}

#[test]
fn the_page_has_a_cell_for_each_of_200_criteria_by_50_turns() {
    let session = Session::met();
    let mut receipt = session.archived();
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
