//! Codex CLI.

mod gates;
mod headless;
mod hook;
mod setup;
mod transcript;

pub struct Codex;
