//! The part of a skill in which a rule looks.

use std::rc::Rc;

use crate::eval::text::{Document, Phrase, Region};
use crate::project::tree::LooseGlob;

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
    File(LooseGlob),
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
            Part::File(glob) => document.references(|name| glob.matches(name)),
            Part::Named(scope) => scope.regions(document),
        });
        found
            .find(|regions| !regions.is_empty())
            .unwrap_or_default()
    }
}
