//! Whether one command, with the words around it, is a check.

use std::ops::Range;

use super::context::{self, Introduction, Stance};
use super::doubt::{Caveat, Refusal};
use super::expectation;
use super::explicit::Explicit;
use super::tokens::{Token, significant};
use super::verdict::Verdict;
use crate::brief::command::{Command, Hazard, Role, Shape};
use crate::brief::vocabulary::wordings::Cue;
use crate::brief::{Check, Expect};

/// A piece of code that is worth a check or a warning.
pub struct Decision {
    pub code: String,
    pub source: Range<usize>,
    pub role: Role,
    pub outcome: Result<Accepted, Refusal>,
}

pub struct Accepted {
    /// Their places are not yet set.
    pub checks: Vec<Check>,
    pub caveat: Option<Caveat>,
    pub is_explicit: bool,
}

/// A command in plain words.
pub struct Plain<'t, 'a> {
    pub code: String,
    pub source: Range<usize>,
    /// Whether it stands where only commands do, as in a shell block.
    pub is_for_commands: bool,
    pub alternatives: &'t [&'a str],
    pub dir: Option<&'t str>,
    pub topic: &'t [Token<'a>],
    pub tail: &'t [Token<'a>],
    pub introduction: &'t Introduction<'a>,
}

pub fn explicit(code: &str, source: Range<usize>, form: &Explicit) -> Decision {
    let commands = std::iter::once(&code).chain(&form.alternatives);
    let mut hazards = commands.filter_map(|code| Command::read(code).hazard);
    let outcome = match hazards.find(|hazard| !hazard.is_the_authors_choice()) {
        Some(hazard) => Err(Refusal::Hazard(hazard)),
        None => Ok(Accepted {
            checks: vec![check(
                code,
                form.expect.clone(),
                form.dir,
                &form.alternatives,
            )],
            caveat: None,
            is_explicit: true,
        }),
    };
    Decision {
        code: code.to_owned(),
        source,
        role: Role::Other,
        outcome,
    }
}

/// A command that is given with no words around it.
pub fn alone(code: String, source: Range<usize>) -> Option<Decision> {
    plain(Plain {
        code,
        source,
        is_for_commands: true,
        alternatives: &[],
        dir: None,
        topic: &[],
        tail: &[],
        introduction: &Introduction::default(),
    })
}

/// `None` if it is a name or a phrase after all.
pub fn plain(plain: Plain) -> Option<Decision> {
    let command = Command::read(&plain.code);
    let mut verdict = Verdict::read(plain.tail, command.role, &plain.code);
    let stance = match context::stance(plain.topic, plain.tail) {
        _ if plain.introduction.forbids => Stance::Forbidden,
        Stance::Forbidden => Stance::Forbidden,
        _ if plain.is_for_commands => Stance::Offered,
        stance => stance,
    };
    let objection = plain.objection(stance, &verdict, &command)?;
    if let Some(shared) = plain
        .introduction
        .verdict
        .as_ref()
        .filter(|_| !verdict.is_stated())
        && (command.role.lists() || !shared.is_empty || command.role == Role::Other)
    {
        verdict = shared.clone();
    }
    let accept = || {
        let expectation = expectation::read(&verdict, plain.topic, command.role, &plain.code)?;
        let dir = plain
            .dir
            .or_else(|| context::dir_after(plain.tail, command.role));
        let dir = dir
            .or_else(|| context::dir_before(plain.topic))
            .or(plain.introduction.dir);
        if let Some(gap) =
            dir.filter(|dir| dir.contains(['<', '{', '$', '[']) || dir.contains("path/to"))
        {
            return Err(Refusal::Hazard(Hazard::Placeholder(gap.to_owned())));
        }
        // A command that goes to its folder itself must not go there twice.
        let dir = dir.filter(|_| plain.dir.is_some() || !plain.code.starts_with("cd "));
        let is_safe = |code: &&str| Command::read(code).hazard.is_none();
        let alternatives: Vec<&str> = plain.alternatives.iter().copied().filter(is_safe).collect();
        let checks = expectation
            .expects
            .into_iter()
            .map(|expect| check(&plain.code, expect, dir, &alternatives));
        Ok(Accepted {
            checks: checks.collect(),
            caveat: expectation.caveat,
            is_explicit: false,
        })
    };
    let refusal = objection.or(command.hazard.map(Refusal::Hazard));
    let outcome = refusal.map_or_else(accept, Err);
    Some(Decision {
        code: plain.code,
        source: plain.source,
        role: command.role,
        outcome,
    })
}

