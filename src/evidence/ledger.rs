//! Pairs each call with its result, and passes the pair on to the facts.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Terms;
use super::attest::Claims;
use super::call::{ShellCall, Span, Tick};
use super::claim::Claim;
use super::facts::{Facts, runs_a_check};
use super::host_goal::HostGoalState;
use super::output::{ends_of, load};
use super::tokens::Tokens;
use super::write::Write;
use crate::brief::DoubtKind;
use crate::host::transcript::{Action, Completion, Ended, Event, HostGoal, Output, Timed};
use crate::os::moment::Moment;
use crate::os::path::resolve;
use crate::text::digest;
use crate::text::secrets::mask;
use crate::verify::SealLine;

/// Calls whose results never come are given up on beyond this many.
const MOST_PENDING: usize = 64;
/// How many ids are remembered, so that a record written twice counts once.
const MOST_IDS: usize = 64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub(super) facts: Facts,
    pub(super) claims: Claims,
    pub(super) pending: Vec<Pending>,
    /// Commands that a finished wrapper seemed to hold. A slow one gets its record afterwards.
    #[serde(skip)]
    unrecorded: Vec<(usize, ShellCall)>,
    ended: VecDeque<u64>,
    events: u64,
    /// When the latest call ended or, if it has not, began.
    pub last_call: Option<Moment>,
    /// Whether the user has typed a message, and the agent has used no tool since.
    pub is_only_talking: bool,
    pub tokens: Tokens,
    /// Digests of the prompts that the agent has scheduled.
    scheduled: BTreeSet<u64>,
    pub(super) subagents: Vec<String>,
    /// The last time that work was handed to a subagent.
    pub(super) delegated: Option<Span>,
    pub host_goal: HostGoalState,
    /// Whether the user has paused or resumed it since this was last looked at.
    pub host_goal_toggled: bool,
    /// Whether the main transcript's latest news is the agent's closing words.
    #[serde(skip)]
    pub has_spoken: bool,
}

/// One transcript file's running state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Thread {
    /// 0 for the main transcript.
    pub number: usize,
    pub clock: Moment,
    pub dir: Option<PathBuf>,
    /// Records older than this belong to an earlier goal.
    pub not_before: Option<Moment>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pending {
    id: String,
    thread: usize,
    action: Action,
    start: Tick,
    /// Set once it has gone to the background.
    pub task: Option<String>,
    output: Output,
    /// The turn ended without its result. It is not waited for, but a late result still counts.
    pub is_given_up: bool,
}

impl Pending {
    pub fn as_shell_call(&self) -> Option<ShellCall> {
        let Action::Shell { command, cwd } = &self.action else {
            return None;
        };
        let span = Span::instant(self.start);
        Some(ShellCall::without_result(command, cwd.as_deref(), span))
    }

    fn may_run_goalify(&self) -> bool {
        match &self.action {
            Action::Shell { command, .. } => command.contains("goalify"),
            Action::Wrapper(commands) => commands.iter().any(|command| command.contains("goalify")),
            _ => false,
        }
    }

    pub fn is_main(&self) -> bool {
        self.thread == 0
    }
}

impl Ledger {
    pub fn add(&mut self, terms: &Terms, thread: &mut Thread, Timed { at, event }: Timed) {
        if at
            .zip(thread.not_before)
            .is_some_and(|(at, start)| at < start)
        {
            return;
        }
        let recorded = at.unwrap_or(thread.clock);
        thread.clock = thread.clock.max(recorded);
        self.events += 1;
        let tick = Tick(thread.clock, self.events);
        if thread.number == 0
            && matches!(event, Event::Said | Event::Started { .. } | Event::Ended(_))
        {
            self.has_spoken = event == Event::Said;
        }
        match event {
            Event::Started {
                id,
                action,
                backdated,
            } => {
                let start = if backdated {
                    Tick(recorded, self.events)
                } else {
                    tick
                };
                self.start(terms, thread, id, action, start);
            }
            Event::Ended(ended) => self.end(terms, thread, ended, tick, recorded),
            Event::Said => {}
            Event::Tokens { response, count } => self.tokens.add(&response, count),
            Event::Subagent(id) if self.subagents.contains(&id) => {}
            Event::Subagent(id) => self.subagents.push(id),
            Event::Directory(dir) => thread.dir = Some(dir),
            Event::HostGoal(change) if thread.number == 0 => self.follow_host_goal(&change),
            Event::HostGoal(_) => {}
        }
    }

