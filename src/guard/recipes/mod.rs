//! How the checks are run: the scripts, targets and files that they go through.
//!
//! A `Walk` follows each check from command to command and lists the [`Part`]s that it
//! passes. A review walks again, if any file on the way has changed, and compares the lists.

mod addition;
mod harmless;
mod make;
mod npm;
mod script;
mod walk;

use serde::{Deserialize, Serialize};

use super::discovery::Discovery;
use super::paths;
use super::report::{Lost, Noted, Review};
use crate::brief::Check;
use crate::tree::{Stamp, Tree};
use addition::{Commands, Failure};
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Content {
    /// A hash of what must stay as it is.
    fixed: u64,
    /// A hash of each item of a list that may grow, such as test files or prerequisites.
    listed: Vec<u64>,
    cannot_fail: bool,
    /// If it is made of shell commands, which may be added to.
    commands: Option<Commands>,
    /// A hash of what governs those commands from outside.
    frame: u64,
    /// A hash of each prerequisite or other demand, none of which may go.
    demands: Vec<u64>,
    has_prerequisites: bool,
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
            self.compare(&walk.parts, review);
        }
    }

    fn compare(&self, now: &[Part], review: &mut Review) {
        let mut weakened: Vec<&str> = Vec::new();
        for old in &self.parts {
            match find(now, &old.id) {
                Some(new) => match self.change(old, new, now) {
                    Change::None => continue,
                    Change::Addition => {
                        review.note(&new.path, Noted::RecipeExtended, &new.name);
                        continue;
                    }
                    Change::Other => review.lose(&new.path, Lost::RecipeChanged, &new.name),
                },
                None if old
                    .caller
                    .as_deref()
                    .is_some_and(|caller| weakened.contains(&caller)) => {}
                None => review.lose(&old.path, Lost::RecipeRemoved, &old.name),
            }
            weakened.push(&old.id);
        }
        for new in now.iter().filter(|new| new.content.cannot_fail) {
            // It is all that a check does, and was not there to be seen at the start.
            let mut callers =
                std::iter::successors(Some(new), |part| find(now, part.caller.as_ref()?)).skip(1);
            let only_calls = |part: &Part| {
                part.content
                    .commands
                    .as_ref()
                    .is_some_and(Commands::is_one_command)
                    && !part.content.has_prerequisites
                    && !new.id.starts_with(&format!("{} ", part.id))
            };
            if find(&self.parts, &new.id).is_none() && callers.all(only_calls) {
                review.lose(&new.path, Lost::RecipeCannotFail, &new.name);
            }
        }
    }

    fn change(&self, old: &Part, new: &Part, now: &[Part]) -> Change {
        let (before, after) = (&old.content, &new.content);
        if after.frame != before.frame || !has_all(&after.demands, &before.demands) {
            return Change::Other;
        }
        let demands_more = !has_all(&before.demands, &after.demands);
        let mut added = new
            .callees(now)
            .filter(|part| find(&self.parts, &part.id).is_none());
        if demands_more && !added.all(|part| part.is_harmless(now, 0)) {
            return Change::Other;
        }
        if after.fixed == before.fixed && has_all(&after.listed, &before.listed) {
            return Change::None;
        }
        match (&before.commands, &after.commands) {
            (Some(old), Some(new)) if among(now, 0, |around| new.only_add_to(old, around)) => {
                Change::Addition
            }
            _ => Change::Other,
        }
    }
}

enum Change {
    None,
    Addition,
    Other,
}

impl Part {
    /// The scripts, hooks and targets that it leads to.
    fn callees<'a>(&'a self, parts: &'a [Part]) -> impl Iterator<Item = &'a Part> {
        parts
            .iter()
            .filter(|part| part.caller.as_ref() == Some(&self.id) && !part.name.is_empty())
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
fn among(parts: &[Part], depth: usize, question: impl FnOnce(&Surroundings) -> bool) -> bool {
    question(&Surroundings {
        originals: &[],
        comes_last: false,
        vouches_for: &|name| {
            let has_name =
                |part: &&Part| part.name.strip_prefix("scripts.").unwrap_or(&part.name) == name;
            let mut named = parts.iter().filter(has_name).peekable();
            named.peek().is_some() && named.all(|part| part.is_harmless(parts, depth))
        },
        is_script: &|name| parts.iter().any(|part| paths::name(&part.path) == name),
    })
}

fn find<'a>(parts: &'a [Part], id: &str) -> Option<&'a Part> {
    parts.iter().find(|part| part.id == id)
}

