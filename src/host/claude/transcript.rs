//! Claude Code's transcript: one record for each content block, joined by call id.

use std::path::{Path, PathBuf};

use super::Claude;
use super::results::{self, Details};
use crate::host::powershell::Dialect;
use crate::host::transcript::json::{Field, Json, fields};
use crate::host::transcript::{Action, Ended, Event, Format, HostGoal, Timed};
use crate::text::among;

fields!(Record {
    kind = "type", timestamp, cwd, message: Message, attachment, data, origin, content,
    result: Details = "toolUseResult", denial = "toolDenialKind", executed = "executedInput",
    is_meta = "isMeta", is_sidechain = "isSidechain",
});
fields!(Message {
    id,
    content: Block,
    usage
});
fields!(Usage {
    input_tokens,
    cache_creation_input_tokens,
    output_tokens
});
fields!(Block { kind = "type", id, name, input, tool_use_id, content, text, is_error });
fields!(Input {
    command,
    file_path,
    notebook_path,
    prompt,
    message
});
fields!(Attachment { kind = "type", condition, met, failed, sentinel, prompt, origin, mode = "commandMode" });
fields!(Origin { kind });
fields!(Progress { message });

/// Tools that change no file of the project.
const READ_ONLY: &str = "AskUserQuestion BashOutput CronDelete CronList EnterPlanMode \
    EnterWorktree ExitPlanMode Glob Grep KillBash KillShell LS LSP ListAgents \
    ListMcpResourcesTool NotebookRead PushNotification Read ReadMcpResourceDir \
    ReadMcpResourceDirTool ReadMcpResourceTool ReadNotifications RefreshMcpTools ReportFindings \
    Skill StructuredOutput TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoRead \
    TodoWrite ToolSearch WebFetch WebSearch";

impl Format for Claude {
    fn read(&self, line: &Json) -> Option<Vec<Timed>> {
        let mut timed = Vec::new();
        for record in line.records::<Record>()? {
            // Some versions nest a subagent's records in the parent's `progress` ones.
            let nested: Record = record.data.object::<Progress>().message.object();
            let (source, at) = match record.kind.parse() {
                Some("progress") => (
                    &nested,
                    nested.timestamp.moment().or(record.timestamp.moment()),
                ),
                _ => (&record, record.timestamp.moment()),
            };
            let cwd = source.cwd.path().or(record.cwd.path());
            let events = events(source, cwd).into_iter();
            timed.extend(events.map(|event| Timed { at, event }));
        }
        Some(timed)
    }

    fn recognises(&self, line: &Json) -> bool {
        let is_ours = |record: &Record| {
            matches!(record.kind.parse(), Some("user" | "assistant")) && record.message.is_object
        };
        line.records()
            .is_some_and(|records| records.iter().any(is_ours))
    }

    fn call_marks(&self) -> &'static [&'static str] {
        &["tool_use", "<task-notification>", "<bash-input>"]
    }

    fn session_marks(&self) -> &'static [&'static str] {
        &["goal"]
    }

    fn token_mark(&self) -> &'static str {
        "output_tokens"
    }

    fn side_transcripts(&self, main: &Path, _: &[String]) -> Vec<PathBuf> {
        let folder = main.with_extension("").join("subagents");
        crate::host::transcripts_under(&folder, |name| name.starts_with("agent-"))
    }
}

fn events(record: &Record, cwd: Option<PathBuf>) -> Vec<Event> {
    let content = &record.message.content;
    let blocks = content.items.iter();
    match record.kind.parse() {
        Some("assistant") => {
            let event = |block: &Block| match block.kind.parse() {
                Some("tool_use") => Some(Event::Started {
                    id: block.id.text()?,
                    action: action(block.name.parse()?, block.input, cwd.clone()),
                    backdated: false,
                }),
                Some("text") => Some(Event::Said),
                _ => None,
            };
            tokens(&record.message)
                .into_iter()
                .chain(blocks.filter_map(event))
                .collect()
        }
        Some("user") => {
            let results = blocks.filter(|block| block.kind.parse() == Some("tool_result"));
            let ended = results.flat_map(|block| ended(record, block, cwd.clone()));
            let ended: Vec<_> = ended.map(Event::Ended).collect();
            if !ended.is_empty() {
                return ended;
            }
            let parts = content.items.iter().map(|block| block.text.text());
            let text: String = parts.chain([content.string.clone()]).flatten().collect();
            prompt(record, &text, cwd)
        }
        Some("attachment") => attachment(&record.attachment.object())
            .into_iter()
            .collect(),
        Some("system") => cleared(&record.content.joined_text()).into_iter().collect(),
        _ => Vec::new(),
    }
}

