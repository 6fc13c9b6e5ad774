//! Reads Markdown into [`Prose`], noting where its sections and fenced blocks lie.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::negation::is_warning;
use super::prose::{Kind, Prose};
use super::words::{Stem, Word};

/// Blocks in these languages are read as Markdown too, since skills keep their templates in them.
const PROSE_BLOCKS: [&str; 6] = ["", "markdown", "md", "text", "txt", "plaintext"];
const DEEPEST_BLOCK: usize = 3;

/// Positions of words in the prose.
#[derive(Default)]
pub struct Outline {
    pub sections: Vec<Section>,
    pub blocks: Vec<Range<usize>>,
}

pub struct Section {
    pub heading: Range<usize>,
    /// The heading and all that is under it, subsections included.
    pub words: Range<usize>,
}

/// `text` with each HTML comment cut down to its line ends, so that lines keep their numbers.
pub fn blank_comments(text: &str) -> Cow<'_, str> {
    replace_comments(text, |comment| comment.matches('\n').collect())
}

pub fn without_comments(text: &str) -> Cow<'_, str> {
    replace_comments(text, |_| String::new())
}

/// A `<!--` in a code span opens no comment, and one that is never closed hides the rest
/// only if it starts its line.
fn replace_comments(text: &str, replacement: fn(&str) -> String) -> Cow<'_, str> {
    let mut visible = String::new();
    let (mut copied, mut scanned, mut in_code, mut closable) = (0, 0, false, true);
    for (open, _) in text.match_indices("<!--") {
        if open < copied {
            continue;
        }
        let mut before = &text[scanned.max(copied)..open];
        let mut starts_line = scanned == 0;
        if let Some((_, line)) = before.rsplit_once('\n') {
            (before, in_code, starts_line) = (line, false, true);
        }
        starts_line &= before.trim().is_empty();
        in_code ^= before.matches('`').count() % 2 == 1;
        scanned = open + 1;
        if in_code && closes_code_span(&text[open..]) {
            continue;
        }
        let close = closable.then(|| text[open + 2..].find("-->")).flatten();
        closable = close.is_some();
        let end = match close {
            Some(close) => open + 2 + close + "-->".len(),
            None if starts_line => text.len(),
            None => continue,
        };
        visible.push_str(&text[copied..open]);
        visible.push_str(&replacement(&text[open..end]));
        copied = end;
    }
    match copied {
        0 => text.into(),
        _ => (visible + &text[copied..]).into(),
    }
}

fn closes_code_span(rest: &str) -> bool {
    let ahead = rest.bytes().take(500);
    ahead.take_while(|&byte| byte != b'\n').any(|b| b == b'`')
}

/// Appends `text`, which starts on `line` of its file.
pub fn read(text: &str, line: usize, prose: &mut Prose, outline: &mut Outline) {
    Reader::new(text, line, 0, prose, outline).read();
}

struct Reader<'a> {
    text: &'a str,
    prose: &'a mut Prose,
    outline: &'a mut Outline,
    depth: usize,
    /// How much of `text` has been appended, and the line that it reaches.
    done: usize,
    line: usize,
    /// What the text from `done` on is.
    kind: Kind,
    /// Sections that have not ended, as indexes into the outline.
    open: Vec<(HeadingLevel, usize)>,
    /// Whether the last heading, or the line before this list, says not to do what follows.
    heading_warns: bool,
    lead_in_warns: bool,
}

impl<'a> Reader<'a> {
    fn new(
        text: &'a str,
        line: usize,
        depth: usize,
        prose: &'a mut Prose,
        outline: &'a mut Outline,
    ) -> Self {
        Self {
            text,
            prose,
            outline,
            depth,
            done: 0,
            line,
            kind: Kind::Text,
            open: Vec::new(),
            heading_warns: false,
            lead_in_warns: false,
        }
    }

    /// The parser only says where to cut. The words come from the source, because a
    /// template's `<placeholders>` are HTML to a parser and plain text to an agent.
    fn read(mut self) {
        let mut events = Parser::new_ext(self.text, Options::ENABLE_TABLES).into_offset_iter();
        let mut warning_lists = Vec::new();
        while let Some((event, span)) = events.next() {
            match event {
                Event::Start(Tag::Heading { level, .. }) => self.heading(level, span),
                Event::Start(Tag::CodeBlock(kind)) if self.depth < DEEPEST_BLOCK => {
                    let inside = events.by_ref().map_while(|(event, _)| match event {
                        Event::Text(text) => Some(text.into_string()),
                        _ => None,
                    });
                    self.block(&inside.collect::<String>(), &kind, span);
                }
                Event::Start(Tag::List(_)) => {
                    self.cut(span.start);
                    warning_lists.push(self.heading_warns || self.lead_in_warns);
                }
                Event::End(TagEnd::List(_)) => {
                    self.cut(span.end);
                    warning_lists.pop();
                }
                Event::Start(Tag::Item) => {
                    self.cut(span.start);
                    self.skip(span.start + marker_length(&self.text[span]));
                    if warning_lists.last() == Some(&true) {
                        self.kind = Kind::Warning;
                    }
                }
                Event::Start(Tag::Paragraph | Tag::HtmlBlock | Tag::TableHead | Tag::TableRow) => {
                    self.cut(span.start);
                }
                _ => {}
            }
        }
        self.cut(self.text.len());
        self.close_sections(HeadingLevel::H1);
    }

