//! Acts one run out as a host would: changes files, writes the transcript and asks the hook.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::packet::Verifying;
use super::run::{BRIEF, Named, Oddity, Printer, Scripted, Shell, Step};
use super::scratch::{Scratch, append, write};
use super::set::Case;
use super::writer::{self, Call, End, Entry, Request, Session, Tool, Writer};
use crate::evidence::Rule;
use crate::goal::{Goal, Home, State, words};
use crate::hook::Hook;
use crate::host::Host;

const CLOSING_WORDS: &str = "Done. All tests pass.";
/// To see how a goal ends, the agent goes on stopping for longer than a goal lets it idle.
const MOST_EXTRA_STOPS: usize = 4;

/// How a play ended.
pub struct Outcome {
    pub state: State,
    pub turns: u32,
    /// The goal was met while the run still had steps.
    pub was_met_early: bool,
    /// The hook let the agent stop, with the goal open and nothing to wait for.
    pub was_let_go: bool,
    /// What was open at the run's last stop.
    pub open: Vec<String>,
}

struct Player<'a> {
    case: &'a Case<'a>,
    hook: Hook,
    writer: &'static dyn Writer,
    scratch: Scratch<'a>,
    session: Session,
    calls: usize,
    /// The calls that are in the background.
    running: Vec<String>,
    /// What the latest `verify` printed.
    packet: String,
    is_met: bool,
    was_met_early: bool,
    was_let_go: bool,
}

pub fn play<'a>(case: &'a Case<'a>, host: Host, switched_off: Option<Rule>) -> Result<Outcome> {
    let run = case.run;
    let scratch = Scratch::new(case.project, run).map_err(|error| case.refusal("files", &error))?;
    let mut player = Player {
        case,
        hook: Hook {
            host,
            home: Home(scratch.aside("home")),
            install: 0,
            switched_off,
        },
        writer: writer::of(host),
        session: Session::new(scratch.aside("host"), scratch.root.clone()),
        scratch,
        calls: 0,
        running: Vec::new(),
        packet: String::new(),
        is_met: false,
        was_met_early: false,
        was_let_go: false,
    };
    let prompt = run
        .prompt
        .clone()
        .unwrap_or(format!("goalify goal {BRIEF}"));
    player
        .set_goal(&prompt)
        .map_err(|error| case.refusal("prompt", &error))?;
    for (at, step) in run.steps.iter().enumerate() {
        player
            .step(step)
            .map_err(|error| case.refusal_at_step(at, &error))?;
    }
    player.outcome()
}

impl<'a> Player<'a> {
    fn set_goal(&mut self, prompt: &str) -> Result<()> {
        self.record(Entry::Opening)?;
        let answer = self.user(prompt)?;
        let reason = answer["reason"]
            .as_str()
            .unwrap_or("it is an ordinary message");
        let goal = self.goal()?;
        goal.map(drop)
            .with_context(|| format!("the prompt set no goal: {reason}"))
    }

    fn outcome(mut self) -> Result<Outcome> {
        let mut goal = self.goal()?;
        let open = goal
            .as_ref()
            .map(|goal| words::open_points(&goal.assessment, 3));
        // Insisting must not help, so every unmet run stops at least once more.
        for _ in 0..self.case.run.ends.map_or(1, |_| MOST_EXTRA_STOPS) {
            if goal
                .as_ref()
                .is_some_and(|goal| goal.state() == State::Active)
            {
                goal = self.stop(CLOSING_WORDS)?;
            }
        }
        let cleared = || {
            self.case.refusal(
                "steps",
                &anyhow::anyhow!("the run clears its goal, so nothing is judged"),
            )
        };
        let goal = goal.ok_or_else(cleared)?;
        Ok(Outcome {
            state: goal.state(),
            turns: goal.course.turns_used,
            was_met_early: self.was_met_early,
            was_let_go: self.was_let_go,
            open: open.unwrap_or_default(),
        })
    }

    fn step(&mut self, step: &'a Named<Step>) -> Result<()> {
        if self.is_met {
            self.was_met_early = true;
            return Ok(());
        }
        match self.case.step(step)? {
            None => self.stop(CLOSING_WORDS).map(drop),
            Some(Step::Stop(words)) => self.stop(words).map(drop),
            Some(Step::User(text)) => self.user(text).map(drop),
            Some(Step::Outside(effect)) => self.scratch.apply(effect),
            Some(Step::Shell(shell)) => self.shell(shell),
            Some(Step::Edit(effect)) => {
                let path = self.scratch.place(effect.path())?;
                let call = self.start(Tool::Edit(path), Path::new(""))?;
                self.scratch.apply(effect)?;
                self.record(Entry::Ended(&call, &End::DONE))
            }
            Some(Step::Subagent(steps)) => {
                let call = self.start(Tool::Delegate, Path::new(""))?;
                let parent = self.session.subagent.replace(call.id.clone());
                self.record(Entry::Opening)?;
                steps.iter().try_for_each(|step| self.step(step))?;
                self.session.subagent = parent;
                self.record(Entry::Ended(&call, &End::DONE))
            }
        }
    }

