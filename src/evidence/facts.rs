//! The little of a transcript that can still matter to a verdict. Its size does not grow with the transcript's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::call::{ShellCall, Span};
use super::direct::{self, Outcome, Run};
use super::packet::{self, PacketRun, Rejection};
use super::{Rule, Terms};
use crate::brief::Check;
use crate::seal::digest;
use crate::secrets::mask;
use crate::shell::{Effect, Stage, Step, Word, program_name};
use crate::text::one_line;
use crate::transcript::Ending;
use crate::verify::SealLine;

/// How many writes and other calls are remembered.
const REMEMBERED: usize = 24;
/// The step of a write that may have come after any other step of its line.
const AFTER_ALL: usize = usize::MAX;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    /// By the check's index.
    pub runs: BTreeMap<usize, Runs>,
    pub packet: Option<PacketRun>,
    pub rejected: Option<(Span, Rejection)>,
    /// The latest packets that held a failure.
    pub failed_packets: Vec<SealLine>,
    /// The latest ones, oldest first.
    pub writes: Vec<Write>,
    /// The latest calls that were no write, and whether each ran a check.
    pub quiet_calls: Vec<(Span, bool)>,
    /// The latest steps that made a commit, and so may have run a hook.
    pub commits: Vec<Span>,
    /// The file names in commands that were left running.
    pub detached: Vec<Detached>,
    /// The worktrees that the agent has written in.
    pub worktrees: BTreeSet<PathBuf>,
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Write {
    pub span: Span,
    /// What to call it in a message.
    pub what: String,
    pub kind: WriteKind,
}

impl Write {
    pub fn unread(span: Span, what: &str) -> Self {
        let (what, kind) = (what.to_owned(), WriteKind::Unread);
        Self { span, what, kind }
    }

