//! A host running headless, as a stream of what it does.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::host::headless::{Activity, Headless};
use crate::os::process::{Interrupted, ProcessTree, was_interrupted};

const TICK: Duration = Duration::from_millis(100);

/// Dropping it ends the host and its commands, unless the host has ended by itself.
pub struct Agent {
    headless: &'static dyn Headless,
    process: ProcessTree,
    lines: Receiver<Value>,
    has_ended: bool,
}

pub enum Step {
    /// Empty when the host has been quiet for a moment.
    Did(Vec<Activity>),
    Ended(ExitStatus),
}

impl Agent {
    pub fn start(
        program: &Path,
        headless: &'static dyn Headless,
        extra: &[OsString],
        prompt: &str,
    ) -> Result<Self> {
        // As an argument, the prompt could be swallowed by one of the user's flags that takes a list.
        let mut input = tempfile::tempfile()?;
        input.write_all(prompt.as_bytes())?;
        input.rewind()?;
        let (reader, writer) = std::io::pipe()?;
        let mut command = Command::new(program);
        command.args(headless.arguments()).args(extra);
        command.stdin(input).stdout(writer);
        let process = ProcessTree::spawn(command)
            .with_context(|| format!("cannot start {}", program.display()))?;
        let (sender, lines) = sync_channel(16);
        std::thread::spawn(move || {
            let lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            let mut values = lines.filter_map(|line| serde_json::from_slice(&line).ok());
            values.try_for_each(|value| sender.send(value))
        });
        Ok(Self {
            headless,
            process,
            lines,
            has_ended: false,
        })
    }

    /// Waits briefly. The end of the output is not awaited: a server that the agent left running
    /// may hold the pipe open.
    pub fn step(&mut self) -> Result<Step> {
        if was_interrupted() {
            return Err(Interrupted.into());
        }
        let status = self.process.try_wait()?;
        self.has_ended = status.is_some();
        match (self.lines.recv_timeout(TICK), status) {
            (Ok(line), _) => return Ok(Step::Did(self.headless.activities(&line))),
            (Err(_), Some(status)) => return Ok(Step::Ended(status)),
            (Err(RecvTimeoutError::Disconnected), None) => std::thread::sleep(TICK / 10),
            (Err(RecvTimeoutError::Timeout), None) => {}
        }
        Ok(Step::Did(Vec::new()))
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        if !self.has_ended {
            self.process.end();
        }
    }
}
