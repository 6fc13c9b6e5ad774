//! Paths on this machine.

use std::path::{Component, Path, PathBuf};

/// `path` with `.` and `..` worked out as a shell's `cd` does, following no link.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = tidied.pop(),
            other => tidied.push(other),
        }
    }
    tidied
}

/// `path` with links followed, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    let path = tidy(path);
    let through = |folder: &Path| {
        let rest = path.strip_prefix(folder).ok()?;
        Some(tidy(&dunce::canonicalize(folder).ok()?.join(rest)))
    };
    path.ancestors().find_map(through).unwrap_or(path.clone())
}
