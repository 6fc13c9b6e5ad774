//! Paths on this machine.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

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

/// Where `path`, as a command line or a message gives it, leads from `folder`.
pub fn resolve(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    tidy(&folder.join(native(path)))
}

/// On Windows, `C:/Users` for the `/c/Users` of Git's bash. Any other path is as it was.
pub fn native(path: impl AsRef<Path>) -> PathBuf {
    let text = path.as_ref().to_str().filter(|_| cfg!(windows));
    let on_a_drive = text.and_then(with_drive_letter);
    on_a_drive.map_or_else(|| path.as_ref().to_owned(), PathBuf::from)
}

fn with_drive_letter(path: &str) -> Option<String> {
    let rest = path.strip_prefix('/')?;
    let (drive, rest) = rest.split_once('/').unwrap_or((rest, ""));
    matches!(drive.as_bytes(), [letter] if letter.is_ascii_alphabetic())
        .then(|| format!("{}:/{rest}", drive.to_ascii_uppercase()))
}

/// With forward slashes, which every shell on every system takes.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The ways in which programs write this path. Every path has as many, in the same order.
pub fn spellings(path: &Path) -> Vec<Vec<u8>> {
    match cfg!(windows) {
        true => windows_spellings(&path.to_string_lossy())
            .map(String::into_bytes)
            .into(),
        false => vec![path.as_os_str().as_encoded_bytes().to_owned()],
    }
}

fn windows_spellings(path: &str) -> [String; 6] {
    let slashed = path.replace('\\', "/");
    let (lower_drive, in_bash) = match slashed.split_once(':') {
        Some((drive, rest)) => {
            let drive = drive.to_ascii_lowercase();
            (format!("{drive}:{rest}"), format!("/{drive}{rest}"))
        }
        None => (slashed.clone(), slashed.clone()),
    };
    [
        slashed.replace('/', r"\"),
        // Inside a string of JSON or Python.
        slashed.replace('/', r"\\"),
        slashed,
        lower_drive.replace('/', r"\"),
        lower_drive,
        in_bash,
    ]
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

/// The folders whose paths tell of this machine and its user, in each spelling, with what stands
/// for them in text that is shared.
pub fn private_folders<'a>(
    roots: impl Iterator<Item = &'a PathBuf>,
) -> Vec<(String, &'static str)> {
    let temporary = Some(std::env::temp_dir()).filter(|path| path.as_os_str() != "/tmp");
    roots
        .map(|root| (root.clone(), "."))
        .chain(temporary.map(|path| (path, "$TMPDIR")))
        .chain(std::env::home_dir().map(|path| (path, "~")))
        .filter(|(path, _)| path.has_root() && path.parent().is_some())
        // On macOS `/var` is a link, and on Windows TEMP may have a short name.
        .flat_map(|(path, name)| [(real(&path), name), (tidy(&path), name)])
        .flat_map(|(path, name)| spellings(&path).into_iter().map(move |one| (one, name)))
        .map(|(path, name)| (String::from_utf8_lossy(&path).into_owned(), name))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_single_letter_is_a_drive() {
        assert_eq!(with_drive_letter("/c/Users/me").unwrap(), "C:/Users/me");
        assert_eq!(with_drive_letter("/d").unwrap(), "D:/");
        for path in ["/cd/x", "c/x", "//c/x", "/1/x", "/", "/é/x"] {
            assert_eq!(with_drive_letter(path), None, "{path}");
        }
    }

    #[test]
    fn a_windows_path_is_known_as_each_program_writes_it() {
        assert_eq!(
            windows_spellings(r"C:\My p/q"),
            [
                r"C:\My p\q",
                r"C:\\My p\\q",
                "C:/My p/q",
                r"c:\My p\q",
                "c:/My p/q",
                "/c/My p/q"
            ]
        );
    }

    #[cfg(windows)]
    #[test]
    fn a_path_of_gits_bash_leads_to_its_drive() {
        assert_eq!(resolve(Path::new(r"D:\p"), "/c/a/../b"), Path::new(r"C:\b"));
    }
}
