//! What the user sends: a condition, a control, or an ordinary message.

use anyhow::{Result, bail, ensure};

use super::{Request, feedback};
use crate::condition::Condition;
use crate::evidence::HostGoalState;
use crate::goal::config::LONGEST_BUDGET;
use crate::goal::control::{Control, NO_GOAL, Options, Verb};
use crate::goal::message::{after_word, argument_of};
use crate::goal::{Goal, State, Target, words};
use crate::host::protocol::{Answer, FEEDBACK, SlashGoal};
use crate::text::{count, one_line, plain_spaces, printable};

pub fn from_condition(text: &str) -> Option<Control> {
    let condition = Some(Condition::read(&plain_spaces(text))).filter(Condition::is_ours)?;
    let sentinel = condition.sentinel.map(|(sentinel, _)| sentinel);
    Some(Control {
        verb: Verb::Set(Target::Brief(condition.path?.0, sentinel)),
        options: Options {
            limits: condition.limits,
            ..Options::default()
        },
    })
}

pub fn refusal(error: &anyhow::Error) -> String {
    printable(&format!("goalify did nothing: {error:#}")).into_owned()
}

impl Request<'_> {
    pub(super) fn prompt(&self, text: &str) -> Result<Option<Answer>> {
        let slash_goal = self.hook.host.protocol().slash_goal();
        let after_slash = after_word(text, "/goal");
        let typed = argument_of(text).or(after_slash.filter(|_| slash_goal == SlashGoal::Control));
        let control = match (after_slash.or(typed).and_then(from_condition), typed) {
            (Some(control), _) => Ok(control),
            (None, Some(argument)) => Control::from_message(argument, &self.cwd),
            (None, None) => return self.ordinary_message(text),
        };
        let is_hosts_own = after_slash.is_some() && slash_goal == SlashGoal::HostsOwn;
        let answer = control.and_then(|control| self.control(&control, text, is_hosts_own));
        Ok(answer.unwrap_or_else(|error| {
            let leftover = if is_hosts_own {
                "\nThe host has set its own goal all the same; `/goal clear` ends it."
            } else {
                ""
            };
            Some(Answer::Refuse(refusal(&error) + leftover))
        }))
    }

    fn ordinary_message(&self, text: &str) -> Result<Option<Answer>> {
        if !self.store.has_goal() {
            return Ok(None);
        }
        let locked = self.lock()?;
        let Some(mut goal) = locked.load()?.filter(|goal| goal.state() == State::Active) else {
            return Ok(None);
        };
        self.catch_up(&mut goal, self.began + LONGEST_BUDGET);
        if let Some(answer) = self.follow_host_goal(&locked, &mut goal)? {
            return Ok(Some(answer));
        }
        if !goal.reading.ledger.was_scheduled(text) && !text.starts_with(FEEDBACK) {
            goal.course.user_spoke();
            goal.reading.ledger.is_only_talking = true;
        }
        locked.save(&goal)?;
        Ok(None)
    }

    fn control(&self, control: &Control, text: &str, is_hosts_own: bool) -> Result<Option<Answer>> {
        let is_set = matches!(control.verb, Verb::Set(_));
        ensure!(is_set || self.store.has_goal(), NO_GOAL);
        ensure!(
            self.transcript.is_some() || !is_set,
            "this session keeps no transcript, so nothing in it could be proven; start one that does"
        );
        let locked = self.lock()?;
        let mut current = locked.load()?;
        if let Some(goal) = &mut current {
            if self.is_repeat(goal) && !control.only_looks() {
                return locked.save(goal).map(|()| None);
            }
            self.catch_up(goal, self.began + LONGEST_BUDGET);
            if goal.reading.ledger.was_scheduled(text) && !control.only_looks() {
                bail!(
                    "the agent scheduled this very message, and only the user controls a goal; use the same words in a terminal"
                );
            }
        }
        let Some(mut goal) = control.apply(&locked, &self.session(), current)? else {
            return Ok(Some(Answer::Refuse("Goal cleared. If you set it with /goal, `/goal clear` ends the host's own goal too.".to_owned())));
        };
        if is_set {
            self.is_repeat(&mut goal);
        }
        if is_hosts_own {
            goal.reading.ledger.host_goal = HostGoalState::Ours;
        }
        locked.save(&goal)?;
        Ok(Some(match control.verb {
            Verb::Set(_) | Verb::Resume => Answer::Brief {
                agent: feedback::briefing(&goal, &self.commands(&goal)),
                user: Some(announcement(&goal)),
            },
            // During a turn, Claude Code shows only the last line of an answer.
            Verb::Pause => Answer::Refuse(format!(
                "{}\nPaused. `goalify goal resume` continues.",
                words::status(&goal)
            )),
            _ if goal.state() == State::Complete && !control.only_looks() => {
                Answer::Refuse(words::ending(&goal))
            }
            _ => Answer::Refuse(words::status(&goal)),
        }))
    }
}

pub fn announcement(goal: &Goal) -> String {
    let manual = goal
        .criteria
        .iter()
        .filter(|criterion| criterion.is_manual())
        .count();
    let remarks: String = goal
        .remarks
        .iter()
        .map(|remark| format!("\n{}", printable(remark)))
        .collect();
    format!(
        "{}: {} ({}, {manual} manual). Send `goalify goal status`, `pause` or `clear` at any time.{remarks}",
        goal.course.chip(),
        one_line(&goal.objective, 80),
        count(goal.criteria.len(), "criterion", "criteria"),
    )
}
