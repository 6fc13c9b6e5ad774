//! Short values that stand for a brief's criteria, so that a change to them shows.

use std::collections::HashSet;
use std::fmt;

use crate::brief::{Check, Criterion, Expect, Settings};
use crate::text::digest;

/// What makes two checks the same one.
pub fn identity(check: &Check) -> (&str, &Expect, Option<&str>, &[String]) {
    let dir = check.dir.as_deref();
    (&check.command, &check.expect, dir, &check.alternatives)
}

/// Each check once, in the order in which they run and are numbered.
pub fn distinct_checks(criteria: &[Criterion]) -> Vec<Check> {
    let mut seen = HashSet::new();
    let checks = criteria.iter().flat_map(|criterion| &criterion.checks);
    checks
        .filter(|check| seen.insert(identity(check)))
        .cloned()
        .collect()
}

pub fn checks_digest(checks: &[Check]) -> u64 {
    digest(&checks.iter().map(identity).collect::<Vec<_>>()) >> 16
}

/// A line for each setting that bears on the verdict and is not at its default.
pub fn sealed_settings(settings: &Settings) -> Vec<String> {
    let accept = settings.accept.iter().map(ToString::to_string).collect();
    let compare = Vec::from_iter((settings.compare == Some(false)).then(|| "false".to_owned()));
    let lists = [
        ("protect", &settings.protect),
        ("may_change", &settings.may_change),
        ("accept", &accept),
        ("unwatched", &settings.unwatched),
        ("compare", &compare),
        ("root", &Vec::from_iter(settings.root.clone())),
    ];
    let set = lists.into_iter().filter(|(_, values)| !values.is_empty());
    set.map(|(key, values)| format!("{key}: {}", values.join(", ")))
        .collect()
}

/// The word that a condition asks for and a passing packet ends with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sentinel(u64);

impl Sentinel {
    pub const PREFIX: &str = "GOAL_MET_";
    const DIGITS: usize = 10;
    pub const LENGTH: usize = Self::PREFIX.len() + Self::DIGITS;

    /// Line numbers and budgets are left out, so notes added to the brief do not change it.
    pub fn of(criteria: &[Criterion], settings: &Settings) -> Self {
        let criteria = criteria
            .iter()
            .map(|criterion| (&criterion.text, checks_digest(&criterion.checks)));
        let (criteria, settings): (Vec<_>, _) = (criteria.collect(), sealed_settings(settings));
        let whole = if settings.is_empty() {
            digest(&criteria)
        } else {
            digest(&(criteria, settings))
        };
        Self(whole >> (64 - 4 * Self::DIGITS))
    }

    /// The first sentinel in `text`, and where it starts.
    pub fn find(text: &str) -> Option<(usize, Self)> {
        text.match_indices(Self::PREFIX).find_map(|(at, prefix)| {
            let digits = text.get(at + prefix.len()..at + Self::LENGTH)?;
            Some((at, Self(u64::from_str_radix(digits, 16).ok()?)))
        })
    }
}

impl fmt::Display for Sentinel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{:010X}", Self::PREFIX, self.0)
    }
}
