//! Whether a command could change the project's files. Only known-good forms are said not to.

use std::path::{Path, PathBuf};

use super::program::git_subcommand;
use super::{Kind, Script, Stage, Step, Word, in_home, program_name};
use crate::os::path::{native, tidy};
use crate::text::among;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It writes to these paths at most. Often there are none.
    Writes(Vec<PathBuf>),
    /// It could write anywhere.
    Unknown,
}

/// Git commands that leave the working tree alone. What a commit hook rewrites shows in the tree.
const GIT_READERS: &str = "add blame branch cat-file check-ignore commit describe diff fetch grep \
    log ls-files ls-remote ls-tree merge-base push reflog remote rev-list rev-parse shortlog show \
    show-ref status tag";

impl Step {
    pub fn effect(&self) -> Effect {
        let dir = self.dir.as_deref();
        let written = self.stages.iter().map(|stage| written_by(stage, dir));
        let paths: Option<Vec<_>> = written.collect();
        paths.map_or(Effect::Unknown, |paths| Effect::Writes(paths.concat()))
    }

    pub fn only_reads(&self) -> bool {
        self.effect() == Effect::Writes(Vec::new())
    }
}

impl Stage {
    /// Whether its program writes only to its output, wherever that is sent.
    pub fn only_prints(&self) -> bool {
        written_arguments(self).is_some_and(|paths| paths.is_empty())
    }

    /// Whether a `$(…)` in it could write.
    pub fn hides_a_write(&self) -> bool {
        let mut words = self.all_words();
        words.any(|word| matches!(word, Word::Running(_, inner) if !inner.iter().all(only_reads)))
    }
}

fn only_reads(script: &Script) -> bool {
    super::trace::steps_of(script).is_some_and(|steps| steps.iter().all(Step::only_reads))
}

/// `None` if it is not known.
fn written_by(stage: &Stage, dir: Option<&Path>) -> Option<Vec<PathBuf>> {
    if stage.hides_a_write() {
        return None;
    }
    let targets = written_arguments(stage)?.into_iter().chain(stage.outputs());
    let resolve = |target: &Word| match target {
        Word::Literal(path) if native(path).is_absolute() => Some(tidy(&native(path))),
        Word::Literal(path) => Some(tidy(&dir?.join(path))),
        _ => in_home(target.text()),
    };
    let targets = targets.filter(|target| !is_a_stream(target.text()));
    targets.map(resolve).collect()
}

/// Not all of `/dev` is: a project may be in `/dev/shm`.
fn is_a_stream(path: &str) -> bool {
    among(
        "/dev/null /dev/stdout /dev/stderr /dev/tty /dev/fd/1 /dev/fd/2",
        path,
    )
}

fn written_arguments(stage: &Stage) -> Option<Vec<&Word>> {
    let arguments: Vec<&str> = stage.arguments().collect();
    let operands = || {
        stage.bare()[1..]
            .iter()
            .filter(|word| !word.text().starts_with('-'))
    };
    let any = |starts: &[&str]| {
        arguments
            .iter()
            .any(|a| starts.iter().any(|s| a.starts_with(s)))
    };
    let has_flag = |letter| {
        let is_cluster = |a: &&&str| a.starts_with('-') && !a.starts_with("--");
        arguments
            .iter()
            .filter(is_cluster)
            .any(|a| a.contains(letter))
    };
    // `./ls` is the project's own, and could do anything.
    let program = match stage.program() {
        path if path.starts_with("/usr/bin/") || path.starts_with("/bin/") => program_name(path),
        path if program_name(path) == "goalify" => "goalify",
        name => name,
    };
    let kind = super::kind(program).filter(|_| program == program_name(program));
    let only_reads = match (program, arguments.as_slice()) {
        ("", _) | ("env", []) | ("command", ["-v", ..]) | (_, ["--version"]) => true,
        ("source" | ".", [file]) => super::launcher::only_sets_up_tools(file),
        ("git", _) => git_only_reads(&arguments) && !any(&["--output"]),
        ("gh", ["pr" | "issue" | "run", action, ..]) => among(
            "checks comment create diff edit list ready status view",
            action,
        ),
        ("goalify", ["claim" | "check" | "goal" | "doctor" | "--help", ..]) => true,
        ("find", _) => !any(&["-delete", "-exec", "-ok", "-fprint", "-fls"]),
        ("rg" | "ag" | "ack", _) => !any(&["--pre", "--pager"]),
        ("sort" | "tree", _) => !has_flag('o') && !any(&["--output"]),
        ("uniq" | "xxd", _) => operands().count() <= 1,
        ("awk", _) => {
            let acts = |a: &&str| a.contains(['>', '|']) || a.contains("system");
            !arguments.iter().any(acts) && !any(&["-i", "-f"])
        }
        ("sed", _) if has_flag('f') || arguments.iter().any(|a| sed_script_acts(a)) => false,
        ("sed", _) if has_flag('i') || any(&["--in-place"]) => {
            let apart = arguments.iter().filter(|a| **a == "-e").count();
            // The first operand is the script, unless an option holds one.
            let scripts = apart.max(usize::from(!any(&["-e", "--expression"]) && !has_flag('e')));
            let given = operands().filter(|word| !word.text().is_empty());
            return Some(given.skip(scripts).collect());
        }
        ("sed", _) => true,
        ("cp", _) if !has_flag('t') && !any(&["--target"]) => {
            return Some(operands().next_back().into_iter().collect());
        }
        _ if kind == Some(Kind::FileTool) && !any(&["--target"]) => {
            return Some(operands().collect());
        }
        _ => matches!(kind, Some(Kind::Reader | Kind::Search)),
    };
    only_reads.then(Vec::new)
}

fn git_only_reads(arguments: &[&str]) -> bool {
    match git_subcommand(arguments) {
        ["stash" | "worktree", "list", ..] | ["checkout", "-b", _] | ["switch", "-c", _] => true,
        [command, ..] => among(GIT_READERS, command),
        [] => true,
    }
}

/// sed's `w` command writes a file, and its `e` command runs one.
fn sed_script_acts(script: &str) -> bool {
    script.split([';', '\n', '{']).any(|command| {
        let last = command.rsplit(['/', '|', '#']).next().unwrap_or("");
        let last = last.trim_start_matches(|c: char| c.is_ascii_digit() || ",$ gpI".contains(c));
        last == "e" || ["w ", "W ", "e "].iter().any(|act| last.starts_with(act))
    }) || script.contains("/w ")
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn only_the_streams_of_dev_are_no_files() {
        let effect = |line| crate::shell::trace(line, None).unwrap()[0].effect();
        assert_eq!(effect("ls > /dev/null"), Effect::Writes(Vec::new()));
        assert_eq!(
            effect("ls > /dev/shm/p/a"),
            Effect::Writes(vec!["/dev/shm/p/a".into()])
        );
    }
}
