//! Runs a brief's checks and makes the packet that reports them.
//!
//! A [`Verification`] runs the checks in the project and then has them compared with the originals.
//! The results become a [`Packet`], whose last line is the [`SealLine`] that the hook later reads
//! from the transcript.

mod bash;
mod capture;
mod details;
mod junit;
mod literal;
mod memory;
mod outcome;
mod packet;
mod process;
mod runner;
mod seal_line;
mod start_failure;
mod verification;
mod watch;

pub use details::Details;
pub use junit::junit;
pub use outcome::{Miss, Observer, Termination};
pub use packet::{Packet, entries, reads_as_failed};
pub use runner::{CheckResult, DEFAULT_TIMEOUT, Runner, Watcher};
pub use seal_line::{Failures, SealLine, Standard};
pub use verification::{Basis, Verification};
