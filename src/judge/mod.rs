//! The optional second opinion on attested criteria.
//!
//! A model can only take an attestation away. It sees one criterion and what was cited
//! for it, and if it fails to answer the criterion stays open.

mod endpoint;
mod http;
mod reply;
mod settings;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::brief::Criterion;
use crate::evidence::claim::Evidence;
use crate::evidence::{Assessment, Cited, Standing, Status};
use crate::project::tree::{Tree, relative};
use crate::text::secrets::mask;
use crate::text::{clip, digest};
use endpoint::Endpoint;
pub use settings::Settings;

/// How much of each cited file, and how many pieces of evidence, the model sees.
const FILE_BYTES: u64 = 16 * 1024;
const MOST_CITED: usize = 6;
/// This much of a file is masked before it is cut, as a secret cut in two is not recognised.
const MASKED_BYTES: u64 = 16 * FILE_BYTES;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Opinion {
    Accept,
    Reject {
        #[serde(default)]
        reason: String,
    },
}

/// The latest opinion on each criterion, with a hash of what it was about. The same
/// evidence is not judged twice, so stopping again is no way to get a kinder answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Opinions(BTreeMap<String, (u64, Opinion)>);

impl Opinions {
    fn known_or(
        &mut self,
        number: usize,
        case: &Value,
        ask: impl FnOnce() -> Result<Opinion, String>,
    ) -> Result<Opinion, String> {
        let (key, subject) = (number.to_string(), digest(case));
        if let Some((_, known)) = self.0.get(&key).filter(|(judged, _)| *judged == subject) {
            return Ok(known.clone());
        }
        let opinion = ask()?;
        self.0.insert(key, (subject, opinion.clone()));
        Ok(opinion)
    }
}

pub struct Hearing<'a> {
    pub settings: &'a Settings,
    pub criteria: &'a [Criterion],
    pub tree: &'a Tree,
    /// What the cited paths start from.
    pub root: &'a Path,
    pub deadline: Instant,
}

impl Hearing<'_> {
    pub fn review(&self, assessment: &mut Assessment, opinions: &mut Opinions) {
        if !self.settings.enabled {
            return;
        }
        // After one failure it is not asked again, so that a dead server costs one time-out.
        let mut endpoint = Endpoint::new(self.settings).map_err(|error| format!("{error:#}"));
        for (criterion, standing) in self.criteria.iter().zip(&mut assessment.criteria) {
            if standing.status != Status::Attested {
                continue;
            }
            let (number, case) = (standing.number, self.case(criterion, standing));
            let opinion = opinions.known_or(number, &case, || {
                let answer = endpoint.as_ref()?.ask(&case, self.deadline);
                answer.map_err(|error| format!("{error:#}"))
            });
            standing.reason = match opinion {
                Ok(Opinion::Accept) => continue,
                Ok(Opinion::Reject { reason }) => {
                    let unseen = self.unseen_part(standing).unwrap_or_default();
                    format!("the judge rejected the claim: \"{reason}\"{unseen}")
                }
                Err(why) => {
                    endpoint = Err(why.clone());
                    format!(
                        "the judge gave no opinion ({why}); the user can sign it off with `goalify goal --accept {number}`"
                    )
                }
            };
            standing.status = Status::Unattested;
        }
    }

    /// No edit past the start of a long file can change the judge's mind, so the agent needs another way.
    fn unseen_part(&self, standing: &Standing) -> Option<String> {
        let is_long = |path| {
            let file = self.root.join(path).metadata();
            file.is_ok_and(|file| file.len() > FILE_BYTES)
        };
        standing.evidence.iter().find_map(|cited| match &cited.evidence {
            Evidence::File(path) if is_long(path) => Some(format!(
                ". It saw only the first {} KB of {path}; to show it a later part, run a command that prints that part and cite it as `command:`",
                FILE_BYTES / 1024
            )),
            _ => None,
        })
    }

    /// As JSON, so that nothing in the evidence can pose as the end of it.
    fn case(&self, criterion: &Criterion, standing: &Standing) -> Value {
        let shown = |cited: &Cited| match &cited.evidence {
            Evidence::File(path) => json!({"file": path, "content": self.content(path)}),
            Evidence::Command(command) => {
                json!({"passed_command": command, "output": cited.output})
            }
            Evidence::Test(name) => json!({"passed_test": name}),
        };
        json!({
            "criterion": mask(&criterion.text),
            "claim": standing.reason,
            "evidence": standing.evidence.iter().take(MOST_CITED).map(shown).collect::<Vec<_>>(),
        })
    }

    /// Only a regular file of the tree is read, so never one that git ignores or a link to one.
    fn content(&self, path: &str) -> String {
        let read = || {
            let name = relative(&self.tree.top, &self.root.join(path))?;
            self.tree
                .get(&name)
                .filter(|file| file.stamp.is_regular())?;
            let (file, mut bytes) = (std::fs::File::open(self.root.join(path)).ok()?, Vec::new());
            file.take(MASKED_BYTES).read_to_end(&mut bytes).ok()?;
            let masked = mask(&String::from_utf8_lossy(&bytes));
            Some(clip(&masked, FILE_BYTES as usize).to_owned())
        };
        read().unwrap_or_else(|| "(exists, but is withheld)".to_owned())
    }
}
