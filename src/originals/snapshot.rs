//! The content of every file of a tree, in a few lines where git already holds it.

use std::collections::BTreeMap;
use std::io;

use anyhow::{Result, anyhow};
use gix_index::entry::{Flags, Mode, Stage, stat::Time};
use gix_index::hash::{Kind, ObjectId};
use gix_index::{Entry, State};
use serde::{Deserialize, Serialize};

use crate::os::parallel::in_parallel;
use crate::os::stamp::Stamp;
use crate::project::Repository;
use crate::project::tree::{File, Scope, Tree, name_of, relative};

/// A file that git does not track is known by its stamp if it is larger than this.
const LARGEST_HASHED: u64 = 64 * 1024 * 1024;

/// Git's id for a file's content, or for a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Id(pub ObjectId);

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.0.to_string()
    }
}

impl TryFrom<String> for Id {
    type Error = anyhow::Error;

    fn try_from(hex: String) -> Result<Self> {
        let id = ObjectId::from_hex(hex.as_bytes());
        id.map(Self).map_err(|_| anyhow!("`{hex}` is no git id"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileKind {
    Plain,
    Executable,
    Link,
}

impl From<Stamp> for FileKind {
    fn from(stamp: Stamp) -> Self {
        match (stamp.is_regular(), stamp.mode() & 0o100) {
            (false, _) => Self::Link,
            (true, 0) => Self::Plain,
            (true, _) => Self::Executable,
        }
    }
}

/// One state of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub id: Id,
    pub kind: FileKind,
}

/// A clean repository is a single git tree. The ids come from git's index, which has one for each
/// folder that is as it was last committed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    /// By folder, named with a closing slash unless it is the top.
    pub(super) trees: BTreeMap<String, Id>,
    /// The files that are in none of those trees, or differ from them. `None` is a deleted file.
    pub(super) files: BTreeMap<String, Option<Version>>,
}

/// A file that the index does not vouch for, with the version that the index has of it.
type Doubtful<'a> = (&'a File, Option<Version>);

impl Snapshot {
    /// Also gives the files whose content git does not hold.
    pub fn take<'a>(scope: &Scope, tree: &'a Tree) -> Result<(Self, Vec<&'a File>)> {
        let mut snapshot = Self::default();
        let mut is_tracked = vec![false; tree.files.len()];
        let mut doubtful = Vec::new();
        for repository in &tree.repositories {
            doubtful.extend(snapshot.add_index(scope, tree, repository, &mut is_tracked)?);
        }
        let untracked = tree.files.iter().zip(is_tracked).filter(|(_, is)| !is);
        doubtful.extend(untracked.map(|(file, _)| (file, None)));
        let hash = tree
            .repositories
            .first()
            .map_or(Kind::Sha1, Repository::hash_kind);
        let versions = in_parallel(&doubtful, |doubtful| version_of(tree, doubtful, hash));
        let mut outside_git = Vec::new();
        for ((file, indexed), version) in doubtful.into_iter().zip(versions) {
            let version = version?;
            if indexed != Some(version) {
                snapshot.set(&file.path, Some(version));
            }
            let is_hashed = indexed.is_some() || file.stamp.size() <= LARGEST_HASHED;
            if is_hashed && indexed.is_none_or(|indexed| indexed.id != version.id) {
                outside_git.push(file);
            }
        }
        Ok((snapshot, outside_git))
    }

    /// `trees` has a git tree for each folder that is a repository.
    pub fn of_trees(trees: impl IntoIterator<Item = (String, Id)>) -> Self {
        let trees = trees.into_iter().map(|(folder, id)| (prefix(folder), id));
        Self {
            trees: trees.collect(),
            files: BTreeMap::new(),
        }
    }

    /// Whether each file is as git last committed it.
    pub fn is_committed(&self) -> bool {
        self.files.is_empty()
    }

    pub(super) fn set(&mut self, path: &str, version: Option<Version>) {
        self.files.insert(path.to_owned(), version);
    }

    pub(super) fn listed(&self, path: &str) -> Option<Version> {
        *self.files.get(path)?
    }

