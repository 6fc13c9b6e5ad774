//! A brief: Markdown in, criteria out.

mod criterion;
mod settings;

pub use criterion::{Check, Criterion, Expect};
pub use settings::Settings;

use crate::finding::Finding;

#[derive(Clone, Debug)]
pub struct Brief {
    pub title: Option<String>,
    pub settings: Settings,
    /// Never empty, and numbered from 1.
    pub criteria: Vec<Criterion>,
    pub findings: Vec<Finding>,
}
