//! What `goalify verify` prints.

use std::fmt::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::{Failures, LOGS_PREFIX, Miss, SealLine};
use crate::brief::{Check, Criterion, Expect};
use crate::seal::{Sentinel, checks_digest, distinct_checks};
use crate::text::{clip, count, one_line, printable, shorten_list};
use crate::tree::{Fingerprint, Tree};

/// Bytes for the lists of checks and of manual criteria, and for failing output.
/// With the closing lines the packet stays under 8,000 characters, which every host passes on whole.
const ROOM_FOR_CHECKS: usize = 2400;
const ROOM_FOR_MANUAL: usize = 700;
const ROOM_FOR_OUTPUT: usize = 3000;
const MOST_OUTPUTS: usize = 4;
const QUOTE: &str = "     | ";

pub struct CheckResult {
    pub number: usize,
    /// With the command that ran, which may be one of the alternatives.
    pub check: Check,
    pub miss: Option<Miss>,
    pub time: Duration,
    /// The end of its output.
    pub tail: String,
}

impl CheckResult {
    /// Whether `line` is a packet's entry for a check that failed.
    pub fn reads_as_failed(line: &str) -> bool {
        let entry = line
            .strip_prefix("FAIL ")
            .and_then(|rest| rest.split_once(". `"));
        entry.is_some_and(|(number, _)| number.parse::<usize>().is_ok())
    }
}

pub struct Packet {
    pub results: Vec<CheckResult>,
    pub manual: Vec<Criterion>,
    /// Files that changed while the checks ran.
    pub changed: Vec<String>,
    pub logs: Option<PathBuf>,
    /// The root, if the reader may not expect the checks to have run there.
    pub ran_in: Option<PathBuf>,
    pub seal: SealLine,
    pub sentinel: Sentinel,
}

impl Packet {
    /// `before` and `after` are the tree on either side of the run.
    pub fn new(
        criteria: &[Criterion],
        results: Vec<CheckResult>,
        [before, after]: [&Tree; 2],
        logs: Option<PathBuf>,
    ) -> Self {
        let changed = after.changes_from(before);
        let failed = results.iter().filter(|result| result.miss.is_some());
        let seal = SealLine {
            checks: checks_digest(&distinct_checks(criteria)),
            total: results.len(),
            failed: Failures::new(failed.map(|result| result.number).collect()),
            tree: Fingerprint::of(after),
            steady: changed.is_empty(),
        };
        let manual = criteria.iter().filter(|criterion| criterion.is_manual());
        Self {
            results,
            manual: manual.cloned().collect(),
            changed,
            logs,
            ran_in: None,
            seal,
            sentinel: Sentinel::of(criteria),
        }
    }

    /// The run's own report is written after the checks. It stays in the fingerprint.
    pub fn own_report(&mut self, path: &str) {
        self.changed.retain(|changed| changed != path);
        self.seal.steady = self.changed.is_empty();
    }

    pub fn last_line(&self) -> String {
        self.seal.with_sentinel(self.sentinel)
    }

    /// A run of no checks is not a pass, or CI would be green with nothing checked.
    pub fn passed(&self) -> bool {
        !self.results.is_empty() && self.seal.passed()
    }

    /// Failures take the room first.
    fn write_checks(&self, out: &mut impl Write) -> fmt::Result {
        let (passed, failed): (Vec<_>, Vec<_>) =
            self.results.iter().partition(|r| r.miss.is_none());
        let share = ROOM_FOR_OUTPUT / failed.len().clamp(1, MOST_OUTPUTS);
        let mut room = ROOM_FOR_CHECKS;
        let mut shown = Vec::new();
        for (rank, result) in failed.iter().chain(&passed).enumerate() {
            let mut entry = format!("{result}\n");
            let Some(left) = room.checked_sub(entry.len()) else {
                break;
            };
            room = left;
            if rank < failed.len().min(MOST_OUTPUTS) {
                entry += &quoted_end(&result.tail, share);
            }
            shown.push((result.number, entry));
        }
        let failed_unseen = failed.len().saturating_sub(shown.len());
        let unseen = self.results.len() - shown.len();
        shown.sort();
        shown.iter().try_for_each(|(_, e)| out.write_str(e))?;
        if unseen > 0 {
            let passed_unseen = unseen - failed_unseen;
            writeln!(
                out,
                "… and {passed_unseen} more passed, {failed_unseen} more failed"
            )?;
        }
        if failed.len() > MOST_OUTPUTS {
            let rest = match self.logs {
                Some(_) => "the rest is in the full logs",
                None => "run the others to see theirs",
            };
            writeln!(
                out,
                "Output is shown for the first {MOST_OUTPUTS} of {} failures; {rest}.",
                failed.len()
            )?;
        }
        Ok(())
    }

