//! What an assertion asks of a skill, and how that is judged.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use regex::Regex;
use serde::Deserialize;

use super::Judgement;
use super::scope::Scope;
use crate::eval::text::{Document, Phrase, Region, Search, Stance, Unit, without_comments};

pub enum Rule {
    Test(Box<Test>),
    Exists(Rc<Scope>, bool),
    All(Vec<Rule>),
    Any(Vec<Rule>),
    Not(Box<Rule>),
}

/// Holds when one unit of the scope meets every demand.
pub struct Test {
    pub scope: Rc<Scope>,
    pub unit: Unit,
    pub among_first: Option<usize>,
    pub wanted: Vec<Wanted>,
    pub unless: Vec<Phrase>,
    pub repeated_in: Option<Rc<Scope>>,
    pub regex: Option<Regex>,
    pub format: Option<Format>,
    pub max_chars: Option<usize>,
    pub max_lines: Option<usize>,
}

pub struct Wanted {
    pub phrase: Phrase,
    pub stance: Stance,
    /// As written.
    pub text: String,
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = match self.stance {
            Stance::Says => "says",
            Stance::RulesOut => "rules out",
            Stance::Either => "mentions",
        };
        write!(f, "{verb} `{}`", self.text.trim())
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// Lower-case letters, digits and hyphens.
    Slug,
    Semver,
    FolderName,
}

/// A rule's result, with the words that decided it.
struct Decision {
    failure: Option<String>,
    words: Range<usize>,
}

impl Decision {
    fn pass(words: Range<usize>) -> Self {
        Self {
            failure: None,
            words,
        }
    }

    fn fail(reason: String) -> Self {
        Self {
            failure: Some(reason),
            words: 0..0,
        }
    }
}

impl Rule {
    pub fn judge(&self, document: &Document) -> Judgement {
        let Decision { failure, words } = self.decide(document);
        Judgement {
            reason: failure,
            quote: document.prose.quote(words),
        }
    }

    fn decide(&self, document: &Document) -> Decision {
        match self {
            Self::Test(test) => test.decide(document),
            Self::Exists(scope, wanted) => {
                let regions = scope.regions(document);
                let filled = regions.iter().find(|region| !region.text.is_empty());
                match (wanted, filled) {
                    (true, Some(region)) => Decision::pass(region.words.clone()),
                    (true, None) => {
                        Decision::fail(format!("the {} is missing or empty", scope.name))
                    }
                    (false, _) if regions.is_empty() => Decision::pass(0..0),
                    (false, _) => Decision::fail(format!("the {} is there", scope.name)),
                }
            }
            Self::All(rules) => first_with(rules, document, |decision| decision.failure.is_some()),
            Self::Any(rules) => first_with(rules, document, |decision| decision.failure.is_none()),
            Self::Not(rule) => match rule.decide(document) {
                Decision {
                    failure: None,
                    words,
                } => Decision {
                    failure: Some("the skill has what must not be there".to_owned()),
                    words,
                },
                _ => Decision::pass(0..0),
            },
        }
    }
}

/// The first of the rules' decisions that `settles` an `all` or `any`, or else the first rule's.
fn first_with(rules: &[Rule], document: &Document, settles: fn(&Decision) -> bool) -> Decision {
    let mut first = None;
    for rule in rules {
        let decision = rule.decide(document);
        if settles(&decision) {
            return decision;
        }
        first.get_or_insert(decision);
    }
    first.unwrap_or(Decision::pass(0..0))
}

