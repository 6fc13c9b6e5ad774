//! The project's files as they stand: every file that git would not ignore,
//! less `.goal/` and the brief.

mod fingerprint;
mod globs;
mod rules;
mod stamp;
mod walk;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

pub use fingerprint::Fingerprint;
pub use globs::Globs;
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

/// Maps `items` in order, on several threads when there are enough to pay for them.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    const FEW: usize = 48;
    const MOST_THREADS: usize = 8;
    if items.len() < FEW {
        return items.iter().map(work).collect();
    }
    let threads = std::thread::available_parallelism().map_or(1, |n| n.get().min(MOST_THREADS));
    let batches: Vec<&[T]> = items.chunks(items.len().div_ceil(threads * 16)).collect();
    let next = AtomicUsize::new(0);
    let take_batches = || {
        let mut done = Vec::new();
        loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(batch) = batches.get(at) else {
                return done;
            };
            done.push((at, batch.iter().map(&work).collect::<Vec<R>>()));
        }
    };
    let mut done = std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(take_batches)).collect();
        let mut done = take_batches();
        for other in others {
            let joined = other.join();
            done.extend(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|(at, _)| *at);
    done.into_iter().flat_map(|(_, results)| results).collect()
}
