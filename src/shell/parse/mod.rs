//! Reads the usual part of bash. Each function gives `None` at anything else, and wherever shells
//! or their versions disagree.
//!
//! The crates were passed over. tree-sitter-bash groups `a && b | c` wrongly and ends a
//! here-document at a line that only resembles its delimiter, and brush-parser takes exponential
//! time on nested subshells.

mod compound;
mod redirect;
mod salvage;
mod word;

use super::{Command, Compound, Link, Redirect, Script, Word};
use redirect::HereDocument;

/// Longer lines, which are nearly always a file being written, are not read.
const LONGEST: usize = 256 * 1024;
/// How deep subshells, inner shells and expansions may nest.
pub const DEEPEST: usize = 8;

/// An operator comes before those that it starts with.
const LINKS: [(&str, Link); 5] = [
    ("&&", Link::And),
    ("||", Link::Or),
    ("|", Link::Pipe),
    ("&", Link::Background),
    (";", Link::Then),
];

/// The characters that end a word.
const SEPARATORS: [char; 10] = [' ', '\t', '\n', ';', '&', '|', '<', '>', '(', ')'];

const RESERVED: [&str; 20] = [
    "!", "[[", "]]", "{", "}", "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for",
    "function", "if", "select", "then", "until", "while",
];

impl Script {
    /// `None` when the line holds what is not read, such as an array or `(( … ))`.
    pub fn parse(line: &str) -> Option<Self> {
        if line.len() > LONGEST || line.contains(['\r', '\0', '\x0b', '\x0c']) {
            return None;
        }
        Parser::new(line).whole_script()
    }
}

struct Parser<'a> {
    /// The whole line, of which `rest` is always a slice.
    line: &'a str,
    /// What is still to be read.
    rest: &'a str,
    depth: usize,
    /// Whether to pass over what cannot be read. See `salvage`.
    is_salvaging: bool,
    /// The here-documents opened on the current line. Their bodies follow its end.
    awaited: Vec<HereDocument>,
}

impl<'a> Parser<'a> {
    fn new(line: &'a str) -> Self {
        Self {
            line,
            rest: line,
            depth: 0,
            is_salvaging: false,
            awaited: Vec::new(),
        }
    }

    fn whole_script(mut self) -> Option<Script> {
        self.script().filter(|_| self.rest.is_empty())
    }

    /// Reads up to the end, a closing parenthesis, or a word such as `fi`.
    fn script(&mut self) -> Option<Script> {
        if self.is_salvaging {
            return Some(self.salvaged());
        }
        let mut commands: Vec<Command> = Vec::new();
        while !self.skip_blanks().is_empty()
            && !self.rest.starts_with(')')
            && !self.is_at_an_ending()
        {
            match self.eat("\n") {
                true => self.here_documents(&mut commands)?,
                false => commands.push(self.command(commands.len())?),
            }
        }
        let is_finished = matches!(commands.last()?.link, Link::Then | Link::Background);
        let negates_a_stage = (commands.array_windows())
            .any(|[first, next]| first.link == Link::Pipe && next.negated);
        (is_finished && !negates_a_stage && self.awaited.is_empty()).then_some(Script { commands })
    }

    /// Reads a command and the operator after it. `index` is its place in its script.
    fn command(&mut self, index: usize) -> Option<Command> {
        let mut command = Command {
            negated: self.eat("! "),
            ..Command::default()
        };
        self.skip_blanks();
        command.span.start = self.offset();
        if self.rest.starts_with("((") {
            return None;
        } else if self.is_at_a_compound() {
            command.compound = Some(self.compound()?);
        } else if self.eat("(") {
            command.subshell = Some(self.parenthesised()?);
        } else if self.eat("[[ ") {
            command.words = self.conditional()?;
        }
        let takes_words =
            command.subshell.is_none() && command.compound.is_none() && command.words.is_empty();
        loop {
            command.span.end = self.offset();
            self.skip_blanks();
            if self.is_at_a_redirect() {
                command.redirects.push(self.redirect(index)?);
            } else if self.is_at_a_word() && takes_words {
                self.add_word(&mut command)?;
            } else {
                break;
            }
        }
        let is_empty = takes_words
            && command.words.is_empty()
            && command.assignments.is_empty()
            && command.redirects.is_empty();
        if self.eat("|&") {
            command.redirects.push(Redirect::ErrorsToOutput);
            command.link = Link::Pipe;
        } else if !self.rest.is_empty()
            && !self.rest.starts_with(['\n', ')'])
            && !self.rest.starts_with(";;")
        {
            command.link = LINKS.iter().find(|(operator, _)| self.eat(operator))?.1;
        }
        (!is_empty).then_some(command)
    }

