//! Scores versions of an Agent Skill against a checklist.
//!
//! `version` finds and reads a skill, `text` turns it into words, `checklist` holds the
//! assertions and judges them, and `report` shows the scores. `recorded` has the results that
//! the bare command and `--baseline` must reproduce. `locate` points at a fault in a YAML file.

mod checklist;
mod git;
pub(crate) mod locate;
pub(crate) mod recorded;
pub(crate) mod report;
mod score;
mod text;
mod version;

pub use checklist::Checklist;
pub use score::{Change, Score};
pub use version::Version;
