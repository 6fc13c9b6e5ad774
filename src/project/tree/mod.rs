//! The project's files as they stand: every file that git would not ignore.

mod fingerprint;
mod globs;
mod name;
mod rules;
mod scope;
mod walk;

use std::io::Read;
use std::path::PathBuf;

pub use fingerprint::Fingerprint;
pub use globs::{Globs, LooseGlob};
pub use name::{file_name, is_within, join, name_of, parent, place_of, relative};
pub use scope::Scope;
pub use walk::is_cache;

use crate::os::stamp::Stamp;
use crate::project::Repository;

#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub top: PathBuf,
    /// Sorted by path.
    pub files: Vec<File>,
    /// The files that git would not ignore, but that are out of [`Scope`].
    pub unwatched: Vec<File>,
    /// The outermost files and folders that are ignored.
    pub ignored: Vec<String>,
    pub empty_folders: Vec<String>,
    /// Files and folders that cannot be seen from here, as under a sandbox's deny rule.
    pub hidden: Vec<String>,
    /// The one at the top, and those inside it. Outermost first.
    pub repositories: Vec<Repository>,
}

#[derive(Clone, Debug)]
pub struct File {
    /// From the top, with forward slashes.
    pub path: String,
    pub stamp: Stamp,
}

impl Tree {
    pub fn position(&self, path: &str) -> Option<usize> {
        self.files
            .binary_search_by(|file| (*file.path).cmp(path))
            .ok()
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        self.position(path).map(|at| &self.files[at])
    }

    /// `path` as the tree spells it, on a disk that takes it in another letter case too.
    pub fn spelling(&self, path: String) -> String {
        if self.get(&path).is_some() || !self.place(&path).is_file() {
            return path;
        }
        let lower = path.to_lowercase();
        let mut files = self.files.iter().map(|file| &file.path);
        let found = files.find(|own| own.to_lowercase() == lower);
        found.cloned().unwrap_or(path)
    }

    /// The file with this name, or those under the folder.
    pub fn within<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a File> {
        let later = &self.files[self.files.partition_point(|file| *file.path < *path)..];
        let alike = later
            .iter()
            .take_while(move |file| file.path.starts_with(path));
        alike.filter(move |file| is_within(&file.path, path))
    }

    pub fn place(&self, path: &str) -> PathBuf {
        place_of(&self.top, path)
    }

    /// Adds the tree of one of its folders. It must be sorted afterwards.
    fn graft(&mut self, folder: &str, inner: Self) {
        let moved = |path| format!("{folder}/{path}");
        self.files.extend(inner.files.into_iter().map(|file| File {
            path: moved(file.path),
            ..file
        }));
        self.ignored.extend(inner.ignored.into_iter().map(moved));
        self.empty_folders
            .extend(inner.empty_folders.into_iter().map(moved));
        self.hidden.extend(inner.hidden.into_iter().map(moved));
        self.repositories.extend(inner.repositories);
    }

    fn sort(&mut self) {
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        self.files.dedup_by(|a, b| a.path == b.path);
    }

    /// The paths that were written, added or deleted since `earlier`.
    pub fn changes_from(&self, earlier: &Self) -> Vec<String> {
        let same = |(now, then): (&File, &File)| now.stamp == then.stamp && now.path == then.path;
        let pairs = self.files.iter().zip(&earlier.files);
        let agreed = pairs.take_while(|pair| same(*pair)).count();
        let is_new = |file: &&File| {
            earlier
                .get(&file.path)
                .is_none_or(|then| !same((file, then)))
        };
        let written = self.files[agreed..].iter().filter(is_new);
        let deleted = earlier.files[agreed..].iter();
        let deleted = deleted.filter(|file| self.get(&file.path).is_none());
        written
            .chain(deleted)
            .map(|file| file.path.clone())
            .collect()
    }

    /// A hash of a small regular file's content.
    pub fn digest(&self, file: &File) -> Option<u64> {
        const LARGEST: u64 = 256 * 1024;
        if !file.stamp.is_regular() || file.stamp.size() > LARGEST {
            return None;
        }
        // The stamp has the size, which saves two of five system calls.
        let mut content = vec![0; file.stamp.size() as usize];
        let mut opened = std::fs::File::open(self.place(&file.path)).ok()?;
        opened.read_exact(&mut content).ok()?;
        Some(xxhash_rust::xxh3::xxh3_64(&content))
    }
}
