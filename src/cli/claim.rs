//! `goalify claim`.

use anyhow::{Result, anyhow};

use super::console;
use crate::evidence::claim::{EXAMPLE, Kind, Words};
use crate::host::Host;
use crate::os::exit::Exit;
use crate::text::{one_line, shorten_list};

/// For the agent: attest manual criteria, explain a doubt, report progress, or give up
///
/// It only checks the claim's form. The hook finds the call in the transcript
/// and checks the evidence when the agent stops.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  goalify claim done --criterion 2,3 --reason 'Documented the flag' --evidence file:README.md
  goalify claim explain originals-fail --reason 'The brief changes the fare that this test pins'
  goalify claim progress --reason 'The parser is done' --next 'The writer'
  goalify claim blocked --reason 'The two tests contradict each other'")]
pub struct Args {
    #[command(flatten)]
    words: Words,
}

pub fn run(Args { words }: Args) -> Result<Exit> {
    let claim = words
        .claim()
        .map_err(|why| anyhow!("{why}. A good claim:\n  {EXAMPLE}"))?;
    if !Host::runs_this_process() {
        console::remark(
            "A claim counts only when the agent runs it. You have `goalify goal --accept N`, `pause` and `clear`.",
        );
    }
    crate::run::claims::pass_on(std::env::args_os().skip(1))?;
    if words.json {
        console::json(&claim)?;
        return Ok(Exit::Success);
    }
    let (lead, reason) = (claim.kind.acknowledgement(), claim.short_reason());
    console::result(match claim.kind {
        Kind::Done => format!(
            "{lead}{}: {reason}\nWhen you stop, the hook checks {}.",
            match claim.criteria.as_slice() {
                [] => " (with a brief, name the criteria with --criterion)".to_owned(),
                numbers => format!(", for criterion {}", shorten_list(numbers, 20)),
            },
            one_line(&shorten_list(&claim.evidence, 10), 600),
        ),
        Kind::Blocked => {
            format!("{lead}: {reason}\nStop now, and the goal ends as not met.")
        }
        Kind::Progress => format!("{lead}: {reason}"),
        Kind::Explain => format!(
            "{lead}: {reason}\nIf that doubt remains when you stop, the user will review it."
        ),
    })?;
    Ok(Exit::Success)
}
