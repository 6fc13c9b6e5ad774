//! Handlers that catch a failed assertion and let the test pass.

use super::language::{Blocks, Family};
use super::lexer::NEARBY;
use super::marks::Marks;
use super::outline::indented_end;
use super::pattern::Hit;

impl Marks<'_> {
    /// A `try` around assertions, whose handler lets a failure pass.
    pub(super) fn swallows(&self, hit: &Hit) -> bool {
        let tokens = self.tokens;
        let block_end = |head: usize| match self.language.blocks {
            Blocks::Indentation => Some(indented_end(tokens, head)),
            _ => tokens
                .siblings(head)
                .take(NEARBY)
                .find(|&at| tokens.is(at, b'{'))
                .map(|open| tokens.after(open)),
        };
        let is_handler = |&at: &usize| matches!(tokens.word(at), "catch" | "except");
        let first = block_end(hit.start).filter(is_handler);
        let mut handlers = std::iter::successors(first, |&at| block_end(at).filter(is_handler));
        first.is_some_and(|first| self.asserts_in(hit.start, first))
            && handlers.any(|handler| {
                let catches_all = self.language.family == Family::JavaScript
                    || tokens.is(handler + 1, b':')
                    || tokens.is(handler + 1, b'{')
                    || tokens.is(handler + 2, b'.') && tokens.is(handler + 3, b'.');
                let end = block_end(handler).unwrap_or(handler);
                (catches_all || self.names_failure(handler, end)) && self.lets_pass(handler, end)
            })
    }

    /// A `rescue` after assertions, in its block or on its line, that lets a failure pass.
    pub(super) fn rescues(&self, hit: &Hit) -> bool {
        let tokens = self.tokens;
        let line_end = tokens.line_end(hit.start);
        let Some(indent) = tokens.list[hit.start].indent else {
            return self.asserts_in(tokens.line_start(hit.start), hit.start)
                && self.lets_pass(hit.start, line_end);
        };
        let opens_block = |&at: &usize| {
            tokens.list[at].indent.is_some_and(|other| other <= indent)
                && tokens.word(at) != "rescue"
        };
        let start = (0..hit.start).rev().take(10 * NEARBY).find(opens_block);
        let catches_all = line_end == hit.end || tokens.is(hit.end, b'=');
        self.asserts_in(start.unwrap_or(hit.start), hit.start)
            && (catches_all || self.names_failure(hit.start, line_end))
            && self.lets_pass(hit.start, indented_end(tokens, hit.start))
    }

    /// `.catch(…)` at the end of a chain that asserts, or `runCatching {…}` whose result is dropped.
    pub(super) fn catches(&self, hit: &Hit) -> bool {
        let tokens = self.tokens;
        let end = tokens.after(hit.end - 1);
        if !tokens.is(hit.start, b'.') {
            return self.asserts_in(hit.start, end) && !tokens.is(end, b'.');
        }
        let continues = |&at: &usize| at > 0 && tokens.is(at, b'.') && tokens.starts_line(at);
        let lines = std::iter::successors(Some(tokens.line_start(hit.start)), |at| {
            continues(at).then(|| tokens.line_start(at - 1))
        });
        let start = lines.take(NEARBY).last().unwrap_or(hit.start);
        self.asserts_in(start, hit.start) && self.lets_pass(hit.start, end)
    }

    /// Whether the handler at `start` names a type that takes in a failed assertion.
    fn names_failure(&self, start: usize, end: usize) -> bool {
        (start..end)
            .take(8)
            .map(|at| self.tokens.word(at))
            .any(|word| {
                word.starts_with("Assert")
                    || word.starts_with("Expectation")
                    || matches!(
                        word,
                        "Exception"
                            | "BaseException"
                            | "StandardError"
                            | "Throwable"
                            | "Error"
                            | "exception"
                    )
            })
    }

    /// Whether a handler neither asserts nor hands the failure on.
    fn lets_pass(&self, start: usize, end: usize) -> bool {
        let tokens = self.tokens;
        let hands_on = |at: usize| match tokens.word(at) {
            "done" | "end" => {
                tokens.follows(at, b'(') || tokens.is(at + 1, b'(') && !tokens.is(at + 2, b')')
            }
            "error" => tokens.word(at.wrapping_sub(2)) == "t",
            word => matches!(
                word,
                "raise" | "reraise" | "throw" | "reject" | "fail" | "threw" | "exit" | "exitCode"
            ),
        };
        !self.asserts_in(start, end) && !(start..end).take(NEARBY).any(hands_on)
    }
}
