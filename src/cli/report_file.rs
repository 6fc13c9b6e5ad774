//! The file that `--junit` or `--html` names.

use std::path::Path;

use anyhow::Result;

use crate::os::checksum::{self, Comment};
use crate::os::write;

pub struct ReportFile<'a> {
    option: &'static str,
    path: &'a Path,
}

impl<'a> ReportFile<'a> {
    /// Call it before the work. The option is easily taken for a switch, as in
    /// `eval --junit SKILL.md`, so a file that goalify did not write is refused.
    pub fn new(option: &'static str, path: &'a Path) -> Result<Self> {
        checksum::ensure_replaceable(option, path)?;
        Ok(Self { option, path })
    }

    pub fn write(&self, report: &str) -> Result<()> {
        // A check may have written the file meanwhile.
        checksum::ensure_replaceable(self.option, self.path)?;
        let report = checksum::append(report, Comment::Markup);
        Ok(write::replace(self.path, report)?)
    }
}
