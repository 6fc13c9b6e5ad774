//! Gemini CLI.

mod gates;
mod setup;

pub struct Gemini;
