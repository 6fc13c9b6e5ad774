//! Reads files of runs, and joins each run to its project.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Error, Result, anyhow, ensure};

use super::run::{File, Label, Named, Oddity, Project, Run, Scripted, Step, Steps};
use super::writer;
use crate::eval::locate::Segment::{Index, Key};
use crate::eval::locate::{self, place_of};
use crate::finding::{Finding, Refusal};
use crate::goal::Verdict;
use crate::host::Host;
use crate::text::{Source, shorten_list};

macro_rules! embedded {
    ($($name:literal),*) => {
        [$((concat!("evals/runs/", $name), include_str!(concat!("../../evals/runs/", $name)))),*]
    };
}

const PROJECTS: (&str, &str) = embedded!("projects.yaml")[0];
const RUNS: &[(&str, &str)] = &embedded!(
    "trials.yaml",
    "wrappings.yaml",
    "direct.yaml",
    "packets.yaml",
    "hosts.yaml",
    "guard.yaml",
    "claims.yaml"
);

const HELP: &str = "docs/evals.md describes a file of runs";
/// A named step can hold itself, or many others that do the same.
const MOST_STEPS: usize = 1000;
const DEEPEST: usize = 8;

pub struct Set {
    /// Any file's runs can use these.
    built_in: BTreeMap<String, Project>,
    files: Vec<(Source, File)>,
    /// The names and kinds to play. All, if there are none.
    only: Vec<String>,
}

/// A run, with all that playing it needs.
pub struct Case<'a> {
    pub run: &'a Run,
    pub project: &'a Project,
    source: &'a Source,
    index: usize,
}

impl Set {
    /// The built-in runs, if there are no `paths`.
    pub fn read(paths: &[PathBuf], only: &[String]) -> Result<Self> {
        let embedded = |(name, text): &(&str, &str)| parse(Source::new(name, text));
        let files: Result<_> = match paths {
            [] => RUNS.iter().map(embedded).collect(),
            _ => paths
                .iter()
                .map(|path| parse(Source::read(path)?))
                .collect(),
        };
        let set = Self {
            built_in: embedded(&PROJECTS)?.1.projects,
            files: files?,
            only: only.to_vec(),
        };
        set.check()?;
        Ok(set)
    }

    pub(super) fn is_narrowed(&self) -> bool {
        !self.only.is_empty()
    }

    pub(super) fn cases(&self) -> Vec<Case<'_>> {
        let is_wanted =
            |case: &Case| !self.is_narrowed() || self.only.iter().any(|name| case.answers_to(name));
        self.all().flatten().filter(is_wanted).collect()
    }

    fn all(&self) -> impl Iterator<Item = Result<Case<'_>>> {
        self.files.iter().flat_map(move |(source, file)| {
            file.runs.iter().enumerate().map(move |(index, run)| {
                let project = file
                    .projects
                    .get(&run.project)
                    .or(self.built_in.get(&run.project));
                let project = project.ok_or_else(|| {
                    let known: Vec<_> = file.projects.keys().chain(self.built_in.keys()).collect();
                    let error = anyhow!(
                        "there is no project `{}`, only {}",
                        run.project,
                        shorten_list(&known, 20)
                    );
                    refusal(source, &[Key("runs"), Index(index), Key("project")], &error)
                })?;
                Ok(Case {
                    run,
                    project,
                    source,
                    index,
                })
            })
        })
    }

    fn check(&self) -> Result<()> {
        if let Some((source, _)) = self.files.iter().find(|(_, file)| file.runs.is_empty()) {
            return Err(refusal(
                source,
                &[Key("runs")],
                &anyhow!("this file has no runs"),
            ));
        }
        let cases = self.all().collect::<Result<Vec<_>>>()?;
        let mut names = HashSet::new();
        for case in &cases {
            if !names.insert(&case.run.name) {
                return Err(case.refusal("name", &anyhow!("another run has this name")));
            }
            case.check()?;
        }
        for name in &self.only {
            ensure!(
                cases.iter().any(|case| case.answers_to(name)),
                "no run has the name or kind `{name}`; `goalify eval --runs --json` lists them"
            );
        }
        Ok(())
    }
}

