//! How a Claude Code call ended. There is no exit-code field, and "no error" is not exit 0.

use crate::transcript::json::{Field, fields};
use crate::transcript::{Ended, Ending, Output};

fields!(Details {
    stdout, stderr, interrupted, task, status,
    excuse = "returnCodeInterpretation", meaning = "exitMeaning", executed = "executedInput",
    task_id = "backgroundTaskId", task_file = "backgroundOutputPath", saved = "persistedOutputPath",
    shell_id = "shellId", exit_code = "exitCode",
});
fields!(Task { task_id, status, output, exit_code = "exitCode" });

pub fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

pub fn executed_input(result: Field) -> Field {
    result.object::<Details>().executed
}

pub fn failure(content: String, was_denied: bool) -> (Ending, Output) {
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
        return (Ending::Exited(code), rest.to_owned().into());
    }
    let never_ran = was_denied || REFUSALS.iter().any(|start| content.starts_with(start));
    let ending = if never_ran {
        Ending::NeverRan
    } else {
        Ending::Failed
    };
    (ending, content.into())
}

pub fn success(content: String, result: Field) -> (Ending, Output) {
    let details: Details = result.object();
    let saved_at = |lead| {
        let path = content.split_once(lead)?.1.lines().next()?;
        let end = [".output", ".txt"]
            .iter()
            .find_map(|e| Some(path.find(e)? + e.len()))?;
        Some(path[..end].into())
    };
    // A subagent's records have no details, only the text that its model saw.
    let announced = [
        "Command running in background",
        "Command did not complete",
        "Command was manually backgrounded",
    ]
    .iter()
    .any(|start| content.starts_with(start));
    let task_in_text = || {
        let id = content.split_once("ID: ").filter(|_| announced)?.1;
        Some(id.split([')', '.']).next()?.to_owned())
    };
    if let Some(task) = details.task_id.text().or_else(task_in_text) {
        let file = details
            .task_file
            .path()
            .or_else(|| saved_at("written to: "));
        return (
            Ending::Background(task),
            Output {
                text: String::new(),
                file,
            },
        );
    }
    let Some(stdout) = details.stdout.text() else {
        let is_saved = content.starts_with("<persisted-output>");
        let file = saved_at("saved to: ").filter(|_| is_saved);
        let is_silent = content == "(Bash completed with no output)";
        let text = if is_silent { String::new() } else { content };
        return (Ending::ZeroOrExcused, Output { text, file });
    };
    let ending = if details.interrupted.is_true() {
        Ending::Killed
    } else if details.excuse.is_present() || details.meaning.is_present() {
        Ending::Exited(1)
    } else {
        Ending::Exited(0)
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

/// A finished background task, as `TaskOutput` or the older `BashOutput` reports it.
pub fn polled(result: Field) -> Option<Ended> {
    let details: Details = result.object();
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
    let code = code.and_then(|(_, digits)| digits.parse().ok());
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

fn task_ending(status: &str, code: Option<i32>) -> Option<Ending> {
    Some(match (status, code) {
        ("completed", Some(code)) | ("failed", Some(code @ 1..)) => Ending::Exited(code),
        ("completed", None) => Ending::Unknown,
        ("failed", _) => Ending::Failed,
        ("killed" | "stopped", _) => Ending::Killed,
        _ => return None,
    })
}
