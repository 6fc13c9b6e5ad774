//! The markers, tags and categories of a test, by which a runner can be told to leave it out.

use std::collections::HashMap;

use super::language::{Family, Meaning};
use super::lexer::{self, Kind, NEARBY};
use super::marks::Marks;
use super::pattern::Hit;

/// The hash by which a tag is known, however it is capitalised.
pub fn tag(name: &str) -> u32 {
    lexer::hash(&name.trim_start_matches('@').to_lowercase())
}

impl Marks<'_> {
    /// The tags that each scope has of its own.
    pub fn tags(&self, hits: &[Hit]) -> HashMap<usize, Vec<u32>> {
        let Self {
            tokens, outline, ..
        } = *self;
        let mut own: HashMap<usize, Vec<u32>> = HashMap::new();
        let mut aliases: HashMap<u32, Vec<u32>> = HashMap::new();
        for hit in hits.iter().filter(|hit| hit.meaning == Meaning::Tag) {
            let names = (hit.start..hit.end).take(NEARBY).filter(|&at| {
                matches!(tokens.kind(at), Some(Kind::Word | Kind::Text))
                    && !matches!(tokens.word(at), "Test" | "pytest" | "mark")
            });
            let mut tags = Vec::new();
            for at in names {
                tags.push(tag(tokens.text(at)));
                let meant = aliases.get(&tokens.list[at].hash).into_iter().flatten();
                tags.extend(meant.take(NEARBY));
            }
            match (self.alias(hit), self.bearer(hit)) {
                (Some(name), _) => _ = aliases.insert(name, tags),
                (None, Some(scope)) => own.entry(scope).or_default().extend(tags),
                (None, None) => {}
            }
        }
        // `describe("sums @slow", …)`
        for (at, scope) in outline.scopes.iter().enumerate() {
            for word in scope.name.split(' ').filter(|word| word.starts_with('@')) {
                own.entry(at).or_default().push(tag(word));
            }
        }
        own
    }

    /// The scope that a tag is on.
    fn bearer(&self, hit: &Hit) -> Option<usize> {
        let Self {
            tokens, outline, ..
        } = *self;
        let scope = outline.at(hit.start);
        match self.language.family {
            // A symbol is metadata only in the head of an example or a group.
            Family::Ruby => {
                let head = outline.scopes[scope].extent.start;
                let goes_on =
                    |&end: &usize| tokens.follows(end, b',').then(|| tokens.line_end(end));
                let ends = std::iter::successors(Some(tokens.line_end(head)), goes_on);
                (scope > 0 && ends.take(8).any(|end| hit.start < end)).then_some(scope)
            }
            Family::Elixir if tokens.word(hit.start + 1) == "tag" => (hit.end..tokens.len())
                .take(NEARBY)
                .find(|&at| tokens.starts_line(at) && !tokens.is(at, b'@'))
                .map(|at| outline.at(at)),
            _ => Some(scope),
        }
    }
}
