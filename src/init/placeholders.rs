//! The parts of a started brief that are still as `goalify init` wrote them.

use super::TEMPLATE;
use super::checks::Purpose;
use crate::finding::{Finding, Place};
use crate::text::Source;

/// A warning for each of the template's comments that has no words of the user's in its section.
pub fn unfilled(source: &Source) -> Vec<Finding> {
    let text = &source.text;
    let unfilled = comments().filter_map(|comment| {
        let start = text.find(comment)?;
        let end = start + comment.len();
        let is_in_section = |line: &&str| !line.starts_with('#');
        let above = text[..start].lines().rev().take_while(is_in_section);
        let below = text[end..].lines().take_while(is_in_section);
        above.chain(below).all(is_ours).then_some(start..end)
    });
    let warning = |span| {
        Finding::warning(
            "this placeholder from `goalify init` is not filled in",
            "add what it asks for, or delete it",
            Place::of(source, span),
        )
    };
    unfilled.map(warning).collect()
}

fn comments() -> impl Iterator<Item = &'static str> {
    let starts = TEMPLATE.match_indices("<!--");
    starts.filter_map(|(at, _)| TEMPLATE[at..].split_inclusive("-->").next())
}

/// Whether the line is blank, in the template, or a criterion for one of the project's own checks.
fn is_ours(line: &str) -> bool {
    let line = line.trim();
    let criterion = line.strip_prefix("- [ ] ").unwrap_or_default();
    TEMPLATE.lines().any(|ours| ours == line) || Purpose::words_begin(criterion)
}
