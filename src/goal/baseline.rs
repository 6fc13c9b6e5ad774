//! The project as it was when the goal began, and the real [`Workspace`] built on that.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::store::create_private_folder;
use super::{Goal, Locked, Store};
use crate::evidence::Workspace;
use crate::guard::{Baseline, Review};
use crate::moment::Moment;
use crate::parallel::in_parallel;
use crate::project::real;
use crate::runner::TestReport;
use crate::seal::{checks_digest, digest, distinct_checks};
use crate::tree::{Fingerprint, Globs, Stamp, Tree, relative};

/// How many files, shallowest first, are known by content so that touching one is not writing it.
const MOST_DIGESTS: usize = 2000;

/// An unfinished brief keeps its first `Start` when it is begun again, in any session.
/// Otherwise a second attempt would accept whatever the first had deleted.
#[derive(Serialize, Deserialize)]
pub struct Start {
    taken: Moment,
    tree: Fingerprint,
    /// Of a path, and of that file's content.
    digests: Vec<(u64, u64)>,
    /// One for each set of checks and protected files that the brief has had.
    guards: Vec<(u64, Baseline)>,
}

fn shared_path(store: &Store, goal: &Goal) -> PathBuf {
    store
        .home
        .0
        .join("baselines")
        .join(format!("{}.json", goal.key))
}

fn own_path(store: &Store, goal: &Goal) -> PathBuf {
    store.folder.join(format!("baseline-{}.json", goal.key))
}

impl Start {
    pub fn record(locked: &Locked, goal: &Goal, tree: &Tree) -> Result<()> {
        let store = locked.store;
        let (shared, own) = (shared_path(store, goal), own_path(store, goal));
        let earlier = std::fs::read(&shared)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let mut start = earlier.unwrap_or_else(|| Self::of(tree, goal));
        let checks = distinct_checks(&goal.criteria);
        let guarded = digest(&(checks_digest(&checks), &goal.settings.protect));
        if start.guards.iter().all(|(known, _)| *known != guarded) {
            start.guards.push((
                guarded,
                Baseline::take(tree, &checks, &goal.settings.protect)?,
            ));
        }
        locked.write(&own, &serde_json::to_vec(&start)?)?;
        create_private_folder(&store.home.0.join("baselines"))?;
        Self::release(store, goal);
        // Losing a race with another session on the same brief leaves that one's, which is as good.
        let _ =
            std::fs::hard_link(&own, &shared).or_else(|_| std::fs::copy(&own, &shared).map(drop));
        Ok(())
    }

    /// The brief is finished, so starting it again starts afresh.
    pub fn release(store: &Store, goal: &Goal) {
        let _ = std::fs::remove_file(shared_path(store, goal));
    }

    fn of(tree: &Tree, goal: &Goal) -> Self {
        let mut citable = Vec::new();
        if goal.criteria.iter().any(|criterion| criterion.is_manual()) {
            citable.extend(&tree.files);
            citable.sort_by_key(|file| file.path.matches('/').count());
            citable.truncate(MOST_DIGESTS);
        }
        let digests = in_parallel(&citable, |file| {
            Some((digest(&file.path), tree.digest(file)?))
        });
        Self {
            taken: goal.started,
            tree: Fingerprint::of_stamps(tree),
            digests: digests.into_iter().flatten().collect(),
            guards: Vec::new(),
        }
    }

    pub fn workspace<'a>(store: &Store, goal: &'a Goal) -> Result<impl Workspace + use<'a>> {
        let read = || {
            anyhow::Ok(serde_json::from_slice(&fs_err::read(own_path(
                store, goal,
            ))?)?)
        };
        let start = read().context(
            "the record of how the project began is unreadable; the user must set the goal again",
        )?;
        let may_change = Globs::new(&[&goal.settings.may_change[..], &goal.allowed].concat())?;
        Ok(Project {
            start,
            goal,
            may_change,
        })
    }
}

struct Project<'a> {
    start: Start,
    goal: &'a Goal,
    may_change: Globs,
}

impl Workspace for Project<'_> {
    fn scan(&self, root: &Path) -> Result<Tree> {
        Tree::scan(root, self.goal.brief.as_deref())
    }

    fn review(&self, tree: &Tree) -> Result<Review> {
        let mut whole = Review::default();
        for (_, baseline) in &self.start.guards {
            let review = baseline.review(tree, &self.may_change)?;
            whole.losses.extend(review.losses);
            whole.notes.extend(review.notes);
        }
        Ok(whole)
    }

    fn is_untouched(&self, tree: &Tree) -> bool {
        self.start.tree.matches(tree)
    }

    fn doubt_about(&self, tree: &Tree, file: &Path) -> Option<&'static str> {
        let file = real(file);
        let Some(path) = relative(&tree.root, &file).filter(|path| !path.starts_with(".git/"))
        else {
            return Some("is outside the project");
        };
        let Ok(metadata) = file.metadata() else {
            return Some("does not exist");
        };
        if !metadata.is_file() || metadata.len() == 0 {
            return Some("is not a file with anything in it");
        }
        let key = digest(&path);
        let before = self.start.digests.iter().find(|(known, _)| *known == key);
        let is_written = match before.zip(tree.get(&path)) {
            Some(((_, before), now)) => tree.digest(now) != Some(*before),
            None => {
                Stamp::of(&metadata).changed()
                    >= self
                        .start
                        .taken
                        .plus_millis(-crate::evidence::FILE_CLOCK_LAG)
            }
        };
        (!is_written).then_some("has not changed since the goal began")
    }

    fn log_shows(&self, log: &Path, test: &str) -> bool {
        const MOST_READ: u64 = 64 * 1024 * 1024;
        let file = log
            .is_file()
            .then(|| std::fs::File::open(log).ok())
            .flatten();
        file.is_some_and(|file| {
            let lines = BufReader::new(file.take(MOST_READ))
                .split(b'\n')
                .map_while(Result::ok);
            TestReport::read(lines.map(|line| String::from_utf8_lossy(&line).into_owned()))
                .shows_pass(test)
        })
    }
}
