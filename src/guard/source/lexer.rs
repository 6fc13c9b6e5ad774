//! Splits source text into words, strings and punctuation, and drops its comments.
//!
//! It need not be right about every program, only the same about the same text:
//! the guard compares two readings of a file.

use std::ops::Range;

use memchr::{memchr, memmem};

/// How a language writes comments and strings.
pub struct Syntax {
    /// What opens and closes each kind of comment.
    pub comments: &'static [(&'static str, &'static str)],
    /// The longest opening comes first.
    pub quotes: &'static [Quote],
    pub quirks: &'static [Quirk],
}

#[derive(Clone, Copy)]
pub enum Quote {
    /// Ends on its line, or is no string.
    Line(&'static str),
    Long(&'static str),
    /// Knows no backslash.
    Raw(&'static str, &'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quirk {
    /// `/a(/`
    Regexes,
    /// `'a` beside `'a'`
    Lifetimes,
    /// `<<~TEXT`
    Heredocs,
    /// `//go:build` is code.
    BuildTags,
    /// A line is a command, and `#` starts a comment only at the start of a word.
    Commands,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Text,
    Punctuation(u8),
}

/// In place of a token's index: there is none.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Of its text; for a string, without the quotes.
    pub hash: u32,
    /// Its column, if it is the first on its line.
    pub indent: Option<u16>,
    start: u32,
    end: u32,
    partner: u32,
    within: u32,
}

pub struct Tokens<'a> {
    source: &'a str,
    pub list: Vec<Token>,
    /// Whether calls need no brackets.
    pub are_commands: bool,
}

pub fn hash(word: &str) -> u32 {
    word.bytes().fold(0, mix)
}

pub fn mix(hash: u32, next: impl Into<u32>) -> u32 {
    (hash.rotate_left(5) ^ next.into()).wrapping_mul(0x9e37_79b1)
}

const IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = byte >= 128 || byte == b'_' as usize || (byte as u8).is_ascii_alphanumeric();
        byte += 1;
    }
    table
};

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str, syntax: &Syntax) -> Self {
        let bytes = source.as_bytes();
        let mut special = [false; 256];
        let openings = syntax.comments.iter().map(|(open, _)| *open);
        for open in openings.chain(syntax.quotes.iter().map(|quote| quote.ends().0)) {
            special[usize::from(open.as_bytes()[0])] = true;
        }
        special[usize::from(b'/')] |= syntax.quirks.contains(&Quirk::Regexes);
        special[usize::from(b'<')] |= syntax.quirks.contains(&Quirk::Heredocs);

        let mut list: Vec<Token> = Vec::with_capacity(bytes.len() / 4);
        let mut within = NONE;
        let mut line_start = Some(0);
        let mut heredoc: Option<Range<usize>> = None;
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            if byte <= b' ' {
                at += 1;
                if byte == b'\n' {
                    at = heredoc.take().map_or(at, |body| body.end.max(at));
                    let continued = list.last().is_some_and(|last| last.is(b'\\'));
                    line_start = (!continued).then_some(at);
                }
                continue;
            }
            let found = special[usize::from(byte)].then(|| stretch(source, at, syntax, &list));
            let (kind, text, next) = match found.flatten() {
                Some(Stretch::Comment(end)) => {
                    at = end;
                    continue;
                }
                Some(Stretch::Text(text, end)) => (Kind::Text, text, end),
                Some(Stretch::Heredoc(body, end)) => {
                    heredoc = Some(body.clone());
                    (Kind::Text, body, end)
                }
                None if IN_WORD[usize::from(byte)] => {
                    let mut end = at + 1;
                    while end < bytes.len() && IN_WORD[usize::from(bytes[end])] {
                        end += 1;
                    }
                    let is_number = byte.is_ascii_digit();
                    let kind = if is_number { Kind::Number } else { Kind::Word };
                    (kind, at..end, end)
                }
                None => (Kind::Punctuation(byte), at..at + 1, at + 1),
            };
            let content = &bytes[text.clone()];
            let mut token = Token {
                kind,
                hash: match kind {
                    Kind::Text => xxhash_rust::xxh3::xxh3_64(content) as u32,
                    _ => content.iter().fold(0, |hash, &byte| mix(hash, byte)),
                },
                indent: line_start.take().map(|start| (at - start) as u16),
                start: text.start as u32,
                end: text.end as u32,
                partner: NONE,
                within,
            };
            let index = list.len() as u32;
            match kind {
                Kind::Punctuation(b'(' | b'[' | b'{') => within = index,
                Kind::Punctuation(b')' | b']' | b'}') if within != NONE => {
                    let opener = &mut list[within as usize];
                    opener.partner = index;
                    token.partner = within;
                    within = opener.within;
                    token.within = within;
                }
                _ => {}
            }
            list.push(token);
            at = next;
        }
        Self {
            source,
            list,
            are_commands: syntax.quirks.contains(&Quirk::Commands),
        }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Empty past either end.
    pub fn text(&self, at: usize) -> &'a str {
        let range = self.list.get(at).map(|t| t.start as usize..t.end as usize);
        range.and_then(|range| self.source.get(range)).unwrap_or("")
    }

    /// The text of a word; empty for anything else.
    pub fn word(&self, at: usize) -> &'a str {
        if self.kind(at) == Some(Kind::Word) {
            self.text(at)
        } else {
            ""
        }
    }

    pub fn kind(&self, at: usize) -> Option<Kind> {
        self.list.get(at).map(|token| token.kind)
    }

    pub fn is(&self, at: usize, punctuation: u8) -> bool {
        self.kind(at) == Some(Kind::Punctuation(punctuation))
    }

    pub fn follows(&self, at: usize, punctuation: u8) -> bool {
        at > 0 && self.is(at - 1, punctuation)
    }

    pub fn opens(&self, at: usize) -> bool {
        matches!(self.kind(at), Some(Kind::Punctuation(b'(' | b'[' | b'{')))
    }

    pub fn starts_line(&self, at: usize) -> bool {
        self.list.get(at).is_some_and(|t| t.indent.is_some())
    }

    /// The other bracket of a pair.
    pub fn partner(&self, at: usize) -> Option<usize> {
        let partner = self.list.get(at)?.partner;
        (partner != NONE).then_some(partner as usize)
    }

    /// The bracket that is open around a token.
    pub fn within(&self, at: usize) -> Option<usize> {
        let within = self.list.get(at)?.within;
        (within != NONE).then_some(within as usize)
    }

    /// The next token, stepping over all that a bracket at `at` holds.
    pub fn after(&self, at: usize) -> usize {
        self.partner(at).map_or(at, |partner| partner.max(at)) + 1
    }

    /// The tokens from `start` on at its depth, each bracketed stretch as its opener.
    pub fn siblings(&self, start: usize) -> impl Iterator<Item = usize> {
        let closes = |at: usize| self.partner(at).is_some_and(|partner| partner < at);
        std::iter::successors(Some(start), |&at| Some(self.after(at)))
            .take_while(move |&at| at < self.len() && !closes(at))
    }

    /// The first token of the statement that `at` is in, as far as its line tells.
    pub fn line_start(&self, mut at: usize) -> usize {
        for _ in 0..NEARBY {
            at = self.partner(at).map_or(at, |partner| partner.min(at));
            if at == 0 || self.starts_line(at) || self.opens(at - 1) || self.follows(at, b';') {
                break;
            }
            at -= 1;
        }
        at
    }

    /// Just past the statement that `at` is in, as far as its line tells.
    pub fn line_end(&self, at: usize) -> usize {
        let goes_on =
            |&next: &usize| next == at || !(self.starts_line(next) || self.is(next, b';'));
        let last = self.siblings(at).take(NEARBY).take_while(goes_on).last();
        last.map_or(at, |last| self.after(last))
    }

    /// A hash that reformatting leaves alone.
    pub fn digest(&self, range: Range<usize>) -> u32 {
        self.digest_on(0, range)
    }

    /// The same, going on from the digest of what came before.
    pub fn digest_on(&self, earlier: u32, range: Range<usize>) -> u32 {
        let layout = |token: &&Token| {
            matches!(
                token.kind,
                Kind::Punctuation(b',' | b';' | b'(' | b')' | b'{' | b'}' | b'\\')
            )
        };
        let tokens = self.list.get(range).unwrap_or_default().iter();
        tokens
            .filter(|token| !layout(token))
            .fold(earlier, |hash, token| mix(hash, token.hash))
    }
}

