//! A mix of the original files and the new ones.

use std::collections::BTreeMap;

use anyhow::Result;
use xxhash_rust::xxh3::Xxh3;

use super::git;
use crate::originals::{Age, Change, Changes, FileKind, Side, Sides};
use crate::project::Repository;
use crate::project::tree::{Globs, file_name};

/// Which version of each part of the project a run gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mix {
    pub tests: Age,
    pub settings: Age,
    pub code: Age,
}

impl Mix {
    pub const NEW: Self = Self::of(Age::New, Age::New);
    pub const ORIGINAL: Self = Self::of(Age::Original, Age::Original);
    pub const ORIGINAL_CHECKS: Self = Self::of(Age::Original, Age::New);
    pub const ORIGINAL_CODE: Self = Self::of(Age::New, Age::Original);
    pub const ORIGINAL_SETTINGS: Self = Self {
        settings: Age::Original,
        ..Self::NEW
    };

    const fn of(checks: Age, code: Age) -> Self {
        Self {
            tests: checks,
            settings: checks,
            code,
        }
    }

    /// As progress shows it.
    pub fn description(self) -> &'static str {
        match (self.settings, self.code) {
            (Age::Original, Age::New) => "original checks on the new code",
            (Age::New, Age::Original) => "new checks on the original code",
            (Age::Original, Age::Original) => "the originals",
            (Age::New, Age::New) => "control in the copy",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Content {
    pub bytes: Vec<u8>,
    pub kind: FileKind,
}

/// The files in which a mix differs from the project as it stands. `None` is a file that it lacks.
#[derive(Default)]
pub struct Overlay(pub BTreeMap<String, Option<Content>>);

impl Overlay {
    pub fn digest(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for (path, content) in &self.0 {
            hasher.update(path.as_bytes());
            let shape = content
                .as_ref()
                .map(|content| (content.kind, content.bytes.len()));
            hasher.update(format!("\0{shape:?}").as_bytes());
            hasher.update(content.as_ref().map_or(&[], |content| &content.bytes));
        }
        hasher.digest()
    }
}

/// One changed file.
pub struct Revision<'a> {
    pub change: &'a Change,
    pub side: Side,
    pub may_change: bool,
    before: Option<Content>,
    /// Both versions, of a file that is part code and part check side. A missing one is empty.
    texts: Option<[String; 2]>,
}

/// Every changed file, with what it takes to mix them.
pub struct Revisions<'a>(pub Vec<Revision<'a>>);

impl<'a> Revisions<'a> {
    pub fn read(changes: &'a Changes, sides: &Sides, may_change: &Globs) -> Result<Self> {
        let is_converted = converts_on_checkout(changes);
        let revision = |change: &'a Change| {
            let bytes = match is_converted && changes.is_from_git(change) {
                true => checked_out(changes, change)?,
                false => changes.before(change)?,
            };
            let side = sides.of(&change.path);
            let text = |bytes: Option<Vec<u8>>| String::from_utf8(bytes.unwrap_or_default()).ok();
            let texts = match side {
                Side::Manifest(_) | Side::Rust | Side::Doctests => {
                    text(bytes.clone()).zip(text(changes.after(&change.path)?))
                }
                _ => None,
            };
            let before = bytes.zip(change.before);
            Ok(Revision {
                change,
                side,
                may_change: changes.scope.matches(may_change, &change.path),
                before: before.map(|(bytes, version)| Content {
                    bytes,
                    kind: version.kind,
                }),
                texts: texts.map(Into::into),
            })
        };
        changes
            .list
            .iter()
            .map(revision)
            .collect::<Result<_>>()
            .map(Self)
    }

    /// The files in `kept` stay as they are, whatever the mix.
    pub fn overlay(&self, mix: Mix, kept: impl Fn(&Revision) -> bool) -> Overlay {
        let vanished = self.inline_tests(|change| change.after.is_none(), Age::Original);
        // Tests that moved to a new file word for word are original ones.
        let has_only_moved = |revision: &Revision| {
            revision.change.before.is_none()
                && revision.side == Side::Rust
                && revision
                    .inline_tests(Age::New)
                    .iter()
                    .all(|test| vanished.contains(test))
        };
        let mixed = self
            .0
            .iter()
            .filter(|revision| !kept(revision))
            .filter_map(|revision| {
                let stays =
                    mix.code == Age::New && (revision.may_change || has_only_moved(revision));
                let content = (!stays).then(|| revision.mixed(mix))??;
                Some((revision.change.path.clone(), content))
            });
        Overlay(mixed.collect())
    }

    /// The deleted Rust files whose tests are nowhere now, and so cannot be run on the new code.
    pub fn lost_inline_tests(&self) -> impl Iterator<Item = &Revision<'a>> {
        let present = self.inline_tests(|change| change.before.is_none(), Age::New);
        self.0.iter().filter(move |revision| {
            revision.change.after.is_none()
                && !revision.may_change
                && revision
                    .inline_tests(Age::Original)
                    .iter()
                    .any(|test| !present.contains(test))
        })
    }

    fn inline_tests(&self, is_wanted: impl Fn(&Change) -> bool, age: Age) -> Vec<&str> {
        let wanted = self.0.iter().filter(|revision| is_wanted(revision.change));
        wanted
            .flat_map(|revision| revision.inline_tests(age))
            .collect()
    }
}

