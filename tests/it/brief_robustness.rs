//! No text makes the reader panic, overflow its stack or point outside the brief.

use goalify::brief::Brief;
use goalify::text::Source;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::brief_cases::cases;

const PIECES: &[&str] = &[
    "`",
    "``",
    "```",
    "```sh\n",
    "\n",
    "\n\n",
    "\t",
    "    ",
    "- ",
    "- [x] ",
    "1. ",
    "> ",
    "**",
    "|",
    "\\",
    "\"",
    "'",
    "(",
    ")",
    "<",
    ">",
    "<verify>",
    "</verify>",
    "<task>",
    "</task>",
    "<done>",
    "</done>",
    "<!--",
    "-->",
    "---\n",
    "# ",
    "$ ",
    ":",
    "é",
    "İ",
    "验",
    "：",
    "✅",
    "\u{a0}",
    "&amp;",
    "Check: ",
    " must print ",
    " or ",
    " in ",
    "Expected: ",
    "turns: ",
    "<<E",
    "cd ",
    "{\"",
    "## Done when\n",
];

fn assert_sound(text: &str) {
    let source = Source::new("b", text);
    let (findings, criteria) = match Brief::parse(&source) {
        Ok(brief) => (brief.findings, brief.criteria),
        Err(refusal) => (vec![refusal], Vec::new()),
    };
    let checks = || criteria.iter().flat_map(|criterion| &criterion.checks);
    let places = checks().map(|check| &check.place);
    for place in places.chain(findings.iter().map(|finding| &finding.place)) {
        assert!(source.text.get(place.span.clone()).is_some(), "{place:?}");
        assert_eq!(
            place.line,
            source.text[..place.span.start].matches('\n').count() + 1
        );
    }
    assert!(checks().all(|check| !check.command.trim().is_empty()));
    assert!(
        criteria
            .iter()
            .all(|criterion| !criterion.text.is_empty() && !criterion.text.contains('\n'))
    );
}

proptest! {
    // For a long run, set PROPTEST_CASES and PROPTEST_RNG_SEED.
    #![proptest_config(proptest::test_runner::contextualize_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }))]

    #[test]
    fn a_mutated_brief_is_read_or_refused(
        mut text in select(cases().into_iter().map(|case| case.text).collect::<Vec<_>>()),
        edits in prop::collection::vec((any::<Index>(), 0..12_usize, select(PIECES), 1..4_usize), 1..24),
    ) {
        for (at, cut, piece, times) in edits {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            let end = text.floor_char_boundary(start + cut.saturating_sub(4));
            text.replace_range(start..end, &piece.repeat(times));
        }
        assert_sound(&text);
    }
}

#[test]
fn deep_nesting_is_read() {
    for opener in [
        "> ",
        "- ",
        "(",
        "[",
        "*a ",
        "<verify>",
        "`$(",
        "- Verify:\n",
    ] {
        let text = format!(
            "## Done when\n\n- `make test-a`\n\n{}x</verify>\n",
            opener.repeat(20_000)
        );
        let brief = Brief::parse(&Source::new("b", &text)).unwrap();
        assert_eq!(brief.criteria[0].checks[0].command, "make test-a");
    }
}
