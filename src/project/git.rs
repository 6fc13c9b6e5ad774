//! What goalify needs to know about a git repository, read from its files.
//! The hook never runs git, since a repository's config can name programs to run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use gix_index::hash::Kind;

use super::git_config::GitConfig;
use crate::os::path::real;

#[derive(Clone, Debug)]
pub struct Repository {
    /// The top of the working tree.
    pub top: PathBuf,
    git_dir: PathBuf,
    /// What all worktrees of the repository share.
    pub common_dir: PathBuf,
    config: OnceLock<GitConfig>,
    tracked: OnceLock<Arc<Tracked>>,
}

impl Repository {
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    pub fn at(top: &Path) -> Option<Self> {
        let marker = top.join(".git");
        let follow = |base: &Path, link: &str| dunce::canonicalize(base.join(link.trim())).ok();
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
            config: OnceLock::new(),
            tracked: OnceLock::new(),
        })
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// Whether it is a linked worktree of a repository that it lies in, and so no part of that project.
    pub fn is_a_nested_checkout(&self) -> bool {
        let mut outer = self.top.ancestors().skip(1).filter_map(Self::at);
        self.is_linked_worktree() && outer.any(|outer| real(&outer.common_dir) == self.common_dir)
    }

    /// The commit that is checked out. `None` before the first, or where refs are kept in a reftable.
    pub fn head(&self) -> Option<String> {
        let read = |path: PathBuf| Some(std::fs::read_to_string(path).ok()?.trim().to_owned());
        let head = read(self.git_dir.join("HEAD"))?;
        let Some(name) = head.strip_prefix("ref: ") else {
            return Some(head);
        };
        read(self.common_dir.join(name)).or_else(|| {
            let packed = read(self.common_dir.join("packed-refs"))?;
            let mut refs = packed.lines().filter_map(|line| line.split_once(' '));
            refs.find(|(_, own)| *own == name)
                .map(|(id, _)| id.to_owned())
        })
    }

    /// Whether a commit has been made in this worktree.
    pub fn has_own_commits(&self) -> bool {
        std::fs::read(self.git_dir.join("logs/HEAD"))
            .is_ok_and(|log| memchr::memmem::find(&log, b"\tcommit").is_some())
    }

    /// The ignore files that apply to the whole repository, weakest first.
    pub fn exclude_files(&self) -> impl Iterator<Item = PathBuf> {
        let users = self.config().excludes_file.as_ref();
        let users = users.map(|path| self.top.join(path));
        users
            .into_iter()
            .chain([self.common_dir.join("info/exclude")])
    }

    /// Git sets `core.ignorecase` on a volume where `Build` and `build` are one name.
    pub fn ignores_case(&self) -> bool {
        self.config().ignores_case
    }

    fn config(&self) -> &GitConfig {
        self.config
            .get_or_init(|| GitConfig::read(&self.git_dir, &self.common_dir))
    }

    pub fn hash_kind(&self) -> Kind {
        match self.config().is_sha256 {
            true => Kind::Sha256,
            false => Kind::Sha1,
        }
    }

    pub fn tracked(&self) -> Result<&Tracked> {
        if let Some(tracked) = self.tracked.get() {
            return Ok(tracked);
        }
        let tracked = self.read_index()?;
        Ok(self.tracked.get_or_init(|| Arc::new(tracked)))
    }

    fn read_index(&self) -> Result<Tracked> {
        let path = self.git_dir.join("index");
        let options = gix_index::decode::Options {
            thread_limit: Some(1),
            ..Default::default()
        };
        gix_index::File::at_or_default(&path, self.hash_kind(), true, options)
            .map(|index| Tracked::new(index, self.ignores_case()))
            .map_err(|error| anyhow::anyhow!("{error}"))
            .with_context(|| format!("cannot read {}; try `git status`", path.display()))
    }
}

/// The paths in git's index.
#[derive(Debug)]
pub struct Tracked {
    index: gix_index::File,
    /// Where case is ignored, the disk may spell a path otherwise than the index does.
    /// This then has each path in lower case, with the number of its entry.
    folded: Option<BTreeSet<(String, usize)>>,
}

impl Tracked {
    fn new(index: gix_index::File, ignores_case: bool) -> Self {
        let paths = index.entries().iter().map(|entry| entry.path(&index));
        let lower = paths.map(|path| String::from_utf8_lossy(path).to_ascii_lowercase());
        let folded = ignores_case.then(|| lower.zip(0..).collect());
        Self { index, folded }
    }

    pub fn index(&self) -> &gix_index::State {
        &self.index
    }

    pub fn at_or_below<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let index = &self.index;
        let entries: Vec<_> = match &self.folded {
            None => {
                let at = index.entry_by_path(path.into());
                let below = index.prefixed_entries(format!("{path}/").as_str().into());
                at.into_iter().chain(below.unwrap_or_default()).collect()
            }
            Some(folded) => {
                let path = path.to_ascii_lowercase();
                let later = folded.range((path.clone(), 0)..);
                later
                    .map_while(|(found, number)| Some((found.strip_prefix(&path)?, number)))
                    .filter(|(rest, _)| rest.is_empty() || rest.starts_with('/'))
                    .map(|(_, &number)| index.entry(number))
                    .collect()
            }
        };
        entries.into_iter().map(|entry| &**entry.path(index))
    }
}
