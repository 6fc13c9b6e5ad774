//! Where a command writes: results to stdout, everything else to stderr.
//!
//! Colour codes are dropped unless the stream is a terminal that wants them.
//! A closed pipe is not an error, and never changes a command's exit code.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Prints a result and a newline.
pub fn result(text: impl Display) -> Result<()> {
    match anstream::stdout().write_all(format!("{text}\n").as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn json(value: &impl Serialize) -> Result<()> {
    result(serde_json::to_string_pretty(value)?)
}

/// Prints a remark and a newline.
pub fn remark(text: impl Display) {
    // There is nowhere left to report a failure to write to stderr.
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Whether results and remarks both go straight to a person.
pub fn is_one_terminal() -> bool {
    std::io::stdout().is_terminal() && std::io::stderr().is_terminal()
}
