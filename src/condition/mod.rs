//! The one line for a host's `/goal`: written from a brief, read back, and cross-checked.

mod lint;
mod read;

use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

pub use lint::{Findings, cross_check};
pub use read::Condition;

use crate::brief::seal::{Sentinel, distinct_checks};
use crate::brief::{Brief, Check, Criterion, Expect, Settings};
use crate::os::path::with_slashes;
use crate::text::{count, shell_word, template};

/// The least that any host version takes, in UTF-16 units.
pub const CAP: usize = 4000;
/// Claude Code takes a longer paste for an attachment, and sets no goal.
const PASTE_LIMIT: usize = 780;
/// So many checks never fit a paste by name, so that form is not tried.
const MOST_NAMED: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Budget {
    pub turns: u32,
    pub tokens: Option<u64>,
}

/// A budget as a user gives it, in options or in a condition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct Limits {
    /// How many turns the agent gets [default: the brief's, else 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub turns: Option<u32>,
    /// How many tokens it gets: uncached input plus output, such as 200k
    #[arg(long, value_name = "N", value_parser = Settings::token_count)]
    pub tokens: Option<u64>,
}

impl Limits {
    pub fn over(self, settings: &Settings) -> Budget {
        const DEFAULT_TURNS: u32 = 8;
        Budget {
            turns: self.turns.or(settings.turns).unwrap_or(DEFAULT_TURNS),
            tokens: self.tokens.or(settings.tokens),
        }
    }
}

/// From fullest to shortest.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Form {
    Standalone,
    Named,
    Numbered,
    Shortest,
}

pub fn length(condition: &str) -> usize {
    condition.encode_utf16().count()
}

fn over_the_cap(length: usize) -> String {
    format!("Goal condition is limited to {CAP} characters (got {length})")
}

pub struct Request<'a> {
    pub brief: &'a Brief,
    pub path: &'a Path,
    pub root: &'a Path,
    pub budget: Budget,
    /// For a machine without goalify.
    pub standalone: bool,
}

impl Request<'_> {
    /// The fullest form that can be pasted. Nothing is ever cut short.
    pub fn condition(&self) -> Result<String> {
        for path in [self.path, self.root] {
            ensure!(
                path.to_str().is_some_and(is_portable),
                "the path {} has a character that a /goal condition cannot carry, such as `$`; \
                 rename it, or send the message `goalify goal BRIEF` instead",
                path.display()
            );
        }
        let checks = distinct_checks(&self.brief.criteria);
        let forms: &[Form] = match self.standalone {
            true => &[Form::Standalone],
            false if checks.len() < MOST_NAMED && checks.iter().all(can_be_named) => {
                &[Form::Named, Form::Numbered, Form::Shortest]
            }
            false => &[Form::Numbered, Form::Shortest],
        };
        let mut condition = String::new();
        for form in forms {
            condition = self.render(*form, &checks)?;
            if length(&condition) <= PASTE_LIMIT {
                break;
            }
        }
        let length = length(&condition);
        ensure!(
            length <= CAP,
            "{}; leave out --standalone, or split the brief",
            over_the_cap(length)
        );
        Ok(condition)
    }

    fn render(&self, form: Form, checks: &[Check]) -> Result<String> {
        let criteria = &self.brief.criteria;
        let manual: Vec<_> = criteria.iter().filter(|c| c.is_manual()).collect();
        let mut items = Vec::new();
        if matches!(form, Form::Standalone | Form::Named) {
            items.extend(checks.iter().map(demand));
        }
        if form == Form::Standalone {
            items.extend(manual.iter().map(|criterion| manual_demand(criterion)));
        }
        let values = serde_json::json!({
            "form": form,
            "path": shell_word(&with_slashes(self.path)),
            "root": shell_word(&with_slashes(self.root)),
            "checks": checks.len(),
            "items": items,
            "manual": name_manual(&manual),
            "sentinel": Sentinel::of(criteria, &self.brief.settings).to_string(),
            "turns": count(self.budget.turns as usize, "turn", "turns"),
            "tokens": self.budget.tokens,
        });
        let text = include_str!("../../templates/condition.txt");
        let lines = template::render("condition.txt", text, &values)?;
        Ok(lines.lines().collect::<Vec<_>>().join(" "))
    }
}

/// Hosts substitute for `$`, and a condition is one line.
fn is_portable(text: &str) -> bool {
    !text.contains(|c: char| "$`".contains(c) || c.is_control())
}

fn can_be_named(check: &Check) -> bool {
    let expected = match &check.expect {
        Expect::Output { text } => Some(text.as_str()),
        _ => None,
    };
    let mut parts = check.commands().chain(expected).chain(check.dir.as_deref());
    parts.all(is_portable)
}

/// "`make test` or `just test` in `api` passing".
fn demand(check: &Check) -> String {
    if !can_be_named(check) {
        return format!(
            "the check on line {} of the brief holding",
            check.place.line
        );
    }
    let commands: Vec<_> = check.commands().map(|c| format!("`{c}`")).collect();
    let dir = check.dir.as_ref().map(|dir| format!(" in `{dir}`"));
    let (commands, dir) = (commands.join(" or "), dir.unwrap_or_default());
    format!("{commands}{dir} {}", expectation(&check.expect))
}

fn expectation(expect: &Expect) -> String {
    match expect {
        Expect::Success => "passing".to_owned(),
        Expect::Failure => "failing".to_owned(),
        Expect::Empty => "printing nothing".to_owned(),
        Expect::NoNewFailures => "having no new failures".to_owned(),
        Expect::Output { text } => format!("printing `{text}`"),
    }
}

/// A criterion's text without the marks that would end its quotation in a condition.
fn quotable(criterion: &Criterion) -> String {
    criterion.text.replace(['`', '"'], "'")
}

fn manual_demand(criterion: &Criterion) -> String {
    let text = quotable(criterion);
    match is_portable(&text) {
        true => format!("evidence for \"{text}\""),
        false => format!(
            "evidence for the criterion on line {} of the brief",
            criterion.line
        ),
    }
}

fn name_manual(manual: &[&Criterion]) -> Option<String> {
    let numbers: Vec<_> = manual.iter().map(|c| c.number.to_string()).collect();
    match numbers.len() {
        0 => None,
        1 => Some(format!("manual criterion {}", numbers[0])),
        2..=8 => Some(format!("manual criteria {}", numbers.join(", "))),
        many => Some(format!("all {many} manual criteria")),
    }
}
