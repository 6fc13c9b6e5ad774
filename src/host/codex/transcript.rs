//! Codex's rollout. Only the host's own records are read: in code mode a tool's
//! output is whatever the model's script chose to print.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Codex, script};
use crate::host::powershell::Dialect;
use crate::host::transcript::json::{Field, Json, fields};
use crate::host::transcript::{Action, Completion, Ended, Event, Format, HostGoal, Timed};
use crate::os::moment::Moment;
use crate::shell::program_name;
use crate::text::shell_word;

fields!(Record { kind = "type", timestamp, payload: Payload });
fields!(Payload {
    kind = "type", item: Item, started_at_ms, completed_at_ms, response_id, usage, cwd, goal,
    name, call_id, arguments, input, output, role, content,
});
fields!(
    /// An `item_completed` item, or an older `exec_command_end` or `patch_apply_end` event.
    Item {
        kind = "type", id, call_id, command, cwd, exit_code, aggregated_output, changes,
        agent_thread_id,
    }
);
fields!(
    /// In older rollouts the payload is itself the item, so such a line is read again as this.
    Older { payload }
);
fields!(Change { move_path });
fields!(Usage {
    input_tokens,
    cached_input_tokens,
    output_tokens
});
fields!(Goal { objective, status });
fields!(Arguments {
    cmd,
    command,
    workdir,
    shell,
    session_id,
    chars
});

impl Format for Codex {
    fn read(&self, line: &Json) -> Option<Vec<Timed>> {
        let records = line.records::<Record>()?;
        let older = LazyCell::new(|| line.records::<Older>().unwrap_or_default());
        let timed = records.iter().enumerate().flat_map(|(at, record)| {
            events(record, || older.get(at).map(|own| own.payload.object()))
        });
        Some(timed.collect())
    }

    fn recognises(&self, line: &Json) -> bool {
        let is_ours = |record: &Record| record.payload.is_object && record.kind.is_present();
        line.records()
            .is_some_and(|records| records.iter().any(is_ours))
    }

    fn call_marks(&self) -> &'static [&'static str] {
        &["item_completed", "call_id", "\"cwd\""]
    }

    fn session_marks(&self) -> &'static [&'static str] {
        &["goal", "SubAgentActivity"]
    }

    fn token_mark(&self) -> &'static str {
        "token_usage_record"
    }

    /// Rollouts are filed by day, and a subagent may start on a later one than its parent.
    fn side_transcripts(&self, main: &Path, named: &[String]) -> Vec<PathBuf> {
        let is_named = |name: &str| named.iter().any(|id| name.ends_with(id));
        let mut found = Vec::new();
        for folder in main.ancestors().skip(1).take(4) {
            if found.len() < named.len() {
                found = crate::host::transcripts_under(folder, is_named);
            }
            let name = folder.file_name().unwrap_or_default().as_encoded_bytes();
            if !name.iter().all(u8::is_ascii_digit) {
                break;
            }
        }
        found
    }
}

fn events<'a>(record: &Record, older_item: impl Fn() -> Option<Item<'a>>) -> Vec<Timed> {
    let payload = &record.payload;
    let at = record.timestamp.moment();
    let millis = |field: Field| field.parse().map(Moment::from_millis).or(at);
    let event = match (record.kind.parse(), payload.kind.parse()) {
        (Some("event_msg"), Some("item_completed")) => {
            let times = [payload.started_at_ms, payload.completed_at_ms].map(millis);
            return item(&payload.item, times);
        }
        (Some("event_msg"), Some("exec_command_end" | "patch_apply_end")) => {
            return item(&older_item().unwrap_or_default(), [at, at]);
        }
        (Some("event_msg"), Some("thread_goal_updated")) => goal(&payload.goal.object()),
        (Some("session_meta" | "turn_context"), _) => payload.cwd.path().map(Event::Directory),
        (Some("token_usage_record"), _) => tokens(payload),
        (Some("response_item"), Some("function_call" | "custom_tool_call")) => {
            return call(payload).map(|event| Timed { at, event }).collect();
        }
        (Some("response_item"), Some("function_call_output" | "custom_tool_call_output")) => {
            return call_output(payload)
                .map(|event| Timed { at, event })
                .collect();
        }
        (Some("response_item"), Some("message")) if payload.role.parse() == Some("user") => {
            let cleared = "<codex_internal_context source=\"user_goal\">\nUser cleared the goal.";
            let is_cleared = payload.content.joined_text().starts_with(cleared);
            is_cleared.then_some(Event::HostGoal(HostGoal::Cleared))
        }
        _ => None,
    };
    event.map(|event| Timed { at, event }).into_iter().collect()
}

