//! The skill's files in a host's skills folder, which other hosts may read too.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::real;
use super::undo::hash;
use super::{Fate, Part, Plan};
use crate::host::Host;
use crate::setup::hosts;
use crate::skill;

impl Plan<'_> {
    pub(super) fn add_skill(&mut self, host: Host) -> Result<Part> {
        let path = self.skill_folder(host);
        let files = self.skill_files(host)?;
        if self.is_foreign(&files)? {
            let outcome = Fate::Foreign;
            return Ok(Part { path, outcome });
        }
        let mut outcome = Fate::UpToDate;
        for file in self.written_before(host) {
            if !files.iter().any(|(kept, _)| *kept == file) {
                self.remove_if_unedited(&file)?;
            }
        }
        for (file, text) in files {
            self.undo.skill_files.insert(file.clone(), hash(&text));
            if self.found(&file)?.as_ref() != Some(&text) {
                self.write(&file, text)?;
                outcome = Fate::Installed;
            }
        }
        Ok(Part { path, outcome })
    }

    pub(super) fn remove_skill(&mut self, host: Host) -> Result<Part> {
        let path = self.skill_folder(host);
        let files = self.skill_files(host)?;
        // Settings that cannot be read may hold our hooks.
        let is_installed = |other: &Host| self.is_installed(*other, self.scope).unwrap_or(true);
        let still_reading = self.readers(host).find(is_installed);
        let outcome = if !path.join(skill::ENTRY).exists() {
            Fate::Absent
        } else if self.is_foreign(&files)? {
            Fate::Foreign
        } else if let Some(with) = still_reading {
            Fate::Shared { with }
        } else {
            let current = files.into_iter().map(|(file, _)| file);
            for file in current.chain(self.written_before(host)) {
                self.remove_if_unedited(&file)?;
            }
            Fate::Removed
        };
        Ok(Part { path, outcome })
    }

    fn skill_folder(&self, host: Host) -> PathBuf {
        let skills = hosts::of(host).skills_folder(self.places, self.scope);
        skills.join(skill::NAME)
    }

    /// The hosts that read the same folder as `host`, by design or through a link.
    fn readers(&self, host: Host) -> impl Iterator<Item = Host> {
        let folder = real(&self.skill_folder(host));
        let hosts = Host::ALL.into_iter();
        hosts.filter(move |&other| real(&self.skill_folder(other)) == folder)
    }

    /// Hosts that share a folder all write the flavour of the first of them in [`Host::ALL`].
    /// Otherwise an install for Codex would undo one for Claude Code.
    fn skill_files(&self, host: Host) -> Result<Vec<(PathBuf, String)>> {
        let first = self.readers(host).next().unwrap_or(host);
        let skills = hosts::of(host).skills_folder(self.places, self.scope);
        let files = skill::goalify(hosts::of(first).skill_flavour())?.into_iter();
        Ok(files
            .map(|file| (real(&skills.join(file.path)), file.text))
            .collect())
    }

    /// The skill files that an earlier install wrote, with any that this version's skill no longer has.
    fn written_before(&self, host: Host) -> Vec<PathBuf> {
        let folder = real(&self.skill_folder(host));
        let written = self.undo.skill_files.keys();
        let inside = written.filter(|file| file.starts_with(&folder));
        inside.cloned().collect()
    }

    /// git may have checked a project's copy out with CRLF.
    fn found(&self, file: &Path) -> Result<Option<String>> {
        Ok(self.changes.read(file)?.map(|text| text.replace('\r', "")))
    }

    fn is_foreign(&self, files: &[(PathBuf, String)]) -> Result<bool> {
        for (file, _) in files {
            if self.is_edited(file)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the file holds something other than what install wrote there, or what this version
    /// writes for any host. The latter may come from `goalify skill`, or from a teammate's install.
    fn is_edited(&self, file: &Path) -> Result<bool> {
        let Some(found) = self.found(file)? else {
            return Ok(false);
        };
        let mut is_ours = self.undo.skill_files.get(file) == Some(&hash(&found));
        for host in Host::ALL {
            let own = skill::goalify(hosts::of(host).skill_flavour())?;
            is_ours |= own.iter().any(|own| own.text == found);
        }
        Ok(!is_ours)
    }

    fn remove_if_unedited(&mut self, file: &Path) -> Result<()> {
        if !self.is_edited(file)? {
            self.remove(file)?;
        }
        self.undo.skill_files.remove(file);
        Ok(())
    }
}
