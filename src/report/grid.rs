//! Each criterion's status at the end of each turn.

use std::collections::BTreeSet;

use serde::Serialize;

use super::criteria::Mark;
use super::prose::Prose;
use crate::evidence::Status;
use crate::goal::Receipt;

/// With more criteria than this, the open ones come first.
const MOST_IN_SIGHT: usize = 20;

#[derive(Serialize)]
pub struct Grid {
    turns: Vec<Turn>,
    lines: Vec<Line>,
    /// The marks that occur. A cell is an index into them.
    legend: Vec<Mark>,
}

#[derive(Serialize)]
struct Turn {
    number: usize,
    /// How many criteria held.
    holding: usize,
}

#[derive(Serialize)]
struct Line {
    number: usize,
    text: Prose,
    cells: Vec<usize>,
}

/// A stop that cost no turn can come before the first that did. It is turn 0.
fn turns(receipt: &Receipt) -> Vec<Turn> {
    let lengths = receipt.criteria.iter().map(|entry| entry.turns.len());
    let length = lengths.max().unwrap_or(0);
    let first = usize::from(length <= receipt.turns_used as usize);
    let turn = |at: usize| {
        let statuses = receipt
            .criteria
            .iter()
            .filter_map(|entry| entry.turns.get(at));
        Turn {
            number: first + at,
            holding: statuses.filter(|status| status.holds()).count(),
        }
    };
    (0..length).map(turn).collect()
}

impl Grid {
    /// `None` until a turn has ended.
    pub fn of(receipt: &Receipt) -> Option<Self> {
        let cells = receipt.criteria.iter().flat_map(|entry| &entry.turns);
        let seen: BTreeSet<Status> = cells.copied().collect();
        let mut entries: Vec<_> = receipt.criteria.iter().collect();
        if entries.len() > MOST_IN_SIGHT {
            entries.sort_by_key(|entry| entry.standing.status.holds());
        }
        let lines = entries.into_iter().map(|entry| Line {
            number: entry.standing.number,
            text: Prose::new(&entry.text),
            cells: Vec::from_iter(
                entry
                    .turns
                    .iter()
                    .map(|status| seen.range(..status).count()),
            ),
        });
        (!seen.is_empty()).then(|| Self {
            turns: turns(receipt),
            lines: lines.collect(),
            legend: seen.iter().copied().map(Mark::from).collect(),
        })
    }
}
