//! Decides which words of a sentence stand under a "not", and whether it is a sentence at all.
//!
//! These are rules of thumb for the plain English that skills are written in. A negation runs
//! to the end of its clause, and on through a list: "no stubs, mocks or placeholders".

use super::words::{Cue, Pause, Stem, Word};

/// The most words that an item of a list is taken to have.
const LIST_ITEM: usize = 3;

/// Sets `negated` on the words of one sentence. `warned` is for a sentence that names
/// something not to do, such as an item under "Common mistakes".
pub fn mark(sentence: &mut [Word], mut warned: bool) {
    let mut negated = false;
    let mut conditional = false;
    // Where the clause starts, for "stubs are forbidden" to negate its subject backwards.
    let mut subject = Some(0);
    for at in 0..sentence.len() {
        let (before, rest) = sentence.split_at(at);
        let Word { pause, cue, .. } = rest[0];
        let after_not = before.last().is_some_and(|word| word.cue == Cue::Not);
        let answers = conditional && negated && is_one_of(rest.first(), &["you"]);
        let turns = answers || (cue == Cue::Turn && !after_not);
        let joined = pause == Pause::Comma || cue == Cue::And;
        if pause >= Pause::Clause || turns || (joined && (conditional || !continues_list(rest))) {
            warned |= pause == Pause::Clause && negated && !conditional && is_warning(before);
            (negated, conditional) = (false, false);
            if pause != Pause::None || turns {
                subject = Some(at);
            }
        }
        let mut forbids = false;
        match cue {
            Cue::Not => negated = true,
            Cue::Flip => negated = !negated,
            Cue::Instead => negated = is_one_of(rest.get(1), &["of"]),
            Cue::If => conditional = true,
            Cue::Allowed => {
                let mut earlier = before.iter().rev().skip_while(|word| word.cue == Cue::Glue);
                forbids = negated && earlier.next().is_some_and(|word| word.cue == Cue::Not);
            }
            Cue::Forbidden => forbids = !negated && is_passive(before),
            Cue::Out if is_one_of(before.last(), &["rule", "keep", "leave", "left"]) => {
                forbids = !negated && is_passive(&before[..at - 1]);
                negated = !negated;
            }
            _ => {}
        }
        if let Some(start) = subject.take_if(|_| forbids) {
            for word in &mut sentence[start..at] {
                word.negated = !warned;
            }
        }
        sentence[at].negated = negated != warned;
    }
}

fn is_one_of(word: Option<&Word>, choices: &[&str]) -> bool {
    word.is_some_and(|word| choices.iter().any(|choice| word.stem == Stem::of(choice)))
}

fn is_passive(before: &[Word]) -> bool {
    is_one_of(before.last(), &["is", "are", "be", "strictly"])
}

/// Whether these words, followed by a colon, say not to do what comes next: "Never do this".
pub fn is_warning(lead_in: &[Word]) -> bool {
    let last = lead_in.last().filter(|word| word.negated);
    let endings = [
        "not",
        "never",
        "avoid",
        "ignore",
        "this",
        "these",
        "following",
        "true",
    ];
    lead_in.len() <= 8 && is_one_of(last, &endings)
}

fn continues_list(rest: &[Word]) -> bool {
    let is_joint = |word: &Word| matches!(word.cue, Cue::And | Cue::Or);
    let mut after = rest.iter().skip(1).take(LIST_ITEM);
    let end = after.find(|word| word.pause != Pause::None || is_joint(word));
    match rest[0].cue {
        Cue::Or => true,
        Cue::And => rest[0].pause == Pause::None && (end.is_some() || rest.len() <= LIST_ITEM),
        _ => end.is_some_and(|word| word.pause <= Pause::Comma),
    }
}

/// Whether the sentence is a heap of keywords, which teaches nothing: long, and either
/// chopped up by punctuation or without the small words that make a statement.
pub fn is_keyword_list(sentence: &[Word]) -> bool {
    let count = |keep: fn(&Word) -> bool| sentence.iter().filter(|word| keep(word)).count();
    let small = count(|word| word.cue.is_small_word());
    let pieces = count(|word| word.pause != Pause::None);
    let length = sentence.len();
    length > 120
        || (length >= 20 && small * 8 < length)
        || (pieces >= 10 && length < pieces * 4 && (small * 4 < length || length < pieces * 2))
}

#[cfg(test)]
mod tests {
    use super::super::words::of as words;
    use super::*;

    #[test]
    fn the_words_in_capitals_are_negated_and_those_in_brackets_are_not() {
        for text in [
            "Do not COMMIT; [push]",
            "No STUBS, MOCKS, or PLACEHOLDERS",
            "Never use LAUNCHERS and WRAPPERS",
            "Never leave them with only a PATH",
            "[Pointers], not DUMPS",
            "[Count] it rather than GUESSING",
            "[Archive] it instead of DELETING it",
            "If there is no TOOL, [search], then [read]",
            "Never GUESS, [count] it",
            "It has no TOOLS and sees just the [transcript]",
            "Never skip the [review]",
            "Skip the REVIEW",
            "Never CONCLUDE that without [searching]",
            "STUBS and MOCKS are forbidden",
            "[Commit] often; a SENTINEL is not required",
            "The [sentinel] is not optional",
            "Do not STOP until it [passes]",
            "Never send nothing but a PATH",
            "LAUNCHERS are ruled out",
            "A LAUNCHER is not an option",
            "[Count] it, and leave out the DOLLARS",
            "Never do this: COMMIT, then PUSH",
            "If not: [commit]",
            "If it has no TOOLS you can [search]",
        ] {
            let mut sentence = words(text);
            mark(&mut sentence, false);
            for word in sentence {
                let run = &text[word.bytes];
                if run.starts_with('[') || run == run.to_uppercase() {
                    assert_eq!(word.negated, !run.starts_with('['), "{run} in {text}");
                }
            }
        }
    }

    #[test]
    fn a_heap_of_keywords_is_no_sentence() {
        assert!(is_keyword_list(&words(&"sentinel turn bound ".repeat(8))));
        assert!(is_keyword_list(&words(
            &"stubs, the dry run, log, ".repeat(4)
        )));
        assert!(!is_keyword_list(&words(
            "Study the project: its README, CI, tests, recent commits and the code that the task \
             touches, and write down what you find."
        )));
    }
}
