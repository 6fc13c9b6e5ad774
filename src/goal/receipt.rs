//! The record of a goal: each criterion, its evidence, and how it ended.
//! It may be committed or posted, so secrets in it are masked.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Ending, Goal, State, Verdict, Work, words};
use crate::brief::{Check, DoubtKind};
use crate::compare::Doubt;
use crate::evidence::claim::Evidence;
use crate::evidence::{Standing, Status};
use crate::host::Host;
use crate::os::path::{private_folders, with_slashes};
use crate::text::secrets::{MachinePaths, mask};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    pub version: u32,
    pub state: State,
    pub verdict: Verdict,
    pub met: bool,
    pub failed: bool,
    pub ending: Option<Ending>,
    /// It is no longer the session's goal.
    #[serde(default)]
    pub cleared: bool,
    /// One sentence on how it stands or ended.
    pub summary: String,
    pub chip: String,
    pub objective: String,
    pub session: String,
    pub host: Option<Host>,
    pub root: PathBuf,
    pub worktree: Option<PathBuf>,
    pub brief: Option<PathBuf>,
    pub started: String,
    /// When the last stop was judged.
    pub judged: Option<String>,
    pub seconds: u64,
    pub turns_used: u32,
    pub turn_budget: u32,
    /// Counted only under a cap.
    pub tokens_used: Option<u64>,
    pub token_budget: Option<u64>,
    pub criteria: Vec<Entry>,
    #[serde(default)]
    pub doubts: Vec<Doubt>,
    /// Whether it was the user's `--accept` that completed it.
    #[serde(default)]
    pub signed_off: bool,
    #[serde(default)]
    pub work: Work,
    /// What the agent said at its last stop.
    pub last_words: Option<String>,
    /// Whether the project's files have changed since it was judged. Only `report` looks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub changed_since: bool,
    /// The changes to protected files.
    pub losses: Vec<String>,
    /// What the user has let change.
    pub allowed: Vec<String>,
    /// What the brief itself lets change.
    #[serde(default)]
    pub may_change: Vec<String>,
    /// What kept the evidence from being read at the last stop.
    pub obstacle: Option<String>,
    pub notes: Vec<String>,
    pub next: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    pub standing: Standing,
    pub text: String,
    /// What each of its checks demands. Empty for a manual criterion.
    #[serde(default)]
    pub checks: Vec<String>,
    /// Its status at the end of each turn.
    pub turns: Vec<Status>,
}

impl Receipt {
    pub const VERSION: u32 = 2;

    pub fn of(goal: &Goal) -> Self {
        let (course, assessment) = (&goal.course, &goal.assessment);
        let verdict = course.state.verdict();
        let entries = goal.criteria.iter().zip(&assessment.criteria).enumerate();
        let entries = entries.map(|(at, (criterion, standing))| Entry {
            standing: standing.clone(),
            text: criterion.text.clone(),
            checks: criterion.checks.iter().map(Check::explicit_form).collect(),
            turns: goal
                .history
                .iter()
                .filter_map(|turn| turn.get(at).copied())
                .collect(),
        });
        Self {
            version: Self::VERSION,
            state: course.state,
            verdict,
            met: verdict == Verdict::Met,
            failed: verdict == Verdict::Failed,
            ending: course.ending.clone(),
            cleared: false,
            summary: words::summary(goal),
            chip: course.chip(),
            objective: goal.objective.clone(),
            session: goal.session.clone(),
            host: goal.host,
            root: goal.root.clone(),
            worktree: assessment.worktree.clone(),
            brief: goal.archived.clone().or(goal.brief.clone()),
            started: goal.started.to_string(),
            judged: goal.judged.map(|moment| moment.to_string()),
            seconds: goal.judged.map_or(0, |at| at.since(goal.started).as_secs()),
            turns_used: course.turns_used,
            turn_budget: course.budget.turns,
            tokens_used: course.budget.tokens.map(|_| course.tokens_used),
            token_budget: course.budget.tokens,
            criteria: entries.collect(),
            doubts: assessment.doubts.clone(),
            signed_off: goal.is_signed_off,
            work: goal.work.clone(),
            last_words: goal.last_words.clone(),
            changed_since: false,
            losses: assessment.losses.clone(),
            allowed: goal.allowed.clone(),
            may_change: goal.settings.may_change.clone(),
            obstacle: assessment.obstacle.clone(),
            notes: assessment.notes.clone(),
            next: words::next_step(goal),
        }
        .masked()
    }

