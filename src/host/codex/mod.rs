//! Codex CLI.

mod gates;
mod setup;

pub struct Codex;
