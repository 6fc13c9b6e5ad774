//! Claude Code.

mod headless;
mod hook;
mod results;
mod transcript;

pub struct Claude;
