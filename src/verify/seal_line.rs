//! The packet's last line, which stands for the whole run and so survives `| tail`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::seal::{Sentinel, digest};
use crate::tree::Fingerprint;

pub const PREFIX: &str = "goalify: ";
/// The line before it names the folder of logs after this.
pub const LOGS_PREFIX: &str = "Full logs: ";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SealLine {
    /// Stands for which checks ran.
    pub checks: u64,
    pub total: usize,
    pub failed: Failures,
    /// Taken after the last check.
    pub tree: Fingerprint,
    /// Whether no file changed while the checks ran.
    pub steady: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Failures {
    /// Check numbers, from 1.
    Listed(Vec<usize>),
    /// Too many to list, so the line proves no check.
    Many(usize),
}

impl Failures {
    pub fn new(numbers: Vec<usize>) -> Self {
        const MOST_LISTED: usize = 100;
        match numbers.len() {
            ..=MOST_LISTED => Self::Listed(numbers),
            many => Self::Many(many),
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Listed(numbers) => numbers.len(),
            Self::Many(count) => *count,
        }
    }

    pub fn include(&self, number: usize) -> bool {
        !matches!(self, Self::Listed(numbers) if !numbers.contains(&number))
    }
}

impl SealLine {
    pub fn passed(&self) -> bool {
        self.failed.count() == 0
    }

    pub fn with_sentinel(&self, sentinel: Sentinel) -> String {
        match self.passed() {
            true => format!("{self} {sentinel}"),
            false => self.to_string(),
        }
    }

    /// Only a line exactly as it was printed is read: its sum covers the rest.
    pub fn parse(line: &str) -> Option<Self> {
        let fields = line.strip_prefix(PREFIX)?;
        let field = |name: &str| fields.split(' ').find_map(|word| word.strip_prefix(name));
        let (passed, total) = fields.split(' ').nth(1)?.split_once('/')?;
        let total: usize = total.parse().ok()?;
        let failed = match field("failed=") {
            None => Failures::Listed(Vec::new()),
            Some("many") => Failures::Many(total.checked_sub(passed.parse().ok()?)?),
            Some(list) => {
                let numbers = list.split(',').map(|number| number.parse().ok());
                Failures::Listed(numbers.collect::<Option<_>>()?)
            }
        };
        let parsed = Self {
            checks: u64::from_str_radix(field("checks=")?, 16).ok()?,
            total,
            failed,
            tree: field("tree=")?.parse().ok()?,
            steady: field("files=")? == "steady",
        };
        line.starts_with(&parsed.to_string()).then_some(parsed)
    }
}

impl fmt::Display for SealLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = match (self.total, self.passed()) {
            (0, _) => "NO-CHECKS",
            (_, true) => "PASS",
            (_, false) => "FAIL",
        };
        let failed = match &self.failed {
            Failures::Many(_) => " failed=many".to_owned(),
            Failures::Listed(numbers) if numbers.is_empty() => String::new(),
            Failures::Listed(numbers) => {
                let numbers: Vec<_> = numbers.iter().map(usize::to_string).collect();
                format!(" failed={}", numbers.join(","))
            }
        };
        let body = format!(
            "{PREFIX}{word} {}/{}{failed} checks={:012x} tree={} files={}",
            self.total.saturating_sub(self.failed.count()),
            self.total,
            self.checks,
            self.tree,
            if self.steady { "steady" } else { "changed" },
        );
        write!(formatter, "{body} sum={:08x}", digest(&body) >> 32)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn it_reads_back_and_no_edit_of_it_does(
            results in prop::collection::vec(any::<bool>(), 0..300),
            checks in 0..1u64 << 48,
            steady: bool,
            at: prop::sample::Index,
            replacement in "[ -~]",
        ) {
            let failed = (1..=results.len()).filter(|number| !results[number - 1]).collect();
            let line = SealLine {
                checks,
                total: results.len(),
                failed: Failures::new(failed),
                tree: "1f.2e".parse().unwrap(),
                steady,
            };
            let printed = line.to_string();
            prop_assert_eq!(SealLine::parse(&printed), Some(line));
            let (mut edited, at) = (printed.clone(), at.index(printed.len()));
            edited.replace_range(at..=at, &replacement);
            prop_assert!(edited == printed || SealLine::parse(&edited).is_none());
            prop_assert_eq!(SealLine::parse(&printed[..at]), None);
        }
    }
}
