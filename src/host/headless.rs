//! How to run a host with no interface, and follow what it does.

use serde_json::Value;

use crate::os::moment::Moment;

pub trait Headless {
    /// Arguments that make the host read one prompt from stdin and print JSON lines.
    /// They grant nothing.
    fn arguments(&self) -> &'static [&'static str];

    /// The host's own flags under which a run cannot be followed or judged.
    fn refused_flags(&self) -> &'static [&'static str];

    /// What a headless agent may not do by default, and how the user can allow it.
    fn permission_hint(&self) -> &'static str;

    /// The arguments that go on in the session with this id. They follow the user's own.
    fn resuming(&self, session: &str) -> Vec<String>;

    /// Whether the host can end although the hook has sent the agent back.
    fn drops_blocks(&self) -> bool {
        false
    }

    /// What the host's exit code tells of an error from its model's API.
    fn setback_of_exit(&self, _code: i32) -> Option<Setback> {
        None
    }

    /// Whether the output names the session before the model starts work.
    /// If not, the run chooses a UUID and gives it with [`Self::resuming`].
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
    /// The host has given up on a request, for a cause that time will cure.
    Setback(Setback),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setback {
    /// With the time of its reset, if the host gives that.
    UsageLimit(Option<Moment>),
    Outage,
}

impl Setback {
    pub fn of_status(http_status: i64) -> Option<Self> {
        match http_status {
            429 => Some(Self::UsageLimit(None)),
            408 | 500..=599 => Some(Self::Outage),
            _ => None,
        }
    }

    /// For a request that got no status, or a host that does not pass it on.
    pub fn of_message(message: &str) -> Option<Self> {
        const LIMIT: [&str; 4] = ["usage limit", "rate limit", "quota", "too many requests"];
        const OUTAGE: [&str; 9] = [
            "status 5",
            "status: 5",
            "overloaded",
            "high demand",
            "at capacity",
            "connect",
            "fetch failed",
            "network",
            "timed out",
        ];
        let message = message.to_lowercase();
        let has_any = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
        (has_any(&LIMIT).then_some(Self::UsageLimit(None)))
            .or(has_any(&OUTAGE).then_some(Self::Outage))
    }
}

/// What a failed request amounts to. `status` is null if there was no answer.
pub fn failure(message: &Value, status: &Value) -> Vec<Activity> {
    let setback = match status.as_i64() {
        Some(status) => Setback::of_status(status),
        None => message.as_str().and_then(Setback::of_message),
    };
    let complaint = text(message).map(Activity::Complaint);
    let all = complaint.into_iter().chain(setback.map(Activity::Setback));
    all.collect()
}

impl Activity {
    pub fn is_the_models(&self) -> bool {
        !matches!(
            self,
            Self::Session(_) | Self::Complaint(_) | Self::Setback(_)
        )
    }
}

pub fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}
