//! Starts a brief, with the checks that the project already has.

mod checks;
mod placeholders;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;

pub use placeholders::unfilled;

use crate::brief::{Expect, explicit_form};
use crate::project::GOAL_FOLDER;
use crate::template;
use crate::text::{one_line, slug};

const TEMPLATE: &str = include_str!("../../templates/brief.md");

#[derive(Serialize)]
pub struct Started {
    pub path: PathBuf,
    /// The commands that were filled in.
    pub checks: Vec<String>,
}

/// Writes `.goal/<slug>.md` under `root`, unless it exists.
pub fn start(root: &Path, title: &str) -> Result<Started> {
    let found = checks::find(root);
    let criteria = found.iter().map(|(purpose, command)| {
        format!(
            "{} {}",
            purpose.words(),
            explicit_form(command, &Expect::Success)
        )
    });
    let values =
        serde_json::json!({"title": heading(title), "criteria": criteria.collect::<Vec<_>>()});
    let text = template::render("brief.md", TEMPLATE, &values)?;
    let folder = root.join(GOAL_FOLDER);
    fs_err::create_dir_all(&folder)?;
    let name = slug(title, 60).unwrap_or_else(|| "brief".to_owned());
    let path = folder.join(name + ".md");
    match std::fs::File::create_new(&path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => bail!(
            "{} already exists; edit it, or give another title: goalify init \"TITLE\"",
            path.display()
        ),
        file => file
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?,
    }
    let checks = found.into_iter().map(|(_, command)| command).collect();
    Ok(Started { path, checks })
}

/// `title` on one line, with nothing that Markdown would act on.
fn heading(title: &str) -> String {
    let mut heading = String::new();
    let title = one_line(title, 200);
    for (at, c) in title.char_indices() {
        // As in `split_with_spans`, where it starts no emphasis.
        let joins_words = c == '_'
            && title[..at].ends_with(char::is_alphanumeric)
            && title[at + 1..].starts_with(char::is_alphanumeric);
        heading.extend(("\\`*_[]<>#&".contains(c) && !joins_words).then_some('\\'));
        heading.push(c);
    }
    heading
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_underscore_is_escaped_only_where_it_could_be_emphasis() {
        assert_eq!(heading("Add split_with_spans"), "Add split_with_spans");
        assert_eq!(heading("Fix __init__"), r"Fix \_\_init\_\_");
    }
}
