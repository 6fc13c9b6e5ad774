//! Gives the copy repositories of its own, so that a check's commit cannot land in the user's.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files;
use crate::compare::git;
use crate::project::tree::Tree;

/// Where each of the tree's repositories is, and where it is in the copy at `top`.
fn places<'a>(tree: &'a Tree, top: &'a Path) -> impl Iterator<Item = (&'a Path, PathBuf)> {
    let tops = tree
        .repositories
        .iter()
        .map(|repository| repository.top.as_path());
    tops.filter_map(|own| Some((own, top.join(own.strip_prefix(&tree.top).ok()?))))
}

/// The clones borrow the user's objects, and have every ref but no remote.
pub fn clone_all(tree: &Tree, top: &Path) -> Result<()> {
    for (own, place) in places(tree, top) {
        let git_dir = place.join(".git");
        files::remove(&git_dir)?;
        fs_err::create_dir_all(&place)?;
        let options = [
            "clone",
            "--quiet",
            "--mirror",
            "--shared",
            "--template=",
            "--",
        ]
        .map(OsStr::new);
        git(
            &place,
            &[&options[..], &[own.as_os_str(), git_dir.as_os_str()]].concat(),
        )?;
        // Taking the remote out by hand saves starting git twice.
        let config = fs_err::read_to_string(git_dir.join("config"))?;
        let config = config
            .split("[remote ")
            .next()
            .unwrap_or("")
            .replace("bare = true", "bare = false");
        fs_err::write(
            git_dir.join("config"),
            config + "[gc]\n\tauto = 0\n[core]\n\tfsmonitor = false\n",
        )?;
        // It fails only where nothing has been committed yet.
        let _ = git(&place, &["read-tree", "HEAD"]);
    }
    Ok(())
}

pub fn commit_all(tree: &Tree, top: &Path) -> Result<()> {
    const COMMIT: &str = "-c user.name=goalify -c user.email=goalify@example.invalid -c commit.gpgsign=false \
        -c core.hooksPath=none commit --quiet --allow-empty --message=scratch";
    let places: Vec<_> = places(tree, top).collect();
    for (_, place) in places.iter().rev() {
        git(place, &["add", "--all"])?;
        if git(place, &["diff", "--cached", "--quiet"]).is_err() {
            git(place, &COMMIT.split_whitespace().collect::<Vec<_>>())?;
        }
    }
    Ok(())
}
