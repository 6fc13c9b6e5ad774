//! Gemini CLI.

mod setup;

pub struct Gemini;
