//! Follows commands to the scripts, targets and files that they run.

use std::collections::{BTreeMap, HashSet};

use super::make::Dialect;
use super::script::unversioned;
use super::{Content, Part};
use crate::guard::discovery::{self, Discovery};
use crate::guard::source::Family;
use crate::guard::{paths, record, settings};
use crate::shell;
use crate::tree::{Stamp, Tree};

/// No real project nests its scripts deeper.
const DEEPEST: usize = 32;

/// Words that only lead up to the real command.
#[rustfmt::skip]
const WRAPPERS: &[&[&str]] = &[
    &["env"], &["time"], &["timeout"], &["nice"], &["exec"], &["command"], &["xvfb-run"], &["cross-env"], &["dotenv"],
    &["npx"], &["bunx"], &["c8"], &["nyc"], &["npm", "exec"], &["pnpm", "exec"], &["yarn", "exec"], &["uv", "run"], &["uvx"],
    &["poetry", "run"], &["pipenv", "run"], &["pdm", "run"], &["hatch", "run"], &["bundle", "exec"], &["coverage", "run"],
];

#[rustfmt::skip]
const PICKING_EXECUTABLES: &[&str] = &["[ -x ", "! -x ", "test -x ", " -executable", " -perm ", "run-parts"];

/// Cargo lets an alias stand in for these, but not for its own commands.
const CARGO_COMMANDS: &[&str] = &["test", "build", "check", "run", "bench", "doc"];

pub struct Walk<'a> {
    pub tree: &'a Tree,
    pub parts: Vec<Part>,
    pub consulted: BTreeMap<String, Option<Stamp>>,
    pub probed: Vec<(String, bool)>,
    pub ruleless: Vec<(String, String)>,
    pub discovery: Discovery,
    seen: HashSet<String>,
    callers: Vec<String>,
}

impl<'a> Walk<'a> {
    pub fn through(tree: &'a Tree, checks: &[(String, String)]) -> Self {
        let mut walk = Self {
            tree,
            parts: Vec::new(),
            consulted: BTreeMap::new(),
            probed: Vec::new(),
            ruleless: Vec::new(),
            discovery: Discovery::default(),
            seen: HashSet::new(),
            callers: Vec::new(),
        };
        for (folder, command) in checks {
            walk.commands(folder, command);
        }
        walk
    }

    /// The path from the root and the text of a file of the project.
    pub fn read(&mut self, folder: &str, name: &str) -> Option<(String, String)> {
        let path = paths::join(folder, name)?;
        let file = self.tree.get(&path);
        self.consulted
            .insert(path.clone(), file.map(|file| file.stamp));
        Some((
            path,
            record::Content::read(self.tree, file?).text().into_owned(),
        ))
    }

    /// Whether a file or a folder is there, even an ignored one.
    pub fn probe(&mut self, folder: &str, name: &str) -> bool {
        let Some(path) = paths::join(folder, name) else {
            return false;
        };
        let exists = self.tree.root.join(&path).exists();
        self.probed.push((path, exists));
        exists
    }

    /// The first of `names` in `folder` or the nearest folder above it.
    pub fn read_upwards(&mut self, folder: &str, names: &[&str]) -> Option<(String, String)> {
        let mut folders = std::iter::successors(Some(folder), |folder| {
            (!folder.is_empty()).then(|| paths::folder(folder))
        });
        folders.find_map(|folder| names.iter().find_map(|name| self.read(folder, name)))
    }

    /// Records a part of the file at `path` and then looks `inside` it, unless it was seen before.
    pub fn enter(
        &mut self,
        id: String,
        path: &str,
        name: &str,
        content: Content,
        inside: impl FnOnce(&mut Self),
    ) {
        if self.callers.len() < DEEPEST && self.seen.insert(id.clone()) {
            let caller = self.callers.last().cloned();
            self.parts.push(Part {
                id: id.clone(),
                path: path.to_owned(),
                name: name.to_owned(),
                caller,
                content,
            });
            self.callers.push(id);
            inside(self);
            self.callers.pop();
        }
    }

