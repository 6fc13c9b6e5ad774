//! What the reader tells the user when it is not sure.

use super::explicit;
use crate::brief::Expect;
use crate::brief::command::Hazard;
use crate::text::one_line;

/// Why something that looks like a command is not a check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    Hazard(Hazard),
    Forbidden,
    /// It is optional, an example, or struck out.
    Waived,
    /// The criterion talks about it, and does not ask for it to be run.
    Mentioned,
    /// Neither its heading nor a verdict shows that it is a demand.
    Unasked,
    /// Nothing shows that it is a command.
    Unknown,
    /// The words could mean more than one expectation.
    Unclear,
    /// The words give it arguments that are not in it.
    LacksInput,
    /// It exits 0 whatever it shows, and no output is named.
    ProvesNothing,
    /// It stands in the words before an explicit `Check:`.
    InLabel,
    /// It is expected to fail here and to pass elsewhere.
    Contradicted,
}

/// How a check falls short of its criterion's words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// The words say more than an exit status can show.
    StatusOnly,
    /// One exit code is named, and any but 0 will do.
    AnyFailure,
    /// The words around a search suggest that it should find nothing.
    TakenAsEmpty,
}

impl Doubt {
    /// The reason, and what to do.
    pub fn explain(&self, command: &str) -> (String, String) {
        (self.reason(), self.help(command))
    }

    fn reason(&self) -> String {
        let reason = match self {
            Self::Hazard(Hazard::Placeholder(text)) => {
                return format!("`{}` is a placeholder", one_line(text, 40));
            }
            Self::Hazard(Hazard::Variable(name)) => {
                return format!("nothing in it sets `{}`", one_line(name, 40));
            }
            Self::Hazard(Hazard::TooLong) => "it is too long",
            Self::Hazard(Hazard::Fragment) => "it has nothing to act on",
            Self::Hazard(Hazard::Endless) => "it keeps running",
            Self::Hazard(Hazard::Changes) => "it changes things outside the build",
            Self::Forbidden => "the words around it forbid it",
            Self::Waived => "it seems to be optional, or an example",
            Self::Mentioned => "it seems to be only mentioned",
            Self::Unasked => "nothing says that it has to pass",
            Self::Unknown => "it may not be a command",
            Self::Unclear => "what is expected of it is not clear",
            Self::LacksInput => "the words describe arguments that it does not have",
            Self::ProvesNothing => "it exits 0 whatever it shows",
            Self::InLabel => "it stands before `Check:`",
            Self::Contradicted => "it is to fail here and to pass elsewhere",
        };
        reason.to_owned()
    }

    fn help(&self, command: &str) -> String {
        match self {
            Self::Hazard(Hazard::TooLong) => "move it to a script, and check that".into(),
            Self::Hazard(Hazard::Placeholder(_) | Hazard::Fragment) => {
                format!("write it out in full, as in: {}", must_pass("npm test"))
            }
            Self::Hazard(Hazard::Endless) => {
                "check it with a script that starts it, tests it and stops it".into()
            }
            Self::Unclear | Self::ProvesNothing => format!(
                "write: {} The other endings are `must print nothing`, `must pass` and `must fail`",
                must_print(command)
            ),
            Self::LacksInput => format!(
                "put them in the command, as in: {} If it should succeed, end with `must pass`",
                explicit::write(&format!("{command} ARGUMENTS"), &Expect::Failure)
            ),
            Self::Contradicted => "put what differs between the two runs into the command".into(),
            _ => format!("to run it, write: {}", must_pass(command)),
        }
    }
}

impl Caveat {
    /// The message, and what to do.
    pub fn explain(&self, command: &str) -> (String, String) {
        let name = one_line(command, 60);
        match self {
            Self::StatusOnly => (
                format!(
                    "only the exit status of `{name}` is checked, which may not prove these words"
                ),
                format!(
                    "name its output, as in: {} Or give the rest an item of its own that starts with `Manual:`",
                    must_print(command)
                ),
            ),
            Self::AnyFailure => (
                format!("any failure of `{name}` will count, not just this one"),
                format!(
                    "to require one exit code, write: {}",
                    must_pass(&format!("{command}; test $? -eq 2"))
                ),
            ),
            Self::TakenAsEmpty => (
                format!("`{name}` is taken to mean that it finds nothing"),
                format!(
                    "to leave no doubt, write: {} If it should find something, end with `must pass`",
                    explicit::write(command, &Expect::Empty)
                ),
            ),
        }
    }
}

fn must_pass(command: &str) -> String {
    explicit::write(command, &Expect::Success)
}

fn must_print(command: &str) -> String {
    let text = "TEXT".to_owned();
    explicit::write(command, &Expect::Output { text })
}
