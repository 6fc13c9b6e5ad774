//! How much a piece of code looks like a command.

use crate::brief::vocabulary::tasks::{EVERYDAY, KEYWORDS};
use crate::shell::{self, Kind, Script, Word};
use crate::text::among;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A known program or a script, with arguments.
    Known,
    /// `pytest` or `./check.sh`, which may as well be a name.
    Lone,
    /// Words that could be some program and its arguments.
    Unknown,
    /// One word that could be some program.
    Name,
}

impl Shape {
    /// `None` for a file, an identifier, a route, a line of source code and the like.
    pub fn of(code: &str) -> Option<Self> {
        let script = Script::parse(code).unwrap_or_default();
        let mut leading = script.commands.first();
        while let Some(inner) = leading.and_then(|first| first.subshell.as_ref()) {
            leading = inner.commands.first();
        }
        // What the parser refuses may be a command with a placeholder, which gets a warning.
        let words: Vec<&str> = match leading.filter(|first| !first.words.is_empty()) {
            Some(first) => first.words.iter().take(2).map(Word::text).collect(),
            None => code.split_whitespace().take(2).collect(),
        };
        let (first, second) = (*words.first()?, words.get(1).copied());
        let kind = shell::kind(first).filter(|_| is_path(first) || first == "[");
        if first == code {
            let is_lone = is_script(first)
                || first == "make"
                || (kind == Some(Kind::Checker) && !first.contains('/'));
            return if is_lone {
                Some(Self::Lone)
            } else {
                is_program_name(first).then_some(Self::Name)
            };
        }
        // `node >= 20`, `go 1.22`, `make = …`
        let is_version = |word: &str| {
            word != "."
                && word
                    .trim_start_matches(['v', '^', '~'])
                    .chars()
                    .all(|c| c.is_ascii_digit() || ".x+".contains(c))
        };
        let after_first = code.strip_prefix(first).unwrap_or_default().trim_start();
        let is_source = ["=", "{", "(", ">=", "->", ":", "+"]
            .iter()
            .any(|mark| after_first.starts_with(mark))
            && !first.contains("gradle");
        if is_source || (kind.is_some() && first != "timeout" && second.is_some_and(is_version)) {
            None
        } else if among("for while if until", first) {
            (code.ends_with("done") || code.ends_with("fi")).then_some(Self::Known)
        } else if among(EVERYDAY, first)
            && !code.contains(['-', '/', '.', '"', '\'', '$'])
            && !code.split(' ').skip(1).any(super::names_a_check)
        {
            Some(Self::Unknown)
        } else if kind.is_some() || is_script(first) || (first.starts_with("./") && is_path(first))
        {
            Some(Self::Known)
        } else {
            let is_statement = code.ends_with([';', '{', ',', ')'])
                || code.contains(" = ")
                || code.contains(" == ");
            let is_program = is_program_name(first) || (first.contains('/') && is_path(first));
            (is_program && second.is_some() && !is_statement).then_some(Self::Unknown)
        }
    }
}

fn is_program_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && word
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c))
        && !among(KEYWORDS, word)
}

fn is_path(word: &str) -> bool {
    word.chars()
        .all(|c| c.is_alphanumeric() || "./-_~".contains(c))
        && !word.ends_with(['/', '.'])
}

/// A path that is meant to be run. Other files are only talked about.
fn is_script(word: &str) -> bool {
    let Some((folder, name)) = word.rsplit_once('/').filter(|_| is_path(word)) else {
        return false;
    };
    let holds_programs = ["bin", "script", "scripts", "debug", "release"]
        .iter()
        .any(|end| folder.ends_with(end));
    match name.rsplit_once('.') {
        Some((_, "sh" | "bash" | "ps1")) => true,
        Some((_, "py" | "rb" | "pl")) => {
            word.starts_with("./") && (holds_programs || folder == ".")
        }
        Some(_) => false,
        None => holds_programs || folder == ".",
    }
}
