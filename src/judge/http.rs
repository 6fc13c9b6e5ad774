//! One POST: which proxy it takes, which certificates it trusts, and how its failures are worded.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use ureq::http::{Response, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

const LARGEST_REPLY: u64 = 1024 * 1024;

/// Any status is a response. A redirect is not followed, since the evidence would go with it.
pub fn post(
    url: &Uri,
    key: Option<&str>,
    json: &str,
    timeout: Duration,
) -> Result<Response<String>> {
    let proxy = Proxy::try_from_env().filter(|_| !is_this_machine(url));
    let config = Agent::config_builder()
        .timeout_global(Some(timeout))
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(proxy)
        .tls_config(tls());
    let mut request = config.build().new_agent().post(url);
    if let Some(key) = key {
        request = request.header("Authorization", format!("Bearer {key}"));
    }
    let response = request.content_type("application/json").send(json);
    let (head, body) = response.map_err(in_our_words)?.into_parts();
    let body = body
        .into_with_config()
        .limit(LARGEST_REPLY)
        .lossy_utf8(true);
    let text = body.read_to_string().map_err(in_our_words)?;
    Ok(Response::from_parts(head, text))
}

/// A proxy cannot reach a local model, and must not see evidence that was meant to stay here.
fn is_this_machine(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().to_ascii_lowercase();
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        // Local servers often print `0.0.0.0` as their address.
        Ok(ip) => ip.to_canonical().is_loopback() || ip.is_unspecified(),
        Err(_) => host.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
    }
}

/// Trusts what curl would: `SSL_CERT_FILE` and `SSL_CERT_DIR`, or else the system's store.
/// A bare container has neither, and gets the roots that are built in.
fn tls() -> TlsConfig {
    let own = rustls_native_certs::load_native_certs().certs;
    let roots = match own.is_empty() {
        true => RootCerts::WebPki,
        false => RootCerts::from(own.iter().map(|der| Certificate::from_der(der).to_owned())),
    };
    #[expect(
        deprecated,
        reason = "aws-lc is a long C build, and runs code at every start of the hook"
    )]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(crypto)
        .root_certs(roots)
        .build()
}

/// The library's own words could quote the address, and a password in it.
fn in_our_words(error: ureq::Error) -> anyhow::Error {
    let tls_error = match &error {
        ureq::Error::Rustls(error) => Some(error),
        ureq::Error::Io(error) => error.get_ref().and_then(|inner| inner.downcast_ref()),
        _ => None,
    };
    anyhow!(match (&error, tls_error) {
        (ureq::Error::Timeout(_), _) => "it timed out",
        (ureq::Error::BodyExceedsLimit(_), _) => "its reply was over 1 MB",
        (_, Some(rustls::Error::InvalidCertificate(_))) =>
            "the server's certificate was refused; for a private authority, set SSL_CERT_FILE",
        _ => "the server could not be reached",
    })
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn every_name_for_this_machine_is_known() {
        let is_local = |host| is_this_machine(&format!("http://{host}:1/v1").parse().unwrap());
        for host in
            "127.0.0.1 127.8.0.1 [::1] [::ffff:127.0.0.1] 0.0.0.0 LocalHost. a.localhost".split(' ')
        {
            assert!(is_local(host), "{host}");
        }
        for host in [
            "localhost.invalid",
            "127.0.0.1.invalid",
            "localhost@h",
            "192.0.2.1",
        ] {
            assert!(!is_local(host), "{host}");
        }
    }

    /// Without its `socks-proxy` feature, ureq would go round a proxy named in `ALL_PROXY`.
    #[test]
    fn the_client_speaks_to_a_socks_proxy() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let greeting = std::thread::spawn(move || {
            let mut version = [0];
            listener
                .accept()
                .unwrap()
                .0
                .read_exact(&mut version)
                .unwrap();
            version
        });
        let proxy = Proxy::new(&format!("socks5://{address}")).ok();
        let agent = Agent::config_builder().proxy(proxy).build().new_agent();
        assert!(agent.get(format!("http://{address}")).call().is_err());
        assert_eq!(greeting.join().unwrap(), [5]);
    }
}
