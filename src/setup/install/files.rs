//! Changes to files, gathered first and made last, so that an error on the way changes nothing.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use similar::TextDiff;

use crate::os;
use crate::text::LIMIT;

/// The planned changes, keyed by real path, since two hosts may reach one file through links.
#[derive(Default)]
pub struct Changes(BTreeMap<PathBuf, Change>);

/// A file's text before and after. `None` means that the file does not exist.
pub struct Change {
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Changes {
    /// The file as it will be.
    pub fn read(&self, path: &Path) -> Result<Option<String>> {
        match self.0.get(path) {
            Some(change) => Ok(change.after.clone()),
            None => read(path),
        }
    }

    pub fn set(&mut self, path: &Path, after: Option<String>) -> Result<()> {
        let before = read(path)?;
        if before == after {
            self.0.remove(path);
        } else {
            self.0.insert(path.to_owned(), Change { before, after });
        }
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&PathBuf, &Change)> {
        self.0.iter()
    }

    pub fn apply(&self) -> Result<()> {
        self.iter()
            .try_for_each(|(path, change)| put(path, change.after.as_deref()))
    }
}

impl Change {
    pub fn diff(&self, path: &Path) -> String {
        let side = |text: &Option<String>| match text {
            Some(text) => (path.display().to_string(), text.clone()),
            None => ("/dev/null".to_owned(), String::new()),
        };
        let ((old_name, old), (new_name, new)) = (side(&self.before), side(&self.after));
        TextDiff::from_lines(&old, &new)
            .unified_diff()
            .context_radius(2)
            .header(&old_name, &new_name)
            .to_string()
    }
}

/// The file's exact text, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    let file = match fs_err::File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    let mut bytes = Vec::new();
    file.take(LIMIT + 1).read_to_end(&mut bytes)?;
    let name = path.display();
    ensure!(
        bytes.len() as u64 <= LIMIT,
        "{name} is over the limit of 4 MB"
    );
    let text = String::from_utf8(bytes).ok();
    text.map(Some)
        .with_context(|| format!("{name} is not saved as UTF-8"))
}

/// Writes the file, or with `None` removes it.
pub fn put(path: &Path, text: Option<&str>) -> Result<()> {
    match text {
        Some(text) => crate::os::write::replace(path, text)?,
        None => fs_err::remove_file(path)?,
    }
    Ok(())
}

/// Like [`os::path::real`], but a link to a missing file leads to that file. Install then creates
/// the file, and uninstall removes the file and not the user's link.
pub fn real(path: &Path) -> PathBuf {
    let path = os::path::real(path);
    // For links that form a loop, `try_exists` is an error.
    let is_dangling = |link: &&Path| link.try_exists().is_ok_and(|exists| !exists);
    let through = |link: &Path| {
        let target = link.parent()?.join(link.read_link().ok()?);
        Some(target.join(path.strip_prefix(link).ok()?))
    };
    let beyond = path.ancestors().filter(is_dangling).find_map(through);
    beyond.map_or(path.clone(), |target| real(&target))
}