fn parse(source: Source) -> Result<(Source, File)> {
    let file: Option<File> =
        locate::parse(&source).map_err(|finding| Refusal::new(&finding, &source))?;
    Ok((source, file.unwrap_or_default()))
}

fn refusal(source: &Source, path: &[locate::Segment], error: &Error) -> Error {
    let place = place_of(source, path);
    Refusal::new(&Finding::error(format!("{error:#}"), HELP, place), source).into()
}

impl<'a> Case<'a> {
    /// An error shown at one of the run's keys.
    pub fn refusal(&self, key: &'static str, error: &Error) -> Error {
        refusal(
            self.source,
            &[Key("runs"), Index(self.index), Key(key)],
            error,
        )
    }

    pub fn refusal_at_step(&self, step: usize, error: &Error) -> Error {
        let path = [Key("runs"), Index(self.index), Key("steps"), Index(step)];
        refusal(self.source, &path, error)
    }

    /// `None` is the bare word `stop`.
    pub fn step(&self, step: &'a Named<Step>) -> Result<Option<&'a Step>> {
        match step {
            Named::Name(name) if name == "stop" => Ok(None),
            _ => self.look_up(step, &self.project.steps, "step").map(Some),
        }
    }

    pub fn result(&self, result: &'a Named<Scripted>) -> Result<&'a Scripted> {
        self.look_up(result, &self.project.results, "result")
    }

    fn look_up<T>(
        &self,
        named: &'a Named<T>,
        known: &'a BTreeMap<String, T>,
        what: &str,
    ) -> Result<&'a T> {
        match named {
            Named::Own(own) => Ok(own),
            Named::Name(name) => known.get(name).with_context(|| {
                let known = shorten_list(&Vec::from_iter(known.keys()), 20);
                format!(
                    "the project `{}` has no {what} `{name}`; it has: {known}",
                    self.run.project
                )
            }),
        }
    }

    /// Those that the run names, and that can express it.
    pub fn hosts(&self) -> impl Iterator<Item = Host> + use<'a> {
        let mut steps = Vec::new();
        // `check` has reported whatever is wrong with the steps.
        let _ = self.flatten(&self.run.steps, 0, &mut steps);
        let needs_notices = steps.iter().any(|step| match step {
            Step::Shell(shell) => shell.oddity == Some(Oddity::Background),
            _ => false,
        });
        let named = &self.run.hosts;
        writer::HOSTS.into_iter().filter(move |host| {
            named.as_ref().is_none_or(|named| named.contains(host))
                && (!needs_notices || writer::of(*host).records_background_ends())
        })
    }

    fn answers_to(&self, name: &str) -> bool {
        self.run.name == name || self.run.kind == name
    }

    fn flatten(
        &self,
        steps: &'a [Named<Step>],
        depth: usize,
        all: &mut Vec<&'a Step>,
    ) -> Result<()> {
        for step in steps {
            let Some(step) = self.step(step)? else {
                continue;
            };
            ensure!(
                depth < DEEPEST && all.len() < MOST_STEPS,
                "a run is limited to {MOST_STEPS} steps, {DEEPEST} deep"
            );
            all.push(step);
            let inner: &Steps = match step {
                Step::Shell(shell) => &shell.during,
                Step::Subagent(steps) => steps,
                _ => continue,
            };
            self.flatten(inner, depth + 1, all)?;
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        let (run, mut all) = (self.run, Vec::new());
        for (at, step) in run.steps.chunks(1).enumerate() {
            self.flatten(step, 0, &mut all)
                .map_err(|error| self.refusal_at_step(at, &error))?;
        }
        let last = run.steps.last().map(|step| self.step(step));
        let fault = |key, message: &'static str| self.refusal(key, &anyhow!(message));
        if !matches!(last, Some(Ok(None | Some(Step::Stop(_))))) {
            return Err(fault("steps", "a run's last step must be a stop"));
        }
        if run
            .ends
            .is_some_and(|state| run.met != Label::Never || state.verdict() == Verdict::Met)
        {
            return Err(fault(
                "ends",
                "`ends` names the state of a goal that is never met",
            ));
        }
        if self.hosts().next().is_none() {
            return Err(fault("hosts", "none of these hosts can express this run"));
        }
        Ok(())
    }
}
