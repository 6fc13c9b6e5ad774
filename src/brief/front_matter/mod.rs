//! Finds the front matter and reads our keys from it.
//!
//! Other tools keep their keys there too, often in YAML that is not quite
//! valid. So it is split by key first, and only our values go to the parser.

mod demands;
mod locate;
mod settings;
mod value;

use std::ops::Range;

pub use demands::{Demand, Wording};
pub use settings::Settings;

use super::lines::{Lines, with_offsets};
use crate::text::finding::Finding;
use settings::Key;

#[derive(Default)]
pub struct FrontMatter {
    /// The bytes that are not Markdown.
    pub range: Range<usize>,
    pub settings: Settings,
    pub title: Option<String>,
    pub demands: Vec<Demand>,
    pub findings: Vec<Finding>,
}

/// A key at the top level, with the lines of its value.
struct Field<'a> {
    /// In lower case, with `_` between its words.
    name: String,
    value: &'a str,
    range: Range<usize>,
}

impl FrontMatter {
    pub fn read(text: &str, lines: &Lines) -> Result<Self, Finding> {
        let mut front = Self::default();
        let Some(found) = locate::find(text, lines)? else {
            return Ok(front);
        };
        front.range = found.whole;
        let mut seen = Vec::new();
        for field in fields(text, found.body) {
            let place = lines.place(field.range.clone());
            let name = &field.name;
            if let Some(key) = Key::named(name) {
                let outcome = match seen.contains(&key) {
                    true => Err("is set twice".to_owned()),
                    false => front.settings.set(key, field.value),
                };
                seen.push(key);
                outcome.map_err(|why| {
                    let help = format!("write it once, like this: `{name}: {}`", key.example());
                    Finding::error(format!("`{name}` {why}"), help, place)
                })?;
            } else if name == "title" {
                front.title = value::scalar(field.value);
            } else if let Some(demands) = demands::of(&field) {
                front.demands.extend(demands);
            } else if let Some(ours) = settings::suggested_by(name) {
                front.findings.push(Finding::warning(
                    format!("`{name}` is not a setting, so it has no effect"),
                    format!("if you mean `{ours}`, rename it"),
                    place,
                ));
            }
        }
        Ok(front)
    }
}

/// A line's key, and the offset of its value.
fn key_of(line: &str) -> Option<(String, usize)> {
    let (key, _) = line.split_once(':')?;
    let name = key.trim().trim_matches(['"', '\'']);
    let is_name = name.starts_with(char::is_alphabetic)
        && name.len() <= 40
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_- ".contains(c));
    let name = name.to_lowercase().replace(['-', ' '], "_");
    is_name.then(|| (name.replace("maychange", "may_change"), key.len() + 1))
}

fn fields(text: &str, body: Range<usize>) -> Vec<Field<'_>> {
    let mut fields: Vec<Field> = Vec::new();
    // The indent of the last key, if lines below it can be its value.
    let mut open_indent = None;
    let mut value_start = 0;
    for (offset, line) in with_offsets(&text[body.clone()]) {
        let (at, indent) = (body.start + offset, line.len() - line.trim_start().len());
        let end = at + line.trim_end().len();
        match key_of(line).filter(|_| open_indent.is_none_or(|open| indent <= open)) {
            Some((name, value_at)) => {
                value_start = at + value_at;
                let value = &text[value_start..end];
                let is_open =
                    value.trim().is_empty() || value.trim().starts_with(['|', '>', '#', '{']);
                // Our keys may be gathered under our name.
                open_indent = (is_open && name != "goalify").then_some(indent);
                let range = at + indent..end;
                fields.push(Field { name, value, range });
            }
            None => {
                if let Some(field) = fields.last_mut() {
                    field.value = &text[value_start..end];
                }
            }
        }
    }
    fields
}
