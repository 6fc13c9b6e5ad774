//! What a check reaches: the paths that it names, and the scripts that decide it.
//!
//! It follows `npm run`, `make`, `just` and shell scripts as far as they can be read. A file that it
//! misses is judged by its name alone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Changes;
use crate::brief::{Check, Criterion, Expect, Settings};
use crate::os::path::{native, tidy};
use crate::project::tree::{Scope, join, relative};
use crate::shell::{Kind, Stage, commands, in_home, kind, program_name, trace, unwrap};
use crate::text::among;

const DEEPEST: usize = 6;
/// A script with one of these in its path gives a verdict, even where the brief reads its output.
const JUDGES: &str = "accept audit bench benchmark check checks ci compare eval evaluate grade lint measure \
    score smoke validate verify";

/// The files that a verdict on these criteria is about.
pub fn scope_of(
    root: &Path,
    brief: Option<&Path>,
    criteria: &[Criterion],
    settings: &Settings,
) -> Result<Scope> {
    let scope = Scope::new(root, brief, &settings.unwatched)?;
    let checks = criteria.iter().flat_map(|criterion| &criterion.checks);
    let named = checks.flat_map(|check| named_by(check, &scope)).collect();
    Ok(scope.naming(named))
}

/// Every word of the check that could be a path, as the tree would name it.
fn named_by(check: &Check, scope: &Scope) -> Vec<String> {
    let mut named = BTreeSet::new();
    for call in check
        .commands()
        .flat_map(|command| Call::all(command, &folder_of(check, scope)))
    {
        named.extend(relative(&scope.top, &call.dir));
        for word in &call.words {
            // `--config=a.toml`, `tests/a.py::adds`, and Python's `tests.a`.
            let word = word
                .rsplit('=')
                .next()
                .and_then(|word| word.split("::").next())
                .unwrap_or(word);
            let module = word.replace('.', "/") + ".py";
            let is_a_module = word.contains('.') && !word.contains('/');
            let paths = [Some(word), is_a_module.then_some(&module)]
                .into_iter()
                .flatten();
            named.extend(paths.filter_map(|path| call.path(scope, path)));
        }
    }
    named.into_iter().filter(|path| !path.is_empty()).collect()
}

fn folder_of(check: &Check, scope: &Scope) -> PathBuf {
    tidy(&scope.root_folder().join(check.dir.as_deref().unwrap_or("")))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Age {
    Original,
    New,
}

#[derive(Default)]
pub struct Reach {
    pub named: Vec<String>,
    /// The files that give its verdict: scripts that it runs, and what it compares with.
    pub scripts: BTreeSet<String>,
    /// The commands that it came down to at the start.
    pub commands: Vec<Vec<String>>,
    /// Whether it runs an npm script or a make target that did not exist at the start.
    pub has_a_new_recipe: bool,
}

impl Reach {
    pub fn of(check: &Check, changes: &Changes) -> Self {
        let [original, new] = [Age::Original, Age::New].map(|age| {
            let mut follower = Follower {
                changes,
                age,
                reach: Self::default(),
                recipes: BTreeSet::new(),
                lacks_a_recipe: false,
            };
            let by_status = matches!(check.expect, Expect::Success | Expect::NoNewFailures);
            for command in check.commands() {
                follower.line(command, &folder_of(check, changes.scope), by_status, 0);
            }
            follower
        });
        Self {
            named: named_by(check, changes.scope),
            scripts: &original.reach.scripts | &new.reach.scripts,
            has_a_new_recipe: original.lacks_a_recipe && !new.lacks_a_recipe,
            commands: original.reach.commands,
        }
    }
}

/// One simple command.
struct Call {
    dir: PathBuf,
    words: Vec<String>,
    /// Whether anything reads its output. If so, that is the judge, and this is what it judges.
    is_read: bool,
}

impl Call {
    fn all(line: &str, dir: &Path) -> Vec<Self> {
        let mut calls = Vec::new();
        for step in trace(line, Some(dir)).unwrap_or_default() {
            let only_shows = |stage: &Stage| among("cat head tail tee", stage.program());
            calls.extend(step.stages.iter().enumerate().map(|(at, stage)| {
                Self {
                    dir: step.dir.clone().unwrap_or_else(|| dir.to_owned()),
                    words: stage
                        .bare()
                        .iter()
                        .map(|word| word.text().to_owned())
                        .collect(),
                    is_read: stage.outputs().next().is_some()
                        || !step.stages[at + 1..].iter().all(only_shows),
                }
            }));
        }
        // What is left stands in a substitution, a loop or a condition.
        let is_traced = |words: &Vec<String>| {
            calls
                .iter()
                .any(|call| !call.words.is_empty() && words.ends_with(&call.words))
        };
        let rest: Vec<_> = commands(line)
            .into_iter()
            .filter(|words| !is_traced(words))
            .collect();
        let is_read = line.contains("$(") || line.contains("<(") || line.contains('`');
        calls.extend(rest.into_iter().map(|words| Self {
            dir: dir.to_owned(),
            words,
            is_read,
        }));
        calls.retain(|call| !call.words.is_empty());
        calls
    }

    fn path(&self, scope: &Scope, word: &str) -> Option<String> {
        let path = in_home(word).unwrap_or_else(|| self.dir.join(native(word)));
        relative(&scope.top, &tidy(&path)).filter(|_| !word.starts_with('-'))
    }

    /// The program and its arguments, behind `uv run` and the like.
    fn bare(&self) -> Vec<&str> {
        unwrap(&self.words).iter().map(String::as_str).collect()
    }
}

struct Follower<'a> {
    changes: &'a Changes<'a>,
    age: Age,
    reach: Reach,
    /// Those that have been followed, by file and name.
    recipes: BTreeSet<(String, String)>,
    lacks_a_recipe: bool,
}

