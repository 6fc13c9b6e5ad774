//! `verify --base REF`: the originals are the files of a commit.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::git;
use crate::originals::{Id, Originals, Snapshot};
use crate::os::moment::Moment;
use crate::os::path::tidy;
use crate::project::Repository;
use crate::project::tree::{Tree, relative};

/// The commit at which the current branch left another.
pub struct Base {
    repository: Repository,
    pub commit: String,
}

impl Base {
    pub fn find(reference: &str, folder: &Path) -> Result<Self> {
        let repository = Repository::around(folder)
            .context("--base needs a git repository; run it inside one")?;
        let top = &repository.top;
        // A checkout in CI often has the branch only as the remote's.
        let commit_of = |name: &str| {
            let name = format!("{name}^{{commit}}");
            line(
                top,
                &[
                    "rev-parse",
                    "--verify",
                    "--quiet",
                    "--end-of-options",
                    &name,
                ],
            )
            .ok()
        };
        let tip_of = |name: &str| commit_of(name).or_else(|| commit_of(&format!("origin/{name}")));
        let tip = tip_of(reference).with_context(|| {
            let usual = ["main", "master"]
                .into_iter()
                .find(|name| tip_of(name).is_some());
            let hint = usual.map(|name| format!(". This repository has `{name}`"));
            format!(
                "git knows no branch or commit `{reference}`; check the name, or fetch it{}",
                hint.unwrap_or_default()
            )
        })?;
        let commit = line(top, &["merge-base", &tip, "HEAD"]).ok().with_context(|| {
            format!("`{reference}` shares no history with HEAD; in a shallow clone, run `git fetch --unshallow`")
        })?;
        Ok(Self { repository, commit })
    }

    /// The file as the commit has it, if it does.
    pub fn file(&self, path: &Path) -> Option<Vec<u8>> {
        let name = relative(&self.repository.top, &tidy(path))?;
        git(
            &self.repository.top,
            &["cat-file", "blob", &format!("{}:{name}", self.commit)],
        )
        .ok()
    }

    /// A submodule is taken at the commit that the base names, and any other nested repository at its HEAD.
    pub fn originals(&self, tree: &Tree) -> Result<Originals> {
        let top = &self.repository.top;
        ensure!(
            tree.top == *top,
            "--base needs files that git tracks, and {} is ignored",
            tree.top.display()
        );
        let mut trees = Vec::new();
        for repository in &tree.repositories {
            let folder = relative(top, &repository.top).unwrap_or_default();
            let commit = match folder.is_empty() {
                true => Ok(self.commit.clone()),
                false => line(top, &["rev-parse", &format!("{}:{folder}", self.commit)]),
            };
            let tree_of = |commit: &str| {
                line(
                    &repository.top,
                    &["rev-parse", "--verify", &format!("{commit}^{{tree}}")],
                )
            };
            if let Ok(id) = commit
                .and_then(|commit| tree_of(&commit))
                .or_else(|_| tree_of("HEAD"))
            {
                trees.push((folder, Id::try_from(id)?));
            }
        }
        let seconds: i64 = line(
            top,
            &[
                "log",
                "-1",
                "--no-show-signature",
                "--format=%ct",
                &self.commit,
            ],
        )?
        .parse()?;
        Ok(Originals::of(
            Snapshot::of_trees(trees),
            Moment::from_millis(seconds * 1000),
        ))
    }
}

fn line(folder: &Path, arguments: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&git(folder, arguments)?)
        .trim()
        .to_owned())
}
