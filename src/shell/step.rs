//! One pipeline of a command line, with what is known of how it ran.

use std::path::PathBuf;

use super::{Link, Redirect, Script, Word};

/// One pipeline. Subshells and `bash -c` are flattened into the steps that they hold.
#[derive(Clone, Debug)]
pub struct Step {
    /// Never empty.
    pub stages: Vec<Stage>,
    pub negated: bool,
    /// `None` once a `cd` could not be followed.
    pub dir: Option<PathBuf>,
    /// It ran whatever came before, given that `dir` exists.
    pub always_runs: bool,
    /// If the line exited 0, this ran and its status was 0.
    pub implied_by_success: bool,
    /// This ran, given that `dir` exists, and the line's exit status is its own.
    pub decides: bool,
    /// If the line failed, this may be why.
    pub may_decide: bool,
    /// Whether a status of 0 covers every stage.
    pub pipefail: bool,
    pub background: bool,
    /// Something earlier may have changed what its words mean, or ended the shell.
    pub tampered: bool,
}

impl Step {
    /// What `x=$(…)` runs. Its exit status is the assignment's.
    pub fn captured(&self) -> impl Iterator<Item = &Script> {
        let stage = &self.stages[0];
        let assignments = stage.variables.iter().filter(|_| stage.words.is_empty());
        assignments.flat_map(Word::scripts)
    }

    /// The step less `own`, a command that it starts with. What is left are the redirects,
    /// variables and stages that were added to that.
    pub fn beyond(&self, own: &[Stage]) -> Self {
        let mut rest = self.clone();
        for (stage, own) in rest.stages.iter_mut().zip(own) {
            (stage.words, stage.program_at) = (Vec::new(), 0);
            stage.variables.retain(|word| !own.variables.contains(word));
            stage
                .redirects
                .retain(|added| !own.redirects.contains(added));
        }
        rest
    }

    /// Whether its exit status depends on `pipefail`.
    pub fn has_pipe(&self) -> bool {
        let mut captured = self.captured().flat_map(|script| &script.commands);
        self.stages.len() > 1 || captured.any(|command| command.link == Link::Pipe)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub words: Vec<Word>,
    /// Where the program starts in `words`, after launchers such as `timeout 60`.
    pub(super) program_at: usize,
    /// Each `NAME=value` that the line has set for it.
    pub variables: Vec<Word>,
    /// Those of them that surely reach it: in front of it, or exported whatever happened.
    pub exported: Vec<Word>,
    pub redirects: Vec<Redirect>,
}

impl Stage {
    /// The program and its arguments.
    pub fn bare(&self) -> &[Word] {
        &self.words[self.program_at..]
    }

    pub fn program(&self) -> &str {
        self.bare().first().map_or("", Word::text)
    }

    pub fn arguments(&self) -> impl Iterator<Item = &str> + Clone {
        self.bare().iter().skip(1).map(Word::text)
    }

    pub fn is_launched(&self) -> bool {
        self.program_at > 0
    }

    /// Its words, its variables and the targets of its redirects.
    pub fn all_words(&self) -> impl Iterator<Item = &Word> {
        self.words
            .iter()
            .chain(&self.variables)
            .chain(self.targets())
    }

    /// The files and texts of its redirects.
    pub fn targets(&self) -> impl Iterator<Item = &Word> {
        self.redirects.iter().filter_map(Redirect::target)
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Word> {
        self.redirects.iter().filter_map(|redirect| match redirect {
            Redirect::Output(target) => Some(target),
            _ => None,
        })
    }
}
