//! Keeps our goal in step with the host's own `/goal`.

use anyhow::Result;

use super::prompt::{announcement, from_condition, refusal};
use super::stop::{is_in_play, judge};
use super::{Request, feedback};
use crate::evidence::HostGoalState;
use crate::goal::control::Control;
use crate::goal::{Goal, Locked, Session, State, Verdict};
use crate::host::protocol::Answer;

impl Request<'_> {
    /// Seals a goal that the user set in the host, before the turn's first call runs.
    pub(super) fn adopt_host_goal(&self) -> Result<Option<Answer>> {
        let transcript = self
            .transcript
            .as_deref()
            .filter(|_| !self.is_from_subagent);
        let Some(found) =
            transcript.and_then(|path| self.hook.host.protocol().unannounced_goal(path))
        else {
            return Ok(None);
        };
        // The mark outlives `goal.json`, so a goal that was cleared is not taken up again.
        let mark = self
            .store
            .folder
            .join(format!("adopted-{:016x}", found.key));
        let Some(control) = from_condition(&found.condition).filter(|_| !mark.exists()) else {
            return Ok(None);
        };
        let locked = self.lock()?;
        if mark.exists() {
            return Ok(None);
        }
        let adopted = self.adopt(&locked, &control, found.offset);
        fs_err::write(mark, "")?;
        Ok(Some(Answer::Tell(
            adopted.unwrap_or_else(|error| refusal(&error)),
        )))
    }

    fn adopt(&self, locked: &Locked, control: &Control, offset: u64) -> Result<String> {
        let session = Session {
            offset: Some(offset),
            ..self.session()
        };
        let mut goal = control.apply(locked, &session, locked.load()?)?;
        if let Some(goal) = &mut goal {
            // Known at once, since a goal that is paused before its first stop reads no transcript.
            goal.reading.ledger.host_goal = HostGoalState::Ours;
            locked.save(goal)?;
        }
        Ok(goal.as_ref().map(announcement).unwrap_or_default())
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
            // The stop has yet to see how the turn differs from the last, so this judges a copy.
            let mut judged = goal.clone();
            judge(&self.store, &mut judged, &progress, config, deadline);
            veto = (!judged.assessment.is_settled())
                .then(|| feedback::sent_back(&judged, &self.commands(&judged)));
            goal.opinions = judged.opinions;
        }
        if veto.is_none() {
            goal.reading.ledger.host_goal = HostGoalState::Absent;
        }
        locked.save(&goal)?;
        Ok(veto.map(Answer::Refuse))
    }
}
