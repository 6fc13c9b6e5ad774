//! The checks that a project's own files show it to have.

use std::collections::BTreeSet;
use std::path::Path;

use crate::compare::Base;
use crate::text::among;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Tests,
    Types,
    Lint,
    Format,
    Build,
    /// A task named `check`, which may do any of these.
    Check,
}

impl Purpose {
    pub fn words(self) -> &'static str {
        match self {
            Self::Tests => "The tests pass.",
            Self::Types => "The types are sound.",
            Self::Lint => "The linter is content.",
            Self::Format => "The code is formatted.",
            Self::Build => "The project builds.",
            Self::Check => "The project's checks pass.",
        }
    }
}

type Found = Vec<(Purpose, String)>;

/// The usual names of scripts and recipes. The first that a project has serves its purpose.
const TASKS: [(Purpose, &[&str]); 6] = [
    (Purpose::Tests, &["test", "tests", "test:unit"]),
    (Purpose::Types, &["typecheck", "type-check", "check-types"]),
    (Purpose::Lint, &["lint"]),
    (
        Purpose::Format,
        &["format:check", "fmt:check", "format-check", "fmt-check"],
    ),
    (Purpose::Build, &["build"]),
    (Purpose::Check, &["check"]),
];

/// Where a project keeps the Python that has its packages, on Unix and on Windows.
const VIRTUAL_PYTHONS: [&str; 4] = [
    ".venv/bin/python",
    "venv/bin/python",
    ".venv/Scripts/python.exe",
    "venv/Scripts/python.exe",
];

/// A recipe is how a project wants a thing done, so it replaces the tools' own commands.
pub fn find(root: &Path, base: Option<&Base>) -> Found {
    let project = Project { root, base };
    let just = project.recipes(
        "just",
        &["justfile", "Justfile", ".justfile"],
        is_just_recipe,
    );
    let make = project.recipes(
        "make",
        &["GNUmakefile", "makefile", "Makefile"],
        is_make_target,
    );
    let tools = [
        project.cargo(),
        project.node(),
        project.python(),
        project.go(),
        project.java(),
    ];
    let mut found = Found::new();
    for mut more in [just, make, tools.concat()] {
        more.retain(|(purpose, _)| found.iter().all(|(served, _)| served != purpose));
        found.extend(more);
    }
    found.sort_by_key(|&(purpose, _)| purpose);
    found
}

fn tasks(has: impl Fn(&str) -> bool, command: impl Fn(&str) -> String) -> Found {
    let found = TASKS.iter().filter_map(|&(purpose, names)| {
        Some((purpose, command(names.iter().find(|name| has(name))?)))
    });
    found.collect()
}

/// One that needs an argument cannot be run as it is.
fn is_just_recipe(head: &str, name: &str) -> bool {
    let mut words = head.split_whitespace();
    let is_optional = |parameter: &str| parameter.starts_with('*') || parameter.contains('=');
    words.next() == Some(name) && words.all(is_optional)
}

fn is_make_target(head: &str, name: &str) -> bool {
    !head.contains('=') && among(head, name)
}

/// The options whose first part holds.
fn those<const N: usize>(options: [(bool, Purpose, String); N]) -> Found {
    let present = options.into_iter().filter(|(is_present, ..)| *is_present);
    present
        .map(|(_, purpose, command)| (purpose, command))
        .collect()
}

struct Project<'a> {
    root: &'a Path,
    /// The commit whose files are read, in place of those on disk.
    base: Option<&'a Base>,
}

