//! The agent wants to finish.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::{Request, feedback};
use crate::config::{Config, LONGEST_BUDGET};
use crate::evidence::{Assessment, HostGoalState, Now, Progress, Rule, Status, Workspace, assess};
use crate::goal::{self, Decision, Goal, Locked, Start, State, Store, Verdict, archive, words};
use crate::host::protocol::{Answer, Halt, Stop};
use crate::judge::{Hearing, Opinions};
use crate::moment::Moment;
use crate::project::BriefFile;
use crate::seal::{Sentinel, digest};
use crate::text::LIMIT;
use crate::verify::DEFAULT_TIMEOUT;

impl Request<'_> {
    pub(super) fn stop(&self, stop: &Stop) -> Result<Option<Answer>> {
        let locked = self.lock()?;
        let Some(mut goal) = locked.load()?.filter(is_in_play) else {
            return Ok(None);
        };
        if self.is_repeat(&mut goal) {
            return locked.save(&goal).map(|()| None);
        }
        let (config, deadline) = self.config(&goal);
        let progress = self.read_the_turn(&mut goal, stop, deadline);
        if let Some(answer) = self.follow_host_goal(&locked, &mut goal)? {
            return Ok(Some(answer));
        }
        if goal.state() != State::Active {
            locked.save(&goal)?;
            return Ok(Some(ended(&goal)).filter(|answer| matches!(answer, Answer::Halt { .. })));
        }
        self.judge(&mut goal, &progress, config, deadline);
        let answer = match self.decide(&mut goal, stop, &progress) {
            Decision::Ended => return self.end(&locked, goal).map(Some),
            Decision::Wait => Answer::Tell(format!(
                "{}: waiting for work that is still running.",
                goal.course.chip()
            )),
            Decision::SendBack => Answer::SendBack {
                agent: feedback::sent_back(&goal, &self.commands(&goal)),
                user: format!(
                    "{}: not met; {}",
                    goal.course.chip(),
                    words::open_points(&goal.assessment, 2).join("; ")
                ),
            },
        };
        locked.save(&goal)?;
        Ok(Some(answer))
    }

    /// A host that takes the model's word for completion is told no, while our goal is unmet.
    /// The stop that follows is what counts the turn and ends the goal.
    pub(super) fn host_goal_end(&self, as_complete: bool) -> Result<Option<Answer>> {
        let locked = self.lock()?;
        let Some(mut goal) = locked
            .load()?
            .filter(|goal| is_in_play(goal) && !self.is_from_subagent)
        else {
            return Ok(None);
        };
        let (config, deadline) = self.config(&goal);
        let progress = self.catch_up(&mut goal, deadline);
        if let Some(answer) = self.follow_host_goal(&locked, &mut goal)? {
            return Ok(Some(answer));
        }
        let is_foreign = goal.reading.ledger.host_goal == HostGoalState::Foreign;
        let mut veto = None;
        if as_complete && goal.state() == State::Active && !is_foreign {
            self.judge(&mut goal, &progress, config, deadline);
            veto = (!goal.assessment.is_met())
                .then(|| feedback::sent_back(&goal, &self.commands(&goal)));
        }
        if veto.is_none() {
            goal.reading.ledger.host_goal = HostGoalState::Absent;
        }
        locked.save(&goal)?;
        Ok(veto.map(Answer::Refuse))
    }

    /// The user's settings, and when the time that they give the hook is up.
    fn config(&self, goal: &Goal) -> (Result<Config>, Instant) {
        let config = Config::load(&self.hook.home, &goal.root);
        let budget = config.as_ref().map_or(LONGEST_BUDGET, Config::budget);
        (config, self.began + budget)
    }

    pub(super) fn catch_up(&self, goal: &mut Goal, deadline: Instant) -> Progress {
        goal.host = Some(self.hook.host);
        let Some(path) = &self.transcript else {
            return Progress::Unreadable("the host keeps none for this session".to_owned());
        };
        let (mut terms, reading) = goal.terms_and_reading();
        terms.switched_off = self.hook.switched_off;
        reading.catch_up(&terms, self.hook.host.format(), path, deadline)
    }

    /// Waits a moment for a host that writes its transcript a little after the fact.
    fn read_the_turn(&self, goal: &mut Goal, stop: &Stop, deadline: Instant) -> Progress {
        const LONGEST_LAG: Duration = Duration::from_secs(1);
        let written = self
            .transcript
            .as_ref()
            .and_then(|path| path.metadata().ok()?.modified().ok());
        let age = written
            .and_then(|time| time.elapsed().ok())
            .unwrap_or_default();
        let progress = loop {
            let progress = self.catch_up(goal, deadline);
            let ledger = &goal.reading.ledger;
            // Words that follow a long silence can hide no call, as the model took that time.
            let lacks_the_end = stop.has_closing_words
                && !ledger.has_spoken
                && age + self.began.elapsed() < LONGEST_LAG;
            let is_behind =
                lacks_the_end || ledger.awaits_a_result() || progress == Progress::MidRecord;
            let may_wait = self.hook.host.protocol().transcript_lags()
                && self.began.elapsed() < LONGEST_LAG
                && !matches!(progress, Progress::Replaced | Progress::OutOfTime);
            if !(is_behind && may_wait) {
                break progress;
            }
            std::thread::sleep(Duration::from_millis(1));
        };
        if progress != Progress::OutOfTime {
            let (mut terms, reading) = goal.terms_and_reading();
            terms.switched_off = self.hook.switched_off;
            reading.close_turn(&terms, stop.tasks.as_deref(), stop.has_subagents);
        }
        progress
    }

    /// Clearing or pausing the host's own goal does the same to ours. Answers once ours is gone.
    pub(super) fn follow_host_goal(
        &self,
        locked: &Locked,
        goal: &mut Goal,
    ) -> Result<Option<Answer>> {
        let ledger = &mut goal.reading.ledger;
        match (
            ledger.host_goal,
            std::mem::take(&mut ledger.host_goal_toggled),
        ) {
            (HostGoalState::Cleared, _) if goal.course.state.verdict() == Verdict::NotMet => {
                locked.clear(goal)?;
                return Ok(Some(Answer::Tell(
                    "Goal cleared, along with the host's own. It was not met.".to_owned(),
                )));
            }
            (HostGoalState::OursPaused, true) => _ = goal.course.pause(),
            (HostGoalState::Ours, true) => _ = goal.course.resume(),
            _ => {}
        }
        Ok(None)
    }

    /// Whatever goes wrong here becomes an obstacle: the goal is not met, and the turn counts.
    fn judge(
        &self,
        goal: &mut Goal,
        progress: &Progress,
        config: Result<Config>,
        deadline: Instant,
    ) {
        let inspected = config.and_then(|config| match progress {
            Progress::OutOfTime => bail!("{}", progress.obstacle().unwrap_or_default()),
            _ => inspect_in_time(&self.store, goal, config, self.hook.switched_off, deadline),
        });
        match inspected {
            Ok((assessment, opinions)) => {
                (goal.assessment, goal.opinions) = (assessment, opinions);
                goal.assessment.obstacle = progress.obstacle();
            }
            Err(error) => goal.assessment.obstacle = Some(format!("{error:#}")),
        }
        goal.judged = Some(Moment::now());
    }

    fn decide(&self, goal: &mut Goal, stop: &Stop, progress: &Progress) -> Decision {
        let checks = goal.terms().checks.len().max(1) as u64;
        let patience = Duration::from_secs(
            goal.settings
                .timeout
                .unwrap_or(DEFAULT_TIMEOUT)
                .saturating_mul(checks),
        );
        let is_busy = stop.has_subagents || goal.assessment.count(Status::Running) > 0;
        let ledger = &mut goal.reading.ledger;
        let turns_before = goal.course.turns_used;
        let decision = goal.course.stop(goal::Stop {
            is_met: goal.assessment.is_met(),
            surrender: ledger.take_surrender(),
            used_a_tool: ledger.tool_calls > goal.tool_calls || *progress == Progress::OutOfTime,
            tokens: ledger.tokens,
            may_wait: is_busy.then_some(patience),
            now: Moment::now(),
        });
        if decision == Decision::SendBack && goal.assessment.count(Status::Stale) > 0 {
            ledger.expect_a_rerun();
        }
        if decision != Decision::Wait {
            goal.tool_calls = ledger.tool_calls;
            // A free stop is part of the turn before it.
            if goal.course.turns_used == turns_before {
                goal.history.pop();
            }
            goal.history
                .push(goal.assessment.criteria.iter().map(|s| s.status).collect());
        }
        decision
    }

    /// The state is saved first: a goal is met only once that is on disk.
    fn end(&self, locked: &Locked, mut goal: Goal) -> Result<Answer> {
        if goal.state() == State::Complete {
            goal.archived = goal.archive_place();
        }
        locked.save(&goal)?;
        if goal.state() == State::Complete {
            Start::release(&self.store, &goal);
            if let Err(error) = archive(&goal) {
                goal.archived = None;
                goal.assessment
                    .notes
                    .insert(0, format!("the brief could not be archived: {error:#}"));
                locked.save(&goal)?;
            }
        }
        Ok(ended(&goal))
    }
}

