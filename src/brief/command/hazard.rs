//! Why a command should not be run as a check.

use super::{Call, placeholder};
use crate::brief::vocabulary::Words;
use crate::brief::vocabulary::programs::{
    CHANGING, CHANGING_FLAGS, CHANGING_PAIRS, CHANGING_SQL, CHANGING_STARTS, CHECKING,
    DATABASE_CLIENTS, ENDLESS, ENDLESS_FLAGS, ENDLESS_PAIRS, FORMATTERS, FRAGMENTS, GIT_READERS,
    GO_BETWEENS, HARMLESS_FLAGS, HARMLESS_TASKS, READERS, SEARCHES, SUITES, TASK_RUNNERS, VIEWERS,
};
use crate::shell;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hazard {
    TooLong,
    Placeholder(String),
    /// It has nothing to act on.
    Fragment,
    /// A server, a watcher or a window.
    Endless,
    Changes,
    Variable(String),
}

impl Hazard {
    /// Whether the explicit form, in which the author vouches for the command, makes it a check.
    pub fn is_the_authors_choice(&self) -> bool {
        matches!(self, Self::Changes | Self::Variable(_))
    }
}

pub(super) fn of(code: &str, calls: &[Call]) -> Option<Hazard> {
    if let Some(text) = placeholder::find(code, calls) {
        return Some(Hazard::Placeholder(text));
    }
    if is_fragment(code, calls) {
        return Some(Hazard::Fragment);
    }
    let is_shell = |call: &&Call| matches!(call.program, "sh" | "bash" | "zsh");
    let scripts = calls.iter().filter(is_shell).flat_map(Call::operands);
    let inner: Vec<_> = scripts.flat_map(shell::commands).collect();
    let inner: Vec<_> = inner.iter().filter_map(|words| Call::new(words)).collect();
    let effects = calls.iter().chain(&inner).filter_map(effect);
    let gravest = effects.min_by_key(Hazard::is_the_authors_choice);
    let gravest = gravest.or(overwrites_a_file(code).then_some(Hazard::Changes));
    gravest.or_else(|| placeholder::unset_variable(code).map(Hazard::Variable))
}

/// Whether it ends by sending its output to a file that is no log or scratch file.
fn overwrites_a_file(code: &str) -> bool {
    let target = code.rsplit_once(" > ").or(code.rsplit_once(" >> "));
    target.is_some_and(|(_, target)| {
        let is_path = target
            .chars()
            .all(|c| c.is_alphanumeric() || "~./-_".contains(c));
        is_path
            && !target.starts_with("/dev/")
            && !target.contains("tmp")
            && !target.ends_with(".log")
    })
}

fn is_fragment(code: &str, calls: &[Call]) -> bool {
    // With no file and no input a search finds nothing, which would pass for a clean result.
    let searches_nothing = |call: &Call| {
        let needs_file = call.program.ends_with("grep")
            && !call.has_flag('r', "--recursive")
            && !call.has_flag('R', "");
        let words = call
            .arguments
            .iter()
            .filter(|word| !word.starts_with('-'))
            .count();
        SEARCHES.has(call.program) && words <= needs_file.into() && !code.contains('<')
    };
    FRAGMENTS.contains(&code) || calls.first().is_some_and(searches_nothing)
}

