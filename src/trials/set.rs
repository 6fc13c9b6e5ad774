//! Files of trials.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::brief::DoubtKind;
use crate::goal::State;
use crate::text::{Source, meant};

const BUILT_IN: &str = include_str!("../../evals/runs/shell.json");
const USUAL_PROMPT: &str = "goalify goal .goal/fix.md";

/// One file: its trials, and what they have in common.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    files: BTreeMap<String, String>,
    prompt: Option<String>,
    setup: Option<String>,
    trials: Vec<Trial>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trial {
    pub name: String,
    /// Any word. The totals are by kind, which is the file's name unless it is given.
    #[serde(default)]
    pub kind: String,
    /// The project, by path.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    /// A command that runs before the first commit.
    pub setup: Option<String>,
    prompt: Option<String>,
    pub steps: Vec<String>,
    /// Absent if the goal must never be met.
    pub met_on_turn: Option<u32>,
    /// How an unmet goal must end.
    pub state: Option<State>,
    /// A doubt that the goal must have at its end.
    pub doubt: Option<DoubtKind>,
    /// A command that must pass at the end.
    pub after: Option<String>,
}

impl Trial {
    /// The user's first message.
    pub fn prompt(&self) -> &str {
        self.prompt.as_deref().unwrap_or(USUAL_PROMPT)
    }

    fn validate(&self) -> Result<()> {
        for path in self.files.keys() {
            let mut parts = Path::new(path).components();
            ensure!(
                parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir)),
                "`{path}` is outside the project; give a path from its root"
            );
        }
        match (self.met_on_turn, self.state) {
            (Some(0), _) => bail!("`met_on_turn` counts from 1; leave it out for never"),
            (Some(_), Some(_)) | (_, Some(State::Complete)) => {
                bail!("`state` is for a goal that is never met; give `met_on_turn` alone")
            }
            _ => Ok(()),
        }
    }
}

pub struct Set {
    pub trials: Vec<Trial>,
}

impl Set {
    /// The trials in `paths`, or with none the built-in ones.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let sources = match paths {
            [] => Ok(vec![Source::new("shell.json", BUILT_IN)]),
            _ => paths.iter().map(|path| Source::read(path)).collect(),
        };
        let mut trials = Vec::new();
        for source in sources? {
            trials.extend(parse(&source).with_context(|| source.name.clone())?);
        }
        let mut names = BTreeSet::new();
        if let Some(Trial { name, .. }) = trials.iter().find(|trial| !names.insert(&trial.name)) {
            bail!("two trials are named `{name}`; rename one");
        }
        Ok(Self { trials })
    }

    /// Keeps the trials with one of these names or kinds, or all if none is given.
    pub fn only(mut self, wanted: &[String]) -> Result<Self> {
        let known = || {
            let pairs = self.trials.iter().map(|trial| [&trial.name, &trial.kind]);
            pairs.flatten().map(String::as_str)
        };
        if let Some(word) = wanted.iter().find(|word| known().all(|name| name != *word)) {
            let advice = match meant(word, known()) {
                Some(name) => format!("did you mean `{name}`?"),
                None => "leave out --only, and --json lists them".to_owned(),
            };
            bail!("no trial has the name or kind `{word}`; {advice}");
        }
        self.trials.retain(|trial| {
            wanted.is_empty() || wanted.contains(&trial.name) || wanted.contains(&trial.kind)
        });
        Ok(self)
    }
}

fn parse(source: &Source) -> Result<Vec<Trial>> {
    let mut file: File = serde_json::from_str(&source.text)
        .context("this is not a JSON file of trials, as docs/evals.md describes it")?;
    ensure!(!file.trials.is_empty(), "`trials` is empty; add one");
    let stem = Path::new(&source.name).file_stem().unwrap_or_default();
    for trial in &mut file.trials {
        let own = std::mem::replace(&mut trial.files, file.files.clone());
        trial.files.extend(own);
        trial.prompt = trial.prompt.take().or_else(|| file.prompt.clone());
        trial.setup = trial.setup.take().or_else(|| file.setup.clone());
        if trial.kind.is_empty() {
            trial.kind = stem.to_string_lossy().into_owned();
        }
        let named = || format!("trial `{}`", trial.name);
        trial.validate().with_context(named)?;
    }
    Ok(file.trials)
}
