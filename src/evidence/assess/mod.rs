//! Each criterion's standing, from the ledger and the files as they are now.

mod checks;
mod claims;

use std::path::Path;

use super::{Assessment, Ledger, Standing, Status, Terms};
use crate::brief::Criterion;
use crate::project::tree::Tree;
use crate::text::one_line;
use crate::text::secrets::mask;
use crate::verify::Details;

/// The project as a goal finds it at a stop. A saved transcript is judged without.
pub struct Project<'a> {
    pub tree: &'a Tree,
    /// What the latest packet must have been compared with.
    pub standard: u64,
    /// Those of the latest packet.
    pub details: Option<&'a Details>,
    /// Whether a file has been written since the goal began.
    pub is_written: &'a dyn Fn(&Path) -> bool,
    /// Manual criteria that the user has signed off.
    pub accepted: &'a [usize],
}

/// `root` is the project's, or that of the linked worktree which the work is in.
pub fn assess(
    terms: &Terms,
    ledger: &Ledger,
    root: &Path,
    project: Option<&Project>,
) -> Assessment {
    let checks = checks::Checks::new(terms, ledger, root, project);
    let mut claims = claims::Attestations::new(&checks);
    let standing = |criterion: &Criterion| match criterion.number {
        number if !criterion.is_manual() => checks.standing(number, &criterion.checks),
        number if project.is_some_and(|now| now.accepted.contains(&number)) => {
            Standing::accepted(number)
        }
        number => claims.standing(number),
    };
    let mut assessment = Assessment {
        criteria: terms.criteria.iter().map(standing).collect(),
        doubts: checks.doubts(),
        notes: checks.notes(),
        worktree: (root != terms.root).then(|| root.to_owned()),
        is_from_the_packet: checks.passing_packet().is_some(),
        ..Assessment::default()
    };
    if let Some(command) = ledger
        .claims
        .failing_tests()
        .filter(|_| terms.checks.is_empty())
    {
        let command = one_line(&mask(command), 80);
        assessment.notes.push(format!(
            "the agent's last run of tests, `{command}`, failed"
        ));
    }
    // An agent that gives up with nothing else open no longer stands by what it attested.
    if ledger.claims.gives_up && assessment.open().next().is_none() {
        for standing in assessment
            .criteria
            .iter_mut()
            .filter(|s| s.status == Status::Attested)
        {
            *standing = Standing::new(
                standing.number,
                Status::Unattested,
                "it was claimed, but the agent then gave up",
            );
        }
    }
    assessment
}
