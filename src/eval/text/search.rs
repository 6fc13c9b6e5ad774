//! Finds where a [`Phrase`] occurs.

use std::collections::BTreeSet;
use std::ops::Range;

use super::phrase::{Part, Phrase};
use super::prose::Prose;
use super::words::Word;

/// The most words that `...` stands for.
const GAP: usize = 10;
/// The most words in a match.
pub(super) const LONGEST: usize = 127;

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
    /// The positions of the words that the phrase can start with.
    candidates: BTreeSet<usize>,
}

impl<'a> Search<'a> {
    pub fn new(phrase: &'a Phrase, stance: Stance, prose: &'a Prose) -> Self {
        Self {
            phrase,
            stance,
            prose,
            candidates: BTreeSet::from_iter(first_words(phrase, prose)),
        }
    }

    /// The first of `words` at which the phrase starts.
    pub fn first_in(&self, words: &Range<usize>) -> Option<usize> {
        let mut candidates = self.candidates.range(words.clone()).copied();
        candidates.find(|&start| self.starts_at(start))
    }

    pub fn is_in(&self, words: &Range<usize>) -> bool {
        self.first_in(words).is_some()
    }

    fn starts_at(&self, start: usize) -> bool {
        let sentence = self.prose.rest_of_sentence(start);
        let words = &sentence[..sentence.len().min(LONGEST)];
        let has_stance = |found: &Match| {
            let (first, last) = (&words[0], &words[found.length - 1]);
            match self.stance {
                Stance::Either => true,
                _ if first.listed => false,
                Stance::Says => found.has_negation || !(first.negated || last.negated),
                Stance::RulesOut => last.negated,
            }
        };
        let found = extend(&[Match::default()], self.phrase, words);
        found.iter().any(has_stance)
    }
}

fn first_words(phrase: &Phrase, prose: &Prose) -> Vec<usize> {
    let of_wording = |wording: &Vec<Part>| match &wording[0] {
        Part::Word(stem) => prose.positions(stem).to_vec(),
        Part::Shape(shape) => prose.positions_of_shape(*shape).collect(),
        Part::Group(inner) => first_words(inner, prose),
        Part::Gap => unreachable!("the parser lets no wording start with a gap"),
    };
    phrase.wordings.iter().flat_map(of_wording).collect()
}

/// One way in which a phrase, or its start, fits the first words of a passage.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Match {
    /// In words.
    length: usize,
    /// Whether the phrase itself asks for a negation, as `says: never push` does.
    has_negation: bool,
}

/// Every way in which `phrase` continues one of `matches` in `words`.
fn extend(matches: &[Match], phrase: &Phrase, words: &[Word]) -> Vec<Match> {
    let by_wording = |wording: &Vec<Part>| {
        let by_part = |so_far: Vec<Match>, part| {
            Some(extend_by_part(&so_far, part, words)).filter(|longer| !longer.is_empty())
        };
        wording.iter().try_fold(matches.to_vec(), by_part)
    };
    phrase
        .wordings
        .iter()
        .filter_map(by_wording)
        .flatten()
        .collect()
}

fn extend_by_part(matches: &[Match], part: &Part, words: &[Word]) -> Vec<Match> {
    let by_word = |fits: &dyn Fn(&Word) -> bool| {
        let longer = |so_far: &Match| {
            let word = words.get(so_far.length).filter(|word| fits(word))?;
            Some(Match {
                length: so_far.length + 1,
                has_negation: so_far.has_negation || word.cue.negates(),
            })
        };
        matches.iter().filter_map(longer).collect()
    };
    let by_gap = |&so_far: &Match| {
        let lengths = so_far.length..=words.len().min(so_far.length + GAP);
        lengths.map(move |length| Match { length, ..so_far })
    };
    let mut longer: Vec<Match> = match part {
        Part::Word(stem) => by_word(&|word| word.stem == *stem),
        Part::Shape(shape) => by_word(&|word| word.shape == Some(*shape)),
        Part::Gap => matches.iter().flat_map(by_gap).collect(),
        Part::Group(inner) => extend(matches, inner, words),
    };
    // Merging equal matches keeps a phrase with many gaps from taking exponential time.
    longer.sort_unstable();
    longer.dedup();
    longer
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
        prose.finish();
        let phrase = Phrase::parse(phrase, &Terms::new()).unwrap();
        let search = Search::new(&phrase, Stance::Either, &prose);
        let next = |from| search.first_in(&(from..prose.end()));
        std::iter::successors(next(0), |at| next(at + 1)).collect()
    }

    #[test]
    fn each_start_is_one_hit() {
        let everywhere = hits("(go | go go) ... go", &"go ".repeat(3000));
        assert_eq!(everywhere, Vec::from_iter(0..2999));
        assert_eq!(hits("go", "x x go x"), [2]);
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
        let phrase = "go ... ".repeat(20) + "home";
        assert!(hits(&phrase, &format!("home {}", "go ".repeat(60))).is_empty());
    }
}
