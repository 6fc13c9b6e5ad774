//! Which sessions have had a goal in a project, without opening those of every other project.
//!
//! `roots.log` only grows. A line `SESSION<tab>ROOT` is added before a goal is saved under that
//! root, and a line `SESSION` once all that session's goals have been looked at. A session without
//! that line is always opened, so deleting the file loses nothing.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::Home;
use super::listing::{entries, goals_in};
use crate::os::parallel::in_parallel;
use crate::os::path::real;
use crate::project::{Repository, working_root};

const LOG: &str = "roots.log";
/// `goalify run --worktree` works beside the project, in `PROJECT.goal-NAME`.
pub const WORKTREE_INFIX: &str = ".goal-";

/// Tells whether a goal's root is in the project around a folder.
pub struct Vicinity {
    cwd: PathBuf,
    repository: Option<Repository>,
    /// `None` if only this checkout counts.
    worktrees: Option<Vec<PathBuf>>,
}

impl Vicinity {
    pub fn of(cwd: &Path) -> Self {
        let cwd = real(cwd);
        let repository = Repository::around(&cwd);
        Self {
            cwd,
            repository,
            worktrees: None,
        }
    }

    /// With the project's other worktrees, as git has them on record, and those that a run has removed.
    pub fn with_worktrees(self) -> Self {
        let records = self.repository.iter();
        let records = records.flat_map(|git| entries(&git.common_dir.join("worktrees")));
        let top = |record: PathBuf| {
            let link = std::fs::read_to_string(record.join("gitdir")).ok()?;
            Some(real(record.join(link.trim_end()).parent()?))
        };
        let worktrees = Some(records.filter_map(top).collect());
        Self { worktrees, ..self }
    }

    pub fn holds(&self, root: &Path) -> bool {
        let is_in = |git: &Repository| match git.is_linked_worktree() {
            true => working_root(root, &self.cwd).starts_with(&git.top),
            false => root.starts_with(&git.top),
        };
        self.cwd.starts_with(root)
            || self.repository.as_ref().is_some_and(is_in)
            || self.worktrees.as_ref().is_some_and(|tops| {
                tops.iter().any(|top| root.starts_with(top)) || self.run_from(root).is_some()
            })
    }

    /// For a path in a worktree that a run made for this checkout, the same path in the checkout.
    pub fn run_from(&self, path: &Path) -> Option<PathBuf> {
        let top = &self.repository.as_ref()?.top;
        let mut parts = path.strip_prefix(top.parent()?).ok()?.iter();
        let (folder, project) = (parts.next()?.to_str()?, top.file_name()?.to_str()?);
        let is_of_a_run = folder.strip_prefix(project)?.starts_with(WORKTREE_INFIX);
        is_of_a_run.then(|| top.join(parts.as_path()))
    }
}

impl Home {
    pub fn note_root(&self, session: &Path, root: &Path) -> std::io::Result<()> {
        self.append(&line(session, root))
    }

    /// The folders of the sessions that may have a goal `here`.
    pub(super) fn sessions_in(&self, here: &Vicinity) -> Vec<PathBuf> {
        let log = std::fs::read_to_string(self.0.join(LOG)).unwrap_or_default();
        let (mut known, mut near, mut roots) = (HashSet::new(), HashSet::new(), HashMap::new());
        let is_here =
            |root| serde_json::from_str(root).map_or(true, |root: PathBuf| here.holds(&root));
        for line in log.lines() {
            match line.split_once('\t') {
                None => _ = known.insert(line),
                Some((session, root)) if *roots.entry(root).or_insert_with(|| is_here(root)) => {
                    _ = near.insert(session)
                }
                Some(_) => {}
            }
        }
        let mut sessions: Vec<_> = entries(&self.0.join("sessions")).collect();
        sessions.retain(|session| !known.contains(name(session)) || near.contains(name(session)));
        let unknown: Vec<_> = sessions
            .iter()
            .filter(|session| !known.contains(name(session)))
            .collect();
        let lines = in_parallel(&unknown, |session| {
            let roots: String = goals_in(session)
                .iter()
                .map(|goal| line(session, &goal.root))
                .collect();
            if roots.is_empty() {
                roots
            } else {
                format!("{roots}{}\n", name(session))
            }
        });
        // A sandbox may forbid it, which costs only time.
        let _ = self.append(&lines.concat());
        sessions
    }

    /// A line that a full disk has cut short is ended first, as one whose root is not known.
    fn append(&self, lines: &str) -> std::io::Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        let options = &mut fs_err::File::options();
        #[cfg(unix)]
        fs_err::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
        let mut log = options.create(true).append(true).open(self.0.join(LOG))?;
        log.write_all(format!("\t\n{lines}").as_bytes())
    }
}

fn name(session: &Path) -> &str {
    session
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
}

fn line(session: &Path, root: &Path) -> String {
    format!(
        "{}\t{}\n",
        name(session),
        serde_json::Value::from(root.to_string_lossy())
    )
}
