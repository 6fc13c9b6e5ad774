//! `goalify eval`: scores skills against a checklist, or plays trials.

use std::path::PathBuf;

use anyhow::Result;

use super::console::{self, WARN};
use super::report_file::ReportFile;
use crate::eval::recorded::{self, Record};
use crate::eval::report::{Report, Row};
use crate::eval::{Change, Checklist, Score, Version};
use crate::os::exit::Exit;
use crate::os::process::catch_interrupts;
use crate::text::finding::Refusal;
use crate::text::{Source, count, printable};
use crate::trials::{self, Play, Set};

/// Score versions of an Agent Skill against a checklist, or play trials
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  goalify eval                                   Score the two built-in skills
  goalify eval my-skill --checklist checks.yaml  Score your skill on your own checklist
  goalify eval v1.0:my-skill my-skill --diff     What was gained and lost since a tag
  goalify eval --baseline ../goalify-clone       Reproduce the published 29/78 and 78/78
  goalify eval --runs                            Play scripted agents through the hook

A checklist (docs/evals.md has the whole language):
  assertions:
    - number: 1
      title: The tests run before a release
      says: (run | execute) ... tests ... before ... (release | publish)

Exits 0 if every assertion passes, 1 if any fails, and 2 on a broken checklist.
With no SKILL, 0 means that each score equals its record.
With --runs, 0 means that every trial ended as labelled. A trial's commands really run.")]
pub struct Args {
    /// A SKILL.md, a folder to search, or REV:PATH from git; oldest first
    #[arg(value_name = "SKILL")]
    skills: Vec<PathBuf>,
    /// Your own assertions, in place of the 78 of the published baseline
    #[arg(long, value_name = "FILE")]
    checklist: Option<PathBuf>,
    /// Score v1.1.0 and v2.5.0 in a clone of github.com/Aboudjem/goalify
    #[arg(long, value_name = "CLONE", conflicts_with_all = ["skills", "checklist"])]
    baseline: Option<PathBuf>,
    /// Play trials through the hook: these files, or the built-in set
    #[arg(long, value_name = "FILE", num_args = 0..,
          conflicts_with_all = ["skills", "checklist", "baseline", "explain", "diff"])]
    runs: Option<Vec<PathBuf>>,
    /// With --runs: play only the trial or kind with this name, and show each step
    #[arg(long, value_name = "NAME", requires = "runs")]
    only: Vec<String>,
    /// Show every assertion, with the passage that decided it
    #[arg(long)]
    explain: bool,
    /// Show how the text changed from each version to the next
    #[arg(long)]
    diff: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

/// A version to score.
struct Subject {
    version: Version,
    record: Option<Record>,
    /// Whether its argument named no other skill.
    alone: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let report_file = |path| ReportFile::new("--junit", path);
    let junit = args.junit.as_deref().map(report_file).transpose()?;
    if let Some(files) = &args.runs {
        return play_trials(files, junit, &args);
    }
    let checklist = match &args.checklist {
        None => Checklist::baseline()?,
        Some(path) => {
            let source = Source::read(path)?;
            Checklist::parse(&source).map_err(|finding| Refusal::new(&finding, &source))?
        }
    };
    let subjects = subjects(&args)?;
    let report = report(&subjects, &checklist, &args);
    for Row { score, .. } in &report.rows {
        if let Some(warning) = &score.warning {
            let path = &score.version.path;
            warn(&format!("{path} has no fields to score, as {warning}"));
        }
    }
    if args.diff && report.changes.is_empty() {
        warn("--diff needs two versions of a skill");
    }
    if let Some(file) = junit {
        file.write(&report.junit()?)?;
    }
    if args.json {
        console::json(&report.json())?;
    } else {
        console::result(&report)?;
        if args.skills.is_empty() && args.baseline.is_none() {
            console::result(
                "\nFor the published 29/78 and 78/78, clone https://github.com/Aboudjem/goalify and run\n  \
                 goalify eval --baseline CLONE",
            )?;
        }
    }
    Ok(Exit::unless_unmet(
        report.rows.iter().all(Row::is_as_expected),
    ))
}

fn play_trials(files: &[PathBuf], junit: Option<ReportFile>, args: &Args) -> Result<Exit> {
    let set = Set::read(files)?.only(&args.only)?;
    catch_interrupts()?;
    let amount = count(set.trials.len(), "trial", "trials");
    console::remark(format_args!("Playing {amount}."));
    let report = trials::Report {
        plays: set.trials.iter().map(Play::of).collect::<Result<_>>()?,
        is_detailed: !args.only.is_empty(),
    };
    if let Some(file) = junit {
        file.write(&report.junit()?)?;
    }
    match args.json {
        true => console::json(&report.json())?,
        false => console::result(&report)?,
    }
    Ok(Exit::unless_unmet(report.is_clean()))
}

fn warn(text: &str) {
    console::remark(format_args!("{WARN}warning{WARN:#}: {}", printable(text)));
}

fn subjects(args: &Args) -> Result<Vec<Subject>> {
    let mut subjects = Vec::new();
    for argument in &args.skills {
        let versions = Version::find(argument)?;
        let alone = versions.len() == 1;
        subjects.extend(versions.into_iter().map(|version| Subject {
            version,
            record: None,
            alone,
        }));
    }
    let on_record = match &args.baseline {
        Some(clone) => recorded::published(clone)?,
        None if args.skills.is_empty() => recorded::built_in()?,
        None => Vec::new(),
    };
    subjects.extend(on_record.into_iter().map(|(version, record)| Subject {
        version,
        // The records are of the default checklist.
        record: args.checklist.is_none().then_some(record),
        alone: true,
    }));
    Ok(subjects)
}

fn report<'a>(subjects: &'a [Subject], checklist: &'a Checklist, args: &Args) -> Report<'a> {
    let (mut rows, mut changes) = (Vec::<Row>::new(), Vec::new());
    for subject in subjects {
        let score = Score::of(&subject.version, checklist);
        // A folder may hold different skills, which are not versions of each other.
        let namesake = rows.iter().rposition(|row| row.score.name == score.name);
        let previous = rows.len().checked_sub(1).filter(|_| subject.alone);
        if let Some(earlier) = namesake.or(previous).map(|at| &mut rows[at]) {
            changes.push(Change::between(&earlier.score, &score, args.diff));
            earlier.is_superseded = true;
        }
        rows.push(Row {
            score,
            record: subject.record.as_ref(),
            is_superseded: false,
        });
    }
    Report {
        rows,
        changes,
        explain: args.explain,
    }
}
