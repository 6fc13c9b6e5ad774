//! The skill's files in a host's skills folder, which other hosts may read too.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::files::real;
use super::ledger::hash;
use super::{Outcome, Part, Plan};
use crate::host::Host;
use crate::skill;

impl Plan<'_> {
    pub(super) fn add_skill(&mut self, host: Host) -> Result<Part> {
        let path = self.skill_folder(host);
        let files = self.skill_files(host)?;
        self.adopt(&path, &files)?;
        if self.is_foreign(&files)? {
            let outcome = Outcome::Foreign;
            return Ok(Part { path, outcome });
        }
        let mut outcome = Outcome::UpToDate;
        for file in self.written_before(host) {
            if !files.iter().any(|(kept, _)| *kept == file) {
                self.remove_if_unedited(&file, None)?;
            }
        }
        for (file, text) in files {
            if self.found(&file)?.as_ref() != Some(&text) {
                self.ledger.skill_files.insert(file.clone(), hash(&text));
                self.write(&file, text)?;
                outcome = Outcome::Installed;
            }
        }
        Ok(Part { path, outcome })
    }

    pub(super) fn remove_skill(&mut self, host: Host) -> Result<Part> {
        let path = self.skill_folder(host);
        let files = self.skill_files(host)?;
        self.adopt(&path, &files)?;
        // Settings that cannot be read may hold our hooks.
        let is_installed = |other| self.settings(other).map_or(true, |s| s.has_our_hooks());
        let outcome = if self
            .changes
            .read(&real(&path.join(skill::ENTRY)))?
            .is_none()
        {
            Outcome::Absent
        } else if self.is_foreign(&files)? {
            Outcome::Foreign
        } else if self.readers(host).any(is_installed) {
            Outcome::Shared
        } else {
            for (file, text) in files {
                self.remove_if_unedited(&file, Some(&text))?;
            }
            for file in self.written_before(host) {
                self.remove_if_unedited(&file, None)?;
            }
            Outcome::Removed
        };
        Ok(Part { path, outcome })
    }

    fn skill_folder(&self, host: Host) -> PathBuf {
        let skills = host.setup().skills_folder(self.places, self.scope);
        skills.join(skill::NAME)
    }

    /// The hosts that read the same folder as `host`, by design or through a link.
    fn readers(&self, host: Host) -> impl Iterator<Item = Host> {
        let folder = real(&self.skill_folder(host));
        let hosts = Host::ALL.into_iter();
        hosts.filter(move |&other| real(&self.skill_folder(other)) == folder)
    }

    /// A shared folder gets its first reader's flavour, so that installs do not undo each other.
    fn skill_files(&self, host: Host) -> Result<Vec<(PathBuf, String)>> {
        let first = self.readers(host).next().unwrap_or(host);
        let skills = host.setup().skills_folder(self.places, self.scope);
        let files = skill::goalify(first.setup().skill_flavour())?.into_iter();
        Ok(files
            .map(|file| (real(&skills.join(file.path)), file.text))
            .collect())
    }

    /// Includes files that this version's skill no longer has.
    fn written_before(&self, host: Host) -> Vec<PathBuf> {
        let folder = real(&self.skill_folder(host));
        let written = self.ledger.skill_files.keys();
        let inside = written.filter(|file| file.starts_with(&folder));
        inside.cloned().collect()
    }

    /// Takes over a copy that goalify wrote some other way, such as on a teammate's machine.
    fn adopt(&mut self, folder: &Path, files: &[(PathBuf, String)]) -> Result<()> {
        for (file, _) in files.iter().filter(|_| skill::is_generated(folder)) {
            if let Some(found) = self.found(file)? {
                let known = self.ledger.skill_files.entry(file.clone());
                known.or_insert(hash(&found));
            }
        }
        Ok(())
    }

    /// git may have checked a project's copy out with CRLF.
    fn found(&self, file: &Path) -> Result<Option<String>> {
        Ok(self.changes.read(file)?.map(|text| text.replace('\r', "")))
    }

    fn is_foreign(&self, files: &[(PathBuf, String)]) -> Result<bool> {
        for (file, text) in files {
            if self.is_edited(file, Some(text))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the file holds something other than what we would write now or wrote before.
    fn is_edited(&self, file: &Path, current: Option<&str>) -> Result<bool> {
        Ok(self.found(file)?.is_some_and(|found| {
            current != Some(&found) && self.ledger.skill_files.get(file) != Some(&hash(&found))
        }))
    }

    fn remove_if_unedited(&mut self, file: &Path, current: Option<&str>) -> Result<()> {
        if !self.is_edited(file, current)? {
            self.remove(file)?;
        }
        self.ledger.skill_files.remove(file);
        Ok(())
    }
}
