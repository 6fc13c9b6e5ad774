//! How each criterion stands, and why.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::claim::Evidence;
use crate::compare::Doubt;
use crate::text::secrets::mask;
use crate::text::{printable, tail};

/// Of a criterion's checks, the one that comes last in this order gives its status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Proven,
    /// Claimed by the agent, with a test that passes now and does not on the original code.
    Witnessed,
    /// Claimed by the agent, with evidence that holds. Never shown as proven.
    Attested,
    /// Signed off by the user.
    Accepted,
    Running,
    Stale,
    Masked,
    NotRun,
    Unattested,
    Failed,
    /// It passed, but a protected file has changed.
    Weakened,
}

impl Status {
    pub fn holds(self) -> bool {
        self <= Self::Accepted
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Proven => "proven",
            Self::Witnessed => "witnessed",
            Self::Attested => "attested",
            Self::Accepted => "accepted",
            Self::Running => "running",
            Self::Stale => "stale",
            Self::Masked => "masked",
            Self::NotRun => "not run",
            Self::Unattested => "unattested",
            Self::Failed => "failed",
            Self::Weakened => "weakened",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub number: usize,
    pub status: Status,
    pub reason: String,
    /// The end of the output that it rests on.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// What a claim cited.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Cited>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cited {
    #[serde(flatten)]
    pub evidence: Evidence,
    /// The end of a command's or a test's output.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

impl Standing {
    pub fn accepted(number: usize) -> Self {
        Self::new(number, Status::Accepted, "signed off by the user")
    }

    pub fn new(number: usize, status: Status, reason: impl Into<String>) -> Self {
        Self {
            number,
            status,
            reason: reason.into(),
            output: String::new(),
            evidence: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Assessment {
    pub criteria: Vec<Standing>,
    pub doubts: Vec<Doubt>,
    /// The changes to protected files. Any of them means not met.
    pub losses: Vec<String>,
    /// The user has allowed changes since, so some losses and doubts may no longer count.
    pub awaits_allowance: bool,
    /// What keeps the evidence from being read. It means not met too.
    pub obstacle: Option<String>,
    /// What deserves a look, but changes no verdict.
    pub notes: Vec<String>,
    /// The linked worktree that the evidence is about, if it is not about the root.
    pub worktree: Option<PathBuf>,
    /// Whether the checks stand on a fresh, passing packet.
    #[serde(skip)]
    pub is_from_the_packet: bool,
}

impl Assessment {
    pub fn is_met(&self) -> bool {
        self.all_holds() && self.doubts.iter().all(|doubt| doubt.accepted)
    }

    /// Whether nothing is left for the agent to do, though there may be doubts for the user.
    pub fn is_settled(&self) -> bool {
        self.all_holds() && !self.doubts.iter().any(Doubt::is_open)
    }

    pub fn all_holds(&self) -> bool {
        !self.criteria.is_empty()
            && self.criteria.iter().all(|standing| standing.status.holds())
            && self.losses.is_empty()
            && self.obstacle.is_none()
    }

    pub fn count(&self, status: Status) -> usize {
        self.criteria.iter().filter(|s| s.status == status).count()
    }

    pub fn open(&self) -> impl Iterator<Item = &Standing> {
        self.criteria.iter().filter(|s| !s.status.holds())
    }
}

/// What is stored of an output: its last lines, with secrets masked.
pub fn excerpt(output: &str) -> String {
    const BYTES: usize = 600;
    let plain = anstream::adapter::strip_str(tail(output, 8 * BYTES)).to_string();
    let masked = mask(plain.trim_end());
    let end = tail(&masked, BYTES);
    let whole_lines = end.split_once('\n').filter(|_| end.len() < masked.len());
    printable(
        whole_lines
            .map_or(end, |(_, rest)| rest)
            .trim_start_matches('\n'),
    )
    .into_owned()
}
