//! Starts a process so that all it starts can be ended with it, and catches Ctrl-C.

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
#[cfg(unix)]
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use signal_hook::{consts, flag};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// From now on Ctrl-C, SIGTERM and SIGHUP only set what [`was_interrupted`] reads.
pub fn catch_interrupts() -> io::Result<()> {
    let catch = |signal| flag::register(signal, Arc::clone(&INTERRUPTED)).map(drop);
    #[cfg(unix)]
    if !is_under_nohup() {
        catch(consts::SIGHUP)?;
    }
    catch(consts::SIGINT)?;
    catch(consts::SIGTERM)
}

/// Whether SIGHUP is ignored, so that the run is meant to outlive its terminal. Only Linux tells
/// that to safe code. Elsewhere the sign is that `nohup` never leaves stderr on a terminal.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    use std::io::IsTerminal;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(ignored) => ignored & (1 << (consts::SIGHUP - 1)) != 0,
        None => !io::stderr().is_terminal(),
    }
}

pub fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub struct ProcessTree {
    leader: Box<dyn ChildWrapper>,
    #[cfg(target_os = "linux")]
    strays: strays::Strays,
}

pub struct Tether(Option<std::process::Child>);

impl Drop for Tether {
    fn drop(&mut self) {
        if let Some(watchdog) = &mut self.0 {
            let _ = watchdog.kill();
            let _ = watchdog.wait();
        }
    }
}

impl ProcessTree {
    /// In a session of its own, where opening `/dev/tty` fails. A background process that reads
    /// the terminal, as a password prompt does, would be stopped until its time ran out.
    pub fn spawn_without_terminal(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        Ok(Self {
            #[cfg(target_os = "linux")]
            strays: strays::Strays::adopt(),
            leader: command.spawn()?,
        })
    }

    /// Starts a watchdog that ends the process group if we get SIGKILL, and keeps `held` open until
    /// then. It stands down when the result is dropped. On Windows the job object does this.
    pub fn tether(&self, held: std::process::Stdio) -> io::Result<Tether> {
        const WATCH: &str = "read -r _; kill -TERM -$0; \
            for _ in 1 2 3; do sleep 1; kill -0 -$0 || exit; done; kill -KILL -$0";
        let mut command = Command::new("/bin/sh");
        command.args(["-c", WATCH, &self.leader.id().to_string()]);
        command.stdin(std::process::Stdio::piped()).stdout(held);
        command.stderr(std::process::Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Ok(Tether(cfg!(unix).then(|| command.spawn()).transpose()?))
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.leader.inner_mut().try_wait()
    }

    /// Asks the processes to end, and a moment later makes them.
    /// Each step fails only when there is nothing left to end.
    pub fn end(&mut self) {
        #[cfg(unix)]
        {
            let _ = self.leader.signal(rustix::process::Signal::TERM.as_raw());
            let asked = Instant::now();
            while matches!(self.try_wait(), Ok(None)) && asked.elapsed() < Duration::from_secs(1) {
                std::thread::sleep(Duration::from_millis(10));
            }
        }
        let _ = self.leader.start_kill();
        let _ = self.leader.inner_mut().wait();
        #[cfg(target_os = "linux")]
        self.strays.kill();
    }
}

/// `setsid`, and even plain `timeout`, take a process out of its group.
#[cfg(target_os = "linux")]
mod strays {
    use rustix::process::{
        Pid, Signal, WaitId, WaitIdOptions, WaitOptions, getpid, kill_process, set_child_subreaper,
        wait, waitid,
    };

    pub struct Strays {
        /// Children from before: what an earlier check left running, or what the shell started
        /// before it became goalify, such as the `tee` of `goalify verify b.md > >(tee log)`.
        spared: Vec<Pid>,
    }

    impl Strays {
        /// Makes orphans our children, so that they can still be found.
        pub fn adopt() -> Self {
            let _ = set_child_subreaper(Some(getpid()));
            let spared = living_children();
            Self { spared }
        }

        /// Kills our children, whose children then become ours, until none is left.
        pub fn kill(&self) {
            const MOST_ROUNDS: usize = 200;
            for _ in 0..MOST_ROUNDS {
                let mut children = living_children();
                children.retain(|child| !self.spared.contains(child));
                if children.is_empty() {
                    while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
                    return;
                }
                for child in children {
                    let _ = kill_process(child, Signal::KILL);
                }
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
        }
    }

    fn living_children() -> Vec<Pid> {
        // This fails when there is no child at all, which saves the walk through /proc.
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if waitid(WaitId::All, peek).is_err() {
            return Vec::new();
        }
        let own = std::process::id().to_string();
        let child = |entry: std::fs::DirEntry| {
            let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let stat = std::fs::read(entry.path().join("stat")).ok()?;
            let stat = String::from_utf8_lossy(&stat);
            let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
            let (state, parent, threads) = (fields.next()?, fields.next()?, fields.nth(15)?);
            // A zombie keeps its children until its last thread has gone.
            ((state != "Z" || threads != "1") && parent == own).then_some(pid)
        };
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(child).collect()
    }
}
