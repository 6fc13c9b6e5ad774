//! Starting again. A file that is still as an earlier attempt left it keeps that attempt's original.
//! Any other is taken as it now stands, so the user's own edits count.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use similar::{ChangeTag, TextDiff};

use super::attempts::{Attempt, Attempts};
use super::{Goal, Home, Store, Verdict};
use crate::brief::Check;
use crate::brief::seal::{distinct_checks, sealed_settings};
use crate::originals::{Change, Changes, Originals, Sides, Version};
use crate::os::stamp::Stamp;
use crate::project::tree::{Scope, Tree};
use crate::text::{count, one_line, shell_word, shorten_list};

/// How an attempt left each file that it changed. `None` is a file that it deleted.
pub type Leavings = BTreeMap<String, Option<Version>>;

impl Goal {
    /// Brings `left` and `was_edited` up to date for a goal that is given up between two stops.
    /// A change is the agent's if it came before the end of its last call.
    pub(super) fn note_the_unjudged(&mut self, store: &Store) {
        const PATIENCE: Duration = Duration::from_secs(10);
        if self.state().verdict() != Verdict::NotMet {
            return;
        }
        self.was_edited |= self.brief_now().is_some_and(|now| now.has_other_terms);
        if let Some((host, (transcript, _))) = self.host.zip(self.transcript.clone()) {
            let (terms, reading) = self.terms_and_reading();
            reading.catch_up(
                &terms,
                host.format(),
                &transcript,
                Instant::now() + PATIENCE,
            );
        }
        let until = self
            .reading
            .ledger
            .last_call
            .unwrap_or(self.started)
            .max(self.started);
        let unjudged = || {
            let (originals, scope) = (
                Originals::load(&store.originals(self.id()))?,
                self.scope(&self.root)?,
            );
            let tree = scope.scan()?;
            let is_the_agents = |change: &Change| {
                let place = tree.place(&change.path);
                let trace = place
                    .ancestors()
                    .find_map(|path| path.symlink_metadata().ok());
                trace.is_some_and(|found| Stamp::of(&found).changed() <= until)
            };
            let changes = Changes::between(&originals, &scope, &tree)?
                .list
                .into_iter();
            anyhow::Ok(Vec::from_iter(
                changes
                    .filter(is_the_agents)
                    .map(|change| (change.path, change.after)),
            ))
        };
        let unjudged = unjudged().unwrap_or_default();
        self.left.extend(unjudged);
    }

    /// Each criterion and sealed setting, as a line.
    fn terms_in_words(&self) -> String {
        let criteria = self.criteria.iter().map(|criterion| {
            let checks = criterion.checks.iter().map(Check::explicit_form);
            let unsaid = checks
                .filter(|check| !criterion.text.contains(check))
                .map(|check| format!(" [{check}]"));
            criterion.text.clone() + &unsaid.collect::<String>()
        });
        criteria
            .chain(sealed_settings(&self.settings))
            .map(|line| one_line(&line, 300) + "\n")
            .collect()
    }
}

fn goal_of(attempt: &Attempt) -> Option<Goal> {
    match attempt.current() {
        Some(mut goal) => {
            goal.note_the_unjudged(&attempt.store);
            Some(goal)
        }
        None => attempt.store.earlier(attempt.id),
    }
}

/// Takes files of `originals` back to how earlier attempts found them, and says so if it did.
pub(super) fn carry_over(
    home: &Home,
    goal: &Goal,
    (scope, tree): (&Scope, &Tree),
    originals: &mut Originals,
    is_confirmed: bool,
) -> Result<Option<String>> {
    let attempts = Attempts::of(home, &goal.root);
    let mut older = std::collections::BTreeSet::new();
    let mut carry = |attempt: &Attempt, earlier: &Goal, whole: bool| {
        let theirs = Originals::load(&attempt.store.originals(attempt.id)).ok()?;
        let changes = Changes::between(&theirs, scope, tree).ok()?;
        let sides = Sides::new(&changes, &distinct_checks(&earlier.criteria));
        for change in changes
            .list
            .iter()
            .filter(|change| earlier.left.get(&change.path) == Some(&change.after))
        {
            let check_side = || {
                let [before, after] = changes.texts(change).unwrap_or_default();
                sides
                    .of(&change.path)
                    .has_check_side_changes(&before, &after)
            };
            if whole || check_side() {
                originals.revert(&theirs, change);
                older.insert(scope.seen_from_root(&change.path).into_owned());
            }
        }
        Some(())
    };
    let own = attempts.at_the_brief_of(goal);
    if let Some((attempt, earlier)) = own
        .iter()
        .find_map(|attempt| Some((attempt, goal_of(attempt)?)))
    {
        if earlier.was_edited && !is_confirmed {
            ensure_same_terms(&earlier, goal)?;
        }
        carry(attempt, &earlier, true);
    }
    for attempt in attempts.recently_at_others(goal) {
        let is_here = |earlier: &Goal| {
            earlier
                .scope(&earlier.root)
                .is_ok_and(|theirs| theirs.top == scope.top)
        };
        let earlier = attempt
            .current()
            .or_else(|| attempt.store.earlier(attempt.id));
        if let Some(earlier) =
            earlier.filter(|one| one.state().verdict() == Verdict::Failed && is_here(one))
        {
            carry(&attempt, &earlier, false);
        }
    }
    let older: Vec<_> = older.into_iter().collect();
    Ok((!older.is_empty()).then(|| {
        format!(
            "Older originals are in use for {} that an unfinished goal had changed: {}.",
            count(older.len(), "file", "files"),
            one_line(&shorten_list(&older, 4), 300)
        )
    }))
}

fn ensure_same_terms(earlier: &Goal, goal: &Goal) -> Result<()> {
    const MOST_SHOWN: usize = 20;
    if earlier.sentinel() == goal.sentinel() {
        return Ok(());
    }
    let (before, after) = (earlier.terms_in_words(), goal.terms_in_words());
    let diff = TextDiff::from_lines(&before, &after);
    let changed = diff
        .iter_all_changes()
        .filter(|line| line.tag() != ChangeTag::Equal);
    let lines: String = changed
        .take(MOST_SHOWN)
        .map(|line| format!("{} {line}", line.tag()))
        .collect();
    let brief = goal
        .brief
        .as_deref()
        .unwrap_or(&goal.root)
        .to_string_lossy();
    bail!(
        "the brief's terms changed while the last attempt at it was active, perhaps by the agent:\n{lines}\
         If you want these, send `goalify goal {} --confirm`",
        shell_word(&brief)
    )
}
