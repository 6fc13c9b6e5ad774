//! A brief together with where it is and which project it is about.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::Brief;
use crate::os::path::{native, real, tidy};
use crate::project::{DONE_FOLDER, GOAL_FOLDER, goal_folder, root_of, working_root};
use crate::text::Source;
use crate::text::finding::Refusal;

pub struct BriefFile {
    /// Absolute. `None` for standard input.
    pub path: Option<PathBuf>,
    pub root: PathBuf,
    pub source: Source,
    pub brief: Brief,
}

impl BriefFile {
    /// `-` is standard input.
    pub fn open(given: &Path, cwd: &Path) -> Result<Self> {
        if given == Path::new("-") {
            return Self::new(None, Source::read(given)?, cwd);
        }
        let path = absolute(given, cwd);
        let name = given.display();
        if !path.exists() {
            if let Some(done) = archived(&path) {
                bail!(
                    "{name} was met and has moved to {}; move it back to use it again",
                    done.display()
                );
            }
            let mut folders = cwd.ancestors().map(|folder| folder.join(GOAL_FOLDER));
            let namesake = folders
                .find_map(|folder| Some(folder.join(given.file_name()?)).filter(|p| p.is_file()));
            if let Some(namesake) = namesake {
                bail!(
                    "there is no brief at {name}; did you mean {}?",
                    namesake.display()
                );
            }
            bail!("there is no brief at {name}; check the path, or start one with `goalify init`");
        }
        ensure!(
            path.is_file(),
            "{name} is not a file; name a Markdown brief, or `-` for standard input"
        );
        let source = Source::from_reader(&name.to_string(), fs_err::File::open(&path)?)?;
        Self::new(Some(path), source, cwd)
    }

    /// Also finds a brief that has been archived.
    pub fn open_even_if_done(given: &Path, cwd: &Path) -> Result<Self> {
        let path = absolute(given, cwd);
        let done = (!path.exists()).then(|| archived(&path)).flatten();
        Self::open(done.as_deref().unwrap_or(given), cwd)
    }

    pub fn new(path: Option<PathBuf>, source: Source, cwd: &Path) -> Result<Self> {
        let brief = Brief::parse(&source).map_err(|finding| Refusal::new(&finding, &source))?;
        let cwd = real(cwd);
        let holder = path.as_deref().and_then(goal_folder).and_then(Path::parent);
        let mut root = holder.map_or_else(|| root_of(&cwd), Path::to_owned);
        root = working_root(&root, &cwd);
        if let Some(setting) = &brief.settings.root {
            root = real(&root.join(setting));
        }
        Ok(Self {
            path,
            root,
            source,
            brief,
        })
    }

    pub fn ensure_root_exists(&self) -> Result<()> {
        ensure!(
            self.root.is_dir(),
            "the project root {} is not a folder; correct `root` in the front matter of {}",
            self.root.display(),
            self.source.name
        );
        Ok(())
    }
}

/// Links are followed down to `.goal/` or the brief's folder, and no further.
pub fn absolute(given: &Path, cwd: &Path) -> PathBuf {
    let expanded = match (given.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => cwd.join(native(given)),
    };
    let path = tidy(&expanded);
    let anchored = goal_folder(&path).unwrap_or(&path).parent();
    let through = |folder: &Path| Some(real(folder).join(path.strip_prefix(folder).ok()?));
    anchored.and_then(through).unwrap_or(path.clone())
}

/// The places in `.goal/done/` that `brief` may take, in order: its own name, then `-2` and so on.
pub fn archive_places(brief: &Path) -> Option<impl Iterator<Item = PathBuf>> {
    let done = goal_folder(brief)?.join(DONE_FOLDER);
    if brief.starts_with(&done) {
        return None;
    }
    let stem = brief.file_stem()?.to_string_lossy();
    let extension = brief.extension().map(|e| format!(".{}", e.display()));
    Some((1..).map(move |number: u32| {
        let suffix = (number > 1).then(|| format!("-{number}"));
        let (suffix, extension) = (suffix.unwrap_or_default(), extension.as_deref());
        done.join(format!("{stem}{suffix}{}", extension.unwrap_or("")))
    }))
}

fn archived(brief: &Path) -> Option<PathBuf> {
    archive_places(brief)?
        .take_while(|place| place.exists())
        .last()
}
