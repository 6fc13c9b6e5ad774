//! What the criteria ask for: from an entry to the commands in it and what is expected of each.
//!
//! The [`explicit`] form is read as it stands. Any other command is a [`mention`], in a sentence,
//! in a code block ([`fence`]) or with no backticks ([`bare`]). [`decide`] makes a check of it only
//! where the table of [`phrase`]s leaves no doubt.

mod bare;
mod decide;
mod doubt;
pub mod explicit;
mod fence;
mod folder;
mod mention;
mod phrase;
mod subfolders;

use std::ops::Range;

pub use doubt::Doubt;
pub use fence::is_readable;
pub use subfolders::Subfolders;

use super::command::Command;
use super::criterion::code_span;
use super::layout::blocks::{Code, unescaped};
use super::layout::entry::{Entry, Form, Part};
use super::layout::prose::{Prose, opens_expectation};
use super::layout::table::unescape_pipes;
use super::lines::with_offsets;
use super::vocabulary::phrases::Caution;
use super::vocabulary::words;
use super::{Check, Expect};

use crate::text::{clip, tail};
use mention::{Mention, REACH, Sentence, Setting};
use phrase::{Output, Wanted, warns};

/// One command of the brief, read.
pub struct Decision {
    pub code: String,
    pub source: Range<usize>,
    pub checks: Result<Vec<Check>, Doubt>,
    pub ground: Ground,
    /// Whether it tests, lints or builds.
    pub is_suite: bool,
    /// For a line of a code block, the line with its comments, as a criterion's text.
    pub line: Option<String>,
}

/// How plainly the brief asks for a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    Named,
    /// "Expected: …" follows it.
    Expected,
    /// It follows `Check:`, so a doubt about it is an error.
    Explicit,
}

#[derive(Default)]
pub struct Reading {
    pub decisions: Vec<Decision>,
    /// Words after a command that ask for something more.
    pub further_demand: Option<Range<usize>>,
}

/// `introduction` is the line above the entry's list.
pub fn read(entry: &Entry, source: &str, introduction: &str) -> Reading {
    let mut reader = Reader {
        heading: tail(introduction, REACH).to_owned(),
        is_row: entry.form == Form::Row,
        is_heading: entry.introduces,
        ..Reader::default()
    };
    for part in &entry.parts {
        match *part {
            Part::Text(prose) | Part::Point(prose) => {
                reader.prose(prose, source, Setting::Sentence)
            }
            Part::Command(prose) => reader.prose(prose, source, Setting::Slot),
            Part::Code(code) => reader.code(code),
        }
    }
    reader.settle();
    reader.reading
}

/// A command under a key such as `test_command`.
pub fn alone(code: String, source: Range<usize>) -> Decision {
    let mention = Mention {
        code,
        source,
        setting: Setting::Slot,
        ..Mention::default()
    };
    decision(mention, "")
}

#[derive(Default)]
struct Reader {
    reading: Reading,
    /// The last line that leads into what follows it, as "From `api/`:" does.
    heading: String,
    is_row: bool,
    /// A heading such as "Run npm test:fast" only describes the command below it.
    is_heading: bool,
    /// The last commands found, which an "Expected: …" may still follow.
    open: Vec<Mention>,
    /// Whether the last words were a bare "Expected:", so that the next ones go on with it.
    awaits_outcome: bool,
}

impl Reader {
    fn prose(&mut self, prose: &Prose, source: &str, setting: Setting) {
        let bare = self.bare(prose, source, setting);
        if !bare.is_empty() && !self.awaits_outcome {
            self.settle();
            self.open = bare;
            return;
        }
        let sentences = mention::sentences(prose);
        let explicit: Vec<_> = sentences.iter().map(explicit_decision).collect();
        let last_explicit = explicit.iter().rposition(Option::is_some);
        for (index, (sentence, explicit)) in sentences.iter().zip(explicit).enumerate() {
            if Some(index) > last_explicit {
                self.sentence(sentence, setting);
                continue;
            }
            // The words before `Check:` say what it proves, and are never run.
            self.settle();
            let mut labels = sentence.mentions();
            labels.retain(|label| {
                explicit
                    .as_ref()
                    .is_none_or(|form| label.source.start < form.source.start)
            });
            let aside = |label| {
                decision(
                    Mention {
                        setting: Setting::Aside,
                        ..label
                    },
                    "",
                )
            };
            self.reading
                .decisions
                .extend(labels.into_iter().map(aside).chain(explicit));
        }
    }

    fn sentence(&mut self, sentence: &Sentence, setting: Setting) {
        let text = clip(sentence.text(), REACH);
        let mut mentions = sentence.mentions();
        // "Then run `x`" begins as an expectation does, and "Expected: `git 2.4`" holds no command.
        let is_output = |first: &Mention| {
            Wanted::read(&first.lead).is_stated() || first.lead.trim_end().ends_with(':')
        };
        let opens = opens_expectation(text) && mentions.first().is_none_or(is_output);
        if !self.open.is_empty() && (opens || (self.awaits_outcome && mentions.is_empty())) {
            self.expect(text);
            self.awaits_outcome = text.ends_with([':', '：']);
        } else if !mentions.is_empty() {
            self.settle();
            if let [only] = &mut mentions[..]
                && words(text).next().is_none()
            {
                only.setting = setting;
            }
            self.open = mentions;
        } else if text.ends_with([':', '：']) || folder::opening(text).is_some() {
            self.settle();
            self.heading = text.to_owned();
        } else if !self.open.is_empty() || !self.reading.decisions.is_empty() {
            let excuses = warns(text, &[Caution::Exception]) && warns(text, &[Caution::Failure]);
            for mention in &mut self.open {
                mention.is_excused |= excuses;
            }
            let is_demand = words(text).count() > 2;
            let place = is_demand.then(|| sentence.prose.source.clone());
            self.reading.further_demand = self.reading.further_demand.take().or(place);
        }
    }

