//! Whether a step of a command line is a check, which counts as no write, or other work.

use std::path::PathBuf;

use crate::shell::{Effect, Stage, Step};

/// Ordered from the most harmless. A step that two checks match takes the lesser.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Check,
    /// A check whose output is saved. That spoils earlier runs, but not its own.
    Saved(Effect),
    /// A check piped into a program that writes while it runs, and may outlast it.
    Feeding(Effect),
    Work,
}

impl Role {
    /// `added` is what the call has besides the check: see [`Step::beyond`].
    pub fn of_a_check_with(added: &Step) -> Self {
        let only_saves = |stage: &Stage| stage.program() == "tee" || stage.only_prints();
        let is_a_log = |path: &PathBuf| {
            path.extension()
                .is_some_and(|end| end == "log" || end == "out")
        };
        match added.effect() {
            effect if !added.stages.iter().all(only_saves) => Self::Feeding(effect),
            Effect::Writes(paths) if paths.iter().all(is_a_log) => Self::Check,
            effect => Self::Saved(effect),
        }
    }
}
