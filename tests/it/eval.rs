//! `goalify eval`: the command, and the checklists under `evals/`.

mod checklists;
mod command;
mod language;
mod runs;

use std::fs::read_to_string;

use crate::world::{Ran, repository};

fn checked_in(path: &str) -> String {
    read_to_string(repository(path)).unwrap()
}

/// The numbers that each skill fails, from a run with `--json`.
fn failures(ran: &Ran) -> Vec<Vec<u64>> {
    let json = ran.json();
    let skills = json["skills"].as_array().unwrap().iter();
    let failed = |skill: &serde_json::Value| serde_json::from_value(skill["failed"].clone());
    skills.map(|skill| failed(skill).unwrap()).collect()
}
