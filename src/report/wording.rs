//! What a report says of the goal as a whole.

use serde::Serialize;

use super::prose::{Prose, code_span};
use crate::evidence::{Assessment, Status};
use crate::goal::{Ending, Receipt, State, words};
use crate::os::moment::Moment;
use crate::text::{shell_word, shorten_list};

/// The headline, and the reason for it. Only a goal that is met has "Met" in front.
pub fn verdict(receipt: &Receipt) -> (&'static str, String) {
    let has = |status| !numbers(receipt, status).is_empty();
    let (headline, because) = match (&receipt.ending, receipt.state) {
        (Some(Ending::Met), _) if receipt.signed_off => (
            "Met, as accepted by the user",
            "The user looked at what was in doubt, and signed it off.",
        ),
        (Some(Ending::Review), _) => (
            "Review",
            "Every criterion holds, but something falls short of proof. It is yours to decide.",
        ),
        (Some(Ending::OutOfTurns), _) if checks_pass(receipt) => {
            let left = words::left_open(receipt.criteria.iter().map(|entry| &entry.standing));
            return (
                "Not met: out of turns",
                format!("Its checks pass, but the last turn ended with {left}."),
            );
        }
        (Some(Ending::Met), _) => match (has(Status::Proven), has(Status::Attested)) {
            (true, true) => (
                "Met, partly on the agent's word",
                "Every check passed on the final files. Not every criterion has a check.",
            ),
            (false, true) => ("Met, on the agent's word", "No check proves any of it."),
            (false, false) => ("Met, on the user's word", "No check proves any of it."),
            (true, false) if receipt.doubts.is_empty() && !receipt.work.red_to_green.is_empty() => {
                (
                    "Met",
                    "The checks pass, the original ones pass on the new code, and without the work a check fails.",
                )
            }
            (true, false) => ("Met", "Every check passed on the final files."),
        },
        (Some(Ending::OutOfTurns), _) => (
            "Not met: out of turns",
            "The last turn ended without proof.",
        ),
        (Some(Ending::OutOfTokens), _) => (
            "Not met: out of tokens",
            "The token budget ran out before there was proof.",
        ),
        (Some(Ending::GaveUp(reason)), _) => {
            return (
                "Not met: blocked",
                format!("The agent gave up, saying: {reason}"),
            );
        }
        (Some(Ending::AwaitsHoldout), _) => (
            "Review: held-out checks to come",
            "Every criterion holds, but the checks that the agent was not shown have yet to pass.",
        ),
        (Some(Ending::FailedHoldout), _) => (
            "Not met: held-out checks fail",
            "The brief's checks pass, but those that the agent was not shown do not.",
        ),
        (Some(Ending::Stalled), _) => (
            "Not met: stalled",
            "The agent kept stopping without changing anything.",
        ),
        (None, _) if receipt.cleared => (
            "Not met: cleared",
            "The goal was cleared before it was met.",
        ),
        (None, State::Paused) => (
            "Not met: paused",
            "The user paused the goal before it was met.",
        ),
        (None, _) if receipt.judged.is_none() => (
            "Not met: unfinished",
            "The agent is still working, or was cut off. No turn has ended, so nothing has been judged.",
        ),
        (None, _) => (
            "Not met: unfinished",
            "The agent is still working, or was cut off. This is how things stood at its last stop.",
        ),
    };
    (headline, because.to_owned())
}

fn checks_pass(receipt: &Receipt) -> bool {
    let mut checked = receipt
        .criteria
        .iter()
        .filter(|entry| !entry.checks.is_empty())
        .peekable();
    checked.peek().is_some() && checked.all(|entry| entry.standing.status.holds())
}

fn numbers(receipt: &Receipt, status: Status) -> Vec<usize> {
    let standings = receipt.criteria.iter().map(|entry| &entry.standing);
    let own = standings.filter(|standing| standing.status == status);
    own.map(|standing| standing.number).collect()
}

pub fn tally(receipt: &Receipt) -> String {
    words::progress(&Assessment {
        criteria: Vec::from_iter(receipt.criteria.iter().map(|entry| entry.standing.clone())),
        ..Assessment::default()
    })
}

