//! Asks an OpenAI-compatible `/chat/completions` for one opinion.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde_json::{Value, json};
use ureq::http::Response;

use super::settings::{Server, Settings};
use super::{Opinion, http, reply};
use crate::text::one_line;
use crate::text::secrets::mask;

const INSTRUCTIONS: &str = include_str!("../../templates/judge.txt");

/// Before a second try, unless the server names its own.
const PAUSE: Duration = Duration::from_millis(500);

pub struct Endpoint(Server);

impl Endpoint {
    pub fn new(settings: &Settings) -> Result<Self> {
        let variable = |name: &str| {
            let value = std::env::var(name).ok()?.trim().to_owned();
            (!value.is_empty()).then_some(value)
        };
        settings.server(variable).map(Self)
    }

    pub fn ask(&self, case: &Value, deadline: Instant) -> Result<Opinion> {
        let plain = json!({
            "model": self.0.model,
            "messages": [
                {"role": "system", "content": INSTRUCTIONS},
                {"role": "user", "content": case.to_string()},
            ],
        });
        let mut response = self.send(&with_schema(plain.clone()), deadline)?;
        // Some servers, such as DeepSeek's, refuse a schema. The instructions give the form too.
        if matches!(response.status().as_u16(), 400 | 422) {
            response = self.send(&plain, deadline)?;
        }
        if !response.status().is_success() {
            bail!(self.refusal(&response));
        }
        Ok(match reply::opinion(response.body())? {
            Opinion::Reject { reason } => Opinion::Reject {
                reason: self.quotable(&reason),
            },
            Opinion::Accept => Opinion::Accept,
        })
    }

    /// A busy or failing server is tried once more, if there is time for the wait that it asks for.
    fn send(&self, request: &Value, deadline: Instant) -> Result<Response<String>> {
        let Server {
            url, key, timeout, ..
        } = &self.0;
        let time_left = || deadline.saturating_duration_since(Instant::now());
        let body = request.to_string();
        let post = || http::post(url, key.as_deref(), &body, time_left().min(*timeout));
        let response = post()?;
        let wait = wait_asked_by(&response).unwrap_or(PAUSE);
        if !matches!(response.status().as_u16(), 429 | 500..) || wait >= time_left() {
            return Ok(response);
        }
        std::thread::sleep(wait);
        post()
    }

    /// The status, the server's explanation, and what the user can do about it.
    fn refusal(&self, response: &Response<String>) -> String {
        let status = response.status().as_u16();
        let mut words = format!("the server answered {status}");
        if let Some(complaint) = reply::complaint(response.body()) {
            words += &format!(": \"{}\"", self.quotable(&complaint));
        }
        match (
            status,
            header(response, "location"),
            wait_asked_by(response),
        ) {
            (300..=399, Some(location), _) => {
                let location = self.quotable(location.split('?').next().unwrap_or_default());
                words + &format!("; it has moved to {location}, so correct its address")
            }
            (401 | 403, ..) if self.0.key.is_none() => {
                words
                    + "; no key is set for this address, so name one with api_key_env in config.toml"
            }
            (.., Some(wait)) => words + &format!("; it asks for a wait of {} s", wait.as_secs()),
            _ => words,
        }
    }

    /// A server's words as one short line. Masking comes first, as a key cut in two is not recognised.
    fn quotable(&self, words: &str) -> String {
        let without_key = match &self.0.key {
            Some(key) => words.replace(key, "[masked]"),
            None => words.to_owned(),
        };
        one_line(&mask(&without_key), 240)
    }
}

fn with_schema(mut request: Value) -> Value {
    let schema = json!({
        "type": "object",
        "properties": {
            "verdict": {"enum": ["accept", "reject"], "type": "string"},
            "reason": {"type": "string"},
        },
        "required": ["verdict", "reason"],
        "additionalProperties": false,
    });
    request["response_format"] = json!({
        "type": "json_schema",
        "json_schema": {"name": "opinion", "strict": true, "schema": schema},
    });
    request
}

fn header<'a>(response: &'a Response<String>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn wait_asked_by(response: &Response<String>) -> Option<Duration> {
    reply::retry_after(header(response, "retry-after")?, jiff::Timestamp::now())
}
