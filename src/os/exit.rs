//! The exit codes that every command shares.

use std::process::ExitCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Success, or `met`.
    Success = 0,
    /// `not_met`, or findings.
    Unmet = 1,
    /// Bad input or usage.
    BadInput = 2,
    /// The goal ended without proof.
    Failed = 3,
    /// The checks pass, but there are doubts for the user.
    Review = 4,
    /// Ctrl-C, by the shell's convention.
    Interrupted = 130,
}

impl Exit {
    pub fn unless_unmet(met: bool) -> Self {
        if met { Self::Success } else { Self::Unmet }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
