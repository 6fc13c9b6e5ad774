//! A checklist: numbered assertions about a skill, in YAML. `docs/evals.md` gives the language.

mod compile;
pub mod locate;
mod rule;
mod syntax;

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::text::{Document, Quote};
use crate::finding::{Finding, Place};
use crate::text::Source;
use crate::yaml;
use locate::{place, syntax_error};
use rule::Rule;

/// `evals/baseline.yaml`, as the build script wrote it.
const DEFAULT: &str = include_str!(concat!(env!("OUT_DIR"), "/baseline.json"));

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
pub struct Outcome {
    /// Why it failed, if it did.
    pub reason: Option<String>,
    /// The passage that decided it, where one did.
    pub quote: Option<Quote>,
}

impl Outcome {
    pub fn passed(&self) -> bool {
        self.reason.is_none()
    }
}

impl Checklist {
    /// The 78 assertions of the published baseline.
    pub fn baseline() -> Result<Self> {
        compile::checklist(&serde_json::from_str(DEFAULT)?)
            .map_err(|fault| anyhow!("the built-in checklist is broken: {}", fault.message))
    }

    pub fn parse(source: &Source) -> Result<Self, Finding> {
        if let Some(at) = yaml::too_deep(&source.text) {
            return Err(Finding::error(
                format!("brackets are nested more than {} deep", yaml::DEEPEST),
                "close or remove them",
                Place::of(source, at..at + 1),
            ));
        }
        let file =
            serde_yaml::from_str(&source.text).map_err(|error| syntax_error(source, &error))?;
        compile::checklist(&file).map_err(|fault| {
            let location = locate::locate(&source.text, &fault.path);
            Finding::error(fault.message, fault.help, place(source, location))
        })
    }
}

impl Assertion {
    pub fn judge(&self, document: &Document) -> Outcome {
        self.rule.judge(document)
    }
}
