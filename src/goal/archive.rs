//! Moves a brief that has been met to `.goal/done/`, with its receipt.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Goal, Receipt};
use crate::project::archive_places;

pub fn receipt_beside(brief: &Path) -> PathBuf {
    brief.with_extension("receipt.json")
}

impl Goal {
    /// The first free place for the brief, if it is one that gets archived.
    pub fn archive_place(&self) -> Option<PathBuf> {
        let brief = self.brief.as_deref().filter(|brief| brief.exists())?;
        let is_taken = |path: &Path| path.symlink_metadata().is_ok();
        archive_places(brief)?.find(|place| !is_taken(place) && !is_taken(&receipt_beside(place)))
    }
}

/// Creating the receipt reserves the name, so nothing is overwritten even in a race.
pub fn archive(goal: &Goal) -> Result<()> {
    let (Some(brief), Some(place)) = (&goal.brief, &goal.archived) else {
        return Ok(());
    };
    match place.parent().map(fs_err::create_dir) {
        Some(Err(error)) if error.kind() != ErrorKind::AlreadyExists => return Err(error.into()),
        _ => {}
    }
    let receipt = serde_json::to_string_pretty(&Receipt::of(goal).portable())? + "\n";
    fs_err::File::create_new(receipt_beside(place))?.write_all(receipt.as_bytes())?;
    Ok(fs_err::rename(brief, place)?)
}
