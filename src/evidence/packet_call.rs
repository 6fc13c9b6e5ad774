//! Whether a call's output holds a packet that really came from `goalify verify`.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Terms;
use super::call::{ShellCall, Span};
use super::standing::excerpt;
use crate::host::transcript::Completion;
use crate::os::path::{native, real, resolve};
use crate::shell::variable::{self, Influence};
use crate::shell::{Redirect, Stage, Step, in_home, program_name};
use crate::text::one_line;
use crate::verify::{SealLine, Standard, entries, reads_as_failed};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PacketRun {
    pub seal: SealLine,
    pub span: Span,
    /// The project root, or the worktree that it ran in.
    pub root: PathBuf,
    /// The project's own variables that the call set for it.
    pub variables: Vec<String>,
    /// What it printed about each check, by the check's number.
    pub outputs: BTreeMap<usize, String>,
}

/// Why a call of `goalify verify` did not count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rejection {
    NoLastLine,
    TooIntricate,
    /// By this program.
    CouldBeAltered(String),
    Steered(String),
    OtherChecks,
    Flags,
}

impl fmt::Display for Rejection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoLastLine => write!(formatter, "its last line was not in the output"),
            Self::TooIntricate => write!(formatter, "its command line was too intricate to read"),
            Self::CouldBeAltered(program) => {
                write!(
                    formatter,
                    "`{program}` in the same call could have written or altered its last line"
                )
            }
            Self::Steered(name) => write!(
                formatter,
                "{name} was set for it, which can change what runs"
            ),
            Self::OtherChecks => write!(formatter, "it ran other checks than the sealed ones"),
            Self::Flags => write!(formatter, "it was given --base or --accept"),
        }
    }
}

pub fn is_verify(step: &Step) -> bool {
    let stage = &step.stages[0];
    program_name(stage.program()) == "goalify" && stage.arguments().next() == Some("verify")
}

/// Whether the step is `verify` of our own brief, unsteered. `packet` is what its call showed.
pub fn runs_the_sealed_checks(
    terms: &Terms,
    step: &Step,
    packet: Option<&Result<PacketRun, Rejection>>,
) -> bool {
    let stage = &step.stages[0];
    let is_steering = |word| variable::influence(word) == Influence::Steering;
    let is_the_brief =
        |word: &str| terms.brief.and_then(Path::file_name) == Path::new(word).file_name();
    let is_ours = || match packet {
        Some(Ok(_)) => true,
        Some(Err(Rejection::OtherChecks)) => false,
        _ => stage.arguments().any(is_the_brief),
    };
    is_verify(step) && !stage.variables.iter().any(is_steering) && is_ours()
}

/// `None` if the call has nothing to do with `verify`.
pub fn find(
    terms: &Terms,
    call: &ShellCall,
    steps: &[Step],
) -> Option<Result<PacketRun, Rejection>> {
    let Some(at) = steps.iter().rposition(is_verify) else {
        let is_unread = steps.is_empty() && call.command.contains("goalify verify");
        return is_unread.then_some(Err(Rejection::TooIntricate));
    };
    let lines: Vec<_> = call.lines().filter_map(seal_line).collect();
    let Some(seal) = lines.last().cloned() else {
        return Some(Err(Rejection::NoLastLine));
    };
    let step = &steps[at];
    let other_verify = lines
        .iter()
        .any(|line| *line != seal)
        .then_some("goalify verify");
    if let Some(program) = other_source(terms, call, steps, at).or(other_verify) {
        return Some(Err(Rejection::CouldBeAltered(one_line(program, 40))));
    }
    let variables = step.stages[0].variables.iter();
    let named = |influence| {
        let matching = variables
            .clone()
            .filter(move |v| variable::influence(v) == influence);
        matching.map(|word| variable::name(word).to_owned())
    };
    if let Some(name) = named(Influence::Steering).next() {
        return Some(Err(Rejection::Steered(name)));
    }
    if seal.checks != terms.digest() {
        return Some(Err(Rejection::OtherChecks));
    }
    if seal.standard == Standard::Flags {
        return Some(Err(Rejection::Flags));
    }
    Some(Ok(PacketRun {
        seal,
        span: call.span.at_step(at),
        root: root_of(terms, step),
        variables: named(Influence::Unknown).collect(),
        outputs: outputs(call),
    }))
}

/// Whether a call of `verify` shows, by its exit status or any line, that a check failed.
pub fn shows_failure(call: &ShellCall, steps: &[Step]) -> bool {
    let is_verifys_own = |step: &Step| is_verify(step) && step.decides && step.stages.len() == 1;
    let says_so =
        |line| reads_as_failed(line) || seal_line(line).is_some_and(|seal| !seal.passed());
    (call.ending == Completion::Exited(1) && steps.iter().any(is_verifys_own))
        || call.lines().any(says_so)
}

fn outputs(call: &ShellCall) -> BTreeMap<usize, String> {
    let entries = entries(call.output.as_deref().unwrap_or(""));
    entries
        .map(|(number, text)| (number, excerpt(&text)))
        .collect()
}

/// A packet's last line, as text or as the `last_line` of `--json`.
fn seal_line(line: &str) -> Option<SealLine> {
    SealLine::parse(line.strip_prefix("  \"last_line\": \"").unwrap_or(line))
}

/// `verify` uses a worktree when it is run in one, or given a brief or a root in one.
/// A wrong guess here only fails to match the fingerprint.
fn root_of(terms: &Terms, step: &Step) -> PathBuf {
    let dir = step.dir.as_deref().unwrap_or(terms.root);
    let mut from_option = step.stages[0]
        .arguments()
        .skip_while(|word| *word != "--root");
    if let Some(root) = from_option.nth(1) {
        return terms.root_for(&resolve(dir, root));
    }
    let given = step.stages[0]
        .arguments()
        .skip(1)
        .map(|word| resolve(dir, word));
    let mut roots = given
        .chain([dir.to_owned()])
        .map(|path| terms.root_for(&path));
    let worktree = roots.find(|root| root != terms.root);
    worktree.unwrap_or_else(|| terms.root.to_owned())
}

