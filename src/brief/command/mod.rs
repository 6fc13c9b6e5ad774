//! What can be told about a piece of code from its text: whether it is a
//! command, whether it is safe to run, and what its result means.

mod hazard;
mod placeholder;
mod shape;

pub use hazard::Hazard;
pub use shape::Shape;

use super::vocabulary::programs::{
    CHECKING, GIT_VIEWERS, SEARCHES, STATUS_FLAGS, SUITES, VALUE_FLAGS, VIEWERS, WRAPPERS,
};
use crate::shell;

/// A longer command belongs in a script.
pub const LONGEST: usize = 4000;

/// What a command's exit status and output mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It tests, lints or builds.
    Suite,
    /// It prints what it finds, and exits 1 if that is nothing.
    Search,
    /// `grep -q`: it prints nothing either way.
    QuietSearch,
    /// `grep -c`.
    SearchCount,
    /// `wc -l`: it prints a number and exits 0.
    Count,
    /// It exits 0 whatever it shows.
    Viewer,
    /// `! grep`: the expectation is in the command.
    Inverted,
    Other,
}

impl Role {
    /// Whether it lists things, so that "none" is said of its output.
    pub fn lists(self) -> bool {
        !matches!(self, Self::Suite | Self::Inverted | Self::Other)
    }
}

pub struct Command {
    pub role: Role,
    pub hazard: Option<Hazard>,
}

impl Command {
    pub fn read(code: &str) -> Self {
        if code.len() > LONGEST {
            let hazard = Some(Hazard::TooLong);
            return Self {
                role: Role::Other,
                hazard,
            };
        }
        let commands = shell::commands(code);
        let calls: Vec<Call> = commands
            .iter()
            .filter_map(|words| Call::new(words))
            .collect();
        Self {
            role: role(code, &calls),
            hazard: hazard::of(code, &calls),
        }
    }
}

/// One simple command, without wrappers such as `npx`.
struct Call<'a> {
    /// The program's name, without its folder.
    program: &'a str,
    arguments: &'a [String],
    /// Whether `timeout` ends it.
    is_bounded: bool,
}

impl<'a> Call<'a> {
    fn new(mut words: &'a [String]) -> Option<Self> {
        let is_bounded = words.first()? == "timeout";
        loop {
            let wrapper = WRAPPERS.iter().find(|wrapper| begins(words, wrapper));
            let length = match wrapper {
                Some(wrapper) => wrapper.split(' ').count(),
                None if words[0] == "timeout" => 1,
                None => break,
            };
            let is_setting =
                |word: &str| word.contains('=') || word.starts_with(|c: char| c.is_ascii_digit());
            let program = operands(&words[length..]).find(|(_, word)| !is_setting(word));
            match program {
                Some((at, word)) if !word.contains(' ') => words = &words[length + at..],
                _ => break,
            }
        }
        Some(Self {
            program: shape::program_name(&words[0]),
            arguments: &words[1..],
            is_bounded,
        })
    }

    fn operands(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        operands(self.arguments).map(|(_, word)| word)
    }

    /// Whether it has this one-letter flag, alone or among others, or the long one.
    fn has_flag(&self, letter: char, long: &str) -> bool {
        self.arguments.iter().any(|word| {
            word == long
                || (word.starts_with('-') && !word.starts_with("--") && word.contains(letter))
        })
    }

    fn is_search(&self) -> bool {
        SEARCHES.has(self.program)
            || (self.program == "git" && self.operands().next() == Some("grep"))
    }

    fn is_viewer(&self) -> bool {
        let shows = match self.program {
            "git" => GIT_VIEWERS.has_any(self.operands().take(1)),
            "gofmt" | "goimports" | "gofumpt" => true,
            "ls" => self.operands().all(|path| path.ends_with('/')),
            "curl" => !self.has_flag('f', "--fail"),
            program => VIEWERS.has(program),
        };
        shows && !STATUS_FLAGS.has_any(self.arguments)
    }

    fn is_suite(&self) -> bool {
        let mut names = std::iter::once(self.program).chain(self.operands().take(2));
        // `cargo run -- check` runs the program under test.
        let is_program =
            matches!(self.program, "cargo" | "go") && self.operands().next() == Some("run");
        SUITES.has(self.program)
            || (!is_program
                && !self.is_search()
                && names.any(|name| CHECKING.has_any(name.split([':', '-', '_']))))
    }
}

/// The words that are neither flags nor their values, each with its index.
fn operands(words: &[String]) -> impl Iterator<Item = (usize, &str)> + Clone {
    let is_operand = |&(at, word): &(usize, &str)| {
        !word.starts_with('-') && (at == 0 || !VALUE_FLAGS.has(&words[at - 1]))
    };
    words
        .iter()
        .map(String::as_str)
        .enumerate()
        .filter(is_operand)
}

fn begins(words: &[String], start: &str) -> bool {
    let mut words = words.iter();
    start
        .split(' ')
        .all(|expected| words.next().is_some_and(|word| word == expected))
}

fn role(code: &str, calls: &[Call]) -> Role {
    if code.starts_with('!') {
        return Role::Inverted;
    }
    if code.contains("|| echo") && !code.contains("exit") {
        return Role::Viewer;
    }
    // What only trims or orders the output does not change its meaning.
    let is_trim = |call: &&Call| {
        matches!(
            call.program,
            "head" | "tail" | "sort" | "uniq" | "cut" | "tr" | "true"
        )
    };
    let Some(last) = calls.iter().rev().find(|call| !is_trim(call)) else {
        return Role::Other;
    };
    if code.contains("$(") && !calls[0].is_search() && !calls[0].is_viewer()
        || code.starts_with('[')
    {
        Role::Other
    } else if last.program == "wc" {
        Role::Count
    } else if last.is_search() && last.has_flag('q', "--quiet") {
        Role::QuietSearch
    } else if last.is_search() && last.has_flag('c', "--count") {
        Role::SearchCount
    } else if last.is_search() {
        Role::Search
    } else if calls
        .iter()
        .all(|call| call.is_viewer() || is_trim(&call) || call.program == "jq")
        && calls[0].is_viewer()
        && !code.contains("jq -e")
    {
        Role::Viewer
    } else if calls.iter().any(Call::is_suite) {
        Role::Suite
    } else {
        Role::Other
    }
}
