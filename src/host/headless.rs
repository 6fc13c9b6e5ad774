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
