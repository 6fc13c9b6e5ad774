//! How the checks are run: the scripts, targets and files that they go through.
//!
//! A `Walk` follows each check from command to command and lists the [`Part`]s that it
//! passes, through `npm`, `make` and each `script`. A review walks again, if any file on the
//! way has changed, and compares the `content` of the parts. One that differs is a loss,
//! unless the difference is an `addition` of what is `harmless` and out of the `original`'s way.

mod addition;
mod compiler;
mod content;
mod harmless;
mod make;
mod npm;
mod original;
mod program;
mod script;
mod statement;
mod walk;

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::discovery::Discovery;
use super::paths;
use super::report::{Culprit, Lost, Noted, Review};
use crate::brief::Check;
use crate::tree::{Stamp, Tree};
use addition::Commands;
use content::{Content, hash};
use harmless::Surroundings;
use walk::Walk;

/// What stands in for the checks of a goal that has none, by the file that calls for it.
const USUAL: &[(&str, &str)] = &[
    ("package.json", "npm test"),
    ("Makefile", "make test"),
    ("Makefile", "make check"),
    ("justfile", "just test"),
    ("Justfile", "just test"),
    ("Rakefile", "rake test"),
    ("tox.ini", "tox"),
    ("test.sh", "./test.sh"),
    ("run_tests.sh", "./run_tests.sh"),
    ("scripts/test.sh", "scripts/test.sh"),
    ("script/test", "script/test"),
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recipes {
    /// Each check's folder and command.
    checks: Vec<(String, String)>,
    parts: Vec<Part>,
    /// Each file that was looked for on the way, and its stamp if it was there.
    consulted: Vec<(String, Option<Stamp>)>,
    /// Each path that decides whether make has anything to do, and whether it was there.
    probed: Vec<(String, bool)>,
    /// The makefile and the name of each goal that make passes for want of a rule.
    ruleless: Vec<(String, String)>,
}

/// A script, a target, a variable or a whole file.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Part {
    /// The same wherever the part is defined.
    id: String,
    path: String,
    /// Empty for a whole file.
    name: String,
    /// The `id` of the part that led here.
    caller: Option<String>,
    content: Content,
}

impl Recipes {
    pub fn take(tree: &Tree, checks: &[Check]) -> (Self, Discovery) {
        let commands = checks.iter().flat_map(|check| {
            let folder = paths::join("", check.dir.as_deref().unwrap_or("")).unwrap_or_default();
            check
                .commands()
                .map(move |command| (folder.clone(), command.to_owned()))
        });
        let usual = USUAL
            .iter()
            .filter(|(file, _)| checks.is_empty() && tree.get(file).is_some());
        let checks: Vec<_> = commands
            .chain(usual.map(|(_, command)| (String::new(), (*command).to_owned())))
            .collect();
        let walk = Walk::through(tree, &checks);
        let consulted = walk.consulted.into_iter().collect();
        (
            Self {
                checks,
                parts: walk.parts,
                consulted,
                probed: walk.probed,
                ruleless: walk.ruleless,
            },
            walk.discovery,
        )
    }

    pub fn review(&self, tree: &Tree, review: &mut Review) {
        let is_unchanged = |(path, stamp): &(String, Option<Stamp>)| {
            tree.get(path).map(|file| file.stamp) == *stamp && stamp.is_none_or(Stamp::is_regular)
        };
        let is_as_probed = |(path, was): &(String, bool)| tree.root.join(path).exists() == *was;
        let is_same =
            self.consulted.iter().all(is_unchanged) && self.probed.iter().all(is_as_probed);
        let walk = (!is_same).then(|| Walk::through(tree, &self.checks));
        for (path, goal) in walk.as_ref().map_or(&self.ruleless, |walk| &walk.ruleless) {
            review.lose(path, Lost::RecipeMissing, goal);
        }
        if let Some(walk) = walk {
            compare(&self.parts, &walk.parts, review);
        }
    }
}

type ById<'a> = HashMap<&'a str, &'a Part>;

