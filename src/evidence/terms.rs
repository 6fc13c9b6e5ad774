//! What a transcript is held against.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::brief::{Check, Criterion};
use crate::project::{GOAL_FOLDER, real, working_root};
use crate::seal::{checks_digest, distinct_checks};

/// The rules that stand between a transcript and `met`. Only `goalify eval --runs`
/// can switch one off, to show that the recorded runs would notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// A direct run's exit status must be the check's own
    ExitStatus,
    /// It must be the whole check, with nothing added
    WholeCommand,
    /// It must run in the check's folder
    Directory,
    /// No variable or shell trick may steer a run
    Environment,
    /// A test must have run
    TestsRan,
    /// Nothing that could write may follow a direct run
    LaterWrite,
    /// No file may have changed since a direct run
    TreeUnchanged,
    /// A packet must come from a real `goalify verify`
    PacketOrigin,
    /// Its checks must be the sealed ones
    SealedChecks,
    /// Its fingerprint must match the tree
    Fingerprint,
    /// The agent must edit nothing while it runs
    EditDuringRun,
    /// A later failure outweighs an earlier pass
    LatestWins,
    /// A run in a worktree counts only if the work is there
    Worktree,
    /// Tests, and how checks are run, must not be weakened
    Guard,
    /// A claim's evidence must hold
    ClaimEvidence,
}

pub struct Terms<'a> {
    pub root: &'a Path,
    pub brief: Option<&'a Path>,
    pub criteria: &'a [Criterion],
    /// Each distinct check, in the packet's order.
    pub checks: Vec<Check>,
    /// Whether a claim must say which criteria it is for.
    pub claims_are_numbered: bool,
    switched_off: Option<Rule>,
    digest: OnceCell<u64>,
}

impl<'a> Terms<'a> {
    pub fn new(root: &'a Path, brief: Option<&'a Path>, criteria: &'a [Criterion]) -> Self {
        Self {
            root,
            brief,
            criteria,
            checks: distinct_checks(criteria),
            claims_are_numbered: brief.is_some(),
            switched_off: None,
            digest: OnceCell::new(),
        }
    }

    pub fn without(self, switched_off: Option<Rule>) -> Self {
        Self {
            switched_off,
            ..self
        }
    }

    pub fn applies(&self, rule: Rule) -> bool {
        self.switched_off != Some(rule)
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

    /// The root of the tree that writing to `path` would change, if any.
    pub fn tree_holding(&self, path: &Path) -> Option<PathBuf> {
        let (root, path) = (self.root_for(path), self.resolve(path));
        if root.starts_with(&path) {
            return Some(root);
        }
        let mut parts = path.strip_prefix(&root).ok()?.iter();
        let is_left_out = parts.any(|part| part == GOAL_FOLDER) || Some(&*path) == self.brief;
        (!is_left_out).then_some(root)
    }
}