impl Plain<'_, '_> {
    /// The less a piece of code looks like a command, the more its words must show that it is one.
    /// `None` if it is not even worth a warning.
    fn objection(
        &self,
        stance: Stance,
        verdict: &Verdict,
        command: &Command,
    ) -> Option<Option<Refusal>> {
        let first = significant(self.tail).map(|(first, _)| first);
        let cue = first.and_then(Token::cue);
        let verb = self
            .tail
            .iter()
            .find(|token| !token.is_slight() && !token.is(Cue::Not));
        let has_verdict =
            verdict.is_stated() && cue.is_some_and(|cue| !matches!(cue, Cue::And | Cue::In));
        let stands_alone = first.is_none_or(|first| first.ends_sentence() || first.text == ")");
        let shape = match Shape::of(&self.code) {
            Some(Shape::Name) if cue == Some(Cue::Exit) || self.is_for_commands => {
                return Some(Some(Refusal::Unknown));
            }
            _ if self.is_for_commands => Shape::Known,
            shape => shape?,
        };
        Some(match (shape, stance) {
            (Shape::Known, Stance::Forbidden) => Some(Refusal::Forbidden),
            (Shape::Known, Stance::Offered | Stance::Subject) => None,
            (Shape::Known, Stance::Means)
                if stands_alone && !matches!(command.role, Role::Other | Role::Viewer) =>
            {
                None
            }
            (Shape::Known, Stance::Embedded) if verdict.status.is_some() => None,
            (Shape::Lone, _) if verb.is_some_and(|verb| verb.is(Cue::Holds)) => {
                return None;
            }
            (Shape::Known, _) => (!has_verdict).then_some(Refusal::Mentioned),
            (_, Stance::Forbidden | Stance::Mentioned) => return None,
            (Shape::Lone, Stance::Offered | Stance::Subject | Stance::Means)
                if stands_alone || verdict.is_stated() =>
            {
                None
            }
            (Shape::Lone, _) if has_verdict => None,
            (Shape::Unknown, _) => {
                let has_flag = self.code.contains(" -");
                let is_run = self
                    .topic
                    .iter()
                    .rev()
                    .find(|token| !token.is_slight())
                    .is_some_and(|token| token.is(Cue::Run));
                let is_sure = matches!(cue, Some(Cue::Pass | Cue::Exit | Cue::NoOutput))
                    || first.is_some_and(|first| first.text.starts_with("print"));
                let is_labelled = stance == Stance::Offered
                    && stands_alone
                    && has_flag
                    && self.topic.iter().any(|token| token.is(Cue::Pass));
                if (verdict.is_stated() && (is_sure || has_flag || is_run))
                    || (is_run && (has_flag || stands_alone))
                    || is_labelled
                {
                    None
                } else if let Some(gap @ Hazard::Placeholder(_)) = &command.hazard {
                    Some(Refusal::Hazard(gap.clone()))
                } else {
                    Some(
                        (has_flag || is_run || verdict.status.is_some())
                            .then_some(Refusal::Unknown)?,
                    )
                }
            }
            _ => return None,
        })
    }
}

fn check(code: &str, expect: Expect, dir: Option<&str>, alternatives: &[&str]) -> Check {
    let dir = dir.map(|dir| dir.trim_start_matches("./").trim_end_matches('/'));
    Check {
        dir: dir
            .filter(|dir| !matches!(*dir, "" | "."))
            .map(str::to_owned),
        alternatives: alternatives.iter().map(|&code| code.to_owned()).collect(),
        ..Check::new(code, expect)
    }
}
