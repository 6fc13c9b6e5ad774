//! The goal's state machine: what each stop and each control does. It is pure.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::condition::Budget;
use crate::os::exit::Exit;
use crate::os::moment::Moment;

/// Turns running in which no file and no criterion's status changed, after which the agent is taken to be stuck.
pub const STALL: u32 = 3;
/// For each turn of the budget, how often a wait may start afresh for other work.
const RESTARTS_A_TURN: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Active,
    Paused,
    Complete,
    Review,
    BudgetLimited,
    Blocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Met,
    /// Every criterion holds, but there are doubts for the user.
    Review,
    NotMet,
    Failed,
}

impl State {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Active | Self::Paused => Verdict::NotMet,
            Self::Complete => Verdict::Met,
            Self::Review => Verdict::Review,
            Self::BudgetLimited | Self::Blocked => Verdict::Failed,
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Active => "active",
            Self::Paused => "paused",
            Self::Complete => "complete",
            Self::Review => "review",
            Self::BudgetLimited => "budget_limited",
            Self::Blocked => "blocked",
        })
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Met => Self::Success,
            Verdict::Review => Self::Review,
            Verdict::NotMet => Self::Unmet,
            Verdict::Failed => Self::Failed,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Met,
    Review,
    OutOfTurns,
    OutOfTokens,
    GaveUp(String),
    Stalled,
    /// It would be met, but `goalify run` has held-out checks that have yet to pass.
    AwaitsHoldout,
    FailedHoldout,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Course {
    pub state: State,
    pub ending: Option<Ending>,
    pub budget: Budget,
    pub turns_used: u32,
    pub tokens_used: u64,
    /// Whether it takes held-out checks to meet the goal, so that no stop can.
    #[serde(default)]
    pub has_holdout: bool,
    idle_turns: u32,
    /// The agent has been told that the token cap leaves it one last turn.
    low_on_tokens: bool,
    next_stop_is_free: bool,
    /// The work that is being waited for, and since when.
    waiting: Option<(u64, Moment)>,
    restarts: u32,
}

/// What is known when the agent stops.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    pub is_met: bool,
    /// Every criterion holds, and no doubt is left for the agent.
    pub is_settled: bool,
    /// The reason of a `claim blocked`.
    pub surrender: Option<String>,
    /// Whether any file or any criterion's status has changed in this turn.
    pub has_progressed: bool,
    /// Whether the agent has answered the user without using a tool.
    pub has_only_talked: bool,
    pub tokens: u64,
    /// Set while a check or a subagent runs: how long it may be waited for.
    pub may_wait: Option<Duration>,
    /// Stands for the work that is running. When that changes, the wait starts afresh.
    pub running: u64,
    pub now: Moment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// The stop goes through, and the host wakes the agent when the work ends.
    Wait,
    /// The stop goes through, since the user is talking with the agent.
    LetThrough,
    SendBack,
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refused {
    #[error("the goal is already met; set a new one with `goalify goal BRIEF`")]
    AlreadyMet,
    #[error("the goal has no budget left; start it again with `goalify goal BRIEF --turns N`")]
    NoBudget,
    #[error("the goal has ended, so there is nothing to pause; `goalify goal status` shows how")]
    NotRunning,
    #[error(
        "only a goal that has ended with its checks passing can be accepted whole; `goalify goal status` shows how it stands"
    )]
    NothingToAccept,
}

impl Course {
    pub fn new(budget: Budget) -> Self {
        Self {
            state: State::Active,
            ending: None,
            budget,
            turns_used: 0,
            tokens_used: 0,
            has_holdout: false,
            idle_turns: 0,
            low_on_tokens: false,
            next_stop_is_free: false,
            waiting: None,
            restarts: 0,
        }
    }

    pub fn stop(&mut self, stop: Stop) -> Decision {
        if self.state != State::Active {
            return Decision::Ended;
        }
        self.tokens_used = stop.tokens;
        self.waiting = stop.may_wait.map(|_| self.wait_for(stop.running, stop.now));
        let waits = self.waiting.zip(stop.may_wait);
        if stop.surrender.is_none()
            && !self.has_spent(100)
            && waits.is_some_and(|((_, since), limit)| stop.now.since(since) < limit)
        {
            return Decision::Wait;
        }
        let is_free = std::mem::take(&mut self.next_stop_is_free);
        if is_free
            && stop.has_only_talked
            && !stop.is_met
            && !stop.is_settled
            && !self.has_spent(100)
        {
            return Decision::LetThrough;
        }
        self.turns_used += u32::from(!is_free);
        self.idle_turns = match (stop.has_progressed, is_free) {
            (true, _) | (_, true) => 0,
            (false, false) => self.idle_turns + 1,
        };
        let (state, ending) = if stop.is_met && self.has_holdout {
            (State::Review, Ending::AwaitsHoldout)
        } else if stop.is_met {
            (State::Complete, Ending::Met)
        } else if let Some(reason) = stop.surrender {
            (State::Blocked, Ending::GaveUp(reason))
        } else if stop.is_settled {
            (State::Review, Ending::Review)
        } else if self.turns_used >= self.budget.turns {
            (State::BudgetLimited, Ending::OutOfTurns)
        } else if self.has_spent(100) || (self.low_on_tokens && !is_free) {
            (State::BudgetLimited, Ending::OutOfTokens)
        } else if self.idle_turns >= STALL {
            (State::Blocked, Ending::Stalled)
        } else {
            self.low_on_tokens = self.has_spent(85);
            return Decision::SendBack;
        };
        (self.state, self.ending) = (state, Some(ending));
        Decision::Ended
    }

