//! A brief's own branch and git worktree, which is a folder beside the project.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Run, lock, record};
use crate::brief::BriefFile;
use crate::compare::{Relocation, furnish, git};
use crate::goal::{Goal, WORKTREE_INFIX};
use crate::os::write;
use crate::project::tree::Scope;
use crate::project::{GOAL_FOLDER, Repository};
use crate::text::{digest, one_line, slug};

/// What is known of a branch that goalify has made.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Notes {
    is_ours: bool,
    is_furnished: bool,
    /// A digest of the user's brief, when it was last copied.
    brief: Option<u64>,
}

pub struct Worktree {
    pub branch: String,
    pub name: String,
    pub top: PathBuf,
    /// The top of the user's own checkout.
    project: PathBuf,
    notes: Notes,
    /// Holds the notes, and any dependencies that live outside the project.
    folder: PathBuf,
}

impl Worktree {
    /// Changes nothing.
    pub fn plan(run: &Run, brief: &Path, root: &Path) -> Result<Self> {
        let project = Repository::around(root).map(|repository| repository.top);
        let project = project.filter(|top| git(top, &["rev-parse", "--verify", "HEAD"]).is_ok());
        let project = project.context(
            "--worktree needs a git repository with a commit; make one, or leave it out",
        )?;
        let stem = brief.file_stem().unwrap_or_default().to_string_lossy();
        let name = slug(&stem, 60).unwrap_or_else(|| "brief".to_owned());
        let mut beside = project.file_name().unwrap_or_default().to_owned();
        beside.push(format!("{WORKTREE_INFIX}{name}"));
        let folder = record::place(run, brief, "worktree");
        let mut worktree = Self {
            branch: format!("goal/{name}"),
            top: project.with_file_name(beside),
            notes: record::read(&folder.join("notes.json")),
            name,
            project,
            folder,
        };
        if !worktree.has_branch() {
            worktree.notes = Notes::default();
        }
        ensure!(
            worktree.notes.is_ours || !worktree.has_branch(),
            "the branch {} exists, and is not this brief's; rename the branch or the brief",
            worktree.branch
        );
        ensure!(
            worktree.notes.is_ours || !worktree.top.exists(),
            "{} is in the way of a new worktree; move it, or rename the brief",
            worktree.top.display()
        );
        Ok(worktree)
    }

    pub fn has_branch(&self) -> bool {
        let name = format!("refs/heads/{}", self.branch);
        git(&self.project, &["rev-parse", "--verify", "--quiet", &name]).is_ok()
    }

    /// Whether the branch is there, and was made from this text of the brief.
    pub fn is_for(&self, file: &BriefFile) -> bool {
        self.notes.brief == Some(digest(&file.source.text))
    }

    /// The user's uncommitted files, other than briefs. A worktree does not get them.
    pub fn left_behind(&self) -> Result<Vec<String>> {
        let arguments = [
            "--no-optional-locks",
            "status",
            "--porcelain",
            "--no-renames",
            "-z",
        ];
        let status = git(&self.project, &arguments)?;
        let status = String::from_utf8_lossy(&status);
        let paths = status.split('\0').filter_map(|entry| entry.get(3..));
        let paths = paths.filter(|path| !path.split('/').any(|part| part == GOAL_FOLDER));
        let paths: Vec<_> = paths.map(str::to_owned).collect();
        ensure!(
            self.notes.is_furnished || !paths.iter().any(|path| path.ends_with(".gitignore")),
            "a .gitignore is not committed, so a branch could take in files that you ignore; commit it"
        );
        Ok(paths)
    }

    /// The counterpart of a path in the project. Any other stays as it is.
    pub fn counterpart(&self, path: &Path) -> PathBuf {
        let inside = path.strip_prefix(&self.project);
        inside.map_or_else(|_| path.to_owned(), |inside| self.top.join(inside))
    }

