//! The user's controls. They are the same words in a terminal and as a message to the agent.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{Goal, Locked, Session, Target, start};
use crate::condition::Limits;
use crate::evidence::Standing;
use crate::project::{BriefFile, root_of};
use crate::text::{among, meant, shell_word};
use crate::tree::Globs;

#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub limits: Limits,
    /// Let files that match change, whatever the guard thinks. May be repeated
    #[arg(long, value_name = "GLOB")]
    pub allow: Vec<String>,
    /// Sign off a manual criterion. May be repeated
    #[arg(long, value_name = "N", value_delimiter = ',')]
    pub accept: Vec<usize>,
}

/// The reserved words.
pub const VERBS: [&str; 4] = ["status", "pause", "resume", "clear"];

/// Taken for an objective, a slip like one of these would replace the running goal.
fn is_a_slip(argument: &str) -> bool {
    const GUESSES: &str =
        "cancel continue done end help info list none off reset show start state stop";
    argument.starts_with('-') || meant(argument, VERBS).is_some() || among(GUESSES, argument)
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
            matches!(verb, Verb::Set(_)) || options.limits == Limits::default(),
            "--turns and --tokens go with a brief or an objective, as in `goalify goal BRIEF --turns 12`"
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
            Verb::Set(target) => {
                let mut goal = start(locked, session, target, self.options.limits)?;
                if let Some(earlier) = current {
                    locked.keep_receipt(&earlier)?;
                    goal.reading.ledger.host_goal = earlier.reading.ledger.host_goal.carried_over();
                    goal.host = goal.host.or(earlier.host);
                }
                goal
            }
            _ => current.context(NO_GOAL)?,
        };
        self.amend(&mut goal)?;
        match self.verb {
            Verb::Pause => goal.course.pause()?,
            Verb::Resume => {
                goal.course.resume()?;
                goal.reading.ledger.take_surrender();
            }
            Verb::Clear => return locked.clear(&goal).map(|()| None),
            Verb::Status | Verb::Set(_) => {}
        }
        Ok(Some(goal))
    }

    fn amend(&self, goal: &mut Goal) -> Result<()> {
        let Options { allow, accept, .. } = &self.options;
        if allow.is_empty() && accept.is_empty() {
            return Ok(());
        }
        goal.course.can_resume()?;
        Globs::new(allow)?;
        goal.allowed.extend(allow.iter().cloned());
        goal.assessment.awaits_allowance |= !allow.is_empty() && !goal.assessment.losses.is_empty();
        for &number in accept {
            let Some(at) = goal
                .criteria
                .iter()
                .position(|criterion| criterion.number == number)
            else {
                bail!("there is no criterion {number}; `goalify goal status` lists them");
            };
            ensure!(
                goal.criteria[at].is_manual(),
                "criterion {number} has a check, which only a pass can settle; change the brief and set the goal again"
            );
            goal.accepted.push(number);
            goal.assessment.criteria[at] = Standing::accepted(number);
        }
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
