//! Skills whose result on the default checklist is on record, and must come out the same.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::{Score, Version};
use crate::skill::{self, ENTRY, Flavour};

const PATH_HANDOFF: &str = include_str!("../../evals/skills/path-handoff/goalify/SKILL.md");

#[derive(Serialize)]
pub struct Record {
    /// What the skill is.
    pub note: &'static str,
    /// The assertions that it fails.
    pub failed: Vec<u32>,
    /// The score that the original project gives for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published: Option<usize>,
}

impl Record {
    fn new(note: &'static str, failed: &[RangeInclusive<u32>], published: Option<usize>) -> Self {
        let failed = failed.iter().cloned().flatten().collect();
        Self {
            note,
            failed,
            published,
        }
    }

    pub fn matches(&self, score: &Score) -> bool {
        self.failed == score.failed()
    }
}

/// A plain path-handoff skill, and the goalify skill as it is now.
pub fn built_in() -> Result<Vec<(Version, Record)>> {
    let plain = [skill::File {
        path: format!("goalify/{ENTRY}"),
        text: PATH_HANDOFF.to_owned(),
    }];
    let plain_fails = [6..=6, 9..=9, 12..=13, 15..=15, 18..=20, 22..=42, 44..=76];
    Ok(vec![
        (
            Version::of_files("evals/skills/path-handoff/goalify/SKILL.md", &plain)?,
            Record::new(
                "a plain path-handoff skill, our own writing",
                &plain_fails,
                None,
            ),
        ),
        (
            Version::of_files(
                "skill/goalify/SKILL.md",
                &skill::goalify(Flavour::Portable)?,
            )?,
            Record::new("the current goalify skill", &[], None),
        ),
    ])
}

/// The two published versions, from a clone of the original project.
pub fn published(clone: &Path) -> Result<Vec<(Version, Record)>> {
    let tagged = |tag: &str| {
        let advice = || {
            format!(
                "cannot read the skill at the tag {tag} in {}; it should be a clone of \
                 https://github.com/Aboudjem/goalify with its tags (`git fetch --tags`)",
                clone.display()
            )
        };
        let versions = Version::in_git(clone, tag, "").with_context(advice)?;
        let main = |version: &Version| (version.folder != "goalify", version.path.len());
        let mut version = versions.into_iter().min_by_key(main).with_context(advice)?;
        // A skill at the top of the repository takes the clone's name, which is chance.
        if !version.path.contains('/') {
            version.folder = "goalify".to_owned();
        }
        anyhow::Ok(version)
    };
    let old = "29/78 is its score in a folder not named goalify, where assertion 2 fails too";
    Ok(vec![
        (
            tagged("v1.1.0")?,
            Record::new(old, &[25..=42, 44..=73], Some(29)),
        ),
        (tagged("v2.5.0")?, Record::new("", &[], Some(78))),
    ])
}
