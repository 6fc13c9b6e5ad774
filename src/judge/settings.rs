//! Where the judge is, and which key may go there.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use ureq::http::Uri;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);

/// An address and the key that belongs to it, as environment variables.
struct Pair {
    address: &'static str,
    key: &'static str,
    /// Whose key it is when the address is not set.
    issuer: Option<&'static str>,
}

const PAIRS: [Pair; 2] = [
    Pair {
        address: "OPENAI_BASE_URL",
        key: "OPENAI_API_KEY",
        issuer: Some("https://api.openai.com"),
    },
    Pair {
        address: "CORTEX_LLM_BASE_URL",
        key: "CORTEX_LLM_API_KEY",
        issuer: None,
    },
];

/// The `[judge]` table of `config.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub enabled: bool,
    pub base_url: Option<String>,
    /// The environment variable that holds the key for `base_url`.
    pub api_key_env: Option<String>,
    pub model: Option<String>,
    /// Seconds for each request.
    pub timeout: Option<f64>,
}

/// The settings, completed from the environment. It has no `Debug`, to keep the key out of messages.
pub struct Server {
    /// Of `chat/completions`.
    pub url: Uri,
    pub model: String,
    /// Local servers take none.
    pub key: Option<String>,
    pub timeout: Duration,
}

impl Settings {
    /// There is no default address or model. `variable` reads the environment.
    pub(super) fn server(&self, variable: impl Fn(&str) -> Option<String>) -> Result<Server> {
        let in_environment = || PAIRS.iter().find_map(|pair| variable(pair.address));
        let base = self.base_url.clone().or_else(in_environment);
        let base =
            base.context("it has no address; set base_url in config.toml, or OPENAI_BASE_URL")?;
        // The address is not quoted, as it may hold a password.
        let url = completions_url(&base)
            .context("its address is not a URL; write one like http://127.0.0.1:8080/v1")?;
        let model = self.model.clone().or_else(|| variable("CORTEX_LLM_MODEL"));
        let timeout = self.timeout.map(Duration::try_from_secs_f64);
        Ok(Server {
            model: model
                .context("it has no model; set model in config.toml, or CORTEX_LLM_MODEL")?,
            key: self.key_for(&url, variable)?,
            timeout: timeout.and_then(Result::ok).unwrap_or(DEFAULT_TIMEOUT),
            url,
        })
    }

    /// A key goes only to the scheme, host and port that it was given for.
    fn key_for(
        &self,
        url: &Uri,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Option<String>> {
        if let Some(name) = &self.api_key_env {
            ensure!(
                self.base_url.is_some(),
                "api_key_env names the key for base_url; set that in config.toml too"
            );
            // The name is not quoted, as it may be the key itself by mistake.
            let key = variable(name).context("the variable that api_key_env names is not set")?;
            return Ok(Some(key));
        }
        let offer = |pair: &Pair| {
            let address = variable(pair.address).or(pair.issuer.map(str::to_owned))?;
            Some((completions_url(&address)?, variable(pair.key)?))
        };
        let offers = PAIRS.iter().filter_map(offer);
        let allowed = offers.filter(|(address, _)| origin(address) == origin(url));
        let nearest = allowed.min_by_key(|(address, _)| address != url);
        Ok(nearest.map(|(_, key)| key))
    }
}

/// Takes a bare host, a base such as `…/v1`, or the full URL, each with or without a query.
fn completions_url(base: &str) -> Option<Uri> {
    let base: Uri = base.trim().parse().ok()?;
    let scheme = base
        .scheme_str()
        .filter(|name| ["http", "https"].contains(name))?;
    let path = match base.path().trim_end_matches('/') {
        "" => "/v1",
        path => path.trim_end_matches("/chat/completions"),
    };
    let query = base
        .query()
        .map_or(String::new(), |query| format!("?{query}"));
    let url = format!(
        "{scheme}://{}{path}/chat/completions{query}",
        base.authority()?
    );
    url.parse().ok()
}

/// Whether it is HTTPS, its host and its port.
fn origin(url: &Uri) -> (bool, Option<String>, u16) {
    let is_https = url.scheme_str() == Some("https");
    let port = url.port_u16().unwrap_or(if is_https { 443 } else { 80 });
    (is_https, url.host().map(str::to_ascii_lowercase), port)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_form_of_the_address_gives_one_url() {
        for (base, url) in [
            ("http://h:1", "http://h:1/v1/chat/completions"),
            (" HTTP://h/api/ ", "http://h/api/chat/completions"),
            (
                "https://h/v1/chat/completions/",
                "https://h/v1/chat/completions",
            ),
            (
                "https://h/d/x?api-version=2",
                "https://h/d/x/chat/completions?api-version=2",
            ),
        ] {
            assert_eq!(completions_url(base).unwrap(), url);
        }
        for base in ["", "localhost:8080", "ftp://h", "/v1", "http://a b"] {
            assert_eq!(completions_url(base), None, "{base}");
        }
    }

    #[test]
    fn a_key_goes_only_where_it_was_given_for() {
        let both = "OPENAI_BASE_URL=https://h/a CORTEX_LLM_BASE_URL=https://h/b";
        for (base_url, addresses, key) in [
            (Some("https://API.openai.com:443/v1"), "", Some("openai")),
            (Some("http://api.openai.com/v1"), "", None),
            (Some("https://api.openai.com.h/v1"), "", None),
            (Some("https://api.openai.com@h/v1"), "", None),
            (
                Some("https://api.openai.com"),
                "OPENAI_BASE_URL=https://h",
                None,
            ),
            (Some("https://h:8443/a"), both, None),
            (Some("https://h/b"), both, Some("cortex")),
            (None, both, Some("openai")),
            (None, "CORTEX_LLM_BASE_URL=https://h", Some("cortex")),
        ] {
            let environment =
                format!("{addresses} OPENAI_API_KEY=openai CORTEX_LLM_API_KEY=cortex");
            let variable = |name: &str| {
                let mut pairs = environment
                    .split(' ')
                    .filter_map(|pair| pair.split_once('='));
                Some(pairs.find(|(found, _)| *found == name)?.1.to_owned())
            };
            let settings = Settings {
                base_url: base_url.map(str::to_owned),
                model: Some("small".to_owned()),
                ..Settings::default()
            };
            let server = settings.server(variable).unwrap();
            assert_eq!(server.key.as_deref(), key, "{base_url:?} {addresses}");
        }
    }
}
