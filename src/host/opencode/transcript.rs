//! The log that `plugin.js` keeps: a line for each finished call and each response, subagents'
//! included. Calls are in the order in which they ended.

use std::path::{Path, PathBuf};

use super::OpenCode;
use crate::host::powershell::Dialect;
use crate::host::transcript::json::{Field, Json, fields};
use crate::host::transcript::{Action, Completion, Ended, Event, Format, Output, Timed};
use crate::os::moment::Moment;
use crate::text::among;

fields!(pub Record {
    kind = "opencode", id, directory, tokens, tool, status, start, end, file = "filePath",
    shell, command, workdir, exit, output, saved = "outputPath",
});
fields!(Tokens {
    input,
    output,
    reasoning,
    cache
});
fields!(Cache { write });

/// Tools that change no file of the project.
const READ_ONLY: &str = "codesearch glob grep invalid list lsp question read skill todoread todowrite webfetch websearch";

impl Format for OpenCode {
    fn read(&self, line: &Json) -> Option<Vec<Timed>> {
        let records = line.records::<Record>()?;
        let events = records
            .iter()
            .filter_map(|record| match record.kind.parse()? {
                "tool" => call(record),
                _ => tokens(record).map(|event| vec![Timed { at: None, event }]),
            });
        Some(events.flatten().collect())
    }

    fn recognises(&self, line: &Json) -> bool {
        let records = line.records::<Record>();
        records.is_some_and(|records| records.iter().any(|record| record.kind.is_present()))
    }

    fn call_marks(&self) -> &'static [&'static str] {
        &["\"tool\""]
    }

    fn session_marks(&self) -> &'static [&'static str] {
        &["goalify"]
    }

    fn token_mark(&self) -> &'static str {
        "\"tokens\""
    }

    fn side_transcripts(&self, _: &Path, _: &[String]) -> Vec<PathBuf> {
        Vec::new()
    }
}

fn tokens(record: &Record) -> Option<Event> {
    let tokens: Tokens = record.tokens.parse()?;
    let written = tokens.cache.object::<Cache>().write;
    let parts = [tokens.input, written, tokens.output, tokens.reasoning];
    Some(Event::Tokens {
        response: record.id.text()?,
        count: parts
            .map(Field::count)
            .into_iter()
            .fold(0, u64::saturating_add),
    })
}

fn call(record: &Record) -> Option<Vec<Timed>> {
    let (id, tool) = (record.id.text()?, record.tool.parse()?);
    let action = match tool {
        "bash" => shell(record),
        "edit" | "write" => record.file.path().map(|path| Action::Edit(vec![path])),
        "task" => Some(Action::Delegate),
        _ => among(READ_ONLY, tool).then_some(Action::Read),
    };
    // The status is `completed` whatever the exit code. A command that timed out has no code,
    // and nor has one that the user ran with `!`.
    let ending = match (record.status.parse(), record.exit.parse()) {
        (Some("error"), _) => Completion::NeverRan,
        (_, Some(code)) => Completion::Exited(code),
        _ if tool == "bash" => Completion::Killed,
        _ => Completion::Unknown,
    };
    let started = Event::Started {
        id: id.clone(),
        action: action.unwrap_or(Action::Unknown),
        backdated: true,
    };
    let ended = Event::Ended(Ended {
        id,
        ending,
        output: Output {
            text: record.output.text().unwrap_or_default(),
            file: record.saved.path(),
        },
        ..Ended::default()
    });
    let timed = |time: Field, event| Timed {
        at: time.parse().map(Moment::from_millis),
        event,
    };
    Some(vec![
        timed(record.start, Event::Directory(record.directory.path()?)),
        timed(record.start, started),
        timed(record.end, ended),
    ])
}

/// The tool is called `bash` whichever shell it runs.
pub fn shell(record: &Record) -> Option<Action> {
    let dialect = Dialect::of_shell(&record.shell.text()?);
    Some(Action::Shell {
        command: dialect.to_posix(record.command.text()?),
        cwd: record.workdir.path(),
    })
}