    fn add_index<'a>(
        &mut self,
        scope: &Scope,
        tree: &'a Tree,
        repository: &Repository,
        is_tracked: &mut [bool],
    ) -> Result<Vec<Doubtful<'a>>> {
        let top = prefix(relative(&tree.top, &repository.top).unwrap_or_default());
        let index = repository.tracked()?.index();
        let mut folders = BTreeMap::new();
        if let Some(cached) = index.tree() {
            add_unchanged_folders(cached, top.clone(), &mut folders);
        }
        let (mut doubtful, mut path, mut next) = (Vec::new(), String::new(), 0);
        for entry in index.entries().iter().filter(|entry| is_staged(entry)) {
            path.clone_from(&top);
            path.push_str(&name_of(entry.path(index)));
            if entry.mode.is_sparse() {
                self.trees.insert(path.clone(), Id(entry.id));
                continue;
            }
            let indexed = indexed_version(entry);
            let mut earlier = folders.range::<String, _>(..=&path);
            if earlier
                .next_back()
                .is_none_or(|(folder, _)| !path.starts_with(folder))
            {
                self.set(&path, Some(indexed));
            }
            // Both lists are sorted, so the next file is nearly always the one.
            let is_next = tree.files.get(next).is_some_and(|file| file.path == path);
            match is_next.then_some(next).or_else(|| tree.position(&path)) {
                Some(at) => {
                    (is_tracked[at], next) = (true, at + 1);
                    if !vouches_for(index, entry, tree.files[at].stamp) {
                        doubtful.push((&tree.files[at], Some(indexed)));
                    }
                }
                None if entry.flags.contains(Flags::SKIP_WORKTREE) || !scope.covers(&path) => {}
                None => self.set(&path, None),
            }
        }
        self.trees.extend(folders);
        Ok(doubtful)
    }
}

fn prefix(folder: String) -> String {
    if folder.is_empty() {
        folder
    } else {
        folder + "/"
    }
}

fn add_unchanged_folders(
    cached: &gix_index::extension::Tree,
    folder: String,
    folders: &mut BTreeMap<String, Id>,
) {
    if cached.num_entries.is_some() {
        folders.insert(folder, Id(cached.id));
        return;
    }
    for child in &cached.children {
        add_unchanged_folders(child, format!("{folder}{}/", name_of(&child.name)), folders);
    }
}

/// Not a conflict, a submodule or the mere intent to add a file.
fn is_staged(entry: &Entry) -> bool {
    entry.stage() == Stage::Unconflicted
        && !entry.mode.is_submodule()
        && !entry.flags.contains(Flags::INTENT_TO_ADD)
}

fn indexed_version(entry: &Entry) -> Version {
    let kind = match entry.mode {
        Mode::SYMLINK => FileKind::Link,
        Mode::FILE_EXECUTABLE => FileKind::Executable,
        _ => FileKind::Plain,
    };
    let id = Id(entry.id);
    Version { id, kind }
}

/// Git's own test of a file's stamp. A file that was written in the same tick as the index may
/// have changed again without showing it.
fn vouches_for(index: &State, entry: &Entry, stamp: Stamp) -> bool {
    let nanos = |time: Time| i64::from(time.secs) * 1_000_000_000 + i64::from(time.nsecs);
    let written = index.timestamp();
    let written = written.unix_seconds() * 1_000_000_000 + i64::from(written.nanoseconds());
    let [modified, changed] = stamp.nanos();
    entry.stat.size == stamp.size() as u32
        && nanos(entry.stat.mtime) == modified
        && modified < written
        && (!cfg!(unix)
            || (nanos(entry.stat.ctime) == changed && indexed_version(entry).kind == stamp.into()))
}

fn version_of(tree: &Tree, &(file, indexed): &Doubtful, hash: Kind) -> Result<Version> {
    let hash = indexed.map_or(hash, |indexed| indexed.id.0.kind());
    let id_of = |content: &[u8]| {
        let id = gix_object::compute_hash(hash, gix_object::Kind::Blob, content);
        id.map(Id)
            .map_err(|error| anyhow!("{}: {error}", file.path))
    };
    let is_read = indexed.is_some() || file.stamp.size() <= LARGEST_HASHED;
    let content = is_read.then(|| content_of(tree, file).ok()).flatten();
    let content = content.unwrap_or_else(|| file.stamp.bytes().concat());
    let mut version = Version {
        id: id_of(&content)?,
        kind: file.stamp.into(),
    };
    if let Some(indexed) = indexed {
        // Git may have checked the file out with CRLF line ends.
        let with_lf = || Some(str::from_utf8(&content).ok()?.replace("\r\n", "\n"));
        if version.id != indexed.id
            && content.contains(&b'\r')
            && with_lf().is_some_and(|text| id_of(text.as_bytes()).is_ok_and(|id| id == indexed.id))
        {
            version.id = indexed.id;
        }
        if !cfg!(unix) {
            version.kind = indexed.kind;
        }
    }
    Ok(version)
}

/// As git stores it: the content of a link is its target.
pub fn content_of(tree: &Tree, file: &File) -> io::Result<Vec<u8>> {
    let place = tree.place(&file.path);
    match file.stamp.is_regular() {
        true => fs_err::read(place),
        false => Ok(fs_err::read_link(place)?
            .into_os_string()
            .into_encoded_bytes()),
    }
}
