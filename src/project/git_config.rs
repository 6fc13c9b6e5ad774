//! The few settings that goalify takes from git's config.
//!
//! The files are listed here because gix-config's own search for them runs git. It differs from git
//! in three ways: a system file under a prefix such as `/opt/homebrew` is not read, `includeIf` must
//! be spelled in that letter case, and of two `path`s in one `[include]` the first wins.

use std::env::{home_dir, var_os};
use std::path::{Path, PathBuf};

use gix_config::file::{includes, init};
use gix_config::path::interpolate;
use gix_config::{Boolean, File, Source};

#[derive(Clone, Debug)]
pub struct GitConfig {
    /// The user's own ignore rules. A relative path starts at the top of the working tree.
    pub excludes_file: Option<PathBuf>,
    pub ignores_case: bool,
    pub is_sha256: bool,
}

impl GitConfig {
    /// A file that is missing, unreadable or malformed sets nothing, and the others still count.
    pub fn read(git_dir: &Path, common_dir: &Path) -> Self {
        let local = parse(common_dir.join("config"), Source::Local).unwrap_or_default();
        let format = local.string("extensions.objectFormat");
        let worktree = is_on(&local, "extensions.worktreeConfig")
            .then(|| parse(git_dir.join("config.worktree"), Source::Worktree));

        let system = system_file().and_then(|path| parse(path, Source::System));
        let users = user_files().into_iter();
        let mut all = system.unwrap_or_default();
        for file in users
            .filter_map(|path| parse(path, Source::User))
            .chain([local])
            .chain(worktree.flatten())
        {
            let _ = all.append(file);
        }
        let home = home_dir();
        let paths = interpolate::Context {
            home_dir: home.as_deref(),
            ..Default::default()
        };
        follow_includes(&mut all, git_dir, paths);

        Self {
            excludes_file: match all.path("core.excludesFile") {
                Some(path) => path.interpolate(paths).ok(),
                None => in_xdg_folder("ignore"),
            },
            ignores_case: is_on(&all, "core.ignoreCase"),
            is_sha256: format.is_some_and(|format| format == "sha256"),
        }
    }
}

fn parse(path: PathBuf, source: Source) -> Option<File> {
    // Opening a named pipe would wait for ever.
    let path = Some(path).filter(|path| path.is_file())?;
    File::from_path_no_includes(path, source).ok()
}

fn is_on(config: &File, key: &str) -> bool {
    matches!(config.boolean(key), Ok(Some(true)))
}

/// Done once all files are read, since the user's `includeIf` can ask about the repository's remotes.
fn follow_includes(config: &mut File, git_dir: &Path, paths: interpolate::Context) {
    let head = std::fs::read_to_string(git_dir.join("HEAD")).unwrap_or_default();
    let branch = head.strip_prefix("ref:").map(str::trim);
    let conditions = includes::conditional::Context {
        git_dir: Some(git_dir),
        branch_name: branch.and_then(|name| name.try_into().ok()),
    };
    let _ = config.resolve_includes(init::Options {
        includes: includes::Options::follow(paths, conditions),
        ..Default::default()
    });
}

fn system_file() -> Option<PathBuf> {
    let switch = var_os("GIT_CONFIG_NOSYSTEM").and_then(|value| Boolean::try_from(value).ok());
    match var_os("GIT_CONFIG_SYSTEM") {
        _ if switch.is_some_and(bool::from) => None,
        Some(path) => Some(path.into()),
        None if cfg!(windows) => {
            Some(Path::new(&var_os("ProgramFiles")?).join("Git/etc/gitconfig"))
        }
        None => Some("/etc/gitconfig".into()),
    }
}

/// Weakest first.
fn user_files() -> Vec<PathBuf> {
    if let Some(path) = var_os("GIT_CONFIG_GLOBAL") {
        return vec![path.into()];
    }
    let in_home = home_dir().map(|home| home.join(".gitconfig"));
    in_xdg_folder("config").into_iter().chain(in_home).collect()
}

/// Such as `~/.config/git/ignore`.
fn in_xdg_folder(name: &str) -> Option<PathBuf> {
    let moved = var_os("XDG_CONFIG_HOME").filter(|path| !path.is_empty());
    let folder = moved
        .map(PathBuf::from)
        .or_else(|| Some(home_dir()?.join(".config")))?;
    Some(folder.join("git").join(name))
}
