//! Reads a git repository's objects, without running git.

use anyhow::{Context, Result, anyhow};
use gix_index::hash::ObjectId;
use gix_object::FindExt;
use gix_object::tree::EntryKind;

use super::Repository;

pub struct Objects(gix_odb::Handle);

impl Objects {
    pub fn of(repository: &Repository) -> Result<Self> {
        let folder = repository.common_dir.join("objects");
        let handle = gix_odb::at(&folder, repository.hash_kind());
        let handle = handle.with_context(|| format!("cannot read {}", folder.display()))?;
        Ok(Self(handle))
    }

    pub fn blob(&self, id: ObjectId) -> Result<Vec<u8>> {
        let mut buffer = Vec::new();
        let blob = self.0.find_blob(&id, &mut buffer);
        Ok(blob.map_err(|error| anyhow!("{error}"))?.data.to_vec())
    }

    /// The name, kind and id of each entry of a tree.
    pub fn tree(&self, id: ObjectId) -> Result<Vec<(Vec<u8>, EntryKind, ObjectId)>> {
        let mut buffer = Vec::new();
        let tree = self.0.find_tree(&id, &mut buffer);
        let entries = tree
            .map_err(|error| anyhow!("{error}"))?
            .entries
            .into_iter();
        Ok(Vec::from_iter(entries.map(|entry| {
            (
                entry.filename.to_vec(),
                entry.mode.kind(),
                entry.oid.to_owned(),
            )
        })))
    }
}
