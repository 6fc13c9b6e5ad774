//! What the line that introduces a list says of all its commands.

use super::context::{Stance, forbids, quotes, waives};
use super::folder;
use super::polarity::speaks_of_failure;
use super::tokens::{REACH, Token, any, last_run, significant};
use super::verdict::{Status, Verdict};
use crate::brief::command::Role;
use crate::brief::vocabulary::wordings::{ALL_OF_THEM, Cue};

#[derive(Clone, Default)]
pub struct Introduction<'a> {
    pub dir: Option<&'a str>,
    /// Set if its commands are forbidden, waived or only quoted.
    pub stance: Option<Stance>,
    /// "Each of these must fail", "These print nothing".
    pub verdict: Option<Verdict<'a>>,
    /// "All of these must pass".
    pub asks_to_pass: bool,
    /// "Each of these gives an error".
    pub speaks_of_failure: bool,
}

impl<'a> Introduction<'a> {
    /// What `words` say, and for the rest what an earlier introduction said.
    pub fn then(&self, words: &[Token<'a>]) -> Self {
        let words = &words[words.len().saturating_sub(REACH)..];
        let speaks_of_all = (words.iter()).any(|word| word.is_duty() || word.is_among(ALL_OF_THEM));
        let ending = words.iter().rposition(|word| !word.ends_sentence());
        let sentence = last_run(
            &words[..ending.map_or(0, |at| at + 1)],
            Token::ends_sentence,
        );
        let verdict = shared_verdict(words).filter(|_| speaks_of_all);
        Self {
            dir: folder::before(words).or(self.dir),
            asks_to_pass: self.asks_to_pass || (speaks_of_all && any(sentence, &[Cue::Pass])),
            speaks_of_failure: self.speaks_of_failure || speaks_of_failure(sentence),
            stance: shared_stance(words, sentence).or(self.stance),
            verdict: verdict.or_else(|| self.verdict.clone()),
        }
    }
}

/// Only a failure or silence is worth handing on, since a command is expected to pass anyway.
fn shared_verdict<'a>(words: &[Token<'a>]) -> Option<Verdict<'a>> {
    let verdict = Verdict::read(words, Role::Other, "");
    if verdict.status == Some(Status::Failure) {
        return Some(verdict);
    }
    // A phrase such as "no matches", which says more than "empty" alone.
    let finds_nothing = |word: &Token| word.is(Cue::Nothing) && word.text.contains(' ');
    (verdict.is_empty || words.iter().any(finds_nothing)).then(|| Verdict {
        is_empty: true,
        ..Verdict::default()
    })
}

fn shared_stance(words: &[Token], last_sentence: &[Token]) -> Option<Stance> {
    let first = significant(last_sentence).map(|(first, _)| first);
    if forbids(words) {
        Some(Stance::Forbidden)
    } else if first.is_some_and(|first| first.is(Cue::Waived)) && waives(last_sentence) {
        Some(Stance::Waived)
    } else {
        quotes(last_sentence).then_some(Stance::Mentioned)
    }
}