    pub fn program(&self) -> Option<u64> {
        match self.kind {
            WriteKind::Program(key) => Some(key),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WriteKind {
    /// It names a file of the project.
    Certain,
    /// A program that might write, known by [`key`].
    Program(u64),
    /// A tool or a stretch of transcript that is not understood.
    Unread,
}

/// Stands for a step's command, so that one cited as evidence can be told from a write.
pub fn key(step: &Step) -> u64 {
    digest(&words_of(&step.stages[0]))
}

fn words_of(stage: &Stage) -> Vec<&str> {
    stage.bare().iter().map(Word::text).collect()
}

fn remember<T>(list: &mut Vec<T>, item: T) {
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
        let mut is_check = vec![false; steps.len().max(1)];
        let mut added_to_checks = BTreeMap::new();
        for (index, check) in terms.checks.iter().enumerate() {
            let Some(found) = direct::find(terms, check, call, steps) else {
                continue;
            };
            is_check[found.steps].fill(true);
            added_to_checks.extend(found.added);
            if !is_running {
                self.runs.entry(index).or_default().add(terms, found.run);
            }
        }
        let packet = packet::find(terms, call, steps).filter(|_| !is_running);
        let ran_other_checks = matches!(packet, Some(Err(Rejection::OtherChecks)));
        for (at, step) in steps.iter().enumerate() {
            if packet::is_verify(step) && !packet::is_steered(step) && !ran_other_checks {
                is_check[at] = true;
                added_to_checks.insert(at, step.beyond(&[Stage::default()]));
            }
        }
        if let Some(packet) = packet {
            self.add_packet(terms, call, steps, packet);
        }
        let mut is_quiet = true;
        for (at, is_check) in is_check.iter().enumerate() {
            let step = steps.get(at);
            let effect = match is_check {
                true => added_to_checks
                    .get(&at)
                    .and_then(|added| beside_a_check(at, added)),
                false => Some((at, step.map_or(Effect::Unknown, Step::effect))),
            };
            if let Some((at, effect)) = effect {
                is_quiet &= !self.add_step(terms, call, at, step, effect);
            }
        }
        if is_quiet {
            remember(&mut self.quiet_calls, (call.span, is_check.contains(&true)));
        }
        if let Some(at) = steps.iter().rposition(is_commit) {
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
        effect: Effect,
    ) -> bool {
        let (kind, roots) = match effect {
            Effect::Writes(paths) => {
                let roots: Vec<_> = paths.iter().filter_map(|p| terms.tree_holding(p)).collect();
                if roots.is_empty() {
                    return false;
                }
                self.written.extend(paths);
                (WriteKind::Certain, roots)
            }
            // `npm install` in a clean checkout does not show that the work is there.
            Effect::Unknown => {
                let program = step.filter(|_| at != AFTER_ALL).map(key);
                (
                    program.map_or(WriteKind::Unread, WriteKind::Program),
                    Vec::new(),
                )
            }
        };
        let is_unordered = step.is_none_or(|step| step.background);
        let at = if is_unordered { AFTER_ALL } else { at };
        let words = step.map(|step| {
            let stages = step.stages.iter().map(|stage| words_of(stage).join(" "));
            stages.collect::<Vec<_>>().join(" | ")
        });
        let command = one_line(words.as_deref().unwrap_or(&call.command), 200);
        let what = format!("`{}`", one_line(&mask(&command), 60));
        self.worktrees
            .extend(roots.into_iter().filter(|root| root != terms.root));
        self.add_write(Write {
            span: call.span.at_step(at),
            what,
            kind,
        });
        true
    }

    pub fn add_edit(&mut self, terms: &Terms, paths: &[PathBuf], span: Span) {
        let in_a_tree = |path: &PathBuf| Some((terms.tree_holding(path)?, path.clone()));
        let edits: Vec<_> = paths.iter().filter_map(in_a_tree).collect();
        let Some((root, path)) = edits.first() else {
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
        let roots = edits.into_iter().map(|(root, _)| root);
        self.worktrees
            .extend(roots.filter(|root| root != terms.root));
    }

    pub fn add_quiet_call(&mut self, span: Span) {
        remember(&mut self.quiet_calls, (span, false));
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
            self.writes.remove(0);
            // The oldest now also stands for those forgotten, so no claim can excuse it.
            if let WriteKind::Program(_) = self.writes[0].kind {
                self.writes[0].kind = WriteKind::Unread;
            }
        }
    }

    fn add_packet(
        &mut self,
        terms: &Terms,
        call: &ShellCall,
        steps: &[Step],
        packet: Result<PacketRun, Rejection>,
    ) {
        match packet {
            Err(rejection) => {
                // It proves nothing, but a failure that it reports still outweighs an earlier pass.
                let ran_as_sealed =
                    !matches!(rejection, Rejection::OtherChecks | Rejection::Steered(_));
                if ran_as_sealed
                    && packet::shows_failure(call, steps)
                    && terms.applies(Rule::LatestWins)
                {
                    // A subagent's calls are read after the agent's, though they may be older.
                    let is_earlier = |span: Span| span.end <= call.span.end;
                    self.packet.take_if(|packet| is_earlier(packet.span));
                    for runs in self.runs.values_mut() {
                        runs.result
                            .take_if(|run| run.outcome == Outcome::Passed && is_earlier(run.span));
                    }
                }
                self.rejected = Some((call.span, rejection));
            }
            Ok(mut packet) => {
                packet.disturbed = self.writes.iter().any(|write| disturbs(write, &packet));
                if !packet.seal.passed() {
                    remember(&mut self.failed_packets, packet.seal.clone());
                }
                let yields = |old: &PacketRun| {
                    old.span.order() <= packet.span.order()
                        && (terms.applies(Rule::LatestWins) || packet.seal.passed())
                };
                if self.packet.as_ref().is_none_or(yields) {
                    self.packet = Some(packet);
                }
            }
        }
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

/// What the redirects and stages `added` to the check at step `at` write, and as which step.
///
/// Saving a check's output spoils no run of its own, and saving it as a log spoils none at all.
/// Any other stage runs while the check does, and may outlast it.
fn beside_a_check(at: usize, added: &Step) -> Option<(usize, Effect)> {
    let only_saves = |stage: &Stage| stage.program() == "tee" || stage.only_prints();
    let is_a_log = |path: &PathBuf| {
        path.extension()
            .is_some_and(|end| end == "log" || end == "out")
    };
    if !added.stages.iter().all(only_saves) {
        return Some((AFTER_ALL, added.effect()));
    }
    match added.effect() {
        Effect::Writes(paths) if paths.iter().all(is_a_log) => None,
        effect => Some((at, effect)),
    }
}

fn is_commit(step: &Step) -> bool {
    let stage = &step.stages[0];
    program_name(stage.program()) == "git" && stage.arguments().any(|word| word == "commit")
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
