//! One line on stderr for each thing that the agent does, under the goal's chip.

use super::table;
use crate::cli::console::{self, BOLD, DIM, WARN};
use crate::goal::{Goal, State, words};
use crate::host::headless::Activity;
use crate::run::{Audience, Item, Row};
use crate::text::secrets::mask;
use crate::text::{one_line, printable};

pub struct Progress {
    /// Whether a table comes last, so that each brief is named and its verdict shown on the way.
    is_queue: bool,
    chip: String,
    /// A message that is arriving in pieces.
    unfinished: String,
}

impl Progress {
    pub fn new(is_queue: bool) -> Self {
        Self {
            is_queue,
            chip: String::new(),
            unfinished: String::new(),
        }
    }

    fn show(&mut self, text: impl std::fmt::Display) {
        self.flush();
        console::remark(text);
    }

    fn flush(&mut self) {
        let text = std::mem::take(&mut self.unfinished);
        if !text.is_empty() {
            console::remark(format_args!("  {}", line(&text)));
        }
    }
}

impl Audience for Progress {
    fn begin(&mut self, item: &Item) {
        self.chip.clear();
        if self.is_queue {
            let name = line(&item.given.to_string_lossy());
            self.show(format_args!("\n{BOLD}{name}{BOLD:#}"));
        }
    }

    fn activity(&mut self, activity: Activity) {
        let shown = match activity {
            Activity::SaysMore(piece) => return self.unfinished.push_str(&piece),
            Activity::Setback(_) => return,
            Activity::Session(id) => format!("{DIM}session {}{DIM:#}", line(&id)),
            Activity::Says(text) => format!("  {}", line(&text)),
            Activity::Runs(command) => format!("  {DIM}$ {}{DIM:#}", line(&command)),
            Activity::Uses(tool, on) => {
                let call = format!("{tool} {}", on.unwrap_or_default());
                format!("  {DIM}{}{DIM:#}", line(&call))
            }
            Activity::Complaint(text) => format!("  {WARN}host{WARN:#} {}", line(&text)),
        };
        self.show(shown);
    }

    fn standing(&mut self, goal: &Goal) {
        let chip = goal.course.chip();
        if goal.state() != State::Active || chip == self.chip {
            return;
        }
        self.show(format_args!("{BOLD}{chip}{BOLD:#}"));
        let is_first = std::mem::replace(&mut self.chip, chip).is_empty();
        if let Some(words) = goal.older_originals.as_deref().filter(|_| is_first) {
            self.remark(words);
        }
        let points = goal.judged.map(|_| words::open_points(&goal.assessment, 3));
        for point in points.into_iter().flatten() {
            self.show(format_args!("  {WARN}open{WARN:#} {}", line(&point)));
        }
    }

    fn remark(&mut self, text: &str) {
        self.show(printable(&mask(text)));
    }

    fn relay(&mut self, name: &str, line: &str) {
        let line = anstream::adapter::strip_str(line).to_string();
        self.show(format_args!("{DIM}{name}|{DIM:#} {}", printable(&line)));
    }

    fn end(&mut self, row: &Row) {
        self.flush();
        if self.is_queue {
            let name = line(&row.brief.to_string_lossy());
            let ending = table::ending(row);
            let summary = ending.lines().next().unwrap_or_default();
            self.show(format_args!("{BOLD}{name}{BOLD:#}: {summary}"));
        }
    }
}

fn line(text: &str) -> String {
    one_line(&mask(text), 200)
}
