//! The `goalify` command line: one file per subcommand, each with `Args` and `run`.

pub mod console;
mod doctor;
mod install;
mod skill;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::exit::Exit;
use crate::text::printable;
use console::BAD;

/// Keep a coding agent working until the checks in a Markdown brief have really passed.
#[derive(Parser)]
#[command(name = "goalify", version, arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Skill(skill::Args),
    /// Add the hook and the skill to your coding agents
    #[command(after_help = install::INSTALL_EXAMPLES)]
    Install(install::Args),
    /// Take the hook and the skill out again
    #[command(after_help = install::UNINSTALL_EXAMPLES)]
    Uninstall(install::Args),
    Doctor(doctor::Args),
}

pub fn main() -> Exit {
    dispatch(Cli::parse()).unwrap_or_else(|error| {
        let cause = format!("{error:#}");
        console::remark(format_args!("{BAD}error{BAD:#}: {}", printable(&cause)));
        Exit::BadInput
    })
}

fn dispatch(cli: Cli) -> Result<Exit> {
    match cli.command {
        Command::Skill(args) => skill::run(args),
        Command::Install(args) => install::run(args),
        Command::Uninstall(args) => install::undo(args),
        Command::Doctor(args) => doctor::run(args),
    }
}
