//! How to run a host with no interface, and follow what it does.

use serde_json::Value;

pub trait Headless {
    /// Arguments that make the host read one prompt from stdin and print JSON lines.
    /// They grant nothing.
    fn arguments(&self) -> &'static [&'static str];

    /// The host's own flags under which a run cannot be followed or judged.
    fn refused_flags(&self) -> &'static [&'static str];

    /// What a headless agent may not do by default, and how the user can allow it.
    fn permission_hint(&self) -> &'static str;

    /// The flag that takes a session's id, on a host that can end although the hook has sent the
    /// agent back. A run goes on in that session.
    fn session_flag(&self) -> Option<&'static str> {
        None
    }

    /// Whether the output names the session before the model starts work.
    /// If not, the run chooses a UUID and gives it with [`Self::session_flag`].
    fn announces_its_session(&self) -> bool {
        true
    }

    /// What one line of that output says.
    fn activities(&self, line: &Value) -> Vec<Activity>;
}

#[derive(Debug, PartialEq, Eq)]
pub enum Activity {
    /// The id that the hook knows the session by.
    Session(String),
    Says(String),
    /// A piece of a message that is still being written.
    SaysMore(String),
    Runs(String),
    /// Another tool, and what it was used on.
    Uses(String, Option<String>),
    /// An error or warning from the host itself.
    Complaint(String),
}

impl Activity {
    pub fn is_the_models(&self) -> bool {
        !matches!(self, Self::Session(_) | Self::Complaint(_))
    }
}

pub fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}
