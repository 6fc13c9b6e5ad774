//! One test binary, with a module for each command or subject.
#![allow(clippy::unwrap_used, clippy::print_stdout)]

#[cfg(unix)]
mod action;
mod brief_cases;
mod brief_layouts;
mod brief_polarity;
mod brief_robustness;
mod brief_sections;
mod brief_settings;
mod brief_wordings;
mod checks;
mod condition;
mod direct_runs;
mod docs;
mod doctor;
mod eval;
mod evidence;
#[cfg(unix)]
mod git_config;
mod goal;
mod hook;
#[cfg(target_os = "linux")]
mod hosts;
mod init;
mod install;
#[cfg(unix)]
mod installers;
mod judge;
mod layers;
mod list;
mod mishaps;
mod outputs;
mod protocol;
mod release;
mod report;
mod run;
pub mod session;
#[cfg(unix)]
mod shell;
mod skill;
#[cfg(unix)]
mod store;
mod systems;
mod transcript;
mod upgrade;
#[cfg(unix)]
mod verdict;
mod verify;
mod verify_remarks;
pub mod world;