    /// Makes whatever is not there yet, and returns the environment for work in it.
    pub fn prepare(&mut self, brief: &Path, file: &BriefFile) -> Result<Vec<(OsString, OsString)>> {
        if !self.top.join(".git").exists() {
            let has_branch = self.has_branch();
            (self.notes.is_ours, self.notes.is_furnished) = (true, false);
            self.notes.brief = None;
            self.save()?;
            // Git still lists a worktree whose folder the user has deleted.
            let _ = self.git_worktree(&["remove"], &[]);
            match has_branch {
                true => self.git_worktree(&["add", "--quiet"], &[&self.branch])?,
                false => self.git_worktree(&["add", "--quiet", "-b", &self.branch], &["HEAD"])?,
            }
        }
        if !self.notes.is_furnished && self.top.join(".gitmodules").exists() {
            git(&self.top, &["submodule", "update", "--init", "--recursive"])?;
        }
        let scope = Scope::new(&self.project, None, &[])?;
        let variables = furnish(&scope, &self.top, &self.folder, self.notes.is_furnished)?;
        let copy = self.counterpart(brief);
        if !self.is_for(file) && copy != brief {
            // A brief that names the project by its full path would lead the agent back into it.
            let text = Relocation::new(&self.project, &self.top).apply_to_text(&file.source.text);
            // A link could lead the write out of the worktree.
            let _ = std::fs::remove_file(&copy);
            write::replace(&copy, text)?;
        }
        (self.notes.is_furnished, self.notes.brief) = (true, Some(digest(&file.source.text)));
        self.save()?;
        if let Ok(copy) = BriefFile::open(&copy, &self.top) {
            ensure!(
                copy.root.starts_with(&self.top),
                "the brief's root is not in its worktree; make `root` a relative path"
            );
        }
        Ok(variables)
    }

    fn git_worktree(&self, before: &[&str], after: &[&str]) -> Result<()> {
        let mut arguments = vec![OsStr::new("worktree")];
        arguments.extend(before.iter().map(OsStr::new));
        arguments.push(self.top.as_os_str());
        arguments.extend(after.iter().map(OsStr::new));
        git(&self.project, &arguments).map(drop)
    }

    fn save(&self) -> Result<()> {
        record::write(&self.folder.join("notes.json"), &self.notes)
    }

    /// Commits just what was judged. Git's hooks do not run, since the agent may have written them.
    pub fn commit(&self, run: &Run, goal: &mut Goal) -> Result<()> {
        let head = git(&self.top, &["branch", "--show-current"])?;
        ensure!(
            String::from_utf8_lossy(&head).trim() == self.branch,
            "it is no longer on {}",
            self.branch
        );
        let status = ["status", "--porcelain", "--untracked-files=normal"];
        if git(&self.top, &status)?.is_empty() {
            return Ok(());
        }
        ensure!(
            goal.files_are_unchanged()?,
            "its files have changed since they were judged"
        );
        let subject = one_line(&goal.objective, 72);
        let body = crate::goal::words::summary(goal);
        let unhooked = ["-c", "core.hooksPath=/dev/null"];
        git(&self.top, &[&unhooked[..], &["add", "--all"]].concat())?;
        let commit = ["commit", "--quiet", "-m", &subject, "-m", &body];
        git(&self.top, &[&unhooked[..], &commit].concat())?;
        goal.work.commit = Repository::at(&self.top).and_then(|git| git.head());
        lock(&run.home.store(&goal.session))?.save(goal)
    }

    /// For a goal that is met and committed, which is then filed under the project.
    /// Git refuses if any work is uncommitted.
    pub fn remove(&self, run: &Run, goal: &mut Goal) -> Result<()> {
        self.git_worktree(&["remove"], &[])?;
        for dependencies in ["venv", "cargo-target"] {
            let _ = std::fs::remove_dir_all(self.folder.join(dependencies));
        }
        let back = |path: &mut PathBuf| {
            if let Ok(inside) = path.strip_prefix(&self.top) {
                *path = self.project.join(inside).components().collect();
            }
        };
        let paths = goal.brief.iter_mut().chain(&mut goal.archived);
        paths.chain([&mut goal.root]).for_each(back);
        // There are no files left to hold against the verdict.
        goal.files = None;
        let note = format!("the work is on the branch {}", self.branch);
        goal.assessment.notes.insert(0, note);
        let store = run.home.store(&goal.session);
        run.home.note_root(&store.folder, &goal.root)?;
        lock(&store)?.save(goal)
    }
}
