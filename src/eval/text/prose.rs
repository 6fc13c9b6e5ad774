//! All the text of a skill as one run of words, with its sentences, paragraphs and an index.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::negation;
use super::words::{self, Key, Pause, Word};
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
#[derive(Clone, Debug, Serialize)]
pub struct Quote {
    pub file: String,
    /// `None` in the front matter.
    pub line: Option<usize>,
    pub text: String,
}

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
    // A hash table from key to position, chained through `next`. It takes two allocations,
    // where a map of lists would take one for each different word.
    first: Vec<u32>,
    next: Vec<u32>,
}

const END: u32 = u32::MAX;
const FRAGMENT: usize = 4;
const FRAGMENTS_IN_A_LIST: usize = 10;
const QUOTE_LIMIT: usize = 160;

impl Prose {
    /// With room for about this many bytes of text.
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self {
            text: String::with_capacity(bytes),
            words: Vec::with_capacity(bytes / 5),
            ..Self::default()
        }
    }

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
    pub(super) fn index(&mut self) {
        let runs = self.fragments.chunk_by(|a, b| a.end == b.start);
        for fragment in runs
            .filter(|run| run.len() >= FRAGMENTS_IN_A_LIST)
            .flatten()
        {
            set_listed(&mut self.words[fragment.clone()]);
        }
        self.first = vec![END; self.end().next_power_of_two()];
        self.next = vec![END; self.end()];
        for at in (0..self.end()).rev() {
            let bucket = self.bucket(self.words[at].key);
            self.next[at] = std::mem::replace(&mut self.first[bucket], at as u32);
        }
    }

    fn bucket(&self, key: Key) -> usize {
        key.0 as usize & (self.first.len() - 1)
    }

    pub(super) fn positions(&self, key: Key) -> impl Iterator<Item = usize> {
        let link = |at: u32| (at != END).then_some(at as usize);
        let first = link(self.first[self.bucket(key)]);
        std::iter::successors(first, move |&at| link(self.next[at]))
            .filter(move |&at| self.words[at].key == key)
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
                &self.text[first.bytes.start as usize..end as usize]
            }
        }
    }

    /// Whether the words of `passage` stand, in order, somewhere in `region`.
    pub fn repeats(&self, passage: Range<usize>, region: &Range<usize>) -> bool {
        let keys = |range: Range<usize>| self.words[range].iter().map(|word| word.key);
        !passage.is_empty()
            && self.positions(self.words[passage.start].key).any(|at| {
                let end = at + passage.len();
                at != passage.start
                    && region.start <= at
                    && end <= region.end
                    && keys(at..end).eq(keys(passage.clone()))
            })
    }

    pub fn quote(&self, words: Range<usize>) -> Option<Quote> {
        let start = self.words[words.clone()].first()?.bytes.start as usize;
        let origin = &self.origins[self.origins.partition_point(|o| o.offset <= start) - 1];
        let down = self.text[origin.offset..start].matches('\n').count();
        Some(Quote {
            file: self.files[origin.file].clone(),
            line: origin.line.map(|line| line + down),
            text: one_line(self.text(words), QUOTE_LIMIT),
        })
    }
}

fn set_listed(words: &mut [Word]) {
    words.iter_mut().for_each(|word| word.listed = true);
}
