//! Which headings, labels and tags are open at a block, and so whether it is a criterion.

use super::blocks::{Block, Kind};
use super::table::Cell;
use super::topic::Topics;
use crate::brief::command::Shape;
use crate::brief::vocabulary::headings::Topic;

/// How surely a part of the brief is its definition of done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A `Run:` line among the steps, or a section on testing.
    Incidental,
    /// "Verification for the handover", which counts if it has a suite: it may name a feature.
    Hinted,
    /// "Verification".
    Proof,
    /// "Definition of done".
    Named,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    Outside,
    /// Notes, results, a rollback. It may interrupt criteria of some rank.
    Barred(Option<Rank>),
    Criteria {
        rank: Rank,
        by_hand: bool,
    },
}

impl Zone {
    pub fn criteria(rank: Rank) -> Self {
        Self::Criteria {
            rank,
            by_hand: false,
        }
    }

    /// In a table of keys and values, a key such as "Done when" is the heading of its row.
    pub fn of_row(self, cells: &[Cell]) -> Self {
        let ([key, value], None) = (cells, self.rank()) else {
            return self;
        };
        let mut spans = value.prose.spans.iter();
        let has_command = spans.any(|span| Shape::of(&span.code) == Some(Shape::Known));
        match Topics::of_plain_line(&key.prose.text).main() {
            Some(Topic::Done) if self == Self::Outside => Self::criteria(Rank::Named),
            Some(Topic::Proof) if self == Self::Outside && has_command => {
                Self::criteria(Rank::Proof)
            }
            _ => self,
        }
    }

    pub fn rank(self) -> Option<Rank> {
        match self {
            Self::Criteria { rank, .. } => Some(rank),
            _ => None,
        }
    }

    /// The zone below a label that stands in this one. No label ends notes or a rollback.
    pub fn under_label(self, topics: &Topics) -> Self {
        match self {
            Self::Barred(_) if !topics.has(Topic::Barred) => self,
            _ => self.under(topics),
        }
    }

    /// The zone below a heading or a tag that stands in this one.
    pub fn under(self, topics: &Topics) -> Self {
        let named = [
            (Topic::Done, Rank::Named),
            (Topic::Proof, Rank::Proof),
            (Topic::Testing, Rank::Incidental),
        ];
        let own = named.into_iter().find(|&(topic, _)| topics.has(topic));
        let own = own.map(|(_, rank)| rank);
        if topics.has(Topic::Barred) {
            return Self::Barred(self.rank());
        }
        if matches!(self, Self::Barred(_)) && own != Some(Rank::Named) {
            return self;
        }
        let was_by_hand = matches!(self, Self::Criteria { by_hand: true, .. });
        let by_hand = !topics.has(Topic::Automated) && (was_by_hand || topics.has(Topic::Manual));
        own.max(self.rank())
            .map_or(self, |rank| Self::Criteria { rank, by_hand })
    }
}

/// What ends a scope.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// A heading of this level or above.
    Heading(usize),
    /// The closing tag.
    Tag,
    /// The end of the list item at this depth.
    Item(usize),
    /// The next numbered line, as after `5. Acceptance criteria`.
    Numbered,
    /// The next label, or the end of the item, at this depth.
    Label(usize),
}

/// Whether a label is a part of the label for criteria above it, or the next one after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Belongs {
    No,
    /// Only if that one began with a part.
    Maybe,
    Yes,
}

struct Scope {
    reach: Reach,
    zone: Zone,
    /// Whether it holds more than its label.
    is_filled: bool,
    /// Whether it began with another label, as a heading begins with a subheading.
    has_parts: bool,
}

#[derive(Default)]
pub struct Scopes(Vec<Scope>);

impl Scopes {
    pub fn zone(&self) -> Zone {
        self.0.last().map_or(Zone::Outside, |scope| scope.zone)
    }

    pub fn open(&mut self, reach: Reach, zone: Zone) {
        self.0.push(Scope {
            reach,
            zone,
            is_filled: false,
            has_parts: false,
        });
    }

    pub fn fill(&mut self) {
        if let Some(scope) = self.0.last_mut() {
            scope.is_filled = true;
        }
    }

    /// Closes the scopes that end before `block`.
    pub fn reach(&mut self, block: &Block) {
        let leaves =
            |depth: usize| block.depth < depth || (block.item.is_some() && block.depth == depth);
        while let Some(scope) = self.0.last() {
            let ends = match (&block.kind, scope.reach) {
                (Kind::Close, Reach::Tag) => {
                    self.0.pop();
                    return;
                }
                (_, Reach::Tag) => false,
                (Kind::Close, _) => true,
                (Kind::Heading(level, _), Reach::Heading(open)) => *level <= open,
                (_, Reach::Heading(_)) => false,
                (Kind::Heading(..) | Kind::Rule, _) => true,
                (_, Reach::Item(depth) | Reach::Label(depth)) => leaves(depth),
                (_, Reach::Numbered) => {
                    block.depth == 1 && block.item.is_some_and(|item| item.numbered)
                }
            };
            if !ends {
                return;
            }
            self.0.pop();
        }
    }

    /// Closes the labels that a new one at `depth` replaces.
    pub fn reach_label(&mut self, depth: usize, belongs: Belongs) {
        let may_be_part = belongs != Belongs::No;
        while let Some(scope) = self
            .0
            .last_mut()
            .filter(|scope| scope.reach == Reach::Label(depth))
        {
            scope.has_parts |= !scope.is_filled && may_be_part;
            let keeps = belongs == Belongs::Yes || (may_be_part && scope.has_parts);
            let is_part = matches!(scope.zone, Zone::Criteria { by_hand: true, .. });
            if keeps && scope.zone.rank().is_some() && !(is_part && scope.is_filled) {
                return;
            }
            self.0.pop();
        }
    }

    /// Closes a section on verification that has its list, at a subheading which begins the work.
    pub fn reach_task(&mut self) {
        let is_over = |scope: &mut Scope| {
            matches!(scope.reach, Reach::Heading(_))
                && scope.is_filled
                && scope.zone.rank() == Some(Rank::Proof)
        };
        self.0.pop_if(is_over);
    }

    /// Closes a label whose list is over, at a paragraph that goes on to something else.
    pub fn reach_paragraph(&mut self, depth: usize) {
        self.0
            .pop_if(|scope| scope.reach == Reach::Label(depth) && scope.is_filled);
    }
}
