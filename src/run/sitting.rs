//! One brief, from wherever the last run left it to its verdict.

use std::fs::File;

use anyhow::{Result, ensure};

use super::hosted::Hosted;
use super::patience::Patience;
use super::record::{self, Record};
use super::{Agent, Audience, Holdout, Item, Reached, Run, hookless, lock};
use crate::brief::BriefFile;
use crate::brief::seal::Sentinel;
use crate::goal::{Ending, Goal, State, Verdict};
use crate::host::headless::Setback;
use crate::os::process::Interrupted;
use crate::text::digest;

pub struct Sitting<'a> {
    pub run: &'a Run,
    pub item: &'a Item,
    pub audience: &'a mut dyn Audience,
    pub record: Record,
    pub patience: Patience,
    pub lock: File,
}

/// What becomes of the goal that the last run left.
enum Sequel {
    Keep(Goal),
    Resume(Goal),
    StartAfresh,
}

impl<'a> Sitting<'a> {
    pub fn open(run: &'a Run, item: &'a Item, audience: &'a mut dyn Audience) -> Result<Self> {
        Ok(Self {
            lock: record::lock(run, &item.path)?,
            record: Record::of(run, &item.path),
            patience: Patience::new(run.longest_wait),
            run,
            item,
            audience,
        })
    }

    /// `is_built_on` if the files have changed since because the queue went on to later briefs.
    pub fn see_through(mut self, is_built_on: bool) -> Result<Reached> {
        let file = self.item.reopen(&self.run.cwd)?;
        let goal = match self.sequel(file.as_ref(), is_built_on)? {
            Sequel::Keep(goal) => Some(goal),
            Sequel::Resume(goal) => {
                self.audience.remark("Carrying on from the last run.");
                let goal = self.reactivate(&goal)?;
                self.work(goal)?
            }
            Sequel::StartAfresh => self.work(None)?,
        };
        let Some(mut goal) = goal else {
            return Ok(Reached::Cleared);
        };
        let holdout = self.item.holdout.as_ref();
        if let Some(holdout) = holdout.filter(|_| self.lacks_holdout(&goal)) {
            self.record.reported = None;
            goal = self.hold_out(goal, holdout)?;
        }
        let is_earlier = self.record.reported.is_some();
        let text = BriefFile::open(&self.item.path, &self.run.cwd).map(|file| file.source.text);
        self.record.reported = Some(digest(&text.unwrap_or_default()));
        self.record.save()?;
        Ok(Reached::Goal {
            goal: Box::new(goal),
            is_earlier,
        })
    }

    pub fn wait_out(&mut self, setback: Setback) -> Result<bool> {
        self.patience.wait_out(setback, self.audience)
    }

    fn sequel(&self, file: Option<&BriefFile>, is_built_on: bool) -> Result<Sequel> {
        let (run, record) = (self.run, &self.record);
        let Some(goal) = record.goal(&run.home) else {
            return Ok(Sequel::StartAfresh);
        };
        let Some(BriefFile { brief, source, .. }) = file else {
            return Ok(Sequel::Keep(goal));
        };
        let is_edited = (record.reported).is_some_and(|then| then != digest(&source.text));
        let stands = || {
            let may_differ = is_built_on && goal.files.is_some() && !self.lacks_holdout(&goal);
            !is_edited && (may_differ || goal.files_are_unchanged().unwrap_or(false))
        };
        let is_same_run = goal.host == run.agent.host() && record.limits == self.limits();
        Ok(match goal.state().verdict() {
            _ if goal.sentinel() != Sentinel::of(&brief.criteria, &brief.settings) => {
                Sequel::StartAfresh
            }
            Verdict::NotMet if is_same_run => Sequel::Resume(goal),
            Verdict::Review if stands() => Sequel::Keep(goal),
            Verdict::Met if goal.archived.is_none() && !self.lacks_holdout(&goal) && stands() => {
                Sequel::Keep(goal)
            }
            Verdict::Failed if record.reported.is_none() => Sequel::Keep(goal),
            _ => Sequel::StartAfresh,
        })
    }

    fn limits(&self) -> u64 {
        digest(&(self.run.limits.turns, self.run.limits.tokens))
    }

    fn reactivate(&self, goal: &Goal) -> Result<Option<Goal>> {
        self.amend(goal, |goal| {
            goal.course.has_holdout |= self.item.holdout.is_some();
            if goal.state() == State::Paused {
                goal.course.resume()?;
            }
            Ok(())
        })
    }

    fn work(&mut self, earlier: Option<Goal>) -> Result<Option<Goal>> {
        let (run, item) = (self.run, self.item);
        let mark = (item.holdout.as_ref()).map(|_| File::create(run.home.holdout_mark(&item.path)));
        let mark = mark.transpose()?;
        mark.iter().try_for_each(File::lock_shared)?;
        self.record.limits = self.limits();
        match &run.agent {
            Agent::Hosted(host, arguments) => {
                Hosted::new(self, *host, arguments).follow(earlier.as_ref())
            }
            Agent::Hookless(script) => hookless::follow(self, script, earlier),
        }
    }

    /// Whether the goal has come far enough for held-out checks that it has not passed.
    fn lacks_holdout(&self, goal: &Goal) -> bool {
        let is_due = matches!(goal.state(), State::Review | State::Complete) && !goal.is_signed_off;
        let holdout = self.item.holdout.as_ref().map(Holdout::digest);
        let is_awaited = goal.course.ending == Some(Ending::AwaitsHoldout);
        is_due && holdout.is_some() && (is_awaited || holdout != self.record.passed)
    }

    fn hold_out(&mut self, goal: Goal, holdout: &Holdout) -> Result<Goal> {
        ensure!(
            goal.state() == State::Review,
            "{} was met without these held-out checks; to run them alone, use `goalify verify FILE`",
            self.item.given.display()
        );
        self.audience
            .remark("Running the held-out checks, in a copy.");
        let failures = match holdout.failures(&goal) {
            Ok(failures) => failures,
            Err(error) if error.is::<Interrupted>() => return Err(error),
            Err(error) => {
                let words = format!("The held-out checks give no verdict: {error:#}.");
                self.audience.remark(&words);
                return Ok(goal);
            }
        };
        for failure in &failures {
            self.audience.remark(failure);
        }
        if failures.is_empty() {
            self.audience.remark("The held-out checks pass.");
            self.record.passed = Some(holdout.digest());
            self.record.save()?;
        }
        let judged = self.amend(&goal, |goal| {
            goal.course.has_holdout = true;
            goal.course.after_holdout(failures.is_empty());
            Ok(())
        })?;
        Ok(judged.unwrap_or(goal))
    }

    /// Changes the goal as it is stored. `None` if the user has cleared it.
    fn amend(
        &self,
        goal: &Goal,
        change: impl FnOnce(&mut Goal) -> Result<()>,
    ) -> Result<Option<Goal>> {
        let store = self.run.home.store(&goal.session);
        let locked = lock(&store)?;
        let Some(mut goal) = locked.load()?.filter(|now| now.id() == goal.id()) else {
            return Ok(None);
        };
        let before = goal.state();
        change(&mut goal)?;
        match goal.state() {
            State::Complete | State::Blocked if goal.state() != before => locked.end(&mut goal)?,
            _ => locked.save(&goal)?,
        }
        Ok(Some(goal))
    }
}
