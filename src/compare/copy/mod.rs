//! The scratch copy of a project.
//!
//! Every file is a true copy, since a check that writes through a link would damage the project.
//! Each mix writes only the files that differ, with a fresh mtime so that build tools notice, and
//! removes what the last run left behind. A kill at any moment leaves nothing that is trusted later.

mod environment;
mod files;
mod ignored;
mod installed;
mod relocation;
mod repository;
mod whole;
mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

pub use ignored::{has_ignored_edits, installed_digest, last_installed_edit};
pub use relocation::Relocation;
pub use whole::{furnish, in_a_copy};

use super::Scratch;
use super::mix::Overlay;
use crate::originals::{Changes, Sides};
use crate::os::parallel::in_parallel;
use crate::os::stamp::Stamp;
use crate::project::tree::{parent, place_of, relative};
use ignored::Ignored;
use writer::{Source, Writer};

/// A larger file is not searched for the project's path.
const LARGEST_RELOCATED: u64 = 1024 * 1024;

/// What the copy held when it was last brought up to date.
#[derive(Default, Serialize, Deserialize)]
struct Inventory {
    /// For each file, a digest of its source and its own stamp.
    files: BTreeMap<String, (u64, Stamp)>,
    /// For each installed folder, a digest of its source.
    installed: BTreeMap<PathBuf, u64>,
}

pub struct ProjectCopy<'a> {
    changes: &'a Changes<'a>,
    sides: &'a Sides<'a>,
    /// Holds the copy, and all that is kept beside it.
    folder: PathBuf,
    pub top: PathBuf,
    pub relocation: Relocation,
    /// What the checks need in their environment to stay inside the copy.
    pub variables: Vec<(OsString, OsString)>,
    ignored: Ignored,
    inventory: Inventory,
}

impl<'a> ProjectCopy<'a> {
    /// Brings all but the project's own files up to date. [`Self::lay_out`] adds those.
    pub fn prepare(scratch: &Scratch, changes: &'a Changes, sides: &'a Sides) -> Result<Self> {
        let (tree, folder) = (changes.tree, scratch.copy());
        ensure!(
            !folder.starts_with(&tree.top),
            "TMPDIR is inside the project"
        );
        let top = folder
            .join("project")
            .join(tree.top.file_name().unwrap_or("top".as_ref()));
        fs_err::create_dir_all(&top)?;
        let mut copy = Self::at(top, folder, changes, sides);
        let own = tree
            .files
            .iter()
            .chain(&tree.unwatched)
            .chain(&copy.ignored.inputs);
        let missing = own.filter(|file| !copy.inventory.files.contains_key(&file.path));
        files::ensure_room(&copy.folder, missing.map(|file| file.stamp.size()).sum())?;
        copy.install()?;
        repository::clone_all(tree, &copy.top)?;
        environment::link_siblings(changes, &copy.top);
        Ok(copy)
    }

    fn at(top: PathBuf, folder: PathBuf, changes: &'a Changes, sides: &'a Sides) -> Self {
        let stored = std::fs::read(folder.join("inventory.json")).unwrap_or_default();
        Self {
            changes,
            sides,
            relocation: Relocation::new(&changes.tree.top, &top),
            variables: Vec::new(),
            ignored: Ignored::sort(changes, sides),
            inventory: serde_json::from_slice(&stored).unwrap_or_default(),
            folder,
            top,
        }
    }

