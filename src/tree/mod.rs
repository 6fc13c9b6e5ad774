//! The project's files as they stand: every file that git would not ignore,
//! less `.goal/` and the brief.

mod fingerprint;
mod globs;
mod rules;
mod stamp;
mod walk;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use fingerprint::Fingerprint;
pub use globs::{Globs, LooseGlob};
pub use stamp::Stamp;

#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub root: PathBuf,
    /// Sorted by path.
    pub files: Vec<File>,
    /// A folder's stamp is the only trace of a file that was deleted from it.
    pub folders: Vec<File>,
}

#[derive(Clone, Debug)]
pub struct File {
    /// Relative to the root, with forward slashes.
    pub path: String,
    pub stamp: Stamp,
}

impl Tree {
    /// `left_out` is the brief, if there is one.
    pub fn scan(root: &Path, left_out: Option<&Path>) -> Result<Self> {
        let mut tree = walk::walk(root)?;
        if let Some(path) = left_out.and_then(|path| relative(root, path)) {
            tree.files.retain(|file| file.path != path);
        }
        Ok(tree)
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        let found = self.files.binary_search_by(|file| (*file.path).cmp(path));
        found.ok().map(|at| &self.files[at])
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
        let mut opened = std::fs::File::open(self.root.join(&file.path)).ok()?;
        opened.read_exact(&mut content).ok()?;
        Some(xxhash_rust::xxh3::xxh3_64(&content))
    }
}

/// `path` as the tree names it, if it lies under `root`.
pub fn relative(root: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(root).ok()?.iter();
    let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}
