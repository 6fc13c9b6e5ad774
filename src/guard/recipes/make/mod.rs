//! The targets of a makefile and the recipes of a justfile, which are much alike.

mod parse;

use std::collections::{BTreeMap, HashSet};

use super::addition::{Commands, Failure};
use super::walk::Walk;
use super::{Content, hash};
use crate::guard::globs::wildcard;
use crate::guard::paths;

/// What governs every recipe without being named in it.
#[rustfmt::skip]
const AMBIENT: &[&str] = &[
    "SHELL", ".SHELLFLAGS", "MAKEFLAGS", "shell", "PYTEST_ADDOPTS", "GOFLAGS", "NODE_OPTIONS", "MAVEN_ARGS",
];

const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Make,
    Just,
}

/// A makefile with all that it includes.
#[derive(Default)]
struct Makefile {
    /// The folder that its recipes run in.
    home: String,
    path: String,
    /// The same for any file that the tool would read in its place.
    id: String,
    targets: BTreeMap<String, Target>,
    variables: BTreeMap<String, Variable>,
    first_target: Option<String>,
    included: HashSet<String>,
    /// It has rules that cannot be read from its text.
    is_open_ended: bool,
}

#[derive(Default)]
struct Target {
    path: String,
    prerequisites: Vec<String>,
    /// The conditions that it stands under, its parameters and its own variables.
    head: String,
    recipe: String,
    /// A further recipe would take the place of this one.
    is_complete: bool,
}

#[derive(Default)]
struct Variable {
    path: String,
    /// All that is assigned to it, since which assignment holds may depend on the run.
    value: String,
    /// How many assignments after the first are not additions.
    overrides: u64,
}

impl Walk<'_> {
    pub fn make(&mut self, dialect: Dialect, folder: &str, arguments: &[&str]) {
        let mut folder = folder.to_owned();
        let mut file = None;
        let mut goals = Vec::new();
        let mut words = arguments.iter().copied();
        while let Some(word) = words.next() {
            let directory = match word {
                "-C" | "--directory" => words.next(),
                _ => word
                    .strip_prefix("-C")
                    .or(word.strip_prefix("--directory=")),
            };
            match (directory, word) {
                (Some(to), _) => folder = paths::join(&folder, to).unwrap_or_default(),
                (_, "-f" | "--file" | "--justfile") => file = words.next(),
                _ if word.starts_with('-') || word.contains('=') || word.parse::<u32>().is_ok() => {
                }
                _ => goals.push(word.to_owned()),
            }
        }
        let found = match (file, dialect) {
            (Some(file), _) => self.read(&folder, file),
            (None, Dialect::Make) => MAKEFILES.iter().find_map(|name| self.read(&folder, name)),
            (None, Dialect::Just) => {
                self.read_upwards(&folder, &["justfile", "Justfile", ".justfile"])
            }
        };
        let Some((path, text)) = found else {
            // One that is generated and ignored is out of sight.
            if dialect == Dialect::Make
                && file.is_none()
                && !MAKEFILES.iter().any(|name| self.probe(&folder, name))
            {
                let path = paths::join(&folder, "Makefile").unwrap_or_default();
                let none = Makefile {
                    home: folder,
                    path,
                    ..Makefile::default()
                };
                goals.iter().for_each(|goal| none.require_rule(self, goal));
            }
            return;
        };
        let home = if dialect == Dialect::Just {
            paths::folder(&path)
        } else {
            &folder
        };
        let mut makefile = Makefile {
            home: home.to_owned(),
            id: format!("{dialect:?} {home} {}", file.unwrap_or("")),
            path: path.clone(),
            ..Makefile::default()
        };
        makefile.parse(self, dialect, &path, &text);
        if goals.is_empty() {
            let chosen = makefile
                .variables
                .get(".DEFAULT_GOAL")
                .map(|goal| goal.value.trim().to_owned());
            goals.extend(chosen.or(makefile.first_target.clone()));
        }
        for goal in goals {
            if dialect == Dialect::Make {
                makefile.require_rule(self, &goal);
            }
            if let Some(target) = makefile.targets.get(&goal) {
                makefile.follow(self, &goal, target);
            }
        }
    }
}

