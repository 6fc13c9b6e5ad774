//! `goalify completions`: a completion script for a shell.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, console};
use crate::exit::Exit;
use crate::hook::offline;

/// Print a completion script for your shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  goalify completions bash > ~/.local/share/bash-completion/completions/goalify
  goalify completions zsh > ~/.zfunc/_goalify
  goalify completions fish > ~/.config/fish/completions/goalify.fish")]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
    /// Complete goal-hook instead of goalify
    #[arg(long)]
    hook: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut command = match args.hook {
        true => offline::Args::command(),
        false => Cli::command(),
    };
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(args.shell, &mut command, name, &mut script);
    console::result(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Exit::Success)
}
