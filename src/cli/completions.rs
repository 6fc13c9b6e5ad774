//! `goalify completions`: a completion script for a shell.

use anyhow::Result;
use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;

use super::goal_hook::saved;
use super::{Cli, console};
use crate::goal::control::VERBS;
use crate::os::exit::Exit;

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
    let goalify = Cli::command().mut_subcommand("goal", with_verbs);
    let script = match (args.hook, args.shell) {
        (true, shell) => script(shell, saved::Args::command()),
        (false, Shell::Zsh) => zsh_script(goalify),
        (false, shell) => script(shell, goalify),
    };
    console::result(script.trim_end())?;
    Ok(Exit::Success)
}

fn script(shell: Shell, mut command: Command) -> String {
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut command, name, &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// To the parser the verbs are free text, like an objective. Every shell completes a subcommand,
/// so here they stand as such, each with the same options.
fn with_verbs(goal: Command) -> Command {
    let verbs = VERBS.map(|verb| Command::new(verb).args(options(&goal)));
    goal.subcommands(verbs).disable_help_subcommand(true)
}

/// Where a brief can stand in place of a subcommand, clap's script takes the subcommand for the
/// brief and completes nothing after it. So the brief is left out, and files are offered instead.
fn zsh_script(goalify: Command) -> String {
    let without_brief = |name: &'static str, command: Command| {
        Command::new(name)
            .about(command.get_about().cloned().unwrap_or_default())
            .args(options(&command))
            .subcommands(command.get_subcommands().cloned())
            .disable_help_subcommand(true)
    };
    let goalify = without_brief("goalify", goalify)
        .version(env!("CARGO_PKG_VERSION"))
        .mut_subcommand("goal", |goal| without_brief("goal", goal));
    let offer_files = |line: &str| match line.strip_prefix("\":: :") {
        Some(rest) => format!("\":: :{{_files; {}\n", rest.replacen('"', "}\"", 1)),
        None => format!("{line}\n"),
    };
    script(Shell::Zsh, goalify)
        .lines()
        .map(offer_files)
        .collect()
}

fn options(command: &Command) -> impl Iterator<Item = Arg> {
    let arguments = command.get_arguments().cloned();
    arguments.filter(|argument| !argument.is_positional())
}
