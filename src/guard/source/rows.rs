//! The rows of a table-driven or parametrised test.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::language::Meaning;
use super::lexer::{Kind, NEARBY, Tokens};
use super::pattern::Hit;

pub struct Tables<'a> {
    tokens: &'a Tokens<'a>,
    /// For each name, the brackets that open the lists assigned to it.
    assigned: OnceCell<HashMap<u32, Vec<usize>>>,
}

impl<'a> Tables<'a> {
    pub fn new(tokens: &'a Tokens<'a>) -> Self {
        Self {
            tokens,
            assigned: OnceCell::new(),
        }
    }

    /// The bracket that opens the table which `hit` runs through, if that is written out in this file.
    pub fn find(&self, hit: &Hit) -> Option<usize> {
        let tokens = self.tokens;
        let mut at = hit.end;
        match hit.meaning {
            Meaning::RowsBefore => {
                let last = hit.start.checked_sub(1)?;
                at = tokens.partner(last).unwrap_or(last);
                if tokens.is(at, b'(') || tokens.follows(at, b'.') {
                    return None;
                }
            }
            Meaning::LoopsOver => {
                let head = tokens
                    .within(hit.start)
                    .filter(|&open| tokens.is(open, b'('));
                let first = head.map_or_else(
                    || tokens.line_start(hit.start),
                    |open| open.saturating_sub(1),
                );
                if tokens.word(first) != "for" {
                    return None;
                }
            }
            _ => {}
        }
        literal(tokens, at).or_else(|| {
            let name = tokens.list.get(at + usize::from(tokens.is(at, b'&')))?;
            let lists = self
                .assigned
                .get_or_init(|| assignments(tokens))
                .get(&name.hash)?;
            lists
                .get(lists.partition_point(|&open| open < at).saturating_sub(1))
                .copied()
        })
    }

    /// A hash of each row of the table that opens at `open`.
    pub fn rows(&self, open: usize) -> Vec<u32> {
        let tokens = self.tokens;
        let commas = tokens.siblings(open + 1).filter(|&at| tokens.is(at, b','));
        let mut start = open + 1;
        let mut rows = Vec::new();
        for end in commas.chain(tokens.partner(open)) {
            if end > start {
                rows.push(tokens.digest(start..end));
            }
            start = end + 1;
        }
        // A row that only repeats another tests nothing more.
        rows.sort_unstable();
        rows.dedup();
        rows
    }
}

/// The bracket that opens the rows of a list that is written at `at`.
fn literal(tokens: &Tokens, mut at: usize) -> Option<usize> {
    while tokens.is(at, b'&') || tokens.is(at, b'!') || tokens.word(at) == "vec" {
        at += 1;
    }
    // Go writes the type first: `[]struct{…}{…}`, `map[string]int{…}`.
    let is_slice = tokens.is(at, b'[')
        && tokens.is(at + 1, b']')
        && !tokens.starts_line(at + 2)
        && (tokens.kind(at + 2) == Some(Kind::Word) || tokens.is(at + 2, b'['));
    if is_slice || tokens.word(at) == "map" && tokens.is(at + 1, b'[') {
        let opens_rows = |&at: &usize| {
            tokens.is(at, b'{') && !matches!(tokens.word(at - 1), "struct" | "interface")
        };
        return tokens.siblings(at).take(NEARBY).find(opens_rows);
    }
    tokens.opens(at).then_some(at)
}

fn assignments(tokens: &Tokens) -> HashMap<u32, Vec<usize>> {
    let mut lists: HashMap<u32, Vec<usize>> = HashMap::new();
    for equals in (1..tokens.len()).filter(|&at| tokens.is(at, b'=')) {
        let Some(open) = literal(tokens, equals + 1) else {
            continue;
        };
        let declares = |&at: &usize| {
            matches!(
                tokens.word(at),
                "let" | "mut" | "const" | "static" | "var" | "pub" | "export"
            )
        };
        let name = (tokens.line_start(equals)..equals).find(|at| !declares(at));
        if let Some(name) = name.filter(|&name| tokens.is(name + 1, b':') || name + 1 == equals) {
            lists.entry(tokens.list[name].hash).or_default().push(open);
        }
    }
    lists
}
