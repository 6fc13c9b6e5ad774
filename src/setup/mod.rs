//! Sets goalify up in a host, and finds out why a host would not enforce a goal.

mod call;
pub mod doctor;
mod hosts;
pub mod init;
pub mod install;
pub mod programs;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

pub use hosts::of;

use crate::project;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    User,
    /// Files that are committed and shared, and so hold no path of this machine.
    Project,
}

impl Scope {
    pub const ALL: [Self; 2] = [Self::User, Self::Project];
}

/// The folders that every host's files are found from.
pub struct Places {
    pub home: PathBuf,
    pub project: PathBuf,
}

impl Places {
    pub fn of_project(root: &Path) -> Result<Self> {
        Ok(Self {
            home: std::env::home_dir().context("cannot find the home folder; set HOME")?,
            project: root.to_owned(),
        })
    }

    /// For the repository around the current directory, or else for that directory.
    pub fn here() -> Result<Self> {
        let here = std::env::current_dir().context("cannot read the current directory")?;
        Self::of_project(&project::root_of(&here))
    }
}

/// The path in an environment variable, unless it is unset or empty.
pub fn path_from_env(variable: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(variable)?).ok()
}