/// A goal that is not active matters only while the host's own goal would keep the run going.
fn is_in_play(goal: &Goal) -> bool {
    goal.state() == State::Active
        || matches!(
            goal.reading.ledger.host_goal,
            HostGoalState::Ours | HostGoalState::OursPaused
        )
}

fn ended(goal: &Goal) -> Answer {
    let user = words::ending(goal);
    let why = match goal.state().verdict() {
        Verdict::Met => Halt::Met,
        Verdict::NotMet => Halt::Paused,
        Verdict::Failed => Halt::Failed,
    };
    match goal.reading.ledger.host_goal {
        HostGoalState::Ours => Answer::Halt { user, why },
        _ => Answer::Tell(user),
    }
}

/// A large tree can take any length of time, so it is looked at on a thread that can be
/// left behind. For a small one the thread would cost more than the looking.
fn inspect_in_time(
    store: &Store,
    goal: &Goal,
    config: Config,
    switched_off: Option<Rule>,
    deadline: Instant,
) -> Result<(Assessment, Opinions)> {
    const SMALL_TREE: usize = 1000;
    const GRACE: Duration = Duration::from_secs(1);
    let guarded = move |store: &Store, goal: &Goal| {
        let looking = AssertUnwindSafe(|| inspect(store, goal, &config, switched_off, deadline));
        catch_unwind(looking).unwrap_or_else(|_| {
            bail!("the hook failed while looking at the project; please report this")
        })
    };
    if goal.files_at_start <= SMALL_TREE {
        return guarded(store, goal);
    }
    let (store, goal, (sender, receiver)) = (store.clone(), goal.clone(), channel());
    std::thread::Builder::new().spawn(move || _ = sender.send(guarded(&store, &goal)))?;
    let inspected =
        receiver.recv_timeout((deadline + GRACE).saturating_duration_since(Instant::now()));
    inspected.context("the hook ran out of time while looking at the project")?
}

