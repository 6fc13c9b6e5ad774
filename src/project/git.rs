//! What goalify needs to know about a git repository, read from its files.
//! The hook never runs git, since a repository's config can name programs to run.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use gix_index::hash::Kind;

#[derive(Clone, Debug)]
pub struct Repository {
    /// The top of the working tree.
    pub top: PathBuf,
    git_dir: PathBuf,
    /// What all worktrees of the repository share.
    pub common_dir: PathBuf,
    /// The text of the user's config files and then of the repository's, read once.
    config: OnceLock<String>,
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
        })
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.git_dir != self.common_dir
    }

    pub fn has_worktrees(&self) -> bool {
        self.common_dir.join("worktrees").exists()
    }

    /// Whether a program runs at each commit or push.
    pub fn has_commit_hook(&self) -> bool {
        let exists = |name| self.common_dir.join("hooks").join(name).exists();
        ["pre-commit", "post-commit", "pre-push"]
            .into_iter()
            .any(exists)
            || self.setting("hookspath").is_some()
    }

    /// The ignore files that apply to the whole repository, weakest first.
    pub fn exclude_files(&self) -> impl Iterator<Item = PathBuf> {
        let in_home = |path: &str| match path.strip_prefix("~/") {
            Some(rest) => Some(std::env::home_dir()?.join(rest)),
            None => Some(self.top.join(path)),
        };
        let users = self
            .setting("excludesfile")
            .map_or_else(|| user_file("ignore"), in_home);
        users
            .into_iter()
            .chain([self.common_dir.join("info/exclude")])
    }

    /// From the repository's config, or else the user's. `key` must be one that only one section has.
    fn setting(&self, key: &str) -> Option<&str> {
        let config = self.config.get_or_init(|| {
            let home = std::env::home_dir().map(|home| home.join(".gitconfig"));
            let files = [
                user_file("config"),
                home,
                Some(self.common_dir.join("config")),
            ];
            let texts = files
                .into_iter()
                .filter_map(|file| std::fs::read_to_string(file?).ok());
            texts.collect::<Vec<_>>().join("\n")
        });
        let mut settings = config.lines().rev().filter_map(|line| line.split_once('='));
        let (_, value) = settings.find(|(name, _)| name.trim().eq_ignore_ascii_case(key))?;
        Some(value.trim().trim_matches('"'))
    }

    pub fn tracked(&self) -> Result<Tracked> {
        let kind = match self.setting("objectformat") {
            Some("sha256") => Kind::Sha256,
            _ => Kind::Sha1,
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

/// A file in git's own folder of the user's settings.
fn user_file(name: &str) -> Option<PathBuf> {
    let moved = std::env::var_os("XDG_CONFIG_HOME").filter(|path| !path.is_empty());
    let folder = moved
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".config")))?;
    Some(folder.join("git").join(name))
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
