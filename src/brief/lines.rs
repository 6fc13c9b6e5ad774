//! Line numbers for byte offsets, without counting from the top each time.

use std::ops::Range;

use crate::text::finding::Place;

pub struct Lines {
    breaks: Vec<usize>,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Self { breaks }
    }

    pub fn number(&self, offset: usize) -> usize {
        self.breaks.partition_point(|&at| at < offset) + 1
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        let line = self.number(span.start);
        Place { line, span }
    }
}

/// Each line of `text` with its newline, and the offset at which it starts.
pub fn with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    text.split_inclusive('\n').scan(0, |next, line| {
        let at = *next;
        *next += line.len();
        Some((at, line))
    })
}