fn has_all(all: &[u64], some: &[u64]) -> bool {
    some.iter().all(|item| all.contains(item))
}

impl Content {
    /// Of a script, in which the options on the `#!` line count too.
    fn of_script(text: &str) -> Self {
        let shebang = text.lines().next().filter(|line| line.starts_with("#!"));
        let options = shebang
            .into_iter()
            .flat_map(str::split_whitespace)
            .filter(|word| word.starts_with('-'));
        Self {
            commands: Some(Commands::new(text, Failure::GoesOn)),
            demands: options.map(hash).collect(),
            ..Self::of_commands(text)
        }
    }

    /// Of shell commands. Comments and spacing do not count, and a list of files may grow.
    fn of_commands(text: &str) -> Self {
        let mut content = Self::default();
        let mut fixed = String::new();
        for line in text.replace("\\\n", " ").lines() {
            let may_grow = has_lists_that_may_grow(line);
            let mut in_list = false;
            let mut is_first = true;
            for word in line
                .split_whitespace()
                .take_while(|word| !word.starts_with('#'))
            {
                let is_plain = word
                    .chars()
                    .all(|c| c.is_alphanumeric() || "/._-*'\"".contains(c));
                let is_path = may_grow
                    && is_plain
                    && !is_first
                    && word.contains(['/', '.'])
                    && !word.starts_with('-');
                if is_path {
                    content.list(word);
                }
                if !(is_path && in_list) {
                    fixed.extend([if is_path { "PATH" } else { word }, " "]);
                }
                (in_list, is_first) = (is_path, false);
            }
            if !is_first {
                fixed.push('\n');
            }
        }
        content.fixed = hash(&fixed.replace('\'', "\""));
        content.cannot_fail = cannot_fail(&fixed);
        content
    }

    fn list(&mut self, item: &str) {
        self.listed.push(hash(item.trim_matches(['"', '\''])));
    }

    fn demand(&mut self, item: &str) {
        self.demands.push(hash(item));
    }
}

fn hash(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

/// A further file must not be one that is written, left out, or run in place of the first.
fn has_lists_that_may_grow(line: &str) -> bool {
    const WRITERS: &[&str] = &["rm", "cp", "mv", "ln", "sed", "tee", "truncate", "git"];
    let words: Vec<&str> = line
        .split([' ', '\t', ';', '&', '|', '('])
        .filter(|word| !word.is_empty())
        .collect();
    let leaves_out = |word: &&str| {
        word.starts_with('-')
            && ["ignore", "exclude", "deselect", "skip", "omit"]
                .iter()
                .any(|verb| word.contains(verb))
    };
    let runs_one_file = |pair: &[&str]| {
        harmless::INTERPRETERS.contains(&pair[0])
            && !matches!(pair[1], "--test" | "-m")
            && !words.contains(&"--test")
    };
    !words
        .iter()
        .any(|word| WRITERS.contains(word) || leaves_out(word))
        && !words.windows(2).any(runs_one_file)
}

/// Whether these commands only print, or end by excusing a failure.
fn cannot_fail(commands: &str) -> bool {
    let is_idle = |command: &str| {
        let mut words = command.split_whitespace();
        match words.next().map(|word| word.trim_start_matches('@')) {
            Some("exit") => words.next().is_none_or(|status| status == "0"),
            None | Some("echo" | "printf" | "true" | ":" | "set") => true,
            _ => false,
        }
    };
    let excused = commands
        .trim_end()
        .lines()
        .last()
        .and_then(|line| line.rsplit_once("||"));
    !commands.trim().is_empty()
        && (commands.split(['\n', ';', '&', '|']).all(is_idle)
            || excused.is_some_and(|(_, rest)| rest.split(['&', ';']).all(is_idle)))
}
