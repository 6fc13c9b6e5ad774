//! `--worktree`: each brief gets a worktree, and a `goalify run` of its own there.
//!
//! A process for each job gives it the worktree's environment, and lets it end its own stray
//! processes without touching another job's.

use std::fs::File;
use std::io::Seek;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::child::{Child, Heard, Streams};
use super::record::{self, Record};
use super::worktree::Worktree;
use super::{Agent, Audience, Item, Reached, Row, Run};
use crate::compare::GIT_PLACES;
use crate::goal::{State, Verdict};
use crate::os::path::real;
use crate::os::process::{Interrupted, was_interrupted};
use crate::text::{count, one_line, shorten_list};

/// What a job prints for the run that started it.
#[derive(Serialize, Deserialize)]
pub struct JobReport {
    session: Option<String>,
    is_earlier: bool,
    error: Option<String>,
}

impl JobReport {
    pub fn of(row: &Row) -> Self {
        Self {
            session: row.goal().map(|goal| goal.session.clone()),
            is_earlier: row.is_earlier(),
            error: row.error(),
        }
    }
}

struct Job {
    child: Child,
    report: File,
    _lock: File,
}

enum Phase {
    Waiting,
    Working(Job),
    Done(Row),
}

impl Run {
    pub fn side_by_side(
        &self,
        items: &[Item],
        most_jobs: usize,
        audience: &mut dyn Audience,
    ) -> Result<Vec<Row>> {
        let mut worktrees = self.plan(items, audience)?;
        let mut phases: Vec<_> = items.iter().map(|_| Phase::Waiting).collect();
        while !phases.iter().all(|phase| matches!(phase, Phase::Done(_))) {
            for (at, (item, worktree)) in items.iter().zip(&mut worktrees).enumerate() {
                let is_working = |phase: &&Phase| matches!(phase, Phase::Working(_));
                let has_room = phases.iter().filter(is_working).count() < most_jobs;
                let is_next = !phases[..at].iter().any(|one| matches!(one, Phase::Waiting));
                let reached = match &mut phases[at] {
                    Phase::Waiting if has_room && is_next => match self.met_earlier(item, worktree)
                    {
                        Some(reached) => Ok(reached),
                        None => match self.start(item, worktree, audience) {
                            Ok(job) => {
                                phases[at] = Phase::Working(job);
                                continue;
                            }
                            Err(error) => Err(error),
                        },
                    },
                    Phase::Working(job) => match self.poll(job, &worktree.name, audience) {
                        Ok(None) => continue,
                        Ok(Some(reached)) => Ok(reached),
                        Err(error) => Err(error),
                    },
                    _ => continue,
                };
                ensure!(!was_interrupted(), Interrupted);
                let reached = reached.unwrap_or_else(Reached::Error);
                let row = self.wind_up(Row::new(item, reached), item, worktree, audience);
                self.announce(&row, audience);
                phases[at] = Phase::Done(row);
            }
        }
        let row = |phase| match phase {
            Phase::Done(row) => Some(row),
            _ => None,
        };
        Ok(phases.into_iter().filter_map(row).collect())
    }

    /// Refuses what cannot work, before any worktree is made.
    fn plan(&self, items: &[Item], audience: &mut dyn Audience) -> Result<Vec<Worktree>> {
        let mut worktrees: Vec<Worktree> = Vec::new();
        for item in items {
            let root = item.file.as_ref().map_or(&self.cwd, |file| &file.root);
            let worktree = Worktree::plan(self, &item.path, &real(root))?;
            ensure!(
                worktrees.iter().all(|other| other.top != worktree.top),
                "two briefs would share the branch {}; rename one",
                worktree.branch
            );
            worktrees.push(worktree);
        }
        let left: Vec<_> = (worktrees.iter().map(Worktree::left_behind)).collect::<Result<_>>()?;
        if let Some(left) = left.iter().find(|left| !left.is_empty()) {
            audience.remark(&format!(
                "A worktree starts from the last commit, without your changes to {}: {}.",
                count(left.len(), "file", "files"),
                one_line(&shorten_list(left, 4), 200)
            ));
        }
        Ok(worktrees)
    }

