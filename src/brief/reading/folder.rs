//! The folder in which the words around a command say to run it.

use crate::brief::criterion::leading_code;
use crate::brief::vocabulary::phrases::NOT_FOLDERS;
use crate::brief::vocabulary::{fold, word_length, word_starts};
use crate::text::among;

/// The folder in "From `api/`, run …" or "Run these in `api/`:". "Tests in `src/a/` pass:" names none.
pub fn announced(lead: &str) -> Option<&str> {
    let folded = fold(lead);
    let opens = |&at: &usize| at == 0 || folded[..at].contains("run");
    let mut starts = word_starts(&folded).filter(opens);
    starts.find_map(|at| Some(opening(&lead[at..])?.0))
}

/// The folder in "from `api/` …" or "(in the `web` directory) …", and the words after it.
pub fn opening(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches([' ', ',', '(']);
    let (preposition, rest) = text.trim_start_matches("run ").split_once(' ')?;
    let rest = rest.trim_start_matches("the ");
    let named_first = rest.strip_prefix("folder ");
    let rest = named_first.unwrap_or(rest);
    let coded = leading_code(rest);
    let (name, after) = coded.unwrap_or(rest.split_at(word_length(rest)));
    let named_last = [" directory", " folder"]
        .iter()
        .find_map(|noun| after.strip_prefix(noun));
    // In "in `release` mode" and "from the root folder", the name is no folder's.
    let stands_alone = coded.is_some() && !after.trim_start().starts_with(char::is_alphabetic);
    let is_folder = (named_first.or(named_last).is_some()
        || stands_alone
        || (coded.is_some() && name.contains('/')))
        && !name.is_empty()
        && !among(NOT_FOLDERS, &fold(name));
    let last_part = name.rsplit('/').next().unwrap_or(name);
    let is_path = !last_part.trim_start_matches('.').contains('.')
        && !name.contains(['<', '{', '*', '$', ':', '(', ' ']);
    let rest = named_last.unwrap_or(after).trim_start_matches(')');
    (among("from in inside", &fold(preposition)) && is_folder && is_path).then_some((name, rest))
}
