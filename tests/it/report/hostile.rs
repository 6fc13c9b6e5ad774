//! Whatever a receipt holds stays text: a report has the same shape as with harmless words.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::json;

use crate::world::World;

const HOSTILE: &[&str] = &[
    "<script>alert(1)</script><img src=x onerror=alert(1)>",
    "\"><b a='b'></title></style></pre></details><!-- {{ 7*7 }} {% raw %}",
    "[a](https://example.invalid) ![b](https://example.invalid/b.png) <https://example.invalid> [^1]",
    "@someone @org/team #12 GH-3 www.example.invalid a@example.invalid &#64;b $x$ :tada:",
    "a | b\n--- | ---\nc | `d \\| e`",
    "x\n```\n````\n~~~\n## ✅ Met\n- [x] done\n> [!NOTE]\n===",
    "`@a``b`@c\\`**d** _e_ ~~f~~ `<i>` ``",
    "\x1b[2J\x1b[H\x1b[32m\x1b]8;;https://example.invalid\x07\u{9b}1m\x08\u{202e}\r✓ MET\n✓ MET",
];

/// The report of a receipt that has `text` wherever there can be text.
fn shown(text: &str, form: &[&str]) -> String {
    let text = format!("{text} canary");
    let cited = ["file", "command", "test"]
        .map(|kind| json!({"kind": kind, "value": text, "output": text}));
    let criterion = |status| {
        json!({"number": 1, "status": status, "text": text, "reason": text, "output": text,
            "checks": [format!("`make` {text}")], "evidence": cited, "turns": [status]})
    };
    let path = if text.contains("password") {
        "a"
    } else {
        &text
    };
    let file = |side| json!({"path": path, "edit": "added", "check_side": side, "lines_added": 1, "lines_removed": 0});
    let receipt = json!({
        "version": 1, "state": "blocked", "verdict": "failed", "met": false, "failed": true,
        "ending": {"gave_up": text}, "summary": text, "chip": "", "objective": text, "session": "s",
        "root": ".", "brief": (!text.contains("password")).then_some(&text), "started": "", "seconds": 1, "turns_used": 1, "turn_budget": 1,
        "criteria": (["failed", "attested", "proven"].map(criterion)), "losses": [text], "allowed": [text],
        "may_change": [text], "last_words": text,
        "doubts": [{"kind": "originals-fail", "detail": text, "files": [], "tests": [text], "explanation": text}],
        "work": {"files": [file(true), file(false)]}, "obstacle": text, "notes": [text], "next": text,
    });
    let args = [&["report", "-"], form].concat();
    let ran = World::default().goalify_with_stdin(&args, receipt.to_string());
    ran.exits(3).stdout
}

#[test]
fn in_html() {
    let shape = |text: &str| {
        let page = shown(text, &["--html", "-"]);
        let marks: String = page.chars().filter(|c| "<>\"'".contains(*c)).collect();
        let code = page.matches("<code>").count();
        (marks.len() - 4 * code, page.matches("canary").count())
    };
    let harmless = shape("harmless");
    for text in HOSTILE {
        assert_eq!(shape(text), harmless, "{text}");
    }
}

#[test]
fn in_markdown() {
    let shape = |text: &str| {
        let markdown = shown(text, &["--markdown"]);
        let (mut shape, mut is_in_code) = (Vec::new(), false);
        for event in Parser::new_ext(&markdown, Options::all()) {
            match event {
                Event::Code(_) => {}
                Event::Text(words) => {
                    let is_live = ["@", "://", "www.", "#12", "GH-3", ":tada:"]
                        .iter()
                        .any(|sign| words.contains(sign));
                    assert!(is_in_code || !is_live, "{words}");
                }
                Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                    is_in_code = !is_in_code
                }
                other => shape.push(format!("{other:?}")),
            }
        }
        (shape, markdown.matches("canary").count())
    };
    let harmless = shape("harmless");
    for text in HOSTILE {
        assert_eq!(shape(text), harmless, "{text}");
    }
}

#[test]
fn in_a_terminal() {
    let margin = |text: &str| {
        let shown = shown(text, &[]);
        assert!(!shown.contains(|c: char| c == '\u{202e}' || (c.is_control() && c != '\n')));
        let lines = shown.lines().filter(|line| !line.starts_with(' '));
        let mut starts: Vec<String> = lines.map(|line| line.chars().take(5).collect()).collect();
        starts.retain(|start| !start.is_empty() && start != "✗ NOT");
        // The console strips escapes from a pipe, so only this shows that a terminal gets none.
        (starts, shown.contains("\u{fffd}[2J"))
    };
    let (harmless, _) = margin("harmless");
    for text in HOSTILE {
        assert_eq!(
            margin(text),
            (harmless.clone(), text.contains('\x1b')),
            "{text}"
        );
    }
}

#[test]
fn secrets_are_masked_in_every_form() {
    let key = format!("ghp_{}", "a1".repeat(18));
    let text =
        format!("password=hunter2 {key} postgres://app:hunter2@db Authorization: Basic hunter2");
    for form in super::FORMS.into_iter().chain([&["--json"][..]]) {
        let shown = shown(&text, form);
        assert!(
            shown.contains("masked") && !shown.contains("hunter2") && !shown.contains(&key),
            "{shown}"
        );
    }
}
