//! What lies outside the project, and would lead a check from the copy back into it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use super::installed::Kind;
use super::{Relocation, files};
use crate::compare::GIT_PLACES;
use crate::originals::Changes;
use crate::os::path::real;
use crate::project::tree::{Scope, file_name, join, parent};

/// An editable install into a shared interpreter, as is usual in CI, names the project in `sys.path`.
const SITECUSTOMIZE: &str = include_str!("../../../templates/sitecustomize.py");

/// The active virtual environment or Poetry's, if it is not in the project.
pub fn outside_venv(scope: &Scope) -> Option<PathBuf> {
    let poetrys = || {
        let root = Some(scope.root_folder())
            .filter(|root| root.join("poetry.lock").exists() || mentions_poetry(root))?;
        let mut poetry = Command::new("poetry");
        poetry
            .args(["env", "info", "--path"])
            .current_dir(root)
            .stdin(Stdio::null());
        Some(
            String::from_utf8(poetry.output().ok()?.stdout)
                .ok()?
                .trim()
                .into(),
        )
    };
    let venv: PathBuf = std::env::var_os("VIRTUAL_ENV")
        .map(PathBuf::from)
        .or_else(poetrys)?;
    (Kind::of(&venv) == Some(Kind::Venv)
        && !real(&venv).starts_with(&scope.top)
        && !venv.starts_with(&scope.top))
    .then_some(venv)
}

fn mentions_poetry(root: &Path) -> bool {
    std::fs::read_to_string(root.join("pyproject.toml"))
        .is_ok_and(|text| text.contains("[tool.poetry"))
}

/// `folder` is where the copy's own files are kept, and `top` is the copy.
pub fn variables(
    scope: &Scope,
    relocation: &Relocation,
    folder: &Path,
    top: &Path,
) -> Result<Vec<(OsString, OsString)>> {
    let mut variables: Vec<(OsString, OsString)> = Vec::new();
    for (name, value) in std::env::vars_os() {
        let moved = value.to_str().map(|value| relocation.apply_to_text(value));
        variables.extend(
            moved
                .filter(|moved| value != **moved && name != "HOME")
                .map(|moved| (name, moved.into())),
        );
    }
    let mut set = |name: &str, value: OsString| variables.push((name.into(), value));
    for (name, place) in GIT_PLACES
        .into_iter()
        .zip([".git", "", ".git/index", ".git"])
    {
        if std::env::var_os(name).is_some() {
            set(name, top.join(place).into());
        }
    }
    // Installing from the copy would point the user's own environment at it.
    set("UV_NO_SYNC", "1".into());
    set("PIP_REQUIRE_VIRTUALENV", "1".into());
    let python = folder.join("python");
    fs_err::create_dir_all(&python)?;
    fs_err::write(python.join("sitecustomize.py"), SITECUSTOMIZE)?;
    let own = std::env::var("PYTHONPATH").map(|own| relocation.apply_to_text(&own));
    let folders = std::iter::once(python).chain(own.iter().flat_map(std::env::split_paths));
    set("PYTHONPATH", std::env::join_paths(folders)?);
    set("GOALIFY_PROJECT", scope.top.clone().into());
    set("GOALIFY_COPY", top.into());
    for (setting, names) in [
        (
            "target-dir",
            ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"].as_slice(),
        ),
        ("build-dir", &["CARGO_BUILD_BUILD_DIR"]),
    ] {
        let is_outside = |name| {
            std::env::var_os(name)
                .is_some_and(|path| !scope.root_folder().join(path).starts_with(&scope.top))
        };
        if names.iter().any(is_outside)
            || cargo_settings(&scope.top).any(|text| text.contains(setting))
        {
            set(names[0], folder.join("cargo-target").into());
        }
    }
    Ok(variables)
}

/// Cargo's settings files in the project's top folder, above it, and in the user's own.
fn cargo_settings(top: &Path) -> impl Iterator<Item = String> {
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let folders = top
        .ancestors()
        .map(|folder| folder.join(".cargo"))
        .chain(home);
    let files = folders.flat_map(|folder| [folder.join("config.toml"), folder.join("config")]);
    files.filter_map(|file| std::fs::read_to_string(file).ok())
}

/// A manifest may depend on a folder beside the project, as with `path = "../dep"`.
/// If a link cannot be made, the control fails.
pub fn link_siblings(changes: &Changes, top: &Path) {
    const MANIFESTS: [&str; 5] = [
        "Cargo.toml",
        "go.mod",
        "go.work",
        "package.json",
        "pyproject.toml",
    ];
    let tree = changes.tree;
    for manifest in tree
        .files
        .iter()
        .filter(|file| MANIFESTS.contains(&file_name(&file.path)))
    {
        let text = std::fs::read_to_string(tree.place(&manifest.path)).unwrap_or_default();
        let words = text.split(|c: char| c.is_whitespace() || "\"':=,".contains(c));
        for path in words.filter(|word| word.starts_with("../")) {
            let beside = join(&format!("top/{}", parent(&manifest.path)), path).unwrap_or_default();
            let sibling = beside
                .split('/')
                .next()
                .filter(|name| !["top", ""].contains(name));
            if let Some(name) = sibling.filter(|name| tree.top.with_file_name(name).is_dir()) {
                let sibling = tree.top.with_file_name(name);
                let _ = files::link(&sibling, &top.with_file_name(name), &sibling);
            }
        }
    }
}
