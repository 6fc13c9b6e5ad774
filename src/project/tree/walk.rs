//! Lists a tree by git's ignore rules, without running git.
//!
//! The `ignore` crate's walker was passed over: it misses tracked files that a rule matches,
//! applies rules from above a repository, and sleeps a millisecond when run in parallel.

use std::fs::DirEntry;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};

use super::rules::{Base, Rules};
use super::{File, Tree, file_name, name_of, place_of, relative};
use crate::os::parallel::in_parallel;
use crate::os::stamp::Stamp;
use crate::project::{GOAL_FOLDER, Repository};

const MOST_FILES: usize = 500_000;

/// These change when code is merely run or looked at, so they count only where git tracks them.
pub fn is_cache(name: &str) -> bool {
    matches!(
        name,
        "__pycache__" | ".pytest_cache" | ".mypy_cache" | ".ruff_cache" | ".DS_Store"
    )
}

/// These never count, since `git add -A` after a pass would otherwise outdate it.
pub fn is_left_out(path: &str) -> bool {
    (path.ends_with(".DS_Store") && file_name(path) == ".DS_Store")
        || (path.ends_with(".pyc") && path.split('/').any(is_cache))
}

/// A folder with one of these in it is a virtual environment or a build's output. Like
/// `node_modules`, it is ignored whether or not a rule says so.
const MARKS_OF_A_TOOLS_FOLDER: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];

struct Folder {
    path: PathBuf,
    /// Its name in the tree, with a closing slash unless it is the root.
    prefix: String,
    rules: Rules,
}

#[derive(Default)]
struct Listing {
    files: Vec<File>,
    empty: Option<String>,
    hidden: Vec<String>,
    subfolders: Vec<Folder>,
    /// What the rules left out. Git may track some of it all the same.
    ignored: Vec<String>,
    caches: Vec<String>,
    repository: Option<Repository>,
}

pub fn walk(root: &Path) -> Result<Tree> {
    let (repository, rules) = inherited(root).unzip();
    let mut level = vec![Folder {
        path: root.to_owned(),
        prefix: String::new(),
        rules: rules.unwrap_or_default(),
    }];
    let mut tree = Tree {
        top: root.to_owned(),
        repositories: Vec::from_iter(repository),
        ..Tree::default()
    };
    let (seen, mut caches) = (AtomicUsize::new(0), Vec::new());
    let mut runs = Vec::new();
    while !level.is_empty() {
        let listings = in_parallel(&level, |folder| list(folder, &seen));
        level.clear();
        for listing in listings {
            let listing = listing?;
            runs.extend(Some(listing.files).filter(|files| !files.is_empty()));
            tree.empty_folders.extend(listing.empty);
            tree.hidden.extend(listing.hidden);
            level.extend(listing.subfolders);
            tree.ignored.extend(listing.ignored);
            caches.extend(listing.caches);
            tree.repositories.extend(listing.repository);
        }
    }
    // Each folder's files are sorted, so this leaves little for the last sort to do.
    runs.sort_unstable_by(|a, b| a[0].path.cmp(&b[0].path));
    tree.files.reserve(runs.iter().map(Vec::len).sum());
    tree.files.extend(runs.into_iter().flatten());
    let mut tracked = Vec::new();
    for repository in &tree.repositories {
        tracked.extend(tracked_among(&tree.ignored, repository, root)?);
        let cached = tracked_among(&caches, repository, root)?;
        tracked.extend(cached.into_iter().filter(|path| !is_left_out(path)));
    }
    for path in tracked {
        let place = tree.place(&path);
        match Repository::at(&place).filter(|_| !place.is_symlink()) {
            Some(_) => tree.graft(&path, walk(&place)?),
            None => tree.files.extend(file_at(path, &place)),
        }
    }
    tree.repositories
        .retain(|repository| repository.top.starts_with(root));
    tree.sort();
    Ok(tree)
}

/// The repository around `root` and its rules down to there. One that ignores
/// `root` itself, as a repository of dotfiles does, has no say.
pub fn inherited(root: &Path) -> Option<(Repository, Rules)> {
    let repository = Repository::around(root)?;
    let base = |folder: &Path| match relative(folder, root) {
        Some(down) if !down.is_empty() => Base::Above(down + "/"),
        _ => Base::Within(0),
    };
    let mut rules = Rules::of_repository(&repository, &base(&repository.top));
    let above = root
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(&repository.top));
    for (levels_up, folder) in above.collect::<Vec<_>>().into_iter().enumerate().rev() {
        rules = rules.with_file(&folder.join(".gitignore"), base(folder));
        if rules.ignores_ancestor(levels_up) {
            return None;
        }
    }
    Some((repository, rules))
}

