//! From what the words say and what the command is, to what is expected of it.

use super::doubt::{Caveat, Doubt};
use super::tokens::{Token, any};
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
    fn with_caveat_if(mut self, falls_short: bool, caveat: Caveat) -> Self {
        self.caveat = falls_short.then_some(caveat);
        self
    }
}

/// `verdict` is what follows the command, and `topic` what precedes it.
pub fn read(
    verdict: &Verdict,
    topic: &[Token],
    role: Role,
    code: &str,
) -> Result<Expectation, Doubt> {
    if verdict.status == Some(Status::Unclear) {
        return Err(Doubt::Unclear);
    }
    if verdict.status == Some(Status::Failure) {
        let says_more = verdict.names_code || !verdict.literals.is_empty();
        return Ok(Expectation::from(Expect::Failure).with_caveat_if(says_more, Caveat::AnyFailure));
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
        return Err(Doubt::Unclear);
    }
    if verdict.is_empty {
        return finds_nothing(role, code);
    }
    let is_silent = verdict.status.is_none()
        && !verdict.describes_output
        && !verdict.has_figure
        && verdict.bound.is_none();
    if is_silent && let Some(expectation) = said_before(topic, role, code)? {
        return Ok(expectation);
    }
    // Under `pipefail`, `grep … | wc -l` fails when it counts nothing.
    let counts_matches = role == Role::Count && verdict.bound.is_some() && code.contains("grep ");
    if matches!(role, Role::Viewer | Role::Count) && !counts_matches {
        return echoed_pass(code)
            .map(Expectation::from)
            .ok_or(Doubt::ProvesNothing);
    }
    // Words that are not understood may well say that a search finds nothing.
    // With `-q` it is written for its status, and would have a `!` if so.
    let says_it_finds = role == Role::QuietSearch
        || verdict.status.is_some()
        || verdict.describes_output
        || verdict.bound.is_some();
    if role.lists() && verdict.has_other_words && !says_it_finds {
        return Err(Doubt::Unclear);
    }
    let is_described =
        verdict.status.is_none() && verdict.has_other_words || verdict.describes_output;
    let says_more = verdict.has_figure
        || verdict.adds_demand
        || any(topic, &[Cue::Bound, Cue::AtMost])
        || (is_described && verdict.bound.is_none());
    Ok(Expectation::from(Expect::Success).with_caveat_if(says_more, Caveat::StatusOnly))
}

/// What the words before a command expect, as in "No callers remain: `rg old`".
fn said_before(topic: &[Token], role: Role, code: &str) -> Result<Option<Expectation>, Doubt> {
    use Cue::{Forbid, Gone, NoErrors, NoOutput, Not, Nothing};
    let before = Verdict::read(topic, role, code);
    if matches!(before.status, Some(Status::Failure | Status::Unclear)) {
        return Err(Doubt::Unclear);
    }
    if any(topic, &[NoOutput]) {
        return finds_nothing(role, code).map(Some);
    }
    let can_be_silent = role.lists() && !code.contains("|| echo") && !code.contains("curl");
    let speaks_of_absence = before.is_empty || any(topic, &[Not, Gone, Nothing, NoErrors, Forbid]);
    if !(can_be_silent && speaks_of_absence) {
        return Ok(None);
    }
    // "The guard is not removed" asks for the opposite.
    let says_no = |token: &Token| token.says("no") || token.says("no longer");
    if !before.is_empty && !topic.iter().any(says_no) {
        return Err(Doubt::Unclear);
    }
    Ok(Some(Expectation {
        caveat: Some(Caveat::TakenAsEmpty),
        ..finds_nothing(role, code)?
    }))
}

fn finds_nothing(role: Role, code: &str) -> Result<Expectation, Doubt> {
    Ok(Expectation::from(match role {
        // In its long form it always prints something.
        _ if code.ends_with("git status") => return Err(Doubt::Unclear),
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