fn tokens(message: &Message) -> Option<Event> {
    let usage: Usage = message.usage.parse()?;
    let parts = [
        usage.input_tokens,
        usage.cache_creation_input_tokens,
        usage.output_tokens,
    ];
    Some(Event::Tokens {
        response: message.id.text()?,
        count: parts
            .iter()
            .fold(0, |sum, part| part.count().saturating_add(sum)),
    })
}

pub fn action(tool: &str, input: Field, cwd: Option<PathBuf>) -> Action {
    let input: Input = input.object();
    let action = match tool {
        // A monitor with no command watches a WebSocket.
        "Monitor" if !input.command.is_present() => Some(Action::Read),
        "Bash" | "Monitor" | "PowerShell" => input.command.text().map(|line| Action::Shell {
            command: Dialect::of_shell(tool).to_posix(line),
            cwd,
        }),
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => {
            let path = input.file_path.path().or(input.notebook_path.path());
            path.map(|path| Action::Edit(vec![cwd.unwrap_or_default().join(path)]))
        }
        "CronCreate" | "ScheduleWakeup" | "SendMessage" => {
            let text = input.prompt.text().or(input.message.text());
            Some(Action::Schedule(text.unwrap_or_default()))
        }
        "Agent" | "Task" | "Workflow" => Some(Action::Delegate),
        _ => among(READ_ONLY, tool).then_some(Action::Read),
    };
    action.unwrap_or(Action::Unknown)
}

/// The call's own end, and that of a background task that it reports on.
fn ended(record: &Record, block: &Block, cwd: Option<PathBuf>) -> Vec<Ended> {
    let (ending, output) = match block.is_error.is_true() {
        true => results::failure(block.content.joined_text(), record.denial.is_present()),
        false => results::success(block.content, &record.result),
    };
    let executed = [record.executed, record.result.executed];
    let own = block.tool_use_id.text().map(|id| Ended {
        id,
        ending,
        output,
        command: executed
            .iter()
            .find_map(|input| input.object::<Input>().command.text()),
        cwd,
    });
    own.into_iter()
        .chain(results::polled(&record.result))
        .collect()
}

fn prompt(record: &Record, text: &str, cwd: Option<PathBuf>) -> Vec<Event> {
    // The agent can write a scheduled prompt or a subagent's task, so neither is believed.
    let is_from_host = match record.origin.object::<Origin>().kind.parse() {
        Some("task-notification") => true,
        Some(_) => false,
        None => !record.is_meta.is_true() && !record.is_sidechain.is_true(),
    };
    if let Some(typed) = text.strip_prefix("<bash-input>") {
        let command = typed.trim_end_matches("</bash-input>").to_owned();
        let id = format!("typed at {}", record.timestamp.raw());
        let started = Event::Started {
            id: id.clone(),
            action: Action::Shell { command, cwd },
            backdated: false,
        };
        return vec![
            started,
            Event::Ended(Ended {
                id,
                ..Ended::default()
            }),
        ];
    }
    let notice = results::notification(text).filter(|_| is_from_host);
    let clear =
        cleared(text).filter(|_| !record.is_meta.is_true() && !record.is_sidechain.is_true());
    let events = [cwd.map(Event::Directory), notice.map(Event::Ended), clear];
    events.into_iter().flatten().collect()
}

/// `/goal clear` writes no `goal_status` once the host's judge has ended the goal itself.
fn cleared(text: &str) -> Option<Event> {
    let rest = text.strip_prefix("<command-name>/goal</command-name>")?;
    let argument = results::between(rest, "<command-args>", "</command-args>")?;
    super::hook::clears_the_goal(argument).then_some(Event::HostGoal(HostGoal::Cleared))
}

fn attachment(attachment: &Attachment) -> Option<Event> {
    match attachment.kind.parse()? {
        "goal_status" => {
            let change = match (attachment.sentinel.is_true(), attachment.met.is_true()) {
                (true, true) => HostGoal::Cleared,
                (true, false) => HostGoal::Set(attachment.condition.text()?),
                (false, met) if met || attachment.failed.is_true() => HostGoal::Finished,
                (false, _) => return None,
            };
            Some(Event::HostGoal(change))
        }
        "queued_command" => {
            let kinds = [attachment.mode, attachment.origin.object::<Origin>().kind];
            let is_from_host = kinds
                .iter()
                .any(|kind| kind.parse() == Some("task-notification"));
            let notice = results::notification(&attachment.prompt.joined_text());
            notice.filter(|_| is_from_host).map(Event::Ended)
        }
        _ => None,
    }
}
