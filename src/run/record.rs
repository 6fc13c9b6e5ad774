//! What lets the same command carry on: for each brief, the goal that the last run set.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Run;
use crate::goal::{Goal, Home};
use crate::os::path::real;
use crate::os::process::{Interrupted, was_interrupted};
use crate::os::write::{create_private_folder, replace_private};
use crate::project::root_of;
use crate::text::digest;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    #[serde(skip)]
    path: PathBuf,
    /// The goal's session and id.
    goal: Option<(String, u64)>,
    /// A digest of the budget that the user asked for.
    pub limits: u64,
    /// A digest of the held-out brief that the work has passed.
    pub passed: Option<u64>,
    /// Set once the ending has been reported: a digest of the brief as it then was.
    pub reported: Option<u64>,
}

impl Record {
    pub fn of(run: &Run, brief: &Path) -> Self {
        let path = place(run, brief, "json");
        Self {
            path: path.clone(),
            ..read(&path)
        }
    }

    /// `None` if it has been cleared or replaced.
    pub fn goal(&self, home: &Home) -> Option<Goal> {
        let (session, id) = self.goal.as_ref()?;
        let goal = home.store(session).load().ok()??;
        (goal.id() == *id).then_some(goal)
    }

    /// Notes that this goal is being worked on.
    pub fn begin(&mut self, goal: &Goal) -> Result<()> {
        self.goal = Some((goal.session.clone(), goal.id()));
        (self.passed, self.reported) = (None, None);
        self.save()
    }

    pub fn save(&self) -> Result<()> {
        write(&self.path, self)
    }
}

/// One of the files that are kept for this brief in this project.
pub fn place(run: &Run, brief: &Path, ending: &str) -> PathBuf {
    let project = root_of(&real(&run.cwd));
    let key = digest(&[brief, &project].map(Path::to_string_lossy));
    run.home.runs().join(format!("{key:016x}.{ending}"))
}

/// A file that is missing or damaged only means a fresh start.
pub fn read<T: Default + DeserializeOwned>(path: &Path) -> T {
    serde_json::from_slice(&std::fs::read(path).unwrap_or_default()).unwrap_or_default()
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    Ok(replace_private(path, serde_json::to_vec(value)?)?)
}

/// The right to work on a brief. It waits for the agent of a run that has just been killed.
pub fn lock(run: &Run, brief: &Path) -> Result<File> {
    const PATIENCE: Duration = Duration::from_secs(6);
    create_private_folder(&run.home.runs())?;
    let file = fs_err::File::create(place(run, brief, "lock"))?.into_file();
    let began = Instant::now();
    while let Err(error) = file.try_lock() {
        if let std::fs::TryLockError::Error(error) = error {
            return Err(error.into());
        }
        ensure!(!was_interrupted(), Interrupted);
        ensure!(
            began.elapsed() < PATIENCE,
            "another `goalify run` is working on {}; wait for it, or end it",
            brief.display()
        );
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(file)
}
