//! Writes one of the project's files into the scratch copy.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::{LARGEST_RELOCATED, Relocation, files};
use crate::compare::mix::Content;
use crate::originals::{FileKind, NamedSides, Side, content_of};
use crate::os::stamp::Stamp;
use crate::project::tree::{File, Tree, place_of};
use crate::text::digest;

/// Where one file of the copy comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Project(&'a File),
    /// An ignored file, which may be a build's output.
    Ignored(&'a File),
    Mixed(&'a Content),
}

pub struct Writer<'a> {
    pub tree: &'a Tree,
    pub sides: &'a NamedSides<'a>,
    /// Of the copy.
    pub top: &'a Path,
    pub relocation: &'a Relocation,
    /// What [`Self::put`] gave for each file the last time.
    pub known: &'a BTreeMap<String, (u64, Stamp)>,
}

impl Writer<'_> {
    /// Writes one file, unless the copy has it already.
    pub fn put(&self, path: &str, source: Source) -> Result<(u64, Stamp)> {
        let (tree, place) = (self.tree, place_of(self.top, path));
        let key = match source {
            Source::Project(file) | Source::Ignored(file) => digest(&file.stamp),
            Source::Mixed(content) => {
                digest(&(xxhash_rust::xxh3::xxh3_64(&content.bytes), content.kind))
            }
        };
        let stamp = || {
            place
                .symlink_metadata()
                .map(|metadata| Stamp::of(&metadata))
        };
        if let Ok(stamp) = stamp() {
            if self.known.get(path) == Some(&(key, stamp)) {
                return Ok((key, stamp));
            }
            files::remove(&place)?;
            // A `.pyc` is trusted if its source has the same size, and the same mtime to the second.
            if path.ends_with(".py") {
                let _ = std::fs::remove_dir_all(place.with_file_name("__pycache__"));
            }
        }
        let is_ignored = matches!(source, Source::Ignored(_));
        // A script or a test that names the project by its full path would reach back into it.
        let may_name_the_project = is_ignored
            || matches!(
                self.sides.of(path),
                Side::Test | Side::Settings | Side::Manifest(_)
            );
        let write = |bytes: &[u8], kind| match kind {
            FileKind::Link => {
                let original = tree.place(path);
                files::link(&self.relocation.link(bytes, &original), &place, &original)
            }
            _ if may_name_the_project => files::write(&place, &self.relocation.apply(bytes), kind),
            _ => files::write(&place, bytes, kind),
        };
        match source {
            Source::Mixed(content) => write(&content.bytes, content.kind)?,
            Source::Project(file) | Source::Ignored(file) => {
                match file.stamp.is_regular()
                    && (file.stamp.size() > LARGEST_RELOCATED || !may_name_the_project)
                {
                    true => files::copy(&tree.place(path), &place, files::Mtime::Fresh)?,
                    false => write(&content_of(tree, file)?, file.stamp.into())?,
                }
                if is_ignored && file.stamp.is_regular() {
                    files::backdate(&place)?;
                }
            }
        }
        Ok((key, stamp()?))
    }
}
