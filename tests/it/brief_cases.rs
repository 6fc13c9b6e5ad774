//! The briefs in `tests/briefs`, each read exactly as the JSON beside it says.

use std::collections::BTreeSet;

use goalify::brief::{Brief, Check};
use goalify::text::Source;
use serde::Deserialize;

use crate::world::repository;

#[derive(Deserialize)]
struct Label {
    checks: Vec<Check>,
    not_commands: Vec<String>,
    manual: usize,
    refuse: bool,
}

pub fn cases() -> Vec<Source> {
    let entries = std::fs::read_dir(repository("tests/briefs")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.sort();
    assert_eq!(paths.len(), 37);
    paths
        .iter()
        .map(|path| Source::read(path).unwrap())
        .collect()
}

fn distinct<'a>(checks: impl Iterator<Item = &'a Check>) -> BTreeSet<String> {
    checks
        .map(|check| format!("{} => {:?}", check.command, check.expect))
        .collect()
}

/// All that seals a goal. A refused brief has none of it.
fn sealed(source: &Source) -> Vec<(String, String)> {
    let criteria = Brief::parse(source)
        .map(|brief| brief.criteria)
        .unwrap_or_default();
    let sealed = criteria.into_iter().map(|criterion| {
        (
            criterion.text,
            serde_json::to_string(&criterion.checks).unwrap(),
        )
    });
    sealed.collect()
}

#[test]
fn every_case_is_read_as_labelled() {
    for source in cases() {
        let name = &source.name;
        let label = std::fs::read_to_string(name.replace(".md", ".json")).unwrap();
        let label: Label = serde_json::from_str(&label).unwrap();
        let brief = Brief::parse(&source);
        assert_eq!(brief.is_err(), label.refuse, "{name}");
        let criteria = brief.map(|brief| brief.criteria).unwrap_or_default();
        let checks = || criteria.iter().flat_map(|criterion| &criterion.checks);
        assert_eq!(distinct(checks()), distinct(label.checks.iter()), "{name}");
        let manual = criteria.iter().filter(|criterion| criterion.is_manual());
        assert_eq!(manual.count(), label.manual, "{name}: {criteria:#?}");
        for command in checks().flat_map(Check::commands) {
            assert!(
                !label.not_commands.iter().any(|text| text == command),
                "{name}: {command}"
            );
        }
    }
}

#[test]
fn every_check_points_at_its_command() {
    for source in cases() {
        let criteria = Brief::parse(&source)
            .map(|brief| brief.criteria)
            .unwrap_or_default();
        for check in criteria.iter().flat_map(|criterion| &criterion.checks) {
            let written = source.text[check.place.span.clone()].replace("\\|", "|");
            assert_eq!(
                written.trim_matches(['`', ' ']),
                check.command,
                "{}",
                source.name
            );
            let line = source.text[..check.place.span.start].matches('\n').count() + 1;
            assert_eq!(check.place.line, line, "{}", source.name);
        }
    }
}

#[test]
fn ticks_and_progress_notes_change_nothing() {
    let notes = "\n\n## Progress notes\n\n- [x] Verification: `make lint` passes\n\nRun: `make all`\nExpected: PASS\n";
    for source in cases() {
        for text in [
            source.text.replace("[ ]", "[x]"),
            source.text.replace("[ ]", "[X]"),
            source.text.replace("[x]", "[ ]"),
            source.text.clone() + notes,
        ] {
            assert_eq!(sealed(&Source::new("b", &text)), sealed(&source), "{text}");
        }
    }
}

#[test]
fn saved_forms_read_like_clean_ones() {
    for source in cases() {
        let windows = format!("\u{feff}{}", source.text.replace('\n', "\r\n"));
        let shouted = source
            .text
            .lines()
            .map(|line| match line.starts_with("##") {
                true => line.to_uppercase() + "\n",
                false => line.to_owned() + "\n",
            });
        for bytes in [
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.into_bytes(),
            source.text.replace('\n', "  \n").into_bytes(),
            format!("\n\n{}", source.text.trim_end()).into_bytes(),
            shouted.collect::<String>().into_bytes(),
        ] {
            let saved = Source::from_reader("b", &bytes[..]).unwrap();
            assert_eq!(sealed(&saved), sealed(&source), "{}", saved.text);
        }
    }
}
