//! Whether a verdict is sure enough to run. A check read the wrong way round is met by broken work,
//! so the sentence is read a second time, for anything that speaks against the first reading.
//!
//! Success stands only if each word of failure is negated or is about something else. Failure stands
//! only if it depends on nothing. Neither stands if the words give the command input that it lacks.

use super::doubt::Doubt;
use super::tokens::{self, Kind, Token, any, last_run, significant};
use super::verdict::{Status, Verdict};
use crate::brief::command::Role;
use crate::brief::vocabulary::outcomes::{
    BAD_INPUT, CEASES, CIRCUMSTANCES, COVERS, FAILS, FAULT_NAMES, HEDGES, INPUTS, MANNER, MENDED,
    STOPS, SUBJECTS, THROWS,
};
use crate::brief::vocabulary::wordings::Cue;

/// A command with the words on either side of it.
pub struct Sentence<'t, 'a> {
    pub topic: &'t [Token<'a>],
    pub code: &'t str,
    pub role: Role,
    pub tail: &'t [Token<'a>],
    /// Whether the line above its list speaks of failure.
    pub is_under_failure: bool,
}

impl Sentence<'_, '_> {
    pub fn confirm(&self, verdict: &Verdict) -> Result<(), Doubt> {
        let before = last_run(self.topic, Token::ends_sentence);
        let is_failure = verdict.status == Some(Status::Failure);
        if (is_failure || self.role == Role::Other) && self.lacks_input(before) {
            return Err(Doubt::LacksInput);
        }
        let is_sure = match is_failure {
            true => !self.is_conditional(before),
            // The words around a search are about what it looks for.
            false => self.role.lists() || !self.may_fail(verdict),
        };
        let is_denied = (before.last()).is_some_and(|word| word.says("nor"));
        (is_sure && !is_denied).then_some(()).ok_or(Doubt::Unclear)
    }

    /// "`./convert` with a bad file", "… succeeds with `--strict`".
    fn lacks_input(&self, before: &[Token]) -> bool {
        let is_missing = |word: &Token| match word.kind {
            Kind::Code(_) => word.text.starts_with('-') && !self.code.contains(word.text),
            _ => word.is_among(INPUTS) && is_bare(self.code),
        };
        let gives_input = |words: &[Token]| {
            (0..words.len()).any(|at| {
                let phrase = words[at + 1..].iter().take(4);
                (words[at].is(Cue::By) || words[at].is_among(CIRCUMSTANCES))
                    && (phrase.take_while(|word| !ends_clause(word) && !word.is(Cue::Not)))
                        .any(is_missing)
            })
        };
        let label = last_run(before, |word| word.kind == Kind::Colon);
        gives_input(label) || gives_input(self.claim())
    }

    /// The tail up to where it starts to explain itself.
    fn claim(&self) -> &[Token<'_>] {
        let verdict = self.tail.iter().position(is_verdict).unwrap_or(0);
        let explains =
            |word: &Token| word.ends_sentence() || word.kind == Kind::Colon || word.says("because");
        let length = self.tail[verdict..].iter().position(explains);
        &self.tail[..length.map_or(self.tail.len(), |length| verdict + length)]
    }

    fn is_conditional(&self, before: &[Token]) -> bool {
        let claim = self.claim();
        let verdict = claim.iter().position(is_verdict).unwrap_or(0);
        // "Done when `a` fails" and "verified with `a`" lead to the command itself.
        let label = last_run(before, |word| word.kind == Kind::Colon);
        // "Offline, `a` fails" has one, and "From `api/`, `a` fails" only a folder.
        let opens_with_one = matches!(label, [first, .., last]
            if first.is(Cue::By) || (last.kind == Kind::Comma && !first.is(Cue::In)));
        let mut leads = (0..label.len().saturating_sub(1)).filter(|&at| !label[at].is(Cue::In));
        // In "fed an empty archive exits 1", words stand between the command and its verb.
        let lead = &claim[..verdict];
        let is_interrupted = !lead.iter().any(ends_clause)
            && (lead.iter()).any(|word| word.kind == Kind::Word && !word.text.ends_with("ly"));
        opens_with_one
            || is_interrupted
            || is_qualified(&claim[verdict..])
            || leads.any(|at| names_circumstance(&label[at..]) && !label[at + 1].is(Cue::Run))
            || any(lead, &[Cue::By])
            || (0..claim.len()).any(|at| names_circumstance(&claim[at..]))
    }

