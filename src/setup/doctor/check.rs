//! One thing that doctor looked at.

use std::path::Path;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Agent,
    Version,
    Programs,
    Settings,
    Hook,
    Skill,
    HooksAllowed,
    HookTrust,
    WorkspaceTrust,
    Permissions,
}

impl Topic {
    pub fn label(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Version => "version",
            Self::Programs => "programs",
            Self::Settings => "settings",
            Self::Hook => "hook",
            Self::Skill => "skill",
            Self::HooksAllowed => "hooks allowed",
            Self::HookTrust => "hook trust",
            Self::WorkspaceTrust => "folder trust",
            Self::Permissions => "permissions",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    Warning,
    /// Goals are not enforced until it is fixed.
    Problem,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Check {
    pub topic: Topic,
    pub status: Status,
    pub detail: String,
    pub fix: Option<String>,
}

impl Check {
    pub fn ok(topic: Topic, detail: impl Into<String>) -> Self {
        Self {
            topic,
            status: Status::Ok,
            detail: detail.into(),
            fix: None,
        }
    }

    pub fn warning(topic: Topic, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            status: Status::Warning,
            fix: Some(fix.into()),
            ..Self::ok(topic, detail)
        }
    }

    pub fn problem(topic: Topic, detail: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            status: Status::Problem,
            ..Self::warning(topic, detail, fix)
        }
    }

    pub fn hooks_allowed() -> Self {
        Self::ok(Topic::HooksAllowed, "no setting turns hooks off")
    }

    pub fn hooks_off(setting: &str, file: &Path, fix: &str) -> Self {
        let detail = format!("{setting} in {} turns hooks off", file.display());
        Self::problem(Topic::HooksAllowed, detail, fix)
    }

    pub fn trusted(project: &Path) -> Self {
        let detail = format!("{} is trusted", project.display());
        Self::ok(Topic::WorkspaceTrust, detail)
    }

    /// Warns if any of these commands, which the agent may run unasked, covers `goalify verify`.
    pub fn permissions<'a>(allowed: impl IntoIterator<Item = (&'a Path, &'a str)>) -> Self {
        let mut allowed = allowed.into_iter();
        let Some((file, _)) = allowed.find(|(_, command)| covers_verify(command)) else {
            return Self::ok(Topic::Permissions, "no rule singles out `goalify verify`");
        };
        let detail = format!(
            "{} always allows `goalify verify`, which runs whatever a brief says, and the agent can write a brief",
            file.display()
        );
        let fix = "remove that rule, unless you mean to allow every command";
        Self::warning(Topic::Permissions, detail, fix)
    }
}

/// `prefix` is the start of a command line in any host's notation, wildcards included.
fn covers_verify(prefix: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() || "/\\-_.~".contains(c);
    let mut words = prefix.split(|c| !in_word(c)).filter(|one| !one.is_empty());
    let is_goalify = |program: &str| {
        matches!(
            program.rsplit(['/', '\\']).next(),
            Some("goalify" | "goalify.exe")
        )
    };
    words.next().is_some_and(is_goalify) && words.next().is_none_or(|next| next == "verify")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rules_that_reach_verify_count() {
        let reach = [
            "goalify:*",
            "goalify*",
            r".\bin\goalify.exe verify *",
            "goalify verify *",
            "~/bin/goalify verify .goal/a.md",
            r#"["goalify", "verify"]"#,
        ];
        assert!(reach.into_iter().all(covers_verify));
        let others = ["goalify claim:*", "cd ~/goalify", "goalify-x verify", ""];
        assert!(!others.into_iter().any(covers_verify));
    }
}