pub fn next(receipt: &Receipt) -> Option<String> {
    let is_hookless = receipt.host.is_none() && receipt.judged.is_some();
    match receipt.state {
        State::Complete => {}
        State::Active if is_hookless && !receipt.cleared => {
            return Some("if it has stopped, repeat the `goalify run` command".to_owned());
        }
        _ if receipt.cleared => return Some("to try again, set a new goal".to_owned()),
        // The project's latest goal may be another.
        State::Review => {
            let accept = format!(
                "goalify goal --accept all --session {}",
                shell_word(&receipt.session)
            );
            let otherwise = match is_hookless {
                true => "say so in the brief, and run it again",
                false => "send the agent `goalify goal resume`",
            };
            return Some(format!(
                "if the work is right, run {}. If not, {otherwise}",
                code_span(&accept)
            ));
        }
        State::Active => {
            let next = receipt.next.as_deref().unwrap_or("the agent goes on");
            return Some(format!(
                "{next}. If it has stopped, send it `goalify goal resume`"
            ));
        }
        _ => return receipt.next.clone(),
    }
    Some(match numbers(receipt, Status::Attested).as_slice() {
        _ if receipt.signed_off => return None,
        [] if receipt.notes.is_empty() => "review the change as you would any other".to_owned(),
        [] => "see what is worth a look, then review the change".to_owned(),
        [one] => format!("check criterion {one} yourself, since no command proves it"),
        many => format!(
            "check criteria {} yourself, since no command proves them",
            shorten_list(many, 8)
        ),
    })
}

pub fn look(receipt: &Receipt) -> Vec<String> {
    let obstacle = receipt.obstacle.iter().map(|why| {
        format!(
            "the last stop could not be judged in full, so what follows may be out of date: {why}"
        )
    });
    let changed = "the project's files have changed since this was judged; `goalify verify` checks them as they are now";
    let changed = receipt.changed_since.then(|| changed.to_owned());
    changed
        .into_iter()
        .chain(obstacle)
        .chain(receipt.notes.iter().cloned())
        .collect()
}

/// Each changed file on the check side, and what was allowed to change.
pub fn check_side(receipt: &Receipt) -> Vec<Prose> {
    let changed = receipt.work.files.iter().filter(|file| file.check_side);
    let mut lines: Vec<_> = changed.map(super::work::file).collect();
    if lines.is_empty() && receipt.losses.is_empty() {
        let is_known = !receipt.work.files.is_empty();
        lines.push(Prose::new(if is_known {
            "None changed."
        } else {
            "No change is on record."
        }));
    }
    for (who, globs) in [
        ("The user", &receipt.allowed),
        ("The brief", &receipt.may_change),
    ] {
        let globs: Vec<_> = globs.iter().map(|glob| code_span(glob)).collect();
        if !globs.is_empty() {
            let globs = shorten_list(&globs, 20);
            lines.push(Prose::new(&format!("{who} allowed any change to {globs}.")));
        }
    }
    lines
}

#[derive(Serialize)]
pub struct Meter {
    /// `2 of 8 turns`.
    pub words: String,
    percent: u64,
}

pub fn budget(receipt: &Receipt) -> Vec<Meter> {
    let meter = |used: u64, cap: u64, unit: &str| Meter {
        words: format!(
            "{} of {} {unit}{}",
            grouped(used),
            grouped(cap),
            if cap == 1 { "" } else { "s" }
        ),
        percent: (used.saturating_mul(100) / cap.max(1)).min(100),
    };
    let turns = meter(
        receipt.turns_used.into(),
        receipt.turn_budget.into(),
        "turn",
    );
    let tokens = receipt.tokens_used.zip(receipt.token_budget);
    let tokens = tokens.map(|(used, cap)| meter(used, cap, "token"));
    std::iter::once(turns).chain(tokens).collect()
}

/// When, where and by whom.
pub fn facts(receipt: &Receipt) -> Vec<(&'static str, Prose)> {
    let path = |path: &std::path::Path| {
        let inside = path.strip_prefix(&receipt.root).unwrap_or(path);
        Prose::code(&inside.to_string_lossy())
    };
    let judged = receipt
        .judged
        .as_deref()
        .map(|time| Prose::new(&minute(time)));
    let host = receipt.host.map(|host| format!("{}, ", host.title()));
    let agent = format!(
        "{}session {}",
        host.unwrap_or_default(),
        code_span(&receipt.session)
    );
    let facts = [
        ("Started", Some(Prose::new(&minute(&receipt.started)))),
        ("Judged", judged),
        ("Brief", receipt.brief.as_deref().map(path)),
        ("Worktree", receipt.worktree.as_deref().map(path)),
        ("Agent", Some(Prose::new(&agent))),
    ];
    let known = |(name, value): (_, Option<_>)| Some((name, value?));
    facts.into_iter().filter_map(known).collect()
}

fn minute(time: &str) -> String {
    Moment::parse(time).map_or(time.to_owned(), Moment::to_the_minute)
}

/// `1,200,000`.
fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