    fn may_fail(&self, verdict: &Verdict) -> bool {
        let tail = self.tail;
        let is_said_to_pass = verdict.status == Some(Status::Success);
        let mut failures = open_failures(tail).filter(|&at| match is_said_to_pass {
            true => self.contradicts_a_pass(at),
            false => self.role != Role::Suite || !is_about_its_tests(tail, at),
        });
        if failures.next().is_some() || is_hedged(tail) {
            return true;
        }
        if is_said_to_pass {
            // "Exits 0 if it is valid."
            let clause = self.claim().split(ends_clause).next().unwrap_or_default();
            return self.role == Role::Other && clause.iter().any(|word| word.says("if"));
        }
        // Nothing says how it ends, and no list holds every word for failing.
        let is_described = !verdict.is_stated() && verdict.has_other_words;
        let is_denial =
            |word: &Token| (word.is(Cue::Not) || word.is(Cue::Forbid)) && !word.denies_a_noun();
        let denies = significant(tail).is_some_and(|(first, rest)| {
            is_denial(first)
                && !rest
                    .iter()
                    .take_while(|word| !ends_clause(word))
                    .any(is_failure)
        });
        if is_described && denies {
            return true;
        }
        let verb = tail.iter().find(|word| !word.is(Cue::Filler));
        let has_unknown_verb = verb.is_some_and(|verb| {
            verb.kind == Kind::Word
                || matches!(verb.cue(), Some(Cue::Exit | Cue::Found | Cue::By))
                || verb.says("gives")
        }) && !tail.iter().any(is_failure);
        let mut names = self.code.split(|c: char| !c.is_alphabetic());
        let suggests_failure = self.is_under_failure
            || speaks_of_failure(last_run(self.topic, Token::ends_sentence))
            || (verdict.literals.iter()).any(|text| speaks_of_failure(&tokens::of_text(text)))
            || (is_described && (has_unknown_verb || names.any(|name| BAD_INPUT.has(name))));
        // Around a suite, all that is said of its tests.
        suggests_failure && self.role == Role::Other
    }

    /// "Passes, and fails if a route is removed" and "passes, with the error cases" do not.
    fn contradicts_a_pass(&self, at: usize) -> bool {
        let clause = self.tail[at..].split(ends_clause).next();
        let is_elsewhere = any(
            clause.unwrap_or_default(),
            &[Cue::If, Cue::When, Cue::Forbid],
        ) || (self.role == Role::Suite
            && names_circumstance(&self.tail[at + 1..]));
        let is_past = self.tail[..at].iter().all(|word| !word.is(Cue::Pass))
            && any(&self.tail[at..], &[Cue::Pass]);
        let is_own = self.tail[at].is(Cue::Fail)
            || self.tail[at].is_among(FAILS)
            || is_failing_status(self.tail, at);
        let is_count = |word: &Token| word.kind == Kind::Number && word.text != "0";
        if is_own && self.tail[..at].last().is_some_and(is_count) {
            return true;
        }
        is_own
            && !(is_elsewhere || is_past)
            && (self.role != Role::Suite || !is_about_its_tests(self.tail, at))
            && !self.tail[at].text.ends_with("ed")
    }
}

/// Whether the words have one of failure that is not negated.
pub fn speaks_of_failure(words: &[Token]) -> bool {
    open_failures(words).next().is_some()
}

