//! A brief: Markdown in, criteria out.

mod criterion;
mod settings;

pub use criterion::{Check, Criterion, Expect};
pub use settings::Settings;

use crate::finding::{Finding, Place};
use crate::text::Source;

#[derive(Clone, Debug)]
pub struct Brief {
    pub title: Option<String>,
    pub settings: Settings,
    /// Never empty, and numbered from 1.
    pub criteria: Vec<Criterion>,
    pub findings: Vec<Finding>,
}

impl Brief {
    /// The error is the refusal, and its `help` shows what to add.
    pub fn parse(source: &Source) -> Result<Self, Finding> {
        let refuse =
            |message: String, help: &str| Finding::error(message, help, Place::of(source, 0..0));
        let front = source
            .text
            .strip_prefix("---\n")
            .and_then(|rest| rest.split_once("\n---"));
        let settings = match front {
            Some((yaml, _)) => serde_yaml::from_str(yaml).map_err(|error| {
                refuse(
                    format!("bad front matter: {error}"),
                    "write it as `turns: 12`",
                )
            })?,
            None => Settings::default(),
        };
        let (mut title, mut criteria, mut inside, mut at) = (None, Vec::new(), false, 0);
        for (index, line) in source.text.split_inclusive('\n').enumerate() {
            let place = Place {
                line: index + 1,
                span: at..at + line.trim_end().len(),
            };
            at += line.len();
            if line.starts_with('#') {
                let heading = line.trim_start_matches('#').trim();
                title.get_or_insert_with(|| heading.to_owned());
                inside = ["done", "criteria"]
                    .iter()
                    .any(|word| heading.to_lowercase().contains(word));
            } else if let Some(item) = line.strip_prefix("- ").filter(|_| inside) {
                let text = item
                    .trim_start_matches("[ ]")
                    .trim_start_matches("[x]")
                    .trim();
                criteria.push(Criterion {
                    number: criteria.len() + 1,
                    line: place.line,
                    text: text.to_owned(),
                    checks: check_in(text, place).into_iter().collect(),
                });
            }
        }
        if criteria.is_empty() {
            return Err(refuse(
                "the brief has no definition of done".into(),
                "add one, such as:\n\n## Definition of done\n\n- [ ] Check: `npm test` must pass.",
            ));
        }
        Ok(Self {
            title,
            settings,
            criteria,
            findings: Vec::new(),
        })
    }
}

fn check_in(text: &str, place: Place) -> Option<Check> {
    let mut parts = text.split('`').skip(1);
    let command = parts.next().filter(|_| !text.starts_with("Manual:"))?;
    let mut words = parts.next()?;
    let mut check = Check::new(command, Expect::Success);
    while matches!(words.trim(), "in" | "or") {
        let span = parts.next()?.to_owned();
        if words.trim() == "in" {
            check.dir = Some(span);
        } else {
            check.alternatives.push(span);
        }
        words = parts.next()?;
    }
    if words.contains("nothing") {
        check.expect = Expect::Empty;
    } else if words.contains("print") {
        check.expect = Expect::Output {
            text: parts.next()?.to_owned(),
        };
    } else if words.contains("fail") {
        check.expect = Expect::Failure;
    }
    Some(Check { place, ..check })
}