    /// Some of a transcript could not be read. It might have held a write.
    pub(super) fn add_gap(&mut self, thread: &Thread, what: &str) {
        self.events += 1;
        let tick = Tick(thread.clock, self.events);
        self.facts.writes.add(Write::new(Span::instant(tick), what));
    }

    fn start(
        &mut self,
        terms: &Terms,
        thread: &Thread,
        id: String,
        mut action: Action,
        start: Tick,
    ) {
        let is_known = self.ended.contains(&digest(&id)) || self.pending.iter().any(|p| p.id == id);
        if is_known && !id.is_empty() {
            return;
        }
        (self.last_call, self.is_only_talking) = (self.last_call.max(Some(start.0)), false);
        let base = thread.dir.as_deref().unwrap_or(terms.root);
        let absolute = |path: &Path| resolve(base, path);
        match &mut action {
            Action::Shell { cwd, .. } => *cwd = Some(absolute(cwd.as_deref().unwrap_or(base))),
            Action::Edit(paths) => paths.iter_mut().for_each(|path| *path = absolute(path)),
            Action::Read => return self.remember_id(&id),
            _ => {}
        }
        if let Action::Shell { command, .. } = &action {
            self.tick_off(thread, command, start);
        }
        if self.pending.len() == MOST_PENDING {
            self.give_up_on(terms, 0);
        }
        let (thread, task, output) = (thread.number, None, Output::default());
        self.pending.push(Pending {
            id,
            thread,
            action,
            start,
            task,
            output,
            is_given_up: false,
        });
    }

    /// A command has its own record, so its wrapper need not answer for it.
    fn tick_off(&mut self, thread: &Thread, command: &str, Tick(started, _): Tick) {
        for wanted in [command, Action::COMPUTED] {
            let ran_within = |(number, call): &(usize, ShellCall)| {
                *number == thread.number && call.command == wanted && call.span.covers(started)
            };
            if let Some(at) = self.unrecorded.iter().position(ran_within) {
                self.unrecorded.remove(at);
                return;
            }
            for call in self
                .pending
                .iter_mut()
                .filter(|call| call.thread == thread.number)
            {
                if let Action::Wrapper(commands) = &mut call.action
                    && let Some(at) = commands.iter().position(|own| own == wanted)
                {
                    commands.remove(at);
                    return;
                }
            }
        }
    }

    /// A command that got no record proves nothing, but may have written.
    pub(super) fn settle_unrecorded(&mut self, terms: &Terms) {
        for (_, call) in std::mem::take(&mut self.unrecorded) {
            self.facts.add_shell_call(terms, &call, &call.steps());
        }
    }

    fn end(
        &mut self,
        terms: &Terms,
        thread: &Thread,
        mut ended: Ended,
        tick: Tick,
        recorded: Moment,
    ) {
        let position = |pending: &[Pending], id: &str| {
            pending
                .iter()
                .position(|p| p.id == id || p.task.as_deref() == Some(id))
        };
        let Some(at) = position(&self.pending, &ended.id) else {
            return;
        };
        let mut call = self.pending.remove(at);
        self.last_call = self.last_call.max(Some(recorded));
        if let Action::Poll(task) = &call.action {
            let polled =
                position(&self.pending, task).filter(|_| ended.ending != Completion::Unknown);
            let Some(at) = polled else { return };
            call = self.pending.remove(at);
        }
        if let Action::Shell { command, .. } = &mut call.action {
            *command = ended.command.take().unwrap_or(std::mem::take(command));
            self.follow_shell(thread, ended.cwd.as_deref());
        }
        call.output.text = match call.output.text.is_empty() {
            true => ended.output.text,
            false => call.output.text + &ended.output.text,
        };
        call.output.file = call.output.file.or(ended.output.file);
        let span = Span {
            start: call.start,
            end: tick,
            ended_at: recorded,
            step: 0,
        };
        self.finish(terms, call, ended.ending, span);
    }

