//! goalify makes "done" a fact: a brief says how the work is checked, and an
//! agent cannot finish until those checks have passed on the files as they stand.
//!
//! `docs/architecture.md` shows how the modules fit together.

pub mod brief;
pub mod cli;
pub mod condition;
pub mod config;
pub mod doctor;
pub mod eval;
pub mod evidence;
pub mod exit;
pub mod finding;
pub mod goal;
pub mod guard;
pub mod hook;
pub mod host;
pub mod init;
pub mod install;
pub mod judge;
pub mod moment;
pub mod process;
pub mod project;
pub mod replay;
pub mod report;
pub mod run;
pub mod runner;
pub mod seal;
pub mod secrets;
pub mod shell;
pub mod skill;
pub mod template;
pub mod text;
pub mod transcript;
pub mod tree;
pub mod verify;

/// Property tests give the same cases on every run, unless `PROPTEST_RNG_SEED` is set.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let from_environment = Config::default();
    match from_environment.rng_seed {
        RngSeed::Fixed(_) => from_environment,
        RngSeed::Random => Config {
            cases,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..from_environment
        },
    }
}