    pub fn commands(&mut self, folder: &str, script: &str) {
        self.observe_globs(script);
        let mut current = folder.to_owned();
        for words in shell::commands(script) {
            let words: Vec<&str> = words.iter().map(String::as_str).collect();
            if let ["cd" | "pushd", to] = words[..] {
                // A subshell's `cd` ends with it, so the next one may count from the start again.
                let is_folder = |path: &String| path.is_empty() || self.has_folder(path);
                let reached = [&*current, folder]
                    .into_iter()
                    .filter_map(|from| paths::join(from, to))
                    .find(is_folder);
                current = reached.unwrap_or_else(|| folder.to_owned());
            } else {
                self.command(&current, &words);
                if current != folder && script.contains(['(', '\n']) {
                    self.command(folder, &words);
                }
            }
        }
    }

    pub fn command(&mut self, folder: &str, words: &[&str]) {
        let Some((&first, arguments)) = unwrapped(words).split_first() else {
            return;
        };
        let program = paths::name(first);
        self.observe(folder, program, arguments);
        match program {
            "npm" | "pnpm" | "yarn" | "bun" => self.package_manager(folder, program, arguments),
            "npm-run-all" | "run-s" | "run-p" | "concurrently" | "turbo" | "lerna" | "nx" => {
                self.script_runner(folder, program, arguments)
            }
            "node" if arguments.first() == Some(&"--run") => {
                self.package_manager(folder, "npm", &arguments[1..])
            }
            "make" | "gmake" | "$(MAKE)" | "${MAKE}" => self.make(Dialect::Make, folder, arguments),
            "just" => self.make(Dialect::Just, folder, arguments),
            "cargo" => self.cargo_alias(folder, arguments),
            "rake" => self.task_file(folder, "Rakefile"),
            "nox" => self.task_file(folder, "noxfile.py"),
            "sh" | "bash" | "zsh" | "dash" if let Some(script) = inline_script(arguments) => {
                self.commands(folder, script)
            }
            _ => self.script(folder, first, arguments),
        }
    }

    /// Notes the patterns by which a script or a makefile picks shell and C files.
    pub fn observe_globs(&mut self, text: &str) {
        let names = text.split(|c: char| !c.is_alphanumeric() && !"*._-".contains(c));
        let globs = names.filter(|name| {
            name.contains('*') && matches!(Family::of(name), Some(Family::Shell | Family::C))
        });
        self.discovery.globs.extend(globs.map(str::to_owned));
        self.discovery.picks_executables |= PICKING_EXECUTABLES.iter().any(|it| text.contains(it));
    }

    /// Notes a runner, and the places that it is told to look in.
    fn observe(&mut self, folder: &str, program: &str, arguments: &[&str]) {
        // Django's runner is built on unittest.
        if let ["manage.py", "test", rest @ ..] = arguments {
            return self.observe(folder, "unittest", rest);
        }
        self.discovery.selection.read(program, arguments);
        let runner = discovery::runner(program)
            .filter(|&runner| runner != "node" || arguments.contains(&"--test"));
        if runner.is_some() || settings::knows(program) {
            self.discovery
                .runners
                .push(runner.unwrap_or(program).to_owned());
        }
        if runner.is_none() && !matches!((program, arguments), ("go" | "cargo", ["test", ..])) {
            return;
        }
        let is_value = |at: usize| {
            at > 0
                && matches!(
                    arguments[at - 1],
                    "--ignore" | "--cov" | "-c" | "--config" | "-r" | "--require"
                )
        };
        let operands = arguments
            .iter()
            .enumerate()
            .filter(|(at, word)| !word.starts_with('-') && !is_value(*at));
        let places = operands.filter(|(at, word)| *at > 0 || **word != "test" || runner.is_some());
        let places = places.filter_map(|(_, word)| {
            let module = (runner == Some("unittest")).then(|| self.python_module(folder, word));
            module
                .flatten()
                .or_else(|| paths::join(folder, word.split("::").next()?.trim_end_matches("...")))
        });
        let mut places: Vec<String> = places
            .filter(|path| {
                path.contains('*') || self.has_folder(path) || self.tree.get(path).is_some()
            })
            .collect();
        if places.is_empty() {
            places.push(folder.to_owned());
        }
        if arguments.contains(&"--recursive") {
            places = places
                .iter()
                .filter_map(|place| paths::join(place, "**/*"))
                .collect();
        }
        self.discovery.named.extend(places);
    }

