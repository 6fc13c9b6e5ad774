//! Reads shell command lines. Nothing here runs one.
//!
//! [`Script`] is a line's syntax. [`trace`] turns that into [`Step`]s, which say
//! where each pipeline ran and what the line's exit status proves about it.
//! Both refuse what they do not understand; [`commands`] makes the best of anything.

mod always_passes;
mod commands;
mod effect;
mod launcher;
mod parse;
mod program;
mod script;
mod step;
mod trace;
pub mod variable;

pub use always_passes::cannot_fail;
pub use commands::commands;
pub use effect::Effect;
pub use launcher::{is_errexit, unwrap};
pub use program::{Kind, is_search, kind, program_name};
pub use script::{Command, Compound, Link, Redirect, Script, Word};
pub use step::{Stage, Step};
pub use trace::{in_home, trace};

/// At most: a `|` in quotes is counted too.
pub fn pipes_in(line: &str) -> usize {
    line.replace("||", "").matches('|').count()
}
