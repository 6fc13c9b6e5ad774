//! `goal-hook`: one event in, one answer out.
//!
//! A session without a goal is the common case. It costs the parsing of the event and
//! one look for `goal.json`, and nothing is printed or written.

mod feedback;
mod host_goal;
mod prompt;
mod stop;
mod tool;
pub mod without_host;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde_json::Value;

use crate::goal::config::LONGEST_BUDGET;
use crate::goal::{Goal, Home, Locked, Session, State, Store};
use crate::host::Host;
use crate::host::protocol::{Answer, Event, Payload};
use crate::host::transcript::Transcript;
use crate::host::transcript::json::Json;
use crate::text::printable;

/// One run of the hook.
pub struct Hook {
    pub host: Host,
    pub home: Home,
    /// Tells this install of the hook from another in the same host.
    pub install: u64,
}

/// An event, with all that handling it needs.
struct Request<'a> {
    hook: &'a Hook,
    store: Store,
    cwd: PathBuf,
    transcript: Option<PathBuf>,
    /// A subagent's events name its own transcript, which is not the session's.
    is_from_subagent: bool,
    input: &'a str,
    began: Instant,
}

impl Hook {
    /// `Err` only for input that is no event at all.
    pub fn answer(&self, input: &str) -> Result<Option<Value>> {
        let json = Json::new(input.as_bytes());
        let payload: Payload = json.parse()?;
        let protocol = self.host.protocol();
        let Some((mut event, session)) = protocol.event(&payload).zip(protocol.session(&payload))
        else {
            return Ok(None);
        };
        let cwd = payload.cwd.path().or_else(|| std::env::current_dir().ok());
        let request = Request {
            hook: self,
            store: self.home.store(&session),
            cwd: cwd.unwrap_or_default(),
            transcript: protocol.transcript(&payload),
            is_from_subagent: payload.agent_id.is_present(),
            input,
            began: Instant::now(),
        };
        if let (Event::Stop(stop), Some(transcript)) = (&mut event, &request.transcript)
            && request.store.has_goal()
        {
            protocol.complete_stop(&payload, transcript, stop);
        }
        // A turn that cannot be counted must not be blocked, or the goal would have no end.
        let answer = request.handle(&event).unwrap_or_else(|error| {
            let cause = printable(&format!("{error:#}")).into_owned();
            Some(Answer::Tell(format!(
                "goalify could not judge this goal, so it is NOT met: {cause}."
            )))
        });
        Ok(answer.map(|answer| protocol.answer(&event, answer)))
    }
}

impl Request<'_> {
    fn handle(&self, event: &Event) -> Result<Option<Answer>> {
        let adopted = match event {
            Event::Tool(_) | Event::HostGoalEnd { .. } | Event::Stop(_) => {
                self.adopt_host_goal()?
            }
            Event::SessionStart { .. } | Event::Prompt(_) => None,
        };
        let answer = match event {
            Event::Prompt(text) => self.prompt(text)?,
            Event::Tool(action) => self.tool(action),
            Event::SessionStart { is_fork: true } if !self.store.has_goal() => self.fork(),
            _ if !self.store.has_goal() => None,
            Event::SessionStart { .. } => self.session_start()?,
            Event::HostGoalEnd { as_complete } => self.host_goal_end(*as_complete)?,
            Event::Stop(stop) => self.stop(stop)?,
        };
        Ok(answer.or(adopted))
    }

    /// A fork copies a conversation, the goal's briefing included, but no goal goes with it.
    fn fork(&self) -> Option<Answer> {
        let mut transcript = Transcript::open(self.transcript.as_deref()?).ok()?;
        transcript.last_line_with(0, feedback::GOAL_IS_SET).ok()??;
        let words = "This session is a fork, and goalify's goal stayed with the original. Nothing is enforced here \
                     until you send `goalify goal BRIEF`.";
        Some(Answer::Tell(words.to_owned()))
    }

    /// After compaction or resume the agent may know nothing of the goal.
    fn session_start(&self) -> Result<Option<Answer>> {
        let goal = self.lock()?.load()?;
        let active = goal.filter(|goal| goal.state() == State::Active);
        Ok(active.map(|goal| Answer::Brief {
            agent: feedback::briefing(&goal, &self.commands(&goal)),
            user: None,
        }))
    }

    fn lock(&self) -> Result<Locked<'_>> {
        self.store.lock(self.began + LONGEST_BUDGET)
    }

    fn session(&self) -> Session<'_> {
        Session {
            host: Some(self.hook.host),
            cwd: &self.cwd,
            transcript: self.transcript.as_deref(),
            offset: None,
        }
    }

    fn commands(&self, goal: &Goal) -> feedback::Commands {
        feedback::Commands::new(goal, &self.cwd)
    }

    fn is_repeat(&self, goal: &mut Goal) -> bool {
        let payload = xxhash_rust::xxh3::xxh3_64(self.input.as_bytes());
        goal.last_event.is_repeat(payload, self.hook.install)
    }
}
