//! What goalify needs to know about a git repository, read from its files.
//! The hook never runs git, since a repository's config can name programs to run.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gix_index::hash::Kind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    /// The top of the working tree.
    pub top: PathBuf,
    git_dir: PathBuf,
    /// What all worktrees of the repository share.
    pub common_dir: PathBuf,
}

impl Repository {
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    pub fn at(top: &Path) -> Option<Self> {
        let marker = top.join(".git");
        let follow = |base: &Path, link: &str| base.join(link.trim()).canonicalize().ok();
        let (git_dir, shared) = if marker.metadata().ok()?.is_dir() {
            // A sandbox may leave an empty `.git` to mount over.
            marker.join("HEAD").metadata().ok()?;
            (marker, None)
        } else {
            let link = std::fs::read_to_string(marker).ok()?;
            let git_dir = follow(top, link.strip_prefix("gitdir:")?)?;
            let shared = std::fs::read_to_string(git_dir.join("commondir")).ok();
            let shared = shared.and_then(|link| follow(&git_dir, &link));
            (git_dir, shared)
        };
        Some(Self {
            top: top.to_owned(),
            common_dir: shared.unwrap_or_else(|| git_dir.clone()),
            git_dir,
        })
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// Whether a program of the repository's own runs before each commit.
    pub fn has_commit_hook(&self) -> bool {
        self.common_dir.join("hooks/pre-commit").exists()
            || self.config().to_ascii_lowercase().contains("hookspath")
    }

    fn config(&self) -> String {
        std::fs::read_to_string(self.common_dir.join("config")).unwrap_or_default()
    }

    pub fn tracked(&self) -> Result<Tracked> {
        let config = self.config();
        let names_sha256 = |line: &str| {
            let line = line.trim().to_ascii_lowercase();
            line.starts_with("objectformat") && line.ends_with("sha256")
        };
        let kind = if config.lines().any(names_sha256) {
            Kind::Sha256
        } else {
            Kind::Sha1
        };
        let path = self.git_dir.join("index");
        let options = gix_index::decode::Options {
            thread_limit: Some(1),
            ..Default::default()
        };
        gix_index::File::at_or_default(&path, kind, true, options)
            .map(Tracked)
            .map_err(|error| anyhow::anyhow!("{error}"))
            .with_context(|| format!("cannot read {}; try `git status`", path.display()))
    }
}

/// The paths in git's index.
pub struct Tracked(gix_index::File);

impl Tracked {
    pub fn at_or_below<'a>(&'a self, path: &str) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        let below = self.0.prefixed_entries(format!("{path}/").as_str().into());
        let at = self.0.entry_by_path(path.into());
        let entries = at.into_iter().chain(below.unwrap_or_default());
        entries.map(|entry| String::from_utf8_lossy(entry.path(&self.0)))
    }
}
