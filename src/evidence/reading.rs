//! Keeps a [`Ledger`] up to date with a session's transcripts, reading each byte once.

use std::io;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::time::Instant;

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::direct::Outcome;
use super::ledger::Thread;
use super::{FILE_CLOCK_LAG, Ledger, Terms};
use crate::moment::Moment;
use crate::transcript::{Cursor, Format, Line, Transcript};

/// The end of a transcript, which is always read in full.
const TAIL: u64 = 256 * 1024;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    pub ledger: Ledger,
    main: Place,
    sides: Vec<(PathBuf, Place)>,
    /// When the goal began. A subagent's older records are no part of it.
    began: Option<Moment>,
    /// Tokens are counted only under a cap, since that means parsing every response.
    counts_tokens: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Place {
    cursor: Cursor,
    thread: Thread,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    CaughtUp,
    /// The host is halfway through a record about a call.
    MidRecord,
    OutOfTime,
    /// It no longer holds what was read from it, so all evidence was dropped.
    Replaced,
    Unreadable(String),
}

impl Progress {
    /// Why the verdict cannot be `met`, if it cannot.
    pub fn obstacle(&self) -> Option<String> {
        Some(match self {
            Self::CaughtUp => return None,
            Self::MidRecord => "the transcript ends in a half-written record of a call".to_owned(),
            Self::OutOfTime => {
                "the hook ran out of time in the transcript, and will read on at the next stop"
                    .to_owned()
            }
            Self::Replaced => {
                "the transcript was replaced or cut short, so earlier evidence no longer counts"
                    .to_owned()
            }
            Self::Unreadable(cause) => format!("the transcript cannot be read: {cause}"),
        })
    }
}

impl Reading {
    /// For a goal that begins now, at `offset` of the transcript or else at its end.
    /// With no transcript in sight yet, records are told apart by their times instead.
    pub fn begin(
        transcript: Option<&Path>,
        offset: Option<u64>,
        cwd: &Path,
        counts_tokens: bool,
    ) -> Self {
        let now = Moment::now();
        let cursor = |path| {
            let mut transcript = Transcript::open(path)?;
            transcript.cursor_at(offset.unwrap_or(transcript.length))
        };
        let thread = Thread {
            dir: Some(cwd.to_owned()),
            not_before: transcript.is_none().then_some(now),
            ..Thread::default()
        };
        let cursor = transcript
            .and_then(|path| cursor(path).ok())
            .unwrap_or_default();
        Self {
            main: Place { cursor, thread },
            began: Some(now),
            counts_tokens,
            ..Self::default()
        }
    }

    pub fn has_side_transcripts(&self) -> bool {
        !self.sides.is_empty()
    }

    /// Stops at `deadline`, keeping its place.
    pub fn catch_up(
        &mut self,
        terms: &Terms,
        format: &dyn Format,
        path: &Path,
        deadline: Instant,
    ) -> Progress {
        let pass = Pass {
            terms,
            format,
            deadline,
            counts_tokens: self.counts_tokens,
        };
        let unreadable = |error: io::Error| Progress::Unreadable(error.to_string());
        let mut progress = pass
            .file(&mut self.ledger, &mut self.main, path)
            .unwrap_or_else(unreadable);
        // A subagent's transcript may name further subagents.
        let (mut read, mut named) = (0, usize::MAX);
        while named != self.ledger.subagents.len() && progress != Progress::OutOfTime {
            named = self.ledger.subagents.len();
            self.discover(format, path);
            for (path, place) in &mut self.sides[read..] {
                match pass.file(&mut self.ledger, place, path) {
                    Ok(side @ (Progress::OutOfTime | Progress::Replaced)) => progress = side,
                    Err(error) if error.kind() != io::ErrorKind::NotFound => {
                        progress = unreadable(error)
                    }
                    _ => {}
                }
            }
            read = self.sides.len();
        }
        progress
    }

    fn discover(&mut self, format: &dyn Format, main: &Path) {
        for path in format.side_transcripts(main, &self.ledger.subagents) {
            if self.sides.iter().all(|(known, _)| *known != path) {
                let thread = Thread {
                    number: self.sides.len() + 1,
                    not_before: self.began,
                    dir: self.main.thread.dir.clone(),
                    ..Thread::default()
                };
                self.sides.push((
                    path,
                    Place {
                        thread,
                        cursor: Cursor::default(),
                    },
                ));
            }
        }
    }

    /// Settles the calls that will get no result, and keeps only what may be stored.
    /// `running` holds the background tasks that the host still lists, if it lists them.
    pub fn close_turn(&mut self, terms: &Terms, running: Option<&[String]>, has_subagents: bool) {
        for at in (0..self.ledger.pending.len()).rev() {
            let call = &self.ledger.pending[at];
            let goes_on = match &call.task {
                Some(task) => running.is_none_or(|tasks| tasks.contains(task)),
                None => !call.is_main() && has_subagents,
            };
            if !goes_on {
                self.ledger.give_up_on(terms, at);
            }
        }
        self.ledger.claims.shrink();
    }
}

struct Pass<'a> {
    terms: &'a Terms<'a>,
    format: &'a dyn Format,
    deadline: Instant,
    counts_tokens: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    /// Only what outlasts a write: packets, claims, tokens and the host's goal.
    Skim,
    /// Every call as well.
    Calls,
    Everything,
}

