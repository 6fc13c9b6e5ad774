//! Users' text on its way in from a file and out to a terminal.

pub mod finding;
pub mod front_matter;
pub mod scalars;
pub mod secrets;
pub mod style;
pub mod template;
pub mod yaml;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};

/// A hash of plain data, which is the same on every machine and in every release.
pub fn digest(value: &impl serde::Serialize) -> u64 {
    // Writing plain data as JSON cannot fail.
    xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(value).unwrap_or_default())
}

/// The largest brief, condition, skill, checklist or config file.
pub const LIMIT: u64 = 4 * 1024 * 1024;

/// A file that a user wrote, decoded and with LF line ends.
#[derive(Clone, Debug)]
pub struct Source {
    /// What to call it in a message.
    pub name: String,
    pub text: String,
}

impl Source {
    /// Reads a file; `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::from_reader("<stdin>", std::io::stdin().lock());
        }
        let name = path.display().to_string();
        let unreadable = || format!("cannot read {name}");
        let file = std::fs::File::open(path).with_context(unreadable)?;
        Self::from_reader(&name, file)
    }

    pub fn from_reader(name: &str, reader: impl Read) -> Result<Self> {
        let mut bytes = Vec::with_capacity(16 * 1024);
        reader
            .take(LIMIT + 1)
            .read_to_end(&mut bytes)
            .with_context(|| format!("cannot read {name}"))?;
        if bytes.len() as u64 > LIMIT {
            bail!("{name} is over the limit of 4 MB; split it, or move bulky data to another file");
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if text.contains('\0') {
            bail!("{name} is not a text file; save it as UTF-8 text");
        }
        let source = Self::new(name, &text);
        if is_malformed {
            let intact = |line: &&str| !line.contains(char::REPLACEMENT_CHARACTER);
            let line = source.text.lines().take_while(intact).count() + 1;
            bail!("line {line} of {name} has bytes that are not UTF-8; save the file as UTF-8");
        }
        Ok(source)
    }

    pub fn new(name: &str, text: &str) -> Self {
        let text = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n"),
            false => text.to_owned(),
        };
        let name = name.to_owned();
        Self { name, text }
    }
}

/// `text` without the characters that a terminal would act on or reorder by.
/// Newlines and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unsafe_char = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if text.contains(unsafe_char) {
        text.replace(unsafe_char, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// XML has no way to write these two characters, and its writer drops only control characters.
pub fn fit_for_xml(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// `text` as one printable line of at most `limit` characters.
pub fn one_line(text: &str, limit: usize) -> String {
    let spaced = text
        .split_whitespace()
        .flat_map(|word| std::iter::once(' ').chain(word.chars()));
    shortened(spaced.skip(1), limit)
}

/// As [`one_line`], for text with a command or its output in it: the spaces within a line stay.
pub fn code_line(text: &str, limit: usize) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let spaced = lines.flat_map(|line| std::iter::once(' ').chain(line.chars()));
    shortened(spaced.skip(1), limit)
}

fn shortened(mut chars: impl Iterator<Item = char>, limit: usize) -> String {
    let mut line: String = chars.by_ref().take(limit).collect();
    if chars.next().is_some() {
        line.pop();
        line.push('…');
    }
    printable(&line).into_owned()
}

/// `text` with the no-break spaces of a copy from a web page made plain, outside single quotes.
pub fn plain_spaces(text: &str) -> String {
    let part = |(at, part): (usize, &str)| match at % 2 {
        0 => part.replace('\u{a0}', " "),
        _ => part.to_owned(),
    };
    text.split('\'')
        .enumerate()
        .map(part)
        .collect::<Vec<_>>()
        .join("'")
}

/// The word among `known` that `typed` is most likely a slip for.
pub fn meant<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let slips = |word: &&str| strsim::damerau_levenshtein(clip(typed, 40), word);
    let nearest = known.into_iter().min_by_key(slips);
    nearest.filter(|word| slips(word) <= if word.len() > 5 { 2 } else { 1 })
}

/// Whether `word` is one of the words of `list`.
pub fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// The start of `text`, in at most `bytes` bytes.
pub fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The end of `text`, in at most `bytes` bytes.
pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// `fix-the-login`, in at most `bytes` bytes and cut between words. `None` if `text` has no word.
pub fn slug(text: &str, bytes: usize) -> Option<String> {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let mut slug = words.join("-");
    if slug.len() > bytes {
        let last_gap = clip(&slug, bytes + 1).rfind('-');
        slug.truncate(last_gap.unwrap_or(clip(&slug, bytes).len()));
    }
    (!slug.is_empty()).then_some(slug)
}

/// `a, b and 3 more`.
pub fn shorten_list(items: &[impl ToString], most: usize) -> String {
    let shown: Vec<_> = items.iter().take(most).map(ToString::to_string).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// `1 check`, `2 checks`.
pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

/// `word` as one argument of a shell command.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_alphanumeric() || "/._-+:@,".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_forms_read_alike() {
        let utf16: Vec<u8> = "\u{feff}é\r\nb"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in ["é\nb".as_bytes(), "\u{feff}é\r\nb".as_bytes(), &utf16] {
            assert_eq!(Source::from_reader("f", bytes).unwrap().text, "é\nb");
        }
    }

    #[test]
    fn bytes_that_cannot_be_decoded_are_refused_with_their_line() {
        let error = Source::from_reader("f", &b"a\r\ngrep caf\xe9\r\n"[..]).unwrap_err();
        assert!(error.to_string().starts_with("line 2 of f"), "{error}");
    }

    #[test]
    fn a_code_line_keeps_its_spaces() {
        assert_eq!(code_line("a  b \\\n    c\n", 20), "a  b \\ c");
    }

    #[test]
    fn endless_input_is_refused() {
        let error = Source::from_reader("f", std::io::repeat(b'a')).unwrap_err();
        assert!(error.to_string().contains("4 MB"));
    }

    #[test]
    fn one_line_folds_cuts_and_disarms() {
        assert_eq!(one_line(" a\n b\x1b[2J ", 20), "a b\u{fffd}[2J");
        assert_eq!(one_line("abcdef", 4), "abc…");
        assert_eq!(one_line("abcd", 4), "abcd");
    }

    #[test]
    fn shell_words_survive_a_shell() {
        for word in ["a b", "it's", "$HOME", "", "naïve/x.md", "`x`\"y\""] {
            assert_eq!(shlex::split(&shell_word(word)).unwrap(), [word]);
        }
    }
}
