//! The one form with a single reading: "Check: `A` or `B` in `dir` must pass."
//!
//! The author vouches for the command, so it is a check whatever its name says. A sentence
//! that begins as the form does and ends otherwise is an error, and never a manual criterion.

use super::doubt::Doubt;
use crate::brief::command::{self, Hazard};
use crate::brief::criterion::leading_code;
use crate::brief::{Check, Expect};
use crate::text::code_line;

/// Whether `lead`, the sentence up to a code span, ends with the form's label.
pub fn is_labelled(lead: &str) -> bool {
    let Some(before) = lead.trim_end().strip_suffix([':', '：']) else {
        return false;
    };
    let last = before.rsplit([':', ')', '—', '–']).next().unwrap_or(before);
    // "Type check: …" is a label like any other.
    last.trim().eq_ignore_ascii_case("check") || before.ends_with(" Check")
}

/// Reads the sentence from the command's span on. `None` unless "must" follows the commands.
pub fn read(sentence: &str) -> Option<Result<Check, Doubt>> {
    let (first, mut rest) = leading_code(sentence)?;
    let mut check = Check::new(command::as_typed(first), Expect::Success);
    while let Some((other, after)) = after_word(rest, "or").and_then(leading_code) {
        check.alternatives.push(command::as_typed(other));
        rest = after;
    }
    if let Some((dir, after)) = after_word(rest, "in").and_then(leading_code) {
        check.dir = Some(
            dir.strip_suffix('/')
                .filter(|dir| !dir.is_empty())
                .unwrap_or(dir)
                .to_owned(),
        );
        rest = after;
    }
    let ending = expectation(after_word(rest, "must")?).ok_or(Doubt::UnknownEnding);
    let mut written = check.commands().chain(check.dir.as_deref());
    if let Some(hazard) = written.find_map(Hazard::even_if_vouched_for) {
        return Some(Err(Doubt::Hazard(hazard)));
    }
    drop(written);
    Some(ending.map(|expect| Check { expect, ..check }))
}

fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.trim_start().split_once(' ')?;
    first.eq_ignore_ascii_case(word).then_some(rest)
}

fn expectation(ending: &str) -> Option<Expect> {
    let ending = ending.trim_end_matches(['.', ';', '!', '。', ' ']);
    match ending.to_lowercase().as_str() {
        "pass" | "succeed" | "exit 0" | "not fail" => Some(Expect::Success),
        "fail" | "not pass" => Some(Expect::Failure),
        "print nothing" => Some(Expect::Empty),
        "have no new failures" => Some(Expect::NoNewFailures),
        _ => {
            let printed = after_word(ending, "print")?;
            let is_number = printed.bytes().all(|byte| byte.is_ascii_digit());
            let (text, rest) = leading_code(printed).or(is_number.then_some((printed, "")))?;
            let text = text.to_owned();
            (rest.is_empty() && !text.is_empty()).then_some(Expect::Output { text })
        }
    }
}

/// The whole sentence, on one line, that asks for this check.
pub fn write(command: &str, expect: &Expect) -> String {
    let check = Check::new(code_line(command, command::LONGEST), expect.clone());
    format!("Check: {}.", check.explicit_form())
}
