//! The user's controls. They are the same words in a terminal and as a message to the agent.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::attempts::Attempts;
use super::start::start;
use super::{Goal, Locked, Session, State, Target, Verdict};
use crate::brief::{BriefFile, DoubtKind};
use crate::compare::Doubt;
use crate::condition::Limits;
use crate::evidence::{Assessment, Standing, Status};
use crate::project::root_of;
use crate::project::tree::Globs;
use crate::text::{among, meant, one_line, shell_word};

#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub limits: Limits,
    /// Let files that match change, even protected ones and tests. May be repeated
    #[arg(long, value_name = "GLOB")]
    pub allow: Vec<String>,
    /// Sign off a manual criterion, or with `all` every doubt of a goal in review
    #[arg(long, value_name = "N|all", value_delimiter = ',')]
    pub accept: Vec<SignOff>,
    /// Start although the brief's terms changed during the last attempt
    #[arg(long)]
    pub confirm: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignOff {
    Criterion(usize),
    All,
}

impl std::str::FromStr for SignOff {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word.eq_ignore_ascii_case("all") {
            true => Ok(Self::All),
            false => word
                .parse()
                .map(Self::Criterion)
                .map_err(|_| "give a criterion's number, or `all`"),
        }
    }
}

/// The reserved words.
pub const VERBS: [&str; 4] = ["status", "pause", "resume", "clear"];

/// Taken for an objective, a slip like one of these would replace the running goal.
fn is_a_slip(argument: &str) -> bool {
    const GUESSES: &str = "approve cancel continue done end help info list none off report reset show start state stop verify";
    argument.starts_with('-') || meant(argument, VERBS).is_some() || among(GUESSES, argument)
}

/// The option that was meant by `accept all`, `—accept 2` or `allow tests/**`.
fn option_without_dashes(argument: &str) -> Option<String> {
    let bare = argument.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (name, value) = bare.split_once([' ', '=']).unwrap_or((bare, ""));
    let (name, value) = (name.to_lowercase(), value.trim());
    let is_sign_off = |part: &str| part.trim().parse::<SignOff>().is_ok();
    let is_glob = value.contains(['/', '*', '.']) && !value.contains(' ');
    match meant(&name, ["accept", "allow"])? {
        "accept" if value.is_empty() => Some("--accept all".to_owned()),
        "accept" if value.split(',').all(is_sign_off) => {
            Some(format!("--accept {}", value.replace(' ', "")))
        }
        "allow" if value.is_empty() => Some("--allow GLOB".to_owned()),
        "allow" if is_glob => Some(format!("--allow {}", shell_word(value))),
        _ => None,
    }
}

