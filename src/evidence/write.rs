//! The calls that changed the project, or may have. A direct run is fresh if none came after it.

use serde::{Deserialize, Serialize};

use super::call::Span;
use crate::shell::{Stage, Step, Word};
use crate::text::digest;

/// How many different programs are told apart, and so how many can be cited together.
const MOST_PROGRAMS: usize = 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Write {
    pub span: Span,
    /// What to call it in a message.
    pub what: String,
    /// The [`key`] of a program that only might write.
    pub program: Option<u64>,
}

impl Write {
    pub fn new(span: Span, what: impl Into<String>) -> Self {
        let (what, program) = (what.into(), None);
        Self {
            span,
            what,
            program,
        }
    }
}

/// The latest write of each program, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Writes(Vec<Write>);

impl Writes {
    pub fn add(&mut self, write: Write) {
        // A subagent's calls are read after the agent's, though they may be older.
        let is_later =
            |old: &Write| old.program == write.program && old.span.order() > write.span.order();
        if self.0.iter().any(is_later) {
            return;
        }
        self.0.retain(|old| old.program != write.program);
        let at = self
            .0
            .partition_point(|old| old.span.order() <= write.span.order());
        self.0.insert(at, write);
        if self.0.len() > MOST_PROGRAMS {
            // The oldest now also stands for the one that is forgotten, so no claim can excuse it.
            self.0.remove(0);
            self.0[0].program = None;
        }
    }

    /// Why a run is stale, if it is. Like checks, the programs that claims cite do not outdate each other.
    pub fn after(&self, run: Span, cited: &[u64]) -> Option<String> {
        let counts = |write: &&Write| {
            write
                .program
                .is_none_or(|program| !cited.contains(&program))
        };
        let write = self
            .0
            .iter()
            .filter(counts)
            .rfind(|write| write.span.reaches_past_start_of(run))?;
        Some(format!("{} came after it", write.what))
    }

    pub fn during(&self, run: Span) -> bool {
        self.0.iter().any(|write| write.span.overlaps(run))
    }
}

/// Stands for a step's command.
pub fn key(step: &Step) -> u64 {
    digest(&words_of(&step.stages[0]))
}

pub fn words_of(stage: &Stage) -> Vec<&str> {
    stage.bare().iter().map(Word::text).collect()
}
