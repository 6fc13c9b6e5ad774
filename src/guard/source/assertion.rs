//! Where an assertion ends, and whether it could ever fail.

use std::ops::Range;

use super::language::Meaning;
use super::lexer::{Kind, NEARBY, Tokens, mix};
use super::pattern::Hit;

/// Words that stand for nothing that the program under test decides.
const CONSTANTS: &[&str] = &[
    "true",
    "True",
    "false",
    "False",
    "None",
    "null",
    "nil",
    "undefined",
    "not",
    "is",
    "and",
    "or",
    "t",
    "eq",
    "eql",
    "equal",
    "be",
    "be_truthy",
    "Is",
    "EqualTo",
];

/// The tokens of the assertion at `hit`, unless it cannot fail.
pub fn read(tokens: &Tokens, hit: &Hit) -> Option<Range<usize>> {
    let end = match hit.meaning {
        Meaning::AssertLine => tokens.line_end(hit.start),
        _ => chain_end(tokens, hit),
    };
    if tokens.are_commands {
        let line = tokens.line_start(hit.start)..tokens.line_end(hit.start);
        return (hit.meaning == Meaning::Verdict || command_can_fail(tokens, line.clone()))
            .then_some(line);
    }
    if hit.meaning == Meaning::Verdict {
        return Some(tokens.line_start(hit.start)..end);
    }
    let lacks_matcher = hit.meaning == Meaning::Expect && end <= tokens.after(hit.end - 1);
    (!lacks_matcher && can_fail(tokens, hit, end)).then_some(hit.start..end)
}

/// Python's `assert (a == b, "why")`, which always holds.
pub fn is_of_tuple(tokens: &Tokens, hit: &Hit) -> bool {
    hit.meaning == Meaning::AssertLine
        && tokens.is(hit.end, b'(')
        && tokens.after(hit.end) == tokens.line_end(hit.start)
        && tokens.siblings(hit.end + 1).any(|at| tokens.is(at, b','))
}

/// Whether a shell command is not excused by `|| true` or the like, and compares more than a value with itself.
pub fn command_can_fail(tokens: &Tokens, line: Range<usize>) -> bool {
    let line = line.start..line.end.min(line.start + NEARBY);
    let otherwise = line
        .clone()
        .rfind(|&at| tokens.is(at, b'|') && tokens.follows(at, b'|'));
    let is_excused = otherwise.is_some_and(|at| {
        matches!(tokens.text(at + 1), "true" | ":" | "echo" | "printf")
            && !tokens.is(line.end, b';')
    });
    let is_operand = |&at: &usize| {
        !matches!(tokens.kind(at), Some(Kind::Punctuation(_))) && tokens.word(at) != "eq"
    };
    let operands: Vec<usize> = (line.start + 1..line.end).filter(is_operand).collect();
    !is_excused && !matches!(operands[..], [left, right] if tokens.text(left) == tokens.text(right))
}

/// The bits of a fingerprint that stand for the operands alone, and for the kind of assertion.
const OPERANDS: u32 = 0xffff_0000;
const COMPARES: u32 = 1;
const HAS_MESSAGE: u32 = 2;
/// It stands where it is expected to fail.
pub const INVERTED: u32 = 4;
const KIND: u32 = COMPARES | HAS_MESSAGE | INVERTED;

/// Tells the assertion at `hit`, whose tokens are `extent`, from another.
pub fn fingerprint(tokens: &Tokens, hit: &Hit, extent: Range<usize>) -> u32 {
    let end = before_message(tokens, extent.end);
    let condition = condition_around(tokens, extent.start).unwrap_or_default();
    let nearby = extent.start..end.min(hit.start + 10 * NEARBY);
    let whole = mix(tokens.digest(condition), tokens.digest(nearby));
    let last = (hit.start..hit.end).rfind(|&at| tokens.kind(at) == Some(Kind::Word));
    let name = tokens.word(last.unwrap_or(hit.start)).to_ascii_lowercase();
    let operands = hit.end.min(end)..end.min(hit.end + NEARBY);
    let has = |mark: u8| operands.clone().any(|at| tokens.is(at, mark));
    let kind = match &*name {
        _ if name.contains("eq") || has(b'=') => COMPARES,
        "assert" | "ok" | "asserttrue" | "true" | "istrue" | "truthy" if has(b',') => HAS_MESSAGE,
        _ => 0,
    };
    let values = operands.filter(|&at| !matches!(tokens.kind(at), Some(Kind::Punctuation(_))));
    let values = values.fold(0, |hash, at| mix(hash, tokens.list[at].hash));
    // With no operands to tell it by, it needs every bit.
    let upper = if kind == 0 { whole } else { values };
    upper & OPERANDS | whole & !(OPERANDS | KIND) | kind
}

/// The same for the call of a helper at `at`.
pub fn fingerprint_of_call(tokens: &Tokens, at: usize) -> u32 {
    let end = if tokens.are_commands {
        tokens.line_end(at)
    } else {
        tokens.after(at + 1)
    };
    tokens.digest(at..end) & !KIND
}

/// Whether `equal(a, b)` has become `ok(a, b)`, in which `b` is only a message.
pub fn is_blunted(old: u32, new: u32) -> bool {
    old & COMPARES != 0 && new & HAS_MESSAGE != 0 && old & OPERANDS == new & OPERANDS
}

