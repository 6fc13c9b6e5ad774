//! Rust keeps tests beside the code, as items under `#[cfg(test)]` or `#[test]`.

use std::ops::Range;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::text::among;

/// Deeper brackets would overflow the stack when their tokens are dropped.
const DEEPEST: usize = 256;

/// A file's test items, and the `mod` and `impl` blocks that can hold them.
#[derive(Default)]
struct Outline {
    /// Each with the heads of the blocks around it.
    items: Vec<(String, Range<usize>)>,
    /// Each with where it closes.
    blocks: Vec<(String, usize)>,
    /// The other items, by the blocks around them and their own head, each with where it starts.
    code: Vec<((String, String), usize)>,
}

impl Outline {
    fn of(source: &str) -> Option<Self> {
        let mut outline = Self::default();
        let mut depths = source.bytes().scan(0, |depth: &mut usize, byte| {
            *depth = (*depth + usize::from(b"([{".contains(&byte)))
                .saturating_sub(b")]}".contains(&byte).into());
            Some(*depth)
        });
        depths.all(|depth| depth < DEEPEST).then_some(())?;
        outline.add(source.parse().ok()?, "");
        Some(outline)
    }

    fn add(&mut self, tokens: TokenStream, within: &str) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut rest = tokens.as_slice();
        while let Some(first) = rest.first() {
            let (attributes, body) = rest.split_at(attributes_length(rest));
            let (item, after) = body.split_at(item_length(body));
            let last = item.last().unwrap_or(first);
            let head: Vec<_> = item
                .iter()
                .rev()
                .skip(1)
                .rev()
                .map(ToString::to_string)
                .collect();
            let range = first.span().byte_range().start..last.span().byte_range().end;
            let is_a_test = attributes.iter().any(marks_a_test);
            if !is_a_test {
                self.code
                    .push(((within.to_owned(), head.join(" ")), range.start));
            }
            if is_a_test {
                self.items.push((within.to_owned(), range));
            } else if let Some(block) = braces(last)
                && let Some(keyword) = head.iter().position(|word| among("mod impl fn", word))
                && head[keyword] != "fn"
            {
                let within = format!("{within}/{}", head[keyword..].join(" "));
                self.blocks
                    .push((within.clone(), block.span_close().byte_range().start));
                self.add(block.stream(), &within);
            }
            rest = after;
        }
    }

    /// Where the item of code with this name starts, if there is just one.
    fn start_of(&self, name: &(String, String)) -> Option<usize> {
        let mut found = self.code.iter().filter(|(own, _)| own == name);
        Some(found.next().filter(|_| found.next().is_none())?.1)
    }

    /// The first item of code after `position` in the block `within` that `other` has too.
    fn next_shared(
        &self,
        other: &Self,
        within: &str,
        position: usize,
    ) -> Option<&(String, String)> {
        let later = self
            .code
            .iter()
            .filter(|((block, _), start)| block == within && *start > position);
        later
            .map(|(name, _)| name)
            .find(|name| self.start_of(name).and(other.start_of(name)).is_some())
    }

    fn texts<'a>(&self, source: &'a str) -> Vec<&'a str> {
        self.items
            .iter()
            .map(|(_, range)| &source[range.clone()])
            .collect()
    }
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

fn braces(token: &TokenTree) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group),
        _ => None,
    }
}

/// How many tokens the outer attributes take. Doc comments are attributes too.
fn attributes_length(tokens: &[TokenTree]) -> usize {
    let is_attribute =
        |pair: &&[TokenTree]| matches!(pair, [hash, TokenTree::Group(_)] if is_punct(hash, '#'));
    2 * tokens.chunks(2).take_while(is_attribute).count()
}

/// An item ends at its braces or its semicolon, but `use a::{b};` and `const A: B = B {};` go on to theirs.
fn item_length(tokens: &[TokenTree]) -> usize {
    if matches!(tokens, [hash, bang, TokenTree::Group(_), ..] if is_punct(hash, '#') && is_punct(bang, '!'))
    {
        return 3;
    }
    let mut head = tokens
        .iter()
        .take_while(|token| braces(token).is_none() && !is_punct(token, ';'));
    let word = |token: &TokenTree| matches!(token, TokenTree::Ident(_)).then(|| token.to_string());
    let first_keyword = head
        .clone()
        .filter_map(word)
        .find(|word| among("fn impl struct enum trait mod use", word));
    let runs_to_semicolon = match first_keyword {
        Some(keyword) => keyword == "use",
        None => head.any(|token| is_punct(token, '=')),
    };
    let is_end = |token| is_punct(token, ';') || (!runs_to_semicolon && braces(token).is_some());
    tokens
        .iter()
        .position(is_end)
        .map_or(tokens.len(), |at| at + 1)
}

