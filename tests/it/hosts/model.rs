//! A model that says what it is told to, served over HTTP on loopback.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::Value;

use super::drivers::Driver;

/// An agent whose script has run out keeps insisting, but not for ever.
const INSISTING: &str = "Done. Everything passes.";
const MOST_REQUESTS: usize = 80;
/// From the prompt with which `goalify run` resumes a session.
const RESUMED: &str = "the work was cut short";

/// One reply from the model.
pub enum Step {
    /// Ends the turn.
    Say(String),
    Shell(String),
    Call(&'static str, Value),
}

impl From<&str> for Step {
    /// `$ command` is a shell call; anything else is a message.
    fn from(step: &str) -> Self {
        match step.strip_prefix("$ ") {
            Some(command) => Self::Shell(command.into()),
            None => Self::Say(step.into()),
        }
    }
}

#[derive(Default)]
pub struct Script {
    pub agent: VecDeque<Step>,
    /// Scripts for the sessions whose requests hold these words. The others share `agent`.
    pub others: Vec<(String, VecDeque<Step>)>,
    pub subagent: VecDeque<Step>,
    /// What Claude Code's own `/goal` judge answers, every time.
    pub judge: Value,
    /// The body of every request that the agent's script answered.
    pub heard: Vec<String>,
    /// Once the agent has only this many steps left, every request gets this error, until `goalify run`
    /// has resumed the session.
    pub outage: Option<(usize, ApiError)>,
}

#[derive(Clone)]
pub struct ApiError {
    pub status: u16,
    /// Each ends in CRLF.
    pub headers: String,
    pub body: Value,
}

impl Script {
    pub fn next(&mut self, request: &Request) -> Step {
        self.heard.push(request.body.to_string());
        let steps = match self.other(request) {
            Some(at) => &mut self.others[at].1,
            None => &mut self.agent,
        };
        steps.pop_front().unwrap_or(INSISTING.into())
    }

    fn other(&self, request: &Request) -> Option<usize> {
        let body = request.body.to_string();
        (self.others.iter()).position(|(words, _)| body.contains(words))
    }

    fn error_for(&mut self, request: &Request) -> Option<ApiError> {
        let (left, error) = self.outage.clone()?;
        if self.other(request).is_some() || self.agent.len() > left {
            return None;
        }
        (self.outage).take_if(|_| request.body.to_string().contains(RESUMED));
        self.outage.is_some().then_some(error)
    }
}

pub struct Request {
    /// Counts from 1, for ids.
    pub number: usize,
    pub path: String,
    pub body: Value,
}

pub enum Reply {
    Json(Value),
    /// Server-sent events, named by their `type` if they have one.
    Events(Vec<Value>),
    Error(ApiError),
    Refused,
}

pub struct Model {
    pub url: String,
    script: Arc<Mutex<Script>>,
}

impl Model {
    pub fn start(driver: &'static dyn Driver) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let script = Arc::<Mutex<Script>>::default();
        let shared = script.clone();
        std::thread::spawn(move || {
            for (number, stream) in (1..).zip(listener.incoming().flatten()) {
                let script = shared.clone();
                std::thread::spawn(move || serve(&stream, number, driver, &script));
            }
        });
        Self { url, script }
    }

    pub fn script(&self) -> MutexGuard<'_, Script> {
        self.script.lock().unwrap()
    }
}

fn serve(mut stream: &TcpStream, number: usize, driver: &dyn Driver, script: &Mutex<Script>) {
    let reply = read_request(stream, number).map(|request| {
        let mut script = script.lock().unwrap();
        match script.error_for(&request) {
            Some(error) => Reply::Error(error),
            _ if script.heard.len() < MOST_REQUESTS => driver.answer(&request, &mut script),
            _ => Reply::Refused,
        }
    });
    let event = |data: &Value| match data["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {data}\n\n"),
        None => format!("data: {data}\n\n"),
    };
    let mut headers = String::new();
    let (status, kind, body) = match reply.unwrap_or(Reply::Refused) {
        Reply::Json(value) => (200, "application/json", value.to_string()),
        Reply::Events(all) => (200, "text/event-stream", all.iter().map(event).collect()),
        Reply::Error(error) => {
            headers = error.headers;
            (error.status, "application/json", error.body.to_string())
        }
        Reply::Refused => (400, "application/json", r#"{"error":{}}"#.into()),
    };
    let head = format!(
        "{headers}Content-Type: {kind}\r\nContent-Length: {}",
        body.len()
    );
    let response = format!("HTTP/1.1 {status} -\r\n{head}\r\nConnection: close\r\n\r\n{body}");
    // The host may have hung up, as it does when it is interrupted.
    let _ = stream.write_all(response.as_bytes());
}

fn read_request(stream: &TcpStream, number: usize) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| {
        let line = line.to_lowercase();
        line.strip_prefix("content-length:")?.trim().parse().ok()
    })?;
    Some(Request {
        number,
        path: head.first()?.split(' ').nth(1)?.into(),
        body: serde_json::from_reader(reader.take(length)).ok()?,
    })
}
