//! Reads what is new in one transcript file.
//!
//! Most of a long transcript is the output of calls that cannot bear on the verdict, so a line is
//! parsed only if it holds a mark, such as the word `goalify`.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use memchr::memmem::Finder;

use super::reading::Place;
use super::{FILE_CLOCK_LAG, Ledger, Progress, Terms};
use crate::brief::Check;
use crate::host::transcript::json::Json;
use crate::host::transcript::{Event, Format, Line, Transcript, holds_any};
use crate::os::moment::Moment;

/// The end of a transcript is parsed whole, for the agent's closing words.
const END: u64 = 256 * 1024;
const BYTES_BETWEEN_LOOKS_AT_THE_CLOCK: u64 = 256 * 1024;
/// With more checks than this, searching for each costs as much as parsing every call.
const MOST_CHECK_MARKS: usize = 12;

pub struct Scan<'a> {
    terms: &'a Terms<'a>,
    format: &'a dyn Format,
    deadline: Instant,
    /// A line with one of these is always parsed.
    marks: Vec<Finder<'a>>,
    /// One with these is about a call, and is parsed while any call can matter.
    call_marks: Vec<Finder<'a>>,
    needs_every_call: bool,
    /// Under a cap on tokens, a line with this is parsed for its count.
    token_mark: Option<Finder<'a>>,
}

impl<'a> Scan<'a> {
    pub fn new(
        terms: &'a Terms,
        format: &'a dyn Format,
        deadline: Instant,
        counts_tokens: bool,
    ) -> Self {
        // As far as JSON leaves a command as it is.
        let start = |command: &'a str| {
            command
                .split(|c: char| !c.is_ascii() || c.is_control() || "\"\\<>&'".contains(c))
                .next()
        };
        let commands: Vec<_> = terms
            .checks
            .iter()
            .flat_map(Check::commands)
            .filter_map(start)
            .collect();
        // A direct run is fresh only if no later call might write, and a claim can cite any run.
        let needs_every_call =
            !terms.is_live || terms.has_manual_criteria() || commands.len() > MOST_CHECK_MARKS;
        let marks = format.session_marks().iter().copied();
        let marks = marks.chain(commands.into_iter().filter(|_| !needs_every_call));
        Self {
            terms,
            format,
            deadline,
            marks: marks.map(Finder::new).collect(),
            call_marks: format.call_marks().iter().map(Finder::new).collect(),
            needs_every_call,
            token_mark: counts_tokens.then(|| Finder::new(format.token_mark())),
        }
    }

    pub fn file(
        &self,
        ledger: &mut Ledger,
        place: &mut Place,
        path: &Path,
    ) -> io::Result<Progress> {
        let mut transcript = Transcript::open(path)?;
        let length = transcript.length;
        if !transcript.continues(place.cursor)? {
            ledger.forget_evidence();
            place.cursor = transcript.cursor_at(length)?;
            return Ok(Progress::Replaced);
        }
        let (from, thread) = (place.cursor.offset, &mut place.thread);
        let is_from_before =
            |began: Moment| transcript.written < began.plus_millis(-FILE_CLOCK_LAG);
        if from == length || thread.not_before.is_some_and(is_from_before) {
            return Ok(Progress::CaughtUp);
        }
        let (mut progress, mut looked_at) = (Progress::CaughtUp, from);
        let reached = transcript.lines(from..length, |offset, line| {
            if offset - looked_at > BYTES_BETWEEN_LOOKS_AT_THE_CLOCK {
                looked_at = offset;
                if Instant::now() >= self.deadline {
                    progress = Progress::OutOfTime;
                    return ControlFlow::Break(());
                }
            }
            match line {
                Line::TooLong => {
                    ledger.forget_evidence();
                    ledger.add_gap(thread, "a record over the limit of 64 MB");
                }
                Line::Unfinished(bytes) if holds_any(&self.call_marks, bytes) => {
                    progress = Progress::MidRecord
                }
                Line::Unfinished(_) => {}
                Line::Whole(bytes) => {
                    let wants_calls = self.needs_every_call || ledger.needs_the_next_call();
                    let is_wanted = length - offset <= END + bytes.len() as u64
                        || (wants_calls && holds_any(&self.call_marks, bytes))
                        || holds_any(&self.marks, bytes);
                    let has_tokens = || holds_any(self.token_mark.as_slice(), bytes);
                    match (is_wanted || has_tokens()).then(|| self.format.read(&Json::new(bytes))) {
                        Some(Some(events)) => events
                            .into_iter()
                            .filter(|timed| {
                                is_wanted || matches!(timed.event, Event::Tokens { .. })
                            })
                            .for_each(|event| ledger.add(self.terms, thread, event)),
                        Some(None) if holds_any(&self.call_marks, bytes) => {
                            ledger.add_gap(thread, "a damaged record")
                        }
                        _ => {}
                    }
                }
            }
            ControlFlow::Continue(())
        })?;
        place.cursor = transcript.cursor_at(reached)?;
        Ok(progress)
    }
}