    /// Calls that were asked for together run in turn, each where the last left the shell.
    fn follow_shell(&mut self, thread: &Thread, now_in: Option<&Path>) {
        let waiting = self
            .pending
            .iter_mut()
            .filter(|p| p.thread == thread.number && p.task.is_none());
        for pending in waiting {
            if let (Action::Shell { cwd, .. }, Some(dir)) = (&mut pending.action, now_in) {
                *cwd = Some(dir.to_owned());
            }
        }
    }

    fn finish(&mut self, terms: &Terms, call: Pending, ending: Completion, span: Span) {
        self.remember_id(&call.id);
        match &call.action {
            _ if ending == Completion::NeverRan => {}
            Action::Edit(_) if ending == Completion::Failed => {}
            Action::Edit(paths) => self.facts.add_edit(terms, paths, span),
            Action::Schedule(prompt) => _ = self.scheduled.insert(digest(&prompt.trim())),
            Action::Delegate => self.delegated = Some(span),
            Action::Read | Action::Poll(_) => {}
            Action::Wrapper(unrecorded) => {
                let calls = unrecorded.iter().map(|command| {
                    (
                        call.thread,
                        ShellCall::without_result(command, Some(terms.root), span),
                    )
                });
                self.unrecorded.extend(calls);
                if self.unrecorded.len() > MOST_PENDING {
                    self.settle_unrecorded(terms);
                }
            }
            Action::Unknown => self
                .facts
                .writes
                .add(Write::new(span, "a tool that may write")),
            Action::Shell { command, cwd } => {
                let shell = ShellCall::without_result(command, cwd.as_deref(), span);
                self.finish_shell(terms, call, ShellCall { ending, ..shell });
            }
        }
    }

    /// A call that goes to the background comes here twice: when it leaves, and when it ends.
    fn finish_shell(&mut self, terms: &Terms, mut call: Pending, mut shell: ShellCall) {
        let steps = shell.steps();
        let is_check = |shell: &ShellCall| {
            let mut checks = terms.checks.iter();
            checks.any(|check| runs_a_check(terms, shell, &steps, check))
        };
        let was_in_foreground = call.task.is_none();
        let Completion::Background(task) = &shell.ending else {
            shell.output = load(call.output);
            // A late result must not outrank a run that began after it was given up on.
            if self.pending.iter().any(|other| other.is_given_up) && is_check(&shell) {
                self.pending
                    .retain(|other| !other.is_given_up || other.start >= call.start);
            }
            // Other work was a write when it left for the background. Its end, which may be
            // that of a server being shut down, is not one, though a claim may cite it.
            if was_in_foreground || is_check(&shell) {
                self.facts.add_shell_call(terms, &shell, &steps);
            }
            return self.claims.add_shell_call(terms, &shell, &steps);
        };
        if was_in_foreground {
            self.facts.add_shell_call(terms, &shell, &steps);
        }
        let may_be_cited = || terms.has_manual_criteria() && mask(&shell.command) == shell.command;
        if is_check(&shell) || may_be_cited() {
            (call.task, call.is_given_up) = (Some(task.clone()), false);
            call.output.text = ends_of(call.output.text);
            self.pending.push(call);
        }
    }

    /// Settles a call whose result was never recorded.
    pub(super) fn give_up_on(&mut self, terms: &Terms, at: usize) {
        let call = self.pending.remove(at);
        if call.is_given_up {
            return;
        }
        if matches!(call.action, Action::Shell { .. }) && self.pending.len() + 1 < MOST_PENDING {
            self.pending.insert(
                at,
                Pending {
                    is_given_up: true,
                    ..call.clone()
                },
            );
        }
        let span = Span {
            ended_at: call.start.0,
            ..Span::instant(call.start)
        };
        self.finish(terms, call, Completion::Unknown, span);
    }

    fn remember_id(&mut self, id: &str) {
        self.ended.truncate(MOST_IDS - 1);
        self.ended.push_front(digest(&id));
    }

