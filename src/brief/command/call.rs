//! What one program does with its arguments, as far as their names tell.
//!
//! A tool that is known is safe only with a subcommand that is known to test, lint, build or look.
//! The project's own programs and tasks are safe unless a word in their name says otherwise.

use std::path::Path;

use super::{Command, Hazard, Nature, Search};
use crate::brief::vocabulary::tasks::{
    ACTS, ASSERTS, CHANGING, CHANGING_FLAGS, CHECKING, ENDLESS, ENDLESS_FLAGS, GIT_PROBES,
    GIT_VIEWERS, HARMLESS_FLAGS, LOOKING, MEASURING, REMOTE, SCRIPT_RUNNERS, SHOWS, STARTERS,
    STATUS_FLAGS, TEXT_TOOLS, UNSAFE_FLAGS, VALUE_FLAGS,
};
use crate::shell::{self, Kind, Word, kind, program_name};
use crate::text::among;

/// One simple command, without launchers such as `npx`.
pub struct Call<'a> {
    path: &'a str,
    pub is_search: bool,
    is_privileged: bool,
    /// The program's name, without its folder.
    pub program: &'a str,
    arguments: Vec<&'a str>,
}

impl<'a> Call<'a> {
    pub fn new(words: &'a [Word]) -> Self {
        let is_privileged = words.first().is_some_and(|first| first.text() == "sudo");
        let words = shell::unwrap(words);
        let is_search = shell::is_search(words);
        let mut words = words.iter().map(Word::text);
        let path = words.next().unwrap_or_default();
        Self {
            path,
            is_search,
            is_privileged,
            program: program_name(path),
            arguments: words.collect(),
        }
    }

    pub fn nature(&self) -> Result<Nature, Hazard> {
        if self.is_search && !self.is_privileged {
            return Ok(Nature::Search(self.search()));
        }
        let has_unsafe_flag =
            |(programs, flags): &(&str, &str)| among(programs, self.program) && self.has_any(flags);
        if self.has_any(ENDLESS_FLAGS) {
            return Err(Hazard::Endless);
        } else if self.is_privileged
            || self.has_any(CHANGING_FLAGS)
            || UNSAFE_FLAGS.iter().any(has_unsafe_flag)
        {
            return Err(Hazard::Changes);
        }
        let measures = |word: &str| name_parts(word).any(|part| among(MEASURING, part));
        let nature = match self.by_kind()? {
            Nature::Suite
                if self
                    .operands()
                    .find(|word| *word != "run")
                    .is_some_and(measures) =>
            {
                Nature::Program
            }
            nature => nature,
        };
        let is_prepared = |word: &&str| {
            word.contains("://") || (word.starts_with("/tmp/") && nature != Nature::Suite)
        };
        match self.arguments.iter().any(is_prepared) {
            true => Err(Hazard::NeedsSetUp),
            false => Ok(nature),
        }
    }

    fn by_kind(&self) -> Result<Nature, Hazard> {
        let operands: Vec<&str> = self.operands().take(4).collect();
        let only_looks = self.has_any(HARMLESS_FLAGS);
        let first = operands.first().copied().unwrap_or_default();
        // `docker compose exec server pytest`.
        let wraps_a_checker = (operands
            .iter()
            .skip_while(|word| **word != "exec")
            .skip(2)
            .take(1))
        .any(|word| kind(word) == Some(Kind::Checker));
        match kind(self.program) {
            _ if self.program == "git" => self.git(),
            _ if self.has_any("--help --version") && self.program != "echo" => Ok(Nature::Probe),
            _ if among("kill pkill", self.program) => Err(Hazard::Changes),
            _ if among(TEXT_TOOLS, self.program) => Ok(self.reader()),
            Some(Kind::Reader) => Ok(self.reader()),
            None | Some(Kind::Tool) if wraps_a_checker => Ok(Nature::Suite),
            Some(Kind::Formatter) if self.has_any("-l -d") && self.program.starts_with("go") => {
                (!operands.is_empty())
                    .then_some(Nature::Viewer)
                    .ok_or(Hazard::Fragment)
            }
            Some(Kind::Formatter | Kind::Checker | Kind::TaskRunner | Kind::Tool) if only_looks => {
                Ok(Nature::Suite)
            }
            Some(Kind::Checker) if among("format fmt init install", first) => Err(Hazard::Changes),
            Some(Kind::Checker) if among("watch dev open", first) => Err(Hazard::Endless),
            Some(Kind::Checker) => Ok(Nature::Suite),
            Some(Kind::Tool) if self.program == "pre-commit" && first == "run" => Ok(Nature::Suite),
            Some(Kind::Interpreter | Kind::Shell) => self.interpreted(&operands),
            Some(Kind::TaskRunner) => self.tasks(&operands),
            Some(Kind::Tool) => {
                let is_projects_own = among(SCRIPT_RUNNERS, self.program);
                let looks = [operands.get(1), operands.last()]
                    .iter()
                    .flatten()
                    .any(|word| among(LOOKING, word));
                match self.tasks(&operands)? {
                    Nature::Task if looks => Ok(Nature::Program),
                    Nature::Task if !is_projects_own => Err(Hazard::Changes),
                    nature => Ok(nature),
                }
            }
            Some(Kind::Server) => Err(Hazard::Endless),
            Some(Kind::Client) => Err(Hazard::NeedsSetUp),
            Some(Kind::Launcher | Kind::Search) => Err(Hazard::Fragment),
            Some(Kind::Formatter | Kind::FileTool) => Err(Hazard::Changes),
            None if only_looks => Ok(Nature::Checker),
            None => own_program(&[&[self.path], &operands[..]].concat()),
        }
    }