    /// The held-out checks have run, on a goal in review. Passing them settles no doubt.
    pub fn after_holdout(&mut self, has_passed: bool) {
        (self.state, self.ending) = match (has_passed, &self.ending) {
            _ if self.state != State::Review => return,
            (false, _) => (State::Blocked, Some(Ending::FailedHoldout)),
            (true, Some(Ending::AwaitsHoldout)) => (State::Complete, Some(Ending::Met)),
            (true, _) => return,
        };
    }

    /// The restarts are counted, or an agent that always leaves something running would have no end.
    fn wait_for(&mut self, work: u64, now: Moment) -> (u64, Moment) {
        let may_restart = self.restarts < self.budget.turns.saturating_mul(RESTARTS_A_TURN);
        match self.waiting {
            Some((earlier, since)) if earlier == work || !may_restart => (work, since),
            waiting => {
                self.restarts += u32::from(waiting.is_some());
                (work, now)
            }
        }
    }

    fn has_spent(&self, percent: u128) -> bool {
        let reached = |cap| u128::from(self.tokens_used) * 100 >= u128::from(cap) * percent;
        self.budget.tokens.is_some_and(reached)
    }

    pub fn is_last_turn(&self) -> bool {
        self.low_on_tokens || self.turns_used + 1 >= self.budget.turns
    }

    /// Answering the user is not work on the goal, so it costs no turn.
    pub fn user_spoke(&mut self) {
        self.next_stop_is_free = self.state == State::Active;
    }

    pub fn follows_a_message(&self) -> bool {
        self.next_stop_is_free
    }

    pub fn pause(&mut self) -> Result<(), Refused> {
        match self.state {
            State::Active | State::Paused => self.state = State::Paused,
            _ => return Err(Refused::NotRunning),
        }
        Ok(())
    }

    pub fn can_resume(&self) -> Result<(), Refused> {
        let is_spent = self.turns_used >= self.budget.turns || self.has_spent(100);
        match self.state {
            State::Complete => Err(Refused::AlreadyMet),
            State::Review => Ok(()),
            State::BudgetLimited => Err(Refused::NoBudget),
            _ if is_spent => Err(Refused::NoBudget),
            _ => Ok(()),
        }
    }

    /// The user signs off a goal that has ended, though not as met.
    pub fn accept(&mut self, checks_pass: bool) -> Result<(), Refused> {
        match self.state {
            State::Complete => return Err(Refused::AlreadyMet),
            State::Review => {}
            State::BudgetLimited | State::Blocked if checks_pass => {}
            _ => return Err(Refused::NothingToAccept),
        }
        (self.state, self.ending) = (State::Complete, Some(Ending::Met));
        Ok(())
    }

    /// A goal that reached review on its last turn gets one more.
    pub fn resume(&mut self) -> Result<(), Refused> {
        self.can_resume()?;
        self.budget.turns = self.budget.turns.max(self.turns_used + 1);
        (self.state, self.ending) = (State::Active, None);
        (self.idle_turns, self.next_stop_is_free, self.waiting) = (0, false, None);
        Ok(())
    }

