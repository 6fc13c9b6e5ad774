//! Writes whole files safely. A write that fails, as on a full disk, leaves what was there before,
//! and one that succeeds has been synced. Missing folders are created, and errors name the path.
//!
//! On Linux the draft has no name until it is complete, so a killed process leaves nothing behind.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// Creates or replaces a file of the user's. It keeps its mode, its owner and its links.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    let content = content.as_ref();
    let written = match path.metadata() {
        // A rename would put a regular file in the place of `/dev/stdout` or a named pipe.
        Ok(found) if !found.is_file() => fs::write(path, content),
        #[cfg(unix)]
        Ok(found) if std::os::unix::fs::MetadataExt::nlink(&found) > 1 => overwrite(path, content),
        _ => swap(&AtomicWriteFile::options(), path, content),
    };
    written.map_err(|error| naming(path, &error))
}

/// Creates or replaces a file that only the user may read, such as a goal's state.
pub fn replace_private(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    let options = &mut AtomicWriteFile::options();
    #[cfg(unix)]
    {
        std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
        atomic_write_file::unix::OpenOptionsExt::preserve_mode(options, false);
    }
    swap(options, path, content.as_ref()).map_err(|error| naming(path, &error))
}

/// Creates a file, or fails with [`ErrorKind::AlreadyExists`] if anything has its name.
pub fn create_new(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    let create = |content| {
        let folder = create_folder_of(path)?;
        // Linking needs a file system with hard links, which FAT and some shared folders lack.
        #[cfg(target_os = "linux")]
        if link_unnamed_draft(path, content).is_ok() {
            return sync_folder(folder);
        }
        rename_named_draft(folder, path, content)?;
        sync_folder(folder)
    };
    create(content.as_ref()).map_err(|error| naming(path, &error))
}

/// Creates a folder that only the user may enter, with any that are missing above it.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let builder = &mut fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
    builder
        .recursive(true)
        .create(path)
        .map_err(|error| naming(path, &error))
}

fn naming(path: &Path, error: &io::Error) -> io::Error {
    let message = format!("cannot write {}: {error}", path.display());
    io::Error::new(error.kind(), message)
}

/// Writes a draft, and renames it over the file that `path` leads to.
fn swap(options: &atomic_write_file::OpenOptions, path: &Path, content: &[u8]) -> io::Result<()> {
    let target = link_target(path)?;
    create_folder_of(&target)?;
    let mut draft = options.open(target)?;
    draft.write_all(content)?;
    draft.commit()
}

/// Where a chain of symlinks ends. Unlike `canonicalize`, this works for a link that dangles.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else {
            return Ok(path);
        };
        path = folder_of(&path).join(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Writes in place, since a rename would part a file from its hard links. That cannot be atomic,
/// so the file grows first: a full disk is then met before any of the old content is touched.
#[cfg(unix)]
fn overwrite(path: &Path, content: &[u8]) -> io::Result<()> {
    use std::os::unix::fs::FileExt;

    let old = fs::read(path)?;
    let file = fs::File::options().write(true).open(path)?;
    let put = |bytes: &[u8]| {
        let (head, growth) = bytes.split_at(old.len().min(bytes.len()));
        file.write_all_at(growth, head.len() as u64)?;
        file.write_all_at(head, 0)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    put(content).inspect_err(|_| _ = put(&old))
}

#[cfg(target_os = "linux")]
fn link_unnamed_draft(path: &Path, content: &[u8]) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    use std::os::fd::AsRawFd;

    let mut draft = AtomicWriteFile::open(path)?;
    draft.write_all(content)?;
    draft.sync_all()?;
    let handle = format!("/proc/self/fd/{}", draft.as_raw_fd());
    Ok(linkat(CWD, handle, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

fn rename_named_draft(folder: &Path, path: &Path, content: &[u8]) -> io::Result<()> {
    // Made by `create_new`, so that it has the usual mode and not that of a temporary file.
    let mut draft = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path)?;
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

fn create_folder_of(path: &Path) -> io::Result<&Path> {
    let folder = folder_of(path);
    match fs::create_dir_all(folder) {
        // `AlreadyExists` would tell the caller of `create_new` to try another name.
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            Err(ErrorKind::NotADirectory.into())
        }
        created => created.map(|()| folder),
    }
}

/// Windows cannot open a folder as a file.
fn sync_folder(folder: &Path) -> io::Result<()> {
    match cfg!(unix) {
        true => fs::File::open(folder)?.sync_all(),
        false => Ok(()),
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn read(path: &Path) -> String {
        fs::read_to_string(path).unwrap()
    }

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_symlink_is_followed_even_if_it_dangles() {
        let folder = tempfile::tempdir().unwrap();
        let [link, target] = ["link", "dotfiles/real"].map(|name| folder.path().join(name));
        symlink("dotfiles/real", &link).unwrap();
        replace(&link, "one").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        replace(&link, "two").unwrap();
        assert!(link.is_symlink());
        assert_eq!((read(&target).as_str(), mode(&target)), ("two", 0o640));

        let circle = folder.path().join("circle");
        symlink("circle", &circle).unwrap();
        let error = replace(&circle, "x").unwrap_err().to_string();
        assert!(error.ends_with("circle: its symbolic links form a loop"));
    }

    #[test]
    fn hard_links_see_longer_and_shorter_content() {
        let folder = tempfile::tempdir().unwrap();
        let [file, twin] = ["file", "twin"].map(|name| folder.path().join(name));
        fs::write(&file, "first").unwrap();
        fs::hard_link(&file, &twin).unwrap();
        for content in ["a longer text", "tiny", ""] {
            replace(&file, content).unwrap();
            assert_eq!(read(&twin), content);
        }
    }

    #[test]
    fn a_private_file_is_private_whatever_it_replaces() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("goal.json");
        fs::write(&file, "old").unwrap();
        replace_private(&file, "new").unwrap();
        assert_eq!((read(&file).as_str(), mode(&file)), ("new", 0o600));
    }

    #[test]
    fn a_taken_name_is_refused_and_no_draft_stays() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["a/file", "a/link"].map(|name| folder.path().join(name));
        create_new(&file, "first").unwrap();
        symlink("nowhere", &link).unwrap();
        for taken in [&file, &link] {
            let error = create_new(taken, "second").unwrap_err();
            assert_eq!(error.kind(), ErrorKind::AlreadyExists);
        }
        let below_a_file = create_new(&file.join("x"), "").unwrap_err();
        assert_eq!(below_a_file.kind(), ErrorKind::NotADirectory);
        assert_eq!(read(&file), "first");
        assert_eq!(fs::read_dir(folder_of(&file)).unwrap().count(), 2);
    }
}
