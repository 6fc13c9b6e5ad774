//! The packet's last line, which stands for the whole run and so survives `| tail`.

use std::fmt;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::brief::DoubtKind;
use crate::brief::seal::Sentinel;
use crate::project::tree::Fingerprint;
use crate::text::digest;

const PREFIX: &str = "goalify: ";
/// What must not stand as it is in a path on the line, whether that is printed as text or as JSON.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'"').add(b'\\');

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
    pub standard: Standard,
    /// Those that have not been waived.
    pub doubts: Vec<DoubtKind>,
    /// The hash of the [`Details`](super::Details), and the folder that holds them.
    pub details: Option<(u64, String)>,
}

/// What the work was compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standard {
    None,
    /// Stands for one goal's originals, and what it lets change.
    Goal(u64),
    /// What `--base` or `--accept` said, which no goal takes.
    Flags,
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
        match self.passed() && self.doubts.is_empty() {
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
            standard: match field("against=") {
                None => Standard::None,
                Some("flags") => Standard::Flags,
                Some(digits) => Standard::Goal(u64::from_str_radix(digits, 16).ok()?),
            },
            doubts: field("doubts=")
                .into_iter()
                .flat_map(|list| list.split(','))
                .filter_map(DoubtKind::named)
                .collect(),
            details: field("details=").and_then(|details| {
                let (hash, folder) = details.split_once('@')?;
                let folder = percent_decode_str(folder).decode_utf8().ok()?;
                Some((u64::from_str_radix(hash, 16).ok()?, folder.into()))
            }),
        };
        line.starts_with(&parsed.to_string()).then_some(parsed)
    }
}

impl fmt::Display for SealLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = match (self.total, self.passed()) {
            (0, _) => "NO-CHECKS",
            (_, true) if self.doubts.is_empty() => "PASS",
            (_, true) => "DOUBT",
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
        let doubts: Vec<_> = self.doubts.iter().map(DoubtKind::to_string).collect();
        let doubts = match doubts.is_empty() {
            true => String::new(),
            false => format!(" doubts={}", doubts.join(",")),
        };
        let standard = match self.standard {
            Standard::None => String::new(),
            Standard::Goal(standard) => format!(" against={standard:016x}"),
            Standard::Flags => " against=flags".to_owned(),
        };
        let details = self.details.as_ref().map(|(hash, folder)| {
            format!(
                " details={hash:016x}@{}",
                utf8_percent_encode(folder, ESCAPED)
            )
        });
        let body = format!(
            "{PREFIX}{word} {}/{}{failed}{doubts} checks={:012x} tree={} files={}{standard}{}",
            self.total.saturating_sub(self.failed.count()),
            self.total,
            self.checks,
            self.tree,
            if self.steady { "steady" } else { "changed" },
            details.unwrap_or_default(),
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
            details in prop::option::of((any::<u64>(), "\\PC{0,12}")),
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
                standard: details.as_ref().map_or(Standard::Flags, |(hash, _)| Standard::Goal(*hash)),
                doubts: details.iter().flat_map(|_| [DoubtKind::NeverRed, DoubtKind::Flaky]).collect(),
                details,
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
