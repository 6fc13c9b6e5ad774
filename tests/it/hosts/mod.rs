//! Tests against the real hosts, each talking to a scripted model on loopback.
//!
//! A host is found only through `CLAUDE_BIN`, `CODEX_BIN`, `GEMINI_BIN`, `COPILOT_BIN` or
//! `OPENCODE_BIN`, and a shell through `ZSH_BIN` or `PWSH_BIN`; without it its tests are skipped.
//! They need Linux, `unshare`, `ip`, `tmux`, `git` and Node.

/// Makes a test of `$test(Host)` for each host named.
macro_rules! on_hosts {
    ($test:ident: $($host:ident),+) => {
        on_hosts!($test: $($host),+; Cores::One);
    };
    ($test:ident: $($host:ident),+; $cores:expr) => {
        mod $test {
            use crate::hosts::isolation::{Cores, isolated};
            $(#[test]
            fn $host() {
                let name = concat!(module_path!(), "::", stringify!($host));
                isolated(name, stringify!($host), $cores, super::$test);
            })+
        }
    };
}

mod drivers;
mod isolation;
mod model;
mod stage;
mod terminal;

mod claude_goal;
mod claude_work;
mod codex_goal;
mod copilot;
mod opencode;
mod run;
mod run_limits;
mod run_queue;
mod setup;
mod shells;
mod trials;
