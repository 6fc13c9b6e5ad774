//! One test binary, with a module for each command or subject.
#![allow(clippy::unwrap_used, clippy::print_stdout)]

mod doctor;
mod eval;
#[cfg(target_os = "linux")]
mod hosts;
mod install;
mod skill;
pub mod world;