/// Codex writes an item only when it completes, but the record holds its start time too.
fn item(item: &Item, [started, completed]: [Option<Moment>; 2]) -> Vec<Timed> {
    let (action, ending) = match item.kind.parse() {
        Some("CommandExecution" | "exec_command_end") => {
            let ending = match item.exit_code.parse() {
                Some(..0) => Completion::Killed,
                Some(code) => Completion::Exited(code),
                None => Completion::NeverRan,
            };
            (shell(item.command, item.cwd, Dialect::NATIVE), ending)
        }
        Some("FileChange" | "patch_apply_end") => {
            let changes: BTreeMap<PathBuf, Change> = item.changes.object();
            let moved = changes
                .values()
                .filter_map(|change| change.move_path.path());
            let paths: Vec<_> = changes.keys().cloned().chain(moved).collect();
            let action = if paths.is_empty() {
                Action::Unknown
            } else {
                Action::Edit(paths)
            };
            (action, Completion::Unknown)
        }
        Some("McpToolCall") => (Action::Unknown, Completion::Unknown),
        Some("SubAgentActivity") => {
            let event = item.agent_thread_id.text().map(Event::Subagent);
            return Vec::from_iter(event.map(|event| Timed {
                at: completed,
                event,
            }));
        }
        _ => return Vec::new(),
    };
    let id = item.id.text().or(item.call_id.text()).unwrap_or_default();
    let start = Event::Started {
        id: id.clone(),
        action,
        backdated: true,
    };
    let end = Event::Ended(Ended {
        id,
        ending,
        output: item.aggregated_output.text().unwrap_or_default().into(),
        ..Ended::default()
    });
    vec![
        Timed {
            at: started,
            event: start,
        },
        Timed {
            at: completed,
            event: end,
        },
    ]
}

/// `command` is a line in `dialect`, or a program with its arguments.
pub fn shell(command: Field, cwd: Field, dialect: Dialect) -> Action {
    let words: Vec<_> = command
        .items()
        .iter()
        .filter_map(|word| word.text())
        .collect();
    let line = match words.as_slice() {
        [] => command.text().map(|line| dialect.to_posix(line)),
        [shell, flag, line] if (flag == "-lc" || flag == "-c") && reads_as_bash(shell, line) => {
            Some(line.clone())
        }
        [shell, .., flag, line]
            if flag == "-Command" && Dialect::of_shell(shell) == Dialect::PowerShell =>
        {
            Some(Dialect::PowerShell.to_posix(line.clone()))
        }
        words => Some(
            words
                .iter()
                .map(|w| shell_word(w))
                .collect::<Vec<_>>()
                .join(" "),
        ),
    };
    let cwd = cwd.text().map(|cwd| folder(&cwd));
    line.map_or(Action::Unknown, |command| Action::Shell { command, cwd })
}

/// Whether `shell -c line` means what it would in bash. A real shell can be at any absolute path,
/// such as `/opt/local/bin/zsh`, but `./scripts/sh` is one of the project's scripts.
fn reads_as_bash(shell: &str, line: &str) -> bool {
    let name = program_name(shell);
    // To a plain `sh`, `a &> file` puts `a` in the background.
    let is_known = name == "bash" || name == "zsh" || name == "sh" && !line.contains("&>");
    is_known && (name == shell || Path::new(shell).is_absolute())
}

/// A path or a `file://` URL, as a plain path.
fn folder(cwd: &str) -> PathBuf {
    let Some(encoded) = cwd.strip_prefix("file://") else {
        return dunce::simplified(Path::new(cwd)).to_owned();
    };
    let path = percent_encoding::percent_decode_str(encoded).decode_utf8_lossy();
    match path.as_bytes() {
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => path[1..].into(),
        [b'/', ..] => path.as_ref().into(),
        _ => format!("//{path}").into(),
    }
}

