//! `goal-hook --transcript`: the verdict on a saved transcript, from the transcript alone.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::Parser;
use serde_json::json;

use crate::brief::{BriefFile, Check, Criterion, Expect};
use crate::cli::console;
use crate::evidence::{Progress, Reading, Terms, assess};
use crate::goal::Verdict;
use crate::host::Host;
use crate::host::transcript::json::Json;
use crate::host::transcript::{Action, Event, Line, Transcript};
use crate::os::exit::Exit;
use crate::os::path::{real, tidy};

/// The stop hook of goalify: keeps an agent working until a brief's checks have passed
///
/// With --host alone it is the hook: one event on standard input, that host's answer on
/// standard output. With --transcript it judges a saved transcript, prints the verdict
/// as JSON, and exits 0 for met, 1 for not met, 2 for bad input, 3 for failed and 4 for review.
#[derive(Parser)]
#[command(name = "goal-hook", version)]
#[command(override_usage = "goal-hook --host <HOST>
       goal-hook --transcript <FILE> <--brief <FILE>|--check <CMD>...> [--root <DIR>]")]
#[command(after_help = "Examples:
  goal-hook --host claude < event.json
  goal-hook --transcript session.jsonl --check 'npm test'
  goal-hook --transcript session.jsonl --brief .goal/fix.md")]
#[command(group = clap::ArgGroup::new("criteria").required(true))]
pub struct Args {
    /// The host. A saved transcript's is recognised without it
    #[arg(long)]
    host: Option<Host>,
    /// A saved transcript of any host
    #[arg(long, value_name = "FILE")]
    transcript: PathBuf,
    /// Judge it against this brief
    #[arg(long, value_name = "FILE", group = "criteria")]
    brief: Option<PathBuf>,
    /// Judge it against these commands, each of which must pass
    #[arg(long, value_name = "CMD", group = "criteria", num_args = 1..)]
    check: Vec<String>,
    /// The project root, as the transcript spells it [default: where the session began]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

pub fn main() -> Exit {
    crate::cli::exit_with(run(&Args::parse()))
}

fn run(args: &Args) -> Result<Exit> {
    let cwd = crate::cli::cwd()?;
    let (host, first_dir) = survey(&args.transcript, args.host)?;
    let file = args
        .brief
        .as_deref()
        .map(|path| BriefFile::open_even_if_done(path, &cwd))
        .transpose()?;
    let own_root = file.as_ref().map(|file| file.root.clone());
    let root = match (&args.root, first_dir.clone()) {
        (Some(root), _) => tidy(&cwd.join(root)),
        (None, Some(dir)) => own_root
            .filter(|root| real(&dir).starts_with(root) || root.starts_with(&dir))
            .unwrap_or(dir),
        (None, None) => own_root.unwrap_or(cwd),
    };
    let root = real(&root);
    let (brief, criteria) = match file {
        Some(file) => (file.path, file.brief.criteria),
        None => (None, (1..).zip(&args.check).map(criterion).collect()),
    };
    let terms = Terms::of_a_saved_transcript(&root, brief.as_deref(), &criteria);
    let mut reading = Reading::default();
    let no_deadline = Instant::now() + Duration::from_secs(365 * 24 * 60 * 60);
    let progress = reading.catch_up(&terms, host.format(), &args.transcript, no_deadline);
    if let Progress::Unreadable(cause) = &progress {
        bail!("{cause}");
    }
    reading.close_turn(&terms, None, false);
    let ledger = &reading.ledger;
    // A clean checkout must not stand in for a broken project.
    let worktree = Some(ledger.latest_root(&terms)).filter(|latest| ledger.has_written_in(latest));
    let mut assessment = assess(&terms, ledger, worktree.as_deref().unwrap_or(&root), None);
    for doubt in &mut assessment.doubts {
        doubt.explanation = ledger.explanation(doubt.kind).cloned();
    }
    assessment.obstacle = progress.obstacle();
    let verdict = match (assessment.is_met(), reading.ledger.take_surrender()) {
        (true, _) => Verdict::Met,
        (false, Some(_)) => Verdict::Failed,
        (false, None) if assessment.is_settled() => Verdict::Review,
        (false, None) => Verdict::NotMet,
    };
    console::json(&json!({
        "verdict": verdict,
        "met": verdict == Verdict::Met,
        "failed": verdict == Verdict::Failed,
        "host": host,
        "root": root.to_string_lossy(),
        "criteria": assessment.criteria,
        "doubts": assessment.doubts,
        "notes": assessment.obstacle.iter().chain(&assessment.notes).collect::<Vec<_>>(),
    }))?;
    Ok(verdict.into())
}

fn criterion((number, command): (usize, &String)) -> Criterion {
    Criterion::of_check(number, Check::new(command.trim(), Expect::Success))
}

/// Whose transcript it is, and where the session began. Both show in its first records.
fn survey(path: &Path, mut host: Option<Host>) -> Result<(Host, Option<PathBuf>)> {
    const REACH: u64 = 8 * 1024 * 1024;
    let mut transcript = Transcript::open(path).context("cannot read the transcript")?;
    let mut dir = None;
    transcript.lines(0..transcript.length, |offset, line| {
        if let Line::Whole(bytes) = line {
            let line = Json::new(bytes);
            host = host.or_else(|| {
                Host::ALL
                    .into_iter()
                    .find(|host| host.format().recognises(&line))
            });
            let events = host
                .and_then(|host| host.format().read(&line))
                .unwrap_or_default();
            dir = events.into_iter().find_map(|timed| match timed.event {
                Event::Directory(dir)
                | Event::Started {
                    action: Action::Shell { cwd: Some(dir), .. },
                    ..
                } => dir.is_absolute().then_some(dir),
                _ => None,
            });
        }
        match dir.is_some() || (offset > REACH && host.is_some()) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    })?;
    let unknown = || {
        format!(
            "{} holds no records of Claude Code, Codex or Gemini CLI; name a session's .jsonl file",
            path.display()
        )
    };
    Ok((host.with_context(unknown)?, dir))
}
