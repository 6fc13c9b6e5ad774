//! Markdown as a flat list of blocks, each of which knows how deep in a list it stands.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::prose::Prose;
use super::regions::{self, Piece, Region};
use super::table::{Cell, Table};
use crate::brief::lines::with_offsets;
use crate::text::clip;

pub struct Block {
    pub kind: Kind,
    /// How many lists it is in.
    pub depth: usize,
    /// Set on the first block of a list item.
    pub item: Option<Item>,
}

impl Block {
    /// Whether it is content, and no heading, rule or tag.
    pub fn is_body(&self) -> bool {
        matches!(self.kind, Kind::Text(_) | Kind::Code(_) | Kind::Row(_))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Item {
    pub numbered: bool,
    pub boxed: bool,
    pub is_unticked: bool,
}

pub enum Kind {
    Heading(usize, Prose),
    /// A paragraph, or the part of one from a labelled line to the next.
    Text(Prose),
    Code(Code),
    Row(Vec<Cell>),
    Rule,
    Open(String),
    Close,
}

#[derive(Default)]
pub struct Code {
    /// In lower case. Empty if the block names none.
    pub language: String,
    pub lines: Vec<CodeLine>,
}

pub struct CodeLine {
    pub text: String,
    pub source: Range<usize>,
}

/// The blocks of `text`, less the bytes in `skip`.
pub fn read(text: &str, skip: Range<usize>) -> Vec<Block> {
    let mut reader = Reader::default();
    let (mut titles, mut holds_script) = (Vec::new(), false);
    for piece in regions::split(text, skip) {
        match piece {
            Piece::Open(name) => {
                holds_script = matches!(name.as_str(), "automated" | "command");
                titles.push(heading_level(&name));
                if heading_level(&name).is_none() {
                    reader.push(Kind::Open(name));
                }
            }
            Piece::Close => {
                holds_script = false;
                if titles.pop().flatten().is_none() {
                    reader.push(Kind::Close);
                }
            }
            // Markdown would cut a command of several lines at a blank line or an indent.
            Piece::Markdown(region)
                if holds_script
                    && region.text.trim().contains('\n')
                    && !region.text.contains('`') =>
            {
                reader.code_text(&region.text, 0..region.text.len(), &region);
                let mut code = reader.code.take().unwrap_or_default();
                code.lines
                    .iter_mut()
                    .for_each(|line| line.text = unescaped(&line.text));
                reader.push(Kind::Code(code));
            }
            Piece::Markdown(region) => {
                reader.heading = titles.last().copied().flatten();
                let events = Parser::new_ext(&region.text, Options::ENABLE_TABLES);
                for (event, range) in events.into_offset_iter() {
                    reader.event(event, range, &region);
                }
            }
        }
    }
    reader.blocks
}

/// The level of an HTML tag that is a heading.
fn heading_level(tag: &str) -> Option<usize> {
    match tag {
        "summary" => Some(6),
        _ => tag.strip_prefix('h')?.parse().ok(),
    }
}

/// Stands in [`Prose::bold`] until the bold text ends.
const STILL_BOLD: usize = usize::MAX;

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    /// Whether each open list is numbered.
    lists: Vec<bool>,
    item: Option<Item>,
    heading: Option<usize>,
    prose: Prose,
    code: Option<Code>,
    table: Option<Table>,
    in_comment: bool,
    /// Where an open `<code>` starts, in the text and in the source.
    code_tag: Option<(usize, usize)>,
}

impl Reader {
    fn event(&mut self, event: Event, range: Range<usize>, region: &Region) {
        let raw = &region.text[range.clone()];
        match event {
            Event::Text(text) if self.code.is_some() => self.code_text(&text, range, region),
            Event::Text(text) => self.text(&region.restore(&text), region.source_range(range)),
            Event::Code(_) if raw.contains('\n') => {
                let code = unwrapped(raw.trim_matches('`').trim());
                self.span(region.restore(&code), region.source_range(range));
            }
            Event::Code(code) => self.span(region.restore(code.trim()), region.source_range(range)),
            Event::InlineHtml(_) => self.inline_html(raw, region.source_range(range)),
            Event::Html(_) => self.html_line(raw, region.source_range(range)),
            Event::SoftBreak | Event::HardBreak if starts_afresh(&region.text[range.end..]) => {
                self.end_text();
            }
            Event::SoftBreak | Event::HardBreak => self.prose.push_text(" "),
            Event::Rule => {
                self.end_text();
                self.push(Kind::Rule);
            }
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag, raw),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Strong if self.prose.text.len() <= "[x] ".len() => self.prose.bold = STILL_BOLD,
            Tag::Strong | Tag::Emphasis | Tag::Link { .. } | Tag::Image { .. } => {}
            _ => self.end_text(),
        }
        match tag {
            Tag::Heading { level, .. } => self.heading = Some(level as usize),
            Tag::List(first) => self.lists.push(first.is_some()),
            Tag::Item => {
                let numbered = self.lists.last() == Some(&true);
                self.item = Some(Item {
                    numbered,
                    ..Item::default()
                });
            }
            Tag::CodeBlock(kind) => {
                let language = match &kind {
                    CodeBlockKind::Fenced(info) => info.split([' ', ',', '{']).next(),
                    CodeBlockKind::Indented => None,
                };
                let language = language.unwrap_or_default().to_lowercase();
                self.code = Some(Code {
                    language,
                    ..Code::default()
                });
            }
            Tag::Table(_) => self.table = Some(Table::default()),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, raw: &str) {
        match tag {
            TagEnd::Strong if self.prose.bold == STILL_BOLD => {
                self.prose.bold = self.prose.text.len()
            }
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link | TagEnd::Image => {}
            TagEnd::Heading(_) => {
                // A criterion with a rule right below it is not meant as a heading.
                if !raw.starts_with('#') && !self.prose.spans.is_empty() {
                    self.heading = None;
                }
                self.end_text();
                self.heading = None;
            }
            TagEnd::List(_) => _ = self.lists.pop(),
            TagEnd::Item => {
                self.end_text();
                self.item = None;
            }
            TagEnd::CodeBlock => {
                let code = self.code.take().unwrap_or_default();
                self.push(Kind::Code(code));
            }
            TagEnd::TableCell => {
                let prose = self.take_prose();
                self.table.get_or_insert_default().push(prose);
            }
            TagEnd::TableHead => self.table.get_or_insert_default().end_header(),
            TagEnd::TableRow => {
                let cells = self.table.get_or_insert_default().end_row();
                self.push(Kind::Row(cells));
            }
            TagEnd::Table => self.table = None,
            _ => self.end_text(),
        }
    }

