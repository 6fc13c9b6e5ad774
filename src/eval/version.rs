//! One version of a skill: its `SKILL.md` and the files that it refers to, from disk or from git.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::git::Revision;
use super::text::without_comments;
use crate::skill::{self, ENTRY};
use crate::text::{LIMIT, Source, clip};

/// The endings of the files that a skill can refer to.
const EXTENSIONS: [&str; 3] = ["md", "markdown", "txt"];

pub struct Version {
    /// What to call it in a report.
    pub path: String,
    /// The name of the folder that holds it.
    pub folder: String,
    pub text: String,
    /// Named by their path from that folder.
    pub references: Vec<Source>,
}

impl Version {
    /// The skills that `argument` names: a file, a folder to search, or `REV:PATH` in git.
    pub fn find(argument: &Path) -> Result<Vec<Self>> {
        let name = argument.to_string_lossy();
        let found = match name.split_once(':') {
            _ if argument.is_dir() => Self::under(argument)?,
            Some((revision, path)) if !argument.exists() && !argument.is_absolute() => {
                Self::in_git(Path::new("."), revision, path).with_context(|| {
                    format!("{name} is not a file, and cannot be read as REV:PATH")
                })?
            }
            _ => vec![Self::on_disk(argument)?],
        };
        if found.is_empty() {
            bail!("found no {ENTRY} at {name}; name a skill's file or a folder that holds one");
        }
        Ok(found)
    }

    /// A skill that is held in memory, with its `SKILL.md` first.
    pub fn of_files(path: &str, files: &[skill::File]) -> Result<Self> {
        let entry = files.first().context("a skill needs a file")?;
        let folder = entry.path.split('/').next().unwrap_or_default();
        Self::new(path.into(), folder.into(), entry.text.clone(), |name| {
            let file = files
                .iter()
                .find(|file| file.path == format!("{folder}/{name}"));
            Ok(file.map(|file| file.text.clone()))
        })
    }

    fn under(folder: &Path) -> Result<Vec<Self>> {
        let wanted = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || ![".git", "node_modules"]
                    .iter()
                    .any(|n| entry.file_name() == *n)
        };
        let mut found = Vec::new();
        // Skills folders are often made of links. One that dangles or loops holds no skill.
        for entry in WalkDir::new(folder)
            .follow_links(true)
            .into_iter()
            .filter_entry(wanted)
        {
            match entry {
                Ok(entry) if entry.file_type().is_file() && is_entry(entry.file_name()) => {
                    found.push(Self::on_disk(entry.path())?);
                }
                Err(error) if !error.path().is_some_and(Path::is_symlink) => bail!("{error}"),
                _ => {}
            }
        }
        found.sort_by_cached_key(|version| natural_order(&version.path));
        Ok(found)
    }

    fn on_disk(file: &Path) -> Result<Self> {
        let source = Source::read(file)?;
        let absolute = std::path::absolute(file)?;
        let parent = absolute.parent().unwrap_or(&absolute);
        // A linked folder keeps the link's name, as a host sees it. Only `..` has to be resolved.
        let folder = match parent.file_name() {
            Some(name) => name.to_owned(),
            None => parent
                .canonicalize()?
                .file_name()
                .unwrap_or_default()
                .to_owned(),
        };
        Self::new(
            source.name,
            folder.to_string_lossy().into(),
            source.text,
            |name| {
                let path = parent.join(name);
                let wanted = path.is_file() && path != absolute;
                wanted.then(|| Ok(Source::read(&path)?.text)).transpose()
            },
        )
    }

    /// The skills at or under `path` in a revision of the repository around `folder`.
    pub(super) fn in_git(folder: &Path, name: &str, path: &str) -> Result<Vec<Self>> {
        let revision = Revision { folder, name };
        let mut entries = revision.files(path)?;
        let file_name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
        if !matches!(&entries[..], [one] if file_name(one) == file_name(path)) {
            entries.retain(|entry| is_entry(file_name(entry)));
        }
        entries.sort_by_cached_key(|entry| natural_order(entry));
        let read = |entry: &String| {
            let (parent, _) = entry.split_at(entry.len() - file_name(entry).len());
            let beside = BTreeSet::from_iter(revision.files(parent)?);
            let folder = match parent {
                "" => revision.top_name()?,
                _ => file_name(parent.trim_end_matches('/')),
            };
            let source = revision.read(entry)?;
            Self::new(source.name, folder, source.text, |name| {
                let path = format!("{parent}{name}");
                let wanted = beside.contains(&path) && path != *entry;
                wanted.then(|| Ok(revision.read(&path)?.text)).transpose()
            })
        };
        entries.iter().map(read).collect()
    }

    /// `read` gives the text of a file beside the skill, if there is one of that name.
    fn new(
        path: String,
        folder: String,
        text: String,
        read: impl Fn(&str) -> Result<Option<String>>,
    ) -> Result<Self> {
        skill::check_front_matter(&text).with_context(|| format!("cannot score {path}"))?;
        let mut size = text.len();
        let mut references = Vec::new();
        for name in mentioned_files(&without_comments(&text)) {
            let Some(text) = read(name)? else { continue };
            size += text.len();
            if size as u64 > LIMIT {
                bail!(
                    "{path} with the files that it refers to is over the limit of 4 MB; move bulky data out of them"
                );
            }
            references.push(Source {
                name: name.to_owned(),
                text,
            });
        }
        Ok(Self {
            path,
            folder,
            text,
            references,
        })
    }
}

