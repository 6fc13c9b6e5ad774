//! What is kept of a check's output: all of it on disk, its end in memory.

use std::fs::File;
use std::io::Write;

use super::Observer;
use crate::text;
use crate::text::secrets::mask;

/// A longer line is seen in pieces.
const LONGEST_LINE: usize = 1024 * 1024;
const TAIL: usize = 8 * 1024;
/// How much is masked before the tail is cut from it. A secret is known by what comes before it,
/// such as `password=` or the first line of a private key.
const MASKED: usize = 8 * TAIL;
/// A log stops growing here, so that a runaway check cannot fill the disk.
const LARGEST_LOG: usize = 1024 * 1024 * 1024;

pub struct Capture<'a> {
    observer: Observer<'a>,
    log: Option<File>,
    logged: usize,
    unfinished_line: Vec<u8>,
    tail: Vec<u8>,
}

impl<'a> Capture<'a> {
    pub fn new(observer: Observer<'a>, log: Option<File>) -> Self {
        Self {
            observer,
            log,
            logged: 0,
            unfinished_line: Vec::new(),
            tail: Vec::new(),
        }
    }

    pub fn push(&mut self, chunk: &[u8]) {
        self.logged += chunk.len();
        // The result does not depend on the log, so a full disk only ends the log.
        self.log
            .take_if(|log| self.logged > LARGEST_LOG || log.write_all(chunk).is_err());
        self.tail
            .extend_from_slice(&chunk[chunk.len().saturating_sub(MASKED)..]);
        self.tail.drain(..self.tail.len().saturating_sub(MASKED));

        let before = self.unfinished_line.len();
        self.unfinished_line.extend_from_slice(chunk);
        match memchr::memrchr(b'\n', chunk) {
            Some(at) => self.observe(before + at + 1),
            None if before > LONGEST_LINE => self.observe(before),
            None => {}
        }
    }

    fn observe(&mut self, length: usize) {
        for line in String::from_utf8_lossy(&self.unfinished_line[..length]).lines() {
            self.observer.line(line);
        }
        self.unfinished_line.drain(..length);
    }

    /// The observer, and the end of the output without its colours and secrets.
    pub fn finish(mut self) -> (Observer<'a>, String) {
        self.observe(self.unfinished_line.len());
        let tail = String::from_utf8_lossy(&self.tail);
        let plain = anstream::adapter::strip_str(&tail).to_string();
        (self.observer, text::tail(&mask(&plain), TAIL).to_owned())
    }
}
