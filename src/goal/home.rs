//! The user's goalify folder, and the sessions in it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::store::{GOAL, RECEIPT};
use super::{Store, Vicinity};
use crate::text::digest;

/// `~/.goalify`, or `GOALIFY_HOME`.
#[derive(Clone, Debug)]
pub struct Home(pub PathBuf);

impl Home {
    pub fn find() -> Result<Self> {
        let moved = std::env::var_os("GOALIFY_HOME").filter(|path| !path.is_empty());
        let usual = || Some(std::env::home_dir()?.join(".goalify"));
        let path = moved.map(PathBuf::from).or_else(usual);
        path.map(Self)
            .context("cannot find the home folder; set HOME or GOALIFY_HOME")
    }

    pub fn store(&self, session: &str) -> Store {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        let name = match session.chars().all(is_plain) && (1..=128).contains(&session.len()) {
            true => session.to_owned(),
            false => format!("{:016x}", digest(&session)),
        };
        Store {
            home: self.clone(),
            folder: self.0.join("sessions").join(name),
            session: session.to_owned(),
        }
    }

    /// Where `goalify run` keeps what it needs to carry on.
    pub fn runs(&self) -> PathBuf {
        self.0.join("runs")
    }

    /// `goalify run` locks this file while it has held-out checks for the brief. That tells the hook
    /// with nothing in the agent's prompt or environment, and a kill leaves no stale mark.
    pub fn holdout_mark(&self, brief: &Path) -> PathBuf {
        let key = digest(&brief.to_string_lossy());
        self.runs().join(format!("{key:016x}.mark"))
    }

    pub(super) fn has_holdout(&self, brief: &Path) -> bool {
        let mark = std::fs::File::open(self.holdout_mark(brief));
        mark.is_ok_and(|mark| mark.try_lock().is_err())
    }

    /// The session whose goal, in or around `cwd`, changed last.
    pub fn latest_goal(&self, cwd: &Path) -> Option<Store> {
        self.latest(&[GOAL], cwd)
    }

    /// The same, counting goals that have been cleared.
    pub fn latest_record(&self, cwd: &Path) -> Option<Store> {
        self.latest(&[GOAL, RECEIPT], cwd)
    }

    fn latest(&self, names: &[&str], cwd: &Path) -> Option<Store> {
        #[derive(Deserialize)]
        struct Place {
            session: String,
            root: PathBuf,
        }
        let here = Vicinity::of(cwd);
        let sessions = self.sessions_in(&here).into_iter();
        let files = sessions.flat_map(|session| names.iter().map(move |name| session.join(name)));
        let dated = files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file)));
        let mut dated: Vec<_> = dated.collect();
        dated.sort_unstable();
        let is_here = |place: &Place| here.holds(&place.root);
        let read =
            |(_, file): &(_, PathBuf)| serde_json::from_slice(&std::fs::read(file).ok()?).ok();
        let place = dated.iter().rev().filter_map(read).find(is_here)?;
        Some(self.store(&place.session))
    }
}