fn list(folder: &Folder, seen: &AtomicUsize) -> Result<Listing> {
    let mut listing = Listing::default();
    let own_name = || folder.prefix.trim_end_matches('/').to_owned();
    let entries = match std::fs::read_dir(&folder.path) {
        Ok(entries) => entries,
        // Git passes over these too: a folder just deleted, or a container's data.
        Err(error) if is_out_of_reach(&error) && !folder.prefix.is_empty() => {
            listing
                .hidden
                .extend((error.kind() != ErrorKind::NotFound).then(own_name));
            return Ok(listing);
        }
        Err(error) => {
            return Err(error).with_context(|| format!("cannot list {}", folder.path.display()));
        }
    };
    let mut named = Vec::new();
    for entry in entries {
        let entry = entry.with_context(|| format!("cannot list {}", folder.path.display()))?;
        let name = entry.file_name();
        named.push((
            [&folder.prefix, &*name_of(name.as_encoded_bytes())].concat(),
            entry,
        ));
    }
    let name_at = folder.prefix.len();

    let is_a_mark = |(path, _): &(String, _)| MARKS_OF_A_TOOLS_FOLDER.contains(&&path[name_at..]);
    if !folder.prefix.is_empty() && named.iter().any(is_a_mark) {
        listing.ignored.push(own_name());
        return Ok(listing);
    }
    if !folder.prefix.is_empty() && named.is_empty() {
        match is_a_mount(&folder.path) {
            true => listing.hidden.push(own_name()),
            false => listing.empty = Some(own_name()),
        }
    }

    let mut rules = folder.rules.clone();
    if !folder.prefix.is_empty()
        && named.iter().any(|(path, _)| &path[name_at..] == ".git")
        && let Some(inner) = Repository::at(&folder.path)
    {
        if inner.is_a_nested_checkout() {
            return Ok(listing);
        }
        rules = Rules::of_repository(&inner, &Base::Within(name_at));
        listing.repository = Some(inner);
    }
    // Git does not follow a link there.
    let is_rules = |(path, entry): &(String, DirEntry)| {
        &path[name_at..] == ".gitignore" && !entry.file_type().is_ok_and(|kind| kind.is_symlink())
    };
    // A check's script under `.goal/` counts, even where the briefs there are ignored.
    if named.iter().any(is_rules) && !folder.path.ends_with(GOAL_FOLDER) {
        rules = rules.with_file(&folder.path.join(".gitignore"), Base::Within(name_at));
    }

    for (path, entry) in named {
        let name = &path[name_at..];
        if name == ".git" || is_left_out(&path) {
            continue;
        }
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        let holds_briefs = name == GOAL_FOLDER;
        if is_cache(name) {
            listing.caches.push(path);
        } else if name == "node_modules" || (rules.ignores(&path, is_folder) && !holds_briefs) {
            listing.ignored.push(path);
        } else if is_folder {
            listing.subfolders.push(Folder {
                path: entry.path(),
                prefix: path + "/",
                rules: if holds_briefs {
                    Rules::default()
                } else {
                    rules.clone()
                },
            });
        } else {
            match entry.metadata() {
                Ok(metadata) if metadata.is_file() || metadata.is_symlink() => {
                    let stamp = Stamp::of(&metadata);
                    listing.files.push(File { path, stamp });
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                // A sandbox hides a file by mounting a device over it.
                _ => listing.hidden.push(path),
            }
        }
    }
    listing.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    let found = listing.files.len();
    ensure_within_limit(seen.fetch_add(found, Ordering::Relaxed) + found)?;
    Ok(listing)
}

fn ensure_within_limit(files: usize) -> Result<()> {
    ensure!(
        files <= MOST_FILES,
        "the project has over 500,000 files; list generated folders in .gitignore, \
         or move the project to a repository of its own"
    );
    Ok(())
}

fn is_out_of_reach(error: &std::io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound | ErrorKind::PermissionDenied
    )
}

/// A sandbox hides a folder by mounting an empty one over it.
#[cfg(unix)]
fn is_a_mount(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let device = |path: &Path| path.metadata().map(|metadata| metadata.dev()).ok();
    device(folder) != device(&folder.join(".."))
}

#[cfg(not(unix))]
fn is_a_mount(_folder: &Path) -> bool {
    false
}

fn file_at(path: String, place: &Path) -> Option<File> {
    let metadata = place.symlink_metadata().ok()?;
    let stamp = Stamp::of(&metadata);
    (metadata.is_file() || metadata.is_symlink()).then_some(File { path, stamp })
}

/// The files and submodules that git tracks at or below the `ignored` paths.
fn tracked_among(ignored: &[String], repository: &Repository, root: &Path) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for path in ignored {
        if let Some(wanted) = relative(&repository.top, &place_of(root, path)) {
            let found = repository.tracked()?.at_or_below(&wanted);
            paths.extend(
                found.filter_map(|found| {
                    relative(root, &place_of(&repository.top, &name_of(found)))
                }),
            );
        }
    }
    Ok(paths)
}
