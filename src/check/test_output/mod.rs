//! Reads what test runners print: how many tests passed and failed, and which.
//!
//! A [`TestReader`] looks each line up in the table in `forms`, and adds what the line says to that
//! runner's `Tally`. The tallies add up to a [`TestReport`]. A new runner is new rows in the table.

mod command;
mod forms;
mod pattern;
mod reader;
mod report;
mod tally;
#[cfg(test)]
mod tests;

pub use command::{lists_tests, runs_no_test_by_design};
pub use reader::TestReader;
pub use report::{TestReport, is_named};
