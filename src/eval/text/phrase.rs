//! A phrase of a checklist, such as `(commit | save) ... before ... <risky>`, and where it occurs.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::prose::Prose;
use super::words::{self, Key, Pause, Shape, Word};

/// The most words that `...` stands for.
const GAP: usize = 10;
/// How many starting words are followed at once. Each gap multiplies the matches under way, so
/// following every start together would take many times the memory of the text.
const BATCH: usize = 1024;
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
        let fits = |span: &Span| {
            let (first, last) = (&prose.words[span.start], &prose.words[span.end - 1]);
            match stance {
                Stance::Says => !first.listed && (span.negates || !(first.negated || last.negated)),
                Stance::RulesOut => !first.listed && last.negated,
                Stance::Either => true,
            }
        };
        let (mut hits, mut starts) = (Vec::new(), Vec::new());
        for wording in self.wordings() {
            starts.clear();
            wording[0].add_starts(prose, &mut starts);
            starts.sort_unstable();
            starts.dedup();
            for batch in starts.chunks(BATCH) {
                let empty: Vec<Span> = batch.iter().copied().map(Span::empty_at).collect();
                let mut spans = follow(wording, &empty, prose);
                spans.retain(fits);
                spans.dedup_by_key(|span| span.start);
                hits.extend(spans.iter().map(|span| span.start));
            }
        }
        hits.sort_unstable();
        Hits(hits)
    }

    /// None is empty, or starts with a gap.
    fn wordings(&self) -> impl Iterator<Item = &[Part]> {
        self.0.split(|part| matches!(part, Part::Or))
    }
}

impl Span {
    fn empty_at(start: usize) -> Self {
        Self {
            start,
            end: start,
            negates: false,
        }
    }
}

/// Each way in which `wording` continues one of `before`, in order.
fn follow(wording: &[Part], before: &[Span], prose: &Prose) -> Vec<Span> {
    let mut so_far: Option<Vec<Span>> = None;
    for part in wording {
        let mut longer = part.follow(so_far.as_deref().unwrap_or(before), prose);
        longer.sort_unstable();
        longer.dedup();
        if so_far.insert(longer).is_empty() {
            break;
        }
    }
    so_far.unwrap_or_default()
}

impl Part {
    /// Adds the words at which this part could begin.
    fn add_starts(&self, prose: &Prose, starts: &mut Vec<usize>) {
        match self {
            Self::Group(phrase) => {
                for wording in phrase.wordings() {
                    wording[0].add_starts(prose, starts);
                }
            }
            Self::Word(key) => starts.extend(prose.positions(*key)),
            _ => starts.extend((0..prose.words.len()).filter(|&at| self.is(&prose.words[at]))),
        }
    }

    fn follow(&self, before: &[Span], prose: &Prose) -> Vec<Span> {
        // Only the first word of a match may start a sentence.
        let next = |span: &Span| {
            let word = prose.words.get(span.end);
            word.filter(|word| word.pause != Pause::Sentence || span.start == span.end)
        };
        match self {
            Self::Group(phrase) => {
                let each = |wording| follow(wording, before, prose);
                phrase.wordings().flat_map(each).collect()
            }
            Self::Gap => {
                let widen = |&span: &Span| {
                    let wider = (span.end..=span.end + GAP).map(move |end| Span { end, ..span });
                    wider.take_while(|span| next(span).is_some())
                };
                before.iter().flat_map(widen).collect()
            }
            _ => {
                let add_word = |span: &Span| {
                    let word = next(span).filter(|word| self.is(word))?;
                    Some(Span {
                        start: span.start,
                        end: span.end + 1,
                        negates: span.negates || word.role.negates(),
                    })
                };
                before.iter().filter_map(add_word).collect()
            }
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

#[cfg(test)]
mod tests {
    use super::super::prose::Kind;
    use super::*;

    #[test]
    fn each_start_is_one_hit_across_batches() {
        let length = 3 * BATCH;
        let mut prose = Prose::default();
        prose.start_file("SKILL.md");
        prose.push(&"go ".repeat(length), None, Kind::Text);
        prose.index();
        let phrase = Phrase::parse("(go | go go) ... go", &Terms::new()).unwrap();
        let hits = phrase.find(&prose, Stance::Either);
        assert_eq!(hits.0, Vec::from_iter(0..length - 1));
    }
}
