//! What a command line's exit status says about each pipeline in it, and where each one ran.

use std::cell::Cell;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::launcher::{self, InnerShell};
use super::parse::DEEPEST;
use super::{Command, Link, Redirect, Script, Stage, Step, Word};
use crate::os::path::{native, tidy};
use crate::text::among;

/// The steps of `line` when it is run in `cwd`. `None` if it is not understood.
pub fn trace(line: &str, cwd: Option<&Path>) -> Option<Vec<Step>> {
    let shell = Shell {
        dir: cwd.map(Path::to_owned),
        ..Shell::default()
    };
    shell.run(&parse_simple(line)?)
}

/// `None` for a line with `if`, a loop or the like in it, since what those run is not known.
fn parse_simple(line: &str) -> Option<Script> {
    let is_simple = |script: &Script| script.all_commands().iter().all(|c| c.compound.is_none());
    Script::parse(line).filter(is_simple)
}

pub(super) fn steps_of(script: &Script) -> Option<Vec<Step>> {
    Shell::default().run(script)
}

/// What earlier commands have done to the shell.
#[derive(Clone, Default)]
struct Shell {
    dir: Option<PathBuf>,
    /// `dir` holds only if it exists: the `cd` was not followed by `&&`.
    dir_is_assumed: bool,
    /// How many times `cd` has been followed.
    moves: usize,
    variables: Vec<Word>,
    exported: Vec<Word>,
    pipefail: bool,
    /// What was set after `cd DIR &&` holds only if `dir` exists. This is what holds anyway:
    /// `pipefail`, and how many of `exported`.
    sure_without_dir: Option<(bool, usize)>,
    /// `set -e` can end the shell early. It is never trusted to: hosts wrap the
    /// line in an `&&` list, where it has no effect.
    errexit: bool,
    tampered: bool,
    depth: usize,
    /// How many commands have been traced, in this shell and those around and inside it.
    commands: Rc<Cell<usize>>,
}

/// Whether a command only sets the shell up, as `cd` and `export` do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SetUp {
    No,
    /// It succeeds, given that the folder it enters exists.
    Sure,
    MayFail,
}

/// How a pipeline stands among its neighbours.
#[derive(Clone, Copy)]
struct Position {
    implied_by_success: bool,
    decides: bool,
    may_decide: bool,
    background: bool,
    /// It runs whatever came before.
    always_runs: bool,
    /// Whatever follows in its list runs only if it succeeded.
    guards_the_rest: bool,
}

fn link(pipeline: &[Command]) -> Link {
    pipeline.last().map_or(Link::Then, |command| command.link)
}

impl Shell {
    /// Each step holds a copy of the variables, so their number is bounded.
    const MOST_COMMANDS: usize = 500;

    fn run(mut self, script: &Script) -> Option<Vec<Step>> {
        let commands = script.commands.split_inclusive(|c| c.link != Link::Pipe);
        let pipelines: Vec<_> = commands.collect();
        let ends_list = |pipeline: &&[Command]| !matches!(link(pipeline), Link::And | Link::Or);
        let mut lists = pipelines.split_inclusive(ends_list).peekable();
        let mut steps = Vec::new();
        let mut may_have_ended = false;
        while let Some(list) = lists.next() {
            let background = link(list.last()?) == Link::Background;
            let is_last = lists.peek().is_none() && !background;
            let last_or = list.iter().rposition(|p| link(p) == Link::Or);
            let before = self.clone();
            let mut always_runs = true;
            let mut changed_on_a_condition = false;
            for (at, pipeline) in list.iter().enumerate() {
                let guards_the_rest = last_or.is_none_or(|or| at > or + 1);
                let position = Position {
                    implied_by_success: is_last && guards_the_rest,
                    decides: is_last && always_runs && at + 1 == list.len() && !may_have_ended,
                    may_decide: is_last || self.errexit,
                    background,
                    always_runs,
                    guards_the_rest,
                };
                let set_up = self.pipeline(pipeline, position, &mut steps)?;
                changed_on_a_condition |= set_up != SetUp::No && !always_runs;
                always_runs &= set_up == SetUp::Sure && link(pipeline) == Link::And;
            }
            may_have_ended |= self.errexit;
            self.leave_list(before, background, changed_on_a_condition);
        }
        Some(steps)
    }