impl Revision<'_> {
    pub fn is_check_side(&self) -> bool {
        let [before, after] = [Age::Original, Age::New].map(|age| self.text(age).unwrap_or(""));
        self.side.has_check_side_changes(before, after)
    }

    fn text(&self, age: Age) -> Option<&str> {
        let [before, after] = self.texts.as_ref()?;
        Some(if age == Age::Original { before } else { after })
    }

    fn inline_tests(&self, age: Age) -> Vec<&str> {
        self.side.inline_tests(self.text(age).unwrap_or(""))
    }

    /// The file in this mix. `None` if that is how it stands.
    fn mixed(&self, mix: Mix) -> Option<Option<Content>> {
        let whole = |age| (age == Age::Original).then(|| self.before.clone());
        let checks = match self.side {
            Side::Dependencies => return None,
            Side::Code => return whole(mix.code),
            Side::Test => return whole(mix.tests),
            Side::Settings => return whole(mix.settings),
            Side::Manifest(_) => mix.settings,
            Side::Rust | Side::Doctests => mix.tests,
        };
        let version = match mix.code {
            Age::Original => self.change.before,
            Age::New => self.change.after,
        };
        // Inline tests come and go with their module.
        if checks == mix.code || (version.is_none() && self.side.has_inline_tests()) {
            return whole(mix.code);
        }
        let spliced = || self.side.splice(self.text(checks)?, self.text(mix.code)?);
        match spliced() {
            None => whole(checks),
            Some(text) if Some(&*text) == self.text(mix.code) => whole(mix.code),
            Some(text) if Some(&*text) == self.text(Age::New) => None,
            Some(text) => Some(Some(Content {
                bytes: text.into_bytes(),
                kind: FileKind::Plain,
            })),
        }
    }
}

/// Whether git may change a file's bytes as it checks it out, as for Git LFS or CRLF line ends.
fn converts_on_checkout(changes: &Changes) -> bool {
    let files = changes
        .tree
        .files
        .iter()
        .filter(|file| file_name(&file.path) == ".gitattributes");
    let mut rules =
        files.filter_map(|file| String::from_utf8(changes.after(&file.path).ok()??).ok());
    cfg!(windows)
        || rules.any(|rules| {
            ["filter=", "eol=crlf", "ident", "encoding="]
                .iter()
                .any(|rule| rules.contains(rule))
        })
}

fn checked_out(changes: &Changes, change: &Change) -> Result<Option<Vec<u8>>> {
    let place = changes.tree.place(&change.path);
    let holder = changes
        .tree
        .repositories
        .iter()
        .rfind(|Repository { top, .. }| place.starts_with(top));
    let Some((version, repository)) = change
        .before
        .filter(|v| v.kind != FileKind::Link)
        .zip(holder)
    else {
        return changes.before(change);
    };
    let (path, id) = (
        place.strip_prefix(&repository.top)?,
        String::from(version.id),
    );
    let arguments = [
        "cat-file".as_ref(),
        "--filters".as_ref(),
        "--path".as_ref(),
        path.as_os_str(),
        id.as_ref(),
    ];
    git(&repository.top, &arguments).map(Some)
}
