//! `goalify BRIEF`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::json;

use super::check::{lint, render, summary};
use super::console::{self, BOLD, DIM, GOOD, WARN};
use crate::brief::{BriefFile, Criterion};
use crate::condition::{Limits, Request, cross_check, length};
use crate::os::exit::Exit;
use crate::project::GOAL_FOLDER;
use crate::setup::doctor::closed_gates;
use crate::skill;
use crate::text::finding::{Finding, Refusal, Severity};
use crate::text::{Source, code_line, one_line, printable, shell_word};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A Markdown brief to print the /goal condition for, or - for standard input
    brief: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    /// Spell out every criterion, for a machine without goalify
    #[arg(long)]
    standalone: bool,
    /// Also write an Agent Skill for this brief, as DIR/<name>/SKILL.md
    #[arg(long, value_name = "DIR")]
    skill: Option<PathBuf>,
    /// Print the condition and the criteria as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let Some(given) = &args.brief else {
        bail!("name a brief, as in `goalify .goal/fix.md`; `goalify init` starts one");
    };
    let file = BriefFile::open(given, &super::cwd()?)?;
    file.ensure_root_exists()?;
    let unsaved = file.root.join(GOAL_FOLDER).join("brief.md");
    let path = file.path.as_deref().unwrap_or(&unsaved);
    let request = Request {
        brief: &file.brief,
        path,
        root: &file.root,
        budget: args.limits.over(&file.brief.settings),
        standalone: args.standalone,
    };
    let condition = request.condition()?;
    let mut cautions = cross_checked(&file, &condition)?;
    // That goalify is installed nowhere is advice for a person, not a fault of this run.
    let is_for_a_person = !args.json && !args.standalone;
    let gates = closed_gates(&file.root).into_iter();
    let gates = gates.filter(|gate| gate.host.is_some() || is_for_a_person);
    cautions.extend(gates.map(|gate| gate.to_string()));
    if file.path.is_none() {
        let place = path.display();
        cautions.push(format!(
            "the condition needs the brief as a file; save it as {place}"
        ));
    }
    if let Some(folder) = &args.skill {
        let written = skill::write(
            "--skill",
            folder,
            &[skill::for_brief(&file.brief, path, &condition)?],
        )?;
        console::remark(format_args!(
            "Wrote the skill {}",
            printable(&written.to_string_lossy())
        ));
    }
    let findings = lint(&file);
    if args.json {
        let located = |f: &Finding| format!("line {}: {}; {}", f.place.line, f.message, f.help);
        console::json(&json!({
            "condition": condition,
            "length": length(&condition),
            "warnings": findings.iter().map(located).chain(cautions).collect::<Vec<_>>(),
            "criteria": file.brief.criteria,
        }))?;
        return Ok(Exit::Success);
    }
    let mut remarks = format!("{}:\n{}\n", summary(&file), reading(&file.brief.criteria)?);
    remarks += &render(findings.iter().map(|finding| (finding, &file.source)));
    for caution in &cautions {
        writeln!(remarks, "{WARN}warning{WARN:#}: {}\n", printable(caution))?;
    }
    remarks += &handoff(&condition, path, &args);
    // On a terminal the handoff shows it, and a second copy would only confuse.
    if !console::is_one_terminal() {
        console::result(&condition)?;
    }
    console::remark(remarks);
    Ok(Exit::Success)
}

/// A condition is held to the rules of `goalify check` before it is printed. Returns the warnings.
fn cross_checked(file: &BriefFile, condition: &str) -> Result<Vec<String>> {
    let source = Source::new("the condition", condition);
    let findings = cross_check(file, &source);
    let in_brief = findings.brief.iter().map(|f| (f, &file.source));
    let in_condition = findings.condition.iter().map(|f| (f, &source));
    let warning = |(finding, source): (&Finding, _)| match finding.severity {
        Severity::Error => Err(Refusal::new(finding, source).into()),
        Severity::Warning => Ok(format!("{}; {}", finding.message, finding.help)),
    };
    in_brief.chain(in_condition).map(warning).collect()
}

fn reading(criteria: &[Criterion]) -> Result<String> {
    let mut text = String::new();
    let width = criteria.len().to_string().len();
    for criterion in criteria {
        let number = criterion.number;
        if criterion.is_manual() {
            let words = one_line(criterion.unlabelled(), 100);
            writeln!(text, "  {number:width$}. {DIM}manual{DIM:#}  {words}")?;
        }
        for check in &criterion.checks {
            let words = code_line(&check.explicit_form(), usize::MAX);
            writeln!(text, "  {number:width$}. {GOOD}check{GOOD:#}   {words}")?;
        }
    }
    Ok(text)
}

fn handoff(condition: &str, path: &Path, args: &Args) -> String {
    let mut target = shell_word(&path.to_string_lossy()).into_owned();
    if let Some(turns) = args.limits.turns {
        target += &format!(" --turns {turns}");
    }
    if let Some(tokens) = args.limits.tokens {
        target += &format!(" --tokens {tokens}");
    }
    let others = match args.standalone {
        true => format!("claude -p {}", shell_word(&format!("/goal {condition}"))),
        false => format!("goalify run {target} --host claude --"),
    };
    format!(
        "{BOLD}To start, send your agent these two lines as two separate messages:{BOLD:#}\n\n\
         /clear\n/goal {}\n\n\
         {BOLD}Or run it headless{BOLD:#}, naming your own agent and adding the permission flags that it needs:\n\n{others}\n",
        printable(condition)
    )
}
