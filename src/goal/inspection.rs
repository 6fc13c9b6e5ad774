//! Holds a goal's evidence against the project as it stands. It changes nothing.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::restart::Leavings;
use super::{Goal, Store};
use crate::brief::DoubtKind;
use crate::compare::{Doubt, TestCounts};
use crate::evidence::{Assessment, FILE_CLOCK_LAG, Project, Status, assess};
use crate::originals::{ChangedFile, Changes, Edit, Originals, Sides, Snapshot};
use crate::os::stamp::Stamp;
use crate::project::Repository;
use crate::project::tree::{Fingerprint, Globs, Scope, Tree, is_within, relative};
use crate::text::{one_line, shorten_list};
use crate::verify::Details;

/// What the agent has done to the project, as of its last stop.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub commit_at_start: Option<String>,
    pub commit: Option<String>,
    pub files: Vec<ChangedFile>,
    pub tests: Option<TestCounts>,
    /// The commands of the checks that fail on the original code, and pass now.
    pub red_to_green: Vec<String>,
}

pub struct Inspection {
    pub assessment: Assessment,
    pub work: Work,
    pub files: Fingerprint,
    /// `None` if there is no need, since the goal is met, or if it cannot be told.
    pub left: Option<Leavings>,
    pub has_other_terms: bool,
}

impl Goal {
    /// `judge` may take attestations away before the doubts are drawn up.
    pub fn inspect(
        &self,
        store: &Store,
        judge: impl FnOnce(&mut Assessment, &Tree, &Path),
    ) -> Result<Inspection> {
        let (terms, ledger) = (self.terms(), &self.reading.ledger);
        let (root, scope, mut tree) = self.place_of_the_work(ledger.latest_root(&terms))?;
        let files = Fingerprint::of(&tree);
        let details = ledger.packet().and_then(|(seal, _)| seal.details.as_ref());
        let details = details.and_then(|(hash, logs)| Details::load(Path::new(logs), *hash));
        if let Some(Details { hidden, .. }) = &details {
            tree.files
                .retain(|file| !hidden.iter().any(|hidden| is_within(&file.path, hidden)));
            tree.hidden.extend(hidden.iter().cloned());
        }
        let originals = LazyCell::new(|| Originals::load(&store.originals(self.id())));
        let changes = LazyCell::new(|| {
            Changes::between(
                originals.as_ref().map_err(|error| anyhow!("{error:#}"))?,
                &scope,
                &tree,
            )
        });
        let is_written = |file: &Path| {
            let path = relative(&tree.top, file).filter(|path| tree.get(path).is_some());
            match path.and_then(|path| Some(changes.as_ref().ok()?.get(&path).is_some())) {
                Some(has_changed) => has_changed,
                None => file.metadata().is_ok_and(|found| {
                    Stamp::of(&found).changed() >= self.started.plus_millis(-FILE_CLOCK_LAG)
                }),
            }
        };
        let project = Project {
            tree: &tree,
            standard: self.standard(),
            details: details.as_ref(),
            is_written: &is_written,
            accepted: &self.accepted,
        };
        let mut assessment = assess(&terms, ledger, &root, Some(&project));
        judge(&mut assessment, &tree, &root);
        if !self.settings.protect.is_empty() {
            self.add_losses(&mut assessment, &changes)?;
        }
        let brief = self.brief_in(&root);
        self.add_doubts(
            &mut assessment,
            brief.as_ref().and_then(|now| now.open_tasks.clone()),
        );

        let findings = details
            .as_ref()
            .map(|details| &details.findings)
            .filter(|_| assessment.is_from_the_packet);
        let summary = || {
            Some(changes.as_ref().ok()?)
                .map(|changes| changes.summary(&Sides::new(changes, &terms.checks)))
        };
        let red = findings.iter().flat_map(|findings| &findings.red);
        let work = Work {
            commit_at_start: self.work.commit_at_start.clone(),
            commit: Repository::around(&root).and_then(|git| git.head()),
            files: findings
                .map(|findings| findings.changed.clone())
                .or_else(summary)
                .unwrap_or_default(),
            tests: findings.and_then(|findings| findings.tests),
            red_to_green: red
                .filter_map(|number| {
                    Some(terms.checks.get(number.checked_sub(1)?)?.command.clone())
                })
                .collect(),
        };
        let has_other_terms = brief.is_some_and(|now| now.has_other_terms);
        assessment.notes.extend(self.notes(&work, has_other_terms));
        let may_fail = !assessment.is_met() || self.course.has_holdout;
        let left = (may_fail && root == self.root)
            .then(|| changes.as_ref().ok())
            .flatten();
        Ok(Inspection {
            left: left.map(|changes| {
                changes
                    .list
                    .iter()
                    .map(|change| (change.path.clone(), change.after))
                    .collect()
            }),
            assessment,
            work,
            files,
            has_other_terms,
        })
    }

