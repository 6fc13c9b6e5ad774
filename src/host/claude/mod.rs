//! Claude Code.

mod headless;
mod hook;
mod results;
mod rewind;
mod transcript;

pub struct Claude;
