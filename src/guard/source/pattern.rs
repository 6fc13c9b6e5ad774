//! Finds the conventions' patterns in a file's tokens.
//!
//! A pattern is a row of steps with spaces between them. A step is a word or a
//! punctuation mark, several with `|` between them, a prefix ending in `*`, or
//! `NAME`, `TEXT`, `ANY` or `(..)` for any word, string, token or bracketed stretch.
//! `PIPE` is the mark `|` itself.
//! A leading `^` means not after a dot, and a leading `$` first on its line.

use super::language::{Meaning, Rule};
use super::lexer::{Kind, Tokens, hash};

/// A place where a pattern fits.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub meaning: Meaning,
    pub start: usize,
    pub end: usize,
}

/// A language's patterns, by the first byte that each can start with.
pub struct Patterns {
    rules: Vec<Pattern>,
    by_first_byte: Vec<Vec<(Choice, usize)>>,
}

struct Pattern {
    meaning: Meaning,
    anchor: Anchor,
    /// After the first.
    steps: Vec<Vec<Choice>>,
}

enum Anchor {
    Anywhere,
    NotAfterDot,
    LineStart,
}

#[derive(Clone, Copy)]
enum Choice {
    Exactly(u32),
    Prefix(&'static str),
    OfKind(Kind),
    Any,
    Brackets,
}

impl Choice {
    fn new(text: &'static str) -> Self {
        match (text, text.strip_suffix('*')) {
            ("NAME", _) => Self::OfKind(Kind::Word),
            ("TEXT", _) => Self::OfKind(Kind::Text),
            ("ANY", _) => Self::Any,
            ("PIPE", _) => Self::Exactly(hash("|")),
            ("(..)", _) => Self::Brackets,
            (_, Some(prefix)) => Self::Prefix(prefix),
            _ => Self::Exactly(hash(text)),
        }
    }

    /// Where the next step starts, if this one fits at `at`.
    fn fit(self, tokens: &Tokens, at: usize) -> Option<usize> {
        let token = tokens.list.get(at)?;
        let fits = match self {
            Self::Exactly(hash) => token.hash == hash,
            Self::Prefix(prefix) => tokens.word(at).starts_with(prefix),
            Self::OfKind(kind) => token.kind == kind,
            Self::Any => return Some(tokens.after(at)),
            Self::Brackets => return tokens.opens(at).then(|| tokens.after(at)),
        };
        fits.then_some(at + 1)
    }
}

impl Patterns {
    pub fn new(rules: &[Rule]) -> Self {
        let mut patterns = Self {
            rules: Vec::new(),
            by_first_byte: vec![Vec::new(); 256],
        };
        for &(meaning, text) in rules {
            let (anchor, text) = match text.split_at(2) {
                ("^ ", rest) => (Anchor::NotAfterDot, rest),
                ("$ ", rest) => (Anchor::LineStart, rest),
                _ => (Anchor::Anywhere, text),
            };
            let mut steps = text.split(' ').map(|step| step.split('|'));
            for first in steps.next().into_iter().flatten() {
                let bytes = match first {
                    "NAME" => b'A'..=b'z',
                    "PIPE" => b'|'..=b'|',
                    _ => first.as_bytes()[0]..=first.as_bytes()[0],
                };
                for byte in bytes {
                    patterns.by_first_byte[usize::from(byte)]
                        .push((Choice::new(first), patterns.rules.len()));
                }
            }
            let steps = steps.map(|step| step.map(Choice::new).collect()).collect();
            patterns.rules.push(Pattern {
                meaning,
                anchor,
                steps,
            });
        }
        patterns
    }

    /// In the order of their starts.
    pub fn find(&self, tokens: &Tokens) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (start, token) in tokens.list.iter().enumerate() {
            let first_byte = match token.kind {
                Kind::Punctuation(byte) => byte,
                Kind::Word => tokens.text(start).as_bytes()[0],
                Kind::Number | Kind::Text => continue,
            };
            for &(first, rule) in &self.by_first_byte[usize::from(first_byte)] {
                if first.fit(tokens, start).is_some() {
                    hits.extend(self.rules[rule].fit(tokens, start));
                }
            }
        }
        hits
    }
}

impl Pattern {
    fn fit(&self, tokens: &Tokens, start: usize) -> Option<Hit> {
        let anchored = match self.anchor {
            Anchor::Anywhere => true,
            Anchor::NotAfterDot => !tokens.follows(start, b'.'),
            Anchor::LineStart => tokens.starts_line(start),
        };
        let end = self.steps.iter().try_fold(start + 1, |at, step| {
            step.iter().find_map(|choice| choice.fit(tokens, at))
        })?;
        anchored.then_some(Hit {
            meaning: self.meaning,
            start,
            end,
        })
    }
}
