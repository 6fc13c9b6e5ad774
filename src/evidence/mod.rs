//! From a transcript and a tree to how each criterion stands.
//!
//! [`Reading`] streams transcripts into a [`Ledger`], which pairs each call with its result.
//! `packet_call` and `direct` say what one call proves, and `facts` keeps the little that can
//! still matter. [`assess`] holds those facts against the files as they stand.

mod assess;
mod attest;
mod call;
pub mod claim;
mod direct;
mod facts;
mod host_goal;
mod ledger;
mod likeness;
mod output;
mod packet_call;
mod reading;
mod scan;
mod standing;
mod terms;
mod tokens;
mod write;

pub use assess::{Project, assess};
pub use call::FILE_CLOCK_LAG;
pub use host_goal::HostGoalState;
pub use ledger::{Ledger, Thread};
pub use reading::{Progress, Reading};
pub use standing::{Assessment, Cited, Standing, Status};
pub use terms::Terms;