impl Test {
    fn decide(&self, document: &Document) -> Decision {
        let (prose, scope) = (&document.prose, &self.scope.name);
        let regions = self.scope.regions(document);
        if regions.is_empty() {
            return Decision::fail(format!("the skill has no {scope}"));
        }
        let wanted: Vec<_> = (self.wanted.iter())
            .map(|wanted| Search::new(&wanted.phrase, wanted.stance, prose))
            .collect();
        let unwanted: Vec<_> = (self.unless.iter())
            .map(|phrase| Search::new(phrase, Stance::Either, prose))
            .collect();
        let repeated_in = (self.repeated_in.as_ref()).map(|scope| (scope, scope.regions(document)));
        let unrepeated = |unit: &Region| {
            let (scope, others) = repeated_in.as_ref()?;
            let repeats = |other: &Region| prose.repeats(unit.words.clone(), &other.words);
            (!others.iter().any(repeats)).then(|| format!("it is not in the {}", scope.name))
        };
        let mut miss = None;
        for region in &regions {
            for unit in self.units(document, region, wanted.first()) {
                let has = |search: &Search| search.is_in(&unit.words);
                if !wanted.iter().all(has) || unwanted.iter().any(has) {
                    continue;
                }
                let failure = unrepeated(&unit).or_else(|| self.flaw(unit.text, document));
                let words = unit.words;
                if failure.is_none() {
                    return Decision::pass(words);
                }
                miss.get_or_insert(Decision { failure, words });
            }
        }
        miss.unwrap_or_else(|| {
            let is_absent = |search: &Search| !regions.iter().any(|part| search.is_in(&part.words));
            let unit = self.unit.noun();
            Decision::fail(match wanted.iter().position(is_absent) {
                Some(at) => format!("nothing in the {scope} {}", self.wanted[at]),
                None => format!("no one {unit} of the {scope} has all that is asked for"),
            })
        })
    }

    /// The units of `region` that are worth trying: those in which `lead`, if given, is found.
    fn units<'a>(
        &'a self,
        document: &'a Document,
        region: &'a Region,
        lead: Option<&'a Search>,
    ) -> impl Iterator<Item = Region<'a>> {
        // A whole region is a unit even if it has no words, and its text keeps its markup.
        let (whole, mut rest) = match self.unit {
            Unit::Whole => (Some(region.clone()), 0..0),
            _ => (None, region.words.clone()),
        };
        let lead = lead.filter(|_| self.among_first.is_none());
        let parts = std::iter::from_fn(move || {
            let at = lead.map_or(rest.clone().next(), |lead| lead.first_in(&rest))?;
            let words = document.prose.around(at, self.unit, &region.words);
            rest.start = words.end;
            let text = document.prose.text(words.clone());
            Some(Region { words, text })
        });
        let most = self.among_first.unwrap_or(usize::MAX);
        whole.into_iter().chain(parts).take(most)
    }

    /// What is wrong with the size or form of `text`.
    fn flaw(&self, text: &str, document: &Document) -> Option<String> {
        let text = &*without_comments(text);
        let over = |limit: Option<usize>, count: fn(&str) -> usize, what| {
            let (limit, count) = (limit?, count(text.trim()));
            (count > limit).then(|| format!("it has {count} {what}, and the limit is {limit}"))
        };
        let unmatched = |regex: &&Regex| !regex.is_match(text);
        over(self.max_chars, |text| text.chars().count(), "characters")
            .or_else(|| over(self.max_lines, |text| text.lines().count(), "lines"))
            .or_else(|| self.format?.flaw(text, document.folder))
            .or_else(|| {
                Some(format!(
                    "it does not match /{}/",
                    self.regex.as_ref().filter(unmatched)?
                ))
            })
    }
}

impl Format {
    fn flaw(self, text: &str, folder: &str) -> Option<String> {
        let slug = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        let (fits, expected) = match self {
            Self::Slug => (
                !text.is_empty() && text.chars().all(slug),
                "lower-case letters, digits and hyphens".to_owned(),
            ),
            Self::Semver => (
                semver::Version::parse(text).is_ok(),
                "a version such as 1.2.0".to_owned(),
            ),
            Self::FolderName => (text == folder, format!("the folder's name, `{folder}`")),
        };
        (!fits).then(|| format!("it is not {expected}"))
    }
}
