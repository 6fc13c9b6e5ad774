//! Keeps `pipefail` from deciding a check against its meaning.
//!
//! It is set so that `npm test | tail` cannot hide a failure. But it also fails
//! `tool | grep -q ok` when `grep` leaves early and the tool dies of SIGPIPE, and it passes
//! `! tool | grep -q error` whenever the tool fails, whatever it printed.

use std::fmt::Write;

use crate::brief::Expect;
use crate::shell::{Stage, Step, Word, program_name, trace};

const SEARCHES: [&str; 4] = ["grep", "egrep", "fgrep", "rg"];
/// A writer that has more to say than this, such as `yes`, is cut off after all.
const MOST_DRAINED: usize = 256 * 1024 * 1024;

/// What bash is given to run for a check, with `pipefail` set.
pub fn script(command: &str, expect: &Expect) -> String {
    let steps = trace(command, None).unwrap_or_default();
    let pipes: Vec<_> = steps.iter().filter(|step| step.has_pipe()).collect();
    let must_find_nothing = |step: &&Step| {
        let last = step.stages.last().map_or("", Stage::program);
        SEARCHES.contains(&program_name(last)) && step.negated != (*expect == Expect::Failure)
    };
    if !pipes.is_empty() && pipes.iter().all(must_find_nothing) {
        return format!("set +o pipefail; {command}");
    }
    let fed: Vec<_> = pipes.iter().flat_map(|step| &step.stages[1..]).collect();
    // A substitution in a later stage shares its input, and must not use it up.
    let shares_input = |stage: &&Stage| {
        let mut words = stage
            .words
            .iter()
            .chain(&stage.variables)
            .chain(stage.targets());
        words.any(|word| matches!(word, Word::Running(..)))
    };
    let may_drain = !fed.iter().any(shares_input);
    let mut script = String::new();
    for reader in SEARCHES.into_iter().chain(["head"]) {
        if may_drain && fed.iter().any(|stage| stage.program() == reader) {
            let drain = format!("command head -c {MOST_DRAINED} > /dev/null");
            let _ = write!(
                script,
                r#"{reader}() {{ command {reader} "$@"; local code=$?; {drain}; return $code; }}; "#
            );
        }
    }
    script + command
}
