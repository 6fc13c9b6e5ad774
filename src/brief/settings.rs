//! A brief's optional YAML front matter.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub turns: Option<u32>,
    pub tokens: Option<u64>,
    /// The project root, relative to the one that would be used without it.
    pub root: Option<String>,
    /// Seconds for each check.
    pub timeout: Option<u64>,
    /// Globs that must not change.
    pub protect: Vec<String>,
    /// Globs that the guard ignores.
    pub may_change: Vec<String>,
}
