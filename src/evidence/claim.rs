//! The agent's word to the hook. `goalify claim` and the hook read it with the same code.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::Parser;
use serde::{Deserialize, Serialize};

use crate::brief::DoubtKind;
use crate::shell;
use crate::text::one_line;

pub const EXAMPLE: &str = "goalify claim done --criterion 2 --reason 'The README explains the new flag' \
                           --evidence file:README.md --evidence 'command:npm test'";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Attest manual criteria, with evidence
    Done,
    /// Give up, saying why
    Blocked,
    /// Report how far the work has come
    Progress,
    /// Answer a doubt that work cannot settle
    Explain,
}

impl Kind {
    /// How `goalify claim` begins its answer.
    pub fn acknowledgement(self) -> &'static str {
        match self {
            Self::Done => "Claimed done",
            Self::Blocked => "Claimed blocked",
            Self::Progress => "Noted",
            Self::Explain => "Explained",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum Evidence {
    /// In the project, and written since the goal began.
    File(String),
    /// Passed, and is fresh.
    Command(String),
    /// Shows as passed in a passing run. If it does not pass on the original code, it is a witness.
    Test(String),
}

impl FromStr for Evidence {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (kind, value) = text.split_once(':').unwrap_or((text, ""));
        let kind = match kind.trim().to_lowercase().as_str() {
            "file" => Self::File,
            "command" => Self::Command,
            "test" => Self::Test,
            _ => return Err(Invalid::UnknownEvidence(text.to_owned())),
        };
        match value.trim() {
            "" => Err(Invalid::UnknownEvidence(text.to_owned())),
            value => Ok(kind(value.to_owned())),
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(formatter, "file:{path}"),
            Self::Command(command) => write!(formatter, "command:{command}"),
            Self::Test(name) => write!(formatter, "test:{name}"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Invalid {
    #[error("a claim needs a --reason")]
    NoReason,
    #[error("`claim done` needs at least one --evidence")]
    NoEvidence,
    #[error("`{0}` is not evidence; the kinds are file:PATH, command:COMMAND and test:NAME")]
    UnknownEvidence(String),
    #[error("`{0}` is not a criterion's number, or a range such as 2-5")]
    BadCriterion(String),
    #[error(
        "a kind of doubt goes with `explain` and nothing else, as in `claim explain never-red`"
    )]
    NoDoubt,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<DoubtKind>,
    pub reason: String,
    pub criteria: Vec<usize>,
    pub evidence: Vec<Evidence>,
    pub next: Option<String>,
}

impl Claim {
    /// The reason as `goalify claim` repeats it.
    pub fn short_reason(&self) -> String {
        one_line(&self.reason, 300)
    }

    /// Whether `line` is from the answer to this claim, as text or as JSON.
    pub(super) fn is_acknowledged_by(&self, line: &str) -> bool {
        let may_be_expanded = self.reason.contains(['$', '`']);
        let as_text = line.starts_with(self.kind.acknowledgement())
            && (may_be_expanded || line.ends_with(&self.short_reason()));
        as_text || line == format!("  \"kind\": {},", serde_json::json!(self.kind))
    }
}

/// A claim as it was typed.
#[derive(Parser)]
pub struct Words {
    kind: Kind,
    /// With explain: the kind of doubt
    #[arg(ignore_case = true)]
    doubt: Option<DoubtKind>,
    /// Why it is done or blocked, what has been done, or why the doubt stands
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
    /// The manual criteria that it is for: 2, or 2,4-6. May be repeated
    #[arg(long, value_name = "N", value_delimiter = ',')]
    criterion: Vec<String>,
    /// file:PATH, command:COMMAND or test:NAME. May be repeated
    #[arg(long, value_name = "KIND:VALUE")]
    evidence: Vec<String>,
    /// The next step, or what would unblock the work
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    next: Option<String>,
    /// Print the claim as JSON
    #[arg(long)]
    pub json: bool,
}

impl Words {
    pub fn claim(&self) -> Result<Claim, Invalid> {
        let reason = self
            .reason
            .as_deref()
            .map(str::trim)
            .filter(|r| !r.is_empty());
        let evidence = self.evidence.iter().map(|text| text.parse());
        let ranges = self
            .criterion
            .iter()
            .map(|text| numbers(text).ok_or_else(|| Invalid::BadCriterion(text.clone())));
        let claim = Claim {
            kind: self.kind,
            doubt: self.doubt,
            reason: reason.ok_or(Invalid::NoReason)?.to_owned(),
            evidence: evidence.collect::<Result<_, _>>()?,
            criteria: each_once(ranges.collect::<Result<_, _>>()?),
            next: self.next.clone(),
        };
        if (claim.kind == Kind::Explain) != claim.doubt.is_some() {
            return Err(Invalid::NoDoubt);
        }
        if claim.kind == Kind::Done && claim.evidence.is_empty() {
            return Err(Invalid::NoEvidence);
        }
        Ok(claim)
    }
}

fn numbers(text: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let [first, last] = [first, last].map(|number| number.trim().parse::<u16>().ok());
    let range = usize::from(first?)..=usize::from(last?);
    (*range.start() > 0 && !range.is_empty()).then_some(range)
}

fn each_once(mut ranges: Vec<RangeInclusive<usize>>) -> Vec<usize> {
    ranges.sort_by_key(|range| *range.start());
    let mut numbers = Vec::new();
    for range in ranges {
        let next = numbers.last().map_or(0, |last| last + 1);
        numbers.extend(next.max(*range.start())..=*range.end());
    }
    numbers
}

/// The valid claims in a command line.
pub fn claims_in(line: &str) -> Vec<Claim> {
    if !line.contains("claim") {
        return Vec::new();
    }
    let claim = |words: &Vec<String>| {
        let [program, subcommand, ..] = words.as_slice() else {
            return None;
        };
        (shell::program_name(program) == "goalify" && subcommand == "claim").then_some(())?;
        Words::try_parse_from(&words[1..]).ok()?.claim().ok()
    };
    shell::commands(line).iter().filter_map(claim).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_that_overlap_name_each_criterion_once() {
        let claims = claims_in("goalify claim progress --reason x --criterion 7,2-4,3-5,2");
        assert_eq!(claims[0].criteria, [2, 3, 4, 5, 7]);
    }
}
