//! Looks for an expected text in an output, whole: `0` is not in `10`, nor `OK` in `NOT OK`.

use std::collections::VecDeque;

use crate::text::{code_line, one_line, tail};

pub struct Literal {
    text: String,
    /// Whether the text has a tab or a run of spaces, and so is about its spacing. If not, a space
    /// stands for any gap, as between the columns of a table.
    is_spaced: bool,
    /// As many of the latest lines as the text has.
    window: VecDeque<String>,
    height: usize,
    /// Which of the lines so far had the text.
    in_any: bool,
    in_all: bool,
    in_last: bool,
}

impl Literal {
    pub fn new(text: &str) -> Self {
        let lines = text.lines().map(|line| code_line(line, usize::MAX));
        let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
        Self {
            is_spaced: lines.iter().any(|line| *line != one_line(line, usize::MAX)),
            text: lines.join("\n"),
            window: VecDeque::new(),
            height: lines.len().max(1),
            in_any: false,
            in_all: true,
            in_last: false,
        }
    }

    fn is_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub fn line(&mut self, line: &str) {
        // npm repeats the script after `> `, and the script may hold the very text.
        let is_banner = line.starts_with("> ") && !self.text.contains("> ");
        let tidy = if self.is_spaced { code_line } else { one_line };
        let line = tidy(line, usize::MAX);
        if line.is_empty() || is_banner {
            return;
        }
        self.in_last = if self.is_number() {
            let is_digit = |c: char| c.is_ascii_digit();
            let words = line.split([' ', ':', '=', '(', ')']);
            let mut numbers =
                words.filter(|word| word.trim_start_matches('-').starts_with(is_digit));
            numbers.next() == Some(&self.text) && numbers.next().is_none()
        } else {
            if self.window.len() == self.height {
                self.window.pop_front();
            }
            self.window.push_back(line);
            stands_whole(&self.text, &self.window.make_contiguous().join("\n"))
        };
        self.in_any |= self.in_last;
        self.in_all &= self.in_last;
    }

    /// A bare number must be the last line's only one. A search prints a count for each file.
    pub fn was_printed(&self, is_search: impl Fn() -> bool) -> bool {
        if self.is_number() {
            self.in_last && (self.in_all || !is_search())
        } else {
            self.in_any
        }
    }
}

fn stands_whole(literal: &str, text: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let runs_on = |edge: Option<char>, mut beyond: [Option<char>; 2]| {
        if matches!(beyond[0], Some('.' | '-' | ',')) {
            beyond[0] = beyond[1];
        }
        edge.is_some_and(is_word) && beyond[0].is_some_and(is_word)
    };
    text.match_indices(literal).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + literal.len()..]);
        let is_a_version = literal.starts_with(|c: char| c.is_ascii_digit());
        let before = before
            .strip_suffix('v')
            .filter(|_| is_a_version)
            .unwrap_or(before);
        let (mut back, mut on) = (before.chars().rev(), after.chars());
        !runs_on(literal.chars().next(), [back.next(), back.next()])
            && !runs_on(literal.chars().last(), [on.next(), on.next()])
            && !ends_in_a_denial(before)
    })
}

fn ends_in_a_denial(text: &str) -> bool {
    // A longer look back would be made at each match, through a word of any length.
    let end = tail(text.trim_end_matches(' '), " not".len());
    let word = end.rsplit([' ', '\n']).next().unwrap_or(end);
    ["not", "no"].iter().any(|no| word.eq_ignore_ascii_case(no))
}