/// The words without "with no arguments", which only repeats what `code` shows, and with
/// "raises ValueError" and its like marked as the failures that they are.
pub fn simplify<'a>(mut words: &[Token<'a>], code: &str) -> Vec<Token<'a>> {
    let mut simple: Vec<Token> = Vec::with_capacity(words.len());
    while let Some((&word, rest)) = words.split_first() {
        if let Some(after) = after_absent_input(words).filter(|_| is_bare(code)) {
            words = after;
            continue;
        }
        let object = rest.split(ends_clause).next().unwrap_or_default();
        let is_verb = (simple.iter()).all(|word| word.is_slight() || word.is(Cue::Not));
        let mut names = object.iter().take(3).take_while(|word| !word.is(Cue::Not));
        let is_a_test = code.starts_with("test ") || code.starts_with('[');
        let fails = (is_a_test && word.says("false"))
            || word.is_among(THROWS) && (object.is_empty() || names.any(is_failure))
            || word.is_among(STOPS) && object.first().is_none_or(|next| next.is(Cue::By));
        simple.push(match is_verb && fails {
            true => Token::new(Kind::Cue(Cue::Fail), word.text),
            false => word,
        });
        words = rest;
    }
    simple
}

/// What follows "with no input file" or "run without any flags" at the start of the words.
fn after_absent_input<'t, 'a>(words: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let leads = |word: &&Token| word.is(Cue::When) || word.is(Cue::Run) || word.says("called");
    let rest = match &words[words.iter().take(2).take_while(leads).count()..] {
        [with, no, rest @ ..] if (with.says("with") || with.says("given")) && no.says("no") => rest,
        [without, rest @ ..] if without.says("without") => rest,
        _ => return None,
    };
    let is_article = |word: &&Token| word.is(Cue::Filler) || word.says("any");
    let rest = &rest[rest.iter().take_while(is_article).count()..];
    let is_input =
        |word: &&Token| word.is_among(INPUTS) || word.is_code() && word.text.starts_with('-');
    let nouns = rest.iter().take_while(is_input).count();
    (nouns > 0).then(|| &rest[nouns..])
}

/// Whether it only names a program, as `./convert` and `node cli.js` do.
fn is_bare(code: &str) -> bool {
    let words = code.split_whitespace();
    let mut paths = words.clone().filter(|word| word.contains(['.', '/']));
    let mut flags = words.filter(|word| word.starts_with(['-', '<', '|', '"', '\'']));
    paths.nth(1).is_none() && flags.all(|flag| flag == "-m")
}

fn ends_clause(word: &Token) -> bool {
    let is_mark = matches!(
        word.kind,
        Kind::Comma | Kind::Colon | Kind::Open | Kind::Close
    );
    is_mark || word.ends_sentence() || word.is(Cue::And) || word.says("but")
}

fn is_verdict(word: &Token) -> bool {
    matches!(
        word.cue(),
        Some(Cue::Pass | Cue::Fail | Cue::Exit | Cue::NonZero)
    )
}

pub fn is_failure(word: &Token) -> bool {
    let is_class = ["Error", "Exception"]
        .iter()
        .any(|end| word.text.ends_with(end));
    let lists = [FAILS, THROWS, STOPS, FAULT_NAMES];
    matches!(word.cue(), Some(Cue::Fail | Cue::NonZero))
        || (is_class && (word.kind == Kind::Word || word.is_code()))
        || lists.into_iter().any(|list| word.is_among(list))
}

/// Whether a failure goes on with anything but how it fails: "fails as root", but not "fails fast with a hint".
fn is_qualified(failure: &[Token]) -> bool {
    let is_part = |word: &&Token| {
        is_verdict(word)
            || is_failure(word)
            || matches!(word.kind, Kind::Number | Kind::Code(_) | Kind::Quote)
            || (word.is(Cue::Filler) && !word.says("to"))
            || word.is(Cue::Not)
            || word.is_among(MANNER)
            || (word.kind == Kind::Word && word.text.ends_with("ly"))
    };
    let mut rest = failure.iter().skip_while(is_part);
    rest.next().is_some_and(|next| match next.kind {
        Kind::Word if next.says("as") => !rest.next().is_some_and(|word| word.is(Cue::Expected)),
        Kind::Word => !next.says("but"),
        Kind::Cue(Cue::In) => !rest.next().is_some_and(Token::is_code),
        Kind::Cue(cue) => cue == Cue::Except,
        _ => false,
    })
}

