//! One test binary, with a module for each command or subject.
#![allow(clippy::unwrap_used, clippy::print_stdout)]

mod brief_cases;
mod doctor;
mod eval;
#[cfg(target_os = "linux")]
mod hosts;
mod init;
mod install;
mod skill;
pub mod world;
