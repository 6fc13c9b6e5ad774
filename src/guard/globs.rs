//! Whether a runner's or a recipe's pattern takes in a path.

use std::iter::Peekable;

use super::paths::words;

/// Whether a runner's pattern could take in `path`.
///
/// Runners mix globs, extended globs and regular expressions, so all but the plainest
/// are judged by their words: each must be in the path, or one from each group of choices.
pub fn covers(pattern: &str, path: &str) -> bool {
    let pattern = pattern
        .trim_start_matches("<rootDir>")
        .trim_start_matches("./")
        .trim_matches('/');
    let pattern = pattern.split("::").next().unwrap_or(pattern);
    // Gradle and Maven name a test by its compiled class.
    let pattern = &*pattern.replace(".class", ".*");
    let plain = !pattern.contains(['(', '[', '{', '|', '\\', '$', '^', '?', '+'])
        && !pattern.contains(".*");
    if plain && pattern.contains('/') && pattern.contains('*') {
        let parts: Vec<&str> = path.split('/').collect();
        return glob(&pattern.split('/').collect::<Vec<_>>(), &parts);
    }
    has_a_choice(&mut pattern.chars().take(LONGEST_PATTERN).peekable(), path)
}

/// Keeps the nesting of groups within the stack.
const LONGEST_PATTERN: usize = 500;

/// Reads up to the end of the current group: whether `path` has the words of one of its choices.
fn has_a_choice(pattern: &mut Peekable<impl Iterator<Item = char>>, path: &str) -> bool {
    let (mut earlier_fits, mut groups_fit) = (false, true);
    let mut words = String::new();
    while let Some(c) = pattern.next() {
        match c {
            ')' | '}' | ']' => break,
            '|' | ',' => {
                earlier_fits |= groups_fit && has_words(&words, path);
                (groups_fit, words) = (true, String::new());
            }
            '(' | '{' | '[' => {
                let fits = has_a_choice(pattern, path);
                let optional =
                    c == '[' || words.ends_with('?') || pattern.next_if_eq(&'?').is_some();
                groups_fit &= fits || optional;
                words.push('*');
            }
            // In a regular expression the letter before it is optional.
            '?' if pattern.peek() != Some(&'(') => {
                words.pop();
                words.push('*');
            }
            _ => words.push(c),
        }
    }
    earlier_fits || groups_fit && has_words(&words, path)
}

/// Each word of `pattern` is in `path`, and whole on the sides where no wildcard touches it.
fn has_words(pattern: &str, path: &str) -> bool {
    let pattern = pattern.replace('?', "*");
    let mut pieces = pattern.split(|c: char| !c.is_alphanumeric() && c != '*');
    pieces.all(|piece| {
        piece.trim_matches('*').is_empty() || words(path).any(|word| wildcard(piece, word))
    })
}

/// Whether the glob takes in the path, or a folder that it is in.
fn glob(pattern: &[&str], path: &[&str]) -> bool {
    match (pattern, path) {
        ([], _) => true,
        (["**", "**", ..], _) => glob(&pattern[1..], path),
        (["**", rest @ ..], _) => (0..=path.len()).any(|skipped| glob(rest, &path[skipped..])),
        ([first, rest @ ..], [part, deeper @ ..]) => wildcard(first, part) && glob(rest, deeper),
        _ => false,
    }
}

/// `*` is any run of characters.
pub fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text
        .strip_prefix(start)
        .and_then(|text| text.strip_suffix(end));
    between.is_some_and(|text| {
        middle
            .split('*')
            .try_fold(text, |text, piece| Some(text.split_once(piece)?.1))
            .is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_of_each_runner_cover_what_they_name() {
        let path = "test/unit/distance.test.js";
        for pattern in [
            "test",
            "./test/",
            "<rootDir>/test/unit",
            "test/**/*.js",
            "**/*.test.js",
            "/distance\\.test\\.js$",
            "**/*.{test,spec}.?(c|m)[jt]s?(x)",
            "(/__tests__/.*|(\\.|/)(test|spec))\\.jsx?$",
            "dist*",
            "/(e2e|unit)/",
        ] {
            assert!(covers(pattern, path), "{pattern}");
        }
        for pattern in [
            "dist",
            "/node_modules/",
            "test/*.js",
            "**/*.spec.js",
            "/(dist|build)/",
            "test/e2e",
        ] {
            assert!(!covers(pattern, path), "{pattern}");
        }
    }
}
