//! Reads a source file for its tests: what each asserts, and what keeps it from running.
//!
//! `lexer` makes tokens, `pattern` finds the `conventions` among them, and `outline` tells which
//! test each find belongs to. `reader` then makes a [`Case`] of each test, from its `assertion`s,
//! its `rows` and `tags`, the `marks` and `handlers` that keep it from failing, and its `context`.

mod assertion;
mod context;
mod conventions;
mod handlers;
mod language;
pub mod lexer;
mod marks;
mod outline;
mod pattern;
mod reader;
mod rows;
mod tags;

use serde::{Deserialize, Serialize};

pub use assertion::{is_blunted, is_inverted};
pub use context::Obstacle;
pub use conventions::{JAVASCRIPT_SYNTAX, PYTHON_SYNTAX};
pub use language::{Family, Language};
pub use marks::{Effect, Mark};
pub use outline::indented_end;
pub use tags::tag;

/// Field names are short because a baseline holds one of these for each test file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Suite {
    #[serde(rename = "c", default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<Case>,
    #[serde(rename = "m", default, skip_serializing_if = "Vec::is_empty")]
    pub modules: Vec<Module>,
}

/// Rust's `mod name;`, with a hash of each `#[cfg]` on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module(pub String, pub Vec<u32>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Test,
    /// Any other function in test code.
    Helper,
    /// What a test file asserts outside any function.
    TopLevel,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Case {
    #[serde(rename = "n")]
    pub name: String,
    #[serde(rename = "o", skip_serializing_if = "Role::is_test")]
    pub role: Role,
    /// Which group of its file it is in.
    #[serde(rename = "g", skip_serializing_if = "is_zero")]
    pub group: u32,
    /// A hash of all but its name.
    #[serde(rename = "b")]
    pub body: u32,
    /// A hash of its names and values alone, which another style of test has too.
    #[serde(rename = "v")]
    pub values: u32,
    #[serde(rename = "x", skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Obstacle>,
    /// A bit for each word and value in it, to recognise it when renamed and edited.
    #[serde(rename = "s")]
    pub sketch: [u64; 2],
    /// A hash of each assertion that can fail.
    #[serde(rename = "a", skip_serializing_if = "Vec::is_empty")]
    pub assertions: Vec<u32>,
    /// A hash of each row, if it runs through a table.
    #[serde(rename = "r", skip_serializing_if = "Option::is_none")]
    pub rows: Option<Vec<u32>>,
    /// Its own, and those of the groups and the file around it.
    #[serde(rename = "m", skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
    /// A hash of each of its tags, and of those around it.
    #[serde(rename = "t", skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<u32>,
    /// It calls nothing and asserts nothing.
    #[serde(rename = "e", skip_serializing_if = "std::ops::Not::not")]
    pub is_empty: bool,
    /// A hash of each name that it calls. Only needed of the files as they are now.
    #[serde(skip)]
    pub calls: Vec<u32>,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl Role {
    fn is_test(&self) -> bool {
        *self == Self::Test
    }
}

impl Suite {
    /// Drops the helpers that neither assert nor skip, which have nothing to lose.
    pub fn prune(&mut self) {
        self.cases.retain(|case| {
            case.role != Role::Helper || !case.assertions.is_empty() || !case.marks.is_empty()
        });
    }

    /// Whether a runner would find anything to run in it.
    pub fn has_tests(&self) -> bool {
        self.cases.iter().any(|case| {
            case.role == Role::Test
                || case.role == Role::TopLevel
                    && (!case.assertions.is_empty() || case.rows.is_some())
        })
    }
}
