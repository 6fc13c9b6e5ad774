//! Finding programs: the hosts, and our own hook.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::host::Host;
use crate::os::path::real;
use crate::setup::Places;
use crate::setup::hosts::{self, HOOK_PROGRAM};

/// On Windows, npm installs a host as a `.cmd` file.
const SUFFIXES: &[&str] = if cfg!(windows) {
    &[".exe", ".cmd", ".bat"]
} else {
    &[""]
};

/// Where an absolute path, or a name on PATH, leads to a program.
pub fn find(program: &str) -> Option<PathBuf> {
    if Path::new(program).is_absolute() {
        return Some(PathBuf::from(program)).filter(|path| is_program(path));
    }
    std::env::split_paths(&std::env::var_os("PATH")?)
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| {
            SUFFIXES
                .iter()
                .map(move |suffix| folder.join(format!("{program}{suffix}")))
        })
        .find(|path| is_program(path))
}

#[cfg(unix)]
fn is_program(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_program(path: &Path) -> bool {
    path.is_file()
}

/// The `goal-hook` beside this `goalify`. If PATH has a link to it, that link: package managers
/// keep it across upgrades, while the real file sits in a folder named after its version.
pub fn own_hook() -> Result<String> {
    let goalify = real(&std::env::current_exe()?);
    let beside = goalify.with_file_name(format!("{HOOK_PROGRAM}{EXE_SUFFIX}"));
    ensure!(
        is_program(&beside),
        "{} is missing; goalify and goal-hook are installed together",
        beside.display()
    );
    let link = find(HOOK_PROGRAM).filter(|link| real(link) == beside);
    let path = link.unwrap_or(beside);
    let text = path.to_str().map(str::to_owned);
    text.with_context(|| format!("{} is not a UTF-8 path; move goalify", path.display()))
}

/// The hosts whose program is on PATH or whose settings folder exists.
pub fn hosts(places: &Places) -> Vec<Host> {
    let is_here = |host: &Host| {
        let setup = hosts::of(*host);
        setup.config_folder(places).is_dir() || find(host.name()).is_some()
    };
    Host::ALL.into_iter().filter(is_here).collect()
}
