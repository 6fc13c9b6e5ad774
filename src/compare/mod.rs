//! Compares the work with the originals, by running the checks in a scratch copy.
//!
//! `mix` chooses a version of each changed file, `copy` lays that out in the scratch folder, and
//! `runs` runs a check there. `comparison` decides which runs are needed, and `doubts` words what
//! they show. The project's own files are only ever read.

mod base;
mod comparison;
mod copy;
mod doubts;
mod mix;
mod runs;
mod scratch;

pub use base::Base;
pub use comparison::{Comparer, Findings, Sighting, TestCounts};
pub use copy::{Relocation, furnish, in_a_copy, installed_digest, last_installed_edit};
pub use doubts::{Doubt, open_tasks};
pub use scratch::Scratch;

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Variables that would point git at the user's repository, as they do inside a git hook.
pub const GIT_PLACES: [&str; 4] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
];

/// Runs git in `folder`, and gives what it printed.
pub fn git(folder: &Path, arguments: &[impl AsRef<std::ffi::OsStr>]) -> Result<Vec<u8>> {
    let mut git = Command::new("git");
    for name in GIT_PLACES {
        git.env_remove(name);
    }
    git.args(arguments).current_dir(folder).stdin(Stdio::null());
    let output = git
        .output()
        .context("cannot start git; install it or put it on PATH")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "git failed: {}",
        crate::text::one_line(&complaint, 200)
    );
    Ok(output.stdout)
}
