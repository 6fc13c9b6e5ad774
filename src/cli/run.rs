//! `goalify run`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use anyhow::{Context, Result, anyhow};

use super::console::{self, BOLD, DIM, WARN};
use crate::brief::BriefFile;
use crate::condition::Limits;
use crate::goal::{Goal, Receipt, State, words};
use crate::host::Host;
use crate::host::headless::Activity;
use crate::os::exit::Exit;
use crate::os::process::catch_interrupts;
use crate::project::root_of;
use crate::run::{Ending, Run};
use crate::setup::Places;
use crate::setup::doctor::closed_gates_of;
use crate::text::one_line;
use crate::text::secrets::mask;

/// Run your own agent on a brief, headless, and exit with the verdict
///
/// Exits 0 only if the goal is met, 3 if it failed, 4 if it awaits review, 1 if the agent ended with it
/// still open, and 2 if the hook never fired. It grants the agent no permission.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  goalify run .goal/fix.md --host claude -- --permission-mode acceptEdits --allowedTools Bash
  goalify run .goal/fix.md --host codex --turns 12 -- --sandbox workspace-write
  goalify run .goal/fix.md --host gemini --json -- --approval-mode yolo")]
pub struct Args {
    /// The brief
    brief: PathBuf,
    /// Which agent to start
    #[arg(long)]
    host: Host,
    #[command(flatten)]
    limits: Limits,
    /// Print the goal as JSON when the run ends
    #[arg(long)]
    json: bool,
    /// Passed to the agent as they are
    #[arg(last = true, value_name = "HOST ARGS")]
    host_args: Vec<OsString>,
}

pub fn run(args: Args) -> Result<Exit> {
    let cwd = super::cwd()?;
    let file = BriefFile::open(&args.brief, &cwd)?;
    file.ensure_root_exists()?;
    let brief = file.path.as_deref();
    let run = Run {
        host: args.host,
        brief: brief.context("the agent needs the brief as a file; save it under .goal/")?,
        limits: args.limits,
        host_args: &args.host_args,
    };
    if args.host_args.is_empty() {
        let hint = args.host.headless().permission_hint();
        console::remark(format_args!("{WARN}note{WARN:#}: {hint}"));
    }
    catch_interrupts()?;
    let mut progress = Progress::default();
    let ending = run.follow(|activity, goal| progress.show(activity, goal));
    progress.flush();
    let (goal, status) = match ending? {
        Ending::Judged(goal, status) => (goal, status),
        Ending::NoGoal(_) if !progress.chip.is_empty() => {
            console::remark("The goal was cleared, and is not met.");
            return Ok(Exit::Unmet);
        }
        Ending::NoGoal(status) => return Err(no_goal(args.host, status, &cwd)),
    };
    if goal.state() == State::Active {
        let title = args.host.title();
        console::remark(format_args!("{title} ended first ({status})."));
    }
    if args.json {
        console::json(&Receipt::of(&goal))?;
    } else {
        console::result(words::ending(&goal))?;
    }
    Ok(goal.state().verdict().into())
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

/// One line on stderr for each thing that the agent does, under the goal's chip.
#[derive(Default)]
struct Progress {
    chip: String,
    /// A message that is arriving in pieces.
    unfinished: String,
}

impl Progress {
    fn show(&mut self, activity: Activity, goal: Option<&Goal>) {
        if let Some(goal) = goal.filter(|goal| goal.course.chip() != self.chip) {
            self.flush();
            self.chip = goal.course.chip();
            console::remark(format_args!("{BOLD}{}{BOLD:#}", self.chip));
            let sent_back = goal.judged.filter(|_| goal.state() == State::Active);
            let points = sent_back.map(|_| words::open_points(&goal.assessment, 3));
            for point in points.into_iter().flatten() {
                console::remark(format_args!("  {WARN}open{WARN:#} {}", line(&point)));
            }
        }
        let shown = match activity {
            Activity::SaysMore(piece) => return self.unfinished.push_str(&piece),
            Activity::Session(id) => format!("{DIM}session {}{DIM:#}", line(&id)),
            Activity::Says(text) => format!("  {}", line(&text)),
            Activity::Runs(command) => format!("  {DIM}$ {}{DIM:#}", line(&command)),
            Activity::Uses(tool, on) => {
                let call = format!("{tool} {}", on.unwrap_or_default());
                format!("  {DIM}{}{DIM:#}", line(&call))
            }
            Activity::Complaint(text) => format!("  {WARN}host{WARN:#} {}", line(&text)),
        };
        self.flush();
        console::remark(shown);
    }

    fn flush(&mut self) {
        let text = std::mem::take(&mut self.unfinished);
        if !text.is_empty() {
            console::remark(format_args!("  {}", line(&text)));
        }
    }
}

fn line(text: &str) -> String {
    one_line(&mask(text), 200)
}
