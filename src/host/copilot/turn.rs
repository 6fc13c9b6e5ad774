//! What Copilot CLI's Stop event leaves out and its transcript tells: the work that is still
//! running, how many stops in a row have been blocked, and the agent's last words.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use memchr::memmem::Finder;

use super::transcript::{Record, result};
use crate::host::protocol::Stop;
use crate::host::transcript::json::{Json, fields};
use crate::host::transcript::{Completion, Line, Transcript, holds_any};
use crate::os::moment::Moment;

/// The host obeys this many blocks in a row, and drops the next without a word.
const MOST_BLOCKS: usize = 8;
/// The transcript is usually less than 150 ms behind, but can then lack the whole turn.
const LONGEST_LAG: Duration = Duration::from_secs(5);
/// Text that each line of interest holds.
const MARKS: [&str; 4] = [
    "agentStop",
    "with shellId",
    "\"subagent.",
    "\"session.resume\"",
];
/// The same, for the end of a command. Every command has one, so it matters only while some are running.
const END_MARKS: [&str; 2] = ["shellId", "with id: "];
/// This much of the end is parsed whole, for the last words.
const END: u64 = 64 * 1024;

fields!(HookInput {
    timestamp,
    stop_hook_active
});
fields!(Notice { shell = "shellId" });

#[derive(Default)]
struct Turn {
    shells: BTreeSet<String>,
    subagents: BTreeSet<String>,
    blocks: usize,
    last_words: Option<String>,
    last_stop: Option<Moment>,
}

/// Waits until the transcript has the record of the stop at `stopped_at`, then fills in `stop`.
pub fn complete(stop: &mut Stop, transcript: &Path, stopped_at: Moment) {
    let (mut turn, mut offset, began) = (Turn::default(), 0, Instant::now());
    let (marks, end_marks) = (MARKS.map(Finder::new), END_MARKS.map(Finder::new));
    loop {
        let read = Transcript::open(transcript).and_then(|mut file| {
            let length = file.length;
            file.lines(offset..length, |at, line| {
                if let Line::Whole(bytes) = line
                    && (length - at <= END + bytes.len() as u64
                        || holds_any(&marks, bytes)
                        || (!turn.shells.is_empty() && holds_any(&end_marks, bytes)))
                    && let Ok(record) = Json::new(bytes).parse()
                {
                    turn.add(&record);
                }
                ControlFlow::Continue(())
            })
        });
        // A new session's file may not be there yet.
        offset = read.unwrap_or(offset);
        if turn.last_stop == Some(stopped_at) || began.elapsed() > LONGEST_LAG {
            break;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    stop.tasks = Some(turn.shells.into_iter().collect());
    stop.last_words = turn.last_words;
    stop.has_subagents = !turn.subagents.is_empty();
    stop.is_unblockable = turn.blocks >= MOST_BLOCKS;
}

impl Turn {
    fn add(&mut self, record: &Record) {
        let (data, agent) = (&record.data, record.agent.text());
        match (record.kind.parse().unwrap_or(""), agent) {
            // Commands and subagents do not outlive the host.
            ("session.resume", _) => *self = Self::default(),
            ("assistant.message", None) => self.last_words = data.content.text(),
            ("subagent.started", Some(agent)) => _ = self.subagents.insert(agent),
            ("subagent.completed" | "subagent.failed", Some(agent)) => {
                self.subagents.remove(&agent);
            }
            ("hook.start", None) if data.hook.parse() == Some("agentStop") => {
                let input: HookInput = data.input.object();
                let follows_a_block = input.stop_hook_active.is_true();
                self.blocks = if follows_a_block { self.blocks + 1 } else { 0 };
                self.last_stop = input.timestamp.parse().map(Moment::from_millis);
            }
            ("system.notification", _) => {
                let shell = data.notice.object::<Notice>().shell.text();
                self.shells
                    .retain(|running| Some(running) != shell.as_ref());
            }
            ("tool.execution_complete", _) => match result(data) {
                (Completion::Background(shell), ..) => _ = self.shells.insert(shell),
                (_, _, Some(finished)) => _ = self.shells.remove(&finished),
                _ => {}
            },
            _ => {}
        }
    }
}
