//! Reads shell command lines. Nothing here runs one.

mod script;

pub use script::{Command, Link, Redirect, Script, Word, commands};
