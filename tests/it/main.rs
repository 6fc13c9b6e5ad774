//! One test binary, with a module for each command or subject.
#![allow(clippy::unwrap_used, clippy::print_stdout)]

mod brief_cases;
mod brief_layouts;
mod brief_robustness;
mod brief_settings;
mod brief_wordings;
mod doctor;
mod eval;
mod guard;
#[cfg(target_os = "linux")]
mod hosts;
mod init;
mod install;
mod release;
mod replay;
mod report;
mod run;
mod skill;
pub mod world;