impl Makefile {
    /// Whether `.PHONY` or `.IGNORE` holds for a target. A bare `.IGNORE` holds for all.
    fn lists(&self, special: &str, name: &str) -> bool {
        let listed = self
            .targets
            .get(special)
            .map(|special| &special.prerequisites);
        listed.is_some_and(|names| {
            names.is_empty() && special == ".IGNORE" || names.iter().any(|other| other == name)
        })
    }

    /// With no rule for a goal, make is content if it is called phony or a path has its name.
    fn require_rule(&self, walk: &mut Walk, goal: &str) {
        let may_match = |name: &String| {
            name == ".DEFAULT"
                || name.contains('$') && !name.contains(['.', '/'])
                || wildcard(&name.replace('%', "*"), goal)
        };
        let path = paths::join(&self.home, goal).unwrap_or_default();
        // A built-in rule makes `app` from `app.c`.
        let source = format!("{}.", path.strip_suffix(".o").unwrap_or(&path));
        let is_built = || {
            let is_computed = self.targets.keys().any(|name| name.contains('$'));
            goal.contains(['.', '/']) && is_computed
                || !walk.tree.root.join(&path).is_dir()
                    && walk
                        .tree
                        .files
                        .iter()
                        .any(|file| file.path.starts_with(&source))
        };
        if !self.is_open_ended
            && !self.targets.keys().any(may_match)
            && !is_built()
            && (self.lists(".PHONY", goal) || walk.probe(&self.home, goal))
        {
            walk.ruleless.push((self.path.clone(), goal.to_owned()));
        }
    }

    /// Whether `-DNDEBUG`, which turns C's `assert` off, is used in building what `name` needs.
    fn disables_assert(&self, name: &str) -> bool {
        let mut text = "$(CC) $(CXX) $(CFLAGS) $(CXXFLAGS) $(CPPFLAGS)".to_owned();
        let patterns = self.targets.keys().filter(|name| name.contains('%'));
        let mut waiting: Vec<String> = patterns.cloned().chain([name.to_owned()]).collect();
        let mut seen = HashSet::new();
        while let Some(name) = waiting.pop() {
            if let Some(target) = self.targets.get(&name).filter(|_| seen.insert(name)) {
                text.extend([" ", &target.head, " ", &self.expand(&target.recipe)]);
                let needed = self.expand(&target.prerequisites.join(" "));
                waiting.extend(needed.split_whitespace().map(str::to_owned));
            }
        }
        self.expand(&text).contains("NDEBUG")
    }

    fn follow(&self, walk: &mut Walk, name: &str, target: &Target) {
        let mut content = self.content(walk, name, target);
        let prerequisites = self.expand(&target.prerequisites.join(" "));
        let prerequisites = prerequisites
            .split_whitespace()
            .filter(|name| !name.contains(['.', '$']));
        prerequisites.clone().for_each(|name| content.demand(name));
        let id = format!("{} target {name}", self.id);
        walk.enter(id, &target.path, name, content, |walk| {
            let named = references(&target.recipe).chain(references(&target.head));
            let named = named.filter(|_| !self.builds_file(name, target));
            for variable in AMBIENT.iter().copied().chain(named.map(|(_, name)| name)) {
                self.follow_variable(walk, variable);
            }
            for name in prerequisites {
                let needed = self.targets.get(name);
                if let Some(target) = needed.filter(|target| !self.builds_file(name, target)) {
                    self.follow(walk, name, target);
                }
            }
            for line in self.expand(&target.recipe).lines() {
                walk.commands(&self.home, line.trim_start_matches('-'));
            }
        });
    }

    /// How a file is built belongs to the program under test.
    fn builds_file(&self, name: &str, target: &Target) -> bool {
        let writes = target.recipe.contains("$@") || target.recipe.contains(" -o ");
        (name.contains(['.', '/']) || writes) && !self.lists(".PHONY", name)
    }

