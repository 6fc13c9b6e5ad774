//! The folders below the root in which a brief, anywhere in its text, runs its tools.
//!
//! Beside a `cd web && npm ci`, "`npm test` passes" may be meant for `web`, and fail at the root.

use std::collections::{HashMap, HashSet};

use super::mention::{self, REACH};
use super::{fence, folder};
use crate::brief::Check;
use crate::brief::command::{after_cd, toolchain};
use crate::brief::layout::blocks::{Block, Kind};
use crate::brief::layout::prose::Prose;
use crate::brief::vocabulary::says;
use crate::text::clip;

#[derive(Default)]
pub struct Subfolders {
    by_toolchain: HashMap<String, String>,
    /// From "Run all commands in `web/`".
    of_all: Option<String>,
}

impl Subfolders {
    pub fn read<'a>(blocks: &[Block], checks: impl Iterator<Item = &'a Check>) -> Self {
        let mut found = Self::default();
        // One check "in `api`" suggests that the others are at the root, unless the brief also shortens it.
        let (placed, plain): (Vec<_>, Vec<_>) = checks.partition(|check| check.dir.is_some());
        let plain: HashSet<&str> = plain.iter().map(|check| check.command.as_str()).collect();
        for check in placed
            .iter()
            .filter(|check| plain.contains(check.command.as_str()))
        {
            found.add(&check.command, check.dir.as_deref());
        }
        for block in blocks {
            match &block.kind {
                Kind::Text(prose) => found.add_prose(prose),
                Kind::Row(cells) => cells.iter().for_each(|cell| found.add_prose(&cell.prose)),
                Kind::Code(code) => {
                    for line in fence::mentions(code) {
                        found.add(&line.code, line.dir.as_deref());
                    }
                }
                _ => {}
            }
        }
        found
    }

    /// The folder for which a check that names none may be meant.
    pub fn rival(&self, check: &Check) -> Option<&str> {
        if check.dir.is_some() || after_cd(&check.command).is_some() {
            return None;
        }
        let toolchain = toolchain(&check.command)?;
        let folder = self.by_toolchain.get(&toolchain).or(self.of_all.as_ref())?;
        // `pytest api/tests` starts above `api`.
        let top = folder.trim_start_matches("./").split('/').next()?;
        let leads_there = |word: &str| word.trim_start_matches("./").split('/').next() == Some(top);
        let mut arguments = check.command.split([' ', '=']).skip(1);
        (!arguments.any(leads_there)).then_some(folder)
    }

    fn add_prose(&mut self, prose: &Prose) {
        for span in &prose.spans {
            self.add(&span.code, None);
        }
        for sentence in mention::sentences(prose) {
            let text = clip(sentence.text(), REACH);
            if self.of_all.is_none() && says(text, "commands") {
                let folder = folder::announced(text).filter(|folder| is_below_root(folder));
                self.of_all = folder.map(str::to_owned);
            }
        }
    }

    fn add(&mut self, code: &str, dir: Option<&str>) {
        let placed = after_cd(code).or_else(|| Some((dir?.to_owned(), code)));
        if let Some((folder, command)) = placed.filter(|(folder, _)| is_below_root(folder))
            && let Some(toolchain) = toolchain(command)
        {
            self.by_toolchain.entry(toolchain).or_insert(folder);
        }
    }
}

/// A full path is most often that of the root itself.
fn is_below_root(folder: &str) -> bool {
    !folder.starts_with(['/', '~', '$'])
        && !folder.starts_with("..")
        && !folder.contains(':')
        && !matches!(folder, "." | "./")
}
