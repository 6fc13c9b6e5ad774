//! Holds a goal's evidence against the project as it stands, within the hook's time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::config::Config;
use crate::evidence::{Assessment, Now, Rule, Status, Workspace, assess};
use crate::goal::{Goal, Start, Store};
use crate::judge::{Hearing, Opinions};
use crate::project::BriefFile;
use crate::seal::{Sentinel, digest};
use crate::text::LIMIT;

/// A large tree can take any length of time, so it is looked at on a thread that can be
/// left behind. For a small one the thread would cost more than the looking.
pub fn inspect_in_time(
    store: &Store,
    goal: &Goal,
    config: Config,
    switched_off: Option<Rule>,
    deadline: Instant,
) -> Result<(Assessment, Opinions)> {
    const SMALL_TREE: usize = 1000;
    const GRACE: Duration = Duration::from_secs(1);
    let guarded = move |store: &Store, goal: &Goal| {
        let looking = AssertUnwindSafe(|| inspect(store, goal, &config, switched_off, deadline));
        catch_unwind(looking).unwrap_or_else(|_| {
            bail!("the hook failed while looking at the project; please report this")
        })
    };
    if goal.files_at_start <= SMALL_TREE {
        return guarded(store, goal);
    }
    let (store, goal, (sender, receiver)) = (store.clone(), goal.clone(), channel());
    std::thread::Builder::new().spawn(move || _ = sender.send(guarded(&store, &goal)))?;
    let inspected =
        receiver.recv_timeout((deadline + GRACE).saturating_duration_since(Instant::now()));
    inspected.context("the hook ran out of time while looking at the project")?
}

fn inspect(
    store: &Store,
    goal: &Goal,
    config: &Config,
    switched_off: Option<Rule>,
    deadline: Instant,
) -> Result<(Assessment, Opinions)> {
    let workspace = Start::workspace(store, goal)?;
    let terms = goal.terms().without(switched_off);
    let now = Now {
        workspace: Some(&workspace),
        accepted: &goal.accepted,
        saw_subagents: true,
    };
    let mut assessment = assess(&terms, &goal.reading.ledger, &now)?;
    if has_other_criteria_now(goal) {
        assessment.notes.push(
            "the brief's criteria were edited after the goal began; the sealed ones were judged"
                .to_owned(),
        );
    }
    let mut opinions = goal.opinions.clone();
    if config.judge.enabled && assessment.count(Status::Attested) > 0 {
        let tree = workspace.scan(assessment.worktree.as_deref().unwrap_or(&goal.root))?;
        let hearing = Hearing {
            settings: &config.judge,
            criteria: &goal.criteria,
            tree: &tree,
            deadline,
        };
        hearing.review(&mut assessment, &mut opinions);
    }
    Ok((assessment, opinions))
}

fn has_other_criteria_now(goal: &Goal) -> bool {
    let Some(path) = goal.brief.as_deref().filter(|path| path.is_file()) else {
        return false;
    };
    // A brief saved in another encoding misses this short cut, and is parsed.
    let is_same_text = path.metadata().is_ok_and(|file| file.len() <= LIMIT)
        && std::fs::read_to_string(path).is_ok_and(|text| digest(&text) == goal.brief_text);
    let has_same_criteria =
        |file: BriefFile| Sentinel::of(&file.brief.criteria) == Sentinel::of(&goal.criteria);
    !is_same_text && !BriefFile::open(path, &goal.root).is_ok_and(has_same_criteria)
}
