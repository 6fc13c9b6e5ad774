//! The `goal-hook` program. As a hook it exits 0 or 1 only: hosts take 2, and some
//! any higher code, for a block. That is also why clap does not parse a hook's arguments.

use std::ffi::OsString;
use std::io::{Read, Write};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::{Hook, offline};
use crate::cli::console;
use crate::exit::Exit;
use crate::goal::Home;
use crate::host::Host;
use crate::seal::digest;

const LARGEST_EVENT: u64 = 64 * 1024 * 1024;

pub fn main() -> Exit {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let is_for_a_person = |argument: &OsString| {
        let name = argument.to_str().and_then(|text| text.split('=').next());
        matches!(
            name,
            Some("--transcript" | "--brief" | "--check" | "--help" | "-h" | "--version" | "-V")
        )
    };
    if arguments.iter().skip(1).any(is_for_a_person) {
        return offline::main();
    }
    match std::panic::catch_unwind(|| run(&arguments)) {
        Ok(Ok(())) => Exit::Success,
        Ok(Err(error)) => {
            console::remark(format_args!(
                "goal-hook: {}",
                crate::text::printable(&format!("{error:#}"))
            ));
            Exit::Unmet
        }
        Err(_) => Exit::Unmet,
    }
}

fn run(arguments: &[OsString]) -> Result<()> {
    let words: Vec<_> = arguments
        .iter()
        .map(|word| word.to_string_lossy())
        .collect();
    let name = match &words
        .iter()
        .flat_map(|word| word.split('='))
        .rev()
        .take(2)
        .collect::<Vec<_>>()[..]
    {
        [name, "--host"] => *name,
        _ => bail!("run it as `goal-hook --host claude`, or see `goal-hook --help`"),
    };
    let Ok(host) = Host::from_str(name, true) else {
        bail!("`{name}` is not a host; run `goalify install` again");
    };
    let mut input = Vec::with_capacity(4096);
    std::io::stdin()
        .lock()
        .take(LARGEST_EVENT + 1)
        .read_to_end(&mut input)?;
    ensure!(
        input.len() as u64 <= LARGEST_EVENT,
        "the event is over the limit of 64 MB"
    );
    let plugin = std::env::var("CLAUDE_PLUGIN_ROOT").ok();
    let hook = Hook {
        host,
        home: Home::find()?,
        install: digest(&(&words, plugin)),
        switched_off: None,
    };
    let answer = hook
        .answer(&String::from_utf8_lossy(&input))
        .context("standard input is not a hook event")?;
    if let Some(answer) = answer {
        std::io::stdout().write_all(format!("{answer}\n").as_bytes())?;
    }
    Ok(())
}
