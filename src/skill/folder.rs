//! Writes a skill into a skills folder, where other people's skills live too.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;

use super::{ENTRY, File, check_front_matter};
use crate::os::checksum::ensure_replaceable;
use crate::text::{Source, front_matter};

/// What a skill's `metadata` says of where it came from.
#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Origin {
    generated_by: String,
    brief: Option<String>,
}

impl Origin {
    /// `None` unless goalify generated the skill.
    fn of(skill: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct FrontMatter {
            metadata: Origin,
        }
        check_front_matter(skill).ok()?;
        let front: FrontMatter = crate::text::yaml::parse(front_matter::split(skill).0?).ok()?;
        Some(front.metadata).filter(|origin| origin.generated_by == "goalify")
    }

    fn in_folder(folder: &Path) -> Option<Self> {
        Self::of(&Source::read(&folder.join(ENTRY)).ok()?.text)
    }
}

/// Whether the skill in `folder`, such as `~/.claude/skills/goalify`, is one that goalify wrote.
pub fn is_generated(folder: &Path) -> bool {
    Origin::in_folder(folder).is_some()
}

/// Writes the files of one skill under `skills`, and returns the skill's folder.
///
/// An unedited copy of the same skill is replaced. If anything else is in the way, nothing is
/// written. `option` is the flag that named the folder.
pub fn write(option: &str, skills: &Path, files: &[File]) -> Result<PathBuf> {
    let Some((name, entry)) = files.iter().find_map(|file| {
        let (name, rest) = file.path.split_once('/')?;
        (rest == ENTRY).then_some((name, file))
    }) else {
        bail!("a skill needs a {ENTRY}");
    };
    let folder = skills.join(name);
    for file in files {
        ensure_replaceable(option, &skills.join(&file.path))?;
    }
    // Two briefs with one title give skills of one name.
    if Origin::in_folder(&folder).is_some_and(|old| Some(old) != Origin::of(&entry.text)) {
        bail!(
            "{} holds a different skill, which was left as it is; move it away or choose another folder",
            folder.display()
        );
    }
    for file in files {
        crate::os::write::replace(&skills.join(&file.path), &file.text)?;
    }
    Ok(folder)
}
