//! What a heading, a label or a tag is about.

use crate::brief::vocabulary::headings::{ORDERS, TERMS, Topic};
use crate::brief::vocabulary::{fold, says, word_length};
use crate::text::{among, clip};

/// A longer line is a sentence.
const LONGEST: usize = 200;

/// The topics that a heading names. Most headings name none.
#[derive(Clone, Default)]
pub struct Topics(Vec<Topic>);

impl Topics {
    /// A heading has parts, as in "Phase 2: Verification (local)". A part counts only
    /// if all its words are known, but a name for the definition of done always does.
    pub fn of(heading: &str) -> Self {
        let mut topics = Vec::new();
        if heading.len() > LONGEST {
            return Self(topics);
        }
        let heading = fold(heading)
            .replace('_', " ")
            .replace(" - ", ":")
            .replace([',', '"'], "");
        for (index, bracketed) in heading.split(['(', '（', '[']).enumerate() {
            for part in bracketed.split([':', '：', '—', '–']) {
                let (terms, is_whole) = terms(part);
                let counts = |term: &Topic| match term {
                    Topic::Done => true,
                    Topic::Manual => is_whole,
                    _ => is_whole && (index == 0 || topics.is_empty() && *term == Topic::Proof),
                };
                let counted: Vec<Topic> = terms.into_iter().filter(counts).collect();
                // "Acceptance criteria: setup" is criteria, and "Acceptance criteria status" is not.
                let is_settled = topics
                    .iter()
                    .any(|topic| matches!(topic, Topic::Done | Topic::Proof));
                topics.extend(
                    counted
                        .into_iter()
                        .filter(|&term| !(is_settled && term == Topic::Barred)),
                );
            }
        }
        topics.retain(|&topic| topic != Topic::Filler);
        Self(topics)
    }

    /// For a line with nothing to mark it as a heading, all of which must be known.
    pub fn of_plain_line(line: &str) -> Self {
        let is_heading = line.len() <= LONGEST && terms(&fold(line)).1;
        let topics = if is_heading {
            Self::of(line)
        } else {
            Self::default()
        };
        if topics.has(Topic::Done) || topics.has(Topic::Proof) {
            topics
        } else {
            Self::default()
        }
    }

    pub fn has(&self, topic: Topic) -> bool {
        self.0.contains(&topic)
    }

    pub fn main(&self) -> Option<Topic> {
        self.0.iter().copied().min()
    }
}

/// What a heading suggests, when only some of its words are known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    None,
    /// It speaks of checking somewhere: "Build and test", "Step 2: Verify the build".
    Checking,
    /// It, or a part of it, begins with a word for proof: "Verification before the handover".
    Proof,
}

impl Hint {
    pub fn of(heading: &str) -> Self {
        let heading = fold(clip(heading, LONGEST)).replace(" and ", "&");
        let of_part = |part: &str| {
            let part = part.trim_matches(|c: char| !c.is_alphabetic());
            let is_order = among(ORDERS, &part[..word_length(part)]);
            let (topics, _) = terms(part);
            let checks = |topic: &Topic| matches!(topic, Topic::Proof | Topic::Testing);
            match TERMS.longest(part) {
                _ if topics.contains(&Topic::Barred) || topics.contains(&Topic::Manual) => {
                    Self::None
                }
                Some((_, Topic::Proof)) if !is_order => Self::Proof,
                _ if topics.iter().any(checks) => Self::Checking,
                _ => Self::None,
            }
        };
        let parts = heading.split([':', '：', '—', '–', '&', '/', '+']);
        let is_red_step = says(&heading, "fail fails failing red");
        parts
            .map(of_part)
            .max()
            .filter(|_| !is_red_step)
            .unwrap_or(Self::None)
    }
}

/// Whether one of the sentences goes "This is done when …".
pub fn defines_done(paragraph: &str) -> bool {
    let mut starts = paragraph.match_indices(['.', '!', '?', ';']);
    opens_with_done(paragraph)
        || starts.any(|(at, _)| {
            paragraph[at + 1..]
                .strip_prefix(' ')
                .is_some_and(opens_with_done)
        })
}

fn opens_with_done(sentence: &str) -> bool {
    let start = fold(clip(sentence, 60));
    let phrases = [
        "done when ",
        "done when: ",
        "is complete when ",
        "is finished when ",
        "done means ",
    ];
    let opens = |phrase: &&str| {
        start.starts_with(phrase)
            || ["it's ", "you're ", "you are ", "we're ", "we are "]
                .iter()
                .any(|subject| {
                    start
                        .strip_prefix(subject)
                        .is_some_and(|rest| rest.starts_with(phrase))
                })
            || start.contains(&format!(" is {}", phrase.trim_start_matches("is ")))
    };
    phrases.iter().any(opens)
}

/// The known terms in `text`, and whether it has no other word. Numbering is not a word.
fn terms(mut text: &str) -> (Vec<Topic>, bool) {
    let (mut found, mut is_whole) = (Vec::new(), true);
    while !text.is_empty() {
        let mut length = word_length(text);
        let word = &text[..length];
        if word.starts_with(char::is_alphabetic) {
            if let Some((phrase, term)) = TERMS.longest(text) {
                found.push(term);
                length = phrase;
            } else {
                let is_number = word.contains(|c: char| c.is_ascii_digit())
                    || word.len() == 1
                    || word.chars().all(|c| "ivx一二三四五六七八九十".contains(c));
                is_whole &= is_number;
            }
        }
        text = &text[length..];
    }
    (found, is_whole)
}
