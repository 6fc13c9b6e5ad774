//! Times two commands in turn, so that both meet the same machine.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

pub const MEASURE_MEMORY: &str = "--peak-memory-of";

pub struct Job<'a> {
    command: Box<dyn Fn() -> Command + 'a>,
    input: NamedTempFile,
    /// Puts things back before each run. It is not timed.
    reset: Box<dyn Fn() + 'a>,
    /// What it must print, so that a run that went wrong is not taken for a fast one.
    prints: &'a str,
}

impl<'a> Job<'a> {
    pub fn new(command: impl Fn() -> Command + 'a) -> Self {
        Self {
            command: Box::new(command),
            input: NamedTempFile::new().unwrap(),
            reset: Box::new(|| {}),
            prints: "",
        }
    }

    pub fn given(self, input: impl ToString) -> Self {
        std::fs::write(&self.input, input.to_string()).unwrap();
        self
    }

    pub fn after(self, reset: impl Fn() + 'a) -> Self {
        Self {
            reset: Box::new(reset),
            ..self
        }
    }

    pub fn printing(self, prints: &'a str) -> Self {
        Self { prints, ..self }
    }

    fn prepared(&self, mut command: Command) -> Command {
        (self.reset)();
        command
            .stdin(self.input.reopen().unwrap())
            .stderr(Stdio::null());
        command
    }

    pub fn run(&self) -> String {
        let output = self.prepared((self.command)()).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(
            printed.contains(self.prints),
            "{:?} printed {printed}",
            (self.command)()
        );
        printed
    }

    fn time(&self) -> Duration {
        let mut command = self.prepared((self.command)());
        let began = Instant::now();
        command.stdout(Stdio::null()).status().unwrap();
        began.elapsed()
    }

    /// In megabytes. A fresh copy of this program runs the job, since the kernel
    /// reports only the largest of all of a process's children.
    pub fn peak_memory(&self) -> f64 {
        let job = (self.command)();
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .arg(MEASURE_MEMORY)
            .arg(job.get_program())
            .args(job.get_args());
        command.env_clear().envs(
            job.get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        let output = self.prepared(command).output().unwrap();
        String::from_utf8_lossy(&output.stdout)
            .trim()
            .parse()
            .unwrap()
    }
}

pub fn print_peak_memory(command: &[String]) {
    use nix::sys::resource::{UsageWho, getrusage};
    Command::new(&command[0])
        .args(&command[1..])
        .stdout(Stdio::null())
        .status()
        .unwrap();
    let unit = if cfg!(target_os = "macos") { 1e6 } else { 1e3 };
    println!(
        "{}",
        getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss() as f64 / unit
    );
}

/// Prints a row with both medians. `target` is the highest ratio that is wanted.
pub fn compare(case: &str, ours: &Job, (name, theirs): (&str, &Job), target: Option<f64>) {
    const ENOUGH: Duration = Duration::from_secs(2);
    for job in [ours, theirs]
        .into_iter()
        .filter(|job| !job.prints.is_empty())
    {
        job.run();
    }
    let (began, mut times) = (Instant::now(), [Vec::new(), Vec::new()]);
    while times[0].len() < 9 || (began.elapsed() < ENOUGH && times[0].len() < 501) {
        times[0].push(ours.time());
        times[1].push(theirs.time());
    }
    let [ours, theirs] = times.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e3
    });
    let ratio = ours / theirs;
    let target = target.map(|most| format!("{most}{}", if ratio > most { ", missed" } else { "" }));
    let shown = |ms: f64| format!("{ms:.*} ms", if ms < 10.0 { 2 } else { 0 });
    println!(
        "| {case} | {} | {name}, {} | {ratio:.2} | {} |",
        shown(ours),
        shown(theirs),
        target.unwrap_or_default()
    );
}
