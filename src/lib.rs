//! goalify makes "done" a fact: a brief says how the work is checked, and an
//! agent cannot finish until those checks have passed on the files as they stand.
//!
//! `docs/architecture.md` shows how the modules fit together.

pub mod brief;
pub mod check;
pub mod cli;
mod compare;
pub mod condition;
pub mod eval;
pub mod evidence;
pub mod goal;
mod hook;
pub mod host;
mod judge;
mod originals;
pub mod os;
pub mod project;
mod report;
mod run;
pub mod setup;
pub mod shell;
pub mod skill;
pub mod text;
pub mod trials;
mod verify;

/// The same cases on every run. For a long run, set `PROPTEST_CASES` and `PROPTEST_RNG_SEED`.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed, contextualize_config};
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    contextualize_config(Config {
        cases,
        rng_seed,
        failure_persistence,
        ..Config::default()
    })
}
