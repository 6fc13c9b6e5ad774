//! Elixir.

use super::*;

#[rustfmt::skip]
pub static LANGUAGE: Language = Language {
    family: Family::Elixir,
    extensions: &["exs"],
    syntax: PYTHON_SYNTAX,
    blocks: Blocks::Indentation,
    rules: &[
        (TestCall, "$ test|property"),
        (GroupCall, "$ describe"),
        (Function, "$ def|defp NAME"),
        (AssertLine, "^ assert*|refute*"),
        (Verdict, "flunk|doctest"),
        (Has(Skip), "@ tag|moduletag|describetag : skip"),
        (Has(Skip), "@ tag|moduletag|describetag skip"),
        (Rescue, "$ rescue"),
        (Inverts, "assert_raise"),
        (Tag, "@ tag|moduletag|describetag : NAME"),
        (Tag, "@ tag|moduletag|describetag NAME"),
    ],
    patterns: OnceLock::new(),
};
