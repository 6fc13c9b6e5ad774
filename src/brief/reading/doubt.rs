//! Why a command is not a check, in the words that the user is told.

use super::explicit;
use crate::brief::Expect;
use crate::brief::command::Hazard;
use crate::brief::criterion::code_span;
use crate::text::one_line;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    Hazard(Hazard),
    /// It is forbidden, optional, an example, or struck out.
    Waived,
    /// The criterion talks about it, and does not ask for it to be run.
    Mentioned,
    /// It stands under a heading such as "Manual verification".
    ByHand,
    /// It stands outside the definition of done.
    Outside,
    /// No phrase of the table says how it has to end.
    Unclear,
    /// It exits 0 whatever it shows, and no output is named.
    CannotFail,
    /// A suite that is to fail, which is a step on the way and no end state.
    Failing,
    /// It is expected to fail here and to pass elsewhere.
    Contradicted,
    /// It names no folder here, and the brief runs such commands in this one.
    OtherFolder(String),
    /// The explicit form goes on in a way that it does not have.
    UnknownEnding,
}

impl Doubt {
    /// It completes "`COMMAND` is not run, because …".
    pub fn reason(&self) -> String {
        let reason = match self {
            Self::Hazard(Hazard::Placeholder(text)) => {
                return format!("`{}` is a placeholder", one_line(text, 40));
            }
            Self::Hazard(Hazard::Variable(name)) => {
                return format!("nothing in it sets `{}`", one_line(name, 40));
            }
            Self::OtherFolder(folder) => {
                return format!(
                    "it names no folder, and may be meant for `{}`",
                    one_line(folder, 40)
                );
            }
            Self::Hazard(Hazard::Unreadable) => "it is not plain enough to tell what it does",
            Self::Hazard(Hazard::Fragment) => "it has nothing to act on",
            Self::Hazard(Hazard::Endless) => "it may keep running",
            Self::Hazard(Hazard::Changes) => "it may change things outside the build",
            Self::Hazard(Hazard::NeedsSetUp) => "it needs a server or some set-up first",
            Self::Waived => "it seems to be forbidden, optional or an example",
            Self::Mentioned => "it seems to be only mentioned",
            Self::ByHand => "it is among the steps for a person",
            Self::Outside => "it is outside the definition of done",
            Self::Unclear => "what is expected of it is not clear",
            Self::CannotFail => "it cannot fail, and no output is named that it must print",
            Self::Failing => "it is expected to fail, which seems to be a step on the way",
            Self::Contradicted => "it is to fail here and to pass elsewhere",
            Self::UnknownEnding => "the words after `must` are none of the form's endings",
        };
        reason.to_owned()
    }

    /// What to do, with the explicit form.
    pub fn help(&self, command: &str) -> String {
        let form = explicit::write(command, &Expect::Success);
        let endings = "The other endings are `must fail`, `must print nothing`, \
                       ``must print `TEXT` `` and `must have no new failures`";
        match self {
            Self::Hazard(Hazard::Placeholder(_) | Hazard::Fragment) => {
                format!("complete the command in: {form}")
            }
            Self::CannotFail => {
                let text = "TEXT".to_owned();
                format!(
                    "name its output: {}",
                    explicit::write(command, &Expect::Output { text })
                )
            }
            Self::OtherFolder(folder) => {
                let place = code_span(&one_line(folder, 200));
                format!(
                    "at the root, write: {form}\nFor that folder, put ``in {place} `` before `must`"
                )
            }
            Self::Contradicted => format!("put what differs between the two runs into: {form}"),
            Self::Hazard(Hazard::Endless) => format!("if it ends by itself, write: {form}"),
            _ => format!("to run it, write: {form}\n{endings}"),
        }
    }
}