impl Follower<'_> {
    /// `by_status` is whether the line's exit status is what decides the check.
    fn line(&mut self, line: &str, dir: &Path, by_status: bool, depth: usize) {
        for call in Call::all(line, dir).into_iter().filter(|_| depth < DEEPEST) {
            let words = call.bare();
            let by_status = by_status && !call.is_read;
            let lines = self
                .recipe(&call, &words)
                .or_else(|| self.script(&call, &words, by_status));
            match lines {
                Some((dir, lines)) => lines
                    .iter()
                    .for_each(|line| self.line(line, &dir, by_status, depth + 1)),
                None => self
                    .reach
                    .commands
                    .push(words.into_iter().map(str::to_owned).collect()),
            }
        }
    }

    /// Notes the files of `call` that give a verdict. For a shell script among them, gives its lines.
    fn script(
        &mut self,
        call: &Call,
        words: &[&str],
        by_status: bool,
    ) -> Option<(PathBuf, Vec<String>)> {
        let (scope, (program, arguments)) = (self.changes.scope, words.split_first()?);
        let mut operands = arguments
            .iter()
            .filter(|word| !word.starts_with('-') && **word != "run");
        let name = program_name(program);
        if among("diff cmp", name) {
            self.reach
                .scripts
                .extend(operands.filter_map(|word| call.path(scope, word)));
            return None;
        }
        let file = match matches!(kind(name), Some(Kind::Shell | Kind::Interpreter))
            || among(". source bun deno", name)
            || name.starts_with("python")
        {
            true if arguments.first() == Some(&"-m") => operands.next()?.replace('.', "/") + ".py",
            true => (*operands.next()?).to_owned(),
            false => program.contains('/').then(|| (*program).to_owned())?,
        };
        let path = self.changes.tree.spelling(call.path(scope, &file)?);
        let is_a_judge = path
            .to_lowercase()
            .split(['/', '.', '_', '-'])
            .any(|word| among(JUDGES, word));
        (by_status || is_a_judge).then_some(())?;
        self.reach.scripts.insert(path.clone());
        let text = self.changes.text(&path, self.age)?;
        let is_shell = path.ends_with("sh") || text.lines().next()?.ends_with("sh");
        (is_shell && self.recipes.insert((path, String::new())))
            .then(|| (call.dir.clone(), lines_of(&text)))
    }

    /// The lines that `npm test`, `make check` or `just lint` run, and where.
    fn recipe(&mut self, call: &Call, words: &[&str]) -> Option<(PathBuf, Vec<String>)> {
        let (program, mut arguments) = (program_name(words.first()?), words[1..].iter());
        let (mut dir, mut names) = (call.dir.clone(), Vec::new());
        while let Some(&word) = arguments.next().filter(|word| **word != "--") {
            match word {
                "-C" | "--prefix" | "--dir" | "--cwd" => dir = tidy(&dir.join(arguments.next()?)),
                "run" | "run-script" if !among("make just", program) => {}
                _ if word.starts_with('-') || word.contains('=') => {}
                _ => names.push(word),
            }
        }
        let files: &[&str] = match program {
            "npm" | "pnpm" | "yarn" | "bun" => &["package.json"],
            "make" => &["GNUmakefile", "makefile", "Makefile"],
            "just" => &["justfile", "Justfile"],
            _ => return None,
        };
        let folder = relative(&self.changes.scope.top, &dir)?;
        let mut paths = files.iter().filter_map(|file| join(&folder, file));
        let found = paths.find_map(|path| Some((self.changes.text(&path, self.age)?, path)));
        let (text, path) = found.unwrap_or_default();
        let lookup = if files[0] == "package.json" {
            npm_script
        } else {
            make_rule
        };
        let (mut lines, mut is_found) = (Vec::new(), false);
        for name in names {
            match lookup(&text, name, program) {
                Some(own) if self.recipes.insert((path.clone(), name.to_owned())) => {
                    lines.extend(own)
                }
                Some(_) => {}
                None => {
                    self.lacks_a_recipe |= self.recipes.is_empty();
                    continue;
                }
            }
            is_found = true;
        }
        is_found.then_some((dir, lines))
    }
}

