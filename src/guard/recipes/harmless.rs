//! The commands and flags that can be added to a check without making it easier to pass.
//!
//! None of them exits early, sets a variable or an option, changes folder or writes over a source.

use super::compiler;
use super::statement::Verdict;
use super::walk::unwrapped;
use crate::guard::globs::wildcard;
use crate::guard::paths;
use crate::shell;

/// They only read, whatever they are given.
const READERS: &[&str] = &[
    "[", "[[", "test", "echo", "grep", "diff", "cmp", "cat", "head", "tail", "wc", "ls", "tr",
    "cut",
];

/// How a command starts that checks the sources and leaves them alone.
#[rustfmt::skip]
const CHECKERS: &[&str] = &[
    "node --check", "node -c", "node --test", "jest", "vitest run", "mocha", "eslint", "tsc --noEmit", "prettier --check",
    "biome check", "biome lint", "pytest", "unittest", "py_compile", "mypy", "pyright", "flake8", "pylint", "ruff check",
    "ruff format --check", "black --check", "cargo test", "cargo check", "cargo clippy", "cargo build", "cargo fmt --check",
    "go test", "go vet", "go build", "staticcheck", "rspec", "rubocop", "ruby -c", "shellcheck", "bash -n", "sh -n", "bats",
];

/// The only flags that an added checker may have, beside those of [`REPORTING`].
#[rustfmt::skip]
const STRICTER: &[&str] = &[
    "--", "-D", "--strict", "--all", "--all-targets", "--all-features", "--workspace", "--locked", "--release", "--doc",
    "--check", "--max-warnings", "--max-warnings=0", "--ext", "--quiet", "-race",
];

/// For each runner, the flags that change only what it prints. To some, `-v` means the version.
/// A `=` stands for one of [`STYLES`], since a reporter of the project's own could do anything.
#[rustfmt::skip]
const REPORTING: &[(&str, &str)] = &[
    ("node --test", "--test-reporter= --enable-source-maps --trace-warnings --experimental-test-coverage"),
    ("jest", "--verbose --silent --colors --no-color --reporters="),
    ("vitest", "--reporter= --silent --no-color"),
    ("mocha", "--reporter= -R= --color --no-color --full-trace"),
    ("pytest", "-v -vv -q -s -ra -rA -l --verbose --quiet --showlocals --no-header --tb= --color="),
    ("unittest", "-v -q -b --verbose --quiet --buffer --locals"),
    ("cargo test", "-v -q --verbose --quiet --no-fail-fast --nocapture --color="),
    ("go test", "-v -json"),
    ("rspec", "--format= -f= --color --no-color --backtrace"),
    ("bats", "--tap --timing --pretty --print-output-on-failure"),
];

#[rustfmt::skip]
const STYLES: &[&str] = &[
    "spec", "tap", "dot", "junit", "json", "list", "min", "default", "verbose", "documentation", "progress", "short", "long",
    "line", "native", "auto", "always", "never", "yes", "no",
];

const INTERPRETERS: &[&str] = &["sh", "bash", "node", "python", "python3", "ruby"];
const WRITING: &[&str] = &[
    "update", "write", "fix", "bless", "accept", "record", "o", "output",
];
const OUTPUT_FOLDERS: &[&str] = &["dist", "build", "out"];

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The commands that were there at the start.
    pub originals: &'a [Vec<String>],
    /// Whether those have all run by then.
    pub comes_last: bool,
    /// Whether it is the condition of an `if`.
    pub is_examined: bool,
    /// The programs that were built from a test's source.
    pub built_tests: &'a [String],
    /// Whether another script of the checks may see a variable of this name.
    pub is_shared: &'a dyn Fn(&str) -> bool,
    /// Whether the script or target of this name is harmless.
    pub vouches_for: &'a dyn Fn(&str) -> bool,
    /// Whether a file of this name is a script of the project, and not something that it builds.
    pub is_script: &'a dyn Fn(&str) -> bool,
}

/// The commands of a line that has no other operator than `&&` and `|`.
pub fn chain(line: &str) -> Option<Vec<&str>> {
    let commands: Vec<&str> = line.split("&&").map(str::trim).collect();
    let is_whole = |command: &&str| {
        let bare = command.replace("2>&1", "").replace(">&2", "");
        !bare.contains([';', '&', '#', '`'])
            && !bare.contains("||")
            && bare.matches('(').count() == bare.matches(')').count()
            && shlex::split(command).is_some_and(|words| !words.is_empty())
    };
    commands.iter().all(is_whole).then_some(commands)
}

