//! `goalify verify`.

use std::cell::Cell;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::console;
use super::goal::Which;
use super::report_file::ReportFile;
use crate::brief::seal::{checks_digest, distinct_checks};
use crate::brief::{BriefFile, Check, Criterion, DoubtKind, Expect, Settings};
use crate::check::{CheckResult, Watcher};
use crate::compare::{Base, open_tasks};
use crate::goal::{Attempts, Goal, Home, State, Store, Verdict};
use crate::os::exit::Exit;
use crate::os::path::real;
use crate::os::process::catch_interrupts;
use crate::project::{root_of, working_root};
use crate::report::{annotations, packet_markdown};
use crate::setup::init::project_checks;
use crate::text::style::{BAD, GOOD, WARN};
use crate::text::{Source, clip};
use crate::verify::{Basis, Packet, Verification, junit};

/// Run the checks, and compare the work with the original files
///
/// Once the checks pass, they run again in a scratch copy: the original tests must pass on the
/// new code, and some check must fail on the original code. The originals are those of the goal,
/// or of --base. With neither, the checks just run.
///
/// Exits 0 if all is well, 1 if a check fails or there is none, and 4 for a pass with doubts.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  goalify verify --base main
  goalify verify --base main --check 'npm test' --accept never-red --markdown
  goalify verify .goal/fix.md --junit checks.xml")]
pub struct Args {
    /// The brief, or - for standard input [default: the project's own checks]
    brief: Option<PathBuf>,
    /// A command that must pass. May be repeated
    #[arg(long, value_name = "CMD")]
    check: Vec<String>,
    /// Compare with the commit at which this branch left REF. The brief is read from there
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Show this kind of doubt without exiting 4. May be repeated
    #[arg(long, value_name = "KIND", value_delimiter = ',', ignore_case = true)]
    accept: Vec<DoubtKind>,
    /// Run in this project root instead of the brief's own
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Use this session's goal. With no brief, run its sealed checks
    #[arg(long, value_name = "ID", conflicts_with = "base")]
    session: Option<String>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Also mark doubts on their files in GitHub Actions, by workflow commands on standard error
    #[arg(long)]
    annotate: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let cwd = real(&super::cwd()?);
    let verification = Verification {
        waived: args.accept.clone(),
        ..args.verification(&cwd)?
    };
    let root = &verification.root;
    ensure!(
        root.is_dir(),
        "the project root {} is not a folder; correct --root, or `root` in the brief",
        root.display()
    );
    let report = args
        .junit
        .as_deref()
        .map(|path| ReportFile::new("--junit", path))
        .transpose()?;
    let write_report = |results: &[CheckResult]| {
        let name = args
            .brief
            .as_deref()
            .map_or("checks".into(), Path::to_string_lossy);
        let write =
            |report: &ReportFile| report.write(&junit(&name, &verification.criteria, results)?);
        report
            .as_ref()
            .map_or(Ok(()), write)
            .context("cannot write the JUnit report")
    };
    if matches!(verification.basis, Basis::None) && args.brief.is_none() && args.check.is_empty() {
        console::remark(
            "This only runs the project's checks. To compare with the original tests, add --base REF.",
        );
    }
    catch_interrupts()?;
    let report_path = args.junit.as_ref().map(|path| real(&cwd.join(path)));
    let mut packet = verification.run(&Progress::new(), report_path.as_deref(), write_report)?;
    packet.ran_in = (args.root.is_none() && *root != cwd).then(|| root.clone());
    let verdict = match (packet.passed(), packet.seal.doubts.is_empty()) {
        (false, _) => Verdict::NotMet,
        (true, false) => Verdict::Review,
        (true, true) => Verdict::Met,
    };
    if args.annotate {
        annotations(&packet, root).iter().for_each(console::remark);
    }
    match args {
        Args { json: true, .. } => console::json(&as_json(&packet, verdict, root))?,
        Args { markdown: true, .. } => console::result(packet_markdown(&packet, verdict, root))?,
        _ => console::result(coloured(&packet.to_string()))?,
    }
    Ok(verdict.into())
}

impl Args {
    fn verification(&self, cwd: &Path) -> Result<Verification> {
        let given_root = self.root.as_ref().map(|root| real(&cwd.join(root)));
        let sealed = |(store, goal): (Store, Goal), root: Option<PathBuf>| {
            goal.verification(
                &store,
                &root.unwrap_or_else(|| working_root(&goal.root, cwd)),
            )
        };
        if let (Some(session), None, []) = (&self.session, &self.brief, self.check.as_slice()) {
            let missing = || {
                format!(
                    "session {session} has no goal that can be seen from here; name the brief instead"
                )
            };
            return Ok(sealed(
                self.goal_of_session().with_context(missing)?,
                given_root,
            ));
        }
        let base = self
            .base
            .as_deref()
            .map(|base| Base::find(base, given_root.as_deref().unwrap_or(cwd)))
            .transpose()?;
        let mut own = self.on_its_own_terms(cwd, given_root.as_deref(), base.as_ref())?;
        if let Some(base) = base {
            own.basis = Basis::Commit(base);
            return Ok(own);
        }
        let checks = checks_digest(&distinct_checks(&own.criteria));
        let is_for_these = |(_, goal): &(Store, Goal)| {
            goal.state() != State::Complete
                && checks_digest(&distinct_checks(&goal.criteria)) == checks
        };
        let of_project = || {
            Attempts::of(&Home::find().ok()?, &own.root).with_checks(checks, own.brief.as_deref())
        };
        Ok(
            match self
                .goal_of_session()
                .filter(is_for_these)
                .or_else(of_project)
            {
                Some((store, goal)) => {
                    // The brief's `root` may have been edited, and the sealed one stands.
                    let root = given_root.unwrap_or_else(|| working_root(&goal.root, &own.root));
                    if root.is_dir() {
                        sealed((store, goal), Some(root))
                    } else {
                        own
                    }
                }
                None => own,
            },
        )
    }

