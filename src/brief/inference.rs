//! Finds criteria by their shape, where no heading names them.

use std::collections::HashSet;

use super::command::Role;
use super::draft::{self, Draft};
use super::layout::blocks::Block;
use super::layout::entry::Rank;
use super::layout::outline;
use super::layout::passages::{self, Passage};
use super::layout::topic::Hint;
use super::reading::decide::{Decision, Ground};
use super::reading::doubt::Doubt;
use super::vocabulary::wordings::{DUTY, REPORTED};
use super::vocabulary::{Words, fold};

/// Adds the passages that read as criteria. One with no hint in its heading is a last resort.
pub fn add(drafts: &mut Vec<Draft>, blocks: &[Block], is_unclaimed: &[bool], source: &str) {
    let has_checks = drafts
        .iter()
        .any(|draft| draft.has_checks() && !draft.is_step);
    let known: HashSet<usize> = drafts.iter().flat_map(places).collect();
    for passage in passages::cut(blocks, is_unclaimed) {
        let rank = match passage.heading {
            Hint::Proof => Rank::Proof,
            _ if has_checks => continue,
            _ => Rank::Incidental,
        };
        let mut found = draft::all(&outline::read_as(passage.blocks, rank), source);
        found.retain(|draft| !places(draft).any(|start| known.contains(&start)));
        found.iter_mut().for_each(keep_sure_checks);
        if reads_as_criteria(&passage, &found) {
            drafts.extend(found.into_iter().map(|draft| Draft {
                is_inferred: true,
                ..draft
            }));
        }
    }
    drafts.sort_by_key(|draft| draft.start);
}

/// Where a draft and its commands start, by which one that was read already is known.
fn places(draft: &Draft) -> impl Iterator<Item = usize> {
    let commands = draft.decisions.iter().map(|decision| decision.source.start);
    commands.chain([draft.start])
}

/// With no heading to vouch for it, a command needs a verdict or has to be a suite.
/// A report of a run is no demand, and nor is a failure, which is how bugs are described.
fn keep_sure_checks(draft: &mut Draft) {
    let is_told = says(&draft.text, REPORTED) || draft.expects_only_failure();
    for decision in &mut draft.decisions {
        let is_sure = match decision.ground() {
            Some(Ground::Explicit) | None => true,
            Some(Ground::Verdict) => !is_told,
            Some(Ground::Offered) => !is_told && decision.role == Role::Suite,
            Some(Ground::Described) => false,
        };
        if !is_sure {
            decision.outcome = Err(Doubt::Unasked);
        }
    }
}

fn reads_as_criteria(passage: &Passage, drafts: &[Draft]) -> bool {
    let count = |test: &dyn Fn(&Draft) -> bool| drafts.iter().filter(|draft| test(draft)).count();
    let is_suite = |decision: &Decision| decision.role == Role::Suite && decision.outcome.is_ok();
    let is_judged = |decision: &Decision| decision.ground() >= Some(Ground::Verdict);
    let suites = count(&|draft| draft.decisions.iter().any(is_suite));
    let judged = count(&|draft| draft.decisions.iter().any(is_judged));
    // In running text, "`make test` passes" may as well say how things stand.
    let demands_a_suite = drafts.iter().any(|draft| {
        (draft.is_listed || says(&draft.text, DUTY))
            && draft
                .decisions
                .iter()
                .any(|one| is_suite(one) && is_judged(one))
    });
    let is_hinted = passage.heading.max(passage.lead_in) > Hint::None;
    demands_a_suite
        || (is_hinted && suites > 0)
        || (judged >= 2 && judged * 2 > drafts.len())
        || (suites >= 2 && suites == drafts.len())
}

/// Whether the text has one of these words outside its code.
fn says(text: &str, words: Words) -> bool {
    let text = fold(text);
    let prose = text.split('`').step_by(2);
    words.has_any(prose.flat_map(|prose| prose.split(|c: char| !c.is_alphabetic())))
}
