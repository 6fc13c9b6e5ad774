//! The little of a transcript that can still matter to a verdict. Its size does not grow with the transcript's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::call::{ShellCall, Span, Tick};
use super::direct::{self, Outcome, Run};
use super::packet::{self, PacketRun, Rejection};
use super::role::Role;
use super::worktrees::Worktrees;
use super::write::{Write, WriteKind, key, words_of};
use super::{Rule, Terms};
use crate::brief::Check;
use crate::secrets::mask;
use crate::shell::{Effect, Stage, Step, program_name};
use crate::text::one_line;
use crate::transcript::Ending;
use crate::verify::SealLine;

/// How many writes and other calls are remembered, and so how far back a claim can cite one.
const REMEMBERED: usize = 24;
/// The step of a write that may have come after any other step of its line.
const AFTER_ALL: usize = usize::MAX;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    /// By the check's index.
    pub runs: BTreeMap<usize, Runs>,
    pub packet: Option<PacketRun>,
    pub rejected: Option<(Span, Rejection)>,
    /// When the latest rejected packet that showed a failure ended. No earlier pass counts,
    /// though it may be read later: a subagent's calls are read after the agent's.
    undone_until: Option<Tick>,
    /// The latest packets that held a failure.
    pub failed_packets: Vec<SealLine>,
    /// The latest ones, oldest first.
    pub writes: Vec<Write>,
    /// Edits that have dropped out of `writes`, for a subagent's packet that is yet to be read.
    older_edits: Vec<Span>,
    /// The latest calls that were no write: those that ran a check, and the others.
    pub check_calls: Vec<Span>,
    pub quiet_calls: Vec<Span>,
    /// The latest steps that made a commit or pushed one, and so may have run a hook.
    pub commits: Vec<Span>,
    /// The file names in commands that were left running.
    pub detached: Vec<Detached>,
    pub worktrees: Worktrees,
    /// Whether its shell has failed to find `goalify`, as a login shell that resets PATH may.
    pub lacks_goalify: bool,
    /// The files that it has written, for a verdict with no tree to look at. Never stored.
    #[serde(skip)]
    written: BTreeSet<PathBuf>,
}

/// A file that a command left running may write.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Detached {
    pub name: String,
    /// Set once the agent is sent back to run its checks again: runs that start after this
    /// many events are not doubted. A check that writes the file itself could else never pass.
    pub until: Option<u64>,
}

/// The runs of one check that can matter.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Runs {
    pub result: Option<Run>,
    pub masked: Option<Run>,
    pub last_failure: Option<Span>,
}

impl Runs {
    pub fn add(&mut self, terms: &Terms, run: Run) {
        let has_passed = self
            .result
            .as_ref()
            .is_some_and(|r| r.outcome == Outcome::Passed);
        let slot = match run.outcome {
            Outcome::Masked(_) => &mut self.masked,
            Outcome::Passed => &mut self.result,
            _ if has_passed && !terms.applies(Rule::LatestWins) => return,
            Outcome::InFailedLine => &mut self.result,
            Outcome::Failed(_) => {
                self.last_failure = Some(run.span);
                &mut self.result
            }
        };
        if slot
            .as_ref()
            .is_none_or(|old| old.span.order() <= run.span.order())
        {
            *slot = Some(run);
        }
    }
}

/// Adds to a list that keeps only its latest items.
pub fn remember<T>(list: &mut Vec<T>, item: T) {
    if list.len() == REMEMBERED {
        list.remove(0);
    }
    list.push(item);
}

