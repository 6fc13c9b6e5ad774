//! Starts a brief, with the checks that the project already has.

mod checks;
mod from_plan;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::brief::seal::distinct_checks;
use crate::brief::{Brief, Check, Expect, explicit_form, template};
use crate::compare::Base;
use crate::os::path::with_slashes;
use crate::project::GOAL_FOLDER;
use crate::text::finding::Refusal;
use crate::text::{Source, slug};
use checks::Purpose;

#[derive(Serialize)]
pub struct Started {
    pub path: PathBuf,
    /// The commands that were filled in.
    pub checks: Vec<String>,
    /// The commands of a plan that were left in comments, for the user to confirm.
    pub to_confirm: Vec<String>,
}

/// The test, type, lint, format and build commands that the project's own files show it to have.
/// Those of `base` come first, so that a branch cannot drop a check by deleting it.
pub fn project_checks(root: &Path, base: Option<&Base>) -> Vec<Check> {
    let at_base = base.map(|base| checks::find(root, Some(base)));
    let found = at_base.filter(|found| !found.is_empty());
    found
        .unwrap_or_else(|| checks::find(root, None))
        .into_iter()
        .map(|(_, command)| Check::new(command, Expect::Success))
        .collect()
}

/// Writes `.goal/<slug>.md` under `root`, unless it exists.
pub fn start(root: &Path, title: &str) -> Result<Started> {
    let text = template::blank(title, &project_criteria(root))?;
    write(root, title, &text, Vec::new())
}

/// As [`start`], with the criteria of the plan at `path`. The title is the plan's, unless one is given.
pub fn start_from(root: &Path, path: &Path, title: Option<&str>) -> Result<Started> {
    let source = Source::read(path)?;
    let plan = Brief::parse_plan(&source).map_err(|finding| Refusal::new(&finding, &source))?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let title = title.or(plan.title.as_deref()).unwrap_or(&stem);
    let absolute =
        dunce::canonicalize(path).context("the plan must be a file, for the brief to point at")?;
    let shown = with_slashes(absolute.strip_prefix(root).unwrap_or(&absolute));
    let text = from_plan::brief(&plan, &shown, title, project_criteria(root))?;
    let doubtful = plan.passed_over.iter().map(|one| one.command.clone());
    write(root, title, &text, doubtful.collect())
}

fn project_criteria(root: &Path) -> Vec<String> {
    let criterion = |(purpose, command): (Purpose, String)| {
        format!(
            "{} {}",
            purpose.words(),
            explicit_form(&command, &Expect::Success)
        )
    };
    checks::find(root, None)
        .into_iter()
        .map(criterion)
        .collect()
}

fn write(root: &Path, title: &str, text: &str, to_confirm: Vec<String>) -> Result<Started> {
    let source = Source::new("the new brief", text);
    let brief = Brief::parse(&source).map_err(|finding| Refusal::new(&finding, &source))?;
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
    let checks = distinct_checks(&brief.criteria).into_iter();
    let checks = checks.map(|check| check.command).collect();
    Ok(Started {
        path,
        checks,
        to_confirm,
    })
}
