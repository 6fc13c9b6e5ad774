//! One line of untrusted text, in which only `code` has a meaning.

use std::fmt;

use serde::Serialize;

use crate::text::code_line;

#[derive(Clone, Debug, Serialize)]
pub struct Prose(pub Vec<Span>);

#[derive(Clone, Debug, Serialize)]
pub struct Span {
    pub text: String,
    pub is_code: bool,
}

const LONGEST: usize = 1000;

impl Prose {
    /// As in Markdown, a run of backticks is closed by the next run of the same length.
    pub fn new(text: &str) -> Self {
        let line = code_line(text, LONGEST);
        let runs = backtick_runs(&line);
        let (mut spans, mut done) = (Vec::new(), 0);
        for (index, &(start, length)) in runs.iter().enumerate() {
            let close = runs[index + 1..].iter().find(|run| run.1 == length);
            if let Some(&(end, _)) = close.filter(|_| start >= done) {
                spans.push(Span::new(&line[done..start], false));
                spans.push(Span::new(line[start + length..end].trim(), true));
                done = end + length;
            }
        }
        spans.push(Span::new(&line[done..], false));
        spans.retain(|span| !span.text.is_empty());
        Self(spans)
    }

    pub fn code(text: &str) -> Self {
        Self::new(&code_span(text))
    }

    /// With words of our own after it.
    pub fn then(mut self, words: &str) -> Self {
        self.0.push(Span::new(words, false));
        self
    }

    pub fn codes(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(|span| span.is_code)
            .map(|span| &*span.text)
    }
}

impl Span {
    pub fn new(text: &str, is_code: bool) -> Self {
        let text = text.to_owned();
        Self { text, is_code }
    }
}

impl fmt::Display for Prose {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|span| match span.is_code {
            true => out.write_str(&code_span(&span.text)),
            false => out.write_str(&span.text),
        })
    }
}

/// Where each run starts, and its length.
fn backtick_runs(text: &str) -> Vec<(usize, usize)> {
    let mut runs: Vec<(usize, usize)> = Vec::new();
    for (at, _) in text.match_indices('`') {
        match runs.last_mut() {
            Some((start, length)) if *start + *length == at => *length += 1,
            _ => runs.push((at, 1)),
        }
    }
    runs
}

/// At least `least` backticks, and more than any run in `text`.
pub fn fence(text: &str, least: usize) -> String {
    let longer = backtick_runs(text).into_iter().map(|run| run.1 + 1);
    "`".repeat(longer.fold(least, usize::max))
}

pub fn code_span(text: &str) -> String {
    let fence = fence(text, 1);
    let pad = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}
