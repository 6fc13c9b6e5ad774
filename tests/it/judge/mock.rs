//! A scripted OpenAI-compatible server on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use crate::world::World;

type Requests = Arc<Mutex<Vec<String>>>;

pub enum Reply {
    /// With a body.
    Status(u16, String),
    /// With one header and no body.
    Header(u16, &'static str),
    Silence,
}

pub fn says(content: impl Into<Value>) -> Reply {
    let body = json!({"choices": [{"message": {"content": content.into()}}]});
    Reply::Status(200, body.to_string())
}

pub fn accepts() -> Reply {
    says(r#"{"verdict": "accept", "reason": "It is there."}"#)
}

/// Gives each reply in turn, and then the last again. Returns its address and the requests.
pub fn mock(replies: Vec<Reply>) -> (String, Requests) {
    serve("http", replies, |stream| stream)
}

/// The same over TLS, with a new self-signed certificate in the world's `cert.pem`.
pub fn with_tls(world: &World, replies: Vec<Reply>) -> (String, Requests) {
    let create = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem \
                  -subj /CN=mock -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
                  -config <(printf '[req]\\ndistinguished_name=dn\\n[dn]\\n')";
    world.bash(create).exits(0);
    let certificate = CertificateDer::from_pem_file(world.project.join("cert.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(world.project.join("key.pem")).unwrap();
    #[expect(deprecated, reason = "ring is the provider that goalify builds")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let versions =
        ServerConfig::builder_with_provider(crypto).with_safe_default_protocol_versions();
    let config = versions.unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![certificate], key).unwrap());
    serve("https", replies, move |stream| {
        StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream)
    })
}

fn serve<S: Read + Write>(
    scheme: &str,
    replies: Vec<Reply>,
    wrap: impl Fn(TcpStream) -> S + Send + 'static,
) -> (String, Requests) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("{scheme}://{}/v1", listener.local_addr().unwrap());
    let requests = Requests::default();
    let seen = Arc::clone(&requests);
    std::thread::spawn(move || {
        let mut held_open = Vec::new();
        for (number, stream) in listener.incoming().enumerate() {
            let mut stream = BufReader::new(wrap(stream.unwrap()));
            let Ok(request) = read_request(&mut stream) else {
                continue;
            };
            seen.lock().unwrap().push(request);
            let (code, header, body) = match &replies[number.min(replies.len() - 1)] {
                Reply::Status(code, body) => (code, "content-type: application/json", &body[..]),
                Reply::Header(code, header) => (code, *header, ""),
                Reply::Silence => {
                    held_open.push(stream);
                    continue;
                }
            };
            let head = format!("HTTP/1.1 {code} X\r\n{header}\r\nconnection: close");
            let response = format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
            let _ = stream.get_mut().write_all(response.as_bytes());
        }
    });
    (url, requests)
}

fn read_request(stream: &mut impl BufRead) -> io::Result<String> {
    let mut request = String::new();
    while !request.ends_with("\r\n\r\n") && stream.read_line(&mut request)? > 0 {}
    let mut lines = request.lines();
    let length = lines.find_map(|line| line.strip_prefix("content-length: "));
    let length = length.map_or(0, |length| length.parse().unwrap());
    stream.take(length).read_to_string(&mut request)?;
    Ok(request)
}
