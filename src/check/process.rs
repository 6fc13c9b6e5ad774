//! Runs one command under bash, and ends all that it started if it overstays.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, PipeReader, Read, Write, pipe};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::watch::Watch;
use super::{Termination, bash};
use crate::os::process::{Interrupted, ProcessTree, was_interrupted};

/// How long output is awaited once bash has gone. A daemon may hold the pipe for ever.
const GRACE: Duration = Duration::from_millis(250);
const POLL: Duration = Duration::from_millis(25);
/// Chunks of output that may wait to be taken.
const QUEUED: usize = 4;

/// Starts each check. The script comes in a variable because on Windows bash halves the backslashes
/// in an argument. Its stderr is the pipe for [`Watch`], which is moved to descriptor 19.
const START: &str = r#"exec 19>&2 2>&1; export -n GOALIFY_SCRIPT; eval "$GOALIFY_SCRIPT""#;

/// Leaves a process that kills the check if our end of stdin closes with no line written to it,
/// which is all that happens when we get SIGKILL. It is no job of the shell's, or `wait` would hang.
const TIE_TO_US: &str = match cfg!(unix) {
    true => "(exec 8<&0; (read -r <&8 || kill -KILL 0) >/dev/null 2>&1 &); exec </dev/null; ",
    false => "exec </dev/null; ",
};

enum Received {
    Output(Vec<u8>),
    /// A line for the [`Watch`].
    Report(String),
}

/// `variables` are added to the environment. `output` gets both streams as they come.
/// `tick` is called every so often.
pub fn run(
    command: &str,
    dir: &Path,
    variables: &[(OsString, OsString)],
    timeout: Duration,
    mut output: impl FnMut(&[u8]),
    tick: impl FnMut(Duration),
) -> Result<Termination> {
    let (script, mut watch) = Watch::rewrite(command);
    let ((stdin, mut tie), (printed, stdout), (reports, stderr)) = (pipe()?, pipe()?, pipe()?);
    let mut shell = Command::new(bash::program().context(bash::NOT_FOUND)?);
    shell
        .args([
            "-o",
            "pipefail",
            "-c",
            &format!("{TIE_TO_US}{START}"),
            bash::NAME,
        ])
        .current_dir(dir)
        .envs(variables.iter().cloned())
        // The space keeps `eval` from taking a script that starts with `-` for an option.
        .env("GOALIFY_SCRIPT", format!(" {script}"))
        // Either would let something other than the brief decide what runs.
        .env_remove("BASH_ENV")
        .env_remove("CDPATH")
        .stdin(stdin)
        .stdout(stdout)
        .stderr(stderr);
    let mut tree = ProcessTree::spawn_without_terminal(shell).context(bash::NOT_FOUND)?;
    let received = read_in_background(printed, reports);
    let mut take = |item| match item {
        Received::Output(chunk) => output(&chunk),
        Received::Report(line) => watch.note(&line),
    };
    let termination = wait(&mut tree, &received, timeout, &mut take, tick)?;
    // What the check has left running, such as a server for the next check, may stay.
    let _ = tie.write_all(b"\n");
    take_the_rest(&received, take);
    Ok(match termination {
        Termination::Exited(code) => watch.termination(code),
        _ => termination,
    })
}

fn wait(
    tree: &mut ProcessTree,
    received: &Receiver<Received>,
    timeout: Duration,
    mut take: impl FnMut(Received),
    mut tick: impl FnMut(Duration),
) -> Result<Termination> {
    let started = Instant::now();
    let mut pause = Duration::from_micros(50);
    loop {
        match received.recv_timeout(POLL) {
            Ok(item) => take(item),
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
            return Ok(status
                .code()
                .map_or(Termination::Signalled, Termination::Exited));
        }
        if started.elapsed() >= timeout {
            tree.end();
            return Ok(Termination::TimedOut);
        }
        tick(started.elapsed());
    }
}

/// Takes what is still on its way once bash has gone.
fn take_the_rest(received: &Receiver<Received>, mut take: impl FnMut(Received)) {
    let (ended, mut chunks) = (Instant::now(), 0);
    while let Ok(item) = received.recv_timeout(GRACE.saturating_sub(ended.elapsed()).max(POLL)) {
        chunks += usize::from(matches!(item, Received::Output(_)));
        // What the pipe and the channel held when bash ended is read however slow we are.
        if chunks > 2 * QUEUED && ended.elapsed() >= GRACE || ended.elapsed() >= 20 * GRACE {
            break;
        }
        take(item);
    }
}

/// With nobody listening each thread reads on, so that a daemon is not killed by SIGPIPE.
fn read_in_background(mut printed: PipeReader, reports: PipeReader) -> Receiver<Received> {
    let (sender, receiver) = sync_channel(QUEUED);
    let reporter = sender.clone();
    std::thread::spawn(move || {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(length @ 1..) = printed.read(&mut buffer) {
            let _ = sender.send(Received::Output(buffer[..length].to_vec()));
        }
    });
    std::thread::spawn(move || {
        for line in BufReader::new(reports).split(b'\n').map_while(Result::ok) {
            let _ = reporter.send(Received::Report(String::from_utf8_lossy(&line).into()));
        }
    });
    receiver
}
