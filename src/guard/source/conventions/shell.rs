//! Shell scripts and Bats.

use super::*;

#[rustfmt::skip]
pub static LANGUAGE: Language = Language {
    family: Family::Shell,
    extensions: &["sh", "bash", "bats"],
    syntax: Syntax {
        comments: &[("#", "\n")],
        quotes: &[Quote::Long("\""), Quote::Raw("'", "'")],
        quirks: &[Quirk::Commands, Quirk::Heredocs],
    },
    blocks: Blocks::Braces,
    rules: &[
        (TestFunction, "test TEXT {"),
        (TestFunction, "$ test* ( ) {"),
        (TestFunction, "$ function test*"),
        (Function, "$ NAME ( ) {"),
        (Function, "$ function NAME"),
        (AssertLine, "$ [|!|test|test_*|grep|diff|cmp|bash|sh|assert*|refute*|check*|expect*|verify*"),
        (AssertLine, "$ . /"),
        (AssertLine, "PIPE grep|diff|cmp"),
        (Verdict, "exit|return 1|2|$|TEXT"),
        (Verdict, "$ fail|die|false"),
        (Verdict, "then|else|PIPE fail|die|false"),
        (Verdict, "fail*|FAIL*|err*|status|rc = 1|$"),
        (Verdict, "$ set - e*"),
        (Has(Skip), "$ skip|startSkipping"),
        (Has(Skip), "if false"),
        (Has(Swallow), "$ set + e*"),
        (Has(EarlyReturn), "return"),
        (HasIf(Exit), "exit"),
        (Has(Stub), "$ assert*|expect*|fail ( ) { :|true|return"),
    ],
    patterns: OnceLock::new(),
};
