//! Walks the blocks and gathers those of each criterion into an entry.

use std::ops::Range;

use super::blocks::{Block, Code, Kind};
use super::entry::{Entry, Form, Part, Rank};
use super::prose::Prose;
use super::scopes::{Belongs, Reach, Scopes, Zone};
use super::topic::{Hint, Topics, defines_done};
use crate::brief::command::Command;
use crate::brief::vocabulary::headings::Topic;
use crate::brief::vocabulary::phrases::{DUTY, RUN};
use crate::brief::vocabulary::says;

#[derive(Default)]
pub struct Outline<'a> {
    pub title: Option<&'a str>,
    pub entries: Vec<Entry<'a>>,
    /// Headings and labels such as "Rollback" inside the definition of done, whose text is not read.
    pub skipped: Vec<Range<usize>>,
    /// The first heading that names a definition of done.
    pub heading: Option<Range<usize>>,
    /// The unticked boxes that stand under no heading for criteria.
    pub open_boxes: Vec<&'a Prose>,
}

pub fn read(blocks: &[Block]) -> Outline<'_> {
    let names_done = |block: &Block| matches!(&block.kind, Kind::Heading(2.., prose) if Topics::of(&prose.text).has(Topic::Done));
    let walker = Walker {
        has_done_section: blocks.iter().any(names_done),
        ..Walker::default()
    };
    walker.walk(blocks)
}

/// The depth of a row or a code block, of which every open introduction speaks.
const IN_ANY_LIST: usize = usize::MAX;

