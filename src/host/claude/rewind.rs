//! Claude Code's `/rewind`. It fires no hook, keeps the session's id and removes no record.
//! It shows only in the next prompt's record, whose `parentUuid` names the place gone back to.

use std::collections::HashSet;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use memchr::memmem::Finder;

use crate::host::transcript::json::{Json, fields};
use crate::host::transcript::{Line, Transcript};

fields!(Record { kind = "type", parent = "parentUuid", is_meta = "isMeta" });

/// Whether some prompt after `offset` does not descend from the first prompt after it.
pub fn goes_past(transcript: &Path, offset: u64) -> io::Result<bool> {
    const ID_KEY: &str = "\"uuid\":\"";
    let [id_key, prompt_key, result_key] =
        [ID_KEY, "\"promptId\"", "\"tool_use_id\""].map(Finder::new);
    let mut transcript = Transcript::open(transcript)?;
    let (mut descendants, mut goes_past) = (HashSet::<Vec<u8>>::new(), false);
    transcript.lines(offset..transcript.length, |_, line| {
        let Line::Whole(bytes) = line else {
            return ControlFlow::Continue(());
        };
        // Searching before parsing keeps this quick on a long transcript.
        let may_be_prompt = prompt_key.find(bytes).is_some() && result_key.find(bytes).is_none();
        let prompt = may_be_prompt.then(|| parent_of_prompt(bytes)).flatten();
        match (prompt, descendants.is_empty()) {
            (None, true) => {}
            (Some(parent), false) if !descendants.contains(parent.as_bytes()) => {
                goes_past = true;
                return ControlFlow::Break(());
            }
            _ => descendants.extend(id_key.find_iter(bytes).filter_map(|at| {
                let mut pieces = bytes[at + ID_KEY.len()..].split(|byte| *byte == b'"');
                pieces.next().map(Vec::from)
            })),
        }
        ControlFlow::Continue(())
    })?;
    Ok(goes_past)
}

/// Empty for a conversation's first prompt, and `None` for a record that is no prompt.
fn parent_of_prompt(line: &[u8]) -> Option<String> {
    let line = Json::new(line);
    let record: Record = line.parse().ok()?;
    let is_prompt = record.kind.parse() == Some("user") && !record.is_meta.is_true();
    is_prompt.then(|| record.parent.text().unwrap_or_default())
}