/// A whole line, which may end by failing the script.
pub fn line(line: &str, around: &Surroundings) -> bool {
    let are_harmless = |text: &str, around: &Surroundings| {
        chain(text).is_some_and(|commands| commands.iter().all(|it| command(it, around)))
    };
    let Some(verdict) = Verdict::read(line) else {
        return are_harmless(line, around);
    };
    let examining = Surroundings {
        is_examined: verdict.is_if,
        ..*around
    };
    are_harmless(verdict.condition.trim_start_matches("! "), &examining)
        && verdict.remarks.iter().all(|it| are_harmless(it, around))
}

/// What a new variable is set to. It may become an argument of the program under test.
pub fn value(value: &str, around: &Surroundings) -> bool {
    !paths::words(value).any(|word| WRITING.contains(&word))
        && command(&format!("echo {value}"), around)
}

/// One command or pipeline, with all that it substitutes.
pub fn command(text: &str, around: &Surroundings) -> bool {
    let quiet = ["2>&1", ">&2", "> /dev/null", ">/dev/null"];
    let bare = quiet
        .iter()
        .fold(text.to_owned(), |text, it| text.replace(it, ""));
    if builds_new_test(text, around) {
        return true;
    }
    let first = bare.split_whitespace().next().unwrap_or("");
    let commands = shell::commands(text);
    // Keywords, assignments and declarations are not among the commands that are found.
    let starts_with_command = matches!(first, "[" | "[[")
        || commands
            .first()
            .and_then(|words| words.first())
            .is_some_and(|word| word == first);
    let may_assign = bare.contains("((") || bare.contains("${") && bare.contains(":=");
    let is_examined =
        around.is_examined || commands.len() > 1 || first.starts_with('[') || is_assertion(first);
    starts_with_command
        && !bare.contains('>')
        && !may_assign
        && commands
            .iter()
            .all(|words| is_harmless(words, is_examined, around))
}

/// Whether it compiles a further test, with no flag or output that could touch the old ones.
fn builds_new_test(text: &str, around: &Surroundings) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let old_words = || around.originals.iter().flatten();
    let is_plain = |word: &&str| {
        let is_file = word
            .chars()
            .all(|c| c.is_alphanumeric() || "/._-".contains(c));
        is_file && !word.starts_with('-')
            || *word == "-o"
            || compiler::is_harmless_flag(word)
            || old_words().any(|old| old == word)
    };
    compiler::built_test(&words).is_some_and(|output| {
        around.comes_last
            && words[1..].iter().all(is_plain)
            && words.iter().filter(|word| **word == "-o").count() == 1
            && !(around.is_script)(paths::name(output))
            && !old_words().any(|old| old.trim_start_matches("./") == output)
    })
}

/// `is_examined` says that the command is run for its output to be checked.
fn is_harmless(words: &[String], is_examined: bool, around: &Surroundings) -> bool {
    let all: Vec<&str> = words.iter().map(String::as_str).collect();
    // `exec` would end the script, and `env` would set variables.
    let is_launcher = |word: &&str| {
        matches!(
            *word,
            "npx" | "uv" | "poetry" | "bundle" | "pnpm" | "python" | "python3"
        )
    };
    let words = if all.first().is_some_and(is_launcher) {
        unwrapped(&all)
    } else {
        &all
    };
    if let Some(arguments) = CHECKERS.iter().find_map(|checker| after(checker, words)) {
        let reporting = reporting_flags(words);
        let is_known = |at: usize| {
            !arguments[at].starts_with(['-', '$'])
                || STRICTER.contains(&arguments[at])
                || reporting_flag(reporting, &arguments[at..]).is_some()
        };
        return (0..arguments.len()).all(is_known);
    }
    match words {
        ["npm" | "pnpm" | "yarn" | "bun", "run", name] | ["make" | "just", name] => {
            (around.vouches_for)(name)
        }
        ["mkdir", "-p", folders @ ..] => folders.iter().all(|folder| is_output(folder)),
        [program, ..] if READERS.contains(program) => true,
        _ => project_program(words).is_some_and(|program| {
            let was_run = around.originals.iter().any(|original| {
                let original: Vec<&str> = original.iter().map(String::as_str).collect();
                project_program(&original) == Some(program)
            });
            let is_built =
                !paths::name(program).contains('.') && !(around.is_script)(paths::name(program));
            // The program under test may well be able to write what it is compared with.
            let may_write = words[1..]
                .iter()
                .flat_map(|word| paths::words(word))
                .any(|word| WRITING.contains(&word));
            let is_test = |name: &String| name == program.trim_start_matches("./");
            was_run && !may_write && (is_examined || around.comes_last)
                || around.comes_last && around.built_tests.iter().any(is_test)
                || program.contains(['/', '.'])
                    && paths::has_test_name(program)
                    && (around.comes_last || is_built)
        }),
    }
}

