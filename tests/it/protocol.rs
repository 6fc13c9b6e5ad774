//! Hook events that need no goal: those of other agents, and what the hosts say of their sessions.

use goalify::host::Host;
use goalify::host::protocol::{Answer, Event, Stop};
use goalify::host::transcript::Action;
use goalify::host::transcript::json::Json;
use serde_json::{Value, json};

use crate::world::{World, repository};

fn event(host: Host, payload: &Value) -> Option<Event> {
    let payload = payload.to_string();
    let json = Json::new(payload.as_bytes());
    host.protocol().event(&json.parse().unwrap())
}

#[test]
fn cursor_gets_an_answer_to_every_event_and_is_refused_only_a_goal() {
    let world = World::default();
    for args in [&["--host", "claude"][..], &[]] {
        let answer = |event: &str, prompt: Option<&str>| {
            let payload = json!({"cursor_version": "3", "session_id": "a", "hook_event_name": event, "prompt": prompt});
            world
                .pipe("goal-hook", args, payload.to_string())
                .exits(0)
                .json()
        };
        assert_eq!(answer("preToolUse", None), json!({"permission": "allow"}));
        assert_eq!(answer("stop", None), json!({}));
        assert_eq!(
            answer("beforeSubmitPrompt", Some("hello"))["continue"],
            true
        );
        for goal in [
            "goalify goal a.md",
            "/goal Run goalify verify .goal/a.md until it passes",
        ] {
            let refusal = answer("beforeSubmitPrompt", Some(goal));
            assert_eq!(refusal["continue"], false);
            let message = refusal["user_message"].as_str().unwrap();
            assert!(message.contains("nothing is enforced") && message.contains("--agent CMD"));
        }
    }
    assert!(!world.home.join(".goalify").exists());
}

#[test]
fn an_unknown_agent_keeps_its_tools_and_is_told_that_it_has_no_goal() {
    let world = World::default();
    for args in [&["--host", "claude"][..], &["--host", "copilot"], &[]] {
        let answer = |event: &str, key: &str, value: Value| {
            let payload = json!({
                "hook_event_name": event, "session_id": "a", "timestamp": "2027-01-01T00:00:00Z",
                "transcript_path": "/editor/a.jsonl", "tool_name": "Bash", key: value,
            });
            world
                .pipe("goal-hook", args, payload.to_string())
                .exits(0)
                .stdout
        };
        assert_eq!(
            answer("PreToolUse", "tool_input", json!({"command": "ls"})),
            ""
        );
        let refusal = answer("UserPromptSubmit", "prompt", "goalify goal fix it".into());
        assert!(refusal.contains("nothing is enforced"), "{refusal}");
    }
}

#[test]
fn the_hook_never_fails_on_copilot() {
    let ran = World::default().pipe("goal-hook", &["--host", "copilot"], "not JSON");
    assert!(ran.exits(0).stderr.contains("not a hook event"));
}

#[test]
fn a_block_that_copilot_would_drop_is_told_to_the_user() {
    let stop = Event::Stop(Stop {
        is_unblockable: true,
        ..Stop::default()
    });
    let (agent, user) = ("Go on.".into(), "not met".into());
    let lines = Host::Copilot
        .protocol()
        .answer(&stop, Answer::SendBack { agent, user });
    assert_eq!(
        (&lines[0]["type"], &lines[1]),
        (&json!("progress"), &json!({}))
    );
    assert!(
        lines[0]["message"]
            .as_str()
            .unwrap()
            .contains("send any message")
    );
}

#[test]
fn a_fork_is_told_from_other_starts() {
    for host in [Host::Claude, Host::Codex] {
        for (source, is_fork) in [("fork", true), ("resume", false)] {
            let payload = json!({"hook_event_name": "SessionStart", "source": source});
            assert_eq!(event(host, &payload), Some(Event::SessionStart { is_fork }));
        }
    }
}

/// The recording has the prompts "first", "second" and "third", a rewind to before "second",
/// and then "fourth".
#[test]
fn a_rewind_is_seen_only_from_the_prompts_that_it_undid() {
    let path = repository("tests/recordings/claude-rewind.jsonl");
    let text = std::fs::read_to_string(&path).unwrap();
    let was_undone = |prompt: &str| {
        let at = text.find(&format!("\"content\":\"{prompt}")).unwrap();
        let line = text[..at].rfind('\n').map_or(0, |end| end + 1);
        Host::Claude.protocol().was_rewound_past(&path, line as u64)
    };
    assert_eq!(
        ["first", "second", "third", "fourth"].map(was_undone),
        [false, true, true, false]
    );
    for other in ["compact-fork", "background", "bash-results", "subagent"] {
        let path = repository(&format!("tests/recordings/claude-{other}.jsonl"));
        assert!(
            !Host::Claude.protocol().was_rewound_past(&path, 0),
            "{other}"
        );
    }
}

#[test]
fn tools_that_change_no_file_are_known() {
    for (host, event_name, tools) in [
        (
            Host::Claude,
            "PreToolUse",
            ["ListAgents", "ReportFindings", "RefreshMcpTools"],
        ),
        (
            Host::Gemini,
            "BeforeTool",
            [
                "read_mcp_resource",
                "list_mcp_resources",
                "tracker_get_task",
            ],
        ),
    ] {
        for tool in tools {
            let payload = json!({"hook_event_name": event_name, "tool_name": tool});
            assert_eq!(
                event(host, &payload),
                Some(Event::Tool(Action::Read)),
                "{tool}"
            );
        }
    }
}
