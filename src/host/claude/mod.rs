//! Claude Code.

mod gates;
mod headless;
mod hook;
mod results;
mod setup;
mod transcript;

pub struct Claude;
