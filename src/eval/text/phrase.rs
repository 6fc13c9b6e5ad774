//! A phrase of a checklist, such as `(commit | save) ... before ... <risky>`, and its parser.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::search::LONGEST;
use super::words::{self, Shape, Stem};

const DEEPEST_GROUP: usize = 16;

const SHAPES: [(&str, Shape); 3] = [
    ("number", Shape::Number),
    ("path", Shape::Path),
    ("capitals", Shape::Capitals),
];

/// Phrases with a name, which other phrases use as `<name>`.
pub type Terms = BTreeMap<String, Rc<Phrase>>;

/// A choice of wordings.
#[derive(Default)]
pub struct Phrase {
    /// None is empty, or starts or ends with a gap.
    pub(super) wordings: Vec<Vec<Part>>,
}

pub(super) enum Part {
    Word(Stem),
    Shape(Shape),
    Gap,
    Group(Rc<Phrase>),
}

impl Phrase {
    /// The error says what is wrong with `text`.
    pub fn parse(text: &str, terms: &Terms) -> Result<Self, String> {
        Parser { rest: text, terms }.group(0)
    }

    fn add(&mut self, wording: Vec<Part>) -> Result<(), String> {
        match wording.as_slice() {
            [] => return Err("this phrase has a wording with no words in it".into()),
            [Part::Gap, ..] | [.., Part::Gap] => {
                return Err("`...` must stand between two words".into());
            }
            parts if parts.len() > LONGEST => {
                return Err(format!("this phrase is over {LONGEST} words long"));
            }
            _ => self.wordings.push(wording),
        }
        Ok(())
    }
}

struct Parser<'a> {
    rest: &'a str,
    terms: &'a Terms,
}

impl<'a> Parser<'a> {
    /// Reads up to the `)` of a group, or at depth 0 to the end.
    fn group(&mut self, depth: usize) -> Result<Phrase, String> {
        if depth > DEEPEST_GROUP {
            return Err("the brackets in this phrase are nested too deeply".to_owned());
        }
        let (mut phrase, mut wording) = (Phrase::default(), Vec::new());
        loop {
            let part = match self.token() {
                "|" => {
                    phrase.add(std::mem::take(&mut wording))?;
                    continue;
                }
                "..." => Part::Gap,
                "(" => Part::Group(self.group(depth + 1)?.into()),
                "<" => self.term()?,
                "\\<" => Part::Word(Stem::of("<")),
                "\\" => return Err("a phrase is not a regex: `\\` escapes only `<`".into()),
                ")" if depth == 0 => return Err("this phrase has a `)` with no `(`".into()),
                "" if depth > 0 => return Err("this phrase has a `(` with no `)`".into()),
                ")" | "" => break,
                run if run.contains(".*") || run.contains("..") => {
                    return Err("write a gap between words as ` ... `, with spaces".into());
                }
                run => {
                    let words = words::of(run).into_iter();
                    wording.extend(words.map(|word| Part::Word(word.stem)));
                    continue;
                }
            };
            wording.push(part);
        }
        phrase.add(wording)?;
        Ok(phrase)
    }

    /// The next sign, or the text up to a sign or a space. Empty at the end.
    fn token(&mut self) -> &'a str {
        let ends_run = |byte: u8| {
            matches!(byte, b'|' | b'(' | b')' | b'<' | b'\\') || byte.is_ascii_whitespace()
        };
        let rest = self.rest.trim_ascii_start();
        let length = match rest.bytes().position(ends_run) {
            Some(0) if rest.starts_with("\\<") => 2,
            Some(end) => end.max(1),
            None => rest.len(),
        };
        let token;
        (token, self.rest) = rest.split_at(length);
        token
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