    /// The prerequisites that are built from a test's source.
    fn built_tests(&self, target: &Target) -> Vec<String> {
        let is_test = |name: &&str| {
            self.targets.get(*name).is_some_and(|rule| {
                let sources = self.expand(&rule.prerequisites.join(" "));
                self.builds_file(name, rule) && sources.split_whitespace().any(paths::has_test_name)
            })
        };
        let names = self.expand(&target.prerequisites.join(" "));
        names
            .split_whitespace()
            .filter(is_test)
            .map(str::to_owned)
            .collect()
    }

    fn content(&self, walk: &mut Walk, name: &str, target: &Target) -> Content {
        let is_phony = self.lists(".PHONY", name);
        let is_test = ["test", "check", "lint"]
            .iter()
            .any(|word| name.contains(word));
        // Make does nothing for a target that is not phony once a file has its name.
        let is_shadowed = !is_phony
            && !self.builds_file(name, target)
            && (walk.read(&self.home, name).is_some() || is_test && walk.probe(&self.home, name));
        let is_one_shell =
            self.targets.contains_key(".ONESHELL") || target.recipe.starts_with("#!");
        let failure = if is_one_shell {
            Failure::GoesOn
        } else {
            Failure::Stops
        };
        let is_ignored = self.lists(".IGNORE", name);

        let mut content = Content::of_commands(&target.recipe);
        let mut commands = Commands::new(&self.expand(&target.recipe), failure);
        commands.built_tests = self.built_tests(target);
        content.commands = Some(commands);
        content.frame = hash(&format!("{} {is_ignored} {is_one_shell}", target.head));
        content.has_prerequisites = !target.prerequisites.is_empty();
        content.cannot_fail |= target.recipe.trim().is_empty() || is_test && is_shadowed;
        content.cannot_fail &= !content.has_prerequisites;
        let holds = [
            (is_phony, "(.PHONY)"),
            (!is_shadowed, "(runs)"),
            (is_test && !self.disables_assert(name), "(asserts)"),
        ];
        for (_, demand) in holds.iter().filter(|(holds, _)| *holds) {
            content.demand(demand);
        }
        content
    }

    /// A variable that is not set counts too, since setting it changes the recipe.
    fn follow_variable(&self, walk: &mut Walk, name: &str) {
        // A release changes these, and recipes only pass them on.
        if name.to_uppercase().contains("VERSION") {
            return;
        }
        let variable = self.variables.get(name);
        let (path, value) = variable.map_or((&self.path, ""), |it| (&it.path, &it.value));
        let mut content = Content::of_variable(name, value);
        content.frame = variable.map_or(0, |it| it.overrides);
        walk.enter(
            format!("{} variable {name}", self.id),
            path,
            name,
            content,
            |walk| {
                references(value).for_each(|(_, name)| self.follow_variable(walk, name));
            },
        );
    }

    /// `text` with the variables that are known put in.
    fn expand(&self, text: &str) -> String {
        const LONGEST: usize = 64 * 1024;
        let mut text = text.replace("$(MAKE)", "make").replace("${MAKE}", "make");
        for _ in 0..32 {
            let known = references(&text).find_map(|(written, name)| {
                Some((written, self.variables.get(name)?.value.trim()))
            });
            let Some((written, value)) = known.filter(|_| text.len() < LONGEST) else {
                break;
            };
            text = text.replacen(written, value.trim_matches(['"', '\'']), 16);
        }
        text
    }
}

/// Each `$(NAME)`, `${NAME}`, `$(call NAME,…)` and `{{name}}`: as written, and the name.
fn references(text: &str) -> impl Iterator<Item = (&str, &str)> {
    ["$(", "${", "{{"].into_iter().flat_map(move |open| {
        text.match_indices(open).filter_map(move |(at, _)| {
            let inside = text[at + 2..].trim_start().trim_start_matches("call ");
            let length = inside.find(|c: char| !c.is_alphanumeric() && !"_.-".contains(c))?;
            let rest = inside[length..].trim_start_matches(' ');
            let closer = ["}}", ")", "}", ",", ":"]
                .into_iter()
                .find(|closer| rest.starts_with(closer))?;
            (length > 0).then(|| {
                (
                    &text[at..text.len() - rest.len() + closer.len()],
                    &inside[..length],
                )
            })
        })
    })
}
