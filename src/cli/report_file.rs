//! The file that `--junit` or `--html` names.

use std::path::Path;

use anyhow::{Result, ensure};

pub struct ReportFile<'a>(&'a Path);

impl<'a> ReportFile<'a> {
    /// Such an option is easily taken for a switch, and the brief or receipt after it would then be
    /// overwritten. So only a file with one of these endings, or with nothing in it, is replaced.
    pub fn new(option: &str, path: &'a Path, endings: &[&str]) -> Result<Self> {
        let ending = path.extension().unwrap_or_default();
        let is_a_report = endings.iter().any(|own| ending.eq_ignore_ascii_case(own));
        let has_content = |file: std::fs::Metadata| file.is_file() && file.len() > 0;
        ensure!(
            is_a_report || !path.metadata().is_ok_and(has_content),
            "{option} would overwrite {}; give it a name that ends in .{}",
            path.display(),
            endings[0]
        );
        Ok(Self(path))
    }

    pub fn write(&self, report: &str) -> std::io::Result<()> {
        self.0.parent().map(fs_err::create_dir_all).transpose()?;
        fs_err::write(self.0, report)
    }
}
