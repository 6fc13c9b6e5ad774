//! Reads shell command lines. Nothing here runs one.
//!
//! [`Script`] is a line's syntax. [`trace`] turns that into [`Step`]s, which say
//! where each pipeline ran and what the line's exit status proves about it.
//! Both refuse what they do not understand; [`commands`] makes the best of anything.

mod commands;
mod effect;
mod launcher;
mod parse;
mod script;
mod step;
mod toothless;
mod trace;
pub mod variable;

pub use commands::commands;
pub use effect::Effect;
pub use launcher::is_errexit;
pub use script::{Command, Link, Redirect, Script, Word};
pub use step::{Stage, Step};
pub use toothless::cannot_fail;
pub use trace::{in_home, trace};

/// `grep` for `/usr/bin/grep`.
pub fn program_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}

/// At most: a `|` in quotes is counted too.
pub fn pipes_in(line: &str) -> usize {
    line.replace("||", "").matches('|').count()
}