    fn follow_host_goal(&mut self, change: &HostGoal) {
        use HostGoalState::{Ours, OursPaused};
        let before = self.host_goal;
        self.host_goal = before.after(change, self.last_call.is_some() || self.has_spoken);
        self.host_goal_toggled |= matches!(
            (before, self.host_goal),
            (Ours, OursPaused) | (OursPaused, Ours)
        );
    }

    /// Whether the host has yet to record the result of a call of the main agent. One that the
    /// agent has spoken after will get none.
    pub fn awaits_a_result(&self) -> bool {
        !self.has_spoken
            && self
                .pending
                .iter()
                .any(|call| call.is_main() && call.task.is_none() && !call.is_given_up)
    }

    pub fn was_scheduled(&self, prompt: &str) -> bool {
        let is_it = |call: &Pending| matches!(&call.action, Action::Schedule(own) if own.trim() == prompt.trim());
        self.scheduled.contains(&digest(&prompt.trim())) || self.pending.iter().any(is_it)
    }

    /// Whether the next call can matter, whatever it is. A call may never get a result, so only
    /// one that runs goalify is waited for without end.
    pub(super) fn needs_the_next_call(&self) -> bool {
        const MOST_EVENTS: u64 = 64;
        let is_awaited = |call: &Pending| {
            let is_recent = self.events.saturating_sub(call.start.1) < MOST_EVENTS;
            (!call.is_given_up || call.task.is_some()) && (is_recent || call.may_run_goalify())
        };
        self.is_only_talking || self.facts.lacks_goalify || self.pending.iter().any(is_awaited)
    }

    pub fn latest_logs(&self) -> Option<&Path> {
        let (_, logs) = self.packet()?.0.details.as_ref()?;
        Some(Path::new(logs))
    }

    /// The last line of the latest packet, and the root that it is from.
    pub fn packet(&self) -> Option<(&SealLine, &Path)> {
        let packet = self.facts.packet.as_ref()?;
        Some((&packet.seal, &packet.root))
    }

    /// The project root, or the linked worktree, that the latest evidence is from.
    pub fn latest_root(&self, terms: &Terms) -> PathBuf {
        let runs = self
            .facts
            .runs
            .values()
            .filter(|_| !terms.is_live || self.facts.lacks_goalify);
        let runs = runs
            .filter_map(|runs| runs.result.as_ref())
            .map(|run| (run.span, &run.root));
        let packet = self
            .facts
            .packet
            .iter()
            .map(|packet| (packet.span, &packet.root));
        let latest = runs.chain(packet).max_by_key(|(span, _)| span.order());
        let claimed_in = || {
            self.claims
                .done
                .values()
                .find_map(|(_, dir)| Some(terms.root_for(dir.as_deref()?)))
        };
        (latest.map(|(_, root)| root.clone()).or_else(claimed_in))
            .unwrap_or_else(|| terms.root.to_owned())
    }

    pub fn has_written_in(&self, folder: &Path) -> bool {
        self.facts.has_written_in(folder)
    }

    /// A subagent whose transcript is missing may have written anything.
    pub(super) fn distrust_subagents(&mut self) {
        if let Some(span) = self.delegated {
            self.facts
                .writes
                .add(Write::new(span, "a subagent's unrecorded work"));
        }
    }

    pub fn explanation(&self, kind: DoubtKind) -> Option<&String> {
        self.claims.explained.get(&kind)
    }

    /// The user has sent the agent back to work, so its last answers no longer end the goal.
    pub fn reopen(&mut self) {
        self.claims.gives_up = false;
        self.claims.explained.clear();
    }

    pub fn lacks_goalify(&self) -> bool {
        self.facts.lacks_goalify
    }

    pub fn latest_claim(&self) -> Option<&Claim> {
        self.claims.latest.as_ref()
    }

    /// The reason of a `claim blocked`, once.
    pub fn take_surrender(&mut self) -> Option<String> {
        let gives_up = std::mem::take(&mut self.claims.gives_up);
        self.latest_claim()
            .filter(|_| gives_up)
            .map(|claim| claim.reason.clone())
    }

    /// Forgets all evidence, as when its transcript can no longer be vouched for.
    pub(super) fn forget_evidence(&mut self) {
        (self.facts, self.claims, self.pending) = Default::default();
    }
}
