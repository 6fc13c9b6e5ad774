//! What can be told about a piece of code from its text: whether it is a
//! command, whether it is safe to run, and what its result means.

mod call;
mod placeholder;
mod self_match;
mod shape;

use std::ops::Range;

pub use call::names_a_check;
pub use self_match::{Hiding, without_the_brief};
pub use shape::Shape;

use crate::brief::vocabulary::tasks::TOOLCHAINS;
use crate::shell::{self, Kind, Link, Redirect, Script, Word, kind};
use crate::text::among;
use call::Call;

/// A longer command belongs in a script.
pub const LONGEST: usize = 4000;

/// What a command's exit status and output mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// It tests, lints or builds.
    Suite,
    /// A script whose name says that it checks. Unlike a suite, it may be given input to refuse.
    Checker,
    /// Its exit status is an answer: `test -f x`, `! grep …`, `python -c "assert …"`.
    Probe,
    Search(Search),
    /// `wc -l`: it prints a number and exits 0.
    Count,
    /// It exits 0 whatever it shows.
    Viewer,
    /// A task of the project whose name tells nothing: `make docs`, `npm run size`.
    Task,
    /// The project's own program, or one that is not known.
    Program,
}

/// It prints what it finds, and exits 1 if that is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Search {
    pub is_quiet: bool,
    pub counts: bool,
    /// Whether it goes through folders.
    pub is_broad: bool,
}

/// Why a command is not run unless its author vouches for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hazard {
    /// It has a loop or a condition, or the parser does not take it.
    Unreadable,
    Placeholder(String),
    /// It has nothing to act on.
    Fragment,
    /// A server, a watcher or a window.
    Endless,
    Changes,
    /// It talks to a server, or uses files that an earlier step made.
    NeedsSetUp,
    Variable(String),
}

impl Hazard {
    /// What keeps even the explicit form from being a check: a `<name>`, or a search with no input.
    pub fn even_if_vouched_for(code: &str) -> Option<Self> {
        let script = Script::parse(code).unwrap_or_default();
        let is_template = matches!(code, "" | "COMMAND" | "FOLDER").then_some(code);
        let placeholder = is_template.or_else(|| placeholder::in_angle_brackets(code));
        let is_fragment = script.commands.first().is_some_and(call::searches_nothing);
        (placeholder.map(|text| Self::Placeholder(text.to_owned())))
            .or(is_fragment.then_some(Self::Fragment))
    }
}

pub struct Command {
    pub nature: Nature,
    pub hazard: Option<Hazard>,
    /// Whether it begins with a `cd` of its own.
    pub changes_folder: bool,
    /// Whether it has a `cd` further on, as `mkdir demo && cd demo` has.
    pub ends_elsewhere: bool,
    /// Whether it prints nothing for a clean tree, as `git status --porcelain` does.
    pub lists_changes: bool,
    /// What `a && echo YES || echo NO` can print.
    pub answers: Vec<String>,
}

impl Command {
    pub fn read(code: &str) -> Self {
        let script = (code.len() <= LONGEST)
            .then(|| Script::parse(code))
            .flatten();
        let script = script.unwrap_or_default();
        let all = script.all_commands();
        let hazard = (Hazard::even_if_vouched_for(code))
            .or_else(|| placeholder::among_words(&all).map(Hazard::Placeholder))
            .or((all.is_empty() || has_escaped_quotes(code)).then_some(Hazard::Unreadable))
            .or_else(|| all.iter().find_map(|command| hazard(command)))
            .or_else(|| placeholder::unset_variable(&all).map(Hazard::Variable));
        let echoes = script
            .commands
            .iter()
            .filter(|command| program(command) == "echo");
        let mut words = all.iter().flat_map(|command| &command.words);
        Self {
            nature: nature(&script),
            hazard,
            changes_folder: script
                .commands
                .first()
                .is_some_and(|first| program(first) == "cd"),
            ends_elsewhere: script
                .commands
                .iter()
                .skip(1)
                .any(|later| program(later) == "cd"),
            lists_changes: words
                .any(|word| matches!(word.text(), "--porcelain" | "--short" | "gofmt")),
            answers: echoes
                .filter_map(|echo| Some(echo.words.get(1)?.literal()?.to_owned()))
                .collect(),
        }
    }

    pub fn is_suite(&self) -> bool {
        self.hazard.is_none() && matches!(self.nature, Nature::Suite | Nature::Checker)
    }
}

fn program(command: &shell::Command) -> &str {
    command.words.first().map_or("", Word::text)
}

