//! Finds the front matter and reads our keys from it.
//!
//! Other tools keep their keys there too, often in YAML that is not quite
//! valid. So it is split by key first, and only our values go to the parser.

use std::ops::Range;

use serde_yaml::Value;

use super::Settings;
use super::command::Shape;
use super::layout::topic::Topics;
use super::lines::{Lines, with_offsets};
use super::vocabulary::headings::Topic;
use crate::finding::Finding;
use crate::text::one_line;

const LONGEST_VALUE: usize = 32 * 1024;

#[derive(Default)]
pub struct FrontMatter {
    /// The bytes that are not Markdown.
    pub range: Range<usize>,
    pub settings: Settings,
    pub title: Option<String>,
    pub demands: Vec<Demand>,
    pub findings: Vec<Finding>,
}

/// A criterion under another tool's key, such as `test_command` or `exit_condition`.
pub struct Demand {
    pub text: String,
    /// Whether the key says that it is a command.
    pub is_command: bool,
    pub source: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Turns,
    Tokens,
    Root,
    Timeout,
    Protect,
    MayChange,
}

/// Each key, its name and an example of its value.
const KEYS: [(Key, &str, &str); 6] = [
    (Key::Turns, "turns", "12"),
    (Key::Tokens, "tokens", "200k"),
    (Key::Root, "root", "packages/api"),
    (Key::Timeout, "timeout", "600"),
    (Key::Protect, "protect", r#"["tests/**", "*.lock"]"#),
    (Key::MayChange, "may_change", r#"["tests/old/**"]"#),
];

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
        let Some((body, end)) = locate(text, lines)? else {
            return Ok(front);
        };
        front.range = text[..body.start - 1].rfind('\n').map_or(0, |at| at + 1)..end;
        let mut seen = Vec::new();
        for field in fields(text, body) {
            let place = lines.place(field.range.clone());
            let name = &field.name;
            if let Some(&(key, _, example)) = KEYS.iter().find(|(_, ours, _)| ours == name) {
                let outcome = if seen.contains(&key) {
                    Err("is set twice".to_owned())
                } else {
                    set(&mut front.settings, key, field.value)
                };
                seen.push(key);
                outcome.map_err(|why| {
                    let help = format!("write it once, like this: `{name}: {example}`");
                    Finding::error(format!("`{name}` {why}"), help, place)
                })?;
            } else if name == "title" {
                front.title = scalar(field.value);
            } else if let Some(demands) = demands(&field) {
                front.demands.extend(demands);
            } else if let Some((_, ours, _)) = KEYS.iter().find(|key| is_near(name, key.1)) {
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

/// `None` unless the key would head criteria.
fn demands(field: &Field) -> Option<Vec<Demand>> {
    let is_command = field.name.ends_with("_command") || field.name.ends_with("_commands");
    match Topics::of(&field.name).main()? {
        Topic::Done | Topic::Proof => {}
        Topic::Testing if is_command => {}
        _ => return None,
    }
    let values = match yaml(field.value).ok()? {
        Value::Sequence(items) => items,
        one => vec![one],
    };
    // A word or two is a state or a mode, as in `verification: not started`.
    let is_demand = |text: &String| {
        is_command
            || text.split(' ').count() > 2
            || matches!(Shape::of(text), Some(Shape::Known | Shape::Lone))
    };
    let texts = values.iter().filter_map(text_of).filter(is_demand);
    let demand = |text| Demand {
        text,
        is_command,
        source: field.range.clone(),
    };
    Some(texts.map(demand).collect())
}

/// The lines between the two rules, and the end of the second rule.
/// Below other text, a block is front matter only if it sets one of our keys.
fn locate(text: &str, lines: &Lines) -> Result<Option<(Range<usize>, usize)>, Finding> {
    let is_rule = |line: &str| matches!(line.trim(), "---" | "...");
    let is_yaml =
        |line: &str| line.starts_with([' ', '\t', '\n', '-', '#', ']']) || key_of(line).is_some();
    let is_ours = |line: &str| {
        key_of(line).is_some_and(|(name, _)| KEYS.iter().any(|key| is_near(&name, key.1)))
    };
    let mut rest = with_offsets(text);
    let mut at_top = true;
    while let Some((at, line)) = rest.next() {
        if line.starts_with("```") || line.starts_with("~~~") {
            break;
        }
        if line.trim() == "---" {
            let body = rest.clone().take_while(|(_, line)| !is_rule(line));
            let mut filled = body
                .clone()
                .map(|(_, line)| line)
                .filter(|line| !(line.trim().is_empty() || at_top && line.starts_with('#')));
            let opens_with_key = filled.next().and_then(key_of).is_some();
            let mut keys = body
                .clone()
                .take_while(|(_, line)| is_yaml(line) && (at_top || !line.starts_with('#')));
            if opens_with_key && (at_top || keys.any(|(_, line)| is_ours(line))) {
                let start = at + line.len();
                let end = body
                    .clone()
                    .last()
                    .map_or(start, |(at, line)| at + line.len());
                let closing = text[end..].split_inclusive('\n').next();
                let is_markdown = body.clone().any(|(_, line)| line.starts_with("## "))
                    && body
                        .clone()
                        .any(|(_, line)| line.starts_with("- ") || !is_yaml(line));
                match closing {
                    Some(rule) if !is_markdown => return Ok(Some((start..end, end + rule.len()))),
                    _ if body.clone().any(|(_, line)| is_ours(line)) => {
                        return Err(Finding::error(
                            "the front matter is not closed",
                            "add a line `---` below its last key",
                            lines.place(at..at + line.trim_end().len()),
                        ));
                    }
                    _ => {}
                }
            }
        }
        at_top &= line.trim().is_empty();
    }
    Ok(None)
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

/// Whether `name` is `ours`, a form of it such as `max_turns`, or one slip away.
fn is_near(name: &str, ours: &str) -> bool {
    let name = name.trim_start_matches("max").replace('_', "");
    let (name, ours) = (name.as_bytes(), ours.replace('_', "").into_bytes());
    let same = |(a, b): &(&u8, &u8)| a == b;
    let head = name.iter().zip(&ours).take_while(same).count();
    let tail = name
        .iter()
        .rev()
        .zip(ours.iter().rev())
        .take_while(same)
        .count();
    let is_swap =
        name.len() == ours.len() && head + tail + 2 == ours.len() && name[head] == ours[head + 1];
    head + 1 >= ours.len() || head + tail + 1 >= name.len().max(ours.len()) || is_swap
}

fn yaml(value: &str) -> Result<Value, String> {
    if value.len() > LONGEST_VALUE {
        return Err("is over the limit of 32 KB".into());
    }
    let document = format!("key: {}", value.replace('\t', " "));
    let parsed: Value = crate::yaml::parse(&document)
        .map_err(|_| "is not valid YAML; a glob that starts with `*` needs quotes")?;
    Ok(parsed["key"].clone())
}

fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn scalar(value: &str) -> Option<String> {
    text_of(&yaml(value).ok()?)
}

fn set(settings: &mut Settings, key: Key, value: &str) -> Result<(), String> {
    let number = |units: &[(&str, f64)]| {
        let number = scalar(value).and_then(|text| amount(&text, units));
        number.ok_or_else(|| {
            format!(
                "must be a whole number above 0, not `{}`",
                one_line(value, 40)
            )
        })
    };
    match key {
        Key::Turns => settings.turns = Some(number(&[])?.try_into().map_err(|_| "is too large")?),
        Key::Tokens => settings.tokens = Some(number(&[("k", 1e3), ("m", 1e6)])?),
        Key::Timeout => {
            settings.timeout = Some(number(&[
                ("s", 1.0),
                ("m", 60.0),
                ("min", 60.0),
                ("h", 3600.0),
            ])?);
        }
        Key::Root => settings.root = Some(scalar(value).ok_or("must be the path of a folder")?),
        Key::Protect => settings.protect = globs(value)?,
        Key::MayChange => settings.may_change = globs(value)?,
    }
    Ok(())
}

/// `200k`, `1.5m`, `200_000` or `200,000`. `200.000` could be either of two numbers, so it is neither.
fn amount(text: &str, units: &[(&str, f64)]) -> Option<u64> {
    let text = text.to_lowercase();
    let digits = text.trim_end_matches(char::is_alphabetic);
    let is_grouped = digits
        .trim()
        .split(',')
        .skip(1)
        .all(|group| group.len() == 3);
    let plain = digits.replace(['_', ',', ' '], "");
    let amount = match &text[digits.len()..] {
        "" => plain.parse::<u64>().ok()? as f64,
        unit => plain.parse::<f64>().ok()? * units.iter().find(|(name, _)| *name == unit)?.1,
    };
    (is_grouped && (1.0..1e15).contains(&amount)).then_some(amount.round() as u64)
}

fn globs(value: &str) -> Result<Vec<String>, String> {
    let globs = match yaml(value)? {
        Value::Null => Some(Vec::new()),
        Value::Sequence(items) => items.iter().map(text_of).collect(),
        one => text_of(&one).map(|text| split_list(&text)),
    };
    let globs = globs.ok_or("must be a glob or a list of globs")?;
    for glob in &globs {
        globset::Glob::new(glob).map_err(|error| {
            format!(
                "has an invalid glob, `{}`: {}",
                one_line(glob, 60),
                error.kind()
            )
        })?;
    }
    Ok(globs)
}

/// `a, b` is two globs, and `*.{a,b}` is one.
fn split_list(text: &str) -> Vec<String> {
    let mut in_braces = false;
    let parts = text.split(|c| {
        in_braces = (in_braces || c == '{') && c != '}';
        c == '\n' || (c == ',' && !in_braces)
    });
    let parts = parts.map(str::trim).filter(|part| !part.is_empty());
    parts.map(str::to_owned).collect()
}