    /// The goal of `--session`, or of the session that this command runs in.
    fn goal_of_session(&self) -> Option<(Store, Goal)> {
        let which = Which {
            session: self.session.clone(),
        };
        let store = which.named(&Home::find().ok()?).ok()??;
        let goal = store.load().ok()??;
        Some((store, goal))
    }

    /// What the brief and `--check` ask for, with nothing to compare with.
    fn on_its_own_terms(
        &self,
        cwd: &Path,
        root: Option<&Path>,
        base: Option<&Base>,
    ) -> Result<Verification> {
        let mut verification = Verification {
            root: root_of(cwd),
            brief: None,
            criteria: Vec::new(),
            settings: Settings::default(),
            allowed: Vec::new(),
            waived: Vec::new(),
            basis: Basis::None,
            open_tasks: None,
        };
        if let Some(given) = &self.brief {
            let now = BriefFile::open_even_if_done(given, cwd);
            verification.open_tasks = now
                .as_ref()
                .ok()
                .and_then(|now| open_tasks(&now.brief.open_tasks, 0));
            // A branch must not get to choose the terms that it is judged by.
            let path = real(&cwd.join(given));
            let file = match base.and_then(|base| base.file(&path)) {
                Some(bytes) => BriefFile::new(
                    Some(path),
                    Source::from_reader(&given.to_string_lossy(), &*bytes)?,
                    cwd,
                )?,
                None => now?,
            };
            (verification.root, verification.brief) = (file.root, file.path);
            (verification.criteria, verification.settings) =
                (file.brief.criteria, file.brief.settings);
        }
        verification.root = root.map_or(verification.root, Path::to_owned);
        let mut checks: Vec<_> = self
            .check
            .iter()
            .map(|command| Check::new(command.trim(), Expect::Success))
            .collect();
        if checks.is_empty() && self.brief.is_none() {
            checks = project_checks(&verification.root, base);
            ensure!(
                !checks.is_empty(),
                "no way to test this project was found; name one with --check CMD"
            );
        }
        let numbers = verification.criteria.len() + 1..;
        verification.criteria.extend(
            numbers
                .zip(checks)
                .map(|(number, check)| Criterion::of_check(number, check)),
        );
        Ok(verification)
    }
}

/// On a terminal, a line that keeps changing. Elsewhere, a sign of life now and then.
struct Progress {
    is_terminal: bool,
    last_shown: Cell<Instant>,
}

impl Progress {
    fn new() -> Self {
        Self {
            is_terminal: std::io::stderr().is_terminal(),
            last_shown: Cell::new(Instant::now()),
        }
    }

    fn redraw(line: &str) {
        const WIDTH: usize = 78;
        let _ = write!(std::io::stderr(), "\r{:WIDTH$}\r", clip(line, WIDTH));
    }
}

impl Watcher for Progress {
    fn show(&self, activity: &str, time: Duration) {
        let pause = Duration::from_millis(if self.is_terminal { 250 } else { 30_000 });
        if self.last_shown.get().elapsed() < pause && !(self.is_terminal && time.is_zero()) {
            return;
        }
        self.last_shown.set(Instant::now());
        match self.is_terminal {
            true => Self::redraw(&format!("{:>4} s  {activity}", time.as_secs())),
            false => console::remark(format_args!(
                "still running {activity} ({} s)",
                time.as_secs()
            )),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_terminal {
            Self::redraw("");
        }
    }
}

fn coloured(packet: &str) -> String {
    let paint = |line: &str| {
        let (word, rest) = line.split_once(' ').unwrap_or_default();
        let style = match word {
            "PASS" => GOOD,
            "FAIL" => BAD,
            "DOUBT" => WARN,
            _ => return line.to_owned(),
        };
        format!("{style}{word}{style:#} {rest}")
    };
    packet.lines().map(paint).collect::<Vec<_>>().join("\n")
}

fn as_json(packet: &Packet, verdict: Verdict, root: &Path) -> Value {
    let findings = packet.findings.as_ref();
    let check = |result: &CheckResult| {
        let mut value = json!(result.check);
        value["number"] = json!(result.number);
        value["passed"] = json!(result.miss.is_none());
        value["reason"] = json!(result.miss.map(|miss| miss.to_string()));
        value["seconds"] = json!(result.time.as_secs_f64());
        value["red"] =
            json!(findings.is_some_and(|findings| findings.red.contains(&result.number)));
        value
    };
    json!({
        "verdict": verdict,
        "passed": packet.passed(),
        "compared": findings.is_some(),
        "doubts": packet.doubts(),
        "checks": packet.results.iter().map(check).collect::<Vec<_>>(),
        "manual": packet.manual.iter().map(|criterion| criterion.number).collect::<Vec<_>>(),
        "root": root.to_string_lossy(),
        "changed": packet.changed,
        "files": findings.map_or(&[][..], |findings| &findings.changed),
        "logs": packet.logs.as_deref().map(Path::to_string_lossy),
        "last_line": packet.last_line(),
    })
}
