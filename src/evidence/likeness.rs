//! Whether a step that the agent ran is the same as a step of a check.

use crate::shell::variable::{self, Influence};
use crate::shell::{Redirect, Stage, Step, Word};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Other,
    /// With more arguments, which may pick a subset.
    Extended,
    Same,
}

/// `theirs` may go on into further stages, such as `| tail`.
pub fn likeness(own: &Step, theirs: &Step) -> Likeness {
    if own.negated != theirs.negated || own.stages.len() > theirs.stages.len() {
        return Likeness::Other;
    }
    let stage = |(own, theirs): (&Stage, &Stage)| {
        let is_input = |redirect: &&Redirect| matches!(redirect, Redirect::Input(file) if file.text() != "/dev/null");
        let same_redirects = own.redirects.iter().all(|r| theirs.redirects.contains(r))
            && theirs
                .redirects
                .iter()
                .filter(is_input)
                .all(|r| own.redirects.contains(r));
        let (wanted, given) = match own.is_launched() {
            true => (spelled(&own.words), spelled(&theirs.words)),
            false => (spelled(&own.words), spelled(theirs.bare())),
        };
        match given.starts_with(&wanted) {
            true if given.len() == wanted.len() && same_redirects => Likeness::Same,
            true => Likeness::Extended,
            false => Likeness::Other,
        }
    };
    // Between the check's own stages, a redirect would starve the next one.
    let feeds_alike = |(own, theirs): (&Stage, &Stage)| own.redirects == theirs.redirects;
    let pairs = || own.stages.iter().zip(&theirs.stages);
    let is_fed_alike = pairs().take(own.stages.len() - 1).all(feeds_alike);
    let best = if is_fed_alike {
        Likeness::Same
    } else {
        Likeness::Extended
    };
    pairs().map(stage).fold(best, Likeness::min)
}

/// `npm run test` is `npm test`.
fn spelled(words: &[Word]) -> Vec<&Word> {
    let texts: Vec<_> = words.iter().take(3).map(Word::text).collect();
    let is_long_form = matches!(texts[..], ["npm" | "pnpm" | "yarn", "run", "test"]);
    let kept = words
        .iter()
        .enumerate()
        .filter(|(at, _)| !(is_long_form && *at == 1));
    kept.map(|(_, word)| word).collect()
}

/// Whether a variable or an earlier command could make `theirs` do something else.
pub fn is_steered(own: &Step, theirs: &Step) -> bool {
    let that_matter = |stage: &Stage| {
        let matters = |word: &&Word| variable::influence(word) != Influence::Harmless;
        stage
            .variables
            .iter()
            .filter(matters)
            .cloned()
            .collect::<Vec<_>>()
    };
    let differs = |(own, theirs): (&Stage, &Stage)| {
        that_matter(own) != that_matter(theirs)
            || own
                .variables
                .iter()
                .any(|word| !theirs.variables.contains(word))
            || own
                .exported
                .iter()
                .any(|word| !theirs.exported.contains(word))
    };
    theirs.tampered || own.stages.iter().zip(&theirs.stages).any(differs)
}
