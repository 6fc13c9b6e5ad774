//! A host that has goalify's hook. The hook sets and judges the goal, and this only follows it.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, anyhow, bail};

use super::child::{Child, Heard, Streams};
use super::new_uuid;
use super::sitting::Sitting;
use crate::goal::{Goal, State};
use crate::host::Host;
use crate::host::headless::{Activity, Setback};
use crate::host::protocol::FEEDBACK;
use crate::os::moment::Moment;
use crate::project::root_of;
use crate::setup::doctor::closed_gates_of;
use crate::setup::{Places, programs};
use crate::text::shell_word;

const NOT_MET: &str = "the goal is not met yet";
const CUT_SHORT: &str = "the work was cut short, and the goal is not met yet";

pub fn command(host: Host, arguments: &[OsString]) -> Result<Command> {
    let (name, headless) = (host.name(), host.headless());
    for argument in arguments.iter().filter_map(|one| one.to_str()) {
        let flag = argument.split('=').next().unwrap_or(argument);
        if headless.refused_flags().contains(&flag) {
            bail!("goalify cannot follow or judge `{name} {flag}`; leave that flag out");
        }
    }
    let program = programs::find(name)
        .with_context(|| format!("`{name}` is not on PATH; install it, or change --host"))?;
    let mut command = Command::new(program);
    command.args(headless.arguments()).args(arguments);
    Ok(command)
}

pub struct Hosted<'a, 'b> {
    sitting: &'a mut Sitting<'b>,
    host: Host,
    arguments: &'a [OsString],
    session: Option<String>,
    /// A session that the user resumes may hold an older goal, which is not this run's.
    not_before: Moment,
    has_seen_the_goal: bool,
}

/// How one process of the host went.
#[derive(Default)]
struct Stint {
    /// `None` if it was stopped, since it had no goal.
    status: Option<ExitStatus>,
    has_worked: bool,
    setback: Option<Setback>,
}

impl<'a, 'b> Hosted<'a, 'b> {
    pub fn new(sitting: &'a mut Sitting<'b>, host: Host, arguments: &'a [OsString]) -> Self {
        Self {
            sitting,
            host,
            arguments,
            session: None,
            not_before: Moment::now(),
            has_seen_the_goal: false,
        }
    }

    /// Goes on with `earlier`, or else sets a goal. `None` if the user clears it.
    pub fn follow(&mut self, earlier: Option<&Goal>) -> Result<Option<Goal>> {
        let (headless, title) = (self.host.headless(), self.host.title());
        self.has_seen_the_goal = false;
        self.not_before = earlier.map_or_else(Moment::now, |goal| goal.started);
        self.session = (earlier.map(|goal| goal.session.clone()))
            .or_else(|| (!headless.announces_its_session()).then(new_uuid));
        let mut stint = match earlier {
            Some(_) => self.resume(CUT_SHORT)?,
            None => self.start(&self.first_prompt()?)?,
        };
        let is_open = self.goal()?.map(|goal| goal.state()) == Some(State::Active);
        if earlier.is_some() && is_open && !stint.has_worked && stint.setback.is_none() {
            let words = format!("{title} did not resume that session, so a new one starts.");
            self.sitting.audience.remark(&words);
            return self.follow(None);
        }
        let mut resumed_at = None;
        loop {
            let Some((goal, status)) = self.goal()?.zip(stint.status) else {
                return match self.has_seen_the_goal {
                    true => Ok(None),
                    false => Err(no_goal(self.host, stint.status, &self.sitting.run.cwd)),
                };
            };
            // Each of these resumptions must use a turn, so the goal's budget bounds them.
            let turns = Some(goal.course.turns_used);
            let dropped_a_block =
                headless.drops_blocks() && status.success() && resumed_at != turns;
            stint = match stint.setback {
                _ if goal.state() != State::Active => return Ok(Some(goal)),
                Some(setback) if self.sitting.wait_out(setback)? => {
                    // The user may have paused or cleared the goal meanwhile.
                    if self.goal()?.map(|goal| goal.state()) != Some(State::Active) {
                        continue;
                    }
                    self.resume(CUT_SHORT)?
                }
                Some(_) => return Ok(Some(goal)),
                None if dropped_a_block => {
                    resumed_at = turns;
                    self.resume(NOT_MET)?
                }
                None => {
                    let words = format!("{title} ended first ({status}).");
                    self.sitting.audience.remark(&words);
                    return Ok(Some(goal));
                }
            };
        }
    }