    fn text(&mut self, text: &str, source: Range<usize>) {
        if self.prose.text.is_empty() {
            self.prose.source.start = source.start;
        }
        self.prose.source.end = source.end;
        self.prose.push_text(text);
    }

    fn span(&mut self, code: String, source: Range<usize>) {
        self.text("", source.clone());
        self.prose.push_span(code, source);
    }

    /// Other things in angle brackets, such as `<name>`, are kept as text.
    fn inline_html(&mut self, html: &str, source: Range<usize>) {
        match html.trim_matches(['<', '>', '/', ' ']) {
            "br" => self.prose.push_text(" "),
            "code" => self.open_or_close_code(source),
            "b" | "strong" | "i" | "em" | "kbd" => {}
            _ if html.starts_with("<!--") => {}
            _ => self.text(html, source),
        }
    }

    fn open_or_close_code(&mut self, tag: Range<usize>) {
        let last_span_end = self.prose.spans.last().map_or(0, |last| last.within.end);
        match self.code_tag.take() {
            Some((at, start)) if last_span_end <= at => {
                let code = self.prose.text.split_off(at);
                self.prose.bold = self.prose.bold.min(at);
                self.span(code.trim().to_owned(), start..tag.end);
            }
            _ => self.code_tag = Some((self.prose.text.len(), tag.start)),
        }
    }

