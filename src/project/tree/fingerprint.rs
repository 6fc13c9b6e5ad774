//! A short value that stands for a whole tree.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::Tree;
use crate::os::moment::Moment;

/// How many of the newest files are known by content.
const RECENT: usize = 24;

/// Most files are known by their stamps, which costs no reading. The few changed
/// after `horizon` are known by content. Those are the ones being worked on, so a
/// commit hook that rewrites them as they were changes nothing, and an edit within
/// one tick of a coarse file-system clock still shows.
///
/// It detects change, not forgery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    horizon: Moment,
    hash: u64,
}

impl Fingerprint {
    pub fn of(tree: &Tree) -> Self {
        let mut times: Vec<Moment> = tree.files.iter().map(|file| file.stamp.changed()).collect();
        let horizon = match times.len().checked_sub(RECENT + 1) {
            Some(at) => *times.select_nth_unstable(at).1,
            None => Moment::default(),
        };
        Self::with_horizon(tree, horizon)
    }

    pub fn matches(self, tree: &Tree) -> bool {
        let recent = |file: &&super::File| file.stamp.changed() > self.horizon;
        tree.files.iter().filter(recent).count() <= RECENT
            && Self::with_horizon(tree, self.horizon) == self
    }

    fn with_horizon(tree: &Tree, horizon: Moment) -> Self {
        let mut hasher = Xxh3::new();
        hasher.update(tree.top.as_os_str().as_encoded_bytes());
        for file in &tree.files {
            hasher.update(file.path.as_bytes());
            hasher.update(&[0]);
            let is_recent = file.stamp.changed() > horizon;
            match is_recent.then(|| tree.digest(file)).flatten() {
                Some(digest) => {
                    hasher.update(&digest.to_le_bytes());
                    hasher.update(&file.stamp.mode().to_le_bytes());
                }
                None => hasher.update(file.stamp.bytes().as_flattened()),
            }
        }
        let hash = hasher.digest();
        Self { horizon, hash }
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}.{:x}", self.hash, self.horizon.millis())
    }
}

impl FromStr for Fingerprint {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (hash, horizon) = text.split_once('.').ok_or(())?;
        let hex = |digits| u64::from_str_radix(digits, 16).map_err(drop);
        Ok(Self {
            horizon: Moment::from_millis(hex(horizon)?.cast_signed()),
            hash: hex(hash)?,
        })
    }
}
