//! Parses YAML, after a look for what would hold up the parser.
//!
//! The parser visits every open `[` and `{` for each token that it reads, and applies its own
//! depth limit only afterwards. So 100,000 brackets take it seconds to refuse.

/// The parser's own limit.
pub const DEEPEST: usize = 128;

/// `serde_yaml::from_str`, refusing at once what is nested too deep.
pub fn parse<T: serde::de::DeserializeOwned>(yaml: &str) -> serde_yaml::Result<T> {
    match too_deep(yaml) {
        Some(_) => Err(serde::de::Error::custom(format!(
            "brackets are nested over {DEEPEST} deep"
        ))),
        None => serde_yaml::from_str(yaml),
    }
}

/// The offset of the first bracket that is nested more than [`DEEPEST`] deep.
///
/// Only a parser can tell where a string starts, so this errs towards counting: a bracket opens
/// anywhere, but one in a string or a comment closes only what was opened there.
pub fn too_deep(yaml: &str) -> Option<usize> {
    let mut depth = 0;
    // The byte that ends the current string or comment, and the depth at its start.
    let mut inside: Option<(u8, usize)> = None;
    let mut before = b'\n';
    for (at, byte) in yaml.bytes().enumerate() {
        let escaped = before == b'\\';
        match (byte, inside) {
            (b'[' | b'{', _) if depth == DEEPEST => return Some(at),
            (b'[' | b'{', _) => depth += 1,
            (b']' | b'}', _) if depth > inside.map_or(0, |(_, floor)| floor) => depth -= 1,
            (b'"', Some(_)) if escaped => {}
            (_, Some((end, _))) if byte == end => inside = None,
            (b'"' | b'\'', None) if b"[{,:' \t\n".contains(&before) => inside = Some((byte, depth)),
            (b'#', None) if before.is_ascii_whitespace() => inside = Some((b'\n', depth)),
            _ => {}
        }
        before = if escaped && byte == b'\\' { 0 } else { byte };
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_is_not_hidden_by_strings_or_comments() {
        assert_eq!(too_deep(&"[".repeat(DEEPEST)), None);
        assert_eq!(too_deep(&"[".repeat(100_000)), Some(DEEPEST));
        for level in [
            "{a: ",
            "[\n",
            r#"["]", "#,
            r#"["\"]", "#,
            "['it''s ]', ",
            "[ # ]\n",
        ] {
            assert!(too_deep(&level.repeat(200)).is_some(), "{level}");
        }
    }

    #[test]
    fn many_shallow_brackets_are_not_deep() {
        for line in [
            "- {a: [b, c]}\n",
            "- [don't, \"[a-z]\", 'b'] # [c]\n",
            "- [\"a\\\\\"]\n",
            "- 'tis [so]\n",
        ] {
            assert_eq!(too_deep(&line.repeat(1000)), None, "{line}");
        }
    }
}
