//! How a Claude Code call ended. There is no exit-code field, and "no error" is not exit 0.

use std::path::PathBuf;

use crate::host::transcript::json::{Field, fields};
use crate::host::transcript::{Completion, Ended, Output};
use crate::text::clip;

fields!(pub Details {
    stdout, stderr, interrupted, task, status,
    excuse = "returnCodeInterpretation", meaning = "exitMeaning", executed = "executedInput",
    task_id = "backgroundTaskId", task_file = "backgroundOutputPath", saved = "persistedOutputPath",
    shell_id = "shellId", exit_code = "exitCode",
});
fields!(Task { task_id, status, output, exit_code = "exitCode" });

pub fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

pub fn failure(content: String, was_denied: bool) -> (Completion, Output) {
    const REFUSALS: &[&str] = &[
        "<tool_use_error>",
        "The user doesn't want",
        "Permission to use",
        "This command requires approval",
        "Claude requested permissions",
    ];
    let (first, rest) = content.split_once('\n').unwrap_or((&content, ""));
    if let Some(code) = first
        .strip_prefix("Exit code ")
        .and_then(|c| c.parse().ok())
    {
        return (Completion::Exited(code), rest.to_owned().into());
    }
    let never_ran = was_denied || REFUSALS.iter().any(|start| content.starts_with(start));
    let ending = if never_ran {
        Completion::NeverRan
    } else {
        Completion::Failed
    };
    (ending, content.into())
}

/// `shown` is the text that the model saw. A subagent's records have only that, and no details.
pub fn success(shown: Field, details: &Details) -> (Completion, Output) {
    if let Some(task) = details.task_id.text().or_else(|| announced_task(shown)) {
        let in_text = || path_after(&shown.joined_text(), "written to: ");
        let (text, file) = (String::new(), details.task_file.path().or_else(in_text));
        return (Completion::Background(task), Output { text, file });
    }
    let Some(stdout) = details.stdout.text() else {
        return as_shown(shown.joined_text());
    };
    let ending = if details.interrupted.is_true() {
        Completion::Killed
    } else if details.excuse.is_present() || details.meaning.is_present() {
        Completion::Exited(1)
    } else {
        Completion::Exited(0)
    };
    let stderr = details.stderr.text().unwrap_or_default();
    let stderr = stderr.split("Shell cwd was reset to ").next().unwrap_or("");
    let text = if stderr.trim().is_empty() {
        stdout
    } else {
        format!("{stderr}\n{stdout}")
    };
    (
        ending,
        Output {
            text,
            file: details.saved.path(),
        },
    )
}

/// The id of the task that a call was moved to the background as.
fn announced_task(shown: Field) -> Option<String> {
    const ANNOUNCEMENTS: [&str; 3] = [
        "Command running in background",
        "Command did not complete",
        "Command was manually backgrounded",
    ];
    if let Some(rest) = shown.raw().strip_prefix("\"Monitor started (task ") {
        return Some(rest.split([',', ')']).next()?.to_owned());
    }
    // Most texts are long outputs, which are not worth decoding.
    let text = clip(shown.raw(), 100)
        .contains("Command ")
        .then(|| shown.joined_text())?;
    let is_announced = ANNOUNCEMENTS.iter().any(|start| text.starts_with(start));
    let id = text.split_once("ID: ").filter(|_| is_announced)?.1;
    Some(id.split([')', '.']).next()?.to_owned())
}

fn as_shown(text: String) -> (Completion, Output) {
    let is_saved = text.starts_with("<persisted-output>");
    let file = is_saved.then(|| path_after(&text, "saved to: ")).flatten();
    let is_silent = [
        "(Bash completed with no output)",
        "(PowerShell completed with no output)",
    ]
    .contains(&text.as_str());
    let text = if is_silent { String::new() } else { text };
    (Completion::ZeroOrExcused, Output { text, file })
}

fn path_after(text: &str, lead: &str) -> Option<PathBuf> {
    let line = text.split_once(lead)?.1.lines().next()?;
    let through = |ending: &str| Some(line[..line.find(ending)? + ending.len()].into());
    through(".output").or_else(|| through(".txt"))
}

/// A finished background task, as `TaskOutput` or the older `BashOutput` reports it.
pub fn polled(details: &Details) -> Option<Ended> {
    let task: Task = details.task.object();
    let (id, status, code, output) = match details.shell_id.is_present() {
        true => (
            details.shell_id,
            details.status,
            details.exit_code,
            details.stdout,
        ),
        false => (task.task_id, task.status, task.exit_code, task.output),
    };
    Some(Ended {
        id: id.text()?,
        ending: task_ending(status.parse()?, code.parse())?,
        output: output.text().unwrap_or_default().into(),
        ..Ended::default()
    })
}

/// The summary quotes a description that the agent wrote, so only its end is read.
pub fn notification(text: &str) -> Option<Ended> {
    let text = text.trim_start().strip_prefix("<task-notification>")?;
    let (fields, summary) = text.split_once("<summary>").unwrap_or((text, ""));
    let summary = summary
        .rsplit_once("</summary>")
        .map_or("", |(summary, _)| summary);
    let code = summary.trim_end_matches(')').rsplit_once("exit code ");
    let code = match summary.starts_with("Monitor ") {
        true => monitors_exit_code(summary),
        false => code.and_then(|(_, digits)| digits.parse().ok()),
    };
    Some(Ended {
        id: between(fields, "<task-id>", "</task-id>")?.to_owned(),
        ending: task_ending(between(fields, "<status>", "</status>")?, code)?,
        output: Output {
            text: String::new(),
            file: between(fields, "<output-file>", "</output-file>").map(Into::into),
        },
        ..Ended::default()
    })
}

/// `Monitor "NAME" stream ended`, or `Monitor "NAME" script failed (exit 3)`.
fn monitors_exit_code(summary: &str) -> Option<i32> {
    let (_, end) = summary.rsplit_once("\" ")?;
    match end {
        "stream ended" => Some(0),
        _ => between(end, "(exit ", ")")?.parse().ok(),
    }
}

fn task_ending(status: &str, code: Option<i32>) -> Option<Completion> {
    Some(match (status, code) {
        ("completed", Some(code)) | ("failed", Some(code @ 1..)) => Completion::Exited(code),
        ("completed", None) => Completion::Unknown,
        ("failed", _) => Completion::Failed,
        ("killed" | "stopped", _) => Completion::Killed,
        _ => return None,
    })
}