    /// `cargo run`, `go run`.
    fn runs_own_program(&self) -> bool {
        among("cargo go dotnet swift", self.program) && self.operands().next() == Some("run")
    }

    fn search(&self) -> Search {
        let paths: Vec<&str> = self
            .operands()
            .skip(1 + usize::from(self.program == "git"))
            .collect();
        let is_file = |path: &&str| Path::new(path).extension().is_some();
        Search {
            is_quiet: self.has_flag('q', "--quiet"),
            counts: self.has_flag('c', "--count"),
            is_broad: match self.program.ends_with("grep") {
                true => self.has_flag('r', "--recursive") || self.has_flag('R', "--recursive"),
                false => paths.is_empty() || !paths.iter().all(is_file),
            },
        }
    }

    /// Whether it searches all kinds of file from the current folder down.
    pub fn searches_everything(&self) -> bool {
        let filters = |word: &&str| {
            word.starts_with("--include")
                || word.starts_with("--type")
                || among("-g --glob -t", word)
        };
        let operands: Vec<&str> = self
            .operands()
            .skip(usize::from(self.program == "git"))
            .collect();
        let starts_here = matches!(operands[..], [_] | [_, .., "." | "./"]);
        self.is_search
            && self.search().is_broad
            && starts_here
            && !self.arguments.iter().any(filters)
    }

    fn reader(&self) -> Nature {
        match self.program {
            "test" | "[" | "cmp" | "diff" | "exit" | "false" | "which" => Nature::Probe,
            "jq" | "yq" if self.has_flag('e', "--exit-status") => Nature::Probe,
            "wc" => Nature::Count,
            _ => Nature::Viewer,
        }
    }

    fn git(&self) -> Result<Nature, Hazard> {
        match self.operands().next().unwrap_or_default() {
            word if among(GIT_PROBES, word) => Ok(Nature::Probe),
            word if among(GIT_VIEWERS, word) && self.has_any(STATUS_FLAGS) => Ok(Nature::Probe),
            word if among(GIT_VIEWERS, word) => Ok(Nature::Viewer),
            _ => Err(Hazard::Changes),
        }
    }

    fn interpreted(&self, operands: &[&str]) -> Result<Nature, Hazard> {
        let is_shell = kind(self.program) == Some(Kind::Shell);
        match self.arguments[..] {
            _ if self.has_any("--test") => Ok(Nature::Suite),
            ["-n" | "--check" | "-l", _, ..] => Ok(Nature::Suite),
            ["-c" | "-lc", line, ..] if is_shell => {
                let inner = Command::read(line);
                inner.hazard.map_or(Ok(inner.nature), Err)
            }
            ["-c" | "-e" | "-p" | "-r", text, ..] => inline_program(text),
            _ if operands.is_empty() => Err(Hazard::Fragment),
            _ => own_program(operands),
        }
    }

    /// `npm run lint`, `make test docs`, `cargo run -- convert`.
    fn tasks(&self, operands: &[&str]) -> Result<Nature, Hazard> {
        let names: Vec<&str> = (operands.iter().copied())
            .filter(|word| {
                !among("run run-script exec compose workspace clean", word)
                    && !word.contains(['=', '+'])
            })
            .collect();
        let runs_each = among("make gmake mvn mvnw gradle gradlew", self.program);
        if self.runs_own_program() {
            return own_program(&names).map(|_| Nature::Program);
        } else if self.program == "npm"
            && !operands
                .first()
                .is_some_and(|first| among("test run run-script audit", first))
        {
            return Err(Hazard::Changes);
        } else if names.is_empty() {
            return match operands.is_empty() && runs_each {
                true => Ok(Nature::Suite),
                false => Err(Hazard::Fragment),
            };
        }
        let mut nature = Nature::Task;
        // In `brew reinstall shellcheck`, only the first word is a subcommand.
        let is_nested =
            runs_each || among(SCRIPT_RUNNERS, self.program) || among("xtask tool", names[0]);
        for (at, name) in names
            .iter()
            .enumerate()
            .take(if is_nested { names.len() } else { 1 })
        {
            let only_looks =
                !runs_each && names.get(at + 1).is_some_and(|next| among(LOOKING, next));
            match task(name) {
                Ok(true) if !runs_each => return Ok(Nature::Suite),
                Ok(true) => nature = Nature::Suite,
                Err(hazard) if !only_looks => return Err(hazard),
                _ => {}
            }
        }
        match nature {
            Nature::Task if among(STARTERS, names[0]) => Err(Hazard::Endless),
            nature => Ok(nature),
        }
    }

