//! goalify makes "done" a fact: a brief says how the work is checked, and an
//! agent cannot finish until those checks have passed on the files as they stand.
//!
//! `docs/architecture.md` shows how the modules fit together.

pub mod brief;
pub mod cli;
pub mod doctor;
pub mod exit;
pub mod finding;
pub mod host;
pub mod install;
pub mod moment;
pub mod project;
pub mod runner;
pub mod shell;
pub mod skill;
pub mod template;
pub mod text;
pub mod tree;
