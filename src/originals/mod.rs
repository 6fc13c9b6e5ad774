//! The originals: the project's files when the goal began, and what has changed since.
//!
//! A [`Snapshot`] names every file's content by its git id, so in a repository only the files that
//! git does not hold are copied. Nothing here runs git, or writes to the repository.

mod changes;
mod reach;
mod side;
mod snapshot;
mod summary;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

pub use changes::{Change, Changes};
pub use reach::{Age, Reach, scope_of};
pub use side::{NamedSides, Side, Sides, has_test_name};
pub use snapshot::{FileKind, Id, Snapshot, Version, content_of};
pub use summary::{ChangedFile, Edit};

use crate::os::moment::Moment;
use crate::os::parallel::in_parallel;
use crate::project::tree::{Fingerprint, Scope, Tree};
use crate::text::digest;

/// How many bytes of files that git does not hold are copied, smallest first.
const MOST_KEPT: u64 = 256 * 1024 * 1024;

/// Stored as one file: this as a line of JSON, and then the copies.
#[derive(Debug, Serialize, Deserialize)]
pub struct Originals {
    /// An ignored file that is newer than this may have been built from the agent's work.
    pub since: Moment,
    /// Matches the tree for as long as it is just these files.
    pub fingerprint: Option<Fingerprint>,
    snapshot: Snapshot,
    /// Where each copy is, counted from the first.
    kept: BTreeMap<Id, Range<u64>>,
    #[serde(skip)]
    copies: Copies,
}

#[derive(Debug)]
enum Copies {
    Unsaved(Vec<u8>),
    /// In this file, from this offset on.
    Saved(PathBuf, u64),
}

impl Default for Copies {
    fn default() -> Self {
        Self::Unsaved(Vec::new())
    }
}

impl Originals {
    /// The files as they stand.
    pub fn take(scope: &Scope, tree: &Tree) -> Result<Self> {
        let (snapshot, mut outside_git) = Snapshot::take(scope, tree)?;
        outside_git.sort_by_key(|file| file.stamp.size());
        let mut total = 0;
        outside_git.retain(|file| {
            total += file.stamp.size();
            total <= MOST_KEPT
        });
        let mut originals = Self::of(snapshot, Moment::now());
        originals.fingerprint = Some(Fingerprint::of(tree));
        let contents = in_parallel(&outside_git, |file| content_of(tree, file));
        for (file, content) in outside_git.iter().zip(contents) {
            if let Some((version, content)) =
                originals.snapshot.listed(&file.path).zip(content.ok())
            {
                originals.keep(version.id, &content);
            }
        }
        Ok(originals)
    }

    /// Files that git holds all of.
    pub fn of(snapshot: Snapshot, since: Moment) -> Self {
        Self {
            since,
            fingerprint: None,
            snapshot,
            kept: BTreeMap::new(),
            copies: Copies::default(),
        }
    }

    fn keep(&mut self, id: Id, content: &[u8]) {
        if let Copies::Unsaved(copies) = &mut self.copies {
            self.kept.entry(id).or_insert_with(|| {
                copies.extend_from_slice(content);
                (copies.len() - content.len()) as u64..copies.len() as u64
            });
        }
    }

    /// Takes a file back to how it was before `change`, which is a change since `earlier`.
    pub fn revert(&mut self, earlier: &Self, change: &Change) {
        if let Some(Version { id, .. }) = change.before
            && let Ok(Some(content)) = earlier.copy(id)
        {
            self.keep(id, &content);
        }
        self.snapshot.set(&change.path, change.before);
        (self.since, self.fingerprint) = (self.since.min(earlier.since), None);
    }

    /// The copy with this id, if one was kept.
    fn copy(&self, id: Id) -> Result<Option<Vec<u8>>> {
        let Some(range) = self.kept.get(&id) else {
            return Ok(None);
        };
        Ok(match &self.copies {
            Copies::Unsaved(all) => all
                .get(range.start as usize..range.end as usize)
                .map(Vec::from),
            Copies::Saved(path, start) => {
                let mut file = fs_err::File::open(path)?;
                file.seek(SeekFrom::Start(start + range.start))?;
                let mut content = vec![0; (range.end - range.start) as usize];
                file.read_exact(&mut content)?;
                Some(content)
            }
        })
    }

    /// Stands for which files these are.
    pub fn digest(&self) -> u64 {
        digest(&self.snapshot)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = serde_json::to_vec(self)?;
        bytes.push(b'\n');
        if let Copies::Unsaved(copies) = &self.copies {
            bytes.extend_from_slice(copies);
        }
        Ok(bytes)
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            let mut line = Vec::new();
            BufReader::new(std::fs::File::open(path)?).read_until(b'\n', &mut line)?;
            anyhow::Ok(Self {
                copies: Copies::Saved(path.to_owned(), line.len() as u64),
                ..serde_json::from_slice(&line)?
            })
        };
        read().context("the goal's originals are gone, or were never kept")
    }
}
