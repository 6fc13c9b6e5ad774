//! `goalify report`: the receipt of a goal.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Result, ensure};

use super::console;
use super::goal::Which;
use super::report_file::ReportFile;
use crate::brief::{BriefFile, archive_places};
use crate::goal::{Home, Listed, Receipt, State, Store, Vicinity, receipt_beside};
use crate::os::exit::Exit;
use crate::os::moment::Moment;
use crate::report::{Report, archived};
use crate::text::printable;

/// Show whether a goal was met, and the evidence for each criterion
///
/// It shows this project's latest goal or, if this machine knows of none, the newest
/// receipt under .goal/done/. It runs no check. Exits 0 if the goal is met, 1 if it
/// is not or there is none, 3 if it has failed, and 4 if it awaits review.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  goalify report
  goalify report --markdown | gh pr comment --body-file -
  goalify report --html .goal/report.html
  goalify report .goal/fix.md
  goalify report .goal/done/fix.receipt.json")]
pub struct Args {
    /// An ID from `goalify list`, a brief, a saved receipt, or - for standard input
    #[arg(conflicts_with = "session", value_name = "GOAL")]
    receipt: Option<PathBuf>,
    #[command(flatten)]
    which: Which,
    /// Print Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Also write one self-contained page, with a grid of criteria by turn; - prints only that
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the receipt as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let prints_page = args.html.as_deref() == Some(Path::new("-"));
    ensure!(
        !(prints_page && (args.json || args.markdown)),
        "only one form can go to standard output; give --html a file"
    );
    let page = args.html.as_deref().filter(|_| !prints_page);
    let page_file = page
        .map(|path| ReportFile::new("--html", path))
        .transpose()?;
    let Some(receipt) = find(&args)?.map(Receipt::masked) else {
        console::remark(match args.which.session {
            None if args.receipt.is_some() => {
                "goalify: that brief has no goal in this checkout; `goalify list` also shows those met on a branch, and `goalify verify` runs its checks"
            }
            Some(_) => {
                "goalify: that session has no goal; leave out --session for this project's latest"
            }
            None => {
                "goalify: this project has no goal and no receipt; `goalify init` starts a brief"
            }
        });
        return Ok(Exit::Unmet);
    };
    let shareable = || Report::of(&receipt.clone().portable());
    if let Some((path, file)) = page.zip(page_file) {
        file.write(&shareable().html()?)?;
        let name = path.to_string_lossy();
        console::remark(format_args!("Wrote {}.", printable(&name)));
    }
    match args {
        _ if prints_page => console::result(shareable().html()?.trim_end())?,
        Args { json: true, .. } => console::json(&receipt)?,
        Args { markdown: true, .. } => console::result(shareable().markdown())?,
        _ => console::result(Report::of(&receipt).text())?,
    }
    Ok(receipt.verdict.into())
}

fn find(args: &Args) -> Result<Option<Receipt>> {
    if let Some(path) = &args.receipt {
        if let Some(receipt) = listed_as(path)? {
            return Ok(Some(receipt));
        }
        let ending = path.extension().unwrap_or_default();
        return match ["md", "markdown", "mdx"]
            .iter()
            .any(|own| ending.eq_ignore_ascii_case(own))
        {
            true => of_brief(path),
            false => archived::read(path).map(Some),
        };
    }
    let (cwd, home) = (super::cwd()?, Home::find()?);
    let own = kept_in(args.which.named(&home)?)?;
    if own.is_some() || args.which.session.is_some() {
        return Ok(own);
    }
    let of_a_run = home.goals_in_worktrees(&cwd).into_iter().next();
    if let Some(receipt) = kept_in(home.latest_record(&cwd))? {
        let started = Moment::parse(&receipt.started);
        if let Some(later) = of_a_run.filter(|goal| Some(goal.started) > started) {
            console::remark(format_args!(
                "A later goal ran in a worktree: `goalify report {}` shows it.",
                later.short_id()
            ));
        }
        return Ok(Some(receipt));
    }
    if let Some(goal) = of_a_run {
        return in_a_worktree(&goal, &home);
    }
    Ok(archived::newest(&cwd)?.map(|(path, receipt)| {
        let path = path.strip_prefix(&cwd).unwrap_or(&path).to_string_lossy();
        console::remark(format_args!(
            "This machine has no goal for this project. Showing its newest receipt, {}.",
            printable(&path)
        ));
        receipt
    }))
}

/// The goal with this ID, or the last one of this session.
fn listed_as(given: &Path) -> Result<Option<Receipt>> {
    let Some(name) = given
        .to_str()
        .filter(|name| !name.contains(['/', '.']) && *name != "-" && !given.exists())
    else {
        return Ok(None);
    };
    first_listed(|goal| goal.short_id() == name || goal.session == name)
}

fn first_listed(is_wanted: impl Fn(&Listed) -> bool) -> Result<Option<Receipt>> {
    let home = Home::find()?;
    let here = Vicinity::of(&super::cwd()?).with_worktrees();
    let found = |within| home.goals(within).into_iter().find(&is_wanted);
    let goal = found(Some(&here)).or_else(|| found(None));
    goal.map_or(Ok(None), |goal| goal.store(&home).receipt_of(&goal))
}

/// A brief that is still in its place is not done, whatever an earlier one of its name achieved.
fn of_brief(given: &Path) -> Result<Option<Receipt>> {
    let (cwd, home) = (super::cwd()?, Home::find()?);
    let file = BriefFile::open_even_if_done(given, &cwd)?;
    let Some(path) = &file.path else {
        return Ok(None);
    };
    // The store knows more than a committed receipt does.
    let stored = first_listed(|goal| goal.brief.as_ref() == Some(path))?;
    let saved = receipt_beside(path);
    if saved.exists() {
        let saved = archived::read(&saved)?;
        return Ok(Some(
            stored
                .filter(|stored| stored.started == saved.started)
                .unwrap_or(saved),
        ));
    }
    let stored = stored.filter(|receipt| !(receipt.met && archive_places(path).is_some()));
    let here = Vicinity::of(&cwd).with_worktrees();
    let is_from_it = |goal: &Listed| {
        let mut own = goal.started_from.iter();
        own.any(|own| own == path || here.run_from(own).as_ref() == Some(path))
    };
    let latest = home.goals(Some(&here)).into_iter().find(is_from_it);
    let Some(goal) = latest.filter(|goal| here.run_from(&goal.root).is_some()) else {
        return Ok(stored);
    };
    // A run leaves the user's brief in place, so one that was written later is another task.
    let written = path.metadata()?.modified()?.duration_since(UNIX_EPOCH);
    let written = Moment::from_millis(written.unwrap_or_default().as_millis() as i64);
    match goal.state == State::Complete && written > goal.started {
        true => Ok(stored),
        false => in_a_worktree(&goal, &home),
    }
}

fn in_a_worktree(goal: &Listed, home: &Home) -> Result<Option<Receipt>> {
    console::remark(format_args!(
        "This goal ran in the worktree {}, on a branch of its own.",
        printable(&goal.root.to_string_lossy())
    ));
    goal.store(home).receipt_of(goal)
}

fn kept_in(store: Option<Store>) -> Result<Option<Receipt>> {
    store.as_ref().map_or(Ok(None), Store::receipt)
}
