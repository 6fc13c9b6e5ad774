//! The rule for every output: goalify replaces only what it wrote.
//!
//! Each report, skill and manual page ends in a comment with a checksum of the text above it.
//! A file without a true checksum is the user's: `pom.xml` named by a slip, or a skill since edited.

use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use xxhash_rust::xxh3::xxh3_64;

const LABEL: &str = "goalify checksum ";

/// More than any output of ours, so that a huge file named by a slip is not read whole.
const MOST_BYTES: u64 = 256 * 1024 * 1024;

/// How a file's format writes a comment.
#[derive(Clone, Copy)]
pub enum Comment {
    /// XML, HTML and Markdown.
    Markup,
    Roff,
}

/// `text` with its checksum as a last line.
pub fn append(text: &str, comment: Comment) -> String {
    let text = text.trim_end();
    let label = format!("{LABEL}{}", checksum(text));
    match comment {
        Comment::Markup => format!("{text}\n\n<!-- {label} -->\n"),
        Comment::Roff => format!("{text}\n.\\\" {label}\n"),
    }
}

/// Whether `text` is as [`append`] left it, but for a BOM or the CRLF of a checkout by git.
pub fn holds(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim_end();
    let Some((above, last_line)) = text.rsplit_once('\n') else {
        return false;
    };
    let is_appended = |comment| append(above, comment).lines().last() == Some(last_line);
    is_appended(Comment::Markup) || is_appended(Comment::Roff)
}

fn checksum(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.replace('\r', "").as_bytes()))
}

/// Refuses a `path` that holds anything of the user's. `option` is the flag that named it.
pub fn ensure_replaceable(option: &str, path: &Path) -> Result<()> {
    let name = path.display();
    let found = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        found => found.with_context(|| format!("{option} cannot write {name}"))?,
    };
    ensure!(
        !found.is_dir(),
        "{option} cannot write {name}, which is a folder; choose another name"
    );
    // An empty file, as from `mktemp`, has nothing to lose. Nor has a device or a pipe.
    if found.len() == 0 || !found.is_file() {
        return Ok(());
    }
    let mut bytes = Vec::new();
    let file = fs_err::File::open(path)?;
    file.take(MOST_BYTES).read_to_end(&mut bytes)?;
    let why = match String::from_utf8_lossy(&bytes) {
        text if holds(&text) => return Ok(()),
        text if text.contains(LABEL) => "was edited after goalify wrote it",
        _ => "is not marked as goalify's own",
    };
    bail!("{option} would overwrite {name}, which {why}; choose another place, or move it away")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn a_checksum_survives_a_checkout_but_no_edit(text in "[a<](.|\n|\r\n){0,40}") {
            for comment in [Comment::Markup, Comment::Roff] {
                let written = append(&text, comment);
                let checked_out = format!("\u{feff}{}", written.replace('\n', "\r\n"));
                prop_assert!(holds(&written) && holds(&checked_out) && !holds(&text));
                let edits = [
                    format!("x{written}"),
                    format!("{written}x"),
                    format!("{} x", written.trim_end()),
                ];
                prop_assert!(!edits.iter().any(|edited| holds(edited)));
            }
        }
    }
}