    pub fn chip(&self) -> String {
        match self.state {
            State::Active => format!("Goal · {}/{}", self.turns_used, self.budget.turns),
            State::Paused => "Goal · paused".to_owned(),
            State::Complete => "Goal · done".to_owned(),
            State::Review => "Goal · review".to_owned(),
            State::BudgetLimited => "Goal · budget".to_owned(),
            State::Blocked => "Goal · blocked".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn course(turns: u32, tokens: Option<u64>) -> Course {
        Course::new(Budget { turns, tokens })
    }

    fn working(tokens: u64) -> Stop {
        Stop {
            has_progressed: true,
            tokens,
            ..Stop::default()
        }
    }

    #[test]
    fn the_turn_after_85_percent_of_the_tokens_is_the_last_and_can_be_met() {
        let mut course = course(9, Some(1000));
        assert_eq!(course.stop(working(849)), Decision::SendBack);
        assert!(!course.is_last_turn());
        assert_eq!(course.stop(working(850)), Decision::SendBack);
        assert!(course.is_last_turn());
        let mut met = course.clone();
        met.stop(Stop {
            is_met: true,
            ..working(5000)
        });
        assert_eq!(met.state, State::Complete);
        course.stop(working(900));
        assert_eq!(course.ending, Some(Ending::OutOfTokens));
    }

    #[test]
    fn waiting_is_free_until_the_time_out() {
        let at = |seconds: i64| Stop {
            may_wait: Some(Duration::from_secs(60)),
            now: Moment::from_millis(seconds * 1000),
            ..working(0)
        };
        let mut course = course(8, None);
        assert_eq!(
            [course.stop(at(0)), course.stop(at(59))],
            [Decision::Wait; 2]
        );
        assert_eq!(course.turns_used, 0);
        assert_eq!(
            [course.stop(at(60)), course.stop(at(61))],
            [Decision::SendBack; 2]
        );
        assert_eq!(course.turns_used, 2);
        let other_work = Stop {
            running: 1,
            ..at(62)
        };
        assert_eq!(course.stop(other_work), Decision::Wait);
        let always_other_work = (2..100).map(|n| Stop {
            running: n as u64,
            ..at(61 * n)
        });
        always_other_work.for_each(|stop| _ = course.stop(stop));
        assert_eq!(course.ending, Some(Ending::OutOfTurns));
    }

    #[derive(Clone, Debug)]
    enum Happening {
        Stop {
            is_met: bool,
            gives_up: bool,
            is_settled: bool,
            has_progressed: bool,
            tokens: u64,
            waits: bool,
        },
        Pause,
        Resume,
        Accept {
            checks_pass: bool,
        },
        UserSpeaks,
    }

    fn happening() -> impl Strategy<Value = Happening> {
        let rarely = || prop::bool::weighted(0.1);
        let stop = (
            rarely(),
            rarely(),
            rarely(),
            any::<bool>(),
            0..200u64,
            rarely(),
        )
            .prop_map(
                |(is_met, is_settled, gives_up, has_progressed, tokens, waits)| Happening::Stop {
                    is_met,
                    gives_up,
                    is_settled,
                    has_progressed,
                    tokens,
                    waits,
                },
            );
        let accept = any::<bool>().prop_map(|checks_pass| Happening::Accept { checks_pass });
        prop_oneof![6 => stop, 1 => Just(Happening::Pause), 2 => Just(Happening::Resume), 1 => Just(Happening::UserSpeaks), 1 => accept]
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn only_evidence_or_the_user_completes_it_and_it_is_finite(
            turns in 1..10u32,
            cap in prop::option::of(1..1000u64),
            happenings in prop::collection::vec(happening(), 0..60),
        ) {
            let mut course = course(turns, cap);
            let (mut spent, mut sent_back, mut messages, mut reviews) = (0, 0, 0, 0);
            for happening in happenings {
                let before = course.clone();
                let (mut may_complete, mut may_review) = (false, false);
                let is_active = before.state == State::Active;
                match happening {
                    Happening::Stop { is_met, is_settled, gives_up, has_progressed, tokens, waits } => {
                        spent += tokens;
                        (may_complete, may_review) = (is_active && is_met, is_active && is_settled && !is_met && !gives_up);
                        let surrender = gives_up.then(String::new);
                        let may_wait = waits.then_some(Duration::from_secs(1));
                        let stop = Stop { is_met, is_settled, surrender, may_wait, has_progressed, has_only_talked: !has_progressed && !gives_up, ..working(spent) };
                        let decision = course.stop(stop);
                        sent_back += u32::from(decision == Decision::SendBack);
                        prop_assert_eq!(decision == Decision::Ended, course.state != State::Active);
                        prop_assert!(!gives_up || decision == Decision::Ended);
                        prop_assert!(is_active || course == before);
                        prop_assert!(!may_review || decision == Decision::Wait || course.state == State::Review);
                    }
                    Happening::Pause => _ = course.pause(),
                    Happening::Resume => {
                        reviews += u32::from(course.state == State::Review);
                        _ = course.resume();
                        let has_a_turn = course.state == State::Active && course.turns_used < course.budget.turns;
                        prop_assert!(before.state != State::Review || has_a_turn);
                    }
                    Happening::Accept { checks_pass } => {
                        may_complete = before.state == State::Review || (checks_pass && before.state.verdict() == Verdict::Failed);
                        prop_assert_eq!(course.accept(checks_pass).is_ok(), may_complete);
                    }
                    Happening::UserSpeaks => {
                        messages += 1;
                        course.user_spoke();
                    }
                }
                let has_reached = |state| course.state == state && before.state != state;
                prop_assert!(!has_reached(State::Complete) || may_complete);
                prop_assert!(!has_reached(State::Review) || may_review);
                if matches!(before.state, State::Complete | State::BudgetLimited) && !may_complete {
                    prop_assert_eq!(&course, &before);
                }
                prop_assert!(course.turns_used <= turns + reviews && sent_back < turns + messages + reviews);
                prop_assert_eq!(course.ending.is_none(), course.state.verdict() == Verdict::NotMet);
            }
        }
    }
}
