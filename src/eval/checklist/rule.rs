//! What an assertion asks of a skill, and how that is judged.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use globset::{Glob, GlobMatcher};
use regex::Regex;
use serde::Deserialize;

use super::Outcome;
use crate::eval::text::{Document, Hits, Phrase, Region, Stance, Unit, without_comments};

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

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// Lower-case letters, digits and hyphens.
    Slug,
    Semver,
    FolderName,
}

/// The first of `parts` that a skill has.
pub struct Scope {
    pub name: String,
    parts: Vec<Part>,
}

pub enum Part {
    Skill,
    Body,
    Field(String),
    Section(Vec<Phrase>),
    Block(Vec<Phrase>),
    /// The matcher is a regex, so it is compiled only for a skill that has references.
    File(Glob, OnceCell<GlobMatcher>),
    Named(Rc<Scope>),
}

impl Scope {
    pub fn new(name: &str, parts: Vec<Part>) -> Rc<Self> {
        let name = name.to_owned();
        Rc::new(Self { name, parts })
    }

    pub fn always_exists(&self) -> bool {
        self.parts.iter().any(|part| match part {
            Part::Named(scope) => scope.always_exists(),
            _ => matches!(part, Part::Skill | Part::Body),
        })
    }

    fn regions<'a>(&self, document: &'a Document) -> Vec<Region<'a>> {
        let mut found = self.parts.iter().map(|part| match part {
            Part::Skill => document.everything(),
            Part::Body => vec![document.body()],
            Part::Field(name) => document.field(name).into_iter().collect(),
            Part::Section(heading) => document.sections(heading),
            Part::Block(content) => document.blocks(content),
            Part::File(glob, matcher) => document.references(|name| {
                matcher
                    .get_or_init(|| glob.compile_matcher())
                    .is_match(name)
            }),
            Part::Named(scope) => scope.regions(document),
        });
        found
            .find(|regions| !regions.is_empty())
            .unwrap_or_default()
    }
}

/// A rule's result, with the words that decided it.
struct Verdict {
    failure: Option<String>,
    words: Range<usize>,
}

impl Verdict {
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
    pub fn judge(&self, document: &Document) -> Outcome {
        let Verdict { failure, words } = self.verdict(document);
        Outcome {
            reason: failure,
            quote: document.prose.quote(words),
        }
    }

    fn verdict(&self, document: &Document) -> Verdict {
        match self {
            Self::Test(test) => test.verdict(document),
            Self::Exists(scope, wanted) => {
                let regions = scope.regions(document);
                let filled = regions.iter().find(|region| !region.text.is_empty());
                match (wanted, filled) {
                    (true, Some(region)) => Verdict::pass(region.words.clone()),
                    (true, None) => {
                        Verdict::fail(format!("the {} is missing or empty", scope.name))
                    }
                    (false, _) if regions.is_empty() => Verdict::pass(0..0),
                    (false, _) => Verdict::fail(format!("the {} is there", scope.name)),
                }
            }
            Self::All(rules) => first_with(rules, document, |verdict| verdict.failure.is_some()),
            Self::Any(rules) => first_with(rules, document, |verdict| verdict.failure.is_none()),
            Self::Not(rule) => match rule.verdict(document) {
                Verdict {
                    failure: None,
                    words,
                } => Verdict {
                    failure: Some("the skill has what must not be there".to_owned()),
                    words,
                },
                _ => Verdict::pass(0..0),
            },
        }
    }
}

/// The first verdict that `decides`, or else the first of all.
fn first_with(rules: &[Rule], document: &Document, decides: fn(&Verdict) -> bool) -> Verdict {
    let mut first = None;
    for rule in rules {
        let verdict = rule.verdict(document);
        if decides(&verdict) {
            return verdict;
        }
        first.get_or_insert(verdict);
    }
    first.unwrap_or(Verdict::pass(0..0))
}

impl Test {
    fn verdict(&self, document: &Document) -> Verdict {
        let (prose, scope) = (&document.prose, &self.scope.name);
        let regions = self.scope.regions(document);
        if regions.is_empty() {
            return Verdict::fail(format!("the skill has no {scope}"));
        }
        let mut wanted = Vec::new();
        for Wanted {
            phrase,
            stance,
            text,
        } in &self.wanted
        {
            let hits = phrase.find(prose, *stance);
            if regions
                .iter()
                .all(|region| hits.within(&region.words).is_empty())
            {
                let verb = match stance {
                    Stance::Says => "says",
                    Stance::RulesOut => "rules out",
                    Stance::Either => "mentions",
                };
                return Verdict::fail(format!("nothing in the {scope} {verb} `{}`", text.trim()));
            }
            wanted.push(hits);
        }
        let find = |phrase: &Phrase| phrase.find(prose, Stance::Either);
        let unwanted: Vec<Hits> = self.unless.iter().map(find).collect();
        let repeats_in = self
            .repeated_in
            .as_ref()
            .map(|scope| (scope, scope.regions(document)));
        let mut miss = None;
        for region in &regions {
            for unit in self.units(document, region, wanted.first()) {
                let has = |hits: &Hits| !hits.within(&unit.words).is_empty();
                if !wanted.iter().all(has) || unwanted.iter().any(has) {
                    continue;
                }
                let repeats = |other: &Region| prose.repeats(unit.words.clone(), &other.words);
                let unrepeated = repeats_in
                    .as_ref()
                    .filter(|(_, others)| !others.iter().any(repeats));
                let unrepeated =
                    unrepeated.map(|(other, _)| format!("it is not in the {}", other.name));
                match unrepeated.or_else(|| self.flaw(unit.text, document)) {
                    None => return Verdict::pass(unit.words),
                    failure => miss.get_or_insert(Verdict {
                        failure,
                        words: unit.words,
                    }),
                };
            }
        }
        miss.unwrap_or_else(|| {
            let unit = match self.unit {
                Unit::Sentence => "sentence",
                Unit::Paragraph => "paragraph",
                Unit::Section => "section",
                Unit::Whole => "part",
            };
            Verdict::fail(format!(
                "no one {unit} of the {scope} has all that is asked for"
            ))
        })
    }

    /// The units of `region` that are worth trying: those with one of `hits`, if given.
    fn units<'a>(
        &self,
        document: &'a Document,
        region: &Region<'a>,
        hits: Option<&Hits>,
    ) -> Vec<Region<'a>> {
        if self.unit == Unit::Whole {
            return vec![region.clone()];
        }
        let hits = hits.filter(|_| self.among_first.is_none());
        let mut units = Vec::new();
        let mut rest = region.words.clone();
        while !rest.is_empty() && self.among_first != Some(units.len()) {
            let next = hits.map_or(Some(&rest.start), |hits| hits.within(&rest).first());
            let Some(&at) = next else { break };
            let words = document.prose.around(at, self.unit, &region.words);
            rest.start = words.end;
            let text = document.prose.text(words.clone());
            units.push(Region { words, text });
        }
        units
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
