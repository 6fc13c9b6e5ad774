//! `goalify list`.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::console::{self, BAD, DIM, GOOD, WARN};
use crate::goal::{Home, Kept, Listed, State, Verdict, Vicinity};
use crate::os::exit::Exit;
use crate::text::one_line;
use crate::text::secrets::mask;

/// List this project's goals, newest first
///
/// `goalify report ID` shows one of them.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  goalify list
  goalify list --all --json")]
pub struct Args {
    /// List those of every project
    #[arg(long)]
    all: bool,
    /// Print the goals as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    id: String,
    session: &'a str,
    objective: String,
    brief: Option<&'a Path>,
    root: &'a Path,
    state: State,
    verdict: Verdict,
    /// It is no longer its session's goal.
    cleared: bool,
    started: String,
}

#[derive(Serialize)]
struct Rows<'a> {
    goals: Vec<Row<'a>>,
}

pub fn run(args: Args) -> Result<Exit> {
    let here = Vicinity::of(&super::cwd()?).with_worktrees();
    let goals = Home::find()?.goals((!args.all).then_some(&here));
    if args.json {
        let goals = goals.iter().map(row).collect();
        console::json(&Rows { goals })?;
    } else if !goals.is_empty() {
        let lines: Vec<_> = goals.iter().map(|goal| line(goal, args.all)).collect();
        console::result(lines.join("\n"))?;
    } else if args.all {
        console::remark("There is no goal yet. `goalify init` starts a brief.");
    } else {
        console::remark("This project has no goal. `goalify list --all` lists those of others.");
    }
    Ok(Exit::Success)
}

fn row(goal: &Listed) -> Row<'_> {
    Row {
        id: goal.short_id(),
        session: &goal.session,
        objective: mask(&goal.objective),
        brief: goal.brief.as_deref(),
        root: &goal.root,
        state: goal.state,
        verdict: goal.state.verdict(),
        cleared: goal.kept != Kept::Current,
        started: goal.started.to_string(),
    }
}

fn line(goal: &Listed, names_project: bool) -> String {
    let (word, style) = match goal.state {
        State::Complete => ("met", GOOD),
        State::Review => ("review", WARN),
        State::BudgetLimited | State::Blocked => ("failed", BAD),
        _ if goal.kept != Kept::Current => ("cleared", DIM),
        State::Active => ("active", WARN),
        State::Paused => ("paused", WARN),
    };
    let (id, started) = (goal.short_id(), goal.started.to_the_minute());
    let objective = one_line(&mask(&goal.objective), 70);
    let line = format!("{id}  {DIM}{started}{DIM:#}  {style}{word:<7}{style:#}  {objective}");
    match names_project {
        true => format!(
            "{line}  {DIM}{}{DIM:#}",
            one_line(&goal.root.to_string_lossy(), 200)
        ),
        false => line,
    }
}
