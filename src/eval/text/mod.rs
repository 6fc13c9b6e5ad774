//! A skill as sentences of word stems, in which a checklist's phrases are looked for.
//!
//! `markdown` cuts a `document` into paragraphs, `words` splits them, `negation` marks what stands
//! under a "not", and `prose` holds the result. A `search` looks there for a `phrase`.

mod document;
mod markdown;
mod negation;
mod phrase;
mod prose;
mod search;
mod words;

pub use document::{Document, Region};
pub use markdown::without_comments;
pub use phrase::{Phrase, Terms};
pub use prose::{Quote, Unit};
pub use search::{Search, Stance};
