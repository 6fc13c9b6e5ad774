//! GitHub Copilot CLI.

mod headless;
mod hook;
mod transcript;
mod turn;

use std::path::{Path, PathBuf};

pub struct Copilot;

/// The environment variable that moves `~/.copilot`.
pub const HOME_VARIABLE: &str = "COPILOT_HOME";

/// Where the host keeps settings and transcripts, for the user whose home folder this is.
pub fn folder(home: &Path) -> PathBuf {
    let moved = std::env::var_os(HOME_VARIABLE).and_then(|path| std::path::absolute(path).ok());
    moved.unwrap_or_else(|| home.join(".copilot"))
}