    /// Appends the text up to `end` as a paragraph.
    fn cut(&mut self, end: usize) {
        let paragraph = &self.text[self.done..end.max(self.done)];
        let start = self.prose.end();
        self.prose.push(paragraph, Some(self.line), self.kind);
        if self.prose.end() > start {
            let leads_in = paragraph
                .trim_end_matches(['*', '_', ' ', '\n'])
                .ends_with(':');
            let words = &self.prose.words[start..];
            self.lead_in_warns = leads_in && (is_warning(words) || warns(words));
            self.kind = Kind::Text;
        }
        self.skip(end);
    }

    fn skip(&mut self, end: usize) {
        let end = end.max(self.done);
        self.line += self.text[self.done..end].matches('\n').count();
        self.done = end;
    }

    fn heading(&mut self, level: HeadingLevel, span: Range<usize>) {
        self.cut(span.start);
        self.close_sections(level);
        let start = self.prose.end();
        self.kind = Kind::Heading;
        self.cut(span.end);
        self.kind = Kind::Text;
        let heading = start..self.prose.end();
        self.heading_warns = warns(&self.prose.words[heading.clone()]);
        self.open.push((level, self.outline.sections.len()));
        let words = heading.clone();
        self.outline.sections.push(Section { heading, words });
    }

    fn close_sections(&mut self, level: HeadingLevel) {
        while let Some((_, section)) = self.open.pop_if(|(open, _)| *open >= level) {
            self.outline.sections[section].words.end = self.prose.end();
        }
    }

    fn block(&mut self, inside: &str, kind: &CodeBlockKind, span: Range<usize>) {
        self.cut(span.start);
        let start = self.prose.end();
        let line = self.line + usize::from(kind.is_fenced());
        let language = match kind {
            CodeBlockKind::Fenced(info) => info.split_whitespace().next().unwrap_or_default(),
            CodeBlockKind::Indented => "",
        };
        if PROSE_BLOCKS
            .iter()
            .any(|name| language.eq_ignore_ascii_case(name))
        {
            Reader::new(inside, line, self.depth + 1, self.prose, self.outline).read();
        } else {
            for (down, code) in inside.lines().enumerate() {
                self.prose.push(code, Some(line + down), Kind::Code);
            }
        }
        if kind.is_fenced() {
            self.outline.blocks.push(start..self.prose.end());
        }
        self.skip(span.end);
    }
}

/// The length of the `12.` that starts a list item, which would otherwise read as a sentence.
fn marker_length(item: &str) -> usize {
    let is_marker = |c: char| c.is_ascii_digit() || ".)".contains(c);
    item.len() - item.trim_start().trim_start_matches(is_marker).len()
}

/// Whether a short title announces things not to do: "Common mistakes", "What to avoid".
fn warns(title: &[Word]) -> bool {
    let ends_in = |words: &[&str]| {
        let tail = title.len().checked_sub(words.len()).map(|at| &title[at..]);
        tail.is_some_and(|tail| tail.iter().zip(words).all(|(a, b)| a.stem == Stem::of(b)))
    };
    let endings: [&[&str]; 6] = [
        &["mistakes"],
        &["anti", "patterns"],
        &["avoid"],
        &["not", "to", "do"],
        &["do", "not"],
        &["never"],
    ];
    title.len() <= 5 && endings.into_iter().any(ends_in)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_and_lines_keep_their_numbers() {
        for (text, visible) in [
            ("a <!-- b\nc --> d <!-- e -->", "a \n d "),
            ("`<!--` a `-->`", "`<!--` a `-->`"),
            ("`a` <!-- `b` --> c", "`a`  c"),
            ("a ` <!-- b -->", "a ` "),
            ("a\n<!-- b\nc", "a\n\n"),
            ("a <!-- b", "a <!-- b"),
            ("<!--> a", " a"),
        ] {
            assert_eq!(blank_comments(text), visible);
        }
    }
}
