//! The files that differ from the originals, and their content on either side.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use gix_object::tree::EntryKind;

use super::{FileKind, Id, Originals, Snapshot, Version, content_of};
use crate::project::Objects;
use crate::project::tree::{Scope, Tree, is_within, name_of, relative};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    /// `None` for a file that was added.
    pub before: Option<Version>,
    /// `None` for a file that was deleted.
    pub after: Option<Version>,
}

pub struct Changes<'a> {
    pub scope: &'a Scope,
    pub tree: &'a Tree,
    pub originals: &'a Originals,
    /// Sorted by path.
    pub list: Vec<Change>,
    /// Each repository's folder and objects, innermost first.
    repositories: Vec<(String, Objects)>,
}

impl<'a> Changes<'a> {
    /// `tree` may be another checkout of the project, such as a linked worktree.
    pub fn between(originals: &'a Originals, scope: &'a Scope, tree: &'a Tree) -> Result<Self> {
        let (mut now, _) = Snapshot::take(scope, tree)?;
        let mut changes = Self {
            scope,
            tree,
            originals,
            list: Vec::new(),
            repositories: Vec::new(),
        };
        for repository in tree.repositories.iter().rev() {
            let folder = relative(&tree.top, &repository.top).unwrap_or_default();
            changes
                .repositories
                .push((folder, Objects::of(repository)?));
        }
        let mut then = originals.snapshot.clone();
        changes.open_differing_trees(&mut then, &mut now)?;
        let mut versions: BTreeMap<String, [Option<Version>; 2]> = BTreeMap::new();
        for (at, snapshot) in [then, now].into_iter().enumerate() {
            for (path, version) in snapshot.files {
                versions.entry(path).or_default()[at] = version;
            }
        }
        let is_hidden = |path: &str| tree.hidden.iter().any(|hidden| is_within(path, hidden));
        changes.list = (versions.into_iter())
            .filter(|(path, [before, after])| {
                before != after && scope.covers(path) && !is_hidden(path)
            })
            .map(|(path, [before, after])| Change {
                path,
                before,
                after,
            })
            .collect();
        Ok(changes)
    }

    /// Replaces git trees by their files, from the top down. A folder with the same id on both
    /// sides and nothing listed under it is dropped unread, so the work follows the size of the change.
    fn open_differing_trees(&self, then: &mut Snapshot, now: &mut Snapshot) -> Result<()> {
        let first = |snapshot: &Snapshot| snapshot.trees.keys().next().cloned();
        while let Some(folder) = first(then).into_iter().chain(first(now)).min() {
            let ids = [then.trees.remove(&folder), now.trees.remove(&folder)];
            let lists_more = |snapshot: &Snapshot| {
                let file = snapshot
                    .files
                    .range(folder.clone()..)
                    .next()
                    .map(|(path, _)| path);
                let mut next = file.into_iter().chain(snapshot.trees.keys().next());
                next.any(|path| path.starts_with(&folder))
            };
            if ids[0] == ids[1] && !lists_more(then) && !lists_more(now) {
                continue;
            }
            for (snapshot, id) in [&mut *then, &mut *now].into_iter().zip(ids) {
                if let Some(id) = id {
                    self.open(snapshot, &folder, id)?;
                }
            }
        }
        Ok(())
    }

    fn open(&self, snapshot: &mut Snapshot, folder: &str, id: Id) -> Result<()> {
        for (name, kind, id) in self.object(folder, |objects| objects.tree(id.0))? {
            let (path, id) = (format!("{folder}{}", name_of(&name)), Id(id));
            let kind = match kind {
                EntryKind::Blob => FileKind::Plain,
                EntryKind::BlobExecutable => FileKind::Executable,
                EntryKind::Link => FileKind::Link,
                EntryKind::Tree => {
                    snapshot.trees.entry(path + "/").or_insert(id);
                    continue;
                }
                EntryKind::Commit => continue,
            };
            snapshot
                .files
                .entry(path)
                .or_insert(Some(Version { id, kind }));
        }
        Ok(())
    }

    /// Asks each repository that holds `path`.
    fn object<T>(&self, path: &str, read: impl Fn(&Objects) -> Result<T>) -> Result<T> {
        let mut holders = self
            .repositories
            .iter()
            .filter(|(folder, _)| is_within(path, folder));
        let found = holders.find_map(|(_, objects)| read(objects).ok());
        found.ok_or_else(|| {
            anyhow!("the original of ./{path} is gone: git's history was pruned, or it was too large to keep")
        })
    }

    pub fn get(&self, path: &str) -> Option<&Change> {
        let found = self
            .list
            .binary_search_by(|change| (*change.path).cmp(path));
        found.ok().map(|at| &self.list[at])
    }

    /// As git stores it, so without the filters of a checkout.
    pub fn before(&self, change: &Change) -> Result<Option<Vec<u8>>> {
        let Some(Version { id, .. }) = change.before else {
            return Ok(None);
        };
        match self.originals.copy(id)? {
            Some(content) => Ok(Some(content)),
            None => self
                .object(&change.path, |objects| objects.blob(id.0))
                .map(Some),
        }
    }

    /// Whether [`Self::before`] comes from git, and not from a copy.
    pub fn is_from_git(&self, change: &Change) -> bool {
        (change.before).is_some_and(|version| !self.originals.kept.contains_key(&version.id))
    }

    pub fn after(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let content = self.tree.get(path).map(|file| content_of(self.tree, file));
        content
            .transpose()
            .context("a file changed while it was read")
    }

    /// Whether a file or folder has this name now, and none had it at the start.
    pub fn is_new(&self, path: &str) -> bool {
        let is_added = |path: &str| self.get(path).is_some_and(|change| change.before.is_none());
        let was_there = |change: &Change| change.before.is_some() && is_within(&change.path, path);
        let mut files = self.tree.within(path).peekable();
        files.peek().is_some()
            && files.all(|file| is_added(&file.path))
            && !self.list.iter().any(was_there)
    }
}
