//! Git's ignore rules. They are matched as git matches them, with no regex to compile,
//! which would cost a small project more than listing its files does.

use std::path::Path;
use std::sync::Arc;

use gix_ignore::glob::Pattern;
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::wildmatch::Mode;

use crate::project::Repository;

/// The ignore files that apply to a folder, innermost first.
#[derive(Clone, Default)]
pub struct Rules {
    innermost: Option<Arc<Level>>,
    pub case: Case,
}

struct Level {
    patterns: Vec<Pattern>,
    /// How a path from the project's root becomes one from this file's folder.
    base: Base,
    outer: Option<Arc<Level>>,
}

#[derive(Clone)]
pub enum Base {
    /// The folder is inside the project: drop this many bytes.
    Within(usize),
    /// It is above the root: put this in front.
    Above(String),
}

impl Rules {
    /// The user's own rules, then the repository's. `base` is the top of its working tree.
    pub fn of_repository(repository: &Repository, base: &Base) -> Self {
        let files = repository.exclude_files();
        let case = match repository.ignores_case() {
            true => Case::Fold,
            false => Case::Sensitive,
        };
        let none = Self {
            innermost: None,
            case,
        };
        files.fold(none, |rules, file| rules.with_file(&file, base.clone()))
    }

    /// As in git, a file that cannot be read ignores nothing.
    pub fn with_file(self, file: &Path, base: Base) -> Self {
        let bytes = file
            .is_file()
            .then(|| std::fs::read(file).ok())
            .flatten()
            .unwrap_or_default();
        let patterns: Vec<_> = gix_ignore::parse(&bytes, false)
            .map(|(pattern, ..)| pattern)
            .collect();
        if patterns.is_empty() {
            return self;
        }
        let level = Level {
            patterns,
            base,
            outer: self.innermost,
        };
        Self {
            innermost: Some(Arc::new(level)),
            case: self.case,
        }
    }

    /// `path` is from the project's root.
    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let decided = self.levels().find_map(|level| {
            let decide = |path: &str| last_match(&level.patterns, path, is_folder, self.case);
            match &level.base {
                Base::Within(length) => decide(&path[*length..]),
                Base::Above(down) => decide(&format!("{down}{path}")),
            }
        });
        decided.unwrap_or(false)
    }

    /// Whether the rules from above the root ignore the folder that is `levels_up` above it.
    pub fn ignores_ancestor(&self, levels_up: usize) -> bool {
        let decided = self.levels().find_map(|level| match &level.base {
            Base::Above(down) => {
                let ancestor = down.rsplitn(levels_up + 2, '/').nth(levels_up + 1)?;
                last_match(&level.patterns, ancestor, true, self.case)
            }
            Base::Within(_) => None,
        });
        decided.unwrap_or(false)
    }

    fn levels(&self) -> impl Iterator<Item = &Level> {
        std::iter::successors(self.innermost.as_deref(), |level| level.outer.as_deref())
    }
}

/// What the last pattern that matches `path` says: `false` if it starts with `!`.
pub(super) fn last_match(
    patterns: &[Pattern],
    path: &str,
    is_folder: bool,
    case: Case,
) -> Option<bool> {
    let name_at = path.rfind('/').map(|slash| slash + 1);
    let matches = |pattern: &&Pattern| {
        let mode = Mode::NO_MATCH_SLASH_LITERAL;
        pattern.matches_repo_relative_path(path.into(), name_at, Some(is_folder), case, mode)
    };
    let last = patterns.iter().rfind(matches);
    last.map(|pattern| !pattern.is_negative())
}