    /// The same, after a look at the project's files.
    pub(super) fn as_of_now(goal: &Goal) -> Self {
        let was_judged = goal.judged.is_some() && goal.files.is_some();
        Self {
            changed_since: was_judged && matches!(goal.files_are_unchanged(), Ok(false)),
            ..Self::of(goal)
        }
    }

    pub fn masked(self) -> Self {
        self.rewritten(mask)
    }

    /// As it may leave this machine: its paths start at the project, or at `~`.
    pub fn portable(mut self) -> Self {
        let paths = MachinePaths::new(private_folders(self.worktree.iter().chain([&self.root])));
        let name = |path: &Path| PathBuf::from(path.file_name().unwrap_or_default());
        let within = |path: PathBuf| match path.strip_prefix(&self.root) {
            Ok(inside) => with_slashes(inside).into(),
            Err(_) if path.has_root() => name(&path),
            Err(_) => path,
        };
        self.brief = self.brief.map(within);
        self.worktree = self.worktree.as_deref().map(name);
        self.root = ".".into();
        self.rewritten(|text| paths.hide(text))
    }

    /// As it may be committed. No mask finds every secret that a command can print.
    pub fn without_output(mut self) -> Self {
        // An agent often quotes the output.
        self.last_words = None;
        for Entry { standing, .. } in &mut self.criteria {
            standing.output.clear();
            standing
                .evidence
                .iter_mut()
                .for_each(|cited| cited.output.clear());
        }
        // The name of a test can hold its parameters, and a diff a file that git does not track.
        for doubt in &mut self.doubts {
            if doubt.kind == DoubtKind::OriginalsFail {
                doubt.detail = doubt.kind.meaning().to_lowercase();
            }
            (doubt.tests, doubt.diff) = Default::default();
        }
        self
    }

    /// Applies `rewrite` to all the text that came from a user, an agent or a command.
    fn rewritten(mut self, rewrite: impl Fn(&str) -> String) -> Self {
        let mut texts = vec![&mut self.summary, &mut self.objective];
        texts.extend(self.next.iter_mut().chain(&mut self.obstacle));
        texts.extend(self.losses.iter_mut().chain(&mut self.notes));
        texts.extend(self.allowed.iter_mut().chain(&mut self.may_change));
        if let Some(Ending::GaveUp(reason)) = &mut self.ending {
            texts.push(reason);
        }
        texts.extend(
            self.work
                .red_to_green
                .iter_mut()
                .chain(&mut self.last_words),
        );
        for doubt in &mut self.doubts {
            texts.extend([&mut doubt.detail, &mut doubt.diff]);
            texts.extend(doubt.explanation.iter_mut().chain(&mut doubt.tests));
        }
        for entry in &mut self.criteria {
            let standing = &mut entry.standing;
            texts.extend([&mut entry.text, &mut standing.reason, &mut standing.output]);
            texts.extend(&mut entry.checks);
            for cited in &mut standing.evidence {
                let (Evidence::File(value) | Evidence::Command(value) | Evidence::Test(value)) =
                    &mut cited.evidence;
                texts.extend([value, &mut cited.output]);
            }
        }
        for text in texts {
            *text = rewrite(text);
        }
        self
    }

    /// Whether all its parts tell of the same verdict, as they do unless it has been edited.
    pub fn is_consistent(&self) -> bool {
        let is_met = self.verdict == Verdict::Met;
        let all_holds = !self.criteria.is_empty()
            && self
                .criteria
                .iter()
                .all(|entry| entry.standing.status.holds())
            && self.losses.is_empty()
            && self.obstacle.is_none();
        self.verdict == self.state.verdict()
            && self.met == is_met
            && self.failed == (self.verdict == Verdict::Failed)
            && is_met == (self.ending == Some(Ending::Met))
            && (!is_met || (all_holds && self.doubts.iter().all(|doubt| doubt.accepted)))
    }
}
