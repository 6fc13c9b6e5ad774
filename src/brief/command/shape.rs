//! How much a piece of code looks like a command.

use crate::brief::vocabulary::programs::{EVERYDAY, KEYWORDS, SUITES, TOOLS};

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
        let mut words = after_settings(code).split_whitespace();
        let first = words.next()?;
        let second = words.next();
        let name = program_name(first);
        let is_known = SUITES.has(name) || TOOLS.has(name);
        let Some(second) = second else {
            let is_lone = SUITES.has(first) || is_script(first);
            return match is_lone {
                true if first.len() < code.len() => Some(Self::Known),
                true => Some(Self::Lone),
                false => is_program_name(first).then_some(Self::Name),
            };
        };
        // `node >= 20`, `go 1.22`, `make = …`
        let is_version = second
            .trim_start_matches(['v', '^', '~'])
            .chars()
            .all(|c| c.is_ascii_digit() || ".x+".contains(c));
        if second.starts_with(['=', '{', '('])
            || second.starts_with(">=")
            || matches!(second, "->" | ":" | ":=" | "+" | "+=")
        {
            return None;
        }
        if matches!(first, "[" | "[[") {
            return code.contains(" ]").then_some(Self::Known);
        }
        if matches!(first, "for" | "if" | "while") {
            return (code.ends_with("done") || code.ends_with("fi")).then_some(Self::Known);
        }
        if EVERYDAY.has(first) {
            let has_argument = code.contains(['-', '/', '.', '"', '\'', '$'])
                || words
                    .chain([second])
                    .any(|word| TOOLS.has(word) || SUITES.has(word));
            return Some(if has_argument {
                Self::Known
            } else {
                Self::Unknown
            });
        }
        if is_known && is_version && second != "." {
            return None;
        }
        if is_known || is_script(first) || (first.starts_with("./") && is_path(first)) {
            return Some(Self::Known);
        }
        let is_source =
            code.ends_with([';', '{', ',', ')']) || code.contains(" = ") || code.contains(" == ");
        ((is_program_name(first) || first.contains('/') && is_path(first)) && !is_source)
            .then_some(Self::Unknown)
    }
}

/// A program without its folder, its version or the ending that it has on Windows.
pub fn program_name(word: &str) -> &str {
    let name = word.rsplit('/').next().unwrap_or(word);
    match name.split_once('.') {
        Some((stem, "exe" | "cmd" | "bat") | (stem @ "python3", _)) => stem,
        _ => name,
    }
}

/// `code` from its program on: past `!`, `(` and `NAME=value`.
fn after_settings(code: &str) -> &str {
    let mut rest = code
        .strip_prefix("! ")
        .unwrap_or(code)
        .trim_start_matches(['(', ' ']);
    while let Some((name, value)) = rest.split_once('=') {
        if name.is_empty()
            || !name
                .chars()
                .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
        {
            break;
        }
        let after = match value.chars().next() {
            Some(quote @ ('"' | '\'')) => value[1..].split_once(quote),
            _ => value.split_once(' '),
        };
        rest = after.map_or("", |(_, after)| after.trim_start());
    }
    rest
}

fn is_program_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && word
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c))
        && !KEYWORDS.has(word)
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
