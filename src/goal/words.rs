//! What the user is told about a goal. No ending can be mistaken for another.

use std::fmt::Write;

use super::course::STALL;
use super::{Ending, Goal, State};
use crate::compare::Doubt;
use crate::evidence::{Assessment, Standing, Status};
use crate::os::path::with_slashes;
use crate::text::secrets::mask;
use crate::text::{code_line, count, one_line, shell_word, shorten_list};

/// One sentence on how the goal stands or ended.
pub fn summary(goal: &Goal) -> String {
    let course = &goal.course;
    let turns = count(course.turns_used as usize, "turn", "turns");
    let progress = progress(&goal.assessment);
    match (&course.ending, course.state) {
        (Some(Ending::Met), _) if goal.is_signed_off => {
            format!("Goal met, as you have accepted it: {progress}.")
        }
        (Some(Ending::Met), _) if goal.brief.is_none() && !goal.has_checks() => {
            format!("Goal met in {turns}, on the agent's word: {progress}.")
        }
        (Some(Ending::Met), _) if course.has_holdout => {
            format!("Goal met in {turns}: {progress}, and the held-out checks pass.")
        }
        (Some(Ending::AwaitsHoldout), _) => {
            format!("Goal not met until its held-out checks have passed. {progress}.")
        }
        (Some(Ending::FailedHoldout), _) => {
            format!("Goal NOT met: its own checks pass, but the held-out ones fail. {progress}.")
        }
        (Some(Ending::Met), _) => format!("Goal met in {turns}: {progress}."),
        (Some(Ending::Review), _) => {
            let doubts = goal
                .assessment
                .doubts
                .iter()
                .filter(|doubt| !doubt.accepted)
                .count();
            format!(
                "Goal needs your review, after {turns}: {progress}, with {}.",
                count(doubts, "doubt", "doubts")
            )
        }
        (Some(Ending::OutOfTurns), _) if goal.checks_pass() => {
            let left = left_open(&goal.assessment.criteria);
            format!(
                "Goal NOT met: its checks pass, but its budget of {turns} ran out with {left}. {progress}."
            )
        }
        (Some(Ending::OutOfTurns), _) => {
            format!("Goal NOT met: its budget of {turns} ran out. {progress}.")
        }
        (Some(Ending::OutOfTokens), _) => format!(
            "Goal NOT met: its token budget ran out ({} of {}). {progress}.",
            course.tokens_used,
            course.budget.tokens.unwrap_or_default()
        ),
        (Some(Ending::GaveUp(reason)), _) => {
            format!("Goal NOT met: the agent says it is blocked (\"{reason}\"). {progress}.")
        }
        (Some(Ending::Stalled), _) => {
            format!(
                "Goal NOT met: the agent stalled, changing nothing in {STALL} turns. {progress}."
            )
        }
        (None, State::Paused) => format!("Goal paused, and not met. {progress}."),
        (None, _) => format!("Goal not met yet. {progress}."),
    }
}

/// `2 of 3 criteria proven, 1 only attested`.
pub fn progress(assessment: &Assessment) -> String {
    let total = count(assessment.criteria.len(), "criterion", "criteria");
    let mut text = format!("{} of {total} proven", assessment.count(Status::Proven));
    let others = [
        (assessment.count(Status::Witnessed), "witnessed by a test"),
        (assessment.count(Status::Attested), "only attested"),
        (assessment.count(Status::Accepted), "accepted by the user"),
        (assessment.open().count(), "open"),
    ];
    for (number, words) in others.into_iter().filter(|(number, _)| *number > 0) {
        let _ = write!(text, ", {number} {words}");
    }
    text
}

/// What is left of a goal whose checks pass: `manual criterion 2 still open`.
pub fn left_open<'a>(criteria: impl IntoIterator<Item = &'a Standing>) -> String {
    let open = criteria.into_iter().filter(|one| !one.status.holds());
    match open.map(|one| one.number).collect::<Vec<_>>().as_slice() {
        [] => "doubts unsettled".to_owned(),
        [one] => format!("manual criterion {one} still open"),
        many => format!("manual criteria {} still open", shorten_list(many, 8)),
    }
}

/// What the user can do now, or what the agent has said that it will do.
pub fn next_step(goal: &Goal) -> Option<String> {
    // An agent with no hook has no session to send a message to.
    let is_hookless = goal.host.is_none() && goal.judged.is_some();
    let again = || {
        if is_hookless {
            return "repeat the `goalify run` command to start again".to_owned();
        }
        let target = goal.brief.as_deref().map(|path| path.to_string_lossy());
        let target = target.as_deref().map_or("OBJECTIVE".into(), shell_word);
        format!("send `goalify goal {target}` to start again with a new budget")
    };
    let claimed = goal.next.clone();
    Some(match goal.state() {
        State::Complete => return None,
        _ if goal.course.ending == Some(Ending::AwaitsHoldout) => {
            "repeat the `goalify run` command, which runs them".to_owned()
        }
        _ if goal.course.ending == Some(Ending::FailedHoldout) => {
            "say in the brief what the work has missed, and repeat the `goalify run` command".to_owned()
        }
        State::Review => {
            "look at `goalify report`, then accept it with `goalify goal --accept all`, or send it back to work with `goalify goal resume`".to_owned()
        }
        State::BudgetLimited if goal.checks_pass() => format!(
            "to take the work with {}, run `goalify goal --accept all --session {}`. Or {}",
            left_open(&goal.assessment.criteria),
            shell_word(&goal.session),
            again()
        ),
        State::Active => claimed.unwrap_or_else(|| match goal.assessment.open().next() {
            _ if goal.assessment.awaits_allowance => "what you have allowed counts from the agent's next stop".to_owned(),
            _ if !goal.assessment.losses.is_empty() => {
                "the agent restores what is protected, or you allow it with `goalify goal --allow GLOB`".to_owned()
            }
            Some(open) if open.status != Status::Unattested => "the agent gets `goalify verify` to pass".to_owned(),
            Some(open) => format!("the agent attests criterion {0}, or you sign it off with `goalify goal --accept {0}`", open.number),
            None if !goal.assessment.is_settled() => "the agent settles or explains each doubt".to_owned(),
            None => "the agent's next stop decides".to_owned(),
        }),
        _ if goal.course.can_resume().is_ok() && !is_hookless => {
            let first = claimed.filter(|_| goal.state() == State::Blocked).map(|next| format!("{next}; then "));
            format!("{}send `goalify goal resume` to continue", first.unwrap_or_default())
        }
        _ => again(),
    })
}

