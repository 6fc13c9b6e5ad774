//! Claude Code.

mod gates;
mod hook;
mod results;
mod setup;
mod transcript;

pub struct Claude;
