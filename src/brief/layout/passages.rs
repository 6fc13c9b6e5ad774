//! The text that no heading claims, cut into passages that may yet be criteria by their shape.

use super::blocks::{Block, Kind};
use super::topic::Hint;

pub struct Passage<'a> {
    pub blocks: &'a [Block],
    pub heading: Hint,
    /// What the words that lead into its list or code block suggest.
    pub lead_in: Hint,
}

/// Below a heading that hints at checking, the whole section is one passage.
/// Elsewhere each paragraph starts one, with the list or the code blocks below it.
pub fn cut<'a>(blocks: &'a [Block], is_unclaimed: &[bool]) -> Vec<Passage<'a>> {
    let mut passages = Vec::new();
    let mut headings: Vec<(usize, Hint)> = Vec::new();
    let mut at = 0;
    while at < blocks.len() {
        if let Kind::Heading(level, prose) = &blocks[at].kind {
            headings.retain(|(open, _)| open < level);
            // A title names the work, whatever its words.
            let own = if *level == 1 {
                Hint::None
            } else {
                Hint::of(&prose.text)
            };
            let around = headings.last().map_or(Hint::None, |&(_, hint)| hint);
            headings.push((*level, own.max(around)));
        }
        if !blocks[at].is_body() || !is_unclaimed[at] {
            at += 1;
            continue;
        }
        let heading = headings.last().map_or(Hint::None, |&(_, hint)| hint);
        let goes_on = |&next: &usize| {
            blocks[next].is_body()
                && (heading == Hint::Proof
                    || (is_unclaimed[next] && !starts_passage(&blocks[next])))
        };
        let end = (at + 1..blocks.len()).find(|next| !goes_on(next));
        let end = end.unwrap_or(blocks.len());
        let lead_in = match &blocks[at].kind {
            Kind::Text(prose) if starts_passage(&blocks[at]) && prose.points_forward() => {
                Hint::of(&prose.text)
            }
            _ => Hint::None,
        };
        if heading.max(lead_in) != Hint::Against {
            passages.push(Passage {
                blocks: &blocks[at..end],
                heading,
                lead_in,
            });
        }
        at = end;
    }
    passages
}

fn starts_passage(block: &Block) -> bool {
    match (&block.kind, block.depth) {
        (Kind::Text(prose), 0) => !prose.is_verdict() && !prose.speaks_of_commands(),
        // An item that is all in bold heads its sub-items.
        (Kind::Text(prose), 1) => prose.is_bold() && prose.spans.is_empty(),
        _ => false,
    }
}
