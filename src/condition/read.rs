//! Finds the parts of a condition, whether we wrote it or a person has reworded it.

use std::ops::Range;
use std::path::PathBuf;

use super::Limits;
use crate::brief::seal::Sentinel;
use crate::text::clip;

const VERIFY: &str = "goalify verify ";

/// Something in a condition, and the bytes that hold it.
pub type Spanned<T> = (T, Range<usize>);

#[derive(Debug, Default)]
pub struct Condition {
    pub path: Option<Spanned<PathBuf>>,
    pub demands_verify: bool,
    pub sentinel: Option<Spanned<Sentinel>>,
    pub limits: Limits,
}

impl Condition {
    pub fn read(text: &str) -> Self {
        let after_verify = text.find(VERIFY).map(|at| at + VERIFY.len());
        let after_opening = text.find("work in ").map(|at| at + "work in ".len());
        let named = after_verify.or(after_opening);
        let is_path = |word: &str| word.contains('/') || word.to_lowercase().ends_with(".md");
        let starts = text.match_indices([' ', '`', '\n']).map(|(at, _)| at + 1);
        let path = (named.into_iter().chain([0]).chain(starts))
            .filter_map(|at| word_at(text, at))
            .find(|(word, span)| is_path(word) || Some(span.start) == after_verify);
        let words = own_words(text).to_lowercase();
        Self {
            path: path.map(|(word, span)| (word.into(), span)),
            demands_verify: after_verify.is_some(),
            sentinel: Sentinel::find(text).map(|(at, found)| (found, at..at + Sentinel::LENGTH)),
            limits: Limits {
                turns: number_before(&words, "turn"),
                tokens: number_before(&words, "token"),
            },
        }
    }

    /// Whether the hook should take it up. Other conditions are left to the host.
    pub fn is_ours(&self) -> bool {
        self.path.is_some() && (self.demands_verify || self.sentinel.is_some())
    }
}

/// The shell word that starts at `start`, less the punctuation of the sentence around it.
fn word_at(text: &str, start: usize) -> Option<Spanned<String>> {
    const LONGEST_PATH: usize = 4096;
    let rest = clip(text.get(start..)?, LONGEST_PATH);
    let (mut quote, mut escaped) = (None, false);
    let end = rest.find(|c: char| {
        match (quote, c) {
            _ if escaped => escaped = false,
            (None, '\\') => escaped = true,
            (None, '\'' | '"') => quote = Some(c),
            (None, _) => return c == '`' || c.is_whitespace(),
            (Some(open), _) if c == open => quote = None,
            _ => {}
        }
        false
    });
    let source = rest[..end.unwrap_or(rest.len())].trim_end_matches(['.', ',', ';', ':', ')']);
    let [word] = shlex::split(source)?.try_into().ok()?;
    Some((word, start..start + source.len()))
}

/// `text` with blanks for what it quotes, so that offsets hold.
///
/// A check in backticks, or a manual criterion in double quotes, may speak of turns and checks too.
pub(super) fn own_words(text: &str) -> String {
    let mut words = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(open) = rest.find(['`', '"']) {
        let (before, quoted) = rest.split_at(open);
        let length = quoted[1..].find(&quoted[..1]).map_or(1, |inner| inner + 2);
        words.extend([before, &" ".repeat(length)]);
        rest = &quoted[length..];
    }
    words + rest
}

/// The last number that stands before `unit`, unless it is 0.
fn number_before<N: std::str::FromStr + Default + PartialEq>(text: &str, unit: &str) -> Option<N> {
    let words: Vec<_> = text.split_whitespace().collect();
    let before_unit = words.windows(2).filter(|pair| pair[1].starts_with(unit));
    let mut numbers = before_unit.filter_map(|pair| pair[0].replace(',', "").parse().ok());
    numbers.next_back().filter(|number| *number != N::default())
}
