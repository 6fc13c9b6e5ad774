//! Gemini CLI's transcript: a change log in which a message is written again as its calls end.
//! Compression removes messages by id, which is ignored, or the evidence would go with them.

use std::path::{Path, PathBuf};

use super::Gemini;
use crate::host::powershell::Dialect;
use crate::host::transcript::json::{Field, Json, fields};
use crate::host::transcript::{Action, Completion, Ended, Event, Format, Timed};
use crate::os::moment::Moment;
use crate::text::among;

fields!(Record { kind = "type", id, timestamp, tokens, calls: Call = "toolCalls", project = "projectHash" });
fields!(Tokens {
    input,
    cached,
    output,
    thoughts
});
fields!(Call {
    id,
    name,
    args,
    status,
    timestamp,
    result: Part
});
fields!(Arguments {
    command,
    dir_path,
    directory,
    file_path
});
fields!(Part {
    function: Function = "functionResponse"
});
fields!(Function { response: Response });
fields!(Response { output });

/// Tools that change no file of the project.
const READ_ONLY: &str = "activate_skill ask_user complete_task enter_plan_mode exit_plan_mode \
    get_internal_docs glob google_web_search grep_search list_background_processes list_directory \
    list_mcp_resources read_background_output read_file read_many_files read_mcp_resource \
    search_file_content tracker_add_dependency tracker_create_task tracker_get_task \
    tracker_list_tasks tracker_update_task tracker_visualize update_topic web_fetch write_todos";

impl Format for Gemini {
    fn read(&self, line: &Json) -> Option<Vec<Timed>> {
        let mut timed = Vec::new();
        for record in line.records::<Record>()? {
            if record.kind.parse() != Some("gemini") {
                continue;
            }
            let at = record.timestamp.moment();
            timed.extend(tokens(&record).map(|event| Timed { at, event }));
            let calls = record.calls.items.iter();
            timed.extend(calls.flat_map(|call| events(call, at)));
        }
        Some(timed)
    }

    fn recognises(&self, line: &Json) -> bool {
        let is_ours = |r: &Record| r.project.is_present() || r.kind.parse() == Some("gemini");
        line.records()
            .is_some_and(|records| records.iter().any(is_ours))
    }

    fn call_marks(&self) -> &'static [&'static str] {
        &["toolCalls"]
    }

    fn session_marks(&self) -> &'static [&'static str] {
        &["goalify"]
    }

    fn token_mark(&self) -> &'static str {
        "\"tokens\""
    }

    /// Subagents' files are in a folder named for the session: `1a2b3c4d-…/` for
    /// `session-DATE-1a2b3c4d.jsonl`.
    fn side_transcripts(&self, main: &Path, _: &[String]) -> Vec<PathBuf> {
        let stem = main.file_stem().unwrap_or_default().to_string_lossy();
        let (Some((_, id)), Some(chats)) = (stem.rsplit_once('-'), main.parent()) else {
            return Vec::new();
        };
        let entries = std::fs::read_dir(chats).into_iter().flatten().flatten();
        entries
            .filter(|entry| id.len() == 8 && entry.file_name().to_string_lossy().starts_with(id))
            .flat_map(|folder| crate::host::transcripts_under(&folder.path(), |_| true))
            .collect()
    }
}

fn tokens(record: &Record) -> Option<Event> {
    let tokens: Tokens = record.tokens.parse()?;
    let uncached = tokens.input.count().saturating_sub(tokens.cached.count());
    let made = tokens
        .output
        .count()
        .saturating_add(tokens.thoughts.count());
    Some(Event::Tokens {
        response: record.id.text()?,
        count: uncached.saturating_add(made),
    })
}

fn events(call: &Call, asked: Option<Moment>) -> Vec<Timed> {
    let (Some(id), Some(tool)) = (call.id.text(), call.name.parse()) else {
        return Vec::new();
    };
    let action = action(tool, call.args);
    let is_shell = matches!(action, Action::Shell { .. });
    let start = Event::Started {
        id: id.clone(),
        action,
        backdated: true,
    };
    let mut timed = vec![Timed {
        at: asked,
        event: start,
    }];
    let (ending, output) = match call.status.parse() {
        Some("success") if is_shell => shell_ending(&output(call).unwrap_or_default()),
        Some("success") => (Completion::Unknown, String::new()),
        Some("error") => (Completion::NeverRan, String::new()),
        Some("cancelled") => (Completion::Killed, String::new()),
        _ => return timed,
    };
    let ended = Ended {
        id,
        ending,
        output: output.into(),
        ..Ended::default()
    };
    timed.push(Timed {
        at: call.timestamp.moment(),
        event: Event::Ended(ended),
    });
    timed
}

fn output(call: &Call) -> Option<String> {
    call.result.items.first()?.function.response.output.text()
}

pub fn action(tool: &str, arguments: Field) -> Action {
    let arguments: Arguments = arguments.object();
    let action = match tool {
        "run_shell_command" => arguments.command.text().map(|line| Action::Shell {
            command: Dialect::NATIVE.to_posix(line),
            cwd: arguments.dir_path.path().or(arguments.directory.path()),
        }),
        "replace" | "write_file" => arguments.file_path.path().map(|p| Action::Edit(vec![p])),
        "invoke_agent" => Some(Action::Delegate),
        _ => among(READ_ONLY, tool).then_some(Action::Read),
    };
    action.unwrap_or(Action::Unknown)
}

/// `status` is `success` whatever the exit code, and exit 0 has no line of its own. So a
/// pass is the process-group trailer with no exit or signal line before it.
fn shell_ending(text: &str) -> (Completion, String) {
    let text = text
        .trim_end()
        .trim_end_matches("</untrusted_context>")
        .trim_end();
    let Some((before, body)) = text.split_once("Output: ") else {
        return (Completion::Unknown, String::new());
    };
    let (mut body, trailer) = body.rsplit_once('\n').unwrap_or((body, ""));
    let is_finished = trailer.starts_with("Process Group PGID: ") && !before.contains("Command ");
    let mut ending = if is_finished {
        Completion::Exited(0)
    } else {
        Completion::Unknown
    };
    while let Some((earlier, line)) = body.rsplit_once('\n').filter(|_| is_finished) {
        match line.split_once(": ") {
            Some(("Background PIDs", _)) => {}
            Some(("Signal", _)) => ending = Completion::Killed,
            Some(("Exit Code", code)) if ending == Completion::Exited(0) => {
                ending = code
                    .parse()
                    .ok()
                    .filter(|code| *code != 0)
                    .map_or(Completion::Unknown, Completion::Exited);
            }
            _ => break,
        }
        body = earlier;
    }
    (ending, if body == "(empty)" { "" } else { body }.to_owned())
}
