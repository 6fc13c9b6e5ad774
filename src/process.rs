//! A child process with everything that it starts, and Ctrl-C.

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
#[cfg(unix)]
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// From now on Ctrl-C, SIGTERM and SIGHUP only set what [`was_interrupted`] reads.
pub fn catch_interrupts() -> anyhow::Result<()> {
    let note = || INTERRUPTED.store(true, Ordering::Relaxed);
    Ok(ctrlc::set_handler(note)?)
}

pub fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub struct ProcessTree(Box<dyn ChildWrapper>);

impl ProcessTree {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        #[cfg(target_os = "linux")]
        strays::adopt();
        command.spawn().map(Self)
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.inner_mut().try_wait()
    }

    /// Asks the processes to end, and a moment later makes them.
    /// Each step fails only when there is nothing left to end.
    pub fn end(&mut self) {
        #[cfg(unix)]
        {
            let _ = self.0.signal(rustix::process::Signal::TERM.as_raw());
            let asked = Instant::now();
            while matches!(self.try_wait(), Ok(None)) && asked.elapsed() < Duration::from_secs(1) {
                std::thread::sleep(Duration::from_millis(10));
            }
        }
        let _ = self.0.start_kill();
        let _ = self.0.inner_mut().wait();
        #[cfg(target_os = "linux")]
        strays::kill();
    }
}

/// `setsid`, and even plain `timeout`, take a process out of its group.
#[cfg(target_os = "linux")]
mod strays {
    use rustix::process::{
        Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, wait,
    };

    /// Makes orphans our children, so that they can still be found.
    pub fn adopt() {
        let _ = set_child_subreaper(Some(getpid()));
    }

    /// Kills our children, whose children then become ours, until none is left.
    pub fn kill() {
        const MOST_ROUNDS: usize = 200;
        for _ in 0..MOST_ROUNDS {
            let children = living_children();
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

    fn living_children() -> Vec<Pid> {
        let own = std::process::id().to_string();
        let child = |entry: std::fs::DirEntry| {
            let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let stat = std::fs::read(entry.path().join("stat")).ok()?;
            let stat = String::from_utf8_lossy(&stat);
            let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
            (fields.next()? != "Z" && fields.next()? == own).then_some(pid)
        };
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(child).collect()
    }
}
