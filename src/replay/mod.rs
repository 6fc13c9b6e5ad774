//! Replays labelled runs through the real hook, with no host, shell or toolchain.
//!
//! `run` is the YAML that a run is written in, and `set` reads it. `player` acts a run out in a
//! `scratch` folder, a host's [`writer`] makes the transcript, and `report` holds each result
//! against its label. A run's commands are only ever text.

mod packet;
mod player;
mod report;
mod run;
mod scratch;
mod set;
pub mod writer;

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

pub use report::Report;
pub use set::Set;

use crate::evidence::Rule;
use report::Play;

/// Plays each run once for every host that can express it.
pub fn replay(set: &Set, switched_off: Option<Rule>) -> Result<Report<'_>> {
    /// A play mostly waits, for the file system's clock and for the disk.
    const THREADS: usize = 24;
    let cases = set.cases();
    let plays = cases
        .iter()
        .flat_map(|case| case.hosts().map(move |host| (case, host)));
    let plays: Vec<_> = plays.collect();
    let next = AtomicUsize::new(0);
    let take_plays = || {
        let mut done = Vec::new();
        loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(&(case, host)) = plays.get(at) else {
                return done;
            };
            let outcome = player::play(case, host, switched_off);
            done.push((
                at,
                outcome.map(|outcome| Play::new(case.run, host, outcome)),
            ));
        }
    };
    let mut done = std::thread::scope(|scope| {
        let threads = (0..THREADS.min(plays.len())).map(|_| scope.spawn(take_plays));
        let joined = threads
            .collect::<Vec<_>>()
            .into_iter()
            .map(|thread| thread.join());
        let done =
            joined.flat_map(|done| done.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        done.collect::<Vec<_>>()
    });
    done.sort_unstable_by_key(|(at, _)| *at);
    Ok(Report {
        plays: done
            .into_iter()
            .map(|(_, play)| play)
            .collect::<Result<_>>()?,
        switched_off,
        shows_every_play: set.is_narrowed(),
    })
}
