//! Walks the blocks and gathers those of each criterion into an entry.

use std::ops::Range;

use super::blocks::{Block, Code, Kind};
use super::prose::Prose;
pub use super::scopes::Rank;
use super::scopes::{Reach, Scopes, Zone};
use super::topic::{Topics, defines_done};
use crate::brief::vocabulary::headings::Topic;
use crate::brief::vocabulary::wordings::Cue;

#[derive(Default)]
pub struct Outline<'a> {
    pub title: Option<&'a str>,
    pub entries: Vec<Entry<'a>>,
    /// Headings such as "Rollback" inside the definition of done, whose text is not read.
    pub skipped: Vec<Range<usize>>,
    /// The first heading that names a definition of done.
    pub heading: Option<Range<usize>>,
    /// For each block, whether it stands under no heading or label that is known.
    pub is_unclaimed: Vec<bool>,
}

/// The blocks of one criterion, or of one code block and the words that introduce it.
pub struct Entry<'a> {
    pub parts: Vec<Part<'a>>,
    pub shape: Shape,
    pub rank: Rank,
    pub by_hand: bool,
    /// The earlier entry that introduces the list which this one is in.
    pub introduced_by: Option<usize>,
    /// Whether it introduces a list, and so may be no criterion itself.
    pub introduces: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A list item at this depth, with its sub-items.
    Item(usize),
    Paragraph,
    Row,
    /// `<verify>` and `<done>` in one `<task>`.
    Task,
    /// `Run: …` among the steps of a plan, which counts only with its `Expected: …`.
    Step,
}

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Text(&'a Prose),
    /// The first line of a sub-item.
    Point(&'a Prose),
    /// Text in a place that is meant for a command.
    Command(&'a Prose),
    Code(&'a Code),
}

impl<'a> Part<'a> {
    pub fn prose(self) -> Option<&'a Prose> {
        match self {
            Self::Text(prose) | Self::Point(prose) | Self::Command(prose) => Some(prose),
            Self::Code(_) => None,
        }
    }
}

pub fn read(blocks: &[Block]) -> Outline<'_> {
    Walker::default().walk(blocks)
}

/// Reads the blocks as if they stood under a heading of this rank.
pub fn read_as(blocks: &[Block], rank: Rank) -> Outline<'_> {
    let mut walker = Walker::default();
    walker.scopes.open(Reach::Heading(0), Zone::criteria(rank));
    walker.walk(blocks)
}

#[derive(Default)]
struct Walker<'a> {
    outline: Outline<'a>,
    scopes: Scopes,
    tags: Vec<&'a str>,
    /// Whether the last entry can still grow.
    is_open: bool,
    /// The entries that introduce the open lists, each with the least depth of its list.
    introductions: Vec<(usize, usize)>,
    /// The entry of the open `<task>`.
    task: Option<usize>,
}

