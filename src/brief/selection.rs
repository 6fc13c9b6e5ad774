//! Chooses the drafts that make up the definition of done, and words the warnings about them.

use std::collections::HashSet;

use super::draft::Draft;
use super::layout::blocks::Block;
use super::layout::entry::{Form, Rank};
use super::lines::Lines;
use super::reading::{Decision, Doubt, Ground, Subfolders};
use super::{Check, Criterion, Expect, PassedOver};
use crate::brief::seal::distinct_checks;
use crate::text::code_line;
use crate::text::finding::Finding;

#[derive(Default)]
pub struct Selection {
    pub criteria: Vec<Criterion>,
    pub passed_over: Vec<PassedOver>,
    pub findings: Vec<Finding>,
}

/// The error is an explicit `Check:` that cannot be a check.
pub fn select(drafts: Vec<Draft>, blocks: &[Block], lines: &Lines) -> Result<Selection, Finding> {
    let subfolders = Subfolders::read(blocks, drafts.iter().flat_map(Draft::checks));
    let (mut kept, left) = choose(drafts);
    refuse_contradictions(&mut kept);
    refuse_shorthand(&mut kept, &subfolders);
    for decision in kept.iter().flat_map(|draft| &draft.decisions) {
        if let (Ground::Explicit, Err(doubt)) = (decision.ground, &decision.checks) {
            return Err(Finding::error(
                format!("this `Check:` cannot be run, because {}", doubt.reason()),
                doubt.help(&decision.code),
                lines.place(decision.source.clone()),
            ));
        }
    }
    let mut selection = Selection::default();
    let checks = kept.iter().flat_map(Draft::checks);
    let mut known: HashSet<String> = checks.map(|check| check.command.clone()).collect();
    for draft in kept {
        selection.add(draft, lines);
    }
    let outside = left.iter().flat_map(|draft| &draft.decisions);
    let unknown = outside.filter(|one| one.checks.is_ok() && known.insert(one.code.clone()));
    let mut warnings: Vec<Finding> = unknown
        .map(|decision| selection.pass_over(decision, &Doubt::Outside, None, lines))
        .collect();
    // A plan may name dozens of commands on the way, so they share one warning.
    if let [first, others @ ..] = &mut warnings[..]
        && !others.is_empty()
    {
        first.message += &format!(", and the same holds for {} more below it", others.len());
    }
    selection.findings.extend(warnings.into_iter().take(1));
    Ok(selection)
}

/// The drafts that are criteria, and the others.
fn choose(drafts: Vec<Draft>) -> (Vec<Draft>, Vec<Draft>) {
    let any = |test: &dyn Fn(&Draft) -> bool| drafts.iter().any(test);
    let has_suite =
        |draft: &Draft| (draft.decisions.iter()).any(|one| one.is_suite && one.checks.is_ok());
    let has_ground = |draft: &Draft, ground| draft.decisions.iter().any(|one| one.ground == ground);
    let has_proof = any(&|draft| draft.rank >= Rank::Proof && draft.has_checks());
    let is_complete = has_proof && any(&|draft| draft.rank == Rank::Named);
    let hints_hold = any(&|draft| draft.rank == Rank::Hinted && has_suite(draft));
    // Words on testing are criteria only where there is nothing better.
    let are_all_on_testing = !any(&|draft| draft.rank >= Rank::Proof)
        && any(&|draft| !draft.form.is_step() && draft.has_checks());
    let is_criterion = |draft: &Draft| match (draft.rank, draft.form) {
        _ if has_ground(draft, Ground::Explicit) => true,
        (Rank::Named | Rank::Proof, _) => true,
        (Rank::Hinted, _) => hints_hold,
        _ if is_complete => false,
        (_, Form::Step { .. }) if is_red_step(draft) => false,
        (_, Form::Step { is_asked }) => {
            has_ground(draft, Ground::Expected) || (is_asked && has_suite(draft) && !has_proof)
        }
        _ => !has_proof && (draft.has_checks() || are_all_on_testing),
    };
    drafts.into_iter().partition(is_criterion)
}

