//! A checklist: numbered assertions about a skill, in YAML. `docs/evals.md` gives the language.
//!
//! `syntax` is the file as written, and `compile` checks it. Each `rule` then judges its `scope`.

mod compile;
mod rule;
mod scope;
mod syntax;

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::locate;
use super::text::{Document, Quote};
use crate::text::Source;
use crate::text::finding::Finding;
use rule::Rule;

const BASELINE: &str = include_str!("../../../evals/baseline.yaml");

pub struct Checklist {
    pub assertions: Vec<Assertion>,
}

pub struct Assertion {
    pub number: u32,
    pub title: String,
    rule: Rule,
}

/// How one assertion fared on one skill.
#[derive(Serialize)]
pub struct Judgement {
    /// Why it failed, if it did.
    pub reason: Option<String>,
    /// The passage that decided it, where one did.
    pub quote: Option<Quote>,
}

impl Judgement {
    pub fn passed(&self) -> bool {
        self.reason.is_none()
    }
}

impl Checklist {
    /// The 78 assertions of the published baseline.
    pub fn baseline() -> Result<Self> {
        compile::checklist(&serde_yaml::from_str(BASELINE)?)
            .map_err(|fault| anyhow!("the built-in checklist is broken: {}", fault.message))
    }

    pub fn parse(source: &Source) -> Result<Self, Finding> {
        compile::checklist(&locate::parse(source)?).map_err(|fault| {
            let place = locate::place_of(source, &fault.path);
            Finding::error(fault.message, fault.help, place)
        })
    }
}

impl Assertion {
    pub fn judge(&self, document: &Document) -> Judgement {
        self.rule.judge(document)
    }
}
