//! `goalify init`.

use anyhow::Result;

use super::console;
use crate::exit::Exit;
use crate::text::{count, printable, shell_word};
use crate::{init, project};

const EXAMPLES: &str = "Examples:
  goalify init \"Fix the login\"      Write .goal/fix-the-login.md
  $EDITOR \"$(goalify init)\"         Write .goal/new-goal.md and open it";

/// Start a brief under .goal/, with this project's own checks filled in
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What the work is; it also names the file
    #[arg(default_value = "New goal")]
    title: Vec<String>,
    /// Print the path and the checks as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let cwd = super::cwd()?;
    let started = init::start(&project::root_of(&cwd), &args.title.join(" "))?;
    if args.json {
        console::json(&started)?;
        return Ok(Exit::Success);
    }
    let path = started.path.strip_prefix(&cwd).unwrap_or(&started.path);
    let path = path.to_string_lossy();
    console::result(printable(&path))?;
    console::remark(match started.checks.len() {
        0 => "Found no checks in this project, so add your own.".to_owned(),
        found => format!(
            "Filled in {}: {}.",
            count(found, "check", "checks"),
            started.checks.join(", ")
        ),
    });
    console::remark(format_args!(
        "Describe the work and add what will prove it. Then run: goalify {}",
        printable(&shell_word(&path))
    ));
    Ok(Exit::Success)
}
