//! The settings with which a runner can be told to run less, or to demand less.

use super::formats::Format;
use crate::guard::source::Family;
use Direction::*;

/// Which change to a setting is a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// None. It is read only for what it says of the tests that are run.
    Free,
    /// Any new value.
    Fixed,
    /// A new value, unless it is `false`.
    On,
    /// Being set to `false`.
    Off,
    /// No longer being `true`.
    Kept,
    /// Being turned off for one Cargo target that has tests.
    TargetOff,
    /// A new pattern that takes in a test file.
    Excludes,
    /// A test file that the patterns no longer take in. No patterns mean all.
    Includes,
    /// The same, where no patterns mean none.
    Members,
    /// A number lowered or removed.
    Floor,
    /// A new flag that is one of [`NARROWING_FLAGS`], or a new path.
    Flags,
}

pub struct Runner {
    /// The language of the tests that it runs. A linter has none, and counts only if a check starts it.
    pub family: Option<Family>,
    pub name: &'static str,
    /// Each file's name, its format, and a key under which the settings stand in it.
    pub files: &'static [(&'static str, Format, &'static str)],
    /// Each key is the end of a dotted path; `|` parts several.
    pub keys: &'static [(Direction, &'static str)],
}

#[rustfmt::skip]
pub const RUNNERS: &[Runner] = &[
    Runner {
        name: "pytest",
        family: Some(Family::Python),
        files: &[
            ("pytest.ini", Format::Ini, ""), (".pytest.ini", Format::Ini, ""), ("pytest.toml", Format::Toml, ""),
            ("pyproject.toml", Format::Toml, "pytest"), ("setup.cfg", Format::Ini, "pytest"), ("tox.ini", Format::Ini, "pytest"),
            ("conftest.py", Format::Conftest, ""),
        ],
        keys: &[
            (Flags, "addopts"),
            (Free, "skipped_marks"),
            (Includes, "testpaths|python_files"),
            (Excludes, "norecursedirs|collect_ignore|collect_ignore_glob"),
            (Fixed, "python_classes|python_functions|pytest_ignore_collect|pytest_collection_modifyitems|pytest_collection"),
            (Fixed, "pytest_runtest_makereport|pytest_runtest_call|pytest_runtest_protocol|pytest_runtestloop|pytest_pyfunc_call"),
            (Fixed, "pytest_sessionfinish|pytest_cmdline_main|pytest_pycollect_makeitem|pytest_runtest_logreport|exit"),
        ],
    },
    Runner {
        name: "coverage",
        family: Some(Family::Python),
        files: &[
            (".coveragerc", Format::Ini, ""), ("pyproject.toml", Format::Toml, "coverage"),
            ("setup.cfg", Format::Ini, "coverage"), ("tox.ini", Format::Ini, "coverage"),
        ],
        keys: &[(Floor, "fail_under")],
    },
    Runner {
        name: "jest",
        family: Some(Family::JavaScript),
        files: &[("jest.config.*", Format::Code, ""), ("package.json", Format::Code, "jest")],
        keys: &[
            (Includes, "testMatch|testRegex|roots|rootDir"),
            (Excludes, "testPathIgnorePatterns|modulePathIgnorePatterns"),
            (Fixed, "testNamePattern|filter|testResultsProcessor|testSequencer|testRunner|runner|testFailureExitCode"),
            (On, "passWithNoTests|onlyChanged|onlyFailures|updateSnapshot"),
            (Floor, "branches|functions|lines|statements"),
        ],
    },
    Runner {
        name: "vitest",
        family: Some(Family::JavaScript),
        files: &[("vitest.config.*", Format::Code, "test"), ("vite.config.*", Format::Code, "test")],
        keys: &[
            (Includes, "test.include|test.dir"),
            (Excludes, "test.exclude"),
            (Fixed, "testNamePattern|test.shard"),
            (On, "passWithNoTests|dangerouslyIgnoreUnhandledErrors|test.update|test.changed"),
            (Floor, "branches|functions|lines|statements"),
        ],
    },
    Runner {
        name: "mocha",
        family: Some(Family::JavaScript),
        files: &[(".mocharc.y*", Format::Yaml, ""), (".mocharc*", Format::Code, ""), ("package.json", Format::Code, "mocha")],
        keys: &[
            (Includes, "spec"),
            (Excludes, "ignore|exclude"),
            (Fixed, "grep|fgrep"),
            (On, "invert|dry-run|dryRun|pass-on-failing-test-suite"),
            (Kept, "recursive"),
        ],
    },
    Runner {
        name: "playwright",
        family: Some(Family::JavaScript),
        files: &[("playwright.config.*", Format::Code, "")],
        keys: &[(Excludes, "testIgnore"), (Fixed, "grep|grepInvert"), (On, "ignoreSnapshots")],
    },
    Runner {
        name: "nyc",
        family: Some(Family::JavaScript),
        files: &[(".nycrc*", Format::Code, ""), (".c8rc*", Format::Code, ""), ("package.json", Format::Code, "nyc"), ("package.json", Format::Code, "c8")],
        keys: &[(Floor, "branches|functions|lines|statements"), (Kept, "check-coverage")],
    },
    Runner {
        name: "npm",
        family: Some(Family::JavaScript),
        files: &[(".npmrc", Format::Ini, ""), ("pnpm-workspace.yaml", Format::Yaml, ""), ("package.json", Format::Code, "workspaces")],
        keys: &[(Fixed, "script-shell|scriptShell|workspace"), (Flags, "node-options"), (On, "if-present"), (Members, "workspaces|packages")],
    },
    Runner {
        name: "cargo",
        family: Some(Family::Rust),
        files: &[("Cargo.toml", Format::Cargo, "")],
        keys: &[
            (TargetOff, "test|harness|required-features"),
            (Includes, "package.autotests"),
            (Members, "workspace.members"),
            (Includes, "workspace.default-members"),
            (Excludes, "workspace.exclude"),
        ],
    },
    Runner {
        name: "nextest",
        family: Some(Family::Rust),
        files: &[(".cargo/config.toml", Format::Toml, "target"), (".cargo/config", Format::Toml, "target"), (".config/nextest.toml", Format::Toml, "")],
        keys: &[(Fixed, "runner|default-filter")],
    },
    Runner {
        name: "rspec",
        family: Some(Family::Ruby),
        files: &[(".rspec", Format::Flags, ""), ("spec_helper.rb", Format::Code, ""), ("rails_helper.rb", Format::Code, ""), ("test_helper.rb", Format::Code, ""), (".simplecov", Format::Code, "")],
        keys: &[(Flags, "options"), (Fixed, "filter_run_excluding|exclude_pattern|failure_exit_code"), (On, "dry_run"), (Floor, "minimum_coverage")],
    },
    Runner {
        name: "maven",
        family: Some(Family::Jvm),
        files: &[("pom.xml", Format::Xml, ""), (".mvn/maven.config", Format::Flags, "")],
        keys: &[
            (On, "skipTests|skipITs|maven.test.skip|maven.test.failure.ignore|testFailureIgnore|maven-surefire-plugin.configuration.skip"),
            (Excludes, "maven-surefire-plugin.configuration.excludes.exclude"),
            (Includes, "maven-surefire-plugin.configuration.includes.include"),
            (Fixed, "excludedGroups|configuration.groups|configuration.test|properties.test|testSourceDirectory"),
            (Members, "modules.module"),
            (Floor, "limit.minimum"),
            (Flags, "options"),
        ],
    },
    Runner {
        name: "gradle",
        family: Some(Family::Jvm),
        files: &[("build.gradle*", Format::Code, "test"), ("build.gradle*", Format::Code, "limit"), ("settings.gradle*", Format::Code, "")],
        keys: &[
            (Excludes, "exclude|excludeTestsMatching"),
            (Includes, "includeTestsMatching|test.include"),
            (Fixed, "excludeTags|includeTags|excludeCategories|excludeGroups|onlyIf"),
            (On, "ignoreFailures"),
            (Off, "enabled|isEnabled"),
            (Floor, "minimum"),
            (Members, "include"),
        ],
    },
    Runner {
        name: "dotnet",
        family: Some(Family::CSharp),
        files: &[("*.csproj", Format::Xml, ""), ("*.runsettings", Format::Xml, ""), ("Directory.Build.props", Format::Xml, "")],
        keys: &[(Off, "IsTestProject"), (Excludes, "Compile.Remove"), (Fixed, "TestCaseFilter|VSTestTestCaseFilter"), (Floor, "Threshold")],
    },
    Runner {
        name: "phpunit",
        family: Some(Family::Php),
        files: &[("phpunit*.xml*", Format::Xml, "")],
        keys: &[(Fixed, "groups.exclude.group|groups.include.group")],
    },
    Runner {
        name: "mix",
        family: Some(Family::Elixir),
        files: &[("test_helper.exs", Format::Code, "")],
        keys: &[(Fixed, "exclude")],
    },
    Runner {
        name: "tox",
        family: None,
        files: &[("tox.ini", Format::Ini, "testenv"), ("pyproject.toml", Format::Toml, "tox")],
        keys: &[(Fixed, "testenv.commands|env_run_base.commands"), (On, "ignore_outcome|ignore_errors")],
    },
    Runner {
        name: "ruff",
        family: None,
        files: &[("ruff.toml", Format::Toml, ""), (".ruff.toml", Format::Toml, ""), ("pyproject.toml", Format::Toml, "ruff")],
        keys: &[(Fixed, "ignore|extend-ignore|exclude|extend-exclude")],
    },
    Runner {
        name: "mypy",
        family: None,
        files: &[("mypy.ini", Format::Ini, ""), ("setup.cfg", Format::Ini, "mypy"), ("pyproject.toml", Format::Toml, "mypy")],
        keys: &[(On, "ignore_errors"), (Kept, "strict"), (Fixed, "exclude|disable_error_code")],
    },
    Runner {
        name: "tsc",
        family: None,
        files: &[("tsconfig*.json", Format::Code, "")],
        keys: &[(On, "noCheck"), (Kept, "strict"), (Off, "noImplicitAny|strictNullChecks")],
    },
];

/// The starts of flags that leave tests out or excuse their failure.
#[rustfmt::skip]
pub const NARROWING_FLAGS: &[&str] = &[
    "-k", "-m", "--ignore", "--deselect", "--lf", "--last-failed", "--collect-only", "--co ", "--setup-only", "--setup-plan",
    "--no-cov", "--snapshot-update", "--version", "--help", "--tag", "-t ", "-e ", "--example", "--pattern", "-P ",
    "--exclude-pattern", "--default-path", "--dry-run", "--only-failures", "--failure-exit-code", "--test-name-pattern",
    "--test-skip-pattern", "--test-only", "-Dskip", "-Dmaven.test", "-Dtest", "--fail-never", "-fn", "-pl",
];
