//! Which test of now is which test of the start, through renames, moves and edits.

use std::collections::HashMap;
use std::hash::Hash;

use super::source::{Case, Role};
use Kinship::{Alike, Same};

/// No test is weighed against more than this many, so that time stays linear.
pub const MOST_CANDIDATES: usize = 512;
const MOST_OFFERS: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub path: &'a str,
    pub case: &'a Case,
}

#[derive(Clone, Copy)]
pub struct Heir {
    /// Among the new cases.
    pub index: usize,
    pub kinship: Kinship,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kinship {
    /// It has the name or the body of the old one.
    Same,
    /// It only resembles it.
    Alike,
}

pub struct Pairs<'a> {
    old: &'a [Placed<'a>],
    new: &'a [Placed<'a>],
    /// For each old case.
    pub heirs: Vec<Option<Heir>>,
    /// For each new case, whether it is an heir.
    pub taken: Vec<bool>,
}

impl<'a> Pairs<'a> {
    /// `may_move` says whether a test still runs after going from one file to another.
    pub fn new(
        old: &'a [Placed<'a>],
        new: &'a [Placed<'a>],
        may_move: impl Fn(&str, &str) -> bool,
    ) -> Self {
        let mut pairs = Self {
            old,
            new,
            heirs: vec![None; old.len()],
            taken: vec![false; new.len()],
        };
        let runs = |old: Placed, new: Placed| old.path == new.path || may_move(old.path, new.path);
        let always = |_: Placed, _: Placed| true;
        // From the surest signs to the weakest.
        pairs.by(|it| (it.path, &it.case.name, it.case.body), Same, always);
        pairs.by(|it| (&it.case.name, it.case.body), Same, runs);
        pairs.by(|it| (it.path, &it.case.name), Same, always);
        pairs.by(|it| (it.path, it.case.body), Same, always);
        pairs.by(|it| it.case.body, Same, runs);
        let moved_and_edited =
            |old: Placed, new: Placed| likeness(old.case, new.case) >= 0.3 && runs(old, new);
        pairs.by(|it| &it.case.name, Same, moved_and_edited);
        let asserts =
            |old: Placed, _: Placed| !old.case.assertions.is_empty() && old.case.role == Role::Test;
        pairs.by(|it| (it.path, it.case.values), Alike, asserts);
        pairs.by_likeness(runs);
        pairs
    }

    /// Pairs the tests that were both renamed and edited.
    fn by_likeness(&mut self, runs: impl Fn(Placed, Placed) -> bool) {
        let mut survivors: HashMap<&str, Vec<&Case>> = HashMap::new();
        for (old, heir) in self.old.iter().zip(&self.heirs) {
            if heir.is_some() && old.case.role == Role::Test {
                survivors.entry(old.path).or_default().push(old.case);
            }
        }
        // A test that is more like one that is still there is a copy of that one.
        let succeeds = |old: Placed, new: Placed| {
            let like = likeness(old.case, new.case);
            let mut rivals = survivors
                .get(old.path)
                .into_iter()
                .flatten()
                .take(MOST_CANDIDATES);
            let shares_assertion = old
                .case
                .assertions
                .iter()
                .any(|it| new.case.assertions.contains(it));
            let is_copy = |rival: &&Case| {
                rival.body == new.case.body || !shares_assertion && likeness(rival, new.case) > like
            };
            (like >= 0.5 || like >= 0.3 && containment(old.case, new.case) >= 0.85)
                && old.case.role == Role::Test
                && !rivals.any(is_copy)
                && runs(old, new)
        };
        self.by(|it| it.path, Alike, succeeds);
        let moved =
            |old: Placed, new: Placed| likeness(old.case, new.case) >= 0.6 && succeeds(old, new);
        self.by(|_| (), Alike, moved);
    }

    /// Pairs each old case that is left with the likest new one that has its key and `suits` it.
    fn by<K: Hash + Eq>(
        &mut self,
        key: impl Fn(Placed<'a>) -> K,
        kinship: Kinship,
        suits: impl Fn(Placed, Placed) -> bool,
    ) {
        let mut waiting: HashMap<(Role, K), Vec<usize>> = HashMap::new();
        for (index, &new) in self
            .new
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.taken[*index])
        {
            waiting
                .entry((new.case.role, key(new)))
                .or_default()
                .push(index);
        }
        let mut offers = Vec::new();
        let mut turns: HashMap<(Role, K), usize> = HashMap::new();
        for (at, &old) in self
            .old
            .iter()
            .enumerate()
            .filter(|(at, _)| self.heirs[*at].is_none())
        {
            let Some(candidates) = waiting.get(&(old.case.role, key(old))) else {
                continue;
            };
            // In a crowd, each looks at those around its own place in the order.
            let turn = turns.entry((old.case.role, key(old))).or_default();
            let width = (MOST_OFFERS / candidates.len()).clamp(8, MOST_CANDIDATES);
            let first = turn
                .saturating_sub(width / 2)
                .min(candidates.len().saturating_sub(width));
            *turn += 1;
            for &index in candidates[first..].iter().take(width) {
                if suits(old, self.new[index]) {
                    let case = self.new[index].case;
                    // Of two that are equally like it, the one with the same marks wins.
                    let edge = if old.case.marks == case.marks {
                        0.001
                    } else {
                        0.0
                    };
                    offers.push((likeness(old.case, case) + edge, at, index));
                }
            }
        }
        offers.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, at, index) in offers {
            if self.heirs[at].is_none() && !self.taken[index] {
                self.heirs[at] = Some(Heir { index, kinship });
                self.taken[index] = true;
            }
        }
    }
}

fn bits(case: &Case) -> u128 {
    u128::from(case.sketch[0]) << 64 | u128::from(case.sketch[1])
}

/// From 0 to 1: the share of their words and values that both have.
fn likeness(a: &Case, b: &Case) -> f32 {
    (bits(a) & bits(b)).count_ones() as f32 / (bits(a) | bits(b)).count_ones().max(1) as f32
}

/// From 0 to 1: the share of the words and values of `part` that `whole` has.
pub fn containment(part: &Case, whole: &Case) -> f32 {
    (bits(part) & bits(whole)).count_ones() as f32 / bits(part).count_ones().max(1) as f32
}
