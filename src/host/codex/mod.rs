//! Codex CLI.

mod gates;
mod headless;
mod hook;
mod script;
mod setup;
mod transcript;

pub struct Codex;
