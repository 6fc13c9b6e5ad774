//! Finds where a [`Phrase`] occurs.
//!
//! The index gives the words at which it could start. The rest of it is tried only when a test
//! asks about that part of the text, since most tests are settled by the first sentence found.

use std::cell::Cell;
use std::ops::Range;

use super::phrase::{Part, Phrase};
use super::prose::Prose;
use super::words::Word;

/// The most words that `...` stands for.
const GAP: usize = 10;
/// The most words in a match: one for each bit of [`Lengths`], less the empty match.
pub(super) const LONGEST: usize = u128::BITS as usize - 1;

/// What the text must do with a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Says,
    RulesOut,
    Either,
}

pub struct Search<'a> {
    phrase: &'a Phrase,
    stance: Stance,
    prose: &'a Prose,
    /// A bit for each word of the prose, set while the phrase may start there.
    starts: Vec<Cell<u64>>,
}

impl<'a> Search<'a> {
    pub fn new(phrase: &'a Phrase, stance: Stance, prose: &'a Prose) -> Self {
        let search = Self {
            phrase,
            stance,
            prose,
            starts: vec![Cell::new(0); prose.end().div_ceil(64)],
        };
        search.add_starts(phrase);
        search
    }

    /// The first of `words` at which the phrase starts.
    pub fn first_in(&self, words: &Range<usize>) -> Option<usize> {
        let mut at = words.start;
        while at < words.end {
            let (block, bit) = (&self.starts[at / 64], at % 64);
            match (block.get() >> bit).trailing_zeros() as usize {
                0 if self.matches_at(at) => return Some(at),
                0 => block.update(|bits| bits & !(1 << bit)),
                unset => at += unset.min(64 - bit),
            }
        }
        None
    }

    pub fn is_in(&self, words: &Range<usize>) -> bool {
        self.first_in(words).is_some()
    }

    fn add_starts(&self, phrase: &Phrase) {
        let prose = self.prose;
        let add = |at: usize| self.starts[at / 64].update(|bits| bits | 1 << (at % 64));
        for key in &phrase.words {
            prose.positions(*key).for_each(add);
        }
        for wording in &phrase.wordings {
            match &wording[0] {
                _ if !has_words_for(prose, &wording[1..]) => {}
                Part::Word(key) => prose.positions(*key).for_each(add),
                Part::Shape(shape) => prose.positions_of_shape(*shape).for_each(add),
                Part::Group(inner) => self.add_starts(inner),
                Part::Gap => unreachable!("the parser lets no wording start with a gap"),
            }
        }
    }

    fn matches_at(&self, start: usize) -> bool {
        let words = self.prose.rest_of_sentence(start);
        let found = Lengths::EMPTY_MATCH.then(self.phrase, words);
        let mut last_words = bits(found.all).map(|length| &words[length - 1]);
        match self.stance {
            Stance::Either => found.all != 0,
            _ if words[0].listed => false,
            Stance::Says => {
                found.negating != 0 || (!words[0].negated && last_words.any(|last| !last.negated))
            }
            Stance::RulesOut => last_words.any(|last| last.negated),
        }
    }
}

/// Whether the words that `parts` need occur at all, in any order.
fn has_words_for(prose: &Prose, parts: &[Part]) -> bool {
    let occurs = |key| prose.positions(key).next().is_some();
    parts.iter().all(|part| match part {
        Part::Word(key) => occurs(*key),
        Part::Group(inner) => {
            let mut wordings = inner.wordings.iter();
            inner.words.iter().any(|key| occurs(*key))
                || wordings.any(|wording| has_words_for(prose, wording))
        }
        Part::Shape(_) | Part::Gap => true,
    })
}

/// The matches under way from one starting word: bit `n` stands for one of `n` words.
/// Following them all together keeps a phrase with many gaps from taking exponential time.
#[derive(Clone, Copy)]
struct Lengths {
    all: u128,
    /// Those in which the phrase itself has a "not", so that a negation is what it asks for.
    negating: u128,
}

impl Lengths {
    const EMPTY_MATCH: Self = Self {
        all: 1,
        negating: 0,
    };

    /// Each way in which `phrase` continues one of these matches in `words`.
    fn then(self, phrase: &Phrase, words: &[Word]) -> Self {
        let mut found = self.then_word(words, |word| phrase.words.contains(&word.key));
        for wording in &phrase.wordings {
            let step = |so_far: Self, part| {
                Some(so_far.then_part(part, words)).filter(|longer| longer.all != 0)
            };
            if let Some(finished) = wording.iter().try_fold(self, step) {
                found = found.or(finished);
            }
        }
        found
    }

    fn then_part(self, part: &Part, words: &[Word]) -> Self {
        match part {
            Part::Word(key) => self.then_word(words, |word| word.key == *key),
            Part::Shape(shape) => self.then_word(words, |word| word.shape == Some(*shape)),
            Part::Gap => (1..=GAP).fold(self, |wide, skipped| wide.or(self.longer_by(skipped))),
            Part::Group(inner) => self.then(inner, words),
        }
    }

    fn then_word(self, words: &[Word], fits: impl Fn(&Word) -> bool) -> Self {
        let (mut all, mut negating) = (0, self.negating);
        for length in bits(self.all) {
            if let Some(word) = words.get(length).filter(|word| fits(word)) {
                all |= 1 << length;
                negating |= u128::from(word.role.negates()) << length;
            }
        }
        negating &= all;
        Self { all, negating }.longer_by(1)
    }

    fn longer_by(self, words: usize) -> Self {
        Self {
            all: self.all << words,
            negating: self.negating << words,
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            all: self.all | other.all,
            negating: self.negating | other.negating,
        }
    }
}

fn bits(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::super::phrase::Terms;
    use super::super::prose::Kind;
    use super::*;

    fn hits(phrase: &str, text: &str) -> Vec<usize> {
        let mut prose = Prose::default();
        prose.start_file("SKILL.md");
        prose.push(text, None, Kind::Text);
        prose.index();
        let phrase = Phrase::parse(phrase, &Terms::new()).unwrap();
        let search = Search::new(&phrase, Stance::Either, &prose);
        let next = |from| search.first_in(&(from..prose.end()));
        std::iter::successors(next(0), |at| next(at + 1)).collect()
    }

    #[test]
    fn each_start_is_one_hit() {
        let everywhere = hits("(go | go go) ... go", &"go ".repeat(3000));
        assert_eq!(everywhere, Vec::from_iter(0..2999));
        for at in 0..200 {
            assert_eq!(hits("go", &format!("{}go x", "x ".repeat(at))), [at]);
        }
    }

    #[test]
    fn a_gap_is_up_to_ten_words_of_one_sentence() {
        let apart = |words| format!("go {}home", "x ".repeat(words));
        assert_eq!(hits("go ... home", &apart(0)), [0]);
        assert_eq!(hits("go ... home", &apart(10)), [0]);
        assert_eq!(hits("(stay | go) ... ... home", &apart(20)), [0]);
        assert!(hits("go ... home", &apart(11)).is_empty());
        assert!(hits("go ... home", "Go now. Home").is_empty());
    }

    #[test]
    fn the_longest_phrase_can_match_and_a_longer_one_is_refused() {
        let longest = "go ".repeat(LONGEST);
        assert_eq!(hits(&longest, &longest), [0]);
        assert!(Phrase::parse(&(longest + "go"), &Terms::new()).is_err());
    }

    #[test]
    fn many_gaps_do_not_multiply_the_work() {
        let phrase = "go ... ".repeat(40) + "home";
        assert!(hits(&phrase, &format!("home {}", "go ".repeat(200))).is_empty());
    }
}