    /// A brief that was met, and whose worktree is gone. Its branch may have been merged since.
    fn met_earlier(&self, item: &Item, worktree: &Worktree) -> Option<Reached> {
        let record = Record::of(self, &item.path);
        let goal = record.goal(&self.home)?;
        let holdout = item.holdout.as_ref().map(|holdout| holdout.digest());
        let is_same =
            |file| worktree.is_for(file) && goal.files.is_none() && !worktree.top.exists();
        let stands = goal.state() == State::Complete
            && item.file.as_ref().is_none_or(is_same)
            && (holdout.is_none() || holdout == record.passed);
        stands.then(|| Reached::Goal {
            goal: Box::new(goal),
            is_earlier: true,
        })
    }

    fn start(
        &self,
        item: &Item,
        worktree: &mut Worktree,
        audience: &mut dyn Audience,
    ) -> Result<Job> {
        let lock = record::lock(self, &item.path)?;
        let file = item.file.as_ref();
        let file =
            file.context("it was met without these held-out checks, and has been archived")?;
        let place = format!("on {}, in {}", worktree.branch, worktree.top.display());
        audience.relay(&worktree.name, &place);
        let variables = worktree.prepare(&item.path, file)?;
        let cwd = Some(worktree.counterpart(&real(&self.cwd)));
        let cwd = cwd.filter(|cwd| cwd.starts_with(&worktree.top) && cwd.is_dir());
        let mut command = Command::new(std::env::current_exe()?);
        for name in GIT_PLACES {
            command.env_remove(name);
        }
        let report = tempfile::tempfile()?;
        command
            .current_dir(cwd.as_ref().unwrap_or(&worktree.top))
            .envs(variables)
            .env("GOALIFY_HOME", std::path::absolute(&self.home.0)?)
            .stdout(report.try_clone()?)
            .args(["run", "--job"])
            .arg(worktree.counterpart(&item.path))
            .args(self.goal_options())
            .arg(format!("--max-wait={}", self.longest_wait.as_secs() / 60))
            .args(item.holdout.as_ref().map(|_| "--holdout=-"));
        match &self.agent {
            Agent::Hosted(host, own) => command.args(["--host", host.name(), "--"]).args(own),
            Agent::Hookless(script) => command.arg(format!("--agent={script}")),
        };
        let holdout = item.holdout.as_ref().map_or("", |holdout| &holdout.text);
        Ok(Job {
            child: Child::start(command, holdout, Streams::Errors, Some(&lock))?,
            report,
            _lock: lock,
        })
    }

    /// `None` while the job is at work.
    fn poll(
        &self,
        job: &mut Job,
        name: &str,
        audience: &mut dyn Audience,
    ) -> Result<Option<Reached>> {
        let status = loop {
            match job.child.listen()? {
                Heard::Line(line) => audience.relay(name, &line),
                Heard::Nothing => return Ok(None),
                Heard::Exit(status) => break status,
            }
        };
        job.report.rewind()?;
        let report: JobReport = serde_json::from_reader(&job.report).map_err(|_| {
            anyhow!("its job ended with no verdict ({status}); see its lines above")
        })?;
        let goal = report.session.map(|id| self.home.store(&id).load());
        Ok(Some(match (goal.transpose()?.flatten(), report.error) {
            (_, Some(error)) => Reached::Error(anyhow!(error)),
            (None, None) => Reached::Cleared,
            (Some(goal), None) => Reached::Goal {
                goal: Box::new(goal),
                is_earlier: report.is_earlier,
            },
        }))
    }

    /// Commits work that is met or in review, and removes the worktree of what is met.
    fn wind_up(
        &self,
        mut row: Row,
        item: &Item,
        worktree: &Worktree,
        audience: &mut dyn Audience,
    ) -> Row {
        let verdict = row.verdict();
        if let Reached::Goal { goal, .. } = &mut row.reached
            && matches!(verdict, Verdict::Met | Verdict::Review)
            && worktree.top.exists()
        {
            let mut wind_up = || {
                worktree.commit(self, goal)?;
                if verdict == Verdict::Met {
                    let mut record = Record::of(self, &item.path);
                    record.begin(goal)?;
                    record.passed = item.holdout.as_ref().map(|holdout| holdout.digest());
                    record.save()?;
                    worktree.remove(self, goal)?;
                }
                anyhow::Ok(())
            };
            if let Err(error) = wind_up() {
                let words = format!("The worktree is left as it is: {error:#}");
                audience.relay(&worktree.name, &one_line(&words, 400));
            }
        }
        row.branch = worktree.has_branch().then(|| worktree.branch.clone());
        row.worktree = worktree.top.exists().then(|| worktree.top.clone());
        row
    }
}
