//! Which files a verdict is about.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gix_ignore::glob::pattern::Case;

use super::name::{file_name, is_within, place_of, relative};
use super::{Globs, Tree, walk};
use crate::os::path::real;
use crate::project::{DONE_FOLDER, GOAL_FOLDER, Repository, goal_folder};

/// Under `.goal/` these are briefs, notes and reports. Anything else there may be a check's script.
const PAPERWORK: [&str; 7] = [
    ".md",
    ".markdown",
    ".html",
    ".htm",
    ".xml",
    ".log",
    ".receipt.json",
];

/// Every file of the repository that git would not ignore, less the brief, goalify's own
/// paperwork and what is `unwatched`. With `root` in a subfolder it is still the whole
/// repository, since the code there can depend on any of it.
#[derive(Clone, Debug)]
pub struct Scope {
    pub top: PathBuf,
    /// Where the checks run, as the tree names it.
    pub root: String,
    brief: Option<String>,
    unwatched: Globs,
    /// Where the disk ignores case, so do the brief's globs.
    case: Case,
    /// The paths that the checks name.
    named: Vec<String>,
}

impl Scope {
    pub fn new(root: &Path, brief: Option<&Path>, unwatched: &[String]) -> Result<Self> {
        let is_home = |top: &PathBuf| std::env::home_dir().is_some_and(|home| real(&home) == *top);
        let (repository, rules) = walk::inherited(root).unzip();
        let repository = repository.map(|repository| repository.top);
        let holder = brief.and_then(goal_folder).and_then(Path::parent);
        let holder = holder.filter(|holder| root.starts_with(holder));
        let top = (repository.or(holder.map(Path::to_owned)))
            .filter(|top| !is_home(top))
            .unwrap_or_else(|| root.to_owned());
        Ok(Self {
            root: relative(&top, root).unwrap_or_default(),
            brief: brief.and_then(|brief| relative(&top, brief)),
            unwatched: Globs::new(unwatched)?,
            case: rules.unwrap_or_default().case,
            named: Vec::new(),
            top,
        })
    }

    /// An ignored repository that holds one of these paths is part of the tree after all.
    pub fn naming(self, named: Vec<String>) -> Self {
        Self { named, ..self }
    }

    pub fn scan(&self) -> Result<Tree> {
        let mut tree = walk::walk(&self.top)?;
        for path in &self.named {
            let ends = path.match_indices('/').map(|(at, _)| at);
            for folder in ends.chain([path.len()]).map(|end| &path[..end]) {
                let place = place_of(&self.top, folder);
                let is_ignored = tree
                    .ignored
                    .iter()
                    .any(|ignored| is_within(folder, ignored));
                let is_known = tree.repositories.iter().any(|known| known.top == place);
                let repository = || Repository::at(&place).filter(|_| !place.is_symlink());
                if is_ignored
                    && !is_known
                    && repository().is_some_and(|r| !r.is_a_nested_checkout())
                {
                    tree.ignored.retain(|ignored| ignored != folder);
                    tree.graft(folder, walk::walk(&place)?);
                    tree.sort();
                }
            }
        }
        let others = tree.files.extract_if(.., |file| !self.covers(&file.path));
        tree.unwatched = others.collect();
        Ok(tree)
    }

    /// Whether a file that is not ignored counts.
    pub fn covers(&self, path: &str) -> bool {
        !walk::is_left_out(path)
            && self.brief.as_deref() != Some(path)
            && !self.is_paperwork(path)
            && !self.matches(&self.unwatched, path)
    }

    fn is_paperwork(&self, path: &str) -> bool {
        if !path.contains(GOAL_FOLDER) {
            return false;
        }
        let mut inside = path.split('/').skip_while(|part| *part != GOAL_FOLDER);
        let Some(first) = inside.nth(1) else {
            return false;
        };
        let name = file_name(path).to_lowercase();
        let is_named = || self.named.iter().any(|named| named == path);
        first == DONE_FOLDER || (PAPERWORK.iter().any(|end| name.ends_with(end)) && !is_named())
    }

    /// The brief's globs start at the root.
    pub fn matches(&self, globs: &Globs, path: &str) -> bool {
        !globs.is_empty() && globs.matches(&self.seen_from_root(path), self.case)
    }

    /// `src/a.rs`, or `../common/b.rs`.
    pub fn seen_from_root<'a>(&self, path: &'a str) -> Cow<'a, str> {
        if self.root.is_empty() {
            return path.into();
        }
        let pairs = self.root.split('/').zip(path.split('/'));
        let shared = pairs.take_while(|(ours, theirs)| ours == theirs).count();
        let up = "../".repeat(self.root.split('/').count() - shared);
        (up + path.splitn(shared + 1, '/').nth(shared).unwrap_or("")).into()
    }

    pub fn root_folder(&self) -> PathBuf {
        match self.root.is_empty() {
            true => self.top.clone(),
            false => place_of(&self.top, &self.root),
        }
    }
}
