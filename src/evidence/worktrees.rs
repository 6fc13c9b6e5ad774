//! What the agent has done in linked worktrees. A pass in one counts only if the work is
//! there, or a clean checkout could stand in for a broken project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Terms;
use super::call::Span;
use super::facts::remember;
use crate::shell::{Effect, Step, program_name};
use crate::text::among;
use crate::tree::{Tree, relative};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Worktrees(BTreeMap<PathBuf, Activity>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Activity {
    /// The latest paths that a call named and wrote to.
    paths: Vec<String>,
    /// The latest calls that ran a program there, which may have written anything.
    programs: Vec<Span>,
}

impl Worktrees {
    pub fn add_paths(&mut self, terms: &Terms, paths: &[PathBuf]) {
        for path in paths {
            let Some(root) = terms.tree_holding(path).filter(|root| root != terms.root) else {
                continue;
            };
            let name = relative(&root, &terms.resolve(path)).unwrap_or_default();
            let names = &mut self.0.entry(root).or_default().paths;
            if !names.contains(&name) {
                remember(names, name);
            }
        }
    }

    /// `steps` are those of one call that are no check.
    pub fn add_programs<'a>(
        &mut self,
        terms: &Terms,
        call: Span,
        steps: impl Iterator<Item = &'a Step> + Clone,
    ) {
        let elsewhere = steps
            .clone()
            .filter(|step| step.dir.as_deref() != Some(terms.root));
        let programs = elsewhere.filter(|step| step.effect() == Effect::Unknown);
        let mut roots = programs.filter_map(|step| Some(terms.root_for(step.dir.as_deref()?)));
        if let Some(root) = roots.find(|root| root != terms.root)
            && !steps.clone().any(checks_out)
        {
            remember(&mut self.0.entry(root).or_default().programs, call);
        }
    }

    /// The first worktree in which a call named a file and wrote to it.
    pub fn first_written_in(&self) -> Option<&PathBuf> {
        self.0.keys().find(|root| self.is_written_in(root))
    }

    pub fn is_written_in(&self, root: &Path) -> bool {
        self.0
            .get(root)
            .is_some_and(|activity| !activity.paths.is_empty())
    }

    /// Whether a call wrote or deleted a file of `tree`. A new folder or an ignored file,
    /// such as `.env`, only prepares a checkout.
    pub fn has_an_edit_in(&self, tree: &Tree) -> bool {
        let mut paths = self
            .0
            .get(&tree.root)
            .into_iter()
            .flat_map(|own| &own.paths);
        paths.any(|path| tree.get(path).is_some() || !tree.root.join(path).exists())
    }

    /// Whether a file of `tree` changed while a program ran there.
    pub fn has_a_programs_work_in(&self, tree: &Tree) -> bool {
        let mut calls = self
            .0
            .get(&tree.root)
            .into_iter()
            .flat_map(|own| &own.programs);
        calls.any(|call| {
            let mut times = tree.files.iter().map(|file| file.stamp.changed());
            times.any(|changed| call.start.0 < changed && changed <= call.ended_at)
        })
    }
}

/// Whether it puts another commit's files in place, which is no work on them.
fn checks_out(step: &Step) -> bool {
    const VERBS: &str = "bisect checkout pull reset restore stash submodule switch worktree";
    let stage = &step.stages[0];
    program_name(stage.program()) == "git"
        && stage.arguments().take(3).any(|word| among(VERBS, word))
}
