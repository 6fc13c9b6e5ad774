//! What a transcript is held against.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use crate::brief::seal::{checks_digest, distinct_checks};
use crate::brief::{Check, Criterion};
use crate::os::path::real;
use crate::project::{GOAL_FOLDER, working_root};

pub struct Terms<'a> {
    pub root: &'a Path,
    pub brief: Option<&'a Path>,
    pub criteria: &'a [Criterion],
    /// Each distinct check, in the packet's order.
    pub checks: Vec<Check>,
    /// False when a saved transcript is judged alone.
    pub is_live: bool,
    digest: OnceCell<u64>,
}

impl<'a> Terms<'a> {
    pub fn of_a_goal(root: &'a Path, brief: Option<&'a Path>, criteria: &'a [Criterion]) -> Self {
        Self {
            root,
            brief,
            criteria,
            checks: distinct_checks(criteria),
            is_live: true,
            digest: OnceCell::new(),
        }
    }

    pub fn of_a_saved_transcript(
        root: &'a Path,
        brief: Option<&'a Path>,
        criteria: &'a [Criterion],
    ) -> Self {
        Self {
            is_live: false,
            ..Self::of_a_goal(root, brief, criteria)
        }
    }

    /// Whether a claim must say which criteria it is for. An objective has only the one.
    pub fn claims_are_numbered(&self) -> bool {
        self.brief.is_some() || !self.is_live
    }

    pub fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| checks_digest(&self.checks))
    }

    pub fn has_manual_criteria(&self) -> bool {
        self.criteria.iter().any(Criterion::is_manual)
    }

    /// `path` spelled as the root is, with links above the project followed.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        match path.starts_with(self.root) {
            true => path.to_owned(),
            false => real(path),
        }
    }

    /// The root, or its counterpart in the linked worktree that holds `path`.
    pub fn root_for(&self, path: &Path) -> PathBuf {
        match path == self.root {
            true => self.root.to_owned(),
            false => working_root(self.root, &self.resolve(path)),
        }
    }

    /// Whether writing to `path` would change the project, or a worktree of it.
    pub fn is_in_the_tree(&self, path: &Path) -> bool {
        let path = self.resolve(path);
        let root = if path.starts_with(self.root) {
            self.root.to_owned()
        } else {
            self.root_for(&path)
        };
        let counts = |inside: &Path| {
            !inside.iter().any(|part| part == GOAL_FOLDER) && Some(&*path) != self.brief
        };
        root.starts_with(&path) || path.strip_prefix(&root).is_ok_and(counts)
    }
}
