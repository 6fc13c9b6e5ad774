//! The agent wants to finish.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::{Request, feedback};
use crate::check::DEFAULT_TIMEOUT;
use crate::evidence::{HostGoalState, Progress, Status};
use crate::goal::config::{Config, LONGEST_BUDGET};
use crate::goal::{self, Attempts, Decision, Goal, State, Store, Verdict, words};
use crate::host::protocol::{Answer, Halt, Stop};
use crate::judge::Hearing;
use crate::os::moment::Moment;
use crate::os::parallel::within;
use crate::text::digest;

impl Request<'_> {
    pub(super) fn stop(&self, stop: &Stop) -> Result<Option<Answer>> {
        let locked = self.lock()?;
        let Some(mut goal) = locked.load()?.filter(is_in_play) else {
            return Ok(None);
        };
        if self.is_repeat(&mut goal) {
            return locked.save(&goal).map(|()| None);
        }
        let root = goal.root.clone();
        goal.follow_the_project(&self.cwd)?;
        let (config, deadline) = self.config(&goal);
        let progress = self.read_the_turn(&mut goal, stop, deadline);
        if let Some(answer) = self.follow_host_goal(&locked, &mut goal)? {
            return Ok(Some(answer));
        }
        if goal.state() != State::Active {
            locked.save(&goal)?;
            return Ok(Some(ended(&goal)).filter(|answer| matches!(answer, Answer::Halt { .. })));
        }
        if self.was_rewound(&goal) {
            locked.clear(&mut goal)?;
            let words = "Goal cleared, since the conversation was rewound to before it was set. It was not met.";
            return Ok(Some(Answer::Tell(words.to_owned())));
        }
        let has_progressed = judge(&self.store, &mut goal, &progress, config, deadline);
        goal.note_last_words(stop.last_words.as_deref().unwrap_or_default());
        let decision = decide(&mut goal, stop, has_progressed);
        if decision != Decision::Ended || goal.root != root {
            Attempts::of(&self.hook.home, &goal.root).record(&self.store, &goal)?;
        }
        let answer = match decision {
            Decision::Ended => return locked.end(&mut goal).map(|()| Some(ended(&goal))),
            Decision::LetThrough => Answer::Tell(format!(
                "{}: still active, and not met. Send `goalify goal resume` to go on, or `goalify goal pause` or `clear`.",
                goal.course.chip()
            )),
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

    /// The user's settings, and when the time that they give the hook is up.
    pub(super) fn config(&self, goal: &Goal) -> (Result<Config>, Instant) {
        let config = Config::load(&self.hook.home.0, &goal.root);
        let budget = config.as_ref().map_or(LONGEST_BUDGET, Config::budget);
        (config, self.began + budget)
    }

    pub(super) fn catch_up(&self, goal: &mut Goal, deadline: Instant) -> Progress {
        goal.host = Some(self.hook.host);
        let Some(path) = &self.transcript else {
            return Progress::Unreadable("the host keeps none for this session".to_owned());
        };
        let offset = goal.transcript.as_ref().map_or(0, |(_, offset)| *offset);
        goal.transcript = Some((path.clone(), offset));
        let (terms, reading) = goal.terms_and_reading();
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
            let lacks_the_end = stop
                .last_words
                .as_ref()
                .is_some_and(|words| !words.is_empty())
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
            let (terms, reading) = goal.terms_and_reading();
            reading.close_turn(&terms, stop.tasks.as_deref(), stop.has_subagents);
        }
        progress
    }

    /// Only a message of the user's can follow a rewind, so no other stop need look.
    fn was_rewound(&self, goal: &Goal) -> bool {
        let protocol = self.hook.host.protocol();
        let transcript = goal
            .transcript
            .as_ref()
            .filter(|_| goal.course.follows_a_message());
        transcript.is_some_and(|(path, offset)| protocol.was_rewound_past(path, *offset))
    }
}

/// Says whether the turn has changed anything. Whatever goes wrong here becomes an obstacle:
/// the goal is not met, and the turn counts.
pub(super) fn judge(
    store: &Store,
    goal: &mut Goal,
    progress: &Progress,
    config: Result<Config>,
    deadline: Instant,
) -> bool {
    const GRACE: Duration = Duration::from_secs(1);
    let (store, copy) = (store.clone(), goal.clone());
    let inspect = move |config: Config| {
        let mut opinions = copy.opinions.clone();
        let inspection = copy.inspect(&store, |assessment, tree, root| {
            let (settings, criteria) = (&config.judge, &copy.criteria);
            Hearing {
                settings,
                criteria,
                tree,
                root,
                deadline,
            }
            .review(assessment, &mut opinions);
        });
        inspection.map(|inspection| (inspection, opinions))
    };
    let inspected = config.and_then(|config| match progress {
        Progress::OutOfTime => bail!("{}", progress.obstacle().unwrap_or_default()),
        _ => within(deadline + GRACE, move || inspect(config))?,
    });
    goal.judged = Some(Moment::now());
    goal.next = goal
        .reading
        .ledger
        .latest_claim()
        .and_then(|claim| claim.next.clone());
    match inspected {
        Ok((inspection, opinions)) => {
            let has_progressed = goal.update(inspection);
            (goal.assessment.obstacle, goal.opinions) = (progress.obstacle(), opinions);
            has_progressed
        }
        Err(error) => {
            goal.assessment.obstacle = Some(format!("{error:#}"));
            *progress == Progress::OutOfTime
        }
    }
}

pub(super) fn decide(goal: &mut Goal, stop: &Stop, has_progressed: bool) -> Decision {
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
        is_settled: goal.assessment.is_settled(),
        has_progressed,
        // Calls may be in a part of the transcript that could not be read.
        has_only_talked: std::mem::take(&mut ledger.is_only_talking)
            && goal.assessment.obstacle.is_none(),
        tokens: ledger.tokens.total,
        may_wait: is_busy.then_some(patience),
        running: digest(&stop.tasks),
        now: Moment::now(),
    });
    if matches!(decision, Decision::SendBack | Decision::Ended) {
        // A free stop is part of the turn before it.
        if goal.course.turns_used == turns_before {
            goal.history.pop();
        }
        goal.history
            .push(goal.assessment.criteria.iter().map(|s| s.status).collect());
    }
    decision
}

/// A goal that is not active matters only while the host's own goal would keep the run going.
pub fn is_in_play(goal: &Goal) -> bool {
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
        Verdict::Review => Halt::Review,
        Verdict::NotMet => Halt::Paused,
        Verdict::Failed => Halt::Failed,
    };
    match goal.reading.ledger.host_goal {
        HostGoalState::Ours => Answer::Halt { user, why },
        _ => Answer::Tell(user),
    }
}