    /// The words that are neither flags nor their values.
    fn operands(&self) -> impl Iterator<Item = &'a str> {
        let words = self.arguments.iter().copied().enumerate();
        let has_values = matches!(
            kind(self.program),
            Some(Kind::Tool | Kind::TaskRunner | Kind::Checker)
        );
        let is_value = move |at: usize| {
            has_values
                && at > 0
                && among(VALUE_FLAGS, self.arguments[at - 1])
                && !(self.is_search && at > 1)
        };
        words
            .filter(move |&(at, word)| !word.starts_with('-') && !is_value(at))
            .map(|(_, word)| word)
    }

    pub fn has_any(&self, flags: &str) -> bool {
        self.arguments.iter().any(|word| among(flags, word))
    }

    /// Whether it has this one-letter flag, alone or among others, or the long one.
    fn has_flag(&self, letter: char, long: &str) -> bool {
        let is_short = |word: &str| word.starts_with('-') && !word.starts_with("--");
        (self.arguments.iter())
            .any(|&word| word == long || (is_short(word) && word.contains(letter)))
    }
}

/// The source after `python -c` or `node -e`. One that only shows values proves nothing by exiting 0.
fn inline_program(source: &str) -> Result<Nature, Hazard> {
    let has = |marks: &[&str]| marks.iter().any(|mark| source.contains(mark));
    let mut shown = SHOWS.iter().flat_map(|call| source.split(call).skip(1));
    if has(ACTS) {
        Err(Hazard::Changes)
    } else if !has(ASSERTS) && shown.any(|value| !value.starts_with(['"', '\''])) {
        Ok(Nature::Program)
    } else {
        Ok(Nature::Probe)
    }
}

/// A script or a program of the project, then its operands.
fn own_program(names: &[&str]) -> Result<Nature, Hazard> {
    let Some((path, operands)) = names.split_first() else {
        return Ok(Nature::Program);
    };
    // Further on, a path is data and no subcommand.
    let subcommands = operands
        .iter()
        .take(2)
        .filter(|word| !word.contains(['/', '.', ' ']));
    let checks = task(program_name(path))? || path.starts_with("test") || path.contains("/test");
    for (at, subcommand) in subcommands.enumerate() {
        if task(subcommand)? && at == 0 {
            return Ok(Nature::Checker);
        }
    }
    Ok(if checks {
        Nature::Checker
    } else {
        Nature::Program
    })
}

/// Whether a name such as `lint`, `test:watch` or `seed_db.py` checks, unless it is a hazard.
fn task(name: &str) -> Result<bool, Hazard> {
    let parts: Vec<&str> = name_parts(name).collect();
    let has = |list: &str| parts.iter().any(|part| among(list, part));
    let checks = |part: &&str| names_a_check(part);
    let last = parts.last().copied().unwrap_or_default();
    if has("watch")
        || (parts.len() > 1 && among("ui open headed debug run", last) && name.contains(':'))
    {
        Err(Hazard::Endless)
    } else if among("fix update write deploy publish install push", last) && !name.contains('.') {
        Err(Hazard::Changes)
    } else if has(REMOTE) {
        Err(Hazard::NeedsSetUp)
    } else if parts.first().is_some_and(checks) || has("test tests check verify validate lint") {
        Ok(true)
    } else if has(ENDLESS) {
        Err(Hazard::Endless)
    } else if has(CHANGING) {
        Err(Hazard::Changes)
    } else {
        Ok(parts.iter().any(checks))
    }
}

fn name_parts(name: &str) -> impl Iterator<Item = &str> {
    name.split([':', '-', '_', '.'])
        .filter(|part| !part.is_empty())
}

/// Whether a word such as `test`, `pytest` or Gradle's `testDebug` says that something is checked.
pub fn names_a_check(word: &str) -> bool {
    let mut humps = word.split_inclusive(char::is_uppercase);
    let first = humps
        .next()
        .unwrap_or_default()
        .trim_end_matches(char::is_uppercase);
    word == "ci"
        || among(CHECKING, first)
        || word.ends_with("Test")
        || word.ends_with("Check")
        || kind(word) == Some(Kind::Checker)
}

/// With no file and no input a search finds nothing, which would pass for a clean result.
pub fn searches_nothing(command: &shell::Command) -> bool {
    let call = Call::new(&command.words);
    let needs_file = call.program.ends_with("grep") && !call.search().is_broad;
    let reads_input =
        (command.redirects.iter()).any(|one| matches!(one, shell::Redirect::Input(_)));
    let needed = 1 + usize::from(needs_file || call.program == "git");
    call.is_search
        && !reads_input
        && call.operands().count() < needed
        && !call.has_any("--version --help -- --files")
}
