//! Tells front matter from two rules with Markdown between them.

use std::ops::Range;

use super::{key_of, settings};
use crate::brief::lines::{Lines, with_offsets};
use crate::text::finding::Finding;
use crate::text::front_matter;

pub struct Found {
    /// With both rules.
    pub whole: Range<usize>,
    /// The lines between them.
    pub body: Range<usize>,
}

/// Below other text, a block is front matter only if it sets one of our keys.
pub fn find(text: &str, lines: &Lines) -> Result<Option<Found>, Finding> {
    let mut at_top = true;
    for (at, line) in with_offsets(text) {
        if line.starts_with("```") || line.starts_with("~~~") {
            break;
        }
        if line.trim() == "---" {
            let start = at + line.len();
            let block = front_matter::block(&text[at..]);
            let body = block.map_or(&text[start..], |(yaml, _)| yaml);
            let is_meant = match at_top {
                true => opens_with_key(body.lines().filter(|line| !line.starts_with('#'))),
                false => opens_with_key(body.lines()) && sets_ours_at_once(body),
            };
            if is_meant && let Some((_, rest)) = block.filter(|_| !is_markdown(body)) {
                return Ok(Some(Found {
                    whole: at..text.len() - rest.len(),
                    body: start..start + body.len(),
                }));
            }
            if is_meant && body.lines().any(is_ours) {
                return Err(Finding::error(
                    "the front matter is not closed",
                    "add a line `---` below its last key",
                    lines.place(at..at + line.trim_end().len()),
                ));
            }
        }
        at_top &= line.trim().is_empty();
    }
    Ok(None)
}

fn opens_with_key<'a>(mut lines: impl Iterator<Item = &'a str>) -> bool {
    let first = lines.find(|line| !line.trim().is_empty());
    first.and_then(key_of).is_some()
}

/// Whether one of our keys comes before any heading or sentence.
fn sets_ours_at_once(body: &str) -> bool {
    let is_keys = |line: &&str| is_yaml(line) && !line.starts_with('#');
    body.lines().take_while(is_keys).any(is_ours)
}

fn is_markdown(body: &str) -> bool {
    body.lines().any(|line| line.starts_with("## "))
        && (body.lines()).any(|line| line.starts_with("- ") || !is_yaml(line))
}

fn is_yaml(line: &str) -> bool {
    line.is_empty() || line.starts_with([' ', '\t', '-', '#', ']']) || key_of(line).is_some()
}

fn is_ours(line: &str) -> bool {
    key_of(line).is_some_and(|(name, _)| settings::meant_by(&name).is_some())
}
