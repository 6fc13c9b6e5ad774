//! The watched files that differ from the baseline, and what was lost in them.

use std::collections::{HashMap, HashSet};

use super::compare::compare;
use super::discovery::Discovery;
use super::modules::Modules;
use super::pairing::Placed;
use super::record::{self, Content, Facts, Record};
use super::report::{Lost, Noted, Review};
use super::source::Family;
use super::{paths, settings};
use crate::tree::{File, Globs, Tree, in_parallel};

type Result<T> = serde_json::Result<T>;

pub struct Changes<'a> {
    records: &'a [Record],
    changed: Vec<Change<'a>>,
}

struct Change<'a> {
    path: &'a str,
    before: Option<Version>,
    after: Option<Version>,
}

struct Version {
    hash: u64,
    facts: Facts,
}

impl<'a> Changes<'a> {
    pub fn find(records: &'a [Record], tree: &'a Tree, protect: Option<&Globs>) -> Result<Self> {
        let mut doubtful: Vec<(&str, Option<&Record>, Option<&File>)> = Vec::new();
        let mut waiting = records.iter().peekable();
        for file in &tree.files {
            while let Some(gone) = waiting.next_if(|record| record.path() < &*file.path) {
                doubtful.push((gone.path(), Some(gone), None));
            }
            match waiting.next_if(|record| record.path() == file.path) {
                Some(record) if record.vouches_for(file) => {}
                None if !record::is_watched(&file.path, tree, protect) => {}
                record => doubtful.push((&file.path, record, Some(file))),
            }
        }
        doubtful.extend(waiting.map(|gone| (gone.path(), Some(gone), None)));
        let changed = in_parallel(&doubtful, |&(path, record, file)| {
            let content = file.map(|file| Content::read(tree, file));
            if content.as_ref().map(|content| content.hash) == record.map(Record::hash) {
                return None;
            }
            let after = content.map(|content| Version {
                hash: content.hash,
                facts: content.facts(path),
            });
            let before = record.map(|record| {
                record.facts().map(|facts| Version {
                    hash: record.hash(),
                    facts,
                })
            });
            Some(before.transpose().map(|before| Change {
                path,
                before,
                after,
            }))
        });
        Ok(Self {
            records,
            changed: changed.into_iter().flatten().collect::<Result<_>>()?,
        })
    }

    pub fn review(
        &self,
        discovery: &Discovery,
        protect: Option<&Globs>,
        review: &mut Review,
    ) -> Result<()> {
        self.review_whole_files(protect, review);
        // Only these two need the files that did not change, and they seldom do.
        let modules_differ = self.changed.iter().any(|change| {
            let [before, after] = change
                .facts()
                .map(|facts| facts.map_or(&[][..], |facts| &facts.suite.modules));
            let [had, has] = change
                .facts()
                .map(|facts| facts.map_or(0, |facts| facts.suite.cases.len()));
            let sheds_tests = change.path.ends_with(".rs") && has < had;
            sheds_tests || before.iter().any(|module| !after.contains(module))
        });
        let settings_differ = self.changed.iter().any(|change| {
            let [before, after] = change
                .facts()
                .map(|facts| facts.map_or(&[][..], |facts| &facts.settings));
            before != after
        });
        let changed: HashSet<&str> = self.changed.iter().map(|change| change.path).collect();
        let unchanged = self.records.iter().filter(|record| {
            (settings_differ || modules_differ && record.path().ends_with(".rs"))
                && !changed.contains(record.path())
        });
        let unchanged: Vec<(&str, Facts)> = unchanged
            .map(|record| Ok((record.path(), record.facts()?)))
            .collect::<Result<_>>()?;
        let [before, after] = [0, 1].map(|side| {
            let files = self
                .changed
                .iter()
                .filter_map(|change| Some((change.path, change.facts()[side]?)));
            files.collect::<Vec<_>>()
        });
        let rest: Vec<(&str, &Facts)> = unchanged
            .iter()
            .map(|(path, facts)| (*path, facts))
            .collect();
        let [all_before, all_after] = [&before, &after].map(|files| [&files[..], &rest].concat());

        let [then, now] = [&all_before, &all_after].map(|files| {
            let mut modules = Modules::default();
            files
                .iter()
                .for_each(|(path, facts)| modules.add(path, &facts.suite.modules));
            modules
        });
        let is_cut_off = |from: &str, to: &str| {
            let gates = (modules_differ && from.ends_with(".rs"))
                .then(|| then.gates(from))
                .flatten();
            gates.is_some_and(|old| {
                now.gates(to)
                    .is_none_or(|new| new.iter().any(|gate| !old.contains(gate)))
            })
        };
        let test_files: Vec<&str> = all_after
            .iter()
            .filter(|(_, facts)| facts.suite.has_tests())
            .map(|(path, _)| *path)
            .collect();
        for path in test_files.iter().filter(|path| is_cut_off(path, path)) {
            review.lose(path, Lost::Unreachable, "");
        }
        let may_move = |from: &str, to: &str| {
            Family::of(from) == Family::of(to)
                && !discovery.strands(from, to)
                && !is_cut_off(from, to)
        };
        compare(&cases(&before), &cases(&after), may_move, review);
        if settings_differ {
            settings::compare(&before, &after, &test_files, &discovery.runners, review);
        }
        Ok(())
    }

    /// Protected files, snapshots, and tests in other languages are known by their hash alone.
    fn review_whole_files(&self, protect: Option<&Globs>, review: &mut Review) {
        let added = self.changed.iter().filter(|change| change.before.is_none());
        let added: HashMap<&str, u64> = added
            .filter_map(|change| Some((paths::name(change.path), change.after.as_ref()?.hash)))
            .collect();
        let added_hashes: HashSet<u64> = added.values().copied().collect();
        for Change {
            path,
            before,
            after,
        } in &self.changed
        {
            match (before, after) {
                (None, _) if record::is_protected(path, protect) => {
                    review.lose(path, Lost::ProtectedAdded, "")
                }
                (_, None) if record::is_protected(path, protect) => {
                    review.lose(path, Lost::ProtectedDeleted, "")
                }
                _ if record::is_protected(path, protect) => {
                    review.lose(path, Lost::ProtectedChanged, "")
                }
                (Some(_), Some(_)) if record::is_snapshot(path) => {
                    review.note(path, Noted::Snapshot, "")
                }
                (Some(old), None)
                    if paths::is_unread_test(path)
                        && !added.contains_key(paths::name(path))
                        && !added_hashes.contains(&old.hash) =>
                {
                    review.lose(path, Lost::TestFile, "")
                }
                _ => {}
            }
        }
    }
}

impl Change<'_> {
    /// Before and after.
    fn facts(&self) -> [Option<&Facts>; 2] {
        [&self.before, &self.after].map(|version| version.as_ref().map(|version| &version.facts))
    }
}

fn cases<'a>(files: &[(&'a str, &'a Facts)]) -> Vec<Placed<'a>> {
    let cases = files.iter().flat_map(|&(path, facts)| {
        facts
            .suite
            .cases
            .iter()
            .map(move |case| Placed { path, case })
    });
    cases.collect()
}
