//! How a run ends: a few lines on each brief, and the table of a queue.

use anstyle::Style;

use crate::cli::console::{BAD, BOLD, DIM, GOOD, WARN};
use crate::goal::{Ending, Goal, State, Verdict, words};
use crate::report::duration;
use crate::run::{Reached, Row};
use crate::text::secrets::mask;
use crate::text::{one_line, printable, shell_word};

const MOST_POINTS: usize = 4;

pub fn ending(row: &Row) -> String {
    let text = match &row.reached {
        Reached::Goal { goal, is_earlier } => {
            let when = if *is_earlier {
                "In an earlier run: "
            } else {
                ""
            };
            match goal.state() {
                State::Complete if *is_earlier => format!("{when}{}", words::summary(goal)),
                State::Complete if row.branch.is_none() => words::ending(goal),
                _ => [format!("{when}{}", words::summary(goal))]
                    .into_iter()
                    .chain(details(row, goal))
                    .collect::<Vec<_>>()
                    .join("\n"),
            }
        }
        Reached::Cleared => "The goal was cleared, and is not met.".to_owned(),
        Reached::Error(error) => format!("error: {error:#}"),
        Reached::NotStarted => "Not started.".to_owned(),
    };
    printable(&mask(&text)).into_owned()
}

/// What is open or in doubt, and what to do. There is no session to send a message to.
fn details(row: &Row, goal: &Goal) -> Vec<String> {
    let points = words::open_points(&goal.assessment, MOST_POINTS).into_iter();
    let mut lines: Vec<_> = points.map(|point| format!("- {point}")).collect();
    let place = row.worktree.iter();
    lines.extend(place.map(|path| format!("The work is in {}.", path.display())));
    let session = format!("--session {}", shell_word(&goal.session));
    let next = match (&goal.course.ending, goal.state().verdict()) {
        (Some(Ending::AwaitsHoldout | Ending::FailedHoldout), _) => words::next_step(goal),
        (_, Verdict::Met) => None,
        (_, Verdict::NotMet) => Some("the same command carries on".to_owned()),
        (_, Verdict::Failed) => Some("the same command starts a new attempt".to_owned()),
        // The user can accept only the files that were judged.
        (_, Verdict::Review) if !goal.files_are_unchanged().unwrap_or(false) => Some(format!(
            "look at `goalify report {}`; the files have changed since, so it cannot be accepted",
            goal.short_id()
        )),
        (_, Verdict::Review) => Some(format!(
            "look at `goalify report {}`, then accept it with `goalify goal --accept all {session}`",
            goal.short_id()
        )),
    };
    lines.extend(next.map(|next| format!("Next: {next}.")));
    lines
}

pub fn of(rows: &[Row]) -> String {
    let head = ["Brief", "Verdict", "Turns", "Time", "Report", "Branch"].map(str::to_owned);
    let columns = head.len() - usize::from(rows.iter().all(|row| row.branch.is_none()));
    let mut grid = vec![(head, BOLD)];
    grid.extend(rows.iter().map(cells));
    let width = |at: usize| {
        grid.iter()
            .map(|(cells, _)| cells[at].chars().count())
            .max()
    };
    let mut lines = vec![String::new()];
    for (number, (cells, style)) in grid.iter().enumerate() {
        let cell = |at: usize| {
            let style = if at == 1 || number == 0 {
                *style
            } else {
                Style::new()
            };
            let width = width(at).filter(|_| at + 1 < columns).unwrap_or(0);
            format!("{style}{:width$}{style:#}", cells[at])
        };
        lines.push((0..columns).map(cell).collect::<Vec<_>>().join("  "));
    }
    for row in rows {
        let is_news = row.verdict() != Verdict::Met || row.worktree.is_some();
        if is_news && !matches!(row.reached, Reached::NotStarted) {
            lines.push(format!("\n{BOLD}{}{BOLD:#}: {}", name(row), ending(row)));
        }
    }
    lines.join("\n")
}

fn name(row: &Row) -> String {
    one_line(&row.brief.to_string_lossy(), 200)
}

/// With the style of the verdict.
fn cells(row: &Row) -> ([String; 6], Style) {
    let (verdict, style) = match (&row.reached, row.verdict()) {
        (Reached::Error(_), _) => ("error", BAD),
        (Reached::NotStarted, _) => ("not run", DIM),
        (_, Verdict::Met) => ("met", GOOD),
        (_, Verdict::Review) => ("review", WARN),
        (_, Verdict::NotMet) => ("not met", BAD),
        (_, Verdict::Failed) => ("failed", BAD),
    };
    let goal = row.goal();
    let turns = goal.map(|goal| format!("{}/{}", goal.course.turns_used, goal.course.budget.turns));
    let time = goal.and_then(|goal| Some(duration(goal.judged?.since(goal.started).as_secs())));
    let cells = [
        Some(name(row)),
        Some(verdict.to_owned()),
        turns,
        time,
        goal.map(Goal::short_id),
        row.branch.clone(),
    ];
    (
        cells.map(|cell| cell.unwrap_or_else(|| "-".to_owned())),
        style,
    )
}
