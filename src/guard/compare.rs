//! What the tests of the start have lost.

use std::collections::{HashMap, HashSet};

use super::discovery::Discovery;
use super::pairing::{Kinship, MOST_CANDIDATES, Pairs, Placed, containment};
use super::report::{Lost, Noted, Review};
use super::source::{Case, Effect, Mark, Obstacle, Role, is_blunted, is_inverted, lexer};

/// Compares the cases of the files that changed, as they were and as they are.
pub fn compare(
    old: &[Placed],
    new: &[Placed],
    discovery: &Discovery,
    may_move: impl Fn(&str, &str) -> bool,
    review: &mut Review,
) {
    let pairs = Pairs::new(old, new, &may_move);
    let mut ancestors: Vec<Option<&Case>> = vec![None; new.len()];
    for (old, heir) in old.iter().zip(&pairs.heirs) {
        if let Some(heir) = heir {
            ancestors[heir.index] = Some(old.case);
        }
    }
    let mut gains = Gains::new(new, &ancestors, discovery, &may_move);
    for (&old, heir) in old.iter().zip(&pairs.heirs) {
        if let Some(heir) = heir.filter(|_| !is_dead(old.case)) {
            compare_pair(old, new[heir.index].case, &mut gains, review);
            if heir.kinship == Kinship::Alike {
                review.note(old.path, Noted::Replaced, &old.case.name);
            }
        }
    }
    // Deleting one of two identical tests loses nothing.
    let heirs = || old.iter().zip(&pairs.heirs);
    let kept: HashSet<_> = heirs()
        .filter(|(_, heir)| heir.is_some())
        .map(|(old, _)| identity(old))
        .collect();
    for (&old, _) in heirs().filter(|(old, heir)| heir.is_none() && !kept.contains(&identity(old)))
    {
        account_for(old, &mut gains, review);
    }
    for (new, _) in new.iter().zip(&pairs.taken).filter(|(_, taken)| !**taken) {
        // In the shell, a new function can take the name of an assertion from another file.
        let replaces = |mark: &Mark| {
            new.case.role == Role::Helper && mark.0 == Effect::Stub && new.path.ends_with("sh")
        };
        for mark in new
            .case
            .marks
            .iter()
            .filter(|mark| spoils_new_test(mark) || replaces(mark))
        {
            review.lose(new.path, marked(new.case, mark.0), &new.case.name);
        }
    }
}

/// Another took its name before the start, so it never ran.
fn is_dead(case: &Case) -> bool {
    case.obstacles.contains(&Obstacle::Replaced)
}

fn marked(case: &Case, effect: Effect) -> Lost {
    match case.role {
        Role::Test => Lost::Marked(effect),
        Role::Helper | Role::TopLevel => Lost::MarkedAround(effect),
    }
}

/// Tests in different groups may differ in their set-up alone, so the group counts too.
fn identity<'a>(it: &Placed<'a>) -> (&'a str, u32, &'a str, u32, &'a [Mark]) {
    (
        it.path,
        it.case.group,
        &it.case.name,
        it.case.body,
        &it.case.marks,
    )
}

/// A new test may be for one system only, or expect a panic. It may not be dead on arrival.
fn spoils_new_test(mark: &Mark) -> bool {
    matches!(
        mark,
        Mark(Effect::Focus, _) | Mark(Effect::Skip | Effect::ExpectedFailure | Effect::Exit, None)
    )
}

