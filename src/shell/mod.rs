//! Reads shell command lines. Nothing here runs one.

mod script;
mod toothless;

pub use script::{Command, Link, Redirect, Script, Word, commands};
pub use toothless::cannot_fail;

/// `grep` for `/usr/bin/grep`.
pub fn program_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}
