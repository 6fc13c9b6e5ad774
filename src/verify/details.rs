//! What a packet found, in full. It is too long for the transcript, so it lies among the logs and
//! the packet's last line carries its hash.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::compare::Findings;

const FILE: &str = "details.json";
const LARGEST: u64 = 64 * 1024 * 1024;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Details {
    pub findings: Findings,
    /// For a claim to cite.
    pub passed_tests: BTreeSet<String>,
    /// What a sandbox kept from `verify`, and so from its fingerprint.
    pub hidden: Vec<String>,
}

impl Details {
    /// Gives the hash, if it could be saved.
    pub(super) fn save(&self, logs: &Path) -> Option<u64> {
        let bytes = serde_json::to_vec(self).ok()?;
        std::fs::write(logs.join(FILE), &bytes)
            .ok()
            .map(|()| xxh3_64(&bytes))
    }

    pub fn load(logs: &Path, hash: u64) -> Option<Self> {
        let path = logs.join(FILE);
        path.metadata()
            .ok()
            .filter(|found| found.is_file() && found.len() <= LARGEST)?;
        let bytes = std::fs::read(path)
            .ok()
            .filter(|bytes| xxh3_64(bytes) == hash)?;
        serde_json::from_slice(&bytes).ok()
    }
}
