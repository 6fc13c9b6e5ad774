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
    // Windows wants the right to write, which a read-only file on Unix does not give.
    File::options()
        .read(true)
        .write(cfg!(windows))
        .open(path)?
        .set_modified(time)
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

pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, path);
    #[cfg(windows)]
    match path.with_file_name("").join(target).is_dir() {
        true => std::os::windows::fs::symlink_dir(target, path),
        false => std::os::windows::fs::symlink_file(target, path),
    }
}

/// Removes a file, a link or a whole folder. It follows no link.
pub fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs_err::remove_dir_all(path),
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
