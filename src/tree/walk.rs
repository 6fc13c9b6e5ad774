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
use super::{File, Stamp, Tree, relative};
use crate::parallel::in_parallel;
use crate::project::{GOAL_FOLDER, Repository};

const MOST_FILES: usize = 500_000;

/// Never part of the tree, ignored or not. The caches change when code is merely run or looked at.
const LEFT_OUT: [&str; 7] = [
    ".git",
    GOAL_FOLDER,
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".DS_Store",
];

struct Folder {
    path: PathBuf,
    /// Its name in the tree, with a closing slash unless it is the root.
    prefix: String,
    rules: Rules,
}

#[derive(Default)]
struct Listing {
    files: Vec<File>,
    own: Option<File>,
    subfolders: Vec<Folder>,
    /// What the rules left out. Git may track some of it all the same.
    ignored: Vec<String>,
    repository: Option<Repository>,
}

pub fn walk(root: &Path) -> Result<Tree> {
    let (repository, rules) = inherited(root).unzip();
    let mut repositories = Vec::from_iter(repository);
    let mut level = vec![Folder {
        path: root.to_owned(),
        prefix: String::new(),
        rules: rules.unwrap_or_default(),
    }];
    let mut tree = Tree {
        root: root.to_owned(),
        ..Tree::default()
    };
    let mut ignored = Vec::new();
    let seen = AtomicUsize::new(0);
    while !level.is_empty() {
        let listings = in_parallel(&level, |folder| list(folder, &seen));
        level.clear();
        for listing in listings {
            let listing = listing?;
            tree.files.extend(listing.files);
            tree.folders.extend(listing.own);
            level.extend(listing.subfolders);
            ignored.extend(listing.ignored);
            repositories.extend(listing.repository);
        }
    }
    for repository in &repositories {
        tree.files
            .extend(tracked_among(&ignored, repository, root)?);
    }
    tree.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    tree.files.dedup_by(|a, b| a.path == b.path);
    Ok(tree)
}

/// The repository around `root` and its rules down to there. One that ignores
/// `root` itself, as a repository of dotfiles does, has no say.
fn inherited(root: &Path) -> Option<(Repository, Rules)> {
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
    let entries = match std::fs::read_dir(&folder.path) {
        Ok(entries) => entries,
        // Git passes over these too: a folder just deleted, or a container's data.
        Err(error) if is_out_of_reach(&error) && !folder.prefix.is_empty() => return Ok(listing),
        Err(error) => {
            return Err(error).with_context(|| format!("cannot list {}", folder.path.display()));
        }
    };
    let mut named = Vec::new();
    for entry in entries {
        let entry = entry.with_context(|| format!("cannot list {}", folder.path.display()))?;
        let name = entry.file_name();
        named.push(([&folder.prefix, &*name.to_string_lossy()].concat(), entry));
    }
    let name_at = folder.prefix.len();

    let mut rules = folder.rules.clone();
    if !folder.prefix.is_empty()
        && named.iter().any(|(path, _)| &path[name_at..] == ".git")
        && let Some(inner) = Repository::at(&folder.path)
    {
        if inner.is_linked_worktree() {
            return Ok(listing);
        }
        rules = Rules::of_repository(&inner, &Base::Within(name_at));
        listing.repository = Some(inner);
    }
    // Git does not follow a link there.
    let is_rules = |(path, entry): &(String, DirEntry)| {
        &path[name_at..] == ".gitignore" && !entry.file_type().is_ok_and(|kind| kind.is_symlink())
    };
    if named.iter().any(is_rules) {
        rules = rules.with_file(&folder.path.join(".gitignore"), Base::Within(name_at));
    }
    listing.own = file_at(folder.prefix.clone(), &folder.path);

    for (path, entry) in named {
        if LEFT_OUT.contains(&&path[name_at..]) {
            continue;
        }
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if rules.ignores(&path, is_folder) {
            listing.ignored.push(path);
        } else if is_folder {
            listing.subfolders.push(Folder {
                path: entry.path(),
                prefix: path + "/",
                rules: rules.clone(),
            });
        } else if let Ok(metadata) = entry.metadata()
            && (metadata.is_file() || metadata.is_symlink())
        {
            let stamp = Stamp::of(&metadata);
            listing.files.push(File { path, stamp });
        }
    }
    let found = listing.files.len();
    ensure_within_limit(seen.fetch_add(found, Ordering::Relaxed) + found)?;
    Ok(listing)
}

fn ensure_within_limit(files: usize) -> Result<()> {
    ensure!(
        files <= MOST_FILES,
        "the project has over 500,000 files; list generated folders in .gitignore, \
         or set `root` in the brief to a smaller folder"
    );
    Ok(())
}

fn is_out_of_reach(error: &std::io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound | ErrorKind::PermissionDenied
    )
}

fn file_at(path: String, place: &Path) -> Option<File> {
    let stamp = Stamp::of(&place.symlink_metadata().ok()?);
    Some(File { path, stamp })
}

/// The files that git tracks at or below the `ignored` paths, those of submodules included.
fn tracked_among(ignored: &[String], repository: &Repository, root: &Path) -> Result<Vec<File>> {
    let mut files = Vec::new();
    if ignored.is_empty() {
        return Ok(files);
    }
    let tracked = repository.tracked()?;
    for path in ignored {
        let Some(wanted) = relative(&repository.top, &root.join(path)) else {
            continue;
        };
        for found in tracked.at_or_below(&wanted) {
            let place = repository.top.join(&*found);
            let Some(path) = relative(root, &place) else {
                continue;
            };
            match Repository::at(&place).filter(|_| !place.is_symlink()) {
                Some(_) => files.extend(walk(&place)?.files.into_iter().map(|file| File {
                    path: format!("{path}/{}", file.path),
                    ..file
                })),
                None => files.extend(file_at(path, &place)),
            }
        }
    }
    Ok(files)
}
