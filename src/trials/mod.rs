//! Plays trials: scripted agents whose commands really run, held to a goal by the real hook.
//!
//! `set` reads the trials, `scratch` gives each a project and a HOME, `stand_in` acts as the host,
//! `play` holds the ending against the label, and `report` shows the results.

mod play;
mod report;
mod scratch;
mod set;
mod stand_in;

pub use play::Play;
pub use report::Report;
pub use set::{Set, Trial};
