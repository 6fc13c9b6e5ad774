//! The record of a goal: each criterion, its evidence, and how it ended.
//! It may be committed or posted, so secrets in it are masked.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Ending, Goal, State, Verdict, words};
use crate::evidence::{Standing, Status};
use crate::host::Host;
use crate::secrets::mask;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    pub version: u32,
    pub state: State,
    pub verdict: Verdict,
    pub met: bool,
    pub failed: bool,
    pub ending: Option<Ending>,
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
    pub losses: Vec<String>,
    /// What the user has let change.
    pub allowed: Vec<String>,
    pub notes: Vec<String>,
    pub next: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    pub standing: Standing,
    pub text: String,
    /// Its status at the end of each turn.
    pub turns: Vec<Status>,
}

impl Receipt {
    pub const VERSION: u32 = 1;

    pub fn of(goal: &Goal) -> Self {
        let (course, assessment) = (&goal.course, &goal.assessment);
        let verdict = course.state.verdict();
        let entries = goal.criteria.iter().zip(&assessment.criteria).enumerate();
        let entries = entries.map(|(at, (criterion, standing))| Entry {
            standing: standing.clone(),
            text: mask(&criterion.text),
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
            summary: words::summary(goal),
            chip: course.chip(),
            objective: mask(&goal.objective),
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
            losses: assessment.losses.iter().map(|loss| mask(loss)).collect(),
            allowed: goal.allowed.clone(),
            notes: assessment
                .obstacle
                .iter()
                .chain(&assessment.notes)
                .map(|note| mask(note))
                .collect(),
            next: words::next_step(goal),
        }
    }
}
