//! What the reader knows about words, as data, and the way to look it up.

pub mod headings;
pub mod phrases;
pub mod tasks;

use std::sync::OnceLock;

use super::criterion::leading_code;
use crate::text::among;

/// Lower-case phrases with commas between them, grouped by what they mean.
pub struct Lexicon<T: 'static> {
    groups: &'static [(T, &'static str)],
    sorted: OnceLock<Vec<(&'static str, T)>>,
}

impl<T: Copy> Lexicon<T> {
    pub const fn new(groups: &'static [(T, &'static str)]) -> Self {
        Self {
            groups,
            sorted: OnceLock::new(),
        }
    }

    fn phrases(&self) -> &[(&'static str, T)] {
        self.sorted.get_or_init(|| {
            let mut phrases = Vec::new();
            for &(meaning, list) in self.groups {
                phrases.extend(list.split(',').map(|phrase| (phrase.trim(), meaning)));
            }
            phrases.sort_unstable_by_key(|&(phrase, _)| phrase);
            phrases
        })
    }

    /// The length and meaning of the longest phrase with which `text` begins.
    pub fn longest(&self, text: &str) -> Option<(usize, T)> {
        let first = &text[..word_length(text)];
        let phrases = self.phrases();
        if first.is_empty() {
            return None;
        }
        let from = phrases.partition_point(|&(phrase, _)| phrase < first);
        let is_whole = |phrase: &str| {
            let joins = |c: char| c.is_alphanumeric() && !is_unspaced(c);
            !phrase.ends_with(joins) || !text[phrase.len()..].starts_with(joins)
        };
        phrases[from..]
            .iter()
            .take_while(|(phrase, _)| phrase.starts_with(first))
            .filter(|(phrase, _)| text.starts_with(phrase) && is_whole(phrase))
            .map(|&(phrase, meaning)| (phrase.len(), meaning))
            .last()
    }
}

/// Whether `c` is of a script whose words are not set off by spaces, or take their particles without one.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// The length of the word, or the one other character, with which `text` begins.
/// Marks inside a word belong to it, as in `don't`, `1.2.0` and `src/a_b.rs`.
pub fn word_length(text: &str) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    let mut end = text.chars().next().map_or(0, char::len_utf8);
    if !text.starts_with(is_letter) {
        return end;
    }
    for (at, c) in text.char_indices() {
        if is_letter(c) {
            end = at + c.len_utf8();
        } else if at > end || !"'’._-/".contains(c) {
            break;
        }
    }
    end
}

/// Where each word or mark of `text` starts, outside code spans.
pub fn word_starts(text: &str) -> impl Iterator<Item = usize> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while let Some((_, after)) = leading_code(&text[at..]) {
            at = text.len() - after.len();
        }
        let start = at;
        at += word_length(&text[at..]);
        (start < text.len()).then_some(start)
    })
}

/// The words of `text`, outside code spans.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let all = word_starts(text).map(|at| &text[at..at + word_length(&text[at..])]);
    all.filter(|word| word.starts_with(char::is_alphanumeric))
}

/// Whether `text` has one of the words of `list`, in any letter case.
pub fn says(text: &str, list: &str) -> bool {
    words(&fold(text)).any(|word| among(list, word))
}

/// `text` in lower case, with every character at the same offset.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let lower = |c: char| {
        c.to_lowercase()
            .next()
            .filter(|l| l.len_utf8() == c.len_utf8())
    };
    text.chars().map(|c| lower(c).unwrap_or(c)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_well_formed<T: Copy>(lexicon: &Lexicon<T>) {
        for pair in lexicon.phrases().windows(2) {
            assert_ne!(pair[0].0, pair[1].0, "listed twice");
        }
        for &(phrase, _) in lexicon.phrases() {
            assert_eq!(fold(phrase), phrase);
            assert_eq!(lexicon.longest(phrase).unwrap().0, phrase.len());
        }
    }

    #[test]
    fn every_phrase_has_one_meaning_and_can_be_found() {
        assert_well_formed(&headings::TERMS);
        assert_well_formed(&phrases::PHRASES);
        assert_well_formed(&phrases::CAUTIONS);
    }

    #[test]
    fn only_whole_words_match() {
        assert!(phrases::PHRASES.longest("password").is_none());
        assert!(phrases::PHRASES.longest("fail-fast").is_none());
    }
}