/// How far any search around a token goes, so that odd input cannot make reading quadratic.
pub const NEARBY: usize = 400;

impl Token {
    fn is(&self, punctuation: u8) -> bool {
        self.kind == Kind::Punctuation(punctuation)
    }
}

impl Quote {
    fn ends(self) -> (&'static str, &'static str) {
        match self {
            Self::Line(mark) | Self::Long(mark) => (mark, mark),
            Self::Raw(open, close) => (open, close),
        }
    }
}

/// Each ends with the offset at which reading goes on.
enum Stretch {
    Comment(usize),
    Text(Range<usize>, usize),
    Heredoc(Range<usize>, usize),
}

/// The comment or string that starts at `at`.
fn stretch(source: &str, at: usize, syntax: &Syntax, before: &[Token]) -> Option<Stretch> {
    let bytes = source.as_bytes();
    let rest = &bytes[at..];
    let has = |quirk| syntax.quirks.contains(&quirk);
    let opens = |open: &str| rest[0] == open.as_bytes()[0] && rest.starts_with(open.as_bytes());
    if let Some((open, close)) = syntax.comments.iter().find(|(open, _)| opens(open)) {
        if has(Quirk::BuildTags) && (opens("//go:build") || opens("// +build")) {
            return Some(Stretch::Comment(at + open.len()));
        }
        if has(Quirk::Commands) && at > 0 && bytes[at - 1] > b' ' {
            return None;
        }
        let body = &rest[open.len()..];
        let length = match *close {
            "\n" => memchr(b'\n', body),
            _ => memmem::find(body, close.as_bytes()).map(|found| found + close.len()),
        };
        return Some(Stretch::Comment(
            at + open.len() + length.unwrap_or(body.len()),
        ));
    }
    let is_escaped =
        at > 0 && bytes[at - 1] == b'\\' && before.last().is_some_and(|last| last.is(b'\\'));
    let quote = match rest[0] {
        _ if is_escaped => return None,
        b'\'' if has(Quirk::Lifetimes) => {
            let mut chars = source.get(at + 1..)?.chars();
            (chars.next()? == '\\' || chars.next()? == '\'').then_some(Quote::Line("'"))?
        }
        b'/' if has(Quirk::Regexes) => {
            let last = before.last()?.kind;
            let expects_value =
                matches!(last, Kind::Punctuation(byte) if b"(,=:[!&|?{;~".contains(&byte));
            expects_value.then_some(Quote::Line("/"))?
        }
        b'<' => return heredoc(source, at, has(Quirk::Commands)),
        _ => *syntax.quotes.iter().find(|quote| opens(quote.ends().0))?,
    };
    let (open, close) = quote.ends();
    let start = at + open.len();
    let (mut end, mut in_class) = (start, false);
    while let Some(&byte) = bytes.get(end) {
        match byte {
            b'\\' if !matches!(quote, Quote::Raw(..)) => end += 1,
            b'\n' if matches!(quote, Quote::Line(_)) => return None,
            b'[' | b']' if open == "/" => in_class = byte == b'[' && end - start < NEARBY,
            _ if byte == close.as_bytes()[0]
                && !in_class
                && bytes[end..].starts_with(close.as_bytes()) =>
            {
                return Some(Stretch::Text(start..end, end + close.len()));
            }
            _ => {}
        }
        end += 1;
    }
    Some(Stretch::Text(start..bytes.len(), bytes.len()))
}

/// Outside the shell, `<<` is also an operator, so only a name in capitals right after it counts.
fn heredoc(source: &str, at: usize, is_shell: bool) -> Option<Stretch> {
    let opening = source.get(at..)?.strip_prefix("<<")?;
    let named = opening.trim_start_matches(|c| "~-'\"".contains(c) || is_shell && c == ' ');
    let rest = named.trim_start_matches(|c: char| {
        c.is_ascii_uppercase() || c == '_' || is_shell && c.is_ascii_alphanumeric()
    });
    let name = Some(&named[..named.len() - rest.len()]).filter(|name| !name.is_empty())?;
    let next = source.len() - rest.strip_prefix(['\'', '"']).unwrap_or(rest).len();
    let start = next
        + source[next..]
            .bytes()
            .take(NEARBY)
            .position(|byte| byte == b'\n')?
        + 1;
    let mut end = start;
    for line in source[start..].split_inclusive('\n').take(NEARBY) {
        end += line.len();
        if line.trim() == name {
            return Some(Stretch::Heredoc(start..end, next));
        }
    }
    None
}
