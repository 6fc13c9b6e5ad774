//! A remark on a user's file that points at the place.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;

use crate::text::{Source, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Makes `goalify check` exit 1.
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub severity: Severity,
    /// What happened.
    pub message: String,
    /// What to do next.
    pub help: String,
    #[serde(flatten)]
    pub place: Place,
}

/// Some bytes of a [`Source`], and the line on which they start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Place {
    pub line: usize,
    #[serde(skip)]
    pub span: Range<usize>,
}

impl Place {
    /// Counts lines from the top, so a caller with many places keeps its own count.
    pub fn of(source: &Source, span: Range<usize>) -> Self {
        let before = &source.text.as_bytes()[..span.start];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        Self { line, span }
    }

    pub fn of_line(source: &Source, line: usize) -> Self {
        let before = source.text.split_inclusive('\n').take(line - 1);
        let span = before.map(str::len).sum()..source.text.len();
        Self { line, span }
    }
}

impl Finding {
    pub fn error(message: impl Into<String>, help: impl Into<String>, place: Place) -> Self {
        Self {
            severity: Severity::Error,
            ..Self::warning(message, help, place)
        }
    }

    pub fn warning(message: impl Into<String>, help: impl Into<String>, place: Place) -> Self {
        Self {
            severity: Severity::Warning,
            message: message.into(),
            help: help.into(),
            place,
        }
    }

    /// In the style of rustc, with colour codes. Only the first line of the span is shown.
    pub fn render(&self, source: &Source) -> String {
        let text = &source.text;
        let start = text.floor_char_boundary(self.place.span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = text.floor_char_boundary(self.place.span.end.clamp(start, line_end));
        let offset = |at: usize| printable(&text[line_start..at]).len();
        let snippet = Snippet::source(printable(&text[line_start..line_end]))
            .line_start(self.place.line)
            .path(printable(&source.name))
            .annotation(AnnotationKind::Primary.span(offset(start)..offset(end)));
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let group = Group::with_title(level.primary_title(printable(&self.message)))
            .element(snippet)
            .element(Level::HELP.message(printable(&self.help)));
        Renderer::styled().render(&[group])
    }
}

/// A finding that ends a command. It keeps its rendering, as the source does not outlive it.
#[derive(Debug, thiserror::Error)]
#[error("{plain}")]
pub struct Refusal {
    plain: String,
    pub rendered: String,
}

impl Refusal {
    pub fn new(finding: &Finding, source: &Source) -> Self {
        let Finding { message, help, .. } = finding;
        Self {
            plain: format!("{}:{}: {message}; {help}", source.name, finding.place.line),
            rendered: finding.render(source),
        }
    }
}
