//! The criteria, grouped by how far each can be believed.

use serde::Serialize;

use super::commands;
use super::prose::Prose;
use crate::evidence::Status;
use crate::evidence::claim::Evidence;
use crate::goal::Entry;
use crate::text::printable;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Footing {
    Open,
    Attested,
    Accepted,
    Witnessed,
    Proven,
}

impl From<Status> for Footing {
    fn from(status: Status) -> Self {
        match status {
            Status::Proven => Self::Proven,
            Status::Witnessed => Self::Witnessed,
            Status::Attested => Self::Attested,
            Status::Accepted => Self::Accepted,
            _ => Self::Open,
        }
    }
}

/// A status as it is shown. Its sign tells it from the others without colour.
#[derive(Serialize)]
pub struct Mark {
    pub status: Status,
    pub sign: char,
    pub word: String,
    pub meaning: &'static str,
}

impl From<Status> for Mark {
    fn from(status: Status) -> Self {
        let (sign, meaning) = match status {
            Status::Proven => ('✓', "its checks passed"),
            Status::Witnessed => ('✔', "a test passes that did not before"),
            Status::Attested => ('◇', "the agent's word, with evidence"),
            Status::Accepted => ('◆', "signed off by the user"),
            Status::Running => ('…', "a check had not finished"),
            Status::Stale => ('~', "passed, then files changed"),
            Status::Masked => ('?', "ran, but its result did not count"),
            Status::NotRun => ('·', "no check was run"),
            Status::Unattested => ('–', "no claim with evidence that holds"),
            Status::Failed => ('✗', "a check failed"),
            Status::Weakened => ('!', "a protected file was changed"),
        };
        Self {
            status,
            sign,
            word: status.to_string(),
            meaning,
        }
    }
}

#[derive(Serialize)]
pub struct Group {
    pub footing: Footing,
    pub title: &'static str,
    pub meaning: &'static str,
    pub rows: Vec<Row>,
    /// Too long and too uneventful to show unasked, where it can be folded away.
    pub is_folded: bool,
}

impl Group {
    /// Those that have a criterion in them.
    pub fn all(entries: &[Entry]) -> Vec<Self> {
        const MOST_UNFOLDED: usize = 12;
        let groups = [
            (Footing::Open, "Open", "these keep the goal from being met"),
            (
                Footing::Attested,
                "Attested",
                "the agent's word; its evidence exists, but no check proves these",
            ),
            (
                Footing::Accepted,
                "Accepted",
                "signed off by the user; nothing was checked",
            ),
            (
                Footing::Witnessed,
                "Witnessed",
                "the cited test passes now, and does not on the original code",
            ),
            (
                Footing::Proven,
                "Proven",
                "the checks passed on the files as they stood when judged",
            ),
        ];
        let groups = groups.into_iter().map(|(footing, title, meaning)| {
            let own = entries
                .iter()
                .filter(|entry| footing == entry.standing.status.into());
            let rows: Vec<_> = own.map(Row::of).collect();
            Self {
                footing,
                title,
                meaning,
                is_folded: footing == Footing::Proven && rows.len() > MOST_UNFOLDED,
                rows,
            }
        });
        groups.filter(|group| !group.rows.is_empty()).collect()
    }
}

#[derive(Serialize)]
pub struct Row {
    pub number: usize,
    pub mark: Mark,
    pub text: Prose,
    pub reason: Prose,
    pub checks: Vec<Prose>,
    pub cited: Vec<Citation>,
    pub output: String,
}

#[derive(Serialize)]
pub struct Citation {
    pub kind: &'static str,
    pub value: Prose,
    pub output: String,
}

impl Row {
    fn of(entry: &Entry) -> Self {
        let standing = &entry.standing;
        let cited = standing.evidence.iter().map(|cited| {
            let (kind, value) = match &cited.evidence {
                Evidence::File(path) => ("file written", path),
                Evidence::Command(command) => ("command passed", command),
                Evidence::Test(name) => ("test passed", name),
            };
            Citation {
                kind,
                value: Prose::code(value),
                output: printable(&cited.output).into_owned(),
            }
        });
        let speaker = match standing.status {
            Status::Attested | Status::Witnessed | Status::Accepted
                if !standing.evidence.is_empty() =>
            {
                "The agent says: "
            }
            _ => "",
        };
        Self {
            number: standing.number,
            mark: standing.status.into(),
            text: Prose::new(&entry.text),
            reason: commands::within(entry, &format!("{speaker}{}", standing.reason)),
            checks: commands::not_in_the_text(entry),
            cited: cited.collect(),
            output: match standing.status {
                // It would only say "PASS", perhaps of a pass that does not count.
                Status::Proven | Status::Stale | Status::Weakened => String::new(),
                _ => printable(&standing.output).into_owned(),
            },
        }
    }
}