impl Facts {
    pub fn add_shell_call(&mut self, terms: &Terms, call: &ShellCall, steps: &[Step]) {
        let is_running = matches!(call.ending, Ending::Background(_));
        self.lacks_goalify |= call.ending == Ending::Exited(127)
            && steps
                .iter()
                .any(|step| step.stages[0].program() == "goalify");
        // A line that was not understood counts as one step.
        let mut roles = vec![Role::Work; steps.len().max(1)];
        for (index, check) in terms.checks.iter().enumerate() {
            let Some(found) = direct::find(terms, check, call, steps) else {
                continue;
            };
            for (at, role) in found.steps {
                roles[at] = role.min(roles[at].clone());
            }
            if !is_running {
                self.add_run(terms, index, found.run);
            }
        }
        let packet = packet::find(terms, call, steps).filter(|_| !is_running);
        for (role, step) in roles.iter_mut().zip(steps) {
            if packet::runs_the_sealed_checks(terms, step, packet.as_ref()) {
                *role = Role::of_a_check_with(&step.beyond(&[Stage::default()]));
            }
        }
        match packet {
            Some(Ok(packet)) => self.add_packet(terms, packet),
            Some(Err(rejection)) => self.add_rejection(terms, call, steps, rejection),
            None => {}
        }
        let work = steps
            .iter()
            .zip(&roles)
            .filter(|(_, role)| **role == Role::Work);
        self.worktrees
            .add_programs(terms, call.span, work.map(|(step, _)| step));
        let has_a_check = roles.iter().any(|role| *role != Role::Work);
        let mut is_quiet = true;
        for (at, role) in roles.into_iter().enumerate() {
            is_quiet &= !self.add_step(terms, call, at, steps.get(at), role);
        }
        match (is_quiet, has_a_check) {
            (true, true) => remember(&mut self.check_calls, call.span),
            (true, false) => self.add_quiet_call(call.span),
            (false, _) => {}
        }
        if let Some(at) = steps.iter().rposition(may_run_a_git_hook) {
            remember(&mut self.commits, call.span.at_step(at));
        }
        let is_detached = match steps {
            [] => call
                .command
                .replace("&&", "")
                .replace(">&", "")
                .contains('&'),
            steps => steps.iter().any(|step| step.background),
        };
        if !is_quiet && (is_running || is_detached) {
            self.add_detached(&call.command);
        }
    }

    /// Says whether the step could have written. `None` is a whole line that was not understood.
    fn add_step(
        &mut self,
        terms: &Terms,
        call: &ShellCall,
        at: usize,
        step: Option<&Step>,
        role: Role,
    ) -> bool {
        let is_work = role == Role::Work;
        let (at, effect) = match role {
            Role::Check => return false,
            Role::Saved(effect) => (at, effect),
            Role::Feeding(effect) => (AFTER_ALL, effect),
            Role::Work => (at, step.map_or(Effect::Unknown, Step::effect)),
        };
        let kind = match (effect, step) {
            (Effect::Writes(paths), _) => {
                if paths.iter().all(|path| terms.tree_holding(path).is_none()) {
                    return false;
                }
                if is_work {
                    self.worktrees.add_paths(terms, &paths);
                }
                self.written.extend(paths);
                WriteKind::Certain
            }
            (Effect::Unknown, Some(step)) if is_work => WriteKind::Program(key(step)),
            (Effect::Unknown, _) => WriteKind::Unread,
        };
        let is_unordered = step.is_none_or(|step| step.background);
        let at = if is_unordered { AFTER_ALL } else { at };
        let words = step.map(|step| {
            let stages = step.stages.iter().map(|stage| words_of(stage).join(" "));
            stages.collect::<Vec<_>>().join(" | ")
        });
        let command = one_line(words.as_deref().unwrap_or(&call.command), 200);
        let what = format!("`{}`", one_line(&mask(&command), 60));
        self.add_write(Write {
            span: call.span.at_step(at),
            what,
            kind,
        });
        true
    }

    pub fn add_edit(&mut self, terms: &Terms, paths: &[PathBuf], span: Span) {
        let in_a_tree = |path| Some((terms.tree_holding(path)?, path));
        let Some((root, path)) = paths.iter().map(PathBuf::as_path).find_map(in_a_tree) else {
            return self.add_quiet_call(span);
        };
        let name = path.strip_prefix(root).unwrap_or(path).display();
        let what = format!("an edit of {}", one_line(&name.to_string(), 80));
        self.add_write(Write {
            span,
            what,
            kind: WriteKind::Certain,
        });
        self.written.extend(paths.iter().cloned());
        self.worktrees.add_paths(terms, paths);
    }