impl Project<'_> {
    fn has(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.read(name).is_some())
    }

    fn read(&self, name: &str) -> Option<String> {
        // A Latin-1 comment in a Makefile must not hide its targets, so bad bytes are replaced.
        let path = self.root.join(name);
        let bytes = match self.base {
            Some(base) => base.file(&path)?,
            None => std::fs::read(path).ok()?,
        };
        Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    /// `defines` gets what stands before a line's colon, and the name of a task.
    fn recipes(&self, program: &str, files: &[&str], defines: fn(&str, &str) -> bool) -> Found {
        let text = files.iter().find_map(|name| self.read(name));
        let lines = text.iter().flat_map(|text| text.lines());
        let heads: Vec<&str> = lines
            .filter(|line| !line.starts_with([' ', '\t', '#']))
            .filter_map(|line| line.split_once(':'))
            .filter(|(_, rest)| !rest.starts_with('='))
            .map(|(head, _)| head.trim_start_matches('@'))
            .collect();
        tasks(
            |name| heads.iter().any(|head| defines(head, name)),
            |name| format!("{program} {name}"),
        )
    }

    fn cargo(&self) -> Found {
        let Some(manifest) = self.read("Cargo.toml") else {
            return Found::new();
        };
        let scope = if manifest.contains("[workspace") {
            " --workspace"
        } else {
            ""
        };
        let lints = manifest.contains("lints.clippy") || self.has(&["clippy.toml", ".clippy.toml"]);
        those([
            (true, Purpose::Tests, format!("cargo test{scope}")),
            (
                lints,
                Purpose::Lint,
                format!("cargo clippy{scope} --all-targets -- -D warnings"),
            ),
            (
                self.has(&["rustfmt.toml", ".rustfmt.toml"]),
                Purpose::Format,
                "cargo fmt --all --check".into(),
            ),
        ])
    }

    fn node(&self) -> Found {
        let text = self.read("package.json").unwrap_or_default();
        let package: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        let declared = package["packageManager"].as_str().unwrap_or_default();
        let managers: [(&str, &[&str]); 3] = [
            ("pnpm", &["pnpm-lock.yaml"]),
            ("yarn", &["yarn.lock"]),
            ("bun", &["bun.lock", "bun.lockb"]),
        ];
        let is_used = |(name, locks): &(&str, &[&str])| {
            declared.starts_with(name) || (declared.is_empty() && self.has(locks))
        };
        let manager = managers
            .into_iter()
            .find(is_used)
            .map_or("npm", |(name, _)| name);
        let is_a_check = |name: &str| {
            package["scripts"][name].as_str().is_some_and(|script| {
                let is_unfit = |word| among("--watch --watchAll watch --fix --write", word);
                !script.contains("no test specified") && !script.split(' ').any(is_unfit)
            })
        };
        // `bun test` is bun's own runner, and not the script.
        tasks(is_a_check, |name| match name {
            "test" if manager != "bun" => format!("{manager} test"),
            _ => format!("{manager} run {name}"),
        })
    }

    fn python(&self) -> Found {
        let files = [
            "pyproject.toml",
            "setup.cfg",
            "setup.py",
            "tox.ini",
            "requirements.txt",
            "requirements-dev.txt",
        ];
        let config: String = files.iter().filter_map(|name| self.read(name)).collect();
        let uses = |tool: &str, files: &[&str]| {
            self.has(files)
                || config
                    .split(|c: char| !c.is_alphanumeric())
                    .any(|word| word == tool)
        };
        let runners = [
            ("uv.lock", "uv run "),
            ("poetry.lock", "poetry run "),
            ("pdm.lock", "pdm run "),
        ];
        let runner = runners.iter().find(|(lock, _)| self.has(&[lock]));
        let interpreter = VIRTUAL_PYTHONS
            .iter()
            .find(|python| self.root.join(python).exists());
        let run = |command: &str| match (runner, interpreter, command.strip_prefix("python3 ")) {
            (Some((_, runner)), ..) => format!("{runner}{command}"),
            (None, Some(python), Some(arguments)) => format!("{python} {arguments}"),
            (None, Some(python), None) => format!("{python} -m {command}"),
            (None, None, _) => command.to_owned(),
        };
        let pytest = uses(
            "pytest",
            &["pytest.ini", "conftest.py", "tests/conftest.py"],
        );
        let django = !pytest && self.has(&["manage.py"]);
        let mut found = those([
            (pytest, Purpose::Tests, run("pytest")),
            (django, Purpose::Tests, run("python3 manage.py test")),
            (
                uses("mypy", &["mypy.ini", ".mypy.ini"]),
                Purpose::Types,
                run("mypy ."),
            ),
            (
                uses("ruff", &["ruff.toml", ".ruff.toml"]),
                Purpose::Lint,
                run("ruff check ."),
            ),
        ]);
        if !pytest && !django {
            found.extend(
                self.unconfigured_tests()
                    .map(|command| (Purpose::Tests, run(&command))),
            );
        }
        found
    }

    /// With no configuration to go by, the runner is the one that the tests are written for.
    fn unconfigured_tests(&self) -> Option<String> {
        ["tests", "test", "."].into_iter().find_map(|folder| {
            let entries = std::fs::read_dir(self.root.join(folder)).ok()?;
            let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
            let tests: BTreeSet<_> = names
                .filter(|name| name.starts_with("test_") && name.ends_with(".py"))
                .collect();
            let text = tests
                .iter()
                .find_map(|name| self.read(&format!("{folder}/{name}")))?;
            Some(match text.contains("TestCase") {
                true => format!("python3 -m unittest discover -s {folder}"),
                false => "pytest".to_owned(),
            })
        })
    }

    fn java(&self) -> Found {
        let command = |wrapper: &str, program: &str| match self.has(&[wrapper]) {
            true => format!("./{wrapper} test"),
            false => format!("{program} test"),
        };
        let gradle = ["build.gradle", "build.gradle.kts"];
        let is_maven = self.has(&["pom.xml"]);
        those([
            (is_maven, Purpose::Tests, command("mvnw", "mvn")),
            (
                !is_maven && self.has(&gradle),
                Purpose::Tests,
                command("gradlew", "gradle"),
            ),
        ])
    }

    fn go(&self) -> Found {
        let is_module = self.has(&["go.mod"]);
        let linter = match self.has(&[".golangci.yml", ".golangci.yaml", ".golangci.toml"]) {
            true => "golangci-lint run",
            false => "go vet ./...",
        };
        those([
            (is_module, Purpose::Tests, "go test ./...".into()),
            (is_module, Purpose::Lint, linter.into()),
        ])
    }
}
