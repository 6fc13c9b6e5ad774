//! Keeps a reader that stops early from deciding a check.
//!
//! `grep -q` and `head` leave once they have seen enough, and a writer with more to say then
//! dies of SIGPIPE. Under `pipefail` that fails `tool | grep -q ok` although the text was
//! there, and passes `! tool | grep -q error` for the same reason.

use std::borrow::Cow;

use crate::shell::trace;

const EARLY_READERS: [&str; 5] = ["grep", "egrep", "fgrep", "rg", "head"];

/// `command`, with those readers made to take the rest of their input before they end.
pub fn drained(command: &str) -> Cow<'_, str> {
    // In a loop or a substitution, the input could be meant for another command.
    let is_simple = command.contains('|') && !command.contains("$(") && !command.contains('`');
    let steps = is_simple
        .then(|| trace(command, None))
        .flatten()
        .unwrap_or_default();
    let is_piped_into = |reader: &&str| {
        let mut fed = steps.iter().flat_map(|step| &step.stages[1..]);
        fed.any(|stage| stage.program() == *reader)
    };
    let wrapper = |reader| {
        format!(
            "{reader}() {{ command {reader} \"$@\"; local status=$?; cat > /dev/null; return $status; }}; "
        )
    };
    let wrappers: String = EARLY_READERS
        .into_iter()
        .filter(is_piped_into)
        .map(wrapper)
        .collect();
    match wrappers.is_empty() {
        true => command.into(),
        false => (wrappers + command).into(),
    }
}
