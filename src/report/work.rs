//! What the agent did to the project.

use serde::Serialize;

use super::prose::Prose;
use crate::goal::Receipt;
use crate::originals::ChangedFile;
use crate::text::{count, shorten_list};

#[derive(Serialize)]
pub struct WorkView {
    pub facts: Vec<(&'static str, Prose)>,
    /// The code. Tests and settings have a list of their own.
    pub files: Vec<Prose>,
    pub last_words: Option<Prose>,
}

impl WorkView {
    pub fn of(receipt: &Receipt) -> Self {
        let work = &receipt.work;
        let tests = work
            .tests
            .map(|tests| format!("{} before, {} after", tests.before, tests.after));
        let facts = [
            ("Commits", commits(receipt)),
            ("Files", files(receipt)),
            ("Tests", tests),
            ("Red to green", red_to_green(receipt)),
            (
                "Took",
                receipt.judged.as_ref().map(|_| duration(receipt.seconds)),
            ),
        ];
        let known = |(name, value): (_, Option<String>)| Some((name, Prose::new(&value?)));
        let code = work.files.iter().filter(|file| !file.check_side);
        Self {
            facts: facts.into_iter().filter_map(known).collect(),
            files: code.map(file).collect(),
            last_words: receipt.last_words.as_deref().map(Prose::new),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.facts.is_empty() && self.files.is_empty() && self.last_words.is_none()
    }
}

pub fn file(file: &ChangedFile) -> Prose {
    let (edit, added, removed) = (file.edit, file.lines_added, file.lines_removed);
    Prose::code(&file.path).then(&format!(" {edit} (+{added} −{removed})"))
}

fn commits(receipt: &Receipt) -> Option<String> {
    let short = |commit: &String| commit.chars().take(7).collect::<String>();
    let work = &receipt.work;
    receipt.judged.as_ref()?;
    Some(
        match (
            work.commit_at_start.as_ref().map(short),
            short(work.commit.as_ref()?),
        ) {
            (Some(start), end) if start == end => {
                format!("`{start}` throughout; nothing was committed")
            }
            (Some(start), end) => format!("from `{start}` to `{end}`"),
            (None, end) => format!("`{end}` at the end"),
        },
    )
}

/// An empty list may also mean that the originals could not be read, so it is not called none.
fn files(receipt: &Receipt) -> Option<String> {
    let files = Some(&receipt.work.files).filter(|files| !files.is_empty())?;
    let sum =
        |lines: fn(&ChangedFile) -> usize| files.iter().map(lines).fold(0, usize::saturating_add);
    Some(format!(
        "{} changed, +{} −{} lines",
        count(files.len(), "file", "files"),
        sum(|file| file.lines_added),
        sum(|file| file.lines_removed)
    ))
}

fn red_to_green(receipt: &Receipt) -> Option<String> {
    let red: Vec<_> = receipt
        .work
        .red_to_green
        .iter()
        .map(|command| Prose::code(command))
        .collect();
    let went_green = receipt.criteria.iter().filter(|entry| {
        let commands = super::commands::of(entry);
        red.iter()
            .flat_map(Prose::codes)
            .any(|red| commands.iter().any(|own| own == red))
    });
    let numbers: Vec<_> = went_green.map(|entry| entry.standing.number).collect();
    match numbers.as_slice() {
        [] => None,
        [one] => Some(format!("criterion {one}")),
        many => Some(format!("criteria {}", shorten_list(many, 20))),
    }
}

pub fn duration(seconds: u64) -> String {
    match seconds {
        0 => "under a second".to_owned(),
        1..60 => count(seconds as usize, "second", "seconds"),
        60..3600 => format!("{} min", seconds / 60),
        _ => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}
