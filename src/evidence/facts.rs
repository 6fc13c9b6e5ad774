//! The little of a transcript that can still matter to a verdict. Its size does not grow with the transcript's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Terms;
use super::call::{ShellCall, Span, Tick};
use super::direct::{self, Outcome, Run};
use super::packet_call::{self, PacketRun, Rejection};
use super::write::{Write, Writes, key, words_of};
use crate::brief::Check;
use crate::host::transcript::Completion;
use crate::shell::{Effect, Stage, Step, program_name};
use crate::text::one_line;
use crate::text::secrets::mask;

/// The step of a write that may have come after any other step of its line.
const AFTER_ALL: usize = usize::MAX;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    /// The direct runs, by the check's index.
    pub runs: BTreeMap<usize, Runs>,
    pub packet: Option<PacketRun>,
    pub rejected: Option<(Span, Rejection)>,
    /// When the latest rejected packet that showed a failure ended. No earlier pass counts,
    /// though it may be read later: a subagent's calls are read after the agent's.
    undone_until: Option<Tick>,
    pub writes: Writes,
    /// Whether its shell has failed to find `goalify`, as a login shell that resets PATH may.
    pub lacks_goalify: bool,
    /// The files that it has written, for a verdict with no tree to look at. Never stored.
    #[serde(skip)]
    written: BTreeSet<PathBuf>,
}

/// The direct runs of one command that can matter.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Runs {
    pub result: Option<Run>,
    /// A run whose status was hidden is no result, so it undoes none.
    pub masked: Option<Run>,
}

impl Runs {
    pub fn add(&mut self, run: Run) {
        let slot = match run.outcome {
            Outcome::Masked(_) => &mut self.masked,
            _ => &mut self.result,
        };
        if slot
            .as_ref()
            .is_none_or(|old| old.span.order() <= run.span.order())
        {
            *slot = Some(run);
        }
    }
}

impl Facts {
    pub fn add_shell_call(&mut self, terms: &Terms, call: &ShellCall, steps: &[Step]) {
        let is_running = matches!(call.ending, Completion::Background(_));
        let calls_goalify = |step: &Step| program_name(step.stages[0].program()) == "goalify";
        if call.ending == Completion::Exited(127)
            && steps.iter().any(calls_goalify)
            && !self.lacks_goalify
        {
            self.lacks_goalify = true;
            // Until now the calls between direct runs may not have been read.
            self.writes.add(Write::new(call.span, "other work"));
        }
        // A check counts as no write, but what the line adds to it may be one. A line that was
        // not understood counts as one step.
        let mut additions: Vec<Option<Effect>> = vec![None; steps.len().max(1)];
        for (index, check) in terms.checks.iter().enumerate() {
            let Some(found) = direct::find(terms, check, call, steps) else {
                continue;
            };
            for (at, added) in found.steps {
                additions[at] = Some(added);
            }
            if !is_running
                && (found.run.outcome != Outcome::Passed || !self.is_undone(found.run.span))
            {
                self.runs.entry(index).or_default().add(found.run);
            }
        }
        let packet = packet_call::find(terms, call, steps).filter(|_| !is_running);
        for (added, step) in additions.iter_mut().zip(steps) {
            if packet_call::runs_the_sealed_checks(terms, step, packet.as_ref()) {
                *added = Some(direct::effect_beyond(step, &[Stage::default()]));
            }
        }
        match packet {
            Some(Ok(packet)) => self.add_packet(packet),
            Some(Err(rejection)) => self.add_rejection(call, steps, rejection),
            None => {}
        }
        for (at, added) in additions.into_iter().enumerate() {
            self.add_step(terms, call, at, steps.get(at), added);
        }
    }

    /// `step` is `None` for a whole line that was not understood, and `added` is `None` unless it is a check.
    fn add_step(
        &mut self,
        terms: &Terms,
        call: &ShellCall,
        at: usize,
        step: Option<&Step>,
        added: Option<Effect>,
    ) {
        let is_work = added.is_none();
        let effect = added.unwrap_or_else(|| step.map_or(Effect::Unknown, Step::effect));
        // A program that a check is piped into may outlast it.
        let is_unordered =
            step.is_none_or(|step| step.background) || (!is_work && effect == Effect::Unknown);
        let program = match effect {
            Effect::Writes(paths) if !paths.iter().any(|path| terms.is_in_the_tree(path)) => return,
            Effect::Writes(paths) => {
                self.written.extend(paths);
                None
            }
            Effect::Unknown => step.filter(|_| is_work).map(key),
        };
        let words = step.map(|step| {
            let stages = step.stages.iter().map(|stage| words_of(stage).join(" "));
            stages.collect::<Vec<_>>().join(" | ")
        });
        self.writes.add(Write {
            span: call.span.at_step(if is_unordered { AFTER_ALL } else { at }),
            what: format!(
                "`{}`",
                one_line(&mask(words.as_deref().unwrap_or(&call.command)), 60)
            ),
            program,
        });
    }

    pub fn add_edit(&mut self, terms: &Terms, paths: &[PathBuf], span: Span) {
        if let Some(path) = paths.iter().find(|path| terms.is_in_the_tree(path)) {
            let name = path
                .strip_prefix(terms.root)
                .unwrap_or(path)
                .to_string_lossy();
            self.writes.add(Write::new(
                span,
                format!("an edit of {}", one_line(&name, 80)),
            ));
            self.written.extend(paths.iter().cloned());
        }
    }

    pub fn has_written(&self, path: &Path) -> bool {
        self.written.contains(path)
    }

    pub fn has_written_in(&self, folder: &Path) -> bool {
        self.written.iter().any(|path| path.starts_with(folder))
    }

    fn is_undone(&self, span: Span) -> bool {
        self.undone_until.is_some_and(|until| span.end < until)
    }

    fn add_packet(&mut self, packet: PacketRun) {
        let is_older = |old: &PacketRun| old.span.order() <= packet.span.order();
        if self.packet.as_ref().is_none_or(is_older) && !self.is_undone(packet.span) {
            self.packet = Some(packet);
        }
    }

    /// It proves nothing, but a failure that it reports still outweighs an earlier pass.
    fn add_rejection(&mut self, call: &ShellCall, steps: &[Step], rejection: Rejection) {
        let ran_as_sealed = !matches!(rejection, Rejection::OtherChecks | Rejection::Steered(_));
        if ran_as_sealed && packet_call::shows_failure(call, steps) {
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
}

/// Whether the call, once it ends, could give a result for the check.
pub fn runs_a_check(terms: &Terms, call: &ShellCall, steps: &[Step], check: &Check) -> bool {
    let is_it = |found: direct::Found| !found.steps.is_empty();
    steps.iter().any(packet_call::is_verify)
        || direct::find(terms, check, call, steps).is_some_and(is_it)
}
