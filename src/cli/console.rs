//! Where a command writes: results to stdout, everything else to stderr.
//!
//! Colour codes are dropped unless the stream is a terminal that wants them.
//! A closed pipe is not an error, and never changes a command's exit code.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

use anstream::adapter::strip_str;
use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use serde::Serialize;

pub use crate::text::style::{BAD, BOLD, DIM, GOOD, WARN};

/// Prints a result and a newline.
pub fn result(text: impl Display) -> Result<()> {
    match write_line(std::io::stdout(), text) {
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
    let _ = write_line(std::io::stderr(), text);
}

/// The colours are dropped first, since a stream that drops them makes a write of each piece.
fn write_line(
    mut stream: impl RawStream + AsLockedWrite,
    text: impl Display,
) -> std::io::Result<()> {
    let line = format!("{text}\n");
    match AutoStream::choice(&stream) {
        ColorChoice::Never => stream.write_all(strip_str(&line).to_string().as_bytes()),
        choice => AutoStream::new(stream, choice).write_all(line.as_bytes()),
    }
}

/// Whether results and remarks both go straight to a person.
pub fn is_one_terminal() -> bool {
    std::io::stdout().is_terminal() && std::io::stderr().is_terminal()
}
