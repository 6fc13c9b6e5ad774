//! Reads what an OpenAI-compatible server sends back.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde_json::Value;

use super::Opinion;

/// The whole answer must be the opinion, so that one quoted from the evidence is not taken for it.
pub fn opinion(body: &str) -> Result<Opinion> {
    let body: Value = serde_json::from_str(body)
        .ok()
        .context("its reply was not JSON")?;
    let content = text_of(&body["choices"][0]["message"]["content"]);
    let answer = without_thinking(content.trim()).trim();
    ensure!(!answer.is_empty(), "its reply was empty");
    let unfenced = answer.trim_start_matches("```json").trim_matches('`');
    let answer: Value = serde_json::from_str(unfenced).unwrap_or_default();
    let field = |name: &str| answer[name].as_str().unwrap_or_default();
    match field("verdict").trim().to_lowercase().as_str() {
        "accept" => Ok(Opinion::Accept),
        "reject" => Ok(Opinion::Reject {
            reason: field("reason").to_owned(),
        }),
        _ => bail!("its reply was not a verdict"),
    }
}

/// `content` is a string, or a list of parts of which some are reasoning.
fn text_of(content: &Value) -> String {
    match content {
        Value::Array(parts) => {
            let texts = parts.iter().filter(|part| part["type"] == "text");
            texts.filter_map(|part| part["text"].as_str()).collect()
        }
        _ => content.as_str().unwrap_or_default().to_owned(),
    }
}

/// Some models reason first, between `<think>` and `</think>`.
fn without_thinking(content: &str) -> &str {
    match content.strip_prefix("<think>") {
        Some(rest) => rest.split_once("</think>").map_or("", |(_, answer)| answer),
        None => content,
    }
}

/// The server's own words for an error, wherever its kind of server puts them.
pub fn complaint(body: &str) -> Option<String> {
    let body: Value = serde_json::from_str(body).ok()?;
    let places = [
        "/error/message",
        "/0/error/message",
        "/error",
        "/message",
        "/detail",
    ];
    let mut found = places.into_iter().filter_map(|place| body.pointer(place));
    found.find_map(Value::as_str).map(str::to_owned)
}

/// The wait that a `Retry-After` header asks for, in seconds or as a date.
pub fn retry_after(header: &str, now: Timestamp) -> Option<Duration> {
    if let Ok(seconds) = header.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let then = DateTimeParser::new().parse_timestamp(header).ok()?;
    Some(then.duration_since(now).try_into().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_in_seconds_or_until_a_date() {
        let now = "2030-01-01T00:00:00Z".parse().unwrap();
        for (header, seconds) in [
            ("7", Some(7)),
            ("Tue, 01 Jan 2030 00:01:00 GMT", Some(60)),
            ("Mon, 31 Dec 2029 00:00:00 GMT", Some(0)),
            ("-1", None),
            ("soon", None),
        ] {
            assert_eq!(retry_after(header, now), seconds.map(Duration::from_secs));
        }
    }
}
