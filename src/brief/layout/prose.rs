//! A line of text without its Markdown, except for the code spans.

use std::ops::Range;

use crate::brief::criterion::code_span;
use crate::brief::vocabulary::phrases::{BELOW, PHRASES, Phrase, RUN};
use crate::brief::vocabulary::{fold, says, word_length};
use crate::text::{among, clip};

/// What people put in a box, or before an item, to show how far it has got.
const TICKS: &[&str] = &[
    "-[x]", "-[X]", "[x]", "[X]", "[-]", "[~]", "[/]", "[✓]", "☑", "✅", "✔", "✓", "❌",
];
const EMPTY_BOXES: &[&str] = &["[ ]", "-[ ]", "[]", "☐", "⬜"];

#[derive(Clone, Debug, Default)]
pub struct Prose {
    /// With single spaces, and backticks around each span.
    pub text: String,
    pub spans: Vec<Span>,
    pub source: Range<usize>,
    /// How much of the start of `text` is in bold.
    pub bold: usize,
}

#[derive(Clone, Debug)]
pub struct Span {
    pub code: String,
    /// Where it stands in [`Prose::text`].
    pub within: Range<usize>,
    pub source: Range<usize>,
}

/// The start of a line such as `Verify: …`, or all of a bold line.
pub struct Label<'a> {
    pub name: &'a str,
    /// Whether more follows on the line.
    pub has_value: bool,
}

impl Prose {
    pub fn push_text(&mut self, text: &str) {
        for c in text.chars() {
            if !c.is_whitespace() {
                self.text.push(c);
            } else if !self.text.is_empty() && !self.text.ends_with(' ') {
                self.text.push(' ');
            }
        }
    }

    pub fn push_span(&mut self, code: String, source: Range<usize>) {
        let start = self.text.len();
        self.text += &code_span(&code);
        let within = start..self.text.len();
        self.spans.push(Span {
            code,
            within,
            source,
        });
    }

    /// Replaces the first `length` bytes, which hold no span.
    pub(super) fn replace_start(&mut self, length: usize, with: &str) {
        self.text.replace_range(..length, with);
        self.bold = self.bold.saturating_sub(length);
        let moved = |at: usize| at + with.len() - length;
        for span in &mut self.spans {
            span.within = moved(span.within.start)..moved(span.within.end);
        }
    }

    pub fn has_empty_box(&self) -> bool {
        EMPTY_BOXES.iter().any(|mark| self.text.starts_with(mark))
    }

    /// Removes a checkbox and ticks at either end, and says whether there was one at the start.
    pub fn untick(&mut self) -> bool {
        let is_blank = |c: char| c == ' ' || c == '\u{fe0f}';
        let mut rest = self.text.as_str();
        while let Some(after) =
            (TICKS.iter().chain(EMPTY_BOXES)).find_map(|tick| rest.strip_prefix(tick))
        {
            rest = after.trim_start_matches(is_blank);
        }
        let length = self.text.len() - rest.len();
        let rest = rest.trim_end_matches(|c| is_blank(c) || "✅✔✓☑".contains(c));
        self.text.truncate(length + rest.len());
        self.replace_start(length, "");
        length > 0
    }

    /// Whether it has the start of the explicit form.
    pub fn has_check(&self) -> bool {
        self.text.contains("Check: `")
    }

    pub fn ends_with_colon(&self) -> bool {
        self.text.ends_with([':', '：'])
    }

    pub fn is_bold(&self) -> bool {
        self.bold > 0 && self.bold >= self.text.trim_end_matches([':', '：']).len()
    }

    pub fn label(&self) -> Option<Label<'_>> {
        const LONGEST: usize = 80;
        let first_span = self.spans.first().map(|span| span.within.start);
        let words = &self.text[..first_span.unwrap_or(self.text.len())];
        let colon = words
            .char_indices()
            .take(LONGEST)
            .find(|(_, c)| ":：".contains(*c));
        let bold = self.text.get(..self.bold).filter(|bold| !bold.is_empty());
        let name = match (colon, bold) {
            (_, Some(_)) if self.is_bold() => &self.text,
            (Some((at, _)), _) => &words[..at],
            (None, bold) => bold?,
        };
        let value = self.text[name.len()..].trim_start_matches([':', '：', ' ']);
        let is_aside =
            value.starts_with('(') && value.ends_with([')', ':']) && self.spans.is_empty();
        let has_value = !value.is_empty() && !is_aside;
        Some(Label { name, has_value })
    }

    pub fn opens_with(&self, words: &str) -> bool {
        let start = fold(clip(&self.text, 24));
        let mut listed = words.split(' ');
        among(words, &start[..word_length(&start)])
            || listed.any(|word| !word.is_ascii() && start.starts_with(word))
    }

    /// Whether it leads into a list or a code block below it.
    pub fn points_forward(&self) -> bool {
        let is_run = self.opens_with(RUN) && self.spans.is_empty();
        self.ends_with_colon() || self.is_bold() || is_run || says(&self.text, BELOW)
    }

    /// Whether it says how the command above it ends. "Then run …" does not.
    pub fn is_verdict(&self) -> bool {
        opens_expectation(&self.text) && !self.opens_with("then must should")
    }
}

/// Whether `text` begins as "Expected: …", "it should …" or "Output: …" does.
pub fn opens_expectation(text: &str) -> bool {
    let start = fold(clip(text, 40));
    let after_links = start.trim_start_matches("and ");
    match PHRASES.longest(after_links) {
        Some((_, Phrase::Expected)) => true,
        Some((length, Phrase::Prints | Phrase::Returns | Phrase::Exits)) => after_links[length..]
            .trim_start_matches(" code")
            .starts_with([':', '：']),
        _ => false,
    }
}
