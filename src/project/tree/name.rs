//! A path as the tree names it: relative, with forward slashes, and always a `String`.
//!
//! A byte that is not UTF-8 is written as a private-use character, so the name still leads back to its file.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// Byte `b` is written as the character `ESCAPES + b`.
const ESCAPES: u32 = 0x10_FF00;

fn escaped_byte(character: char) -> Option<u8> {
    u32::from(character).checked_sub(ESCAPES)?.try_into().ok()
}

pub fn name_of(bytes: &[u8]) -> Cow<'_, str> {
    const ESCAPES_LEAD: u8 = 0xF4;
    if let Ok(name) = str::from_utf8(bytes)
        && (name.is_ascii() || !bytes.contains(&ESCAPES_LEAD))
    {
        return name.into();
    }
    let escape = |byte: u8| char::from_u32(ESCAPES + u32::from(byte));
    let mut name = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match escaped_byte(character) {
                Some(_) => name.extend(character.to_string().bytes().filter_map(escape)),
                None => name.push(character),
            }
        }
        name.extend(chunk.invalid().iter().copied().filter_map(escape));
    }
    name.into()
}

/// Where the file with this name is, in a tree at `top`.
pub fn place_of(top: &Path, name: &str) -> PathBuf {
    #[cfg(unix)]
    if !name.is_ascii() {
        let bytes_of = |c: char| escaped_byte(c).map_or_else(|| c.to_string().into(), |b| vec![b]);
        let bytes = name.chars().flat_map(bytes_of).collect();
        return top.join(<std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes));
    }
    top.join(name)
}

/// `path` as the tree names it, if it lies under `top`.
pub fn relative(top: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(top).ok()?.iter();
    let parts: Vec<_> = parts.map(|part| name_of(part.as_encoded_bytes())).collect();
    Some(parts.join("/"))
}

/// `c.rs` for `a/b/c.rs`.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// `a/b` for `a/b/c.rs`. Empty at the top.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Whether `path` is `folder` or lies under it. Everything lies under the empty name.
pub fn is_within(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    folder.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `path` from `folder`, without `.` and `..`. `None` if it leaves the tree.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    (!path.starts_with('/')).then(|| parts.join("/"))
}

#[cfg(all(test, unix))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_name_leads_back_to_its_bytes(pieces in prop::collection::vec(prop_oneof![
            prop::collection::vec(b'0'..=255, 0..4),
            Just("é\u{10ff41}".as_bytes().to_vec()),
        ], 1..6)) {
            let bytes = pieces.concat();
            let place = place_of(Path::new(""), &name_of(&bytes));
            prop_assert_eq!(place.as_os_str().as_encoded_bytes(), bytes);
        }
    }
}
