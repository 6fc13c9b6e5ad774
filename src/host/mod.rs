//! The agents that goalify works with. What differs between them stays below this module.

pub mod caller;
mod claude;
mod codex;
pub mod copilot;
mod gemini;
pub mod headless;
pub mod opencode;
pub mod powershell;
pub mod protocol;
pub mod transcript;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::host::transcript::Format;
use headless::Headless;
use protocol::Protocol;

/// All that a host's module provides.
trait Adapter: Protocol + Format + Headless {}

impl<T: Protocol + Format + Headless> Adapter for T {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Host {
    Claude,
    Codex,
    Gemini,
    Copilot,
    #[serde(rename = "opencode")]
    #[value(name = "opencode")]
    OpenCode,
}

impl Host {
    pub const ALL: [Self; 5] = [
        Self::Claude,
        Self::Codex,
        Self::Gemini,
        Self::Copilot,
        Self::OpenCode,
    ];

    /// Whether this command was run by an agent, as far as its environment tells.
    pub fn runs_this_process() -> bool {
        caller::Caller::of_this_command().is_some() || caller::is_set(caller::CLAIMS_VARIABLE)
    }

    /// The value of `--host`, and the name of the host's program.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
            Self::OpenCode => "opencode",
        }
    }

    /// What people call it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Copilot => "Copilot CLI",
            Self::OpenCode => "OpenCode",
        }
    }

    pub fn protocol(self) -> &'static dyn Protocol {
        self.adapter()
    }

    pub fn format(self) -> &'static dyn Format {
        self.adapter()
    }

    pub fn headless(self) -> &'static dyn Headless {
        self.adapter()
    }

    fn adapter(self) -> &'static dyn Adapter {
        match self {
            Self::Claude => &claude::Claude,
            Self::Codex => &codex::Codex,
            Self::Gemini => &gemini::Gemini,
            Self::Copilot => &copilot::Copilot,
            Self::OpenCode => &opencode::OpenCode,
        }
    }
}

/// The `.jsonl` files at any depth under `folder` whose names, less that ending, are wanted.
fn transcripts_under(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let is_transcript = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_str();
        entry.file_type().is_file()
            && name
                .and_then(|n| n.strip_suffix(".jsonl"))
                .is_some_and(&is_wanted)
    };
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    entries
        .filter(is_transcript)
        .map(walkdir::DirEntry::into_path)
        .collect()
}
