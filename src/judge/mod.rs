//! The optional second opinion on attested criteria.
//!
//! A model can only take an attestation away. It sees one criterion and what was cited
//! for it, and if it fails to answer the criterion stays open.

mod endpoint;

use std::collections::BTreeMap;
use std::io::Read;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use endpoint::Endpoint;

use crate::brief::Criterion;
use crate::config;
use crate::evidence::claim::Evidence;
use crate::evidence::{Assessment, Cited, Standing, Status};
use crate::seal::digest;
use crate::secrets::mask;
use crate::tree::Tree;

/// How much of each cited file, and how many pieces of evidence, the model sees.
const FILE_BYTES: u64 = 16 * 1024;
const MOST_CITED: usize = 6;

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

pub struct Hearing<'a> {
    pub settings: &'a config::Judge,
    pub criteria: &'a [Criterion],
    pub tree: &'a Tree,
    pub deadline: Instant,
}

impl Hearing<'_> {
    pub fn review(&self, assessment: &mut Assessment, opinions: &mut Opinions) {
        if !self.settings.enabled {
            return;
        }
        let endpoint = Endpoint::new(self.settings);
        let mut failure = endpoint.as_ref().err().map(|error| format!("{error:#}"));
        for (criterion, standing) in self.criteria.iter().zip(&mut assessment.criteria) {
            if standing.status != Status::Attested {
                continue;
            }
            let case = self.case(criterion, standing);
            let (key, subject) = (standing.number.to_string(), digest(&case));
            opinions
                .0
                .retain(|number, (judged, _)| *number != key || *judged == subject);
            if let (Ok(endpoint), None, false) =
                (&endpoint, &failure, opinions.0.contains_key(&key))
            {
                match endpoint.ask(&case, self.deadline) {
                    Ok(opinion) => _ = opinions.0.insert(key.clone(), (subject, opinion)),
                    Err(error) => failure = Some(format!("{error:#}")),
                }
            }
            standing.reason = match opinions.0.get(&key) {
                Some((_, Opinion::Accept)) => continue,
                Some((_, Opinion::Reject { reason })) => {
                    format!("the judge rejected the claim: \"{reason}\"")
                }
                None => format!(
                    "the judge gave no opinion ({}); the user can sign it off with `goalify goal --accept {key}`",
                    failure.as_deref().unwrap_or_default()
                ),
            };
            standing.status = Status::Unattested;
        }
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
            self.tree.get(path).filter(|file| file.stamp.is_regular())?;
            let (file, mut bytes) = (
                std::fs::File::open(self.tree.root.join(path)).ok()?,
                Vec::new(),
            );
            file.take(FILE_BYTES).read_to_end(&mut bytes).ok()?;
            Some(mask(&String::from_utf8_lossy(&bytes)))
        };
        read().unwrap_or_else(|| "(exists, but is withheld)".to_owned())
    }
}
