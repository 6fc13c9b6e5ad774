//! A brief's front matter.

use goalify::brief::{Brief, Settings};
use goalify::text::Source;
use goalify::text::finding::Finding;

const BODY: &str = "\n## Done when\n\n- `make test` passes\n";

fn with(keys: &str) -> Result<Brief, Finding> {
    Brief::parse(&Source::new("b", &format!("---\n{keys}\n---\n{BODY}")))
}

#[test]
fn keys_are_read_as_people_type_them() {
    let keys = "name: a: b\nTurns:12\n TOKENS : 200k # cap\nroot: \"my app\"\ntimeout: 5m\n\
                Protect: a/**, b/*.{c,d}\nmay-change:\n- '*.snap'\n- old\nother:\n  turns: 3";
    let brief = with(keys).unwrap();
    let expected = Settings {
        turns: Some(12),
        tokens: Some(200_000),
        root: Some("my app".into()),
        timeout: Some(300),
        protect: vec!["a/**".into(), "b/*.{c,d}".into()],
        may_change: vec!["*.snap".into(), "old".into()],
        ..Settings::default()
    };
    assert_eq!((brief.settings, brief.findings), (expected, vec![]));
    for tokens in ["1_500_000", "1,500,000", "1.5M", "'1500000'"] {
        assert_eq!(
            with(&format!("tokens: {tokens}")).unwrap().settings.tokens,
            Some(1_500_000)
        );
    }
}

#[test]
fn a_bad_value_is_refused_at_its_line() {
    for key in [
        "turns: lots",
        "turns: 0",
        "turns: -1",
        "turns: 1.5",
        "turns:",
        "turns: 99999999999",
        "tokens: 200.000",
        "timeout: 0",
        "protect: 'a[b'",
        "protect: *.lock",
        "protect: {a: b}",
        "root: x",
    ] {
        let refusal = with(&format!("root: .\n{key}")).unwrap_err();
        assert_eq!(refusal.place.line, 3, "{key}");
        assert!(
            refusal.message.contains(key.split(':').next().unwrap()),
            "{refusal:?}"
        );
    }
    let unclosed = Brief::parse(&Source::new("b", &format!("---\nturns: 3\n{BODY}")));
    assert!(unclosed.unwrap_err().message.contains("not closed"));
}

#[test]
fn a_near_miss_is_reported_and_other_keys_are_not() {
    for key in [
        "protected",
        "portect",
        "max_turns",
        "turn",
        "time_out",
        "may_changes",
        "token_budget",
        "protected_paths",
    ] {
        assert_eq!(
            with(&format!("{key}: 3")).unwrap().findings.len(),
            1,
            "{key}"
        );
    }
    for key in [
        "tools",
        "tags",
        "type",
        "time",
        "max_iterations",
        "priority",
        "project",
        "product_area",
    ] {
        assert_eq!(with(&format!("{key}: 3")).unwrap().findings, [], "{key}");
    }
}

#[test]
fn front_matter_is_found_below_a_title() {
    for above in ["\n\n", "# Title\n\n", "# Title\n", "Draft\n\n"] {
        let text = format!("{above}--- \nturns: 3\n---\n{BODY}");
        let brief = Brief::parse(&Source::new("b", &text)).unwrap();
        assert_eq!(
            (brief.settings.turns, brief.criteria.len()),
            (Some(3), 1),
            "{text}"
        );
    }
}

#[test]
fn a_label_below_a_rule_is_no_front_matter() {
    for label in ["Root cause", "Project", "Timeout handling"] {
        let text = format!("# Bug\n\n---\n{label}: the cache\n{BODY}");
        assert!(Brief::parse(&Source::new("b", &text)).is_ok(), "{label}");
    }
}
