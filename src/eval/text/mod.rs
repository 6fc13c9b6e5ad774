//! A skill as words: tokenised and indexed once, so that each phrase of a checklist is a look-up.

mod document;
mod markdown;
mod negation;
mod phrase;
mod prose;
mod words;

pub use document::{Document, Region};
pub use markdown::without_comments;
pub use phrase::{Hits, Phrase, Stance, Terms};
pub use prose::{Quote, Unit};
