//! What `goalify verify` prints.

use std::fmt::{self, Write};
use std::path::PathBuf;

use super::SealLine;
use crate::brief::seal::Sentinel;
use crate::brief::{Criterion, Expect};
use crate::check::{CheckResult, Miss};
use crate::compare::{Doubt, Findings};
use crate::text::{clip, code_line, count, one_line, printable, shorten_list};

/// Bytes for the lists of checks and of manual criteria, and for failing output.
/// With the closing lines the packet stays under 8,000 characters, which every host passes on whole.
const ROOM_FOR_CHECKS: usize = 2400;
const ROOM_FOR_MANUAL: usize = 700;
const ROOM_FOR_OUTPUT: usize = 3000;
const MOST_OUTPUTS: usize = 4;
const QUOTE: &str = "     | ";

/// Whether `line` is a packet's entry for a check that failed.
pub fn reads_as_failed(line: &str) -> bool {
    let entry = line
        .strip_prefix("FAIL ")
        .and_then(|rest| rest.split_once(". `"));
    entry.is_some_and(|(number, _)| number.parse::<usize>().is_ok())
}

pub struct Packet {
    pub results: Vec<CheckResult>,
    pub manual: Vec<Criterion>,
    /// Files that changed while the checks ran.
    pub changed: Vec<String>,
    pub logs: Option<PathBuf>,
    /// The root, if the reader may not expect the checks to have run there.
    pub ran_in: Option<PathBuf>,
    /// `None` if the work was not compared with anything, or a check failed.
    pub findings: Option<Findings>,
    pub is_in_a_goal: bool,
    pub seal: SealLine,
    pub sentinel: Sentinel,
}

impl Packet {
    pub fn last_line(&self) -> String {
        self.seal.with_sentinel(self.sentinel)
    }

    /// A run of no checks is not a pass, or CI would be green with nothing checked.
    pub fn passed(&self) -> bool {
        !self.results.is_empty() && self.seal.passed()
    }

    pub fn doubts(&self) -> &[Doubt] {
        self.findings
            .as_ref()
            .map_or(&[], |findings| &findings.doubts)
    }

    /// A sentence on the checks that fail without the work, if any do.
    pub fn red_to_green(&self) -> Option<String> {
        let red = &self.findings.as_ref()?.red;
        let (noun, verb) = if red.len() == 1 {
            ("Check", "fails")
        } else {
            ("Checks", "fail")
        };
        (!red.is_empty()).then(|| {
            format!(
                "{noun} {} {verb} on the original code.",
                shorten_list(red, 12)
            )
        })
    }

    /// They take the room of failing output, as a packet never has both.
    fn write_doubts(&self, out: &mut impl Write) -> fmt::Result {
        let room = ROOM_FOR_OUTPUT / self.doubts().len().max(1);
        for doubt in self.doubts() {
            let (word, kind) = (if doubt.accepted { "WAIVED" } else { "DOUBT" }, doubt.kind);
            writeln!(
                out,
                "{word} {kind}: {}.",
                printable(clip(&doubt.detail, room.saturating_sub(200)))
            )?;
            if !doubt.files.is_empty() {
                writeln!(
                    out,
                    "      Changed: {}",
                    one_line(&shorten_list(&doubt.files, 4), 160)
                )?;
            }
            if self.is_in_a_goal && doubt.is_open() {
                let remedy = doubt.remedy();
                writeln!(
                    out,
                    "      Either {remedy}, or say why not: goalify claim explain {kind} --reason 'WHY'"
                )?;
            }
        }
        Ok(())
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
        let command = code_line(&self.check.command, 160);
        write!(out, "{word} {}. `{command}`", self.number)?;
        if let Some(dir) = &self.check.dir {
            write!(out, " in {}", one_line(dir, 60))?;
        }
        match (self.miss, &self.check.expect) {
            (Some(miss @ Miss::OtherOutput), Expect::Output { text }) => {
                write!(out, " {miss}, `{}`", code_line(text, 80))?;
            }
            (Some(miss), _) => write!(out, " {miss}")?,
            (None, Expect::Success) => {}
            (None, Expect::NoNewFailures) => write!(out, " has no new failures")?,
            (None, Expect::Failure) => write!(out, " failed, as it must")?,
            (None, Expect::Empty) => write!(out, " printed nothing")?,
            (None, Expect::Output { text }) => write!(out, " printed `{}`", code_line(text, 80))?,
        }
        write!(out, " ({:.1} s)", self.time.as_secs_f64())
    }
}

impl fmt::Display for Packet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_checks(out)?;
        if let Some(sentence) = self.red_to_green() {
            writeln!(out, "{sentence}")?;
        }
        self.write_doubts(out)?;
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
            writeln!(out, "Full logs: {}", one_line(&logs.to_string_lossy(), 300))?;
        }
        out.write_str(&self.last_line())
    }
}
