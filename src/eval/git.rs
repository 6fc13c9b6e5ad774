//! Reads files out of a git revision, through the user's own git.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::text::{Source, one_line};

pub struct Revision<'a> {
    /// Where git runs.
    pub folder: &'a Path,
    pub name: &'a str,
}

impl Revision<'_> {
    /// The files at or under `path`, from the top of the repository. As in git, `path` starts
    /// there too unless it starts with `./` or `../`.
    pub fn files(&self, path: &str) -> Result<Vec<String>> {
        let relative = matches!(path.split('/').next(), Some("." | ".."));
        let anchor = if relative {
            "--full-name"
        } else {
            "--full-tree"
        };
        let path = if path.is_empty() { "." } else { path };
        let list = ["ls-tree", "-rz", "--name-only", anchor, "--end-of-options"];
        let listed = self.output(&[&list[..], &[self.name, path]].concat())?;
        Ok(listed.split_terminator('\0').map(str::to_owned).collect())
    }

    /// The name of the repository's own folder.
    pub fn top_name(&self) -> Result<String> {
        let top = self.output(&["rev-parse", "--show-toplevel"])?;
        Ok(top
            .trim_end()
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .to_owned())
    }

    pub fn read(&self, path: &str) -> Result<Source> {
        let object = format!("{}:{path}", self.name);
        let mut git = self.git(&["cat-file", "blob", "--end-of-options", &object]);
        let mut child = git
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context(NO_GIT)?;
        let source = Source::from_reader(&object, child.stdout.take().context(NO_GIT)?);
        let finished = child.wait()?.success();
        if source.is_ok() && !finished {
            bail!("git cannot read {object}");
        }
        source
    }

    fn output(&self, args: &[&str]) -> Result<String> {
        let output = self.git(args).output().context(NO_GIT)?;
        if !output.status.success() {
            let complaint = one_line(&String::from_utf8_lossy(&output.stderr), 200);
            bail!("git says: {}", complaint.trim_start_matches("fatal: "));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn git(&self, args: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.arg("-C").arg(self.folder).arg("--literal-pathspecs");
        git.args(args).stdin(Stdio::null());
        git
    }
}

const NO_GIT: &str = "cannot run git; is it installed?";
