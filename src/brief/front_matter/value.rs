//! The value of one key. Each error ends a sentence that begins with the key's name.

use clap::ValueEnum;
use serde_yaml::Value;

use crate::brief::DoubtKind;
use crate::text::{one_line, shorten_list};

const LONGEST_VALUE: usize = 32 * 1024;

pub fn parse(value: &str) -> Result<Value, String> {
    if value.len() > LONGEST_VALUE {
        return Err("is over the limit of 32 KB".into());
    }
    let document = format!("key: {}", value.replace('\t', " "));
    let parsed: Value = crate::text::yaml::parse(&document)
        .map_err(|_| "is not valid YAML; a glob that starts with `*` needs quotes")?;
    Ok(parsed["key"].clone())
}

pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub fn scalar(value: &str) -> Option<String> {
    text_of(&parse(value).ok()?)
}

/// `units` are the suffixes that it may have, each with its worth.
pub fn number(value: &str, units: &[(&str, f64)]) -> Result<u64, String> {
    let number = scalar(value).and_then(|text| amount(&text, units));
    number.ok_or_else(|| {
        let typed = one_line(value, 40);
        format!("must be a whole number above 0, not `{typed}`")
    })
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

pub fn flag(value: &str) -> Result<bool, String> {
    let word = match parse(value)? {
        Value::Bool(flag) => return Ok(flag),
        other => text_of(&other).unwrap_or_default(),
    };
    match word.to_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => Err("must be true or false".into()),
    }
}

/// A YAML list, or items parted by commas.
fn list(value: &str) -> Result<Option<Vec<String>>, String> {
    Ok(match parse(value)? {
        Value::Null => Some(Vec::new()),
        Value::Sequence(items) => items.iter().map(text_of).collect(),
        one => text_of(&one).map(|text| split_list(&text)),
    })
}

pub fn doubt_kinds(value: &str) -> Result<Vec<DoubtKind>, String> {
    let kinds = list(value)?.and_then(|names| names.iter().map(|n| DoubtKind::named(n)).collect());
    kinds.ok_or_else(|| {
        let known = shorten_list(DoubtKind::value_variants(), usize::MAX);
        format!("must list kinds of doubt, which are {known}")
    })
}

pub fn globs(value: &str) -> Result<Vec<String>, String> {
    let globs = list(value)?.ok_or("must be a glob or a list of globs")?;
    crate::project::tree::Globs::new(&globs)
        .map_err(|error| format!("has an invalid glob: {error}"))?;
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
