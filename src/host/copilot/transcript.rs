//! Copilot CLI's `events.jsonl`. Subagents' records are in the same file.

use std::path::{Path, PathBuf};

use super::Copilot;
use crate::host::powershell::Dialect;
use crate::host::transcript::json::{Json, fields};
use crate::host::transcript::{Action, Completion, Ended, Event, Format, Output, Timed};
use crate::text::among;

fields!(pub Record { kind = "type", id, timestamp, data: Data, agent = "agentId" });
fields!(pub Data {
    arguments, content, success, error, result, usage, context, input, notice = "kind", hook = "hookType",
    call = "toolCallId", tool = "toolName", shell = "shellExecution", is_users = "isUserRequested",
});
fields!(Arguments { command, path, shell = "shellId" });
fields!(Shown { content });
fields!(Failure { code });
fields!(Execution { code = "exitCode" });
fields!(Context { cwd });
fields!(Usage { input = "inputTokens", output = "outputTokens", cached = "cacheReadTokens" });

/// Tools that change no file of the project.
const READ_ONLY: &str = "ask_user fetch_copilot_cli_documentation glob grep list_agents list_bash \
    list_powershell read_agent report_intent rg session_store_sql skill sql task_complete view \
    web_fetch web_search";

impl Format for Copilot {
    fn read(&self, line: &Json) -> Option<Vec<Timed>> {
        let timed = |record: &Record| {
            let at = record.timestamp.moment();
            event(record).map(|event| Timed { at, event })
        };
        Some(line.records()?.iter().filter_map(timed).collect())
    }

    fn recognises(&self, line: &Json) -> bool {
        let is_ours = |record: &Record| {
            let kind = record.kind.parse();
            record.data.is_object && matches!(kind, Some("session.start" | "tool.execution_start"))
        };
        line.records()
            .is_some_and(|records| records.iter().any(is_ours))
    }

    fn call_marks(&self) -> &'static [&'static str] {
        &["tool.execution_"]
    }

    fn session_marks(&self) -> &'static [&'static str] {
        &["goalify", "\"context\""]
    }

    fn token_mark(&self) -> &'static str {
        "session.usage_record"
    }

    fn side_transcripts(&self, _: &Path, _: &[String]) -> Vec<PathBuf> {
        Vec::new()
    }
}

fn event(record: &Record) -> Option<Event> {
    let data = &record.data;
    Some(match record.kind.parse()? {
        "session.start" | "session.resume" => {
            Event::Directory(data.context.object::<Context>().cwd.path()?)
        }
        "tool.execution_start" => Event::Started {
            id: data.call.text()?,
            action: action(data.tool.parse()?, &data.arguments.object()).unwrap_or(Action::Unknown),
            backdated: false,
        },
        "tool.execution_complete" if !data.is_users.is_true() => {
            let (ending, output, _) = result(data);
            Event::Ended(Ended {
                id: data.call.text()?,
                ending,
                output,
                ..Ended::default()
            })
        }
        "session.usage_record" => {
            let usage: Usage = data.usage.object();
            let uncached = usage.input.count().saturating_sub(usage.cached.count());
            Event::Tokens {
                response: record.id.text()?,
                count: uncached.saturating_add(usage.output.count()),
            }
        }
        _ => return None,
    })
}

fn action(tool: &str, arguments: &Arguments) -> Option<Action> {
    match tool {
        "bash" | "powershell" => Some(Action::Shell {
            command: Dialect::of_shell(tool).to_posix(arguments.command.text()?),
            cwd: None,
        }),
        // When a background command ends, the host itself reads its output with this tool.
        "read_bash" | "read_powershell" | "stop_bash" | "stop_powershell" => {
            arguments.shell.text().map(Action::Poll)
        }
        "create" | "edit" => arguments.path.path().map(|path| Action::Edit(vec![path])),
        "task" => Some(Action::Delegate),
        _ => among(READ_ONLY, tool).then_some(Action::Read),
    }
}

/// How a call ended, its output, and the id of the shell whose end it reports.
/// `success` is true whatever the exit code. The host adds a last line that says more.
pub fn result(data: &Data) -> (Completion, Output, Option<String>) {
    if !data.success.is_true() {
        let ending = match data.error.object::<Failure>().code.parse() {
            Some("denied" | "rejected") => Completion::NeverRan,
            _ => Completion::Failed,
        };
        return (ending, Output::default(), None);
    }
    let content = data.result.object::<Shown>().content.joined_text();
    let (body, trailer) = content.rsplit_once('<').unwrap_or_default();
    let after = |lead: &str| trailer.strip_prefix(lead)?.strip_suffix('>');
    let before = |text: &str, words: &str| Some(text.split_once(words)?.0.to_owned());
    if let Some((shell, code)) =
        after("shellId: ").and_then(|rest| rest.rsplit_once(" completed with exit code "))
    {
        let recorded = data.shell.object::<Execution>().code.parse();
        let code = recorded.or(code.parse().ok());
        let ending = code.map_or(Completion::Unknown, Completion::Exited);
        return (ending, output(body), Some(shell.to_owned()));
    }
    if let Some(shell) = after("command with id: ").and_then(|rest| before(rest, " stopped")) {
        return (Completion::Killed, Output::default(), Some(shell));
    }
    // The output so far is left out, since the last read repeats it.
    let running =
        after("command with shellId: ").and_then(|rest| before(rest, " is still running"));
    let started = after("command started in background with shellId: ").map(str::to_owned);
    let ending = running.or(started).map(Completion::Background);
    (ending.unwrap_or_default(), Output::default(), None)
}

/// Over 20 KB, only the start is in the record, under a line that names a file with all of it.
fn output(body: &str) -> Output {
    let first = body.lines().next().unwrap_or("");
    let saved = first
        .strip_prefix("Output too large to read at once")
        .and_then(|rest| rest.split_once("Saved to: "));
    Output {
        text: body.to_owned(),
        file: saved.map(|(_, path)| path.into()),
    }
}
