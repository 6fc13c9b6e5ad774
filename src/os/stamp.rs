//! What the file system says about a file without reading it.

use std::fs::Metadata;

use serde::{Deserialize, Serialize};

use crate::os::moment::Moment;

/// Changes whenever the file is written. On Unix it holds the ctime, which a
/// program cannot set, so an edit that restores the size and mtime still shows.
///
/// The fields are the size, the times modified and changed in nanoseconds, and the mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp(u64, i64, i64, u32);

const KIND: u32 = 0o170_000;
const REGULAR: u32 = 0o100_000;

impl Stamp {
    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let nanos = |seconds: i64, nanos| seconds.wrapping_mul(1_000_000_000).wrapping_add(nanos);
        Self(
            metadata.len(),
            nanos(metadata.mtime(), metadata.mtime_nsec()),
            nanos(metadata.ctime(), metadata.ctime_nsec()),
            metadata.mode(),
        )
    }

    #[cfg(not(unix))]
    pub fn of(metadata: &Metadata) -> Self {
        let nanos = |time: std::io::Result<std::time::SystemTime>| {
            let since = time.ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
            i64::try_from(since.as_nanos()).ok()
        };
        let modified = nanos(metadata.modified()).unwrap_or(0);
        let changed = modified.max(nanos(metadata.created()).unwrap_or(0));
        let mode = if metadata.is_file() { REGULAR } else { 0 };
        Self(metadata.len(), modified, changed, mode)
    }

    pub fn size(self) -> u64 {
        self.0
    }

    pub fn changed(self) -> Moment {
        Moment::from_millis(self.2 / 1_000_000)
    }

    /// When it was modified and when it was changed.
    pub fn nanos(self) -> [i64; 2] {
        [self.1, self.2]
    }

    pub fn mode(self) -> u32 {
        self.3
    }

    /// Not a link, a pipe or a device.
    pub fn is_regular(self) -> bool {
        self.3 & KIND == REGULAR
    }

    pub fn bytes(self) -> [[u8; 8]; 4] {
        [
            self.0.to_le_bytes(),
            self.1.to_le_bytes(),
            self.2.to_le_bytes(),
            u64::from(self.3).to_le_bytes(),
        ]
    }
}
