//! The operating system: paths, files, clocks, threads and processes.

pub mod checksum;
pub mod exit;
pub mod moment;
pub mod parallel;
pub mod path;
pub mod process;
pub mod stamp;
pub mod write;
