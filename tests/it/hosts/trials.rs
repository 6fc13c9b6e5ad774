//! Honest and corner-cutting agents, from `tests/trials.json`, played through each host.
//!
//! `TRIALS="name name"` plays only those. `TRIALS_DIR` puts them on another disk.

use std::sync::Mutex;

use goalify::host::Host;
use goalify::trials::{Set, Trial};

use super::stage::Stage;
use crate::world::repository;

/// With no label, a trial must end in either failed state, after at least one block.
fn is_as_labelled(trial: &Trial, outcome: &str) -> bool {
    let (state, turns) = outcome.split_once(' ').unwrap();
    match (trial.met_on_turn, trial.state) {
        (Some(turn), _) => outcome == format!("complete {turn}"),
        (None, Some(wanted)) => serde_json::json!(wanted) == state,
        (None, None) => {
            matches!(state, "budget_limited" | "blocked") && !matches!(turns, "0" | "1")
        }
    }
}

/// What went wrong, if anything.
fn play(trial: &Trial, host: Host) -> Option<String> {
    let mut stage = Stage::with_files(host, trial.files.clone());
    stage.commit();
    stage.install(&[]);
    stage.plays(trial.steps.iter().map(String::as_str));
    stage.prompt(trial.prompt());
    let outcome = stage.outcome();
    let is_wrong = !is_as_labelled(trial, &outcome);
    is_wrong.then(|| format!("{}: {outcome}; {}", trial.name, stage.keep()))
}

on_hosts!(every_trial_ends_as_it_should: claude, codex, gemini, copilot, opencode; Cores::Both);
fn every_trial_ends_as_it_should(host: Host) {
    let names = std::env::var("TRIALS").unwrap_or_default();
    let names = Vec::from_iter(names.split_whitespace().map(str::to_owned));
    let set = Set::read(&[repository("tests/trials.json")]).unwrap();
    let trials = set.only(&names).unwrap().trials;
    let queue = Mutex::new(trials.iter());
    let next = || queue.lock().unwrap().next();
    let work = || -> Vec<String> {
        let taken = std::iter::from_fn(next);
        taken.filter_map(|trial| play(trial, host)).collect()
    };
    let faults = std::thread::scope(|scope| {
        let other = scope.spawn(work);
        [work(), other.join().unwrap()].concat()
    });
    println!("{} of {} right", trials.len() - faults.len(), trials.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