    /// A linked worktree counts only if work was done there, or a clean checkout could stand in for a broken project.
    fn place_of_the_work(&self, latest: PathBuf) -> Result<(PathBuf, Scope, Tree)> {
        if latest != self.root && latest.is_dir() {
            let scope = self.scope(&latest)?;
            let tree = scope.scan()?;
            if tree.repositories.iter().any(Repository::has_own_commits)
                || !Snapshot::take(&scope, &tree)?.0.is_committed()
            {
                return Ok((latest, scope, tree));
            }
        }
        let scope = self.scope(&self.root)?;
        let tree = scope.scan()?;
        Ok((self.root.clone(), scope, tree))
    }

    fn add_losses(&self, assessment: &mut Assessment, changes: &Result<Changes>) -> Result<()> {
        let changes = match changes {
            Ok(changes) => changes,
            Err(error) => {
                if assessment
                    .doubts
                    .iter()
                    .all(|doubt| doubt.kind != DoubtKind::NotCompared)
                {
                    assessment.doubts.push(Doubt::not_compared(error));
                }
                assessment.notes.push(
                    "the protected files could not be compared with their originals".to_owned(),
                );
                return Ok(());
            }
        };
        let protect = Globs::new(&self.settings.protect)?;
        let may_change = Globs::new(&[&self.settings.may_change[..], &self.allowed].concat())?;
        let scope = changes.scope;
        for change in &changes.list {
            if scope.matches(&protect, &change.path) && !scope.matches(&may_change, &change.path) {
                let how = change.edit();
                assessment.losses.push(format!(
                    "{} is protected, and was {how}",
                    scope.seen_from_root(&change.path)
                ));
            }
        }
        if let Some(loss) = assessment.losses.first() {
            let unearned = assessment
                .criteria
                .iter_mut()
                .filter(|standing| standing.status == Status::Proven);
            unearned.for_each(|standing| {
                (standing.status, standing.reason) = (Status::Weakened, loss.clone())
            });
        }
        Ok(())
    }

    /// Adds those that no packet can show, and the answers to all.
    fn add_doubts(&self, assessment: &mut Assessment, open_tasks: Option<Doubt>) {
        let checks_hold = (self.criteria.iter().zip(&assessment.criteria))
            .all(|(criterion, standing)| criterion.is_manual() || standing.status.holds());
        assessment.doubts.extend(open_tasks.filter(|_| checks_hold));
        assessment.doubts.extend(self.attested_doubt(assessment));
        // Without a packet nothing can be met, whatever the brief waives.
        let may_waive = assessment.is_from_the_packet || !self.has_checks();
        for doubt in &mut assessment.doubts {
            doubt.accepted = may_waive && self.settings.accept.contains(&doubt.kind);
            doubt.explanation = self.reading.ledger.explanation(doubt.kind).cloned();
        }
    }

    /// An objective with no check is met on the agent's word, since the user asked for nothing more.
    pub(super) fn attested_doubt(&self, assessment: &Assessment) -> Option<Doubt> {
        let attested = assessment
            .criteria
            .iter()
            .filter(|standing| standing.status == Status::Attested);
        let numbers: Vec<_> = attested.map(|standing| standing.number).collect();
        let detail = match numbers.as_slice() {
            _ if self.brief.is_none() && !self.has_checks() => return None,
            [] => return None,
            [one] => format!("criterion {one} rests on the agent's claim"),
            many => format!(
                "criteria {} rest on the agent's claim",
                shorten_list(many, 20)
            ),
        };
        Some(Doubt::new(DoubtKind::Attested, detail))
    }

    fn notes(&self, work: &Work, has_other_terms: bool) -> Vec<String> {
        let edited = work
            .files
            .iter()
            .filter(|file| file.check_side && file.edit != Edit::Added);
        let edited: Vec<_> = edited.map(|file| &file.path).collect();
        let unchecked = (!self.has_checks() && !edited.is_empty()).then(|| {
            format!(
                "no check was compared, and the agent edited {}",
                one_line(&shorten_list(&edited, 4), 200)
            )
        });
        let other_terms = "the brief's criteria or settings were edited after the goal began; the sealed ones were judged";
        unchecked
            .into_iter()
            .chain(has_other_terms.then(|| other_terms.to_owned()))
            .collect()
    }
}
