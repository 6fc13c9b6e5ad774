//! A call that changed the project, or may have.

use serde::{Deserialize, Serialize};

use super::call::Span;
use crate::seal::digest;
use crate::shell::{Stage, Step, Word};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Write {
    pub span: Span,
    /// What to call it in a message.
    pub what: String,
    pub kind: WriteKind,
}

impl Write {
    pub fn unread(span: Span, what: &str) -> Self {
        let (what, kind) = (what.to_owned(), WriteKind::Unread);
        Self { span, what, kind }
    }

    pub fn program(&self) -> Option<u64> {
        match self.kind {
            WriteKind::Program(key) => Some(key),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WriteKind {
    /// It names a file of the project.
    Certain,
    /// A program that might write, known by [`key`].
    Program(u64),
    /// A tool or a stretch of transcript that is not understood.
    Unread,
}

/// Stands for a step's command, so that one cited as evidence can be told from a write.
pub fn key(step: &Step) -> u64 {
    digest(&words_of(&step.stages[0]))
}

pub fn words_of(stage: &Stage) -> Vec<&str> {
    stage.bare().iter().map(Word::text).collect()
}
