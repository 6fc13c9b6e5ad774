//! Cuts a brief at tags such as `<verify>`, so that what they hold is read as Markdown.
//!
//! A Markdown parser would pass it over as HTML, or take its indent for a code block.

use std::collections::HashSet;
use std::ops::Range;

use crate::brief::lines::with_offsets;
use crate::brief::vocabulary::headings::INLINE_TAGS;
use crate::text::among;

/// Stands for a `|` in a table's code span, which would otherwise end the cell.
const HIDDEN_PIPE: char = '\u{1}';

pub enum Piece {
    Open(String),
    Close,
    Markdown(Region),
}

#[derive(Default)]
pub struct Region {
    pub text: String,
    /// Where each line starts, here and in the source.
    starts: Vec<(usize, usize)>,
    indent: usize,
    follows_heading: bool,
    list_indent: usize,
    hides_pipes: bool,
}

impl Region {
    pub fn source_range(&self, range: Range<usize>) -> Range<usize> {
        let in_source = |offset: usize| {
            let line = self.starts.partition_point(|&(start, _)| start <= offset);
            let (start, source) = self.starts[line.saturating_sub(1)];
            source + offset - start
        };
        let start = in_source(range.start);
        let last = range.last().map(in_source);
        start..last.map_or(start, |last| last + 1)
    }

    /// A piece of this region's text, with its pipes back.
    pub fn restore(&self, text: &str) -> String {
        if self.hides_pipes {
            text.replace(HIDDEN_PIPE, "|")
        } else {
            text.to_owned()
        }
    }

    fn push(&mut self, at: usize, line: &str, in_tag: bool) {
        let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
        if self.text.is_empty() {
            if line.trim().is_empty() {
                return;
            }
            self.indent = if in_tag { indent } else { 0 };
        }
        // An indented list right below a heading is not meant as a code block.
        if self.follows_heading
            && ["- ", "* ", "1. "]
                .iter()
                .any(|mark| line[indent..].starts_with(mark))
        {
            self.list_indent = indent;
        }
        if !line.trim().is_empty() {
            self.follows_heading = line.starts_with('#');
            self.list_indent = self.list_indent.min(indent);
        }
        let cut = indent.min(self.indent.max(self.list_indent));
        self.starts.push((self.text.len(), at + cut));
        if line[indent..].starts_with('|') && line.matches('`').count().is_multiple_of(2) {
            let mut in_code = false;
            for c in line[cut..].chars() {
                in_code ^= c == '`';
                self.hides_pipes |= in_code && c == '|';
                self.text
                    .push(if in_code && c == '|' { HIDDEN_PIPE } else { c });
            }
        } else {
            self.text.push_str(&line[cut..]);
        }
    }
}

/// `text` less the bytes in `skip`.
pub fn split(text: &str, skip: Range<usize>) -> Vec<Piece> {
    let closers = text.match_indices("</");
    let mut splitter = Splitter {
        closed: closers.map(|(at, _)| tag_name(&text[at + 2..])).collect(),
        ..Splitter::default()
    };
    let body = unwrapped(text, skip.end);
    for (at, line) in with_offsets(&text[..body.end]) {
        if skip.contains(&at) || (skip.end..body.start).contains(&at) {
            splitter.end_region();
        } else {
            splitter.line(at, line);
        }
    }
    splitter.end_region();
    splitter.pieces
}

/// The text after `start`, without the fence if all of it is in one, as when it is copied from a chat.
fn unwrapped(text: &str, start: usize) -> Range<usize> {
    let body = text[start..].trim();
    let offset = text.len() - text[start..].trim_start().len();
    match (body.split_once('\n'), body.rsplit_once('\n')) {
        (Some((first, _)), Some((inner, last)))
            if last.starts_with("```")
                && matches!(first.strip_prefix(last), Some("md" | "markdown")) =>
        {
            offset + first.len()..offset + inner.len()
        }
        _ => start..text.len(),
    }
}

fn tag_name(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c));
    &text[..text.len() - rest.len()]
}

#[derive(Default)]
struct Splitter<'a> {
    /// The names that have a closing tag somewhere, which a placeholder such as `<name>` has not.
    closed: HashSet<&'a str>,
    open: Vec<&'a str>,
    /// What ends the fence or comment that the line is in.
    quoted_until: Option<&'a str>,
    region: Region,
    pieces: Vec<Piece>,
}

impl<'a> Splitter<'a> {
    /// How far a closing tag looks for its opening one, past tags that were left open.
    const REACH: usize = 8;

    fn line(&mut self, mut at: usize, mut line: &'a str) {
        if self.is_quoted(line.trim()) {
            return self.region.push(at, line, !self.open.is_empty());
        }
        while let Some((name, rest)) = self.opening(line) {
            self.end_region();
            self.open.push(name);
            self.pieces.push(Piece::Open(name.to_ascii_lowercase()));
            at += line.len() - rest.len();
            line = rest;
        }
        let in_tag = !self.open.is_empty();
        let mut remaining = self.open.len();
        while let Some((rest, index)) = self.closing(line) {
            remaining = remaining.min(index);
            line = rest;
        }
        self.region.push(at, line, in_tag);
        while self.open.len() > remaining {
            self.end_region();
            self.open.pop();
            self.pieces.push(Piece::Close);
        }
    }

    fn is_quoted(&mut self, line: &'a str) -> bool {
        if let Some(end) = self.quoted_until {
            let closes_fence = line.starts_with(end) && line.trim_matches(['`', '~']).is_empty();
            if closes_fence || (end == "-->" && line.contains(end)) {
                self.quoted_until = None;
            }
            return true;
        }
        let line = line.trim_start_matches(['-', '*', ' ']);
        let info = line.trim_start_matches(['`', '~']);
        if (line.starts_with("```") || line.starts_with("~~~")) && !info.contains('`') {
            self.quoted_until = Some(&line[..line.len() - info.len()]);
        } else if line.starts_with("<!--") && !line.contains("-->") {
            self.quoted_until = Some("-->");
        }
        self.quoted_until.is_some()
    }

    /// The name of the tag that starts `line`, and what follows it.
    fn opening(&self, line: &'a str) -> Option<(&'a str, &'a str)> {
        let is_code = self.open.is_empty() && line.starts_with("    ");
        let tag = line.trim_start().strip_prefix('<').filter(|_| !is_code)?;
        let name = tag_name(tag);
        let (attributes, rest) = tag[name.len()..].split_once('>')?;
        let is_pair = !name.is_empty() && self.closed.contains(name) && !attributes.ends_with('/');
        (is_pair && !among(INLINE_TAGS, name)).then_some((name, rest))
    }

    /// What precedes the closing tag that ends `line`, and which open tag it closes.
    fn closing(&self, line: &'a str) -> Option<(&'a str, usize)> {
        let (rest, name) = line.trim_end().strip_suffix('>')?.rsplit_once("</")?;
        let mut nearest = self.open.iter().enumerate().rev().take(Self::REACH);
        let (index, _) = nearest.find(|(_, open)| **open == name)?;
        Some((rest, index))
    }

    fn end_region(&mut self) {
        if !self.region.text.is_empty() {
            let region = std::mem::take(&mut self.region);
            self.pieces.push(Piece::Markdown(region));
        }
    }
}
