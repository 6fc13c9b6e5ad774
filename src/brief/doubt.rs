//! The kinds of doubt: ways in which passing checks can fall short of showing that the work was done.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum DoubtKind {
    /// The original checks fail on the new code
    OriginalsFail,
    /// Fewer tests pass than with the originals
    FewerTests,
    /// Every check passes on the original code, so none shows the work
    NeverRed,
    /// Added lines silence a check that used to fail
    Suppressed,
    /// The brief has unticked tasks
    OpenTasks,
    /// A criterion rests on the agent's claim
    Attested,
    /// A check both failed and passed on the same files
    Flaky,
    /// The checks could not be compared with the originals
    NotCompared,
}

impl DoubtKind {
    /// Whether the agent must settle or explain it. The others go straight to the user.
    pub fn is_sent_back(self) -> bool {
        !matches!(self, Self::Attested | Self::Flaky | Self::NotCompared)
    }

    /// Takes `Never_Red` for `never-red`.
    pub fn named(name: &str) -> Option<Self> {
        Self::from_str(&name.trim().replace(['_', ' '], "-"), true).ok()
    }

    /// One sentence on what it means, as `--help` gives it.
    pub fn meaning(self) -> String {
        let value = self.to_possible_value();
        let help = value.as_ref().and_then(|value| value.get_help());
        help.map(ToString::to_string).unwrap_or_default()
    }
}

impl fmt::Display for DoubtKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_possible_value().ok_or(fmt::Error)?;
        formatter.pad(value.get_name())
    }
}
