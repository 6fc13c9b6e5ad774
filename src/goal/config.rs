//! The user's own settings: `~/.goalify/config.toml`. No project's files can supply them.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::judge;
use crate::os::path::real;
use crate::text::{Source, plain_spaces};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    hook: Hook,
    pub judge: judge::Settings,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Hook {
    /// Seconds.
    budget: Option<f64>,
}

/// The installed hook is given 30 s, and must answer before the host gives up on it.
pub const LONGEST_BUDGET: Duration = Duration::from_secs(25);

impl Config {
    /// `home` is goalify's own folder, such as `~/.goalify`.
    pub fn load(home: &Path, project: &Path) -> Result<Self> {
        let path = home.join("config.toml");
        if !path.is_file() {
            return Ok(Self::default());
        }
        // A project's host settings can set GOALIFY_HOME, and so point it at the project. A file
        // inside the project counts only if the user's whole home is, as in a repository of dotfiles.
        let is_inside = |home: std::path::PathBuf| real(&home).starts_with(project);
        if real(&path).starts_with(project) && !std::env::home_dir().is_some_and(is_inside) {
            return Ok(Self::default());
        }
        Self::parse(&Source::read(&path)?.text)
            .with_context(|| format!("{} needs correcting", path.display()))
    }

    /// Keys may be in any letter case. An error never quotes the file, which may hold a key by mistake.
    fn parse(text: &str) -> Result<Self> {
        let lower_key = |line: &str| match line.split_once('=') {
            Some((key, value)) if !value.contains('"') && !value.contains('\'') => {
                format!("{key}={value}\n").to_lowercase()
            }
            Some((key, value)) => format!("{}={value}\n", key.to_lowercase()),
            None => line.to_lowercase() + "\n",
        };
        let text: String = plain_spaces(text).lines().map(lower_key).collect();
        toml_edit::de::from_str(&text).or_else(|error| {
            let line = text[..error.span().map_or(0, |span| span.start)]
                .matches('\n')
                .count()
                + 1;
            bail!(
                "line {line}: {}",
                crate::text::secrets::mask(error.message())
            )
        })
    }

    pub fn budget(&self) -> Duration {
        let budget = self.hook.budget.map(Duration::try_from_secs_f64);
        let budget = budget.and_then(Result::ok);
        budget.map_or(LONGEST_BUDGET, |budget| budget.min(LONGEST_BUDGET))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_read_in_any_case_and_values_are_kept() {
        let config =
            Config::parse("[Judge]\n Enabled\u{a0}= True \nMODEL = \"Big-1\"\ntimeout = 2")
                .unwrap();
        assert!(config.judge.enabled);
        assert_eq!(
            (config.judge.model.as_deref(), config.judge.timeout),
            (Some("Big-1"), Some(2.0))
        );
    }

    #[test]
    fn a_mistake_names_its_line_but_not_its_value() {
        let error = Config::parse("[judge]\napi_key = \"hunter2\"")
            .unwrap_err()
            .to_string();
        assert!(error.starts_with("line 2: unknown field `api_key`") && !error.contains("hunter2"));
    }
}
