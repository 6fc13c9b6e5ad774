//! Gemini CLI.

mod gates;
mod hook;
mod setup;
mod transcript;

pub struct Gemini;