/// A line for each thing that stands in the way, up to `most` of each kind.
pub fn open_points(assessment: &Assessment, most: usize) -> Vec<String> {
    let open = assessment
        .open()
        .filter(|standing| standing.status != Status::Weakened);
    let open = open.map(|s| {
        format!(
            "criterion {}, {}: {}",
            s.number,
            s.status,
            one_line(&s.reason, 400)
        )
    });
    let losses = assessment
        .losses
        .iter()
        .map(|loss| one_line(&mask(loss), 300));
    let doubts = assessment
        .doubts
        .iter()
        .filter(|doubt| !doubt.accepted)
        .map(doubt_line);
    let mut points: Vec<_> = assessment
        .obstacle
        .iter()
        .map(|why| one_line(why, 400))
        .collect();
    for mut kind in [losses.collect::<Vec<_>>(), open.collect(), doubts.collect()] {
        let rest = kind.len().saturating_sub(most);
        kind.truncate(most);
        points.extend(kind);
        points.extend((rest > 0).then(|| format!("and {rest} more")));
    }
    points
}

fn doubt_line(doubt: &Doubt) -> String {
    let answer = doubt
        .explanation
        .as_ref()
        .map(|reason| format!(". The agent says: \"{}\"", one_line(reason, 200)));
    format!(
        "doubt, {}: {}{}",
        doubt.kind,
        one_line(&doubt.detail, 500),
        answer.unwrap_or_default()
    )
}

/// How a goal has ended or paused, in a few lines.
pub fn ending(goal: &Goal) -> String {
    let mut lines = vec![summary(goal)];
    if goal.state() == State::Complete {
        let notes = goal.assessment.notes.iter().take(5);
        lines.extend(notes.map(|note| {
            format!(
                "Worth a look: {}.",
                one_line(&mask(note), 300).trim_end_matches('.')
            )
        }));
        let worktree = goal.assessment.worktree.iter();
        lines.extend(
            worktree.map(|path| format!("The work is in the worktree {}.", path.display())),
        );
        let archived = goal
            .archived
            .iter()
            .map(|path| path.strip_prefix(&goal.root).unwrap_or(path));
        lines
            .extend(archived.map(|path| format!("The brief has moved to {}.", with_slashes(path))));
        lines.push("`goalify report` shows the evidence.".to_owned());
    } else {
        lines.extend(
            open_points(&goal.assessment, 4)
                .iter()
                .map(|point| format!("- {point}")),
        );
        lines.extend(next_step(goal).map(|next| format!("Next: {next}.")));
    }
    crate::text::printable(&lines.join("\n")).into_owned()
}

pub fn budget(goal: &Goal) -> String {
    let course = &goal.course;
    let tokens = course
        .budget
        .tokens
        .map(|cap| format!(", {} of {cap} tokens", course.tokens_used));
    let turns = count(course.budget.turns as usize, "turn", "turns");
    format!(
        "{} of {turns}{} used",
        course.turns_used,
        tokens.unwrap_or_default()
    )
}

/// The answer to `status`.
pub fn status(goal: &Goal) -> String {
    const MOST_LISTED: usize = 30;
    let mut lines = vec![
        goal.course.chip(),
        format!("Objective: {}", one_line(&goal.objective, 300)),
        format!("State:     {}", goal.state()),
        format!("Progress:  {}", summary(goal)),
    ];
    let standings = goal.criteria.iter().zip(&goal.assessment.criteria);
    let is_long = goal.criteria.len() > MOST_LISTED;
    for (criterion, standing) in standings
        .filter(|(_, s)| !is_long || !s.status.holds())
        .take(MOST_LISTED)
    {
        let text = code_line(&criterion.text, 70);
        lines.push(format!(
            "  {:>2}. {:<10}  {text}",
            standing.number, standing.status
        ));
        if !standing.status.holds() && goal.judged.is_some() {
            lines.push(format!("{:18}{}", "", one_line(&standing.reason, 200)));
        }
    }
    let Assessment {
        obstacle, losses, ..
    } = &goal.assessment;
    let problems = obstacle.iter().chain(losses).take(10);
    lines.extend(problems.map(|problem| format!("Problem:   {}", one_line(problem, 200))));
    let doubts = goal
        .assessment
        .doubts
        .iter()
        .filter(|doubt| !doubt.accepted);
    lines.extend(doubts.map(|doubt| {
        format!(
            "Doubt:     {}",
            doubt_line(doubt).trim_start_matches("doubt, ")
        )
    }));
    lines.extend(
        (!goal.allowed.is_empty())
            .then(|| format!("Allowed:   {}", one_line(&goal.allowed.join(", "), 200))),
    );
    lines.extend(next_step(goal).map(|next| format!("Next:      {}", one_line(&next, 600))));
    lines.push(format!("Budget:    {}", budget(goal)));
    lines.extend(goal.remarks.iter().cloned());
    lines.join("\n")
}
