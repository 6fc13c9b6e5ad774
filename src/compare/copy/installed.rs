//! Folders of installed dependencies, which are copied whole and kept from run to run.

use std::path::Path;

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::files::{self, Mtime};
use super::{LARGEST_RELOCATED, Relocation};
use crate::os::parallel::in_parallel;
use crate::os::process::{Interrupted, was_interrupted};
use crate::os::stamp::Stamp;
use crate::project::tree::is_cache;
use crate::text::{among, digest};

/// Past this, building from nothing is likely to be quicker than copying.
const LARGEST_CARGO_TARGET: u64 = 4 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `node_modules`, `vendor` and the like.
    Packages,
    Venv,
    /// The copy needs its own: with a shared one, Cargo runs the other side's binaries.
    CargoTarget,
}

impl Kind {
    pub fn of(folder: &Path) -> Option<Self> {
        const PACKAGES: &str = "node_modules bower_components vendor deps .yarn .bundle Pods";
        let name = folder.file_name()?.to_str().filter(|_| folder.is_dir())?;
        if among(PACKAGES, name) || name.ends_with(".egg-info") || name.ends_with(".dist-info") {
            Some(Self::Packages)
        } else if folder.join("pyvenv.cfg").exists() || folder.join("conda-meta").exists() {
            Some(Self::Venv)
        } else {
            folder
                .join(".rustc_info.json")
                .exists()
                .then_some(Self::CargoTarget)
        }
    }

    /// Changes when a package is installed or removed, and not when one is merely used.
    pub fn digest(self, folder: &Path) -> u64 {
        let depth = if self == Self::Venv { 4 } else { 2 };
        sum(self.stamps(folder, depth))
    }

    /// Also changes when a file inside a package is edited, and takes longer.
    pub fn deep_digest(self, folder: &Path) -> u64 {
        sum(self.stamps(folder, usize::MAX))
    }

    /// A folder has no stamp, since its own changes when a cache is made in it.
    pub fn stamps(
        self,
        folder: &Path,
        depth: usize,
    ) -> impl Iterator<Item = (DirEntry, Option<Stamp>)> {
        // Cargo brings its own folder up to date.
        let depth = if self == Self::CargoTarget { 0 } else { depth };
        let is_wanted = move |entry: &DirEntry| {
            !self.leaves_out(entry) && !entry.file_name().to_str().is_some_and(is_cache)
        };
        let entries = WalkDir::new(folder).max_depth(depth).into_iter();
        let inside = entries.filter_entry(is_wanted).flatten().skip(1);
        inside.map(|entry| {
            let file = (!entry.file_type().is_dir()).then(|| entry.metadata().ok());
            (entry, file.flatten().map(|metadata| Stamp::of(&metadata)))
        })
    }

    /// Caches and binaries that were made from the project's own code.
    fn leaves_out(self, entry: &DirEntry) -> bool {
        let name = entry.file_name().to_str().unwrap_or("");
        match self {
            Self::Packages => {
                entry.depth() == 1 && among(".cache .tmp .vite .vite-temp .vitest", name)
            }
            Self::Venv => false,
            Self::CargoTarget if entry.file_type().is_dir() => {
                entry.depth() <= 3 && among("doc examples incremental package tmp", name)
            }
            Self::CargoTarget => {
                let is_a_program = !name.contains('.') || name.ends_with(".exe");
                is_a_program
                    && !entry
                        .path()
                        .parent()
                        .and_then(Path::parent)
                        .is_some_and(|up| up.ends_with("build") || up.ends_with(".fingerprint"))
                    && entry.depth() <= 3
            }
        }
    }
}

fn sum(stamps: impl Iterator<Item = (DirEntry, Option<Stamp>)>) -> u64 {
    let each = stamps.map(|(entry, stamp)| digest(&(entry.file_name().as_encoded_bytes(), stamp)));
    each.fold(0, u64::wrapping_add)
}

/// `from` may be a link, and is followed. The links inside it keep their text, so a workspace's
/// packages resolve within the copy.
pub fn copy(from: &Path, to: &Path, kind: Kind, relocation: &Relocation) -> Result<()> {
    files::remove(to)?;
    fs_err::create_dir_all(to)?;
    let entries = WalkDir::new(from).min_depth(1).into_iter();
    let entries = entries.filter_entry(|entry| !kind.leaves_out(entry));
    let (folders, others): (Vec<_>, Vec<_>) = entries
        .flatten()
        .partition(|entry| entry.file_type().is_dir());
    let found = in_parallel(&others, |entry| entry.metadata().ok());
    let size: u64 = found.iter().flatten().map(std::fs::Metadata::len).sum();
    if kind == Kind::CargoTarget && size > LARGEST_CARGO_TARGET {
        return files::ensure_room(to, LARGEST_CARGO_TARGET);
    }
    files::ensure_room(to, size)?;
    for folder in folders {
        fs_err::create_dir(to.join(folder.path().strip_prefix(from)?))?;
    }
    let others: Vec<_> = others
        .iter()
        .zip(found)
        .filter_map(|(entry, found)| Some((entry.path(), found?)))
        .collect();
    let copied = in_parallel(&others, |(source, metadata)| {
        if was_interrupted() {
            return Err(Interrupted.into());
        }
        let place = to.join(source.strip_prefix(from)?);
        let copy = || {
            if metadata.is_symlink() {
                let target = std::fs::read_link(source)?
                    .into_os_string()
                    .into_encoded_bytes();
                return files::link(&relocation.link(&target, source), &place, source);
            }
            if metadata.is_file()
                && metadata.len() <= LARGEST_RELOCATED
                && may_name_the_project(source)
            {
                let content = std::fs::read(source)?;
                if let std::borrow::Cow::Owned(moved) = relocation.apply(&content) {
                    return files::write(&place, &moved, Stamp::of(metadata).into());
                }
            }
            match metadata.is_file() {
                true => files::copy(source, &place, Mtime::Kept(metadata.modified()?)),
                false => Ok(()),
            }
        };
        copy().with_context(|| format!("cannot copy {}", source.display()))
    });
    copied.into_iter().collect()
}

/// The launchers, and the files by which an editable install finds its source.
fn may_name_the_project(file: &Path) -> bool {
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let (own, folder) = (name(file), file.parent().map(name).unwrap_or_default());
    among("bin .bin Scripts", &folder)
        || among("direct_url.json pyvenv.cfg .modules.yaml", &own)
        || own.starts_with(".pnpm-workspace-state")
        || own.ends_with(".pth")
        || own.ends_with(".egg-link")
        || (own.contains("editable") && own.ends_with(".py"))
}
