//! One request to an OpenAI-compatible `/v1/chat/completions`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};
use ureq::tls::TlsConfig;

use super::Opinion;
use crate::config::{self, seconds};
use crate::secrets::mask;
use crate::text::one_line;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);
const LARGEST_REPLY: u64 = 1024 * 1024;

/// Has no `Debug`, so that the key cannot end up in a message.
pub struct Endpoint {
    url: String,
    model: String,
    key: Option<String>,
    timeout: Duration,
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?.trim().to_owned();
    (!value.is_empty()).then_some(value)
}

impl Endpoint {
    /// There is no default address or model. A key is optional, as local servers take none.
    pub fn new(settings: &config::Judge) -> Result<Self> {
        let mut families = ["OPENAI", "CORTEX_LLM"];
        // The key that belongs with the address is preferred.
        families.sort_by_key(|family| variable(&format!("{family}_BASE_URL")).is_none());
        let first = |ending| {
            families
                .iter()
                .find_map(|family| variable(&format!("{family}_{ending}")))
        };
        let base = settings.base_url.clone().or_else(|| first("BASE_URL"));
        let base =
            base.context("it has no address; set base_url in config.toml, or OPENAI_BASE_URL")?;
        let model = settings
            .model
            .clone()
            .or_else(|| variable("CORTEX_LLM_MODEL"));
        let base = base.trim().trim_end_matches('/');
        let is_bare_host = base.matches('/').count() <= 2;
        Ok(Self {
            url: format!(
                "{base}{}/chat/completions",
                if is_bare_host { "/v1" } else { "" }
            ),
            model: model
                .context("it has no model; set model in config.toml, or CORTEX_LLM_MODEL")?,
            key: first("API_KEY"),
            timeout: seconds(settings.timeout).unwrap_or(DEFAULT_TIMEOUT),
        })
    }

    /// A busy or failing server is tried once more.
    pub fn ask(&self, case: &Value, deadline: Instant) -> Result<Opinion> {
        const PAUSE: Duration = Duration::from_millis(500);
        let body = self.request(case).to_string();
        let mut reply = self.post(&body, deadline);
        if matches!(reply, Err(ureq::Error::StatusCode(429 | 500..)))
            && Instant::now() + PAUSE < deadline
        {
            std::thread::sleep(PAUSE);
            reply = self.post(&body, deadline);
        }
        // The library's own words could quote the address, and a password in it.
        let reply = reply.map_err(|error| match error {
            ureq::Error::StatusCode(code) => anyhow!("the server answered {code}"),
            ureq::Error::Timeout(_) => anyhow!("it timed out"),
            ureq::Error::BodyExceedsLimit(_) => anyhow!("its reply was over 1 MB"),
            _ => anyhow!("the server could not be reached"),
        })?;
        Ok(match opinion_in(&reply)? {
            Opinion::Reject { mut reason } => {
                if let Some(key) = &self.key {
                    reason = reason.replace(key, "[masked]");
                }
                Opinion::Reject {
                    reason: one_line(&mask(&reason), 240),
                }
            }
            accept => accept,
        })
    }

    fn request(&self, case: &Value) -> Value {
        let schema = json!({
            "type": "object",
            "properties": {"verdict": {"enum": ["accept", "reject"], "type": "string"}, "reason": {"type": "string"}},
            "required": ["verdict", "reason"],
            "additionalProperties": false,
        });
        json!({
            "model": self.model,
            "messages": [
                {"role": "system", "content": include_str!("../../templates/judge.txt")},
                {"role": "user", "content": case.to_string()},
            ],
            "response_format": {"type": "json_schema", "json_schema": {"name": "opinion", "strict": true, "schema": schema}},
        })
    }

    fn post(&self, body: &str, deadline: Instant) -> Result<String, ureq::Error> {
        let left = deadline.saturating_duration_since(Instant::now());
        #[expect(
            deprecated,
            reason = "aws-lc is a long C build, and runs code at every start of the hook"
        )]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let agent = ureq::Agent::config_builder()
            .timeout_global(Some(left.min(self.timeout)))
            .max_redirects(0)
            .tls_config(
                TlsConfig::builder()
                    .unversioned_rustls_crypto_provider(crypto)
                    .build(),
            )
            .build()
            .new_agent();
        let mut request = agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let mut response = request.send(body)?;
        response
            .body_mut()
            .with_config()
            .limit(LARGEST_REPLY)
            .read_to_string()
    }
}

/// The whole reply must be the opinion, so one quoted from the evidence is not taken for it.
fn opinion_in(reply: &str) -> Result<Opinion> {
    let Ok(reply) = serde_json::from_str::<Value>(reply) else {
        bail!("its reply was not JSON");
    };
    let content = reply["choices"][0]["message"]["content"]
        .as_str()
        .unwrap_or("")
        .trim();
    ensure!(!content.is_empty(), "its reply was empty");
    let unfenced = content.trim_start_matches("```json").trim_matches('`');
    serde_json::from_str(unfenced)
        .ok()
        .context("its reply was not a verdict")
}
