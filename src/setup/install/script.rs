//! The plugin file of a host that has no command hooks.
//!
//! Its first line holds a hash of the rest. So any version of goalify can tell an unedited copy,
//! even a teammate's, from a file that the user wrote or changed.

use anyhow::Result;
use serde_json::Value;

use super::files::real;
use super::undo::hash;
use super::{Fate, Part, Plan};
use crate::host::Host;

const HOOK: &str = "const HOOK = ";

fn heading(body: &str) -> String {
    let hash = hash(body);
    format!("// Written by `goalify install`, which leaves an edited copy alone. ({hash:016x})")
}

/// git may have checked a project's copy out with CRLF, and an editor may have added a BOM.
fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace('\r', "")
}

pub fn render(source: &str, program: &str) -> String {
    let body = format!("{HOOK}{};\n\n{}", Value::from(program), plain(source));
    format!("{}\n{body}", heading(&body))
}

pub fn is_same(found: &str, rendered: &str) -> bool {
    plain(found) == rendered
}

pub fn is_ours(text: &str) -> bool {
    let text = plain(text);
    (text.split_once('\n')).is_some_and(|(first, body)| first == heading(body))
}

/// The `goal-hook` that the script runs, whether or not it has been edited.
pub fn program(text: &str) -> Option<String> {
    let literal = text.lines().find_map(|line| line.strip_prefix(HOOK))?;
    serde_json::from_str(literal.trim_end_matches(';')).ok()
}

impl Plan<'_> {
    pub(super) fn add_script(&mut self, host: Host, text: String) -> Result<Part> {
        let path = self.hooks_file(host);
        let outcome = match self.changes.read(&real(&path))? {
            Some(found) if is_same(&found, &text) => Fate::UpToDate,
            Some(found) if !is_ours(&found) => Fate::Foreign,
            _ => {
                self.write(&real(&path), text)?;
                Fate::Installed
            }
        };
        Ok(Part { path, outcome })
    }

    pub(super) fn remove_script(&mut self, host: Host) -> Result<Part> {
        let path = self.hooks_file(host);
        let outcome = match self.changes.read(&real(&path))? {
            None => Fate::Absent,
            Some(found) if !is_ours(&found) => Fate::Foreign,
            Some(_) => {
                self.remove(&real(&path))?;
                Fate::Removed
            }
        };
        Ok(Part { path, outcome })
    }
}
