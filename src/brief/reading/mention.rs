//! The commands in a sentence, each with the words before and after it.

use std::ops::Range;

use super::phrase::{Output, Wanted};
use crate::brief::command::{self, Shape};
use crate::brief::layout::prose::{Prose, Span};
use crate::brief::vocabulary::phrases::PREAMBLES;
use crate::brief::vocabulary::{fold, words};
use crate::text::{among, clip, tail};

/// How many bytes on each side of a command are read, which keeps the time linear.
pub const REACH: usize = 400;

/// A command where it stands in the brief.
#[derive(Clone, Default)]
pub struct Mention {
    pub code: String,
    pub source: Range<usize>,
    pub setting: Setting,
    /// The words before it in its sentence, or the comment above it.
    pub lead: String,
    /// The words after it, up to the next command.
    pub tail: String,
    /// A later sentence or comment such as "Expected: no output".
    pub expected: Option<String>,
    /// Whether a later sentence allows some failures: "Tests 6 to 8 may fail."
    pub is_excused: bool,
    pub alternatives: Vec<String>,
    /// Where an earlier `cd` line went.
    pub dir: Option<String>,
    pub set_up: SetUp,
}

/// What the earlier lines of a code block, which are not run, would have done for a command.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SetUp {
    #[default]
    None,
    /// They start a server or make files, which a suite seldom needs.
    Skipped,
    /// They go to a folder that is not the project's.
    Elsewhere,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Setting {
    #[default]
    Sentence,
    /// In brackets after another command: "`make ci` (which runs `make test`)".
    Aside,
    /// A line of a code block.
    Block,
    /// A place that is meant for a check, such as `<automated>`.
    Slot,
}

pub struct Sentence<'a> {
    pub prose: &'a Prose,
    /// Where it stands in the prose's text.
    pub within: Range<usize>,
    pub spans: &'a [Span],
}

/// Cuts at full stops and semicolons, but not inside code or brackets.
pub fn sentences(prose: &Prose) -> Vec<Sentence<'_>> {
    let text = &prose.text;
    let (mut found, mut start, mut spans, mut depth) = (Vec::new(), 0, &prose.spans[..], 0_usize);
    for (at, c) in text.char_indices() {
        let passed = spans.partition_point(|span| span.within.start <= at);
        let end = at + c.len_utf8();
        let is_code = spans[..passed]
            .last()
            .is_some_and(|span| at < span.within.end);
        let is_stop = ("。；".contains(c) || (".;!?".contains(c) && text[end..].starts_with(' ')))
            && !["e.g.", "i.e."]
                .iter()
                .any(|short| text[..end].ends_with(short));
        match c {
            '(' if !is_code => depth += 1,
            ')' if !is_code => depth = depth.saturating_sub(1),
            _ => {}
        }
        if end == text.len() || (is_stop && !is_code && depth == 0) {
            let (own, later) = spans.split_at(passed);
            let blanks = text[start..end].len() - text[start..end].trim_start().len();
            found.push(Sentence {
                prose,
                within: start + blanks..end,
                spans: own,
            });
            (start, spans) = (end, later);
        }
    }
    found
}

impl<'a> Sentence<'a> {
    pub fn text(&self) -> &'a str {
        &self.prose.text[self.within.clone()]
    }

    pub fn before(&self, span: &Span) -> &'a str {
        tail(
            &self.prose.text[self.within.start..span.within.start],
            REACH,
        )
    }

    pub fn from(&self, span: &Span) -> &'a str {
        &self.prose.text[span.within.start..self.within.end]
    }

    fn between(&self, start: usize, end: usize) -> &'a str {
        &self.prose.text[start..end]
    }

    pub fn mentions(&self) -> Vec<Mention> {
        let commands: Vec<&Span> = self.commands();
        let mut mentions = Vec::new();
        let (mut rest, mut lead_start) = (&commands[..], self.within.start);
        while let Some(first) = rest.first() {
            let lead = tail(self.between(lead_start, first.within.start), REACH);
            let (list, later) = rest.split_at(self.list_length(lead, rest));
            lead_start = list[list.len() - 1].within.end;
            let (asides, later) = later.split_at(self.aside_length(lead_start, later));
            let tail_end = later
                .first()
                .map_or(self.within.end, |next| next.within.start);
            let worded = Mention {
                lead: lead.to_owned(),
                tail: clip(self.between(lead_start, tail_end), REACH).to_owned(),
                ..Mention::default()
            };
            mentions.extend(self.listed(list, &worded));
            mentions.extend(asides.iter().map(|span| Mention {
                setting: Setting::Aside,
                ..at_span(span, &Mention::default())
            }));
            rest = later;
        }
        mentions
    }

    /// The spans that look like commands, less those that an earlier command is to print.
    fn commands(&self) -> Vec<&'a Span> {
        let mut printed = Vec::new();
        let is_command = |span: &&'a Span| {
            let wanted = Wanted::read(clip(self.between(span.within.end, self.within.end), REACH));
            let is_command = match Shape::of(&span.code) {
                _ if printed.contains(&span.code.as_str()) => false,
                Some(Shape::Name) => wanted.status.is_some() && wanted.is_whole(),
                shape => shape.is_some(),
            };
            if let (true, Some(Output::Texts(texts))) = (is_command, wanted.output) {
                printed = texts;
            }
            is_command
        };
        self.spans.iter().filter(is_command).collect()
    }

    /// How many of `commands` share their words, as in "`a`, `b` and `c` pass".
    fn list_length(&self, lead: &str, commands: &[&Span]) -> usize {
        let is_joined = |pair: &&[&Span]| {
            let joint = self.between(pair[0].within.end, pair[1].within.start);
            let mut parts = joint
                .split([' ', ',', '、', '，'])
                .filter(|part| !part.is_empty());
            parts.all(|part| among("and or then & && + / 和 与 と y e et und и", part))
        };
        match words(&fold(lead)).last() {
            Some(last)
                if among(PREAMBLES, last)
                    && self
                        .between(commands[0].within.end, self.within.end)
                        .starts_with(", `")
                    && words(lead).count() == 1 =>
            {
                1
            }
            _ => 1 + commands.windows(2).take_while(is_joined).count(),
        }
    }

    /// How many of `commands` stand inside a bracket that opens after `start`, or right after a dash.
    fn aside_length(&self, start: usize, commands: &[&Span]) -> usize {
        let (mut from, mut is_open) = (start, false);
        let is_inside = |span: &&&Span| {
            let gap = self.between(from, span.within.start);
            is_open = gap
                .rfind(['(', ')'])
                .map_or(is_open, |at| gap[at..].starts_with('('));
            from = span.within.end;
            is_open || among("— – → ->", gap.trim())
        };
        commands.iter().take_while(is_inside).count()
    }

    /// A mention for each command of a list, but one for commands that "or" joins.
    fn listed(&self, list: &[&Span], worded: &Mention) -> Vec<Mention> {
        let is_either =
            |a: &&Span, b: &&Span| self.between(a.within.end, b.within.start).contains("or");
        let mention = |either: &[&Span]| Mention {
            alternatives: either[1..]
                .iter()
                .map(|span| command::as_typed(&span.code))
                .collect(),
            ..at_span(either[0], worded)
        };
        list.chunk_by(is_either).map(mention).collect()
    }
}

fn at_span(span: &Span, worded: &Mention) -> Mention {
    Mention {
        code: command::as_typed(&span.code),
        source: span.source.clone(),
        ..worded.clone()
    }
}
