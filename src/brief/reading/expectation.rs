//! From what the words say and what the command is, to what is expected of it.

use super::doubt::{Caveat, Refusal};
use super::tokens::Token;
use super::verdict::{Status, Verdict};
use crate::brief::Expect;
use crate::brief::command::Role;
use crate::brief::vocabulary::wordings::Cue;

pub struct Expectation {
    /// All of them must hold.
    pub expects: Vec<Expect>,
    pub caveat: Option<Caveat>,
}

impl From<Expect> for Expectation {
    fn from(expect: Expect) -> Self {
        Self {
            expects: vec![expect],
            caveat: None,
        }
    }
}

impl Expectation {
    fn unless(mut self, is_short: bool, caveat: Caveat) -> Self {
        self.caveat = is_short.then_some(caveat);
        self
    }
}

/// `verdict` is what follows the command, and `topic` what precedes it.
pub fn read(
    verdict: &Verdict,
    topic: &[Token],
    role: Role,
    code: &str,
) -> Result<Expectation, Refusal> {
    if verdict.status == Some(Status::Unclear) {
        return Err(Refusal::Unclear);
    }
    if verdict.status == Some(Status::Failure) {
        let says_more = verdict.names_code || !verdict.literals.is_empty();
        return Ok(Expectation::from(Expect::Failure).unless(says_more, Caveat::AnyFailure));
    }
    if !verdict.literals.is_empty() {
        let expects = verdict
            .literals
            .iter()
            .map(|&text| Expect::Output { text: text.into() });
        return Ok(Expectation {
            expects: expects.collect(),
            caveat: None,
        });
    }
    if role.lists() && (verdict.has_exception || verdict.bound == Some(Cue::AtMost)) {
        return Err(Refusal::Unclear);
    }
    if verdict.is_empty {
        return finds_nothing(role, code);
    }

    let before = Verdict::read(topic, role, code);
    if verdict.status.is_none()
        && !verdict.describes_output
        && !verdict.has_figure
        && verdict.bound.is_none()
    {
        if before
            .status
            .is_some_and(|status| status != Status::Success)
        {
            return Err(Refusal::Unclear);
        }
        if topic.iter().any(|token| token.is(Cue::NoOutput)) {
            return finds_nothing(role, code);
        }
        let speaks_of_absence = topic.iter().filter_map(Token::cue).any(|cue| {
            matches!(
                cue,
                Cue::Not | Cue::Gone | Cue::Nothing | Cue::NoErrors | Cue::Forbid
            )
        });
        let is_plain = before.is_empty
            || topic
                .iter()
                .any(|token| token.says("no") || token.says("no longer"));
        if role.lists()
            && !code.contains("|| echo")
            && !code.contains("curl")
            && (speaks_of_absence || before.is_empty)
        {
            let expectation = finds_nothing(role, code)?.unless(true, Caveat::TakenAsEmpty);
            return is_plain.then_some(expectation).ok_or(Refusal::Unclear);
        }
    }
    // Under `pipefail`, `grep … | wc -l` fails when it counts nothing.
    let counts_matches = role == Role::Count && verdict.bound.is_some() && code.contains("grep ");
    if matches!(role, Role::Viewer | Role::Count) && !counts_matches {
        return echoed_pass(code)
            .map(Expectation::from)
            .ok_or(Refusal::ProvesNothing);
    }
    // Words that are not understood may well say that a search finds nothing.
    // With `-q` it is written for its status, and would have a `!` if so.
    let says_it_finds = role == Role::QuietSearch
        || verdict.status.is_some()
        || verdict.describes_output
        || verdict.bound.is_some();
    if role.lists() && verdict.has_other_words && !says_it_finds {
        return Err(Refusal::Unclear);
    }
    let is_described =
        verdict.status.is_none() && verdict.has_other_words || verdict.describes_output;
    let has_bound = topic
        .iter()
        .any(|token| token.is(Cue::Bound) || token.is(Cue::AtMost));
    let says_more = verdict.has_figure
        || verdict.adds_demand
        || has_bound
        || (is_described && verdict.bound.is_none());
    Ok(Expectation::from(Expect::Success).unless(says_more, Caveat::StatusOnly))
}

fn finds_nothing(role: Role, code: &str) -> Result<Expectation, Refusal> {
    Ok(Expectation::from(match role {
        // In its long form it always prints something.
        _ if code.ends_with("git status") => return Err(Refusal::Unclear),
        Role::QuietSearch => Expect::Failure,
        Role::SearchCount | Role::Count => Expect::Output { text: "0".into() },
        Role::Inverted => Expect::Success,
        _ => Expect::Empty,
    }))
}

/// The word that `… && echo PASS || echo FAIL` prints when all is well.
fn echoed_pass(code: &str) -> Option<Expect> {
    let echoed = code.split("echo ").skip(1);
    let mut words = echoed.filter_map(|rest| {
        rest.trim_start_matches(['"', '\''])
            .split([' ', '"', '\'', ':'])
            .next()
    });
    let text = words.find(|word| {
        ["pass", "ok"]
            .iter()
            .any(|good| word.eq_ignore_ascii_case(good))
    })?;
    Some(Expect::Output { text: text.into() })
}
