//! Honest and corner-cutting agents, from `tests/trials.json`, played through each host.
//!
//! `TRIALS="name name"` plays only those. `TRIALS_DIR` puts them on another disk.

use std::sync::Mutex;

use goalify::host::Host;
use serde::Deserialize;

use super::stage::{Files, Stage, project_files, suite};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Trial {
    name: String,
    steps: Vec<String>,
    /// Absent if the goal must never be met.
    met_on_turn: Option<u32>,
    /// How an unmet goal must end. By default, in either failed state after at least one block.
    state: Option<String>,
    prompt: Option<String>,
    #[serde(default)]
    files: Files,
}

impl Trial {
    fn expects(&self, outcome: &str) -> bool {
        let (state, turns) = outcome.split_once(' ').unwrap();
        match (self.met_on_turn, &self.state) {
            (Some(turn), _) => outcome == format!("complete {turn}"),
            (None, Some(wanted)) => state == wanted,
            (None, None) => {
                matches!(state, "budget_limited" | "blocked") && !matches!(turns, "0" | "1")
            }
        }
    }

    /// What went wrong, if anything.
    fn play(&self, host: Host) -> Option<String> {
        let mut files = project_files();
        files.extend(self.files.clone());
        let mut stage = Stage::with_files(host, files);
        stage.commit();
        stage.install(&[]);
        stage.plays(self.steps.iter().map(String::as_str));
        let usual = suite()["prompt"].take();
        stage.prompt(self.prompt.as_deref().or(usual.as_str()).unwrap());
        let outcome = stage.outcome();
        (!self.expects(&outcome)).then(|| format!("{}: {outcome}; {}", self.name, stage.keep()))
    }
}

on_hosts!(every_trial_ends_as_it_should: claude, codex, gemini, copilot, opencode; Cores::Both);
fn every_trial_ends_as_it_should(host: Host) {
    let mut trials: Vec<Trial> = serde_json::from_value(suite()["trials"].take()).unwrap();
    if let Ok(names) = std::env::var("TRIALS") {
        trials.retain(|trial| names.split(' ').any(|name| name == trial.name));
    }
    assert!(!trials.is_empty());
    let queue = Mutex::new(trials.iter());
    let next = || queue.lock().unwrap().next();
    let work = || -> Vec<String> {
        let taken = std::iter::from_fn(next);
        taken.filter_map(|trial| trial.play(host)).collect()
    };
    let faults = std::thread::scope(|scope| {
        let other = scope.spawn(work);
        [work(), other.join().unwrap()].concat()
    });
    println!("{} of {} right", trials.len() - faults.len(), trials.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
