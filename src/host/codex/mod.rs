//! Codex CLI.

mod headless;
mod hook;
mod script;
mod transcript;

pub struct Codex;
