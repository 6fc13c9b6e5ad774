//! What the criteria ask for: from an entry to the commands in it and what is expected of each.
//!
//! An entry becomes [`tokens`], [`candidates`] finds the code among them, and
//! [`decide`] weighs each piece against its [`context`] and its [`verdict`], which [`polarity`] must confirm.
//! A code block goes through [`fence`] first, and the [`explicit`] form needs no weighing.

mod bare;
mod candidates;
mod context;
pub mod decide;
pub mod doubt;
mod expectation;
pub mod explicit;
mod fence;
mod folder;
mod introduction;
mod polarity;
mod syntax;
mod tokens;
mod verdict;

pub use fence::is_readable;
pub use introduction::Introduction;

use super::command::{Command, Role};
use super::layout::blocks::Code;
use super::layout::entry::{Entry, Form, Part};
use super::layout::prose::Prose;
use super::layout::table::unescape_pipes;
use super::lines::with_offsets;
use super::vocabulary::wordings::Cue;
use decide::{Decision, Ground, Plain};
use doubt::Doubt;
use tokens::{Kind, REACH, Token};

/// An entry, read.
#[derive(Default)]
pub struct Reading<'a> {
    /// For the code among its words.
    pub decisions: Vec<Decision>,
    /// The lines of its code blocks.
    pub lines: Vec<Line>,
    /// Whether sentences that are about no command follow the last one.
    pub says_more: bool,
    /// What it says of the list below it.
    pub introduction: Introduction<'a>,
}

/// A command in a code block with its comments, or a comment that asks for something by hand.
pub struct Line {
    pub text: String,
    pub start: usize,
    pub decision: Option<Decision>,
}

pub fn read<'a>(
    entry: &Entry<'a>,
    source: &'a str,
    introduction: &Introduction<'a>,
) -> Reading<'a> {
    let tokens = tokens_of(entry, source);
    let mut reading = Reading {
        introduction: introduction.clone(),
        ..Reading::default()
    };
    let mut read_to = 0;
    for candidate in candidates::find(&tokens) {
        let at = candidate.at;
        let skipped = &tokens[read_to.min(at)..at];
        let mut lines = skipped.split_inclusive(|token| token.kind == Kind::Break);
        if let Some(lead_in) = lines.rfind(|line| is_lead_in(line)) {
            reading.introduction = reading.introduction.then(lead_in);
        }
        read_to = candidate.tail.end;
        let (topic, tail) = (&tokens[candidate.topic], &tokens[candidate.tail]);
        match (tokens[at].kind, candidate.explicit) {
            (Kind::Code(site), Some(form)) => {
                reading.disown_label(&tokens[..at], tokens[at].text);
                reading.decisions.push(decide::explicit(
                    tokens[at].text,
                    site.start..site.end,
                    &form,
                ));
            }
            (Kind::Code(site), None) => {
                let code = tokens[at].text;
                reading.decisions.extend(decide::plain(Plain {
                    code: if site.is_bare {
                        unescape(code, entry.form)
                    } else {
                        code.to_owned()
                    },
                    source: site.start..site.end,
                    // With words after it, it may be their subject, even in such a place.
                    is_for_commands: site.is_for_commands
                        && (site.is_bare || tail.first().is_none_or(Token::ends_sentence)),
                    alternatives: &candidate.alternatives,
                    dir: None,
                    topic,
                    tail,
                    introduction: &reading.introduction,
                }));
            }
            (Kind::Block(part), _) => {
                if let Part::Code(code) = entry.parts[part] {
                    reading.code_block(code, topic, tail);
                }
            }
            _ => {}
        }
    }
    let rest = tokens[read_to..]
        .iter()
        .filter(|token| token.kind == Kind::Word);
    reading.says_more = entry.form != Form::Task && rest.count() > 1;
    if entry.introduces {
        reading.introduction = introduction.then(&tokens);
    }
    reading
}

/// Whether a line ends with a colon.
fn is_lead_in(line: &[Token]) -> bool {
    matches!(line, [.., colon, end] if colon.kind == Kind::Colon && end.kind == Kind::Break)
}

impl<'a> Reading<'a> {
    /// The words before an explicit `Check:` are never run.
    fn disown_label(&mut self, before: &[Token], code: &str) {
        let label = before
            .iter()
            .rev()
            .take(256)
            .take_while(|token| token.kind != Kind::Break);
        let starts = label.filter_map(|token| match token.kind {
            Kind::Code(site) => Some(site.start),
            _ => None,
        });
        let Some(start) = starts.last() else { return };
        let is_in_label = |decision: &&Decision| {
            decision.source.start >= start && decision.ground() != Some(Ground::Explicit)
        };
        let count = self.decisions.iter().rev().take_while(is_in_label).count();
        for mut decision in self.decisions.split_off(self.decisions.len() - count) {
            if decision.code != code && decision.outcome.is_ok() {
                decision.outcome = Err(Doubt::InLabel);
                self.decisions.push(decision);
            }
        }
    }

