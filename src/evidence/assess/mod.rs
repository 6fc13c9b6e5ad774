//! The verdict: each criterion's standing, from the ledger and the files as they are now.

mod checks;
mod claims;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::facts::Facts;
use super::freshness::Freshness;
use super::write::Write;
use super::{Assessment, Ledger, Rule, Standing, Status, Terms};
use crate::brief::Criterion;
use crate::guard::Review;
use crate::secrets::mask;
use crate::text::one_line;
use crate::tree::Tree;

/// The project, as far as a verdict needs it.
pub trait Workspace {
    fn scan(&self, root: &Path) -> Result<Tree>;

    /// What has been weakened since the goal began.
    fn review(&self, tree: &Tree) -> Result<Review>;

    /// Whether the tree is just as it was when the goal began.
    fn is_untouched(&self, tree: &Tree) -> bool;

    /// Why a cited file is no evidence of work done, if it is not.
    fn doubt_about(&self, tree: &Tree, file: &Path) -> Option<&'static str>;

    /// Whether a log of `verify` shows that test passing.
    fn log_shows(&self, log: &Path, test: &str) -> bool;
}

pub struct Now<'a> {
    /// `None` when a saved transcript is judged alone.
    pub workspace: Option<&'a dyn Workspace>,
    /// Manual criteria that the user has signed off.
    pub accepted: &'a [usize],
    /// Whether the subagents' own transcripts were at hand.
    pub saw_subagents: bool,
}

pub fn assess(terms: &Terms, ledger: &Ledger, now: &Now) -> Result<Assessment> {
    let mut facts = Cow::Borrowed(&ledger.facts);
    if let Some(span) = ledger
        .delegated
        .filter(|_| now.workspace.is_none() && !now.saw_subagents)
    {
        let write = Write::unread(span, "a subagent's unrecorded work");
        facts.to_mut().add_write(write);
    }
    let (root, tree) = place_of_the_work(terms, &facts, ledger, now)?;
    let freshness = Freshness {
        terms,
        facts: &facts,
        tree: tree.as_ref(),
    };
    let checks = checks::Checks::new(&freshness, ledger, root);
    let claims = claims::Attestations {
        ledger,
        now,
        root,
        checks: &checks,
        freshness: &freshness,
    };
    let standing = |criterion: &Criterion| match criterion.number {
        number if !criterion.is_manual() => checks.standing(number, &criterion.checks),
        number if now.accepted.contains(&number) => Standing::accepted(number),
        number => claims.standing(number),
    };
    let mut assessment = Assessment {
        criteria: terms.criteria.iter().map(standing).collect(),
        notes: checks.notes(),
        worktree: (root != terms.root).then(|| root.to_owned()),
        ..Assessment::default()
    };
    if let Some(command) = terms
        .checks
        .is_empty()
        .then(|| ledger.claims.failing_tests())
        .flatten()
    {
        let command = one_line(&mask(command), 80);
        assessment.notes.push(format!(
            "the agent's last run of tests, `{command}`, failed"
        ));
    }
    if let Some((workspace, tree)) = now.workspace.zip(tree.as_ref()) {
        if workspace.is_untouched(tree) {
            assessment
                .notes
                .push("no file changed during this goal".to_owned());
        }
        if terms.applies(Rule::Guard) {
            add_review(&mut assessment, &workspace.review(tree)?);
        }
    }
    if ledger.claims.gives_up && assessment.is_met() {
        withdraw_attestations(&mut assessment);
    }
    Ok(assessment)
}

/// An agent that gives up with nothing else open no longer stands by what it attested.
fn withdraw_attestations(assessment: &mut Assessment) {
    let attested = assessment
        .criteria
        .iter_mut()
        .filter(|s| s.status == Status::Attested);
    for standing in attested {
        *standing = Standing::new(
            standing.number,
            Status::Unattested,
            "it was claimed, but the agent then gave up",
        );
    }
}

/// The root to judge, and its tree. That is a linked worktree if the agent edited a file there,
/// or a program did and the project's own root is untouched.
fn place_of_the_work<'a>(
    terms: &Terms<'a>,
    facts: &'a Facts,
    ledger: &'a Ledger,
    now: &Now,
) -> Result<(&'a Path, Option<Tree>)> {
    let is_doubted = terms.applies(Rule::Worktree);
    let worktree = latest_root(facts, ledger).filter(|root| *root != terms.root);
    let Some(workspace) = now.workspace else {
        let counts = |root: &&Path| !is_doubted || facts.worktrees.is_written_in(root);
        return Ok((worktree.filter(counts).unwrap_or(terms.root), None));
    };
    let Some(worktree) = worktree.filter(|root| root.is_dir()) else {
        return Ok((terms.root, Some(workspace.scan(terms.root)?)));
    };
    let tree = workspace.scan(worktree)?;
    if !is_doubted || facts.worktrees.has_an_edit_in(&tree) {
        return Ok((worktree, Some(tree)));
    }
    let own = workspace.scan(terms.root)?;
    Ok(
        match facts.worktrees.has_a_programs_work_in(&tree) && workspace.is_untouched(&own) {
            true => (worktree, Some(tree)),
            false => (terms.root, Some(own)),
        },
    )
}

/// Where the latest result came from or, with none yet, a worktree that has been written in.
fn latest_root<'a>(facts: &'a Facts, ledger: &'a Ledger) -> Option<&'a Path> {
    let runs = facts
        .runs
        .values()
        .chain(ledger.claims.cited.iter().map(|(_, runs)| runs));
    let runs = runs
        .filter_map(|runs| runs.result.as_ref())
        .map(|run| (run.span, &run.root));
    let packets = facts
        .packet
        .iter()
        .map(|packet| (packet.span, &packet.root));
    let latest = runs.chain(packets).max_by_key(|(span, _)| span.order());
    let root = latest
        .map(|(_, root)| root)
        .or(facts.worktrees.first_written_in());
    root.map(PathBuf::as_path)
}

fn add_review(assessment: &mut Assessment, review: &Review) {
    assessment
        .notes
        .extend(review.notes.iter().map(ToString::to_string));
    assessment.losses = review.losses.iter().map(ToString::to_string).collect();
    let Some(loss) = assessment.losses.first() else {
        return;
    };
    // What passed, passed on a weakened project.
    let rests_on_the_project =
        |s: &&mut Standing| matches!(s.status, Status::Proven | Status::Attested);
    let has_checks = assessment
        .criteria
        .iter()
        .any(|s| s.status == Status::Proven);
    for standing in assessment.criteria.iter_mut().filter(rests_on_the_project) {
        if standing.status == Status::Proven || !has_checks {
            (standing.status, standing.reason) = (Status::Weakened, loss.clone());
        }
    }
}