/// What, besides the step at `at`, could have put a packet's line in the output.
fn other_source<'a>(
    terms: &Terms,
    call: &ShellCall,
    steps: &'a [Step],
    at: usize,
) -> Option<&'a str> {
    let step = &steps[at];
    let (stage, filters) = step.stages.split_first()?;
    if !is_real_goalify(terms, stage.program()) {
        return Some(stage.program());
    }
    if stage.hides_a_write() {
        return Some("$(…)");
    }
    if stage.outputs().any(|target| target.text() != "/dev/null") {
        return Some(">");
    }
    if let Some(filter) = filters.iter().find(|filter| !only_drops_lines(filter)) {
        return Some(filter.program());
    }
    if step.tampered {
        let first_tampered = steps.iter().position(|step| step.tampered)?;
        return Some(steps[first_tampered.saturating_sub(1)].stages[0].program());
    }
    // A build or a formatter may come first if the line's success shows that verify then ran.
    let surely_ran = step.implied_by_success && call.exit_codes(steps) == [0];
    // If verify itself exited 0 with its output in view, its line is there, and any other would differ.
    let asks_for_help = stage
        .arguments()
        .any(|word| word == "--help" || word == "-h");
    if surely_ran
        && filters.is_empty()
        && !step.negated
        && stage.outputs().next().is_none()
        && !asks_for_help
    {
        return None;
    }
    let has_failed = call
        .lines()
        .filter_map(seal_line)
        .any(|seal| !seal.passed() || !seal.doubts.is_empty());
    let is_suspect = |(other_at, other): &(usize, &Step)| {
        // `cat` and its kin prepare nothing, and print whatever a file holds.
        let is_preparation = *other_at < at && !other.background && !other.only_reads();
        *other_at != at && !is_quiet(other) && !(is_preparation && (surely_ran || has_failed))
    };
    let (_, suspect) = steps.iter().enumerate().find(is_suspect)?;
    Some(suspect.stages[0].program())
}

/// The one on PATH, the one beside this hook, or one installed outside the project.
fn is_real_goalify(terms: &Terms, program: &str) -> bool {
    // Windows runs `goalify.exe` by either name.
    let program = program.strip_suffix(EXE_SUFFIX).unwrap_or(program);
    let path = in_home(program).unwrap_or_else(|| native(program));
    let Some(folder) = path.parent().filter(|_| path.is_absolute()).map(real) else {
        return program == "goalify";
    };
    let is_beside_us = || {
        std::env::current_exe().is_ok_and(|own| own.parent().map(real).as_ref() == Some(&folder))
    };
    let is_scratch = |scratch: PathBuf| folder.starts_with(real(&scratch));
    let is_installed = path.ends_with("bin/goalify")
        && !folder.starts_with(terms.root)
        && !["/tmp".into(), "/var/tmp".into(), std::env::temp_dir()]
            .into_iter()
            .any(is_scratch);
    is_installed || path.ends_with("goalify") && is_beside_us()
}

/// `tail -3`, `head`, `grep PASS`, `tee log`: with no file of their own to print.
fn only_drops_lines(stage: &Stage) -> bool {
    let is_number = |word: &str| {
        word.trim_start_matches('+')
            .bytes()
            .all(|b| b.is_ascii_digit())
    };
    let operands = stage
        .arguments()
        .filter(|w| !w.starts_with('-') && !is_number(w))
        .count();
    let allowed = match stage.program() {
        "tail" | "head" | "cat" => 0,
        "grep" | "egrep"
            if !stage
                .arguments()
                .any(|w| w.starts_with("-e") || w.starts_with("-f")) =>
        {
            1
        }
        "sed"
            if stage
                .arguments()
                .all(|w| w == "-n" || w.chars().all(|c| "0123456789,$p".contains(c))) =>
        {
            1
        }
        "tee" => usize::MAX,
        _ => return false,
    };
    let reads_elsewhere = stage
        .redirects
        .iter()
        .any(|r| matches!(r, Redirect::Input(_)));
    operands <= allowed && !reads_elsewhere && !stage.hides_a_write()
}

/// Whether the step prints nothing that the agent could shape into a packet's line.
fn is_quiet(step: &Step) -> bool {
    let stage = &step.stages[0];
    let is_plain = |word: &crate::shell::Word| {
        let text = word
            .text()
            .replace("$?", "")
            .replace("${PIPESTATUS[0]}", "");
        !text.contains(['$', '`', '\\']) && !text.contains("tree=")
    };
    let arguments: Vec<_> = stage.arguments().collect();
    let is_quiet = match (program_name(stage.program()), arguments.as_slice()) {
        ("echo", _) => stage.words.iter().all(is_plain),
        (
            "" | ":" | "true" | "cd" | "pwd" | "ls" | "export" | "set" | "sleep" | "source" | ".",
            _,
        )
        | ("mkdir" | "touch" | "rm" | "mv" | "chmod" | "goalify", _)
        | (
            "git",
            ["status" | "add" | "commit" | "push", ..]
            | ["diff", "--stat" | "--check"]
            | ["log", "--oneline", ..],
        ) => true,
        ("sed", options) => options.iter().any(|option| option.starts_with("-i")),
        _ => stage
            .outputs()
            .any(|target| !target.text().starts_with("/dev/")),
    };
    is_quiet && step.stages[1..].iter().all(only_drops_lines)
}