impl<'a> Walker<'a> {
    fn walk(mut self, blocks: &'a [Block]) -> Outline<'a> {
        for (index, block) in blocks.iter().enumerate() {
            self.block(block, blocks.get(index + 1));
            let is_unclaimed = self.scopes.zone() == Zone::Outside;
            self.outline.is_unclaimed.push(is_unclaimed);
        }
        self.outline
    }

    fn block(&mut self, block: &'a Block, next: Option<&Block>) {
        let before = self.scopes.zone();
        self.scopes.reach(block);
        let is_boundary = !matches!(block.kind, Kind::Text(_) | Kind::Code(_) | Kind::Row(_));
        if is_boundary || before != self.scopes.zone() {
            self.start_afresh();
        }
        match &block.kind {
            Kind::Heading(level, prose) => self.heading(*level, prose, next),
            Kind::Text(prose) => self.text(block, prose, next),
            Kind::Code(code) => self.code(block, code),
            Kind::Row(cells) => {
                let parts = cells.iter().map(|cell| match cell.holds_command {
                    true => Part::Command(&cell.prose),
                    false => Part::Text(&cell.prose),
                });
                self.start(
                    self.scopes.zone().of_row(cells),
                    Shape::Row,
                    parts.collect(),
                    usize::MAX,
                );
                self.is_open = false;
            }
            Kind::Open(name) => {
                self.tags.push(name);
                let topics = Topics::of(if name == "done" { "done when" } else { name });
                self.scopes
                    .open(Reach::Tag, self.scopes.zone().under(&topics, true));
            }
            Kind::Close => {
                if self.tags.pop() == Some("task") {
                    self.task = None;
                }
            }
            Kind::Rule => {}
        }
    }

    fn start_afresh(&mut self) {
        self.is_open = false;
        self.introductions.clear();
    }

    fn heading(&mut self, level: usize, prose: &'a Prose, next: Option<&Block>) {
        let (around, topics) = (self.scopes.zone(), Topics::of(&prose.text));
        let mut zone = around.under(&topics, true);
        // The title may be "Notes", and a brief may have no title above its definition of done.
        let leads_to_list = next.is_some_and(|next| !matches!(next.kind, Kind::Heading(..)));
        if level == 1 && self.outline.title.is_none() && !(topics.has(Topic::Done) && leads_to_list)
        {
            self.outline.title = Some(&prose.text);
            if zone.rank().is_none() {
                zone = around;
            }
        }
        let is_empty = next.is_none_or(|next| match next.kind {
            Kind::Heading(below, _) => below <= level,
            _ => matches!(next.kind, Kind::Rule | Kind::Close),
        });
        if zone.rank() > Some(Rank::Incidental) {
            self.outline.heading.get_or_insert(prose.source.clone());
        }
        if around.rank() > Some(Rank::Incidental) && zone.rank().is_none() && !is_empty {
            self.outline.skipped.push(prose.source.clone());
        }
        self.scopes.open(Reach::Heading(level), zone);
        // Among criteria, a heading may be one itself. So may "Done when `x` passes".
        let is_criterion = around.rank().is_some() && topics.main().is_none();
        if is_criterion || (topics.has(Topic::Done) && is_empty && !prose.spans.is_empty()) {
            self.start(zone, Shape::Paragraph, vec![Part::Text(prose)], 0);
            self.is_open = false;
            if !is_empty {
                self.introduce(0);
            }
        }
    }

    fn text(&mut self, block: &Block, prose: &'a Prose, next: Option<&Block>) {
        let part = match (self.tags.last(), block.item) {
            (Some(&("verify" | "automated" | "command")), _) => Part::Command(prose),
            (_, Some(_)) => Part::Point(prose),
            _ => Part::Text(prose),
        };
        if self.continues(block, prose) {
            return self.extend(part);
        }
        if self.label(block, prose, next) {
            return;
        }
        let opening = prose.opening();
        let is_run = matches!(opening, Some((_, Cue::Run))) || prose.text.contains("Check: `");
        let shape = block
            .item
            .map_or(Shape::Paragraph, |_| Shape::Item(block.depth));
        let (zone, shape) = match self.scopes.zone() {
            Zone::Outside if defines_done(&prose.text) => (Zone::criteria(Rank::Proof), shape),
            Zone::Outside if is_run => (Zone::criteria(Rank::Incidental), Shape::Step),
            // A box is a promise wherever it stands among the criteria.
            Zone::Barred(Some(rank)) if block.item.is_some_and(|item| item.boxed) => {
                (Zone::criteria(rank), shape)
            }
            zone => (zone, shape),
        };
        if let Some(Shape::Item(depth)) = self.open_entry().map(|entry| entry.shape)
            && block.depth > depth
        {
            self.introduce(depth + 1);
        }
        let least_depth = if block.item.is_some() { block.depth } else { 0 };
        self.start(zone, shape, vec![part], least_depth);
        let list_follows =
            next.is_some_and(|next| next.item.is_some() || matches!(next.kind, Kind::Row(_)));
        let text_follows = next.is_some_and(|next| matches!(next.kind, Kind::Text(_)));
        let is_lead_in =
            (list_follows && points_forward(prose)) || (text_follows && prose.is_bold());
        if self.is_open && shape == Shape::Paragraph && is_lead_in {
            self.introduce(0);
            self.is_open = false;
        }
    }

    /// Whether this text belongs to the open entry.
    fn continues(&self, block: &Block, prose: &Prose) -> bool {
        let Some(entry) = self.open_entry() else {
            return false;
        };
        let is_nested = match (entry.shape, block.item) {
            (Shape::Item(depth), Some(item)) => block.depth > depth && !item.boxed,
            (Shape::Item(depth), None) => block.depth >= depth,
            _ => false,
        };
        let first_word = |prose: &Prose| prose.opening().map(|(word, _)| word).unwrap_or_default();
        let first = entry.parts.first().and_then(|part| part.prose());
        let is_scenario = first.is_some_and(|first| first_word(first) == "given")
            && ["when", "then", "and"].contains(&first_word(prose).as_str());
        let last = entry.parts.last().and_then(|part| part.prose());
        let answers = last.is_some_and(|last| last.is_verdict() && last.ends_with_colon());
        let is_verdict = prose.is_verdict() && block.item.is_none_or(|item| !item.boxed);
        let sums_up = last.is_none() && prose.speaks_of_commands();
        is_nested || is_scenario || is_verdict || ((answers || sums_up) && block.item.is_none())
    }

    /// Opens and closes scopes for a line that acts as a heading, and says whether that is all it is.
    fn label(&mut self, block: &Block, prose: &Prose, next: Option<&Block>) -> bool {
        let label = prose.label();
        let has_value = label.as_ref().is_some_and(|label| label.has_value);
        let topics = match &label {
            Some(label) => Topics::of(label.name),
            None => Topics::of_plain_line(&prose.text),
        };
        let (topic, before) = (topics.main(), self.scopes.zone());
        let has_children = next.is_some_and(|next| {
            next.depth > block.depth || (next.depth == block.depth && next.item.is_none())
        });
        let reach = match block.item {
            Some(item)
                if item.numbered
                    && block.depth == 1
                    && !has_value
                    && !has_children
                    && before == Zone::Outside =>
            {
                Reach::Numbered
            }
            // A box before "Verification" tracks progress, and "Setup: …" may word a criterion.
            Some(item) if item.boxed && before == Zone::Outside && !has_value => return false,
            Some(_)
                if before.rank().is_some()
                    && (has_value || !has_children || topic == Some(Topic::Barred)) =>
            {
                return false;
            }
            Some(_) => Reach::Item(block.depth),
            None if label.is_none() && topic.is_none() => {
                if prose.spans.is_empty() && !points_forward(prose) {
                    self.scopes.reach_paragraph(block.depth);
                }
                return false;
            }
            None => {
                let boxes_follow = next
                    .and_then(|next| next.item)
                    .is_some_and(|item| item.boxed);
                let is_own = matches!(topic, Some(Topic::Manual | Topic::Automated));
                let may_be_part = is_own || matches!(topic, None | Some(Topic::Testing));
                let leads_on = boxes_follow || !prose.is_bold() && prose.bold == 0;
                self.scopes.reach_label(
                    block.depth,
                    may_be_part,
                    is_own || (may_be_part && leads_on),
                );
                Reach::Label(block.depth)
            }
        };
        let around = self.scopes.zone();
        let zone = around.under(&topics, false);
        if topic.is_none() || (zone == around && zone.rank().is_none()) {
            return false;
        }
        self.start_afresh();
        if zone.rank().is_none() && has_value {
            // "Note: …" is about its own line only.
            return true;
        }
        self.scopes.open(reach, zone);
        !has_value && prose.spans.is_empty()
    }

    fn code(&mut self, block: &Block, code: &'a Code) {
        let belongs = self.open_entry().is_some_and(|entry| {
            let last = entry.parts.last().and_then(|part| part.prose());
            let is_nested = matches!(entry.shape, Shape::Item(depth) if block.depth >= depth);
            block.item.is_none() && (is_nested || last.is_some_and(points_forward))
        });
        if belongs {
            return self.extend(Part::Code(code));
        }
        let (zone, shape) = match self.scopes.zone() {
            Zone::Outside => (Zone::criteria(Rank::Incidental), Shape::Step),
            zone => (zone, Shape::Paragraph),
        };
        self.start(zone, shape, vec![Part::Code(code)], usize::MAX);
    }

    fn open_entry(&self) -> Option<&Entry<'a>> {
        self.outline.entries.last().filter(|_| self.is_open)
    }