    /// What follows a list runs however far the list got, so only what is sure is kept.
    fn leave_list(&mut self, before: Self, background: bool, changed_on_a_condition: bool) {
        if background {
            *self = Self {
                tampered: self.tampered,
                ..before
            };
            return;
        }
        let has_moved = self.dir != before.dir;
        self.dir_is_assumed |= has_moved;
        if self.moves > before.moves {
            self.sure_without_dir = Some((before.pipefail, before.exported.len()));
        }
        if self.moves > before.moves + 1 || (has_moved && changed_on_a_condition) {
            self.dir = None;
        }
        if changed_on_a_condition {
            self.pipefail &= before.pipefail;
            self.exported = before.exported;
        }
    }

    /// Adds the pipeline's steps.
    fn pipeline(
        &mut self,
        pipeline: &[Command],
        position: Position,
        steps: &mut Vec<Step>,
    ) -> Option<SetUp> {
        let (first, rest) = pipeline.split_first()?;
        self.commands.update(|count| count + pipeline.len());
        if rest.iter().any(|c| c.subshell.is_some()) || self.commands.get() > Self::MOST_COMMANDS {
            return None;
        }
        let step = Step {
            stages: pipeline.iter().map(|c| self.stage(c)).collect(),
            negated: first.negated,
            dir: self.dir.clone(),
            always_runs: position.always_runs && !self.errexit && !self.tampered,
            implied_by_success: position.implied_by_success,
            decides: position.decides,
            may_decide: position.may_decide,
            pipefail: self.pipefail,
            background: position.background,
            tampered: self.tampered,
        };
        self.tampered |= step
            .stages
            .iter()
            .any(|stage| stage.program() == "kill" && aims_at_self(stage));
        if let Some(script) = &first.subshell {
            steps.extend(within(self.clone().run(script)?, step)?);
            return Some(SetUp::No);
        }
        if let Some(shell) = launcher::inner_shell(step.stages[0].bare()) {
            steps.extend(within(self.inner_steps(&shell, &step.stages[0])?, step)?);
            return Some(SetUp::No);
        }
        let set_up = match rest {
            [] => self.apply(&step, position),
            _ => SetUp::No,
        };
        // zsh runs the last stage of a pipeline in the shell itself.
        self.tampered |= set_up == SetUp::No && step.stages.last().is_some_and(alters_the_shell);
        steps.push(step);
        Some(set_up)
    }

    fn stage(&self, command: &Command) -> Stage {
        let (program_at, launcher_variables) = launcher::skip_plain(&command.words);
        let own = command.assignments.iter().chain(launcher_variables);
        let after = |inherited: &[Word]| inherited.iter().chain(own.clone()).cloned().collect();
        Stage {
            words: command.words.clone(),
            program_at,
            variables: after(&self.variables),
            exported: after(&self.exported),
            redirects: command.redirects.clone(),
        }
    }

    /// The steps inside `bash -c '…'`, which `stage` starts.
    fn inner_steps(&self, shell: &InnerShell, stage: &Stage) -> Option<Vec<Step>> {
        let inner = Self {
            variables: once_run(&stage.variables),
            exported: once_run(&stage.exported),
            pipefail: shell.pipefail,
            errexit: true,
            depth: self.depth + 1,
            ..self.clone()
        };
        inner.run(&parse_simple(shell.line).filter(|_| self.depth < DEEPEST)?)
    }

    /// Follows a command that sets the shell up in a way that is understood.
    fn apply(&mut self, step: &Step, position: Position) -> SetUp {
        let stage = &step.stages[0];
        let cannot_fail = |redirect: &Redirect| match redirect {
            Redirect::Output(target) => target.text() == "/dev/null",
            other => *other == Redirect::ErrorsToOutput,
        };
        if step.negated || stage.is_launched() || !stage.redirects.iter().all(cannot_fail) {
            return SetUp::No;
        }
        let is_sure = position.guards_the_rest || position.always_runs;
        let is_a_name = |word: &&str| word.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let arguments: Vec<_> = stage.arguments().collect();
        match (stage.program(), arguments.as_slice()) {
            ("", _) => self.variables = once_run(&stage.variables),
            ("cd", _) => self.change_dir(stage, position.guards_the_rest),
            ("export", names) if names.iter().all(is_a_name) => {
                self.variables.extend(once_run(&stage.words[1..]));
                if is_sure {
                    self.exported.extend(once_run(&stage.words[1..]));
                }
            }
            ("set", ["+e" | "+x"]) => {}
            ("set", options) => {
                let Some(pipefail) = launcher::strict_options(options) else {
                    return SetUp::No;
                };
                self.pipefail |= pipefail && is_sure;
                self.errexit |= options.iter().any(|option| launcher::is_errexit(option));
            }
            ("source" | ".", [file]) if launcher::only_sets_up_tools(file) => {
                return SetUp::MayFail;
            }
            _ => return SetUp::No,
        }
        match step.captured().next() {
            Some(_) => SetUp::MayFail,
            None => SetUp::Sure,
        }
    }

