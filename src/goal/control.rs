//! The user's controls. They are the same words in a terminal and as a message to the agent.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;

use super::{Goal, Locked, Session, Target, start};
use crate::condition::Limits;
use crate::evidence::{Standing, Status};
use crate::project::{BriefFile, root_of};
use crate::text::{among, meant};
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

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct InMessage {
    #[command(flatten)]
    options: Options,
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

/// What follows `goalify goal`, if the message is that and nothing before it.
pub fn argument_of(message: &str) -> Option<&str> {
    after_word(after_word(message, "goalify")?, "goal")
}

/// What follows `word`, in any letter case, if `text` starts with it.
pub fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.trim().split_at_checked(word.len())?;
    let stands_alone = rest.chars().next().is_none_or(char::is_whitespace);
    (stands_alone && first.eq_ignore_ascii_case(word)).then(|| rest.trim_start())
}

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

    /// Options stand before or after the argument, which is kept exactly as it was typed.
    pub fn from_message(text: &str, cwd: &Path) -> Result<Self> {
        const OPTIONS: [&str; 4] = ["--turns", "--tokens", "--allow", "--accept"];
        let spans = word_spans(text);
        let word = |at: usize| spans.get(at).map_or("", |span| &text[span.clone()]);
        let width = |at| match word(at).split_once('=') {
            Some((name, _)) if OPTIONS.contains(&name) => 1,
            _ if OPTIONS.contains(&word(at)) => 2,
            _ => 0,
        };
        let (mut first, mut end) = (0, spans.len());
        while width(first) > 0 {
            first = (first + width(first)).min(end);
        }
        while let Some(taken) = [1, 2]
            .into_iter()
            .find(|n| end >= first + n && width(end - n) == *n)
        {
            end -= taken;
        }
        let unquoted = |raw: &str| match shlex::split(raw).as_deref() {
            Some([word]) => word.clone(),
            _ => raw.to_owned(),
        };
        let options = (0..first)
            .chain(end..spans.len())
            .map(|at| unquoted(word(at)));
        let InMessage { options } = InMessage::try_parse_from(options).map_err(|error| {
            let message = error.to_string();
            anyhow::anyhow!(
                "{}",
                message
                    .lines()
                    .next()
                    .unwrap_or("")
                    .trim_start_matches("error: ")
            )
        })?;
        let argument = if first < end {
            &text[spans[first].start..spans[end - 1].end]
        } else {
            ""
        };
        Self::new(&unquoted(argument), options, cwd)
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
            goal.assessment.criteria[at] =
                Standing::new(number, Status::Accepted, "signed off by the user");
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
            crate::text::shell_word(&brief.to_string_lossy())
        );
    }
    Ok(Target::Objective(argument.to_owned()))
}

/// Splits at white space that is outside quotes. A quote opens only at the start of a word.
fn word_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut at = 0;
    while let Some(start) = text[at..]
        .find(|c: char| !c.is_whitespace())
        .map(|found| at + found)
    {
        let rest = &text[start..];
        let quote = rest.chars().next().filter(|c| "'\"`".contains(*c));
        let quoted = quote
            .and_then(|quote| rest[1..].find(quote))
            .map_or(0, |end| end + 2);
        at = rest[quoted..]
            .find(char::is_whitespace)
            .map_or(text.len(), |end| start + quoted + end);
        spans.push(start..at);
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Control> {
        Control::from_message(text, Path::new("/nowhere"))
    }

    #[test]
    fn a_reserved_word_is_special_only_alone() {
        assert_eq!(read("PAUSE").unwrap().verb, Verb::Pause);
        let objective = Target::Objective("pause the deploy".into());
        assert_eq!(read("pause the deploy").unwrap().verb, Verb::Set(objective));
        assert!(
            ["stop", "stauts", "puase", "show"]
                .iter()
                .all(|slip| read(slip).is_err())
        );
    }

    #[test]
    fn options_surround_an_objective_that_stays_as_typed() {
        let text = "don't break `x --turns 2` or \"y\"";
        let control = read(&format!("--turns=3 {text} --allow 'a b/**' --tokens 9")).unwrap();
        assert_eq!(control.verb, Verb::Set(Target::Objective(text.into())));
        let limits = Limits {
            turns: Some(3),
            tokens: Some(9),
        };
        assert_eq!(
            (control.options.limits, control.options.allow),
            (limits, vec!["a b/**".into()])
        );
        assert!(read("fix it --turns 0").is_err() && read("--turns").is_err());
    }

    #[test]
    fn only_a_whole_message_is_a_control() {
        assert_eq!(argument_of(" Goalify  goal pause\n"), Some("pause"));
        assert_eq!(argument_of("goalify goal"), Some(""));
        assert_eq!(argument_of("run goalify goal pause"), None);
        assert_eq!(argument_of("goalify goals for the quarter"), None);
    }
}