/// Claude Code leaves a control in the input box, so the next message can begin `statusthanks`.
fn runs_on_from_a_control(objective: &str) -> bool {
    let first = objective
        .split_whitespace()
        .next()
        .unwrap_or("")
        .to_lowercase();
    VERBS
        .iter()
        .any(|verb| first.starts_with(verb) && first != *verb)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verb {
    Status,
    Pause,
    Resume,
    Clear,
    Set(Target),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Control {
    pub verb: Verb,
    pub options: Options,
}

pub const NO_GOAL: &str =
    "there is no goal; to set one, send your agent the message `goalify goal BRIEF`";

impl Control {
    /// A reserved word is special only as the entire argument.
    pub fn new(argument: &str, options: Options, cwd: &Path) -> Result<Self> {
        if let Some(option) = option_without_dashes(argument.trim())
            && !cwd.join(argument.trim()).is_file()
        {
            bail!("`{argument}` is not a control; did you mean `goalify goal {option}`?");
        }
        let verb = match argument.trim().to_lowercase().as_str() {
            "" | "status" => Verb::Status,
            "pause" => Verb::Pause,
            "resume" => Verb::Resume,
            "clear" => Verb::Clear,
            word if is_a_slip(word) => {
                bail!(
                    "`{argument}` is not a control; they are status, pause, resume, clear, a brief or an objective"
                )
            }
            _ => Verb::Set(target(argument.trim(), cwd)?),
        };
        ensure!(
            matches!(verb, Verb::Set(_))
                || (options.limits == Limits::default() && !options.confirm),
            "--turns, --tokens and --confirm go with a brief or an objective, as in `goalify goal BRIEF --turns 12`"
        );
        Ok(Self { verb, options })
    }

    /// The only thing that an agent may ask for.
    pub fn only_looks(&self) -> bool {
        self.verb == Verb::Status && self.options == Options::default()
    }

    /// Returns the goal as it now is, unsaved, or `None` once it has been cleared.
    pub fn apply(
        &self,
        locked: &Locked,
        session: &Session,
        current: Option<Goal>,
    ) -> Result<Option<Goal>> {
        let mut goal = match &self.verb {
            Verb::Set(target) => self.set(locked, session, target, current)?,
            _ => current.context(NO_GOAL)?,
        };
        self.amend(locked, &mut goal)?;
        match self.verb {
            Verb::Pause => goal.course.pause()?,
            Verb::Resume => {
                goal.course.resume()?;
                goal.reading.ledger.reopen();
                if goal.brief_now().is_some_and(|now| now.has_other_terms) {
                    let remark = "The brief has been edited, but this goal keeps the criteria and settings that it \
                                  began with. To use the new ones, send `goalify goal BRIEF --confirm`.";
                    goal.remarks.push(remark.to_owned());
                }
            }
            Verb::Clear => return locked.clear(&mut goal).map(|()| None),
            Verb::Status | Verb::Set(_) => {}
        }
        Ok(Some(goal))
    }

    fn set(
        &self,
        locked: &Locked,
        session: &Session,
        target: &Target,
        current: Option<Goal>,
    ) -> Result<Goal> {
        let is_unfinished =
            |goal: &&Goal| matches!(goal.state().verdict(), Verdict::NotMet | Verdict::Review);
        let unfinished = current
            .as_ref()
            .filter(is_unfinished)
            .map(|goal| one_line(&goal.objective, 80));
        if let Target::Objective(text) = target {
            ensure!(
                !(runs_on_from_a_control(text) && (current.is_some() || !text.contains(' '))),
                "`{}` looks like a control with other words run on to it; send the control alone, or begin the objective with another word",
                one_line(text, 40)
            );
        }
        let mut goal = start(locked, session, target, &self.options)?;
        if let Some(mut earlier) = current {
            locked.set_aside(&mut earlier)?;
            goal.reading.ledger.host_goal = earlier.reading.ledger.host_goal.carried_over();
            goal.host = goal.host.or(earlier.host);
        }
        let replaced =
            |title| format!("This replaces the unfinished goal \"{title}\", whose record is kept.");
        goal.remarks.extend(unfinished.map(replaced));
        Ok(goal)
    }

    fn amend(&self, locked: &Locked, goal: &mut Goal) -> Result<()> {
        let Options { allow, accept, .. } = &self.options;
        let accepts_all = accept.contains(&SignOff::All);
        if !allow.is_empty() || !(accept.is_empty() || accepts_all) {
            goal.course.can_resume()?;
        }
        Globs::new(allow)?;
        goal.allowed.extend(allow.iter().cloned());
        let Assessment { losses, doubts, .. } = &goal.assessment;
        let may_lift = !losses.is_empty() || doubts.iter().any(Doubt::is_open);
        goal.assessment.awaits_allowance |= may_lift && !allow.is_empty();
        for sign_off in accept {
            if let SignOff::Criterion(number) = *sign_off {
                goal.accept_criterion(number)?;
            }
        }
        if accepts_all
            || (!accept.is_empty() && goal.state() == State::Review && goal.assessment.is_met())
        {
            goal.accept_the_rest()?;
            Attempts::of(&locked.store.home, &goal.root).sign_off();
            locked.end(goal)?;
        }
        Ok(())
    }
}

impl Goal {
    fn accept_criterion(&mut self, number: usize) -> Result<()> {
        let Some(at) = self
            .criteria
            .iter()
            .position(|criterion| criterion.number == number)
        else {
            bail!("there is no criterion {number}; `goalify goal status` lists them");
        };
        ensure!(
            self.criteria[at].is_manual(),
            "criterion {number} has a check, which only a pass can settle; change the brief and set the goal again"
        );
        self.accepted.push(number);
        self.assessment.criteria[at] = Standing::accepted(number);
        let rest = self.attested_doubt(&self.assessment);
        let doubts = &mut self.assessment.doubts;
        if let Some(at) = doubts
            .iter()
            .position(|doubt| doubt.kind == DoubtKind::Attested)
        {
            match rest {
                Some(rest) => doubts[at].detail = rest.detail,
                None => _ = doubts.remove(at),
            }
        }
        Ok(())
    }

    fn accept_the_rest(&mut self) -> Result<()> {
        self.course.accept(self.checks_pass())?;
        ensure!(
            self.files_are_unchanged()?,
            "the files have changed since the checks passed, so this is no longer the work that was judged; \
             undo that, or have the agent verify again"
        );
        let unproven = self.assessment.criteria.iter().filter(|standing| {
            standing.status > Status::Witnessed && standing.status != Status::Accepted
        });
        for number in unproven.map(|standing| standing.number).collect::<Vec<_>>() {
            self.accepted.push(number);
            // What the agent claimed and cited stays on record.
            let standing = &mut self.assessment.criteria[number - 1];
            match standing.status {
                Status::Attested => standing.status = Status::Accepted,
                _ => *standing = Standing::accepted(number),
            }
        }
        self.assessment
            .doubts
            .iter_mut()
            .for_each(|doubt| doubt.accepted = true);
        self.is_signed_off = true;
        Ok(())
    }
}

fn target(argument: &str, cwd: &Path) -> Result<Target> {
    // `@` is how hosts mention a file, and the session may have moved into a subfolder.
    let locate = |given: &str| {
        let given = given.trim_matches('`').trim_start_matches('@');
        let places = [cwd.join(given), root_of(cwd).join(given)];
        places.into_iter().find(|place| place.is_file())
    };
    if let Some(path) = locate(argument) {
        return Ok(Target::Brief(path, None));
    }
    let is_one_word = !argument.contains(char::is_whitespace);
    let is_markdown = [".md", ".markdown"]
        .iter()
        .any(|end| argument.to_lowercase().ends_with(end));
    let starts_as_a_path = ["/", "./", "../", "~/", ".goal/"]
        .iter()
        .any(|start| argument.starts_with(start));
    if (is_one_word && (is_markdown || argument.contains('/'))) || (starts_as_a_path && is_markdown)
    {
        return Ok(Target::Brief(argument.into(), None));
    }
    // As an objective, a brief with a remark after it would silently lose its checks.
    let first = argument.split_whitespace().next().and_then(locate);
    if let Some(brief) = first.filter(|path| BriefFile::open(path, cwd).is_ok()) {
        bail!(
            "nothing may follow a brief's path; send `goalify goal {}` alone",
            shell_word(&brief.to_string_lossy())
        );
    }
    Ok(Target::Objective(argument.to_owned()))
}
