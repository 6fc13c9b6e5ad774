//! A search of the whole project finds its own pattern in the brief that holds it.

use super::call::Call;
use crate::shell::{self, Script};
use crate::text::shell_word;

/// Where the brief is, seen from the project root.
#[derive(Clone, Copy)]
pub enum Hiding<'a> {
    /// In a hidden folder such as `.goal`, where its archived copy will be too.
    Folder(&'a str),
    File(&'a str),
}

/// `code` with the brief left out of its search, if that search would read the brief.
pub fn without_the_brief(code: &str, brief: Hiding) -> Option<String> {
    let (Hiding::Folder(name) | Hiding::File(name)) = brief;
    let script = Script::parse(code).filter(|_| !code.contains(name))?;
    let mut pipelines = script
        .pipelines()
        .take_while(|stages| Call::new(&stages[0].words).program != "cd");
    let search = &pipelines.find(|stages| Call::new(&stages[0].words).searches_everything())?[0];
    let call = Call::new(&search.words);
    let program_at = search.words.len() - shell::unwrap(&search.words).len();
    let after_program = search.word_spans[program_at].end;
    let (at, exclusion) = match (call.program, brief) {
        ("git", _) => {
            let dashes = if call.has_any("--") { "" } else { "-- " };
            let pathspec = shell_word(&format!(":!{name}")).into_owned();
            (search.word_spans.last()?.end, format!("{dashes}{pathspec}"))
        }
        ("rg", Hiding::Folder(_)) if !call.has_any("--hidden -. -uu -uuu") => return None,
        ("rg", _) => (
            after_program,
            format!("-g {}", shell_word(&format!("!{name}"))),
        ),
        ("ag" | "ack", _) => return None,
        (_, Hiding::Folder(_)) => (after_program, format!("--exclude-dir={}", shell_word(name))),
        (_, Hiding::File(_)) => (after_program, format!("--exclude={}", shell_word(name))),
    };
    Some(format!("{} {exclusion}{}", &code[..at], &code[at..]))
}
