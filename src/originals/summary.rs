//! The changes, as a receipt lists them.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use similar::{ChangeTag, TextDiff};

use super::{Change, Changes, Sides};

/// A larger file's lines are not counted.
const LARGEST_DIFFED: usize = 1024 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Added,
    Changed,
    Deleted,
}

impl fmt::Display for Edit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Deleted => "deleted",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangedFile {
    /// From the project root.
    pub path: String,
    pub edit: Edit,
    /// Whether the change is to tests or to how they run, in whole or in part.
    pub check_side: bool,
    pub lines_added: usize,
    pub lines_removed: usize,
}

impl Change {
    pub fn edit(&self) -> Edit {
        match (self.before, self.after) {
            (None, _) => Edit::Added,
            (_, None) => Edit::Deleted,
            _ => Edit::Changed,
        }
    }
}

impl Changes<'_> {
    pub fn summary(&self, sides: &Sides) -> Vec<ChangedFile> {
        let entry = |change: &Change| {
            let [before, after] = self.texts(change).unwrap_or_default();
            let diff = diff(&before, &after);
            let count = |tag| {
                diff.iter_all_changes()
                    .filter(|line| line.tag() == tag)
                    .count()
            };
            ChangedFile {
                path: self.scope.seen_from_root(&change.path).into_owned(),
                edit: change.edit(),
                check_side: sides
                    .of(&change.path)
                    .has_check_side_changes(&before, &after),
                lines_added: count(ChangeTag::Insert),
                lines_removed: count(ChangeTag::Delete),
            }
        };
        self.list.iter().map(entry).collect()
    }

    /// Before and after, where a missing file is empty. `None` unless both are text of a usual size.
    pub fn texts(&self, change: &Change) -> Option<[String; 2]> {
        let size = self
            .tree
            .get(&change.path)
            .map_or(0, |file| file.stamp.size());
        let text = |content: Option<Vec<u8>>| {
            let content = content.unwrap_or_default();
            let is_text = content.len() <= LARGEST_DIFFED && !content.contains(&0);
            is_text.then(|| String::from_utf8_lossy(&content).replace("\r\n", "\n"))
        };
        (size <= LARGEST_DIFFED as u64).then_some(())?;
        Some([
            text(self.before(change).ok()?)?,
            text(self.after(&change.path).ok()?)?,
        ])
    }

    /// A unified diff from `before` to `after`, which are versions of the file `path`.
    pub fn unified_diff(&self, path: &str, before: &str, after: &str) -> String {
        let name = self.scope.seen_from_root(path);
        let diff = diff(before, after);
        let mut unified = diff.unified_diff();
        unified
            .header(&format!("a/{name}"), &format!("b/{name}"))
            .to_string()
    }
}

fn diff<'a>(before: &'a str, after: &'a str) -> TextDiff<'a, 'a, str> {
    TextDiff::configure()
        .timeout(Duration::from_millis(200))
        .diff_lines(before, after)
}
