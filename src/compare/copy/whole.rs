//! Copies of the project as it stands, for `goalify run`. Nothing in them is compared.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};

use super::ProjectCopy;
use super::writer::Source;
use crate::compare::mix::Overlay;
use crate::compare::{GIT_PLACES, Scratch};
use crate::originals::{Changes, Originals, Sides};
use crate::os::path::real;
use crate::os::write::create_private_folder;
use crate::project::tree::{Scope, place_of};

type Variables = Vec<(OsString, OsString)>;

/// With the files as their own originals, no ignored file counts as built from later work.
fn as_it_stands<T>(scope: &Scope, work: impl FnOnce(&Changes, &Sides) -> Result<T>) -> Result<T> {
    let tree = scope.scan()?;
    let originals = Originals::take(scope, &tree)?;
    let changes = Changes::between(&originals, scope, &tree)?;
    work(&changes, &Sides::new(&changes, &[]))
}

/// Gives `work` the root in a private copy, and the environment for it. The copy is then deleted.
pub fn in_a_copy<T>(scope: &Scope, work: impl FnOnce(&Path, &Variables) -> Result<T>) -> Result<T> {
    let temporary = tempfile::tempdir()?;
    let folder = real(temporary.path()).join("private");
    create_private_folder(&folder)?;
    as_it_stands(scope, |changes, sides| {
        let mut copy = ProjectCopy::prepare(&Scratch { folder }, changes, sides)?;
        copy.lay_out(&Overlay::default())?;
        work(&place_of(&copy.top, &scope.root), &copy.variables)
    })
}

/// Gives the worktree at `top` the project's installed dependencies and other ignored inputs, unless
/// it `has_them`, and returns the environment that leads to them. `folder` takes what goes outside it.
pub fn furnish(scope: &Scope, top: &Path, folder: &Path, has_them: bool) -> Result<Variables> {
    create_private_folder(folder)?;
    as_it_stands(scope, |changes, sides| {
        let mut copy = ProjectCopy::at(top.to_owned(), folder.to_owned(), changes, sides);
        if has_them {
            copy.ignored = Default::default();
        }
        copy.install()?;
        for empty in &copy.ignored.empty_folders {
            fs_err::create_dir_all(place_of(top, empty))?;
        }
        for file in &copy.ignored.inputs {
            fs_err::create_dir_all(place_of(top, &file.path).with_file_name(""))?;
            let put = copy.writer().put(&file.path, Source::Ignored(file));
            put.with_context(|| format!("cannot copy {}", file.path))?;
        }
        // An agent may have to install packages, and git finds a worktree's files by itself.
        let is_unwanted =
            |name: &OsString| name == "UV_NO_SYNC" || GIT_PLACES.iter().any(|place| name == place);
        copy.variables.retain(|(name, _)| !is_unwanted(name));
        Ok(copy.variables)
    })
}
