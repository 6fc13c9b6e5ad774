//! A phrase of a checklist, such as `(commit | save) ... before ... <risky>`, and where it occurs.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::prose::Prose;
use super::words::{self, Key, Pause, Shape, Word};

/// The most words that `...` stands for.
const GAP: usize = 10;
const DEEPEST_GROUP: usize = 16;

const SHAPES: [(&str, Shape); 3] = [
    ("number", Shape::Number),
    ("path", Shape::Path),
    ("capitals", Shape::Capitals),
];

/// Phrases with a name, which other phrases use as `<name>`.
pub type Terms = BTreeMap<String, Phrase>;

/// One or more wordings, as a flat list with `Or` between them.
#[derive(Clone, Debug)]
pub struct Phrase(Rc<[Part]>);

#[derive(Debug)]
enum Part {
    Word(Key),
    Shape(Shape),
    Gap,
    Group(Phrase),
    Or,
}

/// What the text must do with a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Says,
    RulesOut,
    Either,
}

/// The words at which a phrase starts, in order.
pub struct Hits(Vec<usize>);

impl Hits {
    pub fn within(&self, words: &Range<usize>) -> &[usize] {
        let before = |limit| self.0.partition_point(|&at| at < limit);
        &self.0[before(words.start)..before(words.end)]
    }
}

/// A match, or the beginning of one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    start: usize,
    end: usize,
    /// The phrase itself has a "not", so a negation in the text is what it asks for.
    negates: bool,
}

impl Phrase {
    /// The error says what is wrong with `text`.
    pub fn parse(text: &str, terms: &Terms) -> Result<Self, String> {
        let mut parser = Parser {
            rest: text,
            terms,
            words: Vec::new(),
        };
        parser.group(0)
    }

    pub fn find(&self, prose: &Prose, stance: Stance) -> Hits {
        let mut spans = Vec::new();
        self.extend(None, prose, &mut spans);
        let fits = |span: &&Span| {
            let (first, last) = (&prose.words[span.start], &prose.words[span.end - 1]);
            match stance {
                Stance::Says => !first.listed && (span.negates || !(first.negated || last.negated)),
                Stance::RulesOut => !first.listed && last.negated,
                Stance::Either => true,
            }
        };
        let mut starts: Vec<usize> = spans.iter().filter(fits).map(|span| span.start).collect();
        starts.sort_unstable();
        Hits(starts)
    }

    /// Adds to `found` each of `before` that this phrase continues; `None` starts anywhere.
    fn extend(&self, before: Option<&[Span]>, prose: &Prose, found: &mut Vec<Span>) {
        for wording in self.0.split(|part| matches!(part, Part::Or)) {
            let Some((last, front)) = wording.split_last() else {
                continue;
            };
            let mut so_far: Option<Vec<Span>> = None;
            for part in front {
                let mut longer = Vec::new();
                part.extend(so_far.as_deref().or(before), prose, &mut longer);
                longer.sort_unstable();
                longer.dedup();
                if so_far.insert(longer).is_empty() {
                    break;
                }
            }
            last.extend(so_far.as_deref().or(before), prose, found);
        }
    }
}

impl Part {
    fn extend(&self, before: Option<&[Span]>, prose: &Prose, found: &mut Vec<Span>) {
        let words = &prose.words;
        let next = |at: usize| words.get(at).filter(|word| word.pause != Pause::Sentence);
        let one_word = |at: usize| Span {
            start: at,
            end: at + 1,
            negates: words[at].role.negates(),
        };
        match (self, before) {
            (_, Some([])) => {}
            (Self::Group(phrase), _) => phrase.extend(before, prose, found),
            (Self::Word(key), None) => found.extend(prose.positions(*key).map(one_word)),
            (_, None) => {
                let starts = (0..words.len()).filter(|&at| self.is(&words[at]));
                found.extend(starts.map(one_word));
            }
            (Self::Gap, Some(spans)) => found.extend(spans.iter().flat_map(|span| {
                let ends = (span.end..=span.end + GAP).take_while(|&end| next(end).is_some());
                ends.map(|end| Span { end, ..*span })
            })),
            (_, Some(spans)) => found.extend(spans.iter().filter_map(|span| {
                let word = next(span.end).filter(|word| self.is(word))?;
                Some(Span {
                    start: span.start,
                    end: span.end + 1,
                    negates: span.negates || word.role.negates(),
                })
            })),
        }
    }

    fn is(&self, word: &Word) -> bool {
        match self {
            Self::Word(key) => word.key == *key,
            Self::Shape(shape) => word.shape == Some(*shape),
            _ => false,
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    terms: &'a Terms,
    /// Scratch space.
    words: Vec<Word>,
}

impl Parser<'_> {
    /// Reads up to the `)` of a group, or at depth 0 to the end.
    fn group(&mut self, depth: usize) -> Result<Phrase, String> {
        if depth > DEEPEST_GROUP {
            return Err("the brackets in this phrase are nested too deeply".to_owned());
        }
        let mut parts = Vec::new();
        loop {
            let special = self.rest.bytes().position(|byte| b"|()<\\".contains(&byte));
            let (plain, rest) = self.rest.split_at(special.unwrap_or(self.rest.len()));
            self.plain(plain, &mut parts)?;
            self.rest = rest.get(1..).unwrap_or_default();
            match rest.bytes().next() {
                Some(b'|') => parts.push(Part::Or),
                Some(b'(') => parts.push(Part::Group(self.group(depth + 1)?)),
                Some(b'<') => parts.push(self.term()?),
                Some(b'\\') if self.rest.starts_with('<') => {
                    self.rest = &self.rest[1..];
                    parts.push(Part::Word(Key::of("<")));
                }
                Some(b'\\') => return Err("a phrase is not a regex: `\\` escapes only `<`".into()),
                Some(_) if depth == 0 => return Err("this phrase has a `)` with no `(`".into()),
                None if depth > 0 => return Err("this phrase has a `(` with no `)`".into()),
                _ => break,
            }
        }
        for wording in parts.split(|part| matches!(part, Part::Or)) {
            match wording {
                [] => return Err("this phrase has a wording with no words in it".into()),
                [Part::Gap, ..] | [.., Part::Gap] => {
                    return Err("`...` must stand between two words".into());
                }
                _ => {}
            }
        }
        Ok(Phrase(parts.into()))
    }

    fn plain(&mut self, text: &str, parts: &mut Vec<Part>) -> Result<(), String> {
        for run in text.split_ascii_whitespace() {
            if run == "..." {
                parts.push(Part::Gap);
            } else if run.contains('.') && (run.contains(".*") || run.contains("..")) {
                return Err("write a gap between words as ` ... `, with spaces".into());
            } else {
                words::split(run, 0, &mut self.words);
                parts.extend(self.words.drain(..).map(|word| Part::Word(word.key)));
            }
        }
        Ok(())
    }

    fn term(&mut self) -> Result<Part, String> {
        let unclosed = "this phrase has a `<` with no `>`; write `\\<` for the character itself";
        let (name, rest) = self.rest.split_once('>').ok_or(unclosed)?;
        self.rest = rest;
        let shape = SHAPES.iter().find(|(shape, _)| *shape == name);
        let named = self.terms.get(name).cloned().map(Part::Group);
        let part = named.or(shape.map(|(_, shape)| Part::Shape(*shape)));
        part.ok_or_else(|| {
            let shapes = SHAPES.iter().map(|(name, _)| *name);
            let known: Vec<&str> = shapes
                .chain(self.terms.keys().map(String::as_str))
                .collect();
            format!("unknown term `<{name}>`; known here: {}", known.join(", "))
        })
    }
}
