//! Whether the runner still finds a test that has moved to another file.

use serde::{Deserialize, Serialize};

use super::globs::{covers, wildcard};
use super::paths;
use super::record::Content;
use super::selection::Selection;
use super::source::{Case, Family, Obstacle};
use crate::tree::Tree;

/// The files that each runner picks up unless told otherwise: `name`, `folder/*` or `folder/**`.
#[rustfmt::skip]
const DEFAULTS: &[(&str, Family, &[&str])] = &[
    ("node", Family::JavaScript, &["test/**", "*.test.*", "*-test.*", "*_test.*", "test-*", "test.*"]),
    ("jest", Family::JavaScript, &["__tests__/**", "*.test.*", "*.spec.*", "test.*", "spec.*"]),
    ("vitest", Family::JavaScript, &["*.test.*", "*.spec.*"]),
    ("mocha", Family::JavaScript, &["test/*"]),
    ("pytest", Family::Python, &["test_*", "*_test.py"]),
    ("unittest", Family::Python, &["test*"]),
    ("rspec", Family::Ruby, &["*_spec.rb"]),
    ("rake", Family::Ruby, &["*_test.rb", "test_*", "*_spec.rb"]),
    ("mvn", Family::Jvm, &["Test*", "*Test.*", "*Tests.*", "*TestCase.*"]),
    ("gradle", Family::Jvm, &["test/**"]),
    ("phpunit", Family::Php, &["*Test.php"]),
    ("swift", Family::Swift, &["Tests/**"]),
    ("mix", Family::Elixir, &["*_test.exs"]),
];

/// The extensions that every version of a runner takes without being set up for them.
#[rustfmt::skip]
const EXTENSIONS: &[(&str, &[&str])] = &[
    ("node", &["js", "cjs", "mjs"]),
    ("mocha", &["js", "cjs", "mjs"]),
    ("jest", &["js", "jsx", "ts", "tsx"]),
    ("vitest", &["js", "cjs", "mjs", "jsx", "ts", "cts", "mts", "tsx"]),
    ("mvn", &["java"]),
    ("gradle", &["java"]),
];

/// Folders that runners pass over, or that by their name hold what is not to be run.
const PARKED: &[&str] = &[
    "testdata",
    "fixtures",
    "__fixtures__",
    "disabled",
    "skip",
    "skipped",
    "ignored",
    "old",
    "archive",
    "backup",
    "quarantine",
    "examples",
    "benches",
    "main",
];

/// Go compiles these for one system only.
const SYSTEMS: &[&str] = &[
    "windows", "darwin", "freebsd", "plan9", "js", "wasm", "arm", "386",
];

/// What the checks and the runners' settings say about where tests are looked for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Discovery {
    /// The runners that the checks were seen to start.
    pub runners: Vec<String>,
    /// The files and folders that the checks name, from the root.
    pub named: Vec<String>,
    /// From the settings, each with the folder that it counts from.
    pub included: Vec<(String, String)>,
    pub excluded: Vec<(String, String)>,
    /// The names such as `test_*.sh` by which scripts and recipes pick shell and C files.
    pub globs: Vec<String>,
    /// Whether a script or a recipe asks which files may be executed.
    pub picks_executables: bool,
    pub selection: Selection,
    /// The folders that are Python packages, if unittest is to look through them.
    packages: Vec<String>,
    /// Whether it is pytest that runs the Python tests.
    has_pytest: bool,
    /// Whether its settings have it await every `async` test.
    awaits_all: bool,
}

impl Discovery {
    /// Adds what the project's files say about how Python tests are collected.
    pub fn survey(&mut self, tree: &Tree) {
        let holds_settings = |name| {
            matches!(
                name,
                "conftest.py" | "pytest.ini" | "pyproject.toml" | "setup.cfg" | "tox.ini"
            )
        };
        let files = tree.files.iter().filter(|file| {
            holds_settings(paths::name(&file.path)) && !paths::is_foreign(&file.path, tree)
        });
        let mut is_set_up = false;
        for file in files {
            let content = Content::read(tree, file);
            let text = content.text();
            is_set_up |= text.contains("pytest") || file.path.contains("test");
            self.awaits_all |= text
                .lines()
                .any(|line| line.contains("asyncio_mode") && line.contains("auto"));
        }
        self.has_pytest = self.uses("pytest") || is_set_up && !self.uses("unittest");
        if self.needs_packages() {
            let markers = tree
                .files
                .iter()
                .filter_map(|file| file.path.strip_suffix("/__init__.py"));
            self.packages = markers.map(str::to_owned).collect();
        }
    }

    fn uses(&self, name: &str) -> bool {
        self.runners.iter().any(|runner| runner == name)
    }

    fn needs_packages(&self) -> bool {
        self.uses("unittest") && !self.has_pytest
    }

    /// What may keep the runner from `new` that did not stand in the way of `old`.
    pub fn obstacle(&self, old: &Case, new: &Case) -> Option<Obstacle> {
        new.obstacles
            .iter()
            .copied()
            .find(|obstacle| match obstacle {
                _ if old.obstacles.contains(obstacle) => false,
                Obstacle::PytestStyle => !self.has_pytest,
                Obstacle::Async => {
                    !(self.awaits_all && new.obstacles.contains(&Obstacle::PytestStyle))
                }
                _ => true,
            })
    }

