//! What happens when a goal ends: its scratch copy goes, and a met brief moves to `.goal/done/`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::attempts::Attempts;
use super::{Goal, Locked, Receipt, State};
use crate::brief::archive_places;
use crate::compare::Scratch;
use crate::os::write;

pub fn receipt_beside(brief: &Path) -> PathBuf {
    brief.with_extension("receipt.json")
}

impl Locked<'_> {
    /// The state is saved first: a goal is met only once that is on disk.
    pub fn end(&self, goal: &mut Goal) -> Result<()> {
        let attempts = Attempts::of(&self.store.home, &goal.root);
        if goal.state() == State::Complete {
            goal.archived = goal.archive_place();
            goal.left.clear();
        }
        self.save(goal)?;
        goal.remove_scratch_copy();
        if goal.state() != State::Complete {
            return attempts.record(self.store, goal);
        }
        let is_done = |attempt: &&super::attempts::Attempt| {
            attempt.id == goal.id() || attempt.current().is_none()
        };
        attempts
            .at_the_brief_of(goal)
            .iter()
            .filter(is_done)
            .for_each(|attempt| attempt.forget());
        if let Err(error) = archive(goal) {
            goal.archived = None;
            goal.assessment
                .notes
                .insert(0, format!("the brief could not be archived: {error:#}"));
            self.save(goal)?;
        }
        Ok(())
    }
}

impl Goal {
    /// The first free place for the brief, if it is one that gets archived.
    fn archive_place(&self) -> Option<PathBuf> {
        let brief = self.brief.as_deref().filter(|brief| brief.exists())?;
        let is_taken = |path: &Path| path.symlink_metadata().is_ok();
        archive_places(brief)?.find(|place| !is_taken(place) && !is_taken(&receipt_beside(place)))
    }

    /// A sandbox may have another `TMPDIR` than the hook, so the packets say where it is.
    pub(super) fn remove_scratch_copy(&self) {
        let logs = self.reading.ledger.latest_logs();
        let scratch = logs.and_then(|logs| Scratch::holding(logs, self.id()));
        scratch
            .unwrap_or_else(|| Scratch::of(self.id()))
            .remove_copy();
    }
}

/// Creating the receipt reserves the name, so nothing is overwritten even in a race.
fn archive(goal: &Goal) -> Result<()> {
    let (Some(brief), Some(place)) = (&goal.brief, &goal.archived) else {
        return Ok(());
    };
    let receipt =
        serde_json::to_string_pretty(&Receipt::of(goal).portable().without_output())? + "\n";
    write::create_new(&receipt_beside(place), receipt)?;
    // A link would dangle in its new place, and what it leads to is the user's.
    let moved = match brief.is_symlink() {
        true => fs_err::read(brief)
            .and_then(|text| write::create_new(place, text))
            .and_then(|()| fs_err::remove_file(brief)),
        false => fs_err::rename(brief, place),
    };
    Ok(moved.inspect_err(|_| _ = std::fs::remove_file(receipt_beside(place)))?)
}
