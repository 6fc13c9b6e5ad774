//! The hosts' side of a session: transcript records and hook events, in each one's own form.
//!
//! The kinds, numbers and sizes of records follow published Claude Code sessions: 54 calls a
//! megabyte, with results taking three fifths of the bytes and progress records one fifth.

use std::path::Path;

use goalify::host::Host;
use goalify::os::moment::Moment;
use serde_json::{Value, json};

pub const SESSION: &str = "5e551017-0000-4000-8000-000000000001";
/// Copilot CLI's stop is matched with its record by this time.
const STOPPED: Moment = Moment::from_millis(1_800_000_000_000);

#[derive(Clone, Copy)]
pub enum Tool<'a> {
    Shell(&'a str),
    Read,
    Edit,
}

#[derive(Clone, Copy)]
pub enum Request<'a> {
    Prompt(&'a str),
    /// A command that is about to run.
    Shell(&'a str),
    Stop,
}

pub struct Writer<'a> {
    pub host: Host,
    pub root: &'a Path,
}

fn source(lines: usize) -> String {
    "\tconst total = rows.reduce((sum, row) => sum + row.price, 0); // in \"cents\" → €\n"
        .repeat(lines)
}

impl Writer<'_> {
    /// A stretch of an agent's work. `check` is run in it through a pipe, as agents mostly do.
    pub fn round(&self, number: usize, check: &str) -> Vec<Value> {
        let piped = format!("{check} 2>&1 | tail -30");
        let calls = [
            (Tool::Read, 110),
            (
                Tool::Shell("grep -rn 'total' src | head -40 && git diff --stat"),
                20,
            ),
            (Tool::Read, 60),
            (Tool::Edit, 190),
            (Tool::Edit, 190),
            (
                Tool::Shell(if number.is_multiple_of(2) {
                    &piped
                } else {
                    "git status --short"
                }),
                15,
            ),
            (Tool::Read, 30),
        ];
        let step = |(at, (tool, lines)): (usize, (Tool, usize))| {
            let said = self.said(&"I will look at the next part of the export. ".repeat(20));
            let call = self.call(&format!("call_{number}_{at}"), tool, &source(lines), 0);
            let progress = json!({"type": "progress", "toolUseID": "call", "data": {"type": "bash_progress", "output": source(22)}});
            let progress = (self.host == Host::Claude).then(|| self.claude(progress));
            [
                said,
                call,
                progress.iter().chain(&progress).cloned().collect(),
            ]
            .concat()
        };
        calls.into_iter().enumerate().flat_map(step).collect()
    }

    pub fn said(&self, words: &str) -> Vec<Value> {
        vec![match self.host {
            Host::Claude => self.claude_says(json!({"type": "text", "text": words})),
            Host::Codex => codex(
                "response_item",
                json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": words}]}),
            ),
            Host::Gemini => {
                json!({"id": now(), "timestamp": now(), "type": "gemini", "content": words})
            }
            Host::Copilot => copilot("assistant.message", json!({"content": words})),
            Host::OpenCode => return Vec::new(),
        }]
    }

    pub fn closing(&self) -> Vec<Value> {
        let input = json!({"stop_hook_active": false, "timestamp": STOPPED.millis()});
        let stop = copilot(
            "hook.start",
            json!({"hookType": "agentStop", "input": input}),
        );
        let mut records = self.said("Done.");
        records.extend((self.host == Host::Copilot).then_some(stop));
        records
    }

    /// For an edit, `output` is the file as it was.
    pub fn call(&self, id: &str, tool: Tool, output: &str, code: i32) -> Vec<Value> {
        let file = self.root.join("src/part0/unit0/f1.js");
        let pick = |shell, read, edit| match tool {
            Tool::Shell(command) => (shell, json!({"command": command})),
            Tool::Read => (read, json!({"file_path": file, "path": file})),
            Tool::Edit => (
                edit,
                json!({"file_path": file, "path": file, "old_string": source(7), "new_string": source(8)}),
            ),
        };
        match self.host {
            Host::Claude => {
                let (name, input) = pick("Bash", "Read", "Edit");
                let (content, details) = match tool {
                    Tool::Shell(_) if code != 0 => {
                        (format!("Exit code {code}\n{output}"), json!("Error"))
                    }
                    Tool::Shell(_) => (output.to_owned(), json!({"stdout": output, "stderr": ""})),
                    Tool::Read => (
                        output.to_owned(),
                        json!({"file": {"filePath": file, "content": output}}),
                    ),
                    Tool::Edit => (
                        source(15),
                        json!({"filePath": file, "originalFile": output}),
                    ),
                };
                let result = json!({"tool_use_id": id, "type": "tool_result", "content": content, "is_error": code != 0});
                vec![
                    self.claude_says(json!({"type": "tool_use", "id": id, "name": name, "input": input})),
                    self.claude(json!({"type": "user", "message": {"role": "user", "content": [result]}, "toolUseResult": details})),
                ]
            }
            Host::Codex => self.codex_call(id, tool, output, code),
            Host::Gemini => {
                let (name, args) = pick("run_shell_command", "read_file", "replace");
                let status = if code == 0 {
                    String::new()
                } else {
                    format!("Exit Code: {code}\n")
                };
                let output = format!(
                    "<untrusted_context>\nOutput: {output}\n{status}Process Group PGID: 107\n</untrusted_context>"
                );
                let result = json!([{"functionResponse": {"id": id, "name": name, "response": {"output": output}}}]);
                let call = json!({"id": id, "name": name, "args": args, "status": "success", "timestamp": now(), "result": result});
                let tokens = json!({"input": 100, "output": 10, "cached": 0, "thoughts": 0});
                vec![
                    json!({"id": id, "timestamp": now(), "type": "gemini", "content": "", "tokens": tokens, "toolCalls": [call]}),
                ]
            }
            Host::Copilot => {
                let (name, arguments) = pick("bash", "view", "edit");
                let content = format!("{output}\n<shellId: 0 completed with exit code {code}>");
                vec![
                    copilot(
                        "session.usage_record",
                        json!({"usage": {"inputTokens": 100, "outputTokens": 10}}),
                    ),
                    copilot(
                        "tool.execution_start",
                        json!({"toolCallId": id, "toolName": name, "arguments": arguments}),
                    ),
                    copilot(
                        "tool.execution_complete",
                        json!({"toolCallId": id, "shellExecution": {"exitCode": code}, "success": true, "result": {"content": content}}),
                    ),
                ]
            }
            Host::OpenCode => {
                let ((name, input), time) = (pick("bash", "read", "edit"), Moment::now().millis());
                vec![
                    json!({
                        "opencode": "tool", "id": id, "directory": self.root, "tool": name, "status": "completed", "start": time, "end": time,
                        "shell": "sh", "command": input["command"], "filePath": input["path"], "exit": code, "output": (name == "bash").then_some(output),
                    }),
                    json!({"opencode": "step-finish", "id": id, "directory": self.root, "tokens": {"input": 100, "output": 10}}),
                ]
            }
        }
    }

    /// The model's script, the host's own item, and what the script printed.
    fn codex_call(&self, id: &str, tool: Tool, output: &str, code: i32) -> Vec<Value> {
        let ran = |command: &str| {
            let script = format!(
                "await tools.exec_command({})",
                json!({"cmd": command, "workdir": self.root})
            );
            let item = json!({
                "type": "CommandExecution", "id": format!("exec-{id}"), "command": ["/bin/bash", "-lc", command], "exit_code": code,
                "cwd": format!("file://{}", self.root.display()), "status": "completed", "aggregated_output": output,
            });
            (script, item, output)
        };
        let (script, item, printed) = match tool {
            Tool::Shell(command) => ran(command),
            Tool::Read => ran("sed -n '1,120p' src/part0/unit0/f1.js"),
            Tool::Edit => (
                format!("await tools.apply_patch({})", json!(source(15))),
                json!({"type": "FileChange", "id": format!("exec-{id}"), "status": "completed", "changes": {"src/f1.js": {"type": "update"}}}),
                "",
            ),
        };
        let time = Moment::now().millis();
        let printed =
            json!([{"type": "input_text", "text": format!("Script completed\n{printed}")}]);
        vec![
            codex(
                "response_item",
                json!({"type": "custom_tool_call", "name": "exec", "call_id": id, "input": script}),
            ),
            codex(
                "token_usage_record",
                json!({"response_id": id, "usage": {"input_tokens": 100, "output_tokens": 10}}),
            ),
            codex(
                "event_msg",
                json!({"type": "item_completed", "item": item, "started_at_ms": time, "completed_at_ms": time}),
            ),
            codex(
                "response_item",
                json!({"type": "custom_tool_call_output", "call_id": id, "output": printed}),
            ),
        ]
    }

    fn claude_says(&self, block: Value) -> Value {
        let usage = json!({"input_tokens": 100, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 9000, "output_tokens": 10});
        let message = json!({"id": format!("msg_{}", now()), "role": "assistant", "content": [block], "usage": usage});
        self.claude(json!({"type": "assistant", "message": message}))
    }

    fn claude(&self, mut record: Value) -> Value {
        for key in ["sessionId", "uuid", "parentUuid", "requestId", "slug"] {
            record[key] = json!(SESSION);
        }
        (record["timestamp"], record["cwd"]) = (json!(now()), json!(self.root));
        record
    }

    /// A hook's whole input.
    pub fn event(&self, request: Request, transcript: &Path) -> Value {
        let is_gemini = self.host == Host::Gemini;
        let named = |usual, gemini| if is_gemini { gemini } else { usual };
        let mut event = match request {
            Request::Prompt(prompt) => {
                json!({"hook_event_name": named("UserPromptSubmit", "BeforeAgent"), "prompt": prompt})
            }
            Request::Shell(command) => json!({
                "hook_event_name": named("PreToolUse", "BeforeTool"),
                "tool_name": named("Bash", "run_shell_command"),
                "tool_input": {"command": command},
            }),
            Request::Stop => {
                json!({"hook_event_name": named("Stop", "AfterAgent"), "last_assistant_message": "Done."})
            }
        };
        (event["session_id"], event["cwd"]) = (json!(SESSION), json!(self.root));
        event["transcript_path"] = json!(transcript);
        if self.host == Host::Copilot {
            event["timestamp"] = json!(STOPPED.to_string());
        }
        event
    }
}

fn now() -> String {
    Moment::now().to_string()
}

fn codex(kind: &str, payload: Value) -> Value {
    json!({"timestamp": now(), "type": kind, "payload": payload})
}

fn copilot(kind: &str, data: Value) -> Value {
    json!({"type": kind, "data": data, "id": now(), "timestamp": now()})
}
