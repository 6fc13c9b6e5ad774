//! `goalify skill`: emits the Agent Skill.

use std::path::PathBuf;

use anyhow::Result;

use super::console;
use crate::os::exit::Exit;
use crate::skill::{self, Flavour};
use crate::text::printable;

/// Emit the goalify Agent Skill, which teaches an agent to write a brief and hand it over
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  goalify skill                          Read SKILL.md
  goalify skill --out .agents/skills     Write .agents/skills/goalify/

`goalify install` puts the skill where your agent looks for it.")]
pub struct Args {
    /// Write the skill as DIR/goalify/ instead of printing its SKILL.md
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let files = skill::goalify(Flavour::Portable)?;
    match args.out {
        Some(skills) => {
            let folder = skill::write("--out", &skills, &files)?;
            console::result(printable(&folder.to_string_lossy()))?;
        }
        None => {
            console::result(files[0].text.trim_end())?;
            console::remark("To write the skill with its references: goalify skill --out DIR");
        }
    }
    Ok(Exit::Success)
}