fn compare_pair(old: Placed, new: &Case, gains: &mut Gains, review: &mut Review) {
    let (path, before) = (old.path, old.case);
    let mut lose = |kind| review.lose(path, kind, &before.name);
    if let Some(obstacle) = gains.discovery.obstacle(before, new) {
        return lose(Lost::Uncollected(obstacle));
    }
    if let Some(tag) = gains.discovery.selection.drops(before, new) {
        return lose(Lost::Deselected(tag.to_owned()));
    }
    for mark in without(&new.marks, &before.marks) {
        // A skip that had no condition may be given one.
        if !before.marks.contains(&Mark(mark.0, None)) || mark.1.is_none() {
            lose(marked(new, mark.0));
        }
    }
    if new.calls.iter().any(|call| gains.skippers.contains(call)) {
        lose(marked(new, Effect::Skip));
    }
    let (gone, gained) = (
        without(&before.assertions, &new.assertions),
        without(&new.assertions, &before.assertions),
    );
    let is_sharp = |new: &&u32| {
        !gone
            .iter()
            .take(lexer::NEARBY)
            .any(|&old| is_blunted(old, **new))
    };
    let gained = gained.iter().filter(is_sharp).count();
    let missing = gains.unmoved(old, gone);
    let missing_rows = gains.unmoved(old, without(rows(before), rows(new)));
    let new_rows = without(rows(new), rows(before)).len();
    let through_helpers: usize = new
        .calls
        .iter()
        .filter_map(|call| gains.helpers.get(call))
        .sum();
    let made_up = gained + through_helpers;
    // A test that has become a table runs each assertion once for each row.
    let tabled = if new.assertions.is_empty() || before.rows.is_some() {
        0
    } else {
        new_rows * new.assertions.len()
    };
    let inverted = |case: &Case| {
        case.assertions
            .iter()
            .filter(|it| is_inverted(**it))
            .count()
    };
    if missing > 0 && inverted(new) > inverted(before) {
        lose(Lost::Inverted);
    } else if missing > made_up + tabled {
        lose(Lost::Assertions);
    } else if missing_rows > new_rows && new.rows.is_some() {
        lose(Lost::Rows);
    } else if new.is_empty && !before.is_empty && before.role == Role::Test {
        lose(Lost::Emptied);
    } else if missing + missing_rows > 0 {
        review.note(path, Noted::AssertionsChanged, &before.name);
    }
}

/// For a case with no heir: it was merged into others, or it is lost.
fn account_for(old: Placed, gains: &mut Gains, review: &mut Review) {
    let (path, case) = (old.path, old.case);
    // The calls of a helper counted as assertions of its callers.
    if case.role == Role::Helper || is_dead(case) {
        return;
    }
    let all_moved = gains.unmoved(old, case.assertions.clone()) == 0;
    if all_moved && (case.role == Role::TopLevel || !case.assertions.is_empty()) {
        return;
    }
    if case.role == Role::TopLevel {
        let stranded = gains.stranded(old).map(|to| Lost::Stranded(to.to_owned()));
        review.lose(path, stranded.unwrap_or(Lost::Assertions), "");
    } else if gains.take_row_for(old) {
        review.note(path, Noted::Replaced, &case.name);
    } else {
        let kind = gains
            .stranded(old)
            .map_or(Lost::Tests, |to| Lost::Stranded(to.to_owned()));
        review.lose(path, kind, &case.name);
    }
}

/// What the new cases have that their ancestors did not. Each gain makes up for one loss.
struct Gains<'a> {
    discovery: &'a Discovery,
    may_move: &'a dyn Fn(&str, &str) -> bool,
    /// For each assertion and row, the cases that gained it.
    items: HashMap<u32, Vec<Placed<'a>>>,
    /// For the name of each new helper, its number of assertions.
    helpers: HashMap<u32, usize>,
    /// The names of the new helpers that skip their caller.
    skippers: HashSet<u32>,
    /// The tests that gained rows, and how many.
    tables: Vec<(Placed<'a>, usize)>,
    /// The file of each new test, by its body.
    bodies: HashMap<u32, &'a str>,
}

