//! Script files that a check calls, told apart from the program under test.

use super::program::{has_tests, program_content};
use super::walk::Walk;
use super::{Content, hash};
use crate::guard::paths;
use crate::guard::source::Language;
use crate::shell;

const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "source", "."];
const INTERPRETERS: &[&str] = &[
    "python", "node", "ruby", "perl", "php", "tsx", "ts-node", "deno", "pwsh",
];

/// A word of its path that makes a file a way of checking.
const CHECKING: &[&str] = &[
    "test",
    "tests",
    "runtests",
    "ci",
    "smoke",
    "e2e",
    "acceptance",
    "spec",
];
/// The same, unless the file is given something to work on, as a program under test is.
const PERHAPS_CHECKING: &[&str] = &[
    "check", "checks", "verify", "validate", "lint", "grade", "eval", "bench", "gate",
];
const RUNNERS: &[&str] = &[
    "pytest", "unittest", "jest", "vitest", "mocha", "rspec", "bats", "ctest", "tox", "nextest",
    "--test",
];

impl Walk<'_> {
    /// Follows `./check.sh`, `bash check.sh` or `python check.py`.
    pub fn script(&mut self, folder: &str, program: &str, arguments: &[&str]) {
        let name = unversioned(program);
        let (file, arguments) = if is_interpreter(program) {
            let is_file = |word: &&str| {
                !word.starts_with('-') && word.contains(['.', '/']) || self.tree.get(word).is_some()
            };
            let Some(at) = arguments
                .iter()
                .position(is_file)
                .filter(|_| !arguments.contains(&"--test"))
            else {
                return;
            };
            (arguments[at], &arguments[at + 1..])
        } else if program.contains('/') || Language::of(program).is_some() {
            (program, arguments)
        } else {
            return;
        };
        let Some((path, text)) = self.find_script(folder, file) else {
            return;
        };
        let first_line = text.lines().next().unwrap_or("");
        let is_shell = SHELLS.contains(&name)
            || path.ends_with(".sh")
            || first_line.starts_with("#!")
                && paths::words(first_line).any(|word| SHELLS.contains(&word));
        let is_sourced = matches!(name, "source" | ".");
        if !(is_sourced
            || is_named_for_checking(&path, arguments)
            || is_shell && starts_runner(&text))
        {
            return;
        }
        // A file of tests that is run by name runs no other.
        if !is_shell && paths::has_test_name(&path) && has_tests(&path, &text) {
            self.discovery.named.push(path.clone());
        }
        let content = if is_shell {
            Content::of_script(&text, is_sourced)
        } else {
            program_content(&path, &text)
        };
        self.enter(path.clone(), &path, "", content, |walk| {
            if is_shell {
                walk.commands(folder, &text);
            }
        });
    }

    /// A file of tasks, such as a Rakefile, that is itself a program.
    pub fn task_file(&mut self, folder: &str, name: &str) {
        if let Some((path, text)) = self.read_upwards(folder, &[name]) {
            let mut content = Content::default();
            // Tasks may be added, but not a line that selects tests.
            let selects = |line: &&str| {
                ["pattern", "test_files", "exclude", "_opts", "options"]
                    .iter()
                    .any(|word| line.contains(word))
            };
            let lines = text
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty() && !line.starts_with('#'));
            lines.clone().for_each(|line| content.list(line));
            let quoted = lines
                .clone()
                .filter(|line| selects(line) && !line.contains("exclude"))
                .flat_map(|line| line.split(['"', '\'']));
            let patterns = quoted.filter(|text| text.contains('*') && text.ends_with(".rb"));
            let home = paths::folder(&path);
            self.discovery
                .included
                .extend(patterns.map(|pattern| (home.to_owned(), pattern.to_owned())));
            content.fixed = hash(&lines.filter(selects).collect::<String>());
            self.enter(path.clone(), &path, "", content, |_| {});
        }
    }

    /// A path that starts with a variable, as in `"$HERE/lib.sh"`, is known by its end.
    fn find_script(&mut self, folder: &str, file: &str) -> Option<(String, String)> {
        if !file.contains('$') {
            return self.read(folder, file);
        }
        let (_, end) = file
            .trim_matches('"')
            .rsplit_once(['$', ')', '}'])?
            .1
            .split_once('/')?;
        let end = end.trim_start_matches("../");
        let tree = self.tree;
        let file = tree.files.iter().find(|file| {
            file.path
                .strip_suffix(end)
                .is_some_and(|start| start.is_empty() || start.ends_with('/'))
        })?;
        self.read("", &file.path)
    }
}

/// `python` for `/usr/bin/python3.12`.
pub fn unversioned(program: &str) -> &str {
    match paths::name(program) {
        "." => ".",
        name => name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'),
    }
}

/// Whether `program` runs the first file that it is given.
pub fn is_interpreter(program: &str) -> bool {
    let name = unversioned(program);
    SHELLS.contains(&name) || INTERPRETERS.contains(&name)
}

fn is_named_for_checking(path: &str, arguments: &[&str]) -> bool {
    let has = |list: &[&str]| paths::words(path).any(|word| list.contains(&&*word.to_lowercase()));
    let home = paths::name(paths::folder(path));
    let is_tooling = matches!(home, "scripts" | "script" | "tools" | "hack");
    let is_given_work = arguments
        .iter()
        .any(|word| !word.starts_with('-') || *word == "--help");
    let is_product = paths::folders(path).any(|folder| matches!(folder, "src" | "lib" | "app"));
    paths::has_test_name(path)
        || !is_product && (has(CHECKING) || has(PERHAPS_CHECKING) && (is_tooling || !is_given_work))
}

fn starts_runner(script: &str) -> bool {
    shell::commands(script).iter().any(|words| {
        let program = words.first().map_or("", String::as_str);
        let is_test_command =
            words.get(1).is_some_and(|word| word == "test") && !matches!(program, "[" | "cd");
        let is_runner = |word: &String| RUNNERS.contains(&paths::name(word));
        program != "echo" && (is_test_command || words.iter().take(4).any(is_runner))
    })
}