    fn add_word(&mut self, command: &mut Command) -> Option<()> {
        let (before, start) = (self.rest, self.offset());
        let word = self.word()?;
        let source = self.read_since(before);
        let after_name = source.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let starts_with_name = source.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        let list = match after_name.as_bytes() {
            _ if !command.words.is_empty() => &mut command.words,
            [b'=', ..] | [b'+', b'=', ..] if starts_with_name => &mut command.assignments,
            // An array's subscript may hold blanks and operators.
            [b'[', ..] if starts_with_name => return None,
            // Kept, so that the `x` of `for x in a` is not taken for a program.
            _ if self.is_salvaging && matches!(source, "for" | "case" | "[[") => &mut command.words,
            _ if RESERVED.contains(&source) => return None,
            _ => &mut command.words,
        };
        list.push(word);
        if !command.words.is_empty() {
            command.word_spans.push(start..self.offset());
        }
        Some(())
    }

    /// The rest of `[[ … ]]`, if it holds only words, `&&` and `||`. It is given as a call of `[`, which
    /// it acts like, with a word that no real call of `[` has.
    fn conditional(&mut self) -> Option<Vec<Word>> {
        let mut words = vec![Word::Literal("[".into()), Word::Expanding("[[".into())];
        loop {
            let before = self.skip_blanks();
            if self.eat("&&") || self.eat("||") {
                continue;
            }
            words.push(self.word()?);
            if self.read_since(before) == "]]" {
                return Some(words);
            }
        }
    }

    /// The rest of `( … )` or `$( … )`.
    fn parenthesised(&mut self) -> Option<Script> {
        self.within(|inner| {
            inner
                .script()
                .filter(|_| inner.eat(")") || inner.is_salvaging)
        })
    }

    /// Lets `read` take what comes next, one level deeper.
    fn within<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut inner = self.nested(self.rest)?;
        let found = read(&mut inner)?;
        // The body of an earlier here-document could start at a line end inside.
        let may_hold_a_body =
            !self.awaited.is_empty() && inner.read_since(self.rest).contains('\n');
        self.rest = inner.rest;
        (!may_hold_a_body || self.is_salvaging).then_some(found)
    }

    /// A parser for `rest`, which is a slice of the line.
    fn nested(&self, rest: &'a str) -> Option<Self> {
        (self.depth < DEEPEST).then(|| Self {
            rest,
            depth: self.depth + 1,
            awaited: Vec::new(),
            ..*self
        })
    }

    /// How far into the line the reading has come.
    fn offset(&self) -> usize {
        self.rest.as_ptr().addr() - self.line.as_ptr().addr()
    }

    /// For a part of a word that could not be read: a salvage goes on with the word.
    fn tolerate(&self, read: Option<()>) -> Option<()> {
        read.or(self.is_salvaging.then_some(()))
    }

    /// Passes over blanks, continued lines and a comment, and returns what is left.
    fn skip_blanks(&mut self) -> &'a str {
        let mut is_apart = false;
        loop {
            is_apart |= !self.take_until(|byte| !b" \t".contains(&byte)).is_empty();
            // With no blank before it, a continuation could join `&` and `>` into one operator.
            let is_a_blank = |line: &&str| is_apart || !line.starts_with(['<', '>', '(', '-']);
            match self.rest.strip_prefix("\\\n").filter(is_a_blank) {
                Some(next_line) => self.rest = next_line,
                None => break,
            }
        }
        if self.rest.starts_with('#') {
            self.take_until(|byte| byte == b'\n');
        }
        self.rest
    }

    fn eat(&mut self, text: &str) -> bool {
        let rest = self.rest.strip_prefix(text);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// `ends` must pick no byte in the middle of a character.
    fn take_until(&mut self, ends: impl Fn(u8) -> bool) -> &'a str {
        let length = self.rest.bytes().position(ends).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Reads through the next `mark`, and returns what stood before it.
    fn up_to(&mut self, mark: char) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(mark)?;
        self.rest = rest;
        Some(taken)
    }

    fn next_char(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    /// `before` is an earlier value of `rest`.
    fn read_since(&self, before: &'a str) -> &'a str {
        &before[..before.len() - self.rest.len()]
    }
}
