//! Runs one command under bash, and ends all that it started if it overstays.

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Termination;
use crate::process::{Interrupted, ProcessTree, was_interrupted};

/// How long output is awaited once bash has gone. A daemon may hold the pipe for ever.
const GRACE: Duration = Duration::from_millis(250);
const POLL: Duration = Duration::from_millis(25);
/// Chunks of output that may wait to be taken.
const QUEUED: usize = 4;

/// `variables` are added to the environment. `output` gets both streams as they come. `tick` is called every so often.
pub fn run(
    command: &str,
    dir: &Path,
    variables: &[(OsString, OsString)],
    timeout: Duration,
    mut output: impl FnMut(&[u8]),
    mut tick: impl FnMut(Duration),
) -> Result<Termination> {
    let (reader, writer) = std::io::pipe()?;
    let mut bash = Command::new("bash");
    bash.args(["-o", "pipefail", "-c", "--", command])
        .current_dir(dir)
        .envs(variables.iter().cloned())
        // Either would let something other than the brief decide what runs.
        .env_remove("BASH_ENV")
        .env_remove("CDPATH")
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let mut tree = ProcessTree::spawn(bash)
        .context("cannot start bash, which runs the checks; install it or put it on PATH")?;
    let chunks = read_in_background(reader);
    let started = Instant::now();
    let mut pause = Duration::from_micros(50);
    let termination = loop {
        match chunks.recv_timeout(POLL) {
            Ok(chunk) => output(&chunk),
            Err(RecvTimeoutError::Timeout) => {}
            // The output has closed, so bash has probably all but ended.
            Err(RecvTimeoutError::Disconnected) => {
                std::thread::sleep(pause);
                pause = POLL.min(pause * 2);
            }
        }
        if was_interrupted() {
            tree.end();
            return Err(Interrupted.into());
        }
        if let Some(status) = tree.try_wait()? {
            break status
                .code()
                .map_or(Termination::Signalled, Termination::Exited);
        }
        if started.elapsed() >= timeout {
            tree.end();
            break Termination::TimedOut;
        }
        tick(started.elapsed());
    };
    let ended = Instant::now();
    for received in 0.. {
        // What the pipe and the channel held when bash ended is read however slow we are.
        let is_backlog = received < 2 * QUEUED;
        match chunks.recv_timeout(GRACE.saturating_sub(ended.elapsed()).max(POLL)) {
            Ok(chunk) if is_backlog || ended.elapsed() < GRACE => output(&chunk),
            _ => break,
        }
    }
    Ok(termination)
}

fn read_in_background(mut reader: std::io::PipeReader) -> Receiver<Vec<u8>> {
    let (sender, receiver) = sync_channel(QUEUED);
    std::thread::spawn(move || {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(length @ 1..) = reader.read(&mut buffer) {
            // With nobody listening it reads on, so that a daemon is not killed by SIGPIPE.
            let _ = sender.send(buffer[..length].to_vec());
        }
    });
    receiver
}