fn inspect(
    store: &Store,
    goal: &Goal,
    config: &Config,
    switched_off: Option<Rule>,
    deadline: Instant,
) -> Result<(Assessment, Opinions)> {
    let workspace = Start::workspace(store, goal)?;
    let mut terms = goal.terms();
    terms.switched_off = switched_off;
    let now = Now {
        workspace: Some(&workspace),
        accepted: &goal.accepted,
        saw_subagents: true,
    };
    let mut assessment = assess(&terms, &goal.reading.ledger, &now)?;
    if has_other_criteria_now(goal) {
        assessment.notes.push(
            "the brief's criteria were edited after the goal began; the sealed ones were judged"
                .to_owned(),
        );
    }
    let mut opinions = goal.opinions.clone();
    if config.judge.enabled && assessment.count(Status::Attested) > 0 {
        let tree = workspace.scan(assessment.worktree.as_deref().unwrap_or(&goal.root))?;
        let hearing = Hearing {
            settings: &config.judge,
            criteria: &goal.criteria,
            tree: &tree,
            deadline,
        };
        hearing.review(&mut assessment, &mut opinions);
    }
    Ok((assessment, opinions))
}

fn has_other_criteria_now(goal: &Goal) -> bool {
    let Some(path) = goal.brief.as_deref().filter(|path| path.is_file()) else {
        return false;
    };
    // A brief saved in another encoding misses this short cut, and is parsed.
    let is_same_text = path.metadata().is_ok_and(|file| file.len() <= LIMIT)
        && std::fs::read_to_string(path).is_ok_and(|text| digest(&text) == goal.brief_text);
    let has_same_criteria =
        |file: BriefFile| Sentinel::of(&file.brief.criteria) == Sentinel::of(&goal.criteria);
    !is_same_text && !BriefFile::open(path, &goal.root).is_ok_and(has_same_criteria)
}
