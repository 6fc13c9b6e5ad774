//! The private folder under `TMPDIR` in which `verify` keeps a goal's logs, notes and scratch copy.
//!
//! A sandbox lets the agent write there and nowhere else outside the project.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::os::moment::Moment;
use crate::os::path::real;
use crate::os::write::create_private_folder;

const COPY: &str = "copy";
const LOGS: &str = "logs-";
/// How many runs of `verify` keep their logs, for each goal or project.
const KEPT_LOGS: usize = 3;
/// How many goals and projects keep a folder, and for how long after its last use.
const KEPT_FOLDERS: usize = 40;
const KEPT_FOR: Duration = Duration::from_secs(3 * 24 * 60 * 60);

pub struct Scratch {
    pub folder: PathBuf,
}

impl Scratch {
    /// Where this process would keep it.
    pub fn of(key: u64) -> Self {
        let folder = real(&std::env::temp_dir())
            .join(own_name())
            .join(format!("{key:016x}"));
        Self { folder }
    }

    /// `None` if nothing can be written, as in a read-only sandbox.
    pub fn open(key: u64) -> Option<Self> {
        let Self { folder } = Self::of(key);
        let all = folder.parent()?.to_owned();
        create_private_folder(&all)
            .ok()
            .filter(|()| is_ours(&all))?;
        create_private_folder(&folder).ok()?;
        let others = newest_first(&all, "")
            .into_iter()
            .filter(|(_, other)| *other != folder);
        for (rank, (age, other)) in others.enumerate() {
            let other = Self { folder: other };
            if (rank >= KEPT_FOLDERS || age > KEPT_FOR) && other.try_lock().is_some() {
                let _ = std::fs::remove_dir_all(other.folder);
            }
        }
        Some(Self { folder })
    }

    /// The one that holds `logs`. That path comes from a transcript, so it must be one that
    /// [`Self::new_logs`] could have given for this key.
    pub fn holding(logs: &Path, key: u64) -> Option<Self> {
        let folder = logs.parent()?;
        folder
            .ends_with(format!("{}/{key:016x}", own_name()))
            .then(|| Self {
                folder: folder.to_owned(),
            })
    }

    /// A folder for one run's logs. The oldest ones make way.
    pub fn new_logs(&self) -> Option<PathBuf> {
        for (_, old) in newest_first(&self.folder, LOGS)
            .into_iter()
            .skip(KEPT_LOGS - 1)
        {
            let _ = std::fs::remove_dir_all(old);
        }
        let name = format!(
            "{LOGS}{:x}-{:x}",
            Moment::now().millis(),
            std::process::id()
        );
        let logs = self.folder.join(name);
        std::fs::create_dir(&logs).ok().map(|()| logs)
    }

    pub(super) fn copy(&self) -> PathBuf {
        self.folder.join(COPY)
    }

    /// The right to use the copy, unless another `verify` has it.
    pub(super) fn try_lock(&self) -> Option<File> {
        let file = File::create(self.folder.join("lock")).ok()?;
        file.try_lock().ok().map(|()| file)
    }

    /// What cannot be removed now goes when the folder does.
    pub fn remove_copy(&self) {
        if self.copy().exists()
            && let Some(_lock) = self.try_lock()
        {
            let _ = std::fs::remove_dir_all(self.copy());
        }
    }
}

/// The entries whose names start so, each with how long ago it last changed.
fn newest_first(folder: &Path, start: &str) -> Vec<(Duration, PathBuf)> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let own = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(start));
    let aged = own.filter_map(|entry| {
        let modified = entry.metadata().ok()?.modified().ok()?;
        Some((modified.elapsed().unwrap_or_default(), entry.path()))
    });
    let mut aged: Vec<_> = aged.collect();
    aged.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(&a.1)));
    aged
}

#[cfg(unix)]
fn own_name() -> String {
    format!("goalify-{}", rustix::process::geteuid().as_raw())
}

/// In a shared `/tmp`, another user could have made the folder first.
#[cfg(unix)]
fn is_ours(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let own = rustix::process::geteuid().as_raw();
    (folder.symlink_metadata()).is_ok_and(|found| found.is_dir() && found.uid() == own)
}

#[cfg(not(unix))]
fn own_name() -> String {
    "goalify".to_owned()
}

#[cfg(not(unix))]
fn is_ours(_folder: &Path) -> bool {
    true
}