fn is_entry(file_name: impl AsRef<OsStr>) -> bool {
    file_name.as_ref().eq_ignore_ascii_case(ENTRY)
}

/// The Markdown and text files that `text` names, in a link or otherwise, as relative paths
/// that stay inside the skill's folder.
fn mentioned_files(text: &str) -> BTreeSet<&str> {
    let in_path = |c: char| c.is_alphanumeric() || "._-/".contains(c);
    let mut names = BTreeSet::new();
    let mut done = 0;
    for dot in memchr::memchr_iter(b'.', text.as_bytes()) {
        let after = &text[dot + 1..];
        let starts_with =
            |extension: &&str| clip(after, extension.len()).eq_ignore_ascii_case(extension);
        if dot < done || !EXTENSIONS.iter().any(starts_with) {
            continue;
        }
        let before = text[..dot].trim_end_matches(in_path);
        done = text.len() - after.trim_start_matches(in_path).len();
        let mut name = text[before.len()..done].trim_end_matches('.');
        // As in `${CLAUDE_SKILL_DIR}/notes.md` and `<this skill>/notes.md`.
        if before.ends_with(['}', '>']) {
            name = name.trim_start_matches('/');
        }
        let name = name.trim_start_matches("./");
        let extension = name.rsplit('.').next().unwrap_or_default();
        let is_text = EXTENSIONS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(extension));
        if is_text && !name.split('/').any(|part| matches!(part, "" | "..")) {
            names.insert(name);
        }
    }
    names
}

/// Sorts `v1.9` before `v1.10`.
fn natural_order(path: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = path
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let width = |run: &[u8]| {
        if run[0].is_ascii_digit() {
            run.len()
        } else {
            usize::MAX
        }
    };
    runs.map(|run| (width(run), run.to_vec())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mentions_stay_inside_the_skills_folder() {
        let text = "See [a](./refs/a.md#top), `b.TXT`. And ${CLAUDE_SKILL_DIR}/c.md. \
                    Not /etc/d.md, ~/e.md, ../f.md, https://x.invalid/g.md, run.py, \
                    h.txt.gz or i.mdb";
        assert_eq!(
            Vec::from_iter(mentioned_files(text)),
            ["b.TXT", "c.md", "refs/a.md"]
        );
    }

    #[test]
    fn versions_sort_by_number() {
        assert!(natural_order("v1.9/a") < natural_order("v1.10/a"));
    }
}
