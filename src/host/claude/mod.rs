//! Claude Code.

mod setup;

pub struct Claude;
