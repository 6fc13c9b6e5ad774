//! The part of a skill in which a rule looks.

use std::cell::OnceCell;
use std::rc::Rc;

use globset::{Glob, GlobMatcher};

use crate::eval::text::{Document, Phrase, Region};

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

    pub fn regions<'a>(&self, document: &'a Document) -> Vec<Region<'a>> {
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
