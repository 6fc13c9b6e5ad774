//! Our own keys, and what they set.

use serde::{Deserialize, Serialize};

use super::value::{doubt_kinds, flag, globs, number, scalar};
use crate::brief::DoubtKind;
use crate::text::{among, meant};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub turns: Option<u32>,
    pub tokens: Option<u64>,
    /// The project root, relative to the one that would be used without it.
    pub root: Option<String>,
    /// Seconds for each check.
    pub timeout: Option<u64>,
    /// Globs that must not change.
    pub protect: Vec<String>,
    /// Globs that keep their new content when the original checks are run.
    pub may_change: Vec<String>,
    /// Doubts that are waived in advance.
    pub accept: Vec<DoubtKind>,
    /// Globs that others write, and that are left out of the fingerprint.
    pub unwatched: Vec<String>,
    /// `Some(false)` if the checks must not run in a scratch copy.
    pub compare: Option<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    Turns,
    Tokens,
    Root,
    Timeout,
    Protect,
    MayChange,
    Accept,
    Unwatched,
    Compare,
}

const KEYS: [(Key, &str); 9] = [
    (Key::Turns, "turns"),
    (Key::Tokens, "tokens"),
    (Key::Root, "root"),
    (Key::Timeout, "timeout"),
    (Key::Protect, "protect"),
    (Key::MayChange, "may_change"),
    (Key::Accept, "accept"),
    (Key::Unwatched, "unwatched"),
    (Key::Compare, "compare"),
];

/// Common keys that are a slip or two away from one of ours.
const OTHER_WORDS: &str = "project projects product boot acceptance accepted compose company";

impl Key {
    pub fn named(name: &str) -> Option<Self> {
        KEYS.iter().find(|key| key.1 == name).map(|key| key.0)
    }

    pub fn example(self) -> &'static str {
        match self {
            Self::Turns => "12",
            Self::Tokens => "200k",
            Self::Root => "packages/api",
            Self::Timeout => "600",
            Self::Protect => r#"["tests/**", "*.lock"]"#,
            Self::MayChange => r#"["tests/old/**"]"#,
            Self::Accept => "[never-red]",
            Self::Unwatched => r#"["notes/**"]"#,
            Self::Compare => "false",
        }
    }
}

impl Settings {
    /// `200k`, `1.5m` or `200000`.
    pub fn token_count(value: &str) -> Result<u64, String> {
        number(value, &[("k", 1e3), ("m", 1e6)])
    }

    pub(super) fn set(&mut self, key: Key, value: &str) -> Result<(), String> {
        const SECONDS: [(&str, f64); 4] = [("s", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3600.0)];
        match key {
            Key::Turns => {
                self.turns = Some(number(value, &[])?.try_into().map_err(|_| "is too large")?);
            }
            Key::Tokens => self.tokens = Some(Self::token_count(value)?),
            Key::Timeout => self.timeout = Some(number(value, &SECONDS)?),
            Key::Root => self.root = Some(scalar(value).ok_or("must be the path of a folder")?),
            Key::Protect => self.protect = globs(value)?,
            Key::MayChange => self.may_change = globs(value)?,
            Key::Accept => self.accept = doubt_kinds(value)?,
            Key::Unwatched => self.unwatched = globs(value)?,
            Key::Compare => self.compare = Some(flag(value)?),
        }
        Ok(())
    }
}

/// The key that `name` is, or is a slip for. It may have `max` before it.
pub(super) fn meant_by(name: &str) -> Option<&'static str> {
    let name = name.trim_start_matches("max").trim_start_matches('_');
    meant(name, KEYS.map(|key| key.1)).filter(|_| !among(OTHER_WORDS, name))
}

/// The same, or the key with which a longer name such as `token_budget` begins.
pub(super) fn suggested_by(name: &str) -> Option<&'static str> {
    meant_by(name).or_else(|| meant_by(name.split('_').next()?))
}