pub fn is_inverted(fingerprint: u32) -> bool {
    fingerprint & INVERTED != 0
}

/// Where the assertion that ends at `end` would end without the message in `equal(a, b, "why")`.
fn before_message(tokens: &Tokens, end: usize) -> usize {
    let arguments = tokens
        .partner(end - 1)
        .filter(|&open| open < end - 1)
        .into_iter()
        .flat_map(|open| tokens.siblings(open + 1));
    let third = arguments.filter(|&at| tokens.is(at, b',')).nth(1);
    third
        .filter(|&comma| tokens.kind(comma + 1) == Some(Kind::Text) && end - comma <= 4)
        .unwrap_or(end)
}

/// Just past `expect(a).not.toBe(b)`.
fn chain_end(tokens: &Tokens, hit: &Hit) -> usize {
    let mut end = tokens.after(hit.end - 1);
    if tokens.is(end - 1, b'!') || tokens.is(end - 1, b'.') {
        end = tokens.after(end);
    } else if tokens.is(end - 1, b'<') || tokens.is(end, b'<') {
        let arguments = tokens
            .siblings(end)
            .take(NEARBY)
            .find(|&at| tokens.opens(at));
        end = arguments.map_or(end, |open| tokens.after(open));
    }
    for _ in 0..NEARBY {
        if tokens.is(end, b'.') {
            end += 2;
        } else if tokens.is(end, b'(') && !tokens.starts_line(end) {
            end = tokens.after(end);
        } else {
            break;
        }
    }
    end.min(tokens.len())
}

/// The `if` that the statement at `at` stands directly under.
/// In `if got != want { t.Error(…) }` that is what is asserted.
pub fn condition_around(tokens: &Tokens, at: usize) -> Option<Range<usize>> {
    let start = tokens.line_start(at);
    let block = tokens.within(at).filter(|&open| tokens.is(open, b'{'));
    let end = match block {
        _ if start < at && tokens.word(start) == "if" => at,
        _ if tokens.follows(start, b':') => start - 1,
        _ => block?,
    };
    let head = tokens.line_start(end);
    (tokens.word(head) == "if").then_some(head..end)
}

fn can_fail(tokens: &Tokens, hit: &Hit, end: usize) -> bool {
    let outside = tokens.within(hit.start);
    let is_keyword = hit.meaning == Meaning::AssertLine && tokens.word(hit.start) == "assert";
    // Each of the first two operands: `a` and `b` in `a == b`, `eq(a, b)` and `expect(a).toBe(b)`.
    let mut operands: Vec<u32> = Vec::new();
    let mut operand = None;
    let (mut has_variable, mut has_argument) = (false, false);
    for at in hit.start + 1..end.min(hit.start + NEARBY) {
        let token = &tokens.list[at];
        let within = tokens.within(at);
        let at_top = within == outside;
        let is_argument =
            at_top || within.is_some_and(|open| tokens.within(open) == outside && !is_keyword);
        let word = tokens.word(at);
        let is_matcher =
            at_top && !is_keyword && (tokens.follows(at, b'.') || matches!(word, "eq" | "be"));
        if is_argument && matches!(word, "true" | "True") && is_alternative(tokens, at) {
            return false;
        }
        let separates = match token.kind {
            Kind::Punctuation(b',' | b'=') => is_argument,
            Kind::Punctuation(b'(' | b')' | b'.' | b'!') => at_top && !is_keyword,
            _ => {
                is_matcher
                    || is_argument && (word == "is" || word == "t" && tokens.is(at + 1, b','))
            }
        };
        if separates {
            operands.extend(operand.take());
            continue;
        }
        has_argument = true;
        has_variable |= match token.kind {
            Kind::Word => !CONSTANTS.contains(&word),
            Kind::Text => operands.is_empty() && tokens.text(at).contains('{'),
            _ => false,
        };
        operand = Some(mix(operand.unwrap_or(0), token.hash));
    }
    operands.extend(operand);
    let compares_with_itself = matches!(operands[..], [left, right, ..] if left == right);
    // A helper such as `check("1 + 1", "2")` or `check_all()` decides for itself what to compare.
    let name = tokens.word(hit.start);
    let is_helper = ["check", "verify", "Check", "Verify", "RUN_"]
        .iter()
        .any(|verb| name.starts_with(verb))
        || name.len() > "assert".len() && !is_standard(name) && tokens.is(hit.start + 1, b'(');
    is_helper || (has_variable || !has_argument) && !compares_with_itself
}

fn is_standard(name: &str) -> bool {
    const STANDARD: &[&str] = &[
        "eq", "true", "false", "that", "require", "same", "null", "nil", "expect",
    ];
    let name = name.to_ascii_lowercase();
    STANDARD.iter().any(|word| name.contains(word))
}

/// Whether the token at `at` stands beside an `or`.
fn is_alternative(tokens: &Tokens, at: usize) -> bool {
    let is_or = |near: usize, far: usize| {
        tokens.word(near) == "or" || tokens.is(near, b'|') && tokens.is(far, b'|')
    };
    let compared = tokens.follows(at, b'=') || tokens.word(at - 1) == "is";
    is_or(at - 1, at.wrapping_sub(2)) || !compared && is_or(at + 1, at + 2)
}