    /// HTML that no tag pair accounts for can swallow the criteria below it, so its text is kept.
    fn html_line(&mut self, line: &str, source: Range<usize>) {
        let line = line.trim();
        self.in_comment |= line.starts_with("<!--");
        let is_tag = line.starts_with('<') && line.ends_with('>');
        if !self.in_comment && !is_tag {
            self.text(line, source);
            self.end_text();
        }
        self.in_comment &= !line.contains("-->");
    }

    fn code_text(&mut self, text: &str, range: Range<usize>, region: &Region) {
        // The parser makes up some indentation, which stands nowhere in the source.
        if text.len() != range.len() {
            return;
        }
        let lines = with_offsets(text).map(|(at, line)| {
            let (start, line) = (range.start + at, line.trim_end());
            CodeLine {
                text: region.restore(line),
                source: region.source_range(start..start + line.len()),
            }
        });
        self.code.get_or_insert_default().lines.extend(lines);
    }

    fn take_prose(&mut self) -> Prose {
        self.code_tag = None;
        self.prose.bold = self.prose.bold.min(self.prose.text.len());
        std::mem::take(&mut self.prose)
    }

    fn end_text(&mut self) {
        let mut prose = self.take_prose();
        let is_unticked = prose.has_empty_box();
        let boxed = prose.untick();
        if prose.text.is_empty() {
            return;
        }
        // A box with no bullet before it starts an item all the same.
        if boxed && self.heading.is_none() {
            let item = self.item.get_or_insert_default();
            item.boxed = true;
            item.is_unticked = is_unticked;
        }
        self.push(match self.heading {
            Some(level) => Kind::Heading(level, prose),
            None => Kind::Text(prose),
        });
    }

    fn push(&mut self, kind: Kind) {
        let item = self.item.take();
        let depth = self.lists.len().max(item.is_some().into());
        self.blocks.push(Block { kind, depth, item });
    }
}

/// A code span of several lines as one, unless its first line opens a program: `python -c "`.
fn unwrapped(span: &str) -> String {
    let (first, rest) = span.split_once('\n').unwrap_or((span, ""));
    if first.ends_with(" \"") || first.ends_with(" '") {
        let indent = &rest[..rest.len() - rest.trim_start_matches(' ').len()];
        return span.replace(&format!("\n{indent}"), "\n");
    }
    let lines = span.lines().map(|line| {
        line.trim_start_matches([' ', '\t', '>'])
            .trim_end_matches([' ', '\\'])
    });
    lines.collect::<Vec<_>>().join(" ")
}

/// Whether a line within a paragraph begins with a label, a box or a bullet of its own.
fn starts_afresh(rest: &str) -> bool {
    let start = clip(rest, 64).trim_start_matches([' ', '\t', '>']);
    let line = start.lines().next().unwrap_or_default();
    let is_label = line.split_once([':', '：']).is_some_and(|(name, value)| {
        let is_short = name.split(' ').count() <= 3 && !name.contains(['`', '.', ',']);
        let is_key = !name.contains(' ') && value.starts_with(' ');
        is_short && (is_key || !name.starts_with(char::is_lowercase)) && !value.starts_with('/')
    });
    let is_bold_line = line.starts_with("**") && line.trim_end().ends_with("**");
    let bullets = ["[ ]", "[x]", "[X]", "-[", "•", "☐", "☑", "✅"];
    is_label || is_bold_line || bullets.iter().any(|bullet| line.starts_with(bullet))
}

/// A line from an XML-like tag, as a shell should get it.
pub fn unescaped(line: &str) -> String {
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&amp;", "&"),
    ];
    (entities.iter()).fold(line.to_owned(), |line, (entity, text)| {
        line.replace(entity, text)
    })
}
