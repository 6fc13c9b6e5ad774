//! Whether one command, with the words around it, is a check.

use std::ops::Range;

use super::context::{self, Stance};
use super::doubt::{Caveat, Doubt};
use super::expectation;
use super::explicit::{Explicit, is_attempted};
use super::folder;
use super::introduction::Introduction;
use super::polarity::{self, Sentence};
use super::tokens::{Kind, REACH, Token, significant};
use super::verdict::{Status, Verdict};
use crate::brief::command::{Command, Hazard, Role, Shape};
use crate::brief::vocabulary::wordings::{Cue, ON_SCREEN};
use crate::brief::{Check, Expect};

/// A piece of code that is worth a check or a warning.
pub struct Decision {
    pub code: String,
    pub source: Range<usize>,
    pub role: Role,
    pub outcome: Result<Accepted, Doubt>,
}

pub struct Accepted {
    /// Their places are not yet set.
    pub checks: Vec<Check>,
    pub caveat: Option<Caveat>,
    pub ground: Ground,
}

/// Why a command is taken for a check, from the weakest reason to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    /// The words go on to say what it does: "`./import a.csv` reads each row".
    Described,
    /// It is given to be run, and nothing is said of its result.
    Offered,
    Verdict,
    Explicit,
}

impl Decision {
    /// `None` if it is no check.
    pub fn ground(&self) -> Option<Ground> {
        self.outcome.as_ref().ok().map(|accepted| accepted.ground)
    }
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
    let hazard = hazards.find(|hazard| !hazard.is_the_authors_choice());
    // The author vouches for a folder such as `app/[id]`.
    let gap = form.dir.filter(|dir| dir.starts_with('<'));
    let outcome = match hazard.or(gap.map(|dir| Hazard::Placeholder(dir.to_owned()))) {
        Some(hazard) => Err(Doubt::Hazard(hazard)),
        None => Ok(Accepted {
            checks: vec![check(
                code,
                form.expect.clone(),
                form.dir,
                &form.alternatives,
            )],
            caveat: None,
            ground: Ground::Explicit,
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
    // A comment in a code block may be of any length.
    let topic = &plain.topic[plain.topic.len().saturating_sub(REACH)..];
    let tail = &plain.tail[..plain.tail.len().min(REACH)];
    let [topic, tail] = [topic, tail].map(|words| polarity::simplify(words, &plain.code));
    let plain = Plain {
        topic: &topic,
        tail: &tail,
        ..plain
    };
    let command = Command::read(&plain.code);
    let mends = command.role == Role::Suite && context::asks_to_mend(plain.topic, plain.tail);
    let stance = plain.shared_stance(command.role).unwrap_or_else(|| {
        match context::stance(plain.topic, plain.tail) {
            stance @ (Stance::Forbidden | Stance::Waived) => stance,
            _ if plain.is_for_commands || mends => Stance::Offered,
            stance => stance,
        }
    });
    let verdict = match mends {
        true => Verdict::success(),
        false => plain.own_verdict(command.role, stance),
    };
    let outcome = match plain.standing(stance, &verdict, &command) {
        Standing::Name => return None,
        Standing::Doubtful(doubt) => Err(doubt),
        Standing::Command => plain.accept(&command, stance, &verdict, mends),
    };
    Some(Decision {
        code: plain.code,
        source: plain.source,
        role: command.role,
        outcome,
    })
}

/// What a piece of code turns out to be.
enum Standing {
    Command,
    Doubtful(Doubt),
    /// A name or a phrase, which is not worth a warning.
    Name,
}

impl<'t, 'a> Plain<'t, 'a> {
    /// After "The README has the flag:", a search is the proof and not the quotation.
    fn shared_stance(&self, role: Role) -> Option<Stance> {
        let stance = self.introduction.stance;
        stance.filter(|&stance| stance != Stance::Mentioned || !role.lists())
    }

    fn own_verdict(&self, role: Role, stance: Stance) -> Verdict<'a> {
        let mut verdict = Verdict::read(self.tail, role, &self.code);
        let last_word = (self.tail.iter()).rfind(|word| !word.is_slight() && !word.ends_sentence());
        // "Expected:" leads to a list, which may say anything of a program that is no suite.
        let is_cut_short = role != Role::Suite
            && last_word.is_some_and(|word| word.says("expected"))
            && !verdict.is_stated()
            && !verdict.has_other_words;
        let is_only_told = verdict.status == Some(Status::Failure)
            && context::only_tells_of_failure(self.topic, self.tail, stance);
        if is_cut_short || is_only_told {
            verdict.status = Some(Status::Unclear);
        }
        verdict
    }

    /// The checks for code that is surely a command, unless it is unsafe or its result is unclear.
    fn accept(
        &self,
        command: &Command,
        stance: Stance,
        own: &Verdict<'a>,
        mends: bool,
    ) -> Result<Accepted, Doubt> {
        let role = command.role;
        // "These print nothing" is not said of a suite in the list.
        let fits = |shared: &&Verdict| !shared.is_empty || role.lists() || role == Role::Other;
        let shared = self.introduction.verdict.as_ref().filter(fits);
        let verdict = shared.filter(|_| !own.is_stated()).unwrap_or(own);
        let is_watched = role == Role::Other
            && !verdict.is_stated()
            && self.tail.iter().any(|word| word.is_among(ON_SCREEN));
        if let Some(hazard) = (command.hazard.clone()).or(is_watched.then_some(Hazard::Endless)) {
            return Err(Doubt::Hazard(hazard));
        }
        if !mends {
            self.sentence(role).confirm(verdict)?;
        }
        let expectation = expectation::read(verdict, self.topic, role, &self.code)?;
        let dir = self.folder(role)?;
        let is_safe = |code: &&str| Command::read(code).hazard.is_none();
        let alternatives: Vec<&str> = self.alternatives.iter().copied().filter(is_safe).collect();
        let expects = expectation.expects.into_iter();
        Ok(Accepted {
            checks: (expects.map(|expect| check(&self.code, expect, dir, &alternatives))).collect(),
            caveat: expectation.caveat,
            ground: self.ground(stance, verdict),
        })
    }

    fn sentence(&self, role: Role) -> Sentence<'_, 'a> {
        Sentence {
            topic: self.topic,
            code: &self.code,
            role,
            tail: self.tail,
            is_under_failure: self.introduction.speaks_of_failure,
        }
    }

    fn folder(&self, role: Role) -> Result<Option<&'t str>, Doubt> {
        let dir = (self.dir)
            .or_else(|| folder::after(self.tail, role))
            .or_else(|| folder::before(self.topic))
            .or(self.introduction.dir);
        match dir {
            Some(gap) if gap.contains(['<', '{', '$', '[']) || gap.contains("path/to") => {
                Err(Doubt::Hazard(Hazard::Placeholder(gap.to_owned())))
            }
            // A command that goes to its folder itself must not go there twice.
            _ if self.dir.is_none() && self.code.starts_with("cd ") => Ok(None),
            dir => Ok(dir),
        }
    }

    /// The less a piece of code looks like a command, the more its words must show that it is one.
    fn standing(&self, stance: Stance, verdict: &Verdict, command: &Command) -> Standing {
        use Stance::{Embedded, Forbidden, Means, Mentioned, Offered, Subject, Waived};
        let cue = self.next_word().and_then(Token::cue);
        let has_verdict =
            verdict.is_stated() && cue.is_some_and(|cue| !matches!(cue, Cue::And | Cue::In));
        let verb = self
            .tail
            .iter()
            .find(|token| !token.is_slight() && !token.is(Cue::Not));
        let is_a_file = verb.is_some_and(|verb| verb.is(Cue::Holds));
        let can_prove = !matches!(command.role, Role::Other | Role::Viewer);
        let is_put_as_command =
            self.is_for_commands || cue == Some(Cue::Exit) || is_attempted(self.topic, self.tail);
        let shape = match Shape::of(&self.code) {
            Some(Shape::Name) if is_put_as_command => {
                return Standing::Doubtful(Doubt::Unknown);
            }
            _ if self.is_for_commands => Shape::Known,
            Some(shape) => shape,
            None => return Standing::Name,
        };
        match (shape, stance) {
            (Shape::Known, Forbidden) => Standing::Doubtful(Doubt::Forbidden),
            (Shape::Known, Waived) => Standing::Doubtful(Doubt::Waived),
            // "`make ci` includes the new step" is about its recipe.
            (Shape::Known, _)
                if is_a_file && command.role == Role::Suite && !verdict.is_stated() =>
            {
                Standing::Doubtful(Doubt::Mentioned)
            }
            (Shape::Known, Offered | Subject) => Standing::Command,
            (Shape::Known, Means) if self.stands_alone() && can_prove => Standing::Command,
            (Shape::Known, Embedded) if command.role == Role::Suite && self.is_said_to_pass() => {
                Standing::Command
            }
            (Shape::Known, Embedded) if verdict.status.is_some() => Standing::Command,
            (Shape::Known, _) if has_verdict => Standing::Command,
            (Shape::Known, _) => Standing::Doubtful(Doubt::Mentioned),
            (Shape::Name, _) | (_, Forbidden | Waived | Mentioned) => Standing::Name,
            (Shape::Unknown, _) => self.standing_of_unknown(stance, verdict, command),
            (Shape::Lone, _) if is_a_file => Standing::Name,
            (Shape::Lone, Offered | Subject | Means)
                if self.stands_alone() || verdict.is_stated() =>
            {
                Standing::Command
            }
            (Shape::Lone, _) if has_verdict => Standing::Command,
            (Shape::Lone, Subject | Embedded) if self.tail.iter().any(polarity::is_failure) => {
                Standing::Doubtful(Doubt::Unclear)
            }
            (Shape::Lone, Subject) if self.code.starts_with("./") => {
                Standing::Doubtful(Doubt::Unknown)
            }
            (Shape::Lone, _) => Standing::Name,
        }
    }

    /// A program that is not known needs two signs of being run, or a verdict that fits nothing else.
    fn standing_of_unknown(
        &self,
        stance: Stance,
        verdict: &Verdict,
        command: &Command,
    ) -> Standing {
        let has_flag = self.code.contains(" -");
        let last_word = self.topic.iter().rfind(|token| !token.is_slight());
        let is_run = last_word.is_some_and(|word| word.is(Cue::Run));
        let is_sure = self.next_word().is_some_and(|word| {
            matches!(word.cue(), Some(Cue::Pass | Cue::Exit | Cue::NoOutput))
                || word.text.starts_with("print")
        });
        let is_put_forward = matches!(stance, Stance::Offered | Stance::Subject);
        let is_for_proof = command.role == Role::Suite || self.is_said_to_pass();
        let describes_itself = self.code.ends_with(" --help") || self.code.ends_with(" --version");
        let is_command = (describes_itself && stance == Stance::Subject)
            || (verdict.is_stated() && (is_sure || has_flag || is_run))
            || (is_run && (has_flag || self.stands_alone()))
            || (is_put_forward
                && has_flag
                && (verdict.describes_output || (is_for_proof && self.stands_alone())));
        match &command.hazard {
            _ if is_command => Standing::Command,
            Some(gap @ Hazard::Placeholder(_)) => Standing::Doubtful(Doubt::Hazard(gap.clone())),
            _ if has_flag || is_run || verdict.status.is_some() => {
                Standing::Doubtful(Doubt::Unknown)
            }
            _ => Standing::Name,
        }
    }

    fn ground(&self, stance: Stance, verdict: &Verdict) -> Ground {
        let goes_on = self
            .tail
            .first()
            .is_some_and(|word| word.kind == Kind::Word);
        if verdict.is_stated() || self.is_said_to_pass() || self.introduction.asks_to_pass {
            Ground::Verdict
        } else if stance == Stance::Means || (stance != Stance::Offered && goes_on) {
            Ground::Described
        } else {
            Ground::Offered
        }
    }

    fn is_said_to_pass(&self) -> bool {
        let mut sentence = self
            .topic
            .iter()
            .rev()
            .take_while(|word| word.kind != Kind::Stop);
        sentence.any(|word| word.is(Cue::Pass))
    }

    fn next_word(&self) -> Option<&Token<'_>> {
        significant(self.tail).map(|(word, _)| word)
    }

    fn stands_alone(&self) -> bool {
        self.next_word()
            .is_none_or(|word| word.ends_sentence() || word.text == ")")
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