    /// The folders that unittest went into at the start, and now passes over.
    pub fn lost_packages(&self, tree: &Tree) -> Vec<&str> {
        let is_named = |folder: &str| {
            self.named
                .iter()
                .any(|name| name == folder || paths::under(folder, name).is_some())
        };
        let packages = self.packages.iter().map(String::as_str);
        packages
            .filter(|folder| !is_package(folder, tree) && !is_named(folder))
            .collect()
    }

    /// Whether a test that was found in `from` is passed over in `to`, or is not known to be found.
    pub fn strands(&self, from: &str, to: &str, tree: &Tree) -> bool {
        let Some(family) = Family::of(from) else {
            return false;
        };
        let listed = |list: &[(String, String)], path: &str| {
            list.iter().any(|(folder, pattern)| {
                paths::under(folder, path).is_some_and(|path| covers(pattern, path))
            })
        };
        let named = |path: &str| {
            self.named.iter().any(|name| {
                name == path
                    || paths::under(name, path).is_some()
                    || name.contains('*') && covers(name, path)
            })
        };
        let leaves = |finds: &dyn Fn(&str) -> bool| finds(from) && !finds(to);
        leaves(&|path| !is_parked(path, family))
            || leaves(&|path| !listed(&self.excluded, path))
            || leaves(&|path| listed(&self.included, path))
            || leaves(&named)
            || match family {
                Family::Shell | Family::C => !self.is_picked_alike(from, to, tree),
                Family::Python if self.needs_packages() && !is_importable(from, to, tree) => true,
                _ => {
                    let is_default =
                        self.is_named_alike(from, to, family) && self.takes_extension(from, to);
                    !(is_default || self.is_spelt_out(to))
                }
            }
    }

    /// Whether `to` fits the runner's own patterns. If that is not known, it must fit one that `from` fits.
    fn is_named_alike(&self, from: &str, to: &str, family: Family) -> bool {
        let patterns = |only_used: bool| {
            let runners = DEFAULTS
                .iter()
                .filter(move |(name, of, _)| *of == family && (!only_used || self.uses(name)));
            runners.flat_map(|(.., patterns)| patterns.iter().copied())
        };
        let is_known = patterns(true).next().is_some();
        let mut fitted = patterns(is_known)
            .filter(|pattern| fits(pattern, from))
            .peekable();
        if fitted.peek().is_none() && !self.is_spelt_out(from) {
            true
        } else if is_known {
            patterns(true).any(|pattern| fits(pattern, to))
        } else {
            fitted.any(|pattern| fits(pattern, to))
        }
    }

    fn takes_extension(&self, from: &str, to: &str) -> bool {
        let extension = paths::extension(to);
        let takes = |(runner, extensions): &(&str, &[&str])| {
            self.uses(runner) && extensions.contains(&extension)
        };
        extension == paths::extension(from) || EXTENSIONS.iter().any(takes)
    }

    /// Where there is no runner, a glob picks the files, or a list that fails if one is missing.
    fn is_picked_alike(&self, from: &str, to: &str, tree: &Tree) -> bool {
        let mut globs = self
            .globs
            .iter()
            .filter(|glob| wildcard(glob, paths::name(from)))
            .peekable();
        let is_picked = match globs.peek() {
            Some(_) => globs.all(|glob| wildcard(glob, paths::name(to))),
            None if to.ends_with(".bats") => true,
            None => {
                tree.get(from).is_none() && paths::has_test_name(from) == paths::has_test_name(to)
            }
        };
        is_picked
            && paths::folder(from) == paths::folder(to)
            && paths::extension(from) == paths::extension(to)
    }

    /// A pattern for file names takes the place of the runner's own.
    fn is_spelt_out(&self, path: &str) -> bool {
        let patterns = self
            .named
            .iter()
            .chain(self.included.iter().map(|(_, pattern)| pattern));
        patterns
            .filter(|pattern| pattern.contains('*'))
            .any(|pattern| covers(pattern, path))
    }
}

fn fits(pattern: &str, path: &str) -> bool {
    match pattern.split_once('/') {
        Some((folder, "*")) => paths::name(paths::folder(path)) == folder,
        Some((folder, _)) => paths::folders(path).any(|other| other == folder),
        None => wildcard(pattern, paths::name(path)),
    }
}

fn is_package(folder: &str, tree: &Tree) -> bool {
    tree.get(&format!("{folder}/__init__.py")).is_some()
}

/// Whether `to` has a module's name, and each folder on the way from `from` is a package.
fn is_importable(from: &str, to: &str, tree: &Tree) -> bool {
    let mut folders = std::iter::successors(Some(paths::folder(to)), |folder| {
        Some(paths::folder(folder))
    })
    .take_while(|folder| paths::under(folder, from).is_none());
    paths::stem(to)
        .chars()
        .all(|c| c.is_alphanumeric() || c == '_')
        && folders.all(|folder| is_package(folder, tree))
}

/// The runner that a command starts, if it is one whose defaults are known.
pub fn runner(program: &str) -> Option<&'static str> {
    let program = program.strip_suffix('w').unwrap_or(program);
    DEFAULTS
        .iter()
        .map(|(name, ..)| *name)
        .find(|name| *name == program)
}

fn is_parked(path: &str, family: Family) -> bool {
    let hidden = |name: &str| {
        name.starts_with('.')
            || name.starts_with('_') && (family == Family::Go || !name.starts_with("__"))
    };
    let for_one_system = family == Family::Go
        && paths::stem(path)
            .rsplit('_')
            .nth(1)
            .is_some_and(|last| SYSTEMS.contains(&last));
    for_one_system
        || path.split('/').any(hidden)
        || paths::folders(path).any(|folder| PARKED.contains(&folder))
}
