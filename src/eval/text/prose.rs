//! All the text of a skill as one run of words, with its sentences, paragraphs and sections.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::negation;
use super::words::{self, Pause, Shape, Stem, Word};
use crate::text::one_line;

/// How near each other the phrases of one test must stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Sentence,
    /// Also a list item, a table row or a heading.
    Paragraph,
    /// From one heading to the next, of any level.
    Section,
    Whole,
}

impl Unit {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Sentence => "sentence",
            Self::Paragraph => "paragraph",
            Self::Section => "section",
            Self::Whole => "part",
        }
    }
}

/// Where a paragraph comes from, and so how to read it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Field,
    Heading,
    Text,
    /// An item in a list of things not to do.
    Warning,
    /// A line in some programming language.
    Code,
}

/// A passage, and where it stands.
#[derive(Serialize)]
pub struct Quote {
    file: String,
    /// `None` in the front matter.
    line: Option<usize>,
    text: String,
}

impl fmt::Display for Quote {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (file, text) = (&self.file, &self.text);
        match self.line {
            Some(line) => write!(f, "{file}:{line}: {text}"),
            None => write!(f, "{file}: {text}"),
        }
    }
}

/// Where a paragraph stands, in the prose's text and in its own file.
struct Origin {
    offset: usize,
    file: usize,
    line: Option<usize>,
}

#[derive(Default)]
pub struct Prose {
    text: String,
    pub(super) words: Vec<Word>,
    files: Vec<String>,
    /// One for each paragraph.
    origins: Vec<Origin>,
    /// Sentences of a few words. Many in a row are a list of keywords.
    fragments: Vec<Range<usize>>,
    // The first word of each unit.
    sentences: Vec<usize>,
    paragraphs: Vec<usize>,
    sections: Vec<usize>,
    positions: HashMap<Stem, Vec<usize>>,
}

const FRAGMENT: usize = 4;
const FRAGMENTS_IN_A_LIST: usize = 10;
const QUOTE_CHARS: usize = 160;

impl Prose {
    /// The position that the next word will have.
    pub(super) fn end(&self) -> usize {
        self.words.len()
    }

    pub(super) fn start_file(&mut self, name: &str) {
        self.files.push(name.to_owned());
        self.sections.push(self.end());
    }

    pub(super) fn push(&mut self, paragraph: &str, line: Option<usize>, kind: Kind) {
        let (start, offset) = (self.end(), self.text.len());
        words::split(paragraph, offset, &mut self.words);
        if self.end() == start {
            return;
        }
        self.text.push_str(paragraph);
        self.text.push('\n');
        let file = self.files.len() - 1;
        self.origins.push(Origin { offset, file, line });
        self.paragraphs.push(start);
        if matches!(kind, Kind::Heading | Kind::Field) {
            self.sections.push(start);
        }
        let mut at = start;
        for sentence in self.words[start..].chunk_by_mut(|_, next| next.pause != Pause::Sentence) {
            negation::mark(sentence, kind == Kind::Warning && at == start);
            // A description rightly lists its trigger phrases, and code is not English.
            let is_prose = !matches!(kind, Kind::Field | Kind::Code);
            if is_prose && negation::is_keyword_list(sentence) {
                set_listed(sentence);
            }
            if is_prose && kind != Kind::Heading && sentence.len() <= FRAGMENT {
                self.fragments.push(at..at + sentence.len());
            }
            self.sentences.push(at);
            at += sentence.len();
        }
    }

    /// Call once, after the last `push`.
    pub(super) fn finish(&mut self) {
        let runs = self.fragments.chunk_by(|a, b| a.end == b.start);
        for fragment in runs
            .filter(|run| run.len() >= FRAGMENTS_IN_A_LIST)
            .flatten()
        {
            set_listed(&mut self.words[fragment.clone()]);
        }
        for (at, word) in self.words.iter().enumerate() {
            self.positions
                .entry(word.stem.clone())
                .or_default()
                .push(at);
        }
    }

    pub(super) fn positions(&self, stem: &Stem) -> &[usize] {
        self.positions.get(stem).map_or(&[], Vec::as_slice)
    }

    pub(super) fn positions_of_shape(&self, shape: Shape) -> impl Iterator<Item = usize> {
        let words = self.words.iter().enumerate();
        words.filter_map(move |(at, word)| (word.shape == Some(shape)).then_some(at))
    }

    pub(super) fn rest_of_sentence(&self, at: usize) -> &[Word] {
        &self.words[self.around(at, Unit::Sentence, &(at..self.end()))]
    }

    /// The unit that holds the word `at`, cut to `region`.
    pub fn around(&self, at: usize, unit: Unit, region: &Range<usize>) -> Range<usize> {
        let starts: &[usize] = match unit {
            Unit::Sentence => &self.sentences,
            Unit::Paragraph => &self.paragraphs,
            Unit::Section => &self.sections,
            Unit::Whole => &[],
        };
        let (before, after) = starts.split_at(starts.partition_point(|&start| start <= at));
        let start = before.last().map_or(region.start, |&s| s.max(region.start));
        start..after.first().map_or(region.end, |&end| end.min(region.end))
    }

    pub fn text(&self, words: Range<usize>) -> &str {
        match &self.words[words] {
            [] => "",
            words @ [first, ..] => {
                let end = words[words.len() - 1].bytes.end;
                &self.text[first.bytes.start..end]
            }
        }
    }

    /// Whether the words of `passage` stand, in order, somewhere in `region`.
    pub fn repeats(&self, passage: Range<usize>, region: &Range<usize>) -> bool {
        let stems = |range: Range<usize>| self.words[range].iter().map(|word| &word.stem);
        // Looking from its rarest word keeps a long text from being searched once per sentence.
        let numbered = stems(passage.clone()).enumerate();
        let Some((offset, rarest)) = numbered.min_by_key(|(_, stem)| self.positions(stem).len())
        else {
            return false;
        };
        let mut starts = self
            .positions(rarest)
            .iter()
            .filter_map(|at| at.checked_sub(offset));
        starts.any(|start| {
            let end = start + passage.len();
            start != passage.start
                && region.start <= start
                && end <= region.end
                && stems(start..end).eq(stems(passage.clone()))
        })
    }

    pub fn quote(&self, words: Range<usize>) -> Option<Quote> {
        let start = self.words[words.clone()].first()?.bytes.start;
        let origin = &self.origins[self.origins.partition_point(|o| o.offset <= start) - 1];
        let down = self.text[origin.offset..start].matches('\n').count();
        Some(Quote {
            file: self.files[origin.file].clone(),
            line: origin.line.map(|line| line + down),
            text: one_line(self.text(words), QUOTE_CHARS),
        })
    }
}

fn set_listed(words: &mut [Word]) {
    words.iter_mut().for_each(|word| word.listed = true);
}
