//! Codex CLI.

mod gates;
mod hook;
mod setup;
mod transcript;

pub struct Codex;
