//! Which folder is the project, and where a brief is kept.

mod brief_file;
mod git;
mod git_config;
mod objects;

use std::path::{Component, Path, PathBuf};

pub use brief_file::{BriefFile, archive_places};
pub use git::Repository;
pub use objects::Objects;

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

/// `path` with links followed, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    let path = tidy(path);
    let through = |folder: &Path| {
        let rest = path.strip_prefix(folder).ok()?;
        Some(tidy(&dunce::canonicalize(folder).ok()?.join(rest)))
    };
    path.ancestors().find_map(through).unwrap_or(path.clone())
}
