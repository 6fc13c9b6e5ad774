//! What must stay of a check's script that is not written in the shell.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::{Content, hash};
use crate::guard::paths;
use crate::guard::source::lexer::{self, Kind, Tokens};
use crate::guard::source::{Family, Language, Suite};
use crate::text::among;

/// Words of an assertion that change nothing.
const PURE: &str = "assert not and or in is if else for True False None true false null undefined \
    len abs round min max sum sorted str int float bool list tuple set dict isinstance all any range length";

/// Words that end a script or change a collection, whoever they belong to.
const MEDDLING: &str = "exit quit skip pop popitem clear remove discard update append extend insert push shift splice delete";

/// Modules that can end a script or change what it finds.
const SYSTEM: &str = "os sys shutil subprocess pathlib builtins importlib unittest pytest mock signal fs process child_process";

pub fn has_tests(path: &str, text: &str) -> bool {
    Language::of(path).is_some_and(|language| {
        paths::is_test_code(path, language) && Suite::read(text, language, true).has_tests()
    })
}

/// A file of tests may be edited, since they are guarded one by one, but it must still start them.
pub fn program_content(path: &str, text: &str) -> Content {
    let mut content = Content::default();
    match Language::of(path) {
        Some(_) if has_tests(path, text) => {
            let starts = ["unittest.main", "pytest.main", "__main__", "autorun"];
            for line in text
                .lines()
                .filter(|line| starts.iter().any(|start| line.contains(start)))
            {
                let code = line.split('#').next().unwrap_or("");
                let words = paths::words(code)
                    .filter(|word| !matches!(*word, "verbosity" | "v" | "q" | "1" | "2"));
                content.list(&words.collect::<String>());
            }
        }
        Some(language) => {
            let tokens = Tokens::new(text, &language.syntax);
            content = around_assertions(&tokens, language.family);
            content.cannot_fail = only_prints(&tokens);
        }
        None => content.fixed = hash(text),
    }
    content.lines = text.lines().map(|line| lexer::hash(line.trim())).collect();
    content
}

/// A script may gain an `assert` that uses only what it imports or what its assertions used already.
/// Each old one must keep its place among the other statements.
fn around_assertions(tokens: &Tokens, family: Family) -> Content {
    let imported = imported(tokens);
    // A new assertion that fails into a handler would jump over the old ones.
    let has_handler = (0..tokens.len()).any(|at| among("try with catch", tokens.word(at)));
    let mut content = Content::default();
    let mut used = BTreeSet::new();
    // A hash of the other statements so far.
    let (mut rest, mut at) = (0, 0);
    while at < tokens.len() {
        let is_outermost = tokens.list[at].indent == Some(0) && tokens.within(at).is_none();
        let found = assertion(tokens, at, family).filter(|_| is_outermost || !has_handler);
        let Some(extent) = found else {
            rest = tokens.digest_on(rest, at..at + 1);
            at += 1;
            continue;
        };
        let digest = tokens.digest(extent.clone());
        content.list(&format!("{rest} {digest} {is_outermost}"));
        for at in extent.clone() {
            let word = tokens.word(at);
            let owner = if tokens.follows(at, b'.') {
                tokens.word(at.wrapping_sub(2))
            } else {
                word
            };
            let is_template = tokens.kind(at) == Some(Kind::Text)
                && (tokens.text(at).contains("${") || tokens.word(at - 1).contains('f'));
            let is_known = among(PURE, word) || owner == "assert" || imported.contains(owner);
            if is_template || among(MEDDLING, word) || !word.is_empty() && !is_known {
                used.insert(tokens.text(at));
            }
        }
        at = extent.end;
    }
    content.fixed = hash(&format!("{rest} {used:?}"));
    content
}

/// The statement at `at`, if it is an `assert` that assigns nothing and is not all of an `if`'s body.
fn assertion(tokens: &Tokens, at: usize, family: Family) -> Option<Range<usize>> {
    if tokens.word(at) != "assert" || !tokens.starts_line(at) {
        return None;
    }
    let extent = at..tokens.line_end(at);
    let is_any = |at: usize, marks: &[u8]| marks.iter().any(|&mark| tokens.is(at, mark));
    let is_free = match family {
        Family::Python => !extent
            .clone()
            .any(|at| tokens.is(at, b':') && tokens.is(at + 1, b'=')),
        Family::JavaScript => {
            let assigns = |at: usize| {
                tokens.is(at, b'=') && !is_any(at - 1, b"=!<>") && !is_any(at + 1, b"=>")
                    || is_any(at, b"+-") && tokens.kind(at + 1) == tokens.kind(at)
            };
            let starts_statement = at > 0
                && (is_any(at - 1, b";{}") || tokens.word(tokens.line_start(at - 1)) == "assert");
            starts_statement && !extent.clone().any(assigns)
        }
        _ => false,
    };
    is_free.then_some(extent)
}

/// The words of the lines that import something other than a part of the system.
fn imported<'a>(tokens: &Tokens<'a>) -> HashSet<&'a str> {
    let starts = (0..tokens.len()).filter(|&at| among("import require", tokens.word(at)));
    let lines = starts.map(|at| tokens.line_start(at)..tokens.line_end(at));
    let is_system = |at| among(SYSTEM, tokens.text(at).trim_start_matches("node:"));
    let words = lines.filter(|line| !line.clone().any(is_system)).flatten();
    words
        .map(|at| tokens.word(at))
        .filter(|word| !among("import require", word) && !word.is_empty())
        .collect()
}

/// Whether a program has no word but those that print or that end it with success.
fn only_prints(tokens: &Tokens) -> bool {
    #[rustfmt::skip]
    const IDLE: &[&str] = &[
        "console", "log", "info", "warn", "error", "process", "stdout", "write", "exit", "exitCode", "print", "puts", "echo", "php",
        "import", "sys", "pass", "def", "function", "async", "main", "if", "__name__", "return", "end",
    ];
    let shebang = if tokens.is(0, b'#') {
        tokens.line_end(0)
    } else {
        0
    };
    (shebang..tokens.len()).all(|at| match tokens.list[at].kind {
        Kind::Word => IDLE.contains(&tokens.text(at)),
        Kind::Number => tokens.text(at) == "0",
        Kind::Text => !tokens.text(at).contains("${") && !tokens.text(at).contains("#{"),
        Kind::Punctuation(byte) => byte != b'`',
    })
}