    fn write_manual(&self, out: &mut impl Write) -> fmt::Result {
        let mut room = ROOM_FOR_MANUAL;
        for (shown, criterion) in self.manual.iter().enumerate() {
            let text = one_line(criterion.unlabelled(), 80);
            let entry = format!("MANUAL criterion {}: {text}\n", criterion.number);
            let Some(left) = room.checked_sub(entry.len()) else {
                writeln!(out, "… and {} more", self.manual.len() - shown)?;
                break;
            };
            room = left;
            out.write_str(&entry)?;
        }
        let manual = count(self.manual.len(), "criterion is", "criteria are");
        writeln!(out, "{manual} manual: this run proves nothing there.")
    }
}

/// Reads a printed packet back: each check's number, with its quoted output or else its own line.
pub fn entries(packet: &str) -> impl Iterator<Item = (usize, String)> {
    let mut lines = packet.lines().peekable();
    std::iter::from_fn(move || {
        let (number, line) = lines.find_map(|line| {
            let rest = line.strip_prefix("PASS ").or(line.strip_prefix("FAIL "))?;
            Some((rest.split_once('.')?.0.parse().ok()?, line))
        })?;
        let quoted = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(QUOTE)));
        let quoted: Vec<_> = quoted.map(|line| &line[QUOTE.len()..]).collect();
        Some((
            number,
            if quoted.is_empty() {
                line.to_owned()
            } else {
                quoted.join("\n")
            },
        ))
    })
}

/// The last lines that fit in `room` bytes. Each is marked, so none can pass for one of ours.
fn quoted_end(output: &str, room: usize) -> String {
    let mut lines = Vec::new();
    let mut left = room;
    let pieces = output.split(['\n', '\r']).map(str::trim_end);
    for line in pieces.rev().filter(|line| !line.is_empty()) {
        let line = format!("{QUOTE}{}\n", printable(clip(line, 240)));
        match left.checked_sub(line.len()) {
            Some(rest) => left = rest,
            None => break,
        }
        lines.push(line);
    }
    lines.into_iter().rev().collect()
}

impl fmt::Display for CheckResult {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = if self.miss.is_none() { "PASS" } else { "FAIL" };
        let command = one_line(&self.check.command, 160);
        write!(out, "{word} {}. `{command}`", self.number)?;
        if let Some(dir) = &self.check.dir {
            write!(out, " in {}", one_line(dir, 60))?;
        }
        match (self.miss, &self.check.expect) {
            (Some(miss @ Miss::OtherOutput), Expect::Output { text }) => {
                write!(out, " {miss}, `{}`", one_line(text, 80))?;
            }
            (Some(miss), _) => write!(out, " {miss}")?,
            (None, Expect::Success) => {}
            (None, Expect::NoNewFailures) => write!(out, " has no new failures")?,
            (None, Expect::Failure) => write!(out, " failed, as it must")?,
            (None, Expect::Empty) => write!(out, " printed nothing")?,
            (None, Expect::Output { text }) => write!(out, " printed `{}`", one_line(text, 80))?,
        }
        write!(out, " ({:.1} s)", self.time.as_secs_f64())
    }
}

impl fmt::Display for Packet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_checks(out)?;
        if !self.manual.is_empty() {
            self.write_manual(out)?;
        }
        if self.results.is_empty() {
            writeln!(
                out,
                "The brief has no check to run, so this exits 1, though nothing failed. \
                 An agent need not mend that: it attests each criterion with `goalify claim done`."
            )?;
        }
        if !self.changed.is_empty() {
            let files = one_line(&shorten_list(&self.changed, 3), 200);
            writeln!(out, "Changed while the checks ran: {files}")?;
        }
        if let Some(root) = self.ran_in.as_ref().filter(|_| !self.seal.passed()) {
            writeln!(
                out,
                "The checks ran in {}, not in the current folder. \
                 If that is not the project, name it with --root DIR.",
                one_line(&root.to_string_lossy(), 300)
            )?;
        }
        if let Some(logs) = &self.logs {
            writeln!(
                out,
                "{LOGS_PREFIX}{}",
                one_line(&logs.to_string_lossy(), 300)
            )?;
        }
        out.write_str(&self.last_line())
    }
}
