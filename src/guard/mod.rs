//! The guard: what the checks demanded at the start of a goal, they must still demand.
//!
//! A [`Baseline`] records the tests (`source`), the runners' `settings`, the `recipes`
//! that the checks run, and the protected files. A review reads only the files that
//! changed (`changes`). `pairing` tells which test became which, `discovery`, `selection` and `modules`
//! whether the runner still finds it, and `compare` what it has lost. `report` puts that into words.

mod changes;
mod compare;
mod discovery;
mod globs;
mod modules;
mod pairing;
mod paths;
mod recipes;
mod record;
mod report;
mod selection;
mod settings;
mod source;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::brief::Check;
use crate::parallel::in_parallel;
use crate::tree::{Globs, Tree};
use changes::Changes;
use discovery::Discovery;
use recipes::Recipes;
use record::Record;
pub use report::Review;

/// Store it with `serde_json`, and not inside a flattened or untagged type: it holds raw JSON.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Baseline {
    protect: Vec<String>,
    recipes: Recipes,
    discovery: Discovery,
    /// Sorted by path.
    files: Vec<Record>,
}

impl Baseline {
    /// With no checks, the project's usual ways to run its tests stand in for them.
    pub fn take(tree: &Tree, checks: &[Check], protect: &[String]) -> Result<Self> {
        let globs = protected(protect)?;
        let watched = tree
            .files
            .iter()
            .filter(|file| record::is_watched(&file.path, tree, globs.as_ref()));
        let files = in_parallel(&watched.collect::<Vec<_>>(), |file| Record::new(tree, file));
        let (recipes, mut discovery) = Recipes::take(tree, checks);
        discovery.survey(tree);
        for record in files
            .iter()
            .filter(|record| settings::is_settings(record.path()))
        {
            settings::inform(&mut discovery, record.path(), &record.facts()?.settings);
        }
        Ok(Self {
            protect: protect.to_vec(),
            recipes,
            discovery,
            files,
        })
    }

    /// `tree` may be another checkout of the project, such as a linked worktree.
    pub fn review(&self, tree: &Tree, may_change: &Globs) -> Result<Review> {
        let mut review = Review::default();
        let protect = protected(&self.protect)?;
        Changes::find(&self.files, tree, protect.as_ref())
            .and_then(|changes| changes.review(&self.discovery, protect.as_ref(), &mut review))
            .context(
                "the record of the goal's start is damaged; clear the goal and set it again",
            )?;
        self.recipes.review(tree, &mut review);
        review.gather(may_change);
        Ok(review)
    }
}

fn protected(patterns: &[String]) -> Result<Option<Globs>> {
    (!patterns.is_empty())
        .then(|| Globs::new(patterns))
        .transpose()
}