    fn extend(&mut self, part: Part<'a>) {
        if let Some(entry) = self.outline.entries.last_mut() {
            entry.parts.push(part);
        }
    }

    /// Makes the last entry the introduction of the list items at `depth` and below.
    fn introduce(&mut self, depth: usize) {
        let last = self.outline.entries.len().saturating_sub(1);
        if let Some(entry) = self.outline.entries.last_mut() {
            entry.introduces = true;
            self.introductions.push((last, depth));
        }
    }

    /// Starts an entry, if `zone` holds criteria. A `depth` of 0 ends every list.
    fn start(&mut self, zone: Zone, shape: Shape, parts: Vec<Part<'a>>, depth: usize) {
        self.is_open = false;
        if shape != Shape::Step
            && (depth > 0
                || parts
                    .iter()
                    .any(|part| part.prose().is_some_and(|prose| !points_forward(prose))))
        {
            self.scopes.fill();
        }
        let Zone::Criteria { rank, by_hand } = zone else {
            return;
        };
        while self
            .introductions
            .pop_if(|&mut (_, least)| depth == 0 || depth < least)
            .is_some()
        {}
        let entries = &mut self.outline.entries;
        let innermost = self.tags.iter().rev().take(3);
        let in_task = matches!(self.tags.last(), Some(&("verify" | "automated" | "done")))
            && innermost.into_iter().any(|&tag| tag == "task");
        if in_task && let Some(task) = self.task {
            return entries[task].parts.extend(parts);
        }
        if in_task {
            self.task = Some(entries.len());
        }
        self.is_open = !in_task;
        entries.push(Entry {
            parts,
            shape: if in_task { Shape::Task } else { shape },
            rank,
            by_hand,
            introduced_by: self.introductions.last().map(|&(entry, _)| entry),
            introduces: false,
        });
    }
}

/// Whether these words lead into a list or a code block below them.
pub fn points_forward(prose: &Prose) -> bool {
    let is_run = matches!(prose.opening(), Some((_, Cue::Run))) && prose.spans.is_empty();
    let words = prose.text.split(|c: char| !c.is_alphabetic());
    let names_it = |word: &str| {
        ["these", "following", "below"]
            .iter()
            .any(|w| word.eq_ignore_ascii_case(w))
    };
    prose.ends_with_colon() || prose.is_bold() || is_run || words.into_iter().any(names_it)
}