#[derive(Default)]
struct Walker<'a> {
    outline: Outline<'a>,
    scopes: Scopes,
    tags: Vec<&'a str>,
    /// Whether a heading below the title names the definition of done, so that the title does not.
    has_done_section: bool,
    /// Whether the last heading speaks of checking.
    is_on_checking: bool,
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
            if let (Kind::Text(prose), Some(item)) = (&block.kind, block.item)
                && item.is_unticked
                && self.scopes.zone().rank() < Some(Rank::Proof)
            {
                self.outline.open_boxes.push(prose);
            }
        }
        self.outline
    }

    fn block(&mut self, block: &'a Block, next: Option<&Block>) {
        let before = self.scopes.zone();
        self.scopes.reach(block);
        if !block.is_body() || before != self.scopes.zone() {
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
                let has_step = cells
                    .iter()
                    .any(|cell| self.step(block, &cell.prose).is_some());
                let (zone, form) = match self.scopes.zone().of_row(cells) {
                    // A table of commands may be for reference, so a row needs its "Expected".
                    Zone::Outside if has_step => (
                        Zone::criteria(Rank::Incidental),
                        Form::Step { is_asked: false },
                    ),
                    zone => (zone, Form::Row),
                };
                self.start(zone, form, parts.collect(), IN_ANY_LIST);
                self.is_open = false;
            }
            Kind::Open(name) => {
                self.tags.push(name);
                let topics = Topics::of(if name == "done" { "done when" } else { name });
                self.scopes
                    .open(Reach::Tag, self.scopes.zone().under(&topics));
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
        if prose.opens_with("task") {
            self.scopes.reach_task();
        }
        let (around, topics) = (self.scopes.zone(), Topics::of(&prose.text));
        let hint = if level > 1 {
            Hint::of(&prose.text)
        } else {
            Hint::None
        };
        self.is_on_checking = hint > Hint::None;
        let mut zone = match around.under(&topics) {
            Zone::Outside if hint == Hint::Proof => Zone::criteria(Rank::Hinted),
            zone => zone,
        };
        // The title may be "Notes", and a brief may have no title above its definition of done.
        let leads_to_list = next.is_some_and(|next| !matches!(next.kind, Kind::Heading(..)));
        let heads_criteria = topics.has(Topic::Done) && leads_to_list && !self.has_done_section;
        if level == 1 && self.outline.title.is_none() && !heads_criteria {
            self.outline.title = Some(&prose.text);
            if zone.rank().is_none() || self.has_done_section {
                zone = around;
            }
        }
        let is_empty = next.is_none_or(|next| match next.kind {
            Kind::Heading(below, _) => below <= level,
            _ => matches!(next.kind, Kind::Rule | Kind::Close),
        });
        if zone.rank() >= Some(Rank::Proof) {
            self.outline.heading.get_or_insert(prose.source.clone());
        }
        if !is_empty {
            self.note_if_skipped(around, zone, prose);
        }
        self.scopes.open(Reach::Heading(level), zone);
        // Among criteria, a heading may be one itself. So may "Done when `x` passes".
        let is_criterion = around.rank().is_some() && topics.main().is_none();
        if is_criterion || (topics.has(Topic::Done) && is_empty && !prose.spans.is_empty()) {
            self.start(zone, Form::Paragraph, vec![Part::Text(prose)], 0);
            self.is_open = false;
            if !is_empty {
                self.introduce(0);
            }
        }
    }

    fn note_if_skipped(&mut self, around: Zone, below: Zone, heading: &Prose) {
        if around.rank() >= Some(Rank::Proof) && below.rank().is_none() {
            self.outline.skipped.push(heading.source.clone());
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
        let form = block
            .item
            .map_or(Form::Paragraph, |_| Form::Item(block.depth));
        let (zone, form) = match self.scopes.zone() {
            Zone::Outside if defines_done(&prose.text) => (Zone::criteria(Rank::Proof), form),
            Zone::Outside if let Some(step) = self.step(block, prose) => {
                (Zone::criteria(Rank::Incidental), step)
            }
            // A box is a promise wherever it stands among the criteria.
            Zone::Barred(Some(rank)) if block.item.is_some_and(|item| item.boxed) => {
                (Zone::criteria(rank), form)
            }
            zone => (zone, form),
        };
        if let Some(Form::Item(depth)) = self.open_entry().map(|entry| entry.form)
            && block.depth > depth
        {
            self.introduce(depth + 1);
        }
        let least_depth = if block.item.is_some() { block.depth } else { 0 };
        self.start(zone, form, vec![part], least_depth);
        let list_follows =
            next.is_some_and(|next| next.item.is_some() || matches!(next.kind, Kind::Row(_)));
        let text_follows = next.is_some_and(|next| matches!(next.kind, Kind::Text(_)));
        let is_lead_in =
            (list_follows && prose.points_forward()) || (text_follows && prose.is_bold());
        if self.is_open && form == Form::Paragraph && is_lead_in {
            self.introduce(0);
            self.is_open = false;
        }
    }

    /// The form of a text outside the criteria, if it may ask for a command.
    fn step(&self, block: &Block, prose: &Prose) -> Option<Form> {
        let is_run = prose.opens_with(RUN) || prose.has_check();
        let mut spans = prose.spans.iter();
        let has_suite = spans.any(|span| Command::read(&span.code).is_suite());
        let is_boxed = block.item.is_some_and(|item| item.boxed);
        (is_run || has_suite).then(|| Form::Step {
            is_asked: is_run || is_boxed || self.is_on_checking || says(&prose.text, DUTY),
        })
    }

    /// Whether this text belongs to the open entry.
    fn continues(&self, block: &Block, prose: &Prose) -> bool {
        let Some(entry) = self.open_entry() else {
            return false;
        };
        let is_nested = match (entry.form, block.item) {
            (Form::Item(depth), Some(item)) => block.depth > depth && !item.boxed,
            (Form::Item(depth), None) => block.depth >= depth,
            _ => false,
        };
        let first = entry.parts.first().and_then(|part| part.prose());
        let is_scenario = first.is_some_and(|first| first.opens_with("given"))
            && prose.opens_with("when then and");
        let last = entry.parts.last().and_then(|part| part.prose());
        let answers = last.is_some_and(|last| last.is_verdict() && last.ends_with_colon());
        let is_verdict = prose.is_verdict() && block.item.is_none_or(|item| !item.boxed);
        is_nested || is_scenario || is_verdict || (answers && block.item.is_none())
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
        let heads_a_section =
            block.depth == 1 && !has_value && !has_children && before == Zone::Outside;
        let reach = match block.item {
            Some(item) if item.numbered && heads_a_section => Reach::Numbered,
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
                if prose.spans.is_empty() && !prose.points_forward() {
                    self.scopes.reach_paragraph(block.depth);
                }
                return false;
            }
            None => {
                self.scopes
                    .reach_label(block.depth, belongs(prose, topic, next));
                Reach::Label(block.depth)
            }
        };
        let around = self.scopes.zone();
        let zone = around.under_label(&topics);
        if topic.is_none() || (zone == around && zone.rank().is_none()) {
            return false;
        }
        self.start_afresh();
        if zone.rank().is_none() && has_value {
            // "Note: …" is about its own line only, and hides no explicit check among the criteria.
            return around.rank().is_none() || !prose.has_check();
        }
        self.note_if_skipped(around, zone, prose);
        self.scopes.open(reach, zone);
        !has_value && prose.spans.is_empty()
    }

    fn code(&mut self, block: &Block, code: &'a Code) {
        let belongs = self.open_entry().is_some_and(|entry| {
            let last = entry.parts.last().and_then(|part| part.prose());
            let is_nested = matches!(entry.form, Form::Item(depth) if block.depth >= depth);
            block.item.is_none() && (is_nested || last.is_some_and(Prose::points_forward))
        });
        if belongs {
            return self.extend(Part::Code(code));
        }
        let (zone, form) = match self.scopes.zone() {
            Zone::Outside => {
                let is_asked = self.is_on_checking;
                (Zone::criteria(Rank::Incidental), Form::Step { is_asked })
            }
            zone => (zone, Form::Paragraph),
        };
        self.start(zone, form, vec![Part::Code(code)], IN_ANY_LIST);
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
    fn start(&mut self, zone: Zone, form: Form, parts: Vec<Part<'a>>, depth: usize) {
        self.is_open = false;
        let says_something =
            |part: &Part| part.prose().is_some_and(|prose| !prose.points_forward());
        if !form.is_step() && (depth > 0 || parts.iter().any(says_something)) {
            self.scopes.fill();
        }
        let Zone::Criteria { rank, by_hand } = zone else {
            return;
        };
        let has_ended = |&mut (_, least): &mut (usize, usize)| depth == 0 || depth < least;
        while self.introductions.pop_if(has_ended).is_some() {}
        let entries = &mut self.outline.entries;
        let mut innermost = self.tags.iter().rev().take(3);
        let in_task = matches!(self.tags.last(), Some(&("verify" | "automated" | "done")))
            && innermost.any(|&tag| tag == "task");
        if in_task && let Some(task) = self.task {
            return entries[task].parts.extend(parts);
        }
        if in_task {
            self.task = Some(entries.len());
        }
        self.is_open = !in_task;
        entries.push(Entry {
            parts,
            form: if in_task { Form::Task } else { form },
            rank,
            by_hand,
            introduced_by: self.introductions.last().map(|&(entry, _)| entry),
            introduces: false,
        });
    }
}

fn belongs(label: &Prose, topic: Option<Topic>, next: Option<&Block>) -> Belongs {
    let is_lead_in = label.bold == 0 && !label.label().is_some_and(|label| label.has_value);
    let boxes_follow = next.is_some_and(|next| next.item.is_some_and(|item| item.boxed));
    match topic {
        Some(Topic::Manual | Topic::Automated) => Belongs::Yes,
        None | Some(Topic::Testing) if boxes_follow || is_lead_in => Belongs::Yes,
        None | Some(Topic::Testing) => Belongs::Maybe,
        _ => Belongs::No,
    }
}
