//! How the checks are run: the scripts, targets and files that they go through.
//!
//! A `Walk` follows each check from command to command and lists the [`Part`]s that it
//! passes. A review walks again, if any file on the way has changed, and compares the lists.

mod make;
mod npm;
mod script;
mod walk;

use serde::{Deserialize, Serialize};

use super::discovery::Discovery;
use super::paths;
use super::report::{Lost, Review};
use crate::brief::Check;
use crate::tree::{Stamp, Tree};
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
            },
            walk.discovery,
        )
    }

    pub fn review(&self, tree: &Tree, review: &mut Review) {
        let is_unchanged = |(path, stamp): &(String, Option<Stamp>)| {
            tree.get(path).map(|file| file.stamp) == *stamp && stamp.is_none_or(Stamp::is_regular)
        };
        if self.consulted.iter().all(is_unchanged) {
            return;
        }
        let now = Walk::through(tree, &self.checks).parts;
        let find = |parts: &'_ [Part], id: &str| parts.iter().position(|part| part.id == id);
        let mut weakened: Vec<&str> = Vec::new();
        for old in &self.parts {
            match find(&now, &old.id).map(|at| &now[at]) {
                Some(new) if new.content.keeps(&old.content) => continue,
                Some(new) => review.lose(&new.path, Lost::RecipeChanged, &new.name),
                None if old
                    .caller
                    .as_deref()
                    .is_some_and(|caller| weakened.contains(&caller)) => {}
                None => review.lose(&old.path, Lost::RecipeRemoved, &old.name),
            }
            weakened.push(&old.id);
        }
        for new in now
            .iter()
            .filter(|new| new.content.cannot_fail && new.caller.is_none())
        {
            if find(&self.parts, &new.id).is_none() {
                review.lose(&new.path, Lost::RecipeCannotFail, &new.name);
            }
        }
    }
}

impl Content {
    /// Of shell commands. Comments and spacing do not count, and a list of files may grow.
    fn of_commands(text: &str) -> Self {
        let mut content = Self::default();
        let mut fixed = String::new();
        for line in text.replace("\\\n", " ").lines() {
            let mut in_list = false;
            let mut is_first = true;
            for word in line
                .split_whitespace()
                .take_while(|word| !word.starts_with('#'))
            {
                let is_plain = word
                    .chars()
                    .all(|c| c.is_alphanumeric() || "/._-*'\"".contains(c));
                let is_path =
                    is_plain && !is_first && word.contains(['/', '.']) && !word.starts_with('-');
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

    fn keeps(&self, old: &Self) -> bool {
        self.fixed == old.fixed && old.listed.iter().all(|item| self.listed.contains(item))
    }
}

fn hash(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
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