impl Pass<'_> {
    fn file(&self, ledger: &mut Ledger, place: &mut Place, path: &Path) -> io::Result<Progress> {
        let mut transcript = Transcript::open(path)?;
        let length = transcript.length;
        if !transcript.continues(place.cursor)? {
            ledger.forget_evidence();
            place.cursor = transcript.cursor_at(length)?;
            return Ok(Progress::Replaced);
        }
        let from = place.cursor.offset;
        let is_from_before =
            |began: Moment| transcript.written < began.plus_millis(-FILE_CLOCK_LAG);
        if from == length || place.thread.not_before.is_some_and(is_from_before) {
            return Ok(Progress::CaughtUp);
        }
        let (offset, progress) = match length - from > 2 * TAIL {
            true => self.long_stretch(ledger, &mut place.thread, &mut transcript, from)?,
            false => self.stretch(
                ledger,
                &mut place.thread,
                &mut transcript,
                from..length,
                Depth::Everything,
            )?,
        };
        place.cursor = transcript.cursor_at(offset)?;
        Ok(progress)
    }

    /// The latest result wins, so the tail nearly always decides and the rest need only be
    /// skimmed. Where it turns out not to, the stretch is read again with every call.
    fn long_stretch(
        &self,
        ledger: &mut Ledger,
        thread: &mut Thread,
        transcript: &mut Transcript,
        from: u64,
    ) -> io::Result<(u64, Progress)> {
        let tail = transcript.next_line(transcript.length - TAIL)?..transcript.length;
        let (mut skimmed, mut skimmed_thread) = (ledger.clone(), thread.clone());
        let (reached, _) = self.stretch(
            &mut skimmed,
            &mut skimmed_thread,
            transcript,
            from..tail.start,
            Depth::Skim,
        )?;
        if reached == tail.start {
            skimmed.add_gap(&skimmed_thread, "other work");
            let gap = skimmed.facts.writes.last().map(|write| write.span.end);
            let read = self.stretch(
                &mut skimmed,
                &mut skimmed_thread,
                transcript,
                tail.clone(),
                Depth::Everything,
            )?;
            if gap.is_some_and(|gap| self.is_decided_after(&skimmed, gap)) {
                (*ledger, *thread) = (skimmed, skimmed_thread);
                return Ok(read);
            }
        }
        match self.stretch(ledger, thread, transcript, from..tail.start, Depth::Calls)? {
            (reached, _) if reached == tail.start => {
                self.stretch(ledger, thread, transcript, tail, Depth::Everything)
            }
            stopped => Ok(stopped),
        }
    }

    /// Whether no call before `gap` could change the verdict.
    fn is_decided_after(&self, ledger: &Ledger, gap: super::call::Tick) -> bool {
        let facts = &ledger.facts;
        let has_write = facts
            .writes
            .last()
            .is_some_and(|write| write.span.start > gap);
        let has_new_run = |index| {
            let result = facts.runs.get(&index).and_then(|runs| runs.result.as_ref());
            result.is_some_and(|run| run.span.start > gap && run.outcome != Outcome::InFailedLine)
        };
        let (has_new_packet, has_old_pass) = match &facts.packet {
            Some(packet) if packet.span.start > gap => (true, false),
            Some(packet) => (false, packet.seal.failed.count() < packet.seal.total),
            None => (false, false),
        };
        let checks_are_decided = has_new_packet
            || (0..self.terms.checks.len()).all(has_new_run)
            || (has_write && !has_old_pass);
        let stays_at_root = facts
            .packet
            .as_ref()
            .is_none_or(|packet| packet.root == self.terms.root);
        checks_are_decided && stays_at_root && (has_write || !self.terms.has_manual_criteria())
    }

    fn stretch(
        &self,
        ledger: &mut Ledger,
        thread: &mut Thread,
        transcript: &mut Transcript,
        range: Range<u64>,
        depth: Depth,
    ) -> io::Result<(u64, Progress)> {
        const BYTES_BETWEEN_LOOKS_AT_THE_CLOCK: u64 = 256 * 1024;
        let token_mark = self.counts_tokens.then(|| self.format.token_mark());
        let lasting = self
            .format
            .session_marks()
            .iter()
            .copied()
            .chain(token_mark);
        let lasting: Vec<_> = lasting.map(Finder::new).collect();
        let calls: Vec<_> = self.format.call_marks().iter().map(Finder::new).collect();
        let holds =
            |marks: &[Finder], line: &[u8]| marks.iter().any(|mark| mark.find(line).is_some());
        let (mut progress, mut looked_at) = (Progress::CaughtUp, range.start);
        let reached = transcript.lines(range, |offset, line| {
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
                Line::Unfinished(bytes) if holds(&calls, bytes) => progress = Progress::MidRecord,
                Line::Unfinished(_) => {}
                Line::Whole(bytes) => {
                    let wants_calls = depth == Depth::Calls || !ledger.pending.is_empty();
                    if depth != Depth::Everything
                        && !holds(&lasting, bytes)
                        && !(wants_calls && holds(&calls, bytes))
                    {
                        return ControlFlow::Continue(());
                    }
                    match self.format.read(&String::from_utf8_lossy(bytes)) {
                        Some(events) => events
                            .into_iter()
                            .for_each(|e| ledger.add(self.terms, thread, e)),
                        None if holds(&calls, bytes) => ledger.add_gap(thread, "a damaged record"),
                        None => {}
                    }
                }
            }
            ControlFlow::Continue(())
        })?;
        Ok((reached, progress))
    }
}
