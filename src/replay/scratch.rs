//! The folder in which one run is played, and its clock.
//!
//! A verdict holds files' change times against the times in the transcript. The kernel stamps
//! files from a coarser clock, so a replay at full speed would put them in the wrong order now and then.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::run::{Effect, Project, Run};
use crate::evidence::FILE_CLOCK_LAG;
use crate::moment::Moment;
use crate::project::{GOAL_FOLDER, tidy};
use crate::tree::Stamp;

pub struct Scratch<'a> {
    _folder: TempDir,
    top: PathBuf,
    /// Holds the project and its worktrees. A run can touch nothing else.
    work: PathBuf,
    pub root: PathBuf,
    /// The project as it began.
    files: BTreeMap<&'a PathBuf, &'a String>,
    last_record: Moment,
    last_change: Moment,
}

impl<'a> Scratch<'a> {
    pub fn new(project: &'a Project, run: &'a Run) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("goalify-run-").tempdir();
        let folder =
            folder.context("cannot make a scratch folder; set TMPDIR to a writable one")?;
        let top = folder.path().canonicalize()?;
        let mut scratch = Self {
            _folder: folder,
            work: top.join("work"),
            root: top.join("work/acme"),
            top,
            files: project.files.iter().chain(&run.files).collect(),
            last_record: Moment::default(),
            last_change: Moment::default(),
        };
        fs_err::create_dir_all(&scratch.root)?;
        if !run.without_git {
            write(&scratch.root.join(".git/HEAD"), "ref: refs/heads/main\n")?;
        }
        for (path, text) in &scratch.files {
            write(&scratch.place(path)?, text)?;
        }
        scratch.last_change = Moment::now();
        Ok(scratch)
    }

    /// A place for what is no part of the work, such as goalify's home.
    pub fn aside(&self, name: &str) -> PathBuf {
        self.top.join(name)
    }

    /// `path` is from the project root.
    pub fn place(&self, path: &Path) -> Result<PathBuf> {
        let place = tidy(&self.root.join(path));
        ensure!(
            place.starts_with(&self.work) && place != self.work,
            "{} is outside the run's own folder; give a path from the project root",
            path.display()
        );
        Ok(place)
    }

    /// The time for a record: later than every record before it.
    pub fn now(&mut self) -> Moment {
        self.last_record = wait_past(self.last_record);
        self.last_record
    }

    /// The time for the start of a call, which no earlier change can be taken for the work of.
    pub fn now_after_changes(&mut self) -> Moment {
        wait_past(self.last_change.plus_millis(FILE_CLOCK_LAG));
        self.now()
    }

    pub fn apply(&mut self, effect: &Effect) -> Result<()> {
        self.wait_for_the_file_clock()?;
        let path = self.place(effect.path())?;
        let changed = self.change(&path, effect);
        self.last_change = Moment::now();
        changed.with_context(|| format!("cannot change {}", effect.path().display()))
    }

    /// Afterwards a changed file is stamped later than every record so far.
    fn wait_for_the_file_clock(&self) -> Result<()> {
        const LONGEST_LAG: Duration = Duration::from_secs(10);
        let (probe, began) = (self.aside("clock"), Moment::now());
        loop {
            append(&probe, ".")?;
            if Stamp::of(&fs_err::metadata(&probe)?).changed() > self.last_record {
                return Ok(());
            }
            ensure!(
                wait_past(Moment::now()).since(began) < LONGEST_LAG,
                "the scratch folder's clock is behind this machine's; set TMPDIR to a local folder"
            );
        }
    }

    fn change(&self, path: &Path, effect: &Effect) -> Result<()> {
        match effect {
            Effect::Write(_, text) => write(path, text)?,
            Effect::Append(_, text) => append(path, text)?,
            Effect::Replace(_, old, new) => replace(path, old, new)?,
            Effect::ReplaceKeepingMtime(_, old, new) => {
                let modified = std::fs::metadata(path)?.modified()?;
                replace(path, old, new)?;
                let file = std::fs::File::options().append(true).open(path)?;
                file.set_modified(modified)?;
            }
            Effect::Delete(_) if path.is_dir() => std::fs::remove_dir_all(path)?,
            Effect::Delete(_) => std::fs::remove_file(path)?,
            Effect::Move(_, to) => {
                let to = self.place(to)?;
                create_parent(&to)?;
                std::fs::rename(path, to)?;
            }
            Effect::Worktree(_) => self.add_worktree(path)?,
        }
        Ok(())
    }

    /// What `git worktree add` leaves behind. Briefs are seldom committed, so it has none.
    fn add_worktree(&self, top: &Path) -> Result<()> {
        let name = top.file_name().unwrap_or_default();
        let git_dir = self.root.join(".git/worktrees").join(name);
        write(&git_dir.join("HEAD"), "ref: refs/heads/work\n")?;
        write(&git_dir.join("commondir"), "../..\n")?;
        write(
            &top.join(".git"),
            &format!("gitdir: {}\n", git_dir.display()),
        )?;
        let mut committed = self
            .files
            .iter()
            .filter(|(path, _)| !path.starts_with(GOAL_FOLDER));
        committed.try_for_each(|(path, text)| write(&self.place(&top.join(path))?, text))
    }
}

fn wait_past(moment: Moment) -> Moment {
    loop {
        let now = Moment::now();
        if now > moment {
            return now;
        }
        std::thread::sleep(moment.plus_millis(1).since(now));
    }
}

fn create_parent(path: &Path) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs_err::create_dir_all)
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    create_parent(path)?;
    Ok(fs_err::write(path, text)?)
}

pub fn append(path: &Path, text: &str) -> Result<()> {
    create_parent(path)?;
    let mut file = fs_err::File::options()
        .create(true)
        .append(true)
        .open(path)?;
    Ok(file.write_all(text.as_bytes())?)
}

fn replace(path: &Path, old: &str, new: &str) -> Result<()> {
    let text = std::fs::read_to_string(path)?;
    ensure!(
        !old.is_empty() && text.contains(old),
        "it does not hold `{old}`"
    );
    write(path, &text.replace(old, new))
}