fn hazard(command: &shell::Command) -> Option<Hazard> {
    let is_kept = |file: &str| {
        !file.starts_with("/dev/") && !file.starts_with("/tmp/") && !file.ends_with(".log")
    };
    let writes =
        |redirect: &Redirect| matches!(redirect, Redirect::Output(file) if is_kept(file.text()));
    // As in the report "go vet ./...: exit 0".
    let is_prose = |word: &Word| {
        let text = word.text();
        matches!(text, "→" | "—")
            || (text.ends_with(':')
                && !text.ends_with("::")
                && !text.contains(' ')
                && program(command) != "echo"
                && !Call::new(&command.words).is_search)
    };
    if command.link == Link::Background {
        Some(Hazard::Endless)
    } else if command.redirects.iter().any(writes) {
        Some(Hazard::Changes)
    } else if command.words.iter().any(is_prose) {
        Some(Hazard::Unreadable)
    } else if command.words.is_empty() {
        command.compound.is_some().then_some(Hazard::Unreadable)
    } else {
        Call::new(&command.words).nature().err()
    }
}

/// The last command that tells anything decides, unless one after it hides its exit status.
fn nature(script: &Script) -> Nature {
    let commands = &script.commands;
    let of = |command: &shell::Command| match &command.subshell {
        Some(inner) => nature(inner),
        None if command.words.is_empty() => Nature::Viewer,
        None => Call::new(&command.words)
            .nature()
            .unwrap_or(Nature::Program),
    };
    let natures: Vec<Nature> = commands.iter().map(of).collect();
    let is_hidden = match &commands[..] {
        [.., before, last] => {
            matches!(before.link, Link::Or | Link::Then) && matches!(program(last), "echo" | "true")
        }
        _ => false,
    };
    let has = |nature: &Nature| natures.contains(nature);
    match natures.iter().rfind(|&&nature| nature != Nature::Viewer) {
        _ if is_hidden => Nature::Viewer,
        _ if commands.iter().any(|command| command.negated) => Nature::Probe,
        Some(&last @ (Nature::Search(_) | Nature::Count)) => last,
        Some(_) => {
            let least_known_first = [
                Nature::Program,
                Nature::Task,
                Nature::Suite,
                Nature::Checker,
            ];
            least_known_first
                .into_iter()
                .find(has)
                .unwrap_or(Nature::Probe)
        }
        None => Nature::Viewer,
    }
}

/// Whether it was copied from inside a string, as `rg \"a|b\"` was, so that its quotes quote nothing.
fn has_escaped_quotes(code: &str) -> bool {
    let first = code.find(" \\\"");
    first.is_some_and(|at| !is_quoted(code, at..at + 1))
}

/// The folder and the command in `cd api && make test`.
pub fn after_cd(code: &str) -> Option<(String, &str)> {
    let script = Script::parse(code)?;
    let [first, second, ..] = &script.commands[..] else {
        return None;
    };
    let folder = first.words.get(1).filter(|_| program(first) == "cd")?;
    Some((folder.text().to_owned(), code.get(second.span.start..)?))
}

/// A name that is the same for commands which need the same manifest, as `npm test` and `npx tsc` do.
/// `None` for one that only looks at the files which it names.
pub fn toolchain(code: &str) -> Option<String> {
    let script = Script::parse(code)?;
    let first = script.commands.first()?;
    let call = Call::new(&first.words);
    let only_looks =
        call.is_search || call.program == "git" || kind(call.program) == Some(Kind::Reader);
    let row =
        (TOOLCHAINS.iter()).find(|row| among(row, program(first)) || among(row, call.program));
    (!only_looks).then(|| row.map_or(call.program, |row| row).to_owned())
}

/// Whether these bytes of `code` stand inside quotes. Only there can they become `((` and still parse.
pub fn is_quoted(code: &str, part: Range<usize>) -> bool {
    Script::parse(&format!("{}(({}", &code[..part.start], &code[part.end..])).is_some()
}

/// `code` without the curly quotes and no-break spaces that a word processor or a web page put in.
/// Those inside straight quotes are meant: `grep -r "don’t" docs` stays as it is.
pub fn as_typed(code: &str) -> String {
    let straight = |c: char| match c {
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        '\u{a0}' => ' ',
        other => other,
    };
    let mut garbled = code
        .char_indices()
        .filter(|&(_, c)| straight(c) != c)
        .take(64);
    match garbled.all(|(at, c)| is_quoted(code, at..at + c.len_utf8())) {
        true => code.to_owned(),
        false => code.chars().map(straight).collect(),
    }
}
