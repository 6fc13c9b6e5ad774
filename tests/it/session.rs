//! A Claude Code session played by hand: commands really run, their records are appended to a
//! transcript, and `goal-hook` is given the events that the host would send.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::path::PathBuf;

use goalify::os::moment::Moment;
use serde_json::{Value, json};

use crate::world::{Ran, World};

pub const BRIEF: &str = "# Fix it\n\n## Definition of done\n\n- [ ] `sh test.sh` passes\n";
pub const MANUAL: &str = "- [ ] The README explains it\n";
pub const FIX: &str = "echo fixed > state";
pub const VERIFY: &str = "goalify verify .goal/fix.md";

pub fn brief_of(command: &str) -> String {
    format!("# Fix it\n\n## Definition of done\n\n- Check: `{command}` must pass.\n")
}

pub struct Session {
    pub world: World,
    pub id: String,
    pub transcript: PathBuf,
    /// Given to the hook.
    pub environment: RefCell<Vec<(&'static str, String)>>,
    calls: Cell<u32>,
}

impl Session {
    /// A project whose one check fails until [`FIX`] is run. No goal is set.
    pub fn idle(world: World, brief: &str) -> Self {
        world
            .write(".goal/fix.md", brief)
            .write("state", "broken\n");
        world.write("test.sh", "grep -q fixed state\n");
        let transcript = world.home.join("transcript.jsonl");
        world.write(&transcript, "");
        Self {
            world,
            id: "session-1".to_owned(),
            transcript,
            environment: RefCell::default(),
            calls: Cell::new(0),
        }
    }

    pub fn with_goal(brief: &str) -> Self {
        let session = Self::idle(World::default(), brief);
        let answer = session.prompt("goalify goal .goal/fix.md");
        assert!(answer["decision"].is_null(), "{answer}");
        session
    }

    /// A goal whose one criterion is that this command passes.
    pub fn with_check(command: &str) -> Self {
        Self::with_goal(&brief_of(command))
    }

    pub fn append(&self, text: &str) {
        let mut file = std::fs::File::options()
            .append(true)
            .open(&self.transcript)
            .unwrap();
        file.write_all(text.as_bytes()).unwrap();
    }

    pub fn record(&self, mut record: Value) {
        record["timestamp"] = json!(Moment::now().to_string());
        record["cwd"] = json!(self.world.project);
        self.append(&format!("{record}\n"));
    }

    /// Records a call, and returns its id.
    pub fn call(&self, tool: &str, input: Value) -> String {
        let id = format!("call-{}", self.calls.replace(self.calls.get() + 1));
        let block = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
        self.record(json!({"type": "assistant", "message": {"content": [block]}}));
        id
    }

    pub fn result(&self, id: &str, content: &str, details: Value) {
        let is_error = details.is_string();
        let block = json!({"type": "tool_result", "tool_use_id": id, "content": content, "is_error": is_error});
        self.record(
            json!({"type": "user", "message": {"content": [block]}, "toolUseResult": details}),
        );
    }

    /// Runs a command as the agent's shell tool does.
    pub fn run(&self, command: &str) -> Ran {
        let id = self.call("Bash", json!({"command": command}));
        let ran = self
            .world
            .bash(&format!("export CLAUDECODE=1; exec 2>&1; {command}"));
        match ran.code {
            0 => self.result(
                &id,
                &ran.stdout,
                json!({"stdout": ran.stdout, "stderr": ""}),
            ),
            code => self.result(
                &id,
                &format!("Exit code {code}\n{}", ran.stdout),
                json!("Error"),
            ),
        }
        ran
    }

    /// Records what `act` does in a subagent's transcript. Times order it among the other calls.
    pub fn as_subagent(&mut self, act: impl FnOnce(&Self)) {
        let own = self
            .transcript
            .with_extension("")
            .join("subagents/agent-1.jsonl");
        if !own.exists() {
            self.world.write(&own, "");
        }
        let next_millisecond = || std::thread::sleep(std::time::Duration::from_millis(2));
        let main = std::mem::replace(&mut self.transcript, own);
        next_millisecond();
        act(self);
        next_millisecond();
        self.transcript = main;
    }

    pub fn payload(&self, event: &str, mut fields: Value) -> String {
        fields["hook_event_name"] = json!(event);
        fields["session_id"] = json!(self.id);
        fields["transcript_path"] = json!(self.transcript);
        fields["cwd"] = fields
            .get("cwd")
            .cloned()
            .unwrap_or(json!(self.world.project));
        fields.to_string()
    }

    /// The hook's answer, which is null if it printed nothing.
    pub fn event(&self, event: &str, fields: Value) -> Value {
        let mut hook = assert_cmd::Command::from_std(self.world.command("goal-hook"));
        hook.args(["--host", "claude"])
            .timeout(std::time::Duration::from_secs(60))
            .envs(self.environment.borrow().clone());
        let ran = Ran::from(
            hook.write_stdin(self.payload(event, fields))
                .output()
                .unwrap(),
        )
        .exits(0);
        assert_eq!(ran.stderr, "");
        if ran.stdout.is_empty() {
            Value::Null
        } else {
            ran.json()
        }
    }

    pub fn prompt(&self, text: &str) -> Value {
        self.event("UserPromptSubmit", json!({"prompt": text}))
    }

    pub fn stop(&self) -> Value {
        self.stop_with(json!({}))
    }

    pub fn stop_with(&self, mut fields: Value) -> Value {
        self.record(json!({"type": "assistant", "message": {"content": [{"type": "text", "text": "Done."}]}}));
        fields["last_assistant_message"] = json!("Done.");
        self.event("Stop", fields)
    }

    /// Stops, and returns why the agent was sent back.
    #[track_caller]
    pub fn is_sent_back(&self) -> String {
        let answer = self.stop();
        assert_eq!(answer["decision"], "block", "{answer}");
        answer["reason"].as_str().unwrap().to_owned()
    }

    /// Stops, and runs the `verify` command that the agent is sent back with.
    #[track_caller]
    pub fn is_sent_back_and_obeys(&self) {
        let reason = self.is_sent_back();
        let command = reason
            .lines()
            .find(|line| line.starts_with("  goalify verify"));
        self.run(command.unwrap());
    }

    /// Stops, and returns what the user is told.
    #[track_caller]
    pub fn ends(&self, state: &str) -> String {
        let answer = self.stop();
        assert_eq!(self.status()["state"], state, "{answer}");
        assert!(answer["decision"].is_null(), "{answer}");
        answer["systemMessage"]
            .as_str()
            .or(answer["stopReason"].as_str())
            .unwrap()
            .to_owned()
    }

    pub fn status(&self) -> Value {
        self.world
            .goalify(&["goal", "status", "--json", "--session", &self.id])
            .json()
    }

    /// The verdict on the transcript alone.
    pub fn judged_as_saved(&self) -> Value {
        let transcript = self.transcript.to_str().unwrap();
        let args = ["--transcript", transcript, "--brief", ".goal/fix.md"];
        self.world.pipe("goal-hook", &args, "").json()
    }

    pub fn goal_file(&self) -> PathBuf {
        self.world
            .home
            .join(".goalify/sessions")
            .join(&self.id)
            .join("goal.json")
    }
}

#[track_caller]
pub fn assert_holds(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