    pub fn add_quiet_call(&mut self, span: Span) {
        remember(&mut self.quiet_calls, span);
    }

    pub fn has_written(&self, path: &Path) -> bool {
        self.written.contains(path)
    }

    pub fn add_write(&mut self, write: Write) {
        if let Some(packet) = &mut self.packet {
            packet.disturbed |= disturbs(&write, packet);
        }
        let at = self
            .writes
            .partition_point(|old| old.span.order() <= write.span.order());
        self.writes.insert(at, write);
        if self.writes.len() > REMEMBERED {
            let forgotten = self.writes.remove(0);
            if forgotten.kind == WriteKind::Certain {
                remember(&mut self.older_edits, forgotten.span);
            }
            // The oldest now also stands for those forgotten, so no claim can excuse it.
            if let WriteKind::Program(_) = self.writes[0].kind {
                self.writes[0].kind = WriteKind::Unread;
            }
        }
    }

    fn is_undone(&self, span: Span) -> bool {
        self.undone_until.is_some_and(|until| span.end < until)
    }

    fn add_run(&mut self, terms: &Terms, check: usize, run: Run) {
        if run.outcome != Outcome::Passed || !self.is_undone(run.span) {
            self.runs.entry(check).or_default().add(terms, run);
        }
    }

    fn add_packet(&mut self, terms: &Terms, mut packet: PacketRun) {
        packet.disturbed = self.writes.iter().any(|write| disturbs(write, &packet))
            || self
                .older_edits
                .iter()
                .any(|edit| edit.overlaps(packet.span));
        if !packet.seal.passed() {
            remember(&mut self.failed_packets, packet.seal.clone());
        }
        let yields = |old: &PacketRun| {
            old.span.order() <= packet.span.order()
                && (terms.applies(Rule::LatestWins) || packet.seal.passed())
        };
        if self.packet.as_ref().is_none_or(yields) && !self.is_undone(packet.span) {
            self.packet = Some(packet);
        }
    }

    /// It proves nothing, but a failure that it reports still outweighs an earlier pass.
    fn add_rejection(
        &mut self,
        terms: &Terms,
        call: &ShellCall,
        steps: &[Step],
        rejection: Rejection,
    ) {
        let ran_as_sealed = !matches!(rejection, Rejection::OtherChecks | Rejection::Steered(_));
        if ran_as_sealed && packet::shows_failure(call, steps) && terms.applies(Rule::LatestWins) {
            self.undone_until = self.undone_until.max(Some(call.span.end));
            let is_earlier = |span: Span| span.end <= call.span.end;
            self.packet.take_if(|packet| is_earlier(packet.span));
            for runs in self.runs.values_mut() {
                runs.result
                    .take_if(|run| run.outcome == Outcome::Passed && is_earlier(run.span));
            }
        }
        self.rejected = Some((call.span, rejection));
    }

    fn add_detached(&mut self, command: &str) {
        let command = mask(command);
        let words = command.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
        let is_file_name = |word: &&str| Path::new(word).extension().is_some() && word.len() < 100;
        for name in words.filter(is_file_name) {
            self.detached.retain(|known| known.name != name);
            let name = name.to_owned();
            remember(&mut self.detached, Detached { name, until: None });
        }
    }
}

fn may_run_a_git_hook(step: &Step) -> bool {
    let stage = &step.stages[0];
    program_name(stage.program()) == "git"
        && stage
            .arguments()
            .any(|word| word == "commit" || word == "push")
}

/// A command that only might write is cleared by the packet's word that no file changed.
fn disturbs(write: &Write, packet: &PacketRun) -> bool {
    write.span.overlaps(packet.span) && (write.kind == WriteKind::Certain || !packet.seal.steady)
}

/// Whether the call, once it ends, could settle one of the checks.
pub fn runs_a_check(terms: &Terms, call: &ShellCall, steps: &[Step], check: &Check) -> bool {
    let is_it = |found: direct::Found| !found.steps.is_empty();
    steps.iter().any(packet::is_verify)
        || direct::find(terms, check, call, steps).is_some_and(is_it)
}
