//! The few ways in which the scratch copy's files are written.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};

use crate::originals::FileKind;

#[derive(Clone, Copy)]
pub enum Mtime {
    Fresh,
    /// That of the source, so that caches made from it stay valid.
    Kept(SystemTime),
}

/// Shares the data with the source on a file system that can.
pub fn copy(from: &Path, to: &Path, mtime: Mtime) -> io::Result<()> {
    std::fs::copy(from, to)?;
    match mtime {
        Mtime::Kept(time) => set_mtime(to, time),
        // Elsewhere a copy keeps the mtime of its source.
        Mtime::Fresh if cfg!(target_os = "linux") => Ok(()),
        Mtime::Fresh => set_mtime(to, SystemTime::now()),
    }
}

/// Makes a file older than any source, so that a build tool makes it again if it can.
pub fn backdate(path: &Path) -> io::Result<()> {
    const YEAR_2000: Duration = Duration::from_secs(946_684_800);
    set_mtime(path, SystemTime::UNIX_EPOCH + YEAR_2000)
}

fn set_mtime(path: &Path, time: SystemTime) -> io::Result<()> {
    let mut options = File::options();
    // `FILE_WRITE_ATTRIBUTES`, which even a read-only file grants.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::access_mode(&mut options, 0x100);
    options.read(true).open(path)?.set_modified(time)
}

/// Never writes through a link.
pub fn write(path: &Path, bytes: &[u8], kind: FileKind) -> io::Result<()> {
    let mut options = File::options();
    let mode = if kind == FileKind::Executable {
        0o777
    } else {
        0o666
    };
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    #[cfg(not(unix))]
    let _ = mode;
    options
        .write(true)
        .create_new(true)
        .open(path)?
        .write_all(bytes)
}

/// Makes the copy of the link or folder `original`.
#[cfg(unix)]
pub fn link(target: &Path, path: &Path, _original: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// A junction, which is what npm and pnpm make, needs no special right. A link to a file does.
#[cfg(windows)]
pub fn link(target: &Path, path: &Path, original: &Path) -> io::Result<()> {
    if original.is_dir() {
        return junction::create(path.with_file_name("").join(target), path);
    }
    let target: std::path::PathBuf = target.components().collect();
    std::os::windows::fs::symlink_file(target, path)
        .map_err(|error| io::Error::other(format!("{error}; a symbolic link needs Developer Mode")))
}

/// Removes a file, a link or a whole folder. It follows no link.
pub fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        // Windows does not take a link to a folder for a file.
        Ok(found) if found.is_dir() || found.is_symlink() => {
            fs_err::remove_dir_all(path).or_else(|error| fs_err::remove_file(path).or(Err(error)))
        }
        Ok(_) => fs_err::remove_file(path),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
    }
}

/// Half of the free space stays free, for the checks' own output and for everyone else.
pub fn ensure_room(folder: &Path, bytes: u64) -> Result<()> {
    let free = fs4::available_space(folder)?;
    ensure!(
        bytes <= free / 2,
        "the copy needs {} MB, and TMPDIR has only {} MB free; set TMPDIR to a larger disk",
        bytes >> 20,
        free >> 20
    );
    Ok(())
}
