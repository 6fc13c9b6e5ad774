//! PHP: PHPUnit and Pest.

use super::*;

#[rustfmt::skip]
pub static LANGUAGE: Language = Language {
    family: Family::Php,
    extensions: &["php"],
    syntax: Syntax {
        // A bare `#` would take in attributes too.
        comments: &[("//", "\n"), ("/*", "*/"), ("# ", "\n"), ("#$", "\n")],
        quotes: &[Quote::Long("\""), Quote::Long("'")],
        quirks: &[Quirk::Heredocs],
    },
    blocks: Blocks::AnnotatedBraces,
    rules: &[
        (TestFunction, "function test*"),
        (Function, "function NAME"),
        (TestAttribute, "# [ Test ]"),
        (TestCall, "$ it|test"),
        (Group, "class NAME"),
        (Assert, "assert*|expect* ("),
        (Has(Skip), "markTestSkipped|markTestIncomplete ("),
        (Has(Skip), "> skip|todo ("),
        (Has(EarlyReturn), "return"),
        (Has(Exit), "exit|die ( 0|)"),
        (Try, "try {"),
        (Has(Panics), "expectException ( AssertionFailedError|ExpectationFailedException"),
        (Tag, "[|, Group (..)"),
    ],
    patterns: OnceLock::new(),
};
