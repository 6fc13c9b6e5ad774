//! How claims reach goalify from an agent that keeps no transcript.
//!
//! `goalify claim` adds its own command line to a file that `run` has named in the environment. The
//! file is under `TMPDIR`, where a sandbox lets the agent write, and holds only the agent's words.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::evidence::claim::claims_in;
use crate::host::caller::CLAIMS_VARIABLE;
use crate::text::shell_word;

#[derive(Serialize, Deserialize)]
pub(super) struct Call {
    pub command: String,
    pub cwd: Option<PathBuf>,
}

/// Does nothing outside `goalify run --agent`.
pub fn pass_on(arguments: impl Iterator<Item = OsString>) -> Result<()> {
    let Some(path) = std::env::var_os(CLAIMS_VARIABLE) else {
        return Ok(());
    };
    let words = arguments.map(|word| format!(" {}", shell_word(&word.to_string_lossy())));
    let call = Call {
        command: format!("goalify{}", words.collect::<String>()),
        cwd: std::env::current_dir().ok(),
    };
    let line = serde_json::to_string(&call)? + "\n";
    let file = fs_err::File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(line.as_bytes()))
        .context("cannot pass the claim on; print the command as a line of your answer instead")
}

/// The calls that the file holds, in order.
pub(super) fn made(path: &Path) -> Vec<Call> {
    let text = std::fs::read(path).unwrap_or_default();
    let lines = text.split(|byte| *byte == b'\n');
    (lines.filter_map(|line| serde_json::from_slice(line).ok())).collect()
}

/// An agent with no shell can only print a claim. One that echoes its prompt makes none by that.
pub(super) fn printed(line: &str, prompt: &str) -> Option<Call> {
    let command = line.trim();
    let is_own = command.starts_with("goalify claim ") && !prompt.contains(command);
    (is_own && !claims_in(command).is_empty()).then(|| Call {
        command: command.to_owned(),
        cwd: None,
    })
}
