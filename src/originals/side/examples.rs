//! Doc-tests: the examples in Python's docstrings and Rust's doc comments, which runners execute.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Language {
    Python,
    Rust,
}

/// A file's docstrings or doc comments, by the head of the item that they describe.
type Docs = BTreeMap<String, Vec<Range<usize>>>;

impl Language {
    /// `code`, with the documentation from `checks` wherever the same item has other examples there.
    pub fn splice(self, checks: &str, code: &str) -> String {
        let (theirs, own) = (self.docs(checks), self.docs(code));
        let pairs = own.iter().filter_map(|(item, own)| {
            let theirs = theirs.get(item).filter(|docs| docs.len() == own.len())?;
            Some(own.iter().zip(theirs))
        });
        let mut edits: Vec<_> = pairs
            .flatten()
            .map(|(own, theirs)| (own.clone(), &checks[theirs.clone()]))
            .filter(|(own, theirs)| self.examples(&code[own.clone()]) != self.examples(theirs))
            .collect();
        edits.sort_by_key(|(own, _)| std::cmp::Reverse(own.start));
        let mut spliced = code.to_owned();
        for (own, theirs) in edits {
            spliced.replace_range(own, theirs);
        }
        spliced
    }

    fn docs(self, source: &str) -> Docs {
        match self {
            Self::Python => docstrings(source),
            Self::Rust => doc_comments(source),
        }
    }

    /// The lines of `doc` that are run, or compared with what they print.
    fn examples(self, doc: &str) -> Vec<&str> {
        let mut is_open = false;
        let is_an_example = |line: &&str| match self {
            Self::Python => {
                is_open = line.contains(">>>") || (is_open && !line.is_empty());
                is_open
            }
            Self::Rust => {
                let is_a_fence = line.contains("```") || line.contains("~~~");
                is_open ^= is_a_fence;
                is_open || is_a_fence
            }
        };
        doc.lines().map(str::trim).filter(is_an_example).collect()
    }
}

/// A head is a `def` or a `class` with its indent, or nothing for the module.
fn docstrings(source: &str) -> Docs {
    let (mut docs, mut done) = (Docs::new(), 0);
    let quotes = |from: usize| {
        let starts = memchr::memchr2_iter(b'"', b'\'', &source.as_bytes()[from..]);
        starts.map(|at| from + at).find_map(|at| {
            let quotes = source.get(at..at + 3)?;
            matches!(quotes, "\"\"\"" | "'''").then_some((at, quotes))
        })
    };
    while let Some((start, quotes)) = quotes(done)
        && let Some(length) = source[start + 3..].find(quotes)
    {
        let is_code = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with('#');
        let before = source[done..start].trim_end_matches(['r', 'u']);
        let mut lines = before.lines().rev().filter(is_code).peekable();
        let is_a_head = |line: &&str| {
            let line = line.trim_start().trim_start_matches("async ");
            line.starts_with("def ") || line.starts_with("class ")
        };
        let head = match lines.peek() {
            None => (done == 0).then_some(""),
            Some(last) if last.split('#').next().unwrap_or("").trim().ends_with(':') => {
                (lines.find(is_a_head)).and_then(|line| line.split(['(', ':', '[']).next())
            }
            Some(_) => None,
        };
        let range = done + before.len()..start + length + 6;
        done = range.end;
        if let Some(head) = head {
            docs.entry(head.to_owned()).or_default().push(range);
        }
    }
    docs
}

/// A head is the item's line up to its name, or `//!` for the module.
fn doc_comments(source: &str) -> Docs {
    let (mut docs, mut end) = (Docs::new(), 0);
    let mut open: Option<(&str, Range<usize>)> = None;
    for line in source.split_inclusive('\n').chain([""]) {
        let (start, text) = (end, line.trim_start());
        end += line.len();
        let mark = text.get(..3).filter(|mark| matches!(*mark, "///" | "//!"));
        match &mut open {
            Some((own, range)) if Some(*own) == mark && range.end == start => range.end = end,
            Some(("///", _)) if text.starts_with("#[") => {}
            _ => {
                if let Some((own, range)) = open.take() {
                    let item = if own == "//!" { own } else { text };
                    let item = item.replace("pub(", "").replace("pub ", "");
                    let head = item.split(['(', '<', '{', '=', ';', ':']).next();
                    let head = head.unwrap_or("").trim().to_owned();
                    docs.entry(head).or_default().push(range);
                }
                open = mark.map(|mark| (mark, start..end));
            }
        }
    }
    docs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_docstrings_examples_go_back_and_its_prose_alone_does_not() {
        let file = |prose, shown, body| {
            format!(
                "'''{prose}\n\n>>> 1\n1\n\n'''\nTEXT = \"\"\">>> {body}\"\"\"\n\
                def add(\n    a,\n):\n    r\"\"\">>> add(2)\n    {shown}\n    \"\"\"\n    return {body}\n"
            )
        };
        assert_eq!(
            Language::Python.splice(&file("Old", 4, "a"), &file("New", 5, "b")),
            file("New", 4, "b")
        );
    }

    #[test]
    fn a_doc_comment_stays_with_its_item() {
        let item = |name, fence| {
            format!("/// ```{fence}\n/// a();\n/// ```\n#[inline]\npub fn {name}() {{}}\n")
        };
        let new = item("first", "no_run") + &item("add", "ignore");
        assert_eq!(
            Language::Rust.splice(&item("add", ""), &new),
            item("first", "no_run") + &item("add", "")
        );
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_two_files_can_be_spliced(
            files in proptest::array::uniform2(r#"("""|'''|"|r|def a\(\):|>>> é|///|//!|```|#\[a\]|fn a| |\n){0,16}"#),
        ) {
            for language in [Language::Python, Language::Rust] {
                language.splice(&files[0], &files[1]);
                assert_eq!(language.splice(&files[1], &files[1]), files[1]);
            }
        }
    }
}