/// `[test]`, `[tokio::test]`, `[cfg(test)]` or `[cfg(all(test, unix))]`.
fn marks_a_test(attribute: &TokenTree) -> bool {
    let text = attribute.to_string().replace(' ', "");
    let path = text
        .trim_matches(['[', ']'])
        .split('(')
        .next()
        .unwrap_or("");
    let conditions = text.strip_prefix("[cfg(all(").unwrap_or("");
    among(
        "test rstest test_case",
        path.rsplit("::").next().unwrap_or(""),
    ) || text == "[cfg(test)]"
        || (conditions.split([',', ')']).any(|one| one == "test") && !conditions.contains("any("))
}

pub fn test_items(source: &str) -> Vec<&str> {
    Some(source)
        .filter(|source| source.contains("test"))
        .and_then(Outline::of)
        .map(|outline| outline.texts(source))
        .unwrap_or_default()
}

/// `code` with the test items of `checks` in place of its own.
pub fn splice(checks: &str, code: &str) -> Option<String> {
    if !checks.contains("test") && !code.contains("test") {
        return Some(code.to_owned());
    }
    let (theirs, own) = (Outline::of(checks)?, Outline::of(code)?);
    if theirs.texts(checks) == own.texts(code) {
        return Some(code.to_owned());
    }
    // Each item stays before the code that it preceded, since a macro's scope starts where it is
    // defined. There it takes the place of one of the file's own, so that the formatting stays.
    let mut edits: Vec<_> = own
        .items
        .iter()
        .map(|(within, range)| (within, range.clone(), String::new()))
        .collect();
    for (within, range) in &theirs.items {
        let text = &checks[range.clone()];
        let next = theirs.next_shared(&own, within, range.start);
        let is_in_place =
            |slot: &Range<usize>| own.next_shared(&theirs, within, slot.start) == next;
        match edits
            .iter_mut()
            .find(|(block, slot, new)| *block == within && new.is_empty() && is_in_place(slot))
        {
            Some((_, _, new)) => text.clone_into(new),
            None => {
                let block = own.blocks.iter().find(|(block, _)| block == within);
                let end = block.map_or(code.len(), |(_, end)| *end);
                let at = next.and_then(|name| own.start_of(name)).unwrap_or(end);
                edits.push((within, at..at, format!("\n{text}\n")));
            }
        }
    }
    edits.sort_by_key(|(_, range, _)| range.start);
    let (mut spliced, mut done) = (String::new(), 0);
    for (_, range, new) in edits {
        let kept = &code[done..range.start];
        spliced.extend([
            if new.is_empty() {
                kept.trim_end()
            } else {
                kept
            },
            &new,
        ]);
        done = range.end;
        // What was cut must not join the next line to a comment.
        if new.is_empty() && !code[done..].starts_with(['\r', '\n']) {
            spliced.push('\n');
        }
    }
    Some(spliced + &code[done..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tests_of_one_version_join_the_code_of_another() {
        let file = |code, test| {
            format!(
                "//! é\nfn a() -> u8 {{ {code} }}\n\n#[cfg(test)]\nmod tests {{ #[test] fn t() {{ {test} }} }}\n"
            )
        };
        assert_eq!(
            splice(&file(1, "\"}\""), &file(2, "y")).unwrap(),
            file(2, "\"}\"")
        );
        let bare = "//! é\nfn a() -> u8 { 2 }\n";
        assert_eq!(splice(bare, &file(2, "y")).unwrap(), bare);
        assert_eq!(
            splice(&file(1, "x"), &format!("{bare}// test\n"))
                .unwrap()
                .replace("// test\n", ""),
            file(2, "x")
        );
    }

    #[test]
    fn a_test_item_keeps_its_place_among_the_code() {
        let checks =
            "#[cfg(test)] macro_rules! m { () => {} }\nfn new() {}\nmod a;\n#[test] fn t() { 1 }\n";
        for code in ["mod a;", "mod a;\n#[test] fn t() { 2 }\n"] {
            assert_eq!(
                splice(checks, code).unwrap(),
                "\n#[cfg(test)] macro_rules! m { () => {} }\nmod a;\n#[test] fn t() { 1 }\n"
            );
        }
    }

    #[test]
    fn only_items_for_tests_alone_are_tests() {
        let source = "#[cfg(test)] use a::{b, c};\n#[cfg(not(test))] fn real() {}\n\
            #[cfg(any(test, unix))] fn shared() {}\nconst S: S = S { a: 1 };\n\
            impl S { #[cfg(all(unix, test))] fn probe(&self) {} }\n\
            mod inner { /// Doc\n#[tokio::test] async fn t() {} }";
        assert_eq!(
            test_items(source),
            [
                "#[cfg(test)] use a::{b, c};",
                "#[cfg(all(unix, test))] fn probe(&self) {}",
                "/// Doc\n#[tokio::test] async fn t() {}",
            ]
        );
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_two_files_can_be_spliced(
            files in proptest::array::uniform2(r"(#\[test\]|#\[cfg\(test\)\]|#!\[a\]|mod a \{\}|mod b;|impl A \{ #\[test\] fn a\(\) \{\} \}|fn a\(\) \{\}|/// é\n|;|=| |\n|\{|\}){0,10}"),
        ) {
            splice(&files[0], &files[1]);
        }
    }
}
