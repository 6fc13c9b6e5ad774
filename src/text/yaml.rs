//! Parses YAML, after a look for what would hold up the parser.
//!
//! The parser visits every open `[` and `{` for each token that it reads, and applies its own
//! depth limit only afterwards. So 100,000 brackets take it seconds to refuse. It also copies what
//! an alias stands for each time, so 30 KB of aliases can become a gigabyte.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use crate::text::scalars::pass_over_scalars;

/// The parser's own limit.
pub const DEEPEST: usize = 128;

/// `serde_yaml::from_str`, refusing at once what is nested too deep or expands too far.
pub fn parse<T: DeserializeOwned>(yaml: &str) -> serde_yaml::Result<T> {
    if too_deep(yaml).is_some() {
        return Err(Error::custom(format!(
            "brackets are nested over {DEEPEST} deep"
        )));
    }
    if yaml.contains('&') && yaml.contains('*') {
        let left = Cell::new(GROWTH * yaml.len().max(16 * 1024));
        Allowance(&left).deserialize(serde_yaml::Deserializer::from_str(yaml))?;
    }
    serde_yaml::from_str(yaml)
}

/// How many times its own size aliases may make a document.
const GROWTH: usize = 16;

/// Walks a document, keeping nothing, until it has seen this many more values and bytes.
#[derive(Clone, Copy)]
struct Allowance<'a>(&'a Cell<usize>);

impl Allowance<'_> {
    fn spend<E: Error>(self, amount: usize) -> Result<(), E> {
        let left = self.0.get().checked_sub(amount);
        let left =
            left.ok_or_else(|| E::custom(format!("aliases make it over {GROWTH} times as large")))?;
        self.0.set(left);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Allowance<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.spend(1)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Allowance<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.spend(text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while map.next_entry_seed(self, self)?.is_some() {}
        Ok(())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        tagged.variant_seed(self)?.1.newtype_variant_seed(self)
    }

    pass_over_scalars!();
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
    fn aliases_are_followed_but_not_without_bound() {
        let with = |aliases: usize| {
            let yaml = format!(
                "a: &a [{}]\nb: [{}]",
                "x, 1, !t ~, ".repeat(500),
                "*a,".repeat(aliases)
            );
            parse::<serde_yaml::Value>(&yaml).map_err(|error| error.to_string())
        };
        assert_eq!(with(3).unwrap()["b"][2][1], 1);
        assert!(with(3000).unwrap_err().contains("16 times"));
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
