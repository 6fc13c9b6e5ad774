//! Runs one check under bash, and decides whether it met its expectation.
//!
//! A [`Runner`] starts the check (`process`, `watch`) and keeps its output (`capture`), while an
//! [`Observer`] reads that output. `test_output` knows what each test runner prints.

pub mod bash;
mod capture;
mod literal;
mod outcome;
mod process;
mod runner;
mod start_failure;
pub mod test_output;
mod watch;

pub use outcome::{Miss, Observer, Termination};
pub use runner::{CheckResult, DEFAULT_TIMEOUT, Runner, Watcher};
