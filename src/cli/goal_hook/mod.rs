//! The `goal-hook` program. As a hook it exits 0 or 1 only: hosts take 2, and some
//! any higher code, for a block. That is also why clap does not parse a hook's arguments.

pub mod saved;

use std::ffi::OsString;
use std::io::{IsTerminal, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use serde_json::Value;

use crate::cli::console;
use crate::condition::Condition;
use crate::goal::Home;
use crate::goal::message::{after_word, argument_of};
use crate::hook::Hook;
use crate::host::Host;
use crate::host::caller::Caller;
use crate::host::protocol::Payload;
use crate::host::transcript::json::Json;
use crate::os::exit::Exit;
use crate::text::digest;

const LARGEST_EVENT: u64 = 64 * 1024 * 1024;
const USAGE: &str = "run it as `goal-hook --host claude`, or see `goal-hook --help`";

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
        return saved::main();
    }
    let words: Vec<_> = (arguments.iter())
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let mut host = named_host(&words).ok();
    match catch_unwind(AssertUnwindSafe(|| run(&words, &mut host))) {
        Ok(Ok(())) => return Exit::Success,
        Ok(Err(error)) => console::remark(format_args!(
            "goal-hook: {}",
            crate::text::printable(&format!("{error:#}"))
        )),
        Err(_) => {}
    }
    match host.is_some_and(|host| host.protocol().failure_denies_the_call()) {
        true => Exit::Success,
        false => Exit::Unmet,
    }
}

/// The host in a last `--host NAME` or `--host=NAME`.
fn named_host(words: &[String]) -> Result<Host> {
    let mut backwards = words.iter().flat_map(|word| word.split('=')).rev();
    let (Some(name), Some("--host")) = (backwards.next(), backwards.next()) else {
        return Err(anyhow!(USAGE));
    };
    Host::from_str(name, true)
        .map_err(|_| anyhow!("`{name}` is not a host; run `goalify install` again"))
}

/// `host` is corrected if the event shows that another host is running this one's hooks.
fn run(words: &[String], host: &mut Option<Host>) -> Result<()> {
    // Some agents drop a hook's arguments, so with none the event may still tell who sent it.
    if words.len() > 1 || std::io::stdin().is_terminal() {
        named_host(words)?;
    }
    let input = read_event()?;
    let json = Json::new(input.as_bytes());
    let payload: Payload = json.parse().unwrap_or_default();
    let answer = match Caller::of_event(&payload, *host).context(USAGE)? {
        Caller::Unsupported(agent) => {
            let prompt = payload.prompt.text().unwrap_or_default();
            let is_for_goalify = argument_of(&prompt).is_some() || is_our_condition(&prompt);
            agent.answer(&payload, is_for_goalify)
        }
        Caller::Host(caller) => {
            let plugin = std::env::var("CLAUDE_PLUGIN_ROOT").ok();
            let hook = Hook {
                host: *host.insert(caller),
                home: Home::find()?,
                install: digest(&(words, plugin)),
            };
            let answer = hook.answer(&input);
            answer.context("standard input is not a hook event")?
        }
    };
    let lines = match answer {
        Some(Value::Array(lines)) => lines,
        one => Vec::from_iter(one),
    };
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}

fn is_our_condition(prompt: &str) -> bool {
    after_word(prompt, "/goal").is_some_and(|text| Condition::read(text).is_ours())
}

fn read_event() -> Result<String> {
    let mut input = Vec::with_capacity(4096);
    let stdin = std::io::stdin().lock();
    stdin.take(LARGEST_EVENT + 1).read_to_end(&mut input)?;
    ensure!(
        input.len() as u64 <= LARGEST_EVENT,
        "the event is over the limit of 64 MB"
    );
    Ok(String::from_utf8_lossy(&input).into_owned())
}
