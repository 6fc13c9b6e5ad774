//! Where goals are kept: `~/.goalify/sessions/<session id>/goal.json`.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::{Goal, Home, Receipt, VERSION, Verdict};

pub(super) const GOAL: &str = "goal.json";
pub(super) const RECEIPT: &str = "receipt.json";

/// One session's folder.
#[derive(Clone, Debug)]
pub struct Store {
    pub home: Home,
    pub folder: PathBuf,
    pub session: String,
}

#[derive(Debug, thiserror::Error)]
enum Unreadable {
    #[error("it is damaged")]
    Corrupt,
    #[error("a newer goalify wrote it (format {0}), so it is left untouched; upgrade goalify")]
    Newer(u64),
}

impl Store {
    /// Costs one system call, which is all that a session without a goal pays.
    pub fn has_goal(&self) -> bool {
        self.folder.join(GOAL).exists()
    }

    /// Needs no lock, since the file is only ever replaced whole.
    pub fn load(&self) -> Result<Option<Goal>> {
        self.read(GOAL, VERSION)
    }

    /// The goal as it stands, or else the last one that this session had.
    pub fn receipt(&self) -> Result<Option<Receipt>> {
        match self.load()? {
            Some(goal) => Ok(Some(Receipt::of(&goal))),
            None => self.read(RECEIPT, Receipt::VERSION),
        }
    }

    fn read<T: serde::de::DeserializeOwned>(&self, name: &str, known: u32) -> Result<Option<T>> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let path = self.folder.join(name);
        let bytes = match fs_err::read(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            read => read?,
        };
        let parsed = match serde_json::from_slice(&bytes) {
            Ok(Versioned { version }) if version > known.into() => Err(Unreadable::Newer(version)),
            _ => serde_json::from_slice(&bytes).map_err(|_| Unreadable::Corrupt),
        };
        parsed
            .map(Some)
            .with_context(|| format!("cannot use {}", path.display()))
    }

    /// A separate file is locked, since a rename swaps `goal.json` out from under a lock.
    pub fn lock(&self, deadline: Instant) -> Result<Locked<'_>> {
        let open = || {
            fs_err::File::options()
                .create(true)
                .append(true)
                .open(self.folder.join("lock"))
        };
        let file = open().or_else(|_| create_private_folder(&self.folder).and_then(|()| open()));
        let lock = file.context(CANNOT_SAVE)?.into_parts().0;
        let mut pause = Duration::from_micros(200);
        loop {
            match lock.try_lock() {
                Ok(()) => {
                    return Ok(Locked {
                        store: self,
                        _lock: lock,
                    });
                }
                Err(TryLockError::Error(error)) => return Err(error).context(CANNOT_SAVE),
                Err(TryLockError::WouldBlock) if Instant::now() >= deadline => {
                    bail!("another goalify process is holding the goal; try again")
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(pause),
            }
            pause = (pause * 2).min(Duration::from_millis(10));
        }
    }

    pub fn sealed_brief(&self, goal: &Goal) -> PathBuf {
        self.folder
            .join(format!("brief-{:016x}.md", goal.brief_text))
    }
}

const CANNOT_SAVE: &str =
    "cannot save the goal; free some space, or set GOALIFY_HOME to a writable folder";

/// The right to change a session's goal.
pub struct Locked<'a> {
    pub store: &'a Store,
    _lock: File,
}

impl Locked<'_> {
    /// A damaged file is set aside, so this fails only once for it.
    pub fn load(&self) -> Result<Option<Goal>> {
        match self.store.load() {
            Err(error) if matches!(error.downcast_ref(), Some(Unreadable::Corrupt)) => {
                let aside = self.store.folder.join("goal.json.corrupt");
                fs_err::rename(self.store.folder.join(GOAL), &aside)?;
                bail!(
                    "the goal's file was damaged and has moved to {}. This session now has no goal; \
                     set it again with `goalify goal BRIEF`",
                    aside.display()
                )
            }
            loaded => loaded,
        }
    }

    /// Writes a file of the session: atomic, fsynced, and private to the user. Under the lock
    /// the draft needs no random name, and one that a kill left behind is simply written over.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let draft = self.store.folder.join("draft");
        let write = || {
            let mut options = File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            let mut file = options
                .write(true)
                .create(true)
                .truncate(true)
                .open(&draft)?;
            file.write_all(bytes)?;
            file.sync_all()?;
            std::fs::rename(&draft, path)?;
            #[cfg(unix)]
            File::open(&self.store.folder)?.sync_all()?;
            io::Result::Ok(())
        };
        write()
            .inspect_err(|_| _ = std::fs::remove_file(&draft))
            .with_context(|| path.display().to_string())
            .context(CANNOT_SAVE)
    }

    pub fn save(&self, goal: &Goal) -> Result<()> {
        self.write(&self.store.folder.join(GOAL), &serde_json::to_vec(goal)?)
    }

    /// A goal leaves its receipt behind when it is cleared or replaced. An unfinished one does
    /// too, or an earlier goal that was met would be reported in its place.
    pub fn keep_receipt(&self, goal: &Goal) -> Result<()> {
        let receipt = Receipt {
            cleared: true,
            ..Receipt::of(goal)
        };
        match self.write(
            &self.store.folder.join(RECEIPT),
            &serde_json::to_vec(&receipt)?,
        ) {
            // A full disk must not keep the user from stopping a goal.
            Err(_) if receipt.verdict == Verdict::NotMet => Ok(()),
            written => written,
        }
    }

    pub fn clear(&self, goal: &Goal) -> Result<()> {
        self.keep_receipt(goal)?;
        Ok(fs_err::remove_file(self.store.folder.join(GOAL))?)
    }
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let named =
        |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
    builder.recursive(true).create(path).map_err(named)
}
