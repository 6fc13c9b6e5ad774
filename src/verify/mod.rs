//! Runs a brief's checks and makes the packet that reports them.
//!
//! A [`Verification`] runs the checks in the project and then has them compared with the originals.
//! The results become a [`Packet`], whose last line is the [`SealLine`] that the hook later reads
//! from the transcript.

mod details;
mod junit;
mod memory;
mod packet;
mod seal_line;
mod verification;

pub use details::Details;
pub use junit::junit;
pub use packet::{Packet, entries, reads_as_failed};
pub use seal_line::{Failures, SealLine, Standard};
pub use verification::{Basis, Verification};