impl<'a> Gains<'a> {
    fn new(
        new: &[Placed<'a>],
        ancestors: &[Option<&Case>],
        discovery: &'a Discovery,
        may_move: &'a dyn Fn(&str, &str) -> bool,
    ) -> Self {
        let mut gains = Self {
            discovery,
            may_move,
            items: HashMap::new(),
            helpers: HashMap::new(),
            skippers: HashSet::new(),
            tables: Vec::new(),
            bodies: HashMap::new(),
        };
        let nothing = Case::default();
        let tests = new.iter().filter(|new| new.case.role != Role::Helper);
        let called: HashSet<u32> = tests
            .flat_map(|new| new.case.calls.iter().copied())
            .collect();
        for (&placed, ancestor) in new.iter().zip(ancestors) {
            let (case, before) = (placed.case, ancestor.unwrap_or(&nothing));
            let assertions = without(&case.assertions, &before.assertions);
            if case.role == Role::Helper {
                // A test that was renamed out of the runner's sight looks like a helper that nothing calls.
                let name = lexer::hash(&case.name);
                if !called.contains(&name) && ancestor.is_none() {
                    continue;
                }
                if !assertions.is_empty() {
                    gains.helpers.insert(name, assertions.len());
                }
                if ancestor.is_none()
                    && case.marks.iter().any(|mark| mark.0 == Effect::Skip)
                    && assertions.is_empty()
                {
                    gains.skippers.insert(name);
                }
            } else if !without(&case.marks, &before.marks)
                .iter()
                .all(|mark| mark.0 == Effect::Panics)
            {
                continue;
            }
            let rows = without(rows(case), rows(before));
            if !rows.is_empty() {
                gains.tables.push((placed, rows.len()));
            }
            for item in assertions.into_iter().chain(rows) {
                gains.items.entry(item).or_default().push(placed);
            }
            if ancestor.is_none() && case.role != Role::Helper {
                gains.bodies.insert(case.body, placed.path);
            }
        }
        gains
    }

    /// How many of these assertions or rows did not turn up in another test.
    fn unmoved(&mut self, from: Placed, items: Vec<u32>) -> usize {
        let runs_in = |to: &Placed| {
            // What is left at the top level when a test's head is spoilt is not known to run.
            (to.case.role != Role::TopLevel || from.case.role == Role::TopLevel)
                && self.discovery.obstacle(from.case, to.case).is_none()
                && self.discovery.selection.drops(from.case, to.case).is_none()
                && (to.path == from.path || (self.may_move)(from.path, to.path))
        };
        let mut take = |item: &u32| {
            let places = self.items.get_mut(item)?;
            let at = places.iter().take(MOST_CANDIDATES).position(runs_in)?;
            Some(places.swap_remove(at))
        };
        items.iter().filter(|item| take(item).is_none()).count()
    }

    /// Whether the test has become a row of a table in its file.
    fn take_row_for(&mut self, old: Placed) -> bool {
        let mut tables = self
            .tables
            .iter_mut()
            .filter(|(new, spare)| *spare > 0 && new.path == old.path);
        let table = tables.find(|(new, _)| {
            containment(old.case, new.case) >= 0.75
                && self.discovery.selection.drops(old.case, new.case).is_none()
        });
        table.map(|(_, spare)| *spare -= 1).is_some()
    }

    fn stranded(&self, old: Placed) -> Option<&'a str> {
        self.bodies
            .get(&old.case.body)
            .copied()
            .filter(|to| !(self.may_move)(old.path, to))
    }
}

fn rows(case: &Case) -> &[u32] {
    case.rows.as_deref().unwrap_or_default()
}

/// `all` less one item for each in `some`.
fn without<T: Copy + Eq + std::hash::Hash>(all: &[T], some: &[T]) -> Vec<T> {
    if all == some {
        return Vec::new();
    }
    let mut spare: HashMap<T, usize> = HashMap::new();
    some.iter()
        .for_each(|item| *spare.entry(*item).or_default() += 1);
    let mut is_spare = |item: &T| {
        spare
            .get_mut(item)
            .filter(|left| **left > 0)
            .map(|left| *left -= 1)
            .is_some()
    };
    all.iter().copied().filter(|item| !is_spare(item)).collect()
}