    fn writer(&self) -> Writer<'_> {
        Writer {
            tree: self.changes.tree,
            sides: &self.sides.by_name,
            top: &self.top,
            relocation: &self.relocation,
            known: &self.inventory.files,
        }
    }

    /// Copies the installed dependencies that have changed, and sets up the environment for them.
    fn install(&mut self) -> Result<()> {
        let tree = self.changes.tree;
        let inside = self.ignored.installed.iter();
        let mut folders: Vec<_> = inside
            .map(|(path, kind)| (tree.place(path), place_of(&self.top, path), *kind))
            .collect();
        let outside = environment::outside_venv(self.changes.scope);
        if let Some(venv) = outside {
            let place = self.folder.join("venv");
            self.relocation.add(&venv, &place);
            self.variables
                .push(("VIRTUAL_ENV".into(), place.clone().into()));
            folders.push((venv, place, installed::Kind::Venv));
        }
        for (from, to, kind) in folders {
            let source = kind.deep_digest(&from);
            if self.inventory.installed.get(&to) != Some(&source) || !to.exists() {
                self.inventory.installed.remove(&to);
                self.save()?;
                installed::copy(&from, &to, kind, &self.relocation)?;
                self.inventory.installed.insert(to, source);
            }
        }
        let more = environment::variables(
            self.changes.scope,
            &self.relocation,
            &self.folder,
            &self.top,
        )?;
        self.variables.extend(more);
        Ok(())
    }

    /// Makes the copy hold the project with `overlay` on it, and nothing that a run has left.
    pub fn lay_out(&mut self, overlay: &Overlay) -> Result<()> {
        let tree = self.changes.tree;
        let ignored = self
            .ignored
            .inputs
            .iter()
            .map(|file| (&*file.path, Source::Ignored(file)));
        let own = tree
            .files
            .iter()
            .chain(&tree.unwatched)
            .map(|file| (&*file.path, Source::Project(file)));
        let mut plan: BTreeMap<&str, Source> = ignored.chain(own).collect();
        for (path, content) in &overlay.0 {
            match content {
                Some(content) => plan.insert(path, Source::Mixed(content)),
                None => plan.remove(&**path),
            };
        }
        let mut folders = BTreeSet::new();
        let installed = self.ignored.installed.iter().map(|(path, _)| parent(path));
        let empty = tree
            .empty_folders
            .iter()
            .chain(&self.ignored.empty_folders)
            .map(String::as_str);
        let left_out = self.ignored.left_out.iter().map(|path| parent(path));
        for mut folder in plan
            .keys()
            .map(|path| parent(path))
            .chain(installed)
            .chain(empty)
            .chain(left_out)
        {
            while !folder.is_empty() && folders.insert(folder) {
                folder = parent(folder);
            }
        }
        // A link in the place of a folder would lead the writes below it out of the copy.
        plan.retain(|path, _| !folders.contains(path));
        self.remove_strays(|path, is_folder| match is_folder {
            true => folders.contains(path),
            false => plan.contains_key(path),
        })?;
        for folder in folders {
            fs_err::create_dir_all(place_of(&self.top, folder))?;
        }
        let plan: Vec<_> = plan.into_iter().collect();
        let writer = self.writer();
        let written = in_parallel(&plan, |(path, source)| {
            let entry = writer
                .put(path, *source)
                .with_context(|| format!("cannot copy {path}"))?;
            Ok(((*path).to_owned(), entry))
        });
        self.inventory.files = written.into_iter().collect::<Result<_>>()?;
        self.save()
    }

    fn remove_strays(&self, is_planned: impl Fn(&str, bool) -> bool) -> Result<()> {
        let mut entries = WalkDir::new(&self.top).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let (path, is_folder) = (
                relative(&self.top, entry.path()).unwrap_or_default(),
                entry.file_type().is_dir(),
            );
            // Python's caches are kept for speed. The writer drops those that a new file outdates.
            let is_lasting = [".git", "__pycache__"]
                .iter()
                .any(|name| entry.file_name() == *name)
                || self
                    .ignored
                    .installed
                    .iter()
                    .any(|(installed, _)| *installed == path);
            if is_lasting || !is_planned(&path, is_folder) {
                if is_folder {
                    entries.skip_current_dir();
                }
                if !(is_lasting && is_folder) {
                    files::remove(entry.path())?;
                }
            }
        }
        Ok(())
    }

    /// It needs no sync: a torn inventory reads as an empty one.
    fn save(&self) -> Result<()> {
        Ok(fs_err::write(
            self.folder.join("inventory.json"),
            serde_json::to_vec(&self.inventory)?,
        )?)
    }

    /// Makes git in the copy take the files as committed, for a check such as `git diff --exit-code`.
    pub fn commit(&self) -> Result<()> {
        repository::commit_all(self.changes.tree, &self.top)
    }

    /// An ignored file or folder that was left out, and that the last run did not build.
    pub fn missing(&self) -> Option<&str> {
        let mut left_out = self.ignored.left_out.iter().map(String::as_str);
        left_out.find(|path| !place_of(&self.top, path).exists())
    }
}