    /// The commands of a text with no backticks, one on each line.
    fn bare(&self, prose: &Prose, source: &str, setting: Setting) -> Vec<Mention> {
        if !prose.spans.is_empty() || self.is_heading {
            return Vec::new();
        }
        let (raw, offset) = (&source[prose.source.clone()], prose.source.start);
        let mention = |(at, line): (usize, &str)| {
            let mut mention = bare::mention(&unescaped(line), offset + at, setting)?;
            if line.contains('&') {
                mention.source = offset + at..offset + at + line.trim_end().len();
            }
            if self.is_row {
                mention.code = unescape_pipes(&mention.code);
            }
            Some(mention)
        };
        with_offsets(raw).filter_map(mention).collect()
    }

    fn code(&mut self, code: &Code) {
        if self.awaits_outcome && !fence::has_prompts(code) {
            let lines: Vec<&str> = code
                .lines
                .iter()
                .take(8)
                .map(|line| line.text.trim())
                .collect();
            match lines[..] {
                [only] => self.expect(&code_span(only)),
                _ => self.expect(&format!("the lines {}", lines.join(" "))),
            }
            self.awaits_outcome = false;
        } else {
            self.settle();
            self.open = fence::mentions(code);
        }
    }

    /// Gives `text` to the open commands. Of several in a code block, only the last prints a literal.
    fn expect(&mut self, text: &str) {
        let last = self.open.len().saturating_sub(1);
        let first = if text.contains(['`', '"']) { last } else { 0 };
        for mention in &mut self.open[first..] {
            match &mut mention.expected {
                Some(start) if self.awaits_outcome => start.extend([" ", clip(text, REACH)]),
                Some(_) => {}
                None => mention.expected = Some(text.to_owned()),
            }
        }
    }

    fn settle(&mut self) {
        self.awaits_outcome = false;
        for mention in self.open.drain(..) {
            let tail = mention.tail.clone();
            let decision = decision(mention, &self.heading);
            if decision
                .checks
                .as_ref()
                .is_ok_and(|checks| asks_for_more(&tail, checks))
            {
                self.reading
                    .further_demand
                    .get_or_insert(decision.source.clone());
            }
            self.reading.decisions.push(decision);
        }
    }
}

/// "Passes with coverage ≥ 80%", "passes and the page looks right", "fails and prints `bad row`".
fn asks_for_more(tail: &str, checks: &[Check]) -> bool {
    let Wanted { output, rest, .. } = Wanted::read(tail);
    let checks_output = checks
        .iter()
        .any(|check| matches!(check.expect, Expect::Output { .. }));
    let is_output_unchecked = matches!(output, Some(Output::Texts(_))) && !checks_output;
    is_output_unchecked
        || rest.contains('%')
        || (rest.starts_with(" and ") && words(rest).count() > 3)
}

fn explicit_decision(sentence: &Sentence) -> Option<Decision> {
    let mut labelled = sentence
        .spans
        .iter()
        .filter(|span| explicit::is_labelled(sentence.before(span)));
    labelled.find_map(|span| {
        Some(Decision {
            checks: explicit::read(sentence.from(span))?.map(|check| vec![check]),
            code: span.code.clone(),
            source: span.source.clone(),
            ground: Ground::Explicit,
            is_suite: false,
            line: None,
        })
    })
}

fn decision(mention: Mention, heading: &str) -> Decision {
    let command = Command::read(&mention.code);
    let wanted = Wanted::read(&mention.tail);
    // "Check: `./x` passes" is meant as the explicit form, so it is not left manual either.
    let is_meant_explicitly = explicit::is_labelled(&mention.lead)
        && mention.setting == Setting::Sentence
        && wanted.status.is_some()
        && words(wanted.rest).next().is_none();
    let ground = match mention.expected {
        _ if is_meant_explicitly => Ground::Explicit,
        Some(_) => Ground::Expected,
        None => Ground::Named,
    };
    Decision {
        checks: decide::checks(&mention, &command, heading),
        ground,
        is_suite: command.is_suite(),
        line: (mention.setting == Setting::Block).then(|| as_criterion(&mention)),
        code: mention.code,
        source: mention.source,
    }
}

/// "Types: `mypy .` (Expected: no errors)".
fn as_criterion(mention: &Mention) -> String {
    let purpose = mention.lead.trim_end_matches([':', ' ']);
    let purpose = (!purpose.is_empty()).then(|| format!("{purpose}: "));
    let remark = mention.expected.as_deref().unwrap_or(&mention.tail).trim();
    let remark = (!remark.is_empty()).then(|| format!(" ({remark})"));
    let code = code_span(&mention.code);
    format!(
        "{}{code}{}",
        purpose.unwrap_or_default(),
        remark.unwrap_or_default()
    )
}
