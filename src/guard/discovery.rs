//! Whether the runner still finds a test that has moved to another file.

use serde::{Deserialize, Serialize};

use super::paths::{self, covers, wildcard};
use super::source::Family;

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
}

impl Discovery {
    /// Whether a test that was found in `from` is passed over in `to`.
    pub fn strands(&self, from: &str, to: &str) -> bool {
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
            || leaves(&|path| self.is_default(path, family) || self.is_spelt_out(path))
    }

    fn is_default(&self, path: &str, family: Family) -> bool {
        let runners = || DEFAULTS.iter().filter(|(_, of, _)| *of == family);
        let is_used = |name: &str| self.runners.iter().any(|runner| runner == name);
        let any_used = runners().any(|(name, ..)| is_used(name));
        let mut patterns = runners()
            .filter(|(name, ..)| !any_used || is_used(name))
            .flat_map(|(.., patterns)| *patterns);
        patterns.any(|pattern| match pattern.split_once('/') {
            Some((folder, "*")) => paths::name(paths::folder(path)) == folder,
            Some((folder, _)) => paths::folders(path).any(|other| other == folder),
            None => wildcard(pattern, paths::name(path)),
        })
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