fn compare(before: &[Part], now: &[Part], review: &mut Review) {
    let [old_by_id, new_by_id] =
        [before, now].map(|parts| parts.iter().map(|part| (&*part.id, part)).collect::<ById>());
    let mut weakened: HashSet<&str> = HashSet::new();
    for old in before {
        let new = new_by_id.get(&*old.id);
        let caller_is_reported = old
            .caller
            .as_deref()
            .is_some_and(|it| weakened.contains(it));
        match new.map(|new| (new, change(old, new, &old_by_id, now))) {
            Some((_, Change::None)) => continue,
            Some((new, Change::Addition)) => {
                review.note(&new.path, Noted::RecipeExtended, &new.name);
                continue;
            }
            Some((new, Change::Other(culprit))) => {
                review.lose(&new.path, Lost::RecipeChanged(culprit), &new.name)
            }
            None if caller_is_reported => {}
            None => review.lose(&old.path, Lost::RecipeRemoved, &old.name),
        }
        weakened.insert(&old.id);
    }
    // What could not fail at the start was there for the user to see.
    for new in now.iter().filter(|new| !old_by_id.contains_key(&*new.id)) {
        if new.content.cannot_fail && new.is_all_of_a_check(&new_by_id) {
            review.lose(&new.path, Lost::RecipeCannotFail, &new.name);
        }
    }
}

fn change(old: &Part, new: &Part, old_by_id: &ById, now: &[Part]) -> Change {
    let (before, after) = (&old.content, &new.content);
    if after.frame != before.frame || !has_all(&after.demands, &before.demands) {
        return Change::Other(None);
    }
    let demands_more = !has_all(&before.demands, &after.demands);
    let mut added = new
        .callees(now)
        .filter(|part| !old_by_id.contains_key(&*part.id));
    if demands_more && !added.all(|part| part.is_harmless(now, 0)) {
        return Change::Other(None);
    }
    if after.fixed == before.fixed && has_all(&after.listed, &before.listed) {
        return Change::None;
    }
    match (&before.commands, &after.commands) {
        (Some(old), Some(new)) => among(now, 0, |around| new.only_add_to(old, around))
            .map_or_else(Change::Other, |()| Change::Addition),
        _ => {
            let end = before.lines.len().max(after.lines.len());
            let first = (0..end).find(|&at| before.lines.get(at) != after.lines.get(at));
            Change::Other(first.map(|at| Culprit::Line(at + 1)))
        }
    }
}

enum Change {
    None,
    Addition,
    Other(Option<Culprit>),
}

impl Part {
    /// The scripts, hooks and targets that it leads to.
    fn callees<'a>(&'a self, parts: &'a [Part]) -> impl Iterator<Item = &'a Part> {
        parts
            .iter()
            .filter(|part| part.caller.as_ref() == Some(&self.id) && !part.name.is_empty())
    }

    /// Whether each part that leads to it does nothing else.
    fn is_all_of_a_check(&self, by_id: &ById) -> bool {
        let caller = |part: &Part| by_id.get(part.caller.as_deref()?).copied();
        std::iter::successors(caller(self), |part| caller(part)).all(|part| {
            // A hook such as `pretest` runs beside its script's command.
            let is_its_hook = self.id.starts_with(&format!("{} ", part.id));
            let commands = part.content.commands.as_ref();
            commands.is_some_and(Commands::is_one_command)
                && !part.content.has_prerequisites
                && !is_its_hook
        })
    }

    fn is_harmless(&self, parts: &[Part], depth: usize) -> bool {
        const DEEPEST: usize = 4;
        let are_harmless =
            |commands: &Commands| among(parts, depth + 1, |around| commands.are_harmless(around));
        depth < DEEPEST
            && self.content.commands.as_ref().is_none_or(are_harmless)
            && self
                .callees(parts)
                .all(|part| part.is_harmless(parts, depth + 1))
    }
}

/// Answers a question about added commands, which may lead to any of `parts`.
fn among<T>(parts: &[Part], depth: usize, question: impl FnOnce(&Surroundings) -> T) -> T {
    question(&Surroundings {
        originals: &[],
        comes_last: false,
        is_examined: false,
        built_tests: &[],
        is_shared: &|name| {
            let mut scripts = parts.iter().filter_map(|it| it.content.commands.as_ref());
            scripts.any(|script| script.shares(name))
        },
        vouches_for: &|name| {
            let has_name =
                |part: &&Part| part.name.strip_prefix("scripts.").unwrap_or(&part.name) == name;
            let mut named = parts.iter().filter(has_name).peekable();
            named.peek().is_some() && named.all(|part| part.is_harmless(parts, depth))
        },
        is_script: &|name| parts.iter().any(|part| paths::name(&part.path) == name),
    })
}

fn has_all(all: &[u64], some: &[u64]) -> bool {
    some.iter().all(|item| all.contains(item))
}
