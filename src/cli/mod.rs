//! The `goalify` command line: one file per subcommand, each with `Args` and `run`.

mod check;
mod claim;
mod completions;
mod condition;
pub mod console;
mod doctor;
mod eval;
mod goal;
pub mod goal_hook;
mod init;
mod install;
mod list;
mod man;
mod report;
mod report_file;
mod run;
mod skill;
mod verify;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{CommandFactory, Parser, Subcommand};

use crate::goal::control::VERBS;
use crate::os::exit::Exit;
use crate::os::process::Interrupted;
use crate::text::finding::Refusal;
use crate::text::{meant, printable};
use console::BAD;

const EXAMPLES: &str = "Examples:
  goalify verify --base main        Check a branch against the original tests
  goalify install                   Add the hook and the skill to your agents
  goalify init \"Fix the login\"      Start a brief under .goal/
  goalify .goal/fix-the-login.md    Print its /goal line
  goalify goal status               See how the goal stands

Exit codes: 0 success or met; 1 not met, or findings; 2 bad input; 3 the goal failed;
4 the checks pass, but there are doubts to review.";

/// Keep a coding agent working until the checks in a Markdown brief have really passed.
#[derive(Parser)]
#[command(name = "goalify", version, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    condition: condition::Args,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Check(check::Args),
    Verify(verify::Args),
    Claim(claim::Args),
    Goal(goal::Args),
    Run(run::Args),
    List(list::Args),
    Report(report::Args),
    Skill(skill::Args),
    Eval(eval::Args),
    /// Add the hook and the skill to your coding agents
    #[command(after_help = install::INSTALL_EXAMPLES)]
    Install(install::Args),
    /// Take the hook and the skill out again
    #[command(after_help = install::UNINSTALL_EXAMPLES)]
    Uninstall(install::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    Man(man::Args),
}

pub fn main() -> Exit {
    exit_with(refuse_a_slip().and_then(|()| dispatch(Cli::parse())))
}

/// A mistyped command would otherwise be taken for the path of a brief.
fn refuse_a_slip() -> Result<()> {
    let first = std::env::args_os().nth(1).unwrap_or_default();
    let is_a_word =
        |word: &&str| word.starts_with(char::is_alphabetic) && !word.contains(['/', '\\', '.']);
    let Some(word) = first.to_str().filter(is_a_word) else {
        return Ok(());
    };
    if Command::has_subcommand(word) || word == "help" || Path::new(word).exists() {
        return Ok(());
    }
    let cli = Cli::command();
    let advice = match (
        meant(word, cli.get_subcommands().map(|c| c.get_name())),
        meant(word, VERBS),
    ) {
        _ if word.starts_with("this") => {
            "`goalify this: TASK` is a message for your agent".to_owned()
        }
        _ if meant(word, ["accept", "approve"]).is_some() => {
            "did you mean `goalify goal --accept all`?".to_owned()
        }
        (Some(command), _) => format!("did you mean `goalify {command}`?"),
        (_, Some(verb)) => format!("did you mean `goalify goal {verb}`?"),
        _ => "`goalify --help` lists the commands, and `goalify init` starts a brief".to_owned(),
    };
    bail!("`{word}` is neither a command nor a brief; {advice}")
}

/// Prints an error, if it is one.
pub fn exit_with(result: Result<Exit>) -> Exit {
    result.unwrap_or_else(|error| {
        if error.is::<Interrupted>() {
            console::remark("Interrupted. What goalify had started has been ended.");
            return Exit::Interrupted;
        }
        match error.downcast_ref::<Refusal>() {
            Some(refusal) => console::remark(&refusal.rendered),
            None => {
                let cause = format!("{error:#}");
                console::remark(format_args!("{BAD}error{BAD:#}: {}", printable(&cause)));
            }
        }
        Exit::BadInput
    })
}

pub fn cwd() -> Result<PathBuf> {
    std::env::current_dir().context("the current folder is gone; change to one that exists")
}

fn dispatch(cli: Cli) -> Result<Exit> {
    let Some(command) = cli.command else {
        return condition::run(cli.condition);
    };
    match command {
        Command::Init(args) => init::run(args),
        Command::Check(args) => check::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Claim(args) => claim::run(args),
        Command::Goal(args) => goal::run(args),
        Command::Run(args) => run::run(args),
        Command::List(args) => list::run(args),
        Command::Report(args) => report::run(args),
        Command::Skill(args) => skill::run(args),
        Command::Eval(args) => eval::run(args),
        Command::Install(args) => install::run(args),
        Command::Uninstall(args) => install::undo(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Man(args) => man::run(args),
    }
}
