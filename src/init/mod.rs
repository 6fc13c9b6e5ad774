//! Starts a brief, with the checks that the project already has.

mod checks;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::brief::{Check, Expect, explicit_form, template};
use crate::project::GOAL_FOLDER;
use crate::text::slug;

#[derive(Serialize)]
pub struct Started {
    pub path: PathBuf,
    /// The commands that were filled in.
    pub checks: Vec<String>,
}

/// The test, type, lint, format and build commands that the project's own files show it to have.
pub fn project_checks(root: &Path) -> Vec<Check> {
    let found = checks::find(root).into_iter();
    found
        .map(|(_, command)| Check::new(command, Expect::Success))
        .collect()
}

/// Writes `.goal/<slug>.md` under `root`, unless it exists.
pub fn start(root: &Path, title: &str) -> Result<Started> {
    let found = checks::find(root);
    let criteria = found.iter().map(|(purpose, command)| {
        format!(
            "{} {}",
            purpose.words(),
            explicit_form(command, &Expect::Success)
        )
    });
    let text = template::blank(title, &criteria.collect::<Vec<_>>())?;
    let folder = root.join(GOAL_FOLDER);
    fs_err::create_dir_all(&folder)?;
    let name = slug(title, 60).unwrap_or_else(|| "brief".to_owned());
    let path = folder.join(name + ".md");
    match std::fs::File::create_new(&path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => bail!(
            "{} already exists; edit it, or give another title: goalify init \"TITLE\"",
            path.display()
        ),
        file => file
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?,
    }
    let checks = found.into_iter().map(|(_, command)| command).collect();
    Ok(Started { path, checks })
}
