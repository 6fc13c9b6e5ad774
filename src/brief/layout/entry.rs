//! What the layout hands on to be read: the parts of one criterion.

use super::blocks::Code;
use super::prose::Prose;
pub use super::scopes::Rank;

/// The blocks of one criterion, or of one code block and the words that introduce it.
pub struct Entry<'a> {
    pub parts: Vec<Part<'a>>,
    pub form: Form,
    pub rank: Rank,
    /// Whether it stands under a heading or a label such as "Manual".
    pub by_hand: bool,
    /// The earlier entry that introduces the list which this one is in.
    pub introduced_by: Option<usize>,
    /// Whether it introduces a list, and so may be no criterion itself.
    pub introduces: bool,
}

/// How an entry is laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A list item at this depth, with its sub-items.
    Item(usize),
    Paragraph,
    Row,
    /// `<verify>` and `<done>` in one `<task>`.
    Task,
    /// A command among the steps of a plan. With no `Expected: …`, only a suite counts, and only
    /// if it is asked for: by a box, by "run" or "must", or by a heading that speaks of checking.
    Step {
        is_asked: bool,
    },
}

impl Form {
    pub fn is_step(self) -> bool {
        matches!(self, Self::Step { .. })
    }
}

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Text(&'a Prose),
    /// The first line of a sub-item.
    Point(&'a Prose),
    /// Text in a place that is meant for a command.
    Command(&'a Prose),
    Code(&'a Code),
}

impl<'a> Part<'a> {
    pub fn prose(self) -> Option<&'a Prose> {
        match self {
            Self::Text(prose) | Self::Point(prose) | Self::Command(prose) => Some(prose),
            Self::Code(_) => None,
        }
    }
}
