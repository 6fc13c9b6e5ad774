//! Text as a row of tokens: cues, other words, punctuation and code.

use crate::brief::layout::prose::Prose;
use crate::brief::vocabulary::wordings::{CUES, Cue};
use crate::brief::vocabulary::{Words, fold, word_length};
use crate::text::clip;

/// How many tokens on either side of a command can bear on it.
pub const REACH: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// As written. For code or a quotation, what is inside.
    pub text: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Cue(Cue),
    Word,
    Number,
    Code(Site),
    /// A code block that may hold commands: this part of the entry.
    Block(usize),
    Quote,
    Open,
    Close,
    Comma,
    /// A colon or a dash.
    Colon,
    /// The end of a sentence.
    Stop,
    /// The end of a paragraph, a cell or a sub-item.
    Break,
}

/// Where a piece of code stands in the brief.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub start: usize,
    pub end: usize,
    /// Whether the place is meant for a command, as a column headed "Command" is.
    pub is_for_commands: bool,
    /// Whether it has no backticks, and so is still as the source has it.
    pub is_bare: bool,
}

impl<'a> Token<'a> {
    pub const BREAK: Self = Self::new(Kind::Break, "");

    pub const fn new(kind: Kind, text: &'a str) -> Self {
        Self { kind, text }
    }

    pub fn cue(&self) -> Option<Cue> {
        match self.kind {
            Kind::Cue(cue) => Some(cue),
            _ => None,
        }
    }

    pub fn is(&self, cue: Cue) -> bool {
        self.kind == Kind::Cue(cue)
    }

    pub fn says(&self, word: &str) -> bool {
        matches!(self.kind, Kind::Cue(_) | Kind::Word) && self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_among(&self, words: Words) -> bool {
        matches!(self.kind, Kind::Cue(_) | Kind::Word) && words.has(&fold(self.text))
    }

    /// Whether it negates the thing named next, as in "no arguments", and not the verb after that.
    pub fn denies_a_noun(&self) -> bool {
        self.is_among(Words("no without zero")) || (self.kind == Kind::Number && self.text == "0")
    }

    pub fn is_duty(&self) -> bool {
        self.says("must") || self.says("should")
    }

    pub fn is_code(&self) -> bool {
        matches!(self.kind, Kind::Code(_))
    }

    pub fn ends_sentence(&self) -> bool {
        matches!(self.kind, Kind::Stop | Kind::Break)
    }

    /// Whether it can stand between a verb and its object without changing them.
    pub fn is_slight(&self) -> bool {
        matches!(self.kind, Kind::Cue(Cue::Filler | Cue::By) | Kind::Colon)
    }
}

/// The first token that is not slight, and those after it.
pub fn significant<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(&'t Token<'a>, &'t [Token<'a>])> {
    let at = tokens.iter().position(|token| !token.is_slight())?;
    tokens[at..].split_first()
}

/// Whether one of the tokens is one of these cues.
pub fn any(tokens: &[Token], cues: &[Cue]) -> bool {
    let mut found = tokens.iter().filter_map(Token::cue);
    found.any(|cue| cues.contains(&cue))
}

/// The tokens after the last one that `is_edge`.
pub fn last_run<'t, 'a>(
    tokens: &'t [Token<'a>],
    is_edge: impl Fn(&Token<'a>) -> bool,
) -> &'t [Token<'a>] {
    tokens.rsplit(is_edge).next().unwrap_or_default()
}

/// `is_for_commands` holds for a span with which the text begins.
pub fn of_prose(prose: &Prose, is_for_commands: bool) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    for span in &prose.spans {
        tokens.extend(of_text(&prose.text[at..span.within.start]));
        let site = Site {
            start: span.source.start,
            end: span.source.end,
            is_for_commands: is_for_commands && tokens.is_empty(),
            is_bare: false,
        };
        tokens.push(Token::new(
            Kind::Code(site),
            span.code.strip_prefix("$ ").unwrap_or(&span.code),
        ));
        at = span.within.end;
    }
    tokens.extend(of_text(&prose.text[at..]));
    tokens
}

pub fn of_text(text: &str) -> Vec<Token<'_>> {
    let folded = fold(text);
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut length = word_length(rest);
        if let Some(inner) = quotation(rest, first) {
            tokens.push(Token::new(Kind::Quote, inner));
            length = inner.len() + 2 * first.len_utf8();
        } else if let Some(object) = json_object(rest) {
            tokens.push(Token::new(Kind::Quote, object));
            length = object.len();
        } else if first.is_whitespace() {
        } else if let Some((phrase, cue)) = CUES.longest(&folded[at..]) {
            tokens.push(Token::new(Kind::Cue(cue), &rest[..phrase]));
            length = phrase;
        } else if let Some(kind) = kind_of(&rest[..length], first, &text[..at]) {
            tokens.push(Token::new(kind, &rest[..length]));
        }
        at += length;
    }
    tokens
}

fn kind_of(word: &str, first: char, before: &str) -> Option<Kind> {
    Some(match first {
        '(' | '（' => Kind::Open,
        ')' | '）' => Kind::Close,
        ',' | '，' | '、' => Kind::Comma,
        ':' | '：' | '—' | '–' | '-' => Kind::Colon,
        '.' if before.ends_with("e.g") || before.ends_with("i.e") => return None,
        '.' | ';' | '!' | '?' | '。' | '；' => Kind::Stop,
        '/' => Kind::Comma,
        _ if word.chars().all(|c| c.is_ascii_digit() || c == '.') => Kind::Number,
        _ if first.is_alphanumeric() => Kind::Word,
        _ => return None,
    })
}

/// The longest quotation. It bounds the search for a closing mark.
const LONGEST: usize = 200;

/// `{"status":"ok"}` is one literal, and not two quotations.
fn json_object(text: &str) -> Option<&str> {
    let text = Some(clip(text, LONGEST)).filter(|text| text.starts_with("{\""))?;
    Some(&text[..=text.rfind('}')?])
}

/// What is between the quotation marks with which `text` begins.
fn quotation(text: &str, first: char) -> Option<&str> {
    let close = match first {
        '"' | '\'' | '`' => first,
        '“' => '”',
        '「' => '」',
        _ => return None,
    };
    let inner = &text[first.len_utf8()..text.floor_char_boundary(LONGEST)];
    inner.split_once(close).map(|(inner, _)| inner)
}
