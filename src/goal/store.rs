//! Where goals are kept: `~/.goalify/sessions/<session id>/goal.json`.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Goal, Home, Kept, Listed, Receipt, VERSION, Verdict};
use crate::evidence::Reading;
use crate::os::write::{create_private_folder, replace_private};

pub(super) const GOAL: &str = "goal.json";
pub(super) const RECEIPT: &str = "receipt.json";
/// How the name of a goal that was cleared or replaced starts.
pub(super) const EARLIER: &str = "goal-";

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
        self.read(GOAL, VERSION, parse_goal)
    }

    /// A goal that this session had, before it was cleared or replaced.
    pub fn earlier(&self, id: u64) -> Option<Goal> {
        self.read(&earlier_name(id), VERSION, parse_goal).ok()?
    }

    pub fn originals(&self, id: u64) -> PathBuf {
        self.folder.join(format!("originals-{id:016x}"))
    }

    /// The goal as it stands, or else the last one that this session had.
    pub fn receipt(&self) -> Result<Option<Receipt>> {
        match self.load()? {
            Some(goal) => Ok(Some(Receipt::as_of_now(&goal))),
            None => self.last_receipt(),
        }
    }

    pub fn receipt_of(&self, listed: &Listed) -> Result<Option<Receipt>> {
        let cleared = |goal| Receipt {
            cleared: true,
            ..Receipt::as_of_now(&goal)
        };
        match listed.kept {
            Kept::Current => self.receipt(),
            Kept::Earlier => Ok(self
                .read(&earlier_name(listed.id()), VERSION, parse_goal)?
                .map(cleared)),
            Kept::AsReceipt => self.last_receipt(),
        }
    }

    fn last_receipt(&self) -> Result<Option<Receipt>> {
        self.read(RECEIPT, Receipt::VERSION, |bytes| {
            serde_json::from_slice(bytes).ok()
        })
    }

    fn read<T>(&self, name: &str, known: u32, parse: fn(&[u8]) -> Option<T>) -> Result<Option<T>> {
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
            _ => parse(&bytes).ok_or(Unreadable::Corrupt),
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
                // Windows cannot lock a file that is open for appending alone.
                .read(true)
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
}

fn earlier_name(id: u64) -> String {
    format!("{EARLIER}{id:016x}.json")
}

/// What was read from the transcript is only a cache. Where another version of goalify wrote it,
/// it is dropped, but for the two things in it that no second reading could give back at once.
fn parse_goal(bytes: &[u8]) -> Option<Goal> {
    if let Ok(
        goal @ Goal {
            version: VERSION, ..
        },
    ) = serde_json::from_slice(bytes)
    {
        return Some(goal);
    }
    let mut stored: Value = serde_json::from_slice(bytes).ok()?;
    let cache = stored
        .as_object_mut()?
        .insert("reading".to_owned(), json!(Reading::default()));
    let mut goal: Goal = serde_json::from_value(stored).ok()?;
    goal.version = VERSION;
    goal.reading = Reading::again(
        goal.started,
        goal.judged,
        goal.course.budget.tokens.is_some(),
    );
    let ledger = &cache.unwrap_or_default()["ledger"];
    goal.reading.ledger.host_goal =
        serde_json::from_value(ledger["host_goal"].clone()).unwrap_or_default();
    goal.next = goal.next.or(ledger["claims"]["latest"]["next"]
        .as_str()
        .map(str::to_owned));
    Some(goal)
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

    pub(super) fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        replace_private(path, bytes).context(CANNOT_SAVE)
    }

    pub fn save(&self, goal: &Goal) -> Result<()> {
        self.write(&self.store.folder.join(GOAL), &serde_json::to_vec(goal)?)
    }

    /// Keeps a goal that is being cleared or replaced. An unfinished one leaves a receipt too, or an
    /// earlier goal that was met would be reported in its place.
    pub(super) fn set_aside(&self, goal: &mut Goal) -> Result<()> {
        goal.note_the_unjudged(self.store);
        goal.remove_scratch_copy();
        let receipt = Receipt {
            cleared: true,
            ..Receipt::of(goal)
        };
        let folder = &self.store.folder;
        let kept = (self.write(
            &folder.join(earlier_name(goal.id())),
            &serde_json::to_vec(goal)?,
        ))
        .and_then(|()| self.write(&folder.join(RECEIPT), &serde_json::to_vec(&receipt)?));
        match kept {
            // A full disk must not keep the user from stopping a goal.
            Err(_) if receipt.verdict == Verdict::NotMet => Ok(()),
            kept => kept,
        }
    }

    pub fn clear(&self, goal: &mut Goal) -> Result<()> {
        self.set_aside(goal)?;
        Ok(fs_err::remove_file(self.store.folder.join(GOAL))?)
    }
}