    /// The file that `tests.test_a` or `tests.test_a.Class` is in.
    fn python_module(&self, folder: &str, name: &str) -> Option<String> {
        let path = paths::join(folder, &name.replace('.', "/"))?;
        let starts = std::iter::successors(Some(&*path), |path| Some(path.rsplit_once('/')?.0));
        starts
            .map(|start| format!("{start}.py"))
            .find(|file| self.tree.get(file).is_some())
    }

    fn has_folder(&self, path: &str) -> bool {
        let prefix = format!("{path}/");
        let next = self.tree.files.partition_point(|file| file.path < prefix);
        self.tree
            .files
            .get(next)
            .is_some_and(|file| file.path.starts_with(&prefix))
    }

    fn cargo_alias(&mut self, folder: &str, arguments: &[&str]) {
        let name = arguments.iter().find(|word| !word.starts_with(['-', '+']));
        let Some(&name) = name.filter(|name| !CARGO_COMMANDS.contains(name)) else {
            return;
        };
        let (path, text) = self
            .read_upwards(folder, &[".cargo/config.toml", ".cargo/config"])
            .unwrap_or_default();
        let config: serde_json::Value = toml_edit::de::from_str(&text).unwrap_or_default();
        let alias = &config["alias"][name];
        if !alias.is_null() || matches!(name, "clippy" | "fmt" | "nextest" | "t") {
            let words = alias.to_string().replace(['[', ']', '"', ','], " ");
            let path = if path.is_empty() {
                ".cargo/config.toml"
            } else {
                &path
            };
            self.enter(
                format!("{folder} cargo {name}"),
                path,
                &format!("alias.{name}"),
                Content::of_commands(&words),
                |_| {},
            );
        }
    }
}

/// What a shell is given after `-c`.
fn inline_script<'a>(arguments: &[&'a str]) -> Option<&'a str> {
    let mut options = arguments
        .iter()
        .take_while(|word| word.starts_with('-') || **word == "pipefail");
    let at = options.position(|word| word.ends_with('c') && !word.starts_with("--"))?;
    arguments.get(at + 1).copied()
}

/// The real command, without the wrappers before it and their options.
pub fn unwrapped<'a>(mut words: &'a [&'a str]) -> &'a [&'a str] {
    while let Some(rest) = after_wrapper(words).filter(|rest| !rest.is_empty()) {
        let is_its_own = |word: &&&str| {
            word.starts_with('-')
                || word.contains('=')
                || word.starts_with(|c: char| c.is_ascii_digit())
        };
        words = &rest[rest.iter().take_while(is_its_own).count()..];
    }
    words
}

fn after_wrapper<'a>(words: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let (&program, mut arguments) = words.split_first()?;
    if unversioned(program) != "python" {
        let mut wrappers = WRAPPERS.iter().filter(|it| it[0] == paths::name(program));
        return wrappers.find_map(|wrapper| arguments.strip_prefix(&wrapper[1..]));
    }
    loop {
        arguments = match arguments {
            ["-m", module @ ..] => return Some(module),
            ["-W" | "-X", _, rest @ ..] => rest,
            [option, rest @ ..] if option.starts_with('-') => rest,
            _ => return None,
        };
    }
}
