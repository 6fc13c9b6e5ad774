//! Streams a transcript's lines from where the last read ended.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::{ControlFlow, Range};
use std::path::Path;

use memchr::memmem::Finder;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::json::Json;
use crate::os::moment::Moment;
use crate::os::stamp::Stamp;

const LONGEST_LINE: usize = 64 * 1024 * 1024;
/// Fresh memory costs more than system calls do, so only a long read gets a large buffer.
const BLOCKS: std::ops::RangeInclusive<u64> = 16 * 1024..=128 * 1024;

/// How far a transcript has been read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    pub offset: u64,
    /// A hash of the bytes just before `offset`, by which the file is known again.
    anchor: u64,
}

pub enum Line<'a> {
    Whole(&'a [u8]),
    /// Over the limit of 64 MB.
    TooLong,
    /// The host is halfway through writing it. It is offered again by the next read.
    Unfinished(&'a [u8]),
}

pub fn holds_any(marks: &[Finder], line: &[u8]) -> bool {
    marks.iter().any(|mark| mark.find(line).is_some())
}

/// Reads are plain reads: a mapped file that shrinks raises SIGBUS.
pub struct Transcript {
    file: File,
    pub length: u64,
    pub written: Moment,
}

impl Transcript {
    pub fn open(path: &Path) -> io::Result<Self> {
        // Opening a pipe would wait for ever.
        let metadata = fs_err::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other(format!(
                "{} is not a file",
                path.display()
            )));
        }
        let file = fs_err::File::open(path)?.into_parts().0;
        let length = metadata.len();
        let written = Stamp::of(&metadata).changed();
        Ok(Self {
            file,
            length,
            written,
        })
    }

    pub fn bytes(&mut self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let length = range.end.min(self.length).saturating_sub(range.start);
        let mut bytes = Vec::with_capacity(length as usize);
        self.file.seek(SeekFrom::Start(range.start))?;
        (&self.file).take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn cursor_at(&mut self, offset: u64) -> io::Result<Cursor> {
        let before = self.bytes(offset.saturating_sub(1024)..offset)?;
        let anchor = match offset {
            0 => 0,
            _ => xxhash_rust::xxh3::xxh3_64(&before),
        };
        Ok(Cursor { offset, anchor })
    }

    /// False if the file was replaced or cut short since `cursor` was taken.
    pub fn continues(&mut self, cursor: Cursor) -> io::Result<bool> {
        Ok(cursor.offset <= self.length && self.cursor_at(cursor.offset)? == cursor)
    }

    /// The last whole line after `from` that holds `mark`, and its offset.
    pub fn last_line_with(&mut self, from: u64, mark: &str) -> io::Result<Option<(u64, Vec<u8>)>> {
        let (mark, mut last) = (Finder::new(mark), None);
        self.lines(from..self.length, |offset, line| {
            if let Line::Whole(bytes) = line
                && mark.find(bytes).is_some()
            {
                last = Some((offset, bytes.to_vec()));
            }
            ControlFlow::Continue(())
        })?;
        Ok(last)
    }

    /// Gives `each` the lines in `range` with their offsets. Returns the offset of
    /// the first line that was not taken, because it is unfinished or `each` broke off.
    pub fn lines(
        &mut self,
        range: Range<u64>,
        mut each: impl FnMut(u64, Line) -> ControlFlow<()>,
    ) -> io::Result<u64> {
        self.file.seek(SeekFrom::Start(range.start))?;
        let mut source = (&self.file).take(range.end.saturating_sub(range.start));
        let block = (source.limit() / 16).clamp(*BLOCKS.start(), *BLOCKS.end());
        let mut buffer = vec![0; source.limit().clamp(1, block) as usize];
        // `buffer[..held]` is the start of a line, after `dropped` bytes of it were thrown away.
        let (mut offset, mut held, mut dropped) = (range.start, 0, 0);
        while source.limit() > 0 {
            if held == buffer.len() && held >= LONGEST_LINE {
                (dropped, held) = (dropped + held, 0);
            } else if held == buffer.len() {
                buffer.resize((2 * held).min(LONGEST_LINE), 0);
            }
            let filled = match source.read(&mut buffer[held..])? {
                0 => break,
                length => held + length,
            };
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', &buffer[held..filled]).map(|at| held + at) {
                let line = match dropped {
                    0 => Line::Whole(&buffer[start..end]),
                    _ => Line::TooLong,
                };
                if each(offset, line).is_break() {
                    return Ok(offset);
                }
                offset += (std::mem::take(&mut dropped) + end + 1 - start) as u64;
                start = end + 1;
            }
            buffer.copy_within(start..filled, 0);
            held = filled - start;
        }
        let rest = &buffer[..held];
        let is_whole = || Json::new(rest).records::<IgnoredAny>().is_some();
        let line = match (dropped, held) {
            (0, 0) => return Ok(offset),
            (0, _) if is_whole() => Line::Whole(rest),
            (0, _) => Line::Unfinished(rest),
            _ => Line::TooLong,
        };
        let is_finished = !matches!(line, Line::Unfinished(_));
        if each(offset, line).is_continue() && is_finished {
            offset += (dropped + held) as u64;
        }
        Ok(offset)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(32))]

        #[test]
        fn each_record_is_read_once_however_the_file_grew(
            sizes in prop::collection::vec(prop_oneof![0..50usize, 100_000..300_000usize], 1..6),
            cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..5),
        ) {
            let records: Vec<_> = sizes.iter().map(|n| format!("{{\"a\":\"{}\"}}", "x".repeat(*n))).collect();
            let whole = records.join("\n");
            let mut lengths: Vec<_> = cuts.iter().map(|cut| cut.index(whole.len())).collect();
            lengths.push(whole.len());
            lengths.sort_unstable();
            let file = tempfile::NamedTempFile::new().unwrap();
            let (mut cursor, mut seen) = (Cursor::default(), Vec::new());
            for length in lengths {
                std::fs::write(&file, &whole[..length]).unwrap();
                let mut transcript = Transcript::open(file.path()).unwrap();
                prop_assert!(transcript.continues(cursor).unwrap());
                let reached = transcript.lines(cursor.offset..transcript.length, |_, line| {
                    if let Line::Whole(bytes @ [_, ..]) = line {
                        seen.push(String::from_utf8(bytes.to_vec()).unwrap());
                    }
                    ControlFlow::Continue(())
                });
                cursor = transcript.cursor_at(reached.unwrap()).unwrap();
            }
            prop_assert!(seen == records);
        }
    }
}
