//! `goalify run`.

mod progress;
mod table;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::check::{lint, render};
use super::console::{self, WARN};
use crate::condition::Limits;
use crate::goal::{Home, Verdict};
use crate::host::Host;
use crate::os::exit::Exit;
use crate::os::process::{Interrupted, catch_interrupts};
use crate::run::jobs::JobReport;
use crate::run::{Agent, Item, Reached, Row, Run, worst};
use progress::Progress;

/// Run your own agent on a queue of briefs, headless, and exit with the verdict
///
/// The briefs run in turn, until one fails. After Ctrl-C or a crash, the same command carries on.
/// The exit code is the worst: 2 for an error, 3 if a goal failed, 1 if one is still open, 4 if one
/// awaits review, and 0 only if all are met. It grants the agent no permission.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("who").required(true))]
#[command(after_help = "\
Examples:
  goalify run .goal/fix.md --host claude -- --permission-mode acceptEdits --allowedTools Bash
  goalify run .goal/*.md --host codex --worktree --jobs 2 -- --sandbox workspace-write
  goalify run .goal/fix.md --agent 'aider --yes-always --message \"$GOALIFY_PROMPT\"'
  goalify run .goal/fix.md --host gemini --holdout ~/held/fix.md --notify 'cat >> ~/night.jsonl'")]
pub struct Args {
    /// The briefs
    #[arg(required = true, value_name = "BRIEF")]
    briefs: Vec<PathBuf>,
    /// Which agent to start
    #[arg(long, group = "who")]
    host: Option<Host>,
    /// Any other agent: a shell command that takes the prompt from stdin or $GOALIFY_PROMPT
    #[arg(long, value_name = "CMD", group = "who", conflicts_with_all = ["tokens", "host_args"])]
    agent: Option<String>,
    /// Give each brief a git worktree and a branch goal/NAME, so that a failure stops no other
    #[arg(long)]
    worktree: bool,
    /// How many worktrees are worked on at once [default: 1]
    #[arg(long, value_name = "N", requires = "worktree")]
    jobs: Option<NonZeroUsize>,
    /// A brief outside the project, or - for standard input, that the agent is never shown and the
    /// work must pass too. Give one for all the briefs, or one for each
    #[arg(long, value_name = "FILE")]
    holdout: Vec<PathBuf>,
    /// A shell command to run at each ending, with the receipt's JSON on stdin
    #[arg(long, value_name = "CMD")]
    notify: Option<String>,
    #[command(flatten)]
    limits: Limits,
    /// How long usage limits and API errors may hold up each brief, in all
    #[arg(long, value_name = "MINUTES", default_value_t = 720)]
    max_wait: u32,
    /// Start although a brief's terms changed during the last attempt
    #[arg(long)]
    confirm: bool,
    /// Print the verdict and each receipt as JSON when the run ends
    #[arg(long)]
    json: bool,
    /// This is one job of a run with --worktree
    #[arg(long, hide = true)]
    job: bool,
    /// Passed to the host as they are
    #[arg(last = true, value_name = "HOST ARGS")]
    host_args: Vec<OsString>,
}

pub fn run(args: Args) -> Result<Exit> {
    let run = Run {
        agent: match args.host {
            Some(host) => Agent::Hosted(host, args.host_args),
            None => Agent::Hookless(args.agent.unwrap_or_default()),
        },
        limits: args.limits,
        is_confirmed: args.confirm,
        longest_wait: Duration::from_secs(u64::from(args.max_wait) * 60),
        notify: args.notify,
        home: Home::find()?,
        cwd: super::cwd()?,
    };
    let items = Item::all(&run, &args.briefs, &args.holdout)?;
    run.agent.ensure_usable()?;
    if !args.job {
        introduce(&run.agent, &items);
    }
    catch_interrupts()?;
    let is_queue = args.worktree || items.len() > 1;
    let mut progress = Progress::new(is_queue);
    let rows = match args.worktree {
        true => run.side_by_side(&items, args.jobs.map_or(1, usize::from), &mut progress),
        false => run.in_turn(&items, &mut progress),
    };
    let mut rows = rows.inspect_err(|error| {
        if error.is::<Interrupted>() && !args.job {
            console::remark("The same command carries on from here.");
        }
    })?;
    let (verdict, exit) = worst(&rows);
    if args.job {
        console::json(&JobReport::of(&rows[0]))?;
        return Ok(exit);
    }
    if args.json {
        console::json(&as_json(&rows, verdict))?;
    }
    if is_queue {
        let table = table::of(&rows);
        match args.json {
            true => console::remark(table),
            false => console::result(table)?,
        }
    } else if let Some(row) = rows.pop() {
        match row.reached {
            Reached::Error(error) => return Err(error),
            _ if args.json => {}
            _ => console::result(table::ending(&row))?,
        }
    }
    Ok(exit)
}

/// What the user should know before walking away.
fn introduce(agent: &Agent, items: &[Item]) {
    for file in items.iter().filter_map(|item| item.file.as_ref()) {
        let findings = lint(file);
        if !findings.is_empty() {
            console::remark(render(findings.iter().map(|one| (one, &file.source))).trim_end());
        }
    }
    let note = |words| console::remark(format_args!("{WARN}note{WARN:#}: {words}"));
    match agent {
        Agent::Hosted(host, arguments) if arguments.is_empty() => {
            note(host.headless().permission_hint());
        }
        Agent::Hosted(..) => {}
        Agent::Hookless(_) => note(
            "goalify runs the checks itself, and with them the agent's code, outside any sandbox.",
        ),
    }
    if items.iter().any(|item| item.holdout.is_some()) && matches!(agent, Agent::Hosted(..)) {
        note("the held-out checks run the agent's code outside any sandbox.");
    }
}

/// With one brief, the keys of its receipt are at the top as well.
fn as_json(rows: &[Row], verdict: Verdict) -> Value {
    let mut value = match rows {
        [row] => row.json(),
        _ => json!({
            "verdict": verdict,
            "met": verdict == Verdict::Met,
            "failed": verdict == Verdict::Failed,
        }),
    };
    value["goals"] = rows.iter().map(Row::json).collect();
    value
}
