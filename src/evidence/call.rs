//! A finished tool call, and its place in time.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::host::transcript::Completion;
use crate::os::moment::Moment;
use crate::shell::{Step, program_name, trace};

/// Orders events. Clocks in a transcript can run backwards, so within one file the
/// time is never let decrease and the count of events settles ties. The time then
/// only has to interleave a subagent's file with the main one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub Moment, pub u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: Tick,
    pub end: Tick,
    /// The end as it was recorded, to hold against the files' own times.
    pub ended_at: Moment,
    /// Which step of its command line is meant.
    pub step: usize,
}

impl Span {
    pub fn instant(tick: Tick) -> Self {
        Self {
            start: tick,
            end: tick,
            ..Self::default()
        }
    }

    pub fn at_step(self, step: usize) -> Self {
        Self { step, ..self }
    }

    /// Whether any of this came after `other` began.
    pub fn reaches_past_start_of(self, other: Self) -> bool {
        match self.start == other.start {
            true => self.step > other.step,
            false => self.end > other.start,
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start != other.start && self.end > other.start && self.start < other.end
    }

    /// Later results outweigh earlier ones.
    pub fn order(self) -> (Tick, usize) {
        (self.end, self.step)
    }

    pub fn covers(self, moment: Moment) -> bool {
        self.start.0.plus_millis(-FILE_CLOCK_LAG) <= moment && moment <= self.ended_at
    }
}

/// Files are stamped from a clock that can be one kernel tick behind, in milliseconds.
pub const FILE_CLOCK_LAG: i64 = 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShellCall {
    pub command: String,
    pub cwd: Option<PathBuf>,
    pub ending: Completion,
    /// `None` if the host saved it to a file that is gone.
    pub output: Option<String>,
    pub span: Span,
}

impl ShellCall {
    pub fn without_result(command: &str, cwd: Option<&Path>, span: Span) -> Self {
        Self {
            command: command.to_owned(),
            cwd: cwd.map(Path::to_owned),
            ending: Completion::Unknown,
            output: None,
            span,
        }
    }

    /// Empty if the line is not understood.
    pub fn steps(&self) -> Vec<Step> {
        trace(&self.command, self.cwd.as_deref()).unwrap_or_default()
    }

    /// The exit codes that the line may have had. None if it is not known to have exited.
    pub fn exit_codes(&self, steps: &[Step]) -> Vec<i32> {
        let answers_with_one = |step: &Step| {
            step.stages
                .iter()
                .any(|stage| match program_name(stage.program()) {
                    "grep" | "egrep" | "fgrep" | "rg" | "diff" | "test" | "[" | "find" => true,
                    "git" => stage
                        .arguments()
                        .any(|word| word == "diff" || word == "grep"),
                    _ => false,
                })
        };
        match self.ending {
            Completion::Exited(code) => vec![code],
            Completion::ZeroOrExcused if steps.last().is_none_or(answers_with_one) => vec![0, 1],
            Completion::ZeroOrExcused => vec![0],
            _ => Vec::new(),
        }
    }

    pub fn lines(&self) -> std::str::Lines<'_> {
        self.output.as_deref().unwrap_or("").lines()
    }
}