/// "Watch the test fail" is a step on the way, and not the end state.
fn is_red_step(draft: &Draft) -> bool {
    let is_red = |decision: &Decision| match &decision.checks {
        Ok(checks) => checks.iter().all(|check| check.expect == Expect::Failure),
        Err(doubt) => *doubt == Doubt::Failing,
    };
    draft.decisions.iter().all(is_red)
}

/// No work could make a command both pass and fail.
fn refuse_contradictions(drafts: &mut [Draft]) {
    let run = |check: &Check| (check.command.clone(), check.dir.clone());
    let checks = drafts.iter().flat_map(Draft::checks);
    let passing: HashSet<_> = checks
        .filter(|check| check.expect == Expect::Success)
        .map(run)
        .collect();
    let clashes = |check: &Check| check.expect == Expect::Failure && passing.contains(&run(check));
    for decision in drafts.iter_mut().flat_map(|draft| &mut draft.decisions) {
        if decision.checks.iter().flatten().any(clashes) {
            decision.checks = Err(Doubt::Contradicted);
        }
    }
}

/// A command in plain wording may be meant for a folder that the brief names elsewhere.
fn refuse_shorthand(drafts: &mut [Draft], subfolders: &Subfolders) {
    let decisions = drafts.iter_mut().flat_map(|draft| &mut draft.decisions);
    for decision in decisions.filter(|one| one.ground != Ground::Explicit) {
        let mut checks = decision.checks.iter().flatten();
        if let Some(folder) = checks.find_map(|check| subfolders.rival(check)) {
            decision.checks = Err(Doubt::OtherFolder(folder.to_owned()));
        }
    }
}

impl Selection {
    fn add(&mut self, draft: Draft, lines: &Lines) {
        let number = self.criteria.len() + 1;
        let run: HashSet<&str> = draft.checks().flat_map(Check::commands).collect();
        let mut checks = Vec::new();
        for decision in &draft.decisions {
            match &decision.checks {
                Ok(found) => checks.extend(found.iter().map(|check| Check {
                    place: lines.place(decision.source.clone()),
                    ..check.clone()
                })),
                Err(_) if run.contains(decision.code.as_str()) => {}
                Err(doubt) => {
                    let mut warning = self.pass_over(decision, doubt, Some(number), lines);
                    let effect = if run.is_empty() {
                        "is manual"
                    } else {
                        "can be met without it"
                    };
                    warning.message += &format!("; criterion {number} {effect}");
                    warning.help += "\nTo leave it to a person, start its item with `Manual:`";
                    self.findings.push(warning);
                }
            }
        }
        if let Some(demand) = draft.further_demand.clone().filter(|_| !run.is_empty()) {
            self.findings.push(Finding::warning(
                format!("criterion {number} is decided by its commands alone, and they may not prove all its words"),
                "give each further demand an item of its own: `- [ ] Manual: …`",
                lines.place(demand),
            ));
        }
        let mut criterion = Criterion {
            number,
            line: lines.number(draft.start),
            text: draft.text,
            checks,
        };
        criterion.checks = distinct_checks(std::slice::from_ref(&criterion));
        self.criteria.push(criterion);
    }

    /// Records that a command is not run, and returns the warning about it.
    fn pass_over(
        &mut self,
        decision: &Decision,
        doubt: &Doubt,
        criterion: Option<usize>,
        lines: &Lines,
    ) -> Finding {
        let (command, reason) = (decision.code.clone(), doubt.reason());
        let warning = Finding::warning(
            format!("`{}` is not run, because {reason}", code_line(&command, 60)),
            doubt.help(&command),
            lines.place(decision.source.clone()),
        );
        self.passed_over.push(PassedOver {
            command,
            reason,
            criterion,
        });
        warning
    }
}
