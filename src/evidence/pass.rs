//! One pass over what is new in one transcript file.

use std::io;
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::time::Instant;

use memchr::memmem::Finder;

use super::call::Tick;
use super::direct::Outcome;
use super::facts::Runs;
use super::reading::Place;
use super::{FILE_CLOCK_LAG, Ledger, Progress, Terms, Thread};
use crate::brief::Check;
use crate::moment::Moment;
use crate::project::Repository;
use crate::transcript::json::Json;
use crate::transcript::{Format, Line, Transcript};

/// The end of a transcript, which is always read in full.
const TAIL: u64 = 256 * 1024;
/// With more checks than this, searching for each costs as much as parsing every call.
const MOST_CHECK_MARKS: usize = 12;

pub struct Pass<'a> {
    pub terms: &'a Terms<'a>,
    pub format: &'a dyn Format,
    pub deadline: Instant,
    pub counts_tokens: bool,
    /// Whether subagents have transcripts of their own, whose calls interleave with these.
    pub has_sides: bool,
    /// Whether the verdict will have the project's files to look at.
    pub is_live: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    /// Only what outlasts a write: packets, claims, tokens and the host's goal.
    Skim,
    /// The runs of checks as well.
    Checks,
    /// Every call.
    Calls,
    Everything,
}

impl Pass<'_> {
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
    /// skimmed. Where it turns out not to, the stretch is read again, more deeply.
    fn long_stretch(
        &self,
        ledger: &mut Ledger,
        thread: &mut Thread,
        transcript: &mut Transcript,
        from: u64,
    ) -> io::Result<(u64, Progress)> {
        let tail = transcript.next_line(transcript.length - TAIL)?..transcript.length;
        let body = from..tail.start;
        // Beside subagents only a new packet decides, and a skim finds that.
        let checks_may_decide = self.terms.checks.len() <= MOST_CHECK_MARKS && !self.has_sides;
        // Only the edits show which worktree the work is in, and a subagent's tail decides nothing.
        let has_worktrees =
            Repository::around(self.terms.root).is_some_and(|git| git.has_worktrees());
        let depths = match (has_worktrees || thread.number > 0, checks_may_decide) {
            (true, _) => &[][..],
            (false, false) => &[Depth::Skim],
            (false, true) => &[Depth::Skim, Depth::Checks],
        };
        for &depth in depths {
            let (mut trial, mut its_thread) = (ledger.clone(), thread.clone());
            let (reached, _) =
                self.stretch(&mut trial, &mut its_thread, transcript, body.clone(), depth)?;
            if reached != body.end {
                break;
            }
            let gap = trial.add_gap(&its_thread, "other work");
            let read = self.stretch(
                &mut trial,
                &mut its_thread,
                transcript,
                tail.clone(),
                Depth::Everything,
            )?;
            if self.is_decided(&trial, gap, depth) {
                (*ledger, *thread) = (trial, its_thread);
                return Ok(read);
            }
        }
        match self.stretch(ledger, thread, transcript, body, Depth::Calls)? {
            (reached, _) if reached == tail.start => {
                self.stretch(ledger, thread, transcript, tail, Depth::Everything)
            }
            stopped => Ok(stopped),
        }
    }

    /// Whether no call that was passed over before `gap` could change the verdict.
    fn is_decided(&self, ledger: &Ledger, gap: Tick, depth: Depth) -> bool {
        let facts = &ledger.facts;
        let has_write = facts
            .writes
            .last()
            .is_some_and(|write| write.span.start > gap);
        let is_new = |runs: &Runs| {
            let result = runs.result.as_ref();
            result.is_some_and(|run| run.span.start > gap && run.outcome != Outcome::InFailedLine)
        };
        let is_old_pass = |runs: &Runs| {
            let result = runs.result.as_ref();
            result.is_some_and(|run| run.span.start < gap && run.outcome == Outcome::Passed)
        };
        let packet = facts.packet.as_ref();
        let has_new_packet = packet.is_some_and(|packet| packet.span.start > gap);
        let has_old_passing_packet =
            packet.is_some_and(|packet| packet.seal.failed.count() < packet.seal.total);
        // What was passed over is a write that would make a direct pass stale or, in a
        // skim, a run that would outweigh a packet.
        let checks_are_decided = match depth {
            _ if has_new_packet => true,
            // Their passes have not been read yet, and what was passed over could undo them.
            _ if self.has_sides || !ledger.subagents.is_empty() => false,
            // With no fingerprint to match, an old packet is as fresh as a direct run.
            _ if !self.is_live && has_old_passing_packet && !has_write => false,
            Depth::Checks => has_write || !facts.runs.values().any(is_old_pass),
            _ if has_write && !has_old_passing_packet => true,
            _ => {
                (0..self.terms.checks.len()).all(|index| facts.runs.get(&index).is_some_and(is_new))
            }
        };
        let claims_are_decided =
            has_write || ledger.claims.cited.iter().all(|(_, runs)| is_new(runs));
        // With no tree, only the calls show that a cited file was written.
        let needs_every_write = !self.is_live && !ledger.claims.done.is_empty();
        checks_are_decided
            && !needs_every_write
            && claims_are_decided
            && packet.is_none_or(|packet| packet.root == self.terms.root)
    }

    /// Text that a line must hold to be read at this depth, when no result is awaited.
    fn marks(&self, depth: Depth) -> Vec<Finder<'_>> {
        let mut marks = self.format.session_marks().to_vec();
        marks.extend(self.counts_tokens.then(|| self.format.token_mark()));
        if depth == Depth::Checks {
            // A check's longest plain word is spelled the same in JSON, however the check is wrapped.
            let commands = self.terms.checks.iter().flat_map(Check::commands);
            let words = commands.map(|command| {
                command.split(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c))
            });
            marks.extend(words.filter_map(|words| words.max_by_key(|word| word.len())));
        }
        marks.into_iter().map(Finder::new).collect()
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
        let lasting = self.marks(depth);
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
                    match self.format.read(&Json::new(bytes)) {
                        Some(events) => events
                            .into_iter()
                            .for_each(|e| ledger.add(self.terms, thread, e)),
                        None if holds(&calls, bytes) => {
                            _ = ledger.add_gap(thread, "a damaged record")
                        }
                        None => {}
                    }
                }
            }
            ControlFlow::Continue(())
        })?;
        Ok((reached, progress))
    }
}
