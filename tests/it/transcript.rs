//! `goal-hook --transcript`, on recordings of the real hosts and on the shapes of older versions.

use serde_json::{Value, json};

use crate::session::assert_holds;
use crate::world::{World, repository};

fn status(transcript: &str, check: &str) -> String {
    let world = World::default();
    let ran = world.pipe(
        "goal-hook",
        &["--transcript", transcript, "--check", check],
        "",
    );
    let verdict = ran.json();
    assert_eq!(ran.code, i32::from(verdict["met"] != true));
    verdict["criteria"][0]["status"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn recordings_are_read_as_the_host_meant_them() {
    for (recording, check, expected) in [
        ("claude-bash-results", "./check.sh 3", "failed"),
        ("claude-bash-results", "./check.sh 1", "masked"),
        ("claude-bash-results", "grep zzz a.txt", "failed"),
        ("claude-bash-results", "./check.sh 0", "stale"),
        ("claude-bash-results", "rm a.txt", "not_run"),
        ("claude-bash-results", "pwd", "masked"),
        ("claude-background", "./check.sh 1 3", "failed"),
        ("claude-background", "./check.sh 0 3", "proven"),
        ("claude-timeout-denials", "./check.sh 0 9", "failed"),
        ("claude-timeout-denials", "make test", "not_run"),
        ("claude-subagent", "./check.sh 0 2", "proven"),
        ("claude-compact-fork", "./check.sh 0", "proven"),
        ("codex-stop-block", "./check.sh", "proven"),
        ("codex-direct-tools", "./check.sh", "failed"),
        ("codex-awkward-commands", "false", "failed"),
        ("codex-awkward-commands", "sleep 60", "failed"),
        ("copilot-awkward-calls", "sleep 8; exit 6", "failed"),
        ("copilot-stop-block", "sh test.sh", "proven"),
        ("gemini-stop-block", "./check.sh", "proven"),
        ("gemini-awkward-commands", "kill -9 $$", "failed"),
        ("gemini-awkward-commands", "seq 1 400000; exit 5", "failed"),
        ("gemini-awkward-commands", "sleep 2; exit 4", "masked"),
        ("gemini-awkward-commands", "sleep 20", "masked"),
        ("opencode-compaction", "sleep 5", "failed"),
        ("opencode-compaction", "sh test.sh", "proven"),
    ] {
        let path = repository(&format!("tests/recordings/{recording}.jsonl"));
        assert_eq!(
            status(path.to_str().unwrap(), check),
            expected,
            "{recording}: {check}"
        );
    }
}

fn status_of(records: &[Value]) -> String {
    let world = World::default();
    let lines: Vec<_> = records.iter().map(Value::to_string).collect();
    world.write("t.jsonl", lines.join("\n"));
    status(world.project.join("t.jsonl").to_str().unwrap(), "npm test")
}

fn claude(id: &str, tool: &str, input: Value, result: Value) -> [Value; 2] {
    let call = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
    let block = json!({"type": "tool_result", "tool_use_id": id, "content": "text", "is_error": result.is_string()});
    [
        json!({"type": "assistant", "cwd": "/p", "message": {"content": [call]}}),
        json!({"type": "user", "cwd": "/p", "message": {"content": [block]}, "toolUseResult": result}),
    ]
}

#[test]
fn older_claude_code_records_are_read() {
    let test = |result| claude("a", "Bash", json!({"command": "npm test"}), result);
    let passed = test(json!({"stdout": ""}));
    assert_eq!(
        status_of(&test(json!("Error: no exit code is given"))),
        "failed"
    );

    let edit = claude("b", "Edit", json!({"file_path": "/p/a.js"}), json!({}));
    let nested = edit.map(
        |record| json!({"type": "progress", "data": {"type": "agent_progress", "message": record}}),
    );
    assert_eq!(status_of(&[passed.clone(), nested].concat()), "stale");
    assert_eq!(
        status_of(&[passed, claude("b", "Task", json!({}), json!({}))].concat()),
        "stale"
    );

    let started = test(json!({"stdout": "", "backgroundTaskId": "t"}));
    let polled = json!({"task": {"task_id": "t", "status": "completed", "exitCode": 0}});
    assert_eq!(status_of(&started), "running");
    assert_eq!(
        status_of(&[started, claude("b", "TaskOutput", json!({}), polled)].concat()),
        "proven"
    );
}

#[test]
fn only_a_real_shell_is_unwrapped_from_a_codex_command() {
    let status = |command: [&str; 3]| {
        let end = json!({"type": "exec_command_end", "call_id": "a", "command": command, "cwd": "/p", "exit_code": 0});
        status_of(&[json!({"type": "event_msg", "payload": end})])
    };
    assert_eq!(
        status(["/opt/local/bin/zsh", "-lc", "npm test &> /dev/null"]),
        "proven"
    );
    assert_eq!(status(["pwsh.exe", "-Command", "npm test"]), "proven");
    for command in [
        ["/bin/sh", "-c", "npm test &> /dev/null"],
        ["./scripts/sh", "-c", "npm test"],
        ["echo", "-Command", "npm test"],
    ] {
        assert_eq!(status(command), "not_run", "{command:?}");
    }
}

#[test]
fn a_codex_command_that_outlasts_its_script_counts_once() {
    const LINE: &str = "node build.js && npm test";
    let at = |second: i64, kind: &str, payload: Value| {
        let timestamp = goalify::os::moment::Moment::from_millis(second * 1000).to_string();
        json!({"timestamp": timestamp, "type": kind, "payload": payload})
    };
    let script = format!("await tools.exec_command({{cmd: '{LINE}'}})");
    let item = json!({"type": "CommandExecution", "id": "b", "command": LINE, "cwd": "/p", "exit_code": 0});
    let records = [
        at(
            1,
            "response_item",
            json!({"type": "custom_tool_call", "call_id": "a", "name": "exec", "input": script}),
        ),
        at(
            3,
            "response_item",
            json!({"type": "custom_tool_call_output", "call_id": "a"}),
        ),
        at(
            9,
            "event_msg",
            json!({"type": "item_completed", "item": item, "started_at_ms": 2000}),
        ),
    ];
    assert_eq!(status_of(&records), "proven");
}

#[test]
fn older_codex_rollouts_count_only_where_the_host_wrote_the_exit_code() {
    let item = |payload| json!({"type": "response_item", "payload": payload});
    let call = |id: &str, name: &str, arguments: Value, output: &str| {
        vec![
            json!({"type": "turn_context", "payload": {"cwd": "/p"}}),
            item(
                json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string()}),
            ),
            item(json!({"type": "function_call_output", "call_id": id, "output": output})),
        ]
    };
    let test = |output| call("a", "exec_command", json!({"cmd": "npm test"}), output);
    let poll = |output| {
        call(
            "b",
            "write_stdin",
            json!({"session_id": 7, "chars": ""}),
            output,
        )
    };
    let (passed, running) = (
        "Process exited with code 0\nOutput:\n",
        "Process running with session ID 7\nOutput:\n",
    );
    assert_eq!(status_of(&test(passed)), "proven");
    assert_eq!(
        status_of(&test(
            "Process exited with code 1\nOutput:\nProcess exited with code 0\nOutput:\n"
        )),
        "failed"
    );
    assert_eq!(status_of(&test(running)), "running");
    assert_eq!(status_of(&[test(running), poll(passed)].concat()), "proven");

    let script = |source: &str| {
        vec![
            item(
                json!({"type": "custom_tool_call", "call_id": "c", "name": "exec", "input": source}),
            ),
            item(json!({"type": "custom_tool_call_output", "call_id": "c", "output": passed})),
        ]
    };
    assert_eq!(
        status_of(&script("text(await tools.exec_command({cmd: 'npm test'}))")),
        "masked"
    );
    assert_eq!(
        status_of(&[test(passed), script("tools.exec_command({cmd: 'rm a.js'})")].concat()),
        "stale"
    );
}

#[test]
fn a_file_that_is_no_transcript_is_bad_input() {
    let world = World::default();
    world.write("notes.txt", "hello");
    for (file, words) in [
        ("notes.txt", "holds no records"),
        ("missing", "cannot read"),
        (".", "not a file"),
    ] {
        assert_holds(
            world
                .pipe("goal-hook", &["--transcript", file, "--check", "x"], "")
                .exits(2)
                .stderr,
            words,
        );
    }
}
