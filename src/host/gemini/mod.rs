//! Gemini CLI.

mod headless;
mod hook;
mod transcript;

pub struct Gemini;
