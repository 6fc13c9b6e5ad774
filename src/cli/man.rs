//! `goalify man`: manual pages, from the same definitions as `--help`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::goal_hook::saved;
use super::{Cli, console};
use crate::os::checksum::{self, Comment};
use crate::os::exit::Exit;
use crate::text::printable;

/// Print the manual page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  goalify man | man -l -
  goalify man --out ~/.local/share/man/man1")]
pub struct Args {
    /// Write the pages of goalify, each subcommand and goal-hook into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut goalify = Cli::command().disable_help_subcommand(true);
    goalify.build();
    let Some(folder) = args.out else {
        console::result(page(&goalify)?.trim_end())?;
        return Ok(Exit::Success);
    };
    let mut hook = saved::Args::command();
    hook.build();
    let mut pages = Vec::new();
    for command in [&goalify, &hook]
        .into_iter()
        .chain(goalify.get_subcommands())
    {
        let path = folder.join(Man::new(command.clone()).get_filename());
        checksum::ensure_replaceable("--out", &path)?;
        pages.push((path, page(command)?));
    }
    for (path, page) in pages {
        crate::os::write::replace(&path, page)?;
        console::result(printable(&path.to_string_lossy()))?;
    }
    Ok(Exit::Success)
}

/// `Man` would file the examples under "EXTRA" and fill their lines into a paragraph.
fn page(command: &Command) -> Result<String> {
    let mut page = Vec::new();
    Man::new(command.clone().after_help(None::<&str>))
        .source(concat!("goalify ", env!("CARGO_PKG_VERSION")))
        .render(&mut page)?;
    if let Some(examples) = command.get_after_help().map(ToString::to_string) {
        let mut roff = Roff::new();
        roff.control("SH", ["EXAMPLES"]).control("nf", []);
        for line in examples.lines().filter(|line| *line != "Examples:") {
            roff.text([roman(line.strip_prefix("  ").unwrap_or(line))]);
        }
        roff.control("fi", []).to_writer(&mut page)?;
    }
    Ok(checksum::append(&String::from_utf8(page)?, Comment::Roff))
}
