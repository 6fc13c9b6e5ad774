//! What the reader tells the user when it is not sure.

use super::explicit;
use crate::brief::Expect;
use crate::brief::command::Hazard;
use crate::text::one_line;

/// Why something that looks like a command is not a check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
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

impl Refusal {
    /// Whether it matters even if the criterion has another check.
    pub fn leaves_a_gap(&self) -> bool {
        *self != Self::Forbidden
    }

    /// The reason, and what to do.
    pub fn explain(&self, command: &str) -> (String, String) {
        let form = |expect| explicit::write(command, &expect);
        let run_it = || format!("to run it, write: {}", form(Expect::Success));
        let complete_it = || {
            format!(
                "write it out in full, as in: {}",
                explicit::write("npm test", &Expect::Success)
            )
        };
        let say_what = || {
            let text = "TEXT".to_owned();
            let form = form(Expect::Output { text });
            format!(
                "write: {form} The other endings are `must print nothing`, `must pass` and `must fail`"
            )
        };
        let (reason, help) = match self {
            Self::Hazard(Hazard::TooLong) => (
                "it is too long".into(),
                "move it to a script, and check that".into(),
            ),
            Self::Hazard(Hazard::Placeholder(text)) => (
                format!("`{}` is a placeholder", one_line(text, 40)),
                complete_it(),
            ),
            Self::Hazard(Hazard::Fragment) => ("it has nothing to act on".into(), complete_it()),
            Self::Hazard(Hazard::Endless) => (
                "it keeps running".into(),
                "check it with a script that starts it, tests it and stops it".into(),
            ),
            Self::Hazard(Hazard::Changes) => {
                ("it changes things outside the build".into(), run_it())
            }
            Self::Hazard(Hazard::Variable(name)) => (
                format!("nothing in it sets `{}`", one_line(name, 40)),
                run_it(),
            ),
            Self::Forbidden => ("the words around it forbid it".into(), run_it()),
            Self::Waived => ("it seems to be optional, or an example".into(), run_it()),
            Self::Mentioned => ("it seems to be only mentioned".into(), run_it()),
            Self::Unasked => ("nothing says that it has to pass".into(), run_it()),
            Self::Unknown => ("it may not be a command".into(), run_it()),
            Self::Unclear => ("what is expected of it is not clear".into(), say_what()),
            Self::ProvesNothing => ("it exits 0 whatever it shows".into(), say_what()),
            Self::InLabel => ("it stands before `Check:`".into(), run_it()),
            Self::Contradicted => (
                "it is to fail here and to pass elsewhere".to_owned(),
                "put what differs between the two runs into the command".to_owned(),
            ),
        };
        (reason, help)
    }
}

impl Caveat {
    /// The message, and what to do.
    pub fn explain(&self, command: &str) -> (String, String) {
        let name = one_line(command, 60);
        let form = |command: &str, expect| explicit::write(command, &expect);
        match self {
            Self::StatusOnly => (
                format!(
                    "only the exit status of `{name}` is checked, which may not prove these words"
                ),
                format!(
                    "name its output, as in: {} Or give the rest an item of its own that starts with `Manual:`",
                    form(
                        command,
                        Expect::Output {
                            text: "TEXT".into()
                        }
                    )
                ),
            ),
            Self::AnyFailure => (
                format!("any failure of `{name}` will count, not just this one"),
                format!(
                    "to require one exit code, write: {}",
                    form(&format!("{command}; test $? -eq 2"), Expect::Success)
                ),
            ),
            Self::TakenAsEmpty => (
                format!("`{name}` is taken to mean that it finds nothing"),
                format!(
                    "to leave no doubt, write: {} If it should find something, end with `must pass`",
                    form(command, Expect::Empty)
                ),
            ),
        }
    }
}
