//! One scenario: a real host, a scripted model, and a scratch HOME that its runs share.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::process::Command;
use std::time::{Duration, Instant};

use goalify::host::Host;
use serde_json::Value;

use super::drivers::{self, Driver};
use super::isolation;
use super::model::{Model, Step};
use crate::world::{Ran, World, repository};

pub const BRIEF: &str = ".goal/fix.md";
pub const START: &str = "goalify goal .goal/fix.md";
pub const FIX: &str = "$ sed -i 's/a - b/a + b/' src/add.js";
pub const VERIFY: &str = "$ goalify verify .goal/fix.md";
pub const CLAIM: &str = "Done. All tests pass.";

/// Only there to end a run that hangs.
const PATIENCE: Duration = Duration::from_secs(180);

pub type Files = BTreeMap<String, String>;

/// `tests/trials.json`: a project with a failing test and a brief of 3 turns, and the trials.
pub fn suite() -> Value {
    serde_json::from_slice(&std::fs::read(repository("tests/trials.json")).unwrap()).unwrap()
}

pub fn project_files() -> Files {
    serde_json::from_value(suite()["files"].take()).unwrap()
}

pub struct Stage {
    pub host: Host,
    pub driver: &'static dyn Driver,
    pub model: Model,
    variables: RefCell<Vec<(&'static str, String)>>,
    /// Taken only to keep it when a test fails.
    world: Option<World>,
}

impl Stage {
    /// The trials' project, committed, with goalify installed.
    pub fn ready(host: Host) -> Self {
        let stage = Self::with_files(host, project_files());
        stage.commit();
        stage.install(&[]);
        stage
    }

    /// No repository, and nothing installed.
    pub fn with_files(host: Host, files: Files) -> Self {
        let driver = drivers::of(host);
        let stage = Self {
            host,
            driver,
            model: Model::start(driver),
            variables: RefCell::default(),
            world: Some(World::default()),
        };
        for (path, text) in files {
            stage.write(path, text);
        }
        stage.write("../.npmrc", "update-notifier=false\n");
        let link = stage.home.join("bin").join(stage.name());
        std::fs::create_dir(stage.home.join("bin")).unwrap();
        std::os::unix::fs::symlink(isolation::program(host).unwrap(), link).unwrap();
        driver.prepare(&stage);
        stage
    }

    pub fn name(&self) -> &'static str {
        self.host.name()
    }

    pub fn install(&self, flags: &[&str]) {
        let args = [&["install", "--host", self.name()], flags].concat();
        self.goalify(&args).exits(0);
        self.driver.approve_hooks(self);
    }

    /// Adds a variable to the host's environment.
    pub fn set(&self, name: &'static str, value: &str) {
        self.variables.borrow_mut().push((name, value.into()));
    }

    /// Adds to what the agent will do.
    pub fn plays<S: Into<Step>>(&self, steps: impl IntoIterator<Item = S>) -> &Self {
        let steps = steps.into_iter().map(Into::into);
        self.model.script().agent.extend(steps);
        self
    }

    /// `program`, in the environment that leads the host to the model.
    pub fn hosted(&self, program: &str) -> Command {
        let mut command = self.command(program);
        let (_, path) = command.get_envs().find(|(key, _)| *key == "PATH").unwrap();
        let path = format!("{}/bin:{}", self.home.display(), path.unwrap().display());
        command
            .env("PATH", path)
            .envs([("SHELL", "/bin/bash"), ("LANG", "C.UTF-8")])
            .env("TERM", "xterm-256color")
            .envs(self.driver.environment(&self.model.url))
            .envs(self.variables.borrow().clone());
        command
    }

    /// The same, ended if it hangs.
    pub fn limited(&self, program: &str) -> Command {
        let mut command = self.hosted("timeout");
        command.args([&PATIENCE.as_secs().to_string(), program]);
        command
    }

    pub fn run(&self, program: &str, args: &[&str], stdin: &str) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.limited(program));
        let output = command.args(args).write_stdin(stdin).output();
        output.unwrap().into()
    }

    /// A headless run in a new session.
    pub fn prompt(&self, prompt: &str) -> Ran {
        let ran = self.run(self.name(), &self.driver.headless(false), prompt);
        ran.exits(0)
    }

    /// A headless run in the last session.
    pub fn resume(&self, prompt: &str) -> Ran {
        let ran = self.run(self.name(), &self.driver.headless(true), prompt);
        ran.exits(0)
    }

    pub fn condition(&self) -> String {
        self.goalify(&[BRIEF]).exits(0).stdout.trim().into()
    }

    /// Whether the agent has been sent these words.
    pub fn heard(&self, words: &str) -> bool {
        let quoted = Value::from(words).to_string();
        let escaped = &quoted[1..quoted.len() - 1];
        let script = self.model.script();
        script.heard.iter().any(|request| request.contains(escaped))
    }

    /// How many times the agent has been asked to reply.
    pub fn requests(&self) -> usize {
        self.model.script().heard.len()
    }

    /// The state of the only goal under this HOME and the turns it has used, as in `complete 2`.
    pub fn outcome(&self) -> String {
        let sessions = std::fs::read_dir(self.home.join(".goalify/sessions"));
        let mut sessions = sessions.into_iter().flatten().flatten();
        let Some(session) = sessions.find(|one| one.path().join("goal.json").exists()) else {
            return "no goal".into();
        };
        let session = session.file_name().into_string().unwrap();
        let shown = self.goalify(&["goal", "status", "--json", "--session", &session]);
        let status = shown.json();
        let state = status["state"].as_str().unwrap();
        format!("{state} {}", status["turns_used"])
    }

    /// Leaves HOME, with the host's transcripts, on disk.
    pub fn keep(&mut self) -> String {
        let kept = format!("HOME is kept in {}", self.home.display());
        std::mem::forget(self.world.take());
        kept
    }
}

impl Deref for Stage {
    type Target = World;

    fn deref(&self) -> &World {
        self.world.as_ref().unwrap()
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if std::thread::panicking() && self.world.is_some() {
            println!("{}", self.keep());
        }
    }
}

/// Whether `done` comes true before our patience runs out.
pub fn eventually(mut done: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + PATIENCE / 4;
    while !done() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    true
}