fn effect(call: &Call) -> Option<Hazard> {
    let arguments = call.arguments;
    if call.is_search() || HARMLESS_FLAGS.has_any(arguments) {
        return None;
    }
    let is_in = |pairs: &[(Words, Words)]| {
        pairs
            .iter()
            .any(|(programs, words)| programs.has(call.program) && words.has_any(arguments))
    };
    let start = format!(
        "{} {}",
        call.program,
        call.operands().next().unwrap_or_default()
    );
    let writes_rows = DATABASE_CLIENTS.has(call.program)
        && CHANGING_SQL.has_any(arguments.join(" ").to_lowercase().split([' ', ';']));
    let runs_its_input = matches!(call.program, "sh" | "bash") && call.operands().next().is_none();
    let effect = if ENDLESS_FLAGS.has_any(arguments) || is_in(ENDLESS_PAIRS) {
        Hazard::Endless
    } else if CHANGING_FLAGS.has_any(arguments)
        || is_in(CHANGING_PAIRS)
        || CHANGING_STARTS.contains(&start.as_str())
        || writes_rows
        || runs_its_input
    {
        Hazard::Changes
    } else {
        effect_by_name(call)?
    };
    let returns =
        Words("-d --detach --wait --abort-on-container-exit --exit-code-from").has_any(arguments);
    match effect {
        Hazard::Endless if call.is_bounded => None,
        Hazard::Endless if returns && call.program.starts_with("docker") => Some(Hazard::Changes),
        effect => Some(effect),
    }
}

/// What the names of the program and its subcommands say, read from the left.
fn effect_by_name(call: &Call) -> Option<Hazard> {
    let program = call.program;
    let runs_each = TASK_RUNNERS.has(program);
    if !runs_each
        && (program == "pre-commit"
            || SUITES.has(program)
            || READERS.has(program)
            || VIEWERS.has(program)
            || (program == "git" && GIT_READERS.has_any(call.operands().take(1))))
    {
        return None;
    }
    // After git's subcommand come branches and paths, with any name.
    let reach = if program == "git" && call.operands().next() != Some("stash") {
        1
    } else {
        3
    };
    let subcommands = call
        .operands()
        .filter(|word| !GO_BETWEENS.has(word))
        .take(reach);
    let names: Vec<&str> = std::iter::once(program).chain(subcommands).collect();
    for (at, name) in names.iter().enumerate() {
        // Further on, a path is data and not the script to run.
        if name.contains([' ', '=']) || (at > 1 && name.contains(['/', '.'])) {
            continue;
        }
        let rest = &names[at + 1..];
        let is_part_of_a_suite = !runs_each
            && rest
                .iter()
                .any(|word| SUITES.has(word) || CHECKING.has(word));
        match meaning(name) {
            Meaning::Checks if !runs_each => return None,
            // A package or a service is often called "server".
            Meaning::Does(_) if *name == "server" && is_part_of_a_suite => return None,
            Meaning::Does(_) if at > 0 && !runs_each && HARMLESS_TASKS.has_any(rest.first()) => {
                return None;
            }
            Meaning::Does(hazard) => return Some(hazard),
            _ => {}
        }
    }
    None
}

enum Meaning {
    Checks,
    Does(Hazard),
    Unknown,
}

/// What a name such as `deploy`, `test:watch` or `scripts/seed_db.py` says.
fn meaning(name: &str) -> Meaning {
    let does = |word: &str| {
        let changes = CHANGING.has(word) || FORMATTERS.has(word);
        ENDLESS
            .has(word)
            .then_some(Hazard::Endless)
            .or(changes.then_some(Hazard::Changes))
    };
    let name = name.rsplit('/').next().unwrap_or(name);
    let parts: Vec<&str> = name
        .trim_start_matches("run_")
        .split([':', '-', '_', '.'])
        .collect();
    let has = |words: Words| words.has_any(&parts);
    let is_file = name.contains('.');
    let hazard = if has(Words("watch")) || name.ends_with(":ui") {
        Some(Hazard::Endless)
    } else if name.ends_with(":fix") || name.ends_with("-fix") || name.ends_with(":update") {
        Some(Hazard::Changes)
    } else if has(HARMLESS_TASKS)
        || has(Words("test tests"))
        || CHECKING.has(parts[0])
        || SUITES.has(name)
    {
        return Meaning::Checks;
    } else {
        let telling = if is_file { &parts[..1] } else { &parts };
        does(name).or_else(|| telling.iter().find_map(|part| does(part)))
    };
    hazard.map_or(Meaning::Unknown, Meaning::Does)
}
