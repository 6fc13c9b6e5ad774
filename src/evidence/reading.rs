//! Keeps a [`Ledger`] up to date with a session's transcripts.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::ledger::Thread;
use super::scan::Scan;
use super::{Ledger, Terms};
use crate::host::transcript::{Action, Cursor, Ended, Event, Format, Timed, Transcript};
use crate::os::moment::Moment;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    pub ledger: Ledger,
    main: Place,
    sides: Vec<(PathBuf, Place)>,
    /// When the goal began, unless a saved transcript is judged alone. A subagent's older records are no part of it.
    began: Option<Moment>,
    /// Tokens are counted only under a cap, since that means parsing every response.
    counts_tokens: bool,
    /// When it is all read a second time: the last stop that had acted on it.
    #[serde(default)]
    acted_until: Option<Moment>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Place {
    pub cursor: Cursor,
    pub thread: Thread,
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

    /// For a goal whose reading has been lost. The transcript is read again from its start.
    pub fn again(began: Moment, judged: Option<Moment>, counts_tokens: bool) -> Self {
        let mut reading = Self {
            began: Some(began),
            counts_tokens,
            acted_until: judged,
            ..Self::default()
        };
        reading.main.thread.not_before = Some(began);
        reading
    }

    /// How far the main transcript has been read.
    pub fn offset(&self) -> u64 {
        self.main.cursor.offset
    }

    /// Stops at `deadline`, keeping its place.
    pub fn catch_up(
        &mut self,
        terms: &Terms,
        format: &dyn Format,
        path: &Path,
        deadline: Instant,
    ) -> Progress {
        self.discover(format, path);
        let mut named = self.ledger.subagents.len();
        let scan = Scan::new(terms, format, deadline, self.counts_tokens);
        let unreadable = |error: io::Error| Progress::Unreadable(error.to_string());
        let mut progress = scan
            .file(&mut self.ledger, &mut self.main, path)
            .unwrap_or_else(unreadable);
        // A subagent's transcript may name further subagents.
        let mut read = 0;
        while progress != Progress::OutOfTime {
            if std::mem::replace(&mut named, self.ledger.subagents.len()) != named {
                self.discover(format, path);
            }
            if read == self.sides.len() {
                break;
            }
            for (path, place) in &mut self.sides[read..] {
                match scan.file(&mut self.ledger, place, path) {
                    Ok(side @ (Progress::OutOfTime | Progress::Replaced)) => progress = side,
                    Err(error) if error.kind() != io::ErrorKind::NotFound => {
                        progress = unreadable(error)
                    }
                    _ => {}
                }
            }
            read = self.sides.len();
        }
        self.ledger.settle_unrecorded(terms);
        let claims = &mut self.ledger.claims;
        claims.gives_up &= self
            .acted_until
            .is_none_or(|acted| claims.latest_at.0 > acted);
        if !terms.is_live && self.sides.is_empty() {
            self.ledger.distrust_subagents();
        }
        progress
    }

    /// Adds a shell call that no transcript holds, since goalify has run it or been told of it.
    pub fn add_call(&mut self, terms: &Terms, action: Action, began: Moment, ended: Ended) {
        let (id, backdated) = (ended.id.clone(), false);
        let started = Event::Started {
            id,
            action,
            backdated,
        };
        for (at, event) in [(began, started), (Moment::now(), Event::Ended(ended))] {
            let timed = Timed {
                at: Some(at),
                event,
            };
            self.ledger.add(terms, &mut self.main.thread, timed);
        }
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

    /// Settles the calls that will get no result.
    /// `running` holds the background tasks that the host still lists, if it lists them.
    pub fn close_turn(&mut self, terms: &Terms, running: Option<&[String]>, has_subagents: bool) {
        for at in (0..self.ledger.pending.len()).rev() {
            let call = &self.ledger.pending[at];
            let goes_on = match &call.task {
                Some(task) => running.is_none_or(|tasks| tasks.contains(task)),
                None => !call.is_main() && has_subagents,
            };
            if !goes_on && !call.is_given_up {
                self.ledger.give_up_on(terms, at);
            }
        }
        self.ledger.settle_unrecorded(terms);
    }
}
