//! OpenCode. It has no command hooks and no transcript file, so goalify's plugin supplies both.

mod headless;
mod hook;
mod transcript;

pub struct OpenCode;

/// The plugin, less the line that defines `HOOK`.
pub const PLUGIN: &str = include_str!("plugin.js");
