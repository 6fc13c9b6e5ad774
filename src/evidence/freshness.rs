//! Whether a pass still speaks for the files as they stand.
//!
//! The transcript sees a write that leaves no trace in the tree, such as one to an
//! ignored file. The tree sees a write that the transcript lacks. Both are asked.

use super::call::{Span, Tick};
use super::facts::Facts;
use super::packet::PacketRun;
use super::write::Write;
use super::{Rule, Terms};
use crate::project::Repository;
use crate::shell::program_name;
use crate::text::one_line;
use crate::tree::{File, Tree};

pub struct Freshness<'a> {
    pub terms: &'a Terms<'a>,
    pub facts: &'a Facts,
    /// `None` when a saved transcript is judged alone.
    pub tree: Option<&'a Tree>,
}

/// A program that a claim cites. Like checks, those do not make each other stale.
pub struct Excuse {
    pub program: u64,
    /// For a cited test, the end of the run that showed it passing. A later run that does not is a write.
    pub until: Option<Tick>,
}

impl Freshness<'_> {
    /// Why the packet is stale, if it is.
    pub fn of_packet(&self, packet: &PacketRun) -> Option<String> {
        if self.terms.applies(Rule::EditDuringRun) {
            if packet.disturbed {
                return Some("the project was edited while it ran".to_owned());
            }
            if let Some(why) = self
                .touched_from_behind(packet.span)
                .filter(|_| !packet.seal.steady)
            {
                return Some(why);
            }
        }
        let Some(tree) = self.tree else {
            return self.later_write(packet.span, &[]);
        };
        if packet.seal.tree.matches(tree) || !self.terms.applies(Rule::Fingerprint) {
            return None;
        }
        let newest = tree.files.iter().max_by_key(|file| file.stamp.changed());
        Some(
            match newest.filter(|file| file.stamp.changed() > packet.span.start.0) {
                Some(file) => changed(file),
                None => {
                    "a file has since been deleted or moved, or it ran in another folder".to_owned()
                }
            },
        )
    }

    /// Why a direct run is stale, if it is. `excused` are the programs cited along with it.
    pub fn of_run(&self, run: Span, excused: &[Excuse]) -> Option<String> {
        let in_transcript = self.later_write(run, excused);
        let in_tree = || {
            self.later_change(run)
                .or_else(|| self.rewritten_by_a_hook(run))
                .or_else(|| self.touched_from_behind(run))
        };
        (in_transcript.filter(|_| self.terms.applies(Rule::LaterWrite)))
            .or_else(|| in_tree().filter(|_| self.terms.applies(Rule::TreeUnchanged)))
    }

    fn later_write(&self, run: Span, excused: &[Excuse]) -> Option<String> {
        let is_excused = |write: &Write| {
            let mut excuses = excused
                .iter()
                .filter(|excuse| write.program() == Some(excuse.program));
            excuses.any(|excuse| excuse.until.is_none_or(|until| write.span.end <= until))
        };
        let mut writes = self.facts.writes.iter();
        let write = writes.rfind(|w| w.span.reaches_past_start_of(run) && !is_excused(w))?;
        Some(format!("{} came after it", write.what))
    }

    fn later_change(&self, run: Span) -> Option<String> {
        let tree = self.tree?;
        let is_unexplained = |file: &File, calls: &[Span]| {
            let at = file.stamp.changed();
            at > run.ended_at && !calls.iter().any(|call| call.covers(at))
        };
        let checks = &self.facts.check_calls;
        if let Some(file) = tree.files.iter().find(|file| is_unexplained(file, checks)) {
            return Some(changed(file));
        }
        // A folder also changes when a harmless call makes an ignored file or saves the brief.
        let harmless = [&checks[..], &self.facts.quiet_calls].concat();
        let folder = tree
            .folders
            .iter()
            .find(|folder| is_unexplained(folder, &harmless))?;
        Some(format!(
            "a file has since come or gone in ./{}",
            one_line(&folder.path, 80)
        ))
    }

    /// A file that another check wrote after this run. That leaves it fresh, but deserves a look.
    pub fn written_by_a_later_check(&self, run: Span) -> Option<&File> {
        self.tree?
            .files
            .iter()
            .find(|file| file.stamp.changed() > run.ended_at)
    }

    /// In `npm test && git commit`, a hook's work falls within the check's own call.
    fn rewritten_by_a_hook(&self, run: Span) -> Option<String> {
        let commits = self.facts.commits.iter();
        let later: Vec<_> = commits.filter(|c| c.reaches_past_start_of(run)).collect();
        let tree = self.tree.filter(|_| !later.is_empty())?;
        Repository::around(&tree.root).filter(Repository::has_commit_hook)?;
        let is_during = |file: &&File| later.iter().any(|c| c.covers(file.stamp.changed()));
        // A folder's stamp is the only trace of a deleted file. In the check's own call it is
        // too often the check's doing.
        let is_own_call = later.iter().all(|commit| commit.start == run.start);
        let folders = tree.folders.iter().filter(|_| !is_own_call);
        let path = one_line(&tree.files.iter().chain(folders).find(is_during)?.path, 80);
        Some(format!("a git hook may have changed ./{path} since"))
    }

    /// A check may write files itself. But one that changed during the run and is named by a
    /// command left running may be that command's work.
    fn touched_from_behind(&self, run: Span) -> Option<String> {
        if self.facts.detached.is_empty() {
            return None;
        }
        let is_named = |file: &&File| {
            self.facts
                .detached
                .iter()
                .filter(|named| named.until.is_none_or(|until| run.start.1 <= until))
                .any(|named| named.name == program_name(&file.path))
        };
        let written_by_this_call = self
            .facts
            .writes
            .iter()
            .any(|write| write.span.start == run.start);
        let is_during = |file: &&File| {
            file.stamp.changed() > run.start.0 && file.stamp.changed() <= run.ended_at
        };
        let file = self.tree?.files.iter().filter(is_during).find(is_named)?;
        let path = one_line(&file.path, 80);
        (!written_by_this_call)
            .then(|| format!("a background command may have changed {path} while it ran"))
    }
}

fn changed(file: &File) -> String {
    format!("{} has changed since", one_line(&file.path, 80))
}
