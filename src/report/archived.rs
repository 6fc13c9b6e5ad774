//! Receipts that are kept as files, as under `.goal/done/`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::goal::Receipt;
use crate::os::moment::Moment;
use crate::project::{DONE_FOLDER, GOAL_FOLDER, Repository};
use crate::text::Source;

pub fn read(path: &Path) -> Result<Receipt> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    const WHAT_TO_NAME: &str = "name a brief, an ID from `goalify list`, a .goal/done/NAME.receipt.json, or nothing for the latest goal";
    ensure!(
        path == Path::new("-") || (path.exists() && !path.is_dir()),
        "there is no receipt at {}; {WHAT_TO_NAME}",
        path.display()
    );
    let Source { name, text } = Source::read(path)?;
    if let Ok(Versioned { version }) = serde_json::from_str(&text)
        && version > Receipt::VERSION.into()
    {
        bail!("a newer goalify wrote {name} (format {version}); upgrade goalify to read it");
    }
    let refusal = || format!("{name} is not a receipt; {WHAT_TO_NAME}");
    // Where the parser stopped only helps with a file that was meant to be JSON.
    ensure!(text.trim_start().starts_with('{'), refusal());
    let receipt: Receipt = serde_json::from_str(&text).with_context(refusal)?;
    ensure!(
        receipt.is_consistent(),
        "{name} contradicts its own verdict, so it has been edited; restore it from version control"
    );
    Ok(receipt)
}

/// The receipt that was judged last, in the project around `cwd`. A file's own time would
/// only tell when it was checked out.
pub fn newest(cwd: &Path) -> Result<Option<(PathBuf, Receipt)>> {
    let top = Repository::around(cwd).map(|repository| repository.top);
    let is_inside = |folder: &&Path| top.as_ref().is_none_or(|top| folder.starts_with(top));
    let mut folders = cwd
        .ancestors()
        .take_while(is_inside)
        .map(|folder| folder.join(GOAL_FOLDER));
    let done = folders
        .find(|folder| folder.is_dir())
        .map(|folder| folder.join(DONE_FOLDER));
    let Some(done) = done.filter(|done| done.is_dir()) else {
        return Ok(None);
    };
    let (mut receipts, mut unreadable) = (Vec::new(), None);
    for entry in fs_err::read_dir(done)? {
        let path = entry?.path();
        if path.to_string_lossy().ends_with(".receipt.json") {
            match read(&path) {
                Ok(receipt) => receipts.push((path, receipt)),
                Err(error) => unreadable = Some(error),
            }
        }
    }
    // One damaged receipt must not hide the others.
    if let Some(error) = unreadable.filter(|_| receipts.is_empty()) {
        return Err(error);
    }
    let judged = |receipt: &Receipt| receipt.judged.as_deref().and_then(Moment::parse);
    Ok(receipts
        .into_iter()
        .max_by_key(|(path, receipt)| (judged(receipt), path.clone())))
}