/// Whether the figure at `at` ends "exits 2" or "with code 3".
fn is_failing_status(words: &[Token], at: usize) -> bool {
    let names_status =
        |word: &Token| word.is(Cue::Exit) || word.says("code") || word.says("status");
    words[at].text.parse::<u8>().is_ok_and(|code| code > 0)
        && words[..at].last().is_some_and(names_status)
}

/// Whether the words begin as "when the disk is full" or "without the fix" does.
fn names_circumstance(words: &[Token]) -> bool {
    let Some((first, rest)) = words.split_first() else {
        return false;
    };
    let object = rest.split(ends_clause).next().unwrap_or_default();
    let is_stream = |word: &Token| word.says("stderr") || word.says("stdout");
    match first.cue() {
        _ if object.first().is_some_and(is_stream) => false,
        Some(Cue::If | Cue::When | Cue::After) => true,
        // "Without a stack trace" and "without writing a file" say how it fails.
        Some(Cue::Forbid) if first.says("without") => {
            !(object.iter().take(3)).any(|word| is_failure(word) || word.text.ends_with("ing"))
        }
        Some(Cue::In) => object
            .iter()
            .any(|word| word.says("mode") || word.says("ci")),
        _ => first.is_among(CIRCUMSTANCES),
    }
}

/// Where the words of failure stand that are neither negated nor a mere subject, as "error handling" is.
fn open_failures<'t>(words: &'t [Token]) -> impl Iterator<Item = usize> + 't {
    (0..words.len()).filter(|&at| {
        let is_settled = |(next, _): (&Token, _)| {
            next.text == "0" || next.is(Cue::Gone) || next.is_among(MENDED)
        };
        let denies_it = |next: &Token| {
            next.denies_a_noun()
                || next.is(Cue::NoErrors)
                || is_failure(next) && words[at].is_among(CEASES)
        };
        let is_undone = (words[at].is_among(THROWS) || words[at].is_among(CEASES))
            && words.get(at + 1).is_some_and(denies_it);
        (is_failure(&words[at]) || is_failing_status(words, at))
            && !is_undone
            && !is_negated(&words[..at], &words[at])
            && !significant(&words[at + 1..]).is_some_and(is_settled)
            && !words
                .get(at + 1)
                .is_some_and(|next| next.is_among(SUBJECTS))
    })
}

/// "Not" reaches to the end of its clause. "No" reaches only through the name of a thing.
fn is_negated(before: &[Token], failure: &Token) -> bool {
    let is_verb = failure.text.ends_with('s') && !failure.is_among(FAULT_NAMES);
    let (mut is_one_name, mut is_one_clause) = (true, true);
    let (mut is_adjacent, mut has_article) = (true, false);
    for word in before.iter().rev().take(8) {
        if word.denies_a_noun() || word.is(Cue::NoErrors) {
            return is_one_name && (is_adjacent || !is_verb);
        }
        if word.is(Cue::Not) || word.is(Cue::Forbid) || (is_adjacent && word.is_among(CEASES)) {
            return is_one_clause;
        }
        let is_article = word.says("a") || word.says("an");
        let is_name = matches!(word.kind, Kind::Word | Kind::Comma | Kind::Code(_));
        is_one_name &=
            is_article || word.is(Cue::Or) || is_failure(word) || is_name && !has_article;
        is_one_clause &= !ends_clause(word);
        is_adjacent &= word.is_slight();
        has_article |= is_article;
    }
    false
}

/// After a suite, "covers the errors" and "— bad input is rejected" tell what its tests show.
fn is_about_its_tests(tail: &[Token], at: usize) -> bool {
    let clause = last_run(&tail[..at], ends_clause);
    let has_subject = |word: &Token| word.kind == Kind::Word || word.is_code();
    tail[..at].iter().any(|word| word.is_among(COVERS))
        || (clause.len() < at && clause.iter().any(has_subject))
}

/// "May fail", "except for two known failures": it need not exit 0.
fn is_hedged(tail: &[Token]) -> bool {
    (0..tail.len()).any(|at| {
        let object = tail[at + 1..].iter().take(5);
        let mut object = object.take_while(|word| !ends_clause(word) && !word.is(Cue::Not));
        tail[at].is_among(HEDGES) && object.any(is_failure)
    })
}
