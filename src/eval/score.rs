//! How a version fares on a checklist, and what changed from one version to the next.

use serde::Serialize;
use similar::TextDiff;

use super::checklist::{Assertion, Checklist, Judgement};
use super::text::Document;
use super::version::Version;
use crate::skill::ENTRY;

pub struct Score<'a> {
    pub version: &'a Version,
    /// The skill's own `name`.
    pub name: Option<String>,
    pub warning: Option<String>,
    /// In order of number.
    pub judgements: Vec<(&'a Assertion, Judgement)>,
}

impl<'a> Score<'a> {
    pub fn of(version: &'a Version, checklist: &'a Checklist) -> Self {
        let document = Document::read(version);
        let judge = |assertion: &'a Assertion| (assertion, assertion.judge(&document));
        Self {
            version,
            name: document.field("name").map(|name| name.text.to_owned()),
            judgements: checklist.assertions.iter().map(judge).collect(),
            warning: document.warning,
        }
    }

    pub fn failed(&self) -> Vec<u32> {
        let failed = self
            .judgements
            .iter()
            .filter(|(_, judgement)| !judgement.passed());
        failed.map(|(assertion, _)| assertion.number).collect()
    }

    pub fn total(&self) -> usize {
        self.judgements.len()
    }

    pub fn passed(&self) -> usize {
        self.total() - self.failed().len()
    }
}

#[derive(Serialize)]
pub struct Change<'a> {
    pub from: &'a str,
    pub to: &'a str,
    pub gained: Vec<u32>,
    pub lost: Vec<u32>,
    /// A unified diff of the two texts, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

impl<'a> Change<'a> {
    pub fn between(old: &Score<'a>, new: &Score<'a>, with_diff: bool) -> Self {
        let only_in = |a: &Score, b: &Score| {
            let (mut failed, other) = (a.failed(), b.failed());
            failed.retain(|number| other.binary_search(number).is_err());
            failed
        };
        Self {
            from: &old.version.path,
            to: &new.version.path,
            gained: only_in(old, new),
            lost: only_in(new, old),
            diff: with_diff.then(|| diff(old.version, new.version)),
        }
    }
}

fn diff(old: &Version, new: &Version) -> String {
    fn file<'a>(version: &'a Version, name: &str) -> (String, &'a str) {
        if name == ENTRY {
            return (version.path.clone(), &version.text);
        }
        let file = version.references.iter().find(|file| file.name == name);
        (
            format!("{} ({name})", version.path),
            file.map_or("", |file| &file.text),
        )
    }
    let references = old.references.iter().chain(&new.references);
    let names: std::collections::BTreeSet<&str> = references.map(|file| &*file.name).collect();
    let one = |name| {
        let ((old_name, old), (new_name, new)) = (file(old, name), file(new, name));
        // Past the time-out the diff is still right, only longer than it need be.
        let diff = TextDiff::configure()
            .timeout(std::time::Duration::from_secs(2))
            .diff_lines(old, new);
        diff.unified_diff().header(&old_name, &new_name).to_string()
    };
    std::iter::once(ENTRY).chain(names).map(one).collect()
}