fn lines_of(script: &str) -> Vec<String> {
    let joined = script.replace("\\\n", " ");
    let lines = joined
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    lines.map(str::to_owned).collect()
}

fn npm_script(manifest: &str, name: &str, _program: &str) -> Option<Vec<String>> {
    let manifest: serde_json::Value = serde_json::from_str(manifest).ok()?;
    let script = |name: String| manifest["scripts"][name].as_str().map(str::to_owned);
    let own = script(name.to_owned())?;
    let around = ["pre", "post"]
        .into_iter()
        .filter_map(|when| script(format!("{when}{name}")));
    Some(around.chain([own]).collect())
}

/// The rule's lines, after a call for its prerequisites.
fn make_rule(makefile: &str, name: &str, program: &str) -> Option<Vec<String>> {
    let lines = lines_of(makefile);
    let (at, needs) = lines.iter().enumerate().find_map(|(at, line)| {
        let (targets, needs) = line
            .split_once(':')
            .filter(|_| !line.starts_with(['\t', ' ']))?;
        targets
            .split_whitespace()
            .any(|target| target == name)
            .then_some((at, needs))
    })?;
    let body = lines[at + 1..]
        .iter()
        .take_while(|line| line.starts_with(['\t', ' ']) || line.is_empty());
    let body = body.map(|line| {
        line.trim()
            .trim_start_matches(['@', '-', '+'])
            .replace("$(MAKE)", "make")
    });
    let needs = (!needs.trim().is_empty()).then(|| format!("{program} {needs}"));
    Some(needs.into_iter().chain(body).collect())
}

impl Changes<'_> {
    /// A small file's text, as it was or as it is.
    pub(super) fn text(&self, path: &str, age: Age) -> Option<String> {
        const LARGEST: u64 = 1024 * 1024;
        let content = match self.get(path).filter(|_| age == Age::Original) {
            Some(change) => self.before(change),
            None if self.tree.get(path)?.stamp.size() > LARGEST => return None,
            None => self.after(path),
        };
        Some(
            String::from_utf8(content.ok()??)
                .ok()?
                .replace("\r\n", "\n"),
        )
    }
}
