//! Which of the files that git ignores go into the scratch copy.
//!
//! An input such as `.env` must, or the checks cannot run. An output such as `dist/` must not, or
//! it would carry the new code or the new tests into a run of the old ones. Time tells them apart:
//! what has not changed since the originals were taken holds none of the work.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};

use walkdir::WalkDir;

use super::installed::Kind;
use crate::originals::{Changes, Side, Sides};
use crate::os::moment::Moment;
use crate::os::stamp::Stamp;
use crate::project::tree::{File, Tree, file_name, is_cache, relative};
use crate::shell::Word;
use crate::shell::variable::{Influence, influence};
use crate::text::{among, digest};

/// A larger folder of data is left out. The control shows whether the checks needed it.
const LARGEST_INPUT: u64 = 512 * 1024 * 1024;
/// No check needs these to be there, so they are never missed.
const DISPOSABLE: &str = ".claude .codex .coverage .eslintcache .gemini .gradle .hypothesis .idea .nyc_output \
    .turbo .vscode coverage htmlcov";
const COMPILED: &str = "a class d gcda gcno log o obj pyc tsbuildinfo";

#[derive(Default)]
pub struct Ignored {
    pub installed: Vec<(String, Kind)>,
    pub inputs: Vec<File>,
    pub empty_folders: Vec<String>,
    /// What the project has and the copy lacks, until a check builds it.
    pub left_out: Vec<String>,
}

impl Ignored {
    pub fn sort(changes: &Changes, sides: &Sides) -> Self {
        let (tree, since) = (changes.tree, changes.originals.since);
        let mut ignored = Self::default();
        for path in &tree.ignored {
            let (place, name) = (tree.place(path), file_name(path));
            let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
            let Ok(metadata) = place.symlink_metadata() else {
                continue;
            };
            let stamp = Stamp::of(&metadata);
            if let Some(kind) = Kind::of(&place) {
                ignored.installed.push((path.clone(), kind));
            } else if among(DISPOSABLE, name) {
            } else if place.is_dir() {
                ignored.add_folder(tree, path, since);
            } else if !metadata.is_file() && !metadata.is_symlink() {
            } else if among(COMPILED, extension) || stamp.size() > LARGEST_INPUT {
                ignored
                    .left_out
                    .extend((extension != "log").then(|| path.clone()));
            } else if stamp.changed() > since && is_check_side(sides, path) {
                ignored.left_out.push(path.clone());
            } else {
                let path = path.clone();
                ignored.inputs.push(File { path, stamp });
            }
        }
        ignored
    }

    /// All of it, if it is small and none of it is newer than `since`.
    fn add_folder(&mut self, tree: &Tree, path: &str, since: Moment) {
        let (mut files, mut folders, mut size) = (Vec::new(), Vec::new(), 0);
        let entries = WalkDir::new(tree.place(path)).into_iter();
        let wanted = entries.filter_entry(|entry| {
            !entry
                .file_name()
                .to_str()
                .is_some_and(|name| is_cache(name) || name == ".git")
        });
        for entry in wanted.flatten() {
            let Some((path, metadata)) =
                relative(&tree.top, entry.path()).zip(entry.metadata().ok())
            else {
                continue;
            };
            if metadata.is_dir() || entry.depth() == 0 {
                folders.push(path);
            } else if (metadata.is_file() || metadata.is_symlink()) && tree.get(&path).is_none() {
                let stamp = Stamp::of(&metadata);
                size += stamp.size();
                files.push(File { path, stamp });
                if stamp.changed() > since || size > LARGEST_INPUT {
                    return self.left_out.extend(folders.into_iter().next());
                }
            }
        }
        self.inputs.extend(files);
        self.empty_folders.extend(folders);
    }
}

/// A new `conftest.py` must not slip into the original checks by being ignored.
fn is_check_side(sides: &Sides, path: &str) -> bool {
    !file_name(path).starts_with(".env")
        && matches!(sides.by_name.of(path), Side::Test | Side::Settings)
}

/// When a file of an installed package last changed. There can be very many, so another thread
/// looks at them while the checks run.
pub fn last_installed_edit(tree: &Tree) -> Receiver<Option<Moment>> {
    let places: Vec<_> = tree.ignored.iter().map(|path| tree.place(path)).collect();
    let latest = |place: &PathBuf| {
        let stamps = Kind::of(place)?.stamps(place, usize::MAX);
        stamps.filter_map(|(_, stamp)| Some(stamp?.changed())).max()
    };
    let (sender, receiver) = channel();
    let look = move || _ = sender.send(places.iter().filter_map(latest).max());
    let _ = std::thread::Builder::new().spawn(look);
    receiver
}

/// Whether an ignored file on the check side has changed after `moment`.
pub fn has_ignored_edits(changes: &Changes, sides: &Sides, moment: Moment) -> bool {
    let tree = changes.tree;
    let is_newer = |stamp: Stamp| stamp.changed() > moment;
    tree.ignored.iter().any(|path| {
        let place = tree.place(path);
        if Kind::of(&place).is_some() {
            return false;
        }
        let entries = WalkDir::new(place).into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            !is_cache(&name) && !among(DISPOSABLE, &name)
        });
        let mut files = entries
            .flatten()
            .filter(|entry| !entry.file_type().is_dir());
        // In any other folder, tests are those that a build has compiled.
        (is_check_side(sides, path) || is_check_side(sides, &format!("{path}/file")))
            && files.any(|file| {
                file.metadata()
                    .is_ok_and(|found| is_newer(Stamp::of(&found)))
            })
    })
}

/// Changes when dependencies are installed, or another environment is chosen. A check that then
/// goes from failing to passing is not flaky, and shows no work.
pub fn installed_digest(tree: &Tree) -> u64 {
    let source = |path: &String| {
        let place = tree.place(path);
        match file_name(path).starts_with(".env") && place.is_file() {
            true => Some(digest(&Stamp::of(&place.metadata().ok()?))),
            false => Kind::of(&place)
                .filter(|kind| *kind != Kind::CargoTarget)
                .map(|kind| kind.digest(&place)),
        }
    };
    let mut sources: Vec<_> = tree.ignored.iter().filter_map(source).collect();
    // Hosts give each call some variables of its own, so most are known by name alone.
    let variable = |(name, value): (OsString, OsString)| {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        let steers = influence(&Word::Literal(format!("{name}={value}"))) == Influence::Steering;
        let picks_tools = among("PATH PYTHONPATH VIRTUAL_ENV CONDA_PREFIX JAVA_HOME", &name);
        (name != "OLDPWD").then(|| digest(&(&name, (steers || picks_tools).then_some(value))))
    };
    sources.extend(std::env::vars_os().filter_map(variable));
    sources.into_iter().fold(0, u64::wrapping_add)
}