    fn code_block(&mut self, code: &'a Code, topic: &[Token<'a>], tail: &[Token<'a>]) {
        let fence = fence::read(code);
        let introduction = self.introduction.then(topic);
        let closing = fence.verdict.map_or_else(|| tail.to_vec(), tokens::of_text);
        let last = fence.steps.len().saturating_sub(1);
        let meant = step_meant(&closing, last);
        for (index, step) in fence.steps.iter().enumerate() {
            let shown = step.output.join("\n");
            let tail = match step.verdict {
                _ if !shown.is_empty() => shown_output(&shown, &step.code).to_vec(),
                Some(comment) => [
                    &[Token::new(Kind::Cue(Cue::Expected), "")],
                    &tokens::of_text(comment)[..],
                ]
                .concat(),
                None if meant.is_some_and(|meant| meant != index) => Vec::new(),
                None => closing.iter().take(REACH).copied().collect(),
            };
            let own_topic = step.purpose.map(tokens::of_text);
            let mut decision = decide::plain(Plain {
                code: step.code.clone(),
                source: step.source.clone(),
                is_for_commands: true,
                alternatives: &[],
                dir: step.dir.as_deref(),
                topic: own_topic
                    .as_deref()
                    .unwrap_or(if last == 0 { topic } else { &[] }),
                tail: &tail,
                introduction: &introduction,
            });
            if let Some(decision) = decision.as_mut().filter(|_| step.is_doubtful) {
                decision.outcome = Err(Doubt::Unknown);
            }
            self.lines.push(Line {
                text: step.wording(fence.verdict),
                start: step.source.start,
                decision,
            });
        }
        self.lines.extend(fence.by_hand.iter().map(|line| Line {
            text: fence::comment_text(&line.text).to_owned(),
            start: line.source.start,
            decision: None,
        }));
    }
}

/// The one command of a block that a closing verdict is about, if it is not about them all.
fn step_meant(verdict: &[Token], last: usize) -> Option<usize> {
    let ordinals = [("first", 0), ("second", 1), ("third", 2), ("last", last)];
    let named = ordinals
        .into_iter()
        .find(|(word, _)| verdict.iter().take(4).any(|token| token.says(word)));
    let has_literal = verdict
        .iter()
        .any(|token| matches!(token.kind, Kind::Code(_) | Kind::Quote));
    named
        .map(|(_, index)| index)
        .or(has_literal.then_some(last))
}

/// Output that is shown in full. That of a suite is a sample, since it has timings and counts.
fn shown_output<'a>(output: &'a str, code: &str) -> [Token<'a>; 2] {
    let shown = match Command::read(code).role {
        Role::Suite => Token::new(Kind::Word, ""),
        _ => Token::new(Kind::Quote, output),
    };
    [Token::new(Kind::Cue(Cue::Prints), ""), shown]
}

fn tokens_of<'a>(entry: &Entry<'a>, source: &'a str) -> Vec<Token<'a>> {
    let mut all: Vec<Token> = Vec::new();
    for (index, part) in entry.parts.iter().enumerate() {
        match *part {
            Part::Text(prose) | Part::Point(prose) => all.extend(words(prose, source, false)),
            Part::Command(prose) => all.extend(words(prose, source, true)),
            Part::Code(code) if announces_output(&all) && !fence::has_prompts(code) => {
                all.push(match &code.lines[..] {
                    [line] => Token::new(Kind::Quote, line.text.trim()),
                    _ => Token::new(Kind::Word, ""),
                });
                // The output ends the sentence that announces it.
                all.remove(all.len() - 2);
            }
            Part::Code(_) => all.push(Token::new(Kind::Block(index), "")),
        }
        all.push(Token::BREAK);
    }
    all
}

/// Whether the tokens end as "Expected output:" does.
fn announces_output(tokens: &[Token]) -> bool {
    let mut words = tokens.iter().rev().skip(1).take(8);
    let last = words.find(|token| !token.is_slight());
    last.is_some_and(|last| {
        matches!(
            last.cue(),
            Some(Cue::Prints | Cue::Returns | Cue::Holds | Cue::Expected)
        ) && !last.says("then")
    })
}

fn words<'a>(prose: &'a Prose, source: &'a str, is_for_commands: bool) -> Vec<Token<'a>> {
    let (raw, offset) = (&source[prose.source.clone()], prose.source.start);
    if prose.spans.is_empty() && !raw.contains('\n') {
        if let Some(tokens) = bare::tokens(raw, offset, is_for_commands) {
            return tokens;
        }
    } else if prose.spans.is_empty()
        && !raw.contains("\\\n")
        && (is_for_commands || raw.lines().all(bare::is_command_alone))
    {
        let line = |(at, line)| {
            let tokens =
                bare::tokens(line, offset + at, true).unwrap_or_else(|| tokens::of_text(line));
            tokens.into_iter().chain([Token::BREAK])
        };
        return with_offsets(raw).flat_map(line).collect();
    }
    let is_run_line = prose.label().is_some_and(|label| {
        label.name.eq_ignore_ascii_case("run") || label.name.eq_ignore_ascii_case("command")
    });
    let mut tokens = tokens::of_prose(prose, is_for_commands);
    if is_run_line
        && let [_label, _colon, first, ..] = &mut tokens[..]
        && let Kind::Code(site) = &mut first.kind
    {
        site.is_for_commands = true;
    }
    tokens
}

/// A command with no backticks, as a shell should get it.
fn unescape(code: &str, form: Form) -> String {
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&amp;", "&"),
    ];
    let code = entities
        .iter()
        .fold(code.to_owned(), |code, (entity, text)| {
            code.replace(entity, text)
        });
    if form == Form::Row {
        unescape_pipes(&code)
    } else {
        code
    }
}