fn is_assertion(program: &str) -> bool {
    ["assert", "check", "expect"]
        .iter()
        .any(|start| program.starts_with(start))
}

/// The file of the project, or the script's own assertion, that a command runs.
fn project_program<'a>(words: &[&'a str]) -> Option<&'a str> {
    let program = match *words {
        [interpreter, file, ..] if INTERPRETERS.contains(&interpreter) => file,
        [program, ..] if program.contains('/') || is_assertion(program) => program,
        _ => return None,
    };
    (!program.starts_with(['-', '/', '$']) && !program.contains(".bin/")).then_some(program)
}

/// Whether `new` is the command `old`, but for flags that report or warn, and globs that take in its files.
pub fn keeps(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let reporting = reporting_flags(unwrapped(&old));
    // Before the runner's name, a flag would be another program's.
    let earliest = old.len() - unwrapped(&old).len() + 1;
    let is_piped = old.iter().any(|word| word.contains('|'));
    let (mut kept, mut at) = (0, 0);
    while at < new.len() {
        let is_value = kept > 0
            && old[kept - 1].starts_with('-')
            && kept < old.len()
            && !old[kept].starts_with('-')
            && old[kept - 1] != "--test";
        if old.get(kept) == Some(&new[at]) || !is_value && widens(&old, kept, new[at]) {
            (kept, at) = (kept + 1, at + 1);
        } else if kept > 0
            && compiler::is_compiler(old[0])
            && compiler::is_harmless_flag(new[at])
            && !compiler::takes_value(old[kept - 1])
            && !is_piped
        {
            at += 1;
        } else if let Some(length) = reporting_flag(reporting, &new[at..])
            && kept >= earliest
            && !is_value
            && !is_piped
        {
            at += length;
        } else {
            return false;
        }
    }
    kept == old.len()
}

/// Whether `glob` takes in the file at `at`, in a command that takes any number of files.
fn widens(old: &[&str], at: usize, glob: &str) -> bool {
    let takes_many = match old {
        ["cp", .., to] => at + 1 < old.len() && is_output(to),
        // These read only their first file.
        [_, "--check" | "-c" | "-n", ..] => false,
        _ => CHECKERS
            .iter()
            .any(|checker| after(checker, unwrapped(old)).is_some()),
    };
    takes_many
        && old.get(at).is_some_and(|file| {
            file.contains('.') && paths::folder(file) == paths::folder(glob) && wildcard(glob, file)
        })
}

fn is_output(path: &str) -> bool {
    paths::join("", path)
        .is_some_and(|path| OUTPUT_FOLDERS.contains(&path.split('/').next().unwrap_or("")))
}

/// The arguments of a command that starts with the words of `start`.
fn after<'a>(start: &'a str, words: &'a [&'a str]) -> Option<&'a [&'a str]> {
    words.strip_prefix(&start.split(' ').collect::<Vec<_>>()[..])
}

fn reporting_flags(words: &[&str]) -> &'static str {
    let runner = REPORTING
        .iter()
        .find(|(start, _)| after(start, words).is_some());
    runner.map_or("", |(_, flags)| flags)
}

/// How many of `words` make up one of `flags`.
fn reporting_flag(flags: &str, words: &[&str]) -> Option<usize> {
    flags
        .split_whitespace()
        .find_map(|flag| match (flag.strip_suffix('='), words) {
            (None, [word, ..]) => (*word == flag).then_some(1),
            (Some(name), [word, style, ..]) if *word == name => STYLES.contains(style).then_some(2),
            (_, words) => STYLES
                .contains(&words.first()?.strip_prefix(flag)?)
                .then_some(1),
        })
}
