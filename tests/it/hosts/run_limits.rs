//! `goalify run`, when the model's API fails in the middle of the work.

use goalify::host::Host;
use goalify::os::moment::Moment;
use serde_json::json;

use super::model::ApiError;
use super::run::run;
use super::stage::{CLAIM, FIX, Stage, VERIFY};

/// What the host's own provider answers once a plan's allowance is used up.
pub fn usage_limit(stage: &Stage, seconds_to_go: i64) -> ApiError {
    let reset = Moment::now().millis() / 1000 + seconds_to_go;
    let mut error = failure(429);
    match stage.host {
        Host::Claude => {
            // Only a subscription has such a limit.
            stage.set("ANTHROPIC_API_KEY", "");
            stage.set("CLAUDE_CODE_OAUTH_TOKEN", "dummy");
            let fields = [
                ("status", "rejected"),
                ("representative-claim", "five_hour"),
                ("reset", &reset.to_string()),
            ];
            let header = |(name, value)| format!("anthropic-ratelimit-unified-{name}: {value}\r\n");
            error.headers = fields.map(header).concat();
        }
        Host::Codex => {
            error.body = json!({"error": {"type": "usage_limit_reached", "resets_at": reset}});
        }
        Host::Gemini => {
            let violation = json!({"quotaId": "GenerateRequestsPerDayPerProjectPerModel"});
            let kind = "type.googleapis.com/google.rpc.QuotaFailure";
            error.body["error"]["details"] = json!([{"@type": kind, "violations": [violation]}]);
        }
        Host::Copilot | Host::OpenCode => error.body["error"]["code"] = json!("insufficient_quota"),
    }
    error
}

/// The headers keep a host's own retries short.
fn failure(status: u16) -> ApiError {
    ApiError {
        status,
        headers: "retry-after: 0\r\nx-should-retry: false\r\n".into(),
        body: json!({"error": {"code": status, "message": "Not now."}}),
    }
}

/// The error comes after the fix, and before the check.
fn failing(host: Host, error: impl FnOnce(&Stage) -> ApiError) -> Stage {
    let stage = Stage::ready(host);
    if host == Host::Gemini {
        let settings = stage.read("../.gemini/settings.json");
        let mut settings: serde_json::Value = serde_json::from_str(&settings).unwrap();
        settings["general"]["maxAttempts"] = json!(1);
        stage.write("../.gemini/settings.json", settings.to_string());
    }
    let error = error(&stage);
    stage.plays([FIX, VERIFY, CLAIM]).model.script().outage = Some((2, error));
    stage
}

fn is_met_in_one_session(stage: &Stage, cause: &str) {
    let ran = run(stage, &[]).exits(0);
    assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    assert_eq!(stage.outcome(), "complete 1");
    assert_eq!(stage.goalify(&["list"]).stdout.lines().count(), 1);
}

on_hosts!(a_usage_limit_is_waited_out: claude, codex, gemini, copilot, opencode);
fn a_usage_limit_is_waited_out(host: Host) {
    is_met_in_one_session(
        &failing(host, |stage| usage_limit(stage, 10)),
        "usage limit",
    );
}

on_hosts!(an_outage_is_retried: claude, codex, gemini, copilot, opencode);
fn an_outage_is_retried(host: Host) {
    is_met_in_one_session(&failing(host, |_| failure(503)), "API is failing");
}

on_hosts!(a_bad_key_is_not_waited_for: claude, codex, gemini, copilot, opencode);
fn a_bad_key_is_not_waited_for(host: Host) {
    let stage = failing(host, |_| failure(401));
    stage.set("CLAUDE_CODE_MAX_RETRIES", "0");
    let ran = run(&stage, &[]).exits(1);
    assert!(!ran.stderr.contains("Waiting"), "{}", ran.stderr);
    is_met_in_one_session(&stage, "Carrying on");
}

on_hosts!(a_reset_beyond_the_longest_wait_ends_the_run: claude);
fn a_reset_beyond_the_longest_wait_ends_the_run(host: Host) {
    let stage = failing(host, |stage| usage_limit(stage, 3 * 24 * 3600));
    let ran = run(&stage, &[]).exits(1);
    assert!(
        ran.stderr.contains("holds until") && ran.stderr.contains("waits no longer"),
        "{ran:?}"
    );
    assert_eq!(stage.outcome(), "active 0");
}
