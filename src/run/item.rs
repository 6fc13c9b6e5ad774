//! One brief of a queue. All of them are read before any agent starts.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::record::Record;
use super::{Holdout, Run};
use crate::brief::seal::Sentinel;
use crate::brief::{BriefFile, absolute};
use crate::goal::State;
use crate::project::root_of;
use crate::text::finding::Refusal;

pub struct Item {
    /// As the user gave it.
    pub given: PathBuf,
    pub path: PathBuf,
    /// `None` if an earlier run has met it, and it has been archived.
    pub file: Option<BriefFile>,
    pub holdout: Option<Holdout>,
}

impl Item {
    /// `holdouts` has none, one for all the briefs, or one for each.
    pub fn all(run: &Run, briefs: &[PathBuf], holdouts: &[PathBuf]) -> Result<Vec<Self>> {
        ensure!(
            holdouts.len() <= 1 || holdouts.len() == briefs.len(),
            "give --holdout once for all the briefs, or once for each and in their order"
        );
        let holdouts = holdouts.iter().map(|given| Holdout::read(given, &run.cwd));
        let holdouts: Vec<_> = holdouts.collect::<Result<_>>()?;
        let mut holdouts = holdouts.iter().cycle();
        let mut items: Vec<Self> = Vec::new();
        for given in briefs {
            let item = Self::open(run, given, holdouts.next())?;
            ensure!(
                items.iter().all(|other| other.path != item.path),
                "{} is named twice; name each brief once",
                given.display()
            );
            items.push(item);
        }
        Ok(items)
    }

    fn open(run: &Run, given: &Path, holdout: Option<&Holdout>) -> Result<Self> {
        ensure!(
            given != Path::new("-"),
            "the agent needs the brief as a file; save it under .goal/"
        );
        let path = absolute(given, &run.cwd);
        let was_met = || {
            let goal = Record::of(run, &path).goal(&run.home);
            goal.is_some_and(|goal| goal.state() == State::Complete)
        };
        let file = (path.exists() || !was_met()).then(|| BriefFile::open(given, &run.cwd));
        let file = file.transpose()?;
        if let Some(file) = &file {
            file.ensure_root_exists()?;
            ensure_filled_in(file)?;
            if let Some(holdout) = holdout {
                holdout.ensure_outside(&root_of(&file.root))?;
            }
        }
        Ok(Self {
            given: given.to_owned(),
            path,
            file,
            holdout: holdout.cloned(),
        })
    }

    /// The brief as it is when its turn comes. An agent may have been at it by then.
    pub(super) fn reopen(&self, cwd: &Path) -> Result<Option<BriefFile>> {
        let Some(first) = &self.file else {
            return Ok(None);
        };
        let now = BriefFile::open(&self.given, cwd)?;
        let terms = |file: &BriefFile| {
            let sentinel = Sentinel::of(&file.brief.criteria, &file.brief.settings);
            (sentinel, file.brief.open_tasks.clone())
        };
        ensure!(
            terms(first) == terms(&now),
            "the criteria, tasks or settings of {} changed while it was in the queue, perhaps by \
             the agent; look at it, and repeat the command",
            self.given.display()
        );
        Ok(Some(now))
    }
}

pub(super) fn ensure_filled_in(file: &BriefFile) -> Result<()> {
    match file.brief.placeholders.first() {
        Some(placeholder) => Err(Refusal::new(placeholder, &file.source).into()),
        None => Ok(()),
    }
}
