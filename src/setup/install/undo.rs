//! What install remembers so that uninstall can put things back exactly.
//!
//! It holds no copy of a settings file, since those can hold keys.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use xxhash_rust::xxh3::xxh3_64;

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Undo {
    /// Files and folders that were not there before.
    pub created: BTreeSet<PathBuf>,
    /// The hash of each skill file as written. One that differs is the user's.
    pub skill_files: BTreeMap<PathBuf, u64>,
    pub layouts: BTreeMap<PathBuf, Layout>,
}

impl Undo {
    pub fn parse(path: &Path, text: Option<&str>) -> Result<Self> {
        text.map_or(Ok(Self::default()), serde_json::from_str)
            .with_context(|| format!("{} is damaged; delete it and try again", path.display()))
    }

    /// Whether no file is left that uninstall would change.
    pub fn is_spent(&self) -> bool {
        self.layouts.is_empty()
            && self.skill_files.is_empty()
            && !self.created.iter().any(|path| path.is_file())
    }
}

pub fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

/// The spacing and empty lists that adding our hooks and removing them does not bring back.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// The hash of the text that the edits apply to.
    applies_to: u64,
    /// From which character to which, and what goes there.
    edits: Vec<(usize, usize, String)>,
}

impl Layout {
    pub fn between(stripped: &str, original: &str) -> Self {
        let old: Vec<char> = stripped.chars().collect();
        let new: Vec<char> = original.chars().collect();
        let edits = capture_diff_slices(Algorithm::Myers, &old, &new)
            .iter()
            .scan(0, |at, op| {
                let (tag, old_range, new_range) = op.as_tag_tuple();
                let start = std::mem::replace(at, *at + old_range.len());
                Some((tag, start, *at, new_range))
            })
            .filter(|(tag, ..)| *tag != DiffTag::Equal)
            .map(|(_, start, end, put)| (start, end, new[put].iter().collect()))
            .collect();
        Self {
            applies_to: hash(stripped),
            edits,
        }
    }

    /// The original text, unless the file has been edited since.
    pub fn restore(&self, stripped: &str) -> Option<String> {
        if hash(stripped) != self.applies_to {
            return None;
        }
        let old: Vec<char> = stripped.chars().collect();
        let (mut text, mut at) = (String::new(), 0);
        for (start, end, put) in &self.edits {
            text.extend(old.get(at..*start)?);
            text.push_str(put);
            at = *end;
        }
        text.extend(old.get(at..)?);
        Some(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_layout_restores_its_own_text_only(old in "[{}é \n]{0,30}", new in "[{}é \n]{0,30}") {
            let layout = Layout::between(&old, &new);
            assert_eq!(layout.restore(&old), Some(new));
            assert_eq!(layout.restore(&format!("{old}x")), None);
        }
    }
}
