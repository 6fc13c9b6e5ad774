//! `goalify goal`: the user's controls, in a terminal.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::console;
use crate::goal::control::{Control, NO_GOAL, Options, Verb};
use crate::goal::{Goal, Home, Kept, Receipt, Session, Store, words};
use crate::host::Host;
use crate::os::exit::Exit;
use crate::text::{Source, one_line, shell_word};

/// See, pause, resume, clear or replace a session's goal
///
/// The same words work as a message to the agent, which is also how a goal is
/// first set. An agent may only ask for the status. The status exits 0 if the
/// goal is met, 1 if it is not, 3 if it has failed, and 4 if it awaits review.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  goalify goal status
  goalify goal pause
  goalify goal --accept all
  goalify goal --allow 'tests/legacy/**' --accept 3
  goalify goal status --chip --session -    For a status line that pipes in JSON")]
pub struct Args {
    /// status, pause, resume, clear, a brief, or an objective
    #[arg(value_name = "WHAT")]
    argument: Vec<String>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    which: Which,
    /// Print only the short label, or nothing without a goal, and exit 0
    #[arg(long, conflicts_with = "json")]
    chip: bool,
    /// Print the goal as JSON
    #[arg(long)]
    json: bool,
}

// Which session's goal is meant. `goalify report` asks the same way.
#[derive(clap::Args)]
pub struct Which {
    /// The agent's session, or - to read `session_id` from JSON on standard input
    /// [default: that of this project's latest goal]
    #[arg(long, value_name = "ID")]
    pub session: Option<String>,
}

impl Which {
    /// The session that was named, or that this command runs in.
    pub fn named(&self, home: &Home) -> Result<Option<Store>> {
        let session = match self.session.as_deref() {
            Some("-") => {
                let input = Source::read(Path::new("-"))?;
                let json: serde_json::Value = serde_json::from_str(&input.text).unwrap_or_default();
                let id = json["session_id"]
                    .as_str()
                    .context("standard input has no `session_id`; pass --session ID")?;
                Some(id.to_owned())
            }
            Some(id) => Some(id.to_owned()),
            None => Host::ALL
                .iter()
                .find_map(|host| std::env::var(host.protocol().session_variable()?).ok()),
        };
        Ok(session.map(|session| home.store(&session)))
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let (cwd, home) = (super::cwd()?, Home::find()?);
    let control = Control::new(&args.argument.join(" "), args.options.clone(), &cwd)?;
    let store = args.which.named(&home)?.or_else(|| home.latest_goal(&cwd));
    if control.only_looks() {
        return status(store.as_ref(), &args, || no_goal(&args, &home, &cwd));
    }
    if Host::runs_this_process() {
        bail!(
            "only the user can change a goal, from their own terminal or by sending these same words \
             as a message. An agent that cannot finish runs `goalify claim blocked --reason 'WHY'`"
        );
    }
    let is_set = matches!(control.verb, Verb::Set(_));
    let store = store.filter(|store| is_set || store.has_goal()).with_context(|| match is_set {
        true => "a goal belongs to one session, and none is known here; send these same words to your agent as a message, or pass --session ID".to_owned(),
        false => no_goal(&args, &home, &cwd),
    })?;
    let locked = store.lock(Instant::now() + Duration::from_secs(30))?;
    let session = Session {
        host: None,
        cwd: &cwd,
        transcript: None,
        offset: None,
    };
    let Some(goal) = control.apply(&locked, &session, locked.load()?)? else {
        match args.json {
            true => console::json(&serde_json::json!({"cleared": true}))?,
            false => console::result(format_args!(
                "Goal cleared, in session {}.",
                one_line(&store.session, 80)
            ))?,
        }
        return Ok(Exit::Success);
    };
    locked.save(&goal)?;
    show(&goal, &args)?;
    if matches!(control.verb, Verb::Set(_) | Verb::Resume) {
        console::remark(format_args!(
            "If session {} is idle, send it `goalify goal resume` to start a turn.",
            one_line(&goal.session, 80)
        ));
    }
    Ok(Exit::Success)
}

/// Names the session that was probably meant: that of a run's worktree, or of an ID from `goalify list`.
fn no_goal(args: &Args, home: &Home, cwd: &Path) -> String {
    let (goals, why) = match &args.which.session {
        None => (
            home.goals_in_worktrees(cwd),
            "there is no goal in this checkout, but there is one in a worktree",
        ),
        Some(id) => {
            let mut goals = home.goals(None);
            goals.retain(|goal| goal.short_id() == *id);
            (goals, "that is a goal's ID, and not a session's")
        }
    };
    match goals.iter().find(|goal| goal.kept == Kept::Current) {
        Some(goal) => format!(
            "{why}; pass `--session {}`",
            one_line(&shell_word(&goal.session), 200)
        ),
        None => NO_GOAL.to_owned(),
    }
}

fn status(store: Option<&Store>, args: &Args, no_goal: impl Fn() -> String) -> Result<Exit> {
    let goal = match store.map(Store::load).transpose() {
        Err(_) if args.chip => None,
        loaded => loaded?.flatten(),
    };
    match &goal {
        Some(goal) => show(goal, args)?,
        None if args.chip => {}
        None => console::remark(format_args!("goalify: {}", no_goal())),
    }
    let verdict = goal.map(|goal| goal.state().verdict());
    Ok(if args.chip {
        Exit::Success
    } else {
        verdict.map_or(Exit::Unmet, Exit::from)
    })
}

fn show(goal: &Goal, args: &Args) -> Result<()> {
    match (args.json, args.chip) {
        (true, _) => console::json(&Receipt::of(goal)),
        (_, true) => console::result(goal.course.chip()),
        _ => console::result(format_args!(
            "{}\nSession:   {}",
            words::status(goal),
            one_line(&goal.session, 80)
        )),
    }
}
