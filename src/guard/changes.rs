//! The watched files that differ from the baseline, and what was lost in them.

use std::collections::{HashMap, HashSet};

use super::compare::compare;
use super::discovery::Discovery;
use super::modules::Modules;
use super::pairing::{MOST_CANDIDATES, Placed};
use super::record::{self, Content, Facts, Record, Version};
use super::report::{Lost, Noted, Review};
use super::source::{Family, Obstacle, Role};
use super::{paths, settings};
use crate::parallel::in_parallel;
use crate::tree::{File, Globs, Tree};

type Result<T> = serde_json::Result<T>;

pub struct Changes<'a> {
    tree: &'a Tree,
    records: &'a [Record],
    changed: Vec<Change<'a>>,
    /// The files that could be executed, and no longer can.
    disabled: Vec<&'a Record>,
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
        let disabled = doubtful.iter().filter_map(|&(_, record, file)| {
            record.filter(|it| file.is_some_and(|file| it.is_disabled_as(file)))
        });
        Ok(Self {
            disabled: disabled.collect(),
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
        self.review_modes(discovery, review)?;
        // Only these two need the files that did not change, and they seldom do.
        let modules_differ = self.changed.iter().any(Change::may_cut_off_tests);
        let settings_differ = self.changed.iter().any(Change::alters_settings);
        let unchanged =
            self.unchanged(|path| settings_differ || modules_differ && path.ends_with(".rs"))?;
        let unchanged: Vec<Version> = unchanged
            .iter()
            .map(|(path, facts)| (*path, facts))
            .collect();
        let before = self.versions(|change| change.before.as_ref());
        let after = self.versions(|change| change.after.as_ref());

        let [then, now] = [&before, &after].map(|files| {
            let files = files.iter().chain(&unchanged);
            Modules::of(files.map(|(path, facts)| (*path, &facts.suite.modules[..])))
        });
        let is_cut_off = |from: &str, to: &str| modules_differ && now.cut_off(to, &then, from);
        let test_files: Vec<&str> = (after.iter().chain(&unchanged))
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
                && !self.is_disabled_by_move(from, to, discovery)
        };
        compare(&cases(&before), &cases(&after), discovery, may_move, review);
        if settings_differ {
            settings::compare(&before, &after, &test_files, &discovery.runners, review);
        }
        Ok(())
    }

    /// The changed files as they were, or as they are.
    fn versions(&self, side: for<'c> fn(&'c Change) -> Option<&'c Facts>) -> Vec<Version<'_>> {
        let changes = self.changed.iter();
        changes
            .filter_map(|change| Some((change.path, side(change)?)))
            .collect()
    }

    fn unchanged(&self, is_needed: impl Fn(&str) -> bool) -> Result<Vec<(&'a str, Facts)>> {
        let changed: HashSet<&str> = self.changed.iter().map(|change| change.path).collect();
        self.records
            .iter()
            .filter(|record| is_needed(record.path()) && !changed.contains(record.path()))
            .map(|record| Ok((record.path(), record.facts()?)))
            .collect()
    }

    /// A test script may be picked for being executable, even by a runner that the guard cannot read.
    fn review_modes(&self, discovery: &Discovery, review: &mut Review) -> Result<()> {
        for record in &self.disabled {
            let (path, facts) = (record.path(), record.facts()?);
            let is_script = matches!(Family::of(path), None | Some(Family::Shell));
            if (is_script || discovery.picks_executables)
                && (facts.suite.has_tests() || !facts.lines.is_empty())
            {
                review.lose(path, Lost::NotExecutable, "");
            }
        }
        Ok(())
    }

    fn is_disabled_by_move(&self, from: &str, to: &str, discovery: &Discovery) -> bool {
        let found = self.records.binary_search_by(|it| it.path().cmp(from));
        let pair = found.ok().zip(self.tree.get(to));
        discovery.picks_executables
            && pair.is_some_and(|(at, file)| self.records[at].is_disabled_as(file))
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

    /// Protected files and snapshots are known by their hash alone, and unread tests by their lines.
    fn review_whole_files(
        &self,
        discovery: &Discovery,
        protect: Option<&Globs>,
        review: &mut Review,
    ) {
        let mut gained: HashMap<u32, Vec<&Change>> = HashMap::new();
        for change in &self.changed {
            for line in change.gained_lines() {
                gained.entry(line).or_default().push(change);
            }
        }
        for Change {
            path,
            before,
            after,
        } in &self.changed
        {
            let is_protected = record::is_protected(path, protect);
            let lost = match (before, after) {
                (None, _) if is_protected => Lost::ProtectedAdded,
                (_, None) if is_protected => Lost::ProtectedDeleted,
                _ if is_protected => Lost::ProtectedChanged,
                (Some(_), Some(_)) if record::is_snapshot(path) => {
                    review.note(path, Noted::Snapshot, "");
                    continue;
                }
                (None, _) => continue,
                (Some(old), _) if old.lines.is_empty() || old.suite.has_tests() => continue,
                (_, Some(new)) if !new.lines.is_empty() => continue,
                (Some(old), _) if self.has_moved(path, &old.lines, &gained, discovery) => continue,
                (_, Some(_)) => Lost::TestFileEmptied,
                (_, None) => Lost::TestFile,
            };
            review.lose(path, lost, "");
        }
    }

    /// Whether half of the `lines` of a test file that cannot be read are now in another.
    /// `gained` has the files that gained each line.
    fn has_moved(
        &self,
        from: &str,
        lines: &[u32],
        gained: &HashMap<u32, Vec<&Change>>,
        discovery: &Discovery,
    ) -> bool {
        let mut holders: Vec<_> = lines.iter().filter_map(|line| gained.get(line)).collect();
        // The rarest lines lead to it soonest.
        holders.sort_by_key(|files| files.len());
        holders
            .into_iter()
            .flatten()
            .take(MOST_CANDIDATES)
            .any(|to| {
                let gained: Vec<u32> = to.gained_lines().collect();
                let shared = lines.iter().filter(|line| gained.contains(line));
                paths::extension(to.path) == paths::extension(from)
                    && 2 * shared.count() >= lines.len()
                    && !discovery.strands(from, to.path, self.tree)
                    && !self.is_disabled_by_move(from, to.path, discovery)
            })
    }
}

impl Change<'_> {
    /// One of the lists in its facts, before and after.
    fn lists<T>(&self, list: fn(&Facts) -> &[T]) -> [&[T]; 2] {
        [&self.before, &self.after].map(|facts| facts.as_ref().map_or(&[][..], list))
    }

    /// Whether it lost a `mod` line, or Rust tests that may have gone where none leads.
    fn may_cut_off_tests(&self) -> bool {
        let [before, after] = self.lists(|facts| &facts.suite.modules);
        let [had, has] = self
            .lists(|facts| &facts.suite.cases)
            .map(|cases| cases.iter().filter(|case| case.role == Role::Test).count());
        self.path.ends_with(".rs") && has < had
            || before.iter().any(|module| !after.contains(module))
    }

    fn alters_settings(&self) -> bool {
        let [before, after] = self.lists(|facts| &facts.settings);
        before != after
    }

    fn gained_lines(&self) -> impl Iterator<Item = u32> {
        let [before, after] = self.lists(|facts| &facts.lines);
        after.iter().copied().filter(|line| !before.contains(line))
    }
}

fn cases<'a>(files: &[Version<'a>]) -> Vec<Placed<'a>> {
    let cases = files.iter().flat_map(|&(path, facts)| {
        facts
            .suite
            .cases
            .iter()
            .map(move |case| Placed { path, case })
    });
    cases.collect()
}
