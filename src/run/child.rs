//! A program that `run` has started, as a stream of lines.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::check::bash;
use crate::os::process::{Interrupted, ProcessTree, Tether, was_interrupted};

/// How long output is awaited once the program has gone. A server that it left may hold the pipe.
const GRACE: Duration = Duration::from_millis(100);
const LONGEST_LINE: u64 = 64 << 20;

/// Which of a program's streams are read.
#[derive(Clone, Copy)]
pub enum Streams {
    Output,
    Errors,
    Both,
}

pub enum Heard {
    Line(String),
    Nothing,
    Exit(ExitStatus),
}

/// Dropping it ends the program and all that it started, unless it has ended by itself.
pub struct Child {
    process: ProcessTree,
    lines: Receiver<String>,
    exit: Option<(ExitStatus, Instant)>,
    _tether: Tether,
}

/// `script`, as bash runs it.
pub fn shell(script: &str) -> Result<Command> {
    let mut command = Command::new(bash::program().context("cannot find bash; install it")?);
    command.args(["-c", "--", script]);
    Ok(command)
}

impl Child {
    /// `lock` is held until the program is gone, even if we are killed first.
    pub fn start(
        mut command: Command,
        input: &str,
        streams: Streams,
        lock: Option<&File>,
    ) -> Result<Self> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let (reader, writer) = std::io::pipe()?;
        match streams {
            Streams::Output => command.stdout(writer),
            Streams::Errors => command.stderr(writer),
            Streams::Both => command.stdout(writer.try_clone()?).stderr(writer),
        };
        command.stdin(stdin);
        let name = command.get_program().display().to_string();
        // With no terminal, a question to the user fails at once and does not hang all night.
        let process = ProcessTree::spawn_without_terminal(command)
            .with_context(|| format!("cannot start {name}"))?;
        let held = lock.map(File::try_clone).transpose()?;
        let tether = process.tether(held.map_or_else(Stdio::null, Stdio::from))?;
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            let (mut reader, mut line) = (BufReader::new(reader), Vec::new());
            while let Ok(1..) = (&mut reader)
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line)
            {
                let _ = sender.send(String::from_utf8_lossy(&line).trim_end().to_owned());
                line.clear();
            }
        });
        Ok(Self {
            process,
            lines,
            exit: None,
            _tether: tether,
        })
    }

    /// Waits briefly.
    pub fn listen(&mut self) -> Result<Heard> {
        const PAUSE: Duration = Duration::from_millis(10);
        ensure!(!was_interrupted(), Interrupted);
        if self.exit.is_none() {
            self.exit = (self.process.try_wait()?).map(|status| (status, Instant::now()));
        }
        let patience = self.exit.map_or(PAUSE, |_| GRACE);
        Ok(match (self.lines.recv_timeout(patience), self.exit) {
            (Ok(_), Some((status, since))) if since.elapsed() > 100 * GRACE => Heard::Exit(status),
            (Ok(line), _) => Heard::Line(line),
            (Err(_), Some((status, _))) => Heard::Exit(status),
            (Err(error), None) => {
                if error == RecvTimeoutError::Disconnected {
                    std::thread::sleep(PAUSE);
                }
                Heard::Nothing
            }
        })
    }

    pub fn follow(mut self, mut take: impl FnMut(String)) -> Result<ExitStatus> {
        loop {
            match self.listen()? {
                Heard::Line(line) => take(line),
                Heard::Nothing => {}
                Heard::Exit(status) => return Ok(status),
            }
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if self.exit.is_none() {
            self.process.end();
        }
    }
}
