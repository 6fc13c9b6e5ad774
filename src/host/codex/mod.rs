//! Codex CLI.

mod setup;

pub struct Codex;
