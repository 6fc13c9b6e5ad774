//! Agent Skills that goalify writes: its own, and one for a given brief.

mod folder;
mod for_brief;

pub use folder::{is_generated, write};
pub use for_brief::for_brief;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::os::checksum::{self, Comment};
use crate::text::{front_matter, template, yaml};

/// The goalify skill's name, and its folder's.
pub const NAME: &str = "goalify";

/// The file that makes a folder a skill.
pub const ENTRY: &str = "SKILL.md";

/// One file of a skill.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Relative to the skills folder, such as `goalify/SKILL.md`.
    pub path: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// Only the fields of the Agent Skills specification.
    Portable,
    /// Adds the top-level `argument-hint`, which Claude Code reads and the validator rejects.
    WithArgumentHint,
}

const LONGEST_FRONT_MATTER: usize = 32 * 1024;

const TEMPLATE: &str = include_str!("../../templates/skill/SKILL.md");

const REFERENCES: [(&str, &str); 3] = [
    (
        "criteria.md",
        include_str!("../../templates/skill/references/criteria.md"),
    ),
    (
        "hosts.md",
        include_str!("../../templates/skill/references/hosts.md"),
    ),
    (
        "without-goalify.md",
        include_str!("../../templates/skill/references/without-goalify.md"),
    ),
];

const EXAMPLE_CONDITION: &str = "Do the work in /home/dev/acme/.goal/fix.md. Done only when the \
    last turn quotes fresh output of `goalify verify /home/dev/acme/.goal/fix.md` showing \
    `npm test` passing and ending in GOAL_MET_E4F54995E5. Stop after 8 turns.";

/// The goalify skill: `SKILL.md`, then its references.
pub fn goalify(flavour: Flavour) -> Result<Vec<File>> {
    #[derive(Serialize)]
    struct Values {
        version: &'static str,
        argument_hint: bool,
        example_condition: &'static str,
        brief_template: String,
    }
    let values = Values {
        version: env!("CARGO_PKG_VERSION"),
        argument_hint: flavour == Flavour::WithArgumentHint,
        example_condition: EXAMPLE_CONDITION,
        brief_template: crate::brief::template::for_skill()?,
    };
    let entry = File {
        path: format!("{NAME}/{ENTRY}"),
        text: checksum::append(
            &template::render(ENTRY, TEMPLATE, &values)?,
            Comment::Markup,
        ),
    };
    let references = REFERENCES.map(|(name, text)| File {
        path: format!("{NAME}/references/{name}"),
        text: checksum::append(text, Comment::Markup),
    });
    Ok(std::iter::once(entry).chain(references).collect())
}

/// Refuses front matter that would take the YAML parser too much time or memory.
pub fn check_front_matter(skill: &str) -> Result<()> {
    let front = front_matter::split(skill).0.unwrap_or_default();
    ensure!(
        yaml::too_deep(front).is_none(),
        "its front matter nests brackets more than {} deep; close or remove them",
        yaml::DEEPEST
    );
    ensure!(
        front.len() <= LONGEST_FRONT_MATTER,
        "its front matter is over the limit of 32 KB; move long text into the body"
    );
    Ok(())
}