    fn change_dir(&mut self, stage: &Stage, guards_the_rest: bool) {
        let target = match &stage.words[1..] {
            [Word::Literal(target)] if !target.starts_with('-') => Some(native(target)),
            [Word::Expanding(target)] => in_home(target),
            _ => None,
        };
        // `cd missing/..` fails, although its target seems to exist.
        let backtracks = |path: &PathBuf| {
            let mut parts = path.components().skip_while(|p| *p == Component::ParentDir);
            parts.any(|part| part == Component::ParentDir)
        };
        let has_search_path = stage
            .variables
            .iter()
            .any(|v| v.text().starts_with("CDPATH"));
        let target = target.filter(|path| guards_the_rest && !backtracks(path) && !has_search_path);
        self.dir = target.and_then(|target| match &self.dir {
            _ if target.is_absolute() => Some(tidy(&target)),
            Some(dir) if !self.dir_is_assumed => Some(tidy(&dir.join(target))),
            _ => None,
        });
        self.dir_is_assumed = false;
        if let Some((pipefail, exported)) = self.sure_without_dir.take() {
            self.pipefail &= pipefail;
            self.exported.truncate(exported);
        }
        self.moves += 1;
    }
}

/// Assignments as later commands inherit them: what they ran does not run again.
fn once_run(assignments: &[Word]) -> Vec<Word> {
    let value = |word: &Word| match word {
        Word::Running(source, _) => Word::Expanding(source.clone()),
        other => other.clone(),
    };
    assignments.iter().map(value).collect()
}

/// A path that starts with `~/` or `$HOME/` and has nothing else to expand.
pub fn in_home(word: &str) -> Option<PathBuf> {
    let quoted = || word.strip_prefix("\"$HOME/")?.strip_suffix('"');
    let rest = (word.strip_prefix("~/").or(word.strip_prefix("$HOME/"))).or_else(quoted)?;
    let is_plain = !rest.contains(|c| "$*?[{\\'\"".contains(c));
    Some(std::env::home_dir().filter(|_| is_plain)?.join(rest))
}

/// The steps of a subshell, seen from outside it. `outer` is the pipeline that it starts.
fn within(mut inner: Vec<Step>, outer: Step) -> Option<Vec<Step>> {
    let (shell, filters) = outer.stages.split_first()?;
    // What a substitution around it runs would else be lost, or repeated for each step.
    if shell.hides_a_write() || shell.targets().any(Word::runs_commands) {
        return None;
    }
    let is_alone = filters.is_empty() && !outer.negated;
    let keeps_failure = is_alone || (outer.pipefail && !outer.negated);
    for step in &mut inner {
        step.always_runs &= outer.always_runs;
        step.implied_by_success &= outer.implied_by_success && keeps_failure;
        step.decides &= outer.decides && is_alone && !shell.is_launched();
        step.may_decide &= outer.may_decide;
        step.background |= outer.background;
        for stage in &mut step.stages {
            stage.redirects.extend_from_slice(&shell.redirects);
        }
    }
    let last = inner.last_mut()?;
    last.negated = match filters {
        [] => last.negated != outer.negated,
        // The inner pipeline and the outer become one, which has only one place for `!`.
        _ if last.negated => return None,
        _ => outer.negated,
    };
    last.pipefail |= last.stages.len() == 1;
    last.stages.extend_from_slice(filters);
    Some(inner)
}

fn aims_at_self(kill: &Stage) -> bool {
    kill.arguments()
        .any(|word| word.contains("$$") || word == "0")
}

fn alters_the_shell(stage: &Stage) -> bool {
    const BUILTINS: &str = "alias bind builtin cd command coproc declare enable eval exec exit \
        export fc getopts hash let local logout mapfile popd pushd read readarray readonly return \
        set setopt shopt source . suspend time trap typeset ulimit unalias unset";
    let program = stage.bare().first();
    let only_looks_up = stage.arguments().next() == Some("-v");
    match program.map(Word::literal) {
        None => true,
        Some(None) => program.is_some_and(|word| in_home(word.text()).is_none()),
        Some(Some("printf")) => only_looks_up,
        Some(Some("command")) => !only_looks_up,
        Some(Some(name)) => among(BUILTINS, name),
    }
}
