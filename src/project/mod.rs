//! The user's project: which folder it is, its git repository, and its files.

mod git;
mod git_config;
mod objects;
pub mod tree;

use std::path::{Path, PathBuf};

pub use git::Repository;
pub use objects::Objects;

use crate::os::path::tidy;

/// Where briefs live.
pub const GOAL_FOLDER: &str = ".goal";
/// Where, under [`GOAL_FOLDER`], a brief goes once it is met.
pub const DONE_FOLDER: &str = "done";

/// The git root of `cwd`, or else `cwd`.
pub fn root_of(cwd: &Path) -> PathBuf {
    Repository::around(cwd).map_or_else(|| cwd.to_owned(), |repository| repository.top)
}

/// The `.goal/` folder that holds `brief`, at any depth.
pub fn goal_folder(brief: &Path) -> Option<&Path> {
    brief
        .ancestors()
        .skip(1)
        .find(|folder| folder.ends_with(GOAL_FOLDER))
}

/// The counterpart of `root` in the worktree that `cwd` is in, if that is a
/// linked worktree of the same repository. Otherwise `root`.
pub fn working_root(root: &Path, cwd: &Path) -> PathBuf {
    let in_worktree = || {
        let here = Repository::around(cwd).filter(Repository::is_linked_worktree)?;
        let home = Repository::around(root).filter(|home| home.common_dir == here.common_dir)?;
        Some(tidy(&here.top.join(root.strip_prefix(&home.top).ok()?)))
    };
    in_worktree().unwrap_or_else(|| root.to_owned())
}
