//! A host's settings files, where a later one overrides an earlier one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Check, Topic};
use crate::setup::hosts::Setup;
use crate::setup::install::files;
use crate::setup::install::settings::Settings;

#[derive(Default)]
pub struct Layers {
    pub files: Vec<(PathBuf, Value)>,
    /// One for each file that is there but cannot be read.
    pub faults: Vec<Check>,
}

impl Layers {
    /// Reads the JSON or TOML files that exist.
    pub fn read(setup: &dyn Setup, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut layers = Self::default();
        for path in paths {
            match parse(setup, &path) {
                Ok(value) => layers.files.push((path, value)),
                Err(error) => layers.faults.push(unreadable(&error)),
            }
        }
        layers
    }

    /// Each file's value at this JSON pointer.
    pub fn all<'a>(&'a self, pointer: &'a str) -> impl Iterator<Item = (&'a Path, &'a Value)> {
        let files = self.files.iter();
        files.filter_map(move |(path, value)| Some((path.as_path(), value.pointer(pointer)?)))
    }

    /// The file that has the last word on this switch, if it sets it to `wanted`.
    pub fn sets<'a>(&'a self, pointer: &'a str, wanted: bool) -> Option<&'a Path> {
        let (file, value) = self.all(pointer).last()?;
        (*value == wanted).then_some(file)
    }

    /// The strings in every file's list at this pointer.
    pub fn strings<'a>(&'a self, pointer: &'a str) -> impl Iterator<Item = (&'a Path, &'a str)> {
        self.all(pointer)
            .flat_map(|(file, list)| strings(list).map(move |text| (file, text)))
    }
}

/// The strings in a list, or the one that stands in its place.
pub fn strings(list: &Value) -> impl Iterator<Item = &str> {
    let items = list.as_array().into_iter().flatten().chain([list]);
    items.filter_map(Value::as_str)
}

fn parse(setup: &dyn Setup, path: &Path) -> Result<Value> {
    let text = files::read(path)?.unwrap_or_default();
    if path.extension() == Some("toml".as_ref()) {
        let parsed = toml_edit::de::from_str(&text).map_err(|error| {
            // The full error quotes the line, which may hold a key.
            anyhow::Error::msg(error.message().to_owned())
        });
        parsed.with_context(|| format!("{} is not valid TOML", path.display()))
    } else {
        Ok(Settings::parse(setup, path, &text)?.value())
    }
}

pub(super) fn unreadable(error: &anyhow::Error) -> Check {
    Check::problem(Topic::Settings, format!("{error:#}"), "repair that file")
}

/// The files in `folder` that have this extension, by name.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension() == Some(extension.as_ref()));
    paths.sort();
    paths
}
