//! What is kept of a script, a target or a variable, to tell later whether it asks for less.

use serde::{Deserialize, Serialize};

use super::addition::{Commands, Failure};
use super::{compiler, script};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Content {
    /// A hash of what must stay as it is.
    pub fixed: u64,
    /// A hash of each item of a list that may grow, such as test files or prerequisites.
    pub listed: Vec<u64>,
    pub cannot_fail: bool,
    /// If it is made of shell commands, which may be added to.
    pub commands: Option<Commands>,
    /// A hash of what governs those commands from outside.
    pub frame: u64,
    /// A hash of each prerequisite or other demand, none of which may go.
    pub demands: Vec<u64>,
    pub has_prerequisites: bool,
    /// Of a program: a hash of each line, to say where it changed.
    pub lines: Vec<u32>,
}

impl Content {
    /// Of a script, in which the options on the `#!` line count too.
    pub fn of_script(text: &str, is_sourced: bool) -> Self {
        let shebang = text.lines().next().filter(|line| line.starts_with("#!"));
        let options = shebang
            .into_iter()
            .flat_map(str::split_whitespace)
            .filter(|word| word.starts_with('-'));
        let mut commands = Commands::new(text, Failure::GoesOn);
        commands.is_sourced = is_sourced;
        Self {
            commands: Some(commands),
            demands: options.map(hash).collect(),
            ..Self::of_commands(text)
        }
    }

    /// Of shell commands. Comments and spacing do not count, and a list of files may grow.
    pub fn of_commands(text: &str) -> Self {
        let mut content = Self::default();
        let mut fixed = String::new();
        for line in text.replace("\\\n", " ").lines().map(without_comment) {
            let may_grow = has_lists_that_may_grow(line);
            let (mut in_list, mut starts_command) = (false, true);
            for word in line.split_whitespace() {
                let is_item = may_grow && !starts_command && is_path(word);
                if is_item {
                    content.list(word);
                }
                if !(is_item && in_list) {
                    fixed.extend([if is_item { "PATH" } else { word }, " "]);
                }
                (in_list, starts_command) = (is_item, word.ends_with(['&', '|', ';']));
            }
            if !line.trim().is_empty() {
                fixed.push('\n');
            }
        }
        content.fixed = hash(&fixed.replace('\'', "\""));
        content.cannot_fail = cannot_fail(&fixed);
        content
    }

    /// Of a variable of make. The compiler may be given more of its harmless flags.
    pub fn of_variable(name: &str, value: &str) -> Self {
        let is_spare =
            |word: &&str| compiler::takes_variable(name) && compiler::is_harmless_flag(word);
        let (spare, rest): (Vec<_>, Vec<_>) = without_comment(value)
            .split_whitespace()
            .partition(is_spare);
        // Without a word before it, the first of a list of files would read as a program.
        let mut content = Self::of_commands(&format!("= {}", rest.join(" ")));
        spare.iter().for_each(|flag| content.list(flag));
        content
    }

    pub fn list(&mut self, item: &str) {
        self.listed.push(hash(item.trim_matches(['"', '\''])));
    }

    pub fn demand(&mut self, item: &str) {
        self.demands.push(hash(item));
    }
}

pub fn hash(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

/// `line` up to the first word that starts with `#` outside quotes.
fn without_comment(line: &str) -> &str {
    const MOST_TRIES: usize = 16;
    let starts = line.match_indices('#').map(|(at, _)| &line[..at]);
    starts
        .filter(|code| code.is_empty() || code.ends_with([' ', '\t']))
        .take(MOST_TRIES)
        .find(|code| shlex::split(code).is_some())
        .unwrap_or(line)
}

fn is_path(word: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-*'\"".contains(c);
    word.chars().all(is_plain) && word.contains(['/', '.']) && !word.starts_with('-')
}

/// A further file must not be one that is written, left out, or run in place of the first.
fn has_lists_that_may_grow(line: &str) -> bool {
    const WRITERS: &[&str] = &["rm", "cp", "mv", "ln", "sed", "tee", "truncate", "git"];
    let words: Vec<&str> = line
        .split([' ', '\t', ';', '&', '|', '('])
        .filter(|word| !word.is_empty())
        .collect();
    let leaves_out = |word: &&str| {
        word.starts_with('-')
            && ["ignore", "exclude", "deselect", "skip", "omit"]
                .iter()
                .any(|verb| word.contains(verb))
    };
    let runs_one_file = |pair: &[&str]| {
        // A lone dot is mostly the current folder.
        pair[0] != "."
            && script::is_interpreter(pair[0])
            && !matches!(pair[1], "--test" | "-m")
            && !words.contains(&"--test")
    };
    !words
        .iter()
        .any(|word| WRITERS.contains(word) || leaves_out(word))
        && !words.windows(2).any(runs_one_file)
}

/// Whether these commands only print, or end by excusing a failure.
fn cannot_fail(commands: &str) -> bool {
    let is_idle = |command: &str| {
        let mut words = command.split_whitespace();
        match words.next().map(|word| word.trim_start_matches('@')) {
            Some("exit") => words.next().is_none_or(|status| status == "0"),
            None | Some("echo" | "printf" | "true" | ":" | "set") => true,
            _ => false,
        }
    };
    let excused = commands
        .trim_end()
        .lines()
        .last()
        .and_then(|line| line.rsplit_once("||"));
    !commands.trim().is_empty()
        && (commands.split(['\n', ';', '&', '|']).all(is_idle)
            || excused.is_some_and(|(_, rest)| rest.split(['&', ';']).all(is_idle)))
}
