//! Chooses the drafts that make up the definition of done, and words the warnings about them.

use std::collections::HashSet;

use super::command::Role;
use super::draft::Draft;
use super::layout::entry::Rank;
use super::lines::Lines;
use super::reading::doubt::Doubt;
use super::{Check, Criterion, Expect};
use crate::finding::Finding;
use crate::seal::distinct_checks;
use crate::text::one_line;

pub fn criteria(drafts: Vec<Draft>, lines: &Lines, findings: &mut Vec<Finding>) -> Vec<Criterion> {
    let mut drafts = without_red_steps(choose(drafts, lines, findings));
    refuse_contradictions(&mut drafts);
    if let Some(first) = drafts
        .iter()
        .find(|draft| draft.is_inferred && draft.rank < Rank::Proof)
    {
        findings.push(Finding::warning(
            "no heading names this as the definition of done, but it reads as one and is taken for one",
            "to leave no doubt, put the criteria and their checks under `## Definition of done`",
            lines.place(first.start..first.start),
        ));
    }
    let numbered = drafts.into_iter().zip(1..);
    numbered
        .map(|(draft, number)| criterion(draft, number, lines, findings))
        .collect()
}

/// Steps and sections on testing count unless a named definition of done has checks of its own.
fn choose(drafts: Vec<Draft>, lines: &Lines, findings: &mut Vec<Finding>) -> Vec<Draft> {
    let is_incidental = |draft: &Draft| draft.rank == Rank::Incidental;
    let any = |test: &dyn Fn(&Draft) -> bool| drafts.iter().any(test);
    let is_complete = any(&|draft| draft.rank == Rank::Named)
        && any(&|draft| !is_incidental(draft) && draft.has_checks());
    // Words on testing are criteria only where there is nothing better.
    let has_sections = any(&|draft| !is_incidental(draft) || draft.is_step);
    let has_steps = any(&|draft| is_incidental(draft) && (draft.has_checks() || draft.is_step));
    let (kept, left): (Vec<_>, Vec<_>) = drafts.into_iter().partition(|draft| {
        !is_incidental(draft)
            || (!is_complete && has_steps && (draft.has_checks() || draft.is_step || !has_sections))
    });
    let known: HashSet<&str> = kept
        .iter()
        .flat_map(Draft::checks)
        .map(|check| check.command.as_str())
        .collect();
    let mut outside = left.iter().flat_map(|draft| &draft.decisions);
    if let Some(first) =
        outside.find(|decision| decision.outcome.is_ok() && !known.contains(decision.code.as_str()))
    {
        findings.push(Finding::warning(
            format!("`{}` is outside the definition of done, so it is not a check", one_line(&first.code, 60)),
            "if it has to hold at the end, add it to the definition of done; so too for others like it",
            lines.place(first.source.clone()),
        ));
    }
    kept
}

/// The commands that some criterion expects to succeed, each with its folder.
fn passing(drafts: &[Draft]) -> HashSet<(String, Option<String>)> {
    let checks = drafts.iter().flat_map(Draft::checks);
    checks
        .filter(|check| check.expect == Expect::Success)
        .map(command_in_folder)
        .collect()
}

fn command_in_folder(check: &Check) -> (String, Option<String>) {
    (check.command.clone(), check.dir.clone())
}

/// "Watch the test fail" is a step on the way, and not the end state.
fn without_red_steps(mut drafts: Vec<Draft>) -> Vec<Draft> {
    let passing = passing(&drafts);
    drafts.retain(|draft| {
        let runs_a_suite = draft
            .decisions
            .iter()
            .all(|decision| decision.role == Role::Suite);
        let turns_green = draft
            .checks()
            .all(|check| passing.contains(&command_in_folder(check)));
        !(draft.is_step && draft.expects_only_failure() && (runs_a_suite || turns_green))
    });
    drafts
}

/// No work could make a command both pass and fail.
fn refuse_contradictions(drafts: &mut [Draft]) {
    let passing = passing(drafts);
    let clashes = |check: &Check| {
        check.expect == Expect::Failure && passing.contains(&command_in_folder(check))
    };
    for decision in drafts.iter_mut().flat_map(|draft| &mut draft.decisions) {
        if decision
            .outcome
            .as_ref()
            .is_ok_and(|accepted| accepted.checks.iter().any(clashes))
        {
            decision.outcome = Err(Doubt::Contradicted);
        }
    }
}

fn criterion(draft: Draft, number: usize, lines: &Lines, findings: &mut Vec<Finding>) -> Criterion {
    let is_manual = !draft.has_checks();
    if let Some(point) = draft.unchecked_point.filter(|_| !is_manual) {
        findings.push(Finding::warning(
            format!("criterion {number} is decided by its commands alone, and they may not prove all its words"),
            "give each further demand an item of its own: `- [ ] Manual: …`",
            lines.place(point),
        ));
    }
    let (effect, or_else) = match is_manual {
        true => (
            "is manual",
            "To keep the criterion manual, start it with `Manual:`",
        ),
        false => (
            "can be met without it",
            "Or give it an item of its own that starts with `Manual:`",
        ),
    };
    let mut checks = Vec::new();
    for decision in draft.decisions {
        let place = lines.place(decision.source);
        match decision.outcome {
            Ok(accepted) => {
                if let Some(caveat) = accepted.caveat {
                    let (message, help) = caveat.explain(&decision.code);
                    findings.push(Finding::warning(message, help, place.clone()));
                }
                checks.extend(accepted.checks.into_iter().map(|check| Check {
                    place: place.clone(),
                    ..check
                }));
            }
            // A forbidden command leaves no gap beside a check.
            Err(Doubt::Forbidden) if !is_manual => {}
            Err(doubt) => {
                let (reason, help) = doubt.explain(&decision.code);
                let code = one_line(&decision.code, 60);
                findings.push(Finding::warning(
                    format!("`{code}` is not run, because {reason}; criterion {number} {effect}"),
                    format!("{help}\n{or_else}"),
                    place,
                ));
            }
        }
    }
    let mut criterion = Criterion {
        number,
        line: lines.number(draft.start),
        text: draft.text,
        checks,
    };
    criterion.checks = distinct_checks(std::slice::from_ref(&criterion));
    criterion
}
