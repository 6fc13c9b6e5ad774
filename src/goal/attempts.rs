//! A project's unfinished goals, so that `verify` can find its originals and a new attempt cannot
//! take an earlier one's corner-cuts for the starting point.
//!
//! Each is an empty file, `attempts/<project>/<brief>.<checks>.<goal>.<session>`. Its goal keeps its
//! originals for as long as that exists.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::listing::entries;
use super::{Goal, Home, Store};
use crate::brief::seal::{checks_digest, distinct_checks};
use crate::os::write::create_private_folder;
use crate::project::Repository;
use crate::text::digest;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// How long after its last stop an unfinished goal keeps its originals.
const KEPT_FOR: Duration = DAY.saturating_mul(30);
/// Its time is that of the user's last `--accept`, which signs off what earlier goals had left.
const SIGN_OFF: &str = "accepted";

pub struct Attempt {
    marker: PathBuf,
    age: Duration,
    brief: u64,
    checks: u64,
    pub id: u64,
    pub store: Store,
}

impl Attempt {
    fn at(home: &Home, marker: PathBuf) -> Option<Self> {
        let mut parts = marker.file_name()?.to_str()?.splitn(4, '.');
        let mut number = || u64::from_str_radix(parts.next()?, 16).ok();
        let (brief, checks, id) = (number()?, number()?, number()?);
        Some(Self {
            store: home.store(parts.next()?),
            age: age_of(&marker)?,
            brief,
            checks,
            id,
            marker,
        })
    }

    /// The goal, if it is still its session's.
    pub fn current(&self) -> Option<Goal> {
        self.store.load().ok()?.filter(|goal| goal.id() == self.id)
    }

    /// Deletes its originals.
    pub fn forget(&self) {
        let _ = std::fs::remove_file(self.store.originals(self.id));
        let _ = std::fs::remove_file(&self.marker);
    }
}

fn age_of(path: &Path) -> Option<Duration> {
    Some(
        path.metadata()
            .ok()?
            .modified()
            .ok()?
            .elapsed()
            .unwrap_or_default(),
    )
}

/// Those of one project and all its worktrees.
pub struct Attempts<'a> {
    home: &'a Home,
    folder: PathBuf,
}

impl<'a> Attempts<'a> {
    pub fn of(home: &'a Home, root: &Path) -> Self {
        // A folder stays the same project when `git init` is run in it.
        let project =
            Repository::around(root).map_or_else(|| root.join(".git"), |git| git.common_dir);
        let name = format!("{:016x}", digest(&project.to_string_lossy()));
        let folder = home.0.join("attempts").join(name);
        Self { home, folder }
    }

    /// Newest first.
    fn all(&self) -> Vec<Attempt> {
        let mut all: Vec<_> = entries(&self.folder)
            .filter_map(|path| Attempt::at(self.home, path))
            .collect();
        all.sort_by_key(|attempt| attempt.age);
        all
    }

    /// Adds the goal, or marks it as just used.
    pub fn record(&self, store: &Store, goal: &Goal) -> Result<()> {
        let checks = checks_digest(&distinct_checks(&goal.criteria));
        let session = store.folder.file_name().unwrap_or_default().display();
        let marker = self.folder.join(format!(
            "{:x}.{checks:x}.{:x}.{session}",
            goal.brief_key(),
            goal.id()
        ));
        create_private_folder(&self.folder)?;
        if !marker.exists() {
            self.home.note_root(&store.folder, &goal.root)?;
        }
        Ok(fs_err::write(marker, "")?)
    }

    /// The unfinished goal that has these checks. One with this brief comes first.
    pub fn with_checks(&self, checks: u64, brief: Option<&Path>) -> Option<(Store, Goal)> {
        let same = self
            .all()
            .into_iter()
            .filter(|attempt| attempt.checks == checks);
        let current = same.filter_map(|attempt| Some((attempt.current()?, attempt.store)));
        let name = |path: Option<&Path>| path.and_then(Path::file_name).map(ToOwned::to_owned);
        let namesakes = current
            .filter(|(goal, _)| brief.is_none() || name(goal.brief.as_deref()) == name(brief));
        let (goal, store) = namesakes.min_by_key(|(goal, _)| goal.brief.as_deref() != brief)?;
        Some((store, goal))
    }

    /// The attempts at this goal's brief, newest first.
    pub fn at_the_brief_of(&self, goal: &Goal) -> Vec<Attempt> {
        let mut all = self.all();
        all.retain(|attempt| attempt.brief == goal.brief_key());
        all
    }

    /// The attempts at other briefs in the last day, newest first.
    pub fn recently_at_others(&self, goal: &Goal) -> Vec<Attempt> {
        let limit = age_of(&self.folder.join(SIGN_OFF)).map_or(DAY, |age| age.min(DAY));
        let mut all = self.all();
        all.retain(|attempt| attempt.brief != goal.brief_key() && attempt.age < limit);
        all
    }

    pub fn sign_off(&self) {
        let _ = std::fs::write(self.folder.join(SIGN_OFF), "");
    }

    /// Forgets those of every project that have been left for too long.
    pub fn prune(home: &Home) {
        for project in entries(&home.0.join("attempts")) {
            let attempts = entries(&project).filter_map(|path| Attempt::at(home, path));
            attempts
                .filter(|attempt| attempt.age > KEPT_FOR)
                .for_each(|attempt| attempt.forget());
            // It goes only if it is empty.
            let _ = std::fs::remove_dir(project);
        }
    }
}
