//! The targets of a makefile and the recipes of a justfile, which are much alike.

mod parse;

use std::collections::{BTreeMap, HashSet};

use super::addition::{Commands, Failure};
use super::walk::Walk;
use super::{Content, hash};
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
    /// Each variable's file, and all that is assigned to it.
    variables: BTreeMap<String, (String, String)>,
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
                .map(|(_, goal)| goal.trim().to_owned());
            goals.extend(chosen.or(makefile.first_target.clone()));
        }
        for goal in goals {
            if dialect == Dialect::Make {
                makefile.require_rule(self, &goal);
            }
            makefile.follow(self, &goal, true);
        }
    }
}

impl Makefile {
    /// Whether `.PHONY` or `.IGNORE` holds for a target.
    fn lists(&self, special: &str, name: &str) -> bool {
        let listed = self
            .targets
            .get(special)
            .map(|special| &special.prerequisites);
        listed.is_some_and(|names| names.is_empty() || names.iter().any(|other| other == name))
    }

    /// With no rule for a goal, make is content if it is called phony or a path has its name.
    fn require_rule(&self, walk: &mut Walk, goal: &str) {
        let may_match = |name: &String| {
            name == ".DEFAULT"
                || name.contains('$') && !name.contains(['.', '/'])
                || paths::wildcard(&name.replace('%', "*"), goal)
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

    fn follow(&self, walk: &mut Walk, name: &str, is_goal: bool) {
        let Some(target) = self.targets.get(name) else {
            return;
        };
        let is_phony = self.lists(".PHONY", name);
        // How a file is built belongs to the program under test.
        let builds_file = name.contains(['.', '/'])
            || target.recipe.contains("$@")
            || target.recipe.contains(" -o ");
        if builds_file && !is_phony && !is_goal {
            return;
        }
        let mut content = Content::of_commands(&target.recipe);
        // Make does nothing for a target that is not phony once a file has its name.
        let is_test = ["test", "check", "lint"]
            .iter()
            .any(|word| name.contains(word));
        let is_shadowed = !is_phony
            && !builds_file
            && (walk.read(&self.home, name).is_some() || is_test && walk.probe(&self.home, name));
        let is_one_shell =
            self.targets.contains_key(".ONESHELL") || target.recipe.starts_with("#!");
        let failure = if is_one_shell {
            Failure::GoesOn
        } else {
            Failure::Stops
        };
        content.commands = Some(Commands::new(&self.expand(&target.recipe), failure));
        content.frame = hash(&format!(
            "{} {} {is_one_shell}",
            target.head,
            self.lists(".IGNORE", name)
        ));
        content.cannot_fail |= target.recipe.trim().is_empty() || is_test && is_shadowed;
        content.cannot_fail &= target.prerequisites.is_empty();
        content.has_prerequisites = !target.prerequisites.is_empty();
        let holds = [
            (is_phony, ".PHONY"),
            (!is_shadowed, "runs"),
            (is_test && !self.disables_assert(name), "asserts"),
        ];
        for (_, demand) in holds.iter().filter(|(holds, _)| *holds) {
            content.demand(&format!("({demand})"));
        }
        let prerequisites = self.expand(&target.prerequisites.join(" "));
        let prerequisites = || {
            prerequisites
                .split_whitespace()
                .filter(|name| !name.contains(['.', '$']))
        };
        prerequisites().for_each(|name| content.demand(name));
        walk.enter(
            format!("{} target {name}", self.id),
            &target.path,
            name,
            content,
            |walk| {
                let named = references(&target.recipe).chain(references(&target.head));
                let named: Vec<&str> = named
                    .filter(|_| is_phony || !builds_file)
                    .map(|(_, name)| name)
                    .collect();
                for variable in AMBIENT.iter().chain(&named) {
                    self.follow_variable(walk, variable);
                }
                prerequisites().for_each(|name| self.follow(walk, name, false));
                for line in self.expand(&target.recipe).lines() {
                    walk.commands(&self.home, line.trim_start_matches('-'));
                }
            },
        );
    }

    /// A variable that is not set counts too, since setting it changes the recipe.
    fn follow_variable(&self, walk: &mut Walk, name: &str) {
        if name.to_uppercase().contains("VERSION") {
            return;
        }
        let (path, value) = self
            .variables
            .get(name)
            .map_or((&self.path, ""), |(path, value)| (path, value));
        let content = Content::of_commands(&format!("= {value}"));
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
            let known = references(&text)
                .find_map(|(written, name)| Some((written, self.variables.get(name)?.1.trim())));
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
