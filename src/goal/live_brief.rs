//! The brief as it stands on disk, beside the terms that the goal sealed.

use std::path::Path;

use anyhow::{Result, bail};

use super::{Goal, Store};
use crate::brief::BriefFile;
use crate::brief::seal::Sentinel;
use crate::compare::{Doubt, open_tasks};
use crate::project::goal_folder;
use crate::text::{Source, digest};
use crate::verify::{Basis, Verification};

pub struct BriefNow {
    /// Whether its criteria or sealed settings differ from the goal's.
    pub has_other_terms: bool,
    pub open_tasks: Option<Doubt>,
}

/// How many boxes a brief has, ticked or not. Deleting a task does not do it.
pub(super) fn boxes_in(text: &str) -> usize {
    ["[ ]", "[x]", "[X]"]
        .iter()
        .map(|mark| text.matches(mark).count())
        .sum()
}

impl Goal {
    /// `None` for an objective.
    pub fn brief_now(&self) -> Option<BriefNow> {
        self.brief_in(&self.root)
    }

    /// A worktree at `root` may have the brief too, and then that is the one whose boxes are ticked.
    pub(super) fn brief_in(&self, root: &Path) -> Option<BriefNow> {
        let own = self.brief.as_deref()?;
        let counterpart = own
            .strip_prefix(&self.root)
            .map(|inside| root.join(inside))
            .ok();
        let paths = counterpart.as_deref().into_iter().chain([own]);
        let mut edited = paths.filter(|path| path.is_file()).filter(|path| {
            !Source::read(path).is_ok_and(|source| digest(&source.text) == self.brief_text)
        });
        let as_sealed = |has_other_terms| BriefNow {
            has_other_terms,
            open_tasks: open_tasks(&self.open_tasks, 0),
        };
        Some(
            match edited.next().map(|path| BriefFile::open(path, root)) {
                None => as_sealed(false),
                Some(Err(_)) => as_sealed(true),
                Some(Ok(BriefFile { brief, source, .. })) => {
                    let removed = self
                        .boxes
                        .saturating_sub(boxes_in(&source.text))
                        .min(self.open_tasks.len());
                    BriefNow {
                        has_other_terms: Sentinel::of(&brief.criteria, &brief.settings)
                            != self.sentinel(),
                        open_tasks: open_tasks(&brief.open_tasks, removed),
                    }
                }
            },
        )
    }

    /// What `verify` is to run for this goal in `root`: the sealed terms, whatever the brief now says.
    pub fn verification(&self, store: &Store, root: &Path) -> Verification {
        Verification {
            root: root.to_owned(),
            brief: self.brief_under(root),
            criteria: self.criteria.clone(),
            settings: self.settings.clone(),
            allowed: self.allowed.clone(),
            waived: Vec::new(),
            basis: Basis::Goal {
                id: self.id(),
                standard: self.standard(),
                originals: store.originals(self.id()),
            },
            open_tasks: self.brief_in(root).and_then(|now| now.open_tasks),
        }
    }

    /// Where the brief is for a worktree at `root`.
    pub(super) fn brief_under(&self, root: &Path) -> Option<std::path::PathBuf> {
        let own = self.brief.as_deref()?;
        Some(
            own.strip_prefix(&self.root)
                .map_or_else(|_| own.to_owned(), |inside| root.join(inside)),
        )
    }

    /// If the project has been moved or renamed, finds it again around `cwd` by its brief.
    pub fn follow_the_project(&mut self, cwd: &Path) -> Result<()> {
        if self.root.is_dir() {
            return Ok(());
        }
        let inside = self.brief.as_deref().and_then(|brief| {
            let holder = goal_folder(brief)
                .and_then(Path::parent)
                .unwrap_or(&self.root);
            brief.strip_prefix(holder).ok()
        });
        let candidates = cwd
            .ancestors()
            .filter_map(|folder| BriefFile::open(&folder.join(inside?), cwd).ok());
        let mut same = candidates.filter(|file| {
            Sentinel::of(&file.brief.criteria, &file.brief.settings) == self.sentinel()
        });
        let Some(file) = same.next() else {
            bail!(
                "its project is no longer at {}; move it back, or set the goal again",
                self.root.display()
            );
        };
        (self.root, self.brief) = (file.root, file.path);
        Ok(())
    }
}
