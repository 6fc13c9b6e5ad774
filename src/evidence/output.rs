//! A call's output, at a bounded size.

use std::path::PathBuf;

use crate::host::transcript::{Output, Transcript};
use crate::text::{clip, tail};

/// Of a longer output, this much is kept from each end.
const OUTPUT_END: usize = 128 * 1024;

pub fn ends_of(text: String) -> String {
    match text.len() > 2 * OUTPUT_END {
        true => format!("{}\n{}", clip(&text, OUTPUT_END), tail(&text, OUTPUT_END)),
        false => text,
    }
}

/// The host's file where there is one, since the text is then only the start.
pub fn load(Output { text, file }: Output) -> Option<String> {
    let from_file = |path: &PathBuf| {
        let mut file = Transcript::open(path).ok()?;
        let (end, length) = (OUTPUT_END as u64, file.length);
        let mut bytes = file.bytes(0..end).ok()?;
        bytes.extend(
            file.bytes(length.saturating_sub(end).max(end)..length)
                .ok()?,
        );
        Some(String::from_utf8_lossy(&bytes).into_owned())
    };
    match &file {
        Some(path) => from_file(path).or_else(|| (!text.is_empty()).then(|| ends_of(text))),
        None => Some(ends_of(text)),
    }
}