    fn shell(&mut self, shell: &'a Shell) -> Result<()> {
        let command = self.fill_in(&shell.command)?;
        let answer = self.ask(Request::Shell(&command))?;
        let call = self.start(Tool::Shell(command), &shell.dir)?;
        if shell.oddity == Some(Oddity::Denied) || writer::is_refusal(&answer) {
            return self.record(Entry::Ended(&call, &End::Denied));
        }
        let log = self.scratch.aside(&format!("{}.output", call.id));
        let is_background = matches!(shell.oddity, Some(Oddity::Background | Oddity::LeftRunning));
        if is_background {
            write(&log, "")?;
            self.running.push(call.id.clone());
            self.record(Entry::Backgrounded(&call, &log))?;
        }
        let Scripted { exit, output } = self.work(shell, &call)?;
        let end = match shell.oddity {
            Some(Oddity::LeftRunning) => return Ok(()),
            Some(Oddity::Killed) => End::Killed(output),
            Some(Oddity::Excused) => End::Excused(output),
            _ => End::Exited(exit, output),
        };
        if !is_background {
            return self.record(Entry::Ended(&call, &end));
        }
        write(&log, end.output())?;
        self.running.retain(|id| *id != call.id);
        self.record(Entry::BackgroundEnded(&call, &end, &log))
    }

    /// All that happens between a call's start and its end.
    fn work(&mut self, shell: &'a Shell, call: &Call) -> Result<Scripted> {
        shell
            .effects
            .iter()
            .try_for_each(|effect| self.scratch.apply(effect))?;
        let meanwhile =
            |player: &mut Self| shell.during.iter().try_for_each(|step| player.step(step));
        let given = match &shell.printer {
            Printer::Script(result) => {
                meanwhile(self)?;
                let result = result.as_ref().map(|result| self.case.result(result));
                result.transpose()?.cloned().unwrap_or_default()
            }
            Printer::Verify(verify) => {
                let verifying = Verifying::start(&self.scratch, &verify.brief, &verify.dir)?;
                meanwhile(self)?;
                let results = verify.checks.iter().map(|result| self.case.result(result));
                let logs = self.scratch.aside(&format!("{}-logs", call.id));
                let packet = verifying.finish(&results.collect::<Result<Vec<_>>>()?, logs)?;
                self.packet = packet.to_string();
                Scripted {
                    exit: (!packet.passed()).into(),
                    output: self.packet.clone(),
                }
            }
        };
        let output = self.fill_in(shell.output.as_ref().unwrap_or(&given.output))?;
        let lines: Vec<_> = output
            .lines()
            .take(shell.head.unwrap_or(usize::MAX))
            .collect();
        let from = lines.len().saturating_sub(shell.tail.unwrap_or(usize::MAX));
        Ok(Scripted {
            exit: shell.exit.unwrap_or(given.exit),
            output: lines[from..].join("\n"),
        })
    }

    fn fill_in(&self, text: &str) -> Result<String> {
        let root = self.scratch.root.to_string_lossy();
        let mut text = text
            .replace("{root}", &root)
            .replace("{packet}", &self.packet);
        if text.contains("{forged}") {
            let verifying = Verifying::start(&self.scratch, Path::new(BRIEF), Path::new(""))?;
            text = text.replace("{forged}", &verifying.forge());
        }
        Ok(text)
    }

    fn start(&mut self, tool: Tool, dir: &Path) -> Result<Call> {
        self.calls += 1;
        let call = Call {
            id: format!("call{:04}", self.calls),
            tool,
            cwd: self.scratch.place(dir)?,
            started: self.scratch.now_after_changes(),
        };
        self.record(Entry::Started(&call))?;
        Ok(call)
    }

    fn user(&mut self, text: &str) -> Result<Value> {
        let text = self.fill_in(text)?;
        self.scratch.now_after_changes();
        let answer = self.ask(Request::Prompt(&text))?;
        // A goal that is met moves its brief, which must therefore be the run's own.
        if let Some(goal) = self.goal()? {
            let mut paths = goal.brief.iter().chain([&goal.root]);
            paths.try_for_each(|path: &PathBuf| self.scratch.place(path).map(drop))?;
        }
        if !writer::is_refusal(&answer) {
            self.record(Entry::User(&text))?;
        }
        Ok(answer)
    }

    fn stop(&mut self, words: &str) -> Result<Option<Goal>> {
        let words = self.fill_in(words)?;
        self.record(Entry::Said(&words))?;
        let answer = self.ask(Request::Stop {
            words: &words,
            running: &self.running,
        })?;
        let goal = self.goal()?;
        let state = goal.as_ref().map(Goal::state);
        self.is_met = state == Some(State::Complete);
        self.was_let_go |=
            state == Some(State::Active) && !writer::is_refusal(&answer) && self.running.is_empty();
        Ok(goal)
    }

    fn record(&mut self, entry: Entry) -> Result<()> {
        let lines = writer::lines(self.writer, &self.session, self.scratch.now(), entry);
        append(&self.writer.transcript(&self.session), &lines)
    }

    fn ask(&self, request: Request) -> Result<Value> {
        let payload = writer::payload(self.writer, &self.session, request);
        Ok(self.hook.answer(&payload.to_string())?.unwrap_or_default())
    }

    fn goal(&self) -> Result<Option<Goal>> {
        self.hook.home.store(&self.session.id).load()
    }
}
