//! The agents that goalify works with. What differs between them stays below this module.

pub mod claude;
pub mod codex;
pub mod gemini;
pub mod setup;

use serde::{Deserialize, Serialize};

use setup::Setup;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Host {
    Claude,
    Codex,
    Gemini,
}

impl Host {
    pub const ALL: [Self; 3] = [Self::Claude, Self::Codex, Self::Gemini];

    pub fn setup(self) -> &'static dyn Setup {
        match self {
            Self::Claude => &claude::Claude,
            Self::Codex => &codex::Codex,
            Self::Gemini => &gemini::Gemini,
        }
    }
}
