//! Splits a Markdown file into its front matter and its body.

/// The YAML between the `---` lines that open `text`, if it has them, and the body after it.
pub fn split(text: &str) -> (Option<&str>, &str) {
    match block(text).filter(|_| text.starts_with("---")) {
        Some((yaml, body)) => (Some(yaml), body),
        None => (None, text),
    }
}

/// As [`split`], but the block may be indented. `None` unless it is both opened and closed.
pub fn block(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.split_inclusive('\n');
    let opening = lines.next().filter(|line| line.trim() == "---")?;
    // A rule that is indented further belongs to a value.
    let closes = |line: &str| {
        matches!(line.trim(), "---" | "...") && line.trim_end().len() <= opening.trim_end().len()
    };
    let mut end = opening.len();
    for line in lines {
        if closes(line) {
            return Some((&text[opening.len()..end], &text[end + line.len()..]));
        }
        end += line.len();
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_closed_block_at_the_very_top_is_front_matter() {
        assert_eq!(split("---\na: 1\n--- \nBody"), (Some("a: 1\n"), "Body"));
        assert_eq!(split("---\na: |\n  ---\n---"), (Some("a: |\n  ---\n"), ""));
        for text in ["---\na: 1\n", "\n---\na: 1\n---\n", " ---\na: 1\n ---\n"] {
            assert_eq!(split(text), (None, text));
        }
    }
}
