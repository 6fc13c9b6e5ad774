//! The tags by which the checks and the runners' settings pick tests or leave them out.
//!
//! An expression such as `fast and not (slow or db)` is not evaluated. A test can only drop out
//! of it by gaining a tag that it negates or by losing one that it does not.

use serde::{Deserialize, Serialize};

use super::source::{Case, Role, tag};
use crate::text::among;
use Sense::*;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sense {
    Picks,
    Drops,
    /// These two go by any part of a test's name as well.
    PicksNames,
    DropsNames,
}

/// The runners, and their flags or settings whose value is an expression of tags.
#[rustfmt::skip]
const SELECTORS: &[(&str, &str, Sense)] = &[
    ("pytest tox", "-m", Picks),
    ("pytest tox", "-k", PicksNames),
    ("pytest", "skipped_marks", Drops),
    ("rspec", "--tag -t", Picks),
    ("rspec", "filter_run_excluding", Drops),
    ("mvn mvnw maven", "-Dgroups configuration.groups", Picks),
    ("mvn mvnw maven", "-DexcludedGroups excludedGroups", Drops),
    ("gradle", "includeTags", Picks),
    ("gradle", "excludeTags excludeCategories excludeGroups", Drops),
    ("dotnet", "--filter TestCaseFilter VSTestTestCaseFilter", Picks),
    ("phpunit", "--group groups.include.group", Picks),
    ("phpunit", "--exclude-group groups.exclude.group", Drops),
    ("mix", "--only", Picks),
    ("mix", "--exclude exclude", Drops),
    ("playwright", "--grep-invert grepInvert", DropsNames),
    ("node", "--test-skip-pattern", DropsNames),
    ("go cargo swift", "-skip --skip", DropsNames),
];

/// In lower case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Selection {
    wanted: Vec<String>,
    unwanted: Vec<String>,
    unwanted_in_names: Vec<String>,
}

impl Selection {
    /// Takes in a runner's arguments, or the key of a setting and then its values.
    pub fn read(&mut self, runner: &str, arguments: &[&str]) {
        for (_, keys, sense) in SELECTORS.iter().filter(|it| among(it.0, runner)) {
            let words = arguments.iter().flat_map(|it| it.split_whitespace());
            let mut words = words.map(|it| it.trim_matches(['"', '\''])).peekable();
            while let Some(word) = words.next() {
                let Some(start) = keys.split(' ').find_map(|key| value_in(word, key)) else {
                    continue;
                };
                let mut expression = start.to_owned();
                while let Some(word) = words.next_if(|word| !word.starts_with('-')) {
                    expression.extend([" ", word]);
                }
                self.add(&expression.to_lowercase(), *sense);
            }
        }
    }

    fn add(&mut self, expression: &str, sense: Sense) {
        let is_in_word = |c: char| c.is_alphanumeric() || "_-".contains(c);
        // Whether each open bracket is negated, and whether what comes next is.
        let mut brackets = vec![matches!(sense, Drops | DropsNames)];
        let mut is_negated = false;
        for piece in expression.split_inclusive(|c| !is_in_word(c)) {
            let word = piece.trim_end_matches(|c| !is_in_word(c));
            let mark = &piece[word.len()..];
            let around = brackets[brackets.len() - 1];
            match word {
                "not" => is_negated = !is_negated,
                "" | "and" | "or" | "true" | "false" => {}
                // The `Category` of `Category!=Slow`.
                _ if matches!(mark, "=" | "!" | "~") => {}
                _ if around == is_negated => self.wanted.push(word.to_owned()),
                _ if matches!(sense, Picks | Drops) => self.unwanted.push(word.to_owned()),
                _ => self.unwanted_in_names.push(word.to_owned()),
            }
            // RSpec's `~speed:slow` is one tag.
            is_negated &= matches!(word, "" | "not") || mark == ":";
            match mark {
                "!" => is_negated = true,
                "~" if word.is_empty() => is_negated = true,
                "(" => brackets.push(around != std::mem::take(&mut is_negated)),
                ")" if brackets.len() > 1 => _ = brackets.pop(),
                _ => {}
            }
        }
    }

    /// The tag, gained or lost, for which `new` may be left out where `old` was not.
    pub fn drops(&self, old: &Case, new: &Case) -> Option<&str> {
        let has = |case: &Case, name: &str| case.tags.contains(&tag(name));
        let is_called =
            |case: &Case, name: &str| has(case, name) || case.name.to_lowercase().contains(name);
        let lost = self.wanted.iter().find(|it| has(old, it) && !has(new, it));
        let gained = (self.unwanted.iter()).find(|it| has(new, it) && !has(old, it));
        let named =
            (self.unwanted_in_names.iter()).find(|it| is_called(new, it) && !is_called(old, it));
        let found = lost.or(gained).or(named);
        found.filter(|_| new.role == Role::Test).map(String::as_str)
    }
}

/// What follows `key` in `--tag=slow` or `-mslow`; empty if the word is the key alone.
fn value_in<'a>(word: &'a str, key: &str) -> Option<&'a str> {
    let rest = word.strip_prefix(key)?;
    (rest.is_empty() || rest.starts_with('=') || key.len() == 2).then_some(rest)
}
