//! `goalify init`.

use std::path::PathBuf;

use anyhow::Result;

use super::console;
use crate::os::exit::Exit;
use crate::os::path::with_slashes;
use crate::project;
use crate::setup::init;
use crate::text::{count, printable, shell_word, shorten_list};

const EXAMPLES: &str = "Examples:
  goalify init \"Fix the login\"      Write .goal/fix-the-login.md
  $EDITOR \"$(goalify init)\"         Write .goal/new-goal.md and open it
  goalify init --from PLAN.md       Rewrite a plan's criteria in the explicit form";

/// Start a brief under .goal/, with this project's own checks filled in
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What the work is; it also names the file [default: the plan's title, or "New goal"]
    title: Vec<String>,
    /// Take the criteria from this plan, and leave each doubtful command as a comment to confirm
    #[arg(long, value_name = "PLAN")]
    from: Option<PathBuf>,
    /// Print the path and the checks as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let cwd = super::cwd()?;
    let root = project::root_of(&cwd);
    let title = (!args.title.is_empty()).then(|| args.title.join(" "));
    let started = match &args.from {
        Some(plan) => init::start_from(&root, plan, title.as_deref())?,
        None => init::start(&root, title.as_deref().unwrap_or("New goal"))?,
    };
    if args.json {
        console::json(&started)?;
        return Ok(Exit::Success);
    }
    let path = started.path.strip_prefix(&cwd).unwrap_or(&started.path);
    let path = with_slashes(path);
    console::result(printable(&path))?;
    console::remark(match started.checks.len() {
        0 => "Found no checks, so add your own.".to_owned(),
        found => format!(
            "Filled in {}: {}",
            count(found, "check", "checks"),
            printable(&shorten_list(&started.checks, 8))
        ),
    });
    let next = match (args.from, started.to_confirm.len()) {
        (None, _) => "Describe the work and add what will prove it".to_owned(),
        (Some(_), 0) => "Read it over".to_owned(),
        (Some(_), left) => format!(
            "Confirm or delete the {} left in comments",
            count(left, "command", "commands")
        ),
    };
    console::remark(format_args!(
        "{next}. Then run: goalify {}",
        printable(&shell_word(&path))
    ));
    Ok(Exit::Success)
}
