//! Claude Code.

mod gates;
mod setup;

pub struct Claude;
