//! The watched files that differ from the baseline, and what was lost in them.

use std::collections::HashSet;

use super::compare::compare;
use super::discovery::Discovery;
use super::modules::Modules;
use super::pairing::Placed;
use super::record::{self, Content, Facts, Record};
use super::report::{Lost, Noted, Review};
use super::source::{Family, Obstacle, Role};
use super::{paths, settings};
use crate::tree::{File, Globs, Tree, in_parallel};

type Result<T> = serde_json::Result<T>;

pub struct Changes<'a> {
    tree: &'a Tree,
    records: &'a [Record],
    changed: Vec<Change<'a>>,
}

struct Change<'a> {
    path: &'a str,
    before: Option<Facts>,
    after: Option<Facts>,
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
            let after = content.map(|content| content.facts(path));
            let before = record.map(Record::facts);
            Some(before.transpose().map(|before| Change {
                path,
                before,
                after,
            }))
        });
        Ok(Self {
            tree,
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
        self.review_whole_files(discovery, protect, review);
        self.review_packages(discovery, review)?;
        // Only these two need the files that did not change, and they seldom do.
        let modules_differ = self.changed.iter().any(|change| {
            let [before, after] = change
                .facts()
                .map(|facts| facts.map_or(&[][..], |facts| &facts.suite.modules));
            let [had, has] = change.facts().map(|facts| {
                facts.map_or(0, |facts| {
                    facts
                        .suite
                        .cases
                        .iter()
                        .filter(|case| case.role == Role::Test)
                        .count()
                })
            });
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
                && !discovery.strands(from, to, self.tree)
                && !is_cut_off(from, to)
        };
        compare(&cases(&before), &cases(&after), discovery, may_move, review);
        if settings_differ {
            settings::compare(&before, &after, &test_files, &discovery.runners, review);
        }
        Ok(())
    }

    /// Tests that are where they were, in a folder that has ceased to be a package.
    fn review_packages(&self, discovery: &Discovery, review: &mut Review) -> Result<()> {
        let lost = discovery.lost_packages(self.tree);
        for record in self.records {
            let path = record.path();
            if lost
                .iter()
                .any(|folder| paths::under(folder, path).is_some())
                && path.ends_with(".py")
                && self.tree.get(path).is_some()
                && record.facts()?.suite.has_tests()
            {
                review.lose(path, Lost::Uncollected(Obstacle::NoPackage), "");
            }
        }
        Ok(())
    }

    /// Whether most of the lines of a test file that cannot be read are now in another.
    fn has_moved(&self, from: &str, lines: &[u32], discovery: &Discovery) -> bool {
        self.changed.iter().any(|change| {
            let [before, after] = change
                .facts()
                .map(|facts| facts.map_or(&[][..], |facts| &facts.lines));
            let gained = lines
                .iter()
                .filter(|line| after.contains(line) && !before.contains(line));
            paths::extension(change.path) == paths::extension(from)
                && 2 * gained.count() >= lines.len()
                && !discovery.strands(from, change.path, self.tree)
        })
    }

    /// Protected files and snapshots are known by their hash alone, and unread tests by their lines.
    fn review_whole_files(
        &self,
        discovery: &Discovery,
        protect: Option<&Globs>,
        review: &mut Review,
    ) {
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
                (Some(old), new)
                    if !old.lines.is_empty()
                        && !old.suite.has_tests()
                        && new.as_ref().is_none_or(|new| new.lines.is_empty())
                        && !self.has_moved(path, &old.lines, discovery) =>
                {
                    let kind = if new.is_some() {
                        Lost::TestFileEmptied
                    } else {
                        Lost::TestFile
                    };
                    review.lose(path, kind, "")
                }
                _ => {}
            }
        }
    }
}

impl Change<'_> {
    /// Before and after.
    fn facts(&self) -> [Option<&Facts>; 2] {
        [&self.before, &self.after].map(Option::as_ref)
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
