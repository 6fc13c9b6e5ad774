//! Codex, the Responses API, and the app server behind Codex's own interface.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::Driver;
use crate::hosts::model::{Reply, Request, Script, Step};
use crate::hosts::stage::Stage;

pub const CONFIG: &str = "../.codex/config.toml";

pub struct Codex;

impl Driver for Codex {
    fn prepare(&self, stage: &Stage) {
        let (url, project) = (&stage.model.url, &stage.project);
        let config = format!(
            "model_provider = 'mock'
            [model_providers.mock]
            name = 'mock'
            base_url = '{url}/v1'
            env_key = 'MOCK_API_KEY'
            wire_api = 'responses'
            request_max_retries = 0
            stream_max_retries = 0
            [projects.{project:?}]
            trust_level = 'trusted'\n"
        );
        stage.write(CONFIG, config);
        // Commands run in a login shell, where /etc/profile may reset PATH.
        let path = stage.bash("printf %q \"$PATH\"").stdout;
        stage.write("../.profile", format!("export PATH={path}\n"));
    }

    /// Saves the hashes that Codex itself reports, as its /hooks screen does.
    fn approve_hooks(&self, stage: &Stage) {
        let mut config = stage.read(CONFIG);
        for hook in AppServer::start(stage).hooks(stage) {
            let (key, hash) = (&hook["key"], &hook["currentHash"]);
            config += &format!("[hooks.state.{key}]\ntrusted_hash = {hash}\n");
        }
        stage.write(CONFIG, config);
    }

    fn switch_hooks_off(&self, stage: &Stage) -> &'static str {
        self.prepare(stage);
        "not trusted"
    }

    fn environment(&self, _: &str) -> Vec<(&'static str, String)> {
        vec![("MOCK_API_KEY", "dummy".into())]
    }

    fn permissions(&self) -> &'static [&'static str] {
        &["--sandbox", "workspace-write"]
    }

    fn headless(&self, resume: bool) -> Vec<&'static str> {
        let resume: &[&str] = if resume { &["resume", "--last"] } else { &[] };
        [&["exec", "--json"], self.permissions(), resume, &["-"]].concat()
    }

    fn answer(&self, request: &Request, script: &mut Script) -> Reply {
        let number = request.number;
        // The default model has one tool, which runs JavaScript that calls the others.
        let call = |name: &str, input: Value| {
            json!({
                "type": "custom_tool_call", "call_id": format!("call_{number}"), "name": "exec",
                "input": format!("text(await tools.{name}({input}));"),
            })
        };
        let step = if request.body["text"]["format"].is_object() {
            r#"{"title": "Scripted"}"#.into()
        } else {
            script.next(request)
        };
        let item = match step {
            Step::Say(text) => json!({
                "type": "message", "id": format!("msg_{number}"), "role": "assistant",
                "content": [{"type": "output_text", "text": text}],
            }),
            Step::Shell(command) => call("exec_command", json!({"cmd": command})),
            Step::Call(name, input) => call(name, input),
        };
        let usage = json!({"input_tokens": 100, "output_tokens": 10, "total_tokens": 110});
        let response = json!({"id": format!("resp_{number}"), "usage": usage});
        Reply::Events(vec![
            json!({"type": "response.created", "response": {"id": response["id"]}}),
            json!({"type": "response.output_item.done", "item": item}),
            json!({"type": "response.completed", "response": response}),
        ])
    }
}

/// `codex app-server`, spoken to in JSON lines.
pub struct AppServer {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl AppServer {
    pub fn start(stage: &Stage) -> Self {
        let mut command = stage.limited("codex");
        command.arg("app-server").stderr(Stdio::null());
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut server = Self { child, lines };
        let client = json!({"clientInfo": {"name": "test", "version": "0"}});
        server.ask("initialize", client);
        server.send(json!({"method": "initialized"}));
        server
    }

    fn send(&mut self, message: Value) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": method, "method": method, "params": params}));
        let mut messages = self.lines.by_ref().map(Result::unwrap);
        let answer = messages.find_map(|line| {
            let message: Value = serde_json::from_str(&line).ok()?;
            (message["id"] == method).then_some(message)
        });
        let answer = answer.expect("the app server ended");
        assert!(answer["error"].is_null(), "{answer}");
        answer["result"].clone()
    }

    pub fn hooks(&mut self, stage: &Stage) -> Vec<Value> {
        let listed = self.ask("hooks/list", json!({"cwds": [stage.project]}));
        listed["data"][0]["hooks"].as_array().unwrap().clone()
    }
}

impl Drop for AppServer {
    fn drop(&mut self) {
        // Waiting closes its stdin, which ends it.
        self.child.wait().unwrap();
    }
}