fn tokens(payload: &Payload) -> Option<Event> {
    let usage: Usage = payload.usage.parse()?;
    let uncached = usage
        .input_tokens
        .count()
        .saturating_sub(usage.cached_input_tokens.count());
    Some(Event::Tokens {
        response: payload.response_id.text()?,
        count: uncached.saturating_add(usage.output_tokens.count()),
    })
}

fn goal(goal: &Goal) -> Option<Event> {
    Some(Event::HostGoal(match goal.status.parse()? {
        "active" => HostGoal::Set(goal.objective.text()?),
        "paused" => HostGoal::Paused,
        _ => HostGoal::Finished,
    }))
}

/// A call that the model made directly. Older rollouts have no other record of it.
fn call(payload: &Payload) -> impl Iterator<Item = Event> {
    let json = payload.arguments.text().unwrap_or_default();
    let arguments: Arguments = serde_json::from_str(&json).unwrap_or_default();
    let input = payload.input.text().unwrap_or_default();
    let name = payload.name.parse().unwrap_or("");
    let dialect =
        (arguments.shell.text()).map_or(Dialect::NATIVE, |shell| Dialect::of_shell(&shell));
    let action = match name {
        "exec_command" => shell(arguments.cmd, arguments.workdir, dialect),
        "shell" | "shell_command" => shell(arguments.command, arguments.workdir, dialect),
        "write_stdin" if arguments.chars.text().is_some_and(|c| !c.is_empty()) => Action::Unknown,
        "write_stdin" => Action::Poll(arguments.session_id.raw().to_owned()),
        "apply_patch" => patched(&input),
        "spawn_agent" => Action::Delegate,
        "exec" if script::types_into_a_shell(&input) => Action::Unknown,
        _ => Action::Read,
    };
    let commands = if name == "exec" {
        script::commands(&input)
    } else {
        Vec::new()
    };
    let id = payload.call_id.text().unwrap_or_default();
    let calls = [(wrapper_id(&id), Action::Wrapper(commands)), (id, action)];
    calls.into_iter().map(|(id, action)| Event::Started {
        id,
        action,
        backdated: false,
    })
}

fn wrapper_id(call: &str) -> String {
    format!("around {call}")
}

fn patched(patch: &str) -> Action {
    let leads = [
        "*** Add File: ",
        "*** Update File: ",
        "*** Delete File: ",
        "*** Move to: ",
    ];
    let path = |line: &str| {
        leads
            .iter()
            .find_map(|lead| line.strip_prefix(lead))
            .map(PathBuf::from)
    };
    let paths: Vec<_> = patch.lines().filter_map(path).collect();
    if paths.is_empty() {
        Action::Unknown
    } else {
        Action::Edit(paths)
    }
}

/// The host writes a header, then `Output:`. The exit code is taken from the header's last such
/// line, since one version starts the header with the command, which could imitate that line.
fn call_output(payload: &Payload) -> impl Iterator<Item = Event> {
    let text = match payload.kind.parse() {
        Some("function_call_output") => payload.output.joined_text(),
        _ => String::new(),
    };
    let parts = text
        .split_once("\nOutput:\n")
        .or(text.strip_suffix("\nOutput:").zip(Some("")));
    let (header, output) = parts.unwrap_or_default();
    let ending = header.lines().rev().find_map(|line| {
        if let Some(session) = line.strip_prefix("Process running with session ID ") {
            return Some(Completion::Background(session.to_owned()));
        }
        let code = line
            .strip_prefix("Process exited with code ")
            .or(line.strip_prefix("Exit code: "));
        code?.parse().ok().map(Completion::Exited)
    });
    let id = payload.call_id.text().unwrap_or_default();
    let wrapper = Ended {
        id: wrapper_id(&id),
        ..Ended::default()
    };
    let own = Ended {
        id,
        ending: ending.unwrap_or_default(),
        output: output.to_owned().into(),
        ..Ended::default()
    };
    [own, wrapper].into_iter().map(Event::Ended)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_url_gives_its_path_on_any_system() {
        for (url, path) in [
            ("file:///home/me/a%20b", "/home/me/a b"),
            ("file:///C:/Users/me/p", "C:/Users/me/p"),
            ("file://server/share/p", "//server/share/p"),
        ] {
            assert_eq!(folder(url).to_str(), Some(path));
        }
    }
}
