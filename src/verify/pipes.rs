//! Keeps `pipefail` from deciding a check against its meaning.
//!
//! It is set so that `npm test | tail` cannot hide a failure. But it also fails
//! `tool | grep -q ok` when `grep` leaves early and the tool dies of SIGPIPE, and it passes
//! `! tool | grep -q error` whenever the tool fails, whatever it printed.

use std::fmt::Write;

use crate::brief::Expect;
use crate::shell::{Link, Script, Stage, Step, Word, program_name, trace};

const SEARCHES: [&str; 4] = ["grep", "egrep", "fgrep", "rg"];
/// A writer that has more to say than this, such as `yes`, is cut off after all.
const MOST_DRAINED: usize = 256 * 1024 * 1024;
/// A stage that could not run, or was killed, decides although a later one exits 1. 141 is SIGPIPE.
const EXIT_WITH_THE_GRAVEST: &str = r#"set -- $? "${PIPESTATUS[@]}"
for code; do case $code in 141) ;; 12[679] | 1[3-5]?) exit $code ;; esac; done; exit $1"#;

/// What bash is given to run for a check, with `pipefail` set.
pub fn script(command: &str, expect: &Expect) -> String {
    let steps = trace(command, None).unwrap_or_default();
    let pipes: Vec<_> = steps.iter().filter(|step| step.has_pipe()).collect();
    if pipes.is_empty() {
        return command.to_owned();
    }
    let must_find_nothing = |step: &&Step| {
        let last = step.stages.last().map_or("", Stage::program);
        is_search(last) && step.negated != (*expect == Expect::Failure)
    };
    let preamble = match pipes.iter().all(must_find_nothing)
        || pipes.len() == 1 && fails_on_a_match(command, expect)
    {
        true => "set +o pipefail; ".to_owned(),
        false => draining_readers(&pipes),
    };
    format!("{preamble}{command}\n{EXIT_WITH_THE_GRAVEST}")
}

/// `tool | grep -q error && exit 1`, or `… && echo dirty || echo clean` where `clean` is expected.
fn fails_on_a_match(command: &str, expect: &Expect) -> bool {
    let commands = Script::parse(command).unwrap_or_default().commands;
    commands.array_windows().any(|[writer, search, then]| {
        let words: Vec<_> = then.words.iter().map(Word::text).collect();
        let is_a_failure = match (words.as_slice(), expect) {
            (["exit", "0"], _) => false,
            (["exit", _] | ["false"], Expect::Success) | (["echo", ..], Expect::Empty) => true,
            (["echo", said @ ..], Expect::Output { text }) => said.join(" ") != *text,
            _ => false,
        };
        let is_a_search = search
            .words
            .first()
            .is_some_and(|word| is_search(word.text()));
        (writer.link, search.link) == (Link::Pipe, Link::And)
            && !writer.negated
            && is_a_search
            && is_a_failure
    })
}

fn is_search(program: &str) -> bool {
    SEARCHES.contains(&program_name(program))
}

/// Functions that make `grep` and `head` take the rest of their input before they end.
fn draining_readers(pipes: &[&Step]) -> String {
    let fed: Vec<_> = pipes.iter().flat_map(|step| &step.stages[1..]).collect();
    // A substitution in a later stage shares its input, and must not use it up.
    let may_drain = !(fed.iter().flat_map(|stage| stage.all_words())).any(Word::runs_commands);
    let mut script = String::new();
    for reader in SEARCHES.into_iter().chain(["head"]) {
        if may_drain && fed.iter().any(|stage| stage.program() == reader) {
            let drain =
                format!("[ ! -p /dev/stdin ] || command head -c {MOST_DRAINED} > /dev/null");
            let _ = write!(
                script,
                r#"{reader}() {{ command {reader} "$@"; local code=$?; {drain}; return $code; }}; "#
            );
        }
    }
    script
}