    fn resume(&mut self, why: &str) -> Result<Stint> {
        let next = "`goalify goal status` shows what is open. Carry on.";
        self.start(&format!("{FEEDBACK}{why}. {next}"))
    }

    fn start(&mut self, prompt: &str) -> Result<Stint> {
        let headless = self.host.headless();
        let mut command = command(self.host, self.arguments)?;
        if let Some(id) = &self.session {
            command.args(headless.resuming(id));
            self.sitting
                .audience
                .activity(Activity::Session(id.clone()));
        }
        // As an argument, the prompt could be swallowed by one of the user's flags that takes a list.
        let mut child = Child::start(command, prompt, Streams::Output, Some(&self.sitting.lock))?;
        let mut stint = Stint::default();
        loop {
            let line = match child.listen()? {
                Heard::Line(line) => serde_json::from_str(&line).unwrap_or_default(),
                Heard::Nothing => continue,
                Heard::Exit(status) => {
                    let by_code = status
                        .code()
                        .and_then(|code| headless.setback_of_exit(code));
                    (stint.status, stint.setback) = (Some(status), stint.setback.or(by_code));
                    return Ok(stint);
                }
            };
            for activity in headless.activities(&line) {
                match &activity {
                    Activity::Session(_) if self.session.is_some() => continue,
                    Activity::Session(id) => self.session = Some(id.clone()),
                    Activity::Setback(setback) => stint.setback = Some(*setback),
                    Activity::Complaint(_) => {}
                    // That only says that a request has been sent.
                    Activity::SaysMore(piece) if piece.is_empty() => {}
                    _ => {
                        (stint.has_worked, stint.setback) = (true, None);
                        self.sitting.patience.model_answered();
                    }
                }
                // The hook sees the prompt before the model does. Work with no goal would go unchecked.
                if self.goal()?.is_none() && activity.is_the_models() {
                    return Ok(stint);
                }
                self.sitting.audience.activity(activity);
            }
        }
    }

    /// The goal as the hook has saved it.
    fn goal(&mut self) -> Result<Option<Goal>> {
        let home = &self.sitting.run.home;
        let goal = self.session.as_ref().map(|id| home.store(id).load());
        let goal = goal.transpose()?.flatten();
        let goal = goal.filter(|goal| goal.started >= self.not_before);
        if let Some(goal) = &goal {
            if !std::mem::replace(&mut self.has_seen_the_goal, true) {
                self.sitting.record.begin(goal)?;
            }
            self.sitting.audience.standing(goal);
        }
        Ok(goal)
    }

    fn first_prompt(&self) -> Result<String> {
        let brief = self.sitting.item.path.to_str();
        let brief = brief.context("the brief's path is not UTF-8; rename it")?;
        let mut words = vec!["goalify goal".to_owned()];
        words.extend(self.sitting.run.goal_options());
        words.push(shell_word(brief).into_owned());
        Ok(words.join(" "))
    }
}

impl super::Run {
    /// The options that `run` shares with `goalify goal`, as words.
    pub(super) fn goal_options(&self) -> Vec<String> {
        let turns = self.limits.turns.map(|n| ["--turns".into(), n.to_string()]);
        let tokens = (self.limits.tokens).map(|n| ["--tokens".into(), n.to_string()]);
        let confirm = self.is_confirmed.then(|| "--confirm".to_owned());
        let limits = turns.into_iter().chain(tokens).flatten();
        limits.chain(confirm).collect()
    }
}

fn no_goal(host: Host, status: Option<ExitStatus>, cwd: &Path) -> anyhow::Error {
    let (name, title) = (host.name(), host.title());
    let mut lines = vec![match status {
        Some(status) => format!("{title} ended ({status}) before the hook had set a goal"),
        None => format!("the hook never fired or set no goal, so {title} was stopped"),
    }];
    let places = Places::of_project(&root_of(cwd));
    let gates = places.iter().flat_map(|at| closed_gates_of(host, at));
    lines.extend(gates.map(|gate| format!("  {gate}")));
    if lines.len() == 1 {
        let unseen = crate::setup::of(host).blind_spots();
        lines.push(format!(
            "  Its settings files show no cause. Look at its messages above and at \
             `goalify doctor --host {name}`, which cannot see: {unseen}"
        ));
    }
    anyhow!(lines.join("\n"))
}
